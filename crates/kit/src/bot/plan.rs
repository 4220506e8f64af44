//! The planner: works backwards from a condition to the next thing to do about it.
//!
//! It reads only a level's content and a [`Scene`], so it serves any shift.

use bevy::prelude::*;

use crate::{
    Id, Scene,
    call::{Call, Calling},
    condition::{Condition, Fact, Number},
    level::{Action, Door, Manner, Objective, Source},
    readout::Reading,
    stage::Flags,
};

/// How many goals deep it looks. Content that loops is cut off here.
const MAX_DEPTH: u32 = 24;
/// How many goals it looks at in all, which bounds the work for content that branches as it loops.
const MAX_GOALS: u32 = 2000;
/// The detour in metres that is better than unlocking a door.
const LOCKED_TOLL: f32 = 200.0;

/// A shift's own plan for a player to lead one of its objectives. None leaves that to the
/// [`Planner`], and `Some(None)` says that there is no way now.
pub type Solver = fn(&Scene, Id, &Objective) -> Option<Option<Plan>>;

/// The next thing for one player to do, which a [`Pilot`](super::Pilot) carries out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    /// Use this, with `tool` in hand. For an item, that takes it.
    Use {
        /// A thing, an item, or a downed player to revive.
        target: Id,
        /// An item that the player already carries, to be drawn from its pocket first.
        tool: Option<Id>,
    },
    /// Keep this held, or stand on it.
    Keep(Id),
    /// Wait within reach of this.
    Attend(Id),
    /// Wait at this point.
    Stand(Vec3),
    /// Swing at this NPC.
    Fight(Id),
    /// Take a photo of the writing on this.
    Photograph(Id),
    /// Pin this photo in the next free place on a thing.
    Pin {
        /// It is fetched first, if it is lying somewhere.
        photo: Id,
        /// The thing that is to hold it up.
        on: Id,
    },
}

/// What one player does next toward a goal, and what that asks of the others. Ask again as the
/// scene changes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    /// None if the goal is met, or needs only `help` or time.
    pub step: Option<Step>,
    /// What others must keep held meanwhile.
    pub help: Vec<Id>,
}

impl Step {
    /// What the player goes to and faces. None for a point on the floor.
    pub fn target(self) -> Option<Id> {
        match self {
            Self::Use { target, .. }
            | Self::Keep(target)
            | Self::Attend(target)
            | Self::Fight(target)
            | Self::Photograph(target)
            | Self::Pin { on: target, .. } => Some(target),
            Self::Stand(_) => None,
        }
    }
}

enum Outcome {
    /// It is so, or will be once the help is in place.
    Met,
    Do(Step),
    /// It will come about by itself.
    Wait,
    Stuck,
}

impl Outcome {
    /// Goes on to `next` only if this is met.
    fn then(self, next: impl FnOnce() -> Self) -> Self {
        if matches!(self, Self::Met) { next() } else { self }
    }
}

/// One search for a [`Plan`], through signals, uses, tools and locked doors.
pub struct Planner<'a, 'w> {
    scene: &'a Scene<'w>,
    who: Id,
    help: Vec<Id>,
    depth: u32,
    goals: u32,
}

impl<'a, 'w> Planner<'a, 'w> {
    /// Plans for the player `who`. Each method gives None where it sees no way.
    pub fn new(scene: &'a Scene<'w>, who: Id) -> Self {
        Self { scene, who, help: Vec::new(), depth: 0, goals: 0 }
    }

    /// To give `condition` the value `want`.
    pub fn to_make(mut self, condition: &Condition, want: bool) -> Option<Plan> {
        let outcome = self.goal(condition, want);
        self.plan(outcome)
    }

    /// By a mechanic's [`Solver`] if one knows this objective, and otherwise from its condition.
    pub fn to_finish(self, objective: &Objective) -> Option<Plan> {
        let scene = self.scene;
        let mut mechanics =
            scene.content.mechanics.iter().filter(|mechanic| scene.level.has_mechanic(mechanic.id));
        let solved = mechanics.find_map(|mechanic| (mechanic.solver)(scene, self.who, objective));
        solved.unwrap_or_else(|| self.to_make(&objective.done, true))
    }

