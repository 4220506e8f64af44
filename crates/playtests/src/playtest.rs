//! A host and its players in one process, worked with a player's verbs.

use std::sync::{
    Arc, LazyLock,
    atomic::{AtomicU32, Ordering},
};

use bevy::prelude::*;
use oddshift_game::{Lobby, Setup, find_shift, load_with, sim::Trial};
use oddshift_kit::{
    Client, Content, Id, Scene,
    bot::{Going, Pilot, Step},
    client::{Introduction, Status},
    clock::ticks,
    content::Difficulty,
    host::Shift,
    input::{Controls, Look, Verb},
    item::{Item, ItemState},
    journal::{Entry, Event},
    link::{Conditions, Ending, PeerKey},
    pack,
    stage::Flags,
};

use crate::tap::lossy;

pub static CONTENT: LazyLock<Arc<Content>> = LazyLock::new(|| {
    load_with(Some(pack!("tests": "proving_ground.toml", "yard.toml")))
        .unwrap_or_else(|problems| panic!("{problems}"))
});

pub const BAD_LINK: Conditions =
    Conditions { round_trip_ms: 150.0, jitter_ms: 20.0, loss_percent: 5.0 };

/// Bots at work on normal, over perfect links.
pub fn trial(shift: &str, crew: usize, seed: u64) -> Trial {
    let level = find_shift(&CONTENT, shift).unwrap();
    Trial {
        level,
        difficulty: default(),
        seed,
        crew,
        idle: false,
        churn: false,
        conditions: default(),
    }
}

macro_rules! assert_near {
    ($got:expr, $wanted:expr, $within:expr) => {{
        let (got, wanted) = ($got, $wanted);
        assert!((got - wanted).abs() <= $within, "{} is {got}, not {wanted}", stringify!($got));
    }};
}
pub(crate) use assert_near;

pub struct Playtest {
    pub lobby: Lobby,
    pub log: Vec<Entry>,
    pub conditions: Conditions,
    members: Vec<Member>,
}

struct Member {
    name: String,
    client: Client,
    to_lose: Arc<AtomicU32>,
}

impl Playtest {
    pub fn new(setup: Setup) -> Self {
        Self::around(Lobby::new(CONTENT.clone(), setup))
    }

    pub fn around(lobby: Lobby) -> Self {
        Self { lobby, log: Vec::new(), conditions: default(), members: Vec::new() }
    }

    /// Ada and Bo in the office.
    pub fn office() -> Self {
        Self::new(default()).with_players(&["ada", "bo"])
    }

    /// Ada and Bo in the shift that the tests' own pack defines.
    pub fn proving_ground() -> Self {
        Self::office().starting("proving_ground", 1)
    }

    pub fn over(mut self, conditions: Conditions) -> Self {
        self.conditions = conditions;
        self
    }

    pub fn with_players(mut self, names: &[&str]) -> Self {
        names.iter().for_each(|name| self.join(name));
        self
    }

    pub fn starting(mut self, shift: &str, seed: u64) -> Self {
        let level = find_shift(&CONTENT, shift).unwrap();
        self.lobby.host.start(Shift { level, difficulty: Difficulty::Normal, seed });
        self.wait(1.0);
        self
    }

    pub fn join(&mut self, name: &str) {
        assert_eq!(self.try_join(CONTENT.clone(), Introduction::person(name)), Status::Playing);
    }

    pub fn try_join(&mut self, content: Arc<Content>, who: Introduction) -> Status {
        let (to_lose, name) = (Arc::default(), who.name.clone());
        let link =
            lossy(self.lobby.connect(PeerKey::named(&name), self.conditions), Arc::clone(&to_lose));
        self.members.push(Member { name, client: Client::new(content, link, who), to_lose });
        let status = |game: &Self| game.members.last().unwrap().client.status();
        self.wait_until(5.0, |game| status(game) != Status::Joining);
        status(self)
    }

    /// Plays `name` by this client. One that it replaces passes its pictures on, as in a session.
    pub fn seat(&mut self, name: &str, mut client: Client) {
        if self.members.iter().any(|member| member.name == name) {
            client.inherit(&self.unseat(name));
        }
        self.members.push(Member { name: name.into(), client, to_lose: default() });
        self.wait_until(5.0, |game| game.client(name).status() == Status::Playing);
    }

