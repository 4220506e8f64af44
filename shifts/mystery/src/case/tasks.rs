//! Which tasks a case sets, in what order, and which clues each gives.

use oddshift_kit::{dice::Dice, level::Level};
use rand::seq::{IndexedRandom, SliceRandom};
use serde::{Deserialize, Serialize};

use super::{
    Clue, Flaw,
    lists::{Lists, Site},
};

/// The kind that is in every case, and gives the formula.
pub(super) const PLATES: &str = "plates";
/// The kind that is looking around, and gives a variable.
pub(super) const SEARCH: &str = "search";
/// How many jobs, each of another kind, and how many searches a case may have.
const MIXES: [(usize, usize); 3] = [(6, 1), (6, 2), (7, 1)];
pub(super) const FEWEST_TASKS: usize = MIXES[0].0 + MIXES[0].1;
/// So many jobs are open at the start, and each one done leads to another.
const LEADS: usize = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Task {
    /// Its place in the house.
    pub site: String,
    pub kind: String,
    pub players: u8,
    /// The indices of the tasks that must be done first.
    pub after: Vec<usize>,
    /// The indices of its clues.
    pub gives: Vec<usize>,
}

impl Task {
    /// The id of the thing on which its clues are written.
    pub fn note(&self) -> String {
        note_of(&self.site)
    }
}

fn note_of(site: &str) -> String {
    format!("{site}_note")
}

/// The plates, the other jobs and then the searches, as yet with nothing to give.
pub(super) fn draw(lists: &Lists, level: &Level, dice: &mut Dice) -> Result<Vec<Task>, Flaw> {
    if let Some(lost) = lists.sites.iter().find(|site| level.thing(&note_of(site.id)).is_none()) {
        return Err(Flaw::NoNote(note_of(lost.id)));
    }
    let mut sites: Vec<_> = lists.sites.iter().collect();
    sites.shuffle(dice);
    sites.sort_by_key(|site| (site.kind != PLATES, site.kind == SEARCH));
    let mut possible = Vec::<&Site>::new();
    for site in sites {
        let clashes =
            |other: &&Site| other.id == site.id || (other.kind == site.kind && site.kind != SEARCH);
        if !possible.iter().any(clashes) {
            possible.push(site);
        }
    }
    let (searches, jobs): (Vec<&Site>, Vec<_>) =
        possible.iter().partition(|site| site.kind == SEARCH);
    let mixes = MIXES.into_iter().filter(|mix| mix.0 <= jobs.len() && mix.1 <= searches.len());
    let &(job_count, search_count) = Vec::from_iter(mixes).choose(dice).ok_or(Flaw::TooFewKinds)?;

    let mut tasks = Vec::<Task>::new();
    for (sites, count) in [(jobs, job_count), (searches, job_count + search_count)] {
        for site in sites {
            let first = tasks.iter().position(|task| task.site == site.after);
            if tasks.len() == count || (first.is_none() && !site.after.is_empty()) {
                continue;
            }
            let lead = tasks.len().checked_sub(LEADS).filter(|_| site.kind != SEARCH);
            tasks.push(Task {
                site: site.id.into(),
                kind: site.kind.into(),
                players: site.players,
                after: first.filter(|first| Some(*first) != lead).into_iter().chain(lead).collect(),
                gives: Vec::new(),
            });
        }
    }
    if tasks.len() < FEWEST_TASKS { Err(Flaw::TooFewKinds) } else { Ok(tasks) }
}

/// The plates get the formula and each search a variable. The rest go round the other jobs.
pub(super) fn deal(tasks: &mut [Task], clues: &[Clue], dice: &mut Dice) {
    let mut deck: Vec<_> = (0..clues.len()).collect();
    deck.shuffle(dice);
    deck.sort_by_key(|clue| (clues[*clue].formula().is_none(), !clues[*clue].is_about_age()));
    let mut deck = deck.into_iter();
    let mut jobs = Vec::new();
    for task in tasks {
        if [PLATES, SEARCH].contains(&task.kind.as_str()) {
            task.gives.extend(deck.next());
        } else {
            jobs.push(task);
        }
    }
    jobs.shuffle(dice);
    for (clue, job) in deck.zip((0..jobs.len()).cycle()) {
        jobs[job].gives.push(clue);
    }
}
