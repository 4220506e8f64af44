//! `nearby`: the lobbies that announce themselves on this network.

use std::{
    io::{self, Write},
    time::Duration,
};

use oddshift_net::Browser;

use crate::not_negative;

#[derive(clap::Args)]
pub struct Options {
    /// How long to listen
    #[arg(long, value_name = "S", default_value_t = 3.0, value_parser = not_negative)]
    seconds: f32,
}

/// Prints each one's ticket and name, with a tab between.
pub fn run(options: &Options) -> anyhow::Result<()> {
    let browser = Browser::start()?;
    std::thread::sleep(Duration::from_secs_f32(options.seconds));
    let lobbies = browser.lobbies();
    if lobbies.is_empty() {
        eprintln!("No lobby on this network answered.");
    }
    Ok(lobbies
        .iter()
        .try_for_each(|lobby| writeln!(io::stdout(), "{}\t{}", lobby.ticket, lobby.name))?)
}
