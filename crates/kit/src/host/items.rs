//! Moves items between their four states.

use bevy::prelude::*;

use super::{blows, despawn, invariants::Needed, now, photos, physics::Flight, scene, spawn, uses};
use crate::{
    Id, Scene,
    content::ItemKind,
    id::ById,
    input::Verb,
    item::{Item, ItemState, MAX_ITEMS, POCKETS, Spot},
    journal::{DIRECTOR, Event, log},
    offer::Refusal,
    photo::Pinned,
};

/// The room that a let-go item is given. It is less than a player's, so there is always some.
const CLEARANCE: f32 = 0.25;

pub(super) fn perform(world: &mut World, player: Id, verb: Verb) {
    let scene = scene(world);
    let (held, body) = (scene.hand(player), scene.body(player));
    match (verb, held) {
        (Verb::Photo(shot), _) => photos::shoot(world, player, shot),
        (Verb::Pin(on), _) => photos::pin(world, player, on),
        (Verb::Drop, Some(item)) => let_go(world, player, item, Vec3::ZERO),
        (Verb::Throw, Some(item)) => {
            let heft = scene.item_kind(item).map_or(1.0, |kind| kind.mass.max(1.0).powf(0.25));
            let speed = *scene.rules.throw_speed / heft;
            let velocity = body.look.direction() * speed + Vec3::Y + body.velocity;
            let_go(world, player, item, velocity);
            blows::throw(world, player, item, velocity);
        }
        (Verb::Swing(victim), _) => blows::swing(world, player, victim),
        (Verb::Slot(_), Some(item)) if !fits_pocket(&scene, item) => {
            uses::tell(world, player, Refusal::TooBig)
        }
        (Verb::Slot(pocket), _) if pocket < POCKETS => {
            let stowed = scene.pocket(player, pocket);
            if let Some(item) = held {
                set(world, item, ItemState::Inventory { by: player, pocket }, Some(player));
            }
            if let Some(item) = stowed {
                set(world, item, ItemState::Held { by: player }, Some(player));
            }
        }
        _ => {}
    }
}

fn fits_pocket(scene: &Scene, item: Id) -> bool {
    scene.item_kind(item).is_some_and(|kind| kind.fits_pocket)
}

pub(super) fn take(world: &mut World, player: Id, item: Id) {
    empty_hand(world, player);
    set(world, item, ItemState::Held { by: player }, Some(player));
}

/// What was there goes to a free pocket, or else falls.
pub(super) fn empty_hand(world: &mut World, player: Id) {
    let scene = scene(world);
    if let Some(held) = scene.hand(player) {
        let free = (0..POCKETS).find(|pocket| scene.pocket(player, *pocket).is_none());
        match free.filter(|_| fits_pocket(&scene, held)) {
            Some(pocket) => {
                set(world, held, ItemState::Inventory { by: player, pocket }, Some(player))
            }
            None => let_go(world, player, held, Vec3::ZERO),
        }
    }
}

/// Puts the item in hand on a surface, as near as can be to where the player looks.
pub(super) fn place(world: &mut World, player: Id, surface: Id) {
    let scene = scene(world);
    let body = scene.body(player);
    let spot = (|| {
        let (item, thing) = (scene.hand(player)?, scene.thing(surface)?);
        if thing.socket.is_some() {
            return Some((item, on_thing(&scene, surface, scene.item_kind(item)?, Vec2::ZERO)?));
        }
        let (top, size) =
            (thing.on_surface(body.eye(), 0.0)?, scene.item_kind(item)?.model.half_size);
        let ray = Ray3d::new(body.eye(), Dir3::new(body.look.direction()).ok()?);
        let aimed = ray.plane_intersection_point(top, InfinitePlane3d::new(Vec3::Y)).unwrap_or(top);
        let at = thing.on_surface(aimed, size.min_element())? + Vec3::Y * size.y;
        Some((item, Spot { at, turned: Quat::from_rotation_y(body.look.yaw), tick: scene.now }))
    })();
    if let Some((item, spot)) = spot {
        set(world, item, ItemState::OnSurface(spot), Some(player));
    }
}

/// Squarely on a thing's surface, `offset` from its middle as the thing faces.
fn on_thing(scene: &Scene, thing: Id, kind: &ItemKind, offset: Vec2) -> Option<Spot> {
    let thing = scene.thing(thing)?;
    let wanted = thing.block.centre + thing.block.rotation * Vec3::new(offset.x, 0.0, offset.y);
    let at = thing.on_surface(wanted, 0.0)? + Vec3::Y * kind.model.half_size.y;
    Some(Spot { at, turned: thing.block.rotation, tick: scene.now })
}

