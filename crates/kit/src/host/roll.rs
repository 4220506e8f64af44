//! Who is in the crew: who may join, who is coming back, and what is kept for them meanwhile.
//!
//! A player outlives their connection. When one goes, their character and what they keep in their
//! pockets are *parked*: moved to entities with no id, which no rule and no client sees.

use std::collections::BTreeSet;

use bevy::prelude::*;
use bevy_replicon::prelude::Replicated;
use serde::{Deserialize, Serialize};

use super::{connections::Connections, inputs::Intent, items, now, scene, spawn, uses};
use crate::{
    Id,
    clock::{Tick, ticks},
    id::ById,
    item::Item,
    journal::{Event, log},
    link::{Ending, Path, PeerKey},
    movement::Body,
    player::{MAX_NAME_CHARS, MAX_PLAYERS, Player, Presence, Vitals, as_seen, valid_name},
    save::{Legend, Registry, Saved},
    wire::Hello,
};

/// How long a player can be silent before what the shift needs drops from their hands.
const ABSENT_AFTER: Tick = ticks(10.0);
/// How often the log says where each player is, for heat maps.
const POSITION_EVERY: Tick = ticks(2.0);
/// How long a character is kept for its player.
const KEPT_FOR: Tick = ticks(300.0);
/// The most characters that are kept. The one that has waited longest makes room.
const MOST_KEPT: usize = 4 * MAX_PLAYERS;

/// Who may join: a resource of the host's world, which a game changes.
#[derive(Resource, Default, Serialize, Deserialize)]
pub struct Admission {
    /// Nobody new gets in. Those who have a character here still do.
    pub locked: bool,
    /// Those whom a lock does not keep out.
    #[serde(skip)]
    pub invited: BTreeSet<PeerKey>,
    removed: BTreeSet<PeerKey>,
}

/// Whose character this is.
#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Owner {
    key: PeerKey,
    /// The name that they asked for, which may not be the one that they got.
    name: String,
}

#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Parked {
    id: Id,
    /// The player that it is, or that carries it.
    with: Id,
    since: Tick,
    /// A person who did not choose to go, whose seat is not given away.
    expected: bool,
}

impl Saved for Admission {}
impl Saved for Owner {}
impl Saved for Parked {}

/// The entities that are parked.
#[derive(Resource, Default)]
pub(super) struct Park(Vec<Entity>);

pub(super) fn note_parked(added: On<Add, Parked>, mut park: ResMut<Park>) {
    park.0.push(added.entity);
}

pub(super) fn parked(world: &World) -> impl Iterator<Item = (Id, Entity)> {
    all_parked(world).map(|(entity, parked)| (parked.id, entity))
}

fn all_parked(world: &World) -> impl Iterator<Item = (Entity, Parked)> {
    world.resource::<Park>().0.iter().filter_map(|entity| Some((*entity, *world.get(*entity)?)))
}

fn parked_players(world: &World) -> impl Iterator<Item = (Entity, Parked, &Player)> {
    all_parked(world).filter_map(|(entity, parked)| Some((entity, parked, world.get(entity)?)))
}

/// Whether a shift's clock stands still: nobody is connected, or someone has dropped out and left
/// only the host's own bots behind.
pub(super) fn is_waiting(world: &World) -> bool {
    let scene = scene(world);
    let is_own_bot = |(id, player): (Id, &Player)| {
        player.bot
            && scene
                .get::<Presence>(id)
                .and_then(|own| own.route)
                .is_some_and(|route| route.path == Path::Local)
    };
    let is_missed = parked_players(world).any(|(_, parked, _)| parked.expected);
    !scene.level.is_lobby
        && (world.resource::<Connections>().players().next().is_none()
            || (is_missed && scene.players().all(is_own_bot)))
}

/// Whether someone who dropped out on their feet may yet come back.
pub(super) fn expects_anyone_standing(world: &World) -> bool {
    parked_players(world).any(|(entity, parked, _)| {
        parked.expected && world.get::<Vitals>(entity).is_some_and(|vitals| vitals.is_standing())
    })
}

/// The character that someone is due.
pub(super) enum Place {
    Present(Id),
    Parked { id: Id, seat: u8 },
    New { seat: u8 },
}

