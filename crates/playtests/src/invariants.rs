//! Each check that runs on every tick can fail: its rule is broken on purpose, and that is reported.

use bevy::prelude::*;
use oddshift_kit::{
    Id,
    clock::ticks,
    host::{Agreement, write},
    id::ById,
    input::Verb,
    item::{Item, ItemState, POCKETS, Spot},
    lease::{Holder, Lease},
    stage::Flags,
};

use crate::playtest::{BAD_LINK, Playtest};

const NOBODY: Id = Id(9999);

impl Playtest {
    fn world(&mut self) -> &mut World {
        self.lobby.host.world_mut()
    }

    fn lease_to(&mut self, thing: &str, by: Holder) {
        let thing = self.id(thing);
        self.world().set(thing, Lease::Owned { by, since: 0, let_go: false });
    }

    fn force(&mut self, item: &str, state: ItemState) {
        let id = self.id(item);
        self.world().of_mut::<Item>(id).unwrap().state = state;
        state.spot().into_iter().for_each(|spot| self.world().set(id, Transform::from(spot)));
    }

    fn spot(&self, item: &str) -> Spot {
        self.state(item).spot().unwrap()
    }

    #[track_caller]
    fn assert_reports(&self, fault: &str) {
        let said = self.lobby.host.violations();
        assert!(said.len() == 1 && said[0].contains(fault), "{said:?}");
    }
}

/// Ada has the crowbar in hand and is turning the valve. The plug lies on the floor, and the pass on the table.
fn sound() -> Playtest {
    let mut game = Playtest::proving_ground();
    game.player("ada").tap("plug").does(Verb::Drop).tap("crowbar").go_to("valve");
    game.player("ada").press("valve").wait(1.0);
    game
}

#[test]
fn a_lease_with_no_holder_the_wrong_one_or_an_idle_one_is_reported() {
    let breaks: [(fn(&mut Playtest), _); 5] = [
        (|game| game.lease_to("valve", Holder::Player(NOBODY)), "leased to nobody who exists"),
        (|game| game.lease_to("door", Holder::Npc(NOBODY)), "leased to nobody who exists"),
        (|game| game.lease_to("valve", Holder::Player(game.id("bo"))), "turned by another"),
        (|game| game.lease_to("lever", Holder::Player(game.id("bo"))), "doing nothing with it"),
        (|game| game.lease_to("valve", Holder::Director), "turns with nobody holding its lease"),
    ];
    for (spoil, fault) in breaks {
        let mut game = sound();
        spoil(&mut game);
        game.assert_reports(fault);
    }
}

#[test]
fn an_item_in_no_place_or_another_s_or_with_the_wrong_body_is_reported() {
    let breaks: [(_, fn(&Playtest) -> ItemState, _); 6] = [
        ("pass", |_| ItemState::Held { by: NOBODY }, "carried by nobody who exists"),
        ("pass", |game| game.state("crowbar"), "shares a hand or a pocket"),
        ("pass", |game| ItemState::Inventory { by: game.id("bo"), pocket: POCKETS }, "no pocket"),
        ("pass", |game| ItemState::World(game.spot("pass")), "is loose and has no body"),
        ("plug", |game| ItemState::Held { by: game.id("bo") }, "has a body and is not loose"),
        (
            "plug",
            |game| ItemState::World(Spot { at: Vec3::splat(-9.0), ..game.spot("plug") }),
            "is outside the level",
        ),
    ];
    for (item, state, fault) in breaks {
        let mut game = sound();
        game.force(item, state(&game));
        game.assert_reports(fault);
    }

    let mut game = sound();
    let pass = game.id("pass");
    game.world().set(pass, Transform::from_xyz(5.0, 1.0, 5.0));
    game.assert_reports("is not where it was put");
}

#[test]
fn what_is_both_in_the_level_and_kept_for_someone_who_left_is_reported() {
    let mut game = sound();
    let bo = game.id("bo");
    game.leave("bo");
    game.wait(0.1);
    game.world().spawn(bo);
    game.assert_reports("is both here and away");
}

