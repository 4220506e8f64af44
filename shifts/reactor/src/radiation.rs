//! Radiation, which leaks from broken pipes, flows through doors and decays. It is the rooms' hazard.

use bevy::prelude::*;
use oddshift_kit::{
    clock::{Tick, seconds},
    content::Mechanic,
    host::scene,
    id::ById,
    save::{RegisterState, Remap, Saved},
    stage::Hazard,
};
use serde::{Deserialize, Serialize};

pub const MECHANIC: Mechanic = Mechanic {
    id: "radiation",
    figures: &["leak", "open_door", "shut_door", "decay"],

    state: |app| _ = app.saved_resource::<Radiation>("radiation"),
    sets_things: false,
    ..Mechanic::PLAIN
};

/// It changes slowly, so it is worked out, and sent, only this often.
const EVERY: Tick = 30;

/// The exact level in each room, from 0 to 100.
#[derive(Resource, Serialize, Deserialize)]
struct Radiation(Vec<f32>);

impl Saved for Radiation {
    fn restore(self, fresh: Option<&Self>, remap: &Remap) -> Option<Self> {
        Some(Self(remap.rooms.carry(self.0, &fresh?.0)))
    }
}

/// Two rooms, and the share of their difference that passes between them in one step.
type Opening = ([usize; 2], f32);

fn spread(levels: &mut [f32], leaks: &[(usize, f32)], openings: &[Opening], decay: f32) {
    for &(room, amount) in leaks {
        levels[room] += amount;
    }
    for &([first, second], share) in openings {
        let flow = (levels[first] - levels[second]) * share.clamp(0.0, 0.5);
        levels[first] -= flow;
        levels[second] += flow;
    }
    for level in levels {
        *level = (*level * (1.0 - decay)).clamp(0.0, 100.0);
    }
}

pub(crate) fn open(world: &mut World) {
    world.insert_resource(Radiation(vec![0.0; scene(world).level.rooms.len()]));
}

pub(crate) fn advance(world: &mut World) {
    let scene = scene(world);
    let due = scene.now.is_multiple_of(EVERY);
    let Some(figure) = scene.level.figures(MECHANIC.id, scene.stage.difficulty).filter(|_| due)
    else {
        return;
    };
    let each_step = |name| figure(name) * seconds(EVERY);
    let pipes = scene.faults().filter(|(_, thing)| thing.has_tag("pipe"));
    let leaks: Vec<_> = pipes.map(|(_, pipe)| (pipe.placed.room, each_step("leak"))).collect();
    let openings: Vec<_> = (scene.level.doors.iter())
        .map(|door| {
            let shut = scene.shut_by(door).is_some();
            (door.rooms, each_step(if shut { "shut_door" } else { "open_door" }))
        })
        .collect();
    let (stage, decay) = (scene.stage_id, each_step("decay"));
    drop(figure);

    let Radiation(levels) = &mut *world.resource_mut::<Radiation>();
    spread(levels, &leaks, &openings, decay);
    let hazard = Hazard(levels.iter().map(|level| *level as u8).collect());
    world.set(stage, hazard);
}

#[cfg(test)]
mod tests {
    use proptest::{
        prelude::*,
        test_runner::{Config, RngSeed},
    };

    use super::*;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn doors_move_radiation_and_neither_make_nor_lose_any(
            mut levels in prop::collection::vec(0.0..100.0f32, 5),
            openings in prop::collection::vec(([0..5usize, 0..5usize], 0.0..2.0f32), 0..12),
        ) {
            let (total, highest) = (levels.iter().sum::<f32>(), levels.iter().copied().fold(0.0, f32::max));
            spread(&mut levels, &[], &openings, 0.0);
            prop_assert!((levels.iter().sum::<f32>() - total).abs() < 0.01);
            prop_assert!(levels.iter().all(|level| *level <= highest));
        }
    }
}
