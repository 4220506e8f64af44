//! Photos, by gamepad alone.

use bevy::prelude::{
    Entity,
    GamepadButton::{DPadDown, DPadRight, East, North, RightThumb, South, Start, West},
};
use oddshift_kit_view::hud::style::{Words, say};

use super::Desk;
use crate::session::Screen;

impl Desk {
    pub(super) fn take_a_photo(&mut self) {
        self.tap(&[North]);
        self.wait(0.5);
    }

    fn captions(&self) -> Vec<&str> {
        let (scene, _) = self.scene();
        scene.photos().map(|(photo, _)| scene.caption(photo)).collect()
    }
}

#[test]
fn a_gamepad_writes_a_caption_in_a_close_look_or_thinks_better_of_it() {
    let mut desk = Desk::playing("");
    desk.take_a_photo();
    desk.tap(&[West]);
    assert!(!desk.shows("Write a caption") && !desk.shows("Capitals"));
    for (ending, caption) in [(East, ""), (Start, "q w")] {
        desk.tap(&[RightThumb, West, South, North, DPadRight, South, ending]);
        desk.wait(0.5);
        assert_eq!((desk.captions(), desk.screen()), (vec![caption], Screen::Playing));
        assert!(!desk.shows("Capitals") && !desk.shows("Taken by"));
    }
}

#[test]
fn the_button_that_drops_a_photo_tears_it_up_only_in_a_close_look() {
    for (before, left) in [(&[][..], 1), (&[RightThumb], 0)] {
        let mut desk = Desk::playing("");
        desk.take_a_photo();
        desk.tap(before);
        desk.hold(DPadDown, true);
        desk.wait(1.5);
        let (scene, me) = desk.scene();
        assert_eq!((desk.captions().len(), scene.hand(me)), (left, None));
    }
}

#[test]
fn the_keys_for_a_photo_come_a_line_a_frame_and_the_lines_before_them_stay() {
    let mut desk = Desk::playing("");
    let line = |desk: &mut Desk, key: &'static str| {
        let mut texts = desk.app.world_mut().query::<(Entity, &Words)>();
        texts.iter(desk.app.world()).find(|(_, words)| **words == say(key)).map(|(line, _)| line)
    };
    let wheel = line(&mut desk, "tip_wheel").unwrap();
    desk.hold(North, true);
    let mut counts = Vec::from_iter((0..60).map(|_| {
        desk.app.update();
        ["tip_pocket", "photo_zoom"].map(|key| line(&mut desk, key)).iter().flatten().count()
    }));
    counts.dedup();
    assert_eq!((counts, line(&mut desk, "tip_wheel")), (vec![0, 1, 2], Some(wheel)));
}