    /// To set one flag of a thing, or to clear it.
    pub fn to_set(self, thing: Id, flag: Flags, want: bool) -> Option<Plan> {
        let thing = self.scene.thing_index(thing)?;
        self.to_make(&Condition::Is(Fact::Flag { thing, flag }), want)
    }

    /// To get to where `step` can be taken, and take it.
    pub fn to_do(mut self, step: Step) -> Option<Plan> {
        let outcome = self.get_to(step);
        self.plan(outcome)
    }

    /// To make whichever use of `target` applies now.
    pub fn to_use(mut self, target: Id) -> Option<Plan> {
        let scene = self.scene;
        let mut uses =
            scene.thing(target)?.actions.iter().filter(|action| action.manner != Manner::Rule);
        let outcome = self.perform(target, uses.find(|action| scene.holds(&action.when))?);
        self.plan(outcome)
    }

    fn plan(mut self, outcome: Outcome) -> Option<Plan> {
        self.help.sort();
        self.help.dedup();
        match outcome {
            Outcome::Stuck => None,
            Outcome::Do(step) => Some(Plan { step: Some(step), help: self.help }),
            Outcome::Met | Outcome::Wait => Some(Plan { step: None, help: self.help }),
        }
    }

    fn goal(&mut self, condition: &Condition, want: bool) -> Outcome {
        self.goals += 1;
        if self.depth == MAX_DEPTH || self.goals > MAX_GOALS {
            return Outcome::Stuck;
        }
        self.depth += 1;
        let outcome = match (condition, want) {
            (Condition::Always(value), _) if *value == want => Outcome::Met,
            (Condition::Always(_), _) | (Condition::Latch(_), false) => Outcome::Stuck,
            (Condition::Is(fact), _) => self.fact(*fact, want),
            (Condition::Not(part), _) => self.goal(part, !want),
            (Condition::Latch(part) | Condition::Delay(_, part), _) => self.goal(part, want),
            (Condition::All(parts) | Condition::Within(_, parts), true)
            | (Condition::Any(parts), false) => parts
                .iter()
                .fold(Outcome::Met, |so_far, part| so_far.then(|| self.goal(part, want))),
            (Condition::All(parts) | Condition::Within(_, parts) | Condition::Any(parts), _) => {
                // First what is already so and stays so, then what is so while it is held, then the rest.
                let mut parts: Vec<_> = parts.iter().collect();
                parts.sort_by_cached_key(|part| match self.scene.holds(part) == want {
                    true => u8::from(
                        part.facts()
                            .any(|fact| matches!(fact, Fact::Flag { flag: Flags::HELD, .. })),
                    ),
                    false => 2,
                });
                self.first_way(parts, |planner, part| planner.goal(part, want))
            }
        };
        self.depth -= 1;
        outcome
    }

    fn first_way<T>(
        &mut self,
        ways: impl IntoIterator<Item = T>,
        mut attempt: impl FnMut(&mut Self, T) -> Outcome,
    ) -> Outcome {
        let help = self.help.len();
        for way in ways {
            match attempt(self, way) {
                Outcome::Stuck => self.help.truncate(help),
                outcome => return outcome,
            }
        }
        Outcome::Stuck
    }

