//! What the menus are made of: sheets, buttons, fields and lists that scroll.

use bevy::{
    input_focus::{InputFocus, tab_navigation::TabIndex},
    picking::hover::Hovered,
    platform::collections::HashMap,
    prelude::*,
    text::{EditableText, TextCursorStyle},
    ui_widgets::{ControlOrientation, ScrollArea, Scrollbar, ScrollbarThumb, SelectAllOnFocus},
};
use oddshift_kit_view::{
    hud::style::*,
    input::{Device, Legends, Switch},
};

use super::{
    Choice,
    focus::{Layer, Settle},
    form::{Field, Form},
};
use crate::session::Screen;

pub const WELL: Color = Color::srgb_u8(7, 10, 13);
pub const HOVERED: Color = Color::srgb_u8(66, 82, 94);
pub const SHEET_WIDTH: f32 = 384.0;
/// Of what is in a card beside the sheet.
pub const ASIDE_WIDTH: f32 = 480.0;
const HEIGHT: f32 = 32.0;

/// Shown while its field is empty.
#[derive(Component)]
struct Placeholder(Field);

/// How a button is painted.
#[derive(Component, Clone, Copy, PartialEq)]
#[require(Button, Hovered)]
pub enum Look {
    Solid,
    /// It has no backing until it is pointed at.
    Bare,
    /// It holds other things, so the focus lights its edge and leaves their colours.
    Row,
}

/// The colour of a button's text when that does not have the focus.
#[derive(Component)]
struct OwnInk(Color);

