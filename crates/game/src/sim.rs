//! Whole shifts played by bots in one process, as fast as it can go.

use std::sync::Arc;

use oddshift_kit::{
    Bot, Client, Content,
    client::Introduction,
    clock::{Tick, ticks},
    content::Difficulty,
    dice::{Dice, dice},
    host::Agreement,
    journal::Entry,
    link::{Conditions, Ending, PeerKey},
    report::Report,
};
use rand::RngExt;

use crate::{BOT_NAMES, Lobby, Setup, findings::Findings};

/// With churn, the seconds for which a bot stays, and then stays away.
const STAYS: std::ops::Range<f32> = 40.0..240.0;
const AWAY: std::ops::Range<f32> = 2.0..20.0;

#[derive(Clone, Copy, Debug)]
pub struct Trial {
    pub level: usize,
    pub difficulty: Difficulty,
    pub seed: u64,
    pub crew: usize,
    /// The bots do nothing.
    pub idle: bool,
    /// The bots drop out and join again.
    pub churn: bool,
    pub conditions: Conditions,
}

#[derive(Clone, Debug)]
pub struct Played {
    /// None if the shift had not ended by twice its length.
    pub report: Option<Report>,
    pub shift_seconds: f32,
    pub violations: Vec<String>,
    /// A hash of the event log.
    pub digest: String,
}

pub struct Sim {
    pub lobby: Lobby,
    content: Arc<Content>,
    trial: Trial,
    seats: Vec<Seat>,
    dice: Dice,
    age: Tick,
}

struct Seat {
    playing: Option<(Client, Bot, Agreement)>,
    /// When it next joins or leaves.
    changes: Tick,
}

impl Played {
    pub fn outcome(&self) -> &'static str {
        self.report.as_ref().map_or("stalled", |report| if report.won { "won" } else { "lost" })
    }
}

impl Sim {
    pub fn new(content: Arc<Content>, trial: Trial) -> Self {
        let Trial { level, difficulty, seed, crew, .. } = trial;
        let setup = Setup { shift: Some(level), players: crew, seed, difficulty, bots: Some(0) };
        let seats = (0..crew).map(|_| Seat { playing: None, changes: 0 }).collect();
        Self {
            lobby: Lobby::new(content.clone(), setup),
            content,
            trial,
            seats,
            dice: dice(seed, "churn"),
            age: 0,
        }
    }

    pub fn tick(&mut self) {
        for (seat, name) in self.seats.iter_mut().zip(BOT_NAMES) {
            if self.age >= seat.changes {
                let (playing, span) = match seat.playing.take() {
                    Some((mut client, ..)) => {
                        client.close(if self.dice.random() { Ending::Lost } else { Ending::Left });
                        (None, AWAY)
                    }
                    None => {
                        let link = self.lobby.connect(PeerKey::named(name), self.trial.conditions);
                        (
                            Some((
                                Client::new(self.content.clone(), link, Introduction::bot(name)),
                                Bot::default(),
                                Agreement::default(),
                            )),
                            STAYS,
                        )
                    }
                };
                let changes = if self.trial.churn {
                    self.age + ticks(self.dice.random_range(span))
                } else {
                    Tick::MAX
                };
                *seat = Seat { playing, changes };
            }
            if let Some((client, bot, _)) = &mut seat.playing {
                if !self.trial.idle {
                    bot.play(client);
                }
                client.tick();
            }
        }
        self.lobby.tick();
        self.age += 1;
    }

    /// Plays the shift to its end, and shows each tick's events to `witness`, whose failure stops it.
    pub fn play<E>(
        mut self,
        mut witness: impl FnMut(&[Entry]) -> Result<(), E>,
    ) -> Result<Played, E> {
        let limit = ticks(self.content.levels[self.trial.level].minutes * 60.0 * 2.0);
        let Conditions { round_trip_ms, jitter_ms, loss_percent } = self.trial.conditions;
        // Over a worse link, no wait is long enough for a client to be sure to agree.
        let is_quiet = round_trip_ms + jitter_ms <= 400.0 && loss_percent <= 10.0;
        let mut findings = Findings::default();
        loop {
            self.tick();
            let entries = self.lobby.host.take_entries();
            witness(&entries)?;
            findings.hash(&entries);
            let (host, scene) = (&self.lobby.host, self.lobby.host.scene());
            findings.add(scene.seconds(), host.violations());
            let watched = self.seats.iter_mut().filter_map(|seat| seat.playing.as_mut());
            for (client, _, agreement) in watched.filter(|_| is_quiet) {
                findings.add(scene.seconds(), agreement.check(host, client));
            }
            let report = scene.get::<Report>(scene.stage_id);
            // A host's clock stands still while nobody is connected.
            let is_stalled = scene.now - scene.stage.started >= limit || self.age >= 2 * limit;
            if report.is_some() || is_stalled {
                return Ok(Played {
                    report: report.cloned(),
                    shift_seconds: scene.seconds(),
                    violations: findings.violations(),
                    digest: findings.digest(),
                });
            }
        }
    }
}
