//! Storms: a crew with whole sessions plays through everything that can go wrong around a game, all
//! drawn from one seed, and is checked on every tick. `docs/storms.md` says what happens and what must hold.

mod exchange;
mod masher;
mod mishaps;
mod seat;
mod watch;

use std::{collections::BTreeMap, ops::RangeInclusive, sync::Arc};

use oddshift_kit::{
    Content,
    client::Introduction,
    clock::{Tick, seconds, ticks},
    content::Difficulty,
    dice::{Dice, dice},
    journal::{Entry, Event},
    panics::contained,
    save::Checkpoint,
};
use rand::RngExt;

pub use self::{
    exchange::{Exchange, Phone},
    masher::Masher,
};
use self::{seat::Seat, watch::Watch};
use crate::{Lobby, Session, Setup, findings::Findings};

const STRETCH: Tick = ticks(120.0);
/// With the visitor and a bot of the lobby's own, these fill it.
const NAMES: [&str; 6] = ["Ada", "Bo", "Cy", "Di", "Ed", "Flo"];
/// A person, whom the host and the bots treat otherwise than a bot, and who only ever mashes.
const VISITOR: &str = "Visitor";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Won,
    Lost,
    /// A stretch ran its time.
    Played,
    Stalled,
    Panicked,
}

#[derive(Debug)]
pub struct Weathered {
    pub outcome: Outcome,
    pub seconds: f32,
    /// Each with the game's time, as in the event log.
    pub violations: Vec<String>,
    /// A hash of the event log.
    pub digest: String,
    /// How often each kind befell the crew.
    pub mishaps: BTreeMap<&'static str, u32>,
    /// The checkpoint drawn for each stretch.
    pub starts: Vec<(u8, Checkpoint)>,
}

pub struct Storm {
    content: Arc<Content>,
    setup: Setup,
    stretch: bool,
    exchange: Exchange,
    /// The visitor's is last.
    seats: Vec<Seat>,
    watches: Vec<Watch>,
    /// The seat that has the game, or is about to. Its name is the ticket.
    host: usize,
    /// What a host would have on disk.
    saved: Option<Checkpoint>,
    dice: Dice,
    age: Tick,
    /// The game's clock, and the age at which it last moved.
    now: Tick,
    last_moved: Tick,
    has_begun: bool,
    next_mishap: Tick,
    visit_ends: Tick,
    /// How many checkpoints of the shift there have been, and the one that each stretch has drawn.
    checkpoints: u32,
    starts: BTreeMap<u8, (Dice, Option<Checkpoint>)>,
    entries: Vec<Entry>,
    findings: Findings,
    mishaps: BTreeMap<&'static str, u32>,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Won => "won",
            Self::Lost => "lost",
            Self::Played => "played",
            Self::Stalled => "stalled",
            Self::Panicked => "panicked",
        }
    }
}

impl Weathered {
    pub fn held(&self) -> bool {
        self.violations.is_empty() && !matches!(self.outcome, Outcome::Stalled | Outcome::Panicked)
    }
}

impl Storm {
    /// A shift from the office to its end. It draws a checkpoint for each of `stretches`.
    pub fn whole(
        content: Arc<Content>,
        level: usize,
        seed: u64,
        stretches: RangeInclusive<u8>,
    ) -> Self {
        let start = |number| (number, (dice(seed, &format!("start {number}")), None));
        Self { starts: stretches.map(start).collect(), ..Self::new(content, level, seed, 0) }
    }

    /// Two minutes from a checkpoint of the [whole](Self::whole) shift, with its crew and other luck.
    pub fn stretch(
        content: Arc<Content>,
        level: usize,
        seed: u64,
        number: u8,
        start: Checkpoint,
    ) -> Self {
        Self { stretch: true, saved: Some(start), ..Self::new(content, level, seed, number) }
    }

