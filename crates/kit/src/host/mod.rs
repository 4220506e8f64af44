//! The host, which owns all state and runs every rule.
//!
//! It depends only on its seed and its inputs: fixed ticks, one thread, seeded dice, no wall clock
//! and no iteration in hash order. So it can run faster than real time, and any failure replays.

pub(crate) mod agreement;
mod blows;
mod calls;
mod checkpoints;
mod connections;
mod director;
mod idling;
mod in_step;
mod inputs;
mod invariants;
mod items;
mod keepsakes;
mod leases;
mod lull;
mod noise;
mod npcs;
mod photos;
mod physics;
mod pictures;
mod ration;
mod readouts;
mod roll;
mod script;
mod snapshots;
mod staging;
mod stock;
mod talk;
mod uses;
mod vitals;
mod writings;

use std::sync::Arc;

use bevy::{app::Plugins, ecs::schedule::ScheduleLabel, prelude::*};
use bevy_replicon::prelude::*;

use self::connections::Connections;
pub use self::{
    agreement::Agreement,
    items::{put_item, remove_item},
    noise::make_noise,
    npcs::{summon, throwing_point},
    physics::shove,
    roll::Admission,
    script::Tally,
    staging::{Seed, Shift},
    uses::Completed,
    vitals::hurt,
    writings::{announce, label, write},
};
pub use crate::journal::report_mut;
use crate::{
    Content, Id, Scene,
    clock::{Clock, SEND_EVERY, TICK, Tick},
    content::Loaded,
    item::Item,
    journal::{Entry, Journal},
    link::{Bytes, Ending, Lane, Link},
    player::Player,
    save::{Checkpoint, RegisterState, ResumeError},
    wire,
};

/// The schedule that is one tick of the game.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct HostTick;

/// The schedule that runs once when a stage has been set, before its first tick.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct StageOpened;

/// The schedule that runs once when a shift is won or lost, before its report is published.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct StageEnded;

/// The parts of a [`HostTick`], in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Phase {
    /// Players move and handle items.
    Input,
    /// Leases are granted, turns advance, and then new claims are settled.
    Uses,
    /// Items are supplied, and loose ones fall and fly.
    Physics,
    /// NPCs, harm, the director and readouts. This and the next stop when the shift has ended.
    Shift,
    /// A game's own rules.
    Mechanics,
    /// Signals, objectives and the outcome follow from all that happened.
    Script,
}

/// The one true game, in a Bevy world of its own. Dropping it ends every link.
#[derive(Resource)]
pub struct Host {
    world: World,
    /// Counts calls of `tick`, also while the game's clock stands still.
    age: Tick,
    paused: bool,
}

#[derive(Resource, Default)]
struct NextId(u32);

