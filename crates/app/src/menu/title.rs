//! The title screen, and the wait for a host.

use bevy::{input_focus::AutoFocus, prelude::*};
use oddshift_kit::{Client, VERSION, input::Look, player::MAX_NAME_CHARS};
use oddshift_kit_view::hud::style::*;

use super::{
    Choice,
    form::{Field, Form},
    widgets::{button, cause_line, field, heading, sheet},
};
use crate::session::Screen;

/// Far more than any ticket, and far less than would stall the layout.
const MOST_TICKET_CHARS: usize = 4096;

pub fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Title), title)
        .add_systems(OnEnter(Screen::Connecting), connecting)
        .add_systems(Update, pan_backdrop.run_if(in_state(Screen::Title)));
}

fn logo() -> impl Bundle {
    let name = children![bold("ODD", 54.0, YELLOW), bold("SHIFT", 54.0, PAPER)];
    let motto = text("The temp agency for jobs that nobody else takes.", 14.0, DIM);
    (Node { margin: UiRect::bottom(px(6)), ..column(0.0) }, children![(row(0.0), name), motto])
}

fn title(form: Res<Form>, mut commands: Commands) {
    let corner = Node { position_type: PositionType::Absolute, bottom: px(8), ..default() };
    commands.spawn(sheet(Screen::Title)).with_children(|sheet| {
        sheet.spawn(logo());
        sheet.spawn(heading("Your name"));
        sheet.spawn((
            row(0.0),
            children![field(&form, Field::Name, MAX_NAME_CHARS, "", Choice::Solo)],
        ));
        sheet.spawn((button(Choice::Solo, Icon::Play, "Play solo"), AutoFocus));
        sheet.spawn(heading("With up to seven friends"));
        sheet.spawn((
            row(8.0),
            children![
                button(Choice::Host, Icon::RadioTower, "Host"),
                field(&form, Field::Port, 5, "Port (optional)", Choice::Host),
            ],
        ));
        sheet.spawn((
            row(8.0),
            children![
                button(Choice::Join, Icon::Ticket, "Join"),
                field(&form, Field::Ticket, MOST_TICKET_CHARS, "Host's ticket", Choice::Join),
                button(Choice::Paste, Icon::ClipboardPaste, "Paste"),
            ],
        ));
        sheet.spawn(cause_line());
        sheet.spawn(button(Choice::Quit, Icon::Power, "Quit"));
        sheet.spawn((text(VERSION, 10.0, DIM.with_alpha(0.5)), corner));
    });
}

fn connecting(mut commands: Commands) {
    commands.spawn((
        sheet(Screen::Connecting),
        children![
            logo(),
            (
                bold("Connecting…", 18.0, PAPER),
                Node { margin: UiRect::vertical(px(20)), ..default() }
            ),
            (button(Choice::Leave, Icon::X, "Cancel"), AutoFocus),
        ],
    ));
}

/// Looks slowly to and fro across the office.
fn pan_backdrop(time: Res<Time>, mut client: ResMut<Client>) {
    client.controls.look =
        Look { yaw: 0.1 + 0.45 * (time.elapsed_secs() * 0.12).sin(), pitch: -0.04 };
}
