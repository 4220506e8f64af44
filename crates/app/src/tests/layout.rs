//! Every menu and the HUD are whole at each size, with a full crew of long names.

use bevy::{
    input_focus::{FocusCause, InputFocus, tab_navigation::TabIndex},
    prelude::*,
};
use oddshift_game::{Home, Listening, Lobby};
use oddshift_kit::{
    call::{Call, Cry},
    content::Loaded,
    host::{Shift, hurt},
    id::ById,
    report::{Line, Report},
};

use super::Desk;
use crate::session::Screen;

/// So that what is shown does not depend on the machine.
const NO_MICROPHONE: &str = "voice.talk = 'off'";
const SHIFTS: [&str; 3] = ["reactor", "school", "mystery"];
const NAMES: [&str; 7] = [
    "Κωνσταντίνος Παπαδάκης",
    "Александра Владимировна",
    "Wolfgang Maximilian Wurm",
    "Bo",
    "Zoë Ångström",
    "Temp 42",
    "xX_crowbar_enjoyer_Xx",
];

impl Desk {
    fn with_a_full_crew() -> Self {
        let listening = Listening { address: "127.0.0.1:0".parse().ok(), ..default() };
        let mut desk = Self::hosting(NO_MICROPHONE, |lobby| lobby.open(listening.begin().unwrap()));
        NAMES.iter().for_each(|name| desk.admit(name));
        desk
    }

    /// Presses the button that has these words on it.
    fn choose(&mut self, words: &str) {
        let world = self.app.world_mut();
        let mut texts = world.query::<(Entity, &Text)>();
        let parent = |child: &Entity| world.get::<ChildOf>(*child).map(ChildOf::parent);
        let button = (texts.iter(world).filter(|(_, text)| text.0 == words))
            .flat_map(|(text, _)| std::iter::successors(Some(text), parent))
            .find(|node| world.get::<TabIndex>(*node).is_some());
        world.resource_mut::<InputFocus>().set(button.expect(words), FocusCause::Navigated);
        self.tap_keys(&[KeyCode::Enter]);
    }
}

fn assert_none(faults: &[String]) {
    assert!(faults.is_empty(), "\n{}", faults.concat());
}

#[test]
fn the_title_and_all_that_opens_beside_it() {
    let mut desk = Desk::at_the_title("");
    let (home, content) =
        (Home(desk.home.path().into()), desk.app.world().resource::<Loaded>().0.clone());
    for shift in SHIFTS.repeat(2) {
        let mut lobby = Lobby::new(content.clone(), default());
        lobby.host.start(Shift {
            level: content.level(shift).unwrap(),
            difficulty: default(),
            seed: 1,
        });
        home.with_new_save(|folder| lobby.save_in(folder)).unwrap();
    }
    desk.app.world_mut().resource_mut::<NextState<Screen>>().set(Screen::Title);
    desk.wait(0.1);
    let mut faults = desk.layout_faults("Continue");
    for (button, words) in [
        ("Saves", "SAVED GAMES"),
        ("Host a crew", "Host online"),
        ("Join a crew", "Lobbies on this network"),
        ("Join", "Paste a ticket first"),
    ] {
        desk.choose(button);
        faults.extend(desk.layout_faults(words));
    }
    assert_none(&faults);
}

#[test]
fn each_page_of_settings_and_its_dialogs() {
    let mut desk = Desk::at_the_title(NO_MICROPHONE);
    desk.choose("Settings");
    let mut faults = Vec::new();
    for words in
        ["Screen mode", "Invert mouse", "Walk forward", "Everything", "Head bob", "Microphone gain"]
    {
        // The pages are in the order that their settings were added in.
        (0..6).for_each(|_| {
            if !desk.shows(words) {
                desk.tap_keys(&[KeyCode::PageDown])
            }
        });
        faults.extend(desk.layout_faults(words));
    }
    desk.tap_keys(&[KeyCode::PageDown]);
    for (button, words) in [("Screen mode", "Exclusive"), ("Borderless", "Keep this picture?")] {
        desk.choose(button);
        faults.extend(desk.layout_faults(words));
    }
    assert_none(&faults);
}

#[test]
fn the_office_and_its_menu() {
    let mut desk = Desk::with_a_full_crew();
    desk.hold_key(KeyCode::KeyV, true);
    let mut faults = desk.layout_faults("The microphone is off");
    desk.hold_key(KeyCode::KeyV, false);
    faults.extend(desk.layout_faults("INDUCTION"));
    for teammate in &mut desk.crew {
        teammate.say("Has anybody seen where the crowbar went? It was on the table.").unwrap();
        teammate.call(Call::Cry(Cry::Come));
    }
    desk.wait(0.3);
    faults.extend(desk.layout_faults("Has anybody seen"));
    desk.wait(13.0);
    desk.take_a_photo();
    faults.extend(desk.layout_faults("Look closely"));
    for (button, words) in
        [(GamepadButton::RightThumb, "Taken by"), (GamepadButton::West, "Capitals")]
    {
        desk.tap(&[button]);
        faults.extend(desk.layout_faults(words));
    }
    desk.tap_keys(&[KeyCode::Escape, KeyCode::Escape]);
    faults.extend(desk.layout_faults("CREW: 8 OF 8"));
    for (button, words) in [
        (NAMES[2], "Hide photos by"),
        ("Remove", "Remove for good"),
        ("Invite friends", "Copy ticket"),
    ] {
        desk.choose(button);
        faults.extend(desk.layout_faults(words));
    }
    assert_none(&faults);
}

#[test]
fn each_shifts_briefing_menu_and_report() {
    let (mut desk, mut faults) = (Desk::with_a_full_crew(), Vec::new());
    for shift in SHIFTS {
        desk.start(shift, 1);
        desk.wait(2.0);
        let (scene, me) = desk.scene();
        let (briefing, stage) = (scene.level.briefing.clone(), scene.stage_id);
        let crew = Vec::from_iter(scene.players().map(|(id, _)| id));
        faults.extend(desk.layout_faults(&briefing));
        desk.tap_keys(&[KeyCode::Escape]);
        faults.extend(desk.layout_faults("Resume"));
        desk.tap_keys(&[KeyCode::Escape]);
        for (fallen, words) in [(&[me][..], "YOU ARE DOWN"), (&crew, "JOB FAILED")] {
            fallen.iter().for_each(|player| hurt(desk.lobby().host.world_mut(), *player, 100.0));
            desk.wait(0.3);
            faults.extend(desk.layout_faults(words));
        }
        lengthen(&mut desk.lobby().host.world_mut().of_mut(stage).unwrap());
        desk.wait(0.2);
        faults.extend(desk.layout_faults("LIABILITY"));
    }
    assert_none(&faults);
}

/// Every column and award, and a longer story than any shift has.
fn lengthen(report: &mut Report) {
    for (record, place) in report.crew.values_mut().zip(0..) {
        (record.repairs, record.felled, record.jobs) = (place * 9, 90 - place, place * 40);
        (record.calls, record.downed) = (200 - place, place);
    }
    (report.faults, report.repairs) = (120, 118);
    let text = "The footprints are not of slippers. That clears Winifred Cole, Rufus Bellamy, Una Castellan.";
    let line = Line { label: "The victim's last note".into(), text: text.into(), photo: None };
    report.story.resize(14, line);
}
