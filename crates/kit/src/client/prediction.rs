//! Moves the client's own player at once, and replays unconfirmed input over each word from the host.

use std::collections::VecDeque;

use bevy::prelude::*;

use crate::{
    Id, Scene,
    clock::{Clock, Tick},
    id::ById,
    input::Input,
    movement::Body,
    wire::{ExactBody, OwnState, ToHost, checksum},
};

/// How many ticks of input each packet repeats, so that four packets in a row can be lost.
const REPEATED: usize = 15;
/// How much unconfirmed input is kept when the host has gone quiet.
const MAX_PENDING: usize = 120;
/// The share of a correction that is still to be blended away after one tick.
const BLEND: f32 = 0.85;
/// A correction of more metres than this is a move by the host, and is not blended.
const TELEPORT: f32 = 2.0;

/// How well prediction has gone.
#[derive(Clone, Copy, Debug, Default)]
pub struct Corrections {
    /// How many have been predicted since joining.
    pub ticks: u32,
    /// How many corrections were large enough to see. A move by the host, such as to the entrance,
    /// is not counted.
    pub over_5_cm: u32,
    /// In metres.
    pub largest: f32,
}

impl std::fmt::Display for Corrections {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { ticks, over_5_cm, largest } = self;
        write!(
            f,
            "In {ticks} ticks of play, {over_5_cm} corrections were over 5 cm. The largest was {:.0} cm.",
            largest * 100.0
        )
    }
}

#[derive(Default)]
pub(super) struct Prediction {
    /// The stage that the host last placed this player in.
    pub stage: Option<Id>,
    pub corrections: Corrections,
    newest: u32,
    /// The inputs up to `newest` that the host has not confirmed, each with the body that it led to.
    pending: VecDeque<(Input, Body)>,
    confirmed: Input,
    heard_at: Tick,
    previous_feet: Vec3,
    /// What is added to the predicted position to draw it where it seemed to be.
    error: Vec3,
}

fn step(scene: &Scene, me: Id, body: &mut Body, input: Input, tick: Tick) {
    body.step(input, scene.is_standing(me), scene.rules, &scene.level.space, &|door| {
        scene.is_shut_at(door, tick)
    });
}

impl Prediction {
    pub fn predict(&mut self, world: &mut World, me: Id, input: Input) {
        let Some(scene) = Scene::new(world) else { return };
        let mut body = scene.body(me);
        self.previous_feet = body.feet;
        step(&scene, me, &mut body, input, scene.now);
        world.set(me, body);

        self.newest += 1;
        self.pending.push_back((input, body));
        if self.pending.len() > MAX_PENDING {
            self.pending.pop_front();
        }
        self.error *= BLEND;
        self.corrections.ticks += 1;
    }

    /// Takes in the host's word, unless it is stale or about another stage.
    pub fn correct(&mut self, world: &mut World, me: Id, own: &OwnState) -> bool {
        let Some(scene) = Scene::new(world) else { return false };
        let before = scene.body(me);
        let stage = own.whereabouts.as_ref().map(|own| own.stage).or(self.stage);
        if own.tick <= self.heard_at
            || stage != Some(scene.stage_id)
            || scene.get::<Body>(me).is_none()
        {
            return false;
        }
        self.heard_at = own.tick;
        let unconfirmed =
            (self.newest.saturating_sub(own.applied) as usize).min(self.pending.len());
        let predicted = self.pending.drain(..self.pending.len() - unconfirmed).next_back();
        self.confirmed = predicted.map_or(self.confirmed, |(input, _)| input);
        let same_stage = std::mem::replace(&mut self.stage, stage) == stage;

        let agrees = |exact: &ExactBody| {
            same_stage && predicted.is_some_and(|(_, predicted)| exact.over(predicted) == predicted)
        };
        if let Some(exact) = own.whereabouts.as_ref().map(|own| &own.body).filter(|it| !agrees(it))
        {
            let mut body = exact.over(before);
            for ((input, result), tick) in
                self.pending.iter_mut().zip(own.tick.saturating_add(1)..=Tick::MAX)
            {
                step(&scene, me, &mut body, *input, tick);
                *result = body;
            }
            let miss = before.feet - body.feet;
            if same_stage && miss.length() < TELEPORT {
                self.error += miss;
                self.corrections.over_5_cm += u32::from(miss.length() > 0.05);
                self.corrections.largest = self.corrections.largest.max(miss.length());
            } else {
                self.error = Vec3::ZERO;
            }
            world.set(me, body);
        }
        // The input about to be sampled runs after all that is still unconfirmed.
        world.resource_mut::<Clock>().0 = own.tick.saturating_add(unconfirmed as Tick + 1);
        true
    }

    pub fn drawn_feet(&self, feet: Vec3, share: f32) -> Vec3 {
        self.previous_feet.lerp(feet, share) + self.error * (1.0 / BLEND).lerp(1.0, share)
    }

    /// Whether the unconfirmed input holds nothing that the confirmed did not.
    pub fn is_steady(&self) -> bool {
        self.pending
            .iter()
            .all(|(input, _)| input.verb.is_none() && input.target == self.confirmed.target)
    }

    /// The input that the host has not confirmed, and where it led. `poses` rides along.
    pub fn unconfirmed(&self, poses: Option<Tick>) -> Option<[ToHost; 2]> {
        let led_to = checksum(self.stage?, self.pending.back()?.1);
        let mut runs: Vec<(u8, Input)> = Vec::new();
        for (input, _) in self.pending.iter().skip(self.pending.len().saturating_sub(REPEATED)) {
            match runs.last_mut() {
                Some((count, same)) if same == input => *count += 1,
                _ => runs.push((1, *input)),
            }
        }
        let newest = self.newest;
        Some([ToHost::Inputs { newest, runs }, ToHost::Seen { poses, input: newest, led_to }])
    }
}
