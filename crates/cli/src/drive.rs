//! `drive`: carries JSON lines between a script and a [`Driver`] on the real network.

use std::{
    io::{self, BufRead, Write},
    sync::{Arc, mpsc},
};

use oddshift_game::{Pace, drive::Driver};
use oddshift_kit::{
    Client, Content,
    client::{Introduction, Status},
    player::valid_name,
};
use oddshift_net::{Ticket, join};

#[derive(clap::Args)]
pub struct Options {
    ticket: String,
    /// The player's name
    #[arg(long, value_parser = valid_name)]
    name: String,
}

pub fn run(content: Arc<Content>, options: &Options) -> anyhow::Result<()> {
    let ticket: Ticket = options.ticket.parse()?;
    let mut driver =
        Driver::new(Client::new(content, join(&ticket), Introduction::person(&options.name)));
    let (sender, lines) = mpsc::sync_channel(0);
    std::thread::spawn(move || {
        io::stdin().lock().split(b'\n').map_while(Result::ok).try_for_each(|line| sender.send(line))
    });

    let mut pace = Pace::start();
    loop {
        let mut answer = driver.tick();
        if answer.is_none() && driver.is_ready() {
            match lines.try_recv() {
                Ok(line) => answer = driver.command(&String::from_utf8_lossy(&line)),
                Err(mpsc::TryRecvError::Disconnected) if driver.client.is_heard() => return Ok(()),
                Err(_) => {}
            }
        }
        if let Some(answer) = answer {
            writeln!(io::stdout(), "{answer}")?;
        }
        if let Status::Ended(why) = driver.client.status() {
            return Err(why.into());
        }
        pace.wait();
    }
}
