//! The storm over a dark level: lightning, which follows from the clock so that all see it at once,
//! and the rain on whatever is outdoors.

use bevy::prelude::*;
use oddshift_kit::clock::{Tick, seconds, ticks};

use super::{
    Step, Watching, lettering::Stamp, particles::Effects, patterns::scatter, sight::Sight,
    sketch::Coat,
};
use crate::Eye;

/// Lightning strikes once in each spell of this length, in its first half.
const SPELL: Tick = ticks(34.0);
/// Rain is drawn in a square of this side round the eye.
const SHOWER: f32 = 11.0;
const DROPS: u32 = 420;
/// In m/s.
const FALL: Vec3 = vec3(1.2, -8.0, 0.5);

pub fn plugin(app: &mut App) {
    app.add_systems(Update, rain.in_set(Step::Show));
}

/// When the lightning of the present spell strikes.
pub fn strike(now: Tick) -> Tick {
    let spell = now / SPELL;
    spell * SPELL + (scatter(spell, 11) * SPELL as f32 / 2.0) as Tick
}

/// From 0 to 1. It flashes only twice, which is safe for players who are sensitive to flashing.
pub fn lightning(now: Tick) -> f32 {
    let flash = |delay: f32, fading: f32| {
        let since = now.checked_sub(strike(now) + ticks(delay));
        since.map_or(0.0, |since| (1.0 - seconds(since) / fading).max(0.0).powi(2))
    };
    (0.55 * flash(0.0, 0.35)).max(flash(0.36, 0.9))
}

fn rain(
    watching: Watching,
    sight: Res<Sight>,
    eye: Single<&Transform, With<Eye>>,
    mut effects: ResMut<Effects>,
) {
    let Some((_, scene, _)) = watching.view().filter(|(_, scene, _)| scene.level.torches) else {
        return;
    };
    let flash = lightning(scene.now) * watching.flashing();
    let pale = Coat::linear(vec3(0.2, 0.25, 0.33) * (1.0 + 3.0 * flash)).glowing();
    for (index, room) in scene.level.rooms.iter().enumerate().filter(|(_, room)| room.outdoors) {
        let corner = eye.translation.xz() - SHOWER / 2.0;
        for drop in 0..DROPS {
            let falls = watching.seconds() * -FALL.y / room.height + scatter(drop, 0);
            let spot =
                vec2(scatter(drop, falls as u32 * 2 + 1), scatter(drop, falls as u32 * 2 + 2));
            // Each drop keeps its place in the level as the square moves.
            let spot = corner + (spot * SHOWER - corner).rem_euclid(Vec2::splat(SHOWER));
            let at = spot.extend(0.0).xzy() + FALL / FALL.y * room.height * (1.0 - falls.fract());
            let way = at - eye.translation;
            if room.inside().contains(at.xz())
                && way.length() > 0.8
                && sight.reaches(index, at, 0.0)
            {
                let in_beam = way.normalize().dot(*eye.forward()).max(0.0).powi(12);
                let across = way.cross(FALL).normalize_or_zero() * (0.005 + 0.0016 * way.length());
                let coat = pale.faded(0.3 + 0.6 * in_beam);
                effects.0.card(at, across, FALL * 0.03, Stamp::Puff.uv(), coat);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lightning_is_rare_and_flashes_twice_in_a_spell() {
        let light = Vec::from_iter((SPELL..21 * SPELL).map(lightning));
        assert_eq!(light.windows(2).filter(|pair| pair[1] > pair[0]).count(), 40);
        assert!(light.iter().filter(|light| **light > 0.0).count() < light.len() / 20);
    }
}
