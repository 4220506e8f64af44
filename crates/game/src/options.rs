//! The hosting flags that both programs share, and opening a lobby by them.

use std::{io, net::SocketAddr, path::PathBuf, sync::Arc};

use oddshift_kit::{
    Content,
    content::Difficulty,
    phrase::{Phrase, phrase},
    player::MAX_PLAYERS,
    save::ResumeError,
};
use oddshift_net::{ListenError, Reach, RelayUrl};

use crate::{
    EventLog, Listening, Lobby, Setup,
    event_log::cannot_write,
    saves::{SaveError, SaveFolder},
};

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
    /// Be reachable from anywhere, through a relay: iroh's public ones, unless you name your own
    #[arg(long)]
    pub online: bool,
    /// Host online through this relay
    #[arg(long, value_name = "URL")]
    pub relay: Option<RelayUrl>,
    /// Appear in the list of lobbies on this network, where anyone can join
    #[arg(long, conflicts_with_all = ["online", "relay"])]
    pub lan: bool,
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

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error(transparent)]
    Save(#[from] SaveError),
    #[error(transparent)]
    Resume(Phrase),
    #[error(transparent)]
    Listen(#[from] ListenError),
    #[error(transparent)]
    File(#[from] io::Error),
}

pub struct Opened {
    pub lobby: Lobby,
    pub log: Option<EventLog>,
    pub resumed: bool,
    /// What to tell the player about the save that it came from.
    pub warning: Option<String>,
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

    /// How the flags say to listen. `name` is for the list on this network, and `own_relay` is the player's setting.
    pub fn listening(&self, name: &str, own_relay: Option<RelayUrl>) -> Listening {
        let reach = match self {
            Self { lan: true, .. } => Reach::Lan { name: name.into() },
            Self { online: false, relay: None, .. } => Reach::Direct,
            Self { relay, .. } => Reach::Online { relay: relay.clone().or(own_relay) },
        };
        Listening { address: self.bind, reach, key: None }
    }

    /// Resumes what `folder` holds, or else opens a lobby by `setup`. With `listening` it takes
    /// players, under the save's ticket if there is one. No file changes unless all of that works.
    pub fn open(
        &self,
        content: Arc<Content>,
        setup: Setup,
        listening: Option<Listening>,
        mut folder: Option<SaveFolder>,
    ) -> Result<Opened, OpenError> {
        let found = folder.as_mut().map(SaveFolder::read).transpose()?.flatten();
        let (resumed, mut warning) = (found.is_some(), None);
        let (mut lobby, listened) = match found.zip(folder.as_mut()) {
            Some((found, folder)) => {
                let content = folder.content_for(&found.save, content);
                let mut lobby =
                    Lobby::resume(content.clone(), &found.save.game).map_err(|error| {
                        let why = match error {
                            ResumeError::MissingPack(pack) => {
                                phrase("save_needs_pack").with("pack", pack)
                            }
                            ResumeError::MissingLevel(level) => {
                                phrase("save_needs_level").with("level", level)
                            }
                            other => phrase("save_not_resumed").with("why", other),
                        };
                        OpenError::Resume(why.with("path", folder.path().display()))
                    })?;
                let (album, trouble) = folder.read_pictures(&found.save);
                lobby.host.add_pictures(&album);
                let troubles = found.warning.iter().chain(&trouble).map(|it| it.said_by(&content));
                warning = troubles.reduce(|a, b| format!("{a} {b}"));
                lobby.resident = found.save.resident;
                (lobby, found.save.listening)
            }
            None => (Lobby::new(content, setup), None),
        };
        if let Some(asked) = listening {
            let saved = listened.unwrap_or_default();
            lobby.open(
                Listening { address: asked.address.or(saved.address), key: saved.key, ..asked }
                    .begin()?,
            );
        }
        // Listening comes first, so that a second host on a busy port does not empty the first one's log.
        let log = self.log.as_deref().map(|path| EventLog::open(path, resumed)).transpose()?;
        folder.map_or(Ok(()), |folder| lobby.save_in(folder))?;
        self.publish(&lobby)?;
        Ok(Opened { lobby, log, resumed, warning })
    }

    /// Writes the ticket file, if one was asked for. It appears whole, and only its owner can read it.
    pub fn publish(&self, lobby: &Lobby) -> io::Result<()> {
        let Some((path, ticket)) = self.ticket_file.as_ref().zip(lobby.ticket()) else {
            return Ok(());
        };
        let write = || {
            let path = std::path::absolute(path)?;
            let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
            io::Write::write_all(&mut file, format!("{ticket}\n").as_bytes())?;
            file.persist(path).map(drop).map_err(io::Error::from)
        };
        write().map_err(|error| cannot_write(path, &error))
    }
}
