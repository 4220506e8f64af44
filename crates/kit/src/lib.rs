//! Networked first-person co-op gameplay for Bevy, driven by content files.
//!
//! A [`Host`] owns all state and runs every rule. A [`Client`] sends intent, predicts its own
//! movement and mirrors the rest. Each is its own Bevy world, stepped one tick at a time and
//! joined by a [`link`], so the same code serves a window, a dedicated host and a test. Both
//! answer questions through a [`Scene`]. The kit draws nothing, opens no socket and knows no shift.
//!
//! Start with the [`guide`].

#![warn(missing_docs)]

pub mod aim;
pub mod bot;
pub mod call;
pub mod chat;
pub mod client;
pub mod clock;
pub mod condition;
pub mod content;
pub mod dice;
pub mod fight;
#[cfg(any(doc, doctest))]
#[doc = include_str!("../../../docs/kit.md")]
pub mod guide {}
pub mod host;
pub mod id;
pub mod input;
pub mod item;
pub mod journal;
pub mod lease;
pub mod level;
pub mod link;
mod local;
mod mirror;
pub mod movement;
pub mod npc;
pub mod offer;
pub mod panics;
pub mod photo;
pub mod phrase;
pub mod player;
mod pose;
pub mod prelude;
pub mod readout;
pub mod report;
pub mod save;
pub mod scene;
pub mod stage;
mod state;
pub mod turn;
pub mod vet;
pub mod voice;
mod wire;
pub mod writing;

/// The engine as the kit builds it, for a crate that does not depend on it itself.
pub use bevy;
/// The traits by which to draw from [`Dice`](dice::Dice).
pub use rand;

pub use crate::{
    bot::Bot, client::Client, content::Content, host::Host, id::Id, scene::Scene, wire::VERSION,
};

/// Property tests draw the same cases on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
