//! Turns presses into uses, and carries each use through to its end.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{inputs::Intent, items, leases, now, scene, vitals};
use crate::{
    Id, Scene,
    clock::ticks,
    id::ById,
    journal::{Event, log},
    lease::Holder,
    level::{Action, Manner},
    offer::{Offer, Refusal},
    player::Told,
    save::Saved,
    stage::Flags,
    turn::{Deed, Turn, TurnInput},
};

/// Triggered on the host when a player has finished a use of a thing.
#[derive(Event)]
pub struct Completed {
    /// What was used, whose flags have already changed. For a revive, the player who got up.
    pub thing: Id,
    /// The player who used it.
    pub by: Id,
}

/// The name of the player who last turned a thing.
#[derive(Component, Serialize, Deserialize)]
pub(super) struct TurnedBy(String);

impl Saved for TurnedBy {}

/// Claims the target of each fresh press, or says why not.
pub(super) fn press(world: &mut World, players: &mut QueryState<(&Id, &Intent)>) {
    let armed = players.iter(world).filter(|(_, intent)| intent.press.armed);
    for (player, mut press) in armed.map(|(id, intent)| (*id, intent.press)).collect::<Vec<_>>() {
        // While the button stays down, it waits for something to come within reach or come free.
        press.armed = press.down;
        match press.target.map(|target| (target, scene(world).offer(player, target))) {
            None | Some((_, Err(Refusal::Wait))) => {}
            Some((_, Err(why @ (Refusal::TooFar | Refusal::OutOfSight)))) => {
                tell(world, player, why)
            }
            Some((_, Err(why))) => {
                press.armed = false;
                tell(world, player, why);
            }
            Some((target, Ok(_))) => {
                press.armed = false;
                press.holding = press.down.then_some(target);
                leases::claim(world, target, Holder::Player(player));
            }
        }
        if let Some(mut intent) = world.of_mut::<Intent>(player) {
            intent.press = press;
        }
    }
}

pub(super) fn tell(world: &mut World, player: Id, why: Refusal) {
    let now = now(world);
    let repeat = |told: &Told| {
        told.0.is_some_and(|(last, when)| last == why && now.saturating_sub(when) < ticks(1.0))
    };
    if !world.of::<Told>(player).is_some_and(repeat) {
        world.set(player, Told(Some((why, now))));
    }
}

/// Starts what a lease was just granted for, if that is still possible.
pub(super) fn begin(world: &mut World, player: Id, target: Id) {
    let scene = scene(world);
    match scene
        .can_reach(player, target, *scene.rules.leash)
        .and_then(|()| scene.choose(player, target))
    {
        Ok(Offer { deed: Deed::Take, .. }) => items::take(world, player, target),
        Ok(Offer { deed: Deed::Place, .. }) => items::place(world, player, target),
        Ok(Offer { deed, seconds, .. }) => {
            let name = TurnedBy(scene.name(player).into());
            if let Some(entity) = world.entity_of(target) {
                world.entity_mut(entity).insert(name);
            }
            world.set(player, Told(None));
            drive(world, target, TurnInput::Turn { deed, seconds });
            return log_hold(world, target, "started");
        }
        Err(why) => tell(world, player, why),
    }
    leases::release(world, target, Holder::Player(player));
}

/// Starts opening the door that an NPC was just granted. It goes on by itself, as a toggle does.
pub(super) fn begin_opening(world: &mut World, npc: Holder, door: Id) {
    let scene = scene(world);
    match scene.thing_index(door).and_then(|door| scene.opening(door)) {
        Some((deed, seconds)) => drive(world, door, TurnInput::Turn { deed, seconds }),
        None => leases::release(world, door, npc),
    }
}

pub(super) fn advance(world: &mut World, turns: &mut QueryState<(&Id, &Turn)>) {
    let moving = turns.iter(world).filter(|(_, turn)| **turn != Turn::Resting);
    for (target, turn) in moving.map(|(id, turn)| (*id, *turn)).collect::<Vec<_>>() {
        let scene = scene(world);
        let Some(deed) = turn.deed() else { continue };
        let rule = scene.action(target, deed).filter(|action| action.manner == Manner::Rule);
        match (turn, rule, scene.lease(target).user()) {
            (Turn::Rewinding(_), ..) if !turn.has_arrived(scene.now) => {}
            (Turn::Rewinding(_), ..) => {
                if rule.is_none() {
                    log_hold(world, target, "rewound");
                }
                drive(world, target, TurnInput::Arrive { keep: false });
            }
            (_, Some(rule), _) if !applies(&scene, target, rule) => {
                drive(world, target, TurnInput::Cancel)
            }
            (_, Some(_), _) if turn.has_arrived(scene.now) => finish(world, target, deed, None),
            (_, None, Some(player)) => advance_use(world, player, target, deed),
            (_, None, None) => {
                if let Some(npc) =
                    scene.lease(target).locked_by().filter(|_| turn.has_arrived(scene.now))
                {
                    finish(world, target, deed, None);
                    leases::release(world, target, npc);
                }
            }
            _ => {}
        }
    }
}