/// Whether someone who has said hello may come in, and as whom. It changes nothing.
pub(super) fn place_for(
    world: &World,
    key: PeerKey,
    hello: &Hello,
) -> Result<(Owner, Place), Ending> {
    let owner = Owner { key, name: valid_name(&hello.name).map_err(Ending::BadName)? };
    let (scene, admission) = (scene(world), world.resource::<Admission>());
    if admission.removed.contains(&key) {
        return Err(Ending::Removed);
    }
    let present = scene.players().find(|(id, _)| scene.get(*id) == Some(&owner)).map(|(id, _)| id);
    let away = parked_players(world).find(|(entity, ..)| world.get(*entity) == Some(&owner));
    let place = match (present, away) {
        (Some(id), _) => Place::Present(id),
        (None, Some((_, Parked { id, .. }, player))) => {
            Place::Parked { id, seat: free_seat(world, Some((id, player.seat)))? }
        }
        (None, None) if admission.locked && !admission.invited.contains(&key) => {
            return Err(Ending::Locked);
        }
        (None, None) => Place::New { seat: free_seat(world, None)? },
    };
    Ok((owner, place))
}

/// The character for someone who has said hello: their own if they have one here, or else a new one.
pub(super) fn enter(world: &mut World, key: PeerKey, hello: &Hello) -> Result<Id, Ending> {
    let (owner, place) = place_for(world, key, hello)?;
    let (id, state) = match place {
        Place::Present(id) => (id, "rejoined"),
        Place::Parked { id, seat } => (unpark(world, id, seat), "rejoined"),
        Place::New { seat } => {
            let body = Body { feet: scene(world).level.arrival(seat), ..default() };
            let name = free_name(world, &owner.name);
            (spawn(world, (Player { name, seat, bot: hello.bot }, body, owner)), "joined")
        }
    };
    if let Some(mut player) = world.of_mut::<Player>(id) {
        player.bot = hello.bot;
    }
    let heard = now(world);
    if let Some(mut intent) = world.of_mut::<Intent>(id) {
        intent.reconnect(heard);
    }
    log(world, Event::Player { by: scene(world).name(id).into(), state });
    Ok(id)
}

/// `returning` is a parked player and the seat that they had.
fn free_seat(world: &World, returning: Option<(Id, u8)>) -> Result<u8, Ending> {
    let kept = parked_players(world)
        .filter(|(_, parked, _)| parked.expected && Some(parked.id) != returning.map(|(id, _)| id));
    let taken: Vec<_> = scene(world)
        .players()
        .map(|(_, player)| player.seat)
        .chain(kept.map(|(.., player)| player.seat))
        .collect();
    let mut seats = returning.map(|(_, seat)| seat).into_iter().chain(0..MAX_PLAYERS as u8);
    seats.find(|seat| !taken.contains(seat)).ok_or(Ending::Full)
}

/// The log and the report know a player by name, so no two may share one.
fn free_name(world: &mut World, wanted: &str) -> String {
    // A name is not kept for someone who chose to go: this may be them, under a new key.
    let gone =
        parked_players(world).find(|(_, parked, player)| !parked.expected && player.name == wanted);
    if let Some((_, parked, _)) = gone {
        forget(world, parked.id);
    }
    let everyone = scene(world)
        .players()
        .map(|(_, player)| player)
        .chain(parked_players(world).map(|(.., player)| player));
    let taken: Vec<_> = everyone.map(|player| as_seen(&player.name)).collect();
    let stem: String = wanted.chars().take(MAX_NAME_CHARS - 3).collect();
    let mut names =
        std::iter::once(wanted.to_owned()).chain((2..).map(|number| format!("{stem} {number}")));
    names.find(|name| !taken.contains(&as_seen(name))).unwrap_or_default()
}

/// Takes a player out of the level. What the shift needs stays where they stood.
pub(super) fn depart(world: &mut World, player: Id, dropped_out: bool) {
    uses::cancel_all_of(world, player);
    items::spill(world, player, |kind, _| kind.essential);
    let scene = scene(world);
    let carried =
        scene.items().filter(|(_, item)| item.state.owner() == Some(player)).map(|(id, _)| id);
    let expected = dropped_out && scene.get::<Player>(player).is_some_and(|player| !player.bot);
    let (ids, since): (Vec<_>, _) = (carried.chain([player]).collect(), scene.now);
    log(world, Event::Player { by: scene.name(player).into(), state: "left" });
    for id in ids {
        if let Some(entity) = world.entity_of(id) {
            reborn(world, entity).insert(Parked { id, with: player, since, expected });
        }
    }
    if parked_players(world).count() > MOST_KEPT
        && let Some(first) = parked_players(world)
            .map(|(_, parked, _)| parked)
            .min_by_key(|parked| (parked.expected, parked.since))
    {
        forget(world, first.id);
    }
}

