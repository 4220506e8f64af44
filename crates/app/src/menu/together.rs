//! Beside the title: the ways to host, and the ways to join.

use bevy::prelude::*;
use oddshift_game::Settings;
use oddshift_kit_view::hud::style::*;

use super::{
    Aside, Choice, aside,
    focus::Foremost,
    form::{Field, Form},
    pane::{self, Pane, Redraw},
    widgets::{beside, button, field, gap, note},
};
use crate::{cause, options::Options, start::Way};

/// Far more than any ticket, and far less than would stall the layout.
const MOST_TICKET_CHARS: usize = 4096;

/// Why the player's relay cannot be used, as it was when the ways to host were opened.
#[derive(Resource, Default)]
struct RelayTrouble(Option<Words>);

pub fn plugin(app: &mut App) {
    let is_opened = resource_changed::<Aside>.and_then(resource_equals(Aside::Host));
    app.init_resource::<RelayTrouble>()
        .add_plugins(pane::plugin::<Together>)
        .add_systems(Update, check_relay.run_if(is_opened).before(Redraw));
}

fn check_relay(world: &mut World) {
    let relay = || anyhow::Ok(Settings::read(&world.resource::<Options>().home()?)?.relay()?);
    let is_flagged = world.resource::<Options>().hosting.relay.is_some();
    let trouble = relay().err().filter(|_| !is_flagged);
    world.insert_resource(RelayTrouble(trouble.as_ref().map(cause::words)));
}

pub fn use_public_relays(world: &mut World) -> anyhow::Result<()> {
    Settings::choose_public_relays(&world.resource::<Options>().home()?)?;
    check_relay(world);
    Ok(())
}

#[derive(Component)]
struct Together {
    is_hosting: bool,
    relay_trouble: Option<Words>,
    /// Typing changes it, and must not draw the fields anew.
    form: Form,
}

impl PartialEq for Together {
    fn eq(&self, other: &Self) -> bool {
        (self.is_hosting, &self.relay_trouble) == (other.is_hosting, &other.relay_trouble)
    }
}

impl Pane for Together {
    fn read(world: &World) -> Option<Self> {
        matches!(aside(world), Aside::Host | Aside::Join).then(|| Self {
            is_hosting: aside(world) == Aside::Host,
            relay_trouble: world.resource::<RelayTrouble>().0.clone(),
            form: world.resource::<Form>().clone(),
        })
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        match self.is_hosting {
            true => beside(ui, say("title_host"), |card| self.draw_hosting(card)),
            false => beside(ui, say("title_join"), |card| self.draw_joining(card)),
        }
    }
}

impl Together {
    fn draw_hosting(&self, card: &mut ChildSpawnerCommands) {
        card.spawn((button(Choice::Host(Way::Online), Icon::Globe, say("host_online")), Foremost));
        match &self.relay_trouble {
            Some(trouble) => {
                card.spawn(note(trouble.clone(), RED));
                card.spawn(button(Choice::UsePublicRelays, Icon::Cloud, say("host_public_relays")));
            }
            None => _ = card.spawn(note(say("host_online_note"), DIM)),
        }
        card.spawn(gap(2.0));
        card.spawn(button(Choice::Host(Way::Lan), Icon::Network, say("host_nearby")));
        card.spawn(note(say("host_nearby_note"), DIM));
        card.spawn(gap(2.0));
        card.spawn((
            row(10.0),
            children![
                bold(say("host_port").in_capitals(), 11.0, DIM),
                field(&self.form, Field::Port, 5, say("host_any_port"), ()),
            ],
        ));
    }

    fn draw_joining(&self, card: &mut ChildSpawnerCommands) {
        let (form, empty) = (&self.form, say("join_ticket"));
        card.spawn(note(say("join_note"), DIM));
        card.spawn((
            row(8.0),
            children![
                field(form, Field::Ticket, MOST_TICKET_CHARS, empty, (Choice::Join, Foremost)),
                button(Choice::Paste, Icon::ClipboardPaste, say("join_paste")),
                button(Choice::Join, Icon::LogIn, say("join_go")),
            ],
        ));
        card.spawn(gap(2.0));
        card.spawn(button(Choice::Toggle(Aside::Nearby), Icon::Radar, say("join_nearby")));
    }
}
