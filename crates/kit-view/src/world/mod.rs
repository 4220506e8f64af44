//! The 3D picture.
//!
//! When a stage opens, `scenery` turns its rooms (`shell`) and models (`fitting`) into meshes and
//! bakes their light (`bake`). Each rigid thing is a `piece`. On every frame the pieces are placed
//! from what the client knows, and those in `sight` are lit by their room's `mood` and listed on
//! the `canvas`. `render` draws that list with one material, `paint`.

mod bake;
mod board;
mod canvas;
mod doorways;
mod eye;
mod figure;
mod fitting;
mod gesture;
mod hand;
mod imported;
mod items;
mod labels;
mod lamps;
mod lens;
mod lettering;
mod map;
mod model;
mod mood;
mod motion;
mod mould;
mod outfit;
mod outline;
mod paint;
mod particles;
mod patterns;
mod piece;
mod prints;
mod render;
mod rig;
mod scale;
mod scenery;
mod screens;
mod shapes;
mod shell;
mod sight;
mod sign;
mod sketch;
mod telegraph;
#[cfg(test)]
mod tests;
mod torches;
pub(crate) mod weather;

use bevy::{ecs::system::SystemParam, prelude::*};
use oddshift_kit::{
    Client, Id, Scene,
    clock::{Tick, ticks},
};

pub use self::{canvas::Drawn, eye::Shot, scale::RenderScale};
use crate::Preferences;

/// The picture alone, with no HUD and no sound. It needs a [`Quality`](crate::Quality).
pub fn plugin(app: &mut App) {
    let staged =
        (Step::Cast, Step::Look, Step::Place, Step::Carry, Step::Survey, Step::Show).chain();
    app.init_resource::<Preferences>();
    app.configure_sets(
        Update,
        (Step::Stage, staged.run_if(resource_exists::<scenery::Staged>)).chain().in_set(Drawing),
    )
    .add_plugins((
        eye::plugin,
        figure::plugin,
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
    ))
    .add_plugins((labels::plugin, telegraph::plugin, torches::plugin, weather::plugin))
    .add_plugins((
        crate::photo::plugin,
        board::plugin,
        canvas::plugin,
        lamps::plugin,
        render::plugin,
        lens::plugin,
        prints::plugin,
        scale::plugin,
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
    /// Which rooms are in sight.
    Look,
    Place,
    /// Items follow the hands that hold them.
    Carry,
    /// What is aimed at, and how the lamps burn.
    Survey,
    Show,
}

/// Times something that happens again and again from when word of it arrives, so that all of its
/// animation is seen however slow the link is.
#[derive(Clone, Copy)]
struct Latest {
    tick: Option<Tick>,
    seconds: f32,
}

impl Default for Latest {
    fn default() -> Self {
        Self { tick: None, seconds: f32::INFINITY }
    }
}

impl Latest {
    /// What is older than this when first heard of is not shown.
    const STALE: Tick = ticks(1.0);

    /// Takes the tick at which it last happened, and gives the seconds since.
    fn follow(&mut self, watching: &Watching, scene: &Scene, tick: Option<Tick>) -> f32 {
        let is_new = std::mem::replace(&mut self.tick, tick) != tick
            && tick.is_some_and(|tick| scene.now.abs_diff(tick) < Self::STALE);
        self.seconds = if is_new { 0.0 } else { self.seconds + watching.time.delta_secs() };
        self.seconds
    }
}

/// The client as it stands on this frame.
#[derive(SystemParam)]
struct Watching<'w> {
    client: Option<Res<'w, Client>>,
    time: Res<'w, Time>,
    ticks: Res<'w, Time<Fixed>>,
    preferences: Res<'w, Preferences>,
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

    /// 1, or 0 for a player who wants no flashing.
    fn flashing(&self) -> f32 {
        f32::from(self.preferences.flashing)
    }

    /// 1, or 0 for a player who wants a steady view.
    fn bobbing(&self) -> f32 {
        f32::from(self.preferences.head_bob)
    }

    /// Closes the gap at `rate` a second. It does arrive, so that what is at rest costs nothing.
    fn ease(&self, value: &mut f32, wanted: f32, rate: f32) {
        value.smooth_nudge(&wanted, rate, self.time.delta_secs());
        if (*value - wanted).abs() < 1e-4 {
            *value = wanted;
        }
    }
}
