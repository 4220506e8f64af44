//! What stands over the settings until it is answered.

use std::time::Duration;

use bevy::prelude::*;
use oddshift_kit_view::{
    hud::style::*,
    input::{Device, Slot, Switch},
};
use toml::Value;

use super::{
    Choice,
    focus::{Foremost, Layer},
    pane::{self, Pane, Redraw},
    settings::{self, Tweak},
    widgets::{Look, WELL, button, button_node, list, panel, stop},
};
use crate::settings::{Catalogue, SettingId, Trial};

/// Any button of a gamepad can be bound, so none is left to cancel with, and waiting does.
const BINDING_WAITS: Duration = Duration::from_secs(8);
const WIDTH: f32 = 400.0;

/// The question whether to keep a mode is not among these. It is asked for as long as there is a [`Trial`].
#[derive(Resource, Clone, Copy, Default, PartialEq)]
pub enum Dialog {
    #[default]
    None,
    Picking(SettingId),
    Binding {
        id: SettingId,
        slot: Slot,
        until: Duration,
    },
    Resetting(&'static str),
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Dialog>()
        .add_plugins(pane::plugin::<Question>)
        .add_systems(Update, give_up_binding.before(Redraw));
}

impl Dialog {
    pub fn is_open(world: &World) -> bool {
        *world.resource::<Self>() != Self::None || world.contains_resource::<Trial>()
    }

    /// Answers no. It says whether one was open.
    pub fn close(world: &mut World) -> bool {
        let was_open = Self::is_open(world);
        world.insert_resource(Self::None);
        Trial::revert(world);
        was_open
    }

    pub fn ask_for_a_key(world: &mut World, id: SettingId, slot: Slot) {
        let until = world.resource::<Time<Real>>().elapsed() + BINDING_WAITS;
        world.insert_resource(Self::Binding { id, slot, until });
    }

    /// Whether it was waiting for a press, and so has taken this one.
    pub fn hear(world: &mut World, switch: Switch) -> bool {
        let Self::Binding { id, slot, .. } = *world.resource() else { return false };
        let fits = switch.device() == slot.0 && switch.can_be_bound();
        let cancels = switch == Switch::Key(KeyCode::Escape)
            || !fits && switch == Switch::Pad(GamepadButton::East);
        if fits && !cancels {
            settings::bind(world, id, slot, Some(switch));
        }
        if fits || cancels {
            Self::close(world);
        }
        true
    }
}

fn give_up_binding(time: Res<Time<Real>>, mut dialog: ResMut<Dialog>) {
    if matches!(*dialog, Dialog::Binding { until, .. } if until < time.elapsed()) {
        *dialog = Dialog::None;
    }
}

#[derive(Component, PartialEq)]
struct Question {
    heading: Words,
    body: Body,
}

#[derive(PartialEq)]
enum Body {
    /// A setting, its value, and all that it could be.
    Options(SettingId, Value, Vec<(Value, Words)>),
    Waiting(Words),
    /// What is at stake, and the two answers. The safe one has the focus.
    YesOrNo {
        note: Words,
        yes: (Tweak, Words),
        no: Words,
    },
}

impl Pane for Question {
    fn read(world: &World) -> Option<Self> {
        let counting =
            |words: Words, left: Duration| words.with_number("seconds", left.as_secs_f32().ceil());
        let setting = |id| world.resource::<Catalogue>().get(id);
        let (heading, body) = match (Trial::left(world), *world.resource()) {
            (Some(left), _) => {
                let (note, no) = (counting(say("trial_note"), left), say("trial_revert"));
                let yes = (Tweak::KeepMode, say("trial_keep"));
                (say("trial_heading"), Body::YesOrNo { note, yes, no })
            }
            (_, Dialog::None) => return None,
            (_, Dialog::Picking(id)) => {
                let setting = setting(id);
                (setting.label(), Body::Options(id, setting.get(world), setting.options(world)))
            }
            (_, Dialog::Binding { id, slot, until }) => {
                let ask = match slot.0 {
                    Device::Keyboard => say("keys_press_key"),
                    Device::Gamepad => say("keys_press_button"),
                };
                let left = until.saturating_sub(world.resource::<Time<Real>>().elapsed());
                (setting(id).label(), Body::Waiting(counting(ask, left)))
            }
            (_, Dialog::Resetting(page)) => {
                let note = say("reset_note").with("page", settings::title(page));
                let (yes, no) = ((Tweak::Reset, say("reset_yes")), say("menu_cancel"));
                (say("settings_reset"), Body::YesOrNo { note, yes, no })
            }
        };
        Some(Self { heading, body })
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        let middle = Node {
            align_items: AlignItems::Center,
            justify_content: JustifyContent::Center,
            ..whole_window()
        };
        let mut shade = ui.spawn((middle, BackgroundColor(WELL.with_alpha(0.8)), GlobalZIndex(2)));
        shade.with_children(|ui| {
            if matches!(self.body, Body::Options(..)) {
                ui.spawn((whole_window(), Button, Choice::Back));
            }
            let place = Node { width: px(WIDTH), max_height: percent(86), ..default() };
            ui.spawn((panel(place), Layer::Dialog.group())).with_children(|card| {
                card.spawn(bold(&self.heading, 19.0, YELLOW));
                self.body.draw(card);
            });
        });
    }
}

impl Body {
    fn draw(&self, card: &mut ChildSpawnerCommands) {
        let line = |words: &Words| (text(words, 14.0, PAPER), wrapped(WIDTH - 36.0));
        match self {
            Self::Options(id, now, options) => list(card, "options", |list| {
                let chosen = options.iter().position(|(value, _)| value == now);
                for (index, (value, words)) in options.iter().enumerate() {
                    let mark = if chosen == Some(index) { Icon::CircleDot } else { Icon::Circle };
                    let set = stop(Choice::Tweak(Tweak::Set(*id, value.clone())), Look::Bare);
                    let label = children![icon(mark, 15.0, DIM), bold(words, 15.0, PAPER)];
                    list.spawn((button_node(), set, label))
                        .insert_if(Foremost, || index == chosen.unwrap_or(0));
                }
            }),
            Self::Waiting(words) => _ = card.spawn(line(words)),
            Self::YesOrNo { note, yes: (tweak, yes), no } => {
                card.spawn(line(note));
                card.spawn((
                    Node { margin: UiRect::top(px(6)), ..row(8.0) },
                    children![
                        button(Choice::Tweak(tweak.clone()), Icon::Check, yes.clone()),
                        (button(Choice::Back, Icon::Undo2, no.clone()), Foremost),
                    ],
                ));
            }
        }
    }
}
