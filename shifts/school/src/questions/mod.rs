//! Ninth-grade questions, generated from dice and the textbook.
//!
//! A family draws the figures of a question. The sentences round them are `[words]`.

mod draft;
mod english;
mod history;
mod maths;
mod notation;
mod science;
mod worksheet;

use oddshift_kit::{Content, dice::Dice};
use serde::{Deserialize, Serialize};

use self::draft::Draft;
pub use self::worksheet::{Exercise, worksheet};
use crate::textbook::Textbook;

/// The most tiles that a tray holds, and the most stands that an answer fills.
pub const MOST_TILES: usize = 8;
pub const MOST_STANDS: usize = 4;
/// How many draws a family gets to come up with a question that has enough wrong answers.
const DRAWS: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Subject {
    Maths,
    Science,
    English,
    /// With geography.
    History,
}

impl Subject {
    pub const ALL: [Self; 4] = [Self::Maths, Self::Science, Self::English, Self::History];

    pub fn id(self) -> &'static str {
        match self {
            Self::Maths => "maths",
            Self::Science => "science",
            Self::English => "english",
            Self::History => "history",
        }
    }

    pub fn name(self, content: &Content) -> String {
        content.say(&format!("school_{}", self.id()), &[])
    }

    pub fn families(self) -> &'static [Family] {
        match self {
            Self::Maths => maths::FAMILIES,
            Self::Science => science::FAMILIES,
            Self::English => english::FAMILIES,
            Self::History => history::FAMILIES,
        }
    }
}

/// A kind of question.
#[derive(Clone, Copy, Debug)]
pub struct Family {
    pub id: &'static str,
    /// None where the figures drawn make no good question.
    draw: fn(&mut Dice, Textbook) -> Option<Draft>,
}

impl Family {
    pub fn all() -> impl Iterator<Item = &'static Self> {
        Subject::ALL.into_iter().flat_map(Subject::families)
    }

    /// None if the lists that it draws from are too poor.
    pub fn ask(&self, dice: &mut Dice, content: &Content) -> Option<Question> {
        (0..DRAWS)
            .find_map(|_| (self.draw)(dice, Textbook(content))?.finish(self.id, dice, content))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    pub family: String,
    /// A heading, and half of the givens.
    pub board: String,
    /// The other half.
    pub note: String,
    /// Both halves as one, for a worksheet.
    pub text: String,
    /// One for each stand.
    pub signs: Vec<String>,
    /// Shuffled. Two may read the same.
    pub tiles: Vec<String>,
    pub answer: Arrangement,
    /// At least three, the likeliest first.
    pub mistakes: Vec<Arrangement>,
    pub working: String,
}

/// A way to fill the stands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Arrangement {
    pub tiles: Vec<String>,
    /// As it is written on a worksheet.
    pub text: String,
}

#[cfg(test)]
mod tests;
