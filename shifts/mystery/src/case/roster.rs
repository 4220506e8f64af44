//! The suspects. They are drawn before the culprit, and any of them could be it.

use std::collections::{BTreeMap, BTreeSet};

use oddshift_kit::dice::Dice;
use rand::{
    RngExt,
    seq::{IndexedRandom, SliceRandom},
};
use serde::{Deserialize, Serialize};

use super::{Flaw, lists::Lists};

pub const SUSPECTS: usize = 8;
/// So many share each age, so that the age alone names nobody.
const OF_AN_AGE: usize = 2;
const YOUNGEST: std::ops::RangeInclusive<i32> = 24..=58;
/// The most traits that a file has room for.
const TRAITS: usize = 5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suspect {
    pub name: String,
    pub age: i32,
    pub traits: BTreeMap<String, String>,
}

/// Their ages lie `years` apart.
pub(super) fn draw(lists: &Lists, years: i32, dice: &mut Dice) -> Result<Vec<Suspect>, Flaw> {
    let names = Vec::from_iter(BTreeSet::from_iter(&lists.names));
    if names.len() < SUSPECTS {
        return Err(Flaw::TooFewNames);
    }
    let youngest = dice.random_range(YOUNGEST);
    let mut suspects: Vec<_> = (names.sample(dice, SUSPECTS).enumerate())
        .map(|(index, name)| Suspect {
            name: name.to_string(),
            age: youngest + years * (index / OF_AN_AGE) as i32,
            traits: BTreeMap::new(),
        })
        .collect();

    let mut traits = BTreeMap::<_, Vec<_>>::new();
    lists.traits.iter().for_each(|row| traits.entry(row.name).or_default().push(row.value));
    for (name, values) in Vec::from_iter(traits).sample(dice, TRAITS) {
        // Two of each value, so that none marks one suspect out, and the rest by chance.
        let mut dealt: Vec<_> = values.sample(dice, SUSPECTS / 2).flat_map(|v| [*v; 2]).collect();
        while dealt.len() < SUSPECTS {
            dealt.extend(values.choose(dice));
        }
        dealt.shuffle(dice);
        for (suspect, value) in suspects.iter_mut().zip(dealt) {
            suspect.traits.insert(name.to_string(), value.into());
        }
    }
    suspects.shuffle(dice);
    Ok(suspects)
}
