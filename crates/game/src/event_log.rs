//! The event log as a file.

use std::{
    fs::File,
    io::{self, Write},
    path::{Path, PathBuf},
};

use oddshift_kit::{journal::Entry, phrase::phrase};

pub struct EventLog {
    file: File,
    path: PathBuf,
}

impl EventLog {
    /// A log that is `continued` keeps what the file holds.
    pub fn open(path: &Path, continued: bool) -> io::Result<Self> {
        let file = File::options()
            .create(true)
            .write(true)
            .append(continued)
            .truncate(!continued)
            .open(path);
        let file = file.map_err(|error| cannot_write(path, &error))?;
        Ok(Self { file, path: path.into() })
    }

    /// For a host: the game matters more than its log, so one that cannot be written is reported and dropped.
    pub fn write_or_give_up(log: &mut Option<Self>, entries: &[Entry]) {
        if let Some(Err(error)) = log.as_mut().map(|log| log.write(entries)) {
            eprintln!("{error} The game goes on without its log.");
            *log = None;
        }
    }

    /// Unbuffered, so that a reader sees each event as it happens.
    pub fn write(&mut self, entries: &[Entry]) -> io::Result<()> {
        let lines: String = entries.iter().map(|entry| entry.json() + "\n").collect();
        self.file.write_all(lines.as_bytes()).map_err(|error| cannot_write(&self.path, &error))
    }
}

pub(crate) fn cannot_write(path: &Path, error: &io::Error) -> io::Error {
    let why = phrase("file_unwritable").with("path", path.display()).with("why", error.kind());
    io::Error::new(error.kind(), why)
}
