//! Carries pictures, and a joiner's pack, over one link's bulk lane, a piece at a time. It checks
//! the pictures that arrive.

use serde::{Deserialize, Serialize};

use super::{
    Hash, Jpeg, MAX_BYTES, MAX_PHOTOS, Snag,
    pace::{Pace, WATCH_EVERY},
};
use crate::{
    Id,
    clock::{SEND_EVERY, Tick},
    link::{BULK_IN_FLIGHT, Bytes, Lane, Link, Route},
    wire,
};

/// With its framing, a piece fits one packet on any path.
const PIECE: usize = 1100;
/// The most that a client keeps: a shift's, the lobby's and a report's, with room to spare.
pub(crate) const MOST_PICTURES: usize = 4 * MAX_PHOTOS;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Parcel {
    /// From a client that has just joined: the pictures that it brings.
    Have(Vec<Hash>),
    /// From a host that lacks one of those.
    Want(Hash),
    /// From a host: nothing refers to this picture any more.
    Forget(Hash),
    /// From a host: whether it has taken the picture that a taker sent, who then keeps it too.
    Verdict {
        hash: Hash,
        is_kept: bool,
    },
    /// The pieces of this picture follow. From its taker, it names the photo that it is for.
    Begin {
        hash: Hash,
        size: u32,
        photo: Option<Id>,
    },
    /// From a host, to a joiner with other content: the pieces of its pack follow.
    Pack {
        size: u32,
    },
    Piece(Bytes),
    /// How many bytes of pieces have arrived in all.
    Got(u32),
}

/// The end of a picture's journey.
pub(crate) struct Delivery {
    pub hash: Hash,
    pub photo: Option<Id>,
    pub picture: Result<Jpeg, Snag>,
}

struct Arriving {
    hash: Hash,
    photo: Option<Id>,
    size: usize,
    bytes: Vec<u8>,
}

pub(crate) struct Courier {
    /// Other parcels, which are small and wait for no pace.
    post: Vec<Parcel>,
    /// What is left of the picture being sent.
    unsent: Bytes,
    arriving: Option<Arriving>,
    /// Bytes of pieces, counted round and round.
    sent: u32,
    confirmed: u32,
    got: u32,
    owes_receipt: bool,
    pace: Pace,
    age: Tick,
}

impl Courier {
    pub fn new(route: Route) -> Self {
        Self {
            post: Vec::new(),
            unsent: Bytes::new(),
            arriving: None,
            sent: 0,
            confirmed: 0,
            got: 0,
            owes_receipt: false,
            pace: Pace::new(route),
            age: 0,
        }
    }

    /// Whether it can begin another picture.
    pub fn is_free(&self) -> bool {
        self.unsent.is_empty()
    }

    /// Whether the other end has all that was given to it.
    pub fn is_done(&self) -> bool {
        self.is_free() && self.sent == self.confirmed
    }

    /// Whether it is taking up some of this machine's way out.
    pub fn is_on_the_line(&self) -> bool {
        !self.is_free() && self.pace.is_needed()
    }

    pub fn post(&mut self, parcel: Parcel) {
        self.post.push(parcel);
    }

    pub fn begin(&mut self, jpeg: &Jpeg, photo: Option<Id>) {
        self.post(Parcel::Begin { hash: jpeg.hash(), size: jpeg.bytes().len() as u32, photo });
        self.unsent = jpeg.bytes().clone();
    }

    pub fn begin_pack(&mut self, pack: Bytes) {
        self.post(Parcel::Pack { size: pack.len() as u32 });
        self.unsent = pack;
    }

    /// Sends what is due on this tick, each parcel as a `frame`. `among` couriers are on the line.
    pub fn tick<F: Serialize>(
        &mut self,
        link: &mut dyn Link,
        frame: fn(Parcel) -> F,
        among: usize,
    ) {
        self.age += 1;
        if self.age.is_multiple_of(WATCH_EVERY) {
            self.pace.watch(link.route(), !self.is_done());
        }
        if self.age.is_multiple_of(SEND_EVERY) && std::mem::take(&mut self.owes_receipt) {
            self.post(Parcel::Got(self.got));
        }
        self.pace.earn(among);
        while let size @ 1.. = self.unsent.len().min(PIECE)
            && self.sent.wrapping_sub(self.confirmed) as usize + size <= BULK_IN_FLIGHT
            && self.pace.spend(size)
        {
            self.sent = self.sent.wrapping_add(size as u32);
            self.post.push(Parcel::Piece(self.unsent.split_to(size)));
        }
        if !self.post.is_empty() {
            let frames = self.post.drain(..).flat_map(|parcel| wire::encode(&frame(parcel)));
            link.send(Lane::Bulk, frames.collect());
        }
    }

