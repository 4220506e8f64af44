//! Draws each item where its state says that it is.

use bevy::prelude::*;
use oddshift_kit::{
    Id,
    content::ItemKind,
    item::{Item, ItemState},
};

use super::{
    Step, Watching,
    piece::{Home, Piece, Pieces},
    sketch::{Detail, Form},
};

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (add.in_set(Step::Cast), place.in_set(Step::Carry)));
}

#[derive(Component)]
struct DrawnItem;

/// Marks the hand in which this player carries an item.
#[derive(Component)]
pub struct Grip(pub Id);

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
                .spawn(&Form::of(&kind.model, default(), Detail::InHand), Home::Roaming, Some(id))
                .insert(DrawnItem);
        }
    }
}

fn place(
    watching: Watching,
    grips: Query<(&Grip, &Piece, &Transform), Without<DrawnItem>>,
    mut drawn: Query<(&mut Piece, &mut Transform), With<DrawnItem>>,
) {
    let Some((client, scene, _)) = watching.view() else { return };
    for (mut piece, mut at) in &mut drawn {
        let Some(id) = piece.of else { continue };
        let Some((item, kind)) = scene.get::<Item>(id).zip(scene.item_kind(id)) else { continue };
        let place = match item.state {
            ItemState::World(_) | ItemState::OnSurface(_) => {
                client.drawn_at(id, watching.share()).map(|middle| (middle, Home::Roaming))
            }
            ItemState::Held { by } => (grips.iter())
                .find(|(grip, hand, _)| grip.0 == by && hand.shown)
                .map(|(_, hand, at)| (*at * in_hand(kind), hand.home)),
            ItemState::Inventory { .. } => None,
        };
        piece.shown = place.is_some();
        if let Some((middle, home)) = place {
            piece.home = home;
            at.set_if_neq(middle * Transform::from_translation(-kind.model.centre));
        }
    }
}

/// Where an item's middle is from the fist, which closes round its near end.
fn in_hand(kind: &ItemKind) -> Transform {
    let length = (Mat3::from_quat(kind.grip).abs() * kind.model.half_size).z;
    // A handle runs through the model's origin, which a hook puts to one side of its middle.
    Transform::from_xyz((kind.grip * kind.model.centre.with_y(0.0)).x, 0.0, -0.4 * length - 0.075)
        .with_rotation(kind.grip)
}
