//! Draws each item where its state says that it is.

use bevy::prelude::*;

use super::{
    Step, Watching,
    piece::{Home, Piece, Pieces},
    sketch::Form,
};

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (add.in_set(Step::Cast), place.in_set(Step::Carry)));
}

#[derive(Component)]
struct DrawnItem;

fn add(watching: Watching, drawn: Query<(Entity, &Piece), With<DrawnItem>>, mut pieces: Pieces) {
    let Some((_, scene, _)) = watching.view() else { return };
    for (entity, piece) in &drawn {
        if piece.of.and_then(|id| scene.item_kind(id)).is_none() {
            pieces.commands.entity(entity).despawn();
        }
    }
    for (id, _) in scene.items() {
        if let Some(kind) = scene.item_kind(id)
            && drawn.iter().all(|(_, piece)| piece.of != Some(id))
        {
            pieces
                .spawn(&Form::of(&kind.model, default()), Home::Roaming, Some(id))
                .insert(DrawnItem);
        }
    }
}

fn place(watching: Watching, mut drawn: Query<(&mut Piece, &mut Transform), With<DrawnItem>>) {
    let Some((client, scene, _)) = watching.view() else { return };
    for (mut piece, mut at) in &mut drawn {
        let Some((id, kind)) = piece.of.and_then(|id| Some((id, scene.item_kind(id)?))) else {
            continue;
        };
        let middle = client.drawn_at(id, watching.share());
        piece.shown = middle.is_some();
        if let Some(middle) = middle {
            at.set_if_neq(middle * Transform::from_translation(-kind.model.centre));
        }
    }
}
