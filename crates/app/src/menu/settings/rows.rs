//! A setting's row: a switch, a slider, a choice, or an action's keys.

use bevy::{prelude::*, window::PrimaryWindow};
use oddshift_kit_view::{
    hud::style::*,
    input::{Action, Bindings, Slot, Switch},
};

use super::Tweak;
use crate::{
    menu::{
        Choice,
        pane::Redraw,
        widgets::{HOVERED, Look, WELL, button_node, stop},
    },
    settings::{self, Catalogue, Form, Setting, SettingId},
};

const CONTROL_WIDTH: f32 = 270.0;
const SLOT_WIDTH: f32 = 132.0;

#[derive(PartialEq)]
pub struct Row {
    id: SettingId,
    label: Words,
    control: Control,
}

#[derive(PartialEq)]
enum Control {
    Switch(bool, Words),
    Slider(f32, Words),
    Choice(Words),
    /// What is in each slot, and whether that is in conflict.
    Keys([(Option<Switch>, bool); 3]),
}

#[derive(Component)]
struct Track(SettingId);

/// The slider that the mouse has hold of, and where its track is, in real pixels.
#[derive(Resource)]
struct Dragging(SettingId, Rect);

pub fn plugin(app: &mut App) {
    app.add_observer(take_hold).add_systems(Update, drag.before(Redraw));
}

/// What else the switch in this slot does, if that is a mistake.
pub fn conflict(bindings: &Bindings, action: Action, slot: Slot) -> Option<Words> {
    let switch = bindings.in_slot(action, slot)?;
    let other = bindings.conflicts(action, switch).next()?;
    Some(say("help_conflict").with("key", Words::Switch(switch)).with("action", other.label()))
}

impl Row {
    pub fn read(world: &World, id: SettingId, setting: &Setting) -> Self {
        let bindings = world.resource::<Bindings>();
        let control = match setting.form {
            Form::Switch => {
                Control::Switch(setting.get(world) == true.into(), setting.shows(world))
            }
            Form::Slider { .. } => {
                Control::Slider(setting.share(world).unwrap_or(0.0), setting.shows(world))
            }
            Form::Choice(_) => Control::Choice(setting.shows(world)),
            Form::Keys(action) => Control::Keys(Slot::ALL.map(|slot| {
                (bindings.in_slot(action, slot), conflict(bindings, action, slot).is_some())
            })),
        };
        Self { id, label: setting.label(), control }
    }

    pub fn has_keys(&self) -> bool {
        matches!(self.control, Control::Keys(_))
    }

    pub fn draw(&self, list: &mut ChildSpawnerCommands) {
        let node = Node {
            min_height: px(30),
            border: UiRect::left(px(3)),
            column_gap: px(4),
            ..button_node()
        };
        let mut line = list.spawn(node);
        if !self.has_keys() {
            line.insert(stop(Choice::Tweak(Tweak::Row(self.id)), Look::Row));
        }
        line.with_children(|line| {
            let room = Node { flex_grow: 1.0, flex_basis: px(0), ..default() };
            line.spawn((text(&self.label, 14.0, PAPER), room));
            let place = Node { width: px(CONTROL_WIDTH), flex_shrink: 0.0, ..row(8.0) };
            match &self.control {
                Control::Switch(is_on, words) => {
                    line.spawn((place, children![toggle(*is_on), bold(words, 14.0, PAPER)]));
                }
                Control::Slider(share, words) => {
                    let room = Node { width: px(66), ..default() };
                    let value =
                        (bold(words, 14.0, PAPER), TextLayout::justify(Justify::Right), room);
                    line.spawn((place, children![slider(self.id, *share), value]));
                }
                Control::Choice(words) => {
                    let room = Node { flex_grow: 1.0, flex_basis: px(0), ..default() };
                    let value = (bold(words, 14.0, PAPER), centred(), room);
                    let arrow = |picture, by| {
                        let step = Choice::Tweak(Tweak::Step(self.id, by));
                        let node = Node { padding: UiRect::all(px(4)), ..default() };
                        (node, Button, step, children![icon(picture, 17.0, YELLOW)])
                    };
                    let (less, more) = (arrow(Icon::ChevronLeft, -1), arrow(Icon::ChevronRight, 1));
                    line.spawn((place, children![less, value, more]));
                }
                Control::Keys(slots) => {
                    for (slot, (switch, clashes)) in Slot::ALL.into_iter().zip(*slots) {
                        self.draw_slot(slot, switch, clashes, line);
                    }
                }
            }
        });
    }

