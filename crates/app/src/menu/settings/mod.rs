//! The pages of settings, and what can be done on them.

mod rows;

use bevy::{input_focus::InputFocus, picking::hover::Hovered, prelude::*};
use oddshift_kit::content::Loaded;
use oddshift_kit_view::{
    hud::style::*,
    input::{Bindings, Device, Slot, Switch, Switches},
};
use toml::Value;

use self::rows::Row;
use super::{
    Aside, Choice, aside,
    dialogs::Dialog,
    focus::{Foremost, Layer, Settle},
    pane::{self, Pane},
    widgets::{Look, button, button_node, device, hint, list, panel, stop},
};
use crate::settings::{self, Catalogue, Form, Setting, SettingId, Trial};

pub const OPEN: Choice = Choice::Toggle(Aside::Settings("display"));
pub const KEYS: Choice = Choice::Toggle(Aside::Settings("keys"));

/// It leaves some of the picture in view, to judge the settings by.
const WIDTH: f32 = 680.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Tweak {
    /// The strip of pages.
    Pages,
    Turn(isize),
    Page(&'static str),
    /// A setting's whole row.
    Row(SettingId),
    Step(SettingId, isize),
    Set(SettingId, Value),
    Rebind(SettingId, Slot),
    Unbind(SettingId, Slot),
    AskToReset,
    Reset,
    KeepMode,
}

/// The line that explains the setting that has the focus, or is pointed at.
#[derive(Component)]
struct Help;

pub fn plugin(app: &mut App) {
    app.add_plugins((pane::plugin::<Page>, rows::plugin))
        .add_systems(Update, explain.after(Settle));
}

pub fn has_the_focus(world: &World) -> bool {
    page(world).is_some() && !Dialog::is_open(world)
}

pub fn page(world: &World) -> Option<&'static str> {
    if let Aside::Settings(page) = aside(world) { Some(page) } else { None }
}

impl Tweak {
    /// What left or right does to it, if not moving the focus.
    pub fn sideways(&self, by: isize) -> Option<Self> {
        match self {
            _ if by == 0 => None,
            Self::Pages => Some(Self::Turn(by)),
            Self::Row(id) => Some(Self::Step(*id, by)),
            _ => None,
        }
    }

    pub fn clearing(&self) -> Option<Self> {
        if let Self::Rebind(id, slot) = self { Some(Self::Unbind(*id, *slot)) } else { None }
    }

    pub fn make(self, world: &mut World) {
        let (catalogue, page) = (world.resource::<Catalogue>(), page(world).unwrap_or_default());
        match self {
            Self::Pages => Self::Turn(1).make(world),
            Self::Turn(by) => {
                let pages = catalogue.pages();
                let now = pages.iter().position(|other| *other == page).unwrap_or(0) as isize;
                Self::Page(pages[(now + by).rem_euclid(pages.len() as isize) as usize]).make(world);
            }
            Self::Page(page) => world.insert_resource(Aside::Settings(page)),
            Self::Row(id) => match catalogue.get(id).form {
                Form::Switch => Self::Step(id, 1).make(world),
                Form::Choice(_) => world.insert_resource(Dialog::Picking(id)),
                _ => {}
            },
            Self::Step(id, by) => {
                let value = catalogue.get(id).stepped(world, by);
                settings::change(world, value.map(|value| (id, value)));
            }
            Self::Set(id, value) => {
                world.insert_resource(Dialog::None);
                settings::change(world, [(id, value)]);
            }
            Self::Rebind(id, slot) => Dialog::ask_for_a_key(world, id, slot),
            Self::Unbind(id, slot) => bind(world, id, slot, None),
            Self::AskToReset => world.insert_resource(Dialog::Resetting(page)),
            Self::Reset => {
                world.insert_resource(Dialog::None);
                settings::reset(world, page);
            }
            Self::KeepMode => Trial::confirm(world),
        }
    }
}

pub fn bind(world: &mut World, id: SettingId, slot: Slot, switch: Option<Switch>) {
    if let Form::Keys(action) = world.resource::<Catalogue>().get(id).form {
        let mut bindings = world.resource::<Bindings>().clone();
        bindings.bind(action, slot, switch);
        settings::change(world, [(id, Setting::keys_value(&bindings, action))]);
    }
}

#[derive(Component, PartialEq)]
struct Page {
    name: &'static str,
    pages: Vec<&'static str>,
    rows: Vec<Row>,
    device: Device,
}

