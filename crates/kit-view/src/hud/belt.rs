//! The hand and the pockets.

use bevy::prelude::*;
use oddshift_kit::item::POCKETS;

use super::{
    Action,
    panel::{Panel, Seen},
    style::*,
};

/// The icon's name and the item's, for the hand and then for each pocket.
#[derive(PartialEq)]
pub struct Belt(Vec<Option<(String, String)>>);

impl Panel for Belt {
    fn read(&Seen { scene, me, .. }: &Seen) -> Option<Self> {
        let pockets = (0..POCKETS).map(|pocket| scene.pocket(me, pocket));
        let kinds = [scene.hand(me)].into_iter().chain(pockets).map(|item| scene.item_kind(item?));
        Some(Self(
            kinds.map(|kind| kind.map(|kind| (kind.icon.clone(), kind.name.clone()))).collect(),
        ))
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        let pockets = Action::POCKETS.map(Some);
        ui.spawn(row(4.0)).with_children(|ui| {
            for (item, pocket) in self.0.iter().zip([None].into_iter().chain(pockets)) {
                let edge = if pocket.is_none() && item.is_some() { YELLOW } else { Color::NONE };
                let node = Node { height: px(32), border: UiRect::bottom(px(2)), ..row(6.0) };
                ui.spawn((card(node), BorderColor::all(edge))).with_children(|ui| {
                    match pocket {
                        Some(pocket) => _ = ui.spawn(bold(pocket.key(), 11.0, DIM)),
                        None if item.is_none() => _ = ui.spawn(icon(Icon::Hand, 16.0, DIM)),
                        None => {}
                    }
                    if let Some((picture, name)) = item {
                        let picture = Icon::try_from(picture.as_str()).unwrap_or(Icon::Package);
                        ui.spawn(icon(picture, 16.0, YELLOW));
                        ui.spawn(text(name, if pocket.is_some() { 11.0 } else { 13.0 }, PAPER));
                    }
                });
            }
        });
    }
}
