//! The live list of lobbies on this network. The network is asked only while the list is open.

use bevy::prelude::*;
use oddshift_kit_view::hud::style::*;
use oddshift_net::{Browser, Nearby, NoDiscovery};

use super::{
    Aside, Choice, close_aside,
    pane::{self, Pane, Redraw},
    widgets::{beside, button},
};

/// As many as fit in the window.
const MOST_LISTED: usize = 10;

#[derive(Resource)]
struct Search(Result<Browser, NoDiscovery>);

pub fn plugin(app: &mut App) {
    app.add_plugins(pane::plugin::<List>).add_systems(
        Update,
        search.after(close_aside).before(Redraw).run_if(resource_changed::<Aside>),
    );
}

fn search(aside: Res<Aside>, mut commands: Commands) {
    match *aside {
        Aside::Nearby => commands.insert_resource(Search(Browser::start())),
        _ => commands.remove_resource::<Search>(),
    }
}

#[derive(Component, PartialEq)]
struct List(Result<Vec<Nearby>, String>);

impl Pane for List {
    fn read(world: &World) -> Option<Self> {
        let Search(browser) = world.get_resource()?;
        Some(Self(browser.as_ref().map(Browser::lobbies).map_err(NoDiscovery::to_string)))
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        beside(ui, |card| {
            card.spawn(bold("LOBBIES ON THIS NETWORK", 11.0, DIM));
            for Nearby { name, ticket } in self.0.iter().flatten().take(MOST_LISTED) {
                card.spawn(button(Choice::JoinNearby(ticket.clone()), Icon::Users, name));
            }
            let (words, colour) = match self.0.as_ref().map(Vec::len) {
                Ok(0) => ("Looking… A friend who picks “Host on this network” appears here.", DIM),
                Ok(..=MOST_LISTED) => return,
                Ok(_) => ("There are more. If yours is missing, ask its host for the ticket.", DIM),
                Err(why) => (why.as_str(), RED),
            };
            card.spawn((text(words, 13.0, colour), wrapped(300.0)));
        });
    }
}
