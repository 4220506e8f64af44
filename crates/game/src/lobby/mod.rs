//! A host with all that surrounds it: its own bots, its reception, its saves, and the starting of shifts.

mod closing;
mod hosting;
mod reception;
mod recovery;
mod restart;

use std::{io, sync::Arc};

use bevy::prelude::*;
use oddshift_kit::{
    Bot, Client, Content, Host, Id,
    client::{Introduction, Status},
    clock::{Tick, ticks},
    content::Difficulty,
    dice::dice,
    host::{Admission, Shift},
    link::{Conditions, Ending, Link, PeerKey, memory_link},
    player::{MAX_PLAYERS, Presence},
    save::{Checkpoint, ResumeError},
};
use rand::RngExt;

use self::{closing::Closing, recovery::Fallback};
pub use self::{
    hosting::Hosting,
    reception::{Listening, Reception},
};
use crate::{
    Rest,
    note::Note,
    office::{self, Office},
    saves::{Save, SaveFolder, Saver},
};

pub const BOT_NAMES: [&str; MAX_PLAYERS] =
    ["Bolt", "Widget", "Gasket", "Sprocket", "Rivet", "Dynamo", "Toggle", "Ohm"];
pub(crate) const SAVE_EVERY: Tick = ticks(4.0);

#[derive(Clone, Copy, Debug, Default)]
pub struct Setup {
    /// The level to start once `players` are in the lobby. With none, the crew uses the job board.
    pub shift: Option<usize>,
    pub players: usize,
    /// The first shift's seed. Those of later shifts follow from it.
    pub seed: u64,
    pub difficulty: Difficulty,
    /// With none, a player who starts a shift alone gets one.
    pub bots: Option<usize>,
}

pub struct Lobby {
    /// Declared first, so that it says goodbye while the reception can still send that.
    pub host: Host,
    /// The player whose process this is. None on a dedicated host.
    pub(crate) resident: Option<(PeerKey, String)>,
    reception: Option<Box<dyn Reception>>,
    saver: Option<Saver>,
    /// Kept only by one that is ticked so as to recover.
    fallback: Option<Fallback>,
    closing: Closing,
    content: Arc<Content>,
    bots: Vec<(Client, Bot)>,
    links_made: u64,
    age: Tick,
    is_paused: bool,
}

fn rules(office: Office) -> impl Plugin {
    move |app: &mut App| {
        app.insert_resource(office.clone()).add_plugins((
            office::plugin,
            oddshift_reactor::plugin,
            oddshift_school::plugin,
            oddshift_mystery::plugin,
        ));
    }
}

fn resumed(content: &Arc<Content>, checkpoint: &Checkpoint) -> Result<Host, ResumeError> {
    let rules = rules(Office::new(content, default()));
    Host::resume(content.clone(), office::level(content), rules, checkpoint)
}

impl Lobby {
    pub fn new(content: Arc<Content>, setup: Setup) -> Self {
        let rules = rules(Office::new(&content, setup));
        Self::around(Host::new(content.clone(), office::level(&content), rules), content)
    }

    /// Goes on from a checkpoint. Its own bots come back at once, and its players as they connect.
    pub fn resume(content: Arc<Content>, checkpoint: &Checkpoint) -> Result<Self, ResumeError> {
        Ok(Self::around(resumed(&content, checkpoint)?, content))
    }

    fn around(host: Host, content: Arc<Content>) -> Self {
        let (resident, reception, saver, closing, bots) = default();
        let mut lobby = Self {
            host,
            resident,
            reception,
            saver,
            closing,
            content,
            bots,
            fallback: None,
            links_made: 0,
            age: 0,
            is_paused: false,
        };
        lobby.connect_bots();
        lobby
    }

    fn connect_bots(&mut self) {
        self.bots.clear();
        for name in self.office().bots.clone() {
            self.connect_bot(&name);
        }
    }

    /// Opens the lobby to others. Until then it has no socket.
    pub fn open(&mut self, reception: Box<dyn Reception>) {
        self.reception = Some(reception);
    }

    pub fn ticket(&self) -> Option<String> {
        self.reception.as_ref().map(|reception| reception.ticket())
    }

    /// Saves now, every four seconds, and at the end.
    pub fn save_in(&mut self, mut folder: SaveFolder) -> io::Result<()> {
        folder.write(&self.save())?;
        self.saver = Some(Saver::spawn(folder));
        Ok(())
    }

    /// Why the game is not being saved, while that is so.
    pub fn save_trouble(&self) -> Option<String> {
        Some(self.saver.as_ref()?.trouble()?.said_by(&self.content))
    }

    fn save(&self) -> Save {
        let listening = self.reception.as_ref().and_then(|reception| reception.listening());
        Save { listening, resident: self.resident.clone(), ..Save::of(&self.host) }
    }

    fn save_now(&mut self) {
        if self.saver.is_some() || self.fallback.is_some() {
            let save = Arc::new(self.save());
            self.saver.iter().for_each(|saver| saver.save(save.clone()));
            self.fallback.iter_mut().for_each(|fallback| fallback.save = save.clone());
        }
    }

    /// The client's end of a new link to this lobby, inside this process.
    pub fn connect(&mut self, key: PeerKey, conditions: Conditions) -> Box<dyn Link> {
        self.links_made += 1;
        let [near, far] =
            memory_link(key, conditions, self.office().seed.wrapping_add(self.links_made << 32));
        self.host.admit(near);
        far
    }

