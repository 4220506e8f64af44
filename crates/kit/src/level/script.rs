//! What a level asks of its crew: signals, meters, objectives, readouts and the director's settings.

use pathfinding::prelude::topological_sort;

use super::wiring::Wiring;
use crate::{
    condition::{Condition, Fact},
    content::{
        Scaled,
        defs::{LevelDef, ReadoutDef, Text},
    },
};

/// How much to add to each of some meters.
pub type Amounts = Vec<(usize, Scaled)>;

/// The logic of a level, which the host works out at the end of each tick.
#[derive(Debug)]
pub struct Script {
    /// The wired ones, then those of draws, readouts, objectives and posts.
    pub signals: Vec<Signal>,
    /// Each signal comes after those that it reads.
    pub signal_order: Vec<usize>,
    /// In order of id.
    pub meters: Vec<Meter>,
    /// They are made once, as the stage opens.
    pub draws: Vec<Draw>,
    /// In the order written, which is the order in which bots take them.
    pub objectives: Vec<Objective>,
    /// In order of id.
    pub readouts: Vec<Readout>,
    /// Those that fire on one tick do so in this order.
    pub triggers: Vec<Trigger>,
    /// With none, nothing breaks at random.
    pub director: Option<Director>,
    /// The shift is won as soon as this holds. A lobby ignores it.
    pub win: Condition,
    /// The shift is lost as soon as this holds, even if `win` does too.
    pub lose: Condition,
    /// While it holds, alarms sound and flash.
    pub alarm: Condition,
    /// What it costs when a downed player has to return at the entrance.
    pub return_cost: Amounts,
}

/// A named yes-or-no value. [`Scene::signal`](crate::Scene::signal) reads it.
#[derive(Debug)]
pub struct Signal {
    /// What conditions call it.
    pub id: String,
    /// What gives it its value.
    pub source: Source,
}

/// Where a signal's value comes from.
#[derive(Debug)]
pub enum Source {
    /// It follows this condition, which may be a timed one.
    Wired(Condition),
    /// Set at the start by a [`Draw`].
    Drawn,
    /// True once this readout is finished.
    Readout(usize),
    /// True while all the NPCs of this post have fallen.
    Fallen(usize),
}

/// A number that triggers, mistakes and mechanics change, and that conditions compare.
#[derive(Debug)]
pub struct Meter {
    /// What conditions call it.
    pub id: String,
    /// A meter with a name is shown on maps and in the report.
    pub name: Option<String>,
    /// Its value as the stage opens.
    pub start: Scaled,
}

/// The seed makes `pick` of these signals true.
#[derive(Debug)]
pub struct Draw {
    /// If there are no more than this, all of them are.
    pub pick: usize,
    /// Indices into [`Script::signals`].
    pub from: Vec<usize>,
}

/// Something that the crew is asked to do.
#[derive(Debug)]
pub struct Objective {
    /// What to do, as players read it.
    pub text: String,
    /// How, for a crew that is stuck. It may be empty.
    pub hint: String,
    /// It is open while this holds and it is not yet done.
    pub when: Condition,
    /// It counts only while `when` holds. Bots plan backwards from it.
    pub done: Condition,
    /// The signal, named after it, that stays true once it is done.
    pub signal: usize,
    /// Bots put it before repairs.
    pub urgent: bool,
}

/// A job split between two places: a screen says what to do, and the controls are elsewhere.
#[derive(Debug)]
pub struct Readout {
    /// The thing that shows it while `held`.
    pub screen: usize,
    /// The signal, named after it, that is true once it is finished.
    pub signal: usize,
    /// How many must be done to finish it.
    pub steps: Scaled,
    /// Seconds for which a step must be right.
    pub dwell: f32,
    /// What following the wrong cue costs. With nothing here, it is no mistake.
    pub mistake: Amounts,
    /// What each step asks.
    pub puzzle: Puzzle,
}

/// The two kinds of readout.
#[derive(Debug)]
pub enum Puzzle {
    /// Each step draws one of these.
    Cues(Vec<Cue>),
    /// Each step draws a band to keep a needle in.
    Gauge(Gauge),
}

