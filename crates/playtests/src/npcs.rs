//! The NPC state machine: its figures over many draws, its checks, and its ways through doors.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;
use oddshift_game::Lobby;
use oddshift_kit::{
    Id,
    clock::{Tick, seconds},
    dice::dice,
    host::throwing_point,
    input::Look,
    journal::Event,
    level::on_floor,
    npc::{Attack, NpcState},
    stage::Flags,
};
use rand::RngExt;
use serde_json::json;

use crate::playtest::{Playtest, assert_near};

fn checks(game: &Playtest, npc: Id) -> Vec<(Tick, bool)> {
    let check = |entry: &oddshift_kit::journal::Entry| match entry.event {
        Event::NpcCheck { thing, found } if thing == npc => Some((entry.tick, found)),
        _ => None,
    };
    game.log.iter().filter_map(check).collect()
}

#[test]
fn with_nobody_near_npcs_walk_their_own_cycles_idle_one_time_in_ten_and_never_check() {
    let mut game = Playtest::yard();
    let npcs: Vec<_> = (0..80).map(|_| game.summon("penned")).collect();
    game.wait(420.0);

    let (mut visits, mut began, mut idles) =
        (BTreeMap::<_, Vec<_>>::new(), BTreeMap::new(), vec![]);
    for entry in &game.log {
        match entry.event {
            Event::NpcArrived { thing, point } => visits.entry(thing).or_default().push(point),
            Event::Npc { thing, state: "idle", .. } => _ = began.insert(thing, entry.tick),
            Event::Npc { thing, .. } => {
                idles.extend(began.remove(&thing).map(|tick| seconds(entry.tick - tick)))
            }
            Event::NpcCheck { .. } => panic!("a check ran with nobody near"),
            _ => {}
        }
    }
    let arrivals: usize = visits.values().map(Vec::len).sum();
    assert!(arrivals > 2500, "{arrivals}");
    assert_near!((idles.len() + began.len()) as f32 / arrivals as f32, 0.1, 0.015);
    assert_near!(idles.iter().sum::<f32>() / idles.len() as f32, 5.0, 0.5);
    assert!((9.7..=10.01).contains(&idles.iter().copied().fold(0.0, f32::max)));
    assert_eq!(
        visits.values().map(|points| &points[..5]).collect::<BTreeSet<_>>().len(),
        npcs.len()
    );
    assert!(visits.values().all(|points| points[..20].iter().collect::<BTreeSet<_>>().len() == 20));
}

/// The points that NPCs have come to, in order.
fn visited(game: &Playtest) -> Vec<usize> {
    let arrived = |entry: &oddshift_kit::journal::Entry| match entry.event {
        Event::NpcArrived { point, .. } => Some(point),
        _ => None,
    };
    game.log.iter().filter_map(arrived).collect()
}

#[test]
fn an_npc_visits_every_point_once_and_then_again_in_the_same_order() {
    let mut game = Playtest::yard();
    let npc = game.summon("runners");
    let count = game.scene().post(npc).unwrap().points.len();
    game.wait(120.0);
    let points = visited(&game);
    assert_eq!(points[..count].iter().collect::<BTreeSet<_>>().len(), count);
    assert_eq!(points[..count], points[count..2 * count]);
}

#[test]
fn a_save_holds_only_an_npcs_next_point_and_it_walks_on_from_that_or_from_a_whole_cycle() {
    let mut game = Playtest::yard();
    let npc = game.summon("runners");
    let count = game.scene().post(npc).unwrap().points.len();
    game.wait_until(60.0, |game| visited(game).len() == 2);
    let mut saved = game.lobby.host.checkpoint();
    game.wait(60.0);
    let ahead = &visited(&game)[2..2 + count];
    assert_eq!(saved.resources["minds"][npc.to_string()]["cycle"], json!(ahead[..1]));

    for cycle in [&ahead[..1], ahead] {
        saved.resources.get_mut("minds").unwrap()[npc.to_string()]["cycle"] = json!(cycle);
        let lobby = Lobby::resume(game.lobby.content().clone(), &saved).unwrap();
        let mut resumed = Playtest::around(lobby).with_players(&["ada"]);
        resumed.wait(60.0);
        assert_eq!(visited(&resumed)[..count], *ahead);
    }
}

#[test]
fn checks_begin_as_a_player_enters_the_next_room_come_every_five_seconds_and_stop_when_they_go() {
    let mut game = Playtest::yard();
    let npcs: Vec<_> = (0..100).map(|_| game.summon("penned")).collect();
    game.player("ada").stand_at(23.0, 6.0).wait(6.0);
    assert!(npcs.iter().all(|npc| checks(&game, *npc).is_empty()));

    game.player("ada").controls().look = Look::along(Vec3::X);
    game.player("ada").controls().walk = Vec2::Y;
    game.wait_until(2.0, |game| game.scene().room_name(game.id("ada")) == "Shed");
    let entered = game.scene().now;
    game.player("ada").controls().walk = Vec2::ZERO;
    game.wait(0.1);
    assert!(npcs.iter().all(|npc| checks(&game, *npc).iter().map(|check| check.0).eq([entered])));

    game.player("ada").stand_at(26.0, 10.0).wait(100.0);
    let gaps = npcs.iter().flat_map(|npc| {
        Vec::from_iter(checks(&game, *npc).windows(2).map(|pair| pair[1].0 - pair[0].0))
    });
    let gaps: Vec<_> = gaps.collect();
    assert!(gaps.len() >= 2000 && gaps.iter().all(|gap| *gap == 300), "{}", gaps.len());

    game.leave("ada");
    game.wait(60.0);
    game.log.clear();
    game.wait(20.0);
    assert!(npcs.iter().all(|npc| checks(&game, *npc).is_empty()));
}

