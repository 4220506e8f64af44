//! A stay in a lobby: opening it, ticking its client, and ending it with a cause.

use std::{
    io::{self, Write},
    net::SocketAddr,
    sync::Arc,
};

use bevy::prelude::*;
use oddshift_game::{
    Connection, Home, Listening, Lobby, Opened, Pace, Session, Settings, Setup, Temp,
};
use oddshift_kit::{Bot, Client, Content, client::Introduction, clock::TICK, content::Loaded};
use oddshift_net::{Dialler, Identity, Ticket};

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
        .add_systems(Last, close.after(bevy::window::ExitSystems).run_if(on_message::<AppExit>))
        .add_systems(FixedUpdate, tick.run_if(resource_exists::<Client>))
        .add_systems(
            Update,
            follow_status.run_if(resource_exists::<Client>).run_if(not(in_state(Screen::Title))),
        );
}

/// Makes the lobby or dials it, which needs no window.
pub fn open(
    content: &Arc<Content>,
    options: &Options,
    start: Start,
    name: &str,
) -> anyhow::Result<(Session, Client)> {
    let (flags, home) = (&options.hosting, Home::find()?);
    let who = if options.autopilot { Introduction::bot(name) } else { Introduction::person(name) };
    let temp = Temp {
        content: content.clone(),
        who,
        network: Arc::new(home.dialler(name)?),
        home: Some(home.clone()),
    };
    let (shift, listening) = match start {
        Start::Join(ticket) => return Ok(Session::join(temp, &ticket.to_string())?),
        Start::Solo { shift } => (shift, None),
        Start::Host { shift, bind } => (
            shift,
            Some(Listening {
                address: bind,
                ..flags.listening(name, Settings::read(&home)?.relay)
            }),
        ),
    };
    let setup = flags.setup(shift, 1 + usize::from(flags.bots.unwrap_or(0)));
    let Opened { lobby, log, .. } =
        flags.open(content.clone(), setup, listening, Some(home.new_save()?))?;
    if let Some(ticket) = lobby.ticket() {
        // With `--seconds`, standard output holds the figures alone.
        _ = match options.seconds {
            Some(_) => writeln!(io::stderr(), "{ticket}"),
            None => writeln!(io::stdout(), "{ticket}"),
        };
    }
    Ok(Session::host(temp, lobby, log))
}

/// Waits for the lobby to let this player in, or to say why not.
pub fn await_entry((session, client): &mut (Session, Client)) -> anyhow::Result<()> {
    let mut pace = Pace::start();
    loop {
        match session.connection() {
            Connection::Joining => pace.wait(),
            Connection::Ended(why) => return Err(why.clone().into()),
            _ => return Ok(()),
        }
        client.tick();
        session.tick(client);
    }
}

/// Takes the place of the session before it.
pub fn begin(world: &mut World, (session, client): (Session, Client)) {
    close(world);
    world.insert_resource(client);
    world.insert_resource(session);
    if world.resource::<Options>().autopilot {
        world.init_resource::<Autopilot>();
    }
}

/// Leaves on purpose, so a host hands its lobby over.
fn close(world: &mut World) {
    if let Some((session, mut client)) =
        world.remove_resource::<Session>().zip(world.remove_resource::<Client>())
    {
        session.finish(&mut client);
    }
    world.remove_resource::<Autopilot>();
}

/// Behind the title stands the office, in a lobby that nobody else can enter.
fn open_backdrop(world: &mut World) {
    close(world);
    let content = world.resource::<Loaded>().0.clone();
    let (lobby, network) = (
        Lobby::new(content.clone(), Setup::default()),
        Arc::new(Dialler::new(Identity::throwaway())),
    );
    let (session, client) = Session::host(
        Temp { content, who: Introduction::person("Visitor"), network, home: None },
        lobby,
        None,
    );
    world.insert_resource(client);
    world.insert_resource(session);
}

fn tick(
    mut session: ResMut<Session>,
    mut client: ResMut<Client>,
    autopilot: Option<ResMut<Autopilot>>,
) {
    if let Some(mut autopilot) = autopilot {
        autopilot.0.play(&mut client);
    }
    client.tick();
    session.tick(&mut client);
}

fn follow_status(
    session: Res<Session>,
    options: Res<Options>,
    screen: Res<State<Screen>>,
    mut next: ResMut<NextState<Screen>>,
    mut cause: ResMut<Cause>,
    mut exit: MessageWriter<AppExit>,
) {
    match session.connection() {
        Connection::Playing if *screen == Screen::Connecting => next.set(Screen::Playing),
        Connection::Ended(ending) => {
            eprintln!("{ending}");
            // A person whose host leaves in mid-game has a use for the menu. A script has none.
            if options.is_unattended() {
                exit.write(AppExit::error());
            }
            cause.0 = ending.to_string();
            next.set(Screen::Title);
        }
        _ => {}
    }
}
