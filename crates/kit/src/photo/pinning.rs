//! Where a photo would be pinned. The host decides by this, and a view previews by it.
//!
//! A photo's model lies flat: its face is +Y, and its top edge is toward -Z.

use bevy::prelude::*;

use super::{Photo, Pin, Snag};
use crate::{
    Id, Scene,
    content::{Driver, Group, Shape},
    input::Look,
    item::{Item, Spot},
    level::{Block, Placed, Solid},
    offer::Refusal,
    stage::Flags,
    turn::Turn,
};

/// Across and down, in metres.
pub const SIZE: Vec2 = Vec2::new(0.28, 0.24);
/// Between one photo and the next in a pile.
pub(crate) const LAYER: f32 = 0.002;
/// Between a photo and what it is pinned on, which leaves room for lettering.
const GAP: f32 = 0.007;
/// A photo lies over details that stand out by no more than this.
const RELIEF: f32 = 0.04;
/// Between photos that are pinned in rows.
const GUTTER: f32 = 0.03;
/// A view draws skirting below this height.
const SKIRTING: f32 = 0.2;

/// A box that a photo can be pinned on.
#[derive(Clone, Copy)]
struct Surface {
    block: Block,
    pin: Pin,
    is_wall: bool,
}

/// Half the size, along each axis, of a box of `half_size` that is turned by `rotation`.
fn extent(rotation: Quat, half_size: Vec3) -> Vec3 {
    Mat3::from_quat(rotation).abs() * half_size
}

fn half_photo() -> Vec3 {
    Vec3::new(SIZE.x, 0.0, SIZE.y) / 2.0
}

/// Upright on a wall. On a table, its top is toward `ahead`.
fn turned(normal: Vec3, ahead: Vec3) -> Quat {
    let up = if normal.y.abs() > 0.7 { ahead } else { Vec3::Y };
    let up = up.reject_from_normalized(normal).normalize_or(normal.any_orthonormal_vector());
    Quat::from_mat3(&Mat3::from_cols(up.cross(normal), normal, -up))
}

/// Whether two pinned photos cover some of the same ground.
pub(crate) fn overlap(a: Spot, b: Spot) -> bool {
    let (between, apart) = (a.turned.inverse() * b.turned, a.turned.inverse() * (b.at - a.at));
    let within = (half_photo() + extent(between, half_photo())).with_y(0.25);
    (between * Vec3::Y).y > 0.9 && apart.abs().cmplt(within).all()
}

/// The box around each part of a group that fills most of it.
fn boxes(placed: &Placed, group: &Group) -> impl Iterator<Item = Block> {
    let filled = group
        .parts
        .iter()
        .filter(|part| !matches!(part.shape, Shape::Pipe { .. } | Shape::Ring { .. }));
    filled.filter_map(move |part| {
        let ((low, high), at) =
            (part.shape.corners()?, placed.transform * group.origin * part.transform);
        let half_size = ((high - low) / 2.0 * at.scale).max(Vec3::splat(1e-4));
        Some(Block { centre: at * low.midpoint(high), half_size, rotation: at.rotation })
    })
}

