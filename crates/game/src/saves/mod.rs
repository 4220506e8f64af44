//! Saves on disk. `docs/saves.md` describes the format.
//!
//! A save is written beside the last one and then renamed into place, so at any moment the folder
//! holds a whole save, whatever happens to the process or the disk.

mod pack;
mod pictures;

use std::{
    collections::BTreeSet,
    fs::{self, File, TryLockError},
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, mpsc},
    thread::JoinHandle,
};

use oddshift_kit::{
    Host,
    link::PeerKey,
    photo::{Album, Hash},
    phrase::{Phrase, phrase},
    save::Checkpoint,
};
use serde::{Deserialize, Serialize};

use crate::{Listening, event_log::cannot_write};

/// Raise it with any change that an earlier version would misread, and migrate the old ones in `parse`.
const FORMAT: u32 = 1;
const LATEST: &str = "checkpoint.json";
const PREVIOUS: &str = "checkpoint.previous.json";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Save {
    /// None for a solo game.
    pub listening: Option<Listening>,
    /// The key and name of the player who hosted it. None for a dedicated host's.
    pub resident: Option<(PeerKey, String)>,
    pub game: Checkpoint,
    /// The names of the picture files that the game refers to.
    #[serde(default)]
    pub photos: BTreeSet<String>,
    /// Those pictures, for writing. [`SaveFolder::read_pictures`] reads them back.
    #[serde(skip)]
    pub album: Album,
}

impl Save {
    /// Of a solo game, with nobody's name on it.
    pub fn of(host: &Host) -> Self {
        let photos = host.pictures_needed().into_iter().map(pictures::file_name).collect();
        let (game, album) = (host.checkpoint(), host.album().clone());
        Self { listening: None, resident: None, game, photos, album }
    }
}

/// A file's first line. The second is the save.
#[derive(Serialize, Deserialize)]
struct Heading {
    format: u32,
    #[serde(default)]
    blake3: String,
}

pub struct Found {
    pub save: Save,
    /// What to tell the player, if this is not the latest save.
    pub warning: Option<Phrase>,
}

#[derive(Debug, thiserror::Error)]
#[error("{}", self.phrase())]
pub enum SaveError {
    Newer(PathBuf, u32),
    Damaged(PathBuf),
    Unreadable(PathBuf, io::Error),
}

impl SaveError {
    pub fn phrase(&self) -> Phrase {
        match self {
            Self::Newer(path, format) => {
                phrase("save_newer").with("path", path.display()).with("format", format)
            }
            Self::Damaged(path) => phrase("save_damaged").with("path", path.display()),
            Self::Unreadable(path, why) => {
                phrase("file_unreadable").with("path", path.display()).with("why", why.kind())
            }
        }
    }
}

/// A folder that this process alone is saving to.
pub struct SaveFolder {
    path: PathBuf,
    _lock: File,
    /// The latest file is damaged. It is kept aside, and must not take the previous one's place.
    latest_is_damaged: bool,
    /// The pictures whose files are known to be whole.
    on_disk: BTreeSet<Hash>,
}

