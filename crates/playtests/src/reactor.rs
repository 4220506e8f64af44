//! The reactor's own rules and content.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;
use oddshift_game::find_shift;
use oddshift_kit::{id::ById, input::Verb, journal::Event, player::Vitals, stage::Flags};

use crate::playtest::{CONTENT, Playtest, assert_near};

/// Ada and Bo in a reactor where the director has broken nothing yet.
fn calm() -> Playtest {
    Playtest::new(default()).starting("reactor", 1).with_players(&["ada", "bo"])
}

/// Sets a thing's flags, as the director might have.
fn set(game: &mut Playtest, name: &str, flags: &[&str]) {
    let (id, scene) = (game.id(name), game.scene());
    let bits = scene
        .thing(id)
        .unwrap()
        .flags
        .iter()
        .zip(0..)
        .filter(|(name, _)| flags.contains(&name.as_str()));
    let flags = Flags(bits.map(|(_, bit)| 1 << bit).sum());
    game.lobby.host.world_mut().set(id, flags);
    game.wait(0.2);
}

fn room(game: &Playtest, id: &str) -> usize {
    game.scene().level.rooms.iter().position(|room| room.id == id).unwrap()
}

#[test]
fn it_has_twelve_rooms_round_a_core_three_hallways_and_six_procedures() {
    let level = &CONTENT.levels[find_shift(&CONTENT, "reactor").unwrap()];
    let hallways = level.rooms.iter().filter(|room| room.id.starts_with("hallway")).count();
    assert_eq!((level.rooms.len(), hallways, level.script.readouts.len()), (12 + 1 + 3, 3, 6));
    for readout in &level.script.readouts {
        let room = |thing: usize| level.things[thing].placed.room;
        assert!(
            readout.controls().into_iter().all(|control| room(control) != room(readout.screen))
        );
    }
}

#[test]
fn the_seed_picks_three_procedures_the_open_doors_the_first_faults_and_where_the_keycard_lies() {
    let (mut drawn, mut starts, mut places) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    let mut game = Playtest::office();
    for seed in 0..12 {
        game = game.starting("reactor", seed);
        let scene = game.seen_by("bo");
        let signals = scene.level.script.signals.iter().enumerate();
        let picked: Vec<_> = signals
            .filter(|(index, signal)| signal.id.starts_with("drew_") && scene.signal(*index))
            .collect();
        assert_eq!((picked.len(), scene.faults().count()), (3, 1));
        drawn.extend(picked.into_iter().map(|(index, _)| index));
        starts.insert(scene.things().map(|(id, _)| scene.flags(id).0).collect::<Vec<_>>());
        places.insert(scene.room_of(game.id("keycard")));
    }
    assert_eq!((drawn.len(), starts.len(), places.len()), (6, 12, 3));
}

#[test]
fn faults_are_of_each_kind_equally_three_valves_in_ten_stick_and_the_crew_gets_half_as_many_crowbars()
 {
    let mut game = Playtest::office().with_players(&["c", "d", "e", "f", "g"]);
    let (mut valves, mut stuck) = (0.0, 0.0);
    for seed in 0..200 {
        game.lobby.host.start(oddshift_kit::host::Shift {
            level: find_shift(&CONTENT, "reactor").unwrap(),
            difficulty: default(),
            seed,
        });
        game.wait(0.25);
        let scene = game.scene();
        for (id, _) in scene.faults().filter(|(_, thing)| thing.has_tag("valve")) {
            valves += 1.0;
            stuck += f32::from(scene.flags(id).has(Flags(8)));
        }
        assert_eq!(scene.items().filter(|(id, _)| scene.name(*id) == "Crowbar").count(), 4);
    }
    let mut kinds = BTreeMap::new();
    for entry in &game.log {
        if let Event::Fault { kind, state: "broken", .. } = &entry.event {
            *kinds.entry(kind).or_insert(0.0f32) += 1.0 / 600.0;
        }
    }
    assert_eq!(kinds.len(), 3);
    kinds.values().for_each(|share| assert_near!(share, 1.0 / 3.0, 0.05));
    assert_near!(stuck / valves, 0.3f32, 0.08);
}

#[test]
fn faults_come_every_50_seconds_for_two_and_stop_at_four() {
    let mut game = calm();
    game.wait_until(400.0, |game| game.scene().stage.ended.is_some());
    let broken =
        game.log.iter().filter(|entry| matches!(entry.event, Event::Fault { state: "broken", .. }));
    assert_eq!(broken.map(|entry| entry.tick / 60).collect::<Vec<_>>(), [50, 100, 150, 200]);
    assert_eq!(game.scene().meter(game.scene().level.meter("heat").unwrap()), 100);
}

