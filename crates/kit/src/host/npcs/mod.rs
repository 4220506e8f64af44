//! The one state machine behind every NPC: walking, idle and attacking.
//!
//! On each tick an [`Actor`] looks at the scene and decides. What it does to others is carried out
//! afterwards, so no NPC sees half of another's turn.

mod attack;
mod crowd;
mod cycle;
mod legs;
mod posts;
mod watch;

use std::collections::{BTreeMap, VecDeque};

use bevy::prelude::*;
use rand::{RngExt, seq::IndexedRandom};
use serde::{Deserialize, Serialize};

pub(super) use self::posts::{Manning, man};
pub use self::{attack::throwing_point, posts::summon};
use self::{
    cycle::Cycle,
    legs::{Going, Legs},
    watch::Watch,
};
use super::{
    Seed, blows, leases,
    noise::{Noise, Noises},
    scene,
};
use crate::{
    Id, Scene,
    clock::{DT, Tick, ticks},
    content::NpcKind,
    dice::Dice,
    id::ById,
    journal::{Event, log},
    lease::Holder,
    level::Post,
    movement::Body,
    npc::{Npc, NpcState},
    save::{Remap, Saved},
};

/// How far back a swing is looked for. It covers a round trip of 300 ms.
const PAST: usize = 40;
/// The share of its chase speed at which an NPC goes to a noise.
const HURRY: f32 = 0.7;
/// For how long it looks round where a noise was.
const SEARCH: Tick = ticks(3.0);

#[derive(Resource, Default, Serialize, Deserialize)]
pub(super) struct Minds(BTreeMap<Id, Mind>);

#[derive(Serialize, Deserialize)]
struct Mind {
    dice: Dice,
    cycle: Cycle,
    /// Where it goes instead of to its next point, or in an attack, instead of to its target.
    errand: Option<Vec2>,
    watch: Watch,
    #[serde(skip)]
    legs: Legs,
    /// Where it has stood lately, newest first.
    #[serde(skip)]
    past: VecDeque<Vec3>,
}

impl Saved for Minds {
    /// In changed content its points may be other ones, so each NPC starts afresh where it stands.
    fn restore(self, _: Option<&Self>, remap: &Remap) -> Option<Self> {
        Some(if remap.is_same { self } else { default() })
    }
}

/// A player, as NPCs know them on this tick.
#[derive(Clone, Copy)]
struct Quarry {
    id: Id,
    body: Body,
    room: usize,
    standing: bool,
}

/// What an NPC does to the world beyond itself.
enum Act {
    Log(Event),
    Open(Id),
    Strike { yaw: f32 },
    Throw { item: u16, at: Vec3 },
}

/// One NPC, for one tick.
struct Actor<'a, 'w> {
    scene: &'a Scene<'w>,
    crew: &'a [Quarry],
    noises: &'a [Noise],
    id: Id,
    kind: &'w NpcKind,
    post: &'w Post,
    npc: Npc,
    body: Body,
    mind: &'a mut Mind,
    acts: &'a mut Vec<(Id, Act)>,
}

pub(super) fn open(world: &mut World) {
    world.insert_resource(Minds::default());
    world.insert_resource(Manning::new(scene(world).level));
}

/// An NPC whose saved mind names a point that its post lacks starts afresh.
pub(super) fn resume(world: &mut World) {
    world.resource_scope(|world, mut minds: Mut<Minds>| {
        minds.0.retain(|id, mind| {
            let fresh = scene(world).post(*id).map(|post| Mind::new(world, *id, post));
            let cycle = fresh.and_then(|fresh| fresh.cycle.resumed(&mind.cycle));
            cycle.map(|cycle| mind.cycle = cycle).is_some()
        });
    });
}

pub(super) fn advance(world: &mut World) {
    let noises = std::mem::take(&mut world.resource_mut::<Noises>().0);
    if scene(world).level.posts.is_empty() {
        return;
    }
    let mut acts = Vec::new();
    world.resource_scope(|world, mut minds: Mut<Minds>| {
        let (scene, mut moved) = (scene(world), Vec::new());
        let crew: Vec<_> = (scene.players())
            .filter_map(|(id, _)| {
                let body = scene.body(id);
                Some(Quarry {
                    id,
                    body,
                    room: scene.level.room_at(body.feet)?,
                    standing: scene.is_standing(id),
                })
            })
            .collect();
        minds.0.retain(|id, _| scene.is_standing(*id));
        for (id, &npc) in scene.npcs().filter(|(_, npc)| npc.is_standing()) {
            let post = &scene.level.posts[usize::from(npc.post)];
            let mind = minds.0.entry(id).or_insert_with(|| Mind::new(world, id, post));
            let (kind, body) = (&scene.content.npcs[post.kind], scene.body(id));
            let mut actor = Actor {
                scene: &scene,
                crew: &crew,
                noises: &noises,
                id,
                kind,
                post,
                npc,
                body,
                mind,
                acts: &mut acts,
            };
            actor.play();
            moved.push(crowd::Walker {
                id,
                npc: actor.npc,
                body: actor.body,
                yields: actor.yields(),
            });
        }
        crowd::spread(&scene, &mut moved);
        for walker in moved {
            world.set(walker.id, walker.npc);
            world.set(walker.id, walker.body);
        }
    });
    for (npc, act) in acts {
        match act {
            Act::Log(event) => log(world, event),
            Act::Open(door) => leases::claim(world, door, Holder::Npc(npc)),
            Act::Strike { yaw } => blows::strike(world, npc, yaw),
            Act::Throw { item, at } => {
                let missile = blows::hurl(world, npc, item, at);
                posts::note_missile(world, npc, missile);
            }
        }
    }
}

