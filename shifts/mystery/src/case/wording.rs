//! Files and notes in words, and reading them back. What a bot knows of a case, it has read.

use oddshift_kit::Content;

use super::{Case, Clue, Formula, Suspect, Task, lists::Lists};

pub struct Wording<'c> {
    content: &'c Content,
    lists: Lists<'c>,
}

impl<'c> Wording<'c> {
    pub fn of(content: &'c Content) -> Self {
        Self { content, lists: Lists::of(content) }
    }

    /// A name, an age, and a line for each trait.
    pub fn file(&self, suspect: &Suspect) -> String {
        let age = self.content.say("house_age", &[("age", &suspect.age.to_string())]);
        let held = self
            .lists
            .traits
            .iter()
            .filter(|row| suspect.traits.get(row.name).is_some_and(|value| value == row.value));
        let lines = [&suspect.name, &age].map(String::as_str).into_iter();
        lines.chain(held.map(|row| row.in_file)).collect::<Vec<_>>().join("\n")
    }

    pub fn read_file(&self, text: &str) -> Option<Suspect> {
        let mut lines = text.lines();
        let name = lines.next()?.into();
        let age = lines.next()?.trim_matches(|c: char| !c.is_ascii_digit()).parse().ok()?;
        let rows =
            lines.filter_map(|line| self.lists.traits.iter().find(|row| row.in_file == line));
        Some(Suspect {
            name,
            age,
            traits: rows.map(|row| (row.name.into(), row.value.into())).collect(),
        })
    }

    /// A heading, and then each of the task's clues.
    pub fn note(&self, case: &Case, task: &Task) -> String {
        let clues = case.given_by(task).map(|clue| self.clue(case, task, clue));
        clues.fold(self.heading(task).into(), |note, clue| format!("{note}\n{clue}"))
    }

    pub fn heading(&self, task: &Task) -> &'c str {
        self.lists.sites.iter().find(|site| site.id == task.site).map_or("", |site| site.heading)
    }

    pub fn clue(&self, case: &Case, task: &Task, clue: &Clue) -> String {
        let Lists { traits, alibis, sites, .. } = &self.lists;
        match clue {
            Clue::Formula(formula) => {
                format!("{}\n{}", self.content.say("house_formula", &[]), in_print(formula.text()))
            }
            Clue::Variable { name, value } => {
                let site = sites.iter().find(|site| site.id == task.site);
                format!("{name} = {value}, {}", site.map_or("", |site| site.counts))
            }
            Clue::Trait { name, value, is } => {
                let row = traits.iter().find(|row| row.name == name && row.value == value);
                row.map_or("", |row| if *is { row.is } else { row.is_not }).into()
            }
            Clue::Alibi(index) => {
                let Some(suspect) = case.suspects.get(*index) else { return String::new() };
                // Suspects take the sentences in turn, from one that differs with the roster.
                let turn = index + case.suspects[0].age as usize;
                let (before, after) = alibis.iter().cycle().nth(turn).unwrap_or(&("", ""));
                format!("{before}{}{after}", suspect.name)
            }
        }
    }

    pub fn read_note(&self, text: &str, suspects: &[Suspect]) -> Vec<Clue> {
        text.lines().skip(1).filter_map(|line| self.read_clue(line, suspects)).collect()
    }

    fn read_clue(&self, line: &str, suspects: &[Suspect]) -> Option<Clue> {
        let Lists { traits, alibis, .. } = &self.lists;
        let formula =
            || Formula::read(&line.replace('×', "*").replace('−', "-")).map(Clue::Formula);
        let variable = || {
            let (name, rest) = line.split_once(" = ")?;
            let (name, value) = (name.parse().ok()?, rest.split_once(',')?.0.parse().ok()?);
            Some(Clue::Variable { name, value })
        };
        let of_trait = || {
            let row = traits.iter().find(|row| [row.is, row.is_not].contains(&line))?;
            Some(Clue::Trait { name: row.name.into(), value: row.value.into(), is: row.is == line })
        };
        let alibi = |(before, after): &(&str, &str)| {
            let name = line.strip_prefix(before)?.strip_suffix(after)?;
            suspects.iter().position(|suspect| suspect.name == name).map(Clue::Alibi)
        };
        of_trait().or_else(|| alibis.iter().find_map(alibi)).or_else(variable).or_else(formula)
    }
}

fn in_print(formula: &str) -> String {
    formula.replace('*', "×").replace('-', "−")
}
