//! Turns TOML text into definitions, and goes on after a mistake.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::{Deref, Range},
};

use serde::Deserialize;
use toml::{
    Spanned,
    de::{DeTable, DeValue, Deserializer},
};

use super::{
    Notes, Pack,
    cast::NpcDef,
    defs::{FileDef, ItemDef, LevelDef, ModelDef, RoomDef, Text, ThingDef},
    limits,
    list::ListDef,
    problem::suggestion,
    values::Colour,
};

const MAX_PROBLEMS_IN_A_FILE: usize = 100;

/// A definition, and where its name stands.
pub(crate) struct Defined<T> {
    pub file: usize,
    pub span: Range<usize>,
    def: T,
}

impl<T> Deref for Defined<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.def
    }
}

type Named<T> = BTreeMap<String, Defined<T>>;

#[derive(Default)]
pub(crate) struct Definitions {
    pub colour: Named<Colour>,
    pub words: Named<String>,
    pub model: Named<ModelDef>,
    pub item: Named<ItemDef>,
    pub thing: Named<ThingDef>,
    pub npc: Named<NpcDef>,
    pub list: Named<ListDef>,
    pub shift: Named<LevelDef>,
    pub lobby: Named<LevelDef>,
    pub room: Named<Vec<RoomDef>>,
}

pub(super) fn packs<'a>(packs: &[&'a Pack], notes: &mut Notes<'a>) -> Definitions {
    let mut all = Definitions::default();
    for pack in packs {
        let first = notes.files.len();
        let mut tokens = 0;
        for source in &pack.files {
            let file = notes.files.len();
            notes.files.push(source);
            tokens += limits::tokens(&source.text);
            if let Some(cause) = limits::excess(file - first + 1, tokens) {
                notes.add(file, 0..0, cause);
                break;
            }
            let def = one_file(file, &source.text, notes);
            let mut layer = Layer { first, file, notes };
            layer.lay(def.colour, &mut all.colour);
            layer.lay(def.words, &mut all.words);
            layer.lay(def.model, &mut all.model);
            layer.lay(def.item, &mut all.item);
            layer.lay(def.thing, &mut all.thing);
            layer.lay(def.npc, &mut all.npc);
            layer.lay(def.list, &mut all.list);
            layer.lay(def.shift, &mut all.shift);
            layer.lay(def.lobby, &mut all.lobby);
            layer.lay(def.room, &mut all.room);
        }
    }
    all
}

struct Layer<'n, 'a> {
    /// The first file of the pack that `file` belongs to.
    first: usize,
    file: usize,
    notes: &'n mut Notes<'a>,
}

impl Layer<'_, '_> {
    fn lay<T>(&mut self, new: BTreeMap<Text, T>, all: &mut Named<T>) {
        for (name, def) in new {
            let defined = Defined { file: self.file, span: name.span(), def };
            let replaced = all.insert(name.get_ref().clone(), defined);
            if let Some(twin) =
                replaced.filter(|old| old.file >= self.first && !self.notes.is_full())
            {
                let line = self.notes.line(twin.file, twin.span.start);
                let file = &self.notes.files[twin.file].name;
                let cause = format!("`{name}` is already defined at {file}:{line}");
                self.notes.add(self.file, name.span(), cause);
            }
        }
    }
}

