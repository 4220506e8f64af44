//! How the pictures of photos travel, and how they outlast links, shifts, hosts and processes.

use std::{
    fs,
    path::Path,
    sync::{Arc, Mutex},
};

use bevy::prelude::*;
use oddshift_game::{Connection, HostOptions, Lobby, Opened, load_with, saves::SaveFolder};
use oddshift_kit::{
    Client, Content, Id,
    client::{Introduction, Print},
    content::Pack,
    host::{self, report_mut},
    input::Verb,
    link::{Bytes, Conditions, Ending, Lane, Link, MAX_MESSAGE_BYTES, PeerKey},
    photo::{Edit, Jpeg, MAX_PHOTOS},
    report::{Line, Report},
};

use crate::{
    camera::{picture, shows},
    crew::Crew,
    playtest::{BAD_LINK, CONTENT, Playtest},
    tap::tapped,
};

/// What has passed through a [`metered`] link.
#[derive(Default)]
struct Meter {
    bulk_sent: usize,
    all: usize,
    /// From now on it turns over the bytes in the middle of each large bulk message.
    spoils: bool,
}

fn metered(link: Box<dyn Link>, meter: &Arc<Mutex<Meter>>) -> Box<dyn Link> {
    let (out, back) = (meter.clone(), meter.clone());
    let sending = move |lane, message: Bytes| {
        let (mut meter, mut message) = (out.lock().unwrap(), message.to_vec());
        meter.all += message.len();
        meter.bulk_sent += if lane == Lane::Bulk { message.len() } else { 0 };
        if lane == Lane::Bulk && meter.spoils && message.len() > 900 {
            message[800] ^= 1;
        }
        Some(message.into())
    };
    tapped(link, sending, move |message| back.lock().unwrap().all += message.len())
}

impl Playtest {
    /// Joins, or rejoins as a session does, through a tap.
    fn join_tapped(&mut self, name: &str) -> Arc<Mutex<Meter>> {
        let meter = Arc::default();
        let link = metered(self.lobby.connect(PeerKey::named(name), self.conditions), &meter);
        self.seat(name, Client::new(CONTENT.clone(), link, Introduction::person(name)));
        meter
    }

    /// Ada takes so many photos at the board, and pins them there.
    fn fill_board(&mut self, count: usize, kib: u16) -> Vec<(Id, Jpeg)> {
        let board = self.id("board");
        self.player("ada").go_to("board");
        let photos = (0..count as u64).map(|seed| {
            let jpeg = picture(seed, kib);
            let photo = self.player("ada").takes(&jpeg);
            self.player("ada").does(Verb::Pin(Some(board)));
            (photo, jpeg)
        });
        let photos = photos.collect();
        self.wait(1.0);
        photos
    }
}

fn shows_all(client: &Client, photos: &[(Id, Jpeg)]) -> bool {
    photos.iter().all(|(photo, jpeg)| shows(client, *photo, jpeg))
}

fn open(content: &Arc<Content>, folder: &Path) -> Opened {
    let folder = SaveFolder::open(folder).unwrap();
    HostOptions::default().open(content.clone(), default(), None, Some(folder)).unwrap()
}

fn file_of(folder: &Path, jpeg: &Jpeg) -> std::path::PathBuf {
    let hex: String = jpeg.hash().iter().map(|byte| format!("{byte:02x}")).collect();
    folder.join(format!("photos/{hex}.jpg"))
}

#[test]
fn the_largest_picture_crosses_two_bad_links_once_in_under_four_seconds_and_then_costs_nothing() {
    let mut game = Playtest::proving_ground().over(BAD_LINK);
    let meters = ["cy", "di"].map(|name| game.join_tapped(name));
    let cost_of_ten_seconds = |game: &mut Playtest| {
        game.wait(2.0);
        meters.iter().for_each(|meter| **meter.lock().as_mut().unwrap() = default());
        game.wait(10.0);
        assert!(meters.iter().all(|meter| meter.lock().unwrap().bulk_sent == 0));
        meters.each_ref().map(|meter| meter.lock().unwrap().all as f32)
    };
    game.player("cy").go_to("board");
    let (before, jpeg, board) = (cost_of_ten_seconds(&mut game), picture(1, 60), game.id("board"));
    assert!(jpeg.bytes().len() > 56 * 1024, "{jpeg:?}");

    let photo = game.player("cy").takes(&jpeg);
    game.wait_until(3.5, |game| shows(game.client("di"), photo, &jpeg));
    game.player("cy").does(Verb::Pin(Some(board))).wait(1.0);
    for meter in &meters {
        assert!(
            meter.lock().unwrap().all < before[0] as usize * 3 / 2 + jpeg.bytes().len() * 11 / 10
        );
    }
    for (after, before) in cost_of_ten_seconds(&mut game).into_iter().zip(before) {
        assert!(after < before * 1.05, "{before} bytes, and then {after}");
    }
}

