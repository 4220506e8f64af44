//! What a player hears of a real host's game, with no sound device behind the mix.

use std::sync::Arc;

use bevy::time::TimeUpdateStrategy;
use oddshift_kit::{
    Content, Host, Id,
    call::{Call, Cry},
    client::Introduction,
    clock::{TICK, ticks},
    content::Pack,
    id::ById,
    input::{Look, Verb},
    link::{PeerKey, memory_link},
    movement::Body,
    player::Vitals,
    stage::Flags,
};

use super::*;
use crate::Bus;

const LEVEL: &str = r#"
[lobby.test]
name = "Test"
entrance = "near"
alarm = "lever.on"
lose = "seconds > 60"
doors = [{ between = ["near", "far"], is = "door" }]
items = [{ is = "crowbar", on = ["table"] }]

[[room.test]]
id = "near"
name = "Near"
at = [0, 0]
size = [8, 8]
things = [
    { is = "table", id = "table", south = 2 },
    { is = "lever", id = "lever", south = 6 },
    { is = "pipe", id = "pipe", west = 4 },
]

[[room.test]]
id = "far"
name = "Far"
at = [0, -8]
size = [8, 8]
"#;

struct Game {
    app: App,
    host: Host,
    /// The names of the sounds that have begun since [`sounds`](Self::sounds) was last asked.
    begun: BTreeSet<&'static str>,
}

impl Game {
    fn new() -> Self {
        let content = Content::load(&[Pack::of_one_file("test.toml", LEVEL)], &[]).unwrap();
        let (content, mut app) = (Arc::new(content), App::new());
        let mut host = Host::new(content.clone(), 0, |_: &mut App| {});
        let [near, far] = memory_link(PeerKey([1; 32]), default(), 0);
        host.admit(near);
        app.add_plugins((MinimalPlugins, plugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(TICK))
            .insert_resource(Client::new(content, far, Introduction::person("ada")))
            .init_resource::<Preferences>()
            .init_resource::<Talking>();
        app.world_mut().spawn((Eye, Transform::from_xyz(4.0, 1.6, 4.0)));
        let mut game = Self { app, host, begun: default() };
        game.wait(1.0);
        game
    }

    fn client(&mut self) -> &mut Client {
        self.app.world_mut().resource_mut::<Client>().into_inner()
    }

    fn me(&mut self) -> Id {
        self.client().view().unwrap().1
    }

    fn wait(&mut self, seconds: f32) {
        for _ in 0..ticks(seconds) {
            self.client().tick();
            self.host.tick();
            let known = self.app.world().resource::<Listening>().started;
            self.app.update();
            let playing = self.app.world().resource::<Listening>().playing.iter();
            let new = playing.filter(|sound| sound.voice.serial > known);
            self.begun.extend(new.map(|sound| sound.cue.recipe.name));
        }
    }

    fn sounds(&mut self, deed: impl FnOnce(&mut Self)) -> BTreeSet<&'static str> {
        self.begun.clear();
        deed(self);
        self.wait(1.5);
        self.begun.clone()
    }

    fn thing(&self, name: &str) -> Id {
        self.host.scene().things().find(|(_, thing)| thing.name == name).unwrap().0
    }

    fn set(&mut self, name: &str, flags: Flags) {
        let thing = self.thing(name);
        self.host.world_mut().set(thing, flags);
    }

    /// From a step toward the middle of the room.
    fn uses(&mut self, target: Id) {
        let (me, at) = (self.me(), self.host.scene().position(target).unwrap());
        let feet = at.with_y(0.0).move_towards(vec3(4.0, 0.0, 4.0), 1.2);
        self.host.world_mut().set(me, Body { feet, ..default() });
        self.client().controls.look = Look::along(at - feet - Vec3::Y * 1.6);
        self.wait(0.3);
        (self.client().controls.target, self.client().controls.using) = (Some(target), true);
        self.wait(0.3);
        self.client().controls.using = false;
    }

    fn captions(&self) -> Vec<&'static str> {
        self.app.world().resource::<Earshot>().sounds().map(|heard| heard.caption).collect()
    }

    /// The left ear's, from the start of each sound that is playing.
    fn samples(&mut self) -> Vec<f32> {
        let mut source = self.app.world().resource::<Mix>().source(48_000);
        (0..24_000).map(|_| source()[0]).collect()
    }
}

fn power(samples: impl IntoIterator<Item = f32>) -> f32 {
    samples.into_iter().map(|sample| sample * sample).sum()
}

