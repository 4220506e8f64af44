//! The house's tasks and its murderer.

use oddshift_kit::{bot::Step, input::Verb, journal::Event, npc::Npc, stage::Flags};

use crate::{
    mystery_house::{BLINDFOLD, house, seeds_with},
    playtest::{CONTENT, Playtest},
};

fn ada_and_bo_at(place: &str) -> Playtest {
    house(&BLINDFOLD, seeds_with(place).next().unwrap(), &["ada", "bo"], 0)
}

fn murderer(game: &Playtest) -> (Npc, &str) {
    let (id, npc) = game.scene().npcs().next().unwrap();
    (*npc, game.scene().room_name(id))
}

#[test]
fn it_has_fourteen_rooms_with_two_ways_out_of_each_and_somewhere_to_hide_in_most() {
    let level = &CONTENT.levels[CONTENT.level("mystery").unwrap()];
    let inside = || (0..level.rooms.len()).filter(|room| *room != level.entrance);
    let hides =
        |room: &usize| level.things.iter().any(|thing| thing.hides && thing.placed.room == *room);
    assert_eq!(inside().count(), 14);
    assert!(inside().all(|room| level.rooms[room].neighbours.len() >= 2));
    assert!(inside().filter(hides).count() >= 12);
}

#[test]
fn a_person_and_a_bot_that_follows_pings_can_do_every_task() {
    for row in CONTENT.list("house_tasks") {
        let place = &row[0];
        let mut game = house(&BLINDFOLD, seeds_with(place).next().unwrap(), &["ada"], 1);
        if place == "safe" {
            game.ada_leads("do_plates");
            game.wait(1.0);
        }
        assert!(!game.has_found(place));
        game.ada_leads(&format!("do_{place}"));
        assert!(game.has_found(place), "{place}");
    }
}

#[test]
fn a_bot_keeps_to_the_thermometer_while_another_lets_the_valve_go() {
    let seed = seeds_with("fountain").next().unwrap();
    let mut game = house(&BLINDFOLD, seed, &[], 2);
    game.wait_until(400.0, |game| game.has_found("fountain"));
    let starts = |id: &str| -> Vec<u32> {
        let states = game.timed_states("hold", game.id(id)).into_iter();
        states.filter(|(state, _)| *state == "started").map(|(_, tick)| tick).collect()
    };
    let (valve, thermometer) = (starts("boiler_valve"), starts("thermometer"));
    assert!(valve.len() >= 2 && thermometer.last() < valve.first(), "{valve:?} {thermometer:?}");
}

#[test]
fn the_study_opens_only_while_two_stand_on_the_plates() {
    let mut game = ada_and_bo_at("plates");
    let [west, east] =
        ["plate_west", "plate_east"].map(|id| game.scene().position(game.id(id)).unwrap());
    game.player("ada").stand_at(west.x, west.z).wait(3.0).stand_at(east.x, east.z).wait(3.0);
    assert!(!game.has_found("plates"));

    game.player("bo").stand_at(west.x, west.z).wait(3.0).go_to("plates_note");
    assert!(game.seen_by("bo").writing(game.id("plates_note")).unwrap().contains("age is"));
}

#[test]
fn the_red_books_must_move_within_a_second_of_each_other() {
    for (gap, opens) in [(1.5, false), (0.5, true)] {
        let mut game = ada_and_bo_at("books");
        game.player("bo").go_to("book_b");
        game.player("ada").go_to("book_a").press("book_a").wait(gap);
        game.player("bo").hold("book_b", 2.0);
        assert_eq!(game.has_found("books"), opens);
    }
}

#[test]
fn the_first_bell_is_still_before_one_player_could_sprint_to_the_second() {
    let mut game = ada_and_bo_at("bells");
    game.player("ada").go_to("first_bell").hold("first_bell", 0.1).wait(0.5);
    let rung = game.scene().seconds() - 0.5;
    game.wait_until(5.0, |game| !game.is("first_bell", Flags::ON));

    let scene = game.scene();
    let [first, second] =
        ["first_bell", "second_bell"].map(|id| scene.position(game.id(id)).unwrap());
    let run = first.distance(second) - 2.0 * *scene.rules.leash;
    assert!(scene.seconds() - rung < run / *scene.rules.sprint_speed);
    game.player("ada").tap("second_bell");
    assert!(!game.is("second_bell", Flags::ON));
}

