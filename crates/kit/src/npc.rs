//! What everyone knows about an NPC. What it has in mind is the host's alone.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Id, Scene, clock::Tick, content::NpcKind, fight::Struck, level::Post, movement::Body};

/// A character that the host moves. Where it stands is its [`Body`].
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[require(Body, Struck)]
pub struct Npc {
    /// Index into [`Level::posts`](crate::level::Level::posts).
    pub post: u16,
    /// A share of its full health, which follows the size of the crew. At 0 it has fallen, and soon goes.
    pub health: f32,
    /// What it is doing, from which a view poses it.
    pub state: NpcState,
    /// It is going to a noise, or looking round where that was.
    pub lured: bool,
}

/// The one state machine of every NPC.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum NpcState {
    /// On its way to a point of its patrol, or to a noise.
    #[default]
    Walking,
    /// Standing and looking round.
    Idle {
        /// When it walks on.
        until: Tick,
    },
    /// Going for a player, with one attack after another.
    Attacking {
        /// The player, until a check finds a nearer one.
        target: Id,
        /// It is drawn anew after each recovery.
        attack: Attack,
        /// How far this attack has got.
        beat: Beat,
    },
}

/// What an NPC does when it gets to its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Attack {
    /// A blow, after which it stays close.
    BasicMelee,
    /// A boss's blow, after which it retreats.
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
        /// When it planted its feet.
        since: Tick,
        /// When the blow falls, or the item is thrown.
        until: Tick,
        /// As [`Look::yaw`](crate::input::Look::yaw): toward where its target stood at `since`.
        yaw: f32,
    },
    /// Standing still after the blow.
    Recovering {
        /// When the blow fell.
        since: Tick,
        /// When it can move again.
        until: Tick,
    },
    /// Backing off, after a full melee.
    Retreating {
        /// When it draws its next attack.
        until: Tick,
    },
}

impl NpcState {
    /// As the log spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Walking => "walking",
            Self::Idle { .. } => "idle",
            Self::Attacking { .. } => "attacking",
        }
    }

    /// The player whom it is attacking.
    pub fn target(self) -> Option<Id> {
        if let Self::Attacking { target, .. } = self { Some(target) } else { None }
    }
}

impl Attack {
    /// As the log spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::BasicMelee => "basic_melee",
            Self::FullMelee => "full_melee",
            Self::Ranged(_) => "ranged",
        }
    }
}

impl Npc {
    /// False from when it falls until it is cleared away.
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

    /// The post that an NPC belongs to. None for any other id.
    pub fn post(&self, npc: Id) -> Option<&'w Post> {
        self.level.posts.get(usize::from(self.get::<Npc>(npc)?.post))
    }

    /// The figures of an NPC's kind. None for any other id.
    pub fn npc_kind(&self, npc: Id) -> Option<&'w NpcKind> {
        Some(&self.content.npcs[self.post(npc)?.kind])
    }

    /// The health of a post's fittest NPC, in whole percent, rounded up. It is 100 before any has come.
    pub(crate) fn post_health(&self, post: usize) -> f32 {
        let fittest =
            self.posted(post).map(|(_, npc)| (npc.health * 100.0).ceil()).reduce(f32::max);
        fittest.unwrap_or(if self.signal(self.level.posts[post].signal) { 0.0 } else { 100.0 })
    }

    /// Whether its post's `rests` holds, so that it neither attacks nor can be harmed.
    pub fn is_resting(&self, npc: Id) -> bool {
        self.post(npc).is_some_and(|post| self.holds(&post.rests))
    }

    /// Whether it stands, has `health` and is not resting.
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