#[test]
fn a_check_goes_by_the_length_of_the_path_and_not_through_walls() {
    let mut game = Playtest::yard();
    game.player("bo").stand_at(1.0, 11.0);
    game.player("ada").stand_at(8.5, 0.8);
    // Each is under 12 m from Ada in a straight line. By the arch, only the second is.
    let (round, direct) =
        (game.summon_at("ticklers", 17.0, 0.8), game.summon_at("ticklers", 13.0, 6.0));
    game.tick();
    assert_eq!([round, direct].map(|npc| checks(&game, npc)[0].1), [false, true]);
    assert!(game.is_after(direct, "ada") && game.npc(round).state == NpcState::Walking);
}

#[test]
fn two_failed_checks_in_a_row_end_an_attack() {
    let mut game = Playtest::yard();
    game.player("bo").stand_at(1.0, 11.0);
    game.player("ada").stand_at(31.0, 6.0);
    let npc = game.summon_at("ticklers", 22.0, 6.0);
    game.wait(1.0);
    assert!(game.is_after(npc, "ada"));

    // Ada is always beyond its 12 m, and always in a room beside its own.
    for _ in 0..600 {
        game.carry(game.id("ada"), vec3(55.0, 0.0, 23.0));
        game.carry(npc, vec3(26.0 + (game.feet(npc).x - 26.0).rem_euclid(4.0), 0.0, 6.0));
        game.tick();
        let failed = checks(&game, npc).iter().filter(|(_, found)| !found).count();
        assert_eq!(game.is_after(npc, "ada"), failed < 2);
    }
    assert_eq!(game.npc(npc).state, NpcState::Walking);
}

#[test]
fn a_boss_draws_its_two_attacks_with_equal_chance() {
    let mut game = Playtest::yard();
    game.player("ada").stand_at(16.0, 6.0);
    (0..12).for_each(|_| _ = game.summon("sparrers"));
    game.wait(200.0);
    let kinds = game.log.iter().filter_map(|entry| match entry.event {
        Event::Attack { role: "boss", kind, .. } => Some(kind),
        _ => None,
    });
    let (ranged, melee): (Vec<_>, Vec<_>) = kinds.partition(|kind| *kind == "ranged");
    assert!(
        melee.iter().all(|kind| *kind == "full_melee") && ranged.len() + melee.len() > 2000,
        "{}",
        melee.len()
    );
    assert_near!(ranged.len() as f32 / (ranged.len() + melee.len()) as f32, 0.5, 0.03);
    assert!(game.scene().items().count() <= 2 + 6);
}

#[test]
fn the_throwing_point_is_the_farthest_in_sight_and_in_range_by_brute_force() {
    let (game, mut dice) = (Playtest::yard(), dice(1, "throws"));
    let (scene, mut kinds) = (game.scene(), BTreeSet::new());
    let points = &scene.level.posts[scene.level.post("prowlers").unwrap()].points;
    // Walks the line a centimetre at a time, and looks for a wall under each step.
    let in_sight = |from: Vec2, to: Vec2| {
        let steps = (from.distance(to) * 100.0) as u16;
        (0..=steps).all(|step| {
            !scene.level.space.is_solid(
                on_floor(from.lerp(to, f32::from(step) / f32::from(steps.max(1)))) + Vec3::Y * 1.3,
                &|_| false,
            )
        })
    };
    for _ in 0..2000 {
        let (target, range) = (
            vec2(dice.random_range(0.5..40.0), dice.random_range(0.5..11.5)),
            dice.random_range(1.0..9.0),
        );
        let mut best = None::<Vec2>;
        for point in points.iter().filter(|point| point.distance(target) <= range) {
            if best.is_none_or(|best| point.distance(target) > best.distance(target))
                && in_sight(*point, target)
            {
                best = Some(*point);
            }
        }
        let chosen = throwing_point(&scene, points, target, range);
        // A line that only grazes a corner may be judged either way.
        let grazes = |point: Vec2| {
            [-0.02, 0.02]
                .iter()
                .any(|by| in_sight(point, target + Vec2::Y * *by) != in_sight(point, target))
        };
        assert!(
            chosen == best || chosen.into_iter().chain(best).any(grazes),
            "{target} {range}: {chosen:?} {best:?}"
        );
        kinds.insert(chosen.is_some());
    }
    assert_eq!(kinds.len(), 2);
}

