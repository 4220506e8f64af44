//! What tells a newcomer what to do: the checklist of verbs, and the hint.

use bevy::prelude::{GamepadButton::*, *};
use oddshift_kit::{id::ById, movement::Body};

use super::Desk;

impl Desk {
    fn stand_by(&mut self, thing: &str) {
        let (scene, me) = self.scene();
        let thing = scene.thing_id(scene.level.thing(thing).unwrap());
        let (room, block) = (scene.room_of(thing).unwrap(), scene.block(thing).unwrap());
        let spot = scene.level.paths.stand_by(room, &block, 1.0).unwrap();
        let body = Body { feet: vec3(spot.x, 0.0, spot.y), ..scene.body(me) };
        self.lobby().host.world_mut().set(me, body);
        self.wait(1.0);
    }
}

#[test]
fn the_checklist_ticks_what_a_gamepad_has_tried_and_brings_on_the_rest() {
    let mut desk = Desk::playing("");
    assert!(desk.shows("INDUCTION: 0 OF 10") && desk.shows("Next: Reactor, normal"));
    assert!(!desk.shows("Take a photo"));
    // There is nothing in the hand to drop.
    desk.tap(&[LeftThumb, East, South, RightTrigger, RightTrigger2, DPadDown]);
    assert!(desk.shows("INDUCTION: 5 OF 10") && desk.shows("Take a photo"));
}

#[test]
fn the_hint_is_for_the_test_that_the_player_stands_at() {
    let lecterns = [
        ("maths", "Maths Store"),
        ("science", "Prep Room"),
        ("english", "Book Cupboard"),
        ("history", "Map Room"),
    ];
    let (mut desk, mut sat) = (Desk::playing(""), Vec::new());
    for seed in 0..4 {
        desk.start("school", seed);
        for (subject, room) in lecterns {
            let (scene, _) = desk.scene();
            let signals = &scene.level.script.signals;
            let mut open = scene.open_objectives().map(|(_, open)| &signals[open.signal].id);
            let is_set = open.any(|id| *id == format!("answer_{subject}"));
            drop(open);
            for thing in ["bell", "lectern"].into_iter().filter(|_| is_set) {
                desk.stand_by(&format!("{subject}_{thing}"));
                assert!(
                    desk.shows(&format!("lectern in the {room}")),
                    "{subject} {thing}, seed {seed}"
                );
                sat.push(subject);
            }
        }
    }
    assert!(sat.contains(&"maths"));
}
