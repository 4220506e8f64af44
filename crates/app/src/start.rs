//! The ways into a lobby: making one, resuming one or dialling one. None needs a window.

use std::{
    io::{self, Write},
    net::SocketAddr,
    path::PathBuf,
    sync::Arc,
};

use oddshift_game::{
    Connection, Listening, Opened, Pace, SavedGame, Session, Settings, Temp, saves::SaveFolder,
};
use oddshift_kit::{Client, Content, client::Introduction, phrase::phrase};
use oddshift_net::{Reach, Ticket};

use crate::options::Options;

/// As many as fit in the window.
const MOST_SAVES: usize = 6;

/// With no `shift`, the crew waits in the office.
pub enum Start {
    Solo { shift: Option<usize> },
    Host { shift: Option<usize>, way: Way, bind: Option<SocketAddr> },
    Join(Ticket),
    Continue(PathBuf),
}

/// Who can reach a new lobby.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    AsFlagged,
    Online,
    Lan,
}

pub struct Stay {
    /// Declared first, so that a stay that is dropped is saved with its player still in it.
    pub session: Session,
    pub client: Client,
    /// What to tell the player about the save that it came from.
    pub warning: Option<String>,
}

/// The best to continue first.
pub fn saved_games(options: &Options) -> Vec<SavedGame> {
    options.home().map(|home| home.games_to_continue(MOST_SAVES)).unwrap_or_default()
}

impl Start {
    /// It may take seconds, while a relay answers.
    pub fn open(
        self,
        content: &Arc<Content>,
        options: &Options,
        name: &str,
    ) -> anyhow::Result<Stay> {
        let (flags, home) = (&options.hosting, options.home()?);
        let temp = |name: &str| {
            let network = Arc::new(home.dialler(name)?);
            if let Err(error) = home.remember_name(name) {
                eprintln!("{error}");
            }
            let who = Introduction { bot: options.autopilot, ..Introduction::person(name) };
            io::Result::Ok(Temp {
                content: content.clone(),
                who,
                network,
                home: Some(home.clone()),
            })
        };
        let open = |shift, listening, folder| {
            let setup = flags.setup(shift, 1 + usize::from(flags.bots.unwrap_or(0)));
            flags.open(content.clone(), setup, listening, Some(folder))
        };
        let anew = |shift, listening| home.with_new_save(|folder| open(shift, listening, folder));

        let (temp, Opened { lobby, log, warning, .. }) = match self {
            Self::Join(ticket) => {
                let (session, client) = Session::join(temp(name)?, &ticket.to_string())?;
                return Ok(Stay { session, client, warning: None });
            }
            Self::Solo { shift } => (temp(name)?, anew(shift, None)?),
            Self::Host { shift, way, bind } => {
                let asks = flags.relay.is_none()
                    && (way == Way::Online || flags.online && way == Way::AsFlagged);
                let own_relay = if asks { Settings::read(&home)?.relay()? } else { None };
                let reach = match way {
                    Way::AsFlagged => flags.listening(name, own_relay).reach,
                    Way::Online => Reach::Online { relay: flags.relay.clone().or(own_relay) },
                    Way::Lan => Reach::Lan { name: name.into() },
                };
                (temp(name)?, anew(shift, Some(Listening { address: bind, reach, key: None }))?)
            }
            Self::Continue(path) => {
                let mut folder = SaveFolder::open(&path)?;
                let save = folder.read()?.ok_or(phrase("save_gone"))?.save;
                let name = save.resident.as_ref().map_or(name, |(_, name)| name);
                (temp(name)?, open(None, save.listening, folder)?)
            }
        };
        if let Some(ticket) = lobby.ticket() {
            print_ticket(options, &ticket);
        }
        warning.iter().for_each(|warning| eprintln!("{warning}"));
        let (session, client) = Session::host(temp, lobby, log);
        Ok(Stay { session, client, warning })
    }
}

pub fn print_ticket(options: &Options, ticket: &str) {
    // With `--seconds`, standard output holds the figures alone.
    _ = match options.seconds {
        Some(_) => writeln!(io::stderr(), "{ticket}"),
        None => writeln!(io::stdout(), "{ticket}"),
    };
}

impl Stay {
    /// Waits for the lobby to let this player in, or to say why not. The window shows a pack's arrival.
    pub fn await_entry(&mut self) -> anyhow::Result<()> {
        let mut pace = Pace::start();
        loop {
            match self.session.connection() {
                Connection::Joining if self.client.fetched().is_none() => pace.wait(),
                Connection::Ended(why) => return Err(why.clone().into()),
                _ => return Ok(()),
            }
            self.client.tick();
            self.session.tick(&mut self.client);
        }
    }
}
