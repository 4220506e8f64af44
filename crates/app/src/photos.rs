//! Turns the player's actions into what they do with photos, and gives them a field for a caption.

use bevy::{
    input_focus::{FocusCause, InputFocus},
    prelude::*,
    text::{EditableText, EditableTextSystems, TextCursorStyle, TextEdit},
};
use oddshift_kit::{
    Client,
    input::Verb,
    photo::{MAX_CAPTION_CHARS, Photo},
};
use oddshift_kit_view::{
    hud::style::*,
    input::{Action, Actions, Bindings, Claim, Switch, Switches, TakesKeyboard, TakesPointer},
    photo::Photography,
};

use crate::session::Autopilot;

/// The share of a magnified picture that passes for each count of the mouse, and in a second of the stick.
const PANNING: (f32, f32) = (0.0012, 0.9);

/// The shutter has been pressed since the last tick.
#[derive(Resource)]
struct Shutter;

#[derive(Component)]
#[require(TakesPointer)]
struct LookingClosely;

/// With the field in it.
#[derive(Component)]
#[require(TakesKeyboard)]
struct CaptionBar(Entity);

pub fn plugin(app: &mut App) {
    let by_hand = resource_exists::<Client>.and_then(not(resource_exists::<Autopilot>));
    app.add_systems(PreUpdate, (work, look_closely).chain().in_set(Claim).run_if(by_hand))
        .add_systems(PreUpdate, put_away.after(Claim))
        .add_systems(FixedPreUpdate, shoot.run_if(resource_exists::<Shutter>))
        .add_systems(Update, (take_pointer, open_field))
        .add_systems(PostUpdate, write_caption.after(EditableTextSystems));
}

fn work(
    mut actions: ResMut<Actions>,
    mut photography: ResMut<Photography>,
    mut client: ResMut<Client>,
    time: Res<Time<Real>>,
    (bindings, switches): (Res<Bindings>, Res<Switches>),
    mut commands: Commands,
) {
    let held = client.view().and_then(|(scene, me)| scene.get::<Photo>(scene.hand(me)?));
    if held.is_some() && actions.take(Action::Pin) {
        client.controls.verbs.push_back(Verb::Pin(None));
    }
    if actions.take(Action::Photo) {
        commands.insert_resource(Shutter);
    }
    // A hold is counted from the frame after its press, so that one long frame tears nothing up.
    photography.tearing.take_if(|_| !actions.is_down(Action::Tear));
    photography.advance(&mut client, time.delta_secs().min(0.25));

    let subject = photography.subject(&client);
    let is_pinned =
        client.view().zip(subject).is_some_and(|((scene, _), id)| scene.pin(id).is_some());
    if (is_pinned || photography.string.is_some()) && actions.take(Action::Tie) {
        photography.work_string(&mut client);
    } else if subject.is_some() {
        let is_close = photography.close_look.is_some();
        let mut take = |action| {
            (is_close || !bindings.needs_a_close_look(action, switches.last_used))
                && actions.take(action)
        };
        if take(Action::Zoom) {
            photography.zoom(&client);
        } else if take(Action::Caption) {
            photography.begin_caption(&client);
        } else if take(Action::Tear) {
            photography.begin_tearing(&client);
        }
    }
}

/// Going back ends a close look, and so does doing anything else.
fn look_closely(
    mut actions: ResMut<Actions>,
    mut photography: ResMut<Photography>,
    time: Res<Time<Real>>,
) {
    let Some(close) = &mut photography.close_look else { return };
    let stick = actions.stick() * vec2(1.0, -1.0) * time.delta_secs();
    close.pan(actions.pointer * PANNING.0 + stick * PANNING.1);
    let is_elsewhere = |action| !(Action::LOOK.contains(&action) || action == Action::Talk);
    if actions.take(Action::Menu) || actions.all_just_pressed().any(is_elsewhere) {
        photography.close_look = None;
    }
}

fn put_away(client: Option<Res<Client>>, mut photography: ResMut<Photography>) {
    if client.is_none_or(|client| client.is_added()) {
        *photography = default();
    }
}

