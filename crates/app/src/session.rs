//! A stay in a lobby: waiting for it to open, ticking its client, and ending it with a cause.

use std::thread::JoinHandle;

use bevy::prelude::*;
use oddshift_game::{Connection, Lobby, Session};
use oddshift_kit::{Bot, Client, clock::TICK, content::Loaded, link::Ending, phrase::phrase};
use oddshift_kit_view::hud::{Bulletins, style::Words};

use crate::{
    backdrop::{self, Backdrop},
    bulletins::News,
    cause::{self, Causes},
    options::Options,
    start::{Start, Stay, print_ticket},
};

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Screen {
    #[default]
    Title,
    /// The title's backdrop stands while a lobby is made.
    Opening,
    Connecting,
    Playing,
    /// A game with others in it goes on under the menu.
    Menu,
    /// A host waits for its lobby to be handed over.
    Leaving,
}

#[derive(Resource, Default)]
pub struct Autopilot(Bot);

/// If this is dropped, the stay ends as soon as it has opened.
#[derive(Resource)]
struct Opening(JoinHandle<anyhow::Result<Stay>>);

pub fn plugin(app: &mut App) {
    let in_a_stay = not(in_state(Screen::Title).or_else(in_state(Screen::Opening)));
    app.init_state::<Screen>()
        .init_resource::<Causes>()
        .insert_resource(Time::<Fixed>::from_duration(TICK))
        .add_systems(OnEnter(Screen::Title), backdrop::open)
        .add_systems(OnExit(Screen::Opening), |mut commands: Commands| {
            commands.remove_resource::<Opening>();
        })
        .add_systems(OnEnter(Screen::Leaving), leave)
        .add_systems(Last, close.after(bevy::window::ExitSystems).run_if(on_message::<AppExit>))
        .add_systems(FixedUpdate, tick.run_if(resource_exists::<Client>))
        .add_systems(
            Update,
            (
                await_opening.run_if(in_state(Screen::Opening)),
                follow_status.run_if(resource_exists::<Client>).run_if(in_a_stay),
            ),
        );
}

/// Opens a stay on a thread of its own, so that the window goes on answering.
pub fn open(world: &mut World, start: Start, name: String) {
    let (content, options) =
        (world.resource::<Loaded>().0.clone(), world.resource::<Options>().clone());
    world.insert_resource(Opening(std::thread::spawn(move || {
        start.open(&content, &options, &name)
    })));
    world.resource_mut::<NextState<Screen>>().set(Screen::Opening);
}

fn await_opening(world: &mut World) {
    let is_done = world.get_resource::<Opening>().is_some_and(|opening| opening.0.is_finished());
    let Some(Opening(thread)) = is_done.then(|| world.remove_resource()).flatten() else { return };
    let opened = thread.join().unwrap_or_else(|_| Err(phrase("lobby_not_opened").into()));
    let screen = match opened {
        Ok(stay) => {
            begin(world, stay);
            Screen::Connecting
        }
        Err(cause) => {
            world.insert_resource(Causes(vec![cause::words(&cause)]));
            Screen::Title
        }
    };
    world.resource_mut::<NextState<Screen>>().set(screen);
}

/// Takes the place of the stay before it.
pub fn begin(world: &mut World, Stay { session, client, warning }: Stay) {
    close(world);
    world.insert_resource(News::of(&session, warning));
    world.insert_resource(client);
    world.insert_resource(session);
    if world.resource::<Options>().autopilot {
        world.init_resource::<Autopilot>();
    }
}

/// Prints a lobby's new ticket, and writes it to the ticket file.
pub fn publish(options: &Options, lobby: &Lobby) -> std::io::Result<()> {
    lobby.ticket().iter().for_each(|ticket| print_ticket(options, ticket));
    options.hosting.publish(lobby)
}

fn leave(mut session: ResMut<Session>, mut client: ResMut<Client>) {
    session.leave(&mut client);
}

/// Leaves on purpose, and waits for a host to hand its lobby over.
pub fn close(world: &mut World) {
    if let Some((session, mut client)) =
        world.remove_resource::<Session>().zip(world.remove_resource::<Client>())
    {
        session.finish(&mut client);
    }
    world.remove_resource::<Autopilot>();
    world.remove_resource::<Backdrop>();
    world.remove_resource::<News>();
    world.insert_resource(Bulletins::default());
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
    mut causes: ResMut<Causes>,
    mut exit: MessageWriter<AppExit>,
) {
    match session.connection() {
        Connection::Playing if *screen == Screen::Connecting => next.set(Screen::Playing),
        Connection::Ended(Ending::Left) => next.set(Screen::Title),
        Connection::Ended(ending) => {
            eprintln!("{ending}");
            // A person whose host leaves in mid-game has a use for the menu. A script has none.
            if options.is_unattended() {
                exit.write(AppExit::error());
            }
            causes.0 = vec![Words::of(ending.phrase())];
            next.set(Screen::Title);
        }
        _ => {}
    }
}
