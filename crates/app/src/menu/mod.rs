//! The menus, and what each choice in them does.

mod crew;
mod dialogs;
mod focus;
mod form;
mod in_game;
mod microphone;
mod nearby;
mod pane;
mod person;
mod saves;
mod settings;
mod steering;
mod title;
mod together;
mod widgets;

use std::path::PathBuf;

use bevy::prelude::*;
use oddshift_kit::Id;
use oddshift_kit_view::hud::{Covered, style::*};
use oddshift_net::Ticket;

use self::{crew::Order, dialogs::Dialog, form::Form, pane::Pane, settings::Tweak};
use crate::{
    cause::{self, Causes},
    options::Options,
    session::{self, Screen},
    start::{Start, Way},
};

/// What a button does.
#[derive(Component, Clone, Debug, PartialEq)]
enum Choice {
    Continue(PathBuf),
    Solo,
    Host(Way),
    UsePublicRelays,
    Join,
    JoinNearby(Ticket),
    Paste,
    Quit,
    /// Opens it, or closes it if it is open.
    Toggle(Aside),
    Show(Screen),
    /// Closes whatever was last opened.
    Back,
    Copy,
    Order(Order),
    /// One of the [`PersonOptions`](person::PersonOptions), for this player.
    ForPerson(usize, Id),
    Tweak(Tweak),
}

/// What is open beside the menu. In a game, with nothing else open, that is the crew.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
enum Aside {
    #[default]
    Nothing,
    Saves,
    Host,
    Join,
    Nearby,
    Invitation,
    Person(Id),
    /// The question whether to remove this player.
    Removing(Id),
    /// This page of them, in place of the menu.
    Settings(&'static str),
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Aside>()
        .add_plugins((steering::plugin, focus::plugin, widgets::plugin, form::plugin))
        .add_plugins((title::plugin, together::plugin, saves::plugin, nearby::plugin))
        .add_plugins((in_game::plugin, crew::plugin, person::plugin, microphone::plugin))
        .add_plugins((settings::plugin, dialogs::plugin, pane::plugin::<Complaint>))
        .add_systems(Update, follow_screen.before(pane::Redraw).run_if(state_changed::<Screen>));
}

fn choose(world: &mut World, choice: Choice) {
    let play = |world: &mut World, start: anyhow::Result<Start>| {
        let name = world.resource::<Form>().name()?;
        start.map(|start| session::open(world, start, name))
    };
    let (form, bind) = (world.resource::<Form>().clone(), world.resource::<Options>().hosting.bind);
    world.resource_mut::<Causes>().0.clear();
    world.write_message(oddshift_kit_view::sound::Click);
    let mut outcome = Ok(());
    match choice {
        Choice::Continue(folder) => outcome = play(world, Ok(Start::Continue(folder))),
        Choice::Solo => outcome = play(world, Ok(Start::Solo { shift: None })),
        Choice::Host(way) => outcome = play(world, form.host(way, bind)),
        Choice::UsePublicRelays => outcome = together::use_public_relays(world),
        Choice::Join => outcome = play(world, form.join()),
        Choice::JoinNearby(ticket) => outcome = play(world, Ok(Start::Join(ticket))),
        Choice::Paste => outcome = form::paste_ticket(world),
        Choice::Copy => outcome = in_game::copy_ticket(world),
        Choice::Order(order) => outcome = order.give(world),
        Choice::ForPerson(option, player) => person::choose(world, option, player),
        Choice::Tweak(tweak) => tweak.make(world),
        Choice::Toggle(aside) => {
            let mut open = world.resource_mut::<Aside>();
            *open = if *open == aside { Aside::Nothing } else { aside };
        }
        Choice::Show(screen) => show(world, screen),
        Choice::Back => back(world),
        Choice::Quit => _ = world.write_message(AppExit::Success),
    }
    world.resource_mut::<Causes>().0.extend(outcome.err().as_ref().map(cause::words));
}

fn back(world: &mut World) {
    if Dialog::close(world) {
        return;
    }
    match (*world.resource::<Aside>(), screen(world)) {
        (Aside::Nearby, _) => world.insert_resource(Aside::Join),
        (Aside::Removing(player), _) => world.insert_resource(Aside::Person(player)),
        (Aside::Nothing, Screen::Opening | Screen::Connecting) => show(world, Screen::Title),
        (Aside::Nothing, Screen::Menu) => show(world, Screen::Playing),
        _ => world.insert_resource(Aside::Nothing),
    }
}

fn show(world: &mut World, screen: Screen) {
    world.resource_mut::<NextState<Screen>>().set(screen);
}

fn screen(world: &World) -> Screen {
    **world.resource::<State<Screen>>()
}

fn aside(world: &World) -> Aside {
    *world.resource()
}

/// Whether this screen's own menu is in view.
fn is_on(world: &World, wanted: Screen) -> bool {
    screen(world) == wanted && !matches!(aside(world), Aside::Settings(_))
}

fn follow_screen(world: &mut World) {
    Dialog::close(world);
    world.insert_resource(Aside::Nothing);
    world.insert_resource(Covered(screen(world) != Screen::Playing));
}

/// The [`Causes`], under whatever is beside the menu.
#[derive(Component, PartialEq)]
struct Complaint(Vec<Words>);

impl Pane for Complaint {
    fn read(world: &World) -> Option<Self> {
        let Causes(causes) = world.resource();
        (!causes.is_empty() && screen(world) != Screen::Playing).then(|| Self(causes.clone()))
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        let place = Node {
            position_type: PositionType::Absolute,
            left: px(widgets::SHEET_WIDTH),
            bottom: px(14),
            width: px(widgets::ASIDE_WIDTH + 36.0),
            ..column(5.0)
        };
        ui.spawn((place, GlobalZIndex(1))).with_children(|ui| {
            for cause in &self.0 {
                let node = Node { border: UiRect::left(px(3)), ..card(column(0.0)).0 };
                let sign = icon(Icon::TriangleAlert, 16.0, RED);
                let line =
                    children![flagged(sign, text(cause, 14.0, PAPER), widgets::ASIDE_WIDTH + 15.0)];
                ui.spawn((node, BackgroundColor(INK), BorderColor::all(RED), line));
            }
        });
    }
}
