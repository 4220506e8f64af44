//! The host, which owns all state and runs every rule.
//!
//! It depends only on its seed and its inputs: fixed ticks, one thread, seeded dice, no wall clock
//! and no iteration in hash order. So it can run faster than real time, and any failure replays.

mod calls;
mod connections;
mod director;
mod inputs;
mod invariants;
mod items;
mod leases;
mod physics;
mod readouts;
mod script;
mod snapshots;
mod staging;
mod stock;
mod uses;
mod vitals;

use std::sync::Arc;

use bevy::{ecs::schedule::ScheduleLabel, prelude::*};
use bevy_replicon::prelude::*;

pub use self::{
    script::Tally,
    staging::{Seed, Shift},
    uses::Completed,
    vitals::hurt,
};
use crate::{
    Content, Id, Scene,
    clock::{Clock, SEND_EVERY, TICK},
    content::Loaded,
    journal::{Entry, Journal},
    link::{Ending, Link},
    wire,
};

/// The schedule that is one tick of the game.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct HostTick;

/// The schedule that runs once when a stage has been set, before its first tick.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct StageOpened;

/// The parts of a [`HostTick`], in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Phase {
    /// Players move and handle items.
    Input,
    /// Leases are granted, turns advance, and then new claims are settled.
    Uses,
    Physics,
    /// Harm, the director and readouts. This and the next stop when the shift has ended.
    Shift,
    /// A game's own rules.
    Mechanics,
    /// Signals, objectives and the outcome follow from all that happened.
    Script,
}

pub struct Host {
    world: World,
}

#[derive(Resource, Default)]
struct NextId(u32);

impl Host {
    /// A host waiting in the level `lobby`. `rules` adds a game's own systems to [`HostTick`] and
    /// [`StageOpened`].
    pub fn new(content: Arc<Content>, lobby: usize, rules: impl Plugin) -> Self {
        let mut app = wire::app(Loaded(content), ServerPlugin::new(PostUpdate));
        app.world_mut().resource_mut::<NextState<ServerState>>().set(ServerState::Running);
        app.init_resource::<NextId>()
            .init_resource::<Journal>()
            .init_resource::<connections::Connections>()
            .init_resource::<leases::Claims>()
            .insert_resource(staging::Lobby(lobby))
            .configure_sets(
                HostTick,
                (
                    Phase::Input,
                    Phase::Uses,
                    Phase::Physics,
                    (Phase::Shift, Phase::Mechanics).chain().run_if(in_play),
                    Phase::Script,
                )
                    .chain(),
            )
            .add_systems(
                StageOpened,
                (
                    leases::open,
                    physics::open,
                    stock::open,
                    readouts::open,
                    director::open,
                    script::open,
                )
                    .chain(),
            )
            .add_systems(
                HostTick,
                (
                    inputs::apply.in_set(Phase::Input),
                    (
                        leases::advance,
                        uses::advance,
                        uses::follow_rules,
                        uses::press,
                        leases::settle,
                    )
                        .chain()
                        .in_set(Phase::Uses),
                    (stock::supply, physics::step).chain().in_set(Phase::Physics),
                    (vitals::advance, director::advance, readouts::advance)
                        .chain()
                        .in_set(Phase::Shift),
                    (script::advance, staging::conclude).chain().in_set(Phase::Script),
                ),
            )
            .add_plugins(rules);
        let mut world = wire::into_world(app);
        staging::open_lobby(&mut world);
        Self { world }
    }

    /// Takes a new connection. It becomes a player once it has introduced itself.
    pub fn admit(&mut self, link: Box<dyn Link>) {
        connections::admit(&mut self.world, link);
    }

    /// Call this 60 times for each second of game time.
    pub fn tick(&mut self) {
        let world = &mut self.world;
        world.resource_mut::<Clock>().0 += 1;
        world.resource_mut::<Time>().advance_by(TICK);
        world.resource_mut::<Time<Real>>().advance_by(TICK);
        connections::receive(world);
        world.run_schedule(HostTick);
        if world.resource::<Clock>().is_multiple_of(SEND_EVERY) {
            world.run_schedule(PreUpdate);
            world.run_schedule(PostUpdate);
            snapshots::send(world);
            world.clear_trackers();
        }
    }

    /// Takes the whole crew to a shift, cutting short any that is under way.
    pub fn start(&mut self, shift: Shift) {
        staging::open_shift(&mut self.world, shift);
    }

    pub fn return_to_lobby(&mut self) {
        staging::open_lobby(&mut self.world);
    }

    pub fn scene(&self) -> Scene<'_> {
        scene(&self.world)
    }

    /// The events since this was last called.
    pub fn take_entries(&mut self) -> Vec<Entry> {
        std::mem::take(&mut self.world.resource_mut::<Journal>().entries)
    }

    /// What is wrong with the state now. On a sound host, nothing ever is.
    pub fn violations(&self) -> Vec<String> {
        invariants::check(&self.world)
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        connections::close_all(&mut self.world, &Ending::HostLeft);
    }
}

/// The scene in a host's world, which always has one.
pub fn scene(world: &World) -> Scene<'_> {
    Scene::new(world).expect("a host opens its lobby as it is made")
}

fn in_play(stage: Single<&crate::stage::Stage>) -> bool {
    stage.ended.is_none()
}

fn spawn(world: &mut World, bundle: impl Bundle) -> Id {
    let mut next = world.resource_mut::<NextId>();
    next.0 += 1;
    let id = Id(next.0);
    world.spawn((id, Replicated, bundle));
    id
}

fn despawn(world: &mut World, id: Id) {
    if let Some(entity) = crate::id::ById::entity_of(world, id) {
        world.despawn(entity);
    }
}

fn now(world: &World) -> crate::clock::Tick {
    world.resource::<Clock>().0
}

/// The content and the index of the level on stage, for rules that change the world as they read them.
fn staged(world: &World) -> (Arc<Content>, usize) {
    (world.resource::<Loaded>().0.clone(), scene(world).stage.level.into())
}
