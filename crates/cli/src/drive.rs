//! `drive`: carries JSON lines between a script and a [`Driver`] on the real network.

use std::{
    io::{self, Write},
    sync::{Arc, mpsc::TryRecvError},
};

use oddshift_game::{Connection, Home, Pace, Session, Temp, drive::Driver};
use oddshift_kit::{
    Content,
    client::Introduction,
    clock::{Tick, ticks},
    player::valid_name,
};
use oddshift_net::Ticket;
use serde_json::json;

use crate::{fetching::Meter, input_lines, watch_for_stop};

/// How long into a reconnection a line waits for it.
const PATIENCE: Tick = ticks(10.0);

#[derive(clap::Args)]
pub struct Options {
    ticket: String,
    /// The player's name
    #[arg(long, value_parser = valid_name)]
    name: String,
}

pub fn run(content: Arc<Content>, options: &Options) -> anyhow::Result<()> {
    let (ticket, home, stopped): (Ticket, _, _) =
        (options.ticket.parse()?, Home::find()?, watch_for_stop()?);
    let (who, network) =
        (Introduction::person(&options.name), Arc::new(home.dialler(&options.name)?));
    let mut driver = Driver::new(Session::join(
        Temp { content, who, network, home: Some(home) },
        &ticket.to_string(),
    )?);
    let (lines, mut pace, mut waiting) = (input_lines(), Pace::start(), None);
    let mut meter = Meter::default();
    while !stopped() {
        let mut answer = driver.tick();
        meter.show(driver.session.fetched(&driver.client));
        let is_playing = *driver.session.connection() == Connection::Playing;
        if answer.is_none() && driver.is_idle() {
            // A line that comes while the connection is being mended waits for it.
            match waiting.take().map_or_else(|| lines.try_recv(), Ok) {
                Ok(line) if driver.is_ready() => answer = driver.command(&line),
                Ok(_) if matches!(driver.session.connection(), Connection::Reconnecting(spent) if *spent > PATIENCE) =>
                {
                    answer = Some(
                        json!({"ok": false, "why": "The host is not answering. Still trying to reconnect."}),
                    );
                }
                Ok(line) => waiting = Some(line),
                Err(TryRecvError::Disconnected) if driver.client.is_heard() || !is_playing => break,
                Err(_) => {}
            }
        }
        if let Some(answer) = &answer {
            writeln!(io::stdout(), "{answer}")?;
        }
        if let Some((Connection::Ended(why), _)) = Some(driver.session.connection()).zip(answer) {
            return Err(why.clone().into());
        }
        pace.wait();
    }
    driver.session.finish(&mut driver.client);
    Ok(())
}
