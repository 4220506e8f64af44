//! Marks history and geography from the dates, distances and places that are given.

use oddshift_kit::Content;

use super::{Givens, Reader, arithmetic::number, each, numbers, same, words};
use crate::textbook::Capital;

pub const READERS: &[(&str, Reader)] = &[
    ("timeline", |givens, book| {
        let [a, b] = each(givens.texts(["a_year", "b_year"])?, |text| year(book.0, text))?;
        let ([after, before], events) =
            (givens.numbers(["after", "before"])?, givens.texts(["a", "b", "c", "d"])?);
        let years = [a, b, a + after, b - before];
        words(move |tiles: [&str; 4]| {
            let years =
                each(tiles, |tile| Some(years[events.iter().position(|event| *event == tile)?]))?;
            Some(years.is_sorted_by(|earlier, later| earlier < later))
        })
    }),
    ("century", |givens, book| {
        let then = year(book.0, givens.texts(["year"])?[0])? + givens.numbers(["years"])?[0];
        words(move |[tile]| {
            let last = number(tile.trim_end_matches(char::is_alphabetic))? * 100.0;
            Some(last - 100.0 < then && then <= last)
        })
    }),
    ("capitals", |givens, book| {
        let (countries, atlas) = (givens.texts(["from", "to"])?, book.rows::<Capital>());
        words(move |tiles| {
            Some(
                each(tiles, |tile| Some(atlas.iter().find(|entry| entry.city == tile)?.country))?
                    == countries,
            )
        })
    }),
    // The two clocks must agree on the time at Greenwich.
    ("longitude", |givens, book| {
        let [time, from, to] = givens.texts(["time", "from", "to"])?;
        let [from, to] = each([from, to], |text| {
            figure(book.0, "school_east", "degrees", text)
                .or_else(|| Some(-figure(book.0, "school_west", "degrees", text)?))
        })?;
        let at_greenwich = |clock: &str, east: f64| {
            let (hours, minutes) = clock.split_once(':')?;
            Some((number(hours)? * 60.0 + number(minutes)? - east * 4.0).rem_euclid(1440.0))
        };
        words(move |[tile]| Some(same(at_greenwich(time, from)?, at_greenwich(tile, to)?)))
    }),
    ("scale", |givens, _| {
        let [scale, length] = givens.numbers(["scale", "length"])?;
        numbers(move |[kilometres]| Some(same(kilometres * 1000.0 * 100.0 / scale, length)))
    }),
];

/// As astronomers count: 1 BC is 0.
fn year(content: &Content, text: &str) -> Option<f64> {
    (figure(content, "school_bc", "year", text).map(|year| 1.0 - year))
        .or_else(|| figure(content, "school_ad", "year", text))
        .or_else(|| number(text))
}

/// The number in a text that was written with the words `key`.
fn figure(content: &Content, key: &str, name: &str, text: &str) -> Option<f64> {
    Some(Givens::of(content, key, text)?.numbers([name])?[0])
}
