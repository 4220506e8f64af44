//! What a player cannot do, whatever their client sends.

use std::sync::{Arc, Mutex};

use bevy::prelude::*;
use oddshift_kit::{
    Client, Id,
    call::{Call, Calling, Errand, Job},
    client::{Introduction, Status},
    host::write,
    input::{Look, Verb},
    item::ItemState,
    link::{Ending, PeerKey},
    photo::{Edit, Photo},
    readout::{Reading, Shown},
    stage::Flags,
};

use crate::{
    forgery::{Changed, REPLICON, bytes, to_host},
    playtest::{CONTENT, Playtest},
    tap::recorded,
};

#[test]
fn a_fast_clock_and_an_overlong_stride_give_no_speed() {
    let mut game = Playtest::yard();
    let forger = game.with_eve(Changed::Client);
    let feet = |game: &Playtest| game.scene().body(game.id("eve")).feet;
    game.player("eve").stand_at(0.8, 5.0).wait(2.0);
    let (start, controls) = (feet(&game), game.player("eve").controls().clone());
    *game.player("eve").controls() =
        oddshift_kit::input::Controls { look: Look::along(Vec3::X), walk: Vec2::Y, ..controls };
    for _ in 0..120 {
        (0..4).for_each(|_| game.player("eve").client().tick());
        game.tick();
    }
    // A walk is 3 m/s. A few ticks are owed from joining.
    assert!((5.0..7.0).contains(&feet(&game).distance(start)), "{}", feet(&game));

    // Backward and to the left, each by more than a stick can, for 255 ticks at a time.
    let (start, stride) = (feet(&game), ([-128i8; 2], [0u8; 3], 0u8, None::<Id>, None::<Verb>));
    for tick in 1..=60u32 {
        forger.adds(1, (to_host::INPUTS, 100_000 + 255 * tick, vec![(255u8, stride)]));
        game.tick();
    }
    assert!((2.0..3.1).contains(&feet(&game).distance(start)), "{}", feet(&game));
}

#[test]
fn nothing_is_used_or_taken_through_a_wall_or_from_afar() {
    let mut game = Playtest::proving_ground();
    game.player("ada").stand_at(9.4, 3.0);
    let panel = game.scene().block(game.id("back_panel")).unwrap();
    assert!(panel.reach_from(game.scene().body(game.id("ada")).feet) < *game.scene().rules.reach);
    for target in ["back_panel", "lever", "crowbar"] {
        game.player("ada").hold(target, 1.0).wait(0.2);
        assert_eq!(game.states("lease", game.id(target)), [""; 0], "{target}");
    }
    assert_eq!(game.state("crowbar").owner(), None);
}

#[test]
fn a_tool_works_only_in_the_hand_of_whoever_uses_it() {
    let mut game = Playtest::proving_ground();
    game.player("bo").tap("crowbar").go_to("pipe");
    game.player("ada").go_to("pipe").hold("pipe", 6.0).wait(0.2).hold("crowbar", 0.5);
    for verb in [Verb::Drop, Verb::Throw, Verb::Slot(0), Verb::Slot(255), Verb::Pin(None)] {
        game.player("ada").does(verb);
    }
    assert_eq!(game.state("crowbar"), ItemState::Held { by: game.id("bo") });

    game.player("bo").does(Verb::Slot(0)).hold("pipe", 6.0);
    assert!(game.is("pipe", Flags::BROKEN));
    game.player("bo").does(Verb::Slot(0)).hold("pipe", 6.0);
    assert!(!game.is("pipe", Flags::BROKEN));
}

#[test]
fn a_photo_in_anothers_hand_cannot_be_marked_or_torn() {
    let mut game = Playtest::proving_ground();
    let forger = game.with_eve(Changed::Client);
    game.player("ada").does(Verb::Photo(None));
    game.player("eve").does(Verb::Photo(None));
    let photos = ["ada", "eve"].map(|name| game.scene().hand(game.id(name)).unwrap());
    for photo in photos {
        forger.adds(1, (to_host::EDIT, Edit::Caption(photo, "mine\x1b".repeat(100))));
    }
    forger.adds(1, (to_host::EDIT, Edit::Tear(photos[0])));
    game.wait(0.5);
    assert_eq!(photos.map(|photo| game.seen_by("bo").caption(photo)), ["", &"mine".repeat(15)]);
    assert!(game.scene().get::<Photo>(photos[0]).is_some());
}

