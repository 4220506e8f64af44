//! The hosting flags that both programs share.

use std::{io, net::SocketAddr, path::PathBuf};

use oddshift_kit::{Content, content::Difficulty, player::MAX_PLAYERS};
use oddshift_net::Ticket;

use crate::{EventLog, Setup, event_log::cannot_write};

#[derive(clap::Args, Clone, Debug, Default)]
pub struct HostOptions {
    /// The seed of the first shift [default: a random one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// easy, normal or hard
    #[arg(long, default_value_t)]
    pub difficulty: Difficulty,
    /// Bots in the crew [default: one for a player who starts a shift alone]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(..=MAX_PLAYERS as i64))]
    pub bots: Option<u8>,
    /// The address and port to listen on [default: any free port, on every interface]
    #[arg(long, value_name = "ADDR")]
    pub bind: Option<SocketAddr>,
    /// Also write the ticket to this file
    #[arg(long, value_name = "FILE")]
    pub ticket_file: Option<PathBuf>,
    /// Write every event to this file, one JSON object a line
    #[arg(long, value_name = "FILE")]
    pub log: Option<PathBuf>,
}

#[derive(Debug, thiserror::Error)]
#[error("There is no shift `{name}`. The shifts are: {known}.")]
pub struct UnknownShift {
    name: String,
    known: String,
}

/// The level of the shift with this id.
pub fn find_shift(content: &Content, name: &str) -> Result<usize, UnknownShift> {
    content.level(name).filter(|level| !content.levels[*level].is_lobby).ok_or_else(|| {
        let shifts =
            content.levels.iter().filter(|level| !level.is_lobby).map(|level| level.id.as_str());
        UnknownShift { name: name.into(), known: shifts.collect::<Vec<_>>().join(", ") }
    })
}

impl HostOptions {
    /// A lobby that starts `shift`, if there is one, once `players` are in it. Bots count.
    pub fn setup(&self, shift: Option<usize>, players: usize) -> Setup {
        let seed = self.seed.unwrap_or_else(rand::random);
        Setup {
            shift,
            players,
            seed,
            difficulty: self.difficulty,
            bots: self.bots.map(usize::from),
        }
    }

    pub fn open_log(&self) -> io::Result<Option<EventLog>> {
        self.log.as_deref().map(EventLog::create).transpose()
    }

    /// Writes the ticket file, if one was asked for. It appears whole, and only its owner can read it.
    pub fn publish(&self, ticket: &Ticket) -> io::Result<()> {
        let Some(path) = &self.ticket_file else { return Ok(()) };
        let write = || {
            let path = std::path::absolute(path)?;
            let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
            io::Write::write_all(&mut file, format!("{ticket}\n").as_bytes())?;
            file.persist(path).map(drop).map_err(io::Error::from)
        };
        write().map_err(|error| cannot_write(path, &error))
    }
}
