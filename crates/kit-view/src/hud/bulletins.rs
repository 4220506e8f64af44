//! Lines that the game hands to the HUD, about what a client cannot know: its connection and its saves.

use bevy::prelude::*;

use super::{
    Action,
    captions::WIDTH,
    panel::{Panel, Seen},
    style::*,
};

/// Each is shown for as long as it is here.
#[derive(Resource, Clone, Default, PartialEq)]
pub struct Bulletins(pub Vec<Bulletin>);

#[derive(Clone, PartialEq)]
pub struct Bulletin {
    pub words: Words,
    pub is_trouble: bool,
    /// What the player can do about it.
    pub remedy: Option<(Action, Words)>,
}

impl Panel for Bulletins {
    fn read(seen: &Seen) -> Option<Self> {
        (!seen.bulletins.0.is_empty()).then(|| seen.bulletins.clone())
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        ui.spawn(Node { align_items: AlignItems::Center, ..column(5.0) }).with_children(|ui| {
            for Bulletin { words, is_trouble, remedy } in &self.0 {
                let node = Node { align_items: AlignItems::Center, ..column(4.0) };
                ui.spawn(card(node)).with_children(|ui| {
                    let (picture, colour) =
                        if *is_trouble { (Icon::TriangleAlert, RED) } else { (Icon::Info, GREEN) };
                    ui.spawn(flagged(
                        icon(picture, 16.0, colour),
                        bold(words, 14.0, colour),
                        WIDTH,
                    ));
                    if let Some((action, does)) = remedy {
                        ui.spawn(key_tip(&[*action], does));
                    }
                });
            }
        });
    }
}
