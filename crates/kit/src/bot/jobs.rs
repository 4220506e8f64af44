//! What there is for a bot to do, how much each job matters, and the plan for it.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::{
    peril,
    plan::{Plan, Planner, Step, route},
};
use crate::{
    Id, Scene,
    call::{Call, Calling, Cry, Errand, Job},
    clock::{Tick, ticks},
    condition::Condition,
    item::Item,
    level::Thing,
    player::{Player, Vitals},
    stage::Flags,
};

/// The harm at which a bot goes to recover, and the harm at which it is done.
const RECOVER: (u8, u8) = (60, 5);
/// How long a request stands.
const REQUEST_FOR: Tick = ticks(90.0);
/// A person this many metres from a part of a job for two is taken to be working on it.
const AT_WORK: f32 = 3.0;
/// How long after that helping them comes before repairs, and how long it is worth doing at all.
/// The first is enough to run from one control to the next.
const ASSIST_FOR: (Tick, Tick) = (ticks(15.0), ticks(45.0));

/// Lower comes first. A bot leaves a job only for one that comes before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Flee,
    Revive,
    Recover,
    Answer,
    /// The whole crew fights together, before anything else that is asked of it.
    Fight,
    Urgent,
    /// The helping half of what a person is doing.
    Assist,
    /// When faults are piling up.
    PressingRepair,
    /// Help, or lead, by the objective's order. So two who need each other agree on what to do first.
    Teamwork(u16, Part),
    Repair,
    Errand(u16),
    /// Help that only makes a job quicker.
    Hasten,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Part {
    Lead,
    Help,
}

/// What a bot remembers about the people in its crew.
#[derive(Default)]
pub(super) struct Company {
    /// The objective that each was last seen working on, and when.
    working_on: BTreeMap<Id, (usize, Tick)>,
    /// The time of each one's latest request that has been seen to.
    answered: BTreeMap<Id, Tick>,
    /// What was asked for by each request that is open. A person's latest call is all that is replicated.
    asked: BTreeMap<Job, Call>,
}

pub(super) fn people<'w>(scene: &Scene<'w>) -> impl Iterator<Item = Id> + use<'w> {
    scene.players().filter(|(_, player)| !player.bot).map(|(id, _)| id)
}

/// Who has announced this job. Of two who have, the lower id keeps it.
pub(super) fn claimant(scene: &Scene, job: Job) -> Option<Id> {
    scene
        .players()
        .map(|(id, _)| id)
        .find(|id| scene.get(*id) == Some(&Errand(Some(job))) && scene.is_standing(*id))
}

impl Company {
    pub fn mark_answered(&mut self, job: Job) {
        if let Job::Answer(person, when) = job {
            self.asked.remove(&job);
            let latest = self.answered.entry(person).or_default();
            *latest = when.max(*latest);
        }
    }

    pub fn asked(&self, job: Job) -> Option<Call> {
        self.asked.get(&job).copied()
    }

    /// Every job that is open, whoever has it. `own` is the one that this bot is on.
    pub fn jobs(&mut self, scene: &Scene, me: Id, own: Option<Job>) -> Vec<(Rank, Job)> {
        let mut jobs: Vec<_> = (scene
            .players()
            .filter(|(id, _)| !scene.is_standing(*id) && !peril::is_stood_over(scene, *id)))
        .map(|(id, _)| (Rank::Revive, Job::Revive(id)))
        .collect();
        let harm = scene.get::<Vitals>(me).map_or(0, |vitals| vitals.harm());
        if harm > if own == Some(Job::Recover(me)) { RECOVER.1 } else { RECOVER.0 } {
            jobs.push((Rank::Recover, Job::Recover(me)));
        }
        self.requests(scene, me, own, &mut jobs);
        if !scene.level.is_lobby && scene.stage.ended.is_none() {
            self.repairs(scene, me, &mut jobs);
            jobs.extend(peril::pursuer(scene, me).map(|_| (Rank::Flee, Job::Flee(me))));
            jobs.extend(foe(scene, me).map(|_| (Rank::Fight, Job::Fight(me))));
            self.watch_people(scene);
            self.objectives(scene, me, own, &mut jobs);
        }
        jobs.sort();
        jobs
    }

    fn requests(&mut self, scene: &Scene, me: Id, own: Option<Job>, jobs: &mut Vec<(Rank, Job)>) {
        let earlier = own.and_then(|job| Some((job, self.asked(job)?)));
        self.asked.clear();
        for person in people(scene) {
            let Some(&Calling(Some((call, when)))) = scene.get(person) else { continue };
            let job = Job::Answer(person, when);
            if own != Some(job) && claimant(scene, job).is_some() {
                self.mark_answered(job);
            }
            if call.is_request() && self.answered.get(&person) != Some(&when) {
                self.asked.insert(job, call);
            }
        }
        // It goes on with an earlier request, unless it is called off or nobody else can take a newer one.
        let is_free = |(id, player): (Id, &Player)| {
            player.bot && id != me && !matches!(scene.get(id), Some(Errand(Some(Job::Answer(..)))))
        };
        let is_needed = self.asked.values().any(|call| {
            [Call::Point(me), Call::Cry(Cry::CarryOn)].contains(call)
                || !scene.players().any(is_free)
        });
        self.asked.extend(earlier.filter(|_| !is_needed));
        self.asked.retain(|job, _| matches!(job, Job::Answer(_, when) if scene.now.saturating_sub(*when) < REQUEST_FOR));
        jobs.extend(self.asked.keys().map(|job| (Rank::Answer, *job)));
    }

