//! The 3D picture.
//!
//! When a stage opens, `scenery` turns its rooms (`shell`) and models (`model`) into meshes and
//! bakes their light (`bake`). Each rigid thing is a `piece`. On every frame the pieces are placed
//! from what the client knows, those out of `sight` are hidden, and the rest are lit by their
//! room's `mood`. All of it is drawn with one material, `paint`.

mod bake;
mod crew;
mod eye;
mod hand;
mod items;
mod lettering;
mod map;
mod model;
mod mood;
mod motion;
mod outline;
mod paint;
mod particles;
mod patterns;
mod piece;
mod rig;
mod scenery;
mod screens;
mod shapes;
mod shell;
mod sight;
mod sign;
mod sketch;
#[cfg(test)]
mod tests;

use bevy::{ecs::system::SystemParam, prelude::*};
use oddshift_kit::{Client, Id, Scene};

/// The picture alone, with no HUD and no sound. It needs a [`Quality`](crate::Quality).
pub fn plugin(app: &mut App) {
    let staged = (Step::Cast, Step::Place, Step::Carry, Step::Survey, Step::Show).chain();
    app.configure_sets(
        Update,
        (Step::Stage, staged.run_if(resource_exists::<scenery::Staged>)).chain().in_set(Drawing),
    )
    .add_plugins((
        crew::plugin,
        eye::plugin,
        hand::plugin,
        items::plugin,
        mood::plugin,
        motion::plugin,
        outline::plugin,
        paint::plugin,
        particles::plugin,
        piece::plugin,
        scenery::plugin,
        screens::plugin,
        sight::plugin,
    ));
}

/// All the picture's work in `Update`. Turn the player before it, and read the eye's place after it.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Drawing;

/// The parts of [`Drawing`], in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Step {
    /// The level is built or cleared.
    Stage,
    /// The eye moves, and pieces are made for whoever and whatever has arrived.
    Cast,
    Place,
    /// Items follow the hands that hold them.
    Carry,
    /// What is in sight, what is aimed at and how the lamps burn.
    Survey,
    Show,
}

/// The client as it stands on this frame.
#[derive(SystemParam)]
struct Watching<'w> {
    client: Option<Res<'w, Client>>,
    time: Res<'w, Time>,
    ticks: Res<'w, Time<Fixed>>,
}

impl Watching<'_> {
    fn view(&self) -> Option<(&Client, Scene<'_>, Id)> {
        let client = self.client.as_deref()?;
        client.view().map(|(scene, me)| (client, scene, me))
    }

    /// How far this frame is from the last tick to the next.
    fn share(&self) -> f32 {
        self.ticks.overstep_fraction()
    }

    fn seconds(&self) -> f32 {
        self.time.elapsed_secs()
    }

    /// Closes the gap at `rate` a second. It does arrive, so that what is at rest costs nothing.
    fn ease(&self, value: &mut f32, wanted: f32, rate: f32) {
        value.smooth_nudge(&wanted, rate, self.time.delta_secs());
        if (*value - wanted).abs() < 1e-4 {
            *value = wanted;
        }
    }
}
