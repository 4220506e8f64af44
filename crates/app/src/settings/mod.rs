//! Every setting that a player can change: loading them, changing one, and saving it.

mod built_in;
mod display;
mod setting;
mod trial;

use std::{collections::BTreeSet, time::Duration};

use bevy::prelude::*;
use oddshift_game::Settings;
use oddshift_kit::phrase::phrase;
use toml::Value;

pub use self::{
    setting::{Form, Setting},
    trial::Trial,
};
use crate::{cause, options::Options};

/// Dragging a slider is saved once, when it has been still for this long.
const SETTLES_IN: Duration = Duration::from_millis(400);

/// A setting's place in the [`Catalogue`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SettingId(usize);

/// In the order that the menu shows them, each with its default.
#[derive(Resource, Default)]
pub struct Catalogue(Vec<(Setting, Value)>);

/// The file as it was at launch, and what to tell the player about it.
#[derive(Default)]
pub struct Saved(Settings, Vec<anyhow::Error>);

#[derive(Resource, Default)]
struct Unsaved {
    settings: BTreeSet<SettingId>,
    due: Duration,
}

pub trait AddSettings {
    /// Their resources must be in place, and at their defaults.
    fn add_settings(&mut self, settings: impl IntoIterator<Item = Setting>) -> &mut Self;
}

impl AddSettings for App {
    fn add_settings(&mut self, settings: impl IntoIterator<Item = Setting>) -> &mut Self {
        for setting in settings {
            let default = setting.get(self.world());
            self.world_mut().get_resource_or_init::<Catalogue>().0.push((setting, default));
        }
        self
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Unsaved>()
        .add_plugins((display::plugin, built_in::plugin, trial::plugin))
        .add_systems(Last, save.after(bevy::window::ExitSystems));
}

impl Catalogue {
    pub fn get(&self, id: SettingId) -> &Setting {
        &self.0[id.0].0
    }

    pub fn all(&self) -> impl Iterator<Item = (SettingId, &Setting)> {
        self.0.iter().enumerate().map(|(index, (setting, _))| (SettingId(index), setting))
    }

    pub fn on(&self, page: &str) -> impl Iterator<Item = (SettingId, &Setting)> {
        self.all().filter(move |(_, setting)| setting.page == page)
    }

    pub fn pages(&self) -> Vec<&'static str> {
        let mut seen = BTreeSet::new();
        self.all().map(|(_, setting)| setting.page).filter(|page| seen.insert(*page)).collect()
    }
}

impl Saved {
    /// Nothing that is wrong with the file stops the game.
    pub fn open(options: &Options) -> Self {
        let mut saved = Self::default();
        let mut open = || {
            let home = options.home()?;
            saved.1.extend(Settings::mend(&home)?.map(Into::into));
            saved.0 = Settings::read(&home)?;
            anyhow::Ok(())
        };
        if let Err(error) = open() {
            saved.1.push(error);
        }
        saved
    }

    /// Lays the file over the defaults, and the command line over that.
    pub fn load(self, world: &mut World) {
        let Self(file, mut troubles) = self;
        let mut refused = Vec::new();
        world.resource_scope(|world, catalogue: Mut<Catalogue>| {
            for (page, key, value) in file.all() {
                let known = catalogue.on(page).find(|(_, setting)| setting.key == key);
                if !known.is_some_and(|(_, setting)| setting.set(world, value)) {
                    refused.push(if page.is_empty() {
                        key.into()
                    } else {
                        format!("{page}.{key}")
                    });
                }
            }
        });
        if !refused.is_empty() {
            let trouble = phrase("settings_not_understood").with("path", file.path.display());
            troubles.push(trouble.with("keys", refused.join(", ")).into());
        }
        let options = world.resource::<Options>().clone();
        display::obey(world, &options);
        troubles.into_iter().for_each(|trouble| cause::tell(world, &trouble));
    }
}

/// Applies the player's choices at once. One that could leave them with no picture is put on [`Trial`].
pub fn change(world: &mut World, changes: impl IntoIterator<Item = (SettingId, Value)>) {
    let mut on_trial = Vec::new();
    for (id, value) in changes {
        let before = world.resource::<Catalogue>().get(id).get(world);
        if before == value || !set(world, id, &value) {
            continue;
        }
        match world.resource::<Catalogue>().get(id).needs_trial {
            true => on_trial.push((id, before)),
            false => keep(world, id),
        }
    }
    Trial::begin(world, on_trial);
}

pub fn reset(world: &mut World, page: &str) {
    let catalogue = world.resource::<Catalogue>();
    let defaults = catalogue.on(page).map(|(id, _)| (id, catalogue.0[id.0].1.clone()));
    let defaults = Vec::from_iter(defaults);
    change(world, defaults);
}

fn set(world: &mut World, id: SettingId, value: &Value) -> bool {
    world.resource_scope(|world, catalogue: Mut<Catalogue>| catalogue.get(id).set(world, value))
}

/// Only what the player has changed is ever written, so a flag's value never is.
fn keep(world: &mut World, id: SettingId) {
    let now = world.resource::<Time<Real>>().elapsed();
    let mut unsaved = world.resource_mut::<Unsaved>();
    unsaved.settings.insert(id);
    unsaved.due = now + SETTLES_IN;
}

fn save(world: &mut World) {
    let unsaved = world.resource::<Unsaved>();
    let is_due = unsaved.due <= world.resource::<Time<Real>>().elapsed()
        || !world.resource::<Messages<AppExit>>().is_empty();
    if unsaved.settings.is_empty() || !is_due {
        return;
    }
    let ids = std::mem::take(&mut world.resource_mut::<Unsaved>().settings);
    let changes = ids.into_iter().map(|id| {
        let setting = world.resource::<Catalogue>().get(id);
        (setting.page, setting.key, Trial::confirmed(world, id))
    });
    let home = world.resource::<Options>().home();
    if let Err(error) = home.and_then(|home| Settings::write(&home, changes)) {
        cause::tell(world, &error.into());
    }
}
