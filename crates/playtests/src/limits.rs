//! The limits of `docs/limits.md` that have no rule of play to be tested with.

use bevy::prelude::*;
use oddshift_game::{Lobby, Setup, load_with};
use oddshift_kit::{
    Content,
    client::Status,
    content::{File, Pack},
    host::{Shift, put_item},
    id::ById,
    item::{Item, ItemState, MAX_ITEMS},
    link::{Ending, MAX_MESSAGE_BYTES, MAX_REQUEST_BYTES, PeerKey},
};

use crate::{
    forgery::{AFAR, Changed, to_host},
    playtest::{CONTENT, Playtest},
};

#[test]
fn a_client_past_the_limit_of_size_or_rate_is_dropped() {
    let mut game = Playtest::proving_ground();
    game.with_eve(Changed::Client).adds(1, (to_host::NOTE, "a".repeat(MAX_REQUEST_BYTES)));
    game.assert_eve_is_cut_off(Ending::TooMuch);
    game.with_eve(Changed::Client).adds(5000, (to_host::READY, true));
    game.assert_eve_is_cut_off(Ending::TooMuch);

    for (copies, size, is_allowed) in [(20, 1000, true), (100, 1, false), (1, 80_000, false)] {
        let forger = game.with_eve(Changed::Client);
        for _ in 0..120 {
            forger.adds(copies, (to_host::NOTE, "a".repeat(size)));
            game.tick();
        }
        match is_allowed {
            true => assert_eq!(game.client("eve").status(), Status::Playing),
            false => game.assert_eve_is_cut_off(Ending::TooMuch),
        }
    }
}

#[test]
fn connections_that_never_say_hello_make_room_and_are_let_go() {
    let mut game = Playtest::proving_ground();
    let idlers: Vec<_> = (0..200).map(|n| game.lobby.connect(PeerKey([n; 32]), AFAR)).collect();
    let open = || idlers.iter().filter(|link| link.ended().is_none()).count();
    assert_eq!(open(), 32);
    game.join("cy");
    game.assert_the_others_play_on();
    game.wait(10.0);
    assert_eq!(open(), 0);
}

#[test]
fn a_client_that_has_stopped_is_dropped_after_a_minute() {
    let mut game = Playtest::office();
    game.with_eve(Changed::Client);
    let stopped = game.unseat("eve");
    game.wait(59.0);
    assert_eq!(stopped.status(), Status::Playing);
    game.wait(2.0);
    assert_eq!(stopped.status(), Status::Ended(Ending::Lost));
    game.assert_the_others_play_on();
}

#[test]
fn past_the_limit_of_items_the_oldest_loose_one_of_the_kind_goes() {
    let mut game = Playtest::proving_ground();
    let (table, first, kind) = (game.id("table"), game.id("plug"), CONTENT.item("plug").unwrap());
    let (spot, present) = (game.state("plug").spot().unwrap(), game.scene().items().count());
    let world = game.lobby.host.world_mut();
    world.set(first, Item { kind, state: ItemState::World(spot) });
    (present..=MAX_ITEMS).for_each(|_| _ = put_item(world, kind, table, Vec2::ZERO));
    game.wait(0.1);
    let seen = game.seen_by("ada");
    assert_eq!((seen.items().count(), seen.get::<Item>(first)), (MAX_ITEMS, None));
}

/// A row of rooms, each with so many of a thing or a model along its walls.
fn row(rooms: usize, each: usize, is: &str) -> String {
    let door = |n| format!("{{ between = ['r{}', 'r{n}'] }},", n - 1);
    let thing = |n| format!("{{ is = '{is}', north = {} }},", 1 + n % 8);
    let (doors, things): (String, String) =
        ((1..rooms).map(door).collect(), (0..each).map(thing).collect());
    let room = |n| {
        format!(
            "[[room.row]]\nid = 'r{n}'\nname = 'R'\nat = [{}, 0]\nsize = [10, 8]\nthings = [{things}]\n",
            10 * n
        )
    };
    let rooms: String = (0..rooms).map(room).collect();
    format!("[shift.row]\nname = 'Row'\nentrance = 'r0'\nwin = 'false'\ndoors = [{doors}]\n{rooms}")
}

#[test]
fn ten_times_the_usual_is_within_every_limit_and_can_be_joined_and_handed_over() {
    let crowd =
        "win = 'false'\nnpc = [{ id = 'crowd', is = 'idler', rooms = ['r1', 'r2'], count = 1000 }]";
    let text = row(160, 29, "lever").replace("win = 'false'", crowd)
        + "[npc.idler]\nname = 'Idler'\nrole = 'minion'\n";
    let content = load_with(Some(Pack::of_one_file("row.toml", text))).unwrap();
    let mut game = Playtest::around(Lobby::new(content.clone(), Setup::default()));
    let level = content.level("row").unwrap();
    game.lobby.host.start(Shift { level, difficulty: default(), seed: 1 });
    let who = oddshift_kit::client::Introduction::person("ada");
    assert_eq!(game.try_join(content.clone(), who), Status::Playing);
    game.wait(0.1);
    let seen = game.seen_by("ada");
    assert_eq!((seen.things().count(), seen.npcs().count()), (4640, 1000));

    let checkpoint = game.lobby.host.checkpoint();
    let bytes = serde_json::to_vec(&checkpoint).unwrap().len();
    assert!(bytes < MAX_MESSAGE_BYTES / 2, "{bytes}");
    assert_eq!(Lobby::resume(content, &checkpoint).unwrap().host.scene().npcs().count(), 1000);
}

