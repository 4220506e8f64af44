//! On High, the ceiling lamps in sight light each pixel for real, and the nearest cast shadows.

use std::ops::Range;

use bevy::prelude::*;

use super::{
    Step,
    canvas::{Canvas, MOST_SHADOWS},
    scenery::Staged,
    sight::Sight,
};
use crate::Quality;

/// It matches `paint.wgsl`. A room whose lamps do not fit keeps its baked light.
pub const MOST_LAMPS: usize = 128;
/// The width of the cone under a lamp in which there are shadows, in radians.
const SPREAD: f32 = 2.5;
/// Over so many metres a lamp's shadows give way to the baked ones, before it loses its map.
const FADING: f32 = 1.5;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, hang.in_set(Step::Show).run_if(resource_equals(Quality::High)));
}

#[derive(Clone, Default)]
pub struct Lamps {
    /// Where each is. `w` is the number of its shadow map, plus a fraction for how much that counts.
    pub all: Vec<Vec4>,
    /// For each room, its own among `all`.
    pub of_room: Vec<Range<usize>>,
}

fn hang(staged: Res<Staged>, sight: Res<Sight>, mut canvas: ResMut<Canvas>) {
    let (mut lamps, mut nearest) = (Lamps::default(), Vec::new());
    for (room, light) in staged.lights.iter().enumerate() {
        let first = lamps.all.len();
        if sight.sees(room) && first + light.lamps.len() <= MOST_LAMPS {
            for &at in &light.lamps {
                nearest.push((at.distance(sight.eye), lamps.all.len(), room));
                lamps.all.push(at.extend(0.0));
            }
        }
        lamps.of_room.push(first..lamps.all.len());
    }
    nearest.sort_by(|a, b| a.0.total_cmp(&b.0));
    let too_far = nearest.get(MOST_SHADOWS).map_or(f32::MAX, |(metres, ..)| *metres);
    for (metres, lamp, room) in nearest {
        let lamp = &mut lamps.all[lamp];
        let down = Transform::from_translation(lamp.xyz()).looking_to(Vec3::NEG_Y, Vec3::Z);
        if let Some(map) = canvas.shadow(down, SPREAD, Some(room)) {
            lamp.w = map as f32 + ((too_far - metres) / FADING).clamp(0.0, 0.99);
        }
    }
    canvas.lamps = lamps;
}
