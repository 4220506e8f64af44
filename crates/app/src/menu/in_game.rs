//! The menu over a game: resume, invite, the settings, and leave.

use bevy::prelude::*;
use oddshift_game::Session;
use oddshift_kit::{Client, link::Path, phrase::phrase};
use oddshift_kit_view::hud::{Member, style::*};

use super::{
    Aside, Choice, aside,
    crew::Order,
    focus::Foremost,
    is_on,
    pane::{self, Pane},
    settings,
    widgets::{ASIDE_WIDTH, beside, button, entry, gap, note, sheet},
};
use crate::{bulletins::interruption, session::Screen};

/// The ticket that was last put on the clipboard from this menu.
#[derive(Resource, Default)]
struct Copied(Option<String>);

pub fn plugin(app: &mut App) {
    app.init_resource::<Copied>()
        .add_plugins((pane::plugin::<Menu>, pane::plugin::<Invitation>))
        .add_systems(OnExit(Screen::Menu), |mut copied: ResMut<Copied>| copied.0 = None);
}

#[derive(PartialEq)]
enum State {
    Paused,
    GoesOn,
    CutOff(Words),
}

#[derive(Component, PartialEq)]
struct Menu {
    /// The level's name and briefing.
    level: Option<(String, String)>,
    state: State,
    has_ticket: bool,
    leave: Words,
}

impl Pane for Menu {
    fn read(world: &World) -> Option<Self> {
        let session = world.get_resource::<Session>().filter(|_| is_on(world, Screen::Menu))?;
        let scene = world.get_resource::<Client>()?.view().map(|(scene, _)| scene);
        let (has_ticket, is_host) = (session.ticket().is_some(), session.lobby().is_some());
        let mut members = scene.iter().flat_map(Member::all);
        // Someone who plays from another machine could take the lobby over.
        let has_guests = members.any(|member| member.path.is_some_and(|path| path != Path::Local));
        Some(Self {
            level: scene.map(|scene| (scene.level.name.clone(), scene.level.briefing.clone())),
            state: match interruption(session.connection()) {
                Some(words) => State::CutOff(words),
                None if has_ticket => State::GoesOn,
                None => State::Paused,
            },
            has_ticket,
            leave: match (is_host, has_guests) {
                (true, true) => say("pause_hand_over"),
                (true, false) => say("pause_save_and_leave"),
                (false, _) => say("pause_leave"),
            },
        })
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        sheet(ui, |sheet| {
            let words = Node { margin: UiRect::new(px(12), px(0), px(0), px(14)), ..column(5.0) };
            sheet.spawn(words).with_children(|ui| {
                let (picture, state, colour) = match &self.state {
                    State::Paused => (Icon::Pause, say("pause_paused"), PAPER),
                    State::GoesOn => (Icon::Users, say("pause_goes_on"), DIM),
                    State::CutOff(words) => (Icon::WifiOff, words.clone(), RED),
                };
                ui.spawn((
                    row(6.0),
                    children![icon(picture, 15.0, colour), bold(state, 13.0, colour)],
                ));
                if let Some((name, briefing)) = &self.level {
                    ui.spawn(bold(name, 26.0, YELLOW));
                    ui.spawn(text(briefing, 13.0, DIM));
                }
            });
            let resume = entry(Choice::Show(Screen::Playing), Icon::Play, say("pause_resume"));
            sheet.spawn((resume, Foremost));
            if self.has_ticket {
                let invite = Choice::Toggle(Aside::Invitation);
                sheet.spawn(entry(invite, Icon::Ticket, say("pause_invite")));
            }
            sheet.spawn(entry(settings::OPEN, Icon::Settings, say("menu_settings")));
            sheet.spawn(entry(settings::KEYS, Icon::Keyboard, say("page_keys")));
            sheet.spawn(gap(8.0));
            sheet.spawn(entry(Choice::Show(Screen::Leaving), Icon::LogOut, self.leave.clone()));
        });
    }
}

#[derive(Component, PartialEq)]
struct Invitation {
    ticket: String,
    is_copied: bool,
    is_host: bool,
}

impl Pane for Invitation {
    fn read(world: &World) -> Option<Self> {
        let session =
            world.get_resource::<Session>().filter(|_| aside(world) == Aside::Invitation)?;
        let ticket = session.ticket()?;
        let is_copied = world.resource::<Copied>().0.as_ref() == Some(&ticket);
        Some(Self { ticket, is_copied, is_host: session.lobby().is_some() })
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        beside(ui, say("pause_invite"), |card| {
            card.spawn(note(say("invite_note"), PAPER));
            card.spawn((text(&self.ticket, 11.0, DIM), breakable(), wrapped(ASIDE_WIDTH)));
            card.spawn(row(8.0)).with_children(|line| {
                let copy = match self.is_copied {
                    true => button(Choice::Copy, Icon::Check, say("invite_copied")),
                    false => button(Choice::Copy, Icon::Copy, say("invite_copy")),
                };
                line.spawn((copy, Foremost));
                if self.is_host {
                    let renew = Choice::Order(Order::RenewTicket);
                    line.spawn(button(renew, Icon::RefreshCw, say("invite_renew")));
                }
            });
            if self.is_host {
                card.spawn(note(say("invite_renew_note"), DIM));
            }
        });
    }
}

pub fn copy_ticket(world: &mut World) -> anyhow::Result<()> {
    let ticket = world.resource::<Session>().ticket();
    let copied = world.resource_mut::<Clipboard>().set_text(ticket.clone().unwrap_or_default());
    copied.map_err(|_| phrase("ticket_no_clipboard"))?;
    world.insert_resource(Copied(ticket));
    Ok(())
}
