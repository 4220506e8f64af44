//! Taking photos, pinning them and marking them.

use bevy::prelude::*;
use oddshift_kit::{
    Id,
    bot::Step,
    client::Print,
    host,
    input::{Look, Verb},
    item::{Item, ItemState},
    journal::Event,
    link::Conditions,
    photo::{Edit, Evidence, MAX_CAPTION_CHARS, MAX_PHOTOS, MAX_STRINGS, Photo, SIZE, Snag},
};

use crate::{
    camera::{picture, shows},
    playtest::{Playtest, assert_near},
};

/// A bare stretch of the proving ground's west wall.
const WALL: Vec3 = Vec3::new(0.15, 1.5, 1.5);

fn state(game: &Playtest, photo: Id) -> ItemState {
    game.seen_by("bo").get::<Item>(photo).unwrap().state
}

fn evidence(game: &Playtest, photo: Id) -> Vec<Evidence> {
    game.seen_by("bo").get::<Photo>(photo).unwrap().evidence.clone()
}

fn logged(game: &Playtest, photo: Id) -> Vec<(&'static str, &str, usize)> {
    let events = game.log.iter().filter_map(|entry| match &entry.event {
        Event::Photo { thing, by, bytes, state } if *thing == photo => {
            Some((*state, &**by, *bytes))
        }
        _ => None,
    });
    events.collect()
}

/// Ada stands at the board, and pins so many photos on it.
fn board_with(count: usize) -> (Playtest, Vec<Id>) {
    let mut game = Playtest::proving_ground();
    let board = game.id("board");
    game.player("ada").go_to("board");
    let photos = (0..count).map(|seed| {
        let photo = game.player("ada").takes(&picture(seed as u64, 1));
        game.player("ada").does(Verb::Pin(Some(board)));
        photo
    });
    let photos = photos.collect();
    (game, photos)
}

fn with_a_note() -> (Playtest, Vec<Evidence>) {
    let mut game = Playtest::proving_ground();
    let thing = game.id("note");
    host::write(game.lobby.host.world_mut(), thing, "a = 12");
    (game, vec![Evidence { thing, text: "a = 12".into() }])
}

#[test]
fn a_photo_is_in_hand_before_its_picture_is_encoded_and_can_be_pinned_meanwhile() {
    let (mut game, jpeg) = (Playtest::proving_ground(), picture(1, 20));
    let shot = game.player("ada").stand_at(1.5, 1.5).client().shoot().unwrap();
    game.wait(0.3);
    let photo = game.client("ada").photo_of(shot).unwrap();
    assert_eq!(state(&game, photo), ItemState::Held { by: game.id("ada") });
    game.player("ada").pins_at(WALL);
    assert_eq!(game.client("bo").print(photo), Print::Coming);

    game.player("ada").client().develop(shot, jpeg.clone());
    assert!(shows(game.client("ada"), photo, &jpeg));
    game.wait(0.5);
    assert!(shows(game.client("bo"), photo, &jpeg) && shows(game.client("ada"), photo, &jpeg));
    let bytes = jpeg.bytes().len();
    assert_eq!(logged(&game, photo), [("taken", "ada", bytes), ("pinned", "ada", bytes)]);
}

#[test]
fn evidence_is_what_was_in_frame_facing_in_sight_and_legible() {
    let (mut game, written) = with_a_note();
    let note = game.scene().position(game.id("note")).unwrap();
    let cases = [
        ("in front", [8.5, 1.5], note, true),
        ("at the edge of the frame", [8.5, 2.0], note + Vec3::X * 1.4, true),
        ("beyond the edge", [8.5, 2.0], note + Vec3::X * 2.4, false),
        ("behind the camera", [8.5, 1.5], note + Vec3::Z * 9.0, false),
        ("too far", [8.5, 6.0], note, false),
        ("edge on", [5.0, 0.6], note, false),
        ("through a wall", [10.9, 2.0], note, false),
    ];
    for (case, [x, z], aim, counts) in cases {
        let photo = game.player("ada").stand_at(x, z).looks_at(aim).takes(&picture(1, 1));
        game.wait(0.2);
        assert_eq!(evidence(&game, photo), if counts { &written[..] } else { &[] }, "{case}");
    }
}

