//! History and geography: two families of dates, and three of maps.

use oddshift_kit::{Content, dice::Dice};
use rand::{
    RngExt,
    seq::{IndexedRandom, SliceRandom},
};

use super::{
    Draft, Family, MOST_STANDS,
    draft::draft,
    notation::{Chalk, ordinal},
};
use crate::textbook::{Capital, Event, Textbook};

pub const FAMILIES: &[Family] = &[
    Family { id: "timeline", draw: timeline },
    Family { id: "centuries", draw: century },
    Family { id: "capitals", draw: capitals },
    Family { id: "longitude", draw: longitude },
    Family { id: "map_scale", draw: map_scale },
];

/// A question's events are among this many that follow one another, so that their order is not obvious.
const NEIGHBOURS: usize = 12;

fn neighbours<'a>(dice: &mut Dice, book: Textbook<'a>) -> Vec<Event<'a>> {
    let mut events = book.rows::<Event>();
    events.shuffle(dice);
    events.sort_by_key(|event| event.year);
    // Two of one year could go in either order.
    events.dedup_by_key(|event| event.year);
    events.drain(..dice.random_range(0..=events.len().saturating_sub(NEIGHBOURS)));
    events.truncate(NEIGHBOURS);
    events.shuffle(dice);
    events
}

/// Years from one event to another. There was no year 0.
fn between(from: Event, to: Event) -> i32 {
    let count = |year: i32| year + i32::from(year < 0);
    count(to.year) - count(from.year)
}

fn dated(content: &Content, event: Event) -> String {
    let key = match event.year {
        ..0 => "school_bc",
        0..1000 => "school_ad",
        _ => return event.year.chalk(),
    };
    content.say(key, &[("year", &event.year.abs().chalk())])
}

/// Two events are dated on the board. The note places two more by them.
fn timeline(dice: &mut Dice, book: Textbook) -> Option<Draft> {
    let events = neighbours(dice, book);
    let (&[a, b, c, d], spares) = events.split_first_chunk::<MOST_STANDS>()?;
    let (after, before) = (between(a, c), between(d, b));
    let by_years = |years: [i32; 4]| {
        let mut order = [0, 1, 2, 3];
        order.sort_by_key(|index| years[*index]);
        order.map(|index| events[index].name)
    };
    let answer @ [first, second, third, last] = by_years([a, b, c, d].map(|event| event.year));
    let mistakes = [
        // Counted the wrong way; each put next to the event that it is counted from; latest first.
        by_years([a.year, b.year, a.year - after, d.year]),
        by_years([a.year, b.year, c.year, b.year + before]),
        by_years([a.year * 3, b.year * 3, a.year * 3 + 1, b.year * 3 - 1]),
        [first, third, second, last],
        [last, third, second, first],
    ];
    let [a_year, b_year, c_year, d_year] = [a, b, c, d].map(|event| dated(book.0, event));
    let [a, b, c, d] = [a, b, c, d].map(|event| event.name);
    let draft = draft!("timeline", a, b, c, d, a_year, b_year, c_year, d_year, after, before);
    let spares = spares.iter().take(2).map(|event| event.name);
    (after > 1 && before > 1).then(|| draft.arranged(answer, mistakes).with_spares(spares))
}

fn century(dice: &mut Dice, book: Textbook) -> Option<Draft> {
    let &[first, later] = neighbours(dice, book).first_chunk()?;
    let (years, century) = (between(first, later), (later.year + 99) / 100);
    // The year's first digits; the first event's century; counted backwards.
    let mistakes = [
        century - 1,
        (first.year + 99) / 100,
        (first.year - years + 99) / 100,
        century + 1,
        century - 2,
    ];
    let draft = draft!(
        "century",
        event = first.name,
        year = dated(book.0, first),
        years,
        later = later.name,
        later_year = dated(book.0, later),
        from = century * 100 - 99,
        to = century * 100,
    );
    let mistakes = mistakes.into_iter().filter(|century| *century > 0).map(ordinal);
    (years > 30 && later.year > 0).then(|| draft.chosen(ordinal(century), mistakes))
}

fn capitals(dice: &mut Dice, book: Textbook) -> Option<Draft> {
    let mut countries = book.rows::<Capital>();
    countries.shuffle(dice);
    let (&[from, to], others) = countries.split_first_chunk()?;
    let mistakes = [[from.rival, to.city], [from.city, to.rival], [from.rival, to.rival]];
    let spares = others.iter().take(2).flat_map(|other| [other.city, other.rival]);
    let draft = draft!("capitals", from = from.country, to = to.country);
    Some(draft.arranged([from.city, to.city], mistakes).with_spares(spares))
}

/// Solar time. Longitudes are in hours east of Greenwich.
fn longitude(dice: &mut Dice, book: Textbook) -> Option<Draft> {
    let [from, to]: [i32; 2] = [(); 2].map(|()| dice.random_range(-9..=9));
    let (hour, ahead) = (dice.random_range(0..24), to - from);
    let clock = |ahead: i32| format!("{:02}:00", (hour + ahead).rem_euclid(24));
    let degrees = |hours: i32| {
        let key = if hours < 0 { "school_west" } else { "school_east" };
        book.0.say(key, &[("degrees", &(hours.abs() * 15).chalk())])
    };
    // The wrong way round; east and west confused; counted from Greenwich.
    let mistakes = [-ahead, to + from, to, -(to + from), -to];
    let draft = draft!(
        "longitude",
        time = clock(0),
        from = degrees(from),
        to = degrees(to),
        apart = ahead.abs() * 15,
        hours = ahead.abs(),
        way = book.0.say(if ahead < 0 { "school_earlier" } else { "school_later" }, &[]),
    );
    (from != 0 && to != 0 && ahead != 0).then(|| draft.chosen(clock(ahead), mistakes.map(clock)))
}

fn map_scale(dice: &mut Dice, _: Textbook) -> Option<Draft> {
    let thousands: i32 = *[10, 20, 25, 40, 50, 200, 250].choose(dice)?;
    let length = f64::from(dice.random_range(4..=40)) / 2.0;
    let metres = f64::from(thousands * 10);
    let kilometres = length * metres / 1000.0;
    // A slip in turning centimetres into kilometres.
    let mut slips = [0.01, 0.1, 10.0, 100.0, 1000.0];
    slips.shuffle(dice);
    let draft = draft!(
        "scale",
        scale = format!("{thousands},000"),
        length,
        metres,
        total = length * metres
    );
    Some(draft.measured(kilometres, slips.map(|slip| kilometres * slip)))
}
