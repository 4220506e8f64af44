//! The title screen, and the waits on the way into a game and out of it.

use bevy::prelude::*;
use oddshift_game::Session;
use oddshift_kit::{Client, VERSION, player::MAX_NAME_CHARS};
use oddshift_kit_view::{hud::style::*, input::Device};

use super::{
    Aside, Choice,
    focus::Foremost,
    form::{Field, Form},
    is_on,
    pane::{self, Pane},
    saves::{Offer, Offers},
    screen, settings,
    widgets::{device, entry, field, gap, hint, sheet},
};
use crate::{reloading, session::Screen};

const STRIPES: u8 = 19;

pub fn plugin(app: &mut App) {
    app.add_plugins((pane::plugin::<Title>, pane::plugin::<Wait>, pane::plugin::<Footer>));
}

fn logo(ui: &mut ChildSpawnerCommands) {
    let name = children![bold("ODD", 58.0, YELLOW), bold("SHIFT", 58.0, PAPER)];
    let askew = UiTransform::from_rotation(Rot2::degrees(-3.0));
    let place = Node { align_self: AlignSelf::Start, margin: UiRect::left(px(8)), ..column(0.0) };
    ui.spawn((place, askew, children![(row(0.0), name), hazard_tape()]));
    let place = Node { margin: UiRect::new(px(12), px(0), px(12), px(14)), ..default() };
    ui.spawn((text(say("title_motto"), 14.0, DIM), place));
}

fn hazard_tape() -> impl Bundle {
    let stops = (0..STRIPES).flat_map(|stripe| {
        let colour = if stripe % 2 == 0 { YELLOW } else { INK };
        [stripe, stripe + 1]
            .map(|edge| ColorStop::percent(colour, f32::from(edge) * 100.0 / f32::from(STRIPES)))
    });
    let slant = LinearGradient::new(125f32.to_radians(), stops.collect());
    (Node { height: px(10), ..default() }, BackgroundGradient::from(slant))
}

#[derive(Component)]
struct Title {
    best: Option<Offer>,
    has_others: bool,
    /// Typing changes it, and must not draw the field anew.
    form: Form,
}

impl PartialEq for Title {
    fn eq(&self, other: &Self) -> bool {
        (&self.best, self.has_others) == (&other.best, other.has_others)
    }
}

impl Pane for Title {
    fn read(world: &World) -> Option<Self> {
        let Offers(offers) = world.resource();
        is_on(world, Screen::Title).then(|| Self {
            best: offers.first().cloned(),
            has_others: offers.len() > 1,
            form: world.resource::<Form>().clone(),
        })
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        sheet(ui, |sheet| {
            logo(sheet);
            if let Some(best) = &self.best {
                self.draw_continue(best, sheet);
            }
            let solo = entry(Choice::Solo, Icon::Play, say("title_solo"));
            sheet.spawn(solo).insert_if(Foremost, || self.best.is_none());
            sheet.spawn(entry(Choice::Toggle(Aside::Host), Icon::RadioTower, say("title_host")));
            sheet.spawn(entry(Choice::Toggle(Aside::Join), Icon::Ticket, say("title_join")));
            sheet.spawn(entry(settings::OPEN, Icon::Settings, say("menu_settings")));
            sheet.spawn(entry(Choice::Quit, Icon::Power, say("menu_quit")));
            sheet.spawn(gap(10.0));
            sheet.spawn((
                Node { padding: UiRect::left(px(12)), ..row(10.0) },
                children![
                    bold(say("title_name").in_capitals(), 11.0, DIM),
                    field(&self.form, Field::Name, MAX_NAME_CHARS, "".into(), Choice::Solo),
                ],
            ));
        });
    }
}

impl Title {
    fn draw_continue(&self, best: &Offer, sheet: &mut ChildSpawnerCommands) {
        sheet.spawn(row(2.0)).with_children(|line| {
            let resume =
                entry(Choice::Continue(best.folder.clone()), Icon::History, say("title_continue"));
            line.spawn(Node { flex_grow: 1.0, ..column(0.0) }).with_child((resume, Foremost));
            if self.has_others {
                line.spawn(super::widgets::button(
                    Choice::Toggle(Aside::Saves),
                    Icon::FolderOpen,
                    say("title_saves"),
                ));
            }
        });
        let under = Node { margin: UiRect::new(px(43), px(0), px(0), px(3)), ..default() };
        sheet.spawn((text(&best.what, 12.0, if best.detail.is_ok() { DIM } else { RED }), under));
    }
}

#[derive(Component, PartialEq)]
struct Wait(Words, Screen);

impl Pane for Wait {
    fn read(world: &World) -> Option<Self> {
        let words = match screen(world) {
            Screen::Opening => say("wait_opening"),
            Screen::Connecting => {
                (world.get_resource::<Session>().zip(world.get_resource::<Client>()))
                    .and_then(|(session, client)| session.fetched(client))
                    .map_or(say("wait_connecting"), reloading::progress)
            }
            Screen::Leaving => say("wait_leaving"),
            _ => return None,
        };
        Some(Self(words, screen(world)))
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        sheet(ui, |sheet| {
            logo(sheet);
            let room = Node { margin: UiRect::axes(px(12), px(20)), ..default() };
            sheet.spawn((bold(&self.0, 18.0, PAPER), room));
            if self.1 != Screen::Leaving {
                sheet.spawn((entry(Choice::Back, Icon::X, say("menu_cancel")), Foremost));
            }
        });
    }
}

/// How to work the menu, and the version.
#[derive(Component, PartialEq)]
struct Footer(Device);

impl Pane for Footer {
    fn read(world: &World) -> Option<Self> {
        (is_on(world, Screen::Title) || is_on(world, Screen::Menu)).then(|| Self(device(world)))
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        let place = Node {
            position_type: PositionType::Absolute,
            left: px(56),
            bottom: px(10),
            ..row(12.0)
        };
        let hints = children![
            hint(self.0, KeyCode::Enter, GamepadButton::South, say("menu_select")),
            hint(self.0, KeyCode::Escape, GamepadButton::East, say("menu_back")),
            text(VERSION, 10.0, DIM.with_alpha(0.5)),
        ];
        ui.spawn((place, GlobalZIndex(1), hints));
    }
}
