//! Rooms and doorways, and the walls and positions that follow from them.

use std::f32::consts::{FRAC_PI_2, PI};

use bevy::prelude::*;

use super::Block;
use crate::{
    condition::Condition,
    content::{Model, Pattern, defs::PlacedDef},
};

/// How far a wall's face stands inside its room's area. Two rooms make a wall twice as thick.
pub const WALL: f32 = 0.15;
/// Of every doorway, in metres.
pub const DOOR_WIDTH: f32 = 1.6;
/// Of every doorway, in metres. Above it is wall.
pub const DOOR_HEIGHT: f32 = 2.3;

/// A rectangle of floor with walls round it.
#[derive(Debug)]
pub struct Room {
    /// What the level's doors and posts call it.
    pub id: String,
    /// What players read.
    pub name: String,
    /// On the plan, out to the middle of its walls.
    pub area: Rect,
    /// From floor to ceiling, in metres.
    pub height: f32,
    /// It is open to the sky.
    pub outdoors: bool,
    /// How a view paints the ground.
    pub floor: Finish,
    /// How a view paints this room's side of its walls.
    pub walls: Finish,
    /// How a view paints its ceiling, if content says.
    pub ceiling: Option<Finish>,
    /// Whether a view hangs lamps in it.
    pub has_lamps: bool,
    /// sRGB, for skirting, frames and signs.
    pub trim: [u8; 3],
    /// sRGB, for its ceiling lamps.
    pub light: [u8; 3],
    /// Whether its lamps have power.
    pub lit: Condition,
    /// Where NPCs walk to. Only a level with posts has any.
    pub points: Vec<Vec2>,
    /// The rooms that a doorway joins it to.
    pub neighbours: Vec<usize>,
}

/// The look of a floor or a wall.
#[derive(Clone, Copy, Debug)]
pub struct Finish {
    /// sRGB.
    pub colour: [u8; 3],
    /// The texture that the colour is laid over.
    pub pattern: Pattern,
}

/// A gap in the wall between two rooms.
#[derive(Debug)]
pub struct Door {
    /// Indices into [`Level::rooms`](super::Level::rooms), in the order written.
    pub rooms: [usize; 2],
    /// The middle of the doorway on the plan.
    pub at: Vec2,
    /// Points into the first room.
    pub facing: Vec2,
    /// The thing that shuts it. With none it is an open arch.
    pub thing: Option<usize>,
}

impl Door {
    /// A doorway in the wall that two areas share, `along` metres from that wall's north or west end.
    pub(super) fn place(
        first: Rect,
        second: Rect,
        along: Option<f32>,
    ) -> Result<(Vec2, Vec2), String> {
        const TOUCH: f32 = 1e-3;
        let (low, high) = (first.min.max(second.min), first.max.min(second.max));
        let shared = high - low;
        let run = match shared {
            Vec2 { x, y } if x.abs() < TOUCH && y > 0.0 => Vec2::Y,
            Vec2 { x, y } if y.abs() < TOUCH && x > 0.0 => Vec2::X,
            _ => return Err("these rooms share no wall".into()),
        };
        let (length, margin) = (shared.dot(run), DOOR_WIDTH / 2.0 + WALL);
        let along = along.unwrap_or(length / 2.0);
        if along < margin || along > length - margin {
            return Err(format!(
                "a {DOOR_WIDTH} m door does not fit {along} m along a {length} m wall"
            ));
        }
        let at = low + run * along;
        Ok((at, run.yx() * (first.center() - at).dot(run.yx()).signum()))
    }

    /// Where its model stands: on the floor, with its front to the first room.
    pub fn transform(&self) -> Transform {
        Transform::from_xyz(self.at.x, 0.0, self.at.y)
            .with_rotation(Quat::from_rotation_y(self.facing.x.atan2(self.facing.y)))
    }

