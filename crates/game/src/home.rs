//! Where a player's own files are: their identity, their name and their saves.

use std::{
    collections::BTreeMap,
    fs, io,
    path::PathBuf,
    time::{SystemTime, UNIX_EPOCH},
};

use oddshift_kit::{
    phrase::{Phrase, phrase},
    player::valid_name,
};
use oddshift_net::{Dialler, Identity};

use crate::{
    office,
    saves::{Found, Save, SaveFolder},
};

/// How many saves with no shift under way are kept when a new one is made.
const OFFICES_KEPT: usize = 3;
const NAME_FILE: &str = "last-name.txt";

#[derive(Clone, Debug)]
pub struct Home(pub PathBuf);

/// A game that can be continued.
pub struct SavedGame {
    pub folder: PathBuf,
    /// Or why it cannot be opened.
    pub save: Result<Save, Phrase>,
}

impl Home {
    /// `ODDSHIFT_HOME`, or else the platform's folder for a program's data.
    pub fn find() -> io::Result<Self> {
        let named =
            std::env::var_os("ODDSHIFT_HOME").filter(|path| !path.is_empty()).map(PathBuf::from);
        let usual = || Some(directories::ProjectDirs::from("", "", "Oddshift")?.data_dir().into());
        named.or_else(usual).map(Self).ok_or_else(|| io::Error::other(phrase("home_missing")))
    }

    /// Dials as an identity that no other running copy has.
    pub fn dialler(&self, name: &str) -> io::Result<Dialler> {
        Identity::claim(&self.0, name).map(Dialler::new)
    }

    /// A host knows a player by key and name together, so the name has to outlast a crash too.
    pub fn last_name(&self) -> Option<String> {
        valid_name(&fs::read_to_string(self.0.join(NAME_FILE)).ok()?).ok()
    }

    pub fn remember_name(&self, name: &str) -> io::Result<()> {
        let path = self.0.join(NAME_FILE);
        fs::create_dir_all(&self.0)
            .and_then(|()| fs::write(&path, format!("{name}\n")))
            .map_err(|error| crate::event_log::cannot_write(&path, &error))
    }

    /// Each lobby saves to a folder of its own, so starting a new game never overwrites an old one.
    /// If `start` fails, its folder goes.
    pub fn with_new_save<T, E: From<io::Error>>(
        &self,
        start: impl FnOnce(SaveFolder) -> Result<T, E>,
    ) -> Result<T, E> {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        let path = self.0.join("saves").join(format!("{}-{}", now.as_micros(), std::process::id()));
        let started = start(SaveFolder::open(&path)?);
        match started {
            Ok(_) => self.prune(),
            Err(_) => _ = fs::remove_dir_all(path),
        }
        started
    }

    /// The games that nobody is playing now, the one last played first. Each is read when it is asked for.
    pub fn saved_games(&self) -> impl Iterator<Item = SavedGame> {
        self.free_folders().filter_map(|mut folder| {
            let save = folder.read().map_err(|error| error.phrase()).transpose()?;
            Some(SavedGame { save: save.map(|found| found.save), folder: folder.path().into() })
        })
    }

    /// The `most` games best worth continuing, the best first. Shifts under way come before idle
    /// offices, but the game last played is always among them.
    pub fn games_to_continue(&self, most: usize) -> Vec<SavedGame> {
        let rank = |(age, game): &(usize, SavedGame)| match &game.save {
            Ok(save) if is_idle(save) => 1,
            Ok(_) => 0,
            // It may be the shift that the player has come back for, so they must hear of it.
            Err(_) if *age == 0 => 0,
            Err(_) => 2,
        };
        let mut games: Vec<_> = self.saved_games().enumerate().collect();
        games.sort_by_key(|game| (game.0 > 0, rank(game)));
        games.truncate(most);
        games.sort_by_key(rank);
        games.into_iter().map(|(_, game)| game).collect()
    }

    /// Deletes old idle offices, and the empty folders of starts that were cut short.
    fn prune(&self) {
        // Each pack has its own count, so that playing without a pack never costs its saves.
        let mut offices = BTreeMap::new();
        for mut folder in self.free_folders() {
            let is_spare = match folder.read() {
                Ok(Some(Found { save, warning: None })) if is_idle(&save) => {
                    let seen = offices.entry(save.game.pack).or_insert(0);
                    *seen += 1;
                    *seen > OFFICES_KEPT
                }
                // The one file is its lock.
                Ok(None) => fs::read_dir(folder.path()).is_ok_and(|files| files.count() == 1),
                _ => false,
            };
            if is_spare {
                _ = fs::remove_dir_all(folder.path());
            }
        }
    }

