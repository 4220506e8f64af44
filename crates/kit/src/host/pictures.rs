//! The host's album: takes each picture from its taker, and keeps every client's album the same as its own.

use std::{cmp::Reverse, collections::BTreeSet};

use bevy::prelude::*;

use super::{Host, connections::Connections, keepsakes::Keepsakes, photos, scene, uses::tell};
use crate::{
    Id,
    clock::{SEND_EVERY, Tick, ticks},
    id::ById,
    journal::Journal,
    link::Route,
    photo::{
        Album, Hash, Photo, Picture,
        courier::{Courier, Delivery, MOST_PICTURES, Parcel},
    },
    wire::ToClient,
};

/// For so long a new photo goes ahead of older pinned ones: it is about to be pinned itself.
const FRESH: Tick = ticks(15.0);

/// How long a resumed host waits for a player who has a picture that it lacks.
const SEEK_FOR: Tick = ticks(120.0);

#[derive(Resource, Default)]
pub(super) struct Pictures {
    pub album: Album,
    /// For how long some picture has been missing that no player present could supply.
    sought: Tick,
}

/// What the host knows of one client's album.
pub(super) struct Supply {
    pub courier: Courier,
    /// What it has, or is being sent. None until it has said what it brings.
    has: Option<BTreeSet<Hash>>,
    /// What it has been asked for.
    asked: Option<Hash>,
}

/// The pictures that anything refers to, the most urgent first.
fn needed(world: &World) -> Vec<Hash> {
    let scene = scene(world);
    let story = world.resource::<Journal>().report.story.iter().filter_map(|line| line.photo);
    let mut about: Vec<_> = scene.photos().filter(|(_, photo)| photo.hash().is_some()).collect();
    about.sort_by_cached_key(|(id, photo)| {
        Reverse((scene.pin(*id).is_some() || scene.now.saturating_sub(photo.taken) < FRESH, *id))
    });
    // Content can make photos an item that leaves the level with its carrier.
    let parked = super::roll::parked(world).filter_map(|(_, entity)| world.get::<Photo>(entity));
    let away = parked.chain(world.resource::<Keepsakes>().photos());
    let photos = about.into_iter().map(|(_, photo)| photo).chain(away);
    story.chain(photos.filter_map(Photo::hash)).collect()
}

impl Supply {
    pub fn new(route: Route) -> Self {
        Self { courier: Courier::new(route), has: None, asked: None }
    }

    /// How many of the host's pictures the client is not known to have.
    pub fn owed(&self, album: &Album) -> usize {
        let unsent =
            album.keys().filter(|hash| self.has.as_ref().is_none_or(|has| !has.contains(*hash)));
        unsent.count() + usize::from(!self.courier.is_done())
    }

    pub fn receive(&mut self, world: &mut World, player: Id, parcel: Parcel) {
        if let Parcel::Have(hashes) = parcel {
            self.has.get_or_insert_with(|| hashes.into_iter().take(MOST_PICTURES).collect());
            return;
        }
        let (Some(Delivery { hash, photo, picture }), Some(has)) =
            (self.courier.open(parcel), &mut self.has)
        else {
            return;
        };
        let was_asked = photo.is_none() && self.asked.take_if(|asked| *asked == hash).is_some();
        let is_theirs = |photo: &Photo| photo.by == player && photo.picture == Picture::Developing;
        let (is_taken, photo) =
            (photo.is_some(), photo.filter(|id| world.of(*id).is_some_and(is_theirs)));
        if is_taken {
            self.courier
                .post(Parcel::Verdict { hash, is_kept: photo.is_some() && picture.is_ok() });
        }

        match picture {
            Ok(_) if !was_asked && photo.is_none() => {}
            Ok(jpeg) => {
                has.insert(hash);
                world.resource_mut::<Pictures>().album.insert(hash, jpeg);
                photo.into_iter().for_each(|id| photos::develop(world, id, Picture::Jpeg(hash)));
            }
            // Another is asked, or this one is sent it if another has it.
            Err(_) if was_asked => _ = has.remove(&hash),
            Err(snag) => {
                if let Some(id) = photo {
                    photos::develop(world, id, Picture::Card);
                    tell(world, player, snag.into());
                }
            }
        }
    }

