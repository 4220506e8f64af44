//! Checkpoints: the whole state of a host as plain data, which outlives changes to content.
//!
//! State is [registered](RegisterState) once, as replicated, saved or both, and is then saved with
//! no more code. State that holds an index into content also says, in [`Saved::restore`], how that
//! carries over to other content.

mod legend;

use std::collections::BTreeMap;

use bevy::{ecs::component::Mutable, prelude::*};

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

pub(crate) use self::legend::Legend;
pub use self::legend::{Remap, Renumbering};
use crate::{Id, clock::Tick, content::Difficulty, vet::vet};

/// It holds the shift's secrets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Checkpoint {
    /// The pack that was laid over the built-in content.
    pub pack: Option<String>,
    /// The id of the lobby or the shift that was on stage.
    pub level: String,
    /// The stage's, so that a list of saves can show it without resuming one.
    pub difficulty: Difficulty,
    /// Since the level began.
    pub seconds: f32,
    pub(crate) seed: u64,
    pub(crate) tick: Tick,
    pub(crate) stage: Id,
    pub(crate) last_id: Id,
    pub(crate) legend: Legend,
    /// What [`saved_resource`](RegisterState::saved_resource) registered.
    pub resources: Record,
    /// The saved components of the stage, its things, items, NPCs and players, absent ones too.
    pub entities: BTreeMap<Id, Record>,
}

/// Pieces of state, by the names that they are registered under.
pub type Record = BTreeMap<String, Value>;

/// Why a checkpoint cannot be resumed. Its message is a clause about the save.
#[derive(Debug, thiserror::Error)]
pub enum ResumeError {
    /// It was made with a pack of this name, and other content is loaded.
    #[error("it needs the pack `{0}`. Start with --content and that pack's folder")]
    MissingPack(String),
    /// The content has no level with this id.
    #[error("it is of the level `{0}`, which this content does not have")]
    MissingLevel(String),
    /// The state that is registered under this name has changed its shape.
    #[error("its `{0}` cannot be read: {1}")]
    Unreadable(&'static str, serde_json::Error),
    /// It is past a limit.
    #[error("it holds more than a game can")]
    Unfit,
}

/// State that a checkpoint can hold. Unless it holds an index into content or a thing's id, an
/// empty `impl` will do.
pub trait Saved: Serialize + DeserializeOwned {
    /// This value for the content that is loaded now, or None if that has no place for it. `fresh`
    /// is what a new visit to the level starts with.
    fn restore(self, _fresh: Option<&Self>, _remap: &Remap) -> Option<Self> {
        Some(self)
    }
}

/// Names are part of the save format.
pub trait RegisterState {
    /// Saved, and never sent: secrets, dice and timers.
    fn saved<C: Component + Saved>(&mut self, name: &'static str) -> &mut Self;
    /// Replicated, and never saved.
    fn sent<C: Component<Mutability = Mutable> + Serialize + DeserializeOwned>(
        &mut self,
    ) -> &mut Self;
    /// Saved and replicated.
    fn shared<C: Component<Mutability = Mutable> + Saved>(
        &mut self,
        name: &'static str,
    ) -> &mut Self;
    /// A resource of the host's world, saved and never sent.
    fn saved_resource<R: Resource + Saved>(&mut self, name: &'static str) -> &mut Self;
}

#[derive(Resource, Clone, Default)]
pub(crate) struct Registry {
    components: Vec<Kind<Entity>>,
    resources: Vec<Kind<()>>,
}

/// How to save and restore one type. `At` says where in a world it is.
#[derive(Clone, Copy)]
struct Kind<At> {
    name: &'static str,
    save: fn(&World, At) -> Option<Value>,
    /// Says whether the content had a place for it.
    restore: fn(&mut World, At, &Value, &Remap) -> serde_json::Result<bool>,
}

fn to_value(state: &impl Serialize) -> Value {
    serde_json::to_value(state).expect("saved state has only maps with text or number keys")
}

/// A checkpoint can come from another player's machine.
fn read<T: Saved>(value: &Value) -> serde_json::Result<T> {
    let state = T::deserialize(value)?;
    vet(&state).map(|_| state).map_err(serde::de::Error::custom)
}

impl RegisterState for App {
    fn saved<C: Component + Saved>(&mut self, name: &'static str) -> &mut Self {
        self.world_mut().get_resource_or_init::<Registry>().components.push(Kind {
            name,
            save: |world, entity| world.get::<C>(entity).map(to_value),
            restore: |world, entity, value, remap| {
                let state = read::<C>(value)?.restore(world.get(entity), remap);
                Ok(state.map(|state| _ = world.entity_mut(entity).insert(state)).is_some())
            },
        });
        self
    }

    fn shared<C: Component<Mutability = Mutable> + Saved>(
        &mut self,
        name: &'static str,
    ) -> &mut Self {
        self.sent::<C>().saved::<C>(name)
    }

    fn sent<C: Component<Mutability = Mutable> + Serialize + DeserializeOwned>(
        &mut self,
    ) -> &mut Self {
        crate::mirror::register::<C>(self)
    }

    fn saved_resource<R: Resource + Saved>(&mut self, name: &'static str) -> &mut Self {
        self.world_mut().get_resource_or_init::<Registry>().resources.push(Kind {
            name,
            save: |world, ()| world.get_resource::<R>().map(to_value),
            restore: |world, (), value, remap| {
                let state = read::<R>(value)?.restore(world.get_resource(), remap);
                Ok(state.map(|state| world.insert_resource(state)).is_some())
            },
        });
        self
    }
}

fn save<At: Copy>(kinds: &[Kind<At>], world: &World, at: At) -> Record {
    kinds.iter().filter_map(|kind| Some((kind.name.into(), (kind.save)(world, at)?))).collect()
}

fn restore<At: Copy>(
    kinds: &[Kind<At>],
    world: &mut World,
    at: At,
    record: &Record,
    remap: &Remap,
) -> Result<bool, ResumeError> {
    kinds.iter().try_fold(true, |whole, kind| match record.get(kind.name) {
        Some(value) => (kind.restore)(world, at, value, remap)
            .map(|placed| whole && placed)
            .map_err(|error| ResumeError::Unreadable(kind.name, error)),
        None => Ok(whole),
    })
}

impl Registry {
    pub fn save_entity(&self, world: &World, entity: Entity) -> Record {
        save(&self.components, world, entity)
    }

    pub fn save_resources(&self, world: &World) -> Record {
        save(&self.resources, world, ())
    }

    /// Says whether the content had a place for all of it.
    pub fn restore_entity(
        &self,
        world: &mut World,
        entity: Entity,
        record: &Record,
        remap: &Remap,
    ) -> Result<bool, ResumeError> {
        restore(&self.components, world, entity, record, remap)
    }

    pub fn restore_resources(
        &self,
        world: &mut World,
        record: &Record,
        remap: &Remap,
    ) -> Result<(), ResumeError> {
        restore(&self.resources, world, (), record, remap).map(drop)
    }
}
