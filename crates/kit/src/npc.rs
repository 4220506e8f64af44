//! What everyone knows about an NPC. What it has in mind is the host's alone.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Id, Scene, clock::Tick, content::NpcKind, fight::Struck, level::Post, movement::Body};

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[require(Body, Struck)]
pub struct Npc {
    /// Index into [`Level::posts`](crate::level::Level::posts).
    pub post: u16,
    /// A share of its full health, which follows the size of the crew. At 0 it has fallen, and soon goes.
    pub health: f32,
    pub state: NpcState,
    /// It is going to a noise, or looking round where that was.
    pub lured: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum NpcState {
    #[default]
    Walking,
    Idle {
        until: Tick,
    },
    Attacking {
        target: Id,
        attack: Attack,
        beat: Beat,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Attack {
    BasicMelee,
    FullMelee,
    /// It throws the item at this index of its kind's [`throws`](crate::content::Ranged::throws).
    Ranged(u8),
}

/// The parts of an attack, in order.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Beat {
    /// Getting to where it strikes or throws from.
    Closing,
    /// The blow falls at `until`. A melee is committed to `yaw`.
    WindingUp {
        since: Tick,
        until: Tick,
        yaw: f32,
    },
    Recovering {
        since: Tick,
        until: Tick,
    },
    Retreating {
        until: Tick,
    },
}

impl NpcState {
    pub fn name(self) -> &'static str {
        match self {
            Self::Walking => "walking",
            Self::Idle { .. } => "idle",
            Self::Attacking { .. } => "attacking",
        }
    }

    pub fn target(self) -> Option<Id> {
        if let Self::Attacking { target, .. } = self { Some(target) } else { None }
    }
}

impl Attack {
    pub fn name(self) -> &'static str {
        match self {
            Self::BasicMelee => "basic_melee",
            Self::FullMelee => "full_melee",
            Self::Ranged(_) => "ranged",
        }
    }
}

impl Npc {
    pub fn is_standing(&self) -> bool {
        self.health > 0.0
    }
}

impl<'w> Scene<'w> {
    /// Those that have just fallen too.
    pub fn npcs(&self) -> impl Iterator<Item = (Id, &'w Npc)> + use<'w> {
        self.loose()
    }

    /// The NPCs of post number `post` that are on their feet.
    pub fn posted(&self, post: usize) -> impl Iterator<Item = (Id, &'w Npc)> + use<'w> {
        self.npcs().filter(move |(_, npc)| usize::from(npc.post) == post && npc.is_standing())
    }

    pub fn post(&self, npc: Id) -> Option<&'w Post> {
        self.level.posts.get(usize::from(self.get::<Npc>(npc)?.post))
    }

    pub fn npc_kind(&self, npc: Id) -> Option<&'w NpcKind> {
        Some(&self.content.npcs[self.post(npc)?.kind])
    }

    /// The health of a post's fittest NPC, in whole percent, rounded up. It is 100 before any has come.
    pub fn post_health(&self, post: usize) -> f32 {
        let fittest =
            self.posted(post).map(|(_, npc)| (npc.health * 100.0).ceil()).reduce(f32::max);
        fittest.unwrap_or(if self.signal(self.level.posts[post].signal) { 0.0 } else { 100.0 })
    }

    pub fn is_resting(&self, npc: Id) -> bool {
        self.post(npc).is_some_and(|post| self.holds(&post.rests))
    }

    pub fn can_be_harmed(&self, npc: Id) -> bool {
        self.is_standing(npc)
            && self.npc_kind(npc).is_some_and(|kind| kind.health.is_some())
            && !self.is_resting(npc)
    }

    /// Those who shield an NPC now.
    pub fn guards(&self, npc: Id) -> impl Iterator<Item = Id> + use<'w> {
        let (scene, post) = (*self, self.get::<Npc>(npc).map(|npc| usize::from(npc.post)));
        let guards = move |id: &Id| {
            scene.is_standing(*id)
                && scene.post(*id).is_some_and(|own| own.guards.is_some() && own.guards == post)
        };
        self.npcs().map(|(id, _)| id).filter(guards)
    }

    /// Whether a player stands in a hiding place.
    pub fn is_hidden(&self, player: Id) -> bool {
        let feet = self.body(player).feet;
        self.level.things.iter().any(|thing| thing.hides && thing.is_under(feet))
    }
}
