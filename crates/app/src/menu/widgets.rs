//! The menus' buttons and fields, worked by mouse or by keyboard.

use bevy::{
    input_focus::{
        FocusCause, InputFocus,
        tab_navigation::{NavAction, TabGroup, TabIndex, TabNavigation, TabNavigationPlugin},
    },
    picking::hover::Hovered,
    prelude::*,
    text::{EditableText, TextCursorStyle},
    ui_widgets::{self, Activate, SelectAllOnFocus},
};
use oddshift_kit_view::hud::style::*;

use super::{
    Choice,
    form::{Field, Form},
    pane::Redraw,
};
use crate::session::Screen;

const WELL: Color = Color::srgb_u8(7, 10, 13);
const HOVERED: Color = Color::srgb_u8(66, 82, 94);
const HEIGHT: f32 = 32.0;
const SHEET_WIDTH: f32 = 400.0;

/// Shown while its field is empty.
#[derive(Component)]
struct Placeholder(Field);

/// The button that has the focus when its menu opens.
#[derive(Component)]
pub struct Foremost;

pub fn plugin(app: &mut App) {
    let work = (keep_focus, follow_keys, paint_buttons, paint_fields).chain();
    app.add_plugins(TabNavigationPlugin)
        .add_systems(Update, work.after(Redraw).run_if(not(in_state(Screen::Playing))));
}

/// The dark strip down the left of the window that holds a menu.
pub fn sheet() -> impl Bundle {
    let node = Node {
        position_type: PositionType::Absolute,
        width: px(SHEET_WIDTH),
        height: percent(100),
        padding: UiRect::axes(px(40), px(16)),
        border: UiRect::right(px(3)),
        justify_content: JustifyContent::Center,
        ..column(6.0)
    };
    (node, BackgroundColor(INK), BorderColor::all(YELLOW), TabGroup::new(0))
}

/// A card beside the [`sheet`]. It grows downward, so that no button moves from under the mouse.
pub fn beside(ui: &mut ChildSpawnerCommands, fill: impl FnOnce(&mut ChildSpawnerCommands)) {
    let place = Node { top: px(24), align_items: AlignItems::Start, ..rest_of_window() };
    let (node, _) = card(column(6.0));
    let node = Node { padding: UiRect::all(px(18)), ..node };
    ui.spawn((place, Pickable::IGNORE)).with_children(|ui| {
        ui.spawn((node, BackgroundColor(INK), TabGroup::new(1))).with_children(fill);
    });
}

pub fn rest_of_window() -> Node {
    Node { left: px(SHEET_WIDTH + 24.0), width: auto(), ..whole_window() }
}

pub fn heading(words: &str) -> impl Bundle + use<> {
    (bold(words.to_uppercase(), 11.0, DIM), Node { margin: UiRect::top(px(8)), ..default() })
}

pub fn button(choice: Choice, picture: Icon, words: &str) -> impl Bundle + use<> {
    let node = Node {
        height: px(HEIGHT),
        padding: UiRect::horizontal(px(12)),
        border_radius: BorderRadius::all(px(5)),
        flex_shrink: 0.0,
        ..row(9.0)
    };
    let label = children![icon(picture, 16.0, PAPER), bold(words, 15.0, PAPER)];
    (node, ui_widgets::Button, choice, Hovered::default(), TabIndex(0), label)
}

/// Enter in it does `choice`, if that is a [`Choice`].
pub fn field<C: Bundle>(
    form: &Form,
    field: Field,
    most: usize,
    placeholder: &str,
    choice: C,
) -> impl Bundle + use<C> {
    let frame = Node {
        height: px(HEIGHT),
        min_width: px(0),
        flex_grow: 1.0,
        border: UiRect::all(px(2)),
        border_radius: BorderRadius::all(px(5)),
        ..row(0.0)
    };
    let inside = Node {
        position_type: PositionType::Absolute,
        width: percent(100),
        padding: UiRect::axes(px(9), px(7)),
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

/// A button that is drawn anew keeps the focus.
fn keep_focus(
    screen: Res<State<Screen>>,
    buttons: Query<(Entity, &Choice, Has<Foremost>), Without<Field>>,
    fields: Query<(), With<Field>>,
    mut focus: ResMut<InputFocus>,
    mut last: Local<Option<Choice>>,
) {
    if screen.is_changed() {
        *last = None;
    }
    if let Some((_, choice, _)) = focus.get().and_then(|entity| buttons.get(entity).ok()) {
        *last = Some(choice.clone());
    } else if !focus.get().is_some_and(|entity| fields.contains(entity)) {
        let same = buttons.iter().find(|(_, choice, _)| Some(*choice) == last.as_ref());
        if let Some((button, ..)) = same.or_else(|| buttons.iter().find(|(.., foremost)| *foremost))
        {
            focus.set(button, FocusCause::Navigated);
        }
    }
}

fn follow_keys(
    keys: Res<ButtonInput<KeyCode>>,
    navigation: TabNavigation,
    fields: Query<(), With<Field>>,
    mut focus: ResMut<InputFocus>,
    mut commands: Commands,
) {
    for (key, way) in
        [(KeyCode::ArrowDown, NavAction::Next), (KeyCode::ArrowUp, NavAction::Previous)]
    {
        if keys.just_pressed(key)
            && let Ok(next) = navigation.navigate(&focus, way)
        {
            focus.set(next, FocusCause::Navigated);
        }
    }
    if keys.any_just_pressed([KeyCode::Enter, KeyCode::NumpadEnter])
        && let Some(entity) = focus.get().filter(|entity| fields.contains(*entity))
    {
        commands.trigger(Activate { entity });
    }
}

fn paint_buttons(
    focus: Res<InputFocus>,
    mut buttons: Query<(Entity, &Hovered, &Children, &mut BackgroundColor), With<Choice>>,
    mut labels: Query<&mut TextColor>,
) {
    for (button, hovered, children, mut background) in &mut buttons {
        let (fill, ink) = match (focus.get() == Some(button), hovered.get()) {
            (true, _) => (YELLOW, INK),
            (false, true) => (HOVERED, PAPER),
            (false, false) => (SLATE, PAPER),
        };
        if background.set_if_neq(BackgroundColor(fill)) {
            let mut labels = labels.iter_many_mut(children);
            while let Some(mut label) = labels.fetch_next() {
                label.0 = ink;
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
