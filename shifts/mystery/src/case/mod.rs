//! The case: eight suspects, one culprit, and the clues and tasks that lead from those to this.
//!
//! These are plain functions of content and dice. The roster and the formula are drawn first, to
//! suit any culprit, so neither says who did it. `proof` then checks the whole before it is played.

mod clue;
mod formula;
mod lists;
mod proof;
mod roster;
mod tasks;
#[cfg(test)]
mod tests;
mod wording;

use oddshift_kit::{Content, content::Difficulty, dice::Dice, level::Level};
use rand::{RngExt, seq::IndexedRandom};
use serde::{Deserialize, Serialize};

pub(crate) use self::lists::FORMS;
use self::lists::Lists;
pub use self::{
    clue::{Clue, ages, suspects_left},
    formula::{Formula, VALUES},
    proof::Flaw,
    roster::{SUSPECTS, Suspect},
    tasks::Task,
    wording::Wording,
};

/// The purpose for which a shift's seed gives the dice of its case.
pub const DICE: &str = "case";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Case {
    pub suspects: Vec<Suspect>,
    /// Index into `suspects`.
    pub culprit: usize,
    pub clues: Vec<Clue>,
    /// Each comes after those that it waits for.
    pub tasks: Vec<Task>,
}

impl Case {
    /// Draws a case for a level that has the mechanic, and proves it.
    pub fn draw(
        content: &Content,
        level: &Level,
        difficulty: Difficulty,
        dice: &mut Dice,
    ) -> Result<Self, Flaw> {
        let figure = level.figures(crate::MECHANIC.id, difficulty).ok_or(Flaw::NoMechanic)?;
        let (lists, variables) = (Lists::of(content), figure("variables") as usize);
        if !formula::VARIABLES.contains(&variables) {
            return Err(Flaw::Variables);
        }
        let unit = dice.random_range(1..=2);
        let suspects = roster::draw(&lists, unit * formula::STEP, dice)?;
        let mean_age = suspects.iter().map(|suspect| suspect.age).sum::<i32>() / SUSPECTS as i32;
        let formula = Formula::draw(variables, unit, mean_age, dice);
        let mut tasks = tasks::draw(&lists, level, dice)?;

        let culprit = dice.random_range(0..SUSPECTS);
        let finalists = finalists(&suspects, culprit, dice);
        let ages = finalists.map(|finalist| suspects[finalist].age);
        let values = formula.values_for(suspects[culprit].age, &ages, dice);

        let mut clues = vec![Clue::Formula(formula)];
        clues.extend(values.into_iter().map(|(name, value)| Clue::Variable { name, value }));
        let least = tasks.len().saturating_sub(clues.len());
        clues.extend(clue::clearing_all_but(&finalists, &suspects, least, dice));
        tasks::deal(&mut tasks, &clues, dice);

        let case = Self { suspects, culprit, clues, tasks };
        proof::prove(&case).map(|()| case)
    }

    pub fn given_by<'a>(&'a self, task: &'a Task) -> impl Iterator<Item = &'a Clue> {
        task.gives.iter().filter_map(|clue| self.clues.get(*clue))
    }
}

/// The three whom only the age tells apart. Each of them would as likely have drawn the other two.
fn finalists(suspects: &[Suspect], culprit: usize, dice: &mut Dice) -> [usize; 3] {
    let mut finalists = [culprit; 3];
    for next in 1..finalists.len() {
        let is_new =
            |other: &usize| finalists.iter().all(|f| suspects[*f].age != suspects[*other].age);
        let others: Vec<_> = (0..suspects.len()).filter(is_new).collect();
        finalists[next] = others.choose(dice).copied().unwrap_or(culprit);
    }
    finalists
}
