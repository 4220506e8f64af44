//! `bot`: bots that join over the real network.

use std::{sync::Arc, time::Instant};

use oddshift_game::{BOT_NAMES, Pace};
use oddshift_kit::{
    Bot, Client, Content,
    client::{Introduction, Status},
    link::Ending,
    player::MAX_PLAYERS,
};
use oddshift_net::{Ticket, join};

use crate::{not_negative, watch_for_stop};

#[derive(clap::Args)]
pub struct Options {
    ticket: String,
    /// How many bots
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=MAX_PLAYERS as i64))]
    count: u8,
    /// Leave after playing for this long [default: when stopped]
    #[arg(long, value_name = "S", value_parser = not_negative)]
    seconds: Option<f32>,
}

pub fn run(content: &Arc<Content>, options: &Options) -> anyhow::Result<()> {
    let (ticket, stopped): (Ticket, _) = (options.ticket.parse()?, watch_for_stop()?);
    let new = |name| {
        (Client::new(content.clone(), join(&ticket), Introduction::bot(name)), Bot::default())
    };
    let mut bots: Vec<_> = BOT_NAMES.into_iter().take(options.count.into()).map(new).collect();
    let (mut pace, mut joined) = (Pace::start(), None::<Instant>);
    let is_over = |joined: Instant| {
        options.seconds.is_some_and(|seconds| joined.elapsed().as_secs_f32() >= seconds)
    };
    while !stopped() && !joined.is_some_and(is_over) {
        for (client, bot) in &mut bots {
            bot.play(client);
            client.tick();
            match client.status() {
                Status::Ended(Ending::HostLeft) if joined.is_some() => {
                    eprintln!("{}", Ending::HostLeft);
                    return Ok(());
                }
                Status::Ended(why) => return Err(why.into()),
                Status::Joining | Status::Playing => {}
            }
        }
        if joined.is_none() && bots.iter().all(|(client, _)| client.status() == Status::Playing) {
            eprintln!("Joined.");
            joined = Some(Instant::now());
        }
        pace.wait();
    }
    for (client, _) in &bots {
        let made = client.corrections();
        eprintln!("Played {} ticks, with {} corrections of over 5 cm.", made.ticks, made.over_5_cm);
    }
    Ok(())
}