    /// Stops running a player's client, and leaves its link as it is.
    pub fn unseat(&mut self, name: &str) -> Client {
        let index = self.player(name).index;
        self.members.remove(index).client
    }

    pub fn leave(&mut self, name: &str) {
        self.members.retain(|member| member.name != name);
    }

    /// The connection breaks, with no goodbye.
    pub fn drop_out(&mut self, name: &str) {
        self.members
            .iter_mut()
            .filter(|member| member.name == name)
            .for_each(|member| member.client.close(Ending::Lost));
        self.leave(name);
    }

    /// Runs one tick, and fails if any invariant is broken on it.
    pub fn tick(&mut self) {
        self.members.iter_mut().for_each(|member| member.client.tick());
        self.lobby.tick();
        self.log.extend(self.lobby.host.take_entries());
        assert_eq!(self.lobby.host.violations(), Vec::<String>::new());
    }

    pub fn wait(&mut self, seconds: f32) {
        (0..ticks(seconds)).for_each(|_| self.tick());
    }

    #[track_caller]
    pub fn wait_until(&mut self, seconds: f32, mut done: impl FnMut(&Self) -> bool) {
        for _ in 0..ticks(seconds) {
            if done(self) {
                return;
            }
            self.tick();
        }
        panic!("it did not happen within {seconds} s");
    }

    /// The truth, on the host.
    pub fn scene(&self) -> Scene<'_> {
        self.lobby.host.scene()
    }

    pub fn client(&self, name: &str) -> &Client {
        &self.members.iter().find(|member| member.name == name).unwrap().client
    }

    /// The game as this player's client knows it.
    pub fn seen_by(&self, name: &str) -> Scene<'_> {
        self.client(name).view().unwrap().0
    }

    /// The first of: the thing with this id, an item of this kind, this player, a thing with this tag.
    pub fn id(&self, name: &str) -> Id {
        let scene = self.scene();
        let thing = scene.things().find(|(_, thing)| thing.id == name).map(|(id, _)| id);
        let item =
            scene.items().map(|(id, _)| id).find(|id| scene.item_kind(*id).unwrap().id == name);
        let player = scene.players().find(|(_, player)| player.name == name).map(|(id, _)| id);
        let tagged = scene.things().find(|(_, thing)| thing.has_tag(name)).map(|(id, _)| id);
        thing.or(item).or(player).or(tagged).unwrap_or_else(|| panic!("there is no {name}"))
    }

    pub fn is(&self, name: &str, flag: Flags) -> bool {
        self.scene().flags(self.id(name)).has(flag)
    }

    pub fn progress(&self, name: &str) -> f32 {
        self.scene().turn(self.id(name)).progress(self.scene().now)
    }

    pub fn state(&self, item: &str) -> ItemState {
        self.scene().get::<Item>(self.id(item)).unwrap().state
    }

    /// What this player has just been told, in words.
    pub fn told(&self, name: &str) -> String {
        self.client(name)
            .told()
            .map(|why| self.seen_by(name).refusal_words(why))
            .unwrap_or_default()
    }

    /// The states that the log has for one kind of event about one thing, with their ticks.
    pub fn timed_states(&self, event: &str, id: Id) -> Vec<(&'static str, u32)> {
        let state = |entry: &Entry| match (event, &entry.event) {
            ("lease", Event::Lease { thing, state, .. })
            | ("hold", Event::Hold { thing, state, .. })
            | ("item", Event::Item { thing, state, .. })
            | ("fault", Event::Fault { thing, state, .. }) => {
                (*thing == id).then_some((*state, entry.tick))
            }
            _ => None,
        };
        self.log.iter().filter_map(state).collect()
    }

    pub fn states(&self, event: &str, id: Id) -> Vec<&'static str> {
        self.timed_states(event, id).into_iter().map(|(state, _)| state).collect()
    }

    pub fn player(&mut self, name: &str) -> Playing<'_> {
        let index = self.members.iter().position(|member| member.name == name).unwrap();
        Playing { game: self, index }
    }
}

