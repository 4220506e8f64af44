//! Walks an NPC along its way, and through the doors on it.
//!
//! An NPC keeps to the navigation mesh, and so needs no collider.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;

use super::{Act, Actor};
use crate::{
    clock::{DT, Tick, ticks},
    input::Look,
    lease::Lease,
    level::{Door, Way, on_floor},
    npc::NpcState,
};

/// A corner counts as reached within this many metres.
const NEAR: f32 = 0.25;
/// The way is found again when its goal has moved this many metres, or the NPC has been pushed as far
/// off it, but no more often than `REROUTE`.
const STRAYED: f32 = 0.3;
const REROUTE: Tick = ticks(0.3);
/// The detour in metres that is better than opening a door.
const DOOR_TOLL: f32 = 2.0;
/// Radians a tick.
const TURN_SPEED: f32 = 0.15;
/// The share of a knock-back that is left after one tick.
const SHOVE_FADE: f32 = 0.85;
/// After getting nowhere for the first of these it shoulders through a crowd. After the second it is stuck.
const HELD_UP: (Tick, Tick) = (ticks(0.7), ticks(5.0));
/// Getting as far as it would walk in this many seconds counts as getting somewhere.
const SOMEWHERE: f32 = 0.3;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Going {
    OnTheWay,
    There,
    NoWay,
}

#[derive(Default)]
pub(super) struct Legs {
    way: Option<Way>,
    goal: Vec2,
    routed: Tick,
    /// Where its last step left it, and how far it has been pushed about since the way was found.
    left_at: Vec2,
    pushed: Vec2,
    /// In m/s.
    pub shove: Vec2,
    /// The speed at which it has tried to walk on this tick.
    pace: f32,
    /// Where it last got somewhere, and for how long it has walked since.
    held_up: (Vec2, Tick),
}

impl Legs {
    pub fn is_stuck(&self) -> bool {
        self.held_up.1 >= HELD_UP.1
    }
}

impl Actor<'_, '_> {
    pub(super) fn way_to(&self, goal: Vec2) -> Option<Way> {
        let toll = |door: &Door| match self.scene.shut_by(door) {
            _ if door.rooms.iter().any(|room| self.post.keeps_out.contains(room)) => None,
            None => Some(0.0),
            Some(thing) => {
                (self.kind.opens_doors && self.scene.opens_by_hand(thing)).then_some(DOOR_TOLL)
            }
        };
        self.scene.level.way(self.body.feet.xz(), goal, toll)
    }

    /// One tick of walking toward `goal`.
    pub(super) fn go(&mut self, goal: Vec2, speed: f32) -> Going {
        let (here, now, legs) = (self.body.feet.xz(), self.scene.now, &mut self.mind.legs);
        legs.pushed += here - legs.left_at;
        let (moved, is_due) =
            (legs.goal.distance(goal), now.saturating_sub(legs.routed) >= REROUTE);
        let is_spent = legs.way.as_ref().is_none_or(|way| way.corners.is_empty());
        let has_strayed = moved > STRAYED || legs.pushed.length() > STRAYED;
        if legs.way.is_none() || (has_strayed && (is_due || is_spent)) || moved > 10.0 * STRAYED {
            self.mind.legs.way = self.way_to(goal);
            (self.mind.legs.goal, self.mind.legs.routed, self.mind.legs.pushed) =
                (goal, now, Vec2::ZERO);
        }
        let going = self.step(here, speed * self.quickening());
        self.mind.legs.left_at = self.body.feet.xz();
        self.mind.legs.pace = if going == Going::OnTheWay { speed } else { 0.0 };
        going
    }

    fn step(&mut self, here: Vec2, speed: f32) -> Going {
        let Some(Way { corners, .. }) = &mut self.mind.legs.way else { return Going::NoWay };
        while corners.pop_if(|corner| corner.at.distance(here) < NEAR).is_some() {}
        let Some(&corner) = corners.last() else { return Going::There };
        let door = corner.through.map(|door| &self.scene.level.doors[door]);
        match door.and_then(|door| self.scene.shut_by(door)) {
            None => self.body.feet = on_floor(here.move_towards(corner.at, speed * DT)),
            Some(thing) if self.kind.opens_doors && self.scene.opens_by_hand(thing) => {
                let id = self.scene.thing_id(thing);
                match self.scene.lease(id) {
                    Lease::Idle => self.act(Act::Open(id)),
                    // Waiting for a door to move is not being stuck.
                    _ => self.mind.legs.held_up.1 = 0,
                }
            }
            Some(_) => self.mind.legs.way = None,
        }
        self.turn_to(corner.at);
        Going::OnTheWay
    }

    fn quickening(&self) -> f32 {
        let faster = self.kind.faster.as_ref().and_then(|(meter, each)| {
            Some(self.scene.meter(self.scene.level.meter(meter)?) as f32 * each)
        });
        1.0 + faster.unwrap_or(0.0).max(0.0)
    }

    pub(super) fn turn_to(&mut self, point: Vec2) {
        let turn = Look::along(on_floor(point) - self.body.feet).yaw - self.body.look.yaw;
        self.body.look.yaw += ((turn + PI).rem_euclid(TAU) - PI).clamp(-TURN_SPEED, TURN_SPEED);
    }

    /// Ends a tick that it began at `before`: takes any knock-back, and notes whether it got anywhere.
    pub(super) fn settle(&mut self, before: Vec3) {
        // It plants its feet for a blow.
        let planted = self.is_committed();
        let legs = &mut self.mind.legs;
        legs.shove = if legs.shove.length() > 0.1 && !planted {
            legs.shove * SHOVE_FADE
        } else {
            Vec2::ZERO
        };
        super::crowd::push(self.scene, &mut self.body, legs.shove * DT);
        self.body.velocity = (self.body.feet - before) / DT;

        let (here, (from, spent)) = (self.body.feet.xz(), legs.held_up);
        let is_held_up = here.distance(from) < std::mem::take(&mut legs.pace) * SOMEWHERE;
        legs.held_up = if is_held_up { (from, spent + 1) } else { (here, 0) };
        if matches!(self.npc.state, NpcState::Idle { .. }) {
            legs.way = None;
        }
    }

    /// Whether others can push it aside.
    pub(super) fn yields(&self) -> bool {
        !self.is_committed() && self.mind.legs.held_up.1 < HELD_UP.0
    }
}
