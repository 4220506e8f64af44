//! The kit's shared state, each piece registered once, and how it carries over to changed content.

use bevy::prelude::*;

use crate::{
    Id,
    call::{Calling, Errand},
    fight::{Struck, Swung},
    item::Item,
    lease::Lease,
    movement::Body,
    npc::{Npc, NpcState},
    player::{Idle, Player, Presence, Told, Vitals},
    report::Report,
    save::{RegisterState, Remap, Saved},
    stage::{Flags, Hazard, Meters, Notice, Sign, Signals, Stage, Steps},
    turn::Turn,
    writing::{Label, Quoted, Writing},
};

pub(crate) fn plugin(app: &mut App) {
    crate::mirror::register::<Id>(app)
        .shared::<Stage>("stage")
        .shared::<Signals>("signals")
        .shared::<Meters>("meters")
        .shared::<Hazard>("hazard")
        .shared::<Steps>("steps")
        .shared::<Notice>("notice")
        .shared::<Report>("report")
        .shared::<Flags>("flags")
        .shared::<Sign>("sign")
        .shared::<Lease>("lease")
        .shared::<Turn>("turn")
        .shared::<Item>("item")
        .shared::<Player>("player")
        .shared::<Vitals>("vitals")
        .shared::<Npc>("npc")
        .shared::<Label>("label")
        .shared::<Quoted>("quoted")
        // Each client is sent only what its player can read.
        .saved::<Writing>("writing")
        // Poses travel in snapshots.
        .saved::<Body>("body")
        .saved::<Transform>("transform")
        // What belongs to a connection, or to a moment.
        .sent::<Presence>()
        .sent::<Idle>()
        .sent::<Told>()
        .sent::<Struck>()
        .sent::<Swung>()
        .sent::<Calling>()
        .sent::<Errand>();
}

impl Saved for Notice {}
impl Saved for Report {}
impl Saved for Sign {}
impl Saved for Label {}
impl Saved for Quoted {}
impl Saved for Writing {}
impl Saved for Player {}
impl Saved for Vitals {}
impl Saved for Body {}
impl Saved for Transform {}

impl Saved for Stage {
    fn restore(self, fresh: Option<&Self>, _: &Remap) -> Option<Self> {
        Some(Self { level: fresh?.level, ..self })
    }
}

impl Saved for Signals {
    fn restore(self, fresh: Option<&Self>, remap: &Remap) -> Option<Self> {
        Some(Self(remap.signals.carry(self.0, &fresh?.0)))
    }
}

impl Saved for Meters {
    fn restore(self, fresh: Option<&Self>, remap: &Remap) -> Option<Self> {
        Some(Self(remap.meters.carry(self.0, &fresh?.0)))
    }
}

impl Saved for Hazard {
    fn restore(self, fresh: Option<&Self>, remap: &Remap) -> Option<Self> {
        Some(Self(remap.rooms.carry(self.0, &fresh?.0)))
    }
}

impl Saved for Steps {
    fn restore(self, fresh: Option<&Self>, remap: &Remap) -> Option<Self> {
        Some(Self(remap.readouts.carry(self.0, &fresh?.0)))
    }
}

impl Saved for Item {
    fn restore(self, _: Option<&Self>, remap: &Remap) -> Option<Self> {
        Some(Self { kind: remap.items.get(self.kind.into())? as u16, ..self })
    }
}

impl Saved for Npc {
    fn restore(self, _: Option<&Self>, remap: &Remap) -> Option<Self> {
        let state = if remap.is_same { self.state } else { NpcState::Walking };
        Some(Self { post: remap.posts.get(self.post.into())? as u16, state, ..self })
    }
}

// In changed content a thing's uses may be other ones, so whatever was being done to it is let go.

impl Saved for Flags {
    fn restore(self, fresh: Option<&Self>, remap: &Remap) -> Option<Self> {
        Some(if remap.is_same { self } else { remap.flags(self, *fresh?).with(Self::HELD, false) })
    }
}

impl Saved for Lease {
    fn restore(self, _: Option<&Self>, remap: &Remap) -> Option<Self> {
        Some(if remap.is_same { self } else { Self::Idle })
    }
}

impl Saved for Turn {
    fn restore(self, _: Option<&Self>, remap: &Remap) -> Option<Self> {
        Some(if remap.is_same { self } else { Self::Resting })
    }
}
