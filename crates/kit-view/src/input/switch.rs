//! One thing that a finger can press, and how `settings.toml` spells it.

use std::{fmt, str::FromStr};

use bevy::prelude::*;
use serde::{
    Deserialize,
    de::{DeserializeOwned, IntoDeserializer, value::Error},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Switch {
    /// A place on the keyboard, whatever letter the layout puts there.
    Key(KeyCode),
    Mouse(MouseButton),
    Pad(GamepadButton),
    LeftStick(Lean),
    RightStick(Lean),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
pub enum Lean {
    Up,
    Left,
    Down,
    Right,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Device {
    /// With the mouse.
    #[default]
    Keyboard,
    Gamepad,
}

impl Lean {
    pub const ALL: [Self; 4] = [Self::Up, Self::Left, Self::Down, Self::Right];

    pub fn direction(self) -> Vec2 {
        [Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y, Vec2::X][self as usize]
    }
}

impl Switch {
    pub fn device(self) -> Device {
        match self {
            Self::Key(_) | Self::Mouse(_) => Device::Keyboard,
            _ => Device::Gamepad,
        }
    }

    /// Whether it has a name that it can be saved under.
    pub fn can_be_bound(self) -> bool {
        self.to_string().parse() == Ok(self)
    }
}

impl fmt::Display for Switch {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Key(key) => write!(out, "{key:?}"),
            Self::Mouse(MouseButton::Other(number)) => write!(out, "Mouse{number}"),
            Self::Mouse(button) => write!(out, "Mouse{button:?}"),
            Self::Pad(GamepadButton::Other(number)) => write!(out, "Pad{number}"),
            Self::Pad(button) => write!(out, "Pad{button:?}"),
            Self::LeftStick(lean) => write!(out, "LeftStick{lean:?}"),
            Self::RightStick(lean) => write!(out, "RightStick{lean:?}"),
        }
    }
}

impl FromStr for Switch {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        fn variant<T: DeserializeOwned>(name: &str) -> Result<T, Error> {
            T::deserialize(name.into_deserializer())
        }
        if let Some(button) = name.strip_prefix("Mouse") {
            button.parse().map(MouseButton::Other).or_else(|_| variant(button)).map(Self::Mouse)
        } else if let Some(button) = name.strip_prefix("Pad") {
            button.parse().map(GamepadButton::Other).or_else(|_| variant(button)).map(Self::Pad)
        } else if let Some(lean) = name.strip_prefix("LeftStick") {
            variant(lean).map(Self::LeftStick)
        } else if let Some(lean) = name.strip_prefix("RightStick") {
            variant(lean).map(Self::RightStick)
        } else {
            variant(name).map(Self::Key)
        }
    }
}

#[cfg(test)]
mod tests {
    use bevy::input::keyboard::NativeKeyCode;

    use super::{super::Action, *};

    #[test]
    fn a_switch_is_read_back_from_its_name() {
        let odd = [Switch::Mouse(MouseButton::Other(9)), Switch::Key(KeyCode::NumpadEnter)];
        for switch in Action::all().flat_map(Action::default_switches).copied().chain(odd) {
            assert!(switch.can_be_bound(), "{switch}");
        }
        assert!(!Switch::Key(KeyCode::Unidentified(NativeKeyCode::Xkb(200))).can_be_bound());
        assert!("Mouse".parse::<Switch>().is_err());
    }
}
