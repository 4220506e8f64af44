//! What a pack's text may hold, whatever it defines. A pack can come from another player's machine.

use std::ops::Range;

use serde::Deserialize;
use toml::{
    Spanned,
    de::{DeTable, DeValue, ValueDeserializer},
};

use crate::vet::{MAX_ENTRIES, has_controls};

const MAX_FILES: usize = 4096;
/// The parser needs about a hundred bytes for each, however short it is.
const MAX_TOKENS: usize = 2_000_000;
/// No figure in content comes near this, and geometry stays exact below it.
const MAX_NUMBER: f64 = 100_000.0;
/// Several together still fit what a host may send as one.
pub(crate) const MAX_TEXT_BYTES: usize = 16 * 1024;

/// About how many words, marks and spaces a text has, outside whole lines of comment.
pub(super) fn tokens(text: &str) -> usize {
    let on_line = |line: &str| {
        let is_same = |a: &u8, b: &u8| {
            !a.is_ascii_punctuation()
                && !b.is_ascii_punctuation()
                && a.is_ascii_whitespace() == b.is_ascii_whitespace()
        };
        // With a quote in it, it may be the end of a long string.
        let is_comment = line.starts_with('#') && !line.contains("\"\"\"") && !line.contains("'''");
        1 + if is_comment { 0 } else { line.as_bytes().chunk_by(is_same).count() }
    };
    text.split(['\n', '\r']).map(on_line).sum()
}

/// Why a pack of so many files and tokens is not read on.
pub(super) fn excess(files: usize, tokens: usize) -> Option<String> {
    (files > MAX_FILES || tokens > MAX_TOKENS).then(|| {
        format!("a pack can have {MAX_FILES} TOML files, and {MAX_TOKENS} words and marks in them")
    })
}

/// Adds each key and value that is past a limit, and why. Numbers count only under keys that hold `figures`.
pub(super) fn find_wild(
    table: &DeTable,
    figures: &dyn Fn(&str) -> bool,
    found: &mut Vec<(Range<usize>, String)>,
) {
    for (key, value) in table {
        match wild_text(key.get_ref()) {
            Some(cause) => found.push((key.span(), cause)),
            None => look_into(value, figures(key.get_ref()), found),
        }
    }
}

fn look_into(value: &Spanned<DeValue>, figures: bool, found: &mut Vec<(Range<usize>, String)>) {
    let too_many = || Some(format!("a table or an array can have {MAX_ENTRIES} entries"));
    let cause = match value.get_ref() {
        DeValue::Table(table) if table.len() > MAX_ENTRIES => too_many(),
        DeValue::Array(array) if array.len() > MAX_ENTRIES => too_many(),
        DeValue::Table(table) => return find_wild(table, &|_| figures, found),
        DeValue::Array(array) => {
            return array.iter().for_each(|part| look_into(part, figures, found));
        }
        DeValue::String(text) => wild_text(text),
        DeValue::Float(_) | DeValue::Integer(_) if figures => {
            let number = f64::deserialize(ValueDeserializer::from(value.clone()));
            (!number.is_ok_and(|number| number.abs() <= MAX_NUMBER))
                .then(|| format!("a number must lie within ±{MAX_NUMBER}"))
        }
        _ => None,
    };
    found.extend(cause.map(|cause| (value.span(), cause)));
}

fn wild_text(text: &str) -> Option<String> {
    (text.len() > MAX_TEXT_BYTES || has_controls(text)).then(|| {
        format!("a text can have {} KiB, and no control characters", MAX_TEXT_BYTES / 1024)
    })
}
