//! Whether a client agrees with its host.
//!
//! The game never stands still, so a client is always a little behind. It *disagrees* when a piece of
//! its state differs from the host's, and goes on differing with no change for [`PATIENCE`].

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;
use serde::Serialize;

use super::Host;
use crate::{
    Client, Id, Scene,
    clock::{Tick, ticks},
    wire::encode,
};

/// Time for a reliable message to be lost ten times over a round trip of 400 ms.
const PATIENCE: Tick = ticks(5.0);
/// How often everything is compared. What differs is then watched on every tick.
const SWEEP_EVERY: Tick = ticks(4.0);
/// In metres. Poses travel in centimetres.
const SAME_PLACE: f32 = 0.03;

/// Each replicated component's name, and how to read it.
#[derive(Resource, Default)]
pub(crate) struct Comparable(Vec<(&'static str, fn(&Scene, Id) -> Option<Vec<u8>>)>);

impl Comparable {
    pub fn add<C: Component + Serialize>(&mut self) {
        let name = std::any::type_name::<C>().rsplit(':').next().unwrap_or_default();
        self.0.push((name, |scene, id| scene.get::<C>(id).map(encode)));
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Aspect {
    /// An index into [`Comparable`].
    Component(usize),
    Place,
    Writing,
}

/// The watch on one client.
#[derive(Default)]
pub struct Agreement {
    /// What the client has in place of the host's, and since when.
    differences: BTreeMap<(Id, Aspect), (Option<Vec<u8>>, Tick)>,
}

impl Agreement {
    /// The disagreements that have now lasted too long. Call it after each tick on which the link is
    /// quiet: it lets messages through both ways, and loses no more than one in ten. After any other,
    /// begin again.
    pub fn check(&mut self, host: &Host, client: &Client) -> Vec<String> {
        let (truth, Comparable(components)) = (host.scene(), host.world.resource());
        let Some((seen, me)) = client.view() else {
            self.differences.clear();
            return Vec::new();
        };
        let difference = |id, aspect| match aspect {
            Aspect::Component(index) => {
                let [right, own] = [&truth, &seen].map(|scene| components[index].1(scene, id));
                (right != own).then_some(own)
            }
            Aspect::Place => {
                let (right, own) = (truth.position(id)?, seen.position(id)?);
                (right.distance(own) > SAME_PLACE).then(|| Some(encode(&own)))
            }
            Aspect::Writing => {
                let (right, own) = (truth.writing(id), seen.writing(id));
                (right.filter(|_| truth.can_read(me, id)) != own).then(|| own.map(Vec::from))
            }
        };
        self.differences
            .retain(|(id, aspect), (own, _)| difference(*id, *aspect).as_ref() == Some(own));
        if truth.now.is_multiple_of(SWEEP_EVERY) {
            let aspects = (0..components.len()).map(Aspect::Component);
            for id in truth.ids().chain(seen.ids()).collect::<BTreeSet<_>>() {
                for aspect in aspects.clone().chain([Aspect::Place, Aspect::Writing]) {
                    if let Some(own) = difference(id, aspect) {
                        self.differences.entry((id, aspect)).or_insert((own, truth.now));
                    }
                }
            }
        }
        let lasting = (self.differences.iter())
            .filter(|(_, (_, since))| truth.now.saturating_sub(*since) >= PATIENCE);
        let words = |(&(id, aspect), _): (&(Id, Aspect), _)| {
            let what = match aspect {
                Aspect::Component(index) => components[index].0,
                Aspect::Place => "place",
                Aspect::Writing => "writing",
            };
            format!("{} disagrees with the host about the {what} of {id}", truth.name(me))
        };
        lasting.map(words).collect()
    }
}
