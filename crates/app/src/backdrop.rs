//! The office behind the title: a lobby that nobody can enter, a few temps in it, and a slow camera.

use std::sync::Arc;

use bevy::prelude::*;
use oddshift_game::{BOT_NAMES, Lobby, Session, Setup, Temp};
use oddshift_kit::{
    Client, Scene,
    bot::{Going, Pilot, Step},
    client::Introduction,
    clock::{Tick, ticks},
    content::Loaded,
    link::PeerKey,
};
use oddshift_kit_view::world::{Drawing, Shot};
use oddshift_net::{Dialler, Identity};

use crate::session;

/// What each temp goes to by turns, and whether they work it or only look. None works the job board.
const ROUNDS: [&[(&str, bool)]; 3] = [
    &[("valve", true), ("table", false), ("lever", true)],
    &[("job_board", false), ("pipe", false)],
    &[("lever", true), ("job_board", false), ("valve", false), ("table", false)],
];
/// How long a temp stays at a thing, and how long they try to get to it.
const STAY: Tick = ticks(4.0);
const GIVE_UP: Tick = ticks(20.0);
/// Of full walking speed. They are paid by the hour.
const AMBLE: f32 = 0.45;

/// The camera's two ends, as where it is and what it looks at: `x` and `z` are shares of the room,
/// and `y` is in metres.
const ENDS: [[Vec3; 2]; 2] = [
    [vec3(0.72, 1.75, 0.62), vec3(0.33, 1.35, 0.08)],
    [vec3(0.42, 1.55, 0.66), vec3(0.52, 1.3, 0.0)],
];
const SWEEP_SECONDS: f32 = 70.0;

#[derive(Resource)]
pub struct Backdrop {
    temps: Vec<Extra>,
    began: f32,
}

struct Extra {
    client: Client,
    pilot: Pilot,
    round: &'static [(&'static str, bool)],
    stop: usize,
    /// Ticks since they set out for this stop, and ticks spent at it.
    spent: (Tick, Tick),
}

pub fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, potter).add_systems(Update, film.before(Drawing));
}

pub fn open(world: &mut World) {
    session::close(world);
    let content = world.resource::<Loaded>().0.clone();
    let mut lobby = Lobby::new(content.clone(), Setup::default());
    let temps = BOT_NAMES.into_iter().zip(ROUNDS).map(|(name, round)| {
        let link = lobby.connect(PeerKey::named(name), default());
        let client = Client::new(content.clone(), link, Introduction::person(name));
        Extra { client, pilot: default(), round, stop: 0, spent: default() }
    });
    let began = world.resource::<Time<Real>>().elapsed_secs();
    world.insert_resource(Backdrop { temps: temps.collect(), began });
    let (who, network) = (Introduction::person("-"), Arc::new(Dialler::new(Identity::throwaway())));
    let (session, client) = Session::host(Temp { content, who, network, home: None }, lobby, None);
    world.insert_resource(client);
    world.insert_resource(session);
}

fn potter(mut backdrop: If<ResMut<Backdrop>>) {
    for temp in &mut backdrop.temps {
        temp.steer();
        temp.client.tick();
    }
}

impl Extra {
    fn steer(&mut self) {
        let mut controls = self.client.controls.clone();
        let Some((scene, me)) = self.client.view() else { return };
        let (name, works) = self.round[self.stop % self.round.len()];
        // A pack's office may have none of these things.
        if let Some(thing) = scene.level.thing(name) {
            let step = Step::Use { target: scene.thing_id(thing), tool: None };
            let going = self.pilot.follow(&scene, me, step, works, &mut controls);
            self.spent = (self.spent.0 + 1, self.spent.1 + Tick::from(going == Going::There));
        }
        if self.spent.0 > GIVE_UP || self.spent.1 > STAY {
            (self.stop, self.spent) = (self.stop + 1, default());
            self.pilot.rest(&mut controls);
        }
        (controls.walk, controls.sprint) = (controls.walk * AMBLE, false);
        self.client.controls = controls;
    }
}

fn film(
    backdrop: Option<Res<Backdrop>>,
    client: Option<ResMut<Client>>,
    time: Res<Time<Real>>,
    mut shot: ResMut<Shot>,
) {
    shot.0 = backdrop.zip(client).and_then(|(backdrop, mut client)| {
        // The unseen visitor looks at the ceiling, so that nothing is outlined.
        client.controls.look.pitch = 1.5;
        let phase = (time.elapsed_secs() - backdrop.began) / SWEEP_SECONDS;
        framing(&client.view()?.0, (1.0 - (phase * std::f32::consts::TAU).cos()) / 2.0)
    });
}

fn framing(scene: &Scene, along: f32) -> Option<Transform> {
    let floor = scene.level.rooms.first()?.area;
    let [from, toward] = [0, 1].map(|point| {
        let at = ENDS[0][point].lerp(ENDS[1][point], along);
        (floor.min + floor.size() * at.xz()).extend(at.y).xzy()
    });
    Some(Transform::from_translation(from).looking_at(toward, Vec3::Y))
}
