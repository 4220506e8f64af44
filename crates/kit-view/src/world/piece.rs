//! A piece is one rigid thing in the picture. Others say where it is and whether it exists; this
//! hides it when it is out of sight, and lights it.

use bevy::{ecs::system::SystemParam, math::bounding::BoundingVolume, mesh::MeshTag, prelude::*};
use oddshift_kit::{Id, Scene};

use super::{
    Step, Watching,
    outline::Aimed,
    paint::{Kind, Lighting, Paints},
    scenery::Staged,
    sight::Sight,
    sketch::Form,
};

pub fn plugin(app: &mut App) {
    app.add_systems(Update, show.in_set(Step::Show));
}

/// Its meshes are its children.
#[derive(Component, Clone)]
#[require(Transform, Visibility::Hidden)]
pub struct Piece {
    pub shown: bool,
    /// The thing, item or player that it is part of.
    pub of: Option<Id>,
    pub home: Home,
    pub solid: Option<Handle<Mesh>>,
    pub ink: Option<Handle<Mesh>>,
    /// A ball round it, in its own space.
    middle: Vec3,
    radius: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Home {
    /// In this room, whose light is baked into it.
    Baked(usize),
    /// In this room, and lit by where it is.
    Room(usize),
    /// Between these rooms.
    Doorway([usize; 2]),
    Roaming,
    /// At the eye, where the torch does not reach.
    Eye,
}

#[derive(SystemParam)]
pub struct Pieces<'w, 's> {
    pub commands: Commands<'w, 's>,
    meshes: ResMut<'w, Assets<Mesh>>,
    paints: Res<'w, Paints>,
}

impl Pieces<'_, '_> {
    pub fn spawn(&mut self, form: &Form, home: Home, of: Option<Id>) -> EntityCommands<'_> {
        let [solid, ink] =
            [&form.solid, &form.ink].map(|sketch| Some(self.meshes.add(sketch.mesh()?)));
        let mut entity = self.commands.spawn_empty();
        for (mesh, kind) in [(solid.clone(), Kind::Solid), (ink.clone(), Kind::Ink)] {
            if let Some(mesh) = mesh {
                entity.with_child((Mesh3d(mesh), self.paints.of(kind), MeshTag(0)));
            }
        }
        let (middle, radius) = (form.bounds())
            .map_or(default(), |bounds| (bounds.center().into(), bounds.half_size().length()));
        entity.insert(Piece { shown: true, of, home, solid, ink, middle, radius });
        entity
    }
}

impl Piece {
    /// The room that lights it, if it is in sight.
    fn seen_in(&self, middle: Vec3, radius: f32, scene: &Scene, sight: &Sight) -> Option<usize> {
        let seen = |room: &usize| sight.reaches(*room, middle, radius);
        match self.home {
            Home::Baked(room) | Home::Room(room) => Some(room).filter(seen),
            Home::Doorway(rooms) => {
                let distance = |room: &usize| {
                    let Rect { min, max } = scene.level.rooms[*room].area;
                    sight.eye.xz().clamp(min, max).distance(sight.eye.xz())
                };
                rooms.into_iter().filter(seen).min_by(|a, b| distance(a).total_cmp(&distance(b)))
            }
            Home::Roaming => scene.level.room_at(middle).filter(seen),
            Home::Eye => Some(sight.room),
        }
    }
}

fn show(
    watching: Watching,
    staged: Res<Staged>,
    sight: Res<Sight>,
    aimed: Res<Aimed>,
    mut pieces: Query<(&Piece, &Transform, &mut Visibility, Option<&Children>)>,
    mut tags: Query<&mut MeshTag>,
) {
    let Some((_, scene, _)) = watching.view() else { return };
    for (piece, at, mut visibility, meshes) in &mut pieces {
        let (middle, radius) = (*at * piece.middle, piece.radius * at.scale.max_element());
        let room = piece.shown.then(|| piece.seen_in(middle, radius, &scene, &sight)).flatten();
        visibility.set_if_neq(if room.is_some() {
            Visibility::Inherited
        } else {
            Visibility::Hidden
        });
        let Some(room) = room else { continue };

        let (mood, loose) = (staged.moods[room], !matches!(piece.home, Home::Baked(_)));
        let mut lighting = Lighting {
            tint: if loose { staged.light_at(room, middle) } else { mood.tint },
            torch: mood.torch(),
            aimed: piece.of.is_some() && piece.of == aimed.0,
            loose,
        };
        if piece.home == Home::Eye {
            lighting.tint += 0.2 * std::mem::take(&mut lighting.torch);
        }
        let mut tags = tags.iter_many_mut(meshes.into_iter().flatten());
        while let Some(mut tag) = tags.fetch_next() {
            tag.set_if_neq(lighting.tag());
        }
    }
}
