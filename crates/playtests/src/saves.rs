//! Saves on disk: damaged, from other versions, and from other content.

use std::{fs, path::Path, sync::Arc};

use bevy::prelude::*;
use oddshift_game::{
    HostOptions, Lobby, OpenError, Opened, load_content, load_with, saves::SaveFolder,
};
use oddshift_kit::{Content, content::Pack, item::ItemState, stage::Flags};

use crate::playtest::{CONTENT, Playtest};

const PACK: &str = include_str!("../content/proving_ground.toml");

fn open(content: &Arc<Content>, folder: &Path) -> Result<Opened, OpenError> {
    HostOptions::default().open(content.clone(), default(), None, Some(SaveFolder::open(folder)?))
}

/// A folder with two saves of a game in which the valve was opened between the first and the second.
fn played() -> tempfile::TempDir {
    let (folder, mut game) = (tempfile::tempdir().unwrap(), Playtest::proving_ground());
    game.lobby.save_in(SaveFolder::open(folder.path()).unwrap()).unwrap();
    let first = fs::read(folder.path().join("checkpoint.json")).unwrap();
    game.player("ada").go_to("valve").hold("valve", 4.2);
    drop(game);
    fs::write(folder.path().join("checkpoint.previous.json"), first).unwrap();
    folder
}

fn is_on(lobby: &Lobby, id: &str) -> bool {
    let scene = lobby.host.scene();
    scene.things().any(|(own, thing)| thing.id == id && scene.flags(own).has(Flags::ON))
}

fn files(folder: &Path) -> Vec<(std::path::PathBuf, Vec<u8>)> {
    let mut files: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files.into_iter().map(|path| (path.clone(), fs::read(path).unwrap_or_default())).collect()
}

#[track_caller]
fn assert_refused_untouched(content: &Arc<Content>, folder: &Path, cause: &str) {
    let before = files(folder);
    let error = open(content, folder).err().unwrap().to_string();
    assert!(error.contains(cause) && error.contains(&folder.display().to_string()), "{error}");
    assert_eq!(files(folder), before);
}

#[test]
fn a_lobby_saves_on_exit_and_resumes_with_no_warning() {
    let folder = played();
    let opened = open(&CONTENT, folder.path()).unwrap();
    assert!(opened.resumed && opened.warning.is_none() && is_on(&opened.lobby, "valve"));
    assert!(
        open(&CONTENT, folder.path()).err().unwrap().to_string().contains("Another host is saving")
    );
}

#[test]
fn a_damaged_save_falls_back_to_the_previous_one_says_so_and_is_kept_aside() {
    let damages: [fn(String) -> String; 3] = [
        |_| String::new(),
        |text| text[..text.len() / 2].into(),
        |text| text.replacen("\"flags\":1", "\"flags\":0", 1),
    ];
    for damage in damages {
        let folder = played();
        let latest = folder.path().join("checkpoint.json");
        let damaged = damage(fs::read_to_string(&latest).unwrap());
        fs::write(&latest, &damaged).unwrap();

        let opened = open(&CONTENT, folder.path()).unwrap();
        assert!(
            opened.warning.unwrap().contains("checkpoint.json is damaged")
                && !is_on(&opened.lobby, "valve")
        );
        assert_eq!(
            fs::read_to_string(folder.path().join("checkpoint.damaged.json")).unwrap(),
            damaged
        );
    }
}

#[test]
fn with_both_saves_damaged_nothing_is_overwritten() {
    let folder = played();
    for name in ["checkpoint.json", "checkpoint.previous.json"] {
        fs::write(folder.path().join(name), [0xff, 0, 1]).unwrap();
    }
    assert_refused_untouched(&CONTENT, folder.path(), "is damaged");
}

#[test]
fn a_save_from_a_newer_version_is_refused_by_name_and_left_untouched() {
    let folder = played();
    fs::write(folder.path().join("checkpoint.json"), "{\"format\":2}\nwho knows").unwrap();
    assert_refused_untouched(&CONTENT, folder.path(), "format 2, from a newer version");
}

#[test]
fn a_save_whose_pack_is_missing_is_refused_by_name_and_left_untouched() {
    let (folder, with_pack) = (
        tempfile::tempdir().unwrap(),
        load_with(Some(Pack::of_one_file("moonbase", PACK))).unwrap(),
    );
    drop(open(&with_pack, folder.path()).unwrap());
    assert_refused_untouched(
        &load_content(None).unwrap(),
        folder.path(),
        "needs the pack `moonbase`",
    );
    assert!(open(&with_pack, folder.path()).unwrap().resumed);
}

