//! Clues, whom they leave under suspicion, and drawing those that clear the innocent.

use std::collections::BTreeSet;

use oddshift_kit::dice::Dice;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::{Formula, Suspect};

/// Something true of the murder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Clue {
    Formula(Formula),
    Variable {
        name: char,
        value: i32,
    },
    /// The murderer has this value of a trait, or, unless `is`, has it not.
    Trait {
        name: String,
        value: String,
        is: bool,
    },
    /// The suspect with this index did not do it.
    Alibi(usize),
}

impl Clue {
    /// Whether this clue, with no other, rules out suspect number `index`.
    pub fn clears(&self, index: usize, suspect: &Suspect) -> bool {
        match self {
            Self::Formula(_) | Self::Variable { .. } => false,
            Self::Trait { name, value, is } => (suspect.traits.get(name) == Some(value)) != *is,
            Self::Alibi(cleared) => *cleared == index,
        }
    }

    pub fn formula(&self) -> Option<&Formula> {
        if let Self::Formula(formula) = self { Some(formula) } else { None }
    }

    pub fn is_about_age(&self) -> bool {
        matches!(self, Self::Formula(_) | Self::Variable { .. })
    }
}

/// The ages that `clues` allow. None without the formula.
pub fn ages(clues: &[&Clue]) -> Option<BTreeSet<i32>> {
    let values = clues.iter().filter_map(|clue| match clue {
        Clue::Variable { name, value } => Some((*name, *value)),
        _ => None,
    });
    Some(clues.iter().find_map(|clue| clue.formula())?.ages(&values.collect()))
}

/// The indices of those whom `clues` do not rule out. It draws every inference that there is, even
/// from a formula with variables missing.
pub fn suspects_left<'a>(
    suspects: &[Suspect],
    clues: impl IntoIterator<Item = &'a Clue>,
) -> Vec<usize> {
    let clues: Vec<_> = clues.into_iter().collect();
    let ages = ages(&clues);
    let is_left = |(index, suspect): &(usize, &Suspect)| {
        ages.as_ref().is_none_or(|ages| ages.contains(&suspect.age))
            && !clues.iter().any(|clue| clue.clears(*index, suspect))
    };
    suspects.iter().enumerate().filter(is_left).map(|(index, _)| index).collect()
}

/// At least `least` traits and alibis that leave just `finalists`, whichever of them did it.
pub(super) fn clearing_all_but(
    finalists: &[usize],
    suspects: &[Suspect],
    least: usize,
    dice: &mut Dice,
) -> Vec<Clue> {
    let held: BTreeSet<_> = suspects.iter().flat_map(|suspect| &suspect.traits).collect();
    let mut held = Vec::from_iter(held);
    held.shuffle(dice);
    let mut uncleared: Vec<_> = (0..suspects.len()).filter(|i| !finalists.contains(i)).collect();
    let (mut clues, mut told) = (Vec::new(), Vec::new());
    // What the murderer is makes a better clue than what they are not, so it is tried first.
    for (is, (name, value)) in
        [true, false].into_iter().flat_map(|is| held.iter().map(move |held| (is, *held)))
    {
        let clue = Clue::Trait { name: name.clone(), value: value.clone(), is };
        let clears = |index: &usize| clue.clears(*index, &suspects[*index]);
        let rest: Vec<_> = uncleared.iter().copied().filter(|index| !clears(index)).collect();
        // Someone is always left to have an alibi.
        let leaves_enough = !rest.is_empty() && clues.len() + 1 + rest.len() >= least;
        if rest.len() < uncleared.len()
            && leaves_enough
            && !finalists.iter().any(clears)
            && !told.contains(&name)
        {
            uncleared = rest;
            told.push(name);
            clues.push(clue);
        }
    }
    clues.extend(uncleared.into_iter().map(Clue::Alibi));
    clues
}
