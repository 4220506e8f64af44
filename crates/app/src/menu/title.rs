//! The title screen, and the waits on the way into a game and out of it.

use bevy::prelude::*;
use oddshift_kit::{Client, VERSION, input::Look, player::MAX_NAME_CHARS};
use oddshift_kit_view::hud::style::*;

use super::{
    Aside, Choice,
    form::{Field, Form},
    saves::{self, Offers},
    widgets::{Foremost, button, field, heading, sheet},
};
use crate::{
    session::{Screen, open_backdrop},
    start::Way,
};

/// Far more than any ticket, and far less than would stall the layout.
const MOST_TICKET_CHARS: usize = 4096;

pub fn plugin(app: &mut App) {
    // The game that has just been left is offered only once its lobby has let go of the save.
    app.add_systems(OnEnter(Screen::Title), (saves::look, title).chain().after(open_backdrop))
        .add_systems(OnEnter(Screen::Opening), wait(Screen::Opening, "Opening…"))
        .add_systems(OnEnter(Screen::Connecting), wait(Screen::Connecting, "Connecting…"))
        .add_systems(OnEnter(Screen::Leaving), wait(Screen::Leaving, "Leaving…"))
        .add_systems(
            Update,
            pan_backdrop.run_if(in_state(Screen::Title).or_else(in_state(Screen::Opening))),
        );
}

fn logo() -> impl Bundle {
    let name = children![bold("ODD", 54.0, YELLOW), bold("SHIFT", 54.0, PAPER)];
    let motto = text("The temp agency for jobs that nobody else takes.", 14.0, DIM);
    (Node { margin: UiRect::bottom(px(6)), ..column(0.0) }, children![(row(0.0), name), motto])
}

fn title(form: Res<Form>, offers: Res<Offers>, mut commands: Commands) {
    let corner = Node { position_type: PositionType::Absolute, bottom: px(4), ..default() };
    commands.spawn((sheet(), DespawnOnExit(Screen::Title))).with_children(|sheet| {
        sheet.spawn(logo());
        if let Some(best) = offers.0.first() {
            sheet.spawn(row(8.0)).with_children(|line| {
                let resume =
                    button(Choice::Continue(best.folder.clone()), Icon::History, "Continue");
                line.spawn(Node { flex_grow: 1.0, ..column(0.0) }).with_child((resume, Foremost));
                if offers.0.len() > 1 {
                    line.spawn(button(
                        Choice::Toggle(Aside::Saves),
                        Icon::FolderOpen,
                        "Other saves",
                    ));
                }
            });
            sheet.spawn(text(&best.what, 13.0, if best.detail.is_ok() { PAPER } else { RED }));
        }
        sheet.spawn(heading("Your name"));
        sheet.spawn(row(8.0)).with_children(|line| {
            line.spawn(field(&form, Field::Name, MAX_NAME_CHARS, "", Choice::Solo));
            let solo = button(Choice::Solo, Icon::Play, "Play solo");
            line.spawn(solo).insert_if(Foremost, || offers.0.is_empty());
        });
        sheet.spawn(heading("With up to seven friends"));
        sheet.spawn((
            row(8.0),
            children![
                button(Choice::Host(Way::Online), Icon::Globe, "Host online"),
                field(&form, Field::Port, 5, "Port (optional)", ()),
            ],
        ));
        sheet.spawn(button(Choice::Host(Way::Lan), Icon::RadioTower, "Host on this network"));
        sheet.spawn((
            row(8.0),
            children![
                button(Choice::Join, Icon::Ticket, "Join"),
                field(&form, Field::Ticket, MOST_TICKET_CHARS, "Host's ticket", Choice::Join),
                button(Choice::Paste, Icon::ClipboardPaste, "Paste"),
            ],
        ));
        sheet.spawn(button(Choice::Toggle(Aside::Nearby), Icon::Radar, "Lobbies on this network"));
        sheet.spawn(Node { height: px(8), ..default() });
        sheet.spawn(button(Choice::Quit, Icon::Power, "Quit"));
        sheet.spawn((text(VERSION, 10.0, DIM.with_alpha(0.5)), corner));
    });
}

fn wait(screen: Screen, words: &'static str) -> impl Fn(Commands) {
    move |mut commands| {
        commands.spawn((sheet(), DespawnOnExit(screen))).with_children(|sheet| {
            sheet.spawn(logo());
            let room = Node { margin: UiRect::vertical(px(20)), ..default() };
            sheet.spawn((bold(words, 18.0, PAPER), room));
            if screen != Screen::Leaving {
                sheet.spawn((button(Choice::Show(Screen::Title), Icon::X, "Cancel"), Foremost));
            }
        });
    }
}

/// Looks slowly to and fro across the office.
fn pan_backdrop(time: Res<Time>, mut client: ResMut<Client>) {
    client.controls.look =
        Look { yaw: 0.1 + 0.45 * (time.elapsed_secs() * 0.12).sin(), pitch: -0.04 };
}
