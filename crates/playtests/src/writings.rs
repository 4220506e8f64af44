//! Secret text on things, reading it out, labels and sockets.

use oddshift_kit::host::{label, write};

use crate::playtest::Playtest;

fn written(thing: &str, text: &str) -> Playtest {
    let mut game = Playtest::yard();
    game.player("bo").stand_at(11.0, 11.0);
    let thing = game.id(thing);
    write(game.lobby.host.world_mut(), thing, text);
    game.wait(0.2);
    game
}

#[test]
fn a_writing_reaches_only_a_player_who_is_near_it_and_in_sight_of_it() {
    let mut game = written("note", "x = 4");
    let note = game.id("note");
    assert_eq!(game.seen_by("ada").known(note), None);
    game.player("ada").go_to("note");
    assert_eq!(
        [game.seen_by("ada").known(note), game.seen_by("bo").known(note)],
        [Some("x = 4"), None]
    );
    game.player("ada").stand_at(5.0, 1.0);
    assert_eq!(game.seen_by("ada").known(note), None);
}

#[test]
fn one_that_must_be_held_shows_only_meanwhile_and_not_through_the_wall_beside_it() {
    let mut game = written("lectern", "y = 2");
    let lectern = game.id("lectern");
    game.player("ada").go_to("lectern");
    assert_eq!(game.seen_by("ada").known(lectern), None);
    game.player("ada").press("lectern").wait(0.5);
    assert_eq!(
        [game.seen_by("ada").known(lectern), game.seen_by("bo").known(lectern)],
        [Some("y = 2"), None]
    );
    game.player("ada").release().wait(0.3);
    assert_eq!(game.seen_by("ada").known(lectern), None);
}

#[test]
fn a_ping_reads_it_out_to_everyone_until_it_changes() {
    let mut game = written("note", "x = 4");
    let note = game.id("note");
    game.player("ada").go_to("note").ping("note").wait(0.3);
    game.join("cy");
    assert_eq!(["bo", "cy"].map(|name| game.seen_by(name).known(note)), [Some("x = 4"); 2]);

    write(game.lobby.host.world_mut(), note, "x = 5");
    game.wait(0.2);
    assert_eq!(["ada", "bo"].map(|name| game.seen_by(name).known(note)), [Some("x = 5"), None]);
}

#[test]
fn a_socket_takes_one_item_of_its_tag_and_everyone_reads_its_label() {
    let mut game = Playtest::yard();
    let (dish, pebble) = (game.id("dish"), game.id("pebble"));
    label(game.lobby.host.world_mut(), pebble, "−7");
    game.player("ada").tap("bat").tap("dish");
    assert_eq!(game.told("ada"), "That does not go here now");

    game.player("ada").tap("pebble").tap("dish");
    let seen = game.seen_by("bo");
    assert_eq!(seen.socketed(dish).map(|item| seen.name(item)), Some("−7"));
}
