//! What is pressed on every device, as one.

use bevy::{
    input::mouse::AccumulatedMouseMotion,
    platform::collections::{HashMap, HashSet},
    prelude::*,
};

use super::{Device, Lean, Switch};

/// A stick at rest wanders this far.
const DEAD_ZONE: f32 = 0.18;
/// A stick counts as pressed past the first, until it is back inside the second.
const LEANS: (f32, f32) = (0.6, 0.4);
/// Counts of the mouse in one frame that are a hand on it, and not a knock to the desk.
const DELIBERATE: f32 = 8.0;

#[derive(Resource, Default)]
pub struct Switches {
    /// Pressed in this frame, though perhaps already let go.
    pub fresh: Vec<Switch>,
    pub last_used: Device,
    /// The USB vendor of the gamepad last used.
    pub(super) pad_maker: Option<u16>,
    down: HashSet<Switch>,
    leans: HashMap<Switch, f32>,
}

impl Switches {
    pub fn is_down(&self, switch: Switch) -> bool {
        self.down.contains(&switch)
    }

    /// From 0 to 1. Only a stick has anything between.
    pub fn strength(&self, switch: Switch) -> f32 {
        self.leans.get(&switch).copied().unwrap_or(f32::from(self.is_down(switch)))
    }

    fn feel_sticks(&mut self, pad: &Gamepad, was_down: &HashSet<Switch>) {
        let sticks: [(fn(Lean) -> Switch, _); 2] =
            [(Switch::LeftStick, pad.left_stick()), (Switch::RightStick, pad.right_stick())];
        for (stick, at) in sticks {
            let beyond = ((at.length() - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0);
            for lean in Lean::ALL {
                let (switch, strength) =
                    (stick(lean), at.normalize_or_zero().dot(lean.direction()) * beyond);
                let was_down = was_down.contains(&switch);
                let most = self.leans.entry(switch).or_default();
                *most = most.max(strength);
                if strength > if was_down { LEANS.1 } else { LEANS.0 } {
                    self.down.insert(switch);
                    self.fresh.extend((!was_down).then_some(switch));
                }
            }
        }
    }
}

pub(super) fn read(
    keys: Res<ButtonInput<KeyCode>>,
    mouse: Res<ButtonInput<MouseButton>>,
    motion: Res<AccumulatedMouseMotion>,
    pads: Query<&Gamepad>,
    mut switches: ResMut<Switches>,
) {
    let switches = &mut *switches;
    let was_down = std::mem::take(&mut switches.down);
    switches.leans.clear();
    switches.fresh = keys.get_just_pressed().copied().map(Switch::Key).collect();
    switches.fresh.extend(mouse.get_just_pressed().copied().map(Switch::Mouse));
    switches.down.extend(keys.get_pressed().copied().map(Switch::Key));
    switches.down.extend(mouse.get_pressed().copied().map(Switch::Mouse));
    for pad in pads {
        let before = switches.fresh.len();
        switches.fresh.extend(pad.get_just_pressed().copied().map(Switch::Pad));
        switches.down.extend(pad.get_pressed().copied().map(Switch::Pad));
        switches.feel_sticks(pad, &was_down);
        if switches.fresh.len() > before {
            switches.pad_maker = pad.vendor_id();
        }
    }
    let moved = (motion.delta.length() > DELIBERATE).then_some(Device::Keyboard);
    let pressed = switches.fresh.last().map(|switch| switch.device());
    switches.last_used = pressed.or(moved).unwrap_or(switches.last_used);
}
