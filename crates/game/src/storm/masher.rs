//! A player who presses everything, at anything, a few times a second.

use std::f32::consts::PI;

use bevy::prelude::*;
use oddshift_kit::{
    Client, Id, Scene,
    bot::{Pilot, Step},
    call::{Call, Cry},
    clock::{Tick, ticks},
    dice::Dice,
    input::{Controls, Look, Verb},
    item::POCKETS,
    photo::Edit,
};
use rand::{RngExt, seq::IndexedRandom};

const GIBBERISH: &str = "asdf";

/// It picks on what is within this many metres.
const NEARBY: f32 = 7.0;

pub struct Masher {
    dice: Dice,
    pilot: Pilot,
    /// What it is walking up to and using, since pressing at random would seldom touch anything.
    whim: Option<Step>,
    /// For how long it goes on as it is.
    patience: Tick,
}

impl Masher {
    pub fn new(dice: Dice) -> Self {
        Self { dice, pilot: default(), whim: None, patience: 0 }
    }

    /// Sets the client's controls. Call it before each of the client's ticks.
    pub fn play(&mut self, client: &mut Client) {
        let mut controls = client.controls.clone();
        let Some((scene, me)) = client.view() else { return };
        if let Some(step) = self.whim {
            self.pilot.follow(&scene, me, step, true, &mut controls);
        }
        self.patience = self.patience.saturating_sub(1);
        let targets = (self.patience == 0).then(|| [(); 2].map(|()| self.pick(&scene, me)));
        client.controls = controls;
        if let Some(targets) = targets {
            self.mash(&mut client.controls, targets[0]);
            self.fiddle(client, targets);
        }
    }

    /// Mostly something close by. Now and then, whatever has some id, or nothing at all.
    fn pick(&mut self, scene: &Scene, me: Id) -> Id {
        let among: Vec<_> = match self.dice.random_range(0..10) {
            0..4 => scene.items().map(|(id, _)| id).collect(),
            4..8 => scene.things().filter(|(_, it)| it.is_usable()).map(|(id, _)| id).collect(),
            8 => scene.players().map(|(id, _)| id).chain(scene.npcs().map(|(id, _)| id)).collect(),
            _ => Vec::new(),
        };
        let feet = scene.body(me).feet;
        let is_near = |id: &Id| scene.position(*id).is_some_and(|at| at.distance(feet) < NEARBY);
        let near: Vec<_> = among.into_iter().filter(is_near).collect();
        let any = scene.stage_id.0.saturating_add(self.dice.random_range(0..500));
        near.choose(&mut self.dice).copied().unwrap_or(Id(any))
    }

    fn mash(&mut self, controls: &mut Controls, target: Id) {
        let dice = &mut self.dice;
        let mut axis = || dice.random_range(-1.0..=1.0);
        controls.walk = Vec2::new(axis(), axis());
        controls.look = Look { yaw: axis() * PI, pitch: axis() * Look::MAX_PITCH };
        [controls.sprint, controls.jump, controls.using, controls.swing] =
            dice.random::<[bool; 4]>();
        (controls.crouch, controls.target) = (dice.random_ratio(1, 4), Some(target));
        let verbs = [
            Verb::Drop,
            Verb::Throw,
            Verb::Throw,
            Verb::Slot(dice.random_range(0..=POCKETS)),
            Verb::Slot(0),
            Verb::Photo(None),
            Verb::Pin(None),
            Verb::Pin(Some(target)),
        ];
        controls.verbs.extend(verbs.get(dice.random_range(0..2 * verbs.len())));
        self.whim = dice.random_ratio(1, 6).then_some(Step::Use { target, tool: None });
        self.patience = dice.random_range(1..=ticks(if self.whim.is_some() { 4.0 } else { 0.4 }));
    }

    /// All that a player can do beside their controls. A refusal is as good as anything else.
    fn fiddle(&mut self, client: &mut Client, [one, other]: [Id; 2]) {
        match self.dice.random_range(0..40) {
            0 => client.call(Call::Point(one)),
            1 => client.call(Call::Describe(one)),
            2 => client.call(Call::Spot(Vec2::from(self.dice.random::<[f32; 2]>()) * 40.0)),
            3 => client.call(Call::Cry(Cry::Come)),
            4 => client.set_ready(self.dice.random()),
            5 => _ = client.say(GIBBERISH),
            6 => _ = client.shoot(),
            7 => _ = client.edit(Edit::Caption(one, GIBBERISH.into())),
            8 => _ = client.edit(Edit::Tie(one, other)),
            9 => _ = client.edit(Edit::Tear(one)),
            _ => {}
        }
    }
}