    fn fact(&mut self, fact: Fact, want: bool) -> Outcome {
        let (scene, is_so) = (self.scene, self.scene.fact(fact) == want);
        match fact {
            Fact::Flag { thing, flag: Flags::HELD } if want => self.have_held(thing),
            Fact::Signal(signal) => match &scene.level.script.signals[signal].source {
                // One that is so may be so only while someone holds something. They must go on.
                Source::Wired(condition)
                    if is_so && !condition.needs_memory() && self.depth < MAX_DEPTH / 2 =>
                {
                    self.goal(condition, want);
                    Outcome::Met
                }
                _ if is_so => Outcome::Met,
                Source::Wired(condition) => self.goal(condition, want).then(|| self.once_helped()),
                Source::Readout(readout) if want => self.readout(*readout),
                Source::Fallen(post) if want => self.fell(*post),
                Source::Readout(_) | Source::Drawn | Source::Fallen(_) => Outcome::Stuck,
            },
            _ if is_so => Outcome::Met,
            Fact::Flag { flag: Flags::HELD, .. } => Outcome::Wait,
            Fact::Flag { thing, flag } => {
                let (target, actions) = (scene.thing_id(thing), &scene.level.things[thing].actions);
                let mut ways: Vec<_> =
                    actions.iter().filter(|action| action.then.gives(flag) == Some(want)).collect();
                ways.sort_by_key(|action| !scene.holds(&action.when));
                self.first_way(ways, |planner, action| planner.perform(target, action))
            }
            Fact::Compare { number: Number::Health(post), relation, to }
                if relation.holds(0.0, to) == want =>
            {
                self.fell(post)
            }
            Fact::Compare { .. } => Outcome::Stuck,
        }
    }

    fn fell(&mut self, post: usize) -> Outcome {
        let scene = self.scene;
        match scene.posted(post).map(|(id, _)| id).find(|id| scene.can_be_harmed(*id)) {
            Some(npc) => {
                self.get_to(Step::Fight(super::peril::first_to_fell(scene, self.who, npc)))
            }
            None => Outcome::Wait,
        }
    }

    /// For what is not so, although nothing is left to do: it waits for help, or else for time.
    fn once_helped(&self) -> Outcome {
        if self.help.is_empty() { Outcome::Wait } else { Outcome::Met }
    }

    fn have_held(&mut self, thing: usize) -> Outcome {
        let (id, thing) = (self.scene.thing_id(thing), &self.scene.level.things[thing]);
        let keeps = thing.actions.iter().filter(|action| action.manner == Manner::Keep);
        let possible =
            if thing.plate { Outcome::Met } else { self.first_way(keeps, Self::prepare) };
        possible.then(|| {
            self.help.push(id);
            Outcome::Met
        })
    }

    fn prepare(&mut self, action: &Action) -> Outcome {
        let required = action.requires.as_ref().map(|(that, _)| that);
        self.goal(&action.when, true)
            .then(|| required.map_or(Outcome::Met, |that| self.goal(that, true)))
    }

    fn perform(&mut self, target: Id, action: &Action) -> Outcome {
        self.prepare(action).then(|| match (action.manner, &action.needs) {
            (Manner::Rule, _) => self.once_helped(),
            (Manner::Keep, _) => self.get_to(Step::Keep(target)),
            (_, None) => self.get_to(Step::Use { target, tool: None }),
            (_, Some(need)) => self.with_tool(target, &need.tag),
        })
    }

    fn with_tool(&mut self, target: Id, tag: &str) -> Outcome {
        let (scene, feet) = (self.scene, self.scene.body(self.who).feet);
        let tools = scene
            .items()
            .filter(|(id, _)| scene.item_kind(*id).is_some_and(|kind| kind.has_tag(tag)));
        let (carried, lying): (Vec<_>, Vec<_>) =
            tools.partition(|(_, item)| item.state.owner().is_some());
        if let Some((own, _)) =
            carried.iter().find(|(_, item)| item.state.owner() == Some(self.who))
        {
            return self.get_to(Step::Use { target, tool: Some(*own) });
        }
        let goal = scene.position(target).unwrap_or(feet);
        let mut lying: Vec<_> =
            lying.iter().filter_map(|(id, _)| Some((*id, scene.position(*id)?))).collect();
        lying.sort_by_key(|(_, at)| (feet.distance(*at) + at.distance(goal)) as u32);
        self.first_way(lying, |planner, (item, _)| {
            planner.get_to(Step::Use { target: item, tool: None })
        })
    }

