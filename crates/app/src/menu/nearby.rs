//! The live list of lobbies on this network. The network is asked only while the list is open.

use bevy::prelude::*;
use oddshift_kit_view::hud::style::*;
use oddshift_net::{Browser, Nearby, NoDiscovery};

use super::{
    Aside, Choice,
    focus::Foremost,
    follow_screen,
    pane::{self, Pane, Redraw},
    widgets::{beside, button, note},
};

/// As many as fit in the window.
const MOST_LISTED: usize = 8;

#[derive(Resource)]
struct Search(Result<Browser, NoDiscovery>);

pub fn plugin(app: &mut App) {
    app.add_plugins(pane::plugin::<List>).add_systems(
        Update,
        search.after(follow_screen).before(Redraw).run_if(resource_changed::<Aside>),
    );
}

fn search(aside: Res<Aside>, mut commands: Commands) {
    match *aside {
        Aside::Nearby => commands.insert_resource(Search(Browser::start())),
        _ => commands.remove_resource::<Search>(),
    }
}

#[derive(Component, PartialEq)]
struct List(Result<Vec<Nearby>, Words>);

impl Pane for List {
    fn read(world: &World) -> Option<Self> {
        let Search(browser) = world.get_resource()?;
        Some(Self(browser.as_ref().map(Browser::lobbies).map_err(|why| Words::of(why.phrase()))))
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        beside(ui, say("join_nearby"), |card| {
            let lobbies = self.0.as_deref().unwrap_or_default();
            for Nearby { name, ticket } in lobbies.iter().take(MOST_LISTED) {
                card.spawn(button(Choice::JoinNearby(ticket.clone()), Icon::Users, name.into()));
            }
            match (&self.0, lobbies.len()) {
                (Err(why), _) => _ = card.spawn(note(why.clone(), RED)),
                (_, 0) => _ = card.spawn(note(say("nearby_looking"), DIM)),
                (_, ..=MOST_LISTED) => {}
                _ => _ = card.spawn(note(say("nearby_more"), DIM)),
            }
            card.spawn((button(Choice::Back, Icon::ArrowLeft, say("menu_back")), Foremost));
        });
    }
}
