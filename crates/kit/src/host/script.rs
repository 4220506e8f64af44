//! Works out a level's signals, meters, objectives and triggers on every tick.

use bevy::prelude::*;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use super::{Seed, announce, director, scene, staged};
use crate::{
    condition::{Condition, Fact, Memory},
    id::ById,
    journal::{Event, log},
    level::{Amounts, Script, Source},
    save::{Remap, Saved},
    stage::{Hazard, Meters, Signals},
};

/// The exact value of each of the level's meters. Conditions and clients see them rounded down.
#[derive(Resource, Serialize, Deserialize)]
pub struct Tally(pub Vec<f32>);

#[derive(Resource, Serialize, Deserialize)]
pub(super) struct Remembered {
    signals: Vec<Memory>,
    /// For each trigger, its memory and whether it held on the last tick.
    triggers: Vec<(Memory, bool)>,
    /// For each signal that is an objective's, whether it was done when it was last logged.
    objectives: Vec<Option<bool>>,
}

impl Saved for Tally {
    fn restore(self, fresh: Option<&Self>, remap: &Remap) -> Option<Self> {
        Some(Self(remap.meters.carry(self.0, &fresh?.0)))
    }
}

impl Saved for Remembered {
    fn restore(self, fresh: Option<&Self>, remap: &Remap) -> Option<Self> {
        Some(Self {
            signals: remap.signals.carry(self.signals, &fresh?.signals),
            triggers: remap.triggers.carry(self.triggers, &fresh?.triggers),
            objectives: remap.signals.carry(self.objectives, &fresh?.objectives),
        })
    }
}

impl Tally {
    pub(super) fn add_all(world: &mut World, amounts: &Amounts) {
        let difficulty = scene(world).stage.difficulty;
        for (meter, amount) in amounts {
            world.resource_mut::<Self>().0[*meter] += amount.on(difficulty);
        }
    }
}

pub(super) fn open(world: &mut World) {
    let (scene, mut dice) = (scene(world), world.resource::<Seed>().dice("draws"));
    let (stage, script) = (scene.stage_id, &scene.level.script);
    let mut signals = vec![false; script.signals.len()];
    for drawn in script
        .draws
        .iter()
        .flat_map(|draw| draw.from.sample(&mut dice, draw.pick).collect::<Vec<_>>())
    {
        signals[*drawn] = true;
    }
    let tally =
        Tally(script.meters.iter().map(|meter| meter.start.on(scene.stage.difficulty)).collect());
    let hazard = Hazard(vec![0; scene.level.rooms.len()]);
    let remembered = Remembered {
        signals: vec![default(); script.signals.len()],
        triggers: vec![default(); script.triggers.len()],
        objectives: vec![None; script.signals.len()],
    };
    world.insert_resource(tally);
    world.insert_resource(remembered);
    world.set(stage, hazard);
    world.set(stage, Signals(signals));
    advance(world);
}

pub(super) fn advance(world: &mut World) {
    let (content, level) = staged(world);
    let script = &content.levels[level].script;
    publish_meters(world, script);
    world.resource_scope(|world, mut remembered: Mut<Remembered>| {
        work_out_signals(world, script, &mut remembered.signals);
        log_objectives(world, script, &mut remembered.objectives);
        fire_triggers(world, script, &mut remembered.triggers);
    });
}

fn publish_meters(world: &mut World, script: &Script) {
    let stage = scene(world).stage_id;
    let rounded: Vec<_> =
        world.resource::<Tally>().0.iter().map(|exact| exact.floor() as i32).collect();
    let before = world.of::<Meters>(stage).cloned().unwrap_or_default();
    for (index, (meter, &value)) in script.meters.iter().zip(&rounded).enumerate() {
        if let Some(name) = meter.name.clone().filter(|_| before.0.get(index) != Some(&value)) {
            log(world, Event::Meter { name, value });
        }
    }
    world.set(stage, Meters(rounded));
}

fn work_out_signals(world: &mut World, script: &Script, memories: &mut [Memory]) {
    let scene = scene(world);
    let Signals(mut values) = scene.get(scene.stage_id).cloned().unwrap_or_default();
    for &index in &script.signal_order {
        let fact = |fact| match fact {
            Fact::Signal(signal) => values[signal],
            _ => scene.fact(fact),
        };
        values[index] = match &script.signals[index].source {
            // Its value says so, even if it was latched under other content.
            Source::Wired(Condition::Latch(_)) if values[index] => true,
            Source::Wired(condition) => condition.advance(&fact, scene.now, &mut memories[index]),
            Source::Drawn | Source::Fallen(_) => values[index],
            Source::Readout(readout) => {
                scene.stepped(*readout).done
                    >= script.readouts[*readout].step_count(scene.stage.difficulty)
            }
        };
    }
    world.set(scene.stage_id, Signals(values));
}

fn log_objectives(world: &mut World, script: &Script, logged: &mut [Option<bool>]) {
    let scene = scene(world);
    let mut events = Vec::new();
    for objective in &script.objectives {
        let done = scene.signal(objective.signal);
        if (done || scene.holds(&objective.when))
            && logged[objective.signal].replace(done) != Some(done)
        {
            let (id, state) =
                (script.signals[objective.signal].id.clone(), if done { "done" } else { "open" });
            events.push(Event::Objective { id, text: objective.text.clone(), state });
        }
    }
    events.into_iter().for_each(|event| log(world, event));
}

fn fire_triggers(world: &mut World, script: &Script, remembered: &mut [(Memory, bool)]) {
    let scene = scene(world);
    let now = scene.now;
    let rising = script.triggers.iter().zip(remembered).filter_map(|(trigger, (memory, held))| {
        let holds = trigger.when.advance(&|fact| scene.fact(fact), now, memory);
        (!std::mem::replace(held, holds) && holds).then_some(trigger)
    });
    for trigger in rising.collect::<Vec<_>>() {
        Tally::add_all(world, &trigger.add);
        director::break_some(world, trigger.breaks_per_player);
        if let Some(text) = &trigger.say {
            announce(world, text);
        }
    }
}
