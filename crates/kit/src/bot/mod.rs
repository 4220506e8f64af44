//! Bots. A bot is an ordinary client: it knows what was sent to it, and acts by a person's controls.
//!
//! Bots share out the work with no leader. Each waits before it takes an open job, the longer the
//! further away or the busier it is, and then announces it, so the best placed one usually gets it.

mod jobs;
mod peril;
mod photographer;
mod pilot;
mod plan;

use std::collections::BTreeMap;

use bevy::prelude::*;

use self::jobs::{Company, Rank, claimant, people};
pub use self::{
    pilot::{Going, Pilot},
    plan::{Plan, Planner, Solver, Step, route},
};
use crate::{
    Client, Id, Scene,
    call::{Call, Calling, Cry, Errand, Job},
    clock::{Tick, ticks},
    input::{Controls, Verb},
    item::{Item, ItemState, POCKETS},
    readout::Reading,
    stage::Flags,
    turn::Turn,
};

/// How often a bot looks over all the jobs, and how often it plans the one that it has.
const CHOOSE_EVERY: Tick = 15;
const PLAN_EVERY: Tick = 5;
const RETHINK_FLIGHT: Tick = 9 * PLAN_EVERY;
/// How long it waits before taking a job: for each metre to it, and if it must leave another.
const WAIT_A_METRE: f32 = 0.04;
const WAIT_IF_BUSY: f32 = 2.5;
/// With nothing to do, it stays within this many metres of a person.
const FOLLOW: f32 = 5.0;
/// How long it keeps turning something that must be turned in time with another, and how long it pauses.
const BEAT: (Tick, Tick) = (ticks(1.2), ticks(1.0));

/// How long it leaves an item that it was asked for, and how long it stands where it was told to.
const GIVEN_FOR: Tick = ticks(20.0);
const STAND_FOR: Tick = ticks(10.0);

/// One computer player's memory: its job, and what it has been asked. It starts afresh on each stage.
#[derive(Default)]
pub struct Bot {
    age: Tick,
    stage: Option<Id>,
    job: Option<Job>,
    step: Option<Step>,
    /// Since when each job has been there for the taking.
    waiting: BTreeMap<Job, Tick>,
    company: Company,
    pilot: Pilot,
    /// The flags of what it was asked to use, to tell when that is done.
    asked_flags: Option<Flags>,
    /// The other things that what it keeps must turn in time with.
    partners: Vec<Id>,
    last_call: Tick,
    /// When it last dropped each item for a person.
    given: BTreeMap<Id, Tick>,
    /// For how long it has stood where it was told to.
    stood: Tick,
}

impl Bot {
    /// Sets the client's controls. Call it before each of the client's ticks.
    pub fn play(&mut self, client: &mut Client) {
        let mut controls = std::mem::take(&mut client.controls);
        let job_before = self.job;
        let call = client
            .view()
            .and_then(|(scene, me)| self.think(&scene, me, client.readings(), &mut controls));
        client.controls = controls;
        // A new connection starts with nothing announced.
        let unheard =
            || client.view().is_some_and(|(scene, me)| scene.get(me) != Some(&Errand(self.job)));
        if self.job != job_before || (self.age.is_multiple_of(ticks(1.0)) && unheard()) {
            client.announce(self.job);
        }
        if let Some(call) = call {
            client.call(call);
        }
    }

    fn think(
        &mut self,
        scene: &Scene,
        me: Id,
        readings: &[Reading],
        controls: &mut Controls,
    ) -> Option<Call> {
        if self.stage != Some(scene.stage_id) || !scene.is_standing(me) {
            *self = Self { stage: Some(scene.stage_id), ..default() };
        }
        self.age += 1;
        // Bots think on different ticks, so two seldom take one job at once.
        let beat = self.age + me.0 % CHOOSE_EVERY;
        if beat.is_multiple_of(CHOOSE_EVERY) {
            self.choose(scene, me);
        }
        if beat.is_multiple_of(PLAN_EVERY) {
            self.plan(scene, me);
        }
        let Some(step) = self.step else {
            self.pilot.rest(controls);
            self.pilot.dodge(scene, me, controls);
            self.hand_back(scene, me, controls);
            return None;
        };
        let going = self.pilot.follow(scene, me, step, self.is_the_moment(scene, me), controls);
        self.pilot.dodge(scene, me, controls);
        if let Some(job @ Job::Answer(person, _)) = self.job
            && self.has_answered(scene, me, person, going, controls)
        {
            self.company.mark_answered(job);
            (self.job, self.step) = (None, None);
        }
        self.read_out(scene, me, readings)
    }

