//! Passes a player's call on to the crew, if they can see what they call about.

use bevy::prelude::*;

use super::{readouts, scene};
use crate::{
    Id,
    call::{Call, Calling},
    clock::{Tick, ticks},
    id::ById,
    journal::{Event, log},
    offer::Refusal,
    writing::Quoted,
};

/// Calls that come faster than this are dropped.
const LEAST_GAP: Tick = ticks(0.1);

pub(super) fn make(world: &mut World, player: Id, call: Call) {
    let scene = scene(world);
    if scene
        .get::<Calling>(player)
        .and_then(|calling| calling.0)
        .is_some_and(|(_, when)| scene.now.saturating_sub(when) < LEAST_GAP)
    {
        return;
    }
    let call = match call {
        Call::Point(thing) | Call::Quote(thing) | Call::Describe(thing)
            if scene.writing(thing).is_some() && scene.can_read(player, thing) =>
        {
            world.put(thing, scene.writing(thing).map(|text| Quoted(text.into())));
            Call::Quote(thing)
        }
        // It changed, or went out of sight, while the call was on its way.
        Call::Quote(_) => return,
        Call::Point(target) | Call::Describe(target)
            if target == player || scene.sees(player, target) =>
        {
            let on_target = |reading: &crate::readout::Reading| {
                reading
                    .source(&scene)
                    .is_some_and(|readout| scene.thing_id(readout.screen) == target)
            };
            readouts::readable_by(world, player).find(on_target).map_or(call, Call::Fact)
        }
        Call::Fact(said) => {
            match readouts::readable_by(world, player)
                .find(|true_one| true_one.readout == said.readout)
            {
                Some(reading) => Call::Fact(reading),
                // The screen went blank while the call was on its way.
                None => return,
            }
        }
        Call::Spot(at) if scene.level.room_at(Vec3::new(at.x, 0.0, at.y)).is_some() => call,
        Call::Cry(_) => call,
        _ => return super::uses::tell(world, player, Refusal::OutOfSight),
    };
    let scene = super::scene(world);
    let event = Event::Call { by: scene.name(player).into(), text: scene.call_words(call) };
    world.set(player, Calling(Some((call, scene.now))));
    log(world, event);
    super::noise::call(world, player);
}
