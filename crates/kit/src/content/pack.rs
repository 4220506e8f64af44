//! A pack is a set of TOML files: built into the program, or found in a folder.

use std::{
    borrow::Cow,
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::{Problem, Problems};

/// The most that a folder's TOML and the files that it names can add up to.
pub const MAX_PACK_BYTES: u64 = 16 << 20;
/// A pack as it travels, with its files' names.
pub(crate) const MAX_SENT_BYTES: usize = MAX_PACK_BYTES as usize + (1 << 20);

/// Content as text, not yet checked. See [`Content::load`](super::Content::load).
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Pack {
    /// None for one that is built in.
    pub name: Option<String>,
    /// No two of them may define the same name.
    pub files: Vec<File>,
    /// The other files that its TOML names, by their paths within it.
    pub assets: BTreeMap<String, Bytes>,
    /// Where to look for an asset that it does not yet have.
    #[serde(skip)]
    pub folder: Option<PathBuf>,
}

/// One TOML file of a pack.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct File {
    /// As it appears in messages.
    pub name: String,
    /// It may start with a byte-order mark, and end its lines either way.
    pub text: Cow<'static, str>,
}

/// A [`Pack`] of files from the calling crate's `content` folder, built into the program.
#[macro_export]
macro_rules! pack {
    ($name:literal: $($file:literal),+ $(,)?) => {
        $crate::content::Pack {
            name: None,
            files: vec![$($crate::content::File {
                name: concat!("built-in/", $name, "/", $file).into(),
                text: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/content/", $file)).into(),
            }),+],
            ..::std::default::Default::default()
        }
    };
}

impl Pack {
    /// For content in a string. `name` is the pack's, and the file's in messages.
    pub fn of_one_file(name: &str, text: impl Into<Cow<'static, str>>) -> Self {
        Self {
            name: Some(name.into()),
            files: vec![File { name: name.into(), text: text.into() }],
            ..Self::default()
        }
    }

    /// As it is sent to a joiner and kept beside a save. Saves outlive versions, so this form is fixed.
    pub fn to_bytes(&self) -> Vec<u8> {
        crate::wire::encode(self)
    }

    /// None if they are not a pack.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let pack: Self = postcard::from_bytes(bytes).ok()?;
        // Only the name of the empty pack is none.
        let name = pack.name.as_deref().map(crate::chat::plain);
        (name.is_some() || pack.files.is_empty()).then_some(Self { name, ..pack })
    }

    /// Every `.toml` file in `folder` and below it. Hidden files, which editors leave, are skipped.
    pub fn from_folder(folder: &Path) -> Result<Self, Problems> {
        let (mut files, mut problems, mut bytes) = (Vec::new(), Vec::new(), 0);
        let entries = walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name();
        let shown = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        for entry in entries.into_iter().filter_entry(shown) {
            let entry = entry.map_err(|error| {
                let cause = error.io_error().map_or(error.to_string(), ToString::to_string);
                Problem::about(error.path().unwrap_or(folder), cause)
            })?;
            let path = entry.path();
            let is_toml = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml"));
            if !is_toml || !entry.file_type().is_file() {
                continue;
            }
            bytes += entry.metadata().map_or(0, |metadata| metadata.len());
            if bytes > MAX_PACK_BYTES {
                return Err(Problem::about(folder, too_large()).into());
            }
            match fs::read_to_string(path) {
                Ok(text) => {
                    files.push(File { name: path.display().to_string(), text: text.into() })
                }
                Err(error) => {
                    problems.push(Problem::about(
                        path,
                        format!("cannot be read as UTF-8 text: {error}"),
                    ));
                }
            }
        }
        if files.is_empty() && problems.is_empty() {
            problems.push(Problem::about(folder, "holds no .toml file".into()));
        }
        let name = folder
            .canonicalize()
            .ok()
            .and_then(|path| Some(path.file_name()?.to_string_lossy().into_owned()));
        if problems.is_empty() {
            Ok(Self { name, files, assets: BTreeMap::new(), folder: Some(folder.into()) })
        } else {
            Err(Problems(problems))
        }
    }
}

/// Hands out a pack's assets, and keeps those that were asked for.
pub(super) struct Shelf<'p> {
    pack: Option<&'p Pack>,
    used: BTreeMap<String, Bytes>,
    /// The size of the pack with those.
    bytes: u64,
}

impl<'p> Shelf<'p> {
    pub fn of(pack: Option<&'p Pack>) -> Self {
        let bytes =
            pack.iter().flat_map(|pack| &pack.files).map(|file| file.text.len() as u64).sum();
        Self { pack, used: BTreeMap::new(), bytes }
    }

    pub fn fetch(&mut self, path: &str) -> Result<Bytes, String> {
        if let Some(bytes) = self.used.get(path) {
            return Ok(bytes.clone());
        }
        let bytes = match self.pack.map(|pack| (pack.assets.get(path), &pack.folder)) {
            Some((Some(bytes), _)) => bytes.clone(),
            Some((None, Some(folder))) => {
                read_within(folder, path, MAX_PACK_BYTES.saturating_sub(self.bytes))?
            }
            _ => return Err(format!("the pack has no file `{path}`")),
        };
        self.bytes += bytes.len() as u64;
        self.used.insert(path.into(), bytes.clone());
        Ok(bytes)
    }

    pub fn into_shared(self) -> Option<Pack> {
        let Pack { name, files, folder, .. } = self.pack?;
        let own_name = |name: &str| {
            let within =
                folder.as_ref().and_then(|folder| Path::new(name).strip_prefix(folder).ok());
            within.map_or(name.into(), |within| within.display().to_string())
        };
        let files =
            files.iter().map(|file| File { name: own_name(&file.name), text: file.text.clone() });
        Some(Pack { name: name.clone(), files: files.collect(), assets: self.used, folder: None })
    }
}

/// A file of at most `room` bytes, which neither its name nor a link puts outside `folder`.
fn read_within(folder: &Path, name: &str, room: u64) -> Result<Bytes, String> {
    let outside = || format!("`{name}` is outside the pack");
    let missing = |error: std::io::Error| match error.kind() {
        std::io::ErrorKind::NotFound => format!("the pack has no file `{name}`"),
        why => format!("`{name}` cannot be read: {why}"),
    };
    let (root, path) = (folder.canonicalize().map_err(missing)?, folder.join(name));
    let path = match path.canonicalize() {
        Ok(path) if path.starts_with(root) => path,
        // The same words whether or not it is there, so that a pack learns nothing of what is outside.
        Err(error) if Path::new(name).is_relative() && !name.contains("..") => {
            return Err(missing(error));
        }
        _ => return Err(outside()),
    };
    match path.metadata().map_err(missing)? {
        file if !file.is_file() => Err(format!("`{name}` is not a file")),
        file if file.len() > room => Err(too_large()),
        _ => Ok(fs::read(path).map_err(missing)?.into()),
    }
}

fn too_large() -> String {
    format!("a pack can hold at most {} MiB", MAX_PACK_BYTES >> 20)
}

pub(super) fn digest(packs: &[&Pack], shared: Option<&Pack>) -> [u8; 8] {
    let mut hasher = blake3::Hasher::new();
    for file in packs.iter().flat_map(|pack| &pack.files) {
        for line in file.text.trim_start_matches('\u{feff}').lines() {
            hasher.update(line.as_bytes()).update(b"\n");
        }
    }
    for bytes in shared.iter().flat_map(|pack| pack.assets.values()) {
        hasher.update(bytes);
    }
    let mut digest = [0; 8];
    hasher.finalize_xof().fill(&mut digest);
    digest
}
