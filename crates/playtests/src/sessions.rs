//! Dropping out, getting back in, and what a host can do about who is in.

use oddshift_game::{Connection, Lobby, Setup};
use oddshift_kit::{journal::Event, link::Ending};

use crate::{crew::Crew, playtest::CONTENT};

fn ada_hosts(guests: &[&str]) -> Crew {
    let mut crew = Crew::default();
    let setup = Setup {
        shift: CONTENT.level("proving_ground"),
        players: 1 + guests.len(),
        ..Setup::default()
    };
    crew.host("ada", Lobby::new(CONTENT.clone(), setup));
    for name in guests {
        assert_eq!(crew.join(name, "ada"), Connection::Playing);
    }
    crew.wait(1.0);
    crew
}

fn with_lobby<T>(crew: &Crew, act: impl FnOnce(&mut Lobby) -> T) -> T {
    act(&mut crew.members["ada"].session.lobby().unwrap())
}

fn own_id(crew: &Crew, name: &str) -> oddshift_kit::Id {
    crew.members[name].client.view().unwrap().1
}

fn drop_and_return(crew: &mut Crew, name: &str) {
    crew.weather(name).cut_off(false, true);
    crew.wait_until(8.0, |crew| matches!(crew.connection(name), Connection::Reconnecting(_)));
    crew.weather(name).cut_off(false, false);
    crew.wait_until(2.0, |crew| crew.connection(name) == Connection::Playing);
}

#[test]
fn after_a_drop_the_client_reconnects_by_itself_as_the_same_character() {
    let mut crew = ada_hosts(&["bo"]);
    let bo = own_id(&crew, "bo");
    drop_and_return(&mut crew, "bo");

    assert_eq!((own_id(&crew, "bo"), crew.seen_by("ada").crew()), (bo, 2));
    let entries = with_lobby(&crew, |lobby| lobby.host.take_entries());
    let states = entries.iter().filter_map(|entry| match &entry.event {
        Event::Player { by, state } if by == "bo" => Some(*state),
        _ => None,
    });
    assert_eq!(states.collect::<Vec<_>>(), ["joined", "rejoined"]);
}

#[test]
fn a_client_whose_host_stays_away_gives_up_after_five_minutes_and_says_what_to_do() {
    let mut crew = Crew::default();
    crew.serve(Lobby::new(CONTENT.clone(), Setup::default()));
    crew.join("bo", "dedicated");
    crew.dedicated.take().unwrap().host.close(&Ending::Suspended);
    let took =
        crew.wait_until(310.0, |crew| crew.connection("bo") == Connection::Ended(Ending::Lost));
    assert!(took >= 300.0);
}

#[test]
fn a_locked_lobby_refuses_newcomers_and_still_takes_its_own_crew_and_bots() {
    let mut crew = ada_hosts(&["bo"]);
    with_lobby(&crew, |lobby| lobby.set_locked(true));
    assert_eq!(crew.join("cy", "ada"), Connection::Ended(Ending::Locked));
    drop_and_return(&mut crew, "bo");
    with_lobby(&crew, Lobby::add_bot);
    crew.wait_until(1.0, |crew| crew.seen_by("bo").crew() == 3);

    with_lobby(&crew, |lobby| lobby.set_locked(false));
    assert_eq!(crew.join("cy", "ada"), Connection::Playing);
}

#[test]
fn a_removed_player_stays_out_even_under_the_next_host() {
    let mut crew = ada_hosts(&["bo", "cy"]);
    let bo = own_id(&crew, "bo");
    with_lobby(&crew, |lobby| lobby.remove(bo));
    crew.wait(1.0);
    assert_eq!(
        (crew.connection("bo"), crew.seen_by("cy").crew()),
        (Connection::Ended(Ending::Removed), 2)
    );
    assert_eq!(crew.join("bo", "ada"), Connection::Ended(Ending::Removed));

    crew.leave("ada");
    crew.wait(3.0);
    assert_eq!(crew.join("bo", "cy"), Connection::Ended(Ending::Removed));
}

#[test]
fn after_the_ticket_is_renewed_the_crew_gets_back_in_with_the_new_one() {
    let mut crew = ada_hosts(&["bo"]);
    with_lobby(&crew, Lobby::renew_ticket);
    crew.wait(1.0);
    assert_eq!(crew.members["bo"].session.ticket().unwrap(), "ada renewed");
    drop_and_return(&mut crew, "bo");
}

#[test]
fn a_person_left_alone_is_offered_a_bot_and_only_then() {
    let mut crew = ada_hosts(&["bo"]);
    let ask = |crew: &mut Crew| {
        let ada = crew.members.get_mut("ada").unwrap();
        let offered = ada.session.is_offered_a_bot(&ada.client);
        ada.session.ask_for_a_bot(&mut ada.client);
        crew.wait(1.0);
        (offered, crew.seen_by("ada").crew())
    };
    assert_eq!(ask(&mut crew), (false, 2));
    crew.leave("bo");
    crew.wait(1.0);
    assert_eq!(ask(&mut crew), (true, 2));
}

#[test]
fn a_successor_who_cannot_listen_is_passed_over_and_with_none_the_crew_is_told() {
    let mut crew = ada_hosts(&["walled", "cy"]);
    crew.leave("ada");
    crew.wait(5.0);
    assert_eq!(
        [crew.connection("walled"), crew.connection("cy")],
        [Connection::Playing, Connection::Playing]
    );
    assert_eq!(crew.members["walled"].session.ticket().unwrap(), "cy");

    crew.leave("cy");
    crew.wait(2.0);
    assert_eq!(crew.connection("walled"), Connection::Ended(Ending::HostLeft));
}

#[test]
fn the_checkpoint_stays_with_the_host_until_it_quits() {
    let mut crew = ada_hosts(&["bo"]);
    let mut bo = crew.members.remove("bo").unwrap().client;
    let mut notes_within = |crew: &mut Crew, ticks| {
        (0..ticks).for_each(|_| (bo.tick(), crew.tick()).1);
        bo.take_notes().len()
    };
    assert_eq!(notes_within(&mut crew, 600), 0);
    crew.leave("ada");
    assert_eq!(notes_within(&mut crew, 60), 1);
}
