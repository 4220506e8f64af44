//! Where a player's own files are: their identity and their saves.

use std::{
    fs, io,
    path::PathBuf,
    time::{SystemTime, UNIX_EPOCH},
};

use oddshift_net::{Dialler, Identity};

use crate::saves::{Save, SaveFolder};

#[derive(Clone, Debug)]
pub struct Home(pub PathBuf);

/// A game that can be continued.
pub struct SavedGame {
    pub folder: PathBuf,
    /// Or why it cannot be opened.
    pub save: Result<Save, String>,
}

impl Home {
    /// `ODDSHIFT_HOME`, or else the platform's folder for a program's data.
    pub fn find() -> io::Result<Self> {
        let named =
            std::env::var_os("ODDSHIFT_HOME").filter(|path| !path.is_empty()).map(PathBuf::from);
        let usual = || Some(directories::ProjectDirs::from("", "", "Oddshift")?.data_dir().into());
        named.or_else(usual).map(Self).ok_or_else(|| {
            io::Error::other(
                "There is no home folder. Set ODDSHIFT_HOME to a folder for Oddshift's files.",
            )
        })
    }

    /// Dials as an identity that no other running copy has.
    pub fn dialler(&self, name: &str) -> io::Result<Dialler> {
        Identity::claim(&self.0, name).map(Dialler::new)
    }

    /// Each lobby saves to a folder of its own, so starting a new game never overwrites an old one.
    pub fn new_save(&self) -> io::Result<SaveFolder> {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        SaveFolder::open(&self.0.join("saves").join(format!(
            "{}-{}",
            now.as_millis(),
            std::process::id()
        )))
    }

    /// The games that nobody is playing now, the one last played first. Each is read when it is asked for.
    pub fn saved_games(&self) -> impl Iterator<Item = SavedGame> {
        let folders = fs::read_dir(self.0.join("saves")).into_iter().flatten().flatten();
        let mut folders: Vec<_> = folders
            .filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path())))
            .collect();
        folders.sort();
        folders.into_iter().rev().filter_map(|(_, folder)| {
            let save = SaveFolder::open(&folder)
                .ok()?
                .read()
                .map_err(|error| error.to_string())
                .transpose()?;
            Some(SavedGame { save: save.map(|found| found.save), folder })
        })
    }
}
