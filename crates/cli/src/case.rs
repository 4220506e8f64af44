//! `case`: prints the cases that the mystery plays on some seeds.

use std::{
    collections::BTreeMap,
    io::{self, BufWriter, Write},
    ops::RangeInclusive,
};

use anyhow::anyhow;
use oddshift_game::find_shift;
use oddshift_kit::{Content, content::Difficulty, dice::dice};
use oddshift_mystery::case::{Case, Clue, DICE, Wording};
use serde_json::{Value, json};

#[derive(clap::Args)]
pub struct Options {
    /// The seeds to print. Both ends count
    #[arg(long, value_name = "A..B", default_value = "1", value_parser = crate::sim::seeds)]
    seeds: RangeInclusive<u64>,
    /// easy, normal or hard
    #[arg(long, default_value_t)]
    difficulty: Difficulty,
    /// Print a line of JSON for each seed
    #[arg(long)]
    json: bool,
}

pub fn run(content: &Content, options: &Options) -> anyhow::Result<()> {
    let (level, wording) = (&content.levels[find_shift(content, "mystery")?], Wording::of(content));
    let mut out = BufWriter::new(io::stdout().lock());
    for seed in options.seeds.clone() {
        let case = Case::draw(content, level, options.difficulty, &mut dice(seed, DICE))
            .map_err(|flaw| anyhow!("Seed {seed} has no case: {flaw}."))?;
        if options.json {
            writeln!(out, "{}", as_json(seed, &case))?;
        } else {
            writeln!(out, "{}", as_text(seed, &case, &wording))?;
        }
    }
    Ok(out.flush()?)
}

fn id(letter: char, index: usize) -> String {
    format!("{letter}{}", index + 1)
}

fn as_json(seed: u64, case: &Case) -> Value {
    let ids =
        |letter, indices: &[usize]| Vec::from_iter(indices.iter().map(|index| id(letter, *index)));
    let suspects = case.suspects.iter().enumerate().map(|(index, suspect)| {
        json!({"id": id('s', index), "name": suspect.name, "age": suspect.age, "traits": suspect.traits})
    });
    let tasks = case.tasks.iter().enumerate().map(|(index, task)| {
        json!({
            "id": id('t', index), "kind": task.kind, "place": task.site, "players": task.players,
            "after": ids('t', &task.after), "gives": ids('c', &task.gives),
        })
    });
    let (mut formula, mut variables, mut clues) = ("", BTreeMap::new(), Vec::new());
    for (index, clue) in case.clues.iter().enumerate() {
        let own = id('c', index);
        clues.push(match clue {
            Clue::Formula(given) => {
                formula = given.text();
                json!({"id": own, "kind": "formula"})
            }
            Clue::Variable { name, value } => {
                variables.insert(name.to_string(), value);
                json!({"id": own, "kind": "variable", "name": name})
            }
            Clue::Trait { name, value, is } => {
                let relation = if *is { "is" } else { "is_not" };
                json!({"id": own, "kind": "trait", "trait": name, relation: value})
            }
            Clue::Alibi(suspect) => {
                json!({"id": own, "kind": "alibi", "suspect": id('s', *suspect)})
            }
        });
    }
    json!({
        "seed": seed, "culprit": id('s', case.culprit), "suspects": Vec::from_iter(suspects),
        "formula": formula, "variables": variables, "tasks": Vec::from_iter(tasks), "clues": clues,
    })
}

fn as_text(seed: u64, case: &Case, wording: &Wording) -> String {
    let mut text = format!("Seed {seed}: {} did it.\n", case.suspects[case.culprit].name);
    for suspect in &case.suspects {
        text += &format!("  {}\n", wording.file(suspect).replace('\n', ", "));
    }
    for task in &case.tasks {
        let after = task.after.iter().map(|first| format!(", after {}", case.tasks[*first].site));
        let (site, kind, after) = (&task.site, &task.kind, String::from_iter(after));
        text += &format!("  {site} ({kind}, for {}{after})\n", task.players);
        for clue in case.given_by(task) {
            text += &format!("    {}\n", wording.clue(case, task, clue).replace('\n', " "));
        }
    }
    text
}
