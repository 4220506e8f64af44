//! A piece is one rigid thing in the picture. Others say where it is and whether it exists; this
//! hides it when it is out of sight, and lights it.

use bevy::{
    ecs::system::SystemParam, light::NotShadowCaster, math::bounding::BoundingVolume,
    mesh::MeshTag, prelude::*,
};
use oddshift_kit::{Id, Scene};

use super::{
    Step, Watching,
    outline::Aimed,
    paint::{Kind, Lighting, Paint, Paints},
    scenery::Staged,
    sight::Sight,
    sketch::Form,
};
use crate::Quality;

/// The light on what has just been struck.
const FLASH: Vec3 = vec3(2.0, 0.5, 0.35);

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
    /// From 0 to 1, as it is struck.
    pub flash: f32,
    /// Its near and far meshes, and how they are painted in the eye's own room.
    solid: Option<([Handle<Mesh>; 2], Kind)>,
    pub ink: Option<Handle<Mesh>>,
    /// A ball round it, in its own space.
    middle: Vec3,
    radius: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Home {
    /// This room's own floor, wall or ceiling.
    Shell(usize),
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

#[derive(Component)]
struct Solid;

#[derive(SystemParam)]
pub struct Pieces<'w, 's> {
    pub commands: Commands<'w, 's>,
    meshes: ResMut<'w, Assets<Mesh>>,
    paints: Res<'w, Paints>,
}

impl Pieces<'_, '_> {
    pub fn spawn(&mut self, form: &Form, home: Home, of: Option<Id>) -> EntityCommands<'_> {
        let [near, far, ink] =
            [&form.solid, &form.far, &form.ink].map(|sketch| Some(self.meshes.add(sketch.mesh()?)));
        let kind = match home {
            Home::Shell(_) => Kind::Shell,
            _ if form.solid.is_plain() => Kind::Plain,
            _ => Kind::Patterned,
        };
        let mut entity = self.commands.spawn_empty();
        if let Some(mesh) = near.clone() {
            let solid = (Solid, Mesh3d(mesh), self.paints.of(kind), MeshTag(0));
            entity.with_children(|piece| {
                _ = piece.spawn(solid).insert_if(NotShadowCaster, || home == Home::Eye)
            });
        }
        if let Some(mesh) = ink.clone() {
            entity.with_child((
                Mesh3d(mesh),
                self.paints.of(Kind::Ink),
                MeshTag(0),
                NotShadowCaster,
            ));
        }
        let solid = near.map(|near| ([near.clone(), far.unwrap_or(near)], kind));
        let (middle, radius) = (form.bounds())
            .map_or(default(), |bounds| (bounds.center().into(), bounds.half_size().length()));
        entity.insert(Piece { shown: true, of, home, flash: 0.0, solid, ink, middle, radius });
        entity
    }
}

impl Piece {
    pub fn near_mesh(&self) -> Option<Handle<Mesh>> {
        self.solid.as_ref().map(|([near, _], _)| near.clone())
    }

    /// The room that lights it, if it is in sight.
    fn seen_in(&self, middle: Vec3, radius: f32, scene: &Scene, sight: &Sight) -> Option<usize> {
        let seen = |room: &usize| sight.reaches(*room, middle, radius);
        match self.home {
            Home::Shell(room) | Home::Baked(room) | Home::Room(room) => Some(room).filter(seen),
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
    paints: Res<Paints>,
    quality: Res<Quality>,
    mut pieces: Query<(&Piece, &Transform, &mut Visibility, Option<&Children>)>,
    mut meshes: Query<(&mut MeshTag, &mut Mesh3d, &mut MeshMaterial3d<Paint>, Has<Solid>)>,
) {
    let Some((_, scene, _)) = watching.view() else { return };
    let detail_range = match *quality {
        Quality::Low => 4.5,
        Quality::Medium => 16.0,
        Quality::High => f32::INFINITY,
    };
    for (piece, at, mut visibility, children) in &mut pieces {
        let (middle, radius) = (*at * piece.middle, piece.radius * at.scale.max_element());
        let room = piece.shown.then(|| piece.seen_in(middle, radius, &scene, &sight)).flatten();
        visibility.set_if_neq(if room.is_some() {
            Visibility::Inherited
        } else {
            Visibility::Hidden
        });
        let Some(room) = room else { continue };

        let (mood, loose) =
            (staged.moods[room], !matches!(piece.home, Home::Shell(_) | Home::Baked(_)));
        let mut lighting = Lighting {
            tint: if loose { staged.light_at(room, middle) } else { mood.tint },
            torch: mood.torch(),
            aimed: piece.of.is_some() && piece.of == aimed.0,
            loose,
        };
        if piece.home == Home::Eye {
            lighting.tint += 0.2 * std::mem::take(&mut lighting.torch);
            lighting.tint *= if scene.level.torches { 0.4 } else { 1.0 };
        }
        lighting.tint = lighting.tint.lerp(FLASH, piece.flash * watching.flashing());
        let is_far = sight.eye.distance(middle) - radius / 2.0 > detail_range;
        let mut meshes = meshes.iter_many_mut(children.into_iter().flatten());
        while let Some((mut tag, mut mesh, mut paint, is_solid)) = meshes.fetch_next() {
            tag.set_if_neq(lighting.tag());
            if let Some((levels, kind)) = piece.solid.as_ref().filter(|_| is_solid) {
                mesh.set_if_neq(Mesh3d(levels[usize::from(is_far)].clone()));
                paint.set_if_neq(paints.of(if room == sight.room { *kind } else { Kind::Beyond }));
            }
        }
    }
}
