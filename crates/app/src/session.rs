//! A stay in a lobby: opening it, ticking its client, and ending it with a cause.

use std::net::SocketAddr;

use bevy::prelude::*;
use oddshift_game::{Hosting, Lobby, Setup};
use oddshift_kit::{
    Bot, Client,
    client::{Introduction, Status},
    clock::TICK,
    content::Loaded,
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

/// The ticket to the lobby that this player hosts.
#[derive(Resource)]
pub struct Invitation(pub Ticket);

/// Why the last attempt to play failed or ended. Empty if it did not.
#[derive(Resource, Default)]
pub struct Cause(pub String);

/// The command line opened this session, so its failure is the program's.
#[derive(Resource)]
pub struct FromFlags;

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

/// Takes the place of the session before it, unless it fails.
pub fn open(world: &mut World, start: Start, name: &str) -> anyhow::Result<()> {
    let (content, options) = (world.resource::<Loaded>().0.clone(), world.resource::<Options>());
    let (flags, autopilot) = (&options.hosting, options.autopilot);
    let lobby = |shift| {
        let crew = 1 + usize::from(flags.bots.unwrap_or(0));
        Lobby::new(content.clone(), flags.setup(shift, crew))
    };
    let (link, hosting, ticket) = match start {
        Start::Join(ticket) => (oddshift_net::join(&ticket), None, None),
        Start::Solo { shift } => {
            let mut lobby = lobby(shift);
            (lobby.connect(default()), Some(lobby.spawn(flags.open_log()?)), None)
        }
        Start::Host { shift, bind } => {
            let mut lobby = lobby(shift);
            let ticket = lobby.listen(bind)?;
            let log = flags.open_log()?;
            flags.publish(&ticket)?;
            match options.seconds {
                Some(_) => eprintln!("{ticket}"),
                None => println!("{ticket}"),
            }
            (lobby.connect(default()), Some(lobby.spawn(log)), Some(ticket))
        }
    };

    close(world);
    let who = if autopilot { Introduction::bot(name) } else { Introduction::person(name) };
    world.insert_resource(Client::new(content, link, who));
    if let Some(hosting) = hosting {
        world.insert_resource(hosting);
    }
    if let Some(ticket) = ticket {
        world.insert_resource(Invitation(ticket));
    }
    if autopilot {
        world.init_resource::<Autopilot>();
    }
    Ok(())
}

fn close(world: &mut World) {
    world.remove_resource::<Client>();
    world.remove_resource::<Hosting>();
    world.remove_resource::<Invitation>();
    world.remove_resource::<Autopilot>();
    world.remove_resource::<FromFlags>();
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
    from_flags: Option<Res<FromFlags>>,
    screen: Res<State<Screen>>,
    mut next: ResMut<NextState<Screen>>,
    mut cause: ResMut<Cause>,
    mut exit: MessageWriter<AppExit>,
) {
    let connecting = *screen == Screen::Connecting;
    match client.status() {
        Status::Playing if connecting => next.set(Screen::Playing),
        Status::Playing | Status::Joining => {}
        Status::Ended(ending) => {
            eprintln!("{ending}");
            // A person whose host leaves in mid-game has a use for the menu. A script has none.
            if from_flags.is_some() && (connecting || options.is_unattended()) {
                exit.write(AppExit::error());
            }
            cause.0 = ending.to_string();
            next.set(Screen::Title);
        }
    }
}