    /// `missing` is what the host lacks and has asked nobody for.
    fn plan(&mut self, album: &Album, needed: &[Hash], missing: &mut Vec<Hash>) {
        // A picture is forgotten only between two, so that the word cannot overtake it.
        let Some(has) = self.has.as_mut().filter(|_| self.courier.is_free()) else { return };
        for hash in has.extract_if(.., |hash| !album.contains_key(hash) && !needed.contains(hash)) {
            self.courier.post(Parcel::Forget(hash));
        }
        if self.asked.is_none() {
            self.asked = missing.extract_if(.., |hash| has.contains(hash)).next();
            self.asked.into_iter().for_each(|hash| self.courier.post(Parcel::Want(hash)));
        }
        if let Some(jpeg) =
            needed.iter().filter(|hash| !has.contains(*hash)).find_map(|hash| album.get(hash))
        {
            has.insert(jpeg.hash());
            self.courier.begin(jpeg, None);
        }
    }
}

/// Runs on every tick, also while the game's clock stands still. It chooses what to send only if `plans`.
pub(super) fn send(world: &mut World, plans: bool) {
    let needed = plans.then(|| needed(world));
    let mut lost = Vec::new();
    world.resource_scope(|world, pictures: Mut<Pictures>| {
        let Pictures { album, sought } = pictures.into_inner();
        let connections = &mut world.resource_mut::<Connections>().into_inner().all;
        if let Some(needed) = &needed {
            album.retain(|hash, _| needed.contains(hash));
            let is_asked = |hash| connections.iter().any(|to| to.supply.asked == Some(hash));
            let lacks = |hash: &Hash| !album.contains_key(hash) && !is_asked(*hash);
            let mut missing = needed.iter().copied().filter(lacks).collect();
            connections.iter_mut().for_each(|to| to.supply.plan(album, needed, &mut missing));
            if !missing.is_empty()
                && !connections.is_empty()
                && connections.iter().all(|to| to.supply.asked.is_none())
            {
                *sought += SEND_EVERY;
                if *sought > SEEK_FOR {
                    lost = missing;
                }
            }
        }
        let among = connections.iter().filter(|to| to.supply.courier.is_on_the_line()).count();
        for to in connections {
            to.supply.courier.tick(&mut *to.link, ToClient::Parcel, among);
        }
    });
    lost.into_iter().for_each(|hash| give_up(world, hash));
}

fn give_up(world: &mut World, hash: Hash) {
    let photos = scene(world).photos().filter(|(_, photo)| photo.hash() == Some(hash));
    for (id, photo) in photos.map(|(id, photo)| (id, photo.clone())).collect::<Vec<_>>() {
        world.set(id, Photo { picture: Picture::Card, ..photo });
    }
}

impl Host {
    /// The pictures that have reached the host and are still referred to. Save them beside a checkpoint.
    pub fn album(&self) -> &Album {
        &self.world.resource::<Pictures>().album
    }

    /// What a checkpoint taken now refers to, whether the host has it or not.
    pub fn pictures_needed(&self) -> Vec<Hash> {
        needed(&self.world)
    }

    /// Gives a resumed host its pictures. It asks its players for any that it still lacks.
    pub fn add_pictures(&mut self, album: &Album) {
        self.world.resource_mut::<Pictures>().album.extend(album.clone());
    }

    /// How many pictures have yet to reach a player.
    pub fn pictures_owed(&self, player: Id) -> usize {
        let mut connections = self.world.resource::<Connections>().all.iter();
        let theirs = connections.find(|to| to.member.is_some_and(|member| member.player == player));
        theirs.map_or(self.album().len(), |to| to.supply.owed(self.album()))
    }
}
