//! A whole way across a level, corner by corner, and the ground that a walker can stand on.

use bevy::prelude::*;

use super::{DOOR_WIDTH, Door, Level};
use crate::movement::RADIUS;

/// A point at which a way turns.
#[derive(Clone, Copy, Debug)]
pub struct Corner {
    /// On the plan.
    pub at: Vec2,
    /// The doorway that lies between the corner before and this one.
    pub through: Option<usize>,
}

/// A path that can be walked in straight lines, round furniture and through doorways.
#[derive(Clone, Debug)]
pub struct Way {
    /// Last first.
    pub corners: Vec<Corner>,
    /// Its whole length, with no tolls.
    pub metres: f32,
}

impl Door {
    /// Whether `point` is on the strip of floor that leads through it, clear of its frame.
    fn leads_over(&self, point: Vec2) -> bool {
        let off = point - self.at;
        off.dot(self.facing).abs() <= self.approach(self.rooms[0]).distance(self.at)
            && off.perp_dot(self.facing).abs() <= DOOR_WIDTH / 2.0 - RADIUS
    }
}

impl Level {
    /// The shortest way to as near to `to` as one can stand. `toll` is as for [`route`](Self::route).
    pub fn way(&self, from: Vec2, to: Vec2, toll: impl Fn(&Door) -> Option<f32>) -> Option<Way> {
        let (start, goal) = (on_floor(from), self.room_at(on_floor(to))?);
        let (mut corners, mut here) = (Vec::new(), from);
        for (door, room) in self.route(start, (goal, to), toll)?.doors {
            corners.extend(self.way_out(room, here, door)?);
            here = corners.last()?.at;
        }
        corners.extend(self.way_across(goal, here, to)?);
        let legs =
            std::iter::once(from).chain(corners.iter().map(|corner| corner.at)).zip(&corners);
        let metres = legs.map(|(from, corner)| from.distance(corner.at)).sum();
        corners.reverse();
        Some(Way { corners, metres })
    }

    /// The corners, in order, from a point of `room` to the far side of one of its doorways.
    pub(crate) fn way_out(&self, room: usize, from: Vec2, door: usize) -> Option<Vec<Corner>> {
        let doorway = &self.doors[door];
        let mut corners = match doorway.leads_over(from) {
            true => Vec::new(),
            false => self.way_across(room, from, doorway.approach(room))?,
        };
        corners.push(Corner { at: doorway.approach(doorway.beyond(room)?), through: Some(door) });
        Some(corners)
    }

    /// The corners, in order, between two points of `room`.
    pub(crate) fn way_across(&self, room: usize, from: Vec2, to: Vec2) -> Option<Vec<Corner>> {
        // From a doorway, or from against a wall, first step out onto the open floor.
        let out = self.paths.nearest(room, from).filter(|out| *out != from);
        let all = out.into_iter().chain(self.paths.within(room, from, to)?);
        Some(all.map(|at| Corner { at, through: None }).collect())
    }

    /// Whether a walker has room at `point`. `open` says which doorways can be stood in.
    pub(crate) fn is_open_ground(&self, point: Vec2, open: impl Fn(&Door) -> bool) -> bool {
        self.room_at(on_floor(point)).is_some_and(|room| self.paths.is_open(room, point))
            || self.doors.iter().any(|door| door.leads_over(point) && open(door))
    }
}

/// A point of the plan, at the height of the floor.
pub fn on_floor(point: Vec2) -> Vec3 {
    Vec3::new(point.x, 0.0, point.y)
}
