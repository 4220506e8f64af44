//! `bot`: bots that join over the real network.

use std::{sync::Arc, time::Instant};

use oddshift_game::{BOT_NAMES, Connection, Pace, Session, Temp};
use oddshift_kit::{Bot, Content, client::Introduction, link::Ending, player::MAX_PLAYERS};
use oddshift_net::{Dialler, Identity, Ticket};

use crate::{fetching::Meter, not_negative, watch_for_stop};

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
    let join = |name| {
        let network = Arc::new(Dialler::new(Identity::throwaway()));
        let temp =
            Temp { content: content.clone(), who: Introduction::bot(name), network, home: None };
        Session::join(temp, &ticket.to_string())
            .map(|(session, client)| (session, client, Bot::default()))
    };
    let mut bots = BOT_NAMES
        .into_iter()
        .take(options.count.into())
        .map(join)
        .collect::<Result<Vec<_>, _>>()?;
    let (mut pace, mut joined) = (Pace::start(), None::<Instant>);
    let is_over = |joined: Instant| {
        options.seconds.is_some_and(|seconds| joined.elapsed().as_secs_f32() >= seconds)
    };
    let mut meter = Meter::default();
    while !stopped() && !joined.is_some_and(is_over) {
        meter.show(bots.iter().find_map(|(session, client, _)| session.fetched(client)));
        for (session, client, bot) in &mut bots {
            bot.play(client);
            client.tick();
            session.tick(client);
            match session.connection() {
                Connection::Ended(Ending::HostLeft) if joined.is_some() => {
                    eprintln!("{}", Ending::HostLeft);
                    return Ok(());
                }
                Connection::Ended(why) => return Err(why.clone().into()),
                _ => {}
            }
        }
        if joined.is_none()
            && bots.iter().all(|(session, ..)| *session.connection() == Connection::Playing)
        {
            eprintln!("Joined.");
            joined = Some(Instant::now());
        }
        pace.wait();
    }
    // One that has become the host goes last, so that it does not hand over to another of these.
    bots.sort_by_key(|(session, ..)| session.lobby().is_some());
    for (session, mut client, _) in bots {
        eprintln!("{}", client.corrections());
        session.finish(&mut client);
    }
    Ok(())
}
