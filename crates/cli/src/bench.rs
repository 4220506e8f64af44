//! `bench`: measures what needs no window and no socket.

use std::{
    fs,
    io::{self, Write},
    path::PathBuf,
    sync::Arc,
};

use clap::ValueEnum;
use oddshift_game::bench::{Arena, Figure, Part};
use oddshift_kit::Content;

#[derive(clap::Args)]
pub struct Options {
    /// What to measure [default: all]
    parts: Vec<Part>,
    /// Print a JSON line for each figure
    #[arg(long)]
    json: bool,
    /// Only write the generated packs `usual` and `tenfold` into this new folder, to time other commands on
    #[arg(long, value_name = "DIR", conflicts_with_all = ["parts", "json"])]
    packs: Option<PathBuf>,
}

pub fn run(content: &Arc<Content>, options: &Options) -> anyhow::Result<()> {
    if let Some(folder) = &options.packs {
        fs::create_dir(folder).map_err(|error| {
            anyhow::anyhow!("Cannot make {}: {}.", folder.display(), error.kind())
        })?;
        for (name, arena) in [("usual", Arena::USUAL), ("tenfold", Arena::TENFOLD)] {
            fs::create_dir(folder.join(name))?;
            fs::write(folder.join(name).join("arena.toml"), arena.text())?;
        }
        return Ok(());
    }
    let parts = if options.parts.is_empty() { Part::value_variants() } else { &options.parts };
    for figure in parts.iter().flat_map(|part| part.measure(content)) {
        let Figure { work, value, unit, target } = &figure;
        let target = target.map(|most| format!("at most {most:.1}")).unwrap_or_default();
        let line = match options.json {
            true => serde_json::to_string(&figure)?,
            false => format!("{work:<60} {value:>9.3} {unit:<5} {target}"),
        };
        writeln!(io::stdout(), "{}", line.trim_end())?;
    }
    Ok(())
}
