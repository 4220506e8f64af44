//! Items: their four states, and never losing one.

use bevy::prelude::*;
use oddshift_kit::{
    id::ById,
    input::{Look, Verb},
    item::{Item, ItemState, Spot},
};

use crate::playtest::{Playtest, assert_near};

#[test]
fn an_item_goes_through_hand_pocket_floor_and_table_and_others_see_it_there() {
    let mut game = Playtest::office();
    let (crowbar, ada) = (game.id("crowbar"), game.id("ada"));
    let seen = |game: &Playtest| game.seen_by("bo").get::<Item>(crowbar).unwrap().state;

    game.player("ada").tap("crowbar");
    assert_eq!(seen(&game), ItemState::Held { by: ada });
    game.player("ada").does(Verb::Slot(2));
    assert_eq!(seen(&game), ItemState::Inventory { by: ada, pocket: 2 });
    game.player("ada").does(Verb::Slot(2)).stand_at(6.0, 5.0).does(Verb::Drop).wait(5.0);
    assert!(game.seen_by("bo").position(crowbar).unwrap().y < 0.15);
    assert_eq!(game.seen_by("bo").position(crowbar), game.scene().position(crowbar));
    game.player("ada").tap("crowbar").tap("table");
    assert_near!(game.seen_by("bo").position(crowbar).unwrap().y, 0.8, 0.06);

    assert_eq!(
        game.states("item", crowbar),
        ["on_surface", "held", "inventory", "held", "world", "held", "on_surface"]
    );
}

#[test]
fn taking_an_item_with_a_full_hand_pockets_the_first() {
    let mut game = Playtest::proving_ground();
    game.player("ada").tap("plug").tap("pass");
    assert_eq!(game.state("plug"), ItemState::Inventory { by: game.id("ada"), pocket: 0 });
    assert_eq!(game.state("pass"), ItemState::Held { by: game.id("ada") });
}

#[test]
fn a_thrown_item_is_seen_to_fly() {
    let mut game = Playtest::proving_ground();
    game.player("ada").tap("plug").stand_at(2.0, 2.5).controls().look =
        Look::along(Vec3::new(1.0, 0.2, 0.0));
    game.player("ada").does(Verb::Throw);
    let mut path = Vec::new();
    for _ in 0..20 {
        game.tick();
        path.push(game.seen_by("bo").position(game.id("plug")).unwrap().x);
    }
    assert!(path.windows(2).all(|pair| (0.08..0.2).contains(&(pair[1] - pair[0]))), "{path:?}");
}

#[test]
fn what_the_shift_needs_drops_where_a_leaver_stood_and_anyone_can_use_it() {
    let mut game = Playtest::proving_ground();
    game.player("ada").tap("pass").tap("crowbar").stand_at(7.0, 3.0);
    game.leave("ada");
    game.wait(3.0);

    for name in ["pass", "crowbar"] {
        let lies = game.seen_by("bo").position(game.id(name)).unwrap();
        assert!(lies.xz().distance(Vec2::new(7.0, 3.0)) < 1.0, "{name} is at {lies}");
        game.player("bo").tap(name);
    }
    game.player("bo").go_to("pipe").hold("pipe", 5.2);
    assert!(!game.is("pipe", oddshift_kit::stage::Flags::BROKEN));
}

