//! The menus, and what each choice in them does.

mod crew;
mod form;
mod in_game;
mod nearby;
mod pane;
mod saves;
mod title;
mod widgets;

use std::path::PathBuf;

use bevy::{prelude::*, ui_widgets::Activate};
use oddshift_kit::Id;
use oddshift_kit_view::{
    hud::{Covered, style::*},
    input::{Action, Actions},
};
use oddshift_net::Ticket;

use self::{crew::Order, form::Form, pane::Pane};
use crate::{
    options::Options,
    session::{self, Cause, Screen},
    start::{Start, Way},
};

/// What a button does.
#[derive(Component, Clone, Debug, PartialEq)]
enum Choice {
    Continue(PathBuf),
    Solo,
    Host(Way),
    Join,
    JoinNearby(Ticket),
    Paste,
    Quit,
    /// Opens it, or closes it if it is open.
    Toggle(Aside),
    Show(Screen),
    Copy,
    Order(Order),
}

/// What is open beside the menu. In a game, with nothing else open, that is the crew.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
enum Aside {
    #[default]
    Nothing,
    Saves,
    Nearby,
    Controls,
    /// The crew, with the question whether to remove this player.
    Removing(Id),
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Aside>()
        .add_plugins((widgets::plugin, form::plugin, title::plugin, saves::plugin, nearby::plugin))
        .add_plugins((in_game::plugin, crew::plugin, pane::plugin::<Complaint>))
        .add_systems(Update, close_aside.before(pane::Redraw).run_if(state_changed::<Screen>))
        .add_systems(Update, (escape, cover_hud))
        .add_observer(|used: On<Activate>, choices: Query<&Choice>, mut commands: Commands| {
            if let Ok(choice) = choices.get(used.entity).cloned() {
                commands.queue(move |world: &mut World| choose(world, choice));
            }
        });
}

fn choose(world: &mut World, choice: Choice) {
    let play = |world: &mut World, start: anyhow::Result<Start>| {
        let name = world.resource::<Form>().name()?;
        start.map(|start| session::open(world, start, name))
    };
    let (form, bind) = (world.resource::<Form>().clone(), world.resource::<Options>().hosting.bind);
    let outcome: anyhow::Result<()> = match choice {
        Choice::Continue(folder) => play(world, Ok(Start::Continue(folder))),
        Choice::Solo => play(world, Ok(Start::Solo { shift: None })),
        Choice::Host(way) => play(world, form.host(way, bind)),
        Choice::Join => play(world, form.join()),
        Choice::JoinNearby(ticket) => play(world, Ok(Start::Join(ticket))),
        Choice::Paste => form::paste_ticket(world),
        Choice::Copy => in_game::copy_ticket(world),
        Choice::Order(order) => order.give(world),
        Choice::Toggle(aside) => {
            let mut open = world.resource_mut::<Aside>();
            *open = if *open == aside { Aside::Nothing } else { aside };
            Ok(())
        }
        Choice::Show(screen) => {
            world.resource_mut::<NextState<Screen>>().set(screen);
            Ok(())
        }
        Choice::Quit => {
            world.write_message(AppExit::Success);
            Ok(())
        }
    };
    world.insert_resource(Cause(outcome.err().map(|cause| cause.to_string()).unwrap_or_default()));
}

fn is_on(world: &World, screen: Screen) -> bool {
    *world.resource::<State<Screen>>() == screen
}

fn close_aside(mut aside: ResMut<Aside>) {
    *aside = Aside::Nothing;
}

fn escape(
    actions: Res<Actions>,
    screen: Res<State<Screen>>,
    mut aside: ResMut<Aside>,
    mut next: ResMut<NextState<Screen>>,
) {
    if actions.just_pressed(Action::Menu) && !actions.is_keyboard_taken {
        match screen.get() {
            _ if *aside != Aside::Nothing => *aside = Aside::Nothing,
            Screen::Title | Screen::Leaving => {}
            Screen::Opening | Screen::Connecting => next.set(Screen::Title),
            Screen::Playing => next.set(Screen::Menu),
            Screen::Menu => next.set(Screen::Playing),
        }
    }
}

fn cover_hud(screen: Res<State<Screen>>, mut covered: ResMut<Covered>) {
    covered.set_if_neq(Covered(*screen != Screen::Playing));
}

/// The [`Cause`], under whatever is beside the menu.
#[derive(Component, PartialEq)]
struct Complaint(String);

impl Pane for Complaint {
    fn read(world: &World) -> Option<Self> {
        let Cause(cause) = world.resource();
        (!cause.is_empty() && !is_on(world, Screen::Playing)).then(|| Self(cause.clone()))
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        let place = Node {
            top: auto(),
            bottom: px(12),
            height: auto(),
            flex_direction: FlexDirection::Column,
            ..widgets::rest_of_window()
        };
        let words = (text(&self.0, 14.0, RED), breakable(), wrapped(490.0));
        let line = (card(column(0.0)).0, BackgroundColor(INK), children![words]);
        ui.spawn((place, GlobalZIndex(1), children![line]));
    }
}