    /// The save folders that no lobby holds, the one last written first.
    fn free_folders(&self) -> impl Iterator<Item = SaveFolder> + use<> {
        let folders = fs::read_dir(self.0.join("saves")).into_iter().flatten().flatten();
        let mut folders: Vec<_> = folders
            .filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path())))
            .collect();
        folders.sort();
        folders.into_iter().rev().filter_map(|(_, folder)| SaveFolder::open(&folder).ok())
    }
}

fn is_idle(save: &Save) -> bool {
    save.game.level == office::LEVEL
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Lobby, Setup, load_content};

    /// A home, and a save to make others from.
    struct Desk(Home, Save, #[expect(dead_code, reason = "it deletes the home")] tempfile::TempDir);

    impl Desk {
        fn new() -> Self {
            let folder = tempfile::tempdir().unwrap();
            let save = Save::of(&Lobby::new(load_content(None).unwrap(), Setup::default()).host);
            Self(Home(folder.path().into()), save, folder)
        }

        fn play(&self, level: &str) -> PathBuf {
            let mut save = self.1.clone();
            save.game.level = level.into();
            let write = |mut folder: SaveFolder| folder.write(&save).map(|()| folder);
            self.0.with_new_save(write).unwrap().path().into()
        }

        fn offered(&self, most: usize) -> Vec<PathBuf> {
            self.0.games_to_continue(most).into_iter().map(|game| game.folder).collect()
        }
    }

    #[test]
    fn only_old_idle_offices_are_deleted() {
        let mut desk = Desk::new();
        let [shift, damaged, fallen_back] = ["reactor", "office", "office"].map(|at| desk.play(at));
        let latest = fallen_back.join("checkpoint.json");
        fs::copy(&latest, fallen_back.join("checkpoint.previous.json")).unwrap();
        fs::write(latest, "torn").unwrap();
        fs::write(damaged.join("checkpoint.json"), "torn").unwrap();
        let in_use = SaveFolder::open(&desk.play("office")).unwrap();
        desk.1.game.pack = Some("moon".into());
        let of_a_pack = desk.play("office");
        desk.1.game.pack = None;

        let offices = [(); 6].map(|()| desk.play("office"));
        assert_eq!(offices.map(|office| office.exists()), [false, false, true, true, true, true]);
        for kept in [shift, damaged, fallen_back, of_a_pack, in_use.path().into()] {
            assert!(kept.join("checkpoint.json").exists(), "{kept:?}");
        }
    }

    #[test]
    fn a_start_that_fails_or_is_cut_short_leaves_no_folder() {
        let desk = Desk::new();
        let folders = || fs::read_dir(desk.0.0.join("saves")).unwrap().count();
        desk.0.with_new_save(|_| Err::<(), _>(io::Error::other("no relay"))).unwrap_err();
        assert_eq!(folders(), 0);
        drop(SaveFolder::open(&desk.0.0.join("saves/killed")).unwrap());
        desk.play("office");
        assert_eq!(folders(), 1);
    }

    #[test]
    fn shifts_are_offered_first_and_the_last_game_always() {
        let desk = Desk::new();
        let [_, older, newer, _, last] =
            ["reactor", "reactor", "reactor", "office", "office"].map(|level| desk.play(level));
        assert_eq!(desk.offered(3), [newer, older, last.clone()]);

        fs::write(last.join("checkpoint.json"), "torn").unwrap();
        assert_eq!(desk.offered(3)[0], last);
    }

    #[test]
    fn the_last_name_is_remembered_unless_it_cannot_be_one() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home(folder.path().join("new"));
        assert_eq!(home.last_name(), None);
        for name in ["Ada", "Bo Ng"] {
            home.remember_name(name).unwrap();
            assert_eq!(home.last_name().as_deref(), Some(name));
        }
        fs::write(home.0.join(NAME_FILE), "two\nlines").unwrap();
        assert_eq!(home.last_name(), None);
    }
}
