//! A read-only look at the game, the same on the host and on a client.

use bevy::prelude::*;

use crate::{
    Content, Id,
    clock::{Clock, Tick, seconds},
    condition::{Condition, Fact, Number},
    content::{ItemKind, Loaded, Rules},
    id::Index,
    item::{Item, ItemState},
    journal::DIRECTOR,
    lease::{Holder, Lease},
    level::{Block, Door, Level, Objective, Thing},
    movement::Body,
    npc::Npc,
    player::{Idle, Player, Vitals},
    stage::{Flags, Hazard, Meters, Signals, Stage, Steps},
    turn::{Deed, Turn},
    writing::Label,
};

/// The entity that holds the [`Stage`].
#[derive(Resource, Clone, Copy)]
pub(crate) struct OnStage(pub Entity);

/// Answers every question about the game at one moment. It only borrows, so make a new one on each
/// tick. Asked about an id that does not exist, it gives None or a default.
#[derive(Clone, Copy)]
pub struct Scene<'w> {
    world: &'w World,
    index: &'w Index,
    /// All that is loaded, the other levels too.
    pub content: &'w Content,
    /// The plan of what is on stage.
    pub level: &'w Level,
    /// That level's speeds, reaches and timings.
    pub rules: &'w Rules,
    /// The difficulty, and when this visit to the level began and ended.
    pub stage: &'w Stage,
    /// It is new with each visit, so a change in it means that every thing and item is new.
    pub stage_id: Id,
    /// The [`Clock`]. A client's runs ahead of the host's by the link's delay.
    pub now: Tick,
}

impl<'w> Scene<'w> {
    /// None on a client that has not yet been sent a stage.
    pub fn new(world: &'w World) -> Option<Self> {
        let entity = world.get_resource::<OnStage>()?.0;
        let (stage, content) = (world.get::<Stage>(entity)?, &world.resource::<Loaded>().0);
        let level = content.levels.get(usize::from(stage.level))?;
        Some(Self {
            world,
            index: world.resource(),
            content,
            level,
            rules: &level.rules,
            stage,
            stage_id: *world.get(entity)?,
            now: world.resource::<Clock>().0,
        })
    }

