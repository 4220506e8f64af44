//! The event log as a file.

use std::{
    fs::File,
    io::{self, Write},
    path::{Path, PathBuf},
};

use oddshift_kit::journal::Entry;

pub struct EventLog {
    file: File,
    path: PathBuf,
}

impl EventLog {
    pub fn create(path: &Path) -> io::Result<Self> {
        let file = File::create(path).map_err(|error| cannot_write(path, &error))?;
        Ok(Self { file, path: path.into() })
    }

    /// Unbuffered, so that a reader sees each event as it happens.
    pub fn write(&mut self, entries: &[Entry]) -> io::Result<()> {
        let lines: String = entries.iter().map(|entry| entry.json() + "\n").collect();
        self.file.write_all(lines.as_bytes()).map_err(|error| cannot_write(&self.path, &error))
    }
}

pub(crate) fn cannot_write(path: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("Cannot write {}: {}.", path.display(), error.kind()))
}