pub fn title(page: &str) -> Words {
    say(format!("page_{page}"))
}

impl Pane for Page {
    fn read(world: &World) -> Option<Self> {
        let (name, catalogue) = (page(world)?, world.resource::<Catalogue>());
        let rows = catalogue.on(name).map(|(id, setting)| Row::read(world, id, setting)).collect();
        Some(Self { name, pages: catalogue.pages(), rows, device: device(world) })
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        let place = Node {
            position_type: PositionType::Absolute,
            left: px(24),
            top: px(14),
            bottom: px(14),
            width: px(WIDTH),
            ..default()
        };
        ui.spawn((panel(place), Layer::Aside.group())).with_children(|card| {
            self.draw_strip(card);
            if self.rows.iter().any(Row::has_keys) {
                rows::draw_columns(card);
            }
            list(card, self.name, |list| self.rows.iter().for_each(|row| row.draw(list)));
            let room = Node { min_height: px(30), flex_shrink: 0.0, ..default() };
            card.spawn((text("", 12.0, DIM), room, Help));
            card.spawn(Node { flex_shrink: 0.0, ..row(8.0) }).with_children(|line| {
                line.spawn(button(Choice::Back, Icon::ArrowLeft, say("menu_back")));
                let reset = Choice::Tweak(Tweak::AskToReset);
                line.spawn(button(reset, Icon::RotateCcw, say("settings_reset")));
                line.spawn(Node { flex_grow: 1.0, ..default() });
                if self.rows.iter().any(Row::has_keys) {
                    let clear = say("settings_clear");
                    line.spawn(hint(self.device, KeyCode::Delete, GamepadButton::West, clear));
                }
                let next = say("settings_next_page");
                line.spawn(hint(self.device, KeyCode::PageDown, GamepadButton::RightTrigger, next));
            });
        });
    }
}

impl Page {
    fn draw_strip(&self, card: &mut ChildSpawnerCommands) {
        let strip = Node {
            flex_wrap: FlexWrap::Wrap,
            padding: UiRect::ZERO,
            border: UiRect::left(px(3)),
            column_gap: px(0),
            ..button_node()
        };
        card.spawn((strip, stop(Choice::Tweak(Tweak::Pages), Look::Row), Foremost)).with_children(
            |strip| {
                for page in &self.pages {
                    let is_open = *page == self.name;
                    let tab = Node {
                        border: UiRect::bottom(px(3)),
                        border_radius: BorderRadius::ZERO,
                        ..button_node()
                    };
                    strip.spawn((
                        (tab, Button, Choice::Tweak(Tweak::Page(page))),
                        BorderColor::all(if is_open { YELLOW } else { Color::NONE }),
                        children![bold(title(page), 16.0, if is_open { YELLOW } else { DIM })],
                    ));
                }
            },
        );
    }
}

fn explain(
    (catalogue, bindings, content): (Res<Catalogue>, Res<Bindings>, Res<Loaded>),
    focus: Res<InputFocus>,
    buttons: Query<(&Choice, &Hovered)>,
    help: Single<(&mut Words, &mut TextColor), With<Help>>,
    (switches, mut moves): (Res<Switches>, MessageReader<CursorMoved>),
    mut is_pointing: Local<bool>,
) {
    let is_steered = switches.fresh.iter().any(|switch| !matches!(switch, Switch::Mouse(_)));
    *is_pointing = (moves.read().count() > 0 || *is_pointing) && !is_steered;
    let pointed = buttons.iter().filter(|(_, hovered)| *is_pointing && hovered.get());
    let focused = focus.get().and_then(|entity| buttons.get(entity).ok());
    let line = focused.into_iter().chain(pointed).filter_map(|(choice, _)| match choice {
        Choice::Tweak(Tweak::Row(id)) => {
            let key = format!("help_{}", catalogue.get(*id).key);
            Some((if content.has_words(&key) { say(key) } else { "".into() }, DIM))
        }
        Choice::Tweak(Tweak::Rebind(id, slot)) => {
            let Form::Keys(action) = catalogue.get(*id).form else { return None };
            let conflict = rows::conflict(&bindings, action, *slot);
            Some(conflict.map_or((say("help_keys"), DIM), |words| (words, RED)))
        }
        _ => None,
    });
    let (words, colour) = line.last().unwrap_or(("".into(), DIM));
    let (mut old, mut ink) = help.into_inner();
    old.set_if_neq(words);
    ink.set_if_neq(TextColor(colour));
}
