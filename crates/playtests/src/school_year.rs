//! The school as a whole: the Principal, the report card, and crews of bots.

use bevy::prelude::*;
use oddshift_game::sim::{Sim, Trial};
use oddshift_kit::{
    Id, content::Difficulty, host::Tally, id::ById, journal::Event, npc::Npc, report::Report,
    stage::Flags,
};
use oddshift_school::questions::Subject;

use crate::{
    playtest::{CONTENT, Playtest, trial},
    school::{answer_rightly, answer_wrongly, in_maths, is_so, marked, read_out},
};

/// Leaves the NPCs of a post with this share of their health, as a fight might have.
fn beat(game: &mut Playtest, post: &str, health: f32) {
    let scene = game.scene();
    let posted: Vec<(Id, Npc)> =
        scene.posted(scene.level.post(post).unwrap()).map(|(id, npc)| (id, *npc)).collect();
    assert!(!posted.is_empty(), "nobody is at {post}");
    for (id, npc) in posted {
        game.lobby.host.world_mut().set(id, Npc { health, ..npc });
    }
    game.wait(0.5);
}

fn hand_in_every_pass(game: &mut Playtest) {
    for subject in Subject::ALL {
        let slot = game.id(&format!("{}_pass", subject.id()));
        game.lobby.host.world_mut().set(slot, Flags::ON);
    }
    game.wait(2.0);
}

fn ring_the_last_bell(game: &mut Playtest) {
    let clock = game.scene().level.meter("minutes_left").unwrap();
    game.lobby.host.world_mut().resource_mut::<Tally>().0[clock] = 0.0;
    game.wait(1.0);
}

fn card(game: &Playtest, label: &str) -> String {
    let scene = game.seen_by("bo");
    let report = scene.get::<Report>(scene.stage_id).unwrap();
    report.story.iter().find(|line| line.label == label).unwrap().text.clone()
}

#[test]
fn the_staff_are_as_tough_as_the_crew_is_large() {
    let health = |id: &str, crew| {
        CONTENT
            .npcs
            .iter()
            .find(|kind| kind.id == id)
            .unwrap()
            .full_health(Difficulty::Normal, crew)
            .unwrap()
    };
    assert_eq!([1, 8].map(|crew| health("school_monitor", crew)), [40.0, 40.0]);
    assert_eq!([1, 4].map(|crew| health("school_principal", crew)), [400.0, 1000.0]);
    for subject in Subject::ALL {
        assert_eq!(
            [1, 4].map(|crew| health(&format!("school_{}_teacher", subject.id()), crew)),
            [150.0, 375.0]
        );
    }
}

#[test]
fn between_his_phases_the_principal_rests_and_asks_again_what_was_missed() {
    let mut game = in_maths();
    for right in [false, true, false] {
        read_out(&mut game, "maths");
        if right {
            answer_rightly(&mut game, "maths");
        } else {
            answer_wrongly(&mut game, "maths");
            beat(&mut game, "maths_let_in", 0.0);
        }
    }
    hand_in_every_pass(&mut game);
    assert!(game.is("office_door", Flags::ON) && !game.is("exam_board", Flags::ON));

    for health in [0.6, 0.3] {
        beat(&mut game, "principal", health);
        for _ in 0..2 {
            let scene = game.scene();
            let (principal, _) =
                scene.posted(scene.level.post("principal").unwrap()).next().unwrap();
            assert!(!scene.can_be_harmed(principal));
            read_out(&mut game, "exam");
            answer_rightly(&mut game, "exam");
        }
        game.wait_until(4.0, |game| !is_so(&game.scene(), "exam_test"));
    }
    beat(&mut game, "principal", 0.0);

    let families: Vec<_> = marked(&game).into_iter().map(|(family, _)| family).collect();
    assert_eq!([&families[3], &families[4]], [&families[0], &families[2]]);
    assert!(
        families[5] != families[6]
            && families[5..].iter().all(|family| !families[..5].contains(family))
    );
    assert!(is_so(&game.scene(), "graduated") && card(&game, "Conduct").starts_with("A."));
}

#[test]
fn a_wrong_answer_and_a_return_at_the_entrance_each_cost_a_grade_and_the_last_bell_loses() {
    let mut game = in_maths();
    answer_wrongly(&mut game, "maths");
    beat(&mut game, "maths_let_in", 0.0);
    for _ in 0..3 {
        read_out(&mut game, "maths");
        answer_rightly(&mut game, "maths");
    }
    game.player("ada").go_to("lost_desk").suffers(100.0).wait(46.0);
    ring_the_last_bell(&mut game);

    assert_eq!(card(&game, "Maths"), "B. 3 of 4 right. Knocked down: 0.");
    assert!(card(&game, "Science").starts_with("F.") && card(&game, "Conduct").starts_with("B."));
    assert!(card(&game, "The Principal").contains("next year"));
    assert!(!game.scene().get::<Report>(game.scene().stage_id).unwrap().won);
}

#[test]
fn crews_of_bots_win_with_every_answer_right_and_always_have_something_to_do() {
    for (crew, seed) in [(2, 1), (4, 2), (8, 3)] {
        let (mut sim, mut log) =
            (Sim::new(CONTENT.clone(), trial("school", crew, seed)), Vec::new());
        let report = loop {
            sim.tick();
            log.extend(sim.lobby.host.take_entries().into_iter().map(|entry| entry.event));
            assert_eq!(sim.lobby.host.violations(), Vec::<String>::new());
            let scene = sim.lobby.host.scene();
            if let Some(report) = scene.get::<Report>(scene.stage_id) {
                break report.clone();
            }
            if !scene.level.is_lobby && scene.now.is_multiple_of(30) {
                // Someone has been to the nurse, or the Principal's door is open.
                let is_finale = is_so(&scene, "patch_up") || is_so(&scene, "passes");
                let least = if crew >= 3 && !is_finale { 2 } else { 1 };
                assert!(
                    scene.open_objectives().count() >= least,
                    "crew {crew} at {}",
                    scene.seconds()
                );
            }
        };
        assert!(
            report.won && report.mistakes == 0 && report.story.len() == 6,
            "crew {crew}: {report:?}"
        );
        let count = |wanted: fn(&Event) -> bool| log.iter().filter(|event| wanted(event)).count();
        assert_eq!(
            count(|event| matches!(event, Event::Mark { kind: "right_answer", .. })),
            2 * 3 + 2 * 2
        );
        assert!(count(|event| matches!(event, Event::Attack { kind: "ranged", .. })) > 0);
        assert!(count(|event| matches!(event, Event::Attack { kind: "full_melee", .. })) > 0);
    }
}

#[test]
fn idle_bots_lose_at_the_last_bell() {
    let idle = Sim::new(CONTENT.clone(), Trial { idle: true, ..trial("school", 2, 1) });
    let Ok(played) = idle.play(|_| Ok::<_, std::convert::Infallible>(()));
    assert!(
        played.outcome() == "lost" && (played.shift_seconds - 35.0 * 60.0).abs() < 5.0,
        "{played:?}"
    );
}
