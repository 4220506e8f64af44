//! The lines of chat, and who is being heard.

use bevy::prelude::*;

use super::{
    panel::{Panel, Seen, slot},
    style::*,
};
use crate::SEAT_COLOURS;

pub const CHAT_WIDTH: f32 = 255.0;
/// It holds the longest line. More would reach up to the objectives.
const HEIGHT: f32 = 190.0;
/// The lines shown in play, and while typing.
const MOST_LINES: (usize, usize) = (4, 12);
/// Seconds for which a line stays, and more for each character.
const STAYS: (f32, f32) = (9.0, 0.05);

/// Where the game puts the field that a line is written in.
#[derive(Component)]
pub struct ChatDock;

pub fn place() -> impl Bundle {
    let node = Node { align_items: AlignItems::Start, ..column(3.0) };
    (node, ChatDock, children![slot::<Voices>(), slot::<Chat>()])
}

#[derive(PartialEq)]
pub struct Chat(Vec<(String, Color, String)>);

impl Panel for Chat {
    fn read(seen: &Seen) -> Option<Self> {
        let is_typing = seen.talking.is_typing;
        let lines = seen.client.chat().rev().filter(|line| {
            let stays = STAYS.0 + STAYS.1 * line.text.chars().count() as f32;
            !seen.talking.muted.contains(&line.by)
                && (is_typing || seen.seconds_since(line.said) < stays)
        });
        let lines = lines.take(if is_typing { MOST_LINES.1 } else { MOST_LINES.0 }).map(|line| {
            let colour = SEAT_COLOURS.get(usize::from(line.seat)).copied().unwrap_or(PAPER);
            (line.by.clone(), colour, line.text.clone())
        });
        Some(Self(lines.collect())).filter(|chat| !chat.0.is_empty())
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        // The newest comes first and lowest, so that it is the oldest that is cut off.
        let node = Node {
            flex_direction: FlexDirection::ColumnReverse,
            max_height: px(HEIGHT),
            overflow: Overflow::clip(),
            ..column(2.0)
        };
        ui.spawn(card(node)).with_children(|ui| {
            for (by, colour, words) in &self.0 {
                // Apart from the name, so that writing from right to left cannot wrap round it.
                let line = spoken(by, words, CHAT_WIDTH);
                let by = (bold(by, 13.0, *colour), breakable(), wrapped(CHAT_WIDTH));
                let words = (text(words, 13.0, PAPER), breakable(), wrapped(CHAT_WIDTH));
                ui.spawn((line, children![by, words]));
            }
        });
    }
}

/// Each with whether they come by radio.
#[derive(PartialEq)]
pub struct Voices(Vec<(String, Color, bool)>);

impl Panel for Voices {
    fn read(seen: &Seen) -> Option<Self> {
        let Seen { scene, me, .. } = *seen;
        let speaking = scene.players().filter(|(id, _)| seen.talking.voices.contains_key(id));
        let voices = speaking
            .map(|(id, player)| (player.name.clone(), seen.colour_of(id), scene.by_radio(me, id)));
        Some(Self(voices.collect())).filter(|voices| !voices.0.is_empty())
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        ui.spawn(card(flowing(CHAT_WIDTH, 10.0))).with_children(|ui| {
            for (name, colour, by_radio) in &self.0 {
                let picture = if *by_radio { Icon::Radio } else { Icon::Volume2 };
                ui.spawn((
                    row(4.0),
                    children![icon(picture, 14.0, *colour), bold(name, 12.0, PAPER)],
                ));
            }
        });
    }
}
