//! `settings.toml`, in the player's home. It is theirs too, so what they write in it is kept.

#[cfg(test)]
mod tests;

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use oddshift_kit::phrase::{Phrase, phrase};
use oddshift_net::RelayUrl;
use toml::{Table, Value};
use toml_edit::{DocumentMut, Item};

use crate::{Home, event_log::cannot_write};

const RELAY: &str = "relay";
/// As the relay, it chooses iroh's public ones in so many words.
const PUBLIC: &str = "public";
const LOST_RELAY: &str = r#"# A damaged file may have named a relay. Write its address here, or "public".
relay = "unknown"
"#;
const BYTE_ORDER_MARK: char = '\u{feff}';

/// The file as it was when it was read.
#[derive(Debug, Default)]
pub struct Settings {
    pub path: PathBuf,
    values: Table,
}

/// A value for a key of a table. The table "" is the top of the file.
pub type Change<'a> = (&'a str, &'a str, Value);

impl Settings {
    /// A missing file is an empty one.
    pub fn read(home: &Home) -> Result<Self, Phrase> {
        let path = path(home);
        Ok(Self { values: parse(&path, &read(&path)?)?, path })
    }

    /// Keeps a damaged file aside, and leaves in its place the lines that can be read. It gives
    /// what to tell the player, if it did.
    pub fn mend(home: &Home) -> io::Result<Option<Phrase>> {
        let path = path(home);
        let bytes = read(&path).map_err(io::Error::other)?;
        let mut places = (1..).map(|copy| home.0.join(format!("settings.damaged-{copy}.toml")));
        let aside = places.find(|place| !place.exists()).unwrap_or_default();
        let Err(damage) = parse(&aside, &bytes) else { return Ok(None) };
        replace(&aside, &bytes)?;
        replace(&path, salvage(&String::from_utf8_lossy(&bytes)).as_bytes())?;
        Ok(Some(Phrase { key: "settings_mended", ..damage }))
    }

    /// Each value with its table and its key, but for the relay.
    pub fn all(&self) -> impl Iterator<Item = (&str, &str, &Value)> {
        let all = self.values.iter().flat_map(|(name, value)| match value.as_table() {
            Some(table) => table.iter().map(|(key, value)| (&**name, &**key, value)).collect(),
            None => vec![("", &**name, value)],
        });
        all.filter(|(_, key, _)| *key != RELAY)
    }

    /// The relay for hosting online. With none, iroh's public ones. Anything that may be a mistake
    /// for a relay is an error, as passing over it would mean a public one.
    pub fn relay(&self) -> Result<Option<RelayUrl>, Phrase> {
        let unclear = |(key, value): (&String, &Value)| {
            phrase("settings_relay_unclear")
                .with("path", self.path.display())
                .with("line", format!("{key} = {value}"))
        };
        let top = || self.values.iter().filter(|(key, value)| !value.is_table() || *key == RELAY);
        // A line that is added at the end of the file falls in its last table.
        let nested = || self.values.values().filter_map(Value::as_table).flatten();
        if let Some(line) = top().chain(nested()).find(|(key, _)| *key == RELAY) {
            return match line.1.as_str().ok_or_else(|| unclear(line))? {
                PUBLIC => Ok(None),
                address => address.parse().map(Some).map_err(|_| unclear(line)),
            };
        }
        let is_address = |value: &Value| value.as_str().is_some_and(|text| text.contains("://"));
        let mut suspects = top().chain(nested().filter(|(_, value)| is_address(value)));
        suspects.next().map_or(Ok(None), |line| Err(unclear(line)))
    }

    pub fn choose_public_relays(home: &Home) -> io::Result<()> {
        Self::write(home, [("", RELAY, PUBLIC.into())])
    }

    /// Changes these keys and nothing else, in the file as it is now. It is replaced whole or not at all.
    pub fn write<'a>(home: &Home, changes: impl IntoIterator<Item = Change<'a>>) -> io::Result<()> {
        let path = path(home);
        let bytes = read(&path).map_err(io::Error::other)?;
        parse(&path, &bytes).map_err(io::Error::other)?;
        let old = String::from_utf8_lossy(&bytes);
        let mut file: DocumentMut =
            old.trim_start_matches(BYTE_ORDER_MARK).parse().map_err(io::Error::other)?;
        for (table, key, value) in changes {
            let table = if table.is_empty() { file.as_item_mut() } else { &mut file[table] };
            if !table.is_table_like() {
                *table = toml_edit::table();
            }
            let mut value: toml_edit::Value =
                value.to_string().parse().map_err(io::Error::other)?;
            if let Some(old) = table.get(key).and_then(Item::as_value) {
                *value.decor_mut() = old.decor().clone();
            }
            table[key] = Item::Value(value);
        }
        let mut new = file.to_string();
        if old.contains("\r\n") {
            new = new.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        if old.starts_with(BYTE_ORDER_MARK) {
            new.insert(0, BYTE_ORDER_MARK);
        }
        replace(&path, new.as_bytes())
    }
}

fn path(home: &Home) -> PathBuf {
    home.0.join("settings.toml")
}

fn read(path: &Path) -> Result<Vec<u8>, Phrase> {
    fs::read(path).or_else(|error| match error.kind() {
        io::ErrorKind::NotFound => Ok(Vec::new()),
        why => Err(phrase("file_unreadable").with("path", path.display()).with("why", why)),
    })
}

fn parse(path: &Path, bytes: &[u8]) -> Result<Table, Phrase> {
    let damaged = |at: usize, why: &str| {
        let line = 1 + bytes.iter().take(at).filter(|byte| **byte == b'\n').count();
        phrase("settings_damaged").with("path", path.display()).with("line", line).with("why", why)
    };
    let whole =
        str::from_utf8(bytes).map_err(|error| damaged(error.valid_up_to(), &error.to_string()))?;
    let text = whole.trim_start_matches(BYTE_ORDER_MARK);
    toml::from_str(text).map_err(|error| {
        damaged(whole.len() - text.len() + error.span().unwrap_or_default().start, error.message())
    })
}

/// Each line that makes sense after those that were kept before it.
fn salvage(text: &str) -> String {
    /// Far more than any real file, and few enough to try one by one.
    const MOST_LINES: usize = 500;
    let (mut kept, mut table_is_lost, mut may_lose_relay) = (String::new(), false, false);
    let (mut values, mut in_tables) = (Table::new(), false);
    for (index, line) in text.trim_start_matches(BYTE_ORDER_MARK).lines().enumerate() {
        let is_heading = line.trim_start().starts_with('[');
        let longer = format!("{kept}{line}\n");
        let is_tried = index < MOST_LINES && (is_heading || !table_is_lost);
        match is_tried.then(|| toml::from_str(&longer).ok()).flatten() {
            Some(more) => {
                (kept, values, table_is_lost) = (longer, more, false);
                in_tables |= is_heading;
            }
            None => {
                table_is_lost |= is_heading;
                may_lose_relay |= !in_tables || line.contains(RELAY) || line.contains("://");
            }
        }
    }
    let names_no_relay = Settings { values, ..Settings::default() }.relay() == Ok(None);
    let has_chosen = kept.lines().any(|line| line.trim_start().starts_with(RELAY));
    if may_lose_relay && names_no_relay && !has_chosen {
        format!("{LOST_RELAY}{kept}")
    } else {
        kept
    }
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let write = || {
        // A link, as into a folder of dotfiles, stays one.
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(&path);
        fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(&path).map(drop).map_err(io::Error::from)
    };
    write().map_err(|error| cannot_write(path, &error))
}
