//! What the game tells the view about talk, which a client cannot know.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;
use oddshift_kit::Id;

#[derive(Resource, Default)]
pub struct Talking {
    /// Each who can be heard speaking, and their decibels from full scale.
    pub voices: BTreeMap<Id, f32>,
    /// The names of those who are neither heard nor read.
    pub muted: BTreeSet<String>,
    /// Older lines of chat show while the player is writing one.
    pub is_typing: bool,
}
