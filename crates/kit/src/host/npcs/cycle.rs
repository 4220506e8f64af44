//! The order in which one NPC visits its post's points.

use std::collections::VecDeque;

use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize, Serializer};

use crate::{dice::Dice, level::Post};

/// The numbers of the points, the next one first.
#[derive(Deserialize)]
pub(super) struct Cycle(VecDeque<u16>);

/// Only the next point is saved, or a save would grow as NPCs times points. The seed gives the rest.
impl Serialize for Cycle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.front())
    }
}

impl Cycle {
    pub fn shuffled(post: &Post, dice: &mut Dice) -> Self {
        let mut points = Vec::from_iter(0..post.points.len() as u16);
        points.shuffle(dice);
        Self(points.into())
    }

    /// This one, from where `saved` had got to. None if it has no such point.
    pub fn resumed(mut self, saved: &Self) -> Option<Self> {
        let passed = self.0.iter().position(|point| Some(point) == saved.0.front())?;
        self.0.rotate_left(passed);
        Some(self)
    }

    pub fn point(&self) -> usize {
        self.0[0].into()
    }

    pub fn go_on(&mut self) {
        self.0.rotate_left(1);
    }
}
