//! The three attacks, beat by beat.

use bevy::prelude::*;
use rand::RngExt;

use super::{Act, Actor, legs::Going};
use crate::{
    Id, Scene,
    clock::ticks,
    content::Role,
    input::Look,
    journal::Event,
    level::on_floor,
    npc::{Attack, Beat, NpcState},
};

/// It begins a melee at this share of its range, so that a step back alone does not save a player.
const STRIKES_FROM: f32 = 0.7;
/// The height that a throw leaves from, and that it is aimed at.
const CHEST: Vec3 = Vec3::new(0.0, 1.3, 0.0);

fn can_throw(scene: &Scene, from: Vec2, at: Vec2, range: f32) -> bool {
    from.distance(at) <= range && scene.is_clear(on_floor(from) + CHEST, on_floor(at) + CHEST, None)
}

/// The farthest of `points` from a player at `target` that keeps them in sight and in `range`.
pub fn throwing_point(scene: &Scene, points: &[Vec2], target: Vec2, range: f32) -> Option<Vec2> {
    let mut points = points.to_vec();
    points.sort_by(|a, b| b.distance(target).total_cmp(&a.distance(target)));
    points.into_iter().find(|point| can_throw(scene, *point, target, range))
}

impl Actor<'_, '_> {
    pub(super) fn draw_attack(&mut self, target: Id) -> NpcState {
        let (there, dice) = (self.scene.body(target).feet.xz(), &mut self.mind.dice);
        let (attack, errand) =
            match (self.kind.role, self.kind.ranged.as_ref().filter(|_| dice.random())) {
                (Role::Boss, Some(ranged)) => (
                    Attack::Ranged(dice.random_range(0..ranged.throws.len()) as u8),
                    throwing_point(self.scene, &self.post.points, there, *ranged.range),
                ),
                (Role::Boss, None) => (Attack::FullMelee, None),
                (Role::Minion | Role::Murderer, _) => (Attack::BasicMelee, None),
            };
        self.mind.errand = errand;
        NpcState::Attacking { target, attack, beat: Beat::Closing }
    }

    /// Every transition within an attack.
    pub(super) fn attack(&mut self, target: Id, attack: Attack, beat: Beat) -> NpcState {
        let (now, kind) = (self.scene.now, self.kind);
        let ranged = kind.ranged.as_ref().filter(|_| matches!(attack, Attack::Ranged(_)));
        let (wind_up, recover) = ranged
            .map_or((kind.melee.wind_up, kind.melee.recover), |ranged| {
                (ranged.wind_up, ranged.recover)
            });
        let there = self.whereabouts(target);
        let beat = match beat {
            Beat::Closing => match self.close_in(there, ranged.map(|ranged| *ranged.range)) {
                Going::NoWay => return self.give_up(),
                Going::There if self.knows_where() => {
                    self.body.look = Look::along(on_floor(there) - self.body.feet);
                    self.act(Act::Log(Event::Attack {
                        thing: self.id,
                        role: kind.role.name(),
                        kind: attack.name(),
                    }));
                    Beat::WindingUp {
                        since: now,
                        until: now + ticks(*wind_up),
                        yaw: self.body.look.yaw,
                    }
                }
                Going::There | Going::OnTheWay => beat,
            },
            Beat::WindingUp { until, .. } if now < until => {
                if ranged.is_some() {
                    self.turn_to(there);
                }
                beat
            }
            Beat::WindingUp { yaw, .. } => {
                self.act(match (attack, ranged) {
                    (Attack::Ranged(which), Some(ranged)) => Act::Throw {
                        item: ranged.throws[usize::from(which) % ranged.throws.len()],
                        at: on_floor(there) + CHEST,
                    },
                    _ => Act::Strike { yaw },
                });
                Beat::Recovering { since: now, until: now + ticks(*recover) }
            }
            Beat::Recovering { until, .. } if now < until => beat,
            Beat::Recovering { .. } if attack == Attack::FullMelee => {
                self.mind.errand = self.farthest_from(there);
                Beat::Retreating { until: now + ticks(kind.retreat) }
            }
            Beat::Retreating { until } if now < until => {
                self.go(self.mind.errand.unwrap_or(there), kind.chase_speed);
                beat
            }
            Beat::Recovering { .. } | Beat::Retreating { .. } => return self.draw_attack(target),
        };
        NpcState::Attacking { target, attack, beat }
    }

    /// One that goes by its senses knows only what its last check found.
    fn knows_where(&self) -> bool {
        self.kind.senses.is_none() || self.mind.watch.failed == 0
    }

    fn whereabouts(&self, target: Id) -> Vec2 {
        let known = self.quarry(target).filter(|_| self.knows_where());
        known.map_or(self.mind.watch.last_seen, |quarry| quarry.body.feet.xz())
    }

    /// Goes to where it strikes from, or throws from, given a throwing `range`.
    fn close_in(&mut self, there: Vec2, range: Option<f32>) -> Going {
        if let Some(point) = self.mind.errand {
            if self.go(point, self.kind.chase_speed) == Going::OnTheWay {
                return Going::OnTheWay;
            }
            self.mind.errand = None;
        }
        let range = range.unwrap_or(*self.kind.melee.range * STRIKES_FROM);
        if can_throw(self.scene, self.body.feet.xz(), there, range) {
            return Going::There;
        }
        self.go(there, self.kind.chase_speed)
    }

    pub(super) fn farthest_from(&self, point: Vec2) -> Option<Vec2> {
        self.post
            .points
            .iter()
            .copied()
            .max_by(|a, b| a.distance(point).total_cmp(&b.distance(point)))
    }
}
