//! Carries out a [`Step`] with a player's own controls: walks, opens doors on the way, and presses.

use bevy::prelude::*;

use super::{
    peril,
    plan::{Step, route},
};
use crate::{
    Id, Scene,
    clock::{Tick, ticks},
    input::{Controls, Look, Verb},
    item::{Item, ItemState},
    level::{Corner, Door},
    offer::Refusal,
};

/// How often the way is worked out again.
const REROUTE: Tick = ticks(0.5);
/// How long the host may take to answer a press or a verb before it is tried again.
const PATIENCE: Tick = ticks(1.0);
/// Radians a tick.
const TURN_SPEED: f32 = 0.16;
/// A corner counts as reached within this many metres.
const NEAR: f32 = 0.2;

/// How far a [`Pilot`] has got with its step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Going {
    /// Still walking, opening a door or turning to aim.
    OnTheWay,
    /// At a locked door.
    Barred,
    /// Within reach, and aiming at it.
    There,
    /// No path leads there, or what the step names is gone.
    NoWay,
}

/// Drives one player to a step's target, and works it. Keep it between ticks: it remembers its way.
#[derive(Default)]
pub struct Pilot {
    /// Counts calls, one a tick. A client's clock can jump, so this does not use it.
    age: Tick,
    leg: Option<Leg>,
    press: Option<Press>,
    next_verb: Tick,
}

/// The part of a [`Way`](crate::level::Way) that lies in one room. A bot thinks again in the next.
struct Leg {
    step: Step,
    room: usize,
    made: Tick,
    /// Last first.
    corners: Vec<Corner>,
}

struct Press {
    target: Id,
    since: Tick,
    granted: bool,
}

impl Pilot {
    /// Sets `controls` for one tick of `step`. Unless `act` is set, it only goes there and aims.
    pub fn follow(
        &mut self,
        scene: &Scene,
        me: Id,
        step: Step,
        act: bool,
        controls: &mut Controls,
    ) -> Going {
        match step {
            Step::Photograph(thing) => return self.photograph(scene, me, thing, act, controls),
            Step::Pin { photo, on } => return self.pin(scene, me, (photo, on), act, controls),
            _ => {}
        }
        self.age += 1;
        (controls.walk, controls.sprint, controls.using) = (Vec2::ZERO, false, false);
        if let Step::Use { tool: Some(tool), .. } = step {
            self.draw(scene, tool, controls);
        }
        if let (Step::Fight(_), Some(weapon)) = (step, peril::own_weapon(scene, me)) {
            self.draw(scene, weapon, controls);
        }
        let going = if self.is_there(scene, me, step) {
            self.stop(scene, me, step, controls)
        } else {
            self.walk(scene, me, step, controls)
        };
        match step {
            Step::Use { target, tool }
                if act && going == Going::There && (tool.is_none() || scene.hand(me) == tool) =>
            {
                self.press(scene, me, target, controls);
            }
            Step::Keep(target) if act && going == Going::There => {
                self.press(scene, me, target, controls)
            }
            Step::Fight(_) => controls.swing = act && scene.swung_at(me, controls.look).is_some(),
            _ => {}
        }
        if !controls.using {
            self.press = None;
        }
        going
    }

    /// Stands still, with *use* up.
    pub fn rest(&mut self, controls: &mut Controls) {
        self.age += 1;
        (controls.walk, controls.sprint, controls.using) = (Vec2::ZERO, false, false);
        (self.leg, self.press) = (None, None);
    }

    /// Steps out of the way of a blow, whatever else it was doing.
    pub(super) fn dodge(&mut self, scene: &Scene, me: Id, controls: &mut Controls) {
        if let Some(aside) = peril::dodge(scene, me) {
            steer(controls, aside);
            controls.sprint = true;
        }
    }

    /// Whether it has no press of its own down.
    pub fn is_idle(&self) -> bool {
        self.press.is_none()
    }

    /// Does a verb, unless the last one may still be on its way to the host.
    pub fn verb(&mut self, verb: Verb, controls: &mut Controls) {
        if self.age >= self.next_verb {
            self.next_verb = self.age + PATIENCE;
            controls.verbs.push_back(verb);
        }
    }

    /// Works toward having a pocketed item in hand.
    pub fn draw(&mut self, scene: &Scene, tool: Id, controls: &mut Controls) {
        if let Some(Item { state: ItemState::Inventory { by, pocket }, .. }) = scene.get(tool) {
            let bulky = scene
                .hand(*by)
                .and_then(|held| scene.item_kind(held))
                .is_some_and(|kind| !kind.fits_pocket);
            self.verb(if bulky { Verb::Drop } else { Verb::Slot(*pocket) }, controls);
        }
    }

    fn is_there(&self, scene: &Scene, me: Id, step: Step) -> bool {
        let feet = scene.body(me).feet;
        let walked =
            self.leg.as_ref().is_some_and(|leg| leg.step == step && leg.corners.is_empty());
        match (step, step.target()) {
            (Step::Stand(at), _) => at.xz().distance(feet.xz()) < 0.3,
            (Step::Fight(npc), _) => {
                scene.body(npc).feet.distance(feet) < *scene.weapon(me).reach * 0.9
                    && scene.sees(me, npc)
            }
            (Step::Keep(target), _) if scene.thing(target).is_some_and(|thing| thing.plate) => {
                scene.position(target).is_some_and(|at| at.xz().distance(feet.xz()) < 0.3)
            }
            (_, target) => {
                let reach = *scene.rules.reach * if walked { 0.95 } else { 0.55 };
                target.is_some_and(|target| scene.can_reach(me, target, reach).is_ok())
            }
        }
    }

