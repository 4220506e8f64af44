//! Draws a line round whatever *use* would go to.

use bevy::{light::NotShadowCaster, mesh::MeshTag, prelude::*};
use oddshift_kit::Id;

use super::{
    Step, Watching,
    lens::Unphotographed,
    paint::{Kind, Paints},
    piece::Piece,
};

pub fn plugin(app: &mut App) {
    app.init_resource::<Aimed>().add_systems(Update, outline.in_set(Step::Survey));
}

#[derive(Resource, Default, PartialEq)]
pub struct Aimed(pub Option<Id>);

#[derive(Component)]
#[require(Unphotographed)]
struct Outline;

fn outline(
    mut commands: Commands,
    watching: Watching,
    paints: Res<Paints>,
    mut aimed: ResMut<Aimed>,
    pieces: Query<(Entity, &Piece)>,
    outlines: Query<Entity, With<Outline>>,
) {
    let Some((client, scene, me)) = watching.view() else { return };
    // Seen from inside, an outline would fill the screen.
    let is_around_eye =
        |id| scene.block(id).is_some_and(|block| block.contains(scene.body(me).eye()));
    let target = (scene.aimed_at(me, client.controls.look))
        .filter(|id| scene.is_standing(me) && !is_around_eye(*id));
    if !aimed.set_if_neq(Aimed(target)) {
        return;
    }
    outlines.iter().for_each(|outline| commands.entity(outline).despawn());
    for (entity, piece) in pieces.iter().filter(|(_, piece)| target.is_some() && piece.of == target)
    {
        if let Some(mesh) = piece.near_mesh() {
            let paint = paints.of(Kind::Outline);
            commands.spawn((
                Outline,
                ChildOf(entity),
                Mesh3d(mesh),
                paint,
                MeshTag(0),
                NotShadowCaster,
            ));
        }
    }
}