#[test]
fn loud_work_brings_the_murderer_before_it_is_done_unless_a_friend_rings_the_library() {
    for place in ["hearth", "icebox"] {
        // On some seeds the murderer finds Ada on her way there.
        let mut games = seeds_with(place).map(|seed| house(&CONTENT, seed, &["ada", "bo"], 0));
        let mut game =
            games.find_map(|mut game| game.sneaks_to("ada", place).then_some(game)).unwrap();
        game.player("ada").press(place);
        game.wait_until(40.0, |game| !game.scene().is_standing(game.id("ada")));
        game.wait(1.0);
        assert!(
            !game.has_found(place) && game.states("hold", game.id(place)).contains(&"cancelled")
        );

        let mut game = ada_and_bo_at(place);
        game.player("ada").go_to(place);
        game.player("bo").go_to("phone").press("phone");
        game.wait_until(30.0, |game| murderer(game).1 == "Library");
        game.player("ada").wait(3.0).hold(place, 9.0);
        assert!(game.has_found(place) && murderer(&game).1 == "Library");
    }
}

#[test]
fn the_piano_and_a_thrown_vase_draw_the_murderer_too() {
    let is_distracted =
        |game: &Playtest| game.scene().meter(game.scene().level.meter("distracted").unwrap()) > 0;
    let mut game = ada_and_bo_at("hearth");
    game.player("ada").go_to("piano");
    assert!(!is_distracted(&game));
    game.player("ada").press("piano");
    game.wait_until(30.0, is_distracted);

    game.player("ada").release().wait(15.0).tap("house_vase");
    assert!(!is_distracted(&game));
    game.player("ada").stand_at(19.0, 22.0).looks_at([19.0, 1.5, 17.0].into()).does(Verb::Throw);
    game.wait_until(30.0, is_distracted);
}

#[test]
fn the_telephone_cannot_keep_the_murderer_in_the_library_all_night() {
    let mut game = ada_and_bo_at("hearth");
    game.player("bo").go_to("phone").press("phone").wait(38.0);
    assert!(game.is("phone_bell", Flags::ON));
    game.player("bo").wait(5.0).release().wait(1.0).hold("phone", 1.5);
    assert!(!game.is("phone_bell", Flags::ON) && game.told("bo").contains("dead"));
    game.player("bo").wait(20.0).press("phone").wait(1.5);
    assert!(game.is("phone_bell", Flags::ON));
}

#[test]
fn a_caught_player_can_be_rescued_and_one_who_is_not_makes_the_murderer_faster() {
    let fury = |game: &Playtest| game.scene().meter(game.scene().level.meter("fury").unwrap());
    let caught = || {
        let mut game = house(&CONTENT, 1, &["ada", "bo"], 0);
        game.player("ada").stand_at(20.0, 24.0);
        game.wait_until(200.0, |game| !game.scene().is_standing(game.id("ada")));
        game
    };
    let mut game = caught();
    game.player("bo").wait(2.0).go_to("ada").hold("ada", 4.5);
    assert!(game.scene().is_standing(game.id("ada")) && fury(&game) == 0);

    let mut game = caught();
    game.wait(46.0);
    assert_eq!((game.scene().room_name(game.id("ada")), fury(&game)), ("Drive", 1));
    assert!(
        !game.log.iter().any(
            |entry| matches!(&entry.event, Event::Player { state: "downed", by } if by == "bo")
        )
    );
}

impl Playtest {
    /// Whether a player gets to a thing before the murderer sees them.
    fn sneaks_to(&mut self, name: &str, thing: &str) -> bool {
        let (me, thing) = (self.id(name), self.id(thing));
        self.steers(name, Step::Attend(thing), |scene| {
            scene.can_reach(me, thing, 1.5).is_ok()
                || scene.npcs().any(|(_, npc)| npc.state.target().is_some())
        });
        murderer(self).0.state.target().is_none()
    }
}
