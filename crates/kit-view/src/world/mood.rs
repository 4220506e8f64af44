//! The colour that each room's lamps burn at present: dimmed by a power cut, reddened by the alarm
//! and sickened by hazard. In a level with torches the moon and the lightning stand in for lamps.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::{Step, Watching, patterns::scatter, scenery::Staged, sketch::linear, weather};

const EMERGENCY: Vec3 = vec3(0.13, 0.045, 0.028);
const ALARM: Vec3 = vec3(1.35, 0.1, 0.06);
const SICKLY: Vec3 = vec3(0.62, 1.0, 0.22);
const MOON: Vec3 = vec3(0.05, 0.07, 0.115);
const LIGHTNING: Vec3 = vec3(1.1, 1.3, 1.8);
/// Slow enough to be safe for players who are sensitive to flashing.
const ALARM_HERTZ: f32 = 0.7;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, follow.in_set(Step::Survey));
}

/// Each runs from 0 to 1.
#[derive(Clone, Copy, Default)]
pub struct Mood {
    power: f32,
    alarm: f32,
    hazard: f32,
    is_night: bool,
    /// Linear.
    pub tint: Vec3,
}

impl Mood {
    pub fn new(lit: bool) -> Self {
        Self { power: f32::from(lit), ..default() }
    }

    /// The torch comes on for whatever is in the dark.
    pub fn torch(&self) -> f32 {
        if self.is_night { 1.0 } else { 1.0 - self.power }
    }

    fn tint(&self, lamps: Vec3, seconds: f32) -> Vec3 {
        let unlit = if self.is_night { lamps * 0.3 } else { EMERGENCY };
        let burning = unlit.lerp(lamps * Vec3::ONE.lerp(SICKLY, self.hazard), self.power);
        let pulse = 0.5 + 0.5 * (seconds * ALARM_HERTZ * TAU).sin();
        let alarm = ALARM * (0.35 + 0.65 * self.power) * (0.3 + 0.7 * pulse);
        (burning + SICKLY * 0.06 * self.hazard).lerp(alarm, self.alarm * (0.5 + 0.35 * pulse))
    }
}

fn follow(watching: Watching, mut staged: ResMut<Staged>) {
    let Some((_, scene, _)) = watching.view() else { return };
    let alarm = f32::from(scene.holds(&scene.level.script.alarm));
    let Staged { moods, lights, .. } = &mut *staged;
    for (index, (room, mood)) in scene.level.rooms.iter().zip(moods).enumerate() {
        mood.is_night = scene.level.torches;
        let lamps = linear(room.light);
        let lamps = if mood.is_night { MOON * lamps.lerp(Vec3::ONE, 0.5) } else { lamps };
        let hazard = (f32::from(scene.hazard(index)) / 60.0).min(1.0);
        watching.ease(&mut mood.power, f32::from(scene.holds(&room.lit)), 5.0);
        watching.ease(&mut mood.alarm, alarm, 3.0);
        watching.ease(&mut mood.hazard, hazard, 2.0);
        // Rooms pulse out of step, so that the one beyond a door stands apart.
        let seconds = watching.seconds() + 0.4 * scatter(index as u32, 0);
        mood.tint = mood.tint(lamps, seconds * watching.flashing());
        if mood.is_night && (room.outdoors || !lights[index].windows.is_empty()) {
            mood.tint += LIGHTNING * weather::lightning(scene.now) * watching.flashing();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_calm_room_burns_its_own_colour_and_a_dark_one_is_never_black() {
        let lamps = vec3(1.0, 0.9, 0.7);
        assert!(Mood::new(true).tint(lamps, 0.0).abs_diff_eq(lamps, 1e-6));
        assert!((0.02..0.2).contains(&Mood::new(false).tint(lamps, 0.0).max_element()));
    }

    #[test]
    fn the_alarm_is_red_all_through_its_pulse_with_or_without_power() {
        for (lit, step) in [true, false].into_iter().flat_map(|lit| (0..20).map(move |n| (lit, n)))
        {
            let tint = Mood { alarm: 1.0, ..Mood::new(lit) }.tint(Vec3::ONE, step as f32 / 10.0);
            assert!(tint.x > 1.3 * tint.y, "{tint}");
        }
    }
}
