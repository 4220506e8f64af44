//! Pings and calls: how a crew talks without a microphone, and all that bots tell each other.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    Id, Scene,
    clock::Tick,
    item::Item,
    player::Player,
    readout::Reading,
    stage::{Flags, Sign},
};

/// What a player tells the crew by pointing, or with a set phrase. See
/// [`Client::call`](crate::Client::call).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Call {
    /// "Hold this", "fetch that" or "come here", as suits what is pointed at.
    Point(Id),
    /// "Stand there", on the plan.
    Spot(Vec2),
    /// A screen read out. The host fills in what it says, and makes one of any `Point` at a screen
    /// that the player can read.
    Fact(Reading),
    /// A thing's writing read out. The host makes one of any `Point` at a writing that the player can read.
    Quote(Id),
    /// What anything is and says, with nothing asked. It becomes a `Fact` or a `Quote` as a `Point` does.
    Describe(Id),
    /// A set phrase, which needs nothing to be in sight.
    Cry(Cry),
}

/// A set call, which is about the caller.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cry {
    /// A bot walks up to the caller.
    Come,
    /// A bot stays where it is until it is called off.
    Wait,
    /// Calls off what the caller has asked for.
    CarryOn,
    /// Agrees, and asks nothing.
    Yes,
    /// Disagrees, and asks nothing.
    No,
    /// Bots answer it as they do `Come`.
    Help,
    /// A warning, which bots do not act on.
    Run,
}

impl Cry {
    /// Its key in `[words]`.
    pub fn key(self) -> &'static str {
        match self {
            Self::Come => "cry_come",
            Self::Wait => "cry_wait",
            Self::CarryOn => "cry_carry_on",
            Self::Yes => "cry_yes",
            Self::No => "cry_no",
            Self::Help => "cry_help",
            Self::Run => "cry_run",
        }
    }
}

impl Call {
    /// Whether it asks for something, and does not just tell.
    pub(crate) fn is_request(self) -> bool {
        use Cry::*;
        matches!(self, Self::Point(_) | Self::Spot(_) | Self::Cry(Come | Wait | CarryOn | Help))
    }
}

/// A player's latest call, and when it was made.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Calling(pub Option<(Call, Tick)>);

/// What a player has said that they are seeing to, so that others leave it to them.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Errand(pub Option<Job>);

/// Something that one member of a crew takes on, and [announces](crate::Client::announce).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Job {
    /// Get this downed player up.
    Revive(Id),
    /// Do what this player asked at this tick.
    Answer(Id, Tick),
    /// Clear this thing's `broken` flag.
    Repair(Id),
    /// Keep this thing held, as the helping half of another's job.
    Hold(Id),
    /// Lead the objective at this index of [`Script::objectives`](crate::level::Script::objectives).
    Objective(u16),
    /// This player is getting rid of their harm.
    Recover(Id),
    /// This player is fighting, or running away.
    Fight(Id),
    /// This player is running from an NPC that cannot be harmed.
    Flee(Id),
}

impl Scene<'_> {
    /// The caption for a call.
    pub fn call_words(&self, call: Call) -> String {
        let target = match call {
            Call::Fact(reading) => return reading.words(self),
            Call::Quote(thing) => {
                return self.quoted(thing).unwrap_or_default().replace('\n', " · ");
            }
            Call::Spot(_) => return self.content.say("call_stand", &[]),
            Call::Cry(cry) => return self.content.say(cry.key(), &[]),
            Call::Describe(target) => return self.description(target),
            Call::Point(target) => target,
        };
        let key = match self.thing(target) {
            Some(thing) if thing.plate => "call_stand",
            Some(thing) if thing.can_be_kept() => "call_hold",
            Some(_) => "call_use",
            None if self.get::<Item>(target).is_some() => "call_fetch",
            None if self.npc_kind(target).is_some() => "call_danger",
            None if self.get::<Player>(target).is_some() && !self.is_standing(target) => {
                "call_revive"
            }
            None => "call_come",
        };
        self.content.say(key, &[("name", self.name(target))])
    }

    /// Its name, and what everyone who sees it can read on it, or else where it is.
    fn description(&self, target: Id) -> String {
        let broken =
            self.flags(target).has(Flags::BROKEN).then(|| self.content.say("call_broken", &[]));
        let printed = self.thing(target).map(|thing| thing.placed.label.as_str());
        let sign = self.get::<Sign>(target).map(|sign| sign.0.as_str());
        let photo = self.get::<crate::photo::Photo>(target).into_iter().flat_map(|photo| {
            let evidence = photo.evidence.iter().map(|seen| seen.text.as_str());
            [self.caption(target)].into_iter().chain(evidence)
        });
        let words = printed.into_iter().chain(sign).chain(photo).chain(broken.as_deref());
        let words = words.flat_map(str::lines).collect::<Vec<_>>().join(" · ");
        let key = if words.is_empty() { "call_describe" } else { "call_describe_words" };
        let fill =
            [("name", self.name(target)), ("room", self.room_name(target)), ("words", &words)];
        self.content.say(key, &fill)
    }

    /// Where a call's marker stands. A cry's is for the view to put with its caller.
    pub fn call_position(&self, call: Call) -> Option<Vec3> {
        match call {
            Call::Point(target) | Call::Describe(target) => self.position(target),
            Call::Spot(at) => Some(Vec3::new(at.x, 0.1, at.y)),
            Call::Fact(_) | Call::Quote(_) | Call::Cry(_) => None,
        }
    }

    /// Whether all that a job names is here, and all that it answers has happened.
    pub(crate) fn knows(&self, job: Job) -> bool {
        match job {
            Job::Objective(index) => usize::from(index) < self.level.script.objectives.len(),
            Job::Answer(id, tick) => tick <= self.now && self.position(id).is_some(),
            Job::Revive(id)
            | Job::Repair(id)
            | Job::Hold(id)
            | Job::Recover(id)
            | Job::Fight(id)
            | Job::Flee(id) => self.position(id).is_some(),
        }
    }

    /// What a teammate on this job is doing, in a few words.
    pub fn job_words(&self, job: Job) -> String {
        let (key, about) = match job {
            Job::Objective(index) => {
                let objective = self.level.script.objectives.get(usize::from(index));
                return objective.map(|objective| objective.text.clone()).unwrap_or_default();
            }
            Job::Revive(id) => ("job_revive", id),
            Job::Answer(id, _) => ("job_answer", id),
            Job::Repair(id) => ("job_repair", id),
            Job::Hold(id) => ("job_hold", id),
            Job::Recover(id) => ("job_recover", id),
            Job::Fight(id) => ("job_fight", id),
            Job::Flee(id) => ("job_flee", id),
        };
        self.content.say(key, &[("name", self.name(about)), ("room", self.room_name(about))])
    }
}
