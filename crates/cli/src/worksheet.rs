//! `worksheet`: prints the school's questions.

use std::io::{self, Write};

use anyhow::ensure;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use oddshift_kit::Content;
use oddshift_school::questions::{Exercise, Subject, worksheet};

#[derive(clap::Args)]
pub struct Options {
    /// `history` includes geography
    #[arg(value_parser = PossibleValuesParser::new(Subject::ALL.map(Subject::id)).try_map(subject))]
    subject: Subject,
    /// The same seed gives the same sheet
    #[arg(long, default_value_t = 1, value_name = "N")]
    seed: u64,
    /// How many questions, at most 10000
    #[arg(long, default_value_t = 10, value_name = "N", value_parser = clap::value_parser!(u16).range(..=10_000))]
    count: u16,
    /// Print a line of JSON for each question
    #[arg(long)]
    json: bool,
}

fn subject(id: String) -> Result<Subject, &'static str> {
    Subject::ALL.into_iter().find(|subject| subject.id() == id).ok_or("no such subject")
}

pub fn run(
    content: &Content,
    &Options { subject, seed, count, json }: &Options,
) -> anyhow::Result<()> {
    let exercises: Vec<_> = worksheet(content, subject, seed).take(count.into()).collect();
    ensure!(
        exercises.len() == usize::from(count),
        "no {} question can be made: its lists have too few rows that differ",
        subject.id()
    );
    let mut out = io::BufWriter::new(io::stdout().lock());
    if json {
        for exercise in &exercises {
            writeln!(out, "{}", serde_json::to_string(exercise)?)?;
        }
    } else {
        writeln!(out, "{}, sheet {seed}", subject.name(content))?;
        print(&mut out, &exercises)?;
    }
    Ok(out.flush()?)
}

/// The questions, and then the key.
fn print(out: &mut impl Write, exercises: &[Exercise]) -> io::Result<()> {
    for (number, exercise) in (1..).zip(exercises) {
        writeln!(out, "\n{number}. {}", exercise.text)?;
        for (letter, choice) in ('A'..).zip(&exercise.choices) {
            writeln!(out, "   {letter}) {choice}")?;
        }
    }
    writeln!(out, "\nAnswers")?;
    for (number, Exercise { choices, answer, working, .. }) in (1..).zip(exercises) {
        for (letter, _) in ('A'..).zip(choices).filter(|(_, choice)| *choice == answer) {
            writeln!(out, "\n{number}. {letter}) {answer}")?;
        }
        working.lines().try_for_each(|line| writeln!(out, "   {line}"))?;
    }
    Ok(())
}
