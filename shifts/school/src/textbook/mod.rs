//! The fact and word lists that questions are drawn from, and what makes a row of each sound.
//!
//! A row that repeats an earlier one's fact is passed over, as it could make two choices right.

mod facts;
mod words;

use std::{collections::BTreeSet, ops::RangeInclusive};

use oddshift_kit::{Content, content::ListForm, dice::Dice};
use rand::seq::IndexedRandom;

pub use self::{
    facts::{Capital, Element, Event, Reaction},
    words::{Adjective, Gap, Meaning, Name, Noun, Tense, Verb},
};

/// The letters that can be read on a tile, and on a line of a blackboard.
const TILE: usize = 32;
const LINE: usize = 80;
/// Where a word is missing from a sentence.
pub const GAP: &str = "___";

/// A kind of row. `read` says what is wrong with a bad one.
pub trait Row<'a>: Sized {
    const LIST: &'static str;
    fn read(row: &'a [String]) -> Result<Self, String>;
    /// What no other row may share with it.
    fn keys(&self) -> Vec<String>;
}

macro_rules! forms {
    ($($row:ident: $least:literal),+) => {
        &[$(ListForm { id: $row::LIST, least: $least, check: |row| $row::read(row).map(drop) }),+]
    };
}

pub const LISTS: &[ListForm] = forms![
    Reaction: 1, Element: 1, Adjective: 4, Noun: 1, Name: 2, Verb: 1, Tense: 2, Meaning: 3, Gap: 2,
    Event: 4, Capital: 2
];

#[derive(Clone, Copy)]
pub struct Textbook<'a>(pub &'a Content);

impl<'a> Textbook<'a> {
    pub fn rows<R: Row<'a>>(self) -> Vec<R> {
        let mut seen = BTreeSet::new();
        let is_fresh = |row: &R| {
            let keys: Vec<_> = row.keys().iter().map(|key| key.to_lowercase()).collect();
            let fresh = !keys.iter().any(|key| seen.contains(key));
            seen.extend(keys.into_iter().filter(|_| fresh));
            fresh
        };
        self.0.list(R::LIST).iter().filter_map(|row| R::read(row).ok()).filter(is_fresh).collect()
    }

    /// One row, without reading the rest. It may repeat another.
    pub fn any<R: Row<'a>>(self, dice: &mut Dice) -> Option<R> {
        R::read(self.0.list(R::LIST).choose(dice)?).ok()
    }
}

/// A row's cells, which are called `names`.
fn cells<'a, const N: usize>(row: &'a [String], names: [&str; N]) -> Result<[&'a str; N], String> {
    let row: &[String; N] =
        row.try_into().map_err(|_| format!("a row here is [{}]", names.join(", ")))?;
    let cells = row.each_ref().map(|cell| cell.trim());
    match cells
        .iter()
        .position(|cell| cell.is_empty() || cell.contains('\n') || cell.chars().count() > LINE)
    {
        Some(bad) => Err(format!("its {} must be one line of 1 to {LINE} letters", names[bad])),
        None => Ok(cells),
    }
}

/// Checks texts that go on tiles together.
fn tiles(texts: &[&str]) -> Result<(), String> {
    texts.iter().enumerate().try_for_each(|(index, text)| {
        if text.chars().count() > TILE {
            Err(format!("`{text}` is too long for a tile, which holds {TILE} letters"))
        } else if texts[..index].iter().any(|other| other.to_lowercase() == text.to_lowercase()) {
            Err(format!("`{text}` would be both right and wrong"))
        } else {
            Ok(())
        }
    })
}

fn word(text: &str) -> Result<&str, String> {
    tiles(&[text])?;
    if text.contains(char::is_whitespace) {
        Err(format!("`{text}` must be one word"))
    } else {
        Ok(text)
    }
}

fn integer(text: &str, what: &str, range: RangeInclusive<i32>) -> Result<i32, String> {
    text.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
        format!(
            "`{text}` is no {what}: give a whole number from {} to {}",
            range.start(),
            range.end()
        )
    })
}

fn keys(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|text| (*text).into()).collect()
}
