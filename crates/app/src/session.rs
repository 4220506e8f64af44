//! A stay in a lobby: opening it, ticking its client, and ending it with a cause.

use std::{
    io::{self, Write},
    net::SocketAddr,
    sync::Arc,
};

use bevy::prelude::*;
use oddshift_game::{Hosting, Lobby, Pace, Setup};
use oddshift_kit::{
    Bot, Client, Content,
    client::{Introduction, Status},
    clock::TICK,
    content::Loaded,
    link::Ending,
};
use oddshift_net::Ticket;

use crate::options::Options;

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Screen {
    #[default]
    Title,
    Connecting,
    Playing,
    /// The game goes on under the menu.
    Menu,
}

/// With no `shift`, the crew waits in the office.
pub enum Start {
    Solo { shift: Option<usize> },
    Host { shift: Option<usize>, bind: Option<SocketAddr> },
    Join(Ticket),
}

pub struct Session {
    client: Client,
    /// None for a guest.
    lobby: Option<Lobby>,
    ticket: Option<Ticket>,
}

/// The ticket to the lobby that this player hosts.
#[derive(Resource)]
pub struct Invitation(pub Ticket);

/// Why the last attempt to play failed or ended. Empty if it did not.
#[derive(Resource, Default)]
pub struct Cause(pub String);

#[derive(Resource, Default)]
pub struct Autopilot(Bot);

pub fn plugin(app: &mut App) {
    app.init_state::<Screen>()
        .init_resource::<Cause>()
        .insert_resource(Time::<Fixed>::from_duration(TICK))
        .add_systems(OnEnter(Screen::Title), open_backdrop)
        .add_systems(FixedUpdate, tick.run_if(resource_exists::<Client>))
        .add_systems(
            Update,
            follow_status.run_if(resource_exists::<Client>).run_if(not(in_state(Screen::Title))),
        );
}

impl Session {
    /// Makes the lobby or dials it, which needs no window.
    pub fn new(
        content: &Arc<Content>,
        options: &Options,
        start: Start,
        name: &str,
    ) -> anyhow::Result<Self> {
        let flags = &options.hosting;
        let lobby = |shift| {
            let crew = 1 + usize::from(flags.bots.unwrap_or(0));
            Lobby::new(content.clone(), flags.setup(shift, crew))
        };
        let (link, lobby, ticket) = match start {
            Start::Join(ticket) => (oddshift_net::join(&ticket), None, None),
            Start::Solo { shift } => {
                let mut lobby = lobby(shift);
                (lobby.connect(default()), Some(lobby), None)
            }
            Start::Host { shift, bind } => {
                let mut lobby = lobby(shift);
                let ticket = lobby.listen(bind)?;
                (lobby.connect(default()), Some(lobby), Some(ticket))
            }
        };
        let who =
            if options.autopilot { Introduction::bot(name) } else { Introduction::person(name) };
        Ok(Self { client: Client::new(content.clone(), link, who), lobby, ticket })
    }

    /// Waits for another's lobby to let this player in, or to say why not.
    pub fn await_host(&mut self) -> Result<(), Ending> {
        let mut pace = Pace::start();
        while self.lobby.is_none() {
            match self.client.status() {
                Status::Joining => self.client.tick(),
                Status::Playing => break,
                Status::Ended(ending) => return Err(ending),
            }
            pace.wait();
        }
        Ok(())
    }

    /// Takes the place of the session before it, unless it fails.
    pub fn begin(self, world: &mut World) -> anyhow::Result<()> {
        let options = world.resource::<Options>();
        let (log, autopilot) = (options.hosting.open_log()?, options.autopilot);
        if let Some(ticket) = &self.ticket {
            options.hosting.publish(ticket)?;
            // With `--seconds`, standard output holds the figures alone.
            _ = match options.seconds {
                Some(_) => writeln!(io::stderr(), "{ticket}"),
                None => writeln!(io::stdout(), "{ticket}"),
            };
        }
        close(world);
        world.insert_resource(self.client);
        if let Some(lobby) = self.lobby {
            world.insert_resource(lobby.spawn(log));
        }
        if let Some(ticket) = self.ticket {
            world.insert_resource(Invitation(ticket));
        }
        if autopilot {
            world.init_resource::<Autopilot>();
        }
        Ok(())
    }
}

fn close(world: &mut World) {
    world.remove_resource::<Client>();
    world.remove_resource::<Hosting>();
    world.remove_resource::<Invitation>();
    world.remove_resource::<Autopilot>();
}

/// Behind the title stands the office, in a lobby that nobody else can enter.
fn open_backdrop(world: &mut World) {
    close(world);
    let content = world.resource::<Loaded>().0.clone();
    let mut lobby = Lobby::new(content.clone(), Setup::default());
    let client = Client::new(content, lobby.connect(default()), Introduction::person("Visitor"));
    world.insert_resource(client);
    world.insert_resource(lobby.spawn(None));
}

fn tick(mut client: ResMut<Client>, autopilot: Option<ResMut<Autopilot>>) {
    if let Some(mut autopilot) = autopilot {
        autopilot.0.play(&mut client);
    }
    client.tick();
}

fn follow_status(
    client: Res<Client>,
    options: Res<Options>,
    screen: Res<State<Screen>>,
    mut next: ResMut<NextState<Screen>>,
    mut cause: ResMut<Cause>,
    mut exit: MessageWriter<AppExit>,
) {
    match client.status() {
        Status::Playing if *screen == Screen::Connecting => next.set(Screen::Playing),
        Status::Playing | Status::Joining => {}
        Status::Ended(ending) => {
            eprintln!("{ending}");
            // A person whose host leaves in mid-game has a use for the menu. A script has none.
            if options.is_unattended() {
                exit.write(AppExit::error());
            }
            cause.0 = ending.to_string();
            next.set(Screen::Title);
        }
    }
}
