//! Swings, throws, sidesteps, shields and knock-back.

use bevy::prelude::*;
use oddshift_game::sim::{Sim, Trial};
use oddshift_kit::{Id, input::Verb, journal::Event, link::Conditions};

use crate::playtest::{BAD_LINK, CONTENT, Playtest, assert_near};

/// Ada with the bat in the middle of the yard, and Bo far off.
fn armed(conditions: Conditions) -> Playtest {
    let mut game =
        Playtest::new(default()).over(conditions).with_players(&["ada", "bo"]).starting("yard", 1);
    game.player("bo").stand_at(0.8, 11.0);
    game.player("ada").tap("bat").stand_at(17.0, 6.0);
    game
}

fn hits_on(game: &Playtest, victim: Id) -> Vec<f32> {
    let damage = |entry: &oddshift_kit::journal::Entry| match entry.event {
        Event::Hit { thing, damage, .. } if thing == victim => Some(damage),
        _ => None,
    };
    game.log.iter().filter_map(damage).collect()
}

#[test]
fn a_committed_swing_hurts_and_knocks_back_whoever_stays_and_a_sidestep_beats_it() {
    for (conditions, sidesteps) in
        [(default(), false), (default(), true), (BAD_LINK, false), (BAD_LINK, true)]
    {
        let mut game = armed(conditions);
        let (ada, thug) = (game.id("ada"), game.summon_at("thugs", 21.0, 6.0));
        game.wait_until(5.0, |game| game.sees_wind_up("ada", thug));
        let (from, aim) = (game.feet(ada), game.scene().body(thug).look);
        game.face("ada", thug);
        game.wait(0.15);
        game.player("ada").controls().walk = if sidesteps { Vec2::X } else { Vec2::ZERO };
        game.wait(0.36);
        game.player("ada").controls().walk = Vec2::ZERO;
        game.wait(0.8);

        assert_eq!(game.scene().body(thug).look, aim);
        assert_eq!(game.harm("ada"), if sidesteps { 0 } else { 10 }, "{conditions:?}");
        match sidesteps {
            true => assert!(
                game.feet(ada).distance(game.feet(thug)) < 1.7,
                "she was out of range, not aside"
            ),
            false => assert!(from.x - game.feet(ada).x > 0.5),
        }
    }
}

#[test]
fn every_swing_that_is_seen_to_land_on_a_running_npc_counts_at_150_ms() {
    let mut game = armed(BAD_LINK);
    let mut had_gone = 0;
    for _ in 0..12 {
        let runner = game.summon("runners");
        game.swing_at("ada", runner);
        game.wait_until(1.0, |game| !hits_on(game, runner).is_empty());
        let (truth, ada) = (game.scene(), game.id("ada"));
        had_gone += u32::from(truth.swung_at(ada, truth.body(ada).look) != Some(runner));
        game.weaken(runner, 0.0);
    }
    assert!(had_gone >= 3, "only {had_gone} had moved out of reach on the host");
}

#[test]
fn a_swing_claimed_from_afar_or_too_soon_does_nothing() {
    let mut game = armed(default());
    let far = game.summon("penned");
    game.player("ada").does(Verb::Swing(Some(far))).wait(1.0);
    assert!(hits_on(&game, far).is_empty());

    let near = game.summon_at("ticklers", 18.0, 6.0);
    game.wait(0.3);
    for _ in 0..60 {
        game.face("ada", near);
        game.player("ada").controls().verbs.push_back(Verb::Swing(Some(near)));
        game.tick();
    }
    assert!((1..=3).contains(&hits_on(&game, near).len()));
}