/// Sends a player away for good.
pub(super) fn remove(world: &mut World, player: Id) {
    if let Some(key) = world.of::<Owner>(player).map(|owner| owner.key) {
        world.resource_mut::<Admission>().removed.insert(key);
        items::spill(world, player, |_, _| true);
        depart(world, player, false);
        forget(world, player);
    }
}

fn unpark(world: &mut World, player: Id, seat: u8) -> Id {
    for (entity, parked) in
        all_parked(world).filter(|(_, parked)| parked.with == player).collect::<Vec<_>>()
    {
        world.entity_mut(entity).remove::<Parked>().insert((parked.id, Replicated));
    }
    let (scene, feet) = (scene(world), scene(world).body(player).feet);
    // A door may have shut where they stood.
    let mut shut = scene.level.doors.iter().filter(|door| scene.shut_by(door).is_some());
    let caught = shut.find(|door| door.block().reach_from(feet) < crate::movement::RADIUS);
    let spot =
        caught.zip(scene.level.room_at(feet)).map_or(feet.xz(), |(door, room)| door.approach(room));
    world.set(player, Body { feet: Vec3::new(spot.x, feet.y, spot.y), ..scene.body(player) });
    if let Some(mut player) = world.of_mut::<Player>(player) {
        player.seat = seat;
    }
    player
}

fn forget(world: &mut World, player: Id) {
    for (entity, _) in
        all_parked(world).filter(|(_, parked)| parked.with == player).collect::<Vec<_>>()
    {
        world.despawn(entity);
    }
}

/// A new entity with all the saved state of an old one, which clients see go.
fn reborn(world: &mut World, old: Entity) -> EntityWorldMut<'_> {
    let (scene, registry) = (scene(world), world.resource::<Registry>().clone());
    let (record, same) =
        (registry.save_entity(world, old), Legend::of(&scene).remap(scene.stage_id, &scene));
    world.despawn(old);
    let new = world.spawn_empty().id();
    registry.restore_entity(world, new, &record, &same).expect("what was just saved can be read");
    world.entity_mut(new)
}

/// Items belong to a level, and do not follow their parked owners to the next.
pub(super) fn clear_pockets(world: &mut World) {
    for (entity, _) in all_parked(world)
        .filter(|(entity, _)| world.get::<Item>(*entity).is_some())
        .collect::<Vec<_>>()
    {
        world.despawn(entity);
    }
}

pub(super) fn log_positions(world: &mut World) {
    let scene = scene(world);
    if scene.level.is_lobby
        || !scene.now.saturating_sub(scene.stage.started).is_multiple_of(POSITION_EVERY)
    {
        return;
    }
    let position = |(id, player): (Id, &Player)| Event::Position {
        by: player.name.clone(),
        at: ((scene.body(id).feet.xz() * 10.0).round() / 10.0).into(),
    };
    scene
        .players()
        .map(position)
        .collect::<Vec<_>>()
        .into_iter()
        .for_each(|event| log(world, event));
}

pub(super) fn advance(world: &mut World, players: &mut QueryState<(&Id, &Intent)>) {
    let now = now(world);
    let silent =
        players.iter(world).filter(|(_, intent)| now.saturating_sub(intent.heard) >= ABSENT_AFTER);
    for player in silent.map(|(id, _)| *id).collect::<Vec<_>>() {
        let connected = world.resource::<Connections>().players().any(|id| id == player);
        match connected {
            true => items::spill(world, player, |kind, _| kind.essential),
            false => depart(world, player, true),
        }
    }
    if !world.resource::<Park>().0.is_empty() {
        let overdue = parked_players(world)
            .find(|(_, parked, _)| now.saturating_sub(parked.since) > KEPT_FOR);
        if let Some((_, parked, _)) = overdue {
            forget(world, parked.id);
        }
        // An entity that is parked again is a new one, so none is listed twice.
        let still = all_parked(world).map(|(entity, _)| entity).collect();
        world.insert_resource(Park(still));
    }
}