/// A list keeps its place for as long as one of this name is drawn.
#[derive(Component)]
struct Scrolls(&'static str);

pub fn plugin(app: &mut App) {
    let paint = (paint_buttons, paint_fields, keep_places, hide_idle_scrollbars);
    app.add_systems(Update, paint.after(Settle).run_if(not(in_state(Screen::Playing))));
}

/// The shade down the left of the window that holds a menu.
pub fn sheet(ui: &mut ChildSpawnerCommands, fill: impl FnOnce(&mut ChildSpawnerCommands)) {
    let stops = [(0.99, 0.0), (0.98, 45.0), (0.94, 70.0), (0.72, 82.0), (0.3, 92.0), (0.0, 100.0)];
    let stops = stops.map(|(alpha, at)| ColorStop::percent(WELL.with_alpha(alpha), at));
    let shade = BackgroundGradient::from(LinearGradient::to_right(stops.into()));
    ui.spawn((Node { width: px(SHEET_WIDTH + 120.0), ..whole_window() }, shade, Pickable::IGNORE));
    let node = Node {
        position_type: PositionType::Absolute,
        width: px(SHEET_WIDTH),
        height: percent(100),
        padding: UiRect::new(px(44), px(28), px(12), px(34)),
        justify_content: JustifyContent::Center,
        ..column(2.0)
    };
    ui.spawn((node, Layer::Sheet.group())).with_children(fill);
}

/// A card beside the [`sheet`]. It grows downward, so that no button moves from under the mouse.
pub fn beside(
    ui: &mut ChildSpawnerCommands,
    name: Words,
    fill: impl FnOnce(&mut ChildSpawnerCommands),
) {
    let place = Node {
        position_type: PositionType::Absolute,
        left: px(SHEET_WIDTH),
        top: px(24),
        width: px(ASIDE_WIDTH + 36.0),
        max_height: percent(92),
        ..default()
    };
    ui.spawn((panel(place), Layer::Aside.group(), GlobalZIndex(1))).with_children(|card| {
        card.spawn(bold(name.in_capitals(), 13.0, YELLOW));
        fill(card);
    });
}

/// A dark card with a yellow edge, placed and sized as `place` is.
pub fn panel(place: Node) -> impl Bundle {
    let node = Node {
        flex_direction: FlexDirection::Column,
        row_gap: px(7),
        padding: UiRect::axes(px(18), px(14)),
        border: UiRect::top(px(3)),
        border_radius: BorderRadius::all(px(5)),
        ..place
    };
    (node, BackgroundColor(INK), BorderColor::all(YELLOW))
}

pub fn note(words: Words, colour: Color) -> impl Bundle {
    (text(words, 13.0, colour), breakable(), wrapped(ASIDE_WIDTH))
}

pub fn gap(height: f32) -> Node {
    Node { height: px(height), ..default() }
}

/// What makes a node a button that the focus can stop at.
pub fn stop(choice: Choice, look: Look) -> impl Bundle {
    (choice, look, TabIndex(0))
}

pub fn button_node() -> Node {
    Node {
        min_height: px(HEIGHT),
        padding: UiRect::horizontal(px(12)),
        border_radius: BorderRadius::all(px(5)),
        flex_shrink: 0.0,
        ..row(9.0)
    }
}

pub fn button(choice: Choice, picture: Icon, words: Words) -> impl Bundle {
    let label = children![icon(picture, 16.0, PAPER), bold(words, 15.0, PAPER)];
    (button_node(), stop(choice, Look::Solid), label)
}

/// One line of a sheet's menu.
pub fn entry(choice: Choice, picture: Icon, words: Words) -> impl Bundle {
    let node = Node { min_height: px(36), column_gap: px(12), ..button_node() };
    let label = children![icon(picture, 19.0, YELLOW), bold(words, 20.0, PAPER)];
    (node, stop(choice, Look::Bare), label)
}

/// Enter in it does `choice`, if that is a [`Choice`].
pub fn field<C: Bundle>(
    form: &Form,
    field: Field,
    most: usize,
    placeholder: Words,
    choice: C,
) -> impl Bundle + use<C> {
    let frame = Node {
        height: px(HEIGHT + 2.0),
        min_width: px(0),
        flex_grow: 1.0,
        border: UiRect::all(px(2)),
        border_radius: BorderRadius::all(px(5)),
        ..row(0.0)
    };
    let inside = Node {
        position_type: PositionType::Absolute,
        width: percent(100),
        padding: UiRect::axes(px(9), px(4)),
        ..default()
    };
    let cursor = TextCursorStyle {
        color: YELLOW,
        selection_color: HOVERED,
        unfocused_selection_color: Color::NONE,
        ..default()
    };
    let editor = EditableText { max_characters: Some(most), ..EditableText::new(form.get(field)) };
    let children = children![
        (text(placeholder, 14.0, DIM.with_alpha(0.45)), inside.clone(), Placeholder(field)),
        (
            (editor, field, choice, cursor, SelectAllOnFocus, TabIndex(0)),
            (inside, font(15.0), TextColor(PAPER), TextLayout::no_wrap()),
        ),
    ];
    (frame, BackgroundColor(WELL), BorderColor::all(SLATE), children)
}

/// Takes what height is left, and scrolls.
pub fn list(
    ui: &mut ChildSpawnerCommands,
    name: &'static str,
    fill: impl FnOnce(&mut ChildSpawnerCommands),
) {
    let frame = Node { flex_grow: 1.0, min_height: px(0), column_gap: px(6), ..default() };
    ui.spawn(frame).with_children(|ui| {
        let node = Node {
            flex_grow: 1.0,
            min_width: px(0),
            overflow: Overflow::scroll_y(),
            ..column(2.0)
        };
        let list = ui.spawn((node, ScrollArea, Scrolls(name))).with_children(fill).id();
        let thumb = ScrollbarThumb { border_radius: BorderRadius::all(px(3)), ..default() };
        ui.spawn((
            Node { width: px(6), flex_shrink: 0.0, ..default() },
            Scrollbar::new(list, ControlOrientation::Vertical, 24.0),
            BackgroundColor(WELL),
            children![(thumb, BackgroundColor(HOVERED))],
        ));
    });
}

/// A key or a gamepad's button, whichever was last used, and what it does in this menu.
pub fn hint(device: Device, key: KeyCode, button: GamepadButton, does: Words) -> impl Bundle {
    let switch = if device == Device::Gamepad { Switch::Pad(button) } else { Switch::Key(key) };
    (row(5.0), children![cap(Words::Switch(switch)), text(does, 11.0, DIM)])
}

pub fn device(world: &World) -> Device {
    world.resource::<Legends>().device
}

fn paint_buttons(
    focus: Res<InputFocus>,
    mut buttons: Query<(Entity, &Look, &Hovered, &mut BackgroundColor, &mut BorderColor)>,
    children: Query<&Children>,
    mut labels: Query<(Entity, &mut TextColor, Option<&OwnInk>)>,
    mut commands: Commands,
) {
    for (button, look, hovered, mut background, mut edge) in &mut buttons {
        let is_focused = focus.get() == Some(button);
        let fill = match (look, is_focused, hovered.get()) {
            (Look::Row, true, _) => SLATE,
            (Look::Row, _, true) => SLATE.with_alpha(0.5),
            (_, true, _) => YELLOW,
            (_, _, true) => HOVERED,
            (Look::Solid, ..) => SLATE,
            _ => Color::NONE,
        };
        let has_changed = background.set_if_neq(BackgroundColor(fill));
        if *look == Look::Row {
            edge.set_if_neq(BorderColor::all(if is_focused { YELLOW } else { Color::NONE }));
        } else if has_changed {
            let mut labels = labels.iter_many_mut(children.iter_descendants(button));
            while let Some((label, mut ink, own)) = labels.fetch_next() {
                let own = own.map_or(ink.0, |own| own.0);
                commands.entity(label).try_insert(OwnInk(own));
                ink.0 = if is_focused { INK } else { own };
            }
        }
    }
}

fn paint_fields(
    focus: Res<InputFocus>,
    form: Res<Form>,
    fields: Query<(Entity, &ChildOf), With<Field>>,
    mut frames: Query<&mut BorderColor>,
    mut placeholders: Query<(&Placeholder, &mut Visibility)>,
) -> Result {
    for (field, frame) in &fields {
        let colour = if focus.get() == Some(field) { YELLOW } else { SLATE };
        frames.get_mut(frame.parent())?.set_if_neq(BorderColor::all(colour));
    }
    for (Placeholder(field), mut visibility) in &mut placeholders {
        let empty = form.get(*field).is_empty();
        visibility.set_if_neq(if empty { Visibility::Inherited } else { Visibility::Hidden });
    }
    Ok(())
}

fn keep_places(
    mut lists: Query<(Ref<Scrolls>, &mut ScrollPosition)>,
    mut places: Local<HashMap<&'static str, Vec2>>,
) {
    let before = std::mem::take(&mut *places);
    for (list, mut place) in &mut lists {
        if let Some(was) = before.get(list.0).filter(|_| list.is_added()) {
            place.0 = *was;
        }
        places.insert(list.0, place.0);
    }
}

fn hide_idle_scrollbars(
    mut bars: Query<(&Scrollbar, &mut Visibility)>,
    lists: Query<&ComputedNode>,
    mut scrolled: Local<bool>,
) {
    for (bar, mut visibility) in &mut bars {
        // A list that has just been drawn anew has no size yet, and is taken to be as it was.
        if let Some(list) = lists.get(bar.target).ok().filter(|list| !list.is_empty()) {
            *scrolled = list.content_size().y > list.size().y + 1.0;
        }
        visibility.set_if_neq(if *scrolled { Visibility::Inherited } else { Visibility::Hidden });
    }
}
