//! A level as the game uses it: a floor plan with everything derived and every name resolved.
//!
//! A level never changes. What changes in play is in [`stage`](crate::stage). On the plan, X is
//! east and Z is south, and every floor is at height 0.

mod block;
mod build;
mod floor_plan;
mod footing;
mod kind;
mod layout;
mod paths;
mod post;
mod prospects;
mod script;
mod space;
mod spoilers;
mod thing;
mod way;
mod wiring;

use std::{collections::BTreeMap, sync::Arc};

use bevy::prelude::*;

pub use self::{
    block::Block,
    floor_plan::{DOOR_HEIGHT, DOOR_WIDTH, Door, Finish, Room, WALL},
    paths::{Paths, Route},
    post::{MAX_NPCS, Post},
    script::{
        Amounts, Cue, Director, Draw, FaultKind, Gauge, Meter, Objective, Puzzle, Readout, Script,
        Signal, Source, Trigger,
    },
    space::Space,
    thing::{Action, Change, Fault, Manner, Need, Thing},
    way::{Corner, Way, on_floor},
};
pub(crate) use self::{build::compile, prospects::Prospects, space::Solid};
use crate::content::{Content, Difficulty, Mechanic, Model, Rules, Scaled};

/// A `[shift.ID]` or a `[lobby.ID]`, with its rooms. Its lists keep the order in which they are written.
#[derive(Debug)]
pub struct Level {
    /// Its key in content, in the log and in checkpoints.
    pub id: String,
    /// What players read.
    pub name: String,
    /// What the job is, or nothing.
    pub briefing: String,
    /// Its rooms are bright all over, and have none of the fittings of a plant.
    pub daylight: bool,
    /// A lobby is where the crew waits. Anything else is a shift, which is won or lost.
    pub is_lobby: bool,
    /// How long it is meant to take.
    pub minutes: f32,
    /// What harm is called here.
    pub harm: String,
    /// What to say when the shift is `won` or `lost`.
    pub words: BTreeMap<String, String>,
    /// It is dark, and every player carries a torch.
    pub torches: bool,
    /// Its speeds, reaches and timings.
    pub rules: Rules,
    /// At most 255, none of which overlap.
    pub rooms: Vec<Room>,
    /// Every doorway, arches too.
    pub doors: Vec<Door>,
    /// The room where players arrive.
    pub entrance: usize,
    /// All that has state: each room's, and then the doors.
    /// [`Scene::thing_id`](crate::Scene::thing_id) gives each one's id in play.
    pub things: Vec<Thing>,
    /// Scenery, which has no state.
    pub props: Vec<Placed>,
    /// The items that it puts out.
    pub stock: Vec<Stock>,
    /// Where it has NPCs.
    pub posts: Vec<Post>,
    /// Its signals, meters and objectives, and how it is won.
    pub script: Script,
    /// What stops bodies and sight.
    pub space: Space,
    /// The floor that bots and NPCs can walk on.
    pub paths: Paths,
    /// The things that do something with nobody using them, and so are looked at on every tick.
    pub(crate) lively: Vec<usize>,
    mechanics: BTreeMap<String, BTreeMap<String, Scaled>>,
}

/// A model standing in a room.
#[derive(Clone, Debug)]
pub struct Placed {
    /// It is shared with every other copy.
    pub model: Arc<Model>,
    /// Of the model's origin, in the level.
    pub transform: Transform,
    /// For a door, the room that its front faces.
    pub room: usize,
    /// Stands for `{label}` in its text.
    pub label: String,
}

/// An item that the level supplies.
#[derive(Debug)]
pub struct Stock {
    /// Index into [`Content::items`].
    pub kind: u16,
    /// Where its underside may lie. The seed picks one.
    pub places: Vec<Transform>,
    /// It appears only once the crew is this large.
    pub crew: u8,
    /// Seconds until another takes its place.
    pub restock: Option<f32>,
}

impl Stock {
    /// Its kind, with each room that it may lie in.
    fn lying(&self, level: &Level) -> impl Iterator<Item = (u16, usize)> {
        self.places.iter().filter_map(|place| Some((self.kind, level.room_at(place.translation)?)))
    }
}

impl Placed {
    /// Its model's bounds, where it stands.
    pub fn block(&self) -> Block {
        Block::around(&self.model, self.transform)
    }
}

impl Level {
    /// The index of the room that a point is over, at any height.
    pub fn room_at(&self, point: Vec3) -> Option<usize> {
        self.rooms.iter().position(|room| room.area.contains(point.xz()))
    }

    /// The index of the meter with this id, for [`Scene::meter`](crate::Scene::meter) and the
    /// [`Tally`](crate::host::Tally).
    pub fn meter(&self, id: &str) -> Option<usize> {
        self.script.meters.iter().position(|meter| meter.id == id)
    }

    /// The index in [`posts`](Self::posts) of the post with this id.
    pub fn post(&self, id: &str) -> Option<usize> {
        self.posts.iter().position(|post| post.id == id)
    }

    /// Plates, healers and things with rules, with their indices.
    pub(crate) fn lively_things(&self) -> impl Iterator<Item = (usize, &Thing)> {
        self.lively.iter().map(|index| (*index, &self.things[*index]))
    }

    /// The index of the thing with this id.
    pub fn thing(&self, id: &str) -> Option<usize> {
        self.things.iter().position(|thing| thing.id == id)
    }

    /// Whether it switches on the [`Mechanic`] with this id.
    pub fn has_mechanic(&self, id: &str) -> bool {
        self.mechanics.contains_key(id)
    }

    /// The mechanics that it has on which set things or make items, as no file shows.
    fn setters<'a>(&'a self, content: &'a Content) -> impl Iterator<Item = &'a Mechanic> {
        content.mechanics.iter().filter(|it| it.sets_things && self.has_mechanic(it.id))
    }

    /// The figures of a [`Mechanic`], if this level has it on.
    pub fn figures(&self, mechanic: &str, difficulty: Difficulty) -> Option<impl Fn(&str) -> f32> {
        let table = self.mechanics.get(mechanic)?;
        Some(move |name: &str| table[name].on(difficulty))
    }

    /// Where the player in `seat` arrives.
    pub fn arrival(&self, seat: u8) -> Vec3 {
        // From the middle outward, in two rows.
        let across = [-0.5, 0.5, -1.5, 1.5][usize::from(seat % 4)];
        let wanted = Vec2::new(across * 1.1, f32::from(seat / 4));
        let middle = self.rooms[self.entrance].area.center();
        let spot = self.paths.nearest(self.entrance, middle + wanted).unwrap_or(middle);
        Vec3::new(spot.x, 0.0, spot.y)
    }
}
