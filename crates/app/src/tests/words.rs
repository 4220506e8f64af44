//! Every key of `[words]` that the code uses is in the content.

use std::{fs, path::Path};

use oddshift_kit::{content::Loaded, phrase::phrase};
use oddshift_kit_view::hud::style::{Words, say};

use super::Desk;
use crate::settings::Catalogue;

/// A key is what follows one of these calls, or is any string that starts with one of these prefixes.
const CALLS: [&str; 2] = ["say(\"", "phrase(\""];
const PREFIXES: [&str; 3] = ["\"heard_", "\"report_", "\"news_"];

fn sources(folder: &Path) -> Vec<String> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let read = |path: &Path| match path.extension() {
        _ if path.file_stem().is_some_and(|name| name == "tests" || name == "playtests") => vec![],
        Some(kind) if kind == "rs" => vec![fs::read_to_string(path).unwrap()],
        _ if path.is_dir() => sources(path),
        _ => vec![],
    };
    paths.flat_map(|path| read(&path)).collect()
}

fn keys_after<'a>(source: &'a str, opening: &'a str) -> impl Iterator<Item = &'a str> {
    let before_key = opening.find('"').unwrap() + 1;
    let keys = source.match_indices(opening).map(move |(at, _)| &source[at + before_key..]);
    let keys = keys.filter_map(|rest| Some(rest.split_once('"')?.0));
    keys.filter(|key| key.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_'))
}

#[test]
fn every_key_that_the_code_names_is_in_the_content() {
    let sources = sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));
    let content = oddshift_game::load_content(None).unwrap();
    let mut found = 0;
    for source in
        sources.iter().filter_map(|source| source.split("#[cfg(test)]\nmod tests {").next())
    {
        for key in CALLS.iter().chain(&PREFIXES).flat_map(|opening| keys_after(source, opening)) {
            assert!(content.has_words(key), "{key}");
            found += 1;
        }
        for key in keys_after(source, CALLS[1]) {
            assert_ne!(phrase(key.to_owned().leak()).to_string(), key, "it has no built-in line");
        }
    }
    assert!(found > 200);
}

#[test]
fn every_setting_and_page_has_a_name() {
    let desk = Desk::at_the_title("");
    let (world, page) = (desk.app.world(), |page: &str| say(format!("page_{page}")));
    for (_, setting) in world.resource::<Catalogue>().all() {
        for words in [setting.label(), page(setting.page)] {
            let Words::Said(key, _) = words else { panic!("{words:?}") };
            assert!(world.resource::<Loaded>().has_words(&key), "{key}");
        }
    }
}
