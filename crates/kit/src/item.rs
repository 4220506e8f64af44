//! Items, and the four states that one can be in.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Id, clock::Tick, lease::Lease};

/// How many each player has, besides the hand.
pub const POCKETS: u8 = 3;
/// In a level that has so many, a new item takes the place of the oldest of its kind that lies loose.
pub const MAX_ITEMS: usize = 4096;

/// Something that can be carried.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[require(Lease, Transform)]
pub struct Item {
    /// Index into [`Content::items`](crate::Content::items).
    pub kind: u16,
    /// Only the host changes it.
    pub state: ItemState,
}

/// All that is known of where an item is. Its body, collider, model and owner follow from this.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ItemState {
    /// Loose: where it was let go or last came to rest. In between, poses travel in snapshots.
    World(Spot),
    /// In a hand, where a use's `needs` looks for it.
    Held {
        /// The player, who holds nothing else.
        by: Id,
    },
    /// Placed, supplied or pinned. It has no body, so nothing knocks it off.
    OnSurface(Spot),
    /// In a pocket, out of sight.
    Inventory {
        /// The player who carries it.
        by: Id,
        /// Below [`POCKETS`].
        pocket: u8,
    },
}

/// Where the middle of an item was at a moment.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spot {
    /// In metres, in the level.
    pub at: Vec3,
    /// From its model's own axes.
    pub turned: Quat,
    /// When it got there. Poses from before then are out of date.
    pub tick: Tick,
}

impl ItemState {
    /// The player who has it in a hand or a pocket.
    pub fn owner(self) -> Option<Id> {
        match self {
            Self::Held { by } | Self::Inventory { by, .. } => Some(by),
            Self::World(_) | Self::OnSurface(_) => None,
        }
    }

    /// None while it is carried.
    pub fn spot(self) -> Option<Spot> {
        match self {
            Self::World(spot) | Self::OnSurface(spot) => Some(spot),
            Self::Held { .. } | Self::Inventory { .. } => None,
        }
    }

    /// As the log spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::World(_) => "world",
            Self::Held { .. } => "held",
            Self::OnSurface(_) => "on_surface",
            Self::Inventory { .. } => "inventory",
        }
    }
}

impl From<Spot> for Transform {
    fn from(spot: Spot) -> Self {
        Self::from_translation(spot.at).with_rotation(spot.turned)
    }
}
