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

pub fn run(folder: &Path) -> anyhow::Result<()> {
    let (schema, shown) = (format!("{:#}\n", schema()), folder.display());
    let files = || FILES.into_iter().chain([("schema.json", schema.as_str())]);
    for (name, _) in files() {
        ensure!(
            folder.join(name).symlink_metadata().is_err(),
            "{shown} already has a {name}, so nothing was written. Choose a new folder."
        );
    }
    fs::create_dir_all(folder)
        .and_then(|()| files().try_for_each(|(name, text)| fs::write(folder.join(name), text)))
        .map_err(|error| anyhow!("Cannot write to {shown}: {}.", error.kind()))?;
    writeln!(
        io::stdout(),
        "Wrote the shift `cellar` to {shown}. Next:\n  oddshift --content \"{shown}\" --solo cellar\n  oddshift-cli check \"{shown}\"\n  oddshift-cli --content \"{shown}\" sim cellar --narrate"
    )?;
    Ok(())
}
