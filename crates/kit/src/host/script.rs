//! Works out a level's signals, meters, objectives and triggers on every tick.

use bevy::prelude::*;
use rand::seq::IndexedRandom;

use super::{Seed, director, scene, staged};
use crate::{
    condition::{Fact, Memory},
    id::ById,
    journal::{Event, log},
    level::{Amounts, Script, Source},
    stage::{Hazard, Meters, Notice, Signals},
};

/// The exact value of each of the level's meters. Conditions and clients see them rounded down.
#[derive(Resource)]
pub struct Tally(pub Vec<f32>);

#[derive(Resource)]
struct Remembered {
    signals: Vec<Memory>,
    /// For each trigger, its memory and whether it held on the last tick.
    triggers: Vec<(Memory, bool)>,
    objectives: Vec<&'static str>,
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
        objectives: vec![""; script.objectives.len()],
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
    let crew = std::cell::OnceCell::new();
    for &index in &script.signal_order {
        let fact = |fact| match fact {
            Fact::Signal(signal) => values[signal],
            Fact::Compare { number: crate::condition::Number::Crew, relation, to } => {
                relation.holds(*crew.get_or_init(|| scene.crew() as f32), to)
            }
            _ => scene.fact(fact),
        };
        values[index] = match &script.signals[index].source {
            Source::Wired(condition) => condition.advance(&fact, scene.now, &mut memories[index]),
            Source::Drawn => values[index],
            Source::Readout(readout) => {
                scene.stepped(*readout).done
                    >= script.readouts[*readout].step_count(scene.stage.difficulty)
            }
        };
    }
    world.set(scene.stage_id, Signals(values));
}

fn log_objectives(world: &mut World, script: &Script, logged: &mut [&'static str]) {
    let scene = scene(world);
    let mut events = Vec::new();
    for (objective, logged) in script.objectives.iter().zip(logged) {
        let state = match (scene.signal(objective.signal), scene.holds(&objective.when)) {
            (true, _) => "done",
            (false, true) => "open",
            (false, false) => continue,
        };
        if std::mem::replace(logged, state) != state {
            let id = script.signals[objective.signal].id.clone();
            events.push(Event::Objective { id, text: objective.text.clone(), state });
        }
    }
    events.into_iter().for_each(|event| log(world, event));
}

fn fire_triggers(world: &mut World, script: &Script, remembered: &mut [(Memory, bool)]) {
    let scene = scene(world);
    let (stage, now) = (scene.stage_id, scene.now);
    let rising = script.triggers.iter().zip(remembered).filter_map(|(trigger, (memory, held))| {
        let holds = trigger.when.advance(&|fact| scene.fact(fact), now, memory);
        (!std::mem::replace(held, holds) && holds).then_some(trigger)
    });
    for trigger in rising.collect::<Vec<_>>() {
        Tally::add_all(world, &trigger.add);
        director::break_some(world, trigger.breaks_per_player);
        if let Some(text) = &trigger.say {
            world.set(stage, Notice(Some((text.clone(), now))));
            log(world, Event::Notice { text: text.clone() });
        }
    }
}
