//! A client's side of photos: it takes them, sends their pictures, and keeps those that it is sent.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::Client;
use crate::{
    Id, Scene,
    clock::{Tick, ticks},
    input::Verb,
    link::{Lane, Route},
    offer::Refusal,
    photo::{
        Album, Edit, Hash, Jpeg, Photo, Picture, SHOT_EVERY, Shot, Snag,
        courier::{Courier, Delivery, MOST_PICTURES, Parcel},
    },
    wire::ToHost,
};

/// A shot that has no photo after this long was refused, or never reached the host.
const PHOTO_WITHIN: Tick = ticks(10.0);

/// What to draw on a photo.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Print<'a> {
    /// Its picture, which its taker has before the host does.
    Picture(&'a Jpeg),
    /// It has a picture, which is not here.
    Coming,
    /// An index card of its evidence.
    Card,
    /// This player has hidden its taker's photos.
    Hidden,
}

/// A picture of this player's own that the host does not have yet.
#[derive(Clone)]
struct Negative {
    shot: Shot,
    jpeg: Jpeg,
    /// For how long there has been no photo for it.
    orphaned: Tick,
    is_sent: bool,
}

pub(super) struct Darkroom {
    album: Album,
    negatives: Vec<Negative>,
    courier: Courier,
    /// What the host has asked for.
    wanted: VecDeque<Hash>,
    /// The client's age from which it can shoot again, whether or not the host has said so yet.
    ready: Tick,
    hidden: BTreeSet<String>,
    /// Who took each picture, for a report that shows it after its photo has gone.
    takers: BTreeMap<Hash, String>,
}

impl Darkroom {
    pub fn new(route: Route) -> Self {
        Self {
            album: Album::new(),
            negatives: Vec::new(),
            courier: Courier::new(route),
            wanted: VecDeque::new(),
            ready: 0,
            hidden: BTreeSet::new(),
            takers: BTreeMap::new(),
        }
    }

    /// Only once it has been welcomed: the bulk lane could overtake its hello.
    pub fn declare(&mut self) {
        self.courier.post(Parcel::Have(self.album.keys().copied().collect()));
    }

    pub fn receive(&mut self, parcel: Parcel) {
        match parcel {
            Parcel::Want(hash) if self.wanted.len() < MOST_PICTURES => self.wanted.push_back(hash),
            Parcel::Verdict { hash, is_kept } => {
                let judged = self
                    .negatives
                    .extract_if(.., |own| own.is_sent && own.jpeg.hash() == hash)
                    .next();
                self.album.extend(judged.filter(|_| is_kept).map(|own| (hash, own.jpeg)));
            }
            Parcel::Forget(hash) => {
                self.album.remove(&hash);
                self.takers.remove(&hash);
            }
            parcel => {
                if let Some(Delivery { hash, picture: Ok(jpeg), .. }) = self.courier.open(parcel)
                    && self.album.len() < MOST_PICTURES
                {
                    self.album.insert(hash, jpeg);
                }
            }
        }
    }

    /// Whether the host has every picture that this player has taken.
    pub fn is_done(&self) -> bool {
        self.negatives.is_empty()
    }

    fn plan(&mut self, scene: &Scene, me: Id) {
        self.negatives.retain_mut(|own| match photo_of(scene, me, own.shot) {
            _ if own.is_sent => true,
            Some((id, photo)) => {
                if photo.picture == Picture::Developing && self.courier.is_free() {
                    self.courier.begin(&own.jpeg, Some(id));

                    own.is_sent = true;
                }
                photo.picture == Picture::Developing
            }
            None => {
                own.orphaned += 1;
                own.orphaned < PHOTO_WITHIN
            }
        });
        if self.courier.is_free()
            && let Some(jpeg) = self.wanted.pop_front().and_then(|hash| self.album.get(&hash))
        {
            self.courier.begin(jpeg, None);
        }
        if self.takers.len() < self.album.len() {
            for (_, photo) in scene.photos() {
                if let Some(hash) = photo.hash().filter(|hash| self.album.contains_key(hash)) {
                    self.takers.entry(hash).or_insert_with(|| photo.taker.clone());
                }
            }
        }
    }
}

fn photo_of<'w>(scene: &Scene<'w>, me: Id, shot: Shot) -> Option<(Id, &'w Photo)> {
    scene.photos().filter(|(_, photo)| photo.by == me && photo.shot == Some(shot)).last()
}

