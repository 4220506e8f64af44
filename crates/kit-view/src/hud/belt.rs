//! The hand and the pockets.

use bevy::prelude::*;
use oddshift_kit::{item::POCKETS, writing::Label};

use super::{
    Action,
    panel::{Panel, Seen},
    style::*,
};

/// The hand and then each pocket.
#[derive(PartialEq)]
pub struct Belt(Vec<Option<Carried>>);

#[derive(PartialEq)]
struct Carried {
    icon: String,
    name: String,
    is_labelled: bool,
}

impl Panel for Belt {
    fn read(&Seen { scene, me, report, photography, .. }: &Seen) -> Option<Self> {
        (report.is_none() && photography.close_look.is_none()).then_some(())?;
        let pockets = (0..POCKETS).map(|pocket| scene.pocket(me, pocket));
        let carried = |item| {
            Some(Carried {
                icon: scene.item_kind(item)?.icon.clone(),
                name: scene.name(item).into(),
                is_labelled: scene.get::<Label>(item).is_some(),
            })
        };
        Some(Self([scene.hand(me)].into_iter().chain(pockets).map(|item| carried(item?)).collect()))
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        let pockets = Action::POCKETS.map(Some);
        ui.spawn(row(4.0)).with_children(|ui| {
            for (item, pocket) in self.0.iter().zip([None].into_iter().chain(pockets)) {
                let edge = if pocket.is_none() && item.is_some() { YELLOW } else { Color::NONE };
                let node = Node { min_height: px(32), border: UiRect::bottom(px(2)), ..row(6.0) };
                ui.spawn((card(node), BorderColor::all(edge))).with_children(|ui| {
                    match pocket {
                        Some(pocket) => _ = ui.spawn(bold(Words::Key(pocket), 11.0, DIM)),
                        None if item.is_none() => _ = ui.spawn(icon(Icon::Hand, 16.0, DIM)),
                        None => {}
                    }
                    if let Some(Carried { icon: picture, name, is_labelled }) = item {
                        let picture = Icon::try_from(picture.as_str()).unwrap_or(Icon::Package);
                        ui.spawn(icon(picture, 16.0, YELLOW));
                        let size = if pocket.is_some() { 11.0 } else { 13.0 };
                        ui.spawn(if *is_labelled {
                            bold(name, size + 3.0, PAPER)
                        } else {
                            text(name, size, PAPER)
                        });
                    }
                });
            }
        });
    }
}