    fn new(content: Arc<Content>, level: usize, seed: u64, stretch: u8) -> Self {
        let shift = &content.levels[level].id;
        let mut hiring = dice(seed, &format!("{shift} crew"));
        let (players, bots) = (hiring.random_range(2..=NAMES.len()), hiring.random_range(0..=1));
        let difficulty = [Difficulty::Easy, Difficulty::Normal, Difficulty::Hard];
        let setup = Setup {
            shift: Some(level),
            players: players + bots,
            seed,
            difficulty: difficulty[hiring.random_range(0..difficulty.len())],
            bots: Some(bots),
        };
        let mut dice = dice(seed, &format!("{shift} storm {stretch}"));
        let (exchange, lines) = (Exchange::default(), dice.random());
        let crew = NAMES.into_iter().take(players).map(Introduction::bot);
        let crew = crew.chain([Introduction::person(VISITOR)]);
        let mut seats: Vec<_> = crew.map(|who| Seat::new(who, &exchange, lines)).collect();
        seats[players].returns = ticks(dice.random_range(5.0..90.0));
        Self {
            watches: seats.iter().map(|_| Watch::default()).collect(),
            content,
            setup,
            stretch: false,
            exchange,
            seats,
            host: 0,
            saved: None,
            dice,
            age: 0,
            now: 0,
            last_moved: 0,
            has_begun: false,
            next_mishap: 0,
            visit_ends: 0,
            checkpoints: 0,
            starts: BTreeMap::new(),
            entries: Vec::new(),
            findings: Findings::default(),
            mishaps: BTreeMap::new(),
        }
    }

    /// Plays it out, and shows each tick's events to `witness`, whose failure stops it.
    pub fn play<E>(
        mut self,
        mut witness: impl FnMut(&[Entry]) -> Result<(), E>,
    ) -> Result<Weathered, E> {
        let outcome = loop {
            let outcome = contained(|| self.tick()).unwrap_or_else(|words| {
                self.findings.add(seconds(self.now), [format!("panicked: {words}")]);
                Some(Outcome::Panicked)
            });
            let entries = std::mem::take(&mut self.entries);
            self.findings.hash(&entries);
            witness(&entries)?;
            if let Some(outcome) = outcome {
                break outcome;
            }
        };
        let starts = self.starts.into_iter();
        Ok(Weathered {
            outcome,
            seconds: seconds(self.age),
            violations: self.findings.violations(),
            digest: self.findings.digest(),
            mishaps: self.mishaps,
            starts: starts.filter_map(|(number, (_, start))| Some((number, start?))).collect(),
        })
    }

    fn tick(&mut self) -> Option<Outcome> {
        self.age += 1;
        if self.has_begun {
            self.make_trouble();
        }
        for seat in 0..self.seats.len() {
            if self.seats[seat].playing.is_none() && self.age >= self.seats[seat].returns {
                self.arrive(seat);
            }
            self.seats[seat].tick(self.age);
        }
        self.watch()
    }

    /// The host opens its lobby. Anyone else waits until a friend can give them a ticket that works.
    fn arrive(&mut self, seat: usize) {
        let ticket = self.seats[self.host].who.name.clone();
        if seat == self.host {
            let mut lobby = self.open_lobby();
            lobby.open(self.exchange.listen(&ticket));
            self.seats[seat].arrive(&self.content, |temp| Some(Session::host(temp, lobby, None)));
        } else if self.seats[self.host].lobby().is_some_and(|lobby| lobby.is_open()) {
            self.seats[seat].arrive(&self.content, |temp| Session::join(temp, &ticket).ok());
        }
    }

    fn open_lobby(&mut self) -> Lobby {
        let Some(saved) = &self.saved else { return Lobby::new(self.content.clone(), self.setup) };
        let stored = serde_json::to_vec(saved).and_then(|text| serde_json::from_slice(&text));
        let stored = stored.expect("a checkpoint can be written and read");
        let lobby = Lobby::resume(self.content.clone(), &stored).expect("a checkpoint resumes");
        let again = lobby.host.checkpoint();
        if (&again.entities, &again.resources) != (&saved.entities, &saved.resources) {
            self.findings.add(seconds(self.now), ["resuming changed the game".into()]);
        }
        self.note("resume", self.host);
        lobby
    }

    /// Counts a mishap, and marks it in the event log.
    fn note(&mut self, mishap: &'static str, seat: usize) {
        *self.mishaps.entry(mishap).or_default() += 1;
        let text = format!("{mishap}: {}", self.seats[seat].who.name);
        self.entries.push(Entry { tick: self.now, event: Event::Mark { kind: "storm", text } });
    }
}