impl Client {
    /// Takes a photo on the next tick, and promises to [develop](Self::develop) its picture. A bot,
    /// which has none, does [`Verb::Photo`] with no shot.
    pub fn shoot(&mut self) -> Result<Shot, Refusal> {
        let (scene, me) = self.view().ok_or(Refusal::Wait)?;
        scene.may_shoot(me)?;
        if self.age < self.darkroom.ready {
            return Err(Snag::TooSoon.into());
        }
        let used = |shot: &Shot| photo_of(&scene, me, *shot).is_some();
        let shots = (0..=u16::MAX).map(|later| Shot((scene.now as u16).wrapping_add(later)));
        let shot = shots.into_iter().find(|shot| !used(shot)).ok_or(Snag::TooMany)?;
        self.darkroom.ready = self.age + SHOT_EVERY;
        self.controls.verbs.push_back(Verb::Photo(Some(shot)));
        Ok(shot)
    }

    /// The client's age at which the camera is ready again after its latest shot.
    pub fn winds_on_until(&self) -> Option<Tick> {
        Some(self.darkroom.ready).filter(|ready| *ready > 0)
    }

    /// Hands over the picture of a [shot](Self::shoot). It is sent once the host has made the photo.
    pub fn develop(&mut self, shot: Shot, jpeg: Jpeg) {
        self.darkroom.negatives.push(Negative { shot, jpeg, orphaned: 0, is_sent: false });
    }

    /// The photo that the host has made of a shot.
    pub fn photo_of(&self, shot: Shot) -> Option<Id> {
        let (scene, me) = self.view()?;
        Some(photo_of(&scene, me, shot)?.0)
    }

    /// Asks the host for this, unless it would refuse.
    pub fn edit(&mut self, edit: Edit) -> Result<(), Refusal> {
        let (scene, me) = self.view().ok_or(Refusal::Wait)?;
        scene.may_edit(me, &edit)?;
        self.outbox.put(Lane::Reliable, &ToHost::Edit(edit.tidied()));
        Ok(())
    }

    /// What this player sees on a photo now. For an id that is no photo, a card.
    pub fn print(&self, photo: Id) -> Print<'_> {
        let Some((photo, me)) =
            self.view().and_then(|(scene, me)| Some((scene.get::<Photo>(photo)?, me)))
        else {
            return Print::Card;
        };
        let own = (self.darkroom.negatives.iter())
            .find(|own| photo.by == me && photo.shot == Some(own.shot))
            .map(|own| &own.jpeg);
        let jpeg = match photo.picture {
            _ if self.hides_photos_of(&photo.taker) => return Print::Hidden,
            Picture::Card => return Print::Card,
            Picture::Jpeg(hash) => self.darkroom.album.get(&hash).or(own),
            Picture::Developing => own,
        };
        jpeg.map_or(Print::Coming, Print::Picture)
    }

    /// A picture that a report names, if it has come and is not hidden.
    pub fn picture(&self, hash: &Hash) -> Option<&Jpeg> {
        let taker = self.darkroom.takers.get(hash);
        self.album().get(hash).filter(|_| taker.is_none_or(|name| !self.hides_photos_of(name)))
    }

    /// The pictures that the host has sent or accepted, hidden ones too.
    pub fn album(&self) -> &Album {
        &self.darkroom.album
    }

    /// For this player alone. Nobody is told.
    pub fn hide_photos_of(&mut self, name: &str, hidden: bool) {
        self.darkroom.hidden.retain(|own| own != name);
        self.darkroom.hidden.extend(hidden.then(|| name.into()));
    }

    /// Whether [`hide_photos_of`](Self::hide_photos_of) is in force for the player of this name.
    pub fn hides_photos_of(&self, name: &str) -> bool {
        self.darkroom.hidden.contains(name)
    }

    /// Takes over the pictures of the client that this one replaces, so that none travels again.
    /// Call it before the first tick.
    pub fn inherit(&mut self, old: &Self) {
        let (own, old) = (&mut self.darkroom, &old.darkroom);
        (own.album, own.hidden, own.takers) =
            (old.album.clone(), old.hidden.clone(), old.takers.clone());
        own.negatives =
            old.negatives.iter().map(|own| Negative { is_sent: false, ..own.clone() }).collect();
    }

    pub(super) fn send_pictures(&mut self) {
        if let Some((scene, me)) = Scene::new(&self.world).zip(self.me) {
            self.darkroom.plan(&scene, me);
        }
        self.darkroom.courier.tick(&mut *self.link, ToHost::Parcel, 1);
    }
}
