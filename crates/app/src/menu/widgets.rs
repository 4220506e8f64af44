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
};
use crate::session::{Cause, Screen};

const WELL: Color = Color::srgb_u8(7, 10, 13);
const HOVERED: Color = Color::srgb_u8(66, 82, 94);
const HEIGHT: f32 = 36.0;

/// Shown while its field is empty.
#[derive(Component)]
struct Placeholder(Field);

#[derive(Component)]
struct CauseLine;

pub fn plugin(app: &mut App) {
    app.add_plugins(TabNavigationPlugin).add_systems(
        Update,
        (
            (follow_keys, paint_buttons, paint_fields)
                .chain()
                .run_if(not(in_state(Screen::Playing))),
            show_cause,
        ),
    );
}

/// The dark strip down the left of the window that holds a menu.
pub fn sheet(screen: Screen) -> impl Bundle {
    let node = Node {
        position_type: PositionType::Absolute,
        width: px(400),
        height: percent(100),
        padding: UiRect::axes(px(40), px(16)),
        border: UiRect::right(px(3)),
        justify_content: JustifyContent::Center,
        ..column(8.0)
    };
    (node, BackgroundColor(INK), BorderColor::all(YELLOW), TabGroup::new(0), DespawnOnExit(screen))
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

/// Enter in it does `choice`.
pub fn field(
    form: &Form,
    field: Field,
    most: usize,
    placeholder: &str,
    choice: Choice,
) -> impl Bundle + use<> {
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

/// Where the [`Cause`] is written. Its room is kept, so that nothing moves when one appears.
pub fn cause_line() -> impl Bundle {
    (text("", 13.0, RED), Node { height: px(48), flex_shrink: 0.0, ..default() }, CauseLine)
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

fn show_cause(cause: Res<Cause>, mut line: Single<&mut Text, With<CauseLine>>) {
    line.set_if_neq(Text::new(&cause.0));
}