#[test]
fn a_bot_photographs_a_note_as_an_index_card_and_pins_it() {
    let (mut game, written) = with_a_note();
    let (note, on) = (game.id("note"), game.id("board"));
    game.player("ada").carries_out(Step::Photograph(note), |scene| scene.photos().count() == 1);
    let photo = game.id("photo");
    game.player("ada").does(Verb::Slot(2));
    game.player("ada").carries_out(Step::Pin { photo, on }, |scene| scene.pin(photo).is_some());
    game.wait(0.2);
    assert_eq!((game.client("bo").print(photo), evidence(&game, photo)), (Print::Card, written));

    // Another can fetch it from there.
    let on = game.id("table");
    game.player("bo")
        .carries_out(Step::Pin { photo, on }, |scene| scene.pinned_on(on).count() == 1);
    assert_eq!(
        logged(&game, photo),
        [("taken", "ada", 0), ("pinned", "ada", 0), ("pinned", "bo", 0)]
    );
}

#[test]
fn a_full_hand_and_pockets_lose_nothing_and_neither_does_leaving_or_going_down() {
    let mut game = Playtest::proving_ground().with_players(&["cy"]);
    game.player("ada").tap("crowbar");
    let jpegs = [1, 2, 3, 4, 5].map(|seed| picture(seed, 2));
    let photos = jpegs.each_ref().map(|jpeg| game.player("ada").takes(jpeg));
    let own = game.player("cy").takes(&jpegs[0]);
    game.player("cy").does(Verb::Slot(0)).suffers(100.0).wait(1.0);
    assert_eq!(game.state("crowbar").owner(), Some(game.id("ada")));
    game.leave("ada");
    game.wait(3.0);

    for (photo, jpeg) in photos.into_iter().zip(&jpegs).chain([(own, &jpegs[0])]) {
        assert!(matches!(state(&game, photo), ItemState::World(_)));
        assert!(shows(game.client("bo"), photo, jpeg));
    }
    assert!(game.player("cy").client().shoot().is_err());
}

#[test]
fn a_second_photo_within_two_seconds_is_refused_by_the_camera_and_by_the_host() {
    let mut game = Playtest::proving_ground();
    game.player("ada").takes(&picture(1, 1));
    assert_eq!(game.player("ada").client().shoot(), Err(Snag::TooSoon.into()));
    game.player("ada").wait(1.4).does(Verb::Photo(None));
    assert_eq!(game.told("ada"), "The camera is winding on: one photo every 2 seconds");
    game.player("bo").does(Verb::Photo(None));
    game.player("ada").does(Verb::Photo(None));
    assert_eq!(game.seen_by("bo").photos().count(), 3);
}

#[test]
fn a_full_board_is_tidy_the_ninety_seventh_is_refused_and_tearing_up_makes_room() {
    let (mut game, photos) = board_with(MAX_PHOTOS);
    let scene = game.seen_by("bo");
    assert_eq!(scene.pinned_on(game.id("board")).count(), MAX_PHOTOS);
    let board = scene.block(game.id("board")).unwrap();
    let places: Vec<_> =
        photos.iter().map(|id| board.local(scene.hanging(*id).unwrap().at)).collect();
    assert!(
        places[0].x < places[1].x && (places[0].y - places[1].y).abs() < 1e-3 && places[0].y > 0.0
    );
    for (index, a) in places.iter().enumerate() {
        assert!((a.xy().abs() + SIZE / 2.0).cmplt(board.half_size.xy()).all() && a.z < 0.03);
        for b in &places[..index] {
            let apart = (*a - *b).abs();
            assert!(apart.xy().cmpge(SIZE).any() || (index >= 28 && apart.z > 0.0015), "{a} {b}");
        }
    }

    game.player("ada").wait(2.0).does(Verb::Photo(None));
    assert_eq!(game.told("ada"), "Out of film: there are 96 photos. Tear one up to make room");
    assert_eq!(game.player("bo").client().shoot(), Err(Snag::TooMany.into()));
    game.player("ada").edits(Edit::Tear(photos[95])).unwrap();
    assert_eq!(game.client("bo").album().len(), MAX_PHOTOS - 1);
    assert_eq!(logged(&game, photos[95]).last().unwrap().0, "torn");
    game.player("bo").takes(&picture(99, 1));
}