    /// The space that it fills when shut.
    pub fn block(&self) -> Block {
        Block {
            centre: Vec3::new(self.at.x, DOOR_HEIGHT / 2.0, self.at.y),
            half_size: Vec3::new(DOOR_WIDTH / 2.0, DOOR_HEIGHT / 2.0, WALL / 2.0),
            rotation: self.transform().rotation,
        }
    }

    /// The room on the other side from `room`, if it has a side there.
    pub fn beyond(&self, room: usize) -> Option<usize> {
        self.rooms.iter().position(|side| *side == room).map(|side| self.rooms[1 - side])
    }

    /// Where one stands in `room` to go through.
    pub fn approach(&self, room: usize) -> Vec2 {
        self.at + self.facing * if room == self.rooms[0] { 0.9 } else { -0.9 }
    }
}

impl Room {
    /// The floor between the walls' faces.
    pub fn inside(&self) -> Rect {
        self.area.inflate(-WALL)
    }

    /// Where a placement puts its model: freely, or with its back against a wall.
    pub(super) fn place(&self, def: &PlacedDef, model: &Model) -> Result<Transform, String> {
        let (corner, inside) = (self.area.min, self.inside());
        let back = model.half_size.z - model.centre.z;
        let choices = [
            def.at.map(|at| (corner + Vec2::from(at), 0.0)),
            def.north.map(|x| (Vec2::new(corner.x + x, inside.min.y + back), 0.0)),
            def.south.map(|x| (Vec2::new(corner.x + x, inside.max.y - back), PI)),
            def.west.map(|z| (Vec2::new(inside.min.x + back, corner.y + z), FRAC_PI_2)),
            def.east.map(|z| (Vec2::new(inside.max.x - back, corner.y + z), -FRAC_PI_2)),
        ];
        // Against a wall, what counts is where it touches: its origin may be anywhere.
        let reach = if def.at.is_some() { 0.0 } else { back };
        match choices.into_iter().flatten().collect::<Vec<_>>()[..] {
            [(at, yaw)] if !self.area.contains(at - Vec2::from(yaw.sin_cos()) * reach) => {
                Err(format!("this is outside room `{}`", self.id))
            }
            [(at, yaw)] => Ok(Transform::from_xyz(at.x, def.up, at.y)
                .with_rotation(Quat::from_rotation_y(yaw + def.turn.to_radians()))),
            _ => Err("give exactly one of at, north, south, east and west".into()),
        }
    }
}

/// The walls of every room, with gaps at the doorways and lintels over them.
pub(super) fn walls(rooms: &[Room], doors: &[Door]) -> Vec<Block> {
    let mut blocks = Vec::new();
    for (index, room) in rooms.iter().enumerate() {
        let Rect { min, max } = room.area;
        let sides = [
            (min, Vec2::X),
            (min.with_y(max.y), Vec2::X),
            (min, Vec2::Y),
            (min.with_x(max.x), Vec2::Y),
        ];
        for (start, run) in sides {
            let mut stretch = |from: f32, to: f32, bottom: f32| {
                let (low, high) =
                    (start + run * from - run.yx() * WALL, start + run * to + run.yx() * WALL);
                blocks.push(Block::between(
                    Vec3::new(low.x, bottom, low.y),
                    Vec3::new(high.x, room.height + WALL, high.y),
                ));
            };
            let mut gaps: Vec<f32> = doors
                .iter()
                .filter(|door| door.rooms.contains(&index))
                .filter(|door| {
                    (door.at - start).dot(run.yx()).abs() < WALL && door.facing.dot(run) == 0.0
                })
                .map(|door| (door.at - start).dot(run) - DOOR_WIDTH / 2.0)
                .collect();
            gaps.sort_by(f32::total_cmp);
            let mut from = -WALL;
            for gap in gaps {
                stretch(from, gap.max(from), -WALL);
                stretch(gap, gap + DOOR_WIDTH, DOOR_HEIGHT);
                from = gap + DOOR_WIDTH;
            }
            stretch(from, room.area.size().dot(run) + WALL, -WALL);
        }
    }
    blocks
}