    fn choose(&mut self, scene: &Scene, me: Id) {
        let open = self.company.jobs(scene, me, self.job);
        let is_mine = |job: Job| claimant(scene, job).is_none_or(|other| other >= me);
        let own = open.iter().find(|(_, job)| Some(*job) == self.job && is_mine(*job));
        let own = own.copied().filter(|(_, job)| self.plan_for(scene, me, *job).is_some());
        let outranks = |rank: Rank| own.is_none_or(|(own, _)| rank < own);
        let free = open.iter().filter(|(rank, job)| {
            outranks(*rank) && claimant(scene, *job).is_none_or(|who| who == me)
        });
        let bids: Vec<_> = free
            .filter_map(|&(rank, job)| {
                Some((
                    rank,
                    route(scene, me, self.plan_for(scene, me, job)?.step?)?.metres as u32,
                    job,
                ))
            })
            .collect();
        self.waiting.retain(|job, _| bids.iter().any(|(.., open)| open == job));
        for (.., job) in &bids {
            self.waiting.entry(*job).or_insert(self.age);
        }

        // A turn under way is finished first.
        let turning = self.step.and_then(Step::target).is_some_and(|target| {
            scene.lease(target).user() == Some(me) && matches!(scene.turn(target), Turn::Turning(_))
        });
        let only_bot = scene.players().filter(|(_, player)| player.bot).count() == 1;
        let due = bids.into_iter().min().filter(|&(_, metres, job)| {
            let wait = (metres as f32).min(60.0) * WAIT_A_METRE
                + if own.is_some() { WAIT_IF_BUSY } else { 0.0 };
            // Nobody else can do its running or its fighting, so there is nothing to wait for.
            job == Job::Flee(me)
                || !turning
                    && (only_bot
                        || job == Job::Fight(me)
                        || self.age - self.waiting[&job] >= ticks(wait))
        });
        let job = due.map(|(.., job)| job).or(own.map(|(_, job)| job));
        if job != self.job {
            (self.job, self.step, self.asked_flags, self.stood) = (job, None, None, 0);
        }
    }

    /// A job that would begin by taking back what it has just handed over has no plan.
    fn plan_for(&self, scene: &Scene, me: Id, job: Job) -> Option<Plan> {
        let is_given =
            |item: Id| self.given.get(&item).is_some_and(|when| self.age - when < GIVEN_FOR);
        let plan = jobs::plan(scene, me, job, self.company.asked(job))?;
        (matches!(job, Job::Answer(..)) || !plan.step.and_then(Step::target).is_some_and(is_given))
            .then_some(plan)
    }

    fn plan(&mut self, scene: &Scene, me: Id) {
        let step = match self.job {
            Some(job) => self.plan_for(scene, me, job).and_then(|plan| plan.step),
            None if scene.level.is_lobby => None,
            None => {
                let metres = |person: &Id| scene.body(*person).feet.distance(scene.body(me).feet);
                let nearest = people(scene).min_by(|a, b| metres(a).total_cmp(&metres(b)));
                nearest
                    .filter(|person| metres(person) > FOLLOW || !scene.sees(me, *person))
                    .map(Step::Attend)
            }
        };
        // What it fetched lies loose again once it is handed over, and must not be fetched anew.
        let is_delivering = matches!((self.job, self.step), (Some(Job::Answer(asker, _)), Some(Step::Attend(met))) if asker == met);
        // Having chosen where to run, it does not dither.
        let is_fleeing = self.job == Some(Job::Flee(me))
            && self.step.is_some()
            && !self.age.wrapping_add(me.0 % CHOOSE_EVERY).is_multiple_of(RETHINK_FLIGHT);
        if step != self.step && !is_delivering && !is_fleeing {
            self.step = step;
            self.partners = if let Some(Step::Keep(target)) = step {
                jobs::in_time_with(scene, target)
            } else {
                Vec::new()
            };
        }
    }

