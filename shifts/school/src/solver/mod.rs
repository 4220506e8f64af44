//! Answers a question from the text that a player sees, with the lists as its textbook.
//!
//! It never works an answer out as the generator does. It tries every arrangement of the tiles
//! against the givens, so it also shows that exactly one is right.

mod arithmetic;
mod english;
mod givens;
mod history;
mod maths;
mod science;

use std::collections::BTreeSet;

use oddshift_kit::Content;

use self::givens::Givens;
use crate::textbook::Textbook;

/// Whether these tiles, in the order of the stands, are right. None where they make no sense there.
type Test<'a> = Box<dyn Fn(&[&str]) -> Option<bool> + 'a>;
/// Reads the givens of one form of question.
type Reader = for<'a> fn(&Givens<'a>, Textbook<'a>) -> Option<Test<'a>>;

const READERS: [&[(&str, Reader)]; 4] =
    [maths::READERS, science::READERS, english::READERS, history::READERS];

/// What is in front of a crew.
pub struct Seen<'a> {
    pub board: &'a str,
    pub note: &'a str,
    pub stands: usize,
    pub tiles: Vec<&'a str>,
}

/// The note in what a lectern shows.
pub fn note_on<'a>(content: &Content, lectern: &'a str) -> Option<&'a str> {
    let words = content.say("school_lectern", &[]);
    let (before, after) = words.split_once("{note}")?;
    lectern.strip_prefix(before)?.strip_suffix(after)
}

/// Every right way to fill the stands.
pub fn solve<'a>(content: &Content, seen: &Seen<'a>) -> BTreeSet<Vec<&'a str>> {
    let mut right = BTreeSet::new();
    for (form, reader) in READERS.into_iter().flatten() {
        let givens = Givens::of_question(content, form, seen.board, seen.note);
        if let Some(test) = givens.and_then(|givens| reader(&givens, Textbook(content))) {
            arrange(&mut seen.tiles.clone(), 0, seen.stands, &mut |tiles| {
                if test(tiles) == Some(true) {
                    right.insert(tiles.to_vec());
                }
            });
        }
    }
    right
}

/// Visits each way to fill the stands, keeping the first `placed` tiles where they are.
fn arrange<'a>(
    tiles: &mut [&'a str],
    placed: usize,
    stands: usize,
    visit: &mut impl FnMut(&[&'a str]),
) {
    if placed == stands {
        return visit(&tiles[..stands]);
    }
    for next in placed..tiles.len() {
        tiles.swap(placed, next);
        arrange(tiles, placed + 1, stands, visit);
        tiles.swap(placed, next);
    }
}

/// A test of tiles that are numbers.
fn numbers<'a, const N: usize>(test: impl Fn([f64; N]) -> Option<bool> + 'a) -> Option<Test<'a>> {
    Some(Box::new(move |tiles| test(each(tiles.try_into().ok()?, arithmetic::number)?)))
}

/// A test of tiles that are words.
fn words<'a, const N: usize>(test: impl Fn([&str; N]) -> Option<bool> + 'a) -> Option<Test<'a>> {
    Some(Box::new(move |tiles| test(tiles.try_into().ok()?)))
}

/// All of them read, or None.
fn each<'a, T: Copy + Default, const N: usize>(
    texts: [&'a str; N],
    read: impl Fn(&'a str) -> Option<T>,
) -> Option<[T; N]> {
    let mut values = [T::default(); N];
    for (value, text) in values.iter_mut().zip(texts) {
        *value = read(text)?;
    }
    Some(values)
}

fn same(a: f64, b: f64) -> bool {
    (a - b).abs() < 1e-6
}