impl Scene<'_> {
    /// Where the photo in hand would hang if it were pinned where `player` looks.
    pub fn pin_spot(&self, player: Id, look: Look) -> Result<(Spot, Pin), Refusal> {
        self.may_pin(player)?;
        let (eye, reach) = (self.body(player).eye(), *self.rules.leash);
        let (surface, point) = self.probe(eye, look.direction(), reach).ok_or(Snag::NoSurface)?;
        let local = surface.block.local(point);
        let axis = (local.abs() - surface.block.half_size).max_position();
        let normal = surface.block.rotation * Vec3::AXES[axis] * local[axis].signum();
        let ahead = Quat::from_rotation_y(look.yaw) * Vec3::NEG_Z;
        self.lay(surface, point, turned(normal, ahead)).ok_or(Snag::NoSurface.into())
    }

    /// The same for the first free place, in rows, on the largest face that `thing` turns to `player`.
    pub fn free_spot(&self, player: Id, thing: Id) -> Result<(Spot, Pin), Refusal> {
        self.may_pin(player)?;
        self.can_reach(player, thing, *self.rules.leash)?;
        let eye = self.body(player).eye();
        let faces = self.surfaces_of(thing).flat_map(|surface| {
            let (Block { centre, half_size, rotation }, local) =
                (surface.block, surface.block.local(eye));
            (0..3).filter(move |axis| local[*axis].abs() > half_size[*axis]).map(move |axis| {
                let normal = rotation * Vec3::AXES[axis] * local[axis].signum();
                let area = half_size.element_product() / half_size[axis];
                (area, surface, centre + normal * half_size[axis], normal)
            })
        });
        let (_, surface, middle, normal) =
            faces.max_by(|a, b| a.0.total_cmp(&b.0)).ok_or(Snag::NoSurface)?;
        let ahead = self.thing(thing).map_or(Vec3::NEG_Z, |own| *own.placed.transform.forward());
        let turned = turned(normal, ahead);
        let face = extent(turned.inverse() * surface.block.rotation, surface.block.half_size).xz();
        let places = (face * 2.0 / (SIZE + GUTTER)).floor().max(Vec2::ONE);
        let rows = (0..places.y as u16).flat_map(|y| (0..places.x as u16).map(move |x| (x, y)));
        let pinned: Vec<_> = self.photos().filter_map(|(id, _)| self.hanging(id)).collect();
        let at = rows
            .map(|(x, y)| (Vec2::new(x.into(), y.into()) - (places - 1.0) / 2.0) * (SIZE + GUTTER))
            .map(|place| middle + turned * Vec3::new(place.x, 0.0, place.y))
            .min_by_key(|at| {
                let spot = Spot { at: *at, turned, tick: self.now };
                pinned.iter().filter(|other| overlap(spot, **other)).count()
            });
        at.and_then(|at| self.lay(surface, at, turned)).ok_or(Snag::NoSurface.into())
    }

    /// What the player's `key` would do with the photo in hand, or why it would not.
    pub fn pin_prompt(&self, player: Id, look: Look, key: &str) -> Result<String, String> {
        let (_, pin) = self.pin_spot(player, look).map_err(|why| self.refusal_words(why))?;
        let deed = match pin.on {
            Some(thing) => self.content.say("pin_on", &[("name", self.name(thing))]),
            None => self.content.say("pin", &[]),
        };
        Ok(self.content.say("press", &[("key", key), ("deed", &deed)]))
    }

    /// Where a photo is pinned.
    pub fn hanging(&self, photo: Id) -> Option<Spot> {
        self.pin(photo).and(self.get::<Item>(photo)?.state.spot())
    }

    /// What would hold up a photo that hung at `spot`.
    pub(crate) fn behind(&self, spot: Spot, layer: u8) -> Option<Pin> {
        let depth = f32::from(layer) * LAYER + GAP + RELIEF + LAYER;
        Some(Pin { layer, ..self.probe(spot.at, spot.turned * Vec3::NEG_Y, depth)?.0.pin })
    }

    /// Whether this group of a thing's model is shown, and is where its model puts it.
    pub(crate) fn is_still(&self, id: Id, group: usize) -> bool {
        let Some(thing) = self.thing(id) else { return false };
        let Some((group, shown)) = thing.placed.model.groups.get(group).zip(thing.shown.get(group))
        else {
            return false;
        };
        let rests = |flag| self.turn(id) == Turn::Resting && !self.flags(id).has(flag);
        self.holds(shown)
            && group.motion.is_none_or(|motion| match motion.with {
                Driver::On => rests(Flags::ON),
                Driver::Held => rests(Flags::HELD),
                Driver::Broken => rests(Flags::BROKEN),
                Driver::Progress => rests(Flags::default()),
                Driver::Time => false,
            })
    }

    fn may_pin(&self, player: Id) -> Result<(), Refusal> {
        match self.hand(player).and_then(|item| self.get::<Photo>(item)) {
            _ if !self.is_standing(player) => Err(Refusal::Downed),
            Some(_) => Ok(()),
            None => Err(Snag::NoneInHand.into()),
        }
    }

    fn surfaces_of(&self, id: Id) -> impl Iterator<Item = Surface> {
        self.thing(id).into_iter().flat_map(move |thing| {
            let groups = thing.placed.model.groups.iter().zip(0..);
            let still = groups.filter(move |(_, index)| self.is_still(id, usize::from(*index)));
            still.flat_map(move |(own, group)| {
                let pin = Pin { on: Some(id), group, layer: 0 };
                boxes(&thing.placed, own).map(move |block| Surface { block, pin, is_wall: false })
            })
        })
    }

    fn surfaces(&self, near: Vec3, range: f32) -> impl Iterator<Item = Surface> {
        let is_near = move |block: Block| {
            block.may_be_within(range, near) && block.nearest(near).distance(near) <= range
        };
        let fixed = |is_wall| move |block| Surface { block, pin: Pin::default(), is_wall };
        let walls = (self.level.space.solids.iter())
            .filter_map(move |(solid, block)| (*solid == Solid::Wall).then_some(*block));
        let props = (self.level.props.iter().filter(move |prop| is_near(prop.block())))
            .flat_map(|prop| prop.model.groups.iter().take(1).flat_map(|group| boxes(prop, group)));
        let things = self.things().filter(move |(_, thing)| is_near(thing.block));
        (walls.filter(move |wall| is_near(*wall)).map(fixed(true)))
            .chain(props.map(fixed(false)))
            .chain(things.flat_map(|(id, _)| self.surfaces_of(id)))
    }

    /// The first surface along a ray, and where it is hit. One that the ray starts in is passed over.
    fn probe(&self, from: Vec3, direction: Vec3, range: f32) -> Option<(Surface, Vec3)> {
        let hits = (self.surfaces(from, range).filter(|surface| !surface.block.contains(from)))
            .filter_map(|surface| Some((surface.block.hit(from, direction, range)?, surface)));
        let (distance, surface) = hits.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let point = from + direction * distance;
        // A door that has begun to open is no surface, and neither is anything beyond it.
        let door = surface.pin.on.and_then(|thing| self.thing_index(thing));
        self.is_clear(from, point - direction * GAP, door).then_some((surface, point))
    }

    /// Slides a photo from `point` until it is on its surface and inside the room, and lifts it clear.
    fn lay(&self, surface: Surface, point: Vec3, turned: Quat) -> Option<(Spot, Pin)> {
        let (block, normal) = (surface.block, turned * Vec3::Y);
        let room = &self.level.rooms[self.level.room_at(point + normal * GAP)?];
        let play = (block.half_size - extent(block.rotation.inverse() * turned, half_photo()))
            .max(Vec3::ZERO);
        let mut at = block.centre + block.rotation * block.local(point).clamp(-play, play);
        if surface.is_wall {
            // The sides of a doorway are not the wall of any room.
            room.inside().inflate(GAP).contains(point.xz()).then_some(())?;
            let (Rect { min, max }, margin) = (room.inside(), extent(turned, half_photo()));
            at = (at.max(Vec3::new(min.x, SKIRTING, min.y) + margin))
                .min(Vec3::new(max.x, room.height, max.y) - margin);
        }
        (0.0..room.height).contains(&point.y).then_some(())?;
        let at = point + (at - point).reject_from_normalized(normal);
        let relief = self.surfaces(at, SIZE.length()).filter_map(|Surface { block, .. }| {
            let middle = turned.inverse() * (block.centre - at);
            let half = extent(turned.inverse() * block.rotation, block.half_size);
            let is_under = middle.xz().abs().cmplt(half.xz() + SIZE / 2.0).all();
            Some(middle.y + half.y).filter(|top| is_under && *top <= RELIEF)
        });
        let at = at + normal * (relief.fold(0.0, f32::max) + GAP);
        Some((Spot { at, turned, tick: self.now }, surface.pin))
    }
}