/// Serde stops at the first mistake. So each one is noted and cut out, and the rest is read again.
fn one_file(file: usize, text: &str, notes: &mut Notes) -> FileDef {
    let (mut root, errors) = DeTable::parse_recoverable(text);
    let mut broken_lines = BTreeSet::new();
    for error in errors.iter().take(MAX_PROBLEMS_IN_A_FILE) {
        let span = error.span().unwrap_or_default();
        if broken_lines.insert(notes.line(file, span.start)) {
            let cause = pasted_from_prose(text, span.start).unwrap_or(error.message());
            notes.add(file, span, cause);
        }
    }

    let mut wild = Vec::new();
    // A list's numbers are only text, such as a population.
    limits::find_wild(root.get_ref(), &|key| key != "list", &mut wild);
    // Tables and arrays that lost a part. That they now lack it is not the designer's mistake.
    let mut maimed = Vec::new();
    for _ in 0..MAX_PROBLEMS_IN_A_FILE {
        if !notes.afford(file, 0..0, text.len()) {
            break;
        }
        let (span, cause) = match wild.pop() {
            Some(found) => found,
            None => match FileDef::deserialize(Deserializer::from(root.clone())) {
                Ok(def) => return def,
                Err(error) => (error.span().unwrap_or_default(), error.message().to_owned()),
            },
        };
        if !maimed.contains(&span) && !broken_lines.contains(&notes.line(file, span.start)) {
            notes.add(file, span.clone(), reword(&cause));
        }
        let mut cut = Cut { span, names: &mut notes.unreadable, maimed: &mut maimed };
        if !cut.table(root.get_mut(), 0..0) {
            break;
        }
    }
    FileDef::default()
}

/// What a word processor or a web page has put in the line at `offset`, which looks right and is not.
fn pasted_from_prose(text: &str, offset: usize) -> Option<&'static str> {
    let start = text[..text.floor_char_boundary(offset)].rfind('\n').map_or(0, |end| end + 1);
    let line = text[start..].lines().next()?;
    line.split(['"', '\'', '#']).next()?.chars().find_map(|c| match c {
        '“' | '”' | '‘' | '’' => Some("this line has curly quotes; type straight ones"),
        _ if c.is_whitespace() && !c.is_ascii() => {
            Some("this line has a no-break or other special space; type a plain one")
        }
        _ => None,
    })
}

/// Serde's message in a designer's words, with a suggestion in place of the whole list of what is known.
fn reword(cause: &str) -> String {
    let cause = cause
        .replace("unknown field", "unknown key")
        .replace("missing field", "missing key")
        .replace("unknown variant", "unknown word")
        .replace("expected f32", "expected a number");
    let cause = ["u8", "u16", "u32", "usize"].iter().fold(cause, |cause, whole| {
        cause.replace(&format!("expected {whole}"), "expected a small whole number")
    });
    let Some((unknown, known)) =
        cause.split_once(", expected ").filter(|_| cause.starts_with("unknown "))
    else {
        return cause;
    };
    let offer = suggestion(
        unknown.split('`').nth(1).unwrap_or_default(),
        known.split('`').skip(1).step_by(2),
        || true,
    );
    if offer.is_empty() { cause } else { format!("{unknown}{offer}") }
}

/// Removes the key or the value that stands at `span`.
struct Cut<'a> {
    span: Range<usize>,
    names: &'a mut BTreeSet<String>,
    maimed: &'a mut Vec<Range<usize>>,
}

impl Cut<'_> {
    fn table(&mut self, table: &mut DeTable, own: Range<usize>) -> bool {
        let here =
            table.iter().find(|(key, value)| [key.span(), value.span()].contains(&self.span));
        let Some(key) = here.map(|(key, _)| key.clone()) else {
            return table.iter_mut().any(|(_, value)| self.inside(value));
        };
        self.names.insert(key.get_ref().to_string());
        table.remove(&key).iter().for_each(|value| self.remember_id(value));
        self.maimed.push(own);
        true
    }

    fn inside(&mut self, value: &mut Spanned<DeValue>) -> bool {
        let own = value.span();
        match value.get_mut() {
            DeValue::Table(table) => self.table(table, own),
            DeValue::Array(array) => match array.iter().find(|part| part.span() == self.span) {
                Some(part) => {
                    self.remember_id(part);
                    *array =
                        array.iter().filter(|part| part.span() != self.span).cloned().collect();
                    self.maimed.push(own);
                    true
                }
                None => array.iter_mut().any(|part| self.inside(part)),
            },
            _ => false,
        }
    }

    fn remember_id(&mut self, value: &Spanned<DeValue>) {
        let id = value.get_ref().get("id").and_then(|id| id.get_ref().as_str());
        self.names.extend(id.map(String::from));
    }
}
