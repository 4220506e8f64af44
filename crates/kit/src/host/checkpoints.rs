//! Takes a checkpoint of a host's world, and puts one back.

use bevy::prelude::*;
use bevy_replicon::prelude::Replicated;

use super::{
    NextId, Seed, Shift, StageOpened, inputs::Intent, physics::Flight, roll::Parked, scene, staging,
};
use crate::{
    Id,
    clock::Clock,
    content::Loaded,
    id::{ById, Index},
    item::{Item, ItemState, Spot},
    journal::{Event, Journal, log},
    level::on_floor,
    mirror::{MAX_ENTITIES, is_overcrowded},
    movement::Body,
    npc::Npc,
    player::Player,
    save::{Checkpoint, Legend, Registry, ResumeError},
    vet::vet,
};

/// Ids to skip on resuming. A host that was killed gave some out after its last checkpoint.
const IDS_MAYBE_GIVEN: u32 = 10_000;

pub(super) fn take(world: &World) -> Checkpoint {
    let (scene, registry) = (scene(world), world.resource::<Registry>());
    let present = world.resource::<Index>().iter().map(|(id, entity)| (*id, *entity));
    Checkpoint {
        pack: scene.content.pack.clone(),
        level: scene.level.id.clone(),
        difficulty: scene.stage.difficulty,
        seconds: scene.seconds(),
        seed: world.resource::<Seed>().0,
        tick: scene.now,
        stage: scene.stage_id,
        last_id: Id(world.resource::<NextId>().0),
        legend: Legend::of(&scene),
        resources: registry.save_resources(world),
        entities: (present.chain(super::roll::parked(world)))
            .map(|(id, entity)| (id, registry.save_entity(world, entity)))
            .collect(),
    }
}

/// Opens the level afresh, so that whatever is new in it gets its usual start, and lays the saved state over that.
pub(super) fn put_back(world: &mut World, saved: &Checkpoint) -> Result<(), ResumeError> {
    let content = world.resource::<Loaded>().0.clone();
    if saved.entities.len() > MAX_ENTITIES
        || vet(&(saved.tick, saved.stage, saved.last_id, &saved.pack, &saved.level)).is_err()
    {
        return Err(ResumeError::Unfit);
    }
    if let Some(pack) = saved
        .pack
        .as_ref()
        .filter(|_| saved.pack != content.pack && saved.legend.digest != content.digest)
    {
        return Err(ResumeError::MissingPack(pack.clone()));
    }
    let level = content
        .level(&saved.level)
        .ok_or_else(|| ResumeError::MissingLevel(saved.level.clone()))?;
    let same_things =
        content.levels[level].things.iter().map(|thing| &thing.key).eq(&saved.legend.things);
    let unused = saved.last_id.0.saturating_add(IDS_MAYBE_GIVEN);
    world.insert_resource(Clock(saved.tick));
    world.insert_resource(NextId(if same_things {
        saved.stage.0.saturating_sub(1)
    } else {
        unused
    }));
    staging::set_stage(world, Shift { level, difficulty: saved.difficulty, seed: saved.seed });
    world.run_schedule(StageOpened);
    world.insert_resource(NextId(unused.max(world.resource::<NextId>().0)));

    let (registry, mut remap) =
        (world.resource::<Registry>().clone(), saved.legend.remap(saved.stage, &scene(world)));
    for (&then, record) in &saved.entities {
        let Some(id) = remap.id(then) else { continue };
        remap.owner = then;
        let fixed = world.entity_of(id);
        let entity = fixed.unwrap_or_else(|| world.spawn_empty().id());
        let whole = registry.restore_entity(world, entity, record, &remap)?;
        if fixed.is_none() && !whole {
            world.despawn(entity);
        } else if fixed.is_none() && !world.entity(entity).contains::<Parked>() {
            world.entity_mut(entity).insert((id, Replicated));
        }
    }
    registry.restore_resources(world, &saved.resources, &remap)?;
    if is_overcrowded(world) {
        return Err(ResumeError::Unfit);
    }
    world.resource_mut::<Journal>().entries.clear();
    log(world, Event::Resumed);
    world.query::<&mut Intent>().iter_mut(world).for_each(|mut intent| intent.heard = saved.tick);
    if !remap.is_same {
        rescue(world);
        super::photos::rehang(world);
    }
    super::npcs::resume(world);
    super::physics::resume(world);
    super::invariants::take_stock(world);
    Ok(())
}

/// Brings back to the entrance whoever and whatever a changed floor plan has left in a wall or outside.
fn rescue(world: &mut World) {
    let (content, level) = super::staged(world);
    let (level, now) = (&content.levels[level], super::now(world));
    let is_lost = |at: Vec3| level.room_at(at).is_none() || level.space.is_solid(at, &|_| true);
    for (player, mut body) in world.query::<(&Player, &mut Body)>().iter_mut(world) {
        if is_lost(body.feet + Vec3::Y * 0.3) {
            body.feet = level.arrival(player.seat);
        }
    }
    for (npc, mut body) in world.query::<(&Npc, &mut Body)>().iter_mut(world) {
        if !level.is_open_ground(body.feet.xz(), |_| false) {
            body.feet = on_floor(level.posts[usize::from(npc.post)].points[0]);
        }
    }
    for (mut item, mut transform, mut flight) in
        world.query::<(&mut Item, &mut Transform, &mut Flight)>().iter_mut(world)
    {
        flight.safe.take_if(|safe| is_lost(*safe));
        if item.state.spot().is_some() && is_lost(transform.translation) {
            let spot = Spot { at: level.arrival(0) + Vec3::Y, turned: Quat::IDENTITY, tick: now };
            (item.state, *transform) = (ItemState::World(spot), spot.into());
        }
    }
}
