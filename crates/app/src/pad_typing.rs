//! Letters on the screen, from which a gamepad fills in a name, a caption or a line of chat.

use bevy::{
    input_focus::InputFocus,
    prelude::*,
    text::{EditableText, TextEdit},
};
use oddshift_kit::content::Loaded;
use oddshift_kit_view::{
    hud::style::*,
    input::{Device, Intercept, Lean, Switch, Switches, TakesKeyboard},
};

/// Ten of them fit beside a photo.
const KEY: Vec2 = vec2(22.0, 28.0);

/// Asks for the letters in a menu, where a gamepad may also pass over a field.
#[derive(Component)]
#[require(TakesKeyboard)]
pub struct InMenu;

#[derive(Component, Clone, PartialEq)]
struct Letters {
    rows: Vec<Vec<char>>,
    /// Across, and down.
    at: IVec2,
    in_capitals: bool,
}

pub fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, work.in_set(Intercept)).add_systems(Update, (offer, draw).chain());
}

impl Letters {
    fn new(rows: &str) -> Self {
        let rows = rows.split_whitespace().map(|row| row.chars().collect()).collect();
        Self { rows, at: IVec2::Y, in_capitals: false }
    }

    /// The way goes on round each edge.
    fn chosen(&self) -> Option<(usize, usize)> {
        let row = self.at.y.checked_rem_euclid(self.rows.len() as i32)? as usize;
        Some((row, self.at.x.rem_euclid(self.rows[row].len() as i32) as usize))
    }

    fn letter(&self, (row, column): (usize, usize)) -> String {
        let letter = self.rows[row][column];
        if self.in_capitals { letter.to_uppercase().collect() } else { letter.into() }
    }

    /// Does what a press asks. For one that ends the typing, it gives the key that would.
    fn press(&mut self, switch: Switch, field: &mut EditableText) -> Option<KeyCode> {
        use {GamepadButton as Button, Switch::*};
        match switch {
            LeftStick(Lean::Up) | Pad(Button::DPadUp) => self.at.y -= 1,
            LeftStick(Lean::Down) | Pad(Button::DPadDown) => self.at.y += 1,
            LeftStick(Lean::Left) | Pad(Button::DPadLeft) => self.at.x -= 1,
            LeftStick(Lean::Right) | Pad(Button::DPadRight) => self.at.x += 1,
            Pad(Button::South) => {
                field.queue_edit(TextEdit::Insert(self.letter(self.chosen()?).into()))
            }
            Pad(Button::North) => field.queue_edit(TextEdit::Insert(" ".into())),
            Pad(Button::West) => field.queue_edit(TextEdit::Backspace),
            Pad(Button::RightTrigger) => self.in_capitals ^= true,
            Pad(Button::Start) => return Some(KeyCode::Enter),
            Pad(Button::East) => return Some(KeyCode::Escape),
            _ => {}
        }
        None
    }
}

fn offer(
    (switches, focus, content): (Res<Switches>, Res<InputFocus>, Res<Loaded>),
    fields: Query<(), With<EditableText>>,
    takers: Query<(Entity, Has<InMenu>), With<TakesKeyboard>>,
    letters: Option<Single<Entity, With<Letters>>>,
    mut commands: Commands,
) {
    let is_over = switches.fresh.iter().any(|switch| switch.device() == Device::Keyboard);
    let is_wanted = !(takers.is_empty() || is_over)
        && switches.last_used == Device::Gamepad
        && focus.get().is_some_and(|field| fields.contains(field));
    if !is_wanted {
        let in_menu = takers.iter().filter(|(_, in_menu)| *in_menu).map(|(taker, _)| taker);
        in_menu.chain(letters.as_deref().copied()).for_each(|it| commands.entity(it).despawn());
    } else if letters.is_none() {
        let place = Node {
            position_type: PositionType::Absolute,
            right: px(12),
            bottom: px(56),
            ..column(3.0)
        };
        commands.spawn((
            Letters::new(&content.say("typing_rows", &[])),
            card(place),
            GlobalZIndex(3),
        ));
    }
}

/// Nothing else hears the gamepad meanwhile.
fn work(
    mut letters: Single<&mut Letters>,
    focus: Res<InputFocus>,
    mut fields: Query<&mut EditableText>,
    mut switches: ResMut<Switches>,
) {
    let Some(mut field) = focus.get().and_then(|field| fields.get_mut(field).ok()) else { return };
    let presses = switches.fresh.extract_if(.., |switch| switch.device() == Device::Gamepad);
    let keys = Vec::from_iter(presses.filter_map(|switch| letters.press(switch, &mut field)));
    switches.fresh.extend(keys.into_iter().map(Switch::Key));
}

fn draw(letters: Single<(Entity, &Letters), Changed<Letters>>, mut commands: Commands) {
    let (entity, letters) = *letters;
    commands.entity(entity).despawn_children().with_children(|ui| {
        for (down, line) in letters.rows.iter().enumerate() {
            ui.spawn(row(2.0)).with_children(|ui| {
                for place in (0..line.len()).map(|across| (down, across)) {
                    let (fill, ink) = if letters.chosen() == Some(place) {
                        (YELLOW, INK)
                    } else {
                        (SLATE, PAPER)
                    };
                    let key = Node {
                        width: px(KEY.x),
                        height: px(KEY.y),
                        justify_content: JustifyContent::Center,
                        border_radius: BorderRadius::all(px(4)),
                        ..row(0.0)
                    };
                    ui.spawn((
                        key,
                        BackgroundColor(fill),
                        children![bold(letters.letter(place), 15.0, ink)],
                    ));
                }
            });
        }
        let hints = [
            (GamepadButton::South, say("typing_type")),
            (GamepadButton::West, say("typing_delete")),
            (GamepadButton::North, say("typing_space")),
            (GamepadButton::RightTrigger, say("typing_capitals")),
            (GamepadButton::Start, say("typing_done")),
            (GamepadButton::East, say("menu_back")),
        ];
        let lines =
            Node { row_gap: px(3), margin: UiRect::top(px(3)), ..flowing(KEY.x * 10.5, 10.0) };
        ui.spawn(lines).with_children(|ui| {
            for (button, does) in hints {
                ui.spawn((
                    row(4.0),
                    children![cap(Words::Switch(Switch::Pad(button))), text(does, 11.0, DIM)],
                ));
            }
        });
    });
}