#[test]
fn a_boss_throws_from_its_farthest_point_and_retreats_after_a_melee() {
    let mut game = Playtest::yard();
    game.player("bo").stand_at(1.0, 1.0);
    game.player("ada").stand_at(17.0, 6.0);
    let (ada, chief) = (game.id("ada"), game.summon("chiefs"));
    let mut seen = BTreeSet::new();
    while seen.len() < 2 {
        game.player("ada").suffers(-100.0);
        game.wait_until(20.0, |game| game.sees_wind_up("ada", chief));
        let NpcState::Attacking { attack, .. } = game.npc(chief).state else { unreachable!() };
        let apart = |game: &Playtest| game.feet(chief).distance(game.feet(ada));
        let from = apart(&game);
        game.wait_until(2.0, |game| !game.sees_wind_up("ada", chief));
        match attack {
            Attack::Ranged(_) => {
                assert!((5.5..=7.3).contains(&from), "{from}");
                game.wait_until(1.0, |game| game.harm("ada") >= 7);
            }
            _ => {
                assert!(from < 1.3 && game.harm("ada") >= 9);
                game.wait(1.9);
                assert!(apart(&game) > 1.5, "{}", apart(&game));
            }
        }
        seen.insert(attack.name());
    }
}

#[test]
fn an_npc_whose_target_is_downed_or_leaves_picks_another_or_walks_again() {
    let mut game = Playtest::yard().with_players(&["cy"]);
    game.player("cy").stand_at(0.8, 11.0);
    game.player("bo").stand_at(20.0, 6.0);
    game.player("ada").stand_at(17.0, 6.0);
    let npc = game.summon_at("ticklers", 13.0, 2.0);
    game.wait(0.2);
    assert!(game.is_after(npc, "ada"));

    game.player("ada").suffers(100.0).wait(0.1);
    assert!(game.is_after(npc, "bo"));
    game.wait(1.5);
    game.leave("bo");
    game.wait(1.0);
    assert_eq!(
        game.seen_by("cy").get::<oddshift_kit::npc::Npc>(npc).unwrap().state,
        NpcState::Walking
    );
}

#[test]
fn eight_npcs_and_eight_players_who_meet_in_one_doorway_all_get_through() {
    let names = ["ada", "bo", "cy", "di", "ed", "flo", "gus", "hal"];
    let mut game = Playtest::yard().with_players(&names[2..]);
    names.iter().for_each(|name| _ = game.player(name).stand_at(20.0, 6.0));
    let places = (0..8u8).map(|n| (24.0 + [-2.0, 2.0][usize::from(n % 2)], 4.5 + f32::from(n / 2)));
    let npcs: Vec<_> = places.map(|(x, z)| game.summon_at("commuters", x, z)).collect();
    for name in names {
        game.player(name).controls().look = Look::along(Vec3::X);
        game.player(name).controls().walk = Vec2::Y * 0.6;
    }
    let mut crossings = BTreeMap::<_, (bool, u32)>::new();
    for tick in 0..3600 {
        game.tick();
        for npc in &npcs {
            let east = game.feet(*npc).x > 24.0;
            let (side, count) = crossings.entry(npc).or_insert((east, 0));
            *count += u32::from(std::mem::replace(side, east) != east);
        }
        if tick == 240 {
            assert!(names.iter().all(|name| game.feet(game.id(name)).x > 25.0));
            names.iter().for_each(|name| game.player(name).controls().walk = Vec2::ZERO);
        }
    }
    assert!(crossings.values().all(|(_, count)| *count >= 6), "{crossings:?}");
}

#[test]
fn a_mob_round_one_player_does_not_pile_up() {
    let mut game = Playtest::yard();
    game.player("bo").stand_at(1.0, 1.0);
    game.player("ada").stand_at(17.0, 6.0);
    let npcs: Vec<_> = (0..8).map(|_| game.summon("ticklers")).collect();
    game.wait(15.0);
    for _ in 0..300 {
        game.tick();
        let gaps = npcs.iter().flat_map(|a| {
            npcs.iter().filter(move |b| a < *b).map(|b| game.feet(*a).distance(game.feet(*b)))
        });
        let least = gaps.fold(f32::MAX, f32::min);
        assert!(least > 0.5, "{least}");
    }
    assert!(npcs.iter().all(|npc| game.feet(*npc).distance(game.feet(game.id("ada"))) < 2.5));
}

#[test]
fn an_npc_opens_a_shut_door_and_nobody_can_shut_it_on_it() {
    let mut game = Playtest::yard();
    game.player("ada").stand_at(26.0, 6.0).tap("shed_door").stand_at(30.0, 6.0);
    assert!(!game.is("shed_door", Flags::ON));
    let npc = game.summon_at("ticklers", 22.0, 3.0);
    game.wait_until(6.0, |game| (game.feet(npc).x - 24.0).abs() < 0.2);
    assert_eq!(game.states("lease", game.id("shed_door")).len(), 4 + 3);
    assert!(game.is("shed_door", Flags::ON));
    game.wait_until(4.0, |game| game.sees_wind_up("ada", npc));
}