/// One thing that a screen can ask for.
#[derive(Debug)]
pub struct Cue {
    /// The words on the screen.
    pub say: String,
    /// The step is right while this holds.
    pub until: Condition,
}

/// A needle from 0 to 100 that rises while `control` holds and falls otherwise.
#[derive(Debug)]
pub struct Gauge {
    /// What the player away from the screen works.
    pub control: Condition,
    /// Points a second.
    pub rise: f32,
    /// Points a second.
    pub fall: f32,
    /// The width of what counts as right, from 2 to 40 points.
    pub band: u8,
    /// What the screen says while the needle is below the middle of the band.
    pub more: String,
    /// What it says otherwise.
    pub less: String,
}

/// Fires each time that its condition becomes true.
#[derive(Debug)]
pub struct Trigger {
    /// What a save knows it by: its condition as written.
    pub(crate) key: String,
    /// It may be a timed one. It fires again only after being false.
    pub when: Condition,
    /// What it announces to the crew.
    pub say: Option<String>,
    /// What it adds to meters.
    pub add: Amounts,
    /// The director makes this many faults for each player, rounded down in all.
    pub breaks_per_player: f32,
}

/// The settings of what breaks things at random.
#[derive(Debug)]
pub struct Director {
    /// Seconds between faults for a crew of two. Each further player shortens it.
    pub interval: Scaled,
    /// Seconds that it waits for a lease.
    pub patience: f32,
    /// It stops while there are as many faults as players, and this many more.
    pub open_beyond_crew: u8,
    /// The faults that it makes for each player at the start, rounded down in all.
    pub opening_per_player: f32,
    /// It draws among these with equal chance, however many things each can strike.
    pub kinds: Vec<FaultKind>,
}

/// One way in which things break. Each thing's [`Fault`](super::Fault) says what it does there.
#[derive(Debug)]
pub struct FaultKind {
    /// What the log calls it.
    pub name: String,
}

impl Readout {
    /// [`steps`](Self::steps) at this difficulty, rounded down.
    pub fn step_count(&self, difficulty: crate::content::Difficulty) -> u8 {
        self.steps.on(difficulty) as u8
    }

    /// The things that the player away from the screen works.
    pub fn controls(&self) -> Vec<usize> {
        match &self.puzzle {
            Puzzle::Cues(cues) => cues.iter().flat_map(|cue| cue.until.things()).collect(),
            Puzzle::Gauge(gauge) => gauge.control.things().collect(),
        }
    }
}

/// The name of each signal: the wired ones, then the drawn ones, readouts, objectives and posts.
pub(super) fn signal_names(def: &LevelDef) -> impl Iterator<Item = &Text> {
    (def.signal.keys())
        .chain(def.draw.iter().flat_map(|draw| &draw.from))
        .chain(def.readout.keys())
        .chain(def.objective.iter().map(|objective| &objective.id))
        .chain(def.npc.iter().map(|post| &post.id))
}

/// Tells `wiring` the level's signals and meters, so that any condition can then name them.
pub(super) fn declare(file: usize, def: &LevelDef, wiring: &mut Wiring) {
    for (index, name) in signal_names(def).enumerate() {
        if wiring.signals.insert(name.get_ref().clone(), index).is_some() {
            let cause =
                format!("`{name}` already names a signal, a readout, an objective or an NPC");
            wiring.notes.add(file, name.span(), cause);
        }
    }
    wiring.meters = def.meter.keys().map(|name| name.get_ref().clone()).zip(0..).collect();
    wiring.posts = def.npc.iter().map(|post| post.id.get_ref().clone()).zip(0..).collect();
}

