//! The core's heat, which open faults drive up.

use bevy::prelude::*;
use oddshift_kit::{
    clock::DT,
    content::Mechanic,
    host::{Tally, scene},
};

pub const MECHANIC: Mechanic = Mechanic {
    id: "heat",
    figures: &["gain", "cooling", "overtime_minute", "overtime_gain"],
    meters: &["heat", "floor"],
    sets_things: false,
    ..Mechanic::PLAIN
};

/// The change each second in the heat, and in its floor. Overtime lifts both, so that even a crew
/// that repairs everything at once cannot outlast it.
fn rates(figure: impl Fn(&str) -> f32, faults: usize, crew: usize, seconds: f32) -> (f32, f32) {
    let overtime =
        if seconds > figure("overtime_minute") * 60.0 { figure("overtime_gain") } else { 0.0 };
    (figure("gain") * faults as f32 / (crew + 1) as f32 - figure("cooling") + overtime, overtime)
}

pub(crate) fn advance(world: &mut World) {
    let scene = scene(world);
    let Some(figure) = scene.level.figures(MECHANIC.id, scene.stage.difficulty) else { return };
    let (rate, floor_rate) = rates(figure, scene.faults().count(), scene.crew(), scene.seconds());
    if let Some((heat, floor)) = scene.level.meter("heat").zip(scene.level.meter("floor")) {
        let Tally(meters) = &mut *world.resource_mut::<Tally>();
        meters[floor] += floor_rate * DT;
        meters[heat] = (meters[heat] + rate * DT).max(meters[floor]).min(100.0);
    }
}

#[cfg(test)]
mod tests {
    use oddshift_kit::{Content, content::Difficulty};

    use super::*;

    #[test]
    fn on_normal_faults_heat_the_core_and_stalling_loses() {
        let content = Content::load(&[crate::content()], &crate::MECHANICS).unwrap();
        let rate = |faults, crew, seconds| {
            rates(
                content.levels[0].figures("heat", Difficulty::Normal).unwrap(),
                faults,
                crew,
                seconds,
            )
            .0
        };
        for (got, wanted) in [
            (rate(0, 2, 0.0), -0.25),
            (rate(4, 2, 0.0), 0.55),
            (rate(5, 4, 0.0), 0.35),
            (rate(0, 8, 1081.0), 0.05),
        ] {
            assert!((got - wanted).abs() < 1e-6, "{got} is not {wanted}");
        }
    }
}
