//! Items, and the four states that one can be in.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Id, clock::Tick, lease::Lease};

pub const POCKETS: u8 = 3;

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[require(Lease, Transform)]
pub struct Item {
    /// Index into [`Content::items`](crate::Content::items).
    pub kind: u16,
    pub state: ItemState,
}

/// All that is known of where an item is. Its body, collider, model and owner follow from this.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ItemState {
    /// Loose: where it was let go or last came to rest. In between, poses travel in snapshots.
    World(Spot),
    Held {
        by: Id,
    },
    OnSurface(Spot),
    Inventory {
        by: Id,
        pocket: u8,
    },
}

/// Where the middle of an item was at a moment.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spot {
    pub at: Vec3,
    pub turned: Quat,
    pub tick: Tick,
}

impl ItemState {
    pub fn owner(self) -> Option<Id> {
        match self {
            Self::Held { by } | Self::Inventory { by, .. } => Some(by),
            Self::World(_) | Self::OnSurface(_) => None,
        }
    }

    pub fn spot(self) -> Option<Spot> {
        match self {
            Self::World(spot) | Self::OnSurface(spot) => Some(spot),
            Self::Held { .. } | Self::Inventory { .. } => None,
        }
    }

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