pub(super) fn compile(file: usize, def: &LevelDef, wiring: &mut Wiring) -> Script {
    let mut sources: Vec<_> =
        def.signal.values().map(|text| Source::Wired(wiring.timed(file, text, None))).collect();
    let mut add = |source| {
        sources.push(source);
        sources.len() - 1
    };
    let draws = def.draw.iter().map(|draw| Draw {
        pick: draw.pick.into(),
        from: draw.from.iter().map(|_| add(Source::Drawn)).collect(),
    });
    let draws = draws.collect();
    let readouts =
        def.readout.iter().enumerate().map(|(index, (name, def))| {
            readout(file, name, def, add(Source::Readout(index)), wiring)
        });
    let readouts = readouts.collect();
    let objectives = def.objective.iter().map(|def| {
        let when = wiring.optional(file, def.when.as_ref(), None, true);
        let done = wiring.timed(file, &def.done, None);
        let both = Condition::All(vec![when.clone(), done.clone()]);
        let signal = add(Source::Wired(Condition::Latch(both.into())));
        Objective {
            text: def.text.clone(),
            hint: def.hint.clone(),
            when,
            done,
            signal,
            urgent: def.urgent,
        }
    });
    let objectives = objectives.collect();
    sources.extend((0..def.npc.len()).map(Source::Fallen));

    let names: Vec<_> = signal_names(def).collect();
    Script {
        signal_order: order(&sources).unwrap_or_else(|looped| {
            let cause = format!("signal `{}` depends on itself", names[looped]);
            wiring.notes.add(file, names[looped].span(), cause);
            Vec::new()
        }),
        signals: (names.iter().zip(sources))
            .map(|(name, source)| Signal { id: name.get_ref().clone(), source })
            .collect(),
        meters: (def.meter.iter())
            .map(|(id, def)| Meter {
                id: id.get_ref().clone(),
                name: def.name.clone(),
                start: def.start,
            })
            .collect(),
        triggers: (def.trigger.iter())
            .map(|def| Trigger {
                key: def.when.get_ref().clone(),
                when: wiring.timed(file, &def.when, None),
                say: def.say.clone(),
                add: wiring.amounts(file, &def.add),
                breaks_per_player: def.breaks_per_player,
            })
            .collect(),
        director: def.director.as_ref().map(|def| Director {
            interval: def.interval,
            patience: *def.patience,
            open_beyond_crew: def.open_beyond_crew,
            opening_per_player: def.opening_per_player,
            kinds: def.faults.iter().map(|fault| FaultKind { name: fault.kind.clone() }).collect(),
        }),
        win: wiring.optional(file, def.win.as_ref(), None, false),
        lose: wiring.optional(file, def.lose.as_ref(), None, false),
        alarm: wiring.optional(file, def.alarm.as_ref(), None, false),
        return_cost: wiring.amounts(file, &def.return_cost),
        draws,
        readouts,
        objectives,
    }
}

/// The order in which to work signals out, or one that is part of a loop.
fn order(sources: &[Source]) -> Result<Vec<usize>, usize> {
    let reads = |signal: &usize| match &sources[*signal] {
        Source::Wired(condition) => (condition.facts())
            .filter_map(|fact| if let Fact::Signal(read) = fact { Some(read) } else { None })
            .collect(),
        Source::Drawn | Source::Readout(_) | Source::Fallen(_) => Vec::new(),
    };
    let all: Vec<_> = (0..sources.len()).collect();
    Ok(topological_sort(&all, reads)?.into_iter().rev().collect())
}

fn readout(
    file: usize,
    name: &Text,
    def: &ReadoutDef,
    signal: usize,
    wiring: &mut Wiring,
) -> Readout {
    let puzzle = match &def.gauge {
        Some(gauge) => Puzzle::Gauge(Gauge {
            control: wiring.plain(file, &gauge.control, None),
            rise: *gauge.rise,
            fall: *gauge.fall,
            band: gauge.band,
            more: gauge.more.clone(),
            less: gauge.less.clone(),
        }),
        None => Puzzle::Cues(
            (def.cues.iter())
                .map(|cue| Cue {
                    say: cue.say.clone(),
                    until: wiring.plain(file, &cue.until, None),
                })
                .collect(),
        ),
    };
    let sound = match &def.gauge {
        Some(gauge) => def.cues.is_empty() && (2..=40).contains(&gauge.band),
        None => (2..=255).contains(&def.cues.len()),
    };
    if !sound {
        let cause = "a readout needs either 2 to 255 cues, or a gauge with a band of 2 to 40";
        wiring.notes.add(file, name.span(), cause);
    }
    Readout {
        screen: wiring.thing(file, &def.screen).unwrap_or_default(),
        steps: def.steps,
        dwell: def.dwell,
        mistake: wiring.amounts(file, &def.mistake),
        signal,
        puzzle,
    }
}
