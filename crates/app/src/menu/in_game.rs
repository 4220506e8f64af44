//! The menu over a game: resume, invite, the controls, and leave.

use anyhow::Context;
use bevy::{input_focus::AutoFocus, prelude::*};
use oddshift_game::Session;
use oddshift_kit::Client;
use oddshift_kit_view::hud::{Action, MenuTip, style::*};

use super::{
    Choice,
    widgets::{button, cause_line, heading, sheet},
};
use crate::session::Screen;

#[derive(Component)]
struct CopiedNote;

pub fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Menu), (menu, controls))
        .add_systems(OnEnter(Screen::Playing), tell_host);
}

fn invitation(session: &Session) -> Option<String> {
    session.lobby()?.ticket()
}

fn tell_host(session: Res<Session>, mut tip: ResMut<MenuTip>) {
    tip.0 = invitation(&session).map(|_| "Invite friends: copy your ticket");
}

fn menu(client: Res<Client>, session: Res<Session>, mut commands: Commands) {
    let invitation = invitation(&session);
    commands.spawn(sheet(Screen::Menu)).with_children(|sheet| {
        if let Some((scene, _)) = client.view() {
            sheet.spawn(bold(&scene.level.name, 26.0, YELLOW));
            sheet.spawn(text(&scene.level.briefing, 13.0, PAPER));
            if !scene.level.is_lobby {
                sheet.spawn(text("The shift goes on while this menu is open.", 13.0, DIM));
            }
        }
        sheet.spawn(Node { height: px(6), ..default() });
        sheet.spawn((button(Choice::Resume, Icon::Play, "Resume"), AutoFocus));
        if let Some(invitation) = &invitation {
            let how = "Send friends this ticket. They paste it beside Join. They must be on \
                       your network, or able to reach it.";
            sheet.spawn(heading("Invite friends"));
            sheet.spawn(text(how, 13.0, PAPER));
            sheet.spawn((
                text(invitation, 10.0, DIM),
                TextLayout::linebreak(LineBreak::AnyCharacter),
            ));
            let copy = button(Choice::Copy, Icon::Copy, "Copy ticket");
            sheet.spawn((row(10.0), children![copy, (text("", 13.0, GREEN), CopiedNote)]));
        }
        sheet.spawn(cause_line());
        let leave = if invitation.is_some() { "Leave, and close the lobby" } else { "Leave" };
        sheet.spawn(button(Choice::Leave, Icon::LogOut, leave));
    });
}

fn controls(mut commands: Commands) {
    let all = |action: Action| action.keys().collect::<Vec<_>>();
    let rows = [
        (Action::WALK.map(Action::key).to_vec(), "Walk"),
        (vec!["Mouse"], "Look"),
        (all(Action::Sprint), "Sprint"),
        (all(Action::Crouch), "Crouch"),
        (all(Action::Jump), "Jump"),
        (all(Action::Use), "Use, take, put down"),
        (all(Action::Drop), "Drop"),
        (all(Action::Throw), "Throw"),
        (Action::POCKETS.map(Action::key).to_vec(), "Swap hand and pocket"),
        (all(Action::Ping), "Ping, or read a screen out"),
        (all(Action::Menu), "Menu"),
    ];
    let place =
        Node { left: px(424), width: auto(), align_items: AlignItems::Center, ..whole_window() };
    commands.spawn((place, DespawnOnExit(Screen::Menu))).with_children(|place| {
        let (node, backing) = card(column(9.0));
        place.spawn((Node { padding: UiRect::all(px(18)), ..node }, backing)).with_children(
            |card| {
                card.spawn(bold("CONTROLS", 11.0, DIM));
                for (keys, does) in rows {
                    card.spawn(key_tip(&keys, does));
                }
            },
        );
    });
}

pub fn copy_ticket(world: &mut World) -> anyhow::Result<()> {
    let ticket = invitation(world.resource()).unwrap_or_default();
    let copied = world.resource_mut::<Clipboard>().set_text(ticket);
    copied
        .ok()
        .context("Cannot reach the clipboard. The ticket is also printed in the terminal.")?;
    world.query_filtered::<&mut Text, With<CopiedNote>>().single_mut(world)?.0 = "Copied".into();
    Ok(())
}
