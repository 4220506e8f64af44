//! Hears loose items and players hit the floor, by watching them stop falling.

use std::collections::BTreeMap;

use bevy::prelude::*;
use oddshift_kit::{
    Id, Scene,
    clock::{Tick, seconds},
};

use super::cues::{Cue, Cues, EARSHOT, Reason};

/// In m/s: the slowest fall that is heard to end, and the pace below which it has ended.
const FALLING: f32 = 2.0;
const STOPPED: f32 = 0.5;
/// How much further an item carries whose `noise` goes beyond any other sound.
const NOISY_GAIN: f32 = 4.0;

#[derive(Default)]
pub struct Landings(BTreeMap<Id, Fall>);

#[derive(Clone, Copy, Default)]
struct Fall {
    height: f32,
    seen: Tick,
    is_fast: bool,
    landed: Option<Tick>,
}

impl Fall {
    fn follow(self, height: f32, now: Tick) -> Self {
        if now <= self.seen {
            return self;
        }
        let speed = (self.height - height) / seconds(now - self.seen);
        let has_landed = self.is_fast && speed < STOPPED;
        let is_fast = speed > FALLING || self.is_fast && !has_landed;
        Self { height, seen: now, is_fast, landed: has_landed.then_some(now).or(self.landed) }
    }
}

impl Landings {
    pub fn add(&mut self, cues: &mut Cues, scene: &Scene) {
        let before = std::mem::take(&mut self.0);
        let items = scene.items().filter_map(|(id, _)| Some((id, scene.block(id)?.centre)));
        let players = scene.players().map(|(id, _)| (id, scene.body(id).feet + Vec3::Y * 0.2));
        for (id, at) in items.chain(players) {
            let fall = before.get(&id).copied().unwrap_or_default().follow(at.y, scene.now);
            self.0.insert(id, fall);
            if let Some(tick) = fall.landed {
                let cue = match scene.item_kind(id) {
                    Some(kind) if kind.noise > EARSHOT => {
                        Cue::new("crash", Some(at)).map(|cue| Cue { volume: NOISY_GAIN, ..cue })
                    }
                    Some(_) => Cue::new("drop", Some(at)),
                    None => Cue::new("land", Some(at)),
                };
                cues.add(Reason::Landed(id, tick), cue);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lands(heights: &[f32]) -> Option<Tick> {
        let frames = (1..).map(|frame| frame * 6).zip(heights);
        frames.fold(Fall::default(), |fall, (now, height)| fall.follow(*height, now)).landed
    }

    #[test]
    fn a_throw_is_heard_where_it_ends_and_a_gentle_slide_is_not() {
        assert_eq!(lands(&[1.5, 1.6, 1.5, 1.2, 0.7, 0.1, 0.1, 0.1]), Some(42));
        assert_eq!(lands(&[0.5, 0.4, 0.3, 0.3]), None);
    }
}
