//! The one table of which button does what. The controls and every prompt read it.

use bevy::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
    Ping,
    /// Toggles being ready, in the office.
    Ready,
    /// Takes up the offer of a bot.
    AskForBot,
    /// Puts the closing report away.
    Dismiss,
    Menu,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Switch {
    Key(KeyCode),
    Mouse(MouseButton),
}

/// Each action, what works it, and what that is called. A prompt names an action's first row.
pub const BINDINGS: &[(Action, Switch, &str)] = {
    use {Action::*, Switch::*};
    &[
        (Forward, Key(KeyCode::KeyW), "W"),
        (Left, Key(KeyCode::KeyA), "A"),
        (Back, Key(KeyCode::KeyS), "S"),
        (Right, Key(KeyCode::KeyD), "D"),
        (Sprint, Key(KeyCode::ShiftLeft), "Shift"),
        (Crouch, Key(KeyCode::KeyC), "C"),
        (Crouch, Key(KeyCode::ControlLeft), "Ctrl"),
        (Jump, Key(KeyCode::Space), "Space"),
        (Use, Key(KeyCode::KeyE), "E"),
        (Swing, Key(KeyCode::KeyF), "F"),
        (UseOrSwing, Mouse(MouseButton::Left), "Left click"),
        (Drop, Key(KeyCode::KeyG), "G"),
        (Throw, Key(KeyCode::KeyT), "T"),
        (Throw, Mouse(MouseButton::Right), "Right click"),
        (Pocket(0), Key(KeyCode::Digit1), "1"),
        (Pocket(1), Key(KeyCode::Digit2), "2"),
        (Pocket(2), Key(KeyCode::Digit3), "3"),
        (Ping, Key(KeyCode::KeyQ), "Q"),
        (Ping, Mouse(MouseButton::Middle), "Middle click"),
        (Ready, Key(KeyCode::KeyR), "R"),
        (AskForBot, Key(KeyCode::KeyB), "B"),
        (Dismiss, Key(KeyCode::Enter), "Enter"),
        (Menu, Key(KeyCode::Escape), "Esc"),
    ]
};

impl Action {
    pub const WALK: [Self; 4] = [Self::Forward, Self::Left, Self::Back, Self::Right];
    pub const POCKETS: [Self; 3] = [Self::Pocket(0), Self::Pocket(1), Self::Pocket(2)];

    /// The names of all that works it.
    pub fn keys(self) -> impl Iterator<Item = &'static str> {
        BINDINGS.iter().filter(move |(action, ..)| *action == self).map(|(.., name)| *name)
    }

    /// The name that prompts give.
    pub fn key(self) -> &'static str {
        self.keys().next().unwrap_or_default()
    }
}