    /// Whether to press now. Of things that must turn together, a bot turns its own when it sees
    /// another turn. Among bots, the one at the first of them starts, again and again.
    fn is_the_moment(&self, scene: &Scene, me: Id) -> bool {
        let Some(own) = self.step.and_then(Step::target).filter(|_| !self.partners.is_empty())
        else {
            return true;
        };
        let by_bot = |thing: &Id| {
            *thing > own && claimant(scene, Job::Hold(*thing)).is_some_and(|who| who != me)
        };
        if self.partners.iter().all(by_bot) {
            return self.age % (BEAT.0 + BEAT.1) < BEAT.0;
        }
        self.partners
            .iter()
            .any(|thing| matches!(scene.turn(*thing), Turn::Turning(_) | Turn::Kept(_)))
    }

    /// A use is answered once its thing has changed, and a fetch once the item lies at the person's feet.
    fn has_answered(
        &mut self,
        scene: &Scene,
        me: Id,
        person: Id,
        going: Going,
        controls: &mut Controls,
    ) -> bool {
        let Some(Call::Point(target)) = &self.job.and_then(|job| self.company.asked(job)) else {
            self.stood += Tick::from(going == Going::There);
            return match self.job.and_then(|job| self.company.asked(job)) {
                Some(Call::Cry(Cry::Wait)) => false,
                Some(Call::Cry(_)) => self.stood > 0,
                _ => self.stood > STAND_FOR,
            };
        };
        if self.step == Some(Step::Attend(person)) {
            if going != Going::There {
                return false;
            }
            let dropping = self.drop(scene, me, |item| *target == me || item == *target, controls);
            self.given.extend(dropping.map(|item| (item, self.age)));
            return dropping.is_none();
        }
        let flags = scene.flags(*target).with(Flags::HELD, false);
        let changed = *self.asked_flags.get_or_insert(flags) != flags;
        changed && !flags.has(Flags::BROKEN)
    }

    /// Beside a person, a bot with nothing to do leaves what the shift needs for them to find.
    fn hand_back(&mut self, scene: &Scene, me: Id, controls: &mut Controls) {
        if self.job.is_none()
            && self.waiting.is_empty()
            && people(scene).any(|person| scene.sees(me, person))
        {
            self.drop(
                scene,
                me,
                |item| scene.item_kind(item).is_some_and(|kind| kind.essential),
                controls,
            );
        }
    }

    /// Works toward dropping the carried items that `wanted` picks, and gives the one that is next.
    fn drop(
        &mut self,
        scene: &Scene,
        me: Id,
        wanted: impl Fn(Id) -> bool,
        controls: &mut Controls,
    ) -> Option<Id> {
        let mut carried = scene
            .hand(me)
            .into_iter()
            .chain((0..POCKETS).filter_map(|pocket| scene.pocket(me, pocket)));
        let item = carried.find(|item| wanted(*item))?;
        match scene.get::<Item>(item).map(|item| item.state) {
            Some(ItemState::Inventory { .. }) => self.pilot.draw(scene, item, controls),
            _ => self.pilot.verb(Verb::Drop, controls),
        }
        Some(item)
    }

    /// Calls out what the screen that it holds says, whenever that differs from its last call.
    fn read_out(&mut self, scene: &Scene, me: Id, readings: &[Reading]) -> Option<Call> {
        let Some(Step::Keep(screen)) = self.step else { return None };
        let on_screen = |reading: &&Reading| {
            reading.source(scene).is_some_and(|readout| scene.thing_id(readout.screen) == screen)
        };
        let Some(reading) = readings.iter().find(on_screen) else {
            let is_news =
                scene.writing(screen).is_some() && scene.writing(screen) != scene.quoted(screen);
            return self.say(Call::Quote(screen), is_news);
        };
        let said = match scene.get(me) {
            Some(Calling(Some((Call::Fact(said), _)))) => {
                (said.readout, said.round, said.words(scene))
                    == (reading.readout, reading.round, reading.words(scene))
            }
            _ => false,
        };
        self.say(Call::Fact(*reading), !said)
    }

    fn say(&mut self, call: Call, is_news: bool) -> Option<Call> {
        (is_news && self.age - self.last_call >= ticks(0.4)).then(|| {
            self.last_call = self.age;
            call
        })
    }
}
