//! Proves a case fair before it is played. It knows nothing of how the case was drawn.

use thiserror::Error;

use super::{Case, Clue, formula::VARIABLES, suspects_left, tasks::PLATES};

/// Whoever lacks something that the case asks for is left with at least this many suspects.
const DOUBT: usize = 3;

/// Why there is no case to play.
#[derive(Clone, Debug, PartialEq, Error)]
pub enum Flaw {
    #[error("this shift has no `case` mechanic")]
    NoMechanic,
    #[error("`variables` must be from {} to {}", VARIABLES.start(), VARIABLES.end())]
    Variables,
    #[error("`house_suspects` needs eight names that differ")]
    TooFewNames,
    #[error("`house_tasks` needs a search and six other kinds of task")]
    TooFewKinds,
    #[error("`house_tasks` needs a thing with the id `{0}`")]
    NoNote(String),
    #[error("no task of the kind `plates` gives the formula to two players")]
    NoPlates,
    #[error("the task `{0}` gives nothing")]
    Fruitless(String),
    #[error("the clues that can be reached do not leave just the culprit")]
    Unsolvable,
    #[error("one player alone can get below three suspects")]
    Alone,
    #[error("a crew can get below three suspects without the age")]
    AgeNotNeeded,
    #[error("a crew can get below three suspects without the variable {0}")]
    VariableNotNeeded(char),
    #[error("the roster and the formula alone rule out {0}")]
    Telltale(String),
}

pub(super) fn prove(case: &Case) -> Result<(), Flaw> {
    let must = |holds: bool, flaw: Flaw| if holds { Ok(()) } else { Err(flaw) };
    let left = |clues: Vec<&Clue>| suspects_left(&case.suspects, clues);
    let all = reached(case, 2);
    let without = |lacks: &dyn Fn(&Clue) -> bool| {
        left(all.iter().copied().filter(|clue| !lacks(clue)).collect())
    };

    let is_formula = |clue: &Clue| clue.formula().is_some();
    let mut plates = case.tasks.iter().filter(|task| task.kind == PLATES && task.players == 2);
    must(plates.any(|task| case.given_by(task).any(is_formula)), Flaw::NoPlates)?;
    for task in &case.tasks {
        must(case.given_by(task).next().is_some(), Flaw::Fruitless(task.site.clone()))?;
    }
    must(without(&|_| false) == [case.culprit], Flaw::Unsolvable)?;
    must(left(reached(case, 1)).len() >= DOUBT, Flaw::Alone)?;
    must(without(&Clue::is_about_age).len() >= DOUBT, Flaw::AgeNotNeeded)?;
    for variable in &all {
        if let Clue::Variable { name, .. } = variable {
            must(
                without(&|clue| clue == *variable).len() >= DOUBT,
                Flaw::VariableNotNeeded(*name),
            )?;
        }
    }
    let possible = without(&|clue| !is_formula(clue));
    case.suspects.iter().enumerate().try_for_each(|(index, suspect)| {
        must(possible.contains(&index), Flaw::Telltale(suspect.name.clone()))
    })
}

/// The clues that so many players can get at.
fn reached(case: &Case, players: u8) -> Vec<&Clue> {
    let mut done = vec![false; case.tasks.len()];
    while let Some(next) = (0..done.len()).find(|next| {
        let task = &case.tasks[*next];
        !done[*next]
            && task.players <= players
            && task.after.iter().all(|first| done.get(*first) == Some(&true))
    }) {
        done[next] = true;
    }
    let tasks = case.tasks.iter().zip(done).filter(|(_, done)| *done);
    tasks.flat_map(|(task, _)| case.given_by(task)).collect()
}
