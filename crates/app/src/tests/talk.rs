//! The wheel of calls, the chat box, and the microphone's mark.

use bevy::{
    prelude::*,
    text::{EditableText, TextEdit},
};
use oddshift_kit::call::{Call, Calling, Cry};

use super::Desk;
use crate::session::Screen;

impl Desk {
    fn last_call(&self) -> Option<Call> {
        let (scene, me) = self.scene();
        Some(scene.get::<Calling>(me)?.0?.0)
    }

    fn paste(&mut self, text: &str) {
        let world = self.app.world_mut();
        let mut field = world.query::<&mut EditableText>().single_mut(world).unwrap();
        field.queue_edit(TextEdit::Insert(text.into()));
        self.wait(0.1);
    }

    fn chat(&self) -> Vec<&str> {
        self.client().chat().map(|line| line.text.as_str()).collect()
    }
}

#[test]
fn the_stick_picks_a_call_from_the_wheel_and_does_not_turn_the_view() {
    let mut desk = Desk::playing("");
    let look = desk.client().controls.look;
    for (lean, call) in [(0.0, None), (1.0, Some(Call::Cry(Cry::Yes)))] {
        desk.hold(GamepadButton::RightTrigger, true);
        desk.wait(0.5);
        assert!(desk.shows("Come here"));
        for lean in [lean, 0.0] {
            desk.lean(GamepadAxis::RightStickX, lean);
            desk.wait(0.1);
        }
        desk.hold(GamepadButton::RightTrigger, false);
        desk.wait(0.3);
        assert_eq!((desk.last_call(), desk.shows("Come here")), (call, false));
    }
    assert_eq!(desk.client().controls.look, look);
}

#[test]
fn a_line_is_typed_with_the_game_deaf_to_the_keys_and_is_shown_as_it_is() {
    let mut desk = Desk::playing("");
    let feet = |desk: &Desk| desk.scene().0.body(desk.scene().1).feet;
    let stood_at = feet(&desk);
    desk.tap_keys(&[KeyCode::Enter, KeyCode::KeyW]);
    desk.paste("{name} <b>да</b>");
    desk.tap_keys(&[KeyCode::Enter]);
    desk.wait(0.3);
    assert_eq!((desk.chat(), feet(&desk)), (vec!["{name} <b>да</b>"], stood_at));
    assert!(desk.shows("{name} <b>да</b>") && !desk.shows("send to the crew"));
}

#[test]
fn a_line_that_is_too_long_is_refused_in_words_and_escape_gives_it_up() {
    let mut desk = Desk::playing("");
    desk.tap_keys(&[KeyCode::Enter]);
    desk.paste(&"word ".repeat(400));
    desk.tap_keys(&[KeyCode::Enter]);
    assert!(desk.shows("Too long: a line holds 500 characters"));
    desk.tap_keys(&[KeyCode::Escape]);
    assert!(desk.chat().is_empty() && !desk.shows("Too long"));
    assert_eq!(desk.screen(), Screen::Playing);
}

#[test]
fn the_key_for_talking_says_so_when_the_microphone_is_off() {
    let mut desk = Desk::playing("voice = { talk = 'off' }");
    assert!(!desk.shows("icrophone"));
    desk.hold_key(KeyCode::KeyV, true);
    desk.wait(0.1);
    assert!(desk.shows("The microphone is off") && !desk.shows("Microphone live"));
}
