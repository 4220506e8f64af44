//! The menu over a game: resume, invite, the controls, and leave.

use anyhow::Context;
use bevy::prelude::*;
use oddshift_game::Session;
use oddshift_kit::{Client, link::Path};
use oddshift_kit_view::hud::{Action, Member, style::*};

use super::{
    Aside, Choice,
    crew::Order,
    is_on,
    pane::{self, Pane},
    widgets::{Foremost, beside, button, heading, sheet},
};
use crate::{bulletins::interruption, session::Screen};

/// The ticket that was last put on the clipboard from this menu.
#[derive(Resource, Default)]
struct Copied(Option<String>);

pub fn plugin(app: &mut App) {
    app.init_resource::<Copied>()
        .add_plugins((pane::plugin::<Menu>, pane::plugin::<Controls>))
        .add_systems(OnExit(Screen::Menu), |mut copied: ResMut<Copied>| copied.0 = None);
}

#[derive(Component, PartialEq)]
struct Menu {
    /// The level's name and briefing.
    level: Option<(String, String)>,
    note: Option<(&'static str, Color)>,
    ticket: Option<String>,
    is_copied: bool,
    is_host: bool,
    /// Someone plays from another machine, and so could take the lobby over.
    has_guests: bool,
    shows_controls: bool,
}

impl Pane for Menu {
    fn read(world: &World) -> Option<Self> {
        let session = world.get_resource::<Session>().filter(|_| is_on(world, Screen::Menu))?;
        let scene = world.get_resource::<Client>()?.view().map(|(scene, _)| scene);
        let goes_on = (scene.filter(|scene| !scene.level.is_lobby))
            .map(|_| ("The shift goes on while this menu is open.", DIM));
        let (ticket, is_host) = (session.ticket(), session.lobby().is_some());
        let mut members = scene.iter().flat_map(Member::all);
        Some(Self {
            level: scene.map(|scene| (scene.level.name.clone(), scene.level.briefing.clone())),
            note: interruption(session.connection()).map(|words| (words, RED)).or(goes_on),
            is_copied: world.resource::<Copied>().0 == ticket,
            ticket,
            is_host,
            has_guests: members.any(|member| member.path.is_some_and(|path| path != Path::Local)),
            shows_controls: *world.resource::<Aside>() == Aside::Controls,
        })
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        let gap = || Node { height: px(8), ..default() };
        ui.spawn(sheet()).with_children(|sheet| {
            if let Some((name, briefing)) = &self.level {
                sheet.spawn(bold(name, 26.0, YELLOW));
                sheet.spawn(text(briefing, 13.0, PAPER));
            }
            if let Some((words, colour)) = self.note {
                sheet.spawn(text(words, 13.0, colour));
            }
            sheet.spawn(gap());
            sheet.spawn((button(Choice::Show(Screen::Playing), Icon::Play, "Resume"), Foremost));
            let (picture, other) = if self.shows_controls {
                (Icon::Users, "Crew")
            } else {
                (Icon::Keyboard, "Controls")
            };
            sheet.spawn(button(Choice::Toggle(Aside::Controls), picture, other));
            if let Some(ticket) = &self.ticket {
                self.draw_invitation(ticket, sheet);
            }
            sheet.spawn(gap());
            let leave = match (self.is_host, self.has_guests) {
                (true, true) => "Leave, and hand over",
                (true, false) => "Save and leave",
                (false, _) => "Leave",
            };
            sheet.spawn(button(Choice::Show(Screen::Leaving), Icon::LogOut, leave));
        });
    }
}

impl Menu {
    fn draw_invitation(&self, ticket: &str, sheet: &mut ChildSpawnerCommands) {
        sheet.spawn(heading("Invite friends"));
        sheet.spawn(text("Send friends this ticket. They paste it beside Join.", 13.0, PAPER));
        sheet.spawn((text(ticket, 10.0, DIM), breakable()));
        sheet.spawn(row(8.0)).with_children(|line| {
            line.spawn(match self.is_copied {
                true => button(Choice::Copy, Icon::Check, "Copied"),
                false => button(Choice::Copy, Icon::Copy, "Copy ticket"),
            });
            if self.is_host {
                line.spawn(button(
                    Choice::Order(Order::RenewTicket),
                    Icon::RefreshCw,
                    "Renew ticket",
                ));
            }
        });
        if self.is_host {
            sheet.spawn(text(
                "Renewing stops old tickets from working. The crew stays.",
                11.0,
                DIM,
            ));
        }
    }
}

#[derive(Component, PartialEq)]
struct Controls;

impl Pane for Controls {
    fn read(world: &World) -> Option<Self> {
        (*world.resource::<Aside>() == Aside::Controls).then_some(Self)
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        beside(ui, |card| {
            for action in Action::all().take(16) {
                card.spawn(key_tip(&[action], say(format!("action_{}", action.name()))));
            }
        });
    }
}

pub fn copy_ticket(world: &mut World) -> anyhow::Result<()> {
    let ticket = world.resource::<Session>().ticket();
    let copied = world.resource_mut::<Clipboard>().set_text(ticket.clone().unwrap_or_default());
    copied
        .ok()
        .context("Cannot reach the clipboard. The host's terminal also shows the ticket.")?;
    world.insert_resource(Copied(ticket));
    Ok(())
}
