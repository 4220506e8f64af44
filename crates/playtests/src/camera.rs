//! Pictures for the tests to take, and a player's verbs for photos.

use bevy::prelude::*;
use jpeg_encoder::{ColorType, Encoder};
use oddshift_kit::{
    Client, Id,
    client::Print,
    dice::dice,
    input::{Look, Verb},
    photo::{Edit, Jpeg},
};
use rand::RngExt;

use crate::playtest::Playing;

/// Noise of about `kib` KiB, which is different for each seed.
pub fn encoded(seed: u64, kib: u16) -> Vec<u8> {
    let (mut dice, mut bytes) = (dice(seed, "picture"), Vec::new());
    let (width, height) = (200, 9 * kib);
    let pixels: Vec<u8> =
        (0..u32::from(width) * u32::from(height)).map(|_| dice.random()).collect();
    Encoder::new(&mut bytes, 75).encode(&pixels, width, height, ColorType::Luma).unwrap();
    bytes
}

pub fn picture(seed: u64, kib: u16) -> Jpeg {
    Jpeg::new(encoded(seed, kib)).unwrap()
}

/// Whether this client shows exactly `jpeg` on a photo.
pub fn shows(client: &Client, photo: Id, jpeg: &Jpeg) -> bool {
    matches!(client.print(photo), Print::Picture(own) if own.bytes() == jpeg.bytes())
}

impl Playing<'_> {
    /// Waits for the camera if need be, and then only until the photo is in hand.
    #[track_caller]
    pub fn takes(&mut self, jpeg: &Jpeg) -> Id {
        let shot = self.until(|client| client.shoot().ok());
        self.client().develop(shot, jpeg.clone());
        self.until(|client| client.photo_of(shot))
    }

    #[track_caller]
    pub fn until<T>(&mut self, mut look: impl FnMut(&mut Client) -> Option<T>) -> T {
        for _ in 0..300 {
            match look(self.client()) {
                Some(found) => return found,
                None => _ = self.wait(1.0 / 60.0),
            }
        }
        panic!("it did not happen within 5 s");
    }

    pub fn looks_at(&mut self, point: Vec3) -> &mut Self {
        let (scene, me) = self.client().view().unwrap();
        let look = Look::along(point - scene.body(me).eye());
        self.controls().look = look;
        self.wait(0.1)
    }

    pub fn pins_at(&mut self, point: Vec3) -> &mut Self {
        self.looks_at(point).does(Verb::Pin(None))
    }

    /// Gives the refusal in words, if there is one.
    pub fn edits(&mut self, edit: Edit) -> Result<(), String> {
        let asked = self.client().edit(edit);
        self.wait(0.5);
        asked.map_err(|why| self.client().view().unwrap().0.refusal_words(why))
    }
}