    fn repairs(&self, scene: &Scene, me: Id, jobs: &mut Vec<(Rank, Job)>) {
        let pressing =
            scene.faults().count() * 2 > scene.crew() || scene.holds(&scene.level.script.alarm);
        for (id, thing) in scene.faults() {
            let user = scene.lease(id).user().filter(|user| *user != me);
            if user.is_none() {
                jobs.push((
                    if pressing { Rank::PressingRepair } else { Rank::Repair },
                    Job::Repair(id),
                ));
            }
            let Some(repairer) = user.or(claimant(scene, Job::Repair(id))).filter(|who| *who != me)
            else {
                continue;
            };
            for (when, _) in thing.actions.iter().filter_map(|action| action.quicker.as_ref()) {
                let help = Planner::new(scene, repairer).to_make(when, true).map(|plan| plan.help);
                jobs.extend(
                    help.into_iter().flatten().map(|thing| (Rank::Hasten, Job::Hold(thing))),
                );
            }
        }
    }

    /// Notes which job for two each person is at, by where they stand.
    fn watch_people(&mut self, scene: &Scene) {
        for person in people(scene) {
            let feet = scene.body(person).feet;
            let distances = scene.open_objectives().filter_map(|(index, objective)| {
                let plan = Planner::new(scene, person)
                    .to_finish(objective)
                    .filter(|plan| !plan.help.is_empty())?;
                let barrier =
                    plan.step.and_then(|step| route(scene, person, step)).and_then(|route| {
                        route
                            .doors
                            .iter()
                            .find_map(|(door, _)| scene.shut_by(&scene.level.doors[*door]))
                    });
                let locked = barrier
                    .filter(|door| !scene.opens_by_hand(*door))
                    .map(|door| scene.thing_id(door));
                let parts =
                    plan.help.into_iter().chain(plan.step.and_then(Step::target)).chain(locked);
                let seen = parts.filter(|part| scene.sees(person, *part));
                Some((
                    seen.filter_map(|part| Some(scene.block(part)?.reach_from(feet)))
                        .reduce(f32::min)?,
                    index,
                ))
            });
            if let Some((_, index)) =
                distances.filter(|(metres, _)| *metres < AT_WORK).min_by(|a, b| a.0.total_cmp(&b.0))
            {
                self.working_on.insert(person, (index, scene.now));
            }
        }
        self.working_on.retain(|person, (_, when)| {
            scene.is_standing(*person) && scene.now.saturating_sub(*when) < ASSIST_FOR.1
        });
    }

    fn objectives(&self, scene: &Scene, me: Id, own: Option<Job>, jobs: &mut Vec<(Rank, Job)>) {
        let unattended = people(scene).next().is_none();
        for (index, objective) in scene.open_objectives() {
            let (job, order) = (Job::Objective(index as u16), index as u16);
            let person =
                self.working_on.iter().find(|(_, (at, _))| *at == index).map(|(person, _)| *person);
            if person.is_none() && !unattended {
                continue;
            }
            let bot = claimant(scene, job).or((own == Some(job)).then_some(me));
            let Some(plan) = Planner::new(scene, bot.or(person).unwrap_or(me)).to_finish(objective)
            else {
                continue;
            };
            if matches!(plan.step, Some(Step::Fight(_))) {
                continue;
            }
            let rank = |part| match person {
                _ if objective.urgent => Rank::Urgent,
                Some(person)
                    if scene.now.saturating_sub(self.working_on[&person].1) < ASSIST_FOR.0 =>
                {
                    Rank::Assist
                }
                Some(_) => Rank::Errand(order),
                None if plan.help.is_empty() => Rank::Errand(order),
                None => Rank::Teamwork(order, part),
            };
            // What a person holds, or is about to, is theirs.
            let taken = |thing: &Id| {
                people(scene).any(|person| match scene.lease(*thing).user() {
                    Some(user) if user == person => true,
                    _ => {
                        scene.can_reach(person, *thing, *scene.rules.reach).is_ok()
                            && (plan.step.is_none() || bot.is_none())
                    }
                })
            };
            let person_helps = plan
                .help
                .iter()
                .any(|thing| scene.lease(*thing).user().is_some_and(|user| Some(user) == person));
            // Once through a gate that a person holds open, it needs their help no more, and must not turn back.
            let is_finishing = own == Some(job) && plan.help.is_empty();
            if plan.step.is_some() && (unattended || person_helps || is_finishing) {
                jobs.push((rank(Part::Lead), job));
            }
            if plan.step.is_none() || person.is_some() || bot.is_some_and(|lead| lead != me) {
                jobs.extend(
                    plan.help
                        .iter()
                        .filter(|thing| !taken(thing))
                        .map(|thing| (rank(Part::Help), Job::Hold(*thing))),
                );
            }
        }
    }
}

