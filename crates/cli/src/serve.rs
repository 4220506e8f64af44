//! `serve`: a dedicated host.

use std::{
    io::{self, Write},
    sync::Arc,
};

use oddshift_game::{HostOptions, Lobby, Pace, find_shift};
use oddshift_kit::{Content, player::MAX_PLAYERS};

use crate::{narration, watch_for_stop};

#[derive(clap::Args)]
pub struct Options {
    /// Start this shift once enough players have joined [default: wait in the office]
    #[arg(long)]
    shift: Option<String>,
    /// How many players, bots included, the shift waits for
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(..=MAX_PLAYERS as i64))]
    players: u8,
    #[command(flatten)]
    host: HostOptions,
}

pub fn run(content: Arc<Content>, options: &Options) -> anyhow::Result<()> {
    let shift = options.shift.as_ref().map(|name| find_shift(&content, name)).transpose()?;
    let stopped = watch_for_stop()?;
    let players = options.players.max(options.host.bots.unwrap_or(0));
    let mut lobby = Lobby::new(content, options.host.setup(shift, players.into()));
    // Listening comes first, so that a second host on a busy port does not empty the first one's log.
    let ticket = lobby.listen(options.host.bind)?;
    let mut log = options.host.open_log()?;
    options.host.publish(&ticket)?;
    eprintln!("Hosting. Friends join with this ticket:");
    writeln!(io::stdout(), "{ticket}")?;

    let mut pace = Pace::start();
    while !stopped() {
        lobby.tick();
        let entries = lobby.host.take_entries();
        log.as_mut().map_or(Ok(()), |log| log.write(&entries))?;
        for line in entries.iter().filter_map(narration::headline) {
            _ = writeln!(io::stderr(), "{line}");
        }
        pace.wait();
    }
    Ok(())
}
