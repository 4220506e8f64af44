//! What a player intends. People, bots and scripts all act through [`Controls`], and nothing else.

use std::{
    collections::VecDeque,
    f32::consts::{FRAC_PI_2, TAU},
};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Id, photo::Shot};

/// The state of one player's buttons and sticks. What is set stays set until it is changed, or the
/// stage is.
#[derive(Clone, Debug, Default)]
pub struct Controls {
    /// `x` is to the right and `y` forward, each from -1 to 1.
    pub walk: Vec2,
    /// Where the player faces outright, and not by how much they turn.
    pub look: Look,
    /// It has no effect while they crouch or are [winded](crate::movement::Body::winded).
    pub sprint: bool,
    /// Lowers the eye and slows the walk, for as long as it is down.
    pub crouch: bool,
    /// While it is down, they jump whenever they are on the ground.
    pub jump: bool,
    /// Whether *use* is down.
    pub using: bool,
    /// What *use* is aimed at.
    pub target: Option<Id>,
    /// Asks for a swing. The client clears it as it swings, which is as soon as the last one is over.
    pub swing: bool,
    /// Done one a tick, in order.
    pub verbs: VecDeque<Verb>,
}

/// Something done once, at a press.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verb {
    /// Lets the item in hand fall at arm's length.
    Drop,
    /// Throws the item in hand where the player looks.
    Throw,
    /// Swaps the hand with this pocket, counted from 0.
    Slot(u8),
    /// A swing, and the NPC that the player saw it land on. A client makes it from [`Controls::swing`].
    Swing(Option<Id>),
    /// Takes a photo. With no shot it is an index card; [`Client::shoot`](crate::Client::shoot) makes one.
    Photo(Option<Shot>),
    /// Pins the photo in hand: in the next free place on this thing, or else where the player looks.
    Pin(Option<Id>),
}

/// Radians. Yaw 0 faces north, which is -Z, and grows to the left; pitch grows upward.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Look {
    /// About the vertical. Any value will do, as it is wrapped when sent.
    pub yaw: f32,
    /// From the horizon, up to [`MAX_PITCH`](Self::MAX_PITCH) either way.
    pub pitch: f32,
}

impl Look {
    /// Just short of straight up, where yaw would lose its meaning.
    pub const MAX_PITCH: f32 = FRAC_PI_2 - 0.02;

    /// Facing that way. `direction` need not be of length 1.
    pub fn along(direction: Vec3) -> Self {
        Self {
            yaw: (-direction.x).atan2(-direction.z),
            pitch: direction.y.atan2(direction.xz().length()),
        }
    }

    /// The way that a yaw faces, on the plan.
    pub fn heading(yaw: f32) -> Vec2 {
        let (sin, cos) = yaw.sin_cos();
        Vec2::new(-sin, -cos)
    }

    /// For a camera's `Transform`.
    pub fn rotation(self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0)
    }

    /// The line of sight, of length 1.
    pub fn direction(self) -> Vec3 {
        self.rotation() * Vec3::NEG_Z
    }
}

/// A [`Look`] in three bytes. Every value is a valid one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct PackedLook([u8; 2], i8);

impl From<Look> for PackedLook {
    fn from(look: Look) -> Self {
        let yaw = (look.yaw / TAU * 65536.0).round() as i64 as u16;
        Self(yaw.to_le_bytes(), (look.pitch / Look::MAX_PITCH * 127.0).round() as i8)
    }
}

impl From<PackedLook> for Look {
    fn from(PackedLook(yaw, pitch): PackedLook) -> Self {
        Self {
            yaw: f32::from(u16::from_le_bytes(yaw)) / 65536.0 * TAU,
            pitch: f32::from(pitch) / 127.0 * Self::MAX_PITCH,
        }
    }
}

/// One tick of [`Controls`], as it travels. It holds no float, so no value can poison the host.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Input {
    walk: [i8; 2],
    look: PackedLook,
    buttons: u8,
    pub target: Option<Id>,
    pub verb: Option<Verb>,
}

impl Input {
    pub const SPRINT: u8 = 1;
    pub const CROUCH: u8 = 2;
    pub const JUMP: u8 = 4;
    pub const USE: u8 = 8;

    pub fn sample(controls: &mut Controls) -> Self {
        let buttons = [
            (Self::SPRINT, controls.sprint),
            (Self::CROUCH, controls.crouch),
            (Self::JUMP, controls.jump),
            (Self::USE, controls.using),
        ];
        Self {
            walk: controls.walk.to_array().map(|axis| (axis * 127.0).round() as i8),
            look: controls.look.into(),
            buttons: buttons.iter().filter(|(_, down)| *down).map(|(bit, _)| bit).sum(),
            target: controls.target.filter(|_| controls.using),
            verb: controls.verbs.pop_front(),
        }
    }

    pub fn is_down(self, button: u8) -> bool {
        self.buttons & button != 0
    }

    pub fn walk(self) -> Vec2 {
        Vec2::from(self.walk.map(|axis| f32::from(axis) / 127.0)).clamp_length_max(1.0)
    }

    pub fn look(self) -> Look {
        self.look.into()
    }
}