fn shoot(
    client: Option<ResMut<Client>>,
    mut photography: ResMut<Photography>,
    mut commands: Commands,
) {
    commands.remove_resource::<Shutter>();
    if let Some(mut client) = client {
        photography.shoot(&mut client);
    }
}

fn take_pointer(
    photography: Res<Photography>,
    taker: Option<Single<Entity, With<LookingClosely>>>,
    mut commands: Commands,
) {
    match (photography.close_look, taker) {
        (Some(_), None) => _ = commands.spawn(LookingClosely),
        (None, Some(taker)) => commands.entity(*taker).despawn(),
        _ => {}
    }
}

fn open_field(
    client: Option<Res<Client>>,
    photography: Res<Photography>,
    bar: Option<Single<Entity, With<CaptionBar>>>,
    mut focus: ResMut<InputFocus>,
    mut commands: Commands,
) {
    let written_on = photography.close_look.filter(|close| close.is_written_on);
    match (written_on.zip(client.as_ref().and_then(|client| client.view())), bar) {
        (Some((close, (scene, _))), None) => {
            let field = commands.spawn(field(scene.caption(close.photo))).id();
            let keys =
                [(KeyCode::Enter, say("photo_write")), (KeyCode::Escape, say("photo_leave"))];
            let tips = keys.map(|(key, does)| {
                (row(6.0), children![cap(Words::Switch(Switch::Key(key))), text(does, 12.0, PAPER)])
            });
            let line = commands
                .spawn(card(row(12.0)))
                .add_child(field)
                .with_children(|ui| {
                    tips.into_iter().for_each(|tip| _ = ui.spawn(tip));
                })
                .id();
            let place = Node {
                padding: UiRect::bottom(px(8)),
                align_items: AlignItems::End,
                justify_content: JustifyContent::Center,
                ..whole_window()
            };
            commands.spawn((CaptionBar(field), place, GlobalZIndex(1))).add_child(line);
            focus.set(field, FocusCause::Navigated);
        }
        (None, Some(bar)) => {
            commands.entity(*bar).despawn();
            focus.clear();
        }
        _ => {}
    }
}

fn field(caption: &str) -> impl Bundle + use<> {
    let mut editor = EditableText::new(caption);
    editor.queue_edit(TextEdit::SelectAll);
    let node = Node {
        width: px(520),
        padding: UiRect::axes(px(8), px(4)),
        border_radius: BorderRadius::all(px(3)),
        ..default()
    };
    let cursor = TextCursorStyle { color: INK, selection_color: YELLOW, ..default() };
    (
        editor,
        cursor,
        node,
        BackgroundColor(PAPER),
        font(17.0),
        TextColor(INK),
        TextLayout::no_wrap(),
    )
}

fn write_caption(
    bar: Single<&CaptionBar>,
    mut fields: Query<&mut EditableText>,
    switches: Res<Switches>,
    client: If<ResMut<Client>>,
    mut photography: ResMut<Photography>,
    mut focus: ResMut<InputFocus>,
) -> Result {
    // A click would take the keys away from it.
    if focus.get() != Some(bar.0) {
        focus.set(bar.0, FocusCause::Navigated);
    }
    let is_enter =
        |switch: &Switch| matches!(switch, Switch::Key(KeyCode::Enter | KeyCode::NumpadEnter));
    let mut field = fields.get_mut(bar.0)?;
    let typed = field.value().to_string();
    if switches.fresh.iter().any(is_enter) {
        photography.finish_caption(client.0.into_inner(), typed);
    } else if typed.chars().count() > MAX_CAPTION_CHARS || typed.contains(char::is_control) {
        // The field's own limit would refuse the whole of a long paste.
        let line = typed.chars().map(|letter| if letter.is_control() { ' ' } else { letter });
        field.queue_edit(TextEdit::SelectAll);
        field.queue_edit(TextEdit::Insert(line.take(MAX_CAPTION_CHARS).collect()));
    }
    Ok(())
}
