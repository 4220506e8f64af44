//! Captions, string and tearing up, and who may do them.

use serde::{Deserialize, Serialize};

use super::{Photo, Snag};
use crate::{Id, Scene, item::Item, offer::Refusal};

/// A longer caption is cut to this many Unicode characters.
pub const MAX_CAPTION_CHARS: usize = 60;
/// The most that one photo can have tied to it.
pub const MAX_STRINGS: usize = 12;

/// A change to photos, which a player [asks for](crate::Client::edit).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    /// An empty one rubs it out.
    Caption(Id, String),
    /// Runs a string between two pinned photos.
    Tie(Id, Id),
    /// Takes the string between two pinned photos away.
    Untie(Id, Id),
    /// Destroys a photo, and its strings.
    Tear(Id),
}

impl Edit {
    /// With any caption as one line of plain text, cut to length.
    #[must_use]
    pub(crate) fn tidied(self) -> Self {
        let Self::Caption(photo, text) = self else { return self };
        let line = crate::chat::plain(&text.split_whitespace().collect::<Vec<_>>().join(" "));
        Self::Caption(photo, line.chars().take(MAX_CAPTION_CHARS).collect::<String>().trim().into())
    }
}

impl Scene<'_> {
    /// A photo can be marked by whoever carries it or can reach it. String needs one end in reach,
    /// and the other in sight.
    pub fn may_edit(&self, player: Id, edit: &Edit) -> Result<(), Refusal> {
        match *edit {
            Edit::Caption(photo, _) | Edit::Tear(photo) => self.may_handle(player, photo),
            Edit::Tie(a, b) | Edit::Untie(a, b) => {
                if a == b || self.pin(a).is_none() || self.pin(b).is_none() {
                    return Err(Snag::NotPinned.into());
                }
                self.may_handle(player, a).or_else(|_| self.may_handle(player, b))?;
                let is_full = |photo| self.tied_to(photo).len() >= MAX_STRINGS;
                if matches!(edit, Edit::Untie(..)) || self.tied_to(a).contains(&b) {
                    Ok(())
                } else if !(self.sees(player, a) && self.sees(player, b)) {
                    Err(Refusal::OutOfSight)
                } else if is_full(a) || is_full(b) {
                    Err(Snag::TooManyStrings.into())
                } else {
                    Ok(())
                }
            }
        }
    }

    fn may_handle(&self, player: Id, photo: Id) -> Result<(), Refusal> {
        match (self.get::<Item>(photo), self.get::<Photo>(photo)) {
            (Some(item), Some(_)) if item.state.owner() == Some(player) => {
                if self.is_standing(player) { Ok(()) } else { Err(Refusal::Downed) }
            }
            (Some(_), Some(_)) => self.can_reach(player, photo, *self.rules.leash),
            _ if self.position(photo).is_some() => Err(Snag::NotAPhoto.into()),
            _ => Err(Refusal::Gone),
        }
    }
}