#[test]
fn a_pack_past_a_limit_is_told_which() {
    let each = |count: usize, line: fn(usize) -> String| (0..count).map(line).collect::<String>();
    let heap = "[model.heap]\nparts = [{ model = 'pile', count = 60 }]\n[model.pile]\nparts = [{ ball = 0.1, count = 60 }]\n";
    let wired = format!(
        "[thing.wired]\nmodel = 'lever'\nwires = {{ w = '{}' }}\nlegible = '{}'\n",
        ["true"; 900].join(" or "),
        ["w"; 900].join(" or ")
    );
    let with = |line: String| row(1, 0, "").replace("win = 'false'", &line);
    let cases = [
        (row(256, 0, ""), "255 rooms"),
        (
            row(2, 0, "").replace(
                "doors = [",
                &format!("doors = [{}", each(1024, |_| "{ between = ['r0', 'r1'] },".into())),
            ),
            "1024 doors",
        ),
        (
            row(1, 2000, "crate") + "[model.crate]\nsolid = true\nparts = [{ ball = 0.5 }]",
            "crowd each other",
        ),
        (
            with(format!(
                "win = 'false'\nitems = [{}]",
                each(1025, |_| "{ is = 'crowbar', on = [] },".into())
            )),
            "1024 items in stock",
        ),
        (
            with("win = 'false'\nnpc = [{ id = 'n', is = 'idler', rooms = ['r0', 'r0'] }]".into())
                + &format!("points = [{}]\n", each(9000, |_| "[4, 4],".into()))
                + "[npc.idler]\nname = 'Idler'\nrole = 'minion'",
            "16384 points",
        ),
        (row(9, 1000, "lever"), "8192 things"),
        (row(1, 200, "heap") + heap, "parts to draw"),
        (
            row(1, 20, "globes")
                + &format!("[model.globes]\nparts = [{}]", each(1000, |_| "{ ball = 1 },".into())),
            "parts to draw",
        ),
        (row(1, 0, "").replace("[10, 8]", "[9000, 9000]\nheight = 9000"), "parts to draw"),
        (row(1, 1, "wired") + &wired, "16384 terms"),
        (with(format!("win = '{}true'", "not ".repeat(40))), "nested more than 32"),
        (
            with(format!(
                "win = 'false'\nsignal = {{ {} }}",
                each(5000, |n| format!("s{n} = 'true',"))
            )),
            "4096 signals",
        ),
        (
            each(2000, |n| format!("[model.m{n}]\nparts = [{{ model = 'heap' }}]\n")) + heap,
            "grows past 256 MiB",
        ),
        (
            each(20, |n| format!("[model.m{n}]\nparts = [{{ model = 'm{}' }}]\n", n + 1)),
            "16 models deep",
        ),
        (format!("a = {}", "[".repeat(100_000)), "recurs"),
        (format!("a = [{}]", "1,".repeat(2_000_000)), "words and marks"),
        (format!("[words]\n{}", each(20_000, |n| format!("w{n} = ''\n"))), "16384 entries"),
        (format!("[words]\nlong = '{}'", "a".repeat(20_000)), "16 KiB"),
        ("[words]\nbell = \"\\u001b[2J\"".into(), "no control characters"),
    ];
    let mut packs =
        Vec::from_iter(cases.map(|(text, cause)| (Pack::of_one_file("p.toml", text), cause)));
    let files = vec![File { name: "empty.toml".into(), text: "".into() }; 5000];
    packs.push((Pack { files, ..Pack::of_one_file("p.toml", "") }, "4096 TOML files"));
    for (pack, cause) in packs {
        let problems = Content::load(&[pack], &[]).expect_err(cause).0;
        assert!(problems.iter().any(|it| it.cause.contains(cause)), "{cause}: {}", problems[0]);
    }
}

#[test]
fn a_hall_with_thousands_of_obstacles_loads_and_what_is_walled_in_there_is_found() {
    let hall = |more: &str| {
        let post =
            |n| format!("{{ is = 'post', at = [{}, {}] }},", 10 + n % 60 * 3, 10 + n / 60 * 3);
        let things = format!("things = [{more}{}]", String::from_iter((0..3600).map(post)));
        let text = row(1, 0, "").replace("[10, 8]", "[200, 200]").replace("things = []", &things)
            + "[model.post]\nsolid = true\nparts = [{ box = [0.4, 2, 0.4] }]\n\
               [model.fence]\nsolid = true\nparts = [{ box = [12, 2, 0.2] }]\n\
               [thing.post]\nuse = [{ toggle = 1, prompt = 'Pat it' }]";
        Content::load(&[Pack::of_one_file("p.toml", text)], &[]).map(drop)
    };
    let lever = "{ is = 'lever', north = 1 },";
    hall(lever).unwrap();
    let problems =
        hall(&format!("{lever}{{ is = 'fence', at = [4, 4], turn = 45 }},")).unwrap_err().0;
    assert!(problems.len() == 1 && problems[0].cause.contains("within reach"), "{problems:?}");
}
