//! `serve`: a dedicated host.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use oddshift_game::{
    EventLog, Home, HostOptions, Lobby, Opened, Pace, PackWatch, Settings, find_shift,
    saves::SaveFolder,
};
use oddshift_kit::{Content, link::Ending, player::MAX_PLAYERS};

use crate::{console, input_lines, narration, watch_for_stop};

#[derive(clap::Args)]
pub struct Options {
    /// Start this shift once enough players have joined [default: wait in the office]
    #[arg(long)]
    shift: Option<String>,
    /// How many players, bots included, the shift waits for
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(..=MAX_PLAYERS as i64))]
    players: u8,
    /// Save here every 4 s and on exit, and resume what is here
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// Read commands from standard input: players, away, lock, unlock, remove NAME, renew, bot, start SHIFT, difficulty D
    #[arg(long)]
    console: bool,
    #[command(flatten)]
    host: HostOptions,
}

pub fn run(content: Arc<Content>, pack: Option<&Path>, options: &Options) -> anyhow::Result<()> {
    let (flags, stopped) = (&options.host, watch_for_stop()?);
    let shift = options.shift.as_ref().map(|name| find_shift(&content, name)).transpose()?;
    let asks = flags.online && flags.relay.is_none();
    let own_relay = if asks { Settings::read(&Home::find()?)?.relay()? } else { None };
    let (setup, listening) =
        (flags.setup(shift, options.players.into()), flags.listening("Dedicated host", own_relay));
    let watch = pack.map(PackWatch::start).transpose()?;
    let folder = options.save.as_deref().map(SaveFolder::open).transpose()?;
    let Opened { mut lobby, mut log, resumed, warning } =
        flags.open(content, setup, Some(listening), folder)?;
    warning.inspect(|warning| eprintln!("{warning}"));
    eprintln!("{}. Friends join with this ticket:", if resumed { "Resumed" } else { "Hosting" });
    writeln!(io::stdout(), "{}", lobby.ticket().unwrap_or_default())?;

    let (commands, mut pace) = (options.console.then(input_lines), Pace::start());
    while !lobby.is_closed() {
        if stopped() {
            // A shift that is not saved here goes to one of its players. Otherwise nothing would be lost.
            if options.save.is_some() || lobby.host.scene().level.is_lobby {
                break;
            }
            lobby.close();
        }
        if let Some(line) = commands.as_ref().and_then(|lines| lines.try_recv().ok()) {
            let answer = console::obey(&mut lobby, &line);
            flags.publish(&lobby)?;
            writeln!(io::stdout(), "{answer}")?;
        }
        if let Some(Err(why)) =
            watch.as_ref().and_then(PackWatch::take).map(|saved| reload(&mut lobby, saved?))
        {
            _ = writeln!(io::stderr(), "{why}\nThe game goes on with the pack as it was.");
        }
        lobby.tick_or_recover();
        let entries = lobby.host.take_entries();
        EventLog::write_or_give_up(&mut log, &entries);
        for line in entries.iter().filter_map(narration::headline) {
            _ = writeln!(io::stderr(), "{line}");
        }
        pace.rest(lobby.rest());
    }
    lobby.stop();
    anyhow::ensure!(lobby.ending() != Some(&Ending::Crashed), Ending::Crashed);
    anyhow::ensure!(lobby.save_trouble().is_none(), "The host has stopped without its final save.");
    Ok(())
}

fn reload(lobby: &mut Lobby, content: Arc<Content>) -> anyhow::Result<()> {
    let is_new = lobby
        .reload(content)
        .map_err(|why| anyhow::anyhow!("The game cannot take the new pack: {why}."))?;
    if is_new {
        _ = writeln!(io::stderr(), "Reloaded the pack.");
    }
    Ok(())
}
