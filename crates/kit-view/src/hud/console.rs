//! The screen of a console that the player is holding, large enough to read out.

use bevy::prelude::*;
use oddshift_kit::readout::Shown;

use super::{
    Action,
    panel::{Panel, Seen},
    style::*,
};

#[derive(PartialEq)]
pub struct Console {
    heading: Words,
    words: String,
    shows: Shown,
}

impl Panel for Console {
    fn read(&Seen { scene, client, .. }: &Seen) -> Option<Self> {
        let (screen, reading) = client.held_reading()?;
        let steps = reading.source(&scene)?.step_count(scene.stage.difficulty);
        let step = scene.stepped(reading.readout.into()).done.saturating_add(1).min(steps);
        Some(Self {
            heading: say("console_step")
                .with("name", scene.name(screen))
                .with_number("step", step)
                .with_number("steps", steps),
            words: reading.words(&scene),
            shows: reading.shows,
        })
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        let node = Node { align_items: AlignItems::Center, ..column(5.0) };
        ui.spawn(card(node)).with_children(|ui| {
            ui.spawn(text(&self.heading, 12.0, DIM));
            ui.spawn(bold(&self.words, 22.0, GREEN));
            if let Shown::Needle { at, low, high } = self.shows {
                let mark = |from: u8, width, colour| {
                    let node = Node { left: percent(from), width, ..whole_window() };
                    (node, BackgroundColor(colour))
                };
                ui.spawn((
                    Node { width: px(240), height: px(14), ..default() },
                    BackgroundColor(SLATE),
                    children![
                        mark(low, percent(high.saturating_sub(low)), GREEN),
                        mark(at, px(3), PAPER)
                    ],
                ));
            }
            ui.spawn(key_tip(&[Action::Ping], say("console_read_out")));
        });
    }
}
