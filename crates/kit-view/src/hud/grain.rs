//! Specks that flicker over the picture, the more the more hazardous the room is.
//!
//! They are small nodes, because a software renderer cannot afford a layer over the whole window.

use bevy::prelude::*;
use rand::RngExt;

use super::panel::Sources;

/// At a hazard of 100.
const MOST_SPECKS: f32 = 420.0;
/// The count changes in steps, because each change lays the HUD out again.
const STEP: usize = 20;
const COLOURS: [Color; 3] = [
    Color::srgba(0.8, 1.0, 0.65, 0.7),
    Color::srgba(1.0, 1.0, 1.0, 0.55),
    Color::srgba(0.0, 0.0, 0.0, 0.6),
];

#[derive(Component)]
pub struct Grain;

#[derive(Component)]
pub struct Speck;

pub fn scatter(
    sources: Sources,
    grain: Single<Entity, With<Grain>>,
    mut specks: Query<(Entity, &mut UiTransform), With<Speck>>,
    mut commands: Commands,
) {
    let hazard =
        sources.seen().and_then(|seen| Some(seen.scene.hazard(seen.scene.room_of(seen.me)?)));
    // The root makes a small leak easy to notice.
    let share = (f32::from(hazard.unwrap_or(0)) / 100.0).sqrt();
    let wanted = (share * MOST_SPECKS) as usize / STEP * STEP;

    let mut dice = rand::rng();
    let mut anywhere = || {
        let [x, y] = dice.random::<[f32; 2]>().map(|share| share * 100.0);
        UiTransform::from_xy(vw(x), vh(y))
    };
    for (index, (speck, mut place)) in specks.iter_mut().enumerate() {
        if index >= wanted {
            commands.entity(speck).despawn();
        } else if sources.preferences.flashing {
            *place = anywhere();
        }
    }
    for index in specks.count()..wanted {
        let side = px(2 + index % 2);
        let node =
            Node { position_type: PositionType::Absolute, width: side, height: side, ..default() };
        let colour = BackgroundColor(COLOURS[index % COLOURS.len()]);
        commands.spawn((Speck, node, colour, anywhere(), ChildOf(*grain)));
    }
}
