//! What lies under a player's crosshair.

use bevy::prelude::*;

use crate::{
    Id, Scene,
    call::Call,
    input::Look,
    item::Item,
    level::Block,
    stage::{Flags, Sign},
};

/// How far a ping carries, in metres.
pub(crate) const PING_RANGE: f32 = 40.0;
/// By how much a target is larger than what it stands for, on every side.
const MARGIN: f32 = 0.04;

impl Scene<'_> {
    /// What *use* would go to: something within reach, if it is what the player looks at.
    pub fn aimed_at(&self, player: Id, look: Look) -> Option<Id> {
        let reach = *self.rules.reach;
        let target = self
            .pick(player, look, reach * 2.0, |id| self.is_handled(id) && !self.is_standing(id))?;
        self.can_reach(player, target, reach).is_ok().then_some(target)
    }

    /// What a ping would mark: whatever the player looks at, or else that spot on the floor.
    pub fn pinged(&self, player: Id, look: Look) -> Call {
        if let Some(target) = self.pick(player, look, PING_RANGE, |id| self.is_handled(id)) {
            return Call::Point(target);
        }
        let (eye, direction) = (self.body(player).eye(), look.direction());
        let floor = if direction.y < 0.0 { eye.y / -direction.y } else { PING_RANGE };
        let wall = self.level.space.sight(eye, direction, PING_RANGE, &|door| self.is_shut(door));
        let distance = wall.map_or(PING_RANGE, |wall| (wall - 0.5).max(0.0)).min(floor);
        Call::Spot((eye + direction * distance).xz())
    }

    /// What reading out would tell of: whatever the player looks at, or else the player themself.
    pub fn read_out(&self, player: Id, look: Look) -> Call {
        let has_words = |id| {
            self.get::<Sign>(id).is_some()
                || self.thing(id).is_some_and(|thing| !thing.placed.label.is_empty())
        };
        let target = self.pick(player, look, PING_RANGE, |id| self.is_handled(id) || has_words(id));
        Call::Describe(target.unwrap_or(player))
    }

    /// False for a thing that is only to be looked at.
    fn is_handled(&self, id: Id) -> bool {
        self.thing(id).is_none_or(|thing| {
            thing.is_usable() || thing.plate || !thing.idle.is_empty() || self.writing(id).is_some()
        })
    }

    fn pick(&self, player: Id, look: Look, range: f32, wanted: impl Fn(Id) -> bool) -> Option<Id> {
        let (eye, direction) = (self.body(player).eye(), look.direction());
        // Most things are far off, which is the quickest to tell. A doorway is larger than its door.
        let things = self.things().filter(|(id, thing)| {
            (thing.door.is_some() || thing.block.may_be_within(range + MARGIN * 2.0, eye))
                && wanted(*id)
        });
        // The doorway that one stands in is all round, and is not what one looks at.
        let is_around = |id: &Id| {
            self.thing(*id)
                .and_then(|thing| thing.door)
                .is_some_and(|door| self.flags(*id).has(Flags::ON) && self.stands_in(player, door))
        };
        let candidates = (things.map(|(id, _)| id).filter(|id| !is_around(id)))
            .chain(self.items().map(|(id, _)| id))
            .chain(self.players().map(|(id, _)| id).filter(|id| *id != player && wanted(*id)))
            .chain(self.npcs().map(|(id, _)| id).filter(|id| self.is_standing(*id) && wanted(*id)));
        let mut hits: Vec<(f32, Id)> = candidates
            .filter_map(|id| {
                // Small things get a larger target. What holds others, or is mostly air, yields to them.
                let margin = if self.get::<Item>(id).is_some() { 0.1 } else { MARGIN };
                // Pinned photos lie edge to edge, and in front of the margin of what holds them.
                if self.pin(id).is_some() {
                    let face = self.block(id)?;
                    let face = Block { half_size: face.half_size.with_y(1e-4), ..face };
                    return Some((face.hit(eye, direction, range)? - 0.3, id));
                }
                let distance = self.block(id)?.grown(margin).hit(eye, direction, range)?;
                let yields = self.thing(id).is_some_and(|thing| {
                    thing.surface.is_some() || thing.door.is_some() || thing.plate
                });
                Some((distance + if yields { 2.0 } else { 0.0 }, id))
            })
            .collect();
        hits.sort_by(|a, b| a.0.total_cmp(&b.0));
        hits.into_iter().map(|(_, id)| id).find(|id| self.sees(player, *id))
    }
}
