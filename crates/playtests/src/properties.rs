//! What holds of leases, holds, items and saves, whatever three players do in whatever order.

use std::{collections::BTreeMap, fs};

use bevy::prelude::*;
use oddshift_game::{Lobby, saves::SaveFolder};
use oddshift_kit::{Id, input::Verb, item::POCKETS, journal::Event, level::on_floor, stage::Flags};
use proptest::{
    prelude::*,
    sample::{Index, select},
    test_runner::{Config, RngSeed},
};

use crate::playtest::{CONTENT, Playtest};

const NAMES: [&str; 3] = ["ada", "bo", "cy"];
/// Few, so that players often want the same one.
const TARGETS: [&str; 9] =
    ["valve", "lever", "tap", "socket", "feeder", "table", "plug", "pass", "crowbar"];

#[derive(Clone, Debug)]
enum Act {
    Press(&'static str),
    Release,
    Do(Verb),
    GoDown,
    Leave,
    DropOut,
}

/// Who does what, and how many ticks then pass.
type Script = Vec<(&'static str, Act, u32)>;

fn script() -> impl Strategy<Value = Script> {
    let verbs = [Verb::Drop, Verb::Throw].into_iter().chain((0..POCKETS).map(Verb::Slot));
    let act = prop_oneof![
        24 => select(&TARGETS[..]).prop_map(Act::Press),
        6 => Just(Act::Release),
        6 => select(verbs.collect::<Vec<_>>()).prop_map(Act::Do),
        1 => Just(Act::GoDown),
        1 => Just(Act::Leave),
        1 => Just(Act::DropOut),
    ];
    prop::collection::vec((select(&NAMES[..]), act, prop_oneof![Just(0), 0..90u32]), 0..60)
}

/// The host's invariants are checked on every tick of it.
fn played(script: &Script) -> Playtest {
    let mut game = Playtest::office().with_players(&["cy"]).starting("proving_ground", 1);
    let ids = BTreeMap::from(TARGETS.map(|name| (name, game.id(name))));
    for &(name, ref act, wait) in script {
        match *act {
            Act::Press(target) => {
                let (scene, target) = (game.scene(), ids[target]);
                let beside = (scene.block(target).zip(scene.room_of(target)))
                    .and_then(|(block, room)| scene.level.paths.stand_by(room, &block, 1.5));
                beside.into_iter().for_each(|at| game.carry(game.id(name), on_floor(at)));
                if std::mem::take(&mut game.player(name).controls().using) {
                    game.tick();
                }
                let mut player = game.player(name);
                (player.controls().target, player.controls().using) = (Some(target), true);
            }
            Act::Release => _ = game.player(name).release(),
            Act::Do(verb) => game.player(name).controls().verbs.push_back(verb),
            // With all three down, the shift would be over.
            Act::GoDown if name == "ada" => {}
            Act::GoDown => _ = game.player(name).suffers(100.0),
            Act::Leave | Act::DropOut => {
                if matches!(act, Act::Leave) {
                    game.leave(name)
                } else {
                    game.drop_out(name)
                }
                game.join(name);
            }
        }
        (0..wait).for_each(|_| game.tick());
    }
    game
}

/// As [`played`], and then everyone lets go until all is at rest.
fn settled(script: &Script) -> Playtest {
    let mut game = played(script);
    NAMES.into_iter().for_each(|name| _ = game.player(name).release());
    game.wait(6.0);
    game
}

fn all_ids(game: &Playtest) -> impl Iterator<Item = Id> {
    (0..game.scene().stage_id.0 + 40).map(Id)
}

proptest! {
    #![proptest_config(Config {
        cases: 24,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..default()
    })]

    #[test]
    fn every_lease_goes_round_in_order_under_one_name_and_only_its_owner_turns_the_thing(
        script in script(),
    ) {
        let (game, mut leases) = (settled(&script), BTreeMap::new());
        for entry in &game.log {
            match &entry.event {
                Event::Lease { thing, by, state } => {
                    let (was, holder) = leases.insert(*thing, (*state, by)).unwrap_or(("idle", by));
                    let order = ["idle", "acquiring", "owned", "releasing", "idle"];
                    prop_assert!(order.windows(2).any(|pair| pair == [was, *state]), "{entry:?}");
                    prop_assert!(was == "idle" || holder == by, "{entry:?}");
                }
                Event::Hold { thing, by, state: "started" | "completed" | "cancelled", .. } => {
                    prop_assert_eq!(leases[thing], ("owned", by));
                }
                _ => {}
            }
        }
        for id in all_ids(&game) {
            prop_assert_eq!(game.scene().lease(id).state(), "idle");
        }
    }

    #[test]
    fn every_hold_that_starts_ends_once_and_all_comes_to_rest(script in script()) {
        let game = settled(&script);
        for id in all_ids(&game) {
            let states = game.states("hold", id);
            let turns: Vec<_> = states.into_iter().filter(|state| *state != "rewound").collect();
            for hold in turns.chunks(2) {
                prop_assert!(matches!(hold, ["started", "completed" | "cancelled"]), "{turns:?}");
            }
            prop_assert_eq!(game.scene().turn(id).deed(), None);
            prop_assert!(!game.scene().flags(id).has(Flags::HELD));
        }
    }

    #[test]
    fn no_item_is_copied_or_lost_and_one_plug_fills_one_socket(script in script()) {
        let game = settled(&script);
        let filled = ["socket", "feeder"].map(|name| game.is(name, Flags::ON));
        let filled = filled.into_iter().filter(|is_on| *is_on).map(|_| "plug");
        for scene in [game.scene()].into_iter().chain(NAMES.map(|name| game.seen_by(name))) {
            let kinds = scene.items().map(|(id, _)| scene.item_kind(id).unwrap().id.as_str());
            let mut kinds: Vec<_> = kinds.chain(filled.clone()).collect();
            kinds.sort();
            prop_assert_eq!(kinds, ["crowbar", "pass", "plug"]);
        }
    }

    #[test]
    fn a_save_of_any_moment_opens_as_it_was_and_no_damage_to_it_goes_unnoticed(
        script in script(),
        damage in prop::collection::vec((any::<Index>(), any::<Option<u8>>()), 8),
    ) {
        let (mut game, folder) = (played(&script), tempfile::tempdir().unwrap());
        let before = game.lobby.host.checkpoint();
        game.lobby.save_in(SaveFolder::open(folder.path()).unwrap()).unwrap();
        drop(game);
        fs::remove_file(folder.path().join("checkpoint.previous.json")).unwrap();
        let reopened = || {
            let found = SaveFolder::open(folder.path()).unwrap().read().ok()?;
            let lobby = Lobby::resume(CONTENT.clone(), &found.unwrap().save.game).unwrap();
            let after = lobby.host.checkpoint();
            Some((after.entities, after.resources))
        };
        let same = Some((before.entities, before.resources));
        prop_assert_eq!(&reopened(), &same);

        let file = folder.path().join("checkpoint.json");
        let whole = fs::read(&file).unwrap();
        for (place, byte) in damage {
            let (mut bytes, place) = (whole.clone(), place.index(whole.len()));
            match byte {
                Some(byte) => bytes[place] = byte,
                None => bytes.truncate(place),
            }
            fs::write(&file, bytes).unwrap();
            let opened = reopened();
            prop_assert!(opened.is_none() || opened == same);
        }
    }
}