/// Makes a new item on a thing, `offset` from the middle of its surface. None if it has no surface.
pub fn put_item(world: &mut World, kind: u16, thing: Id, offset: Vec2) -> Option<Id> {
    let scene = scene(world);
    let spot = on_thing(&scene, thing, scene.content.items.get(usize::from(kind))?, offset)?;
    Some(create(world, kind, ItemState::OnSurface(spot), None))
}

/// Takes an item out of the game, wherever it is.
pub fn remove_item(world: &mut World, item: Id) {
    if world.of::<Item>(item).is_some() {
        destroy(world, item, None);
    }
}

/// Drops those of a player's items that `wanted` picks, given their kind and whether they are in hand.
pub(super) fn spill(world: &mut World, player: Id, wanted: impl Fn(&ItemKind, bool) -> bool) {
    let scene = scene(world);
    let picked = scene.items().filter(|(id, item)| {
        item.state.owner() == Some(player)
            && scene
                .item_kind(*id)
                .is_some_and(|kind| wanted(kind, matches!(item.state, ItemState::Held { .. })))
    });
    let (items, feet): (Vec<_>, _) = (picked.map(|(id, _)| id).collect(), scene.body(player).feet);
    for (item, place) in items.into_iter().zip(1u8..) {
        let spot = Spot {
            at: feet + Vec3::Y * 0.35 * f32::from(place),
            turned: Quat::IDENTITY,
            tick: now(world),
        };
        set(world, item, ItemState::World(spot), Some(player));
    }
}

pub(super) fn consume(world: &mut World, player: Id) {
    if let Some(item) = scene(world).hand(player) {
        destroy(world, item, Some(player));
    }
}

pub(super) fn destroy(world: &mut World, item: Id, by: Option<Id>) {
    log_item(world, item, "consumed", by);
    world.resource_mut::<Needed>().0.remove(&item);
    despawn(world, item);
}

/// Makes a new item fall in front of a player.
pub(super) fn produce(world: &mut World, player: Id, kind: u16) {
    let state = ItemState::World(in_front(&scene(world), player));
    create(world, kind, state, Some(player));
}

pub(super) fn create(world: &mut World, kind: u16, state: ItemState, by: Option<Id>) -> Id {
    let items = || scene(world).items();
    let is_spare =
        |(_, item): &(Id, &Item)| item.kind == kind && matches!(item.state, ItemState::World(_));
    let oldest = items().nth(MAX_ITEMS - 1).and_then(|_| items().find(is_spare));
    if let Some((oldest, _)) = oldest {
        destroy(world, oldest, None);
    }
    let item = spawn(world, Item { kind, state });
    if scene(world).item_kind(item).is_some_and(|kind| kind.essential) {
        world.resource_mut::<Needed>().0.insert(item);
    }
    set(world, item, state, by);
    item
}

fn let_go(world: &mut World, player: Id, item: Id, velocity: Vec3) {
    set(world, item, ItemState::World(in_front(&scene(world), player)), Some(player));
    launch(world, item, velocity);
}

/// Gives an item that has just been let go its velocity.
pub(super) fn launch(world: &mut World, item: Id, velocity: Vec3) {
    if let Some(mut flight) = world.of_mut::<Flight>(item) {
        (flight.velocity, flight.spin) = (velocity, Vec3::Y.cross(velocity));
    }
}

/// At arm's length, or as near as a wall allows.
fn in_front(scene: &Scene, player: Id) -> Spot {
    let body = scene.body(player);
    let chest = body.eye() - Vec3::Y * 0.2;
    let at =
        scene.level.space.roll(chest, chest + body.look.direction() * 0.5, CLEARANCE, &|door| {
            scene.is_shut(door)
        });
    Spot { at, turned: Quat::from_rotation_y(body.look.yaw), tick: scene.now }
}

/// The one place where an item changes state. With nobody to have done it, the director did.
pub(super) fn set(world: &mut World, item: Id, state: ItemState, by: Option<Id>) {
    if let Some(mut own) = world.of_mut::<Item>(item) {
        own.state = state;
    }
    world.set(item, Pinned(None));
    if let Some(mut flight) = world.of_mut::<Flight>(item) {
        let safe = if let ItemState::OnSurface(spot) = state { Some(spot.at) } else { flight.safe };
        *flight = Flight { safe, ..default() };
    }
    if let Some(spot) = state.spot() {
        world.set(item, Transform::from(spot));
    }
    log_item(world, item, state.name(), by);
}

fn log_item(world: &mut World, thing: Id, state: &'static str, by: Option<Id>) {
    let scene = scene(world);
    let by = by.map_or(DIRECTOR, |player| scene.name(player)).into();
    log(world, Event::Item { thing, by, state, name: scene.name(thing).into() });
}
