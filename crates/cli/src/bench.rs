//! `bench`: times what needs no window.

use std::io::{self, Write};

use oddshift_game::bench;
use serde_json::json;

#[derive(clap::Args)]
pub struct Options {
    /// Print a JSON line for each figure
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options) -> anyhow::Result<()> {
    for npcs in [0, 100, 1000] {
        let hunt = bench::hunt(npcs)?;
        let work =
            format!("Host tick, 8 players and {npcs} NPCs ({:.0} attacking)", hunt.attacking);
        let value = hunt.tick.as_secs_f64() * 1e3;
        match options.json {
            true => {
                writeln!(io::stdout(), "{}", json!({ "work": work, "value": value, "unit": "ms" }))?
            }
            false => writeln!(io::stdout(), "{work:<60} {value:>9.3} ms")?,
        }
    }
    Ok(())
}
