//! A change of the screen's mode is undone unless the player can see to confirm it.

use std::time::Duration;

use bevy::prelude::*;
use toml::Value;

use super::{Catalogue, SettingId};

const LASTS: Duration = Duration::from_secs(15);

/// It is there while a change waits to be confirmed. Nothing of it is saved until then.
#[derive(Resource)]
pub struct Trial {
    before: Vec<(SettingId, Value)>,
    until: Duration,
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, |world: &mut World| {
        if Trial::left(world) == Some(Duration::ZERO) {
            Trial::revert(world);
        }
    });
}

impl Trial {
    pub(super) fn begin(world: &mut World, before: Vec<(SettingId, Value)>) {
        if !before.is_empty() {
            let until = world.resource::<Time<Real>>().elapsed() + LASTS;
            world.insert_resource(Self { before, until });
        }
    }

    pub fn left(world: &World) -> Option<Duration> {
        let now = world.resource::<Time<Real>>().elapsed();
        Some(world.get_resource::<Self>()?.until.saturating_sub(now))
    }

    pub fn confirm(world: &mut World) {
        for (id, _) in Self::end(world) {
            super::keep(world, id);
        }
    }

    pub fn revert(world: &mut World) {
        for (id, value) in Self::end(world) {
            super::set(world, id, &value);
        }
    }

    /// A setting's value, leaving aside any that is on trial.
    pub(super) fn confirmed(world: &World, id: SettingId) -> Value {
        let mut on_trial = world.get_resource::<Self>().into_iter().flat_map(|trial| &trial.before);
        let before = on_trial.find(|(other, _)| *other == id).map(|(_, value)| value.clone());
        before.unwrap_or_else(|| world.resource::<Catalogue>().get(id).get(world))
    }

    fn end(world: &mut World) -> Vec<(SettingId, Value)> {
        world.remove_resource::<Self>().map(|trial| trial.before).unwrap_or_default()
    }
}
