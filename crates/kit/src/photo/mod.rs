//! Photos: items that carry a picture and the writings that were in frame. `docs/photos.md` gives the rules.
//!
//! All that the rules need is ordinary shared state. A picture is known there only by its hash, and
//! its bytes follow on a lane of their own.

mod camera;
pub(crate) mod courier;
mod edit;
mod jpeg;
mod pace;
mod pinning;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

pub(crate) use self::pinning::{LAYER, overlap};
pub use self::{
    camera::{FIELD_OF_VIEW, Rewinding, SHOT_EVERY},
    edit::{Edit, MAX_CAPTION_CHARS, MAX_STRINGS},
    jpeg::{Album, Hash, Jpeg, MAX_BYTES, MAX_HEIGHT, MAX_WIDTH, Pixels},
    pinning::SIZE,
};
use crate::{
    Content, Id, Scene,
    clock::{Tick, seconds},
    item::{Item, ItemState},
    offer::Refusal,
    save::{RegisterState, Remap, Saved},
};

/// The kind of item, in content.
pub const KIND: &str = "photo";
/// The most that a level can have at once.
pub const MAX_PHOTOS: usize = 96;

/// On an [`Item`] that is a photo.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[require(Pinned, Markings)]
pub struct Photo {
    /// The player who took it, who may since have left.
    pub by: Id,
    /// That player's name, which outlasts their stay.
    pub taker: String,
    /// When the host saw the shutter pressed.
    pub taken: Tick,
    /// None if no picture was promised.
    pub shot: Option<Shot>,
    /// What could be read in it, nearest first.
    pub evidence: Vec<Evidence>,
    /// Whether there is one to draw. The rules never look into it.
    pub picture: Picture,
}

/// A [`Writing`](crate::writing::Writing) that a photo caught, which everyone can now read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    /// What it was written on.
    pub thing: Id,
    /// As it stood then, whatever it says now.
    pub text: String,
}

/// How far a photo's picture has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Picture {
    /// There is none: a bot took it, or it never came. It shows as an index card of its evidence.
    Card,
    /// It is being encoded, or is on its way to the host.
    Developing,
    /// The host has accepted it. A client finds it in its [`Album`] once it has arrived.
    Jpeg(Hash),
}

/// A client's own name for a press of the shutter, until the host has made a photo of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shot(pub(crate) u16);

/// Apart from [`Photo`], so that pinning sends little.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pinned(pub Option<Pin>);

/// What holds a pinned photo up. Where it hangs is in its [`ItemState`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pin {
    /// None for a wall or a prop.
    pub on: Option<Id>,
    /// Which group of that thing's model.
    pub(crate) group: u16,
    /// How many photos deep the pile under it is.
    pub(crate) layer: u8,
}

/// What the crew has added to a photo.
#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Markings {
    /// One line of at most [`MAX_CAPTION_CHARS`] characters, or nothing.
    pub caption: String,
    /// The photos that it is tied to, each of which lists it too.
    pub strings: Vec<Id>,
}

/// Why a photo cannot be taken, sent, pinned or marked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Snag {
    /// The last was taken within [`SHOT_EVERY`].
    TooSoon,
    /// The level already has [`MAX_PHOTOS`].
    TooMany,
    /// Its picture is over [`MAX_BYTES`].
    TooLarge,
    /// Its picture has no JPEG's header, or is cut short.
    NotJpeg,
    /// Its picture is empty, too wide or too tall, or claims more pixels than its bytes could hold.
    Dimensions,
    /// Its picture did not reach the host.
    Lost,
    /// The player holds no photo to pin.
    NoneInHand,
    /// Nothing still and in reach would hold it up there.
    NoSurface,
    /// What was to be marked is something else.
    NotAPhoto,
    /// String needs two different photos, both pinned.
    NotPinned,
    /// One of the two already has [`MAX_STRINGS`].
    TooManyStrings,
}

