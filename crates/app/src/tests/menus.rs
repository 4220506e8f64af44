//! The menus by gamepad alone, and the settings that they change.

use std::{thread, time::Duration};

use bevy::prelude::{
    GamepadButton::{
        DPadDown, DPadLeft, DPadRight, DPadUp, East, North, RightTrigger, South, Start, West,
    },
    *,
};
use oddshift_kit_view::{Preferences, hud::style::Words, input::Action};

use super::Desk;
use crate::session::Screen;

const TO_SETTINGS: [GamepadButton; 4] = [DPadDown, DPadDown, DPadDown, South];

#[test]
fn a_gamepad_starts_a_game_pauses_it_and_leaves() {
    let mut desk = Desk::at_the_title("");
    let reach = |desk: &mut Desk, screen| {
        // The lobby opens, and runs, on a thread.
        let arrived = (0..20_000).any(|_| {
            thread::sleep(Duration::from_millis(5));
            desk.wait(0.0);
            desk.screen() == screen
        });
        assert!(arrived, "{screen:?}");
        desk.wait(0.1);
    };
    desk.tap(&[South]);
    reach(&mut desk, Screen::Playing);
    desk.tap(&[Start]);
    assert!(desk.shows("Paused"));
    desk.tap(&[DPadUp, South]);
    reach(&mut desk, Screen::Title);
    assert!(desk.shows("Continue"));
}

#[test]
fn presses_on_the_heels_of_the_menu_key_reach_the_crew_and_add_a_bot_to_a_paused_game() {
    let mut desk = Desk::playing("");
    for button in [Start, DPadRight, South] {
        desk.hold(button, true);
        desk.wait(0.0);
    }
    desk.wait(0.2);
    assert!(desk.shows("Next shift: hard"));
    desk.hold(DPadRight, false);
    desk.hold(South, false);
    desk.wait(0.1);
    desk.tap(&[DPadRight, South]);
    desk.wait(1.0);
    assert!(desk.shows("CREW: 2 OF 8"));
    desk.tap(&[DPadDown, South, DPadDown, South]);
    desk.wait(1.0);
    assert!(desk.shows("CREW: 1 OF 8"));
}

#[test]
fn a_gamepad_spells_a_name_and_then_has_the_menu_back() {
    let mut desk = Desk::at_the_title("");
    desk.tap(&[
        DPadUp,
        South,
        RightTrigger,
        South,
        RightTrigger,
        DPadLeft,
        South,
        South,
        West,
        Start,
    ]);
    let world = desk.app.world_mut();
    let name =
        world.query::<&bevy::text::EditableText>().single(world).unwrap().value().to_string();
    assert_eq!((&*name, desk.shows("Capitals"), desk.screen()), ("Qp", false, Screen::Title));
    desk.tap(&[DPadUp, DPadUp, South]);
    assert!(desk.shows("Screen mode"));
}

#[test]
fn a_gamepad_reaches_the_button_that_joins() {
    let mut desk = Desk::at_the_title("");
    desk.tap(&[DPadDown, DPadDown, South, DPadRight, DPadRight, South]);
    assert!(desk.shows("Paste a ticket first"));
    desk.tap(&[East]);
    assert!(!desk.shows("Lobbies on this network"));
}

#[test]
fn a_gamepad_rebinds_a_button_is_shown_the_conflict_and_resets() {
    let mut desk = Desk::at_the_title("");
    desk.tap(&TO_SETTINGS);
    desk.tap(&[RightTrigger; 2]);
    desk.tap(&[DPadDown; 7]);
    desk.tap(&[DPadRight, DPadRight, South, North]);
    assert_eq!(desk.spell(Words::Key(Action::Jump)), "Y");
    assert!(desk.shows("Y also does this: Take a photo"));
    assert_eq!(desk.file(), "[keys]\njump = [\"Space\", \"PadNorth\"]\n");

    desk.tap(&[DPadUp; 8]);
    desk.tap(&[DPadRight, South, DPadLeft, South]);
    assert_eq!(desk.spell(Words::Key(Action::Jump)), "A");
}

#[test]
fn a_mode_that_is_not_confirmed_goes_back_and_is_never_saved() {
    let mut desk = Desk::at_the_title("");
    desk.tap(&TO_SETTINGS);
    desk.tap(&[DPadDown, DPadRight]);
    desk.wait(14.0);
    assert!(!desk.shows("Windowed") && desk.shows("goes back in 1 s"));
    desk.wait(1.5);
    assert!(desk.shows("Windowed") && !desk.shows("goes back"));
    assert_eq!(desk.file(), "");
}

#[test]
fn a_damaged_line_is_named_and_the_rest_are_used() {
    let mut desk = Desk::at_the_title("[display]\nbrightness = 2\nfield_of_view 80\n");
    assert!(desk.shows("damaged at line 3") && desk.shows("settings.damaged-1.toml"));
    assert_eq!(desk.app.world().resource::<Preferences>().brightness, 2.0);
}

#[test]
fn a_misspelt_setting_is_named_and_left_in_the_file() {
    let file = "[Access]\ncaptions = false\n[display]\nfeild_of_view = 80\nrelay = 'public'\n";
    let mut desk = Desk::at_the_title(file);
    assert!(desk.shows(": Access.captions, display.feild_of_view. "));
    assert_eq!(desk.file(), file);
}

#[test]
fn a_file_typed_by_hand_is_taken_as_far_as_it_makes_sense() {
    let file = "\u{feff}[display]\r\nfield_of_view = 80\r\nframe_cap = 360.0\r\nbrightness = 99\r\n\
        vsync = \"perhaps\"\r\n[sound]\r\nmaster = nan\r\n[keys]\r\njump = [\"Elbow\"]\r\n";
    let mut desk = Desk::at_the_title(file);
    let wanted = Preferences { field_of_view: 80.0, brightness: 2.0, ..default() };
    assert_eq!(*desk.app.world().resource::<Preferences>(), wanted);
    assert!(desk.shows(": display.vsync, keys.jump, sound.master."));
    assert_eq!(desk.file(), file);
}
