//! What must hold of every shift that the game has: joining late, resuming and handing over.

use oddshift_game::{Connection, Lobby, Setup, load_content};
use oddshift_kit::{
    Id, Scene,
    dice::{Dice, dice},
    link::Ending,
    photo::{Jpeg, Markings},
    report::Report,
    save::Checkpoint,
    stage::Outcome,
};
use rand::RngExt;

use crate::{
    camera::{self, shows},
    crew::Crew,
    playtest::CONTENT,
};

/// A lobby for each built-in shift that starts it when three have joined, and dice for the test.
fn each_shift() -> impl Iterator<Item = (Lobby, Dice)> {
    let built_in = load_content(None).unwrap();
    let shifts: Vec<_> = built_in
        .levels
        .iter()
        .filter(|level| !level.is_lobby)
        .map(|level| level.id.clone())
        .collect();
    assert!(!shifts.is_empty());
    shifts.into_iter().map(|id| {
        let setup = Setup {
            shift: CONTENT.level(&id),
            players: 3,
            seed: 11,
            bots: Some(0),
            ..Setup::default()
        };
        (Lobby::new(CONTENT.clone(), setup), dice(1, &id))
    })
}

/// Three on a dedicated host, and a photo that one of them has pinned.
fn served(lobby: Lobby) -> (Crew, (Id, Jpeg)) {
    let mut crew = Crew::default();
    crew.serve(lobby);
    for name in ["ada", "bo", "cy"] {
        assert_eq!(crew.join(name, "dedicated"), Connection::Playing);
    }
    let photo = pinned_by(&mut crew, "ada");
    (crew, photo)
}

fn pinned_by(crew: &mut Crew, name: &str) -> (Id, Jpeg) {
    crew.wait_until(2.0, |crew| {
        crew.members[name].client.view().is_some_and(|(scene, _)| !scene.level.is_lobby)
    });
    let jpeg = camera::picture(1, 20);
    (crew.pins_a_photo(name, &jpeg), jpeg)
}

fn all_see(crew: &Crew, (photo, jpeg): &(Id, Jpeg)) -> bool {
    crew.members.values().all(|member| shows(&member.client, *photo, jpeg))
}

/// The discrete state that a scene shows.
fn picture(scene: &Scene) -> Vec<String> {
    let things = scene.things().map(|(id, _)| {
        format!("{id} {:?} {:?} {:?}", scene.flags(id), scene.lease(id), scene.turn(id))
    });
    let items = scene.items().map(|(id, item)| format!("{id} {item:?}"));
    let photos = scene.photos().map(|(id, photo)| {
        format!("{id} {photo:?} {:?} {:?}", scene.pin(id), scene.get::<Markings>(id))
    });
    let players =
        scene.players().map(|(id, player)| format!("{id} {player:?} {}", scene.is_standing(id)));
    let script = &scene.level.script;
    let signals = (0..script.signals.len()).map(|signal| scene.signal(signal).to_string());
    let meters = (0..script.meters.len()).map(|meter| scene.meter(meter).to_string());
    things.chain(items).chain(photos).chain(players).chain(signals).chain(meters).collect()
}

fn assert_is_won(crew: &mut Crew, name: &str) {
    crew.wait_until(900.0, |crew| {
        crew.members[name].client.view().is_some_and(|(scene, _)| scene.stage.ended.is_some())
    });
    let seen = crew.seen_by(name);
    assert_eq!(
        seen.stage.ended.unwrap().0,
        Outcome::Won,
        "{:?}",
        seen.get::<Report>(seen.stage_id)
    );
}

#[test]
fn a_late_joiner_is_in_within_a_second_and_a_half_and_sees_what_the_others_see() {
    for (lobby, mut dice) in each_shift() {
        let (mut crew, photo) = served(lobby);
        for name in ["di", "ed", "flo", "gus"] {
            crew.wait(dice.random_range(5.0..25.0));
            let before = crew.dedicated.as_ref().unwrap().host.scene().now;
            assert_eq!(crew.join(name, "dedicated"), Connection::Playing);
            assert!(crew.dedicated.as_ref().unwrap().host.scene().now - before < 90);

            // The bots play on, so the two are compared at a moment when nothing is on its way.
            crew.wait_until(2.0, |crew| {
                let truth = picture(&crew.dedicated.as_ref().unwrap().host.scene());
                picture(&crew.seen_by(name)) == truth && picture(&crew.seen_by("ada")) == truth
            });
            crew.wait_until(2.0, |crew| all_see(crew, &photo));
        }
    }
}

#[test]
fn saving_and_resuming_at_random_ticks_keeps_all_state_and_the_shift_is_still_won() {
    for (lobby, mut dice) in each_shift() {
        let (mut crew, photo) = served(lobby);
        for _ in 0..12 {
            crew.wait(dice.random_range(2.0..20.0));
            let mut old = crew.dedicated.take().unwrap();
            let (shown, saved) = (picture(&old.host.scene()), old.host.checkpoint());
            let stored: Checkpoint =
                serde_json::from_str(&serde_json::to_string(&saved).unwrap()).unwrap();
            let mut resumed = Lobby::resume(CONTENT.clone(), &stored).unwrap();
            resumed.host.add_pictures(old.host.album());

            let again = resumed.host.checkpoint();
            assert_eq!((&again.entities, &again.resources), (&saved.entities, &saved.resources));
            assert_eq!(picture(&resumed.host.scene()), shown);
            old.host.close(&Ending::Lost);
            crew.serve(resumed);
        }
        crew.wait(2.0);
        assert_eq!(crew.seen_by("ada").crew(), 3);
        assert!(all_see(&crew, &photo));
        assert_is_won(&mut crew, "ada");
    }
}

#[test]
fn a_hand_over_keeps_all_state_takes_under_five_seconds_and_the_shift_is_still_won() {
    for (lobby, mut dice) in each_shift() {
        let mut crew = Crew::default();
        crew.host("ada", lobby);
        // Three are left at the end. The murderer downs both of two bots in about one shift in ten.
        for name in ["bo", "cy", "di", "ed", "flo"] {
            crew.join(name, "ada");
        }
        let photo = pinned_by(&mut crew, "ada");
        for _ in 0..3 {
            crew.wait(dice.random_range(10.0..30.0));
            let hosts = |crew: &Crew| {
                crew.members
                    .iter()
                    .find(|(_, member)| {
                        member.session.lobby().is_some_and(|lobby| !lobby.is_closed())
                    })
                    .map(|(name, _)| name.clone())
            };
            let old = hosts(&crew).unwrap();
            crew.leave(&old);
            let mut took = crew
                .wait_until(5.0, |crew| crew.connection(&old) == Connection::Ended(Ending::Left));
            let handed =
                picture(&crew.members.remove(&old).unwrap().session.lobby().unwrap().host.scene());

            took += crew.wait_until(1.0, |crew| hosts(crew).is_some());
            let new = hosts(&crew).unwrap();
            assert_eq!(picture(&crew.members[&new].session.lobby().unwrap().host.scene()), handed);
            took += crew.wait_until(5.0, |crew| {
                crew.members.keys().all(|name| crew.connection(name) == Connection::Playing)
            });
            assert!(
                took < 5.0
                    && crew
                        .members
                        .values()
                        .all(|member| member.session.ticket() == Some(new.clone()))
            );
            assert_eq!(crew.seen_by(&new).crew(), crew.members.len());
            assert!(all_see(&crew, &photo));
        }
        let last = crew.members.keys().next().unwrap().clone();
        assert_is_won(&mut crew, &last);
    }
}