#[test]
fn a_save_that_cannot_be_written_is_reported_destroys_nothing_and_is_tried_again() {
    let (folder, mut game) = (tempfile::tempdir().unwrap(), Playtest::proving_ground());
    game.lobby.save_in(SaveFolder::open(folder.path()).unwrap()).unwrap();
    let mut play_until = |troubled: bool| {
        while game.lobby.save_trouble().is_some() != troubled {
            game.wait(4.0);
        }
        game.lobby.save_trouble()
    };
    let obstacle = folder.path().join("checkpoint.next");
    fs::create_dir(&obstacle).unwrap();
    let before = files(folder.path());

    assert!(play_until(true).unwrap().starts_with("Cannot write"));
    assert_eq!(files(folder.path()), before);
    fs::remove_dir(obstacle).unwrap();
    assert_eq!(play_until(false), None);
}

#[test]
fn a_save_opens_after_things_items_signals_and_rooms_have_been_added_moved_and_removed() {
    let mut game = Playtest::proving_ground();
    game.player("ada").tap("plug").tap("pass").tap("lever").tap("breaker").stand_at(13.0, 6.0);
    game.player("bo").go_to("valve").press("valve").wait(1.0);
    let (saved, ada) = (game.lobby.host.checkpoint(), game.id("ada"));

    let changed = PACK
        .replace("[item.plug]", "[item.aardvark]\nname = \"Aardvark\"\nmodel = \"test_cube\"\n[item.plug]")
        .replace("    { is = \"valve\", id = \"valve\", north = 1.5 },", "    { is = \"lever\", id = \"new\", north = 8.0, start = \"on\" },\n    { is = \"pipe\", north = 1.5 },")
        .replace("    { is = \"pass\",", "    { is = \"aardvark\", on = [\"table\"] },\n    { is = \"pass\",")
        .replace("meter = { debt", "signal = { early = \"new.on\" }\nmeter = { credit = { start = 7 }, debt")
        .replace("size = [4, 8]", "size = [2.8, 8]")
        .replace("at = [1.0, 4.0], turn = -90", "north = 1.4");
    let content = load_with(Some(Pack::of_one_file("changed", changed))).unwrap();
    let mut resumed = Playtest::around(Lobby::resume(content.clone(), &saved).unwrap());
    assert_eq!(
        resumed.try_join(content, oddshift_kit::client::Introduction::person("ada")),
        oddshift_kit::client::Status::Playing
    );
    resumed.wait(1.0);

    assert_eq!(
        ["lever", "breaker", "new", "door", "socket"].map(|id| resumed.is(id, Flags::ON)),
        [true, true, true, true, false]
    );
    assert!(resumed.is("pipe", Flags::BROKEN) && resumed.scene().faults().count() == 1);
    assert_eq!(
        [resumed.state("plug"), resumed.state("pass")],
        [ItemState::Inventory { by: ada, pocket: 0 }, ItemState::Held { by: ada }]
    );
    assert_eq!(
        (resumed.state("aardvark").name(), resumed.scene().items().count()),
        ("on_surface", 4)
    );
    assert_eq!((resumed.scene().meter(0), resumed.scene().room_name(ada)), (7, "Front"));
}

/// Every later version must pass this with the file as it is.
#[test]
fn a_save_of_format_1_opens_whole_and_its_shift_can_be_won() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join("checkpoint.json"),
        include_bytes!("../fixtures/save_format_1.json"),
    )
    .unwrap();
    let Opened { mut lobby, warning, .. } =
        open(&load_content(None).unwrap(), folder.path()).unwrap();

    let scene = lobby.host.scene();
    let done = scene
        .level
        .script
        .objectives
        .iter()
        .filter(|objective| scene.signal(objective.signal))
        .count();
    let names: Vec<_> = scene.players().map(|(_, player)| player.name.clone()).collect();
    assert_eq!(
        (warning, scene.level.id.as_str(), scene.seconds() as u32, done),
        (None, "reactor", 61, 5)
    );
    assert_eq!(
        (scene.meter(scene.level.meter("heat").unwrap()), scene.items().count(), names),
        (32, 14, ["Bolt", "Widget", "Gasket"].map(String::from).into())
    );

    let carried = scene.items().filter_map(|(id, item)| {
        Some([scene.name(item.state.owner()?), scene.name(id), item.state.name()].join(" "))
    });
    assert_eq!(
        carried.collect::<Vec<_>>(),
        ["Gasket Crowbar held", "Gasket Keycard inventory", "Widget Logic board held"]
    );

    while lobby.host.scene().stage.ended.is_none() {
        lobby.tick();
    }
    assert_eq!(lobby.host.scene().stage.ended.unwrap().0, oddshift_kit::stage::Outcome::Won);
}
