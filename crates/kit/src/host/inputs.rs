//! Buffers each player's input and plays it back, a tick at a time.
//!
//! A player with no input waiting stands still. The host never guesses, so a client's prediction
//! differs from it only when input is lost for good.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::{in_step::InStep, items, scene};
use crate::{
    Id, Scene,
    clock::{SEND_EVERY, Tick, ticks},
    id::ById,
    input::{Input, Verb},
    movement::Body,
    photo::Photo,
};

/// The most ticks that a player can be owed after a gap, and so the most that can be made up.
const MAX_OWED: u32 = ticks(1.0);
/// The most input that waits. Beyond it the oldest is dropped.
const MAX_WAITING: usize = 2 * MAX_OWED as usize;
/// How long the buffer is watched before any slack in it is played off.
const WATCH: Tick = ticks(4.0);
/// More waiting input than this is played off at once.
const BACKLOG: usize = 5 * SEND_EVERY as usize;

#[derive(Component, Default)]
pub(super) struct Intent {
    waiting: BTreeMap<u32, Input>,
    applied: u32,
    /// Ticks that have passed and had no input. Only these can be made up, so a fast clock gives no speed.
    owed: u32,
    /// The least that has waited during this watch, and what is left to play off from the last.
    least_waiting: usize,
    slack: usize,
    /// How many more inputs must be played before the last swing is over.
    swinging: u32,
    pub heard: Tick,
    pub press: Press,
    pub in_step: InStep,
}

/// The *use* button. One press begins at most one use.
#[derive(Clone, Copy, Default)]
pub(super) struct Press {
    pub down: bool,
    /// It has not yet begun a use or been refused.
    pub armed: bool,
    pub target: Option<Id>,
    /// What it is holding.
    pub holding: Option<Id>,
    /// What it was holding when its player fell silent. If it is still down on that, it takes hold again.
    pub interrupted: Option<Id>,
}

impl Intent {
    /// A new connection counts its inputs from the start, and cuts no swing short.
    pub fn reconnect(&mut self, now: Tick) {
        *self = Self { heard: now, swinging: self.swinging, ..default() };
    }

    pub fn applied(&self) -> u32 {
        self.applied
    }

    /// Begins a swing of this `length`, if at most `slack` is left of the last. They are counted in
    /// inputs, as the client counts them, so that an uneven link costs no swing.
    pub fn begin_swing(&mut self, length: Tick, slack: Tick) -> bool {
        let is_free = self.swinging <= slack;
        if is_free {
            self.swinging += length;
        }
        is_free
    }

    pub fn receive(&mut self, newest: u32, runs: &[(u8, Input)], now: Tick) {
        let newest_first = runs
            .iter()
            .rev()
            .flat_map(|(count, input)| std::iter::repeat_n(*input, (*count).into()));
        let numbers = (self.applied.saturating_add(1)..=newest).rev().take(MAX_WAITING);
        for (number, input) in numbers.zip(newest_first) {
            self.waiting.entry(number).or_insert(input);
            self.heard = now;
        }
        while self.waiting.len() > MAX_WAITING {
            self.waiting.pop_first();
        }
    }

    /// This tick's inputs, with their numbers: usually one, none in a gap, and two while catching up.
    fn due(&mut self, now: Tick) -> [Option<(u32, Input)>; 2] {
        self.owed = (self.owed + 1).min(MAX_OWED);
        let first = self.next();
        self.least_waiting = self.least_waiting.min(self.waiting.len());
        if now.is_multiple_of(WATCH) {
            self.slack = std::mem::replace(&mut self.least_waiting, usize::MAX)
                .saturating_sub(SEND_EVERY as usize);
        }
        let hurry = self.owed > 0 && (self.slack > 0 || self.waiting.len() > BACKLOG);
        self.slack = self.slack.saturating_sub(1);
        [first, if hurry { self.next() } else { None }]
    }

    /// Takes out a pin that waits behind nothing but movement. Gives it, and that movement.
    fn take_pin(&mut self) -> Option<(Verb, Vec<Input>)> {
        let soon = || self.waiting.values().take(BACKLOG);
        let place = soon().position(|input| input.verb.is_some() || input.target.is_some())?;
        let moves = soon().take(place + 1).copied().collect();
        let input = self.waiting.values_mut().nth(place)?;
        Some((input.verb.take_if(|verb| matches!(verb, Verb::Pin(_)))?, moves))
    }

    fn next(&mut self) -> Option<(u32, Input)> {
        let (number, input) = self.waiting.pop_first()?;
        self.applied = number;
        self.owed -= 1;
        self.swinging = self.swinging.saturating_sub(1);
        let (press, down) = (&mut self.press, input.is_down(Input::USE));
        if down != press.down {
            press.holding = None;
            press.armed |= down;
        }
        if down {
            press.target = input.target;
        }
        press.armed |= press.interrupted.take().is_some_and(|held| input.target == Some(held));
        press.down = down;
        Some((number, input))
    }
}

pub(super) fn apply(world: &mut World, players: &mut QueryState<(&Id, &mut Intent)>) {
    let now = super::now(world);
    let due: Vec<_> =
        players.iter_mut(world).map(|(id, mut intent)| (*id, intent.due(now))).collect();
    for (player, inputs) in due {
        for (number, input) in inputs.into_iter().flatten() {
            let scene = scene(world);
            let standing = scene.is_standing(player);
            let (stage, before) = (scene.stage_id, scene.body(player));
            let after = stepped(&scene, player, before, input);
            world.set(player, after);
            if let Some(mut intent) = world.of_mut::<Intent>(player) {
                intent.in_step.follow(number, stage, before, after);
            }
            if let Some(verb) = input.verb.filter(|_| standing) {
                items::perform(world, player, verb);
            }
        }
        pin_ahead(world, player);
    }
}

fn stepped(scene: &Scene, player: Id, mut body: Body, input: Input) -> Body {
    let standing = scene.is_standing(player);
    body.step(input, standing, scene.rules, &scene.level.space, &|door| scene.is_shut(door));
    body
}

/// Nobody predicts a pin, so it does not wait its turn in the buffer. It is made as it arrives, from
/// where the player will stand.
fn pin_ahead(world: &mut World, player: Id) {
    if world
        .of::<Intent>(player)
        .is_none_or(|intent| !intent.waiting.values().any(|input| input.verb.is_some()))
    {
        return;
    }
    let held = scene(world).hand(player);
    if held.is_some_and(|item| world.of::<Photo>(item).is_some())
        && let Some((verb, moves)) =
            world.of_mut::<Intent>(player).and_then(|mut intent| intent.take_pin())
    {
        let scene = scene(world);
        let body = scene.body(player);
        let ahead =
            moves.into_iter().fold(body, |body, input| stepped(&scene, player, body, input));
        world.set(player, ahead);
        items::perform(world, player, verb);
        world.set(player, body);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fast_clock_gets_no_more_inputs_than_ticks_have_passed() {
        let (mut intent, mut played) = (Intent::default(), 0);
        for now in 1..=600 {
            intent.receive(now * 3, &[(15, Input::default())], now);
            played += intent.due(now).iter().flatten().count();
            assert!(played <= now as usize);
        }
        assert_eq!(played, 600);
    }

    #[test]
    fn a_backlog_after_a_gap_is_played_off() {
        let mut intent = Intent::default();
        for now in 1..=600 {
            if !(100..140).contains(&now) {
                intent.receive(now, &[(60, Input::default())], now);
            }
            intent.due(now);
        }
        assert!(600 - intent.applied() <= BACKLOG as u32, "{}", intent.applied());
    }
}
