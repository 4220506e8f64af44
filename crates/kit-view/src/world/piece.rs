//! A piece is one rigid thing in the picture. Others say where it is and whether it exists; this
//! lights it and puts it on the canvas, if it is in sight.

use bevy::{camera::primitives::Aabb, ecs::system::SystemParam, prelude::*};
use oddshift_kit::{Id, Scene};

use super::{
    Step, Watching,
    canvas::{Canvas, Layer, Stroke},
    lens::Unphotographed,
    mould::{Meshed, Mould, Solid},
    outline::Aimed,
    paint::{Kind, Lighting, Paints},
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

#[derive(Component, Clone)]
#[require(Transform)]
pub struct Piece {
    pub shown: bool,
    /// It was shown and in sight on the last frame.
    pub is_seen: bool,
    /// The thing, item or player that it is part of.
    pub of: Option<Id>,
    pub home: Home,
    /// From 0 to 1, as it is struck.
    pub flash: f32,
    pub mould: Mould,
    pub extras: Vec<Extra>,
}

/// A mesh that is laid on a piece in play.
#[derive(Clone)]
pub struct Extra {
    pub mesh: Handle<Mesh>,
    pub kind: Kind,
    pub photo: Option<Handle<Image>>,
    /// It is not worth drawing from across a room.
    pub is_small_print: bool,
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

impl Home {
    pub fn is_out_of(self, sight: &Sight) -> bool {
        match self {
            Self::Shell(room) | Self::Baked(room) | Self::Room(room) => !sight.sees(room),
            Self::Doorway(rooms) => !rooms.iter().any(|room| sight.sees(*room)),
            Self::Roaming | Self::Eye => false,
        }
    }
}

#[derive(SystemParam)]
pub struct Pieces<'w, 's> {
    pub commands: Commands<'w, 's>,
    meshes: ResMut<'w, Assets<Mesh>>,
}

impl Pieces<'_, '_> {
    /// For a piece that is like no other.
    pub fn spawn(&mut self, form: &Form, home: Home, of: Option<Id>) -> EntityCommands<'_> {
        let mould = self.mould(form);
        self.cast(&mould, home, of)
    }

    pub fn mould(&mut self, form: impl Into<Meshed>) -> Mould {
        form.into().store(&mut self.meshes)
    }

    pub fn cast(&mut self, mould: &Mould, home: Home, of: Option<Id>) -> EntityCommands<'_> {
        self.commands.spawn(Piece {
            shown: true,
            is_seen: false,
            of,
            home,
            flash: 0.0,
            mould: mould.clone(),
            extras: Vec::new(),
        })
    }
}

impl Piece {
    /// The middle and the radius of a ball round it, in the level.
    fn ball(&self, at: &Transform) -> (Vec3, f32) {
        let Aabb { center, half_extents } = self.mould.bounds;
        (*at * Vec3::from(center), half_extents.length() * at.scale.max_element())
    }

    /// The room that lights it, if it is in sight.
    fn seen_in(&self, at: &Transform, scene: &Scene, sight: &Sight) -> Option<usize> {
        let seen = |room: &usize| {
            sight.sees(*room) && {
                let (middle, radius) = self.ball(at);
                sight.reaches(*room, middle, radius)
            }
        };
        match self.home {
            Home::Shell(room) | Home::Baked(room) | Home::Room(room) => Some(room).filter(seen),
            Home::Doorway(rooms) => {
                let distance = |room: &usize| {
                    let Rect { min, max } = scene.level.rooms[*room].area;
                    sight.eye.xz().clamp(min, max).distance(sight.eye.xz())
                };
                rooms.into_iter().filter(seen).min_by(|a, b| distance(a).total_cmp(&distance(b)))
            }
            Home::Roaming => scene.level.room_at(self.ball(at).0).filter(seen),
            Home::Eye => Some(sight.room),
        }
    }
}

/// Beyond how many metres a piece takes each of its coarse meshes, and loses its small print.
fn ranges(quality: Quality) -> ([f32; 2], f32) {
    match quality {
        Quality::Low => ([4.0, 9.0], 3.5),
        Quality::Medium => ([16.0, 32.0], 12.0),
        Quality::High => ([f32::INFINITY; 2], 12.0),
    }
}

fn show(
    watching: Watching,
    (staged, sight, aimed, paints): (Res<Staged>, Res<Sight>, Res<Aimed>, Res<Paints>),
    mut pieces: Query<(&mut Piece, &Transform, Has<Unphotographed>)>,
    mut canvas: ResMut<Canvas>,
) {
    let Some((_, scene, _)) = watching.view() else { return };
    let (coarser, legible) = ranges(canvas.quality);
    for (mut piece, at, is_guide) in &mut pieces {
        let seen = piece.shown.then(|| piece.seen_in(at, &scene, &sight)).flatten();
        piece.is_seen = seen.is_some();
        let Some(room) = seen else { continue };
        let ((middle, radius), is_shell) = (piece.ball(at), matches!(piece.home, Home::Shell(_)));

        let (mood, loose) = (staged.moods[room], !is_shell && piece.home != Home::Baked(room));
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
        let layer = if is_shell { Layer::Shell } else { Layer::Contents };
        let placing = at.compute_affine();
        let stroke = |mesh: &Handle<Mesh>, kind| Stroke {
            layer: if kind == Kind::Ink { Layer::Ink } else { layer },
            placing,
            bounds: piece.mould.bounds,
            lighting,
            room: Some(room),
            is_beyond: room != sight.room,
            is_own: is_guide || piece.home == Home::Eye || kind == Kind::Outline,
            ..Stroke::anywhere(mesh, kind, paints.of(kind))
        };

        let (metres, strokes) = (sight.eye.distance(middle), &mut canvas.strokes);
        let grade = coarser.iter().filter(|beyond| metres - radius / 2.0 > **beyond).count();
        if let Some(Solid { mesh, plain, all }) = &piece.mould.solids[grade] {
            for (kind, indices) in [(Kind::Plain, 0..*plain), (Kind::Patterned, *plain..*all)] {
                if !indices.is_empty() {
                    strokes.push(Stroke { indices, ..stroke(mesh, kind) });
                }
            }
            strokes.extend(lighting.aimed.then(|| stroke(mesh, Kind::Outline)));
        }
        strokes.extend(piece.mould.ink.iter().map(|ink| stroke(ink, Kind::Ink)));
        for extra in piece.extras.iter().filter(|it| !it.is_small_print || metres < legible) {
            let picture = extra.photo.as_ref().map_or(paints.of(extra.kind), Handle::id);
            strokes.push(Stroke { picture, ..stroke(&extra.mesh, extra.kind) });
        }
    }
}
