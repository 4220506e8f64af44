//! The one movement function, which the host runs and a client predicts with.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    clock::DT,
    content::Rules,
    input::{Input, Look},
    level::Space,
};

/// Of a player's capsule, in metres.
pub const RADIUS: f32 = 0.3;
/// Of that capsule, in metres. Crouching does not shorten it.
pub const HEIGHT: f32 = 1.75;
const GRAVITY: f32 = 14.0;
/// In m/s², on the ground and in the air.
const GRIP: (f32, f32) = (40.0, 8.0);

/// Where a player or an NPC is, and how they move. On a client, its own is predicted and the
/// others' are a moment old.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Body {
    /// In metres, in the level. The floor is at height 0.
    pub feet: Vec3,
    /// In m/s.
    pub velocity: Vec3,
    /// Where the head faces. Walking is relative to its yaw.
    pub look: Look,
    /// Also true of a player who is down.
    pub crouched: bool,
    /// Nothing is underfoot, so they cannot jump and can hardly steer.
    pub airborne: bool,
    /// Seconds of sprint used up.
    pub fatigue: f32,
    /// Ran out of sprint, and has not yet got half of it back.
    pub winded: bool,
}

impl Body {
    /// Where the camera is, and where every line of sight starts.
    pub fn eye(&self) -> Vec3 {
        self.feet + Vec3::Y * if self.crouched { 1.0 } else { 1.6 }
    }

    /// Moves by one tick of input. `shut` says which of the level's things are shut doors.
    pub(crate) fn step(
        &mut self,
        input: Input,
        standing: bool,
        rules: &Rules,
        space: &Space,
        shut: &dyn Fn(usize) -> bool,
    ) {
        self.look = input.look();
        self.crouched = input.is_down(Input::CROUCH) || !standing;
        let walk = if standing { input.walk() } else { Vec2::ZERO };
        let speed = self.pace(input.is_down(Input::SPRINT) && walk != Vec2::ZERO, rules);
        let wish = Quat::from_rotation_y(self.look.yaw) * Vec3::new(walk.x, 0.0, -walk.y) * speed;
        let grip = if self.airborne { GRIP.1 } else { GRIP.0 };
        let mut rise = self.velocity.y;
        if input.is_down(Input::JUMP) && standing && !self.airborne {
            rise = (2.0 * GRAVITY * *rules.jump_height).sqrt();
        } else if self.feet.y > 0.0 {
            rise -= GRAVITY * DT;
        }
        self.velocity = self.velocity.with_y(0.0).move_towards(wish, grip * DT).with_y(rise);
        if self.velocity == Vec3::ZERO {
            return;
        }

        let (moved, supported) = space.slide(self.feet, self.velocity * DT, shut);
        self.feet += moved;
        // Every floor is at height 0, so it needs no collider and has no seams to catch on.
        self.feet.y = self.feet.y.max(0.0);
        self.airborne = self.feet.y > 0.0 && !(supported && rise <= 0.0);
        if !self.airborne {
            self.velocity.y = 0.0;
        }
    }

    fn pace(&mut self, wants_sprint: bool, rules: &Rules) -> f32 {
        let limit = *rules.sprint_seconds;
        let sprinting = wants_sprint && !self.crouched && !self.winded;
        self.fatigue = (self.fatigue + if sprinting { DT } else { -DT }).clamp(0.0, limit);
        self.winded = self.fatigue >= limit || (self.winded && self.fatigue > limit / 2.0);
        match (sprinting, self.crouched) {
            (true, _) => *rules.sprint_speed,
            (false, true) => *rules.crouch_speed,
            (false, false) => *rules.walk_speed,
        }
    }
}
