//! Makes photos, pins them, marks them and tears them up.

use bevy::prelude::*;

use super::{connections::Connections, items, now, scene, uses::tell};
use crate::{
    Id, Scene,
    clock::{Tick, ticks},
    id::ById,
    item::{Item, ItemState, Spot},
    journal::{Event, log},
    offer::Refusal,
    photo::{
        self, Edit, Evidence, LAYER, Markings, Photo, Picture, Pin, Pinned, Rewinding, SHOT_EVERY,
        Shot, Snag, overlap,
    },
};

/// How long a picture may take to reach the host.
const DEVELOP_WITHIN: Tick = ticks(60.0);
/// The most text that a photo holds, in bytes, so that a checkpoint of 96 fits one message.
const MOST_EVIDENCE: usize = 2048;

pub(super) fn shoot(world: &mut World, player: Id, shot: Option<Shot>) {
    let scene = scene(world);
    if let Err(why) = scene.may_shoot(player) {
        return tell(world, player, why);
    }
    let photo = Photo {
        by: player,
        taker: scene.name(player).into(),
        taken: scene.now,
        shot,
        evidence: evidence(&scene, player),
        picture: Picture::Developing,
    };
    world.put(player, Some(Rewinding(photo.taken + SHOT_EVERY)));
    items::empty_hand(world, player);
    let photo = create(world, photo, ItemState::Held { by: player }, Some(player));
    if shot.is_none() {
        develop(world, photo, Picture::Card);
    }
}

pub(super) fn create(world: &mut World, photo: Photo, state: ItemState, by: Option<Id>) -> Id {
    let kind = scene(world).content.item(photo::KIND);
    let id = items::create(world, kind.expect("the kit's content has photos"), state, by);
    world.put(id, Some(photo));
    id
}

fn evidence(scene: &Scene, player: Id) -> Vec<Evidence> {
    let mut seen: Vec<_> = (scene.things())
        .filter_map(|(thing, _)| Some((thing, scene.writing(thing)?)))
        .filter(|(thing, _)| scene.can_read(player, *thing) && scene.frames(player, *thing))
        .map(|(thing, text)| Evidence { thing, text: text.into() })
        .collect();
    let away =
        |thing| scene.position(thing).map_or(0.0, |at| at.distance(scene.body(player).eye()));
    seen.sort_by(|a, b| away(a.thing).total_cmp(&away(b.thing)));
    let mut room = MOST_EVIDENCE;
    seen.retain(|seen| room.checked_sub(seen.text.len() + 32).map(|left| room = left).is_some());
    seen
}

/// Settles what a photo shows. Only now is its size known, so only now is it logged.
pub(super) fn develop(world: &mut World, id: Id, picture: Picture) {
    let Some(photo) = world.of::<Photo>(id).filter(|photo| photo.picture == Picture::Developing)
    else {
        return;
    };
    let taker = photo.taker.clone();
    world.set(id, Photo { picture, ..photo.clone() });
    log_photo(world, id, taker.clone(), "taken");
    if scene(world).pin(id).is_some() {
        log_photo(world, id, taker, "pinned");
    }
}

/// Pins the photo in hand: where the player looks, or in the next free place `on` a thing.
pub(super) fn pin(world: &mut World, player: Id, on: Option<Id>) {
    let scene = scene(world);
    let place = match on {
        Some(thing) => scene.free_spot(player, thing),
        None => scene.pin_spot(player, scene.body(player).look),
    };
    match (place, scene.hand(player)) {
        (Ok((spot, pin)), Some(photo)) => {
            let by = scene.name(player).into();
            items::set(world, photo, ItemState::OnSurface(spot), Some(player));
            world.set(photo, Pinned(Some(pin)));
            restack(world, photo);
            world.insert_resource(super::snapshots::Urgent);
            log_photo(world, photo, by, "pinned");
        }
        (place, _) => tell(world, player, place.err().unwrap_or(Refusal::Gone)),
    }
}

/// Gives every pinned photo the lowest layer that is above those under it, with `top` over all.
fn restack(world: &mut World, top: Id) {
    let scene = scene(world);
    let mut pile: Vec<_> = (scene.photos())
        .filter_map(|(id, _)| {
            Some((id, *scene.get::<Item>(id)?, scene.hanging(id)?, scene.pin(id)?))
        })
        .collect();
    pile.sort_by_key(|(id, .., pin)| (*id == top, pin.layer));
    let mut laid: Vec<(Spot, u8)> = Vec::new();
    for (id, item, spot, pin) in pile {
        let under = laid.iter().filter(|(other, _)| overlap(spot, *other));
        let layer = under.map(|(_, layer)| layer.saturating_add(1)).max().unwrap_or(0);
        let rise = (f32::from(layer) - f32::from(pin.layer)) * LAYER;
        let spot = Spot { at: spot.at + spot.turned * Vec3::Y * rise, ..spot };
        world.set(id, Item { state: ItemState::OnSurface(spot), ..item });
        world.set(id, Transform::from(spot));
        world.set(id, Pinned(Some(Pin { layer, ..pin })));
        laid.push((spot, layer));
    }
}

