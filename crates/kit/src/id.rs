//! Ids that are the same on every machine, and the index from them to local entities.

use std::{collections::BTreeMap, fmt};

use bevy::{
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    platform::collections::HashMap,
    prelude::*,
};
use serde::{Deserialize, Serialize};

/// Names a player, an NPC, a thing, an item or a stage. A host never reuses one.
#[derive(
    Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[component(immutable, on_insert = index, on_discard = unindex)]
pub struct Id(pub u32);

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Every entity that has an [`Id`], in id order.
#[derive(Resource, Default, Deref)]
pub struct Index {
    #[deref]
    in_order: BTreeMap<Id, Entity>,
    /// The same again, for looking one up, which is most of what any rule does.
    hashed: HashMap<Id, Entity>,
}

impl Index {
    /// The entity that has this id.
    pub fn get(&self, id: &Id) -> Option<&Entity> {
        self.hashed.get(id)
    }
}

fn index(mut world: DeferredWorld, context: HookContext) {
    if let Some(&id) = world.get::<Id>(context.entity) {
        let mut index = world.resource_mut::<Index>();
        index.in_order.insert(id, context.entity);
        index.hashed.insert(id, context.entity);
    }
}

fn unindex(mut world: DeferredWorld, context: HookContext) {
    if let Some(&id) = world.get::<Id>(context.entity) {
        // A player who rejoins can get a new entity before the old one has gone.
        let mut index = world.resource_mut::<Index>();
        if index.get(&id) == Some(&context.entity) {
            index.in_order.remove(&id);
            index.hashed.remove(&id);
        }
    }
}

/// Reaches components by [`Id`].
pub trait ById {
    /// The entity in this world. Another machine has another for the same id.
    fn entity_of(&self, id: Id) -> Option<Entity>;
    /// None if nothing has this id, or it lacks the component.
    fn of<C: Component>(&self, id: Id) -> Option<&C>;
    /// Writing through it marks the component as changed, and so sends it again.
    fn of_mut<C: Component<Mutability = bevy::ecs::component::Mutable>>(
        &mut self,
        id: Id,
    ) -> Option<Mut<'_, C>>;

    /// Overwrites a component, and leaves it unchanged, so unsent, if it already has that value.
    fn set<C>(&mut self, id: Id, value: C)
    where
        C: Component<Mutability = bevy::ecs::component::Mutable> + PartialEq,
    {
        if let Some(mut component) = self.of_mut::<C>(id) {
            component.set_if_neq(value);
        }
    }

    /// Gives something a component or takes it away, and leaves it unchanged if that is so already.
    fn put<C: Component + PartialEq>(&mut self, id: Id, value: Option<C>);
}

impl ById for World {
    fn entity_of(&self, id: Id) -> Option<Entity> {
        self.resource::<Index>().get(&id).copied()
    }

    fn of<C: Component>(&self, id: Id) -> Option<&C> {
        self.get(self.entity_of(id)?)
    }

    fn of_mut<C: Component<Mutability = bevy::ecs::component::Mutable>>(
        &mut self,
        id: Id,
    ) -> Option<Mut<'_, C>> {
        self.get_mut(self.entity_of(id)?)
    }

    fn put<C: Component + PartialEq>(&mut self, id: Id, value: Option<C>) {
        let changed = self.entity_of(id).filter(|entity| self.get::<C>(*entity) != value.as_ref());
        match (changed, value) {
            (Some(entity), Some(value)) => _ = self.entity_mut(entity).insert(value),
            (Some(entity), None) => _ = self.entity_mut(entity).remove::<C>(),
            (None, _) => {}
        }
    }
}