#[test]
fn a_photo_is_pinned_where_it_is_aimed_turned_to_the_surface_and_seen_by_all_at_once() {
    let mut game = Playtest::proving_ground().with_players(&["cy"]);
    let (table, board) = (game.id("table"), game.id("board"));
    let cases = [
        ([1.5, 1.5], WALL, Vec3::X, None),
        ([1.8, 4.0], Vec3::new(0.5, 0.8, 4.3), Vec3::Y, Some(table)),
        ([8.5, 1.5], Vec3::new(9.82, 1.7, 1.2), Vec3::NEG_X, Some(board)),
        ([3.8, 6.5], Vec3::new(3.6, 2.0, 7.85), Vec3::NEG_Z, None),
    ];
    for ([x, z], aim, normal, on) in cases {
        let photo = game.player("ada").stand_at(x, z).takes(&picture(1, 1));
        game.player("ada").looks_at(aim).controls().verbs.push_back(Verb::Pin(None));
        game.wait_until(0.3, |game| game.seen_by("bo").pin(photo).is_some());
        let spot = game.seen_by("bo").hanging(photo).unwrap();
        assert_eq!(game.seen_by("cy").hanging(photo), Some(spot));
        assert_eq!(game.seen_by("cy").pin(photo).unwrap().on, on);
        assert_near!(spot.at.distance(aim), 0.0, 0.04);
        assert_near!((spot.at - aim).dot(normal), 0.007, 0.002);
        assert_near!((spot.turned * Vec3::Y).distance(normal), 0.0, 1e-3);
        assert!(normal == Vec3::Y || (spot.turned * Vec3::NEG_Z).y > 0.999, "it is upright");
    }
}

#[test]
fn pinning_is_refused_with_no_photo_or_nothing_in_reach_and_keeps_out_of_corners() {
    let mut game = Playtest::proving_ground();
    game.player("ada").stand_at(5.0, 4.0).pins_at(WALL);
    assert_eq!(game.told("ada"), "No photo is in hand");
    let (photo, board) = (game.player("ada").takes(&picture(1, 1)), game.id("board"));
    for aim in [WALL, Vec3::new(5.0, 0.0, 3.0)] {
        game.player("ada").pins_at(aim);
        assert_eq!(game.told("ada"), "Nothing within reach to pin it on");
    }
    game.player("ada").does(Verb::Pin(Some(board)));
    assert_eq!(game.told("ada"), "Too far away");

    game.player("ada").stand_at(1.0, 6.8).pins_at(Vec3::new(0.15, 0.05, 7.8));
    let at = game.seen_by("bo").hanging(photo).unwrap().at;
    assert!(at.z + SIZE.x / 2.0 < 7.851 && at.y > SIZE.y / 2.0, "{at}");
}

#[test]
fn the_last_photo_pinned_is_on_top_and_moving_them_about_does_not_grow_the_pile() {
    let mut game = Playtest::proving_ground();
    game.player("ada").stand_at(1.3, 1.5);
    let photos = [0.0, 0.2].map(|along| {
        let photo = game.player("ada").takes(&picture(1, 1));
        game.player("ada").pins_at(WALL + Vec3::Z * along).wait(1.0);
        photo
    });
    for turn in 0..6 {
        let (under, over) = (photos[turn % 2], photos[1 - turn % 2]);
        let at = |game: &Playtest, photo| game.seen_by("bo").hanging(photo).unwrap().at;
        let (low, high) = (at(&game, under), at(&game, over));
        assert!(low.x + 0.0015 < high.x && high.x < WALL.x + 0.012, "{low} {high}");

        // The crosshair picks whichever shows there.
        let (mut ada, aimed_at) = (game.player("ada"), |client: &oddshift_kit::Client| {
            client.view().and_then(|(scene, me)| scene.aimed_at(me, client.controls.look))
        });
        assert_eq!(aimed_at(ada.looks_at(low.midpoint(high)).client()), Some(over));
        assert_eq!(aimed_at(ada.looks_at(low).client()), Some(under));
        (ada.controls().target, ada.controls().using) = (Some(under), true);
        ada.wait(1.0).release().pins_at(low).wait(1.0);
    }
}

#[test]
fn a_photo_on_a_door_is_out_of_reach_from_behind_it_and_falls_when_it_opens() {
    let mut game = Playtest::proving_ground();
    game.player("bo").stand_at(11.0, 2.5).tap("door");
    let photo = game.player("ada").stand_at(8.8, 4.0).takes(&picture(1, 1));
    game.player("ada").pins_at(Vec3::new(10.0, 1.2, 4.3));
    assert_eq!(game.seen_by("bo").pin(photo).unwrap().on, Some(game.id("door")));
    assert_eq!(game.player("bo").edits(Edit::Tear(photo)), Err("Out of sight".into()));
    game.player("ada").edits(Edit::Caption(photo, "Keep out".into())).unwrap();

    game.player("bo").tap("door").wait(2.0);
    let ItemState::World(spot) = state(&game, photo) else { panic!("it hangs in the air") };
    assert!(spot.at.y < 0.3 && game.seen_by("bo").pin(photo).is_none());
}

