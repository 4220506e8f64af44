//! One player's stay in a lobby, through drops and changes of host.

use std::sync::{Arc, MutexGuard};

use oddshift_kit::{
    Client, Content,
    client::{Fetched, Introduction, Status},
    clock::{Tick, ticks},
    link::{Conditions, Ending, PeerKey},
    panics::contained,
    save::{Checkpoint, ResumeError},
};

use crate::{EventLog, Home, Hosting, Lobby, Network, Pace, note::Note};

/// A host that is silent for this long is dialled again.
const SILENCE: Tick = ticks(3.0);
const REDIAL_AFTER: Tick = ticks(0.5);
/// As long as a host keeps a character.
const GIVE_UP_AFTER: Tick = ticks(300.0);

/// Who is playing, and with what.
#[derive(Clone)]
pub struct Temp {
    pub content: Arc<Content>,
    pub who: Introduction,
    pub network: Arc<dyn Network>,
    /// Where a lobby that they take over is saved.
    pub home: Option<Home>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Connection {
    Joining,
    Playing,
    /// The link broke so many ticks ago. The host keeps the character meanwhile.
    Reconnecting(Tick),
    /// The game went to another host so many ticks ago.
    Moving(Tick),
    /// This player has quit, and their lobby is being handed to another.
    HandingOver,
    Ended(Ending),
}

impl Connection {
    /// For how long it will go on trying to get back in, while it is trying.
    pub fn patience(&self) -> Option<Tick> {
        let (Self::Reconnecting(spent) | Self::Moving(spent)) = self else { return None };
        Some(GIVE_UP_AFTER.saturating_sub(*spent))
    }
}

#[derive(bevy::prelude::Resource)]
pub struct Session {
    temp: Temp,
    connection: Connection,
    /// The ticket of the lobby that this player is a guest in.
    ticket: Option<String>,
    /// The client that will replace the present one once it is in.
    attempt: Option<Client>,
    /// A lobby made from a quitting host's checkpoint, until that host has sent the crew to it.
    standby: Option<Lobby>,
    hosting: Option<Hosting>,
}

impl Temp {
    fn dial(&self, ticket: &str) -> Result<Client, Ending> {
        Ok(Client::new(self.content.clone(), self.network.dial(ticket)?, self.who.clone()))
    }

    /// A lobby that was saved knows its resident by the key and name that they had then.
    fn enter(&self, lobby: &mut Lobby) -> Client {
        let (key, name): (PeerKey, _) =
            lobby.resident.get_or_insert((self.network.key(), self.who.name.clone())).clone();
        Client::new(
            lobby.content().clone(),
            lobby.connect(key, Conditions::default()),
            Introduction { name, ..self.who.clone() },
        )
    }
}

impl Session {
    pub fn join(temp: Temp, ticket: &str) -> Result<(Self, Client), Ending> {
        let client = temp.dial(ticket)?;
        Ok((Self { ticket: Some(ticket.into()), ..Self::new(temp) }, client))
    }

    /// Plays in a lobby of one's own, which runs on a thread in real time.
    pub fn host(temp: Temp, mut lobby: Lobby, log: Option<EventLog>) -> (Self, Client) {
        let client = temp.enter(&mut lobby);
        let hosting = Some(match log {
            Some(log) => Hosting::on_thread(lobby, Some(log)),
            None => temp.network.run(lobby),
        });
        (Self { hosting, ..Self::new(temp) }, client)
    }

    fn new(temp: Temp) -> Self {
        Self {
            temp,
            connection: Connection::Joining,
            ticket: None,
            attempt: None,
            standby: None,
            hosting: None,
        }
    }

    pub fn connection(&self) -> &Connection {
        &self.connection
    }

    /// The lobby, if this player hosts it.
    pub fn lobby(&self) -> Option<MutexGuard<'_, Lobby>> {
        self.hosting.as_ref().map(Hosting::lobby)
    }

    /// None in solo play.
    pub fn ticket(&self) -> Option<String> {
        self.lobby().map_or(self.ticket.clone(), |lobby| lobby.ticket())
    }

