//! A player's key, kept in a file that one running copy holds at a time.

use std::{
    fmt,
    fs::{self, File, TryLockError},
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use data_encoding::HEXLOWER;
use iroh::SecretKey;
use oddshift_kit::{link::PeerKey, phrase::phrase};
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

const FORMAT: u32 = 1;
/// No more of a file is read than this.
const LARGEST_FILE: u64 = 1 << 16;

/// Who a player is to a host, across connections and restarts.
pub struct Identity {
    key: SecretKey,
    _lock: Option<File>,
}

/// A key file. Players keep these for good, so every later version must read them.
#[derive(Serialize, Deserialize)]
struct Record {
    format: u32,
    /// The name that it was last used with.
    name: String,
    /// In hexadecimal.
    secret_key: String,
}

/// A sound key file that no other copy holds.
struct Free {
    path: PathBuf,
    name: String,
    identity: Identity,
}

impl Identity {
    /// Holds a key in `home/identities` for as long as the value lives: the free one that was last
    /// used with `name`, or else the first free one, or else a new one.
    pub fn claim(home: &Path, name: &str) -> io::Result<Self> {
        let folder = home.join("identities");
        claim_in(&folder, name).map_err(|error| {
            let why = phrase("identity_unkept").with("path", folder.display()).with("why", &error);
            io::Error::new(error.kind(), why)
        })
    }

    /// A key that is kept nowhere.
    pub fn throwaway() -> Self {
        Self { key: SecretKey::generate(), _lock: None }
    }

    pub fn key(&self) -> PeerKey {
        PeerKey(*self.key.public().as_bytes())
    }

    pub(crate) fn secret(&self) -> SecretKey {
        self.key.clone()
    }
}

impl fmt::Debug for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Identity({})", self.key.public())
    }
}

fn claim_in(folder: &Path, name: &str) -> io::Result<Identity> {
    fs::create_dir_all(folder)?;
    // Copies claim in turn, so that none locks a file that another is about to replace.
    let turn =
        File::options().create(true).write(true).truncate(false).open(folder.join("lock"))?;
    turn.lock()?;

    let path = |number: u32| folder.join(format!("{number}.toml"));
    let names = fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name()));
    let names = names.collect::<io::Result<Vec<_>>>()?;
    let number = |name: &std::ffi::OsString| name.to_str()?.strip_suffix(".toml")?.parse().ok();
    let mut numbers: Vec<u32> = names.iter().filter_map(number).collect();
    numbers.sort();

    let free = numbers.iter().filter_map(|number| lock(path(*number)).transpose());
    let free = free.collect::<io::Result<Vec<_>>>()?;
    match free.into_iter().min_by_key(|free| free.name != name) {
        Some(free) if free.name == name => Ok(free.identity),
        Some(Free { path, identity: Identity { key, _lock: old }, .. }) => {
            // Windows replaces no file that is open.
            drop(old);
            write(folder, &path, name, key)
        }
        None => {
            let unused = (1..).find(|number| !numbers.contains(number)).expect("numbers abound");
            write(folder, &path(unused), name, SecretKey::generate())
        }
    }
}

/// `None` if the file is held, damaged or from a later version.
fn lock(path: PathBuf) -> io::Result<Option<Free>> {
    let Ok(file) = File::open(&path) else { return Ok(None) };
    match file.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => return Ok(None),
        Err(TryLockError::Error(error)) => return Err(error),
    }
    Ok(read(&file).map(|(name, key)| Free {
        path,
        name,
        identity: Identity { key, _lock: Some(file) },
    }))
}

fn read(file: &File) -> Option<(String, SecretKey)> {
    let record: Record = toml::from_str(&io::read_to_string(file.take(LARGEST_FILE)).ok()?).ok()?;
    let key = HEXLOWER.decode(record.secret_key.as_bytes()).ok()?.try_into().ok()?;
    (record.format == FORMAT).then(|| (record.name, SecretKey::from_bytes(&key)))
}

fn write(folder: &Path, path: &Path, name: &str, key: SecretKey) -> io::Result<Identity> {
    let secret_key = HEXLOWER.encode(&key.to_bytes());
    let record = Record { format: FORMAT, name: name.into(), secret_key };
    // Only its owner can read a temporary file, and it stays so when it is renamed.
    let mut draft = NamedTempFile::new_in(folder)?;
    draft.write_all(toml::to_string(&record).map_err(io::Error::other)?.as_bytes())?;
    draft.as_file().sync_all()?;
    let file = draft.persist(path)?;
    file.try_lock()?;
    Ok(Identity { key, _lock: Some(file) })
}