/// Whatever would cancel a use is looked at before whether it has finished.
fn advance_use(world: &mut World, player: Id, target: Id, deed: Deed) {
    let scene = scene(world);
    let holding = scene.get::<Intent>(player).filter(|intent| intent.press.holding == Some(target));
    let offer = match (scene.may_continue(player, target, deed), holding) {
        (Err(why), _) => return cancel(world, player, target, Some(why)),
        (Ok(offer), _) if offer.manner == Manner::Toggle => offer,
        (Ok(_), None) => return cancel(world, player, target, None),
        (Ok(_), Some(intent)) if scene.now - intent.heard >= ticks(*scene.rules.silence) => {
            if let Some(mut intent) = world.of_mut::<Intent>(player) {
                intent.press.interrupted = Some(target);
            }
            return cancel(world, player, target, Some(Refusal::Silent));
        }
        (Ok(offer), Some(_)) => offer,
    };
    if !scene.turn(target).has_arrived(scene.now) {
        return drive(world, target, TurnInput::Turn { deed, seconds: offer.seconds });
    }
    log_hold(world, target, "completed");
    if offer.manner == Manner::Keep {
        drive(world, target, TurnInput::Arrive { keep: true });
        return set_held(world, target, true);
    }
    finish(world, target, deed, Some(player));
    leases::release(world, target, Holder::Player(player));
    world.trigger(Completed { thing: target, by: player });
}

fn cancel(world: &mut World, player: Id, target: Id, why: Option<Refusal>) {
    // A keep was logged as completed when it got there, and letting go of it only rewinds.
    if !matches!(scene(world).turn(target), Turn::Kept(_)) {
        log_hold(world, target, "cancelled");
    }
    drive(world, target, TurnInput::Cancel);
    set_held(world, target, false);
    leases::release(world, target, Holder::Player(player));
    if let Some(why) = why {
        tell(world, player, why);
    }
}

/// Cancels every use by, and of, a player who is about to leave or be moved.
pub(super) fn cancel_all_of(world: &mut World, player: Id) {
    let scene = scene(world);
    let usable = scene.things().map(|(id, _)| id).chain(scene.players().map(|(id, _)| id));
    let in_use = usable.filter_map(|target| Some((scene.lease(target).user()?, target)));
    for (user, target) in
        in_use.filter(|pair| pair.0 == player || pair.1 == player).collect::<Vec<_>>()
    {
        cancel(world, user, target, Some(Refusal::Gone));
    }
}

fn finish(world: &mut World, target: Id, deed: Deed, player: Option<Id>) {
    drive(world, target, TurnInput::Arrive { keep: false });
    let scene = scene(world);
    let Some(action) = scene.action(target, deed) else { return vitals::revive(world, target) };
    let (flags, drops) = (action.then.apply(scene.flags(target)), action.drops);
    if let Some(player) = player {
        if action.needs.as_ref().is_some_and(|need| need.consumed) {
            items::consume(world, player);
        }
        if let Some(kind) = drops {
            items::produce(world, player, kind);
        }
    }
    set_flags(world, target, flags);
}

/// Starts each rule that applies, and presses each plate that is stood on.
pub(super) fn follow_rules(world: &mut World) {
    let scene = scene(world);
    let feet: Vec<_> = scene
        .players()
        .filter(|(id, _)| scene.is_standing(*id))
        .map(|(id, _)| scene.body(id).feet)
        .collect();
    let (mut plates, mut starts) = (Vec::new(), Vec::new());
    for (index, thing) in scene.level.lively_things() {
        let id = scene.thing_id(index);
        if thing.plate {
            plates.push((id, feet.iter().any(|feet| thing.is_under(*feet))));
        }
        let mut rules =
            thing.actions.iter().zip(0..).filter(|(action, _)| action.manner == Manner::Rule);
        if let Some((rule, index)) = rules.find(|(rule, _)| applies(&scene, id, rule))
            && matches!(scene.turn(id), Turn::Resting | Turn::Rewinding(_))
            && !matches!(scene.lease(id), crate::lease::Lease::Acquiring { .. })
        {
            starts.push((id, TurnInput::Turn { deed: Deed::Action(index), seconds: rule.seconds }));
        }
    }
    plates.into_iter().for_each(|(plate, held)| set_held(world, plate, held));
    starts.into_iter().for_each(|(thing, input)| drive(world, thing, input));
}

fn applies(scene: &Scene, thing: Id, rule: &Action) -> bool {
    scene.holds(&rule.when)
        && rule.then.apply(scene.flags(thing)) != scene.flags(thing)
        && !scene.would_trap(thing, rule)
}

fn set_held(world: &mut World, thing: Id, held: bool) {
    if let Some(flags) = world.of::<Flags>(thing) {
        world.set(thing, flags.with(Flags::HELD, held));
    }
}

fn set_flags(world: &mut World, thing: Id, flags: Flags) {
    let repaired = scene(world).flags(thing).has(Flags::BROKEN) && !flags.has(Flags::BROKEN);
    world.set(thing, flags);
    if repaired {
        super::director::log_fault(world, thing, turned_by(world, thing), "repaired");
    }
}

fn drive(world: &mut World, target: Id, input: TurnInput) {
    if let Some(turn) = world.of::<Turn>(target) {
        world.set(target, turn.after(input, now(world)));
    }
}

pub(super) fn turned_by(world: &World, thing: Id) -> String {
    world.of::<TurnedBy>(thing).map(|name| name.0.clone()).unwrap_or_default()
}

fn log_hold(world: &mut World, thing: Id, state: &'static str) {
    let progress = (scene(world).turn(thing).progress(now(world)) * 1e3).round() / 1e3;
    log(world, Event::Hold { thing, by: turned_by(world, thing), progress, state });
}
