//! The field that a line of chat is written in.

use bevy::{
    input_focus::{FocusCause, InputFocus},
    prelude::*,
    text::{EditableText, EditableTextSystems, TextCursorStyle, TextEdit},
};
use oddshift_kit::{
    Client,
    chat::{MAX_CHARS, Unsaid, plain},
    content::Loaded,
};
use oddshift_kit_view::{
    Talking,
    hud::{CHAT_WIDTH, ChatDock, style::*},
    input::{Action, Actions, Switch, Switches, TakesKeyboard},
};

use crate::session::Screen;

/// What the field keeps of a long paste: enough to be refused, and not so much as to stall a frame.
const MOST_KEPT: usize = 2 * MAX_CHARS;
/// The count of characters shows from here on.
const NEARLY_FULL: usize = MAX_CHARS * 4 / 5;

#[derive(Component)]
#[require(TakesKeyboard)]
struct ChatBox {
    field: Entity,
    note: Entity,
    /// The text that was last refused, and why.
    refused: Option<(String, Unsaid)>,
}

pub fn plugin(app: &mut App) {
    app.add_systems(Update, open_or_close)
        .add_systems(PostUpdate, write.after(EditableTextSystems))
        // While a field has the focus, an input method takes the keys that walk.
        .add_observer(|_: On<Remove, ChatBox>, mut focus: ResMut<InputFocus>| focus.clear());
}

fn open_or_close(
    actions: Res<Actions>,
    screen: Res<State<Screen>>,
    dock: Single<Entity, With<ChatDock>>,
    open: Option<Single<Entity, With<ChatBox>>>,
    mut talking: ResMut<Talking>,
    mut commands: Commands,
) {
    let is_playing = *screen == Screen::Playing;
    talking.is_typing = open.is_some();
    match open {
        Some(open) if actions.just_pressed(Action::Menu) || !is_playing => {
            commands.entity(*open).despawn();
        }
        None if actions.just_pressed(Action::Chat) && is_playing => {
            let (field, note) = (commands.spawn(field()).id(), commands.spawn(note()).id());
            let chat_box = ChatBox { field, note, refused: None };
            commands
                .spawn((chat_box, card(column(3.0)), ChildOf(*dock)))
                .add_children(&[field, note]);
        }
        _ => {}
    }
}

fn field() -> impl Bundle {
    let cursor = TextCursorStyle { color: YELLOW, selection_color: SLATE, ..default() };
    let node = Node { width: px(CHAT_WIDTH), ..default() };
    (EditableText::new(""), cursor, node, font(14.0), TextColor(PAPER), TextLayout::no_wrap())
}

fn note() -> impl Bundle {
    (text(keys(), 11.0, DIM), wrapped(CHAT_WIDTH))
}

fn keys() -> Words {
    let key = |code| Words::Switch(Switch::Key(code));
    say("chat_keys").with("send", key(KeyCode::Enter)).with("leave", key(KeyCode::Escape))
}

fn write(
    open: Single<(Entity, &mut ChatBox)>,
    mut fields: Query<&mut EditableText>,
    mut notes: Query<(&mut Words, &mut TextColor)>,
    (switches, content): (Res<Switches>, Res<Loaded>),
    mut client: If<ResMut<Client>>,
    mut focus: ResMut<InputFocus>,
    mut commands: Commands,
) -> Result {
    let (entity, mut open) = open.into_inner();
    // A click would take the keys away from it.
    if focus.get() != Some(open.field) {
        focus.set(open.field, FocusCause::Navigated);
    }
    let mut field = fields.get_mut(open.field)?;
    let typed = field.value().to_string();
    let count = typed.chars().count();
    let is_sent = [KeyCode::Enter, KeyCode::NumpadEnter]
        .map(Switch::Key)
        .iter()
        .any(|key| switches.fresh.contains(key));
    // The press that opened it does not send, nor does one that an input method is using.
    if is_sent && !open.is_added() && !field.is_composing() {
        match client.say(&typed) {
            Ok(()) | Err(Unsaid::Empty) => commands.entity(entity).despawn(),
            Err(why) => open.refused = Some((typed.clone(), why)),
        }
    } else if count > MOST_KEPT || typed.contains(char::is_control) {
        field.queue_edit(TextEdit::SelectAll);
        field.queue_edit(TextEdit::Insert(plain(&typed).chars().take(MOST_KEPT).collect()));
    }

    let (words, colour) = match &open.refused {
        Some((text, why)) if *text == typed => (why.words(&content).into(), RED),
        _ if count > NEARLY_FULL => {
            let words =
                say("chat_count").with_number("count", count).with_number("most", MAX_CHARS);
            (words, if count > MAX_CHARS { RED } else { DIM })
        }
        _ => (keys(), DIM),
    };
    let (mut old_words, mut old_colour) = notes.get_mut(open.note)?;
    old_words.set_if_neq(words);
    old_colour.set_if_neq(TextColor(colour));
    Ok(())
}
