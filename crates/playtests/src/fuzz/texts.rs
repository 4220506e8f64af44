//! Tickets, conditions and the mystery's formulas.

use data_encoding::BASE32_NOPAD;
use oddshift_kit::{
    condition::{Condition, Memory, parse},
    dice::dice,
};
use oddshift_mystery::case::{Case, Clue, Formula};
use oddshift_net::Ticket;
use rand::RngExt;
use serde_json::json;

use super::{
    Tried,
    damage::{self, pick},
    fuzz,
};
use crate::{forgery, playtest::CONTENT};

#[test]
fn tickets() {
    // A key is a point on a curve, and this is its generator. None of these is dialled.
    let (host, addresses) = (format!("58{}", "66".repeat(31)), ["127.0.0.1:7777", "[::1]:7777"]);
    let seeds =
        [json!("Direct"), json!("Lan"), json!({ "Relay": "https://relay.example/" })].map(|way| {
            let ticket =
                json!({ "host": host, "secret": vec![9; 16], "way": way, "addresses": addresses });
            serde_json::from_str::<Ticket>(&ticket.to_string()).unwrap()
        });
    fuzz("tickets", 2000, |dice| {
        let seed = pick(dice, &seeds);
        let body = forgery::bytes((1u8, seed));
        let body = damage::bytes(dice, &body, &body);
        let checked = [&body, &blake3::hash(&body).as_bytes()[..4]].concat();
        let mut text = format!("oddshift{}", BASE32_NOPAD.encode(&checked));
        if dice.random_ratio(1, 8) {
            text = String::from_utf8_lossy(&damage::bytes(dice, text.as_bytes(), &body)).into();
        }
        let Ok(ticket) = text.parse::<Ticket>() else { return Tried::one(false) };
        assert!(ticket.to_string().parse::<Ticket>().is_ok());
        _ = (ticket.alike("eve"), seed.may_lead_to(&ticket));
        Tried::one(true)
    });
}

#[test]
fn conditions() {
    let read = |text: &str| parse(text, &mut |_| Ok(Condition::Always(true)));
    let packs =
        [oddshift_reactor::content(), oddshift_school::content(), oddshift_mystery::content()];
    let quoted = packs.iter().flat_map(|pack| &pack.files).flat_map(|file| file.text.split('"'));
    let seeds: Vec<_> =
        quoted.filter(|text| text.trim().contains(' ') && read(text).is_ok()).collect();
    fuzz("conditions", 2000, |dice| {
        let [seed, other] = [(); 2].map(|()| *pick(dice, &seeds));
        let Ok(condition) = read(&damage::text(dice, seed, other)) else {
            return Tried::one(false);
        };
        let (mut memory, fact) = (Memory::default(), &|_| true);
        let values = [0, 1, 4_000_000_000].map(|now| condition.advance(fact, now, &mut memory));
        assert!(condition.needs_memory() || values == [condition.holds(fact); 3]);
        Tried::one(true)
    });
}

#[test]
fn formulas() {
    let house = &CONTENT.levels[CONTENT.level("mystery").unwrap()];
    let draw = |seed| Case::draw(&CONTENT, house, Default::default(), &mut dice(seed, "case"));
    let cases: Vec<_> = (0..50).map(|seed| draw(seed).unwrap()).collect();
    let seeds: Vec<_> =
        cases.iter().flat_map(|case| &case.clues).filter_map(Clue::formula).collect();
    fuzz("formulas", 2000, |dice| {
        let [seed, other] = [(); 2].map(|()| pick(dice, &seeds).text());
        let Some(formula) = Formula::read(&damage::text(dice, seed, other)) else {
            return Tried::one(false);
        };
        let known = [('a', *pick(dice, &[1, i32::MIN, i32::MAX]))].into();
        assert!((1..10_000).contains(&formula.ages(&known).len()));
        Tried::one(true)
    });
}