    /// A component of a player, an item, a thing or the stage.
    pub fn get<C: Component>(&self, id: Id) -> Option<&'w C> {
        self.world.get(*self.index.get(&id)?)
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = Id> + use<'w> {
        self.index.keys().copied()
    }

    /// Everything with this component that is not fixed in the level, in id order.
    pub(crate) fn loose<C: Component>(&self) -> impl Iterator<Item = (Id, &'w C)> + use<'w, C> {
        let (world, after) = (self.world, self.thing_id(self.level.things.len()));
        (self.index.range(..self.stage_id).chain(self.index.range(after..)))
            .filter_map(move |(id, entity)| Some((*id, world.get(*entity)?)))
    }

    /// In id order. One whose link has just broken is still among them.
    pub fn players(&self) -> impl Iterator<Item = (Id, &'w Player)> + use<'w> {
        self.loose()
    }

    /// In id order, wherever they are: lying, held or pocketed.
    pub fn items(&self) -> impl Iterator<Item = (Id, &'w Item)> + use<'w> {
        self.loose()
    }

    /// In the level's order, doors too.
    pub fn things(&self) -> impl Iterator<Item = (Id, &'w Thing)> + use<'w> {
        (self.thing_id(0).0..).map(Id).zip(&self.level.things)
    }

    /// The id, on this stage, of the thing at this index of [`Level::things`].
    pub fn thing_id(&self, index: usize) -> Id {
        Id(self.stage_id.0.saturating_add(1 + index as u32))
    }

    /// The thing to which content gives this `id`, on this stage.
    pub fn thing_called(&self, id: &str) -> Option<Id> {
        Some(self.thing_id(self.level.thing(id)?))
    }

    /// The way back from [`thing_id`](Self::thing_id). None for a player, an item or an NPC.
    pub fn thing_index(&self, id: Id) -> Option<usize> {
        Some(id.0.checked_sub(self.thing_id(0).0)? as usize)
            .filter(|i| *i < self.level.things.len())
    }

    /// What content says of a thing. None for any other id.
    pub fn thing(&self, id: Id) -> Option<&'w Thing> {
        Some(&self.level.things[self.thing_index(id)?])
    }

    /// What content says of an item. None for any other id.
    pub fn item_kind(&self, id: Id) -> Option<&'w ItemKind> {
        self.content.items.get(usize::from(self.get::<Item>(id)?.kind))
    }

    /// What players call a thing, an item, a player or an NPC. A [`Label`] comes first.
    pub fn name(&self, id: Id) -> &'w str {
        (self.get::<Label>(id).map(|label| &label.0))
            .or(self.thing(id).map(|thing| &thing.name))
            .or(self.item_kind(id).map(|kind| &kind.name))
            .or(self.get::<Player>(id).map(|player| &player.name))
            .or(self.npc_kind(id).map(|kind| &kind.name))
            .map_or("", String::as_str)
    }

    /// As the log gives it.
    pub fn holder_name(&self, holder: Holder) -> &'w str {
        match holder {
            Holder::Player(id) | Holder::Npc(id) => self.name(id),
            Holder::Director => DIRECTOR,
        }
    }

    /// A thing's yes-or-no state. All are clear for anything else.
    pub fn flags(&self, id: Id) -> Flags {
        self.get(id).copied().unwrap_or_default()
    }

    /// Who may change a thing, an item or a downed player now.
    pub fn lease(&self, id: Id) -> Lease {
        self.get(id).copied().unwrap_or_default()
    }

    /// As the host last said. [`Client::turn`](crate::Client::turn) also shows a use that is not
    /// yet confirmed.
    pub fn turn(&self, id: Id) -> Turn {
        self.get(id).copied().unwrap_or_default()
    }

    /// Where a player or an NPC stands and looks.
    pub fn body(&self, player: Id) -> Body {
        self.get(player).copied().unwrap_or_default()
    }

    /// Whether a player or an NPC is on their feet.
    pub fn is_standing(&self, id: Id) -> bool {
        match self.get::<Vitals>(id) {
            Some(vitals) => vitals.is_standing(),
            None => self.get::<Npc>(id).is_some_and(Npc::is_standing),
        }
    }

    /// The item that a player holds.
    pub fn hand(&self, player: Id) -> Option<Id> {
        self.item_in(ItemState::Held { by: player })
    }

    /// The item in one of a player's pockets, counted from 0.
    pub fn pocket(&self, player: Id, pocket: u8) -> Option<Id> {
        self.item_in(ItemState::Inventory { by: player, pocket })
    }

    /// The item that lies in a socket.
    pub fn socketed(&self, socket: Id) -> Option<Id> {
        let thing = self.thing(socket)?;
        let middle = thing.on_surface(thing.block.centre, 0.0)?;
        let is_in = |(id, item): &(Id, &Item)| match (item.state, self.item_kind(*id)) {
            (ItemState::OnSurface(spot), Some(kind)) => {
                (spot.at - Vec3::Y * kind.model.half_size.y).distance(middle) < 0.01
            }
            _ => false,
        };
        self.items().find(is_in).map(|(id, _)| id)
    }

    fn item_in(&self, state: ItemState) -> Option<Id> {
        self.items().find(|(_, item)| item.state == state).map(|(id, _)| id)
    }

    /// How many [`players`](Self::players) there are, bots and the downed too.
    pub fn crew(&self) -> usize {
        self.players().count()
    }

    /// The players who are at their controls.
    pub fn active(&self) -> impl Iterator<Item = Id> + use<'w> {
        self.loose::<Idle>().filter(|(_, idle)| !idle.0).map(|(id, _)| id)
    }

    /// Whether nobody else is there to take the other half of a job for two.
    pub fn is_alone(&self, player: Id) -> bool {
        self.active().all(|other| other == player)
    }

    /// Since the stage began, stopping at its end.
    pub fn seconds(&self) -> f32 {
        let end = self.stage.ended.map_or(self.now, |(_, tick)| tick);
        seconds(end.saturating_sub(self.stage.started))
    }

    /// The things that the director can break and that are broken.
    pub fn faults(&self) -> impl Iterator<Item = (Id, &'w Thing)> + use<'w> {
        let scene = *self;
        self.things()
            .filter(move |(id, thing)| thing.fault.is_some() && scene.flags(*id).has(Flags::BROKEN))
    }

    /// The value of the signal at this index of [`Script::signals`](crate::level::Script::signals).
    pub fn signal(&self, index: usize) -> bool {
        self.get::<Signals>(self.stage_id)
            .is_some_and(|signals| signals.0.get(index) == Some(&true))
    }

    /// Rounded down. [`Level::meter`] gives the index.
    pub fn meter(&self, index: usize) -> i32 {
        self.get::<Meters>(self.stage_id)
            .and_then(|meters| meters.0.get(index).copied())
            .unwrap_or(0)
    }

    /// From 0 to 100.
    pub fn hazard(&self, room: usize) -> u8 {
        self.get::<Hazard>(self.stage_id)
            .and_then(|hazard| hazard.0.get(room).copied())
            .unwrap_or(0)
    }

    /// How far the readout at this index of [`Script::readouts`](crate::level::Script::readouts)
    /// has come.
    pub fn stepped(&self, readout: usize) -> crate::stage::Stepped {
        self.get::<Steps>(self.stage_id)
            .and_then(|steps| steps.0.get(readout).copied())
            .unwrap_or_default()
    }

    /// Whether one term of a condition is so now.
    pub fn fact(&self, fact: Fact) -> bool {
        match fact {
            Fact::Flag { thing, flag } => self.flags(self.thing_id(thing)).has(flag),
            Fact::Signal(signal) => self.signal(signal),
            Fact::Compare { number, relation, to } => {
                let value = match number {
                    Number::Crew => self.crew() as f32,
                    Number::Active => self.active().count() as f32,
                    Number::Seconds => self.seconds().floor(),
                    Number::Faults => self.faults().count() as f32,
                    Number::Meter(meter) => self.meter(meter) as f32,
                    Number::Health(post) => self.post_health(post),
                };
                relation.holds(value, to)
            }
        }
    }

    /// A condition's value now. A timed part counts as the plain condition inside it.
    pub fn holds(&self, condition: &Condition) -> bool {
        condition.holds(&|fact| self.fact(fact))
    }

    /// The objectives that can be worked on now, with their indices.
    pub fn open_objectives(&self) -> impl Iterator<Item = (usize, &'w Objective)> + use<'w> {
        let scene = *self;
        (self.level.script.objectives.iter().enumerate()).filter(move |(_, objective)| {
            !scene.signal(objective.signal) && scene.holds(&objective.when)
        })
    }

    /// Whether the door that is thing number `index` is solid at `tick`. A door's turn says when it
    /// will finish, so a client knows this for the ticks that it predicts.
    pub(crate) fn is_shut_at(&self, index: usize, tick: Tick) -> bool {
        let id = self.thing_id(index);
        let flags = match self.turn(id) {
            turn @ Turn::Turning(run) if turn.has_arrived(tick) => match run.deed {
                Deed::Action(action) => (self.level.things[index].actions.get(usize::from(action)))
                    .map_or(self.flags(id), |action| action.then.apply(self.flags(id))),
                _ => self.flags(id),
            },
            _ => self.flags(id),
        };
        !flags.has(Flags::ON)
    }

    /// Whether the door that is thing number `index` is solid now.
    pub fn is_shut(&self, index: usize) -> bool {
        self.is_shut_at(index, self.now)
    }

    /// The thing that shuts a doorway now. None for an arch, or a door that is open.
    pub fn shut_by(&self, doorway: &Door) -> Option<usize> {
        doorway.thing.filter(|thing| self.is_shut(*thing))
    }

    /// The space that a thing, a player or an item takes up. None for an item that is carried.
    pub fn block(&self, id: Id) -> Option<Block> {
        if let Some(thing) = self.thing(id) {
            return Some(thing.door.map_or(thing.block, |door| self.level.doors[door].block()));
        }
        if let Some(item) = self.get::<Item>(id) {
            let at = item.state.spot().and(self.get::<Transform>(id))?;
            let half_size = self.item_kind(id)?.model.half_size;
            return Some(Block { centre: at.translation, half_size, rotation: at.rotation });
        }
        let half_size =
            if self.is_standing(id) { Vec3::new(0.3, 0.9, 0.3) } else { Vec3::new(0.5, 0.3, 0.5) };
        let feet = self.get::<Body>(id)?.feet;
        Some(Block { centre: feet + Vec3::Y * half_size.y, half_size, rotation: Quat::IDENTITY })
    }

    /// Where something is. A carried item is with its owner.
    pub fn position(&self, id: Id) -> Option<Vec3> {
        match self.get::<Item>(id).and_then(|item| item.state.owner()) {
            Some(owner) => Some(self.body(owner).feet + Vec3::Y),
            None => Some(self.block(id)?.centre),
        }
    }

    /// Index into [`Level::rooms`]. A door is in the room that its front faces.
    pub fn room_of(&self, id: Id) -> Option<usize> {
        match self.thing(id) {
            Some(thing) => Some(thing.placed.room),
            None => self.level.room_at(self.position(id)?),
        }
    }

    /// What players call the room that something is in, or nothing.
    pub fn room_name(&self, id: Id) -> &'w str {
        self.room_of(id).map_or("", |room| &self.level.rooms[room].name)
    }

    /// Whether no wall or shut door lies between two points. `except` is a door to see through.
    pub fn is_clear(&self, from: Vec3, to: Vec3, except: Option<usize>) -> bool {
        let shut = |door| Some(door) != except && self.is_shut(door);
        let (direction, distance) = (to - from).normalize_and_length();
        self.level.space.sight(from, direction, distance, &shut).is_none()
    }

    /// Whether `player` has a line of sight to `target`, whichever way they face.
    pub fn sees(&self, player: Id, target: Id) -> bool {
        let (Some(block), eye) = (self.block(target), self.body(player).eye()) else {
            return false;
        };
        match self.pin(target) {
            // It may lie within the doorway of a thin door, and its back is to whatever holds it.
            Some(pin) => {
                block.local(eye).y > 0.0
                    && self.is_clear(eye, block.centre, pin.on.and_then(|on| self.thing_index(on)))
            }
            None => self.is_clear(eye, block.centre, self.thing_index(target)),
        }
    }
}

pub(crate) fn remember_stage(added: On<Add, Stage>, mut commands: Commands) {
    commands.insert_resource(OnStage(added.entity));
}