pub(super) fn edit(world: &mut World, player: Id, edit: Edit) {
    if let Err(why) = scene(world).may_edit(player, &edit) {
        return tell(world, player, why);
    }
    match edit.tidied() {
        Edit::Caption(photo, caption) => mark(world, photo, |own| own.caption = caption),
        Edit::Tie(a, b) => tie(world, a, b, true),
        Edit::Untie(a, b) => tie(world, a, b, false),
        Edit::Tear(photo) => {
            for other in scene(world).tied_to(photo).to_vec() {
                tie(world, photo, other, false);
            }
            develop(world, photo, Picture::Card);
            log_photo(world, photo, scene(world).name(player).into(), "torn");
            items::destroy(world, photo, Some(player));
        }
    }
}

fn mark(world: &mut World, photo: Id, change: impl FnOnce(&mut Markings)) {
    let mut markings = world.of::<Markings>(photo).cloned().unwrap_or_default();
    change(&mut markings);
    world.set(photo, markings);
}

fn tie(world: &mut World, a: Id, b: Id, tied: bool) {
    for (photo, other) in [(a, b), (b, a)] {
        mark(world, photo, |own| {
            own.strings.retain(|id| *id != other);
            own.strings.extend(tied.then_some(other));
        });
    }
}

/// Lets fall what is pinned on something that has moved, and gives up on pictures that will not come.
pub(super) fn advance(world: &mut World, photos: &mut QueryState<(&Id, &Photo, &Pinned)>) {
    let (scene, mut loosened, mut lost) = (scene(world), Vec::new(), Vec::new());
    for (&id, photo, Pinned(pin)) in photos.iter(world) {
        if pin.is_some_and(|pin| pin.on.is_some_and(|on| !scene.is_still(on, pin.group.into()))) {
            loosened.push(id);
        }
        if photo.picture == Picture::Developing && !is_awaited(&scene, photo) {
            lost.push((id, photo.by));
        }
    }
    loosened.sort();
    lost.sort();
    loosened.into_iter().for_each(|photo| fall(world, photo));
    for (photo, taker) in lost {
        develop(world, photo, Picture::Card);
        if world.resource::<Connections>().players().any(|player| player == taker) {
            tell(world, taker, Snag::Lost.into());
        }
    }
}

/// A taker whose link has broken is still in the level for a while, and sends it again when they are back.
fn is_awaited(scene: &Scene, photo: &Photo) -> bool {
    scene.position(photo.by).is_some() && scene.now.saturating_sub(photo.taken) < DEVELOP_WITHIN
}

/// Finds out again what each pinned photo hangs on, for a level that may have changed.
pub(super) fn rehang(world: &mut World) {
    let scene = scene(world);
    let pins: Vec<_> = (scene.photos())
        .filter_map(|(id, _)| Some((id, scene.behind(scene.hanging(id)?, scene.pin(id)?.layer))))
        .collect();
    for (photo, pin) in pins {
        match pin {
            Some(_) => world.set(photo, Pinned(pin)),
            None => fall(world, photo),
        }
    }
}

fn fall(world: &mut World, photo: Id) {
    let scene = scene(world);
    let Some(spot) = scene.hanging(photo) else { return world.set(photo, Pinned(None)) };
    let clear = spot.at + spot.turned * Vec3::Y * 0.15;
    let at = scene.level.room_at(clear).map_or(scene.level.arrival(0) + Vec3::Y, |_| clear);
    items::set(world, photo, ItemState::World(Spot { at, tick: now(world), ..spot }), None);
}

/// One that is still developing is logged when it has developed.
fn log_photo(world: &mut World, thing: Id, by: String, state: &'static str) {
    let bytes = match world.of::<Photo>(thing).map(|photo| photo.picture) {
        Some(Picture::Jpeg(hash)) => {
            let album = &world.resource::<super::pictures::Pictures>().album;
            album.get(&hash).map_or(0, |jpeg| jpeg.bytes().len())
        }
        Some(Picture::Card) => 0,
        Some(Picture::Developing) | None => return,
    };
    log(world, Event::Photo { thing, by, bytes, state });
}
