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
};

/// The change in heat each second.
fn rate(figure: impl Fn(&str) -> f32, faults: usize, crew: usize, seconds: f32) -> f32 {
    let overtime =
        if seconds > figure("overtime_minute") * 60.0 { figure("overtime_gain") } else { 0.0 };
    figure("gain") * faults as f32 / (crew + 1) as f32 - figure("cooling") + overtime
}

pub(crate) fn advance(world: &mut World) {
    let scene = scene(world);
    let Some(figure) = scene.level.figures(MECHANIC.id, scene.stage.difficulty) else { return };
    let rate = rate(figure, scene.faults().count(), scene.crew(), scene.seconds());
    if let Some((heat, floor)) = scene.level.meter("heat").zip(scene.level.meter("floor")) {
        let Tally(meters) = &mut *world.resource_mut::<Tally>();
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
            rate(
                content.levels[0].figures("heat", Difficulty::Normal).unwrap(),
                faults,
                crew,
                seconds,
            )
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
