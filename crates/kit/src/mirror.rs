//! Lets a host's state into a client's world only if it is fit, and only so much of it.
//!
//! Replicon trusts its server. It takes any value and any number of entities, keeps early messages
//! for ever, and panics at a size or a component that is not there.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard},
};

use bevy::{
    ecs::{component::ComponentId, entity::EntityHashMap},
    prelude::*,
};
use bevy_replicon::{
    prelude::*,
    shared::replication::{
        deferred_entity::DeferredEntity,
        registry::{
            ctx::{RemoveCtx, WriteCtx},
            receive_fns::MutWrite,
        },
    },
};
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    Content, Id, Scene,
    content::Loaded,
    host::agreement::Comparable,
    id::ById,
    level::MAX_NPCS,
    link::{Bytes, Ending},
    npc::Npc,
    panics::{contained, lock},
    photo::{MAX_PHOTOS, MAX_STRINGS, Markings, Photo},
    player::{MAX_PLAYERS, Player},
    vet::vet,
    wire,
};

/// Room for the most things, items and NPCs that a level can have, all at once.
pub(crate) const MAX_ENTITIES: usize = 16 * 1024;
const MAX_STATE_BYTES: usize = 2 << 20;
/// Sets of components. Each costs memory for good, and a game uses a few dozen.
const MAX_ARCHETYPES: usize = 1024;
/// Of messages that wait for an earlier one. Each counts as at least [`LEAST_BYTES`].
const MAX_EARLY_BYTES: usize = 32 << 20;
const LEAST_BYTES: usize = 1024;

/// Replicon lends the world to a write only for reading, hence the lock.
#[derive(Resource, Default)]
struct Ledger(Mutex<Accounts>);

#[derive(Default)]
struct Accounts {
    weights: EntityHashMap<BTreeMap<ComponentId, usize>>,
    bytes: usize,
    /// Messages that have not been applied, and the bytes that have come since there were none.
    early: (usize, usize),
    refused: Option<Ending>,
}

fn accounts(world: &World) -> MutexGuard<'_, Accounts> {
    lock(&world.resource::<Ledger>().0)
}

/// An empty world for a host's state to arrive in.
pub(crate) fn open(content: Arc<Content>) -> World {
    let mut app = wire::app(Loaded(content), ClientPlugin);
    app.world_mut().resource_mut::<NextState<ClientState>>().set(ClientState::Connected);
    app.init_resource::<Ledger>()
        .add_observer(|gone: On<Despawn, Remote>, world: &World| {
            let mut accounts = accounts(world);
            let weights = accounts.weights.remove(&gone.entity).unwrap_or_default();
            accounts.bytes -= weights.values().sum::<usize>();
        })
        .add_observer(|_: On<ShouldApplyReplication>, world: &World| {
            let early = &mut accounts(world).early;
            *early = if early.0 > 1 { (early.0 - 1, early.1) } else { (0, 0) };
        });
    wire::into_world(app)
}

pub(crate) fn register<C>(app: &mut App) -> &mut App
where
    C: Component<Mutability: MutWrite<C>> + Serialize + DeserializeOwned,
{
    app.world_mut().get_resource_or_init::<Comparable>().add::<C>();
    app.replicate::<C>().set_receive_fns::<C>(write::<C>, remove::<C>)
}

fn write<C: Component + Serialize>(
    context: &mut WriteCtx,
    rules: &RuleFns<C>,
    entity: &mut DeferredEntity,
    message: &mut Bytes,
) -> Result {
    let component = rules.deserialize(context, message).ok();
    let weight = component.as_ref().and_then(|component| vet(component).ok());
    enter(entity.world(), entity.id(), context.component_id, weight)?;
    component.into_iter().for_each(|component| _ = entity.insert(component));
    Ok(())
}

fn remove<C: Component>(context: &mut RemoveCtx, entity: &mut DeferredEntity) {
    if enter(entity.world(), entity.id(), context.component_id, Some(0)).is_ok() {
        entity.remove::<C>();
    }
}

/// For state that a host sends beside replicon's.
pub(crate) fn put<C: Component + Serialize + PartialEq>(
    world: &mut World,
    id: Id,
    value: Option<C>,
) -> Result<(), Ending> {
    let (Some(entity), kind) = (world.entity_of(id), world.register_component::<C>()) else {
        return Ok(());
    };
    enter(world, entity, kind, vet(&value).ok()).map(|()| world.put(id, value))
}

/// Accounts for a component's new weight, or for its being unfit. After one refusal, all are refused.
fn enter(
    world: &World,
    entity: Entity,
    kind: ComponentId,
    weight: Option<usize>,
) -> Result<(), Ending> {
    let mut accounts = accounts(world);
    let before = accounts.weights.entry(entity).or_default().insert(kind, weight.unwrap_or(0));
    accounts.bytes = accounts.bytes + weight.unwrap_or(0) - before.unwrap_or(0);
    if weight.is_none() {
        accounts.refused.get_or_insert(Ending::Garbled);
    } else if accounts.bytes > MAX_STATE_BYTES
        || accounts.weights.len() > MAX_ENTITIES
        || world.archetypes().len() > MAX_ARCHETYPES
    {
        accounts.refused.get_or_insert(Ending::TooMuch);
    }
    accounts.refused.clone().map_or(Ok(()), Err)
}

/// Keeps one of replicon's messages for the next [`apply`].
pub(crate) fn post(world: &mut World, channel: u8, message: Bytes) -> Result<(), Ending> {
    if usize::from(channel) >= world.resource::<RepliconChannels>().server_channels().len() {
        return Err(Ending::Garbled);
    }
    let (count, bytes) = accounts(world).early;
    accounts(world).early = (count + 1, bytes + message.len().max(LEAST_BYTES));
    world.resource_mut::<ClientMessages>().insert_received(channel, message);
    if bytes > MAX_EARLY_BYTES { Err(Ending::TooMuch) } else { Ok(()) }
}

/// After an error the world may be half changed, and is of no more use.
pub(crate) fn apply(world: &mut World) -> Result<(), Ending> {
    let take_in = || {
        world.run_schedule(PreUpdate);
        // The level may be from the host's pack, and Rapier trusts its shapes.
        Scene::new(world).inspect(|scene| _ = scene.level.space.prepare());
    };
    contained(take_in).map_err(|_| Ending::Garbled)?;
    world.clear_trackers();
    // Replicon confirms a change that has come early as it arrives, so the host stops repeating it, but
    // then skips it if a later one to the same entity has come too. So nothing is confirmed meanwhile.
    if accounts(world).early.0 > 0 {
        world.resource_mut::<ClientMessages>().drain_sent().for_each(drop);
    }
    accounts(world).refused.clone().map_or(Ok(()), Err)?;
    if is_overcrowded(world) { Err(Ending::TooMuch) } else { Ok(()) }
}

/// Whether a world holds more of something than a host that keeps the rules can have.
pub(crate) fn is_overcrowded(world: &mut World) -> bool {
    let census = |all: Query<(), Or<(With<Remote>, With<Id>)>>,
                  players: Query<(), (With<Player>, With<Id>)>,
                  npcs: Query<(), With<Npc>>,
                  photos: Query<&Markings, With<Photo>>| {
        all.count() > MAX_ENTITIES
            || players.count() > MAX_PLAYERS
            || npcs.count() > MAX_NPCS
            // Players who rejoin can bring photos into a level that is full of them.
            || photos.count() > 3 * MAX_PHOTOS
            || photos.iter().any(|markings| markings.strings.len() > MAX_STRINGS)
    };
    world.run_system_cached(census).unwrap_or(true)
}