#[test]
fn nothing_dropped_or_thrown_at_a_wall_or_a_shut_door_passes_it_or_ends_inside_it() {
    let places = [
        (8.5, 2.0, Vec3::X),
        (8.5, 4.0, Vec3::X),
        (8.5, 1.5, Vec3::new(1.0, 0.0, -1.0)),
        (2.5, 4.0, Vec3::NEG_X),
    ];
    for (x, z, toward) in places {
        for (verb, pitch) in
            [(Verb::Drop, 0.0), (Verb::Throw, 0.0), (Verb::Throw, 1.2), (Verb::Throw, -1.2)]
        {
            let mut game = Playtest::proving_ground();
            game.player("ada")
                .tap("crowbar")
                .stand_at(x, z)
                .walk(toward, 1.5)
                .controls()
                .look
                .pitch = pitch;
            game.player("ada").controls().verbs.push_back(verb);
            for _ in 0..240 {
                game.tick();
                let (scene, crowbar) = (game.scene(), game.id("crowbar"));
                assert_eq!(scene.room_of(crowbar), Some(0), "{verb:?} from {x}, {z}");
            }
            let lies = game.seen_by("bo").position(game.id("crowbar")).unwrap();
            assert!(!game.scene().level.space.is_solid(lies, &|_| true), "{verb:?} from {x}, {z}");
            assert!(lies.xz().distance(Vec2::new(x, z)) < 5.0, "it was lost and came back");
        }
    }
}

#[test]
fn nothing_is_grabbed_through_a_wall() {
    let mut game = Playtest::proving_ground();
    game.player("ada")
        .tap("plug")
        .stand_at(11.0, 1.5)
        .walk(Vec3::NEG_X, 1.0)
        .does(Verb::Drop)
        .wait(3.0);
    game.player("bo").stand_at(9.2, 1.5).walk(Vec3::X, 1.0).hold("plug", 0.5);

    assert_eq!(game.told("bo"), "Out of sight");
    assert_eq!(game.state("plug").name(), "world");
}

#[test]
fn an_item_that_falls_out_of_the_level_returns_to_its_last_safe_place() {
    let mut game = Playtest::proving_ground();
    let pass = game.id("pass");
    game.player("ada").tap("pass").stand_at(7.0, 3.0).does(Verb::Drop).wait(4.0);
    let safe = game.scene().position(pass).unwrap();

    // No verb can do this, so the test does what a fault in the physics would.
    let spot =
        Spot { at: Vec3::new(7.0, -3.0, 3.0), turned: Quat::IDENTITY, tick: game.scene().now };
    game.lobby.host.world_mut().of_mut::<Item>(pass).unwrap().state = ItemState::World(spot);
    game.lobby.host.world_mut().set(pass, Transform::from(spot));
    game.wait(4.0);

    assert!(game.seen_by("bo").position(pass).unwrap().distance(safe) < 0.2);
    game.player("bo").tap("pass");
    assert_eq!(game.state("pass"), ItemState::Held { by: game.id("bo") });
}

#[test]
fn a_walking_player_kicks_a_loose_item_along() {
    let mut game = Playtest::proving_ground();
    game.player("ada")
        .tap("plug")
        .stand_at(4.0, 4.0)
        .walk(Vec3::X, 0.1)
        .wait(0.5)
        .does(Verb::Drop)
        .wait(4.0);
    let before = game.scene().position(game.id("plug")).unwrap();
    game.player("ada").walk(Vec3::X, 0.5).wait(3.0);
    assert!(game.scene().position(game.id("plug")).unwrap().distance(before) > 0.1);
}

#[test]
fn an_item_falls_when_the_one_that_it_lies_on_is_taken_away() {
    let mut game = Playtest::proving_ground();
    let [lower, upper] = [("plug", 0.06), ("pass", 0.17)].map(|(name, height)| {
        let (id, tick) = (game.id(name), game.scene().now);
        let spot = Spot { at: vec3(7.0, height, 2.0), turned: default(), tick };
        let mut item = game.lobby.host.world_mut().of_mut::<Item>(id).unwrap();
        item.state = ItemState::World(spot);
        game.lobby.host.world_mut().set(id, Transform::from(spot));
        id
    });
    let height = |game: &Playtest| game.scene().position(upper).unwrap().y;
    game.wait(4.0);
    assert!(height(&game) > 0.12);
    oddshift_kit::host::remove_item(game.lobby.host.world_mut(), lower);
    game.wait(1.0);
    assert!(height(&game) < 0.07);
}
