//! Sets a level up, ends its shift, and takes it down again.

use bevy::prelude::*;
use rand::RngExt;

use super::{
    StageEnded, StageOpened, despawn, inputs::Intent, keepsakes, now, roll, scene, spawn, uses,
    vitals::Harm,
};
use crate::{
    Id, Scene,
    call::{Calling, Errand},
    clock::{Tick, ticks},
    content::{Difficulty, Loaded},
    dice::{Dice, dice},
    id::{ById, Index},
    journal::{Event, Journal, log},
    movement::Body,
    player::{Player, Presence, Told, Vitals},
    report::Report,
    stage::{Flags, Outcome, Sign, Stage},
    turn::Turn,
};

/// How long the crew stays in a finished shift before it is back in the lobby.
const CURTAIN: Tick = ticks(6.0);

/// Which shift to play, and how.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shift {
    /// Index into [`Content::levels`](crate::Content::levels).
    pub level: usize,
    /// The lobby keeps it afterwards.
    pub difficulty: Difficulty,
    /// All that is drawn in the shift follows from it, so the same seed and inputs replay.
    pub seed: u64,
}

/// The seed of the stage. It is never sent, because every secret follows from it.
#[derive(Resource)]
pub struct Seed(pub(super) u64);

#[derive(Resource)]
pub(super) struct Lobby(pub usize);

impl Seed {
    /// A stream of its own for each `purpose`. It starts afresh on each call, so keep it in saved state.
    pub fn dice(&self, purpose: &str) -> Dice {
        dice(self.0, purpose)
    }
}

pub(super) fn open_lobby(world: &mut World) {
    keepsakes::put_away(world);
    let previous = Scene::new(world);
    let report = previous.and_then(|scene| scene.get::<Report>(scene.stage_id)).cloned();
    let difficulty = previous.map(|scene| scene.stage.difficulty).unwrap_or_default();
    let stage = set_stage(world, Shift { level: world.resource::<Lobby>().0, difficulty, seed: 0 });
    if let Some((report, entity)) = report.zip(world.entity_of(stage)) {
        world.entity_mut(entity).insert(report);
    }
    world.run_schedule(StageOpened);
    keepsakes::hang_up(world);
}

pub(super) fn open_shift(world: &mut World, shift: Shift) {
    keepsakes::put_away(world);
    set_stage(world, shift);
    log(world, Event::Shift { state: "started", shift: scene(world).level.id.clone() });
    world.run_schedule(StageOpened);
}

pub(super) fn set_stage(world: &mut World, shift: Shift) -> Id {
    let (players, rest): (Vec<Id>, Vec<Id>) =
        world.resource::<Index>().keys().partition(|id| world.of::<Player>(**id).is_some());
    players.iter().for_each(|player| uses::cancel_all_of(world, *player));
    rest.into_iter().for_each(|id| despawn(world, id));

    let content = world.resource::<Loaded>().0.clone();
    let (level, seed) = (&content.levels[shift.level], Seed(shift.seed));
    let stage = Stage {
        level: shift.level as u16,
        difficulty: shift.difficulty,
        started: now(world),
        ended: None,
    };
    let stage = spawn(world, stage);
    let mut dice = seed.dice("start");
    for thing in &level.things {
        let flags = thing.start.apply(Flags::default());
        let flags = thing.maybe.filter(|_| dice.random()).map_or(flags, |maybe| maybe.apply(flags));
        spawn(world, (flags, Sign::default()));
    }
    world.insert_resource(seed);
    world.flush();

    roll::clear_pockets(world);
    let mut everyone = world.query::<(Entity, &Player, &Presence)>();
    for (entity, seat, presence) in everyone
        .iter(world)
        .map(|(entity, player, presence)| (entity, player.seat, *presence))
        .collect::<Vec<_>>()
    {
        let (body, presence) = (
            Body { feet: level.arrival(seat), ..default() },
            Presence { ready: false, ..presence },
        );
        let unmarked = <(Vitals, Harm, Told, Calling, Errand, Turn)>::default();
        let mut player = world.entity_mut(entity);
        player.insert((body, presence, unmarked));
        if let Some(mut intent) = player.get_mut::<Intent>() {
            intent.press.armed = false;
        }
    }
    stage
}

pub(super) fn conclude(world: &mut World) {
    let scene = scene(world);
    let script = &scene.level.script;
    let all_down = || scene.crew() > 0 && scene.players().all(|(id, _)| !scene.is_standing(id));
    let (outcome, words) = match scene.stage.ended {
        _ if scene.level.is_lobby => return,
        Some((_, when)) if scene.now.saturating_sub(when) >= CURTAIN => return open_lobby(world),
        Some(_) => return,
        None if scene.holds(&script.lose) => (Outcome::Lost, "lost"),
        None if scene.holds(&script.win) => (Outcome::Won, "won"),
        None if all_down() && !roll::expects_anyone_standing(world) => (Outcome::Lost, "all_down"),
        None => return,
    };
    let verdict =
        scene.level.words.get(words).cloned().unwrap_or_else(|| scene.content.say(words, &[]));
    let (stage_id, stage) =
        (scene.stage_id, Stage { ended: Some((outcome, scene.now)), ..*scene.stage });
    let (shift, crew): (_, Vec<_>) = (
        scene.level.name.clone(),
        scene.players().map(|(_, player)| player.name.clone()).collect(),
    );
    log(world, Event::Shift { state: outcome.name(), shift: scene.level.id.clone() });

    world.set(stage_id, stage);
    world.run_schedule(StageEnded);

    let mut report = world.resource::<Journal>().report.clone();
    report.shift = shift;
    if report.verdict.is_empty() {
        report.verdict = verdict;
    }
    crew.into_iter().for_each(|name| _ = report.crew.entry(name).or_default());

    if let Some(entity) = world.entity_of(stage_id) {
        world.entity_mut(entity).insert(report);
    }
}