    /// The controls' half of a readout. The screen's half is the help.
    fn readout(&mut self, index: usize) -> Outcome {
        let (scene, readout) = (self.scene, &self.scene.level.script.readouts[index]);
        self.have_held(readout.screen).then(|| {
            let Some((_, condition, want)) =
                heard(scene, index).and_then(|reading| reading.advice(scene))
            else {
                return self.stand_by(readout);
            };
            let others = self.help.len();
            let followed = match self.goal(condition, want) {
                // Letting a control go is part of the job. With no step, the screen would be left too.
                Outcome::Wait => Outcome::Met,
                outcome => outcome,
            };
            followed.then(|| {
                // What the cue itself says to hold is this player's to hold.
                let screen = scene.thing_id(readout.screen);
                match self.help.split_off(others).into_iter().find(|id| *id != screen) {
                    Some(own) => self.get_to(Step::Keep(own)),
                    None => self.stand_by(readout),
                }
            })
        })
    }

    /// Waits at whichever control is nearest.
    fn stand_by(&mut self, readout: &crate::level::Readout) -> Outcome {
        let (scene, feet) = (self.scene, self.scene.body(self.who).feet);
        let distance =
            |control: &usize| scene.level.things[*control].block.centre.distance(feet) as u32;
        let nearest = readout.controls().into_iter().min_by_key(distance);
        nearest.map_or(Outcome::Wait, |control| self.get_to(Step::Attend(scene.thing_id(control))))
    }

    /// `step`, or what must be done first about a locked door on the way to it.
    fn get_to(&mut self, step: Step) -> Outcome {
        let scene = self.scene;
        let Some(route) = route(scene, self.who, step) else { return Outcome::Stuck };
        for thing in route.doors.iter().filter_map(|(door, _)| scene.level.doors[*door].thing) {
            if !scene.is_shut(thing) {
                let shuts = |action: &&Action| {
                    action.manner == Manner::Rule && action.then.clear.has(Flags::ON)
                };
                for rule in scene.level.things[thing]
                    .actions
                    .iter()
                    .filter(shuts)
                    .filter(|rule| !scene.holds(&rule.when))
                {
                    self.goal(&rule.when, false);
                }
            } else if !scene.opens_by_hand(thing) {
                match self.goal(&Condition::Is(Fact::Flag { thing, flag: Flags::ON }), true) {
                    Outcome::Met | Outcome::Wait => {}
                    first => return first,
                }
            }
        }
        Outcome::Do(step)
    }
}

/// The latest thing that anyone has read out about a readout's present step.
pub fn heard(scene: &Scene, readout: usize) -> Option<Reading> {
    let calls = scene.players().filter_map(|(id, _)| scene.get::<Calling>(id)?.0);
    let readings =
        calls.filter_map(
            |(call, when)| {
                if let Call::Fact(reading) = call { Some((reading, when)) } else { None }
            },
        );
    readings
        .filter(|(reading, _)| usize::from(reading.readout) == readout && reading.is_current(scene))
        .max_by_key(|(_, when)| *when)
        .map(|(reading, _)| reading)
}

/// The way for `who` to where `step` is taken. A door is worked from whichever side is nearer.
pub fn route(scene: &Scene, who: Id, step: Step) -> Option<crate::level::Route> {
    let toll = |door: &Door| match scene.shut_by(door) {
        None => Some(0.0),
        Some(thing) => Some(if scene.opens_by_hand(thing) { 4.0 } else { LOCKED_TOLL }),
    };
    let (at, rooms) = match step {
        Step::Stand(at) => (at, vec![scene.level.room_at(at)?]),
        _ => {
            let target = step.target()?;
            let sides = scene
                .thing(target)
                .and_then(|thing| thing.door)
                .map(|door| scene.level.doors[door].rooms.to_vec());
            (scene.position(target)?, sides.or_else(|| Some(vec![scene.room_of(target)?]))?)
        }
    };
    let routes = rooms
        .into_iter()
        .filter_map(|room| scene.level.route(scene.body(who).feet, (room, at.xz()), toll));
    routes.min_by(|a, b| a.metres.total_cmp(&b.metres))
}
