//! What is heard of those who walk, and of what the crew does with its hands.

use std::collections::BTreeMap;

use bevy::prelude::*;
use oddshift_kit::{
    Client, Id, Scene,
    call::Calling,
    clock::{Tick, ticks},
    content::Role,
    item::ItemState,
    movement::Body,
    photo::Rewinding,
    player::Told,
    turn::Turn,
};

use super::cues::{Cue, Cues, Reason};
use crate::Talking;

/// Metres from one footstep to the next, for a player and for an NPC of their size.
const STRIDE: f32 = 1.7;
const NPC_STRIDE: f32 = 0.9;
/// How much further a murderer's footsteps carry.
const HEAVY_GAIN: f32 = 2.6;
/// In m/s. Of other players, only this tells that they are off the ground.
const LEAPING: f32 = 1.0;
/// A line of chat that is older is one of those that a joiner is sent.
const FRESH: Tick = ticks(2.0);

/// Where each player and NPC last was, and the metres that they have walked.
#[derive(Default)]
pub struct Footsteps(BTreeMap<Id, (Vec3, f32)>);

impl Footsteps {
    pub fn add(&mut self, cues: &mut Cues, scene: &Scene) {
        self.0.retain(|id, _| scene.get::<Body>(*id).is_some());
        for id in scene.players().map(|(id, _)| id).chain(scene.npcs().map(|(id, _)| id)) {
            let body = scene.body(id);
            let (last, metres) = self.0.entry(id).or_insert((body.feet, 0.0));
            if !body.crouched && !body.airborne && body.velocity.y.abs() < LEAPING {
                *metres += last.xz().distance(body.feet.xz());
            }
            *last = body.feet;
            let (name, stride, volume) = match scene.npc_kind(id) {
                Some(kind) if kind.role == Role::Murderer => {
                    ("tread", NPC_STRIDE * kind.look.scale, HEAVY_GAIN)
                }
                Some(kind) => ("step", NPC_STRIDE * kind.look.scale, kind.look.scale),
                None => ("step", STRIDE, 1.0),
            };
            let cue =
                Cue::new(name, Some(body.feet + Vec3::Y * 0.2)).map(|cue| Cue { volume, ..cue });
            cues.add(Reason::Step(id, (*metres / stride) as u32), cue);
        }
    }
}

pub fn add(cues: &mut Cues, client: &Client, scene: &Scene, me: Id) {
    for (id, item) in scene.items() {
        let name = match item.state {
            ItemState::Held { .. } | ItemState::Inventory { .. } => "take",
            ItemState::OnSurface(_) => "drop",
            ItemState::World(_) => "toss",
        };
        cues.add(Reason::Item(id, item.state.name()), Cue::new(name, scene.position(id)));
    }
    for (id, _) in scene.players() {
        let mut add = |reason, name| cues.add(reason, Cue::new(name, scene.position(id)));
        match scene.is_standing(id) {
            true => add(Reason::Standing(id), "arrive"),
            false => add(Reason::Fallen(id), "fall"),
        }
        if matches!(client.turn(id), Turn::Turning(_)) {
            add(Reason::Turning(id), "rustle");
        }
        if scene.body(id).velocity.y > LEAPING {
            add(Reason::Jump(id), "jump");
        }
        // The player's own does not wait for the host.
        let heard = || scene.get(id).map(|Rewinding(until)| *until);
        if let Some(until) = if id == me { client.winds_on_until() } else { heard() } {
            add(Reason::Shutter(id, until), "shutter");
        }
    }
    if let Some(Told(Some((_, when)))) = scene.get(me) {
        cues.add(Reason::Refused(*when), Cue::new("refused", None));
    }
}

pub fn talk(cues: &mut Cues, client: &Client, scene: &Scene, talking: &Talking) {
    for (id, _) in scene.players() {
        if let Some(Calling(Some((_, when)))) = scene.get(id) {
            cues.add(Reason::Call(id, *when), Cue::new("ping", None));
        }
    }
    let fresh = client.chat().rev().take_while(|line| scene.now.abs_diff(line.said) < FRESH);
    for line in fresh.filter(|line| !talking.muted.contains(&line.by)) {
        cues.add(Reason::Chat(line.said), Cue::new("line", None));
    }
}
