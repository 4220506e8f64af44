//! Benchmarks that need no window and no socket. `docs/measurements.md` gives their figures.

mod arena;
mod link;
mod load;
mod rig;

use std::sync::Arc;

use oddshift_kit::Content;
use serde::Serialize;

pub use self::{
    arena::Arena,
    link::{Smoothness, play_traffic, resting_traffic, smoothness, tumbling_traffic},
};

#[derive(Serialize)]
pub struct Figure {
    pub work: String,
    pub value: f64,
    pub unit: &'static str,
    /// The most that it should be.
    pub target: Option<f64>,
}

fn figure(work: impl Into<String>, value: impl Into<f64>, unit: &'static str) -> Figure {
    Figure { work: work.into(), value: value.into(), unit, target: None }
}

impl Figure {
    fn at_most(self, target: f64) -> Self {
        Self { target: Some(target), ..self }
    }
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Part {
    /// Bytes to each client, over a simulated link
    Traffic,
    /// Prediction, and how others are drawn, over a bad one
    Movement,
    /// The host's tick with up to 1,000 NPCs
    Npcs,
    /// The time that ten times the usual level and photos take
    Tenfold,
}

impl Part {
    /// `content` supplies the shifts that are played.
    pub fn measure(self, content: &Arc<Content>) -> Vec<Figure> {
        match self {
            Self::Traffic => link::traffic_figures(content),
            Self::Movement => link::movement_figures(content),
            Self::Npcs => load::npc_figures(),
            Self::Tenfold => load::tenfold_figures(),
        }
    }
}