    fn draw_slot(
        &self,
        slot: Slot,
        switch: Option<Switch>,
        clashes: bool,
        line: &mut ChildSpawnerCommands,
    ) {
        let node = Node {
            width: px(SLOT_WIDTH),
            min_height: px(26),
            padding: UiRect::horizontal(px(2)),
            column_gap: px(4),
            justify_content: JustifyContent::Center,
            ..button_node()
        };
        let rebind = stop(Choice::Tweak(Tweak::Rebind(self.id, slot)), Look::Solid);
        line.spawn((node, rebind)).with_children(|slot| {
            if clashes {
                slot.spawn(icon(Icon::TriangleAlert, 13.0, RED));
            }
            slot.spawn(match switch {
                Some(switch) => {
                    bold(Words::Switch(switch), 13.0, if clashes { RED } else { PAPER })
                }
                None => text("–", 13.0, DIM),
            });
        });
    }
}

pub fn draw_columns(card: &mut ChildSpawnerCommands) {
    let line = Node {
        justify_content: JustifyContent::End,
        padding: UiRect::right(px(24)),
        flex_shrink: 0.0,
        ..row(4.0)
    };
    card.spawn(line).with_children(|line| {
        for name in [say("keys_first"), say("keys_second"), say("keys_gamepad")] {
            let room = Node {
                width: px(SLOT_WIDTH),
                justify_content: JustifyContent::Center,
                ..default()
            };
            line.spawn((
                room,
                children![(bold(name.in_capitals(), 11.0, DIM), TextLayout::no_wrap())],
            ));
        }
    });
}

fn knob(size: f32) -> Node {
    Node { width: px(size), height: px(size), border_radius: BorderRadius::MAX, ..default() }
}

fn toggle(is_on: bool) -> impl Bundle {
    let (side, colour) =
        if is_on { (JustifyContent::End, YELLOW) } else { (JustifyContent::Start, HOVERED) };
    let node = Node {
        width: px(34),
        padding: UiRect::all(px(2)),
        border_radius: BorderRadius::MAX,
        justify_content: side,
        ..default()
    };
    (
        node,
        BackgroundColor(colour),
        children![(knob(14.0), BackgroundColor(if is_on { INK } else { DIM }))],
    )
}

fn slider(id: SettingId, share: f32) -> impl Bundle {
    let rail = |width, colour| {
        let place = Node { position_type: PositionType::Absolute, width, ..knob(5.0) };
        (place, BackgroundColor(colour))
    };
    let at = Node { left: percent(share * 100.0), margin: UiRect::left(px(-7)), ..knob(14.0) };
    let parts = children![
        rail(percent(100), WELL),
        rail(percent(share * 100.0), YELLOW),
        (at, BackgroundColor(PAPER))
    ];
    (Node { flex_grow: 1.0, height: px(26), ..row(0.0) }, Track(id), parts)
}

fn take_hold(
    press: On<Pointer<Press>>,
    tracks: Query<(&Track, &ComputedNode, &UiGlobalTransform)>,
    mut commands: Commands,
) {
    if let Ok((Track(id), node, at)) = tracks.get(press.entity) {
        commands
            .insert_resource(Dragging(*id, Rect::from_center_size(at.translation, node.size())));
    }
}

fn drag(world: &mut World, window: &mut QueryState<&Window, With<PrimaryWindow>>) {
    let Some(&Dragging(id, track)) = world.get_resource() else { return };
    let pointer = window.single(world).ok().and_then(Window::physical_cursor_position);
    let value = pointer.and_then(|pointer| {
        let share = (pointer.x - track.min.x) / track.width();
        world.resource::<Catalogue>().get(id).at_share(world, share)
    });
    settings::change(world, value.map(|value| (id, value)));
    if !world.resource::<ButtonInput<MouseButton>>().pressed(MouseButton::Left) {
        world.remove_resource::<Dragging>();
    }
}
