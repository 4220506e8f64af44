//! Draws each item where its state says that it is.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;
use oddshift_kit::{
    Id, Scene,
    content::ItemKind,
    item::{Item, ItemState},
    photo::Photo,
    writing::Label,
};

use super::{
    Step, Watching,
    model::{Livery, shows_label},
    piece::{Home, Piece, Pieces},
    prints,
    sketch::{Detail, Form},
};
use crate::Quality;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (add.in_set(Step::Cast), place.in_set(Step::Carry)));
}

/// The label that it was drawn with.
#[derive(Component)]
pub struct DrawnItem(String);

/// Marks the hand in which this player carries an item.
#[derive(Component)]
pub struct Grip(pub Id);

fn label<'w>(scene: &Scene<'w>, item: Id) -> &'w str {
    scene.get::<Label>(item).map_or("", |label| &label.0)
}

fn add(
    watching: Watching,
    quality: Res<Quality>,
    drawn: Query<(Entity, &Piece, &DrawnItem)>,
    mut pieces: Pieces,
) {
    let Some((_, scene, _)) = watching.view() else { return };
    let mut kept = BTreeSet::new();
    for (entity, piece, DrawnItem(drawn_with)) in &drawn {
        match piece
            .of
            .filter(|id| scene.item_kind(*id).is_some() && label(&scene, *id) == drawn_with)
        {
            Some(id) => _ = kept.insert(id),
            None => pieces.commands.entity(entity).despawn(),
        }
    }
    let mut moulds = BTreeMap::new();
    for (id, _) in scene.items() {
        if let Some(kind) = scene.item_kind(id)
            && !kept.contains(&id)
        {
            let livery = Livery { label: label(&scene, id), crew: None };
            let mould = moulds.entry((&kind.id, livery.label)).or_insert_with(|| {
                pieces.mould(&Form::of(&kind.model, livery, Detail::in_hand(*quality)))
            });
            pieces.cast(mould, Home::Roaming, Some(id)).insert(DrawnItem(livery.label.into()));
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
                .map(|(_, hand, at)| {
                    let hold = match scene.get::<Photo>(id) {
                        Some(_) => upright() * prints::in_hand(hand.home == Home::Eye),
                        None => on_show(kind).unwrap_or_else(|| in_hand(kind)),
                    };
                    (*at * hold, hand.home)
                }),
            ItemState::Inventory { .. } => None,
        };
        piece.shown = place.is_some();
        if let Some((middle, home)) = place {
            piece.home = home;
            at.set_if_neq(middle * Transform::from_translation(-kind.model.centre));
        }
    }
}

/// An item with a label stands on the fist, turned so that its carrier can read it, and no larger
/// than leaves the way ahead in view. None for any other item.
fn on_show(kind: &ItemKind) -> Option<Transform> {
    let labels = kind.model.groups[0].parts.iter().filter(|part| shows_label(part));
    let label = labels.max_by(|a, b| a.transform.back().z.total_cmp(&b.transform.back().z))?;
    let to_front = label.transform.rotation.inverse();
    let smaller = (0.19 / kind.model.half_size.max_element()).min(1.0);
    let half = Mat3::from_quat(to_front).abs() * kind.model.half_size * smaller;
    let on_top = Transform::from_xyz(0.0, 0.06 + half.y, -0.03).with_rotation(to_front);
    Some(upright() * on_top.with_scale(Vec3::splat(smaller)))
}

/// It undoes the fist's upward tilt, and turns in toward the eye.
fn upright() -> Transform {
    Transform::from_rotation(Quat::from_rotation_x(-0.85) * Quat::from_rotation_y(-0.35))
}

/// Where an item's middle is from the fist, which closes round its near end.
fn in_hand(kind: &ItemKind) -> Transform {
    let length = (Mat3::from_quat(kind.grip).abs() * kind.model.half_size).z;
    // A handle runs through the model's origin, which a hook puts to one side of its middle.
    Transform::from_xyz((kind.grip * kind.model.centre.with_y(0.0)).x, 0.0, -0.4 * length - 0.075)
        .with_rotation(kind.grip)
}
