//! The five places where questions are asked, and the furniture of each.

use bevy::prelude::*;
use oddshift_kit::{
    Id, Scene,
    item::{Item, ItemState},
    stage::Flags,
};
use serde::{Deserialize, Serialize};

use crate::questions::{MOST_STANDS, Subject};

/// The kind of item that answers are made of.
pub const TILE: &str = "school_tile";
const FURNITURE: [&str; 10] = [
    "board", "slate", "lectern", "tray", "bell", "desk", "stand_1", "stand_2", "stand_3", "stand_4",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Place {
    Lesson(Subject),
    /// The Principal's office.
    Exam,
}

impl Place {
    pub fn all() -> impl Iterator<Item = Self> {
        Subject::ALL.map(Self::Lesson).into_iter().chain([Self::Exam])
    }

    /// What the ids of its things, signals, meter and posts begin with.
    pub fn id(self) -> &'static str {
        match self {
            Self::Lesson(subject) => subject.id(),
            Self::Exam => "exam",
        }
    }

    /// One of those ids.
    pub fn own(self, what: &str) -> String {
        format!("{}_{what}", self.id())
    }

    pub fn signal(self, scene: &Scene, what: &str) -> bool {
        let id = self.own(what);
        scene
            .level
            .script
            .signals
            .iter()
            .position(|signal| signal.id == id)
            .is_some_and(|index| scene.signal(index))
    }
}

#[derive(Clone, Copy)]
pub struct Classroom {
    pub place: Place,
    pub board: Id,
    pub slate: Id,
    pub lectern: Id,
    pub tray: Id,
    pub bell: Id,
    pub desk: Id,
    pub stands: [Id; MOST_STANDS],
}

impl Classroom {
    pub fn find(scene: &Scene, place: Place) -> Option<Self> {
        let thing = |what: &str| scene.thing_called(&place.own(what));
        let things: Vec<_> = FURNITURE.into_iter().map(thing).collect::<Option<_>>()?;
        let [board, slate, lectern, tray, bell, desk, stands @ ..]: [Id; FURNITURE.len()] =
            things.try_into().ok()?;
        Some(Self { place, board, slate, lectern, tray, bell, desk, stands })
    }

    /// Those that the question needs.
    pub fn stands_in_use(&self, scene: &Scene) -> Vec<Id> {
        self.stands.into_iter().filter(|stand| scene.flags(*stand).has(Flags::ON)).collect()
    }

    /// What the tiles on those stands say, once each has one.
    pub fn answer<'w>(&self, scene: &Scene<'w>) -> Option<Vec<&'w str>> {
        let stands = self.stands_in_use(scene).into_iter();
        stands.map(|stand| Some(scene.name(scene.socketed(stand)?))).collect()
    }

    /// Whether something is in the room, or in the hands of someone who is.
    pub fn contains(&self, scene: &Scene, id: Id) -> bool {
        scene.room_of(id) == scene.room_of(self.board)
    }

    /// Whether a tile has been put down on the tray or on a stand.
    pub fn is_laid_out(&self, scene: &Scene, tile: Id) -> bool {
        let Some(Item { state: ItemState::OnSurface(spot), .. }) = scene.get(tile) else {
            return false;
        };
        let mut furniture =
            self.stands.iter().chain([&self.tray]).filter_map(|id| scene.thing(*id));
        furniture.any(|thing| thing.is_under(spot.at))
    }
}

/// What the level must have for each place.
pub fn ids() -> Vec<String> {
    let signals = ["test", "let_in"];
    let own = |place: Place| FURNITURE.into_iter().chain(signals).map(move |what| place.own(what));
    let passed = Subject::ALL.map(|subject| Place::Lesson(subject).own("passed"));
    Place::all().flat_map(own).chain(passed).collect()
}

/// Where tile number `index` lies on a tray: in two rows of four.
pub fn tray_offset(index: usize) -> Vec2 {
    vec2(((index % 4) as f32 - 1.5) * 0.62, if index < 4 { 0.22 } else { -0.22 })
}
