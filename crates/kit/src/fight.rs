//! What a blow reaches. The host judges by it, and a client and its bot aim by it.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    Id, Scene,
    clock::Tick,
    content::{Melee, Weapon},
    input::Look,
    movement::{Body, RADIUS},
};

/// The whole width of a player's swing, in degrees.
const SWING_ARC: f32 = 100.0;

/// The last blow that a player or an NPC took.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Struck(pub Option<Blow>);

/// A swing, a strike or a throw that has landed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Blow {
    /// The player or the NPC who dealt it. An NPC whose post is no longer manned falls by its own.
    pub by: Id,
    /// When it landed, on the host.
    pub tick: Tick,
    /// The way that it went, on the plan.
    pub along: Vec2,
    /// Guards took some of it.
    pub shielded: bool,
}

/// When a player last swung.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Swung(pub Option<Tick>);

/// Whether `point` is within `range` of `from`, and within an `arc` of degrees round `yaw`.
pub(crate) fn in_arc(from: Vec2, yaw: f32, range: f32, arc: f32, point: Vec2) -> bool {
    let (way, facing) = (point - from, Look::heading(yaw));
    // What touches has no side to be on.
    way.length() <= range
        && (way.length() < RADIUS || facing.angle_to(way).abs() <= arc.to_radians() / 2.0)
}

impl Melee {
    /// Whether a blow from `from`, committed to `yaw`, falls on someone who stands at `point`.
    pub fn covers(&self, from: Vec3, yaw: f32, point: Vec3) -> bool {
        in_arc(from.xz(), yaw, *self.range, *self.arc, point.xz())
    }
}

impl Scene<'_> {
    /// What a player fights with: the weapon in hand, or else the hand.
    pub fn weapon(&self, player: Id) -> Weapon {
        let held = self.hand(player).and_then(|item| self.item_kind(item)?.weapon);
        held.unwrap_or(self.rules.hands)
    }

    /// Whether a swing from `body` lands on an NPC whose feet are at `feet`. `slack` is extra metres.
    pub(crate) fn swing_reaches(
        &self,
        body: &Body,
        weapon: &Weapon,
        feet: Vec3,
        slack: f32,
    ) -> bool {
        let from = body.feet.xz() - Look::heading(body.look.yaw) * slack;
        in_arc(from, body.look.yaw, *weapon.reach + RADIUS + 2.0 * slack, SWING_ARC, feet.xz())
            && self.is_clear(body.eye(), feet + Vec3::Y, None)
    }

    /// The NPC on which a swing would land now: of those in reach, the one most straight ahead.
    pub fn swung_at(&self, player: Id, look: Look) -> Option<Id> {
        let (body, weapon) = (Body { look, ..self.body(player) }, self.weapon(player));
        let aside = |id: &Id| {
            Look::heading(look.yaw).angle_to((self.body(*id).feet - body.feet).xz()).abs()
        };
        (self.npcs().map(|(id, _)| id))
            .filter(|id| {
                self.is_standing(*id)
                    && self.swing_reaches(&body, &weapon, self.body(*id).feet, 0.0)
            })
            .min_by(|a, b| aside(a).total_cmp(&aside(b)))
    }
}