/// One player's verbs. Those that take time run the game.
pub struct Playing<'a> {
    game: &'a mut Playtest,
    index: usize,
}

impl Playing<'_> {
    pub fn client(&mut self) -> &mut Client {
        &mut self.game.members[self.index].client
    }

    pub fn controls(&mut self) -> &mut Controls {
        &mut self.client().controls
    }

    /// Does a step as a bot would, until this player sees that it is `done`.
    #[track_caller]
    pub fn carries_out(&mut self, step: Step, done: impl Fn(&Scene) -> bool) -> &mut Self {
        self.steer(step, true, |scene, _| done(scene))
    }

    #[track_caller]
    fn follow(&mut self, step: Step) -> &mut Self {
        self.steer(step, false, |_, going| going == Going::There)
    }

    #[track_caller]
    fn steer(&mut self, step: Step, act: bool, done: impl Fn(&Scene, Going) -> bool) -> &mut Self {
        let mut pilot = Pilot::default();
        for _ in 0..ticks(90.0) {
            let client = &mut self.game.members[self.index].client;
            let mut controls = client.controls.clone();
            let (scene, me) = client.view().unwrap();
            let going = pilot.follow(&scene, me, step, act, &mut controls);
            let is_done = done(&scene, going);
            client.controls = controls;
            self.game.tick();
            if is_done {
                return self.wait(0.5);
            }
        }
        panic!("could not get to {step:?}");
    }

    #[track_caller]
    pub fn go_to(&mut self, name: &str) -> &mut Self {
        self.follow(Step::Attend(self.game.id(name)))
    }

    #[track_caller]
    pub fn stand_at(&mut self, x: f32, z: f32) -> &mut Self {
        self.follow(Step::Stand(Vec3::new(x, 0.0, z)))
    }

    /// Walks straight on, whatever is in the way.
    pub fn walk(&mut self, direction: Vec3, seconds: f32) -> &mut Self {
        self.controls().look = Look::along(direction);
        self.controls().walk = Vec2::Y;
        self.wait(seconds).controls().walk = Vec2::ZERO;
        self
    }

    /// Puts *use* down, and leaves it there.
    pub fn press(&mut self, name: &str) -> &mut Self {
        self.controls().target = Some(self.game.id(name));
        self.controls().using = true;
        self
    }

    pub fn release(&mut self) -> &mut Self {
        self.controls().using = false;
        self
    }

    pub fn hold(&mut self, name: &str, seconds: f32) -> &mut Self {
        self.press(name).wait(seconds).release()
    }

    /// Walks up to something, presses, and waits until the lockout is over.
    pub fn tap(&mut self, name: &str) -> &mut Self {
        self.go_to(name).hold(name, 0.1).wait(1.5)
    }

    pub fn does(&mut self, verb: Verb) -> &mut Self {
        self.controls().verbs.push_back(verb);
        self.wait(0.3)
    }

    pub fn ping(&mut self, name: &str) -> &mut Self {
        let call = oddshift_kit::call::Call::Point(self.game.id(name));
        self.game.members[self.index].client.call(call);
        self
    }

    pub fn ping_spot(&mut self, x: f32, z: f32) -> &mut Self {
        self.game.members[self.index].client.call(oddshift_kit::call::Call::Spot(Vec2::new(x, z)));
        self
    }

    pub fn is_ready(&mut self) -> &mut Self {
        self.game.members[self.index].client.set_ready(true);
        self
    }

    pub fn loses_packets(&mut self, count: u32) -> &mut Self {
        self.game.members[self.index].to_lose.store(count, Ordering::Relaxed);
        self
    }

    /// Harms the player, as a shift's own rule would.
    pub fn suffers(&mut self, harm: f32) -> &mut Self {
        let id = self.game.id(&self.game.members[self.index].name);
        oddshift_kit::host::hurt(self.game.lobby.host.world_mut(), id, harm);
        self
    }

    pub fn wait(&mut self, seconds: f32) -> &mut Self {
        self.game.wait(seconds);
        self
    }
}
