//! Playing: by keys and by gamepad, with holds, and through a pause.

use bevy::{input::ButtonState, prelude::*};
use oddshift_game::Listening;
use oddshift_kit::{stage::Flags, turn::Turn};
use oddshift_kit_view::{hud::style::Words, input::Action};

use super::Desk;
use crate::session::Screen;

impl Desk {
    fn valve(&self) -> (Turn, bool) {
        let (scene, _) = self.scene();
        let valve = scene.thing_id(scene.level.thing("valve").unwrap());
        (scene.turn(valve), scene.flags(valve).has(Flags::ON))
    }

    fn walk_to_the_valve(&mut self) {
        self.lean(GamepadAxis::LeftStickY, 1.0);
        for _ in 0..300 {
            self.wait(0.0);
            let ((scene, me), look) = (self.scene(), self.client().controls.look);
            if scene.aimed_at(me, look).is_some_and(|valve| scene.offer(me, valve).is_ok()) {
                break;
            }
        }
        self.lean(GamepadAxis::LeftStickY, 0.0);
        self.wait(0.3);
    }

    /// Forward, sprint, crouch, jump and use.
    fn held(&mut self) -> [bool; 5] {
        self.wait(0.1);
        let controls = &self.client().controls;
        [controls.walk.y > 0.0, controls.sprint, controls.crouch, controls.jump, controls.using]
    }
}

#[test]
fn a_gamepad_walks_to_the_valve_turns_it_and_looks_about() {
    let mut desk = Desk::playing("[controls]\ninvert_stick = true");
    desk.walk_to_the_valve();
    assert_eq!(desk.spell(Words::Key(Action::Use)), "X");
    desk.hold(GamepadButton::West, true);
    desk.wait(5.0);
    assert!(desk.valve().1);

    let before = desk.client().controls.look;
    desk.lean(GamepadAxis::RightStickX, 0.7);
    desk.lean(GamepadAxis::RightStickY, 0.7);
    desk.wait(0.2);
    let after = desk.client().controls.look;
    assert!(after.yaw < before.yaw - 0.2 && after.pitch < before.pitch - 0.1, "{after:?}");
}

#[test]
fn on_azerty_a_key_keeps_its_place_and_shows_its_own_letter() {
    let mut desk = Desk::playing("");
    desk.send_key(KeyCode::KeyW, "z", ButtonState::Pressed);
    desk.send_key(KeyCode::Digit1, "&", ButtonState::Pressed);
    assert!(desk.held()[0]);
    let named = [Action::Forward, Action::Pocket(0)].map(|action| desk.spell(Words::Key(action)));
    assert_eq!(named, ["Z", "1"]);
}

#[test]
fn one_press_can_stand_for_a_hold() {
    let mut desk =
        Desk::playing("[access]\npress_once_to_hold = true\npress_once_to_crouch = true");
    desk.walk_to_the_valve();
    for is_turning in [true, false, true] {
        desk.tap_keys(&[KeyCode::KeyE]);
        desk.wait(0.5);
        assert_eq!(matches!(desk.valve().0, Turn::Turning(_)), is_turning);
    }
    desk.wait(5.0);
    assert!(desk.valve().1 && !desk.held()[4], "it lets go once the valve is open");
    for is_crouched in [true, false] {
        desk.tap_keys(&[KeyCode::KeyC]);
        assert_eq!(desk.held()[2], is_crouched);
    }
}

#[test]
fn a_pause_stops_a_solo_game_in_the_middle_of_a_hold_which_then_goes_on() {
    let mut desk = Desk::playing("");
    desk.walk_to_the_valve();
    desk.hold_key(KeyCode::KeyE, true);
    desk.wait(0.7);
    desk.tap_keys(&[KeyCode::Escape]);
    desk.hold_key(KeyCode::KeyE, false);
    let clocks = |desk: &Desk| (desk.scene().0.now, desk.lobby().host.scene().now, desk.valve());
    let paused = clocks(&desk);
    assert!(matches!(paused.2, (Turn::Turning(_), false)));
    desk.wait(3.0);
    assert_eq!(clocks(&desk), paused);

    desk.tap_keys(&[KeyCode::Escape]);
    desk.wait(5.0);
    assert!(desk.valve().1);
}

#[test]
fn the_menu_lets_go_of_everything_and_does_not_stop_a_game_that_others_can_enter() {
    let listening = Listening { address: "127.0.0.1:0".parse().ok(), ..default() };
    let mut desk = Desk::hosting("", |lobby| lobby.open(listening.begin().unwrap()));
    let hold_all = |desk: &mut Desk| {
        use KeyCode::*;
        for key in [KeyW, ShiftLeft, KeyC, Space, KeyE] {
            desk.hold_key(key, false);
            desk.hold_key(key, true);
        }
        assert_eq!(desk.held(), [true; 5]);
    };
    hold_all(&mut desk);
    desk.tap_keys(&[KeyCode::Escape]);
    let opened = desk.scene().0.now;
    assert_eq!((desk.screen(), desk.held()), (Screen::Menu, [false; 5]));
    assert!(desk.scene().0.now > opened);
    desk.tap_keys(&[KeyCode::Escape]);
    assert_eq!(desk.held(), [false; 5], "a key must be pressed afresh");

    hold_all(&mut desk);
    desk.window().1.focused = false;
    assert_eq!(desk.held(), [false; 5]);
}

#[test]
fn a_tap_that_is_over_before_the_tick_still_lasts_for_one() {
    let mut desk = Desk::playing("");
    desk.hold_key(KeyCode::KeyE, true);
    desk.hold_key(KeyCode::KeyE, false);
    for is_using in [true, false] {
        desk.wait(0.0);
        assert_eq!(desk.client().controls.using, is_using);
    }
}

#[test]
fn without_head_bob_the_eye_keeps_its_height() {
    for head_bob in [true, false] {
        let mut desk = Desk::playing(&format!("access.head_bob = {head_bob}"));
        desk.wait(1.0);
        desk.hold_key(KeyCode::KeyS, true);
        let heights = [(); 40].map(|()| {
            desk.wait(0.0);
            let world = desk.app.world_mut();
            let mut eye = world.query_filtered::<&Transform, With<oddshift_kit_view::Eye>>();
            eye.single(world).unwrap().translation.y
        });
        assert_eq!(heights.iter().any(|height| (height - heights[0]).abs() > 0.005), head_bob);
    }
}