    /// Takes in a parcel of a picture's journey. A picture that is too large is refused by its first.
    pub fn open(&mut self, parcel: Parcel) -> Option<Delivery> {
        match parcel {
            Parcel::Begin { hash, size, photo } if size as usize > MAX_BYTES => {
                self.arriving = None;
                return Some(Delivery { hash, photo, picture: Err(Snag::TooLarge) });
            }
            Parcel::Begin { hash, size, photo } => {
                self.arriving = Some(Arriving { hash, photo, size: size as _, bytes: Vec::new() });
            }
            Parcel::Piece(piece) => {
                (self.got, self.owes_receipt) = (self.got.wrapping_add(piece.len() as u32), true);
                self.arriving.as_mut()?.bytes.extend(piece);
            }
            Parcel::Got(bytes) => self.confirmed = bytes,
            Parcel::Have(_)
            | Parcel::Want(_)
            | Parcel::Forget(_)
            | Parcel::Verdict { .. }
            | Parcel::Pack { .. } => {}
        }
        let Arriving { hash, photo, bytes, .. } =
            self.arriving.take_if(|arriving| arriving.bytes.len() >= arriving.size)?;
        let whole = |jpeg: Jpeg| if jpeg.hash() == hash { Ok(jpeg) } else { Err(Snag::Lost) };
        Some(Delivery { hash, photo, picture: Jpeg::new(bytes).and_then(whole) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        link::{Conditions, PeerKey, memory_link},
        photo::jpeg::tests::stripes,
    };

    fn deliver(hash: Hash, size: usize, bytes: &[u8]) -> Vec<Result<Jpeg, Snag>> {
        let pieces = bytes.chunks(PIECE).map(|piece| Parcel::Piece(Bytes::copy_from_slice(piece)));
        let mut courier = Courier::new(Route::default());
        (std::iter::once(Parcel::Begin { hash, size: size as u32, photo: None }).chain(pieces))
            .filter_map(|parcel| Some(courier.open(parcel)?.picture))
            .collect()
    }

    #[test]
    fn what_arrives_is_checked_once_by_its_size_its_header_and_its_hash() {
        let jpeg = Jpeg::new(stripes(320, 240)).unwrap();
        let (hash, bytes) = (jpeg.hash(), jpeg.bytes());
        assert_eq!(deliver(hash, bytes.len(), bytes), [Ok(jpeg.clone())]);
        assert_eq!(deliver([0; 32], bytes.len(), bytes), [Err(Snag::Lost)]);
        assert_eq!(deliver(hash, 5, b"hello"), [Err(Snag::NotJpeg)]);
        assert_eq!(deliver(hash, MAX_BYTES + 1, &[0; MAX_BYTES + 1]), [Err(Snag::TooLarge)]);
        let wide = stripes(2000, 8);
        assert_eq!(deliver(hash, wide.len(), &wide), [Err(Snag::Dimensions)]);
    }

    #[test]
    fn a_peer_that_confirms_nothing_is_sent_no_more_than_the_window() {
        let [mut near, mut far] = memory_link(PeerKey::default(), Conditions::default(), 1);
        let jpeg = Jpeg::new(stripes(320, 240)).unwrap();
        let (mut courier, mut arrived) = (Courier::new(near.route()), 0);
        for _ in 0..600 {
            if courier.is_free() {
                courier.begin(&jpeg, None);
            }
            courier.tick(&mut *near, |parcel| parcel, 1);
            arrived += far.receive().iter().map(Bytes::len).sum::<usize>();
        }
        assert!(arrived.abs_diff(BULK_IN_FLIGHT) < 2 * PIECE, "{arrived}");
    }
}