impl Minds {
    /// Where an NPC has stood lately, which is where a player with a slow link sees it.
    pub fn past(&self, npc: Id) -> impl Iterator<Item = Vec3> {
        self.0.get(&npc).into_iter().flat_map(|mind| mind.past.iter().copied())
    }

    /// Lets an NPC know of a blow, which knocks it back at `shove` m/s.
    pub fn provoke(&mut self, npc: Id, by: Id, shove: Vec2) {
        if let Some(mind) = self.0.get_mut(&npc) {
            (mind.watch.struck_by, mind.legs.shove) = (Some(by), shove);
        }
    }

    /// Those that have got nowhere for too long.
    pub fn stuck(&self) -> impl Iterator<Item = Id> {
        self.0.iter().filter(|(_, mind)| mind.legs.is_stuck()).map(|(id, _)| *id)
    }
}

impl Mind {
    fn new(world: &World, id: Id, post: &Post) -> Self {
        let mut dice = world.resource::<Seed>().dice(&format!("npc {id}"));
        let cycle = Cycle::shuffled(post, &mut dice);
        let (watch, (errand, legs, past)) = (Watch::new(scene(world).now), default());
        Self { dice, cycle, errand, watch, legs, past }
    }
}

impl Actor<'_, '_> {
    fn play(&mut self) {
        let before = (self.npc.state.name(), self.body.feet);
        self.mind.past.truncate(PAST - 1);
        self.mind.past.push_front(self.body.feet);
        self.npc.state = self.watch();
        self.npc.state = self.next();
        self.settle(before.1);
        if self.npc.state.name() != before.0 {
            let (role, state) = (self.kind.role.name(), self.npc.state.name());
            self.act(Act::Log(Event::Npc { thing: self.id, role, state }));
        }
    }

    /// Every transition that comes of its own doing. Those that come of players are the [watch](Self::watch)'s.
    fn next(&mut self) -> NpcState {
        match self.npc.state {
            NpcState::Walking => self.walk(),
            NpcState::Idle { until } if self.scene.now >= until => {
                self.npc.lured = false;
                NpcState::Walking
            }
            idle @ NpcState::Idle { until } => {
                self.body.look.yaw += ((until - self.scene.now) as f32 * DT).cos() * 1.2 * DT;
                idle
            }
            NpcState::Attacking { target, attack, beat } => self.attack(target, attack, beat),
        }
    }

    fn walk(&mut self) -> NpcState {
        let (now, point) = (self.scene.now, self.mind.cycle.point());
        let speed =
            if self.npc.lured { self.kind.chase_speed * HURRY } else { self.kind.walk_speed };
        match (
            self.go(self.mind.errand.unwrap_or(self.post.points[point]), speed),
            self.mind.errand,
        ) {
            (Going::OnTheWay, _) => NpcState::Walking,
            (_, Some(_)) => {
                self.mind.errand = None;
                if self.npc.lured {
                    NpcState::Idle { until: now + SEARCH }
                } else {
                    NpcState::Walking
                }
            }
            // Shut out of that room, it takes a turn round the one that it is in.
            (Going::NoWay, None) => {
                self.mind.cycle.go_on();
                let room = self
                    .scene
                    .level
                    .room_at(self.body.feet)
                    .map(|room| &self.scene.level.rooms[room]);
                self.mind.errand =
                    room.and_then(|room| room.points.choose(&mut self.mind.dice).copied());
                NpcState::Walking
            }
            (Going::There, None) => {
                self.mind.cycle.go_on();
                self.act(Act::Log(Event::NpcArrived { thing: self.id, point }));
                let idles = self.mind.dice.random::<f32>() < self.kind.idle_chance
                    || self.post.points.len() == 1;
                let longest = ticks(self.kind.idle_seconds).max(1);
                if idles {
                    NpcState::Idle { until: now + self.mind.dice.random_range(1..=longest) }
                } else {
                    NpcState::Walking
                }
            }
        }
    }

    fn quarry(&self, id: Id) -> Option<Quarry> {
        self.crew.iter().find(|quarry| quarry.id == id && self.may_attack(quarry)).copied()
    }

    fn may_attack(&self, quarry: &Quarry) -> bool {
        quarry.standing && !self.post.keeps_out.contains(&quarry.room)
    }

    fn act(&mut self, act: Act) {
        self.acts.push((self.id, act));
    }
}
