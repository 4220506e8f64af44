//! The pictures of a save: a file each, named by its hash, and so written only once.

use std::{
    fs,
    io::{self, Write},
};

use oddshift_kit::{
    photo::{Album, Hash, Jpeg},
    phrase::{Phrase, phrase},
};

use super::{PREVIOUS, Save, SaveError, SaveFolder, read_file};
use crate::event_log::cannot_write;

const FOLDER: &str = "photos";
/// A picture has this name until it is whole.
const UNFINISHED: &str = "next";

pub(super) fn file_name(hash: Hash) -> String {
    format!("{}.jpg", blake3::Hash::from(hash))
}

fn hash_named(file: &str) -> Option<Hash> {
    blake3::Hash::from_hex(file.strip_suffix(".jpg")?).ok().map(Hash::from)
}

impl SaveFolder {
    /// The pictures of `save` that are whole, and what to tell the player if any is not.
    pub fn read_pictures(&mut self, save: &Save) -> (Album, Option<Phrase>) {
        let folder = self.path.join(FOLDER);
        let read = |hash: Hash| {
            let jpeg = Jpeg::new(fs::read(folder.join(file_name(hash))).ok()?).ok()?;
            (jpeg.hash() == hash).then_some((hash, jpeg))
        };
        let album: Album = save.photos.iter().filter_map(|name| read(hash_named(name)?)).collect();
        self.on_disk.extend(album.keys());
        let (all, lost) = (save.photos.len(), save.photos.len() - album.len());
        let warning = phrase("save_lost_pictures").with("path", folder.display());
        (album, (lost > 0).then_some(warning.with("lost", lost).with("all", all)))
    }

    pub(super) fn write_pictures(&mut self, album: &Album) -> io::Result<()> {
        let folder = self.path.join(FOLDER);
        for (hash, jpeg) in album {
            let path = folder.join(file_name(*hash));
            let write = || {
                fs::create_dir_all(&folder)?;
                _ = fs::remove_file(folder.join(UNFINISHED));
                let mut file = tempfile::Builder::new()
                    .prefix(UNFINISHED)
                    .rand_bytes(0)
                    .tempfile_in(&folder)?;
                file.write_all(jpeg.bytes())?;
                file.as_file().sync_all()?;
                file.persist(&path).map_err(io::Error::from)
            };
            if !self.on_disk.contains(hash) {
                write().map_err(|error| cannot_write(&path, &error))?;
                self.on_disk.insert(*hash);
            }
        }
        Ok(())
    }

    /// Deletes the pictures that neither `latest` nor the checkpoint before it refers to.
    pub(super) fn prune_pictures(&mut self, latest: &Save) {
        let folder = self.path.join(FOLDER);
        let names = (fs::read_dir(&folder).into_iter().flatten().flatten())
            .filter_map(|file| file.file_name().into_string().ok());
        let spare: Vec<_> = (names.filter(|name| !latest.photos.contains(name)))
            .filter_map(|name| Some((hash_named(&name)?, name)))
            .collect();
        if spare.is_empty() {
            return;
        }
        let kept = match read_file(&self.path.join(PREVIOUS)) {
            Ok(Some(previous)) => previous.photos,
            Ok(None) | Err(SaveError::Damaged(_)) => Default::default(),
            Err(_) => return,
        };
        for (hash, name) in spare.into_iter().filter(|(_, name)| !kept.contains(name)) {
            self.on_disk.remove(&hash);
            _ = fs::remove_file(folder.join(name));
        }
    }
}
