//! The formula for the murderer's age: drawing one, reading one, and the ages that it allows.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::RangeInclusive,
};

use oddshift_kit::dice::Dice;
use rand::{RngExt, seq::SliceRandom};
use serde::{Deserialize, Serialize};

/// What any variable can be. It suits the hours of a clock.
pub const VALUES: RangeInclusive<i32> = 1..=12;
/// How many variables a case can have. No note holds two.
pub(super) const VARIABLES: RangeInclusive<usize> = 2..=6;
/// Each variable counts once or this many times a unit. Ages lie this many units apart, so a change
/// in any one variable can lead from any age to any other.
pub(super) const STEP: i32 = 2;

/// With this and [`VARIABLES`], a formula can come to only some thousands of ages, whoever wrote it.
const MAX_WEIGHT: u32 = 100;

/// A sum, such as `2*(a - b) + c + 31`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Written")]
pub struct Formula {
    text: String,
    weights: BTreeMap<char, i32>,
    constant: i32,
}

/// A saved formula is read again from its text, so that it keeps to the same limits.
#[derive(Deserialize)]
struct Written {
    text: String,
}

impl TryFrom<Written> for Formula {
    type Error = &'static str;

    fn try_from(Written { text }: Written) -> Result<Self, Self::Error> {
        Self::read(&text).ok_or("it is not a formula")
    }
}

impl Formula {
    /// One that gives about `age` for middling values.
    pub(super) fn draw(variables: usize, unit: i32, age: i32, dice: &mut Dice) -> Self {
        let mut groups = [(unit * STEP, variables / 2), (unit, variables.div_ceil(2))];
        groups.shuffle(dice);
        let (mut names, mut text) = ('a'.., String::new());
        for (factor, size) in groups {
            let before = if text.is_empty() { "" } else { sign(dice) };
            let sum: String = (names.by_ref().take(size).enumerate())
                .map(|(index, name)| format!("{}{name}", if index > 0 { sign(dice) } else { "" }))
                .collect();
            text += &match (factor, size) {
                (1, _) => format!("{before}{sum}"),
                (_, 1) => format!("{before}{factor}*{sum}"),
                _ => format!("{before}{factor}*({sum})"),
            };
        }
        let read = |text: &str| Self::read(text).expect("it is written as formulas are read");
        let units = read(&text).weights.values().sum::<i32>() / unit;
        // The mean age lies a whole number of units from every age.
        match age - unit * (units * (VALUES.start() + VALUES.end()) / 2) {
            0 => read(&text),
            constant @ ..0 => read(&format!("{text} - {}", -constant)),
            constant => read(&format!("{text} + {constant}")),
        }
    }

    /// None unless `text` is a sum of whole numbers and multiples, of letters or of such sums.
    pub fn read(text: &str) -> Option<Self> {
        let (mut weights, mut constant) = (BTreeMap::new(), 0i32);
        // What each open bracket is multiplied by, outermost first.
        let mut factors = vec![1i32];
        let packed = format!("+{}", text.replace(' ', "")).replace('(', "(+");
        let spaced = packed.replace('+', " +").replace('-', " -").replace(')', " )");
        for term in spaced.split_whitespace() {
            if term == ")" {
                factors.pop();
                continue;
            }
            let (sign, term) = term.split_at_checked(1).filter(|(sign, _)| *sign != ")")?;
            let (times, term) = term.split_once('*').unwrap_or(("1", term));
            let factor = factors.last()?.checked_mul(format!("{sign}{times}").parse().ok()?)?;
            match term.parse() {
                Ok('(') => factors.push(factor),
                Ok(name @ 'a'..='z') => {
                    let weight: &mut i32 = weights.entry(name).or_default();
                    *weight = weight.checked_add(factor)?;
                }
                _ => constant = constant.checked_add(factor.checked_mul(term.parse().ok()?)?)?,
            }
        }
        let is_modest = weights.values().all(|weight| weight.unsigned_abs() <= MAX_WEIGHT);
        (factors.len() == 1 && (1..=*VARIABLES.end()).contains(&weights.len()) && is_modest)
            .then(|| Self { text: text.into(), weights, constant })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn variables(&self) -> impl Iterator<Item = char> {
        self.weights.keys().copied()
    }

    /// All that it can come to, with any of [`VALUES`] for each variable that is not `known`.
    pub fn ages(&self, known: &BTreeMap<char, i32>) -> BTreeSet<i32> {
        self.weights.iter().fold(BTreeSet::from([self.constant]), |sums, (name, weight)| {
            let values = known.get(name).map_or(VALUES, |value| *value..=*value);
            let terms = values.map(|value| weight.saturating_mul(value));
            terms.flat_map(|term| sums.iter().map(move |sum| sum.saturating_add(term))).collect()
        })
    }

    /// Values for which it gives `age`, and would give each of `others` if any one value were another.
    pub(super) fn values_for(&self, age: i32, others: &[i32], dice: &mut Dice) -> Vec<(char, i32)> {
        let choices = |weight: &i32| -> Vec<_> {
            let fits = |value: &i32| {
                others.iter().all(|to| VALUES.contains(&(value + (to - age) / weight)))
            };
            VALUES.filter(fits).collect()
        };
        let choices: Vec<_> = self.weights.values().map(choices).collect();
        // At worst about one draw in a hundred comes to the age.
        loop {
            let values: Vec<_> =
                choices.iter().map(|among| among[dice.random_range(0..among.len())]).collect();
            let terms = self.weights.values().zip(&values).map(|(weight, value)| weight * value);
            if self.constant + terms.sum::<i32>() == age {
                return self.variables().zip(values).collect();
            }
        }
    }
}

fn sign(dice: &mut Dice) -> &'static str {
    if dice.random_ratio(3, 5) { " + " } else { " - " }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_formula_is_read_as_at_school() {
        let known = BTreeMap::from([('a', 12), ('b', 9), ('c', 6), ('d', 2)]);
        for (text, age) in [
            ("3*a + b - c + d", 41),
            ("a - b - 2*(c - d) + 40", 35),
            ("4*(a - (b - c)) - 2*d - 1", 31),
        ] {
            assert_eq!(Formula::read(text).unwrap().ages(&known), [age].into(), "{text}");
        }
    }

    #[test]
    fn an_unknown_variable_may_be_any_hour() {
        let ages = Formula::read("2*a - b + 30").unwrap().ages(&[('b', 4)].into());
        assert!(ages.into_iter().eq((28..=50).step_by(2)));
    }

    #[test]
    fn what_is_no_formula_is_not_read_as_one() {
        for text in [
            "",
            "41",
            "a = 7",
            "The hall clock",
            "a +",
            "(a",
            "a)",
            "a*b",
            "é",
            "9999999999*a",
            "101*a",
            "a+b+c+d+e+f+g",
        ] {
            assert_eq!(Formula::read(text), None, "{text}");
        }
    }
}
