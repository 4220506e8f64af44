//! Steam, sparks and the like, the haloes of warning lights, and the soft shadows under whatever
//! is loose. Each particle's place follows from the time alone, and all of them are one mesh.

use bevy::prelude::*;

use super::{
    Step, Watching,
    canvas::{Canvas, Stroke},
    lettering::Stamp,
    paint::{Kind, Paints},
    patterns::scatter,
    piece::{Home, Piece},
    scenery::Staged,
    sight::Sight,
    sketch::{Coat, Sketch},
};
use crate::Eye;

/// A puff this near the eye is left out: it would fill the screen, and cost as much as the room.
const TOO_NEAR: f32 = 0.7;

pub fn plugin(app: &mut App) {
    app.init_resource::<Effects>()
        .add_systems(Update, draw.after(Step::Show).in_set(super::Drawing));
}

#[derive(Component, Clone, Copy)]
pub struct Emitter {
    count: u32,
    /// Seconds that each lasts.
    life: f32,
    /// How far from the emitter one may start, along the emitter's own axes.
    scatter: Vec3,
    /// Metres a second, along the emitter's +Z and in any direction.
    jet: f32,
    spray: f32,
    /// Upward, in m/s².
    lift: f32,
    /// Its radius at birth and at death.
    radius: (f32, f32),
    /// It is drawn out over the ground that it covers in this many seconds.
    streak: f32,
    /// Linear, with opacity last.
    colour: Vec4,
    /// What its colour has been multiplied by when it dies.
    cools_to: Vec3,
    glows: bool,
}

/// What others add to this frame's mesh of particles, in [`Step::Show`].
#[derive(Resource, Default)]
pub struct Effects(pub Sketch);

impl Sketch {
    /// A stamp that faces the eye.
    pub fn speck(&mut self, eye: &Transform, at: Vec3, radius: f32, stamp: Stamp, coat: Coat) {
        self.card(at, eye.right() * radius, eye.up() * radius, stamp.uv(), coat);
    }
}

impl Emitter {
    const STILL: Self = Self {
        count: 2,
        life: 1.6,
        scatter: Vec3::ZERO,
        jet: 0.0,
        spray: 0.0,
        lift: 0.0,
        radius: (0.0, 0.0),
        streak: 0.0,
        colour: Vec4::ONE,
        cools_to: Vec3::ONE,
        glows: false,
    };

    pub fn named(name: &str) -> Option<Self> {
        let of = |count, life, radius, colour| Self { count, life, radius, colour, ..Self::STILL };
        Some(match name {
            "steam" => Self {
                jet: 1.0,
                spray: 0.2,
                lift: 0.9,
                ..of(20, 1.3, (0.07, 0.42), vec4(1.3, 1.3, 1.3, 0.55))
            },
            "mist" => Self {
                jet: 0.12,
                spray: 0.13,
                lift: 0.04,
                ..of(6, 3.0, (0.12, 0.45), vec4(0.85, 1.0, 1.0, 0.25))
            },
            "drip" => Self {
                scatter: vec3(0.04, 0.0, 0.04),
                lift: -7.0,
                streak: 0.015,
                ..of(4, 1.0, (0.014, 0.014), vec4(0.6, 0.9, 1.2, 1.0))
            },
            "sparks" => Self {
                jet: 1.1,
                spray: 1.3,
                lift: -6.0,
                streak: 0.03,
                glows: true,
                ..of(18, 0.6, (0.02, 0.008), vec4(1.6, 0.9, 0.25, 1.0))
            },
            "motes" => Self {
                scatter: Vec3::splat(0.9),
                spray: 0.08,
                lift: 0.12,
                glows: true,
                ..of(12, 4.0, (0.035, 0.02), vec4(0.5, 1.0, 1.1, 0.9))
            },
            "rain" => Self {
                scatter: vec3(0.52, 0.85, 0.0),
                lift: -0.7,
                streak: 0.14,
                glows: true,
                ..of(36, 0.8, (0.008, 0.005), vec4(0.3, 0.4, 0.55, 0.75))
            },
            "fire" => Self {
                scatter: vec3(0.16, 0.02, 0.05),
                spray: 0.05,
                lift: 1.3,
                streak: 0.08,
                cools_to: vec3(0.7, 0.15, 0.05),
                glows: true,
                ..of(16, 0.75, (0.11, 0.03), vec4(1.8, 0.85, 0.15, 0.85))
            },
            "dust" => Self {
                scatter: Vec3::splat(0.9),
                spray: 0.04,
                lift: -0.006,
                ..of(20, 6.0, (0.007, 0.007), vec4(1.6, 1.5, 1.3, 0.8))
            },
            _ => return None,
        })
    }

    /// Stands in for a light that comes and goes, and so cannot be baked.
    pub fn halo(colour: Vec3, range: f32) -> Self {
        let radius = (range * 0.1, range * 0.2);
        Self { radius, colour: colour.extend(0.45), glows: true, ..Self::STILL }
    }

