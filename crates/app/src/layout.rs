//! Asks the X server which letter is on each key. Elsewhere a key's letter is learnt as it is pressed.

use bevy::{prelude::*, window::WindowFocused, winit::converters::convert_physical_key_code};
use oddshift_kit_view::input::Legends;
use winit::{keyboard::PhysicalKey, platform::scancode::PhysicalKeyExtScancode};
use x11rb::{connection::Connection, protocol::xproto::ConnectionExt};
use xkeysym::Keysym;

/// X numbers the keys from here.
const FIRST_KEY: u8 = 8;
/// Those beyond are not in the typing area.
const TYPING_KEYS: u8 = 96;

pub fn plugin(app: &mut App) {
    // The layout is changed in another window, if at all.
    app.add_systems(Update, ask.run_if(run_once.or_eager(on_message::<WindowFocused>)));
}

fn ask(mut legends: ResMut<Legends>) {
    for (key, letter) in letters().unwrap_or_default() {
        legends.learn(key, letter);
    }
}

fn letters() -> anyhow::Result<Vec<(KeyCode, char)>> {
    let (server, _) = x11rb::connect(None)?;
    let count = TYPING_KEYS.min(server.setup().max_keycode.saturating_sub(FIRST_KEY));
    let map = server.get_keyboard_mapping(FIRST_KEY, count)?.reply()?;
    let keys = (0..).zip(map.keysyms.chunks(map.keysyms_per_keycode.max(1).into()));
    let letters = keys.filter_map(|(scancode, symbols)| {
        let key = convert_physical_key_code(PhysicalKey::from_scancode(scancode));
        Some((key, Keysym::new(symbols[0]).key_char()?))
    });
    Ok(letters.collect())
}
