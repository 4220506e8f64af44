//! The content lists that cases are made of, and what each of their rows must be.

use oddshift_kit::{Content, content::ListForm};

use super::{SUSPECTS, tasks::FEWEST_TASKS};

const NAMES: &str = "house_suspects";
const TRAITS: &str = "house_traits";
const ALIBIS: &str = "house_alibis";
const TASKS: &str = "house_tasks";

pub(crate) const FORMS: &[ListForm] = &[
    ListForm { id: NAMES, least: SUSPECTS, check: |row| name(row).map(drop) },
    ListForm { id: TRAITS, least: 2, check: |row| TraitRow::read(row).map(drop) },
    ListForm { id: ALIBIS, least: 1, check: |row| alibi(row).map(drop) },
    ListForm { id: TASKS, least: FEWEST_TASKS, check: |row| Site::read(row).map(drop) },
];

pub(super) struct Lists<'c> {
    pub names: Vec<&'c str>,
    pub traits: Vec<TraitRow<'c>>,
    /// The words before and after the name.
    pub alibis: Vec<(&'c str, &'c str)>,
    pub sites: Vec<Site<'c>>,
}

/// One value of a trait.
pub(super) struct TraitRow<'c> {
    pub name: &'c str,
    pub value: &'c str,
    pub in_file: &'c str,
    pub is: &'c str,
    pub is_not: &'c str,
}

/// A place in the house where a task can be set.
pub(super) struct Site<'c> {
    pub id: &'c str,
    pub kind: &'c str,
    pub players: u8,
    /// Empty, or the site that must come first.
    pub after: &'c str,
    pub heading: &'c str,
    /// What a variable that is found here counts.
    pub counts: &'c str,
}

impl<'c> Lists<'c> {
    /// The loader has already refused any row that cannot be read.
    pub fn of(content: &'c Content) -> Self {
        let rows = |id| content.list(id).iter().map(Vec::as_slice);
        Self {
            names: rows(NAMES).flat_map(name).collect(),
            traits: rows(TRAITS).flat_map(TraitRow::read).collect(),
            alibis: rows(ALIBIS).flat_map(alibi).collect(),
            sites: rows(TASKS).flat_map(Site::read).collect(),
        }
    }
}

/// A row's cells. Each becomes at most one line of a note, so none may hold a line break.
fn cells<'c, const N: usize>(row: &'c [String], form: &str) -> Result<[&'c str; N], String> {
    if row.iter().any(|cell| cell.contains('\n')) {
        return Err("this must have no line break".into());
    }
    let cells: Vec<_> = row.iter().map(String::as_str).collect();
    cells.try_into().map_err(|_| format!("expected [{form}]"))
}

fn name(row: &[String]) -> Result<&str, String> {
    let [name] = cells(row, "a name")?;
    if name.is_empty() { Err("a suspect needs a name".into()) } else { Ok(name) }
}

fn alibi(row: &[String]) -> Result<(&str, &str), String> {
    let [sentence] = cells(row, "a sentence")?;
    sentence.split_once("{name}").ok_or("an alibi needs a {name} in it".into())
}

impl<'c> TraitRow<'c> {
    fn read(row: &'c [String]) -> Result<Self, String> {
        let all @ [name, value, in_file, is, is_not] =
            cells(row, "trait, value, words in a file, clue for it, clue against it")?;
        if all.contains(&"") || is == is_not {
            return Err("a trait needs all five, and its two clues must differ".into());
        }
        Ok(Self { name, value, in_file, is, is_not })
    }
}

impl<'c> Site<'c> {
    fn read(row: &'c [String]) -> Result<Self, String> {
        let [id, kind, players, after, heading, counts] =
            cells(row, "place, kind, players, after, heading, what a variable counts")?;
        let players = (players.parse().ok().filter(|players| (1..=2).contains(players)))
            .ok_or("a task needs 1 or 2 players")?;
        Ok(Self { id, kind, players, after, heading, counts })
    }
}