impl Host {
    /// A host waiting in the level `lobby`. `rules` are plugins that add a game's own systems to
    /// [`HostTick`] and [`StageOpened`], or `()` for none.
    ///
    /// # Panics
    ///
    /// If `lobby` is not an index into [`Content::levels`].
    pub fn new<M>(content: Arc<Content>, lobby: usize, rules: impl Plugins<M>) -> Self {
        let mut app = wire::app(Loaded(content), ServerPlugin::new(PostUpdate));
        app.world_mut().resource_mut::<NextState<ServerState>>().set(ServerState::Running);
        app.init_resource::<NextId>()
            .init_resource::<Journal>()
            .init_resource::<Connections>()
            .init_resource::<snapshots::Past>()
            .init_resource::<pictures::Pictures>()
            .init_resource::<invariants::Needed>()
            .init_resource::<keepsakes::Keepsakes>()
            .init_resource::<leases::Claims>()
            .init_resource::<noise::Noises>()
            .init_resource::<talk::Chat>()
            .init_resource::<Admission>()
            .init_resource::<roll::Park>()
            .add_observer(roll::note_parked)
            .add_plugins(secrets)
            .init_schedule(StageEnded)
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
                    invariants::take_stock,
                    leases::open,
                    physics::open,
                    stock::open,
                    readouts::open,
                    director::open,
                    npcs::open,
                    script::open,
                )
                    .chain(),
            )
            .add_systems(
                HostTick,
                (
                    (inputs::apply, roll::advance, idling::advance).chain().in_set(Phase::Input),
                    (
                        leases::advance,
                        uses::advance,
                        uses::follow_rules,
                        uses::press,
                        leases::settle,
                    )
                        .chain()
                        .in_set(Phase::Uses),
                    (photos::advance, stock::supply, physics::step).chain().in_set(Phase::Physics),
                    (
                        blows::follow_throws,
                        noise::gather,
                        npcs::man,
                        npcs::advance,
                        vitals::advance,
                        director::advance,
                        readouts::advance,
                        roll::log_positions,
                    )
                        .chain()
                        .in_set(Phase::Shift),
                    (script::advance, staging::conclude).chain().in_set(Phase::Script),
                ),
            )
            .add_plugins(rules);
        let mut world = wire::into_world(app);
        staging::open_lobby(&mut world);
        Self { world, age: 0, paused: false }
    }

    /// A host that goes on from a checkpoint, with its players waiting for their connections.
    pub fn resume<M>(
        content: Arc<Content>,
        lobby: usize,
        rules: impl Plugins<M>,
        checkpoint: &Checkpoint,
    ) -> Result<Self, ResumeError> {
        let mut host = Self::new(content, lobby, rules);
        checkpoints::put_back(&mut host.world, checkpoint)?;
        Ok(host)
    }

    /// All that is [registered](RegisterState) as saved, as it stands now. Pictures are apart, in
    /// the [album](Self::album).
    pub fn checkpoint(&self) -> Checkpoint {
        checkpoints::take(&self.world)
    }

    /// Takes a new connection. It becomes a player once it has introduced itself.
    pub fn admit(&mut self, link: Box<dyn Link>) {
        self.connections().admit(link);
    }

    /// Call this 60 times for each second of game time.
    pub fn tick(&mut self) {
        let world = &mut self.world;
        self.age += 1;
        world.resource_mut::<Time>().advance_by(TICK);
        world.resource_mut::<Time<Real>>().advance_by(TICK);
        connections::receive(world);
        let is_running = !self.paused && !roll::is_waiting(world);
        talk::relay(world, is_running);
        if is_running {
            world.resource_mut::<Clock>().0 += 1;
            world.run_schedule(HostTick);
        }
        if world.remove_resource::<snapshots::Urgent>().is_some()
            || self.age.is_multiple_of(SEND_EVERY)
        {
            world.run_schedule(PreUpdate);
            world.run_schedule(PostUpdate);
            snapshots::send(world);
            world.clear_trackers();
        }
        pictures::send(world, self.age.is_multiple_of(SEND_EVERY));
    }

    /// Takes the whole crew to a shift, cutting short any that is under way.
    pub fn start(&mut self, shift: Shift) {
        staging::open_shift(&mut self.world, shift);
    }

    /// Abandons any shift that is under way. After one that ends, the host does this by itself.
    pub fn return_to_lobby(&mut self) {
        staging::open_lobby(&mut self.world);
    }

    /// Stops the game's clock. Connections are still served.
    pub fn pause(&mut self) {
        self.paused = true;
    }

    /// Sends a player away, and lets their key in no more.
    pub fn remove(&mut self, player: Id) {
        connections::cut(&mut self.world, player, Ending::Removed);
        roll::remove(&mut self.world, player);
    }

    /// Ends every connection, and leaves the state as it is.
    pub fn close(&mut self, why: &Ending) {
        self.connections()
            .all
            .drain(..)
            .for_each(|mut connection| connection.link.close(why.clone()));
    }

    /// Sends something of the game's own to a player, which the kit does not read.
    pub fn send_note(&mut self, player: Id, note: Bytes) {
        if let Some(connection) = self.connections().of(player) {
            connection.outbox.put(Lane::Reliable, &wire::ToClient::Note(note));
        }
    }

    /// What players have [sent](crate::Client::send_note) since this was last called, each with its
    /// sender.
    pub fn take_notes(&mut self) -> Vec<(Id, Bytes)> {
        std::mem::take(&mut self.connections().notes)
    }

    fn connections(&mut self) -> &mut Connections {
        self.world.resource_mut::<Connections>().into_inner()
    }

    /// The game as it really is, secrets and all.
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

    /// For reading a game's own resources.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// For changing the game between ticks, with functions such as [`hurt`] and [`put_item`].
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.close(&Ending::HostLeft);
    }
}

/// The state that only the host has. Its names are part of the save format.
fn secrets(app: &mut App) {
    app.register_required_components::<Player, inputs::Intent>()
        .register_required_components::<Player, idling::Stillness>()
        .register_required_components::<Player, vitals::Harm>()
        .register_required_components::<Item, physics::Flight>()
        .saved::<roll::Owner>("owner")
        .saved::<roll::Parked>("parked")
        .saved::<vitals::Harm>("harm")
        .saved::<physics::Flight>("flight")
        .saved::<leases::HolderName>("holder_name")
        .saved::<uses::TurnedBy>("turned_by")
        .saved::<blows::Thrown>("thrown")
        .saved_resource::<npcs::Minds>("minds")
        .saved_resource::<npcs::Manning>("manning")
        .saved_resource::<Admission>("admission")
        .saved_resource::<Journal>("report")
        .saved_resource::<keepsakes::Keepsakes>("keepsakes")
        .saved_resource::<Tally>("tally")
        .saved_resource::<script::Remembered>("remembered")
        .saved_resource::<leases::Draw>("lease_dice")
        .saved_resource::<stock::Supplies>("supplies")
        .saved_resource::<director::Directing>("director")
        .saved_resource::<readouts::Secrets>("readouts");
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