#[test]
fn a_caption_is_one_bounded_line_of_plain_text_written_within_reach() {
    let (mut game, photos) = board_with(1);
    let caption = |text: &str| Edit::Caption(photos[0], text.into());
    game.player("ada").edits(caption("  Left\n\thanded\u{1b}\u{202e}?\0 ")).unwrap();
    assert_eq!(game.seen_by("bo").caption(photos[0]), "Left handed?");
    game.player("ada").edits(caption(&"é".repeat(5000))).unwrap();
    assert_eq!(game.seen_by("bo").caption(photos[0]), "é".repeat(MAX_CAPTION_CHARS));

    assert_eq!(game.player("bo").edits(caption("Mine")), Err("Too far away".into()));
    let crowbar = game.id("crowbar");
    assert_eq!(game.player("bo").edits(Edit::Tear(crowbar)), Err("That is not a photo".into()));
}

#[test]
fn of_two_who_tear_up_one_photo_on_one_tick_the_second_is_told_that_it_is_gone() {
    let (mut game, photos) = board_with(1);
    game.player("bo").go_to("board");
    for name in ["ada", "bo"] {
        game.player(name).client().edit(Edit::Tear(photos[0])).unwrap();
    }
    game.wait(0.3);
    assert_eq!([game.told("ada"), game.told("bo")].concat(), "It is gone");
}

#[test]
fn string_joins_pinned_photos_follows_one_that_is_moved_and_goes_with_one_that_is_torn() {
    let (mut game, photos) = board_with(MAX_STRINGS + 2);
    let (a, b, c) = (photos[3], photos[4], photos[5]);
    let strings = |game: &Playtest| game.seen_by("bo").strings().collect::<Vec<_>>();
    for edit in
        [Edit::Tie(a, b), Edit::Tie(b, a), Edit::Tie(c, a), Edit::Tie(b, c), Edit::Untie(c, b)]
    {
        game.player("ada").edits(edit).unwrap();
    }
    assert_eq!(strings(&game), [(a, b), (a, c)]);

    let mut ada = game.player("ada");
    (ada.controls().target, ada.controls().using) = (Some(b), true);
    let unpinned = ada.wait(0.5).release().edits(Edit::Tie(b, c));
    assert_eq!(unpinned, Err("String goes between two pinned photos".into()));
    assert_eq!(strings(&game), [(a, c)]);
    let board = game.id("board");
    game.player("ada").does(Verb::Pin(Some(board))).edits(Edit::Tear(c)).unwrap();
    assert_eq!((strings(&game), game.seen_by("bo").tied_to(a)), (vec![(a, b)], &[b][..]));

    let last = game.player("ada").takes(&picture(99, 1));
    game.player("ada").does(Verb::Pin(Some(board)));
    for other in photos.into_iter().filter(|other| ![a, c].contains(other)) {
        game.player("ada").edits(Edit::Tie(a, other)).unwrap();
    }
    let refused = game.player("ada").edits(Edit::Tie(last, a));
    assert_eq!(refused, Err("A pin holds 12 strings and no more".into()));
}

#[test]
fn a_player_hides_another_s_photos_for_themselves_alone() {
    let (mut game, photos) = board_with(1);
    let jpeg = picture(0, 1);
    game.player("bo").client().hide_photos_of("ada", true);
    assert_eq!(game.client("bo").print(photos[0]), Print::Hidden);
    assert_eq!(game.client("bo").picture(&jpeg.hash()), None);
    assert!(shows(game.client("ada"), photos[0], &jpeg));
    game.player("bo").client().hide_photos_of("ada", false);
    assert!(shows(game.client("bo"), photos[0], &jpeg));
}

#[test]
fn a_pin_made_on_the_move_lands_where_it_was_aimed_and_is_seen_in_little_over_a_round_trip() {
    let link = Conditions { round_trip_ms: 150.0, ..default() };
    let mut game = Playtest::proving_ground().over(link).with_players(&["cy", "di"]);
    let photo = game.player("cy").stand_at(1.2, 7.0).takes(&picture(1, 1));
    let mut cy = game.player("cy");
    (cy.controls().look, cy.controls().walk) = (Look::along(Vec3::NEG_X), Vec2::X);
    // Lost packets leave the host with input in hand, which a pin does not wait behind.
    cy.loses_packets(2).wait(0.4).controls().verbs.push_back(Verb::Pin(None));
    game.tick();
    let aimed = game.seen_by("cy").body(game.id("cy")).feet.z;
    game.wait_until(0.22, |game| game.seen_by("di").pin(photo).is_some());
    assert_near!(game.seen_by("di").hanging(photo).unwrap().at.z, aimed, 0.005);
    game.wait(1.0);
    assert_eq!((game.client("cy").corrections().over_5_cm, game.told("cy")), (0, String::new()));
}
