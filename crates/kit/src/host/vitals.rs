//! Harm, going down, and getting up again.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Tally, items, scene, staged, uses};
use crate::{
    Id,
    clock::{DT, ticks},
    fight::Struck,
    id::ById,
    journal::{Event, log},
    level::Thing,
    movement::Body,
    player::{Player, Vitals},
    save::Saved,
};

/// Exact, from 0 to 100. [`Vitals`] carries it rounded, so that it is sent only now and then.
#[derive(Component, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Harm(pub f32);

impl Saved for Harm {}

/// Adds to a standing player's harm, or takes from it. At 100 they go down.
pub fn hurt(world: &mut World, player: Id, amount: f32) {
    let scene = scene(world);
    let Some(Harm(before)) = scene.get(player).filter(|_| scene.is_standing(player)) else {
        return;
    };
    let harm = (before + amount).clamp(0.0, 100.0);
    if harm < 100.0 {
        return stand(world, player, harm);
    }
    let until = scene.now + ticks(*scene.rules.downed_seconds);
    uses::cancel_all_of(world, player);
    world.set(player, Vitals::Downed { until });
    items::spill(world, player, |kind, in_hand| in_hand || kind.essential);
    log_player(world, player, "downed");
}

pub(super) fn revive(world: &mut World, player: Id) {
    stand(world, player, scene(world).rules.revived_harm.clamp(0.0, 99.0));
    log_player(world, player, "revived");
}

fn stand(world: &mut World, player: Id, harm: f32) {
    world.set(player, Harm(harm));
    world.set(player, Vitals::Standing { harm: harm as u8 });
}

pub(super) fn advance(world: &mut World, players: &mut QueryState<(&Id, &Vitals)>) {
    let all: Vec<_> = players.iter(world).map(|(id, vitals)| (*id, *vitals)).collect();
    for (player, vitals) in all {
        let scene = scene(world);
        match vitals {
            Vitals::Downed { until } if scene.now >= until => return_at_entrance(world, player),
            Vitals::Downed { .. } => {}
            Vitals::Standing { .. } => {
                let feet = scene.body(player).feet;
                let hazard = scene.level.room_at(feet).map_or(0, |room| scene.hazard(room));
                let is_shaken = matches!(scene.get(player), Some(Struck(Some(blow))) if scene.now - blow.tick < ticks(scene.rules.shaken));
                let danger = if hazard > 0 || is_shaken {
                    scene.rules.hazard_harm * f32::from(hazard) / 100.0
                } else {
                    -scene.rules.recovery
                };
                let heals = |(_, thing): (usize, &Thing)| {
                    (thing.heals != 0.0 && thing.is_under(feet)).then_some(thing.heals)
                };
                let healing: f32 = scene.level.lively_things().filter_map(heals).sum();
                hurt(world, player, (danger - healing) * DT);
            }
        }
    }
}

fn return_at_entrance(world: &mut World, player: Id) {
    let (content, level) = staged(world);
    let level = &content.levels[level];
    uses::cancel_all_of(world, player);
    let seat = world.of::<Player>(player).map_or(0, |player| player.seat);
    world.set(player, Body { feet: level.arrival(seat), ..default() });
    stand(world, player, 0.0);
    Tally::add_all(world, &level.script.return_cost);
    log_player(world, player, "revived");
}

fn log_player(world: &mut World, player: Id, state: &'static str) {
    log(world, Event::Player { by: scene(world).name(player).into(), state });
}
