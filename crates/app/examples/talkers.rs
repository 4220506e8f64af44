//! A crowd with no windows, for `scripts/try-voice.sh`. Each joins over the real network, paces to
//! and fro, and keeps a microphone live.
//!
//! Whenever someone else starts to walk, it prints a line of JSON on what the first of them knows:
//! the time, how many voices have come in the last second, and how prediction has gone for all.

use std::{
    collections::BTreeMap,
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant, SystemTime},
};

use bevy::math::Vec2;
use clap::Parser;
use oddshift_game::{Connection, Pace, Session, Temp, load_content};
use oddshift_kit::{Client, Id, client::Introduction, clock::ticks};
use oddshift_net::{Dialler, Identity};
use oddshift_voice::{Headset, SILENCE, Wishes};
use serde_json::json;

const NAME: &str = "Talker";

#[derive(Parser)]
struct Options {
    ticket: String,
    #[arg(long, default_value_t = 7)]
    count: u8,
    #[arg(long)]
    content: Option<PathBuf>,
    /// A device's id [default: the system's choice]
    #[arg(long)]
    microphone: Option<String>,
}

struct Talker {
    session: Session,
    client: Client,
    headset: Headset,
    /// When each voice last came.
    heard: BTreeMap<Id, Instant>,
}

impl Talker {
    fn tick(&mut self, walk: Vec2, microphone: &str) -> anyhow::Result<()> {
        self.client.controls.walk = walk;
        self.client.tick();
        self.session.tick(&mut self.client);
        let intercom = self.client.intercom();
        self.heard.extend(intercom.listen().into_iter().map(|(id, _)| (id, Instant::now())));
        self.heard.retain(|_, when| when.elapsed() < Duration::from_secs(1));
        self.headset.wish(Wishes {
            microphone: Some(microphone.into()),
            gain: 1.0,
            threshold: Some(SILENCE),
            intercom: Some(intercom),
            ..Wishes::default()
        });
        match self.session.connection() {
            Connection::Ended(why) => Err(why.clone().into()),
            _ => Ok(()),
        }
    }

    fn sees_another_walk(&self) -> bool {
        self.client.view().is_some_and(|(scene, _)| {
            let mut others = scene.players().filter(|(_, player)| !player.name.starts_with(NAME));
            others.any(|(id, _)| scene.body(id).velocity.length() > 0.1)
        })
    }
}

fn main() -> anyhow::Result<()> {
    let options = Options::parse();
    let content = load_content(options.content.as_deref())?;
    let join = |number| {
        let network = Arc::new(Dialler::new(Identity::throwaway()));
        let who = Introduction::person(&format!("{NAME} {number}"));
        let temp = Temp { content: content.clone(), who, network, home: None };
        let (session, client) = Session::join(temp, &options.ticket)?;
        anyhow::Ok(Talker { session, client, headset: Headset::default(), heard: BTreeMap::new() })
    };
    let mut talkers = (1..=options.count.max(1)).map(join).collect::<Result<Vec<_>, _>>()?;
    let (mut pace, mut was_walking) = (Pace::start(), false);
    let microphone = options.microphone.as_deref().unwrap_or_default();
    for tick in 0.. {
        let walk = if tick % ticks(1.0) < ticks(0.5) { Vec2::Y } else { Vec2::NEG_Y };
        talkers.iter_mut().try_for_each(|talker| talker.tick(walk, microphone))?;
        let is_walking = talkers[0].sees_another_walk();
        if is_walking && !was_walking {
            let corrections = talkers.iter().map(|talker| talker.client.corrections().over_5_cm);
            let line = json!({
                "ms": SystemTime::UNIX_EPOCH.elapsed()?.as_millis(),
                "voices": talkers[0].heard.len(),
                "corrections": corrections.sum::<u32>(),
            });
            println!("{line}");
        }
        was_walking = is_walking;
        pace.wait();
    }
    Ok(())
}