    /// How far the host's pack has got, while it is on its way.
    pub fn fetched(&self, client: &Client) -> Option<Fetched> {
        self.attempt.as_ref().unwrap_or(client).fetched()
    }

    /// Has this player's lobby play on with a new version of its pack. A guest plays the host's.
    pub fn reload(&self, content: &Arc<Content>) -> Result<(), ResumeError> {
        let own = self.lobby().filter(|lobby| lobby.content().pack == content.pack);
        own.map_or(Ok(()), |mut lobby| lobby.reload(content.clone()).map(drop))
    }

    /// Call this after each of the client's ticks. After a drop or a move, it replaces the client.
    pub fn tick(&mut self, client: &mut Client) {
        self.hosting.iter().for_each(Hosting::tick);
        // Dialling again or taking over needs the host's pack.
        self.temp.content.clone_from(client.content());
        for note in client.take_notes().iter().filter_map(|note| Note::read(note)) {
            match note {
                Note::Ticket(ticket) if self.hosting.is_none() && self.may_follow(&ticket) => {
                    self.ticket = Some(ticket)
                }
                Note::TakeOver(checkpoint) => {
                    self.standby = self.prepare(&checkpoint);
                    let ticket = self.standby.as_ref().and_then(Lobby::ticket);
                    client.send_note(ticket.map_or(Note::CannotTakeOver, Note::Ticket).write());
                }
                _ => {}
            }
        }
        self.connection = self.next(client);
    }

    /// Every transition.
    fn next(&mut self, client: &mut Client) -> Connection {
        use Connection::*;
        match (self.connection.clone(), client.status()) {
            (Joining, Status::Playing) => Playing,
            (Playing, Status::Playing | Status::Joining)
                if client.silence() > SILENCE && self.hosting.is_none() =>
            {
                client.close(Ending::Lost);
                Playing
            }
            (Playing | Joining, Status::Ended(Ending::Moved(ticket))) => {
                self.follow(ticket, client)
            }
            (Playing, Status::Ended(Ending::Lost | Ending::Suspended))
                if self.hosting.is_none() =>
            {
                match &self.standby {
                    // The old host went before it had sent the crew on. The game goes on here all the same.
                    Some(lobby) => self.follow(lobby.ticket().unwrap_or_default(), client),
                    None => Reconnecting(0),
                }
            }
            // A host that panics drops whatever links it had in hand, with no reason given.
            (still @ (Playing | Joining), Status::Ended(Ending::Suspended | Ending::Lost))
                if self.hosting.is_some() =>
            {
                self.reenter(client).map_or_else(Ended, |()| still)
            }
            (Joining, Status::Ended(Ending::Suspended)) => Reconnecting(0),
            (Playing | Joining, Status::Ended(why)) => Ended(why),
            (Reconnecting(spent), _) => self.redial(client, spent, Reconnecting),
            (Moving(spent), _) => self.redial(client, spent, Moving),
            (HandingOver, _) if self.lobby().is_none_or(|lobby| lobby.is_closed()) => {
                Ended(Ending::Left)
            }
            (unchanged, _) => unchanged,
        }
    }

    /// One tick of trying to get back in. `still` is the state to stay in meanwhile.
    fn redial(
        &mut self,
        client: &mut Client,
        spent: Tick,
        still: fn(Tick) -> Connection,
    ) -> Connection {
        if self.attempt.is_none() && spent.is_multiple_of(REDIAL_AFTER) {
            match self.temp.dial(self.ticket.as_deref().unwrap_or_default()) {
                Ok(attempt) => self.attempt.insert(attempt).inherit(client),
                Err(why) => return Connection::Ended(why),
            }
        }
        let Some(mut attempt) = self.attempt.take() else { return still(spent + 1) };
        attempt.tick();
        match attempt.status() {
            Status::Playing => {
                *client = attempt;
                return Connection::Playing;
            }
            Status::Ended(Ending::Moved(ticket)) => return self.follow(ticket, client),
            Status::Ended(Ending::Lost | Ending::Unreachable | Ending::Suspended) => {}
            Status::Ended(why) => return Connection::Ended(why),
            Status::Joining => self.attempt = Some(attempt),
        }
        if spent < GIVE_UP_AFTER { still(spent + 1) } else { Connection::Ended(Ending::Lost) }
    }