impl SaveFolder {
    pub fn open(path: &Path) -> io::Result<Self> {
        let lock = fs::create_dir_all(path)
            .and_then(|()| File::options().append(true).create(true).open(path.join("lock")));
        let lock = lock.map_err(|error| cannot_write(path, &error))?;
        match lock.try_lock() {
            Ok(()) => Ok(Self {
                path: path.into(),
                _lock: lock,
                latest_is_damaged: false,
                on_disk: BTreeSet::new(),
            }),
            Err(TryLockError::WouldBlock) => {
                Err(io::Error::other(phrase("save_in_use").with("path", path.display())))
            }
            Err(TryLockError::Error(error)) => Err(cannot_write(path, &error)),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The latest whole save, if the folder has any save. It changes no file.
    pub fn read(&mut self) -> Result<Option<Found>, SaveError> {
        let previous = || read_file(&self.path.join(PREVIOUS));
        let (save, warning) = match read_file(&self.path.join(LATEST)) {
            Ok(Some(save)) => (Some(save), None),
            // The host was killed between its two renames.
            Ok(None) => (previous()?, None),
            Err(SaveError::Damaged(latest)) => {
                let warning = phrase("save_fell_back").with("path", latest.display());
                self.latest_is_damaged = true;
                (Some(previous()?.ok_or(SaveError::Damaged(latest))?), Some(warning))
            }
            Err(error) => return Err(error),
        };
        Ok(save.map(|save| Found { save, warning }))
    }

    /// Pictures go first, so that a checkpoint finds them there. One that cannot be written costs no checkpoint.
    pub(crate) fn write(&mut self, save: &Save) -> io::Result<()> {
        let pictures = self.write_pictures(&save.album);
        self.write_checkpoint(save)?;
        self.prune_pictures(save);
        pictures
    }

    fn write_checkpoint(&mut self, save: &Save) -> io::Result<()> {
        let (latest, next) = (self.path.join(LATEST), self.path.join("checkpoint.next"));
        let mut write = || {
            let body = serde_json::to_string(save)?;
            let heading =
                serde_json::to_string(&Heading { format: FORMAT, blake3: checksum(&body) })?;
            // It holds the lobby's key, so only its owner may read it. A killed host leaves this name, and no other.
            _ = fs::remove_file(&next);
            let mut file = tempfile::Builder::new()
                .prefix("checkpoint.next")
                .rand_bytes(0)
                .tempfile_in(&self.path)?;
            file.write_all(format!("{heading}\n{body}\n").as_bytes())?;
            file.as_file().sync_all()?;
            let older = if self.latest_is_damaged { "checkpoint.damaged.json" } else { PREVIOUS };
            if latest.exists() {
                fs::rename(&latest, self.path.join(older))?;
            }
            self.latest_is_damaged = false;
            file.persist(&latest).map(drop).map_err(io::Error::from)
        };
        write().map_err(|error| cannot_write(&latest, &error))
    }
}

fn checksum(body: &str) -> String {
    blake3::hash(body.as_bytes()).to_hex().to_string()
}

fn read_file(path: &Path) -> Result<Option<Save>, SaveError> {
    match fs::read(path) {
        Ok(bytes) => parse(path, &String::from_utf8_lossy(&bytes)).map(Some),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(SaveError::Unreadable(path.into(), error)),
    }
}

fn parse(path: &Path, text: &str) -> Result<Save, SaveError> {
    let (damaged, mut lines) =
        (|| SaveError::Damaged(path.into()), text.trim_start_matches('\u{feff}').lines());
    let heading: Heading =
        lines.next().and_then(|line| serde_json::from_str(line).ok()).ok_or_else(damaged)?;
    if heading.format > FORMAT {
        return Err(SaveError::Newer(path.into(), heading.format));
    }
    let body = lines.next().filter(|body| checksum(body) == heading.blake3);
    body.and_then(|body| serde_json::from_str(body).ok()).ok_or_else(damaged)
}

/// Writes saves on a thread of its own, so that a slow disk never holds up a tick. Dropping it
/// waits for the last one.
pub(crate) struct Saver {
    saves: Option<mpsc::Sender<Arc<Save>>>,
    trouble: Arc<Mutex<Option<Phrase>>>,
    thread: Option<JoinHandle<()>>,
}

impl Saver {
    pub fn spawn(mut folder: SaveFolder) -> Self {
        let ((saves, due), trouble) = (mpsc::channel::<Arc<Save>>(), Arc::new(Mutex::new(None)));
        let report = Arc::clone(&trouble);
        let thread = std::thread::spawn(move || {
            while let Ok(save) = due.recv() {
                let failure = folder.write(&due.try_iter().last().unwrap_or(save)).err();
                let words = failure.map(|error| {
                    phrase("save_stopped")
                        .with("path", folder.path.display())
                        .with("why", error.kind())
                });
                if let Ok(mut trouble) = report.lock()
                    && std::mem::replace(&mut *trouble, words.clone()) != words
                {
                    eprintln!("{}", words.unwrap_or(phrase("save_goes_on")));
                }
            }
        });
        Self { saves: Some(saves), trouble, thread: Some(thread) }
    }

    pub fn save(&self, save: Arc<Save>) {
        if let Some(saves) = &self.saves {
            _ = saves.send(save);
        }
    }

    /// Waits for the last save to be written, or to fail.
    pub fn finish(&mut self) {
        self.saves = None;
        _ = self.thread.take().map(JoinHandle::join);
    }

    pub fn trouble(&self) -> Option<Phrase> {
        self.trouble.lock().ok()?.clone()
    }
}

impl Drop for Saver {
    fn drop(&mut self) {
        self.finish();
    }
}