    /// Stops or restarts time, and says whether it is stopped. A lobby that others can enter never is.
    pub fn pause(&mut self, wanted: bool) -> bool {
        self.is_paused = wanted && self.reception.is_none();
        self.is_paused
    }

    pub fn tick(&mut self) {
        if self.is_paused && self.is_open() {
            return;
        }
        self.age += 1;
        while let Some(link) = self.reception.as_mut().and_then(|reception| reception.accept()) {
            self.host.admit(link);
        }
        for (client, bot) in &mut self.bots {
            bot.play(client);
            client.tick();
        }
        self.host.tick();
        for (player, note) in self.host.take_notes() {
            match Note::read(&note) {
                Some(Note::BotWanted) if self.host.scene().is_alone(player) => self.add_bot(),
                Some(Note::Ticket(ticket)) if self.has_asked(player) => {
                    self.shut(&Ending::Moved(ticket))
                }
                Some(Note::CannotTakeOver) if self.has_asked(player) => self.ask_the_next(),
                _ => {}
            }
        }
        if self.is_open() {
            self.forget_refused_bots();
            self.start_if_due();
            if self.age.is_multiple_of(SAVE_EVERY) {
                self.save_now();
            }
        }
        self.go_on_closing();
    }

    /// For [`Pace::rest`](crate::Pace::rest), after each tick.
    pub fn rest(&self) -> Rest {
        let ticks = if self.is_open() { self.host.can_wait() } else { 0 };
        let reception = self.reception.as_ref().filter(|_| ticks > 0);
        Rest { ticks, dozer: reception.and_then(|reception| reception.dozer()) }
    }

    pub fn office(&self) -> &Office {
        self.host.world().resource()
    }

    fn office_mut(&mut self) -> &mut Office {
        self.host.world_mut().resource_mut::<Office>().into_inner()
    }

    /// Starts this level next, as if the crew had taken it from the job board.
    pub fn take_job(&mut self, shift: usize) {
        let office = self.office_mut();
        (office.shift, office.taken) = (shift, true);
    }

    /// For the next shift.
    pub fn set_difficulty(&mut self, difficulty: Difficulty) {
        self.office_mut().difficulty = difficulty;
    }

    pub fn is_locked(&self) -> bool {
        self.host.world().resource::<Admission>().locked
    }

    /// Locked, it lets in only those who already have a character here.
    pub fn set_locked(&mut self, locked: bool) {
        self.host.world_mut().resource_mut::<Admission>().locked = locked;
        self.save_now();
    }

    /// Makes every earlier ticket useless. The crew is sent the new one, to get back in with.
    pub fn renew_ticket(&mut self) {
        let Some(reception) = &mut self.reception else { return };
        reception.renew();
        let note = Note::Ticket(reception.ticket()).write();
        for player in self.host.scene().players().map(|(id, _)| id).collect::<Vec<_>>() {
            self.host.send_note(player, note.clone());
        }
        self.save_now();
    }

    /// Sends a player away for good, or one of the lobby's own bots away.
    pub fn remove(&mut self, player: Id) {
        match self.own_bot(player) {
            Some(index) => {
                self.bots.remove(index);
                self.office_mut().bots.remove(index);
            }
            None => self.host.remove(player),
        }
        self.save_now();
    }

    /// Does nothing if there is no seat for it.
    pub fn add_bot(&mut self) {
        if let Some(name) =
            BOT_NAMES.into_iter().find(|name| !self.office().bots.iter().any(|own| own == name))
        {
            self.office_mut().bots.push(name.into());
            self.connect_bot(name);
        }
    }

    fn connect_bot(&mut self, name: &str) {
        let link = self.connect(PeerKey::named(name), default());
        self.host.world_mut().resource_mut::<Admission>().invited.insert(PeerKey::named(name));
        self.bots.push((
            Client::new(self.content.clone(), link, Introduction::bot(name)),
            Bot::default(),
        ));
    }

    fn own_bot(&self, player: Id) -> Option<usize> {
        self.bots.iter().position(|(client, _)| client.view().is_some_and(|(_, id)| id == player))
    }

    fn forget_refused_bots(&mut self) {
        while let Some(index) =
            self.bots.iter().position(|(client, _)| matches!(client.status(), Status::Ended(_)))
        {
            self.bots.remove(index);
            self.office_mut().bots.remove(index);
        }
    }

    fn start_if_due(&mut self) {
        let (scene, office) = (self.host.scene(), self.office());
        if !scene.level.is_lobby {
            return;
        }
        let people = || scene.players().filter(|(_, player)| !player.bot);
        let all_ready = people().next().is_some()
            && people().all(|(id, _)| scene.get::<Presence>(id).is_some_and(|own| own.ready));
        if !(office.taken
            || all_ready
            || office.starts_with.is_some_and(|players| scene.crew() >= players))
        {
            return;
        }
        // Every shift has jobs for two. The shift waits the few ticks that the bot takes to join.
        if scene.crew() == 1 && office.gives_company && self.bots.is_empty() {
            self.add_bot();
        }
        if self.bots.iter().any(|(client, _)| client.status() == Status::Joining) {
            return;
        }
        let office = self.office_mut();
        let shift = Shift { level: office.shift, difficulty: office.difficulty, seed: office.seed };
        (office.seed, office.taken, office.starts_with) =
            (dice(shift.seed, "next shift").random(), false, None);
        self.host.start(shift);
    }
}

impl Drop for Lobby {
    fn drop(&mut self) {
        self.stop();
    }
}