#[test]
fn three_swings_of_a_bat_fell_a_minion_who_is_knocked_back_and_then_cleared_away() {
    let mut game = armed(default());
    let thug = game.summon_at("thugs", 21.0, 6.0);
    game.wait_until(5.0, |game| game.harm("ada") > 0);
    game.swing_at("ada", thug);
    game.wait_until(1.0, |game| game.npc(thug).health < 1.0);
    let struck_at = game.feet(thug).x;
    game.wait(0.05);
    assert!(game.feet(thug).x > struck_at);
    (0..2).for_each(|_| game.swing_at("ada", thug));
    game.wait(0.5);
    assert_eq!(hits_on(&game, thug), [15.0; 3]);
    assert!(!game.seen_by("bo").is_standing(thug));
    game.wait(3.0);
    assert_eq!(game.seen_by("bo").npcs().count(), 0);
}

#[test]
fn a_thrown_weapon_hurts_once_and_being_hit_starts_an_attack() {
    let mut game = armed(default());
    let runner = game.summon("runners");

    game.swing_at("ada", runner);
    game.wait(0.3);
    assert!(game.is_after(runner, "ada"), "it notices nobody by itself");

    game.wait_until(3.0, |game| game.sees_wind_up("ada", runner));
    game.face("ada", runner);
    game.player("ada").does(Verb::Throw).wait(2.0);
    assert_eq!(hits_on(&game, runner), [15.0, 20.0]);
}

#[test]
fn a_guard_shields_its_boss_is_replaced_and_falls_with_it() {
    let mut game = Playtest::yard();
    game.player("ada").tap("bat").tap("brawl");
    let post = |game: &Playtest, id| {
        game.scene().posted(game.scene().level.post(id).unwrap()).map(|(id, _)| id).next()
    };
    let (chief, guard) = (post(&game, "gang_chief").unwrap(), post(&game, "gang").unwrap());
    game.player("ada").stand_at(17.0, 6.0);
    let fight = |game: &mut Playtest, npc| {
        game.player("ada").suffers(-100.0);
        game.swing_at("ada", npc);
        game.wait(0.3);
    };
    fight(&mut game, chief);
    assert_eq!(hits_on(&game, chief), [7.5]);
    assert_near!(game.npc(chief).health, 1.0 - 7.5 / 225.0, 1e-4);

    while game.scene().is_standing(guard) {
        fight(&mut game, guard);
    }
    let fell = game.scene().now;
    game.wait_until(13.0, |game| post(game, "gang").is_some());
    assert_near!(oddshift_kit::clock::seconds(game.scene().now - fell), 11.8, 0.2);

    game.weaken(chief, 0.01);
    fight(&mut game, chief);
    assert!(game.scene().stage.ended.is_some() && !game.scene().is_standing(chief));
}

#[test]
fn a_boss_at_rest_neither_attacks_nor_is_harmed() {
    let mut game = Playtest::yard();
    game.player("ada").tap("bat").tap("truce").stand_at(17.0, 6.0);
    let chief = game.summon_at("chiefs", 18.0, 6.0);
    game.swing_at("ada", chief);
    game.wait(10.0);
    assert_eq!(
        (hits_on(&game, chief), game.npc(chief).health, game.harm("ada")),
        (vec![0.0], 1.0, 0)
    );
}

#[test]
fn health_comes_back_only_out_of_danger() {
    let mut game = armed(default());
    let thug = game.summon_at("thugs", 18.0, 6.0);
    game.wait_until(3.0, |game| game.harm("ada") == 10);
    game.weaken(thug, 0.0);
    game.wait(4.9);
    assert_eq!(game.harm("ada"), 10);
    game.wait(10.0);
    assert_eq!(game.harm("ada"), 7);
}

#[test]
fn bots_win_a_fight_that_content_alone_sets() {
    let trial = Trial {
        level: CONTENT.level("yard").unwrap(),
        difficulty: default(),
        seed: 3,
        crew: 3,
        idle: false,
        churn: false,
        conditions: BAD_LINK,
    };
    let played = Sim::new(CONTENT.clone(), trial).play(|_| Ok::<_, ()>(())).unwrap();
    assert_eq!((played.outcome(), &played.violations[..]), ("won", &[][..]));
}
