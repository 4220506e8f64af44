//! A joiner's side of getting the host's pack: it gathers the pieces, loads them, and says hello again.

use std::sync::Arc;

use super::{Client, hello};
use crate::{
    Content,
    content::{Loaded, MAX_SENT_BYTES, Pack},
    link::{Ending, Lane},
    mirror,
    panics::contained,
    photo::courier::Parcel,
    wire::ToHost,
};

/// A host may send a pack once, before it lets the player in.
#[derive(Default)]
pub(super) enum Fetch {
    #[default]
    NotNeeded,
    Arriving {
        size: usize,
        bytes: Vec<u8>,
    },
    Done,
}

/// How far the host's pack has got, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fetched {
    /// So far.
    pub arrived: usize,
    /// In all.
    pub size: usize,
}

impl Client {
    /// What the game is played with. Once the player is in, that is the host's content.
    pub fn content(&self) -> &Arc<Content> {
        self.world.resource::<Loaded>()
    }

    /// None unless the host's pack is on its way.
    pub fn fetched(&self) -> Option<Fetched> {
        let Fetch::Arriving { size, bytes } = &self.fetch else { return None };
        Some(Fetched { arrived: bytes.len(), size: *size })
    }

    pub(super) fn gather(&mut self, parcel: &Parcel) -> Result<(), Ending> {
        match (parcel, &mut self.fetch) {
            (&Parcel::Pack { size }, Fetch::NotNeeded)
                if self.me.is_none() && size as usize <= MAX_SENT_BYTES =>
            {
                self.fetch = Fetch::Arriving { size: size as usize, bytes: Vec::new() };
            }
            (Parcel::Pack { .. }, _) => return Err(Ending::Garbled),
            (Parcel::Piece(piece), Fetch::Arriving { size, bytes }) if self.me.is_none() => {
                bytes.extend(piece);
                if bytes.len() >= *size {
                    let pack = Pack::from_bytes(bytes).ok_or(Ending::Garbled)?;
                    self.fetch = Fetch::Done;
                    self.adopt(&pack)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn adopt(&mut self, pack: &Pack) -> Result<(), Ending> {
        // The libraries that build a level were not written for a stranger's.
        let loaded = contained(|| self.content().with_pack(pack)).map_err(|_| Ending::Garbled)?;
        let content = loaded.map_err(|_| Ending::OtherContent)?;
        self.outbox.put(Lane::Reliable, &ToHost::Hello(hello(&self.who, &content)));
        self.world = mirror::open(Arc::new(content));
        Ok(())
    }
}