#[test]
fn a_pipe_takes_five_seconds_or_two_while_a_teammate_isolates_it() {
    for (isolated, seconds) in [(false, 5), (true, 2)] {
        let mut game = calm();
        game.player("ada").tap("crowbar").go_to("core_pipe");
        game.player("bo").go_to("core_isolator");
        set(&mut game, "core_pipe", &["broken"]);
        if isolated {
            game.player("bo").press("core_isolator").wait(1.5);
        }
        game.player("ada").press("core_pipe").wait(6.0);
        let states = game.timed_states("hold", game.id("core_pipe"));
        assert_eq!(states[1], ("completed", states[0].1 + seconds * 60));
    }
}

#[test]
fn a_blown_fuse_darkens_its_wing_until_the_breaker_is_off_the_right_fuse_is_in_and_the_breaker_is_on()
 {
    let mut game = calm();
    let lit = |game: &Playtest| {
        game.seen_by("bo").holds(&game.scene().level.rooms[room(game, "stores")].lit)
    };
    set(&mut game, "west_fuse", &["broken", "dead"]);
    assert!(!lit(&game));

    game.player("ada").tap("fuse_10").go_to("west_fuse").hold("west_fuse", 1.2);
    assert_eq!(game.told("ada"), "Switch the breaker off first");
    game.player("ada")
        .tap("west_breaker")
        .go_to("west_fuse")
        .hold("west_fuse", 1.2)
        .wait(1.0)
        .hold("west_fuse", 1.7);
    assert_eq!(game.told("ada"), "Needs a 20 A fuse");
    assert_eq!(game.state("dead_fuse").name(), "world");
    game.player("ada")
        .does(Verb::Drop)
        .tap("fuse_20")
        .go_to("west_fuse")
        .hold("west_fuse", 1.7)
        .wait(1.0);
    assert!(!lit(&game));
    game.player("ada").tap("west_breaker");
    assert!(lit(&game));
    assert_eq!(game.states("fault", game.id("west_fuse")), ["repaired"]);

    game.wait(8.0);
    let scene = game.scene();
    assert_eq!(scene.items().filter(|(id, _)| scene.name(*id) == "20 A fuse").count(), 2);
}

#[test]
fn radiation_flows_through_an_open_door_barely_through_a_shut_one_and_decays() {
    let next_door = |open: bool| {
        let mut game = calm();
        let doors: Vec<_> = game
            .scene()
            .things()
            .filter(|(_, thing)| thing.door.is_some())
            .map(|(id, _)| id)
            .collect();
        doors
            .into_iter()
            .for_each(|door| game.lobby.host.world_mut().set(door, Flags(0).with(Flags::ON, open)));
        set(&mut game, "filters_pipe", &["broken"]);
        game.wait(40.0);
        let hazard = |game: &Playtest, id| game.seen_by("ada").hazard(room(game, id));
        let (here, next_door) = (hazard(&game, "filters"), hazard(&game, "waste"));
        set(&mut game, "filters_pipe", &[]);
        game.wait(8.0);
        assert!(here > 20 && hazard(&game, "filters") < here);
        next_door
    };
    let (open, shut) = (next_door(true), next_door(false));
    assert!(open >= 5 && shut <= 1, "{open}, {shut}");
}

#[test]
fn a_dose_builds_up_by_a_leak_and_washes_off_in_the_shower() {
    let mut game = calm();
    let dose = |game: &Playtest| game.seen_by("bo").get::<Vitals>(game.id("ada")).unwrap().harm();
    set(&mut game, "waste_pipe", &["broken"]);
    game.player("ada").go_to("waste_pipe").wait(40.0);
    assert!(dose(&game) > 15, "{}", dose(&game));

    let shower = game.scene().things().find(|(_, thing)| thing.has_tag("shower")).unwrap().1.stand;
    game.player("ada").stand_at(shower.x, shower.y).wait(4.0);
    assert_eq!(dose(&game), 0);
}

#[test]
fn one_player_cannot_run_from_the_crank_through_its_gate() {
    let game = calm();
    let scene = game.scene();
    let gap = scene
        .block(game.id("crank"))
        .unwrap()
        .centre
        .xz()
        .distance(scene.block(game.id("door_c")).unwrap().centre.xz());
    let keys = scene
        .position(game.id("red_station"))
        .unwrap()
        .distance(scene.position(game.id("blue_station")).unwrap());
    let (sprint, leash) = (*scene.rules.sprint_speed, *scene.rules.leash);
    assert!((gap - leash - 1.0) / sprint > 0.6);
    assert!((keys - 2.0 * leash) / sprint > 1.0);
}
