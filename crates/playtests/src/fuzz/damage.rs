//! Random changes to bytes, text and JSON, most of which leave them nearly right.

use std::collections::BTreeMap;

use oddshift_kit::dice::Dice;
use rand::{RngExt, seq::IndexedRandom};
use serde_json::Value;

use crate::forgery;

const WHOLE: [u64; 14] =
    [0, 1, 2, 7, 8, 17, 127, 255, 256, 4097, 65_535, 99_999, 3_999_999_999, u32::MAX as u64];
const ODD: [f32; 12] =
    [0.0, -1.0, 1e-30, 0.001, 0.5, 90.0, -99_999.0, 1e9, -9e11, 3e38, f32::INFINITY, f32::NAN];
const WORDS: [&str; 12] =
    ["", " ", "(", ")", "not ", "{label}", "é", "\u{202e}", "\x1b", "\n", "..", "-"];

pub fn pick<'a, T>(dice: &mut Dice, among: &'a [T]) -> &'a T {
    among.choose(dice).unwrap()
}

fn times(dice: &mut Dice) -> usize {
    *pick(dice, &[1, 1, 1, 2, 3, 6])
}

fn stretch<T>(dice: &mut Dice, of: &[T]) -> std::ops::Range<usize> {
    let start = dice.random_range(0..=of.len());
    start..of.len().min(start + pick(dice, &[1, 1, 2, 4, 12, 60]))
}

/// `other` lends pieces.
pub fn bytes(dice: &mut Dice, whole: &[u8], other: &[u8]) -> Vec<u8> {
    let mut bytes = whole.to_vec();
    for _ in 0..times(dice) {
        let at = stretch(dice, &bytes);
        let new = match dice.random_range(0..6) {
            0 => forgery::bytes(pick(dice, &WHOLE)),
            1 => forgery::bytes(pick(dice, &ODD)),
            2 => other[stretch(dice, other)].into(),
            3 => vec![dice.random_range(0..8)],
            4 => vec![bytes.get(at.start).unwrap_or(&0) ^ 1 << dice.random_range(0..8)],
            _ => vec![dice.random()],
        };
        // A change of length spoils all that follows, so it is the rarer one.
        let end =
            if dice.random_ratio(1, 6) { at.end } else { bytes.len().min(at.start + new.len()) };
        bytes.splice(at.start..end, new);
    }
    bytes
}

fn number(dice: &mut Dice) -> String {
    if dice.random() { pick(dice, &WHOLE).to_string() } else { format!("{:?}", pick(dice, &ODD)) }
}

/// Words, numbers and single marks.
fn tokens(text: &str) -> Vec<&str> {
    let is_mark = |c: char| !c.is_alphanumeric() && !"_.".contains(c);
    let pieces = text.split_inclusive(is_mark).flat_map(|piece| {
        let word = piece.trim_end_matches(is_mark);
        [word, &piece[word.len()..]]
    });
    pieces.filter(|token| !token.is_empty()).collect()
}

pub fn text(dice: &mut Dice, whole: &str, other: &str) -> String {
    let (mut text, lent) = (whole.to_owned(), tokens(other));
    for _ in 0..times(dice) {
        let mut own = tokens(&text);
        let places = |kind: fn(char) -> bool| {
            Vec::from_iter((0..own.len()).filter(|at| own[*at].starts_with(kind)))
        };
        let (numbers, words, any) =
            (places(char::is_numeric), places(char::is_alphabetic), stretch(dice, &own));
        let (at, new) = match (dice.random_range(0..9), numbers.choose(dice), words.choose(dice)) {
            (0..4, Some(&at), _) => (at..at + 1, number(dice)),
            (4..6, _, Some(&at)) => (at..at + 1, own[*pick(dice, &words)].into()),
            (6, ..) => {
                let (piece, copies) =
                    (own[any.clone()].concat(), *pick(dice, &[0usize, 2, 40, 3000]));
                // Copies of copies would fill the memory.
                (any, piece.repeat(copies.min((1 << 20) / piece.len().max(1))))
            }
            (7, ..) => (any.start..any.start, pick(dice, &WORDS).repeat(times(dice))),
            _ => (any, lent[stretch(dice, &lent)].concat()),
        };
        own.splice(at, [new.as_str()]);
        text = own.concat();
    }
    text
}

/// A document, with the paths to its values grouped by kind, so that a rare kind is hit as often as any.
pub struct Json(Value, Vec<Vec<String>>);

impl Json {
    pub fn new(whole: Value) -> Self {
        let (mut kinds, mut waiting) =
            (BTreeMap::<_, Vec<_>>::new(), vec![(String::new(), &whole)]);
        while let Some((path, value)) = waiting.pop() {
            let fields = value.as_object().into_iter().flatten().map(|(key, it)| (key.clone(), it));
            let items =
                (0..).map(|n: u32| n.to_string()).zip(value.as_array().into_iter().flatten());
            waiting.extend(fields.chain(items).map(|(key, it)| (format!("{path}/{key}"), it)));
            kinds.entry(path.replace(char::is_numeric, "")).or_default().push(path);
        }
        let kinds = kinds.into_values().collect();
        Self(whole, kinds)
    }

    pub fn damaged(&self, dice: &mut Dice) -> Value {
        let mut whole = self.0.clone();
        for _ in 0..times(dice) {
            let kind = pick(dice, &self.1);
            let [path, twin] = [(); 2].map(|()| pick(dice, kind));
            let Some(value) = whole.pointer_mut(path) else { continue };
            match value {
                _ if dice.random_ratio(1, 8) => *value = self.0.pointer(twin).unwrap().clone(),
                Value::Number(own) if own.is_f64() => *value = (*pick(dice, &ODD)).into(),
                Value::Number(_) | Value::Null => *value = (*pick(dice, &WHOLE)).into(),
                Value::Bool(own) => *own ^= true,
                Value::String(own) => *own = text(dice, own, own),
                Value::Array(own) if dice.random() => own.truncate(own.len() / 2),
                Value::Array(own) => own.extend_from_within(..),
                Value::Object(own) => {
                    let key = own.keys().nth(dice.random_range(0..own.len().max(1))).cloned();
                    key.into_iter().for_each(|key| _ = own.remove(&key));
                }
            }
        }
        whole
    }
}
