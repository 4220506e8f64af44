//! The files that stand for `drive`'s camera, and the wait for the photo that it takes.

use std::{
    fs::{self, File},
    io::Read,
    path::Path,
};

use oddshift_kit::{
    Client, Id, Scene,
    client::Print,
    clock::{Tick, ticks},
    input::Verb,
    offer::Refusal,
    photo::{Jpeg, MAX_BYTES, Photo, Snag},
    player::Told,
};
use serde_json::json;

use super::{Outcome, refused};

/// How long the host may take to make the photo.
const PHOTO_WITHIN: Tick = ticks(5.0);

/// A shot that the host has not answered yet.
pub(super) struct Shooting {
    /// This player's newest photo before it, and what they had last been told.
    before: Option<Id>,
    told: Option<Told>,
    spent: Tick,
}

fn newest(scene: &Scene, me: Id) -> Option<Id> {
    scene.photos().filter(|(_, photo)| photo.by == me).map(|(id, _)| id).last()
}

fn read(scene: &Scene, path: &Path) -> Result<Jpeg, String> {
    let mut bytes = Vec::new();
    (File::open(path).and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)))
        .map_err(|error| format!("Cannot read {}: {}", path.display(), error.kind()))?;
    // A camera's own pictures always decode. A file's header may not be its own.
    let decodes = |jpeg: Jpeg| jpeg.decode().map(|_| jpeg).ok_or(Snag::Dimensions);
    Jpeg::new(bytes).and_then(decodes).map_err(|snag| scene.refusal_words(snag.into()))
}

impl Shooting {
    /// With no file, the photo is an index card.
    pub fn begin(client: &mut Client, file: Option<&Path>) -> Result<Self, String> {
        let (scene, me) = client.view().ok_or("Not in the game yet")?;
        let jpeg = file.map(|path| read(&scene, path)).transpose()?;
        scene.may_shoot(me).map_err(|why| scene.refusal_words(why))?;
        let shooting = Self { before: newest(&scene, me), told: scene.get(me).cloned(), spent: 0 };
        match jpeg {
            Some(jpeg) => {
                let shot = client.shoot().map_err(|why| refused(client, why))?;
                client.develop(shot, jpeg);
            }
            None => client.controls.verbs.push_back(Verb::Photo(None)),
        }
        Ok(shooting)
    }

    pub fn wait(&mut self, client: &Client) -> Outcome {
        let (scene, me) = client.view()?;
        self.spent += 1;
        let told = scene.get::<Told>(me).filter(|told| Some(*told) != self.told.as_ref());
        match (newest(&scene, me), told.and_then(|told| told.0)) {
            (Some(id), _) if Some(id) > self.before => Some(Ok(json!({ "id": id }))),
            (_, Some((why @ (Refusal::Photo(_) | Refusal::Downed), _))) => {
                Some(Err(scene.refusal_words(why)))
            }
            _ => (self.spent > PHOTO_WITHIN).then(|| Err("The host made no photo".into())),
        }
    }
}

pub(super) fn save(client: &Client, scene: &Scene, id: Id, path: &Path) -> Result<(), String> {
    scene.get::<Photo>(id).ok_or(format!("There is no photo {id}"))?;
    match client.print(id) {
        Print::Picture(jpeg) => fs::write(path, jpeg.bytes())
            .map_err(|error| crate::event_log::cannot_write(path, &error).to_string()),
        Print::Coming => Err("Its picture has not arrived yet".into()),
        Print::Card => Err("It is an index card, with no picture".into()),
        Print::Hidden => Err("You have hidden that player's photos".into()),
    }
}
