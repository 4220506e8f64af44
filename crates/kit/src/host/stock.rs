//! Supplies the level's items: at the start, as the crew grows, and again when spares are taken.

use bevy::prelude::*;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use super::{Seed, items, scene, staged};
use crate::{
    Id,
    clock::{Tick, ticks},
    id::ById,
    item::{Item, ItemState, Spot},
    save::{Remap, Saved},
};

/// The most items that one restocking place has about. Then it recalls one that lies somewhere.
const MOST_ABOUT: usize = 4;

#[derive(Resource, Default, Serialize, Deserialize)]
pub(super) struct Supplies(Vec<Supply>);

#[derive(Clone, Serialize, Deserialize)]

struct Supply {
    /// Where the middle of its item lies.
    place: Transform,
    /// What it has supplied that still exists, oldest first.
    about: Vec<Id>,
    /// The last tick on which its item lay there. None until the first is supplied.
    stocked: Option<Tick>,
}

impl Saved for Supplies {
    fn restore(self, fresh: Option<&Self>, remap: &Remap) -> Option<Self> {
        let supplies = remap.stock.carry(self.0, &fresh?.0).into_iter().zip(&fresh?.0);
        Some(Self(supplies.map(|(saved, fresh)| Supply { place: fresh.place, ..saved }).collect()))
    }
}

pub(super) fn open(world: &mut World) {
    let (scene, mut dice) = (scene(world), world.resource::<Seed>().dice("stock"));
    let supplies = scene.level.stock.iter().map(|stock| {
        let mut place = stock.places.choose(&mut dice).copied().unwrap_or_default();
        place.translation.y += scene.content.items[usize::from(stock.kind)].model.half_size.y;
        Supply { place, about: Vec::new(), stocked: None }
    });
    world.insert_resource(Supplies(supplies.collect()));
}

pub(super) fn supply(world: &mut World) {
    let (content, level) = staged(world);
    let mut supplies = std::mem::take(&mut world.resource_mut::<Supplies>().0);
    let (crew, now) = (scene(world).crew(), super::now(world));
    for (supply, stock) in supplies.iter_mut().zip(&content.levels[level].stock) {
        let due = match (supply.stocked, stock.restock) {
            (None, _) => crew >= stock.crew.into(),
            (Some(_), None) => false,
            (Some(stocked), Some(seconds)) => {
                !supply.is_stocked(world, now) && now.saturating_sub(stocked) > ticks(seconds)
            }
        };
        if !due {
            continue;
        }
        let state = ItemState::OnSurface(Spot {
            at: supply.place.translation,
            turned: supply.place.rotation,
            tick: now,
        });
        supply.stocked = Some(now);
        if supply.about.len() < MOST_ABOUT {
            supply.about.push(items::create(world, stock.kind, state, None));
        } else if let Some(&stray) = supply.about.iter().find(|item| spot(world, **item).is_some())
        {
            items::set(world, stray, state, None);
        }
    }
    world.resource_mut::<Supplies>().0 = supplies;
}

impl Supply {
    fn is_stocked(&mut self, world: &World, now: Tick) -> bool {
        self.about.retain(|item| world.of::<Item>(*item).is_some());
        let there = self
            .about
            .iter()
            .any(|item| spot(world, *item).is_some_and(|spot| spot.at == self.place.translation));
        if there {
            self.stocked = Some(now);
        }
        there
    }
}

fn spot(world: &World, item: Id) -> Option<Spot> {
    world.of::<Item>(item)?.state.spot()
}
