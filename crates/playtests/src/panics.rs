//! A host that panics.

use bevy::prelude::*;
use oddshift_game::{Connection, Lobby, Pace, Session, Setup, Temp, saves::SaveFolder};
use oddshift_kit::{
    Scene,
    client::{Introduction, Status},
    clock::ticks,
    host::{HostTick, Tally},
    link::Ending,
    stage::Notice,
};

use crate::{crew::Crew, playtest::CONTENT};

/// Its next tick gets as far as running up a debt.
fn doom(lobby: &mut Lobby) {
    let fault = |mut tally: ResMut<Tally>| -> () {
        tally.0.fill(99.0);
        panic!("on purpose");
    };
    lobby.host.world_mut().resource_mut::<Schedules>().add_systems(HostTick, fault);
}

fn is_told(scene: &Scene) -> bool {
    let notice = scene.get::<Notice>(scene.stage_id).and_then(|notice| notice.0.as_ref());
    notice.is_some_and(|(words, _)| words.contains("last checkpoint"))
}

fn served(shift: &str) -> Crew {
    let (mut crew, shift) = (Crew::default(), CONTENT.level(shift));
    crew.serve(Lobby::new(
        CONTENT.clone(),
        Setup { shift, players: 3, bots: Some(1), ..default() },
    ));
    for name in ["ada", "bo"] {
        crew.join(name, "dedicated");
    }
    crew
}

fn lobby(crew: &mut Crew) -> &mut Lobby {
    crew.dedicated.as_mut().unwrap()
}

fn panics(crew: &mut Crew) {
    doom(lobby(crew));
    lobby(crew).tick_or_recover();
}

#[test]
fn after_a_panic_the_crew_is_told_and_plays_on_from_the_last_checkpoint() {
    let mut crew = served("reactor");
    lobby(&mut crew).tick_or_recover();
    crew.wait(22.0);
    let (before, ada) =
        (crew.seen_by("ada").seconds(), crew.members["ada"].client.view().unwrap().1);
    panics(&mut crew);
    assert!((before - 4.2..before).contains(&lobby(&mut crew).host.scene().seconds()));

    crew.wait(2.0);
    for name in ["ada", "bo"] {
        let seen = crew.seen_by(name);
        assert_eq!((crew.connection(name), seen.crew()), (Connection::Playing, 3));
        assert!(is_told(&seen) && seen.meter(seen.level.meter("heat").unwrap()) < 50);
    }
    assert_eq!(crew.members["ada"].client.view().unwrap().1, ada);
}

#[test]
fn a_panic_does_not_undo_a_removal_that_came_after_the_last_regular_checkpoint() {
    let mut crew = served("proving_ground");
    lobby(&mut crew).tick_or_recover();
    let bo = crew.members["bo"].client.view().unwrap().1;
    lobby(&mut crew).remove(bo);
    panics(&mut crew);
    assert_eq!(crew.join("bo", "dedicated"), Connection::Ended(Ending::Removed));
}

#[test]
fn a_host_that_keeps_panicking_closes_says_so_and_leaves_a_sound_save() {
    let (mut crew, folder) = (served("proving_ground"), tempfile::tempdir().unwrap());
    lobby(&mut crew).save_in(SaveFolder::open(folder.path()).unwrap()).unwrap();
    for wait in [61.0, 2.0, 2.0, 0.1] {
        assert!(!lobby(&mut crew).is_closed());
        panics(&mut crew);
        crew.wait(wait);
    }
    assert_eq!(crew.connection("ada"), Connection::Ended(Ending::Crashed));

    crew.dedicated = None;
    let saved = SaveFolder::open(folder.path()).unwrap().read().unwrap().unwrap().save.game;
    let resumed = Lobby::resume(CONTENT.clone(), &saved).unwrap();
    assert_eq!(resumed.host.world().resource::<Tally>().0, [0.0]);
}

#[test]
fn a_player_whose_own_host_thread_panics_is_told_and_plays_on() {
    let network =
        std::sync::Arc::new(oddshift_game::storm::Exchange::default().phone("ada", default(), 1));
    // With a log, a lobby runs on a thread whatever its network.
    let folder = tempfile::tempdir().unwrap();
    let log = oddshift_game::EventLog::open(&folder.path().join("log"), false).unwrap();
    let temp =
        Temp { content: CONTENT.clone(), who: Introduction::person("ada"), network, home: None };
    let (mut session, mut client) =
        Session::host(temp, Lobby::new(CONTENT.clone(), default()), Some(log));
    let (mut pace, mut is_doomed) = (Pace::start(), false);
    let is_back = (0..ticks(60.0)).any(|_| {
        pace.wait();
        client.tick();
        session.tick(&mut client);
        if client.view().is_some() && !std::mem::replace(&mut is_doomed, true) {
            doom(&mut session.lobby().unwrap());
        }
        client.view().is_some_and(|(scene, _)| is_told(&scene))
    });
    assert!(is_back && *session.connection() == Connection::Playing);
}

#[test]
fn a_host_s_own_player_gets_back_in_if_the_panic_took_their_link_with_it() {
    let mut crew = Crew::default();
    crew.host("ada", Lobby::new(CONTENT.clone(), default()));
    crew.wait(1.0);
    crew.members.get_mut("ada").unwrap().client.close(Ending::Lost);
    crew.wait(1.0);
    let status = crew.members["ada"].client.status();
    assert_eq!((crew.connection("ada"), status), (Connection::Playing, Status::Playing));
}
