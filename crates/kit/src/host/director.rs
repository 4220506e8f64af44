//! The fault director. It breaks things at intervals, and must hold the lease like anyone else.

use bevy::prelude::*;
use rand::{RngExt, seq::IndexedRandom};
use serde::{Deserialize, Serialize};

use super::{Seed, leases, scene, staged};
use crate::{
    Id, Scene,
    clock::{Tick, ticks},
    dice::Dice,
    id::ById,
    journal::{DIRECTOR, Event, log},
    lease::{Holder, Lease},
    level::Director,
    save::{Remap, Saved},
    stage::Flags,
};

#[derive(Resource, Serialize, Deserialize)]
pub(super) struct Directing {
    dice: Dice,
    state: State,
    /// When the last interval ended.
    struck: Tick,
    /// Faults that are due and not yet made.
    owed: u32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum State {
    /// `spared` is what it has just given up on.
    Drawing {
        spared: Option<Id>,
    },
    Asking {
        thing: Id,
        since: Tick,
    },
}

impl Saved for Directing {
    fn restore(self, fresh: Option<&Self>, remap: &Remap) -> Option<Self> {
        Some(if remap.is_same { self } else { Self { state: fresh?.state, ..self } })
    }
}

pub(super) fn open(world: &mut World) {
    let scene = scene(world);
    let opening =
        scene.level.script.director.as_ref().map_or(0.0, |director| director.opening_per_player);
    let dice = world.resource::<Seed>().dice("director");
    world.insert_resource(Directing {
        dice,
        state: State::Drawing { spared: None },
        struck: scene.now,
        owed: 0,
    });
    break_some(world, opening);
}

/// Has the director break so many things for each player, as soon as it can.
pub(super) fn break_some(world: &mut World, per_player: f32) {
    let count = (scene(world).crew() as f32 * per_player) as u32;
    let mut directing = world.resource_mut::<Directing>();
    directing.owed = directing.owed.saturating_add(count);
}

pub(super) fn advance(world: &mut World) {
    let (content, level) = staged(world);
    let Some(settings) = &content.levels[level].script.director else { return };
    world.resource_scope(|world, mut directing: Mut<Directing>| {
        let scene = scene(world);
        let interval =
            settings.interval.on(scene.stage.difficulty) / (scene.crew().max(2) - 1) as f32;
        if scene.now.saturating_sub(directing.struck) >= ticks(interval).max(1) {
            directing.struck = scene.now;
            directing.owed = directing.owed.saturating_add(1);
        }
        directing.state = directing.next(world, settings);
    });
}

impl Directing {
    /// Every transition.
    fn next(&mut self, world: &mut World, settings: &Director) -> State {
        let scene = scene(world);
        let now = scene.now;
        match self.state {
            State::Drawing { .. } if self.owed == 0 => State::Drawing { spared: None },
            State::Drawing { spared } => {
                if scene.faults().count() >= scene.crew() + usize::from(settings.open_beyond_crew) {
                    self.owed = 0;
                    return self.state;
                }
                // Whatever is owed beyond one of everything could only come as a flood later.
                self.owed = self.owed.min(scene.level.things.len() as u32);
                let Some(thing) = self.draw(&scene, settings, spared) else { return self.state };
                log_fault(world, thing, DIRECTOR.into(), "asked");
                leases::claim(world, thing, Holder::Director);
                State::Asking { thing, since: now }
            }
            State::Asking { thing, since } => match scene.lease(thing) {
                Lease::Owned { by: Holder::Director, let_go: false, .. } => {
                    self.strike(world, thing);
                    State::Drawing { spared: None }
                }
                Lease::Acquiring { by: Holder::Director } => self.state,
                _ if now.saturating_sub(since) >= ticks(settings.patience) => {
                    log_fault(world, thing, DIRECTOR.into(), "timed_out");
                    State::Drawing { spared: Some(thing) }
                }
                _ => {
                    leases::claim(world, thing, Holder::Director);
                    self.state
                }
            },
        }
    }

    /// A kind with equal chance, then a working thing of that kind, if it has one.
    fn draw(&mut self, scene: &Scene, settings: &Director, spared: Option<Id>) -> Option<Id> {
        let kind = self.dice.random_range(0..settings.kinds.len().max(1));
        let working: Vec<_> = (scene.things())
            .filter(|(_, thing)| thing.fault.is_some_and(|fault| fault.kind == kind))
            .map(|(id, _)| id)
            .filter(|id| !scene.flags(*id).has(Flags::BROKEN) && Some(*id) != spared)
            .collect();
        working.choose(&mut self.dice).copied()
    }

    fn strike(&mut self, world: &mut World, thing: Id) {
        let scene = scene(world);
        if let Some(fault) = scene.thing(thing).and_then(|thing| thing.fault) {
            let worse = fault.sometimes.filter(|(chance, _)| self.dice.random::<f32>() < *chance);
            let flags = fault.then.apply(scene.flags(thing));
            world.set(thing, worse.map_or(flags, |(_, change)| change.apply(flags)));
        }
        log_fault(world, thing, DIRECTOR.into(), "broken");
        leases::release(world, thing, Holder::Director);
        self.owed = self.owed.saturating_sub(1);
    }
}

/// Logs nothing for a thing that is not the director's to break.
pub(super) fn log_fault(world: &mut World, thing: Id, by: String, state: &'static str) {
    let scene = scene(world);
    if let Some((fault, director)) =
        scene.thing(thing).and_then(|thing| thing.fault).zip(scene.level.script.director.as_ref())
    {
        let (kind, room) = (director.kinds[fault.kind].name.clone(), scene.room_name(thing).into());
        log(world, Event::Fault { thing, by, kind, state, room });
    }
}