/// Whom to fight: an NPC that is attacking the crew, or, among bots, one that an objective is to fell.
fn foe(scene: &Scene, me: Id) -> Option<Id> {
    let wanted = || {
        let mut steps = scene
            .open_objectives()
            .filter_map(|(_, objective)| Planner::new(scene, me).to_finish(objective)?.step);
        steps.find_map(|step| if let Step::Fight(npc) = step { Some(npc) } else { None })
    };
    let is_any = scene.npcs().any(|(id, _)| scene.can_be_harmed(id));
    peril::assailant(scene, me)
        .or_else(|| (is_any && people(scene).next().is_none()).then(wanted)?)
}

/// None where this bot sees no way to do the job. `asked` is what an answer is to.
pub(super) fn plan(scene: &Scene, me: Id, job: Job, asked: Option<Call>) -> Option<Plan> {
    let planner = Planner::new(scene, me);
    match job {
        Job::Revive(player) => planner.to_do(Step::Use { target: player, tool: None }),
        Job::Repair(thing) => planner.to_set(thing, Flags::BROKEN, false),
        Job::Hold(thing) => planner.to_do(Step::Keep(thing)),
        Job::Objective(index) => {
            planner.to_finish(scene.level.script.objectives.get(usize::from(index))?)
        }
        Job::Fight(_) => planner.to_do(peril::to_fight(scene, me, foe(scene, me)?)),
        Job::Flee(_) => planner.to_do(peril::refuge(scene, me, peril::pursuer(scene, me)?)?),
        Job::Recover(_) => {
            let healers = scene.things().filter(|(_, thing)| thing.heals > 0.0);
            let metres =
                |step: &Step| route(scene, me, *step).map_or(u32::MAX, |route| route.metres as u32);
            planner.to_do(
                healers.map(|(_, thing)| Step::Stand(thing.block.centre)).min_by_key(metres)?,
            )
        }
        Job::Answer(person, _) => match asked? {
            Call::Point(target) => answer(scene, me, person, target),
            Call::Spot(at) => planner.to_do(Step::Stand(Vec3::new(at.x, 0.0, at.y))),
            Call::Cry(Cry::Come | Cry::Help) => planner.to_do(Step::Attend(person)),
            Call::Cry(Cry::Wait) => planner.to_do(Step::Stand(scene.body(me).feet.with_y(0.0))),
            Call::Fact(_) | Call::Quote(_) | Call::Describe(_) | Call::Cry(_) => None,
        },
    }
}

fn answer(scene: &Scene, me: Id, person: Id, target: Id) -> Option<Plan> {
    let planner = || Planner::new(scene, me);
    let come = || planner().to_do(Step::Attend(person));
    let Some(thing) = scene.thing(target) else {
        return match (scene.get::<Item>(target), scene.get::<Player>(target)) {
            (Some(item), _) if item.state.owner() == Some(me) => come(),
            (Some(item), _) if item.state.owner().is_none() => {
                planner().to_do(Step::Use { target, tool: None })
            }
            (_, Some(_)) if !scene.is_standing(target) => {
                plan(scene, me, Job::Revive(target), None)
            }
            (_, Some(_)) if target == me => come(),
            _ if scene.can_be_harmed(target) => planner().to_do(peril::to_fight(scene, me, target)),
            _ => None,
        };
    };
    let plan = match scene.flags(target) {
        // The game is the person's to win.
        _ if thing.has_tag("decision") => None,
        _ if thing.plate => planner().to_do(Step::Keep(target)),
        flags if flags.has(Flags::BROKEN) => plan(scene, me, Job::Repair(target), None),
        flags if thing.door.is_some() => planner().to_set(target, Flags::ON, !flags.has(Flags::ON)),
        _ => planner().to_use(target),
    }?;
    // Of a job for two, the bot takes the helping half.
    plan.help.first().map_or(Some(plan.clone()), |helper| planner().to_do(Step::Keep(*helper)))
}

/// The other things that must be turned at the same moment as `target`.
pub(super) fn in_time_with(scene: &Scene, target: Id) -> Vec<Id> {
    let wired = scene.level.script.signals.iter().filter_map(|signal| match &signal.source {
        crate::level::Source::Wired(condition) => Some(condition),
        _ => None,
    });
    let groups =
        wired.flat_map(Condition::nodes).filter(|node| matches!(node, Condition::Within(..)));
    let mut groups =
        groups.map(|node| node.things().map(|thing| scene.thing_id(thing)).collect::<Vec<_>>());
    let keeps = |id: &Id| scene.thing(*id).is_some_and(Thing::can_be_kept);
    let group = groups.find(|group| group.contains(&target)).unwrap_or_default();
    group.into_iter().filter(|id| *id != target && keeps(id)).collect()
}