#[test]
fn a_late_joiner_plays_at_once_while_ninety_six_stream_in_the_newest_and_the_pinned_first() {
    let mut game = Playtest::proving_ground();
    let photos = game.fill_board(MAX_PHOTOS, 20);
    let mut ada = game.player("ada");
    (ada.controls().target, ada.controls().using) = (Some(photos[94].0), true);
    ada.wait(20.0);

    let (mut game, mut order) = (game.over(BAD_LINK), Vec::new());
    let asked = game.scene().now;
    game.join("cy");
    assert!(game.scene().now - asked < 60 && game.seen_by("cy").photos().count() == MAX_PHOTOS);
    game.player("cy").controls().walk = Vec2::X;
    game.wait_until(40.0, |game| {
        let here = |index: &usize| shows(game.client("cy"), photos[*index].0, &photos[*index].1);
        order.extend(
            (0..MAX_PHOTOS)
                .rev()
                .filter(|index| !order.contains(index))
                .filter(here)
                .collect::<Vec<_>>(),
        );
        order.len() == MAX_PHOTOS
    });
    assert!(order[..3] == [95, 93, 92] && order[94..].contains(&94), "{order:?}");
    assert_eq!(game.client("cy").corrections().over_5_cm, 0);
}

#[test]
fn a_rejoin_fetches_nothing_again_and_finishes_the_picture_that_it_was_sending() {
    let mut game = Playtest::proving_ground();
    let mut photos = game.fill_board(3, 40);
    let mut game = game.over(BAD_LINK).with_players(&["cy"]);
    game.wait(5.0);
    let jpeg = picture(9, 60);
    photos.push((game.player("cy").takes(&jpeg), jpeg));
    game.player("cy").wait(0.3).client().close(Ending::Lost);
    game.wait(1.0);
    assert_eq!(game.client("bo").print(photos[3].0), Print::Coming);

    let meter = game.join_tapped("cy");
    game.wait(4.0);
    assert!(shows_all(game.client("cy"), &photos) && shows_all(game.client("bo"), &photos));
    assert!(meter.lock().unwrap().all < 90 * 1024);
}

#[test]
fn a_picture_whose_sender_leaves_halfway_leaves_an_index_card_and_the_shift_goes_on() {
    for goodbye in [true, false] {
        let mut game = Playtest::proving_ground().over(BAD_LINK).with_players(&["cy"]);
        let photo = game.player("cy").takes(&picture(1, 60));
        game.wait(0.3);
        if goodbye {
            game.leave("cy")
        } else {
            game.drop_out("cy")
        }
        game.wait_until(11.0, |game| game.client("bo").print(photo) == Print::Card);
        assert!(game.lobby.host.album().is_empty());
        let photos = game.fill_board(1, 5);
        assert!(shows_all(game.client("bo"), &photos));
    }
}

#[test]
fn a_picture_that_is_spoilt_on_its_way_or_never_sent_is_refused_to_its_taker() {
    for is_sent in [true, false] {
        let mut game = Playtest::proving_ground();
        game.join_tapped("cy").lock().unwrap().spoils = true;
        let shot = game.player("cy").client().shoot().unwrap();
        if is_sent {
            game.player("cy").client().develop(shot, picture(1, 10));
        }
        game.wait_until(61.0, |game| !game.told("cy").is_empty());
        assert!(game.told("cy").starts_with("Your picture did not reach the host"));
        let photo = game.client("cy").photo_of(shot).unwrap();
        game.wait(0.5);
        for name in ["bo", "cy"] {
            assert!(
                game.client(name).print(photo) == Print::Card
                    && game.client(name).album().is_empty()
            );
        }
    }
}

