//! Runs readouts: draws each step in secret, and judges it while someone attends the screen.

use bevy::prelude::*;
use rand::{RngExt, seq::IndexedRandom};
use serde::{Deserialize, Serialize};

use super::{Seed, Tally, scene, staged};
use crate::{
    Id, Scene,
    clock::{DT, Tick, ticks},
    dice::Dice,
    id::ById,
    journal::{Event, log},
    level::{Puzzle, Readout},
    readout::{Reading, Shown},
    save::{Remap, Saved},
    stage::{Flags, Stepped, Steps},
};

/// How far away a screen can be read, in metres.
const READING_DISTANCE: f32 = 5.0;

#[derive(Resource, Serialize, Deserialize)]
pub(super) struct Secrets {
    dice: Dice,
    each: Vec<Secret>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Secret {
    /// The cue, or the low end of the band. It is drawn when the screen is first attended.
    asked: Option<u8>,
    previous: Option<u8>,
    needle: f32,
    right_for: Tick,
    /// Which cues were being followed on the last tick.
    followed: Vec<bool>,
}

enum Verdict {
    Open,
    Right,
    Wrong,
}

impl Saved for Secrets {
    /// In changed content a cue's number may mean another cue, so the step under way is drawn again.
    fn restore(self, fresh: Option<&Self>, remap: &Remap) -> Option<Self> {
        Some(if remap.is_same { self } else { Self { each: fresh?.each.clone(), ..self } })
    }
}

pub(super) fn open(world: &mut World) {
    let scene = scene(world);
    let (stage, count) = (scene.stage_id, scene.level.script.readouts.len());
    let dice = world.resource::<Seed>().dice("readouts");
    world.insert_resource(Secrets { dice, each: vec![Secret::default(); count] });
    world.set(stage, Steps(vec![Stepped::default(); count]));
}

fn is_attended(scene: &Scene, readout: &Readout) -> bool {
    scene.flags(scene.thing_id(readout.screen)).has(Flags::HELD) && !scene.signal(readout.signal)
}

pub(super) fn readable_by(world: &World, player: Id) -> impl Iterator<Item = Reading> {
    let scene = scene(world);
    let all = scene.level.script.readouts.iter().zip(&world.resource::<Secrets>().each).zip(0u16..);
    all.filter_map(move |((readout, secret), index)| {
        let asked = secret.asked.filter(|_| is_attended(&scene, readout))?;
        scene.can_reach(player, scene.thing_id(readout.screen), READING_DISTANCE).ok()?;
        let shows = match &readout.puzzle {
            Puzzle::Cues(_) => Shown::Cue(asked),
            Puzzle::Gauge(gauge) => Shown::Needle {
                at: secret.needle as u8,
                low: asked,
                high: asked.saturating_add(gauge.band),
            },
        };
        Some(Reading { readout: index, round: scene.stepped(index.into()).round, shows })
    })
}

pub(super) fn advance(world: &mut World) {
    let (content, level) = staged(world);
    let script = &content.levels[level].script;
    world.resource_scope(|world, mut secrets: Mut<Secrets>| {
        let Secrets { dice, each } = &mut *secrets;
        for (index, (readout, secret)) in script.readouts.iter().zip(each).enumerate() {
            let scene = scene(world);
            if !is_attended(&scene, readout) {
                secret.right_for = 0;
                secret.followed.clear();
                continue;
            }
            let (stage, mut stepped) = (scene.stage_id, scene.stepped(index));
            let state = match secret.judge(&scene, readout, dice) {
                Verdict::Open => continue,
                Verdict::Right => {
                    stepped.done = stepped.done.saturating_add(1);
                    "step"
                }
                Verdict::Wrong => {
                    Tally::add_all(world, &readout.mistake);
                    "mistake"
                }
            };
            (secret.previous, secret.right_for) = (secret.asked.take(), 0);
            stepped.round = stepped.round.wrapping_add(1);
            if let Some(mut steps) = world.of_mut::<Steps>(stage) {
                steps.0[index] = stepped;
            }
            log(
                world,
                Event::Readout {
                    id: script.signals[readout.signal].id.clone(),
                    state,
                    step: stepped.done,
                },
            );
        }
    });
}

impl Secret {
    fn judge(&mut self, scene: &Scene, readout: &Readout, dice: &mut Dice) -> Verdict {
        let right = match &readout.puzzle {
            Puzzle::Cues(cues) => {
                let now: Vec<_> = cues.iter().map(|cue| scene.holds(&cue.until)).collect();
                let before = std::mem::replace(&mut self.followed, now.clone());
                let Some(asked) = self.asked.map(usize::from) else {
                    let fresh = (0..cues.len() as u8)
                        .filter(|cue| !now[usize::from(*cue)] && Some(*cue) != self.previous);
                    self.asked = fresh.collect::<Vec<_>>().choose(dice).copied();
                    return Verdict::Open;
                };
                let strayed = before
                    .iter()
                    .zip(&now)
                    .enumerate()
                    .any(|(cue, (was, is))| cue != asked && *is && !was);
                if strayed && !readout.mistake.is_empty() {
                    return Verdict::Wrong;
                }
                now.get(asked) != Some(&false)
            }
            Puzzle::Gauge(gauge) => {
                let speed = if scene.holds(&gauge.control) { gauge.rise } else { -gauge.fall };
                self.needle = (self.needle + speed * DT).clamp(0.0, 100.0);
                let needle = self.needle as u8;
                // In the half of the dial where the needle is not.
                let low = *self.asked.get_or_insert_with(|| {
                    let inset = dice.random_range(5..=(45 - gauge.band).max(5));
                    if needle < 50 { 100 - gauge.band - inset } else { inset }
                });
                (low..=low.saturating_add(gauge.band)).contains(&needle)
            }
        };
        self.right_for = if right { self.right_for + 1 } else { 0 };
        if self.right_for > ticks(readout.dwell) { Verdict::Right } else { Verdict::Open }
    }
}
