//! A pack is a set of TOML files: built into the program, or found in a folder.

use std::{borrow::Cow, fs, path::Path};

use super::{Problem, Problems};

const MAX_PACK_BYTES: u64 = 16 << 20;

#[derive(Clone, Debug, Default)]
pub struct Pack {
    /// None for one that is built in.
    pub name: Option<String>,
    pub files: Vec<File>,
}

#[derive(Clone, Debug)]
pub struct File {
    /// As it appears in messages.
    pub name: String,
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
        }
    };
}

impl Pack {
    pub fn of_one_file(name: &str, text: impl Into<Cow<'static, str>>) -> Self {
        Self { name: Some(name.into()), files: vec![File { name: name.into(), text: text.into() }] }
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
                let cause = format!("a pack can hold at most {} MiB", MAX_PACK_BYTES >> 20);
                return Err(Problem::about(folder, cause).into());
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
        if problems.is_empty() { Ok(Self { name, files }) } else { Err(Problems(problems)) }
    }
}

pub(super) fn digest(packs: &[&Pack]) -> [u8; 8] {
    let mut hasher = blake3::Hasher::new();
    for file in packs.iter().flat_map(|pack| &pack.files) {
        for line in file.text.trim_start_matches('\u{feff}').lines() {
            hasher.update(line.as_bytes()).update(b"\n");
        }
    }
    let mut digest = [0; 8];
    hasher.finalize_xof().fill(&mut digest);
    digest
}
