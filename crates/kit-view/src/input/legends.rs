//! What is printed on the player's own keys and buttons.

use bevy::{
    input::keyboard::{Key, KeyboardInput},
    platform::collections::HashMap,
    prelude::*,
};
use oddshift_kit::Content;

use super::{Device, Switch, Switches};

/// The USB vendors whose gamepads are not lettered as an Xbox's is.
const MAKERS: [(u16, &str); 2] = [(0x054c, "sony"), (0x057e, "nintendo")];

/// It changes only when a prompt should.
#[derive(Resource, Clone, Default, PartialEq)]
pub struct Legends {
    /// The one last used.
    pub device: Device,
    maker: Option<&'static str>,
    /// What the keyboard's layout puts on each key, as far as that is known.
    letters: HashMap<KeyCode, char>,
}

impl Legends {
    pub fn learn(&mut self, key: KeyCode, letter: char) {
        // A digit is printed on its key even where it needs Shift.
        let name = Switch::Key(key).to_string();
        if !(name.starts_with("Digit") || name.starts_with("Numpad") || letter <= ' ') {
            let mut capital = letter.to_uppercase();
            let capital = capital.next().filter(|_| capital.next().is_none());
            self.letters.insert(key, capital.unwrap_or(letter));
        }
    }

    pub fn name(&self, switch: Switch, content: &Content) -> String {
        if let Switch::Key(key) = switch
            && let Some(letter) = self.letters.get(&key)
        {
            return letter.to_string();
        }
        let name = switch.to_string();
        let said = |key: String| content.has_words(&key).then(|| content.say(&key, &[]));
        (self.maker.and_then(|maker| said(format!("switch_{name}_{maker}"))))
            .or_else(|| said(format!("switch_{name}")))
            .unwrap_or_else(|| name.trim_start_matches("Key").trim_start_matches("Digit").into())
    }
}

pub(super) fn follow(
    switches: Res<Switches>,
    keys: Res<ButtonInput<KeyCode>>,
    mut typed: MessageReader<KeyboardInput>,
    mut legends: ResMut<Legends>,
) {
    use KeyCode::{AltRight, ShiftLeft, ShiftRight};
    let mut now = legends.clone();
    now.device = switches.last_used;
    let maker = MAKERS.iter().find(|(vendor, _)| Some(*vendor) == switches.pad_maker);
    now.maker = maker.map(|(_, name)| *name);
    let shifts = [ShiftLeft, ShiftRight, AltRight];
    let is_shifted = keys.any_pressed(shifts) || keys.any_just_released(shifts);
    for press in typed.read().filter(|press| press.state.is_pressed() && !is_shifted) {
        if let Key::Character(text) = &press.logical_key
            && let Ok(letter) = text.parse()
        {
            now.learn(press.key_code, letter);
        }
    }
    legends.set_if_neq(now);
}
