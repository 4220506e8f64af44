//! Notices a person who has left their controls, so that the crew need not wait for them.

use bevy::prelude::*;

use super::{inputs::Intent, items, now, scene};
use crate::{
    Id,
    clock::{Tick, ticks},
    id::ById,
    input::Look,
    movement::Body,
    player::{Idle, Player},
};

const IDLE_AFTER: Tick = ticks(60.0);

/// Where a player was looking, and for how long they have not walked, turned or held *use* down.
#[derive(Component, Default)]
pub(super) struct Stillness(Look, Tick);

pub(super) fn advance(
    world: &mut World,
    players: &mut QueryState<(&Id, &Player, &Body, &Intent, &mut Stillness)>,
) {
    let now = now(world);
    let people = players.iter_mut(world).filter(|(_, player, ..)| !player.bot);
    let people: Vec<_> = people
        .map(|(id, _, body, intent, mut still)| {
            let stirs = intent.press.down || body.velocity.xz() != Vec2::ZERO;
            let is_heard = now.saturating_sub(intent.heard) < ticks(1.0);
            let is_there = is_heard && (stirs || body.look != still.0);
            *still = Stillness(body.look, if is_there { 0 } else { still.1.saturating_add(1) });
            (*id, still.1 >= IDLE_AFTER)
        })
        .collect();
    let is_waited_for = people.iter().any(|(_, is_idle)| !is_idle) && !scene(world).level.is_lobby;
    for (person, is_idle) in people {
        world.set(person, Idle(is_idle));
        if is_idle && is_waited_for {
            items::spill(world, person, |kind, _| kind.essential);
        }
    }
}