    /// One tick of getting back into one's own lobby, which has restarted. That is too quick to tell of.
    fn reenter(&mut self, client: &mut Client) -> Result<(), Ending> {
        let mut attempt = match self.attempt.take() {
            Some(attempt) => attempt,
            None => {
                let mut lobby = self.lobby().ok_or(Ending::Lost)?;
                lobby.ending().cloned().map_or(Ok(()), Err)?;
                let mut attempt = self.temp.enter(&mut lobby);
                attempt.inherit(client);
                attempt
            }
        };
        attempt.tick();
        match attempt.status() {
            Status::Playing => {
                attempt.controls.clone_from(&client.controls);
                *client = attempt;
            }
            Status::Joining => self.attempt = Some(attempt),
            Status::Ended(Ending::Suspended | Ending::Lost) => {}
            Status::Ended(why) => return Err(why),
        }
        Ok(())
    }

    /// Opens a lobby from a quitting host's checkpoint.
    fn prepare(&self, checkpoint: &Checkpoint) -> Option<Lobby> {
        let mut lobby =
            contained(|| Lobby::resume(self.temp.content.clone(), checkpoint)).ok()?.ok()?;
        lobby.open(self.temp.network.listen_like(self.ticket.as_ref()?, &self.temp.who.name)?);
        Some(lobby)
    }

    fn may_follow(&self, next: &str) -> bool {
        self.ticket.as_ref().is_none_or(|own| self.temp.network.may_follow(own, next))
    }

    /// Goes where the game has gone, which may be here.
    fn follow(&mut self, ticket: String, client: &Client) -> Connection {
        if !self.may_follow(&ticket) {
            return Connection::Ended(Ending::Garbled);
        }
        if let Some(mut lobby) =
            self.standby.take().filter(|lobby| lobby.ticket().as_ref() == Some(&ticket))
        {
            lobby.host.add_pictures(client.album());
            self.attempt.insert(self.temp.enter(&mut lobby)).inherit(client);
            // The crew plays on even if it cannot be saved here.
            if let Some(Err(error)) = self.temp.home.as_ref().map(|home| {
                home.with_new_save(|folder| {
                    // This player may have had the pack from the old host alone.
                    client.content().shared.iter().try_for_each(|pack| folder.keep_pack(pack))?;
                    lobby.save_in(folder)
                })
            }) {
                eprintln!("{error}");
            }
            self.hosting = Some(self.temp.network.run(lobby));
        }
        self.ticket = Some(ticket);
        Connection::Moving(0)
    }

    /// Whether this player has been left alone in a shift, and so is offered a bot.
    pub fn is_offered_a_bot(&self, client: &Client) -> bool {
        self.connection == Connection::Playing
            && client.view().is_some_and(|(scene, me)| !scene.level.is_lobby && scene.is_alone(me))
    }

    pub fn ask_for_a_bot(&self, client: &mut Client) {
        client.send_note(Note::BotWanted.write());
    }

    /// Quits on purpose. A host's lobby goes to another player, so tick on until this has [ended](Connection::Ended).
    pub fn leave(&mut self, client: &mut Client) {
        // Under one lock, so that a solo game is saved with its player still in it.
        let mut lobby = self.hosting.as_ref().map(Hosting::lobby);
        client.close(Ending::Left);
        lobby.iter_mut().for_each(|lobby| lobby.close());
        self.attempt = None;
        self.connection = match &self.connection {
            ended @ Connection::Ended(_) => ended.clone(),
            _ if lobby.is_some() => Connection::HandingOver,
            _ => Connection::Ended(Ending::Left),
        };
    }

    /// [Leaves](Self::leave), and waits for any hand-over, which takes a moment.
    pub fn finish(mut self, client: &mut Client) {
        self.leave(client);
        let mut pace = Pace::start();
        while self.connection == Connection::HandingOver {
            pace.wait();
            self.tick(client);
        }
    }
}