#[test]
fn nobody_speaks_under_anothers_name_or_gets_their_character() {
    for name in ["ada", "ada\u{200e}", "a\u{200b}da", "\u{3164}ada \u{fe0f}"] {
        let mut game = Playtest::office();
        let link = game.lobby.connect(PeerKey::named("eve"), default());
        game.seat("eve", Client::new(CONTENT.clone(), link, Introduction::person(name)));
        game.player("eve").client().say("It is me").unwrap();
        game.wait(0.3);
        let line = game.client("bo").chat().last().unwrap();
        assert!(line.by.ends_with(" 2") && line.seat == 2, "{line:?}");
        assert_ne!(game.client("eve").view().unwrap().1, game.client("ada").view().unwrap().1);
    }
    for name in ["director\u{200b}", "\u{200b}", "\x1b[2J", &"a".repeat(25)] {
        let status = Playtest::office().try_join(CONTENT.clone(), Introduction::person(name));
        assert!(matches!(status, Status::Ended(Ending::BadName(_))), "{name:?}");
    }
}

#[test]
fn no_call_or_photo_gets_a_secret_out_of_sight_until_one_who_can_read_it_shares_it() {
    const SECRET: &str = "the code is 4711";
    let (mut game, received) = (Playtest::office(), Arc::<Mutex<Vec<u8>>>::default());
    let link = recorded(game.lobby.connect(PeerKey::named("eve"), default()), received.clone());
    game.seat("eve", Client::new(CONTENT.clone(), link, Introduction::person("eve")));
    let seed = 0x1234_5678_9abc_def0u64;
    let mut game = game.starting("yard", seed);
    let has = |secret: &[u8]| received.lock().unwrap().windows(secret.len()).any(|it| it == secret);
    game.player("eve").stand_at(11.0, 11.0);
    let note = game.id("note");
    write(game.lobby.host.world_mut(), note, SECRET);
    game.player("ada").go_to("note");
    assert_eq!(game.seen_by("ada").known(note), Some(SECRET));

    let fact = Call::Fact(Reading { readout: 0, round: 0, shows: Shown::Cue(0) });
    for call in [Call::Point(note), Call::Quote(note), Call::Describe(note), fact] {
        game.player("eve").client().call(call);
        game.wait(0.3);
    }
    let at = game.scene().position(note).unwrap();
    game.player("eve").looks_at(at).does(Verb::Photo(None)).wait(0.5);
    assert!(!has(SECRET.as_bytes()) && !has(&bytes(seed)) && !has(&seed.to_le_bytes()));

    game.player("ada").looks_at(at).does(Verb::Photo(None)).wait(0.5);
    assert!(has(SECRET.as_bytes()));
}

#[test]
fn numbers_that_are_none_and_ids_that_name_nothing_are_refused_and_reach_nobody() {
    let mut game = Playtest::proving_ground();
    let forger = game.with_eve(Changed::Client);
    let (eve, entries) = (game.id("eve"), game.log.len());
    let mut assert_refused = |act: &dyn Fn(&mut Client)| {
        act(game.player("eve").client());
        game.wait(0.6);
        let seen = game.seen_by("bo");
        assert_eq!((seen.get(eve), seen.get(eve)), (Some(&Calling(None)), Some(&Errand(None))));
    };
    for number in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX] {
        assert_refused(&|client| client.call(Call::Spot(vec2(number, 1.0))));
        assert_refused(&|client| client.controls.look = Look { yaw: number, pitch: number });
    }
    assert_refused(&|client| client.announce(Some(Job::Answer(eve, u32::MAX))));
    assert_refused(&|client| client.announce(Some(Job::Objective(u16::MAX))));
    for id in [0, 99_999, u32::MAX].map(Id) {
        for call in [Call::Point(id), Call::Quote(id), Call::Describe(id)] {
            assert_refused(&|client| client.call(call));
        }
        assert_refused(&|client| client.announce(Some(Job::Repair(id))));
        assert_refused(&|client| {
            client.controls.verbs.extend([Verb::Swing(Some(id)), Verb::Pin(Some(id))]);
            (client.controls.target, client.controls.using) = (Some(id), true);
            for edit in [Edit::Tear(id), Edit::Tie(id, eve), Edit::Caption(id, "x".into())] {
                forger.adds(1, (to_host::EDIT, edit));
            }
        });
    }
    let is_position = |entry: &&oddshift_kit::journal::Entry| entry.json().contains("position");
    assert_eq!(game.log[entries..].iter().find(|entry| !is_position(entry)), None);
    game.assert_the_others_play_on();
}

#[test]
fn a_frame_or_a_channel_that_there_is_not_ends_only_that_link() {
    let mut game = Playtest::proving_ground();
    game.with_eve(Changed::Client).adds(1, 99u8);
    game.assert_eve_is_cut_off(Ending::Garbled);
    game.with_eve(Changed::Client).adds(1, (REPLICON, 9u8, "ack"));
    game.assert_eve_is_cut_off(Ending::Garbled);
}