#[test]
fn the_office_keeps_its_board_and_a_shift_leaves_only_what_its_report_shows() {
    let mut game = Playtest::office();
    let kept = game.fill_board(2, 3);
    game.player("ada").edits(Edit::Caption(kept[0].0, "Us".into())).unwrap();
    game.player("ada").edits(Edit::Tie(kept[0].0, kept[1].0)).unwrap();
    game.player("ada").takes(&picture(7, 3));
    let hung = game.scene().hanging(kept[0].0).unwrap().at;

    let mut game = game.starting("proving_ground", 1);
    assert_eq!(game.seen_by("bo").photos().count(), 0);
    let [shown, spare] = [8, 9].map(|seed| picture(seed, 3));
    game.player("ada").takes(&shown);
    game.player("ada").takes(&spare);
    let line = Line { photo: Some(shown.hash()), ..default() };
    report_mut(game.lobby.host.world_mut()).story.push(line);
    game.player("ada").suffers(100.0);
    game.player("bo").suffers(100.0).wait(8.0);
    game.join("cy");
    game.wait(1.0);

    for name in ["bo", "cy"] {
        let (client, scene) = (game.client(name), game.seen_by(name));
        let story = &scene.get::<Report>(scene.stage_id).unwrap().story;
        assert_eq!(client.picture(&story[0].photo.unwrap()), Some(&shown));
        let back: Vec<_> = scene.pinned_on(game.id("board")).map(|(id, _)| id).collect();
        assert!(shows(client, back[0], &kept[0].1) && shows(client, back[1], &kept[1].1));
        assert_eq!((scene.caption(back[0]), scene.hanging(back[0]).unwrap().at), ("Us", hung));
        assert_eq!(scene.strings().collect::<Vec<_>>(), [(back[0], back[1])]);
        assert_eq!((scene.photos().count(), client.album().len()), (2, 3));
    }
    let game = game.starting("proving_ground", 2);
    assert_eq!((game.client("cy").album().len(), game.lobby.host.album().len()), (2, 2));
}

#[test]
fn a_resumed_shift_has_its_pictures_and_a_damaged_file_loses_only_its_own() {
    let (folder, mut game) = (tempfile::tempdir().unwrap(), Playtest::proving_ground());
    game.lobby.save_in(SaveFolder::open(folder.path()).unwrap()).unwrap();
    let photos = game.fill_board(4, 10);
    let bo = game.unseat("bo");
    drop(game);
    let opened = open(&CONTENT, folder.path());
    assert_eq!(opened.warning, None);
    let mut game = Playtest::around(opened.lobby).with_players(&["cy"]);
    game.wait(1.0);
    assert!(shows_all(game.client("cy"), &photos));
    drop(game);

    fs::remove_file(file_of(folder.path(), &photos[0].1)).unwrap();
    fs::write(file_of(folder.path(), &photos[1].1), photos[2].1.bytes()).unwrap();
    let opened = open(&CONTENT, folder.path());
    assert!(opened.warning.unwrap().contains("2 of 4 pictures"));
    let mut game = Playtest::around(opened.lobby).with_players(&["cy"]);
    game.wait(1.0);
    assert!(shows_all(game.client("cy"), &photos[2..]) && game.client("cy").album().len() == 2);
    assert_eq!(game.seen_by("cy").pinned_on(game.id("board")).count(), 4);

    // A player who has been waiting to get back in still has them.
    let link = game.lobby.connect(PeerKey::named("bo"), Conditions::default());
    let mut back = Client::new(CONTENT.clone(), link, Introduction::person("bo"));
    back.inherit(&bo);
    game.seat("bo", back);
    game.wait(2.0);
    assert!(shows_all(game.client("cy"), &photos));
    drop(game);
    assert_eq!(open(&CONTENT, folder.path()).warning, None);

    // When nobody has it, it is given up.
    fs::remove_file(file_of(folder.path(), &photos[0].1)).unwrap();
    let mut game = Playtest::around(open(&CONTENT, folder.path()).lobby).with_players(&["cy"]);
    game.wait_until(121.0, |game| game.client("cy").print(photos[0].0) == Print::Card);
    assert!(shows_all(game.client("cy"), &photos[1..]));
}

#[test]
fn a_file_is_written_once_and_deleted_only_when_neither_checkpoint_refers_to_it() {
    let (folder, mut game) = (tempfile::tempdir().unwrap(), Playtest::proving_ground());
    let photos = game.fill_board(2, 3);
    let [torn, kept] = [0, 1].map(|index| file_of(folder.path(), &photos[index].1));
    game.lobby.save_in(SaveFolder::open(folder.path()).unwrap()).unwrap();
    let written = kept.metadata().unwrap().modified().unwrap();
    game.player("ada").client().edit(Edit::Tear(photos[0].0)).unwrap();
    game.wait(0.2);
    drop(game);
    let previous = fs::read_to_string(folder.path().join("checkpoint.previous.json")).unwrap();
    assert!(previous.contains(torn.file_name().unwrap().to_str().unwrap()) && torn.exists());

    drop(open(&CONTENT, folder.path()));
    assert!(!torn.exists());
    assert_eq!(kept.metadata().unwrap().modified().unwrap(), written);
}