#[test]
fn a_needed_item_that_has_gone_or_is_out_of_reach_is_reported_and_any_other_is_not() {
    let out_of_reach = |game: &Playtest| {
        let (at, tick) = (vec3(5.0, 6.0, 4.0), game.scene().now);
        ItemState::OnSurface(Spot { at, tick, turned: Quat::IDENTITY })
    };
    let vanish = |game: &mut Playtest, item| {
        let entity = game.lobby.host.world().entity_of(game.id(item)).unwrap();
        game.world().despawn(entity);
    };
    let mut game = Playtest::proving_ground();
    game.force("plug", out_of_reach(&game));
    vanish(&mut game, "plug");
    game.force("pass", out_of_reach(&game));
    game.assert_reports("is needed, and lies out of reach");
    vanish(&mut game, "pass");
    game.assert_reports("is needed, and has gone");
}

#[test]
fn a_key_locked_behind_its_own_door_is_reported_and_one_that_someone_is_with_is_not() {
    let mut game = Playtest::office().starting("strongroom", 1);
    let within_a_second = |game: &mut Playtest| {
        let said = (0..ticks(1.0)).flat_map(|_| {
            game.lobby.tick();
            game.lobby.host.violations()
        });
        Vec::from_iter(said)
    };
    assert_eq!(within_a_second(&mut game), Vec::<String>::new());

    let inside = vec3(8.0, 0.05, 2.0);
    game.force("pass", ItemState::OnSurface(Spot { at: inside, ..game.spot("pass") }));
    let said = within_a_second(&mut game);
    assert!(said.len() == 1 && said[0].contains("no door will ever open to it"), "{said:?}");

    game.carry(game.id("bo"), inside.with_y(0.0));
    assert_eq!(within_a_second(&mut game), Vec::<String>::new());
}

#[test]
fn a_player_outside_under_over_or_in_the_walls_of_the_level_is_reported() {
    let mut game = sound();
    let places = [[-5.0, 0.0, 4.0], [5.0, -1.0, 4.0], [5.0, 9.0, 4.0], [10.0, 0.0, 7.0]];
    for feet in places.map(Vec3::from).into_iter().chain([Vec3::NAN]) {
        game.carry(game.id("bo"), feet);
        game.assert_reports("outside the level or inside a solid");
    }
}

/// What is said of Bo's client within ten seconds.
fn disagreements(game: &mut Playtest) -> Vec<String> {
    let mut agreement = Agreement::default();
    let mut said = (0..ticks(10.0)).map(|_| {
        game.tick();
        agreement.check(&game.lobby.host, game.client("bo"))
    });
    said.find(|said| !said.is_empty()).unwrap_or_default()
}

#[test]
fn a_client_that_lags_agrees_and_one_that_was_never_told_of_a_change_is_reported() {
    let mut game = Playtest::new(default()).over(BAD_LINK).with_players(&["ada", "bo"]);
    game = game.starting("proving_ground", 1);
    game.player("ada").go_to("valve").press("valve");
    assert_eq!(disagreements(&mut game), Vec::<String>::new());

    let lever = game.id("lever");
    *game.world().of_mut::<Flags>(lever).unwrap().bypass_change_detection() = Flags::ON;
    let wanted = format!("bo disagrees with the host about the Flags of {lever}");
    assert_eq!(disagreements(&mut game), [wanted]);
}

#[test]
fn a_client_that_has_stopped_listening_disagrees_about_places_writings_and_what_exists() {
    let mut game = Playtest::proving_ground();
    game.player("bo").go_to("note");
    let (bo, note) = (game.unseat("bo"), game.id("note"));
    write(game.world(), note, "Back soon");
    game.player("ada").tap("plug").go_to("socket").hold("socket", 1.5);

    let (mut agreement, mut said) = (Agreement::default(), Vec::new());
    for _ in 0..ticks(10.0) {
        game.tick();
        said = agreement.check(&game.lobby.host, &bo);
    }
    for aspect in ["the place of", "the writing of", "the Item of"] {
        assert!(said.iter().any(|line| line.contains(aspect)), "{aspect}: {said:?}");
    }
}
