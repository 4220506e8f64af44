//! All that a player can ask for, and what works each until they rebind it.

use bevy::prelude::*;

use super::{Lean, Switch};
use crate::hud::style::{Words, say};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Action {
    Forward,
    Left,
    Back,
    Right,
    Sprint,
    Crouch,
    Jump,
    Use,
    Swing,
    /// Uses what is aimed at, and otherwise swings.
    UseOrSwing,
    Drop,
    Throw,
    /// Counted from 0.
    Pocket(u8),
    /// It comes when its key is let go, as holding that key is [`Wheel`](Self::Wheel).
    Ping,
    Wheel,
    Talk,
    Chat,
    Photo,
    Pin,
    Zoom,
    Caption,
    Tie,
    Tear,
    /// Toggles being ready, in the office.
    Ready,
    /// Takes up the offer of a bot.
    AskForBot,
    /// Puts the closing report away.
    Dismiss,
    Menu,
    LookUp,
    LookLeft,
    LookDown,
    LookRight,
}

/// Each action, its name in `settings.toml` and in `[words]`, and its switches.
const TABLE: &[(Action, &str, &[Switch])] = {
    use {Action::*, GamepadButton as Button, KeyCode as Code, Switch::*};
    &[
        (Forward, "forward", &[Key(Code::KeyW), LeftStick(Lean::Up)]),
        (Left, "left", &[Key(Code::KeyA), LeftStick(Lean::Left)]),
        (Back, "back", &[Key(Code::KeyS), LeftStick(Lean::Down)]),
        (Right, "right", &[Key(Code::KeyD), LeftStick(Lean::Right)]),
        (Sprint, "sprint", &[Key(Code::ShiftLeft), Pad(Button::LeftThumb)]),
        (Crouch, "crouch", &[Key(Code::KeyC), Key(Code::ControlLeft), Pad(Button::East)]),
        (Jump, "jump", &[Key(Code::Space), Pad(Button::South)]),
        (Use, "use", &[Key(Code::KeyE), Pad(Button::West)]),
        (Swing, "swing", &[Key(Code::KeyF)]),
        (UseOrSwing, "use_or_swing", &[Mouse(MouseButton::Left), Pad(Button::RightTrigger2)]),
        (Drop, "drop", &[Key(Code::KeyG), Pad(Button::DPadDown)]),
        (Throw, "throw", &[Key(Code::KeyT), Mouse(MouseButton::Right), Pad(Button::LeftTrigger2)]),
        (Pocket(0), "pocket_1", &[Key(Code::Digit1), Pad(Button::DPadLeft)]),
        (Pocket(1), "pocket_2", &[Key(Code::Digit2), Pad(Button::DPadUp)]),
        (Pocket(2), "pocket_3", &[Key(Code::Digit3), Pad(Button::DPadRight)]),
        (Ping, "ping", &[Key(Code::KeyQ), Mouse(MouseButton::Middle), Pad(Button::RightTrigger)]),
        (Wheel, "wheel", &[]),
        (Talk, "talk", &[Key(Code::KeyV), Pad(Button::LeftTrigger)]),
        (Chat, "chat", &[Key(Code::Enter)]),
        (Photo, "photo", &[Key(Code::KeyP), Pad(Button::North)]),
        (Pin, "pin", &[Mouse(MouseButton::Right), Pad(Button::LeftTrigger2)]),
        (Zoom, "zoom", &[Key(Code::KeyZ), Pad(Button::RightThumb)]),
        (Caption, "caption", &[Key(Code::KeyN), Pad(Button::West)]),
        (Tie, "tie", &[Key(Code::KeyX), Pad(Button::Select)]),
        (Tear, "tear", &[Key(Code::Backspace), Pad(Button::DPadDown)]),
        (Ready, "ready", &[Key(Code::KeyR), Pad(Button::Select)]),
        (AskForBot, "ask_for_bot", &[Key(Code::KeyB), Pad(Button::Select)]),
        (Dismiss, "dismiss", &[Key(Code::Enter), Pad(Button::East)]),
        (Menu, "menu", &[Key(Code::Escape), Pad(Button::Start)]),
        (LookUp, "look_up", &[Key(Code::ArrowUp), RightStick(Lean::Up)]),
        (LookLeft, "look_left", &[Key(Code::ArrowLeft), RightStick(Lean::Left)]),
        (LookDown, "look_down", &[Key(Code::ArrowDown), RightStick(Lean::Down)]),
        (LookRight, "look_right", &[Key(Code::ArrowRight), RightStick(Lean::Right)]),
    ]
};

impl Action {
    pub const WALK: [Self; 4] = [Self::Forward, Self::Left, Self::Back, Self::Right];
    pub const LOOK: [Self; 4] = [Self::LookUp, Self::LookLeft, Self::LookDown, Self::LookRight];
    pub const POCKETS: [Self; 3] = [Self::Pocket(0), Self::Pocket(1), Self::Pocket(2)];

    pub fn all() -> impl Iterator<Item = Self> {
        TABLE.iter().map(|(action, ..)| *action)
    }

    pub fn name(self) -> &'static str {
        self.row().map_or("", |(_, name, _)| name)
    }

    pub fn label(self) -> Words {
        say(format!("action_{}", self.name()))
    }

    pub fn default_switches(self) -> &'static [Switch] {
        self.row().map_or(&[], |(.., switches)| switches)
    }

    /// Actions that start out on one switch apply at different times, so they may share any.
    pub fn takes_turns_with(self, other: Self) -> bool {
        self.default_switches().iter().any(|switch| other.default_switches().contains(switch))
    }

    fn row(self) -> Option<&'static (Self, &'static str, &'static [Switch])> {
        TABLE.iter().find(|(action, ..)| *action == self)
    }
}