impl From<Snag> for Refusal {
    fn from(snag: Snag) -> Self {
        Self::Photo(snag)
    }
}

impl Snag {
    pub(crate) fn words(self, content: &Content) -> String {
        let key = match self {
            Self::TooSoon => "photo_too_soon",
            Self::TooMany => "photo_too_many",
            Self::TooLarge => "photo_too_large",
            Self::NotJpeg => "photo_not_jpeg",
            Self::Dimensions => "photo_dimensions",
            Self::Lost => "photo_lost",
            Self::NoneInHand => "photo_none_in_hand",
            Self::NoSurface => "photo_no_surface",
            Self::NotAPhoto => "photo_not_one",
            Self::NotPinned => "photo_not_pinned",
            Self::TooManyStrings => "photo_too_many_strings",
        };
        let figures = [
            ("seconds", seconds(SHOT_EVERY).round().to_string()),
            ("photos", MAX_PHOTOS.to_string()),
            ("kib", (MAX_BYTES / 1024).to_string()),
            ("width", MAX_WIDTH.to_string()),
            ("height", MAX_HEIGHT.to_string()),
            ("strings", MAX_STRINGS.to_string()),
        ];
        content.say(key, &figures.each_ref().map(|(name, value)| (*name, value.as_str())))
    }
}

impl Photo {
    /// Its picture's key in an [`Album`]. None for a card, and while it develops.
    pub fn hash(&self) -> Option<Hash> {
        match self.picture {
            Picture::Jpeg(hash) => Some(hash),
            Picture::Card | Picture::Developing => None,
        }
    }
}

impl<'w> Scene<'w> {
    /// Oldest first.
    pub fn photos(&self) -> impl Iterator<Item = (Id, &'w Photo)> + use<'w> {
        self.loose()
    }

    /// What holds a photo up. None unless it is pinned.
    pub fn pin(&self, photo: Id) -> Option<Pin> {
        let pin = self.get::<Pinned>(photo)?.0?;
        matches!(self.get::<Item>(photo)?.state, ItemState::OnSurface(_)).then_some(pin)
    }

    /// The photos that hang on a thing, oldest first.
    pub fn pinned_on(&self, thing: Id) -> impl Iterator<Item = (Id, &'w Photo)> + use<'w> {
        let scene = *self;
        self.photos().filter(move |(id, _)| scene.pin(*id).is_some_and(|pin| pin.on == Some(thing)))
    }

    /// Empty if it has none, or is no photo.
    pub fn caption(&self, photo: Id) -> &'w str {
        self.get::<Markings>(photo).map_or("", |markings| &markings.caption)
    }

    /// The photos at the other ends of its strings, pinned or not.
    pub fn tied_to(&self, photo: Id) -> &'w [Id] {
        self.get::<Markings>(photo).map_or(&[], |markings| &markings.strings)
    }

    /// Each string whose two photos are both pinned, once. One that is being moved keeps its strings.
    pub fn strings(&self) -> impl Iterator<Item = (Id, Id)> + use<'w> {
        let scene = *self;
        (self.photos())
            .flat_map(move |(id, _)| scene.tied_to(id).iter().map(move |other| (id, *other)))
            .filter(move |(a, b)| a < b && scene.pin(*a).is_some() && scene.pin(*b).is_some())
    }
}

pub(crate) fn state(app: &mut App) {
    app.shared::<Photo>("photo")
        .shared::<Pinned>("pinned")
        .shared::<Markings>("markings")
        .shared::<Rewinding>("camera");
}

impl Saved for Markings {}
impl Saved for Rewinding {}
// In changed content, the host finds out again what each photo hangs on.
impl Saved for Pinned {}

impl Saved for Photo {
    fn restore(self, _: Option<&Self>, remap: &Remap) -> Option<Self> {
        let evidence = (self.evidence.into_iter())
            .filter_map(|seen| Some(Evidence { thing: remap.id(seen.thing)?, ..seen }));
        Some(Self { evidence: evidence.collect(), ..self })
    }
}
