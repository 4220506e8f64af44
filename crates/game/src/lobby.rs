//! A host with all that surrounds it: its own bots, its listener, and the starting of shifts.

use std::{
    net::SocketAddr,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread::JoinHandle,
};

use bevy::prelude::*;
use oddshift_kit::{
    Bot, Client, Content, Host,
    client::{Introduction, Status},
    content::Difficulty,
    dice::dice,
    host::Shift,
    link::{Conditions, Link, memory_link},
};
use oddshift_net::{ListenError, Listener, Ticket};
use rand::RngExt;

use crate::{
    EventLog, Pace,
    office::{self, JobBoard},
};

pub const BOT_NAMES: [&str; 8] =
    ["Bolt", "Widget", "Gasket", "Sprocket", "Rivet", "Dynamo", "Toggle", "Ohm"];

#[derive(Clone, Copy, Debug, Default)]
pub struct Setup {
    /// The level to start once `players` are in the lobby. With none, the crew uses the job board.
    pub shift: Option<usize>,
    pub players: usize,
    /// The first shift's seed. Those of later shifts follow from it.
    pub seed: u64,
    pub difficulty: Difficulty,
    /// With none, a player who starts a shift alone gets one.
    pub bots: Option<usize>,
}

pub struct Lobby {
    /// Declared first, so that it says goodbye while the listener can still send that.
    pub host: Host,
    listener: Option<Listener>,
    content: Arc<Content>,
    setup: Setup,
    bots: Vec<(Client, Bot)>,
    links_made: u64,
}

impl Lobby {
    pub fn new(content: Arc<Content>, setup: Setup) -> Self {
        let first = |lobby| content.levels.iter().position(|level| level.is_lobby == lobby);
        let office = content.level("office").or(first(true)).expect("the office is built in");
        let shift = setup.shift.or(first(false)).expect("the reactor is built in");
        let host = Host::new(content.clone(), office, move |app: &mut App| {
            app.insert_resource(JobBoard { shift, difficulty: setup.difficulty, taken: false })
                .add_plugins((office::plugin, oddshift_reactor::plugin));
        });
        let mut lobby =
            Self { host, listener: None, content, setup, bots: Vec::new(), links_made: 0 };
        (0..setup.bots.unwrap_or(0)).for_each(|_| lobby.add_bot());
        lobby
    }

    /// Opens the lobby to the network. Until then it has no socket.
    pub fn listen(&mut self, address: Option<SocketAddr>) -> Result<Ticket, ListenError> {
        Ok(self.listener.insert(Listener::bind(address, &default(), None)?).ticket())
    }

    /// The client's end of a new link to this lobby, inside this process.
    pub fn connect(&mut self, conditions: Conditions) -> Box<dyn Link> {
        self.links_made += 1;
        let [near, far] =
            memory_link(default(), conditions, self.setup.seed.wrapping_add(self.links_made << 32));
        self.host.admit(near);
        far
    }

    pub fn tick(&mut self) {
        while let Some(link) = self.listener.as_mut().and_then(Listener::accept) {
            self.host.admit(link);
        }
        self.bots.retain_mut(|(client, bot)| {
            bot.play(client);
            client.tick();
            !matches!(client.status(), Status::Ended(_))
        });
        self.host.tick();
        self.start_if_due();
    }

    /// Runs it in real time on a thread of its own. A log that can no longer be written is given up.
    pub fn spawn(mut self, mut log: Option<EventLog>) -> Hosting {
        let stop = Arc::new(AtomicBool::new(false));
        let stopped = stop.clone();
        let thread = std::thread::spawn(move || {
            let mut pace = Pace::start();
            while !stopped.load(Ordering::Relaxed) {
                self.tick();
                let entries = self.host.take_entries();
                if let Some(Err(error)) = log.as_mut().map(|log| log.write(&entries)) {
                    eprintln!("{error}");
                    log = None;
                }
                pace.wait();
            }
        });
        Hosting { stop, thread: Some(thread) }
    }

    fn add_bot(&mut self) {
        let (link, name) = (self.connect(default()), BOT_NAMES[self.bots.len() % BOT_NAMES.len()]);
        self.bots.push((
            Client::new(self.content.clone(), link, Introduction::bot(name)),
            Bot::default(),
        ));
    }

    fn start_if_due(&mut self) {
        let (scene, board) = (self.host.scene(), *self.host.world().resource::<JobBoard>());
        if !scene.level.is_lobby
            || !(board.taken || (self.setup.shift.is_some() && scene.crew() >= self.setup.players))
        {
            return;
        }
        // Every shift has jobs for two. The shift waits the few ticks that the bot takes to join.
        if scene.crew() == 1 && self.setup.bots.is_none() {
            if self.bots.is_empty() {
                self.add_bot();
            }
            if self.bots.iter().any(|(client, _)| client.status() == Status::Joining) {
                return;
            }
        }
        let seed = self.setup.seed;
        self.setup.seed = dice(seed, "next shift").random();
        self.setup.shift = None;
        self.host.world_mut().resource_mut::<JobBoard>().taken = false;
        self.host.start(Shift { level: board.shift, difficulty: board.difficulty, seed });
    }
}

/// A [`Lobby`] running on its thread. Dropping this closes it, and tells the players so.
#[derive(Resource)]
pub struct Hosting {
    stop: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Drop for Hosting {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
        _ = self.thread.take().map(JoinHandle::join);
    }
}
