//! When a player may take a photo, and what is in frame.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{MAX_HEIGHT, MAX_PHOTOS, MAX_WIDTH, Snag};
use crate::{
    Id, Scene,
    clock::{Tick, ticks},
    content::{Screen, Shape},
    offer::Refusal,
};

/// The least time between two photos by one player.
pub const SHOT_EVERY: Tick = ticks(2.0);
/// From top to bottom, in degrees.
pub const FIELD_OF_VIEW: f32 = 70.0;
/// The cosine of the most slanting view from which a writing can be read: 75°.
const MOST_SLANT: f32 = 0.26;

/// On a player who has taken a photo: the tick from which they can take another.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rewinding(pub Tick);

impl Scene<'_> {
    /// Whether the player stands, their camera is ready, and the level has room for another photo.
    pub fn may_shoot(&self, player: Id) -> Result<(), Refusal> {
        if !self.is_standing(player) {
            Err(Refusal::Downed)
        } else if self.photos().count() >= MAX_PHOTOS {
            Err(Snag::TooMany.into())
        } else if self.get::<Rewinding>(player).is_some_and(|until| self.now < until.0) {
            Err(Snag::TooSoon.into())
        } else {
            Ok(())
        }
    }

    /// Whether a photo that `player` took now would show the face of `thing`, however far away.
    pub fn frames(&self, player: Id, thing: Id) -> bool {
        let body = self.body(player);
        let up = (FIELD_OF_VIEW / 2.0).to_radians().tan();
        let edge = Vec2::new(up * MAX_WIDTH as f32 / MAX_HEIGHT as f32, up);
        let shows = |(middle, front): (Vec3, Option<Vec3>)| {
            let seen = body.look.rotation().inverse() * (middle - body.eye());
            let toward = (body.eye() - middle).normalize_or_zero();
            seen.xy().abs().cmple(edge * -seen.z).all()
                && front.is_none_or(|front| front.dot(toward) > MOST_SLANT)
        };
        self.faces(thing).into_iter().any(shows) && self.sees(player, thing)
    }

    /// Of the places where a thing is written on, the one nearest to a player.
    pub(crate) fn nearest_face(&self, player: Id, thing: Id) -> (Vec3, Option<Vec3>) {
        let away = |(middle, _): &(Vec3, _)| middle.distance(self.body(player).eye());
        self.faces(thing).into_iter().min_by(|a, b| away(a).total_cmp(&away(b))).unwrap_or_default()
    }

    /// The middle of each place where a thing is written on, and which way that faces if it cannot turn.
    fn faces(&self, thing: Id) -> Vec<(Vec3, Option<Vec3>)> {
        let Some(thing) = self.thing(thing) else { return Vec::new() };
        let mut faces = Vec::new();
        for group in &thing.placed.model.groups {
            for part in &group.parts {
                if matches!(part.shape, Shape::Screen { shows: Screen::Sign, .. }) {
                    let at = thing.placed.transform * group.origin * part.transform;
                    faces.push((at.translation, group.motion.is_none().then(|| *at.back())));
                }
            }
        }
        if faces.is_empty() { vec![(thing.block.centre, None)] } else { faces }
    }
}