#[test]
fn all_that_a_player_does_is_heard() {
    let deeds: [(&[&str], fn(&mut Game)); 13] = [
        (&["refused"], |game| game.uses(game.thing("Pipe"))),
        (&["take"], |game| {
            let crowbar = game.host.scene().items().next().unwrap().0;
            game.uses(crowbar);
        }),
        (&["swish"], |game| game.client().controls.swing = true),
        (&["take"], |game| game.client().controls.verbs.push_back(Verb::Slot(0))),
        (&["toss", "drop"], |game| {
            game.client().controls.look = default();
            game.client().controls.verbs.extend([Verb::Slot(0), Verb::Drop]);
        }),
        (&["jump", "land"], |game| {
            game.client().controls.jump = true;
            game.wait(0.1);
            game.client().controls.jump = false;
        }),
        (&["clunk", "alarm"], |game| game.uses(game.thing("Lever"))),
        (&["slide"], |game| game.uses(game.thing("Door"))),
        (&["ping"], |game| game.client().call(Call::Cry(Cry::Yes))),
        (&["line"], |game| game.client().say("hello").unwrap()),
        (&["click"], |game| _ = game.app.world_mut().write_message(Click)),
        (&["step"], |game| game.client().controls.walk = Vec2::NEG_Y),
        (&["fall"], |game| {
            let me = game.me();
            game.host.world_mut().set(me, Vitals::Downed { until: ticks(600.0) });
        }),
    ];
    let mut game = Game::new();
    game.set("Pipe", Flags::BROKEN);
    for (expected, deed) in deeds {
        let sounds = game.sounds(deed);
        assert!(expected.iter().all(|name| sounds.contains(name)), "{expected:?}: {sounds:?}");
    }
    assert_eq!(game.sounds(|_| {}), BTreeSet::new());
}

#[test]
fn each_volume_changes_only_its_own_kind() {
    let mut game = Game::new();
    game.set("Pipe", Flags::BROKEN);
    game.set("Lever", Flags::ON);
    game.wait(1.0);
    game.client().call(Call::Cry(Cry::Yes));
    game.wait(0.2);
    let mut rest = game.samples();
    let kinds: [(_, &[_]); 5] = [
        (Bus::Effects, &["ping"]),
        (Bus::Machines, &["hiss"]),
        (Bus::Ambience, &["ducts", "strain"]),
        (Bus::Alarms, &["alarm"]),
        (Bus::Voices, &[]),
    ];
    for (bus, names) in kinds {
        let world = game.app.world_mut();
        world.resource_mut::<Preferences>().volumes = [0.0; 5];
        world.resource_mut::<Preferences>().volumes[bus as usize] = 0.5;
        world.run_system_cached(tune).unwrap();
        let (playing, mix) = (&world.resource::<Listening>().playing, world.resource::<Mix>());
        let is_mixed =
            |sound: &&Playing| mix.voices().iter().any(|it| it.serial == sound.voice.serial);
        let mixed = playing.iter().filter(is_mixed).map(|sound| sound.cue.recipe.name);
        assert_eq!(BTreeSet::from_iter(mixed), names.iter().copied().collect(), "{bus:?}");
        // Half a slider is a quarter of the sound.
        rest.iter_mut().zip(game.samples()).for_each(|(rest, part)| *rest -= 4.0 * part);
    }
    assert!(power(rest) < 1e-6);
}

#[test]
fn the_ambience_grows_as_the_shift_nears_its_loss() {
    let mut game = Game::new();
    let powers = [0.0, 25.0, 25.0].map(|seconds| {
        game.wait(seconds);
        power(game.samples())
    });
    assert!(
        powers[0] > 0.0 && powers[1] > 4.0 * powers[0] && powers[2] > 1.5 * powers[1],
        "{powers:?}"
    );
}

#[test]
fn a_leak_is_captioned_with_the_sound_turned_off_and_only_while_it_hisses() {
    let mut game = Game::new();
    game.app.world_mut().resource_mut::<Preferences>().master_volume = 0.0;
    for (flags, captions) in [(Flags::BROKEN, &["heard_hiss"][..]), (Flags::default(), &[])] {
        game.set("Pipe", flags);
        game.wait(0.5);
        assert_eq!((&game.captions()[..], power(game.samples())), (captions, 0.0));
    }
}

#[test]
fn every_caption_has_words() {
    let content = oddshift_game::load_content(None).unwrap();
    let cues = recipes::all().filter_map(|recipe| Cue::new(recipe.name, None));
    for cue in cues.flat_map(|cue| [cue, Cue { is_fault: true, ..cue }]) {
        assert!(
            cue.caption().is_none_or(|key| content.say(key, &[]) != key),
            "{}",
            cue.recipe.name
        );
    }
}
