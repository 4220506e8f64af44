//! Keeps the photos that are pinned in the lobby while the crew is away, and hangs them up again.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{now, photos, scene};
use crate::{
    Id, Scene,
    id::ById,
    item::{ItemState, Spot},
    photo::{Evidence, Markings, Photo, Pin, Pinned},
    save::Saved,
};

#[derive(Resource, Default, Serialize, Deserialize)]
pub(super) struct Keepsakes(Vec<Keepsake>);

#[derive(Serialize, Deserialize)]
struct Keepsake {
    /// The id that it had, by which others are tied to it.
    id: Id,
    /// Its evidence names each thing by its place in the level, not by its id.
    photo: Photo,
    markings: Markings,
    spot: Spot,
    pin: Pin,
}

impl Saved for Keepsakes {}

impl Keepsakes {
    pub fn photos(&self) -> impl Iterator<Item = &Photo> {
        self.0.iter().map(|kept| &kept.photo)
    }
}

fn renumbered(photo: Photo, renumber: impl Fn(Id) -> Option<Id>) -> Photo {
    let evidence = (photo.evidence.into_iter())
        .filter_map(|seen| Some(Evidence { thing: renumber(seen.thing)?, ..seen }));
    Photo { evidence: evidence.collect(), ..photo }
}

/// Does nothing unless the lobby is on stage.
pub(super) fn put_away(world: &mut World) {
    let Some(scene) = Scene::new(world).filter(|scene| scene.level.is_lobby) else { return };
    let kept = scene.photos().filter_map(|(id, photo)| {
        Some(Keepsake {
            id,
            photo: renumbered(photo.clone(), |thing| Some(Id(scene.thing_index(thing)? as u32))),
            markings: scene.get::<Markings>(id)?.clone(),
            spot: scene.hanging(id)?,
            pin: scene.pin(id)?,
        })
    });
    world.insert_resource(Keepsakes(kept.collect()));
}

pub(super) fn hang_up(world: &mut World) {
    let kept = std::mem::take(&mut world.resource_mut::<Keepsakes>().0);
    let (mut ids, mut marked) = (BTreeMap::new(), Vec::new());
    for Keepsake { id, photo, markings, spot, pin } in kept {
        let scene = scene(world);
        let photo = renumbered(photo, |index| {
            Some(scene.thing_id(index.0 as usize)).filter(|id| scene.thing(*id).is_some())
        });
        let state = ItemState::OnSurface(Spot { tick: now(world), ..spot });
        let new = photos::create(world, photo, state, None);
        world.set(new, Pinned(Some(pin)));
        ids.insert(id, new);
        marked.push((new, markings));
    }
    for (photo, Markings { caption, strings }) in marked {
        let strings = strings.iter().filter_map(|old| ids.get(old).copied()).collect();
        world.set(photo, Markings { caption, strings });
    }
    photos::rehang(world);
}