#[test]
fn a_photo_falls_if_changed_content_has_moved_what_it_hung_on() {
    let (folder, mut game) = (tempfile::tempdir().unwrap(), Playtest::proving_ground());
    let (falls, table) =
        (game.player("ada").go_to("table").takes(&picture(4, 1)), game.id("table"));
    game.player("ada").does(Verb::Pin(Some(table)));
    assert!(game.scene().pin(falls).is_some());
    let stays = game.player("ada").stand_at(1.5, 1.5).takes(&picture(5, 1));
    game.player("ada").pins_at(Vec3::new(0.15, 1.5, 1.5));
    game.lobby.save_in(SaveFolder::open(folder.path()).unwrap()).unwrap();
    drop(game);

    let pack = tempfile::tempdir().unwrap();
    let text = include_str!("../content/proving_ground.toml");
    fs::write(pack.path().join("a.toml"), text.replace("west = 4.0", "west = 6.5")).unwrap();
    let lobby = open(&load_with(Pack::from_folder(pack.path()).ok()).unwrap(), folder.path()).lobby;
    let scene = lobby.host.scene();
    assert!(
        scene.pin(stays).is_some() && scene.pin(falls).is_none() && scene.photos().count() == 2
    );
}

/// A lobby whose board has 96 of the largest photos, each with all the evidence that it can hold.
fn full_lobby() -> (Lobby, Vec<(Id, Jpeg)>) {
    let mut game = Playtest::proving_ground();
    let (note, board) = (game.id("note"), game.id("board"));
    host::write(game.lobby.host.world_mut(), note, "Three score years and ten. ".repeat(74));
    let at = game.scene().position(note).unwrap();
    game.player("ada").stand_at(8.5, 1.5).looks_at(at);
    let photos = (0..MAX_PHOTOS as u64).map(|seed| {
        let jpeg = picture(seed, 60);
        let photo = game.player("ada").takes(&jpeg);
        game.player("ada").does(Verb::Pin(Some(board)));
        (photo, jpeg)
    });
    let photos: Vec<_> = photos.collect();
    assert!(
        game.scene().pinned_on(board).filter(|(_, photo)| photo.evidence.len() == 1).count()
            == MAX_PHOTOS
    );
    assert!(
        serde_json::to_vec(&game.lobby.host.checkpoint()).unwrap().len() < MAX_MESSAGE_BYTES / 2
    );
    game.leave("ada");
    game.leave("bo");
    (game.lobby, photos)
}

#[test]
fn the_host_that_takes_over_has_every_picture_within_five_seconds_or_gets_it_from_the_crew() {
    let ((lobby, photos), mut crew) = (full_lobby(), Crew::default());
    crew.host("ada", lobby);
    for name in ["walled_in", "cy"] {
        crew.join(name, "ada");
    }
    crew.wait_until(90.0, |crew| {
        crew.members.values().all(|own| own.client.album().len() == MAX_PHOTOS)
    });
    let hosted = |crew: &Crew, name: &str| {
        crew.members[name].session.lobby().map(|lobby| lobby.host.album().len())
    };

    // Of two who could take over, it is the one who has them all.
    crew.join("di", "ada");
    crew.leave("ada");
    let took = crew.wait_until(5.0, |crew| hosted(crew, "cy").is_some());
    assert_eq!(hosted(&crew, "cy"), Some(MAX_PHOTOS));
    crew.members.remove("ada");
    crew.wait_until(5.0 - took, |crew| {
        crew.members.keys().all(|name| crew.connection(name) == Connection::Playing)
    });
    assert!(shows_all(&crew.members["cy"].client, &photos));

    // Di has only a few yet, and the one who has the rest cannot host.
    crew.leave("cy");
    crew.wait_until(5.0, |crew| hosted(crew, "di").is_some());
    assert!(hosted(&crew, "di").unwrap() < MAX_PHOTOS / 2);
    crew.members.remove("cy");
    crew.wait_until(120.0, |crew| crew.members["di"].client.album().len() == MAX_PHOTOS);
    assert!(shows_all(&crew.members["di"].client, &photos));
}
