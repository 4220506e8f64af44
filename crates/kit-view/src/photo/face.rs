//! What a photo shows at present, whether it is drawn in the world or over it.

use oddshift_kit::{Client, Id, client::Print};

use super::gallery::{Decoded, Gallery};

#[derive(Clone, Debug, PartialEq)]
pub enum Face {
    Picture(Decoded),
    /// Its picture is on its way, or is being decoded.
    Coming,
    /// It has no picture, or none that can be decoded.
    Card,
    Hidden,
}

impl Face {
    pub fn of(photo: Id, client: &Client, gallery: &Gallery) -> Self {
        match client.print(photo) {
            Print::Picture(jpeg) if gallery.is_spoilt(jpeg) => Self::Card,
            Print::Picture(jpeg) => gallery.get(jpeg).cloned().map_or(Self::Coming, Self::Picture),
            Print::Coming => Self::Coming,
            Print::Card => Self::Card,
            Print::Hidden => Self::Hidden,
        }
    }

    /// The key of the words that say why there is no picture to see.
    pub fn excuse(&self) -> Option<&'static str> {
        match self {
            Self::Picture(_) | Self::Card => None,
            Self::Coming => Some("photo_coming"),
            Self::Hidden => Some("photo_hidden"),
        }
    }

    /// What stands where the picture would be, in sRGB.
    pub fn ground(&self) -> [u8; 3] {
        match self {
            Self::Picture(_) | Self::Coming => [30, 42, 46],
            Self::Card => [246, 232, 184],
            Self::Hidden => [74, 76, 82],
        }
    }

    /// A caption is hidden with its picture.
    pub fn caption<'a>(&self, photo: Id, client: &'a Client) -> &'a str {
        client
            .view()
            .filter(|_| *self != Self::Hidden)
            .map_or("", |(scene, _)| scene.caption(photo))
    }
}
