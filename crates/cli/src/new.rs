//! `new`: writes a small pack that can be played at once.

use std::{
    fs,
    io::{self, Write},
    path::Path,
};

use anyhow::{anyhow, ensure};
use oddshift_kit::content::schema;

const FILES: [(&str, &str); 3] = [
    ("shift.toml", include_str!("../starter/shift.toml")),
    ("rooms.toml", include_str!("../starter/rooms.toml")),
    ("things.toml", include_str!("../starter/things.toml")),
];

/// The id that those files give their shift.
pub const STARTER: &str = "cellar";

pub fn valid_id(id: &str) -> Result<String, &'static str> {
    let is_word = id.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    (is_word && id.starts_with(char::is_alphabetic))
        .then(|| id.into())
        .ok_or("expected a word such as night_bus")
}

/// `text` with `id` for the starter's, wherever that is a name and not prose.
fn renamed(text: &str, id: &str) -> String {
    let prefixed = text.replace(&format!("{STARTER}_"), &format!("{id}_"));
    prefixed
        .replace(&format!(".{STARTER}]"), &format!(".{id}]"))
        .replace(&format!(".{STARTER}."), &format!(".{id}."))
}

pub fn run(folder: &Path, id: &str) -> anyhow::Result<()> {
    let (schema, shown) = (format!("{:#}\n", schema()), folder.display());
    let files = || FILES.into_iter().chain([("schema.json", schema.as_str())]);
    for (name, _) in files() {
        ensure!(
            folder.join(name).symlink_metadata().is_err(),
            "{shown} already has a {name}, so nothing was written. Choose a new folder."
        );
    }
    fs::create_dir_all(folder)
        .and_then(|()| {
            files().try_for_each(|(name, text)| fs::write(folder.join(name), renamed(text, id)))
        })
        .map_err(|error| anyhow!("Cannot write to {shown}: {}.", error.kind()))?;
    writeln!(
        io::stdout(),
        "Wrote the shift `{id}` to {shown}. Next:\n  oddshift --content \"{shown}\" --solo {id}\n  oddshift-cli check \"{shown}\"\n  oddshift-cli --content \"{shown}\" sim {id} --narrate"
    )?;
    Ok(())
}
