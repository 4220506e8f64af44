//! The bed of sound under a level, which follows its weather and its danger.

use oddshift_kit::{
    Id, Scene,
    clock::{Tick, ticks},
    condition::{Fact, Number},
    content::Role,
};

use super::cues::{Cue, Cues, Reason};
use crate::world::weather;

/// How long thunder lags its lightning.
const THUNDER: Tick = ticks(1.1);
/// The house creaks once in so long.
const CREAKS: Tick = ticks(19.0);
/// Metres from which a murderer's nearness is felt.
const FOREBODING: f32 = 18.0;

pub fn add(cues: &mut Cues, scene: &Scene, me: Id) {
    let room = scene.room_of(me);
    let is_indoors = room.is_none_or(|room| !scene.level.rooms[room].outdoors);
    let mut bed = |name: &'static str, volume: f32, is_muffled| {
        let cue = Cue::new(name, None).filter(|_| volume > 0.0);
        cues.add(
            Reason::Bed(name),
            cue.map(|cue| Cue { volume, intensity: volume, is_muffled, ..cue }),
        );
    };
    let in_play = f32::from(scene.stage.ended.is_none());
    let (nearness, is_hunted) = dread(scene, me);
    bed("dread", in_play * nearness, false);
    bed("heartbeat", in_play * f32::from(is_hunted) * (0.5 + 0.5 * nearness), false);
    bed("strain", in_play * peril(scene), false);
    let is_brawl = scene.npcs().any(|(id, npc)| {
        npc.state.target().is_some() && scene.can_be_harmed(id) && scene.room_of(id) == room
    });
    bed("drums", in_play * f32::from(is_brawl) * 0.5, false);
    if scene.level.daylight {
        bed("playground", if is_brawl { 0.15 } else { 0.4 }, false);
    }
    if scene.level.torches {
        bed("rain", 1.0, is_indoors);
        bed("wind", 0.7, is_indoors);
        bed("thunder", f32::from(scene.now >= weather::strike(scene.now) + THUNDER), false);
        bed("timbers", f32::from(is_indoors && scene.now % CREAKS < ticks(1.0)) * 0.4, false);
    } else {
        bed("ducts", f32::from(is_indoors), false);
    }
}

/// How near the shift is to being lost, from 0 to 1: the furthest that the time or any meter has
/// gone from its start toward what `lose` compares it with.
fn peril(scene: &Scene) -> f32 {
    let script = &scene.level.script;
    let shares = script.lose.facts().filter_map(|fact| {
        let Fact::Compare { number, to, .. } = fact else { return None };
        let (start, now) = match number {
            Number::Seconds => (0.0, scene.seconds()),
            Number::Meter(meter) => {
                (script.meters[meter].start.on(scene.stage.difficulty), scene.meter(meter) as f32)
            }
            _ => return None,
        };
        (to != start).then(|| (now - start) / (to - start))
    });
    shares.fold(0.0, f32::max).min(1.0)
}

/// How near the nearest murderer is, from 0 to 1, and whether one is after this player.
fn dread(scene: &Scene, me: Id) -> (f32, bool) {
    let is_murderer = |id| scene.npc_kind(id).is_some_and(|kind| kind.role == Role::Murderer);
    scene.npcs().filter(|(id, _)| is_murderer(*id)).fold(
        (0.0, false),
        |(most, hunted), (id, npc)| {
            let nearness = 1.0 - scene.body(id).feet.distance(scene.body(me).feet) / FOREBODING;
            (nearness.max(most), hunted || npc.state.target() == Some(me))
        },
    )
}