    fn stop(&mut self, scene: &Scene, me: Id, step: Step, controls: &mut Controls) -> Going {
        let aim = step.target().and_then(|target| scene.position(target));
        let aimed = aim.is_none_or(|at| face(controls, at - scene.body(me).eye()));
        if aimed { Going::There } else { Going::OnTheWay }
    }

    fn walk(&mut self, scene: &Scene, me: Id, step: Step, controls: &mut Controls) -> Going {
        let body = scene.body(me);
        let (feet, room) = (body.feet.xz(), scene.level.room_at(body.feet));
        let fresh =
            |leg: &Leg| leg.step == step && Some(leg.room) == room && self.age - leg.made < REROUTE;
        if !self.leg.as_ref().is_some_and(fresh) {
            self.leg = room.and_then(|room| Leg::new(scene, me, step, room, self.age));
        }
        let Some(leg) = &mut self.leg else { return Going::NoWay };
        while leg.corners.pop_if(|corner| corner.at.distance(feet) < NEAR).is_some() {}
        let Some(&corner) = leg.corners.last() else {
            // As near as one can stand. A point inside furniture is reached from beside it.
            return if step.target().is_none() { Going::There } else { Going::OnTheWay };
        };
        if let Some(door) = corner.through.map(|door| &scene.level.doors[door])
            && let Some(thing) = scene.shut_by(door)
        {
            return self.open(scene, me, door, thing, controls);
        }
        let way = corner.at - feet;
        face(controls, Vec3::new(way.x, 0.0, way.y));
        steer(controls, way);
        controls.sprint = peril::should_sprint(scene, me, way.length());
        Going::OnTheWay
    }

    fn open(
        &mut self,
        scene: &Scene,
        me: Id,
        door: &Door,
        thing: usize,
        controls: &mut Controls,
    ) -> Going {
        face(controls, door.block().centre - scene.body(me).eye());
        if !scene.opens_by_hand(thing) {
            return Going::Barred;
        }
        self.press(scene, me, scene.thing_id(thing), controls);
        Going::OnTheWay
    }

    /// Keeps *use* down from when it would work until the use has ended, then lets it up.
    fn press(&mut self, scene: &Scene, me: Id, target: Id, controls: &mut Controls) {
        let mine = scene.lease(target).user() == Some(me);
        controls.target = Some(target);
        controls.using = match &mut self.press {
            Some(press) if press.target == target => {
                press.granted |= mine;
                let lost = matches!(scene.offer(me, target), Err(Refusal::InUse(_)));
                mine || (!press.granted && !lost && self.age - press.since < PATIENCE)
            }
            Some(_) => false,
            None => {
                self.press = Some(Press { target, since: self.age, granted: false });
                scene.offer(me, target).is_ok()
            }
        };
    }
}

impl Leg {
    fn new(scene: &Scene, me: Id, step: Step, room: usize, made: Tick) -> Option<Self> {
        let (level, feet) = (scene.level, scene.body(me).feet.xz());
        let mut corners = match route(scene, me, step)?.doors.first() {
            Some((door, _)) => level.way_out(room, feet, *door)?,
            None => level.way_across(room, feet, place_for(scene, step, room)?)?,
        };
        corners.reverse();
        Some(Self { step, room, made, corners })
    }
}

/// Where in `room` to stand for a step.
fn place_for(scene: &Scene, step: Step, room: usize) -> Option<Vec2> {
    match (step, step.target().and_then(|target| scene.thing(target))) {
        (Step::Stand(at), _) => Some(at.xz()),
        (Step::Fight(npc), _) => Some(scene.body(npc).feet.xz()),
        (_, Some(thing)) => {
            Some(thing.door.map_or(thing.stand, |door| scene.level.doors[door].approach(room)))
        }
        (_, None) => {
            scene.level.paths.stand_by(room, &scene.block(step.target()?)?, *scene.rules.reach)
        }
    }
}

/// Walks in a direction on the plan, whichever way the player faces.
fn steer(controls: &mut Controls, way: Vec2) {
    let (ahead, way) = (Look::heading(controls.look.yaw), way.normalize_or_zero());
    controls.walk = Vec2::new(ahead.perp_dot(way), ahead.dot(way));
}

/// Turns toward a direction, and says whether it is now faced.
pub(super) fn face(controls: &mut Controls, direction: Vec3) -> bool {
    use std::f32::consts::{PI, TAU};
    let (look, wanted) = (&mut controls.look, Look::along(direction));
    let turn =
        Vec2::new((wanted.yaw - look.yaw + PI).rem_euclid(TAU) - PI, wanted.pitch - look.pitch);
    let made = turn.clamp_length_max(TURN_SPEED);
    look.yaw += made.x;
    look.pitch += made.y;
    made == turn
}