    /// Its place, its velocity, and how much of its life has gone.
    fn particle(&self, at: &Transform, index: u32, seconds: f32) -> (Vec3, Vec3, f32) {
        let own = at.translation.element_sum().to_bits();
        let lives = seconds / self.life + index as f32 / self.count as f32 + scatter(own, 0);
        let draw = |axis| scatter(own ^ lives as u32, index * 6 + axis) * 2.0 - 1.0;
        let start = *at * (self.scatter * vec3(draw(0), draw(1), draw(2)));
        let thrown = at.back() * self.jet + self.spray * vec3(draw(3), draw(4), draw(5));
        let age = lives.fract() * self.life;
        let gained = Vec3::Y * self.lift * age;
        (start + (thrown + gained / 2.0) * age, thrown + gained, lives.fract())
    }

    fn draw(
        &self,
        sketch: &mut Sketch,
        at: &Transform,
        eye: &Transform,
        light: Vec3,
        seconds: f32,
    ) {
        let light = if self.glows { Vec3::ONE } else { light.min(Vec3::ONE) * 0.8 + 0.12 };
        for index in 0..self.count {
            let (place, velocity, gone) = self.particle(at, index, seconds);
            let radius = self.radius.0.lerp(self.radius.1, gone);
            let clear =
                ((place.distance(eye.translation) - TOO_NEAR.min(radius * 12.0)) * 1.5).min(1.0);
            if place.y < 0.0 || clear <= 0.0 {
                continue;
            }
            let opacity = (gone * 10.0).min(1.0) * (1.0 - gone * gone) * clear;
            let streak = (velocity * self.streak).reject_from_normalized(*eye.back());
            let up = streak.normalize_or(*eye.up());
            let colour = self.colour.xyz() * Vec3::ONE.lerp(self.cools_to, gone);
            let coat = Coat::linear(colour * light).glowing().faded(self.colour.w * opacity);
            let across = up.cross(*eye.back()) * radius;
            sketch.card(place, across, up * radius + streak, Stamp::Puff.uv(), coat);
        }
    }
}

fn draw(
    watching: Watching,
    staged: Option<Res<Staged>>,
    sight: Res<Sight>,
    eye: Single<&Transform, With<Eye>>,
    emitters: Query<(&Emitter, &Piece, &Transform)>,
    paints: Res<Paints>,
    (mut effects, mut canvas): (ResMut<Effects>, ResMut<Canvas>),
    mut handle: Local<Option<Handle<Mesh>>>,
    mut meshes: ResMut<Assets<Mesh>>,
) -> Result {
    let mut sketch = std::mem::take(&mut effects.0);
    if let Some(((client, scene, me), staged)) = watching.view().zip(staged) {
        let players =
            scene.players().filter(|(id, _)| *id != me).map(|(id, _)| (id, Vec3::splat(0.42)));
        let npcs = scene
            .npcs()
            .filter_map(|(id, _)| Some((id, Vec3::splat(0.42 * scene.npc_kind(id)?.look.scale))));
        let items =
            scene.items().filter_map(|(id, _)| Some((id, scene.item_kind(id)?.model.half_size)));
        for (id, half_size) in players.chain(npcs).chain(items) {
            let Some(at) = client.drawn_at(id, watching.share()) else { continue };
            let room = scene.level.room_at(at.translation);
            if room.is_some_and(|room| sight.reaches(room, at.translation, 1.0)) {
                shadow(&mut sketch, at, half_size);
            }
        }
        for (emitter, piece, at) in emitters.iter().filter(|(_, piece, _)| piece.shown) {
            if let Home::Room(room) | Home::Doorway([room, _]) = piece.home
                && sight.reaches(room, at.translation, 1.5)
            {
                let light = staged.light_at(room, at.translation);
                emitter.draw(&mut sketch, at, &eye, light, watching.seconds());
            }
        }
    }
    if let Some(mesh) = sketch.mesh() {
        let handle = handle.get_or_insert_with(|| meshes.reserve_handle());
        meshes.insert(&*handle, mesh)?;
        canvas.strokes.push(Stroke::anywhere(handle, Kind::Ink, paints.of(Kind::Ink)));
    }
    Ok(())
}

/// On the floor, and fainter the higher its owner is.
fn shadow(sketch: &mut Sketch, at: Transform, half_size: Vec3) {
    let opacity = 0.6 * (1.0 - at.translation.y / 0.8);
    if opacity > 0.0 {
        let right = at.right().with_y(0.0).normalize_or(Vec3::X);
        let (reach, coat) =
            (half_size * 1.2 + 0.06, Coat::linear(Vec3::ZERO).glowing().faded(opacity));
        let middle = at.translation.with_y(0.015);
        sketch.card(
            middle,
            right * reach.x,
            Vec3::Y.cross(right) * reach.z,
            Stamp::Puff.uv(),
            coat,
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_that_content_may_use_is_drawn() {
        assert!(oddshift_kit::content::PARTICLES.iter().all(|name| Emitter::named(name).is_some()));
    }

    #[test]
    fn steam_leaves_by_its_emitters_front_and_drips_fall() {
        let at = Transform::from_xyz(0.0, 2.0, 0.0).looking_to(Vec3::NEG_X, Vec3::Y);
        let [steam, drip] = ["steam", "drip"].map(|name| Emitter::named(name).unwrap());
        for index in 0..steam.count {
            assert!(steam.particle(&at, index, 12.3).0.x > 0.0);
            assert!(drip.particle(&at, index, 12.3).0.y < 2.0);
        }
    }
}
