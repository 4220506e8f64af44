//! What is drawn round an NPC: where its blow will fall, who shields it, and the dust of a hit.

use std::f32::consts::TAU;

use bevy::prelude::*;
use oddshift_kit::{Id, Scene, content::Melee, fight::Struck, input::Look, npc::Attack};

use super::{
    Step, Watching,
    figure::Figure,
    lettering::Stamp,
    particles::Effects,
    patterns::scatter,
    piece::Piece,
    rig::Bone,
    sight::Sight,
    sketch::{Coat, Sketch},
};
use crate::{Eye, threat::Threat};

/// The height of a mark, which clears a rug.
const FLOOR: f32 = 0.045;
const RIM: f32 = 0.06;
/// Metres from one arrowhead of a throw's path to the next.
const ARROWS: f32 = 0.6;
/// Seconds that the dust of a hit hangs.
const DUST: f32 = 0.8;
const SHIELD: Vec3 = vec3(1.0, 0.68, 0.04);
const AT_REST: Vec3 = vec3(0.25, 0.7, 1.0);

pub fn plugin(app: &mut App) {
    app.add_systems(Update, draw.in_set(Step::Show));
}

fn draw(
    watching: Watching,
    sight: Res<Sight>,
    eye: Single<&Transform, With<Eye>>,
    figures: Query<(&Piece, &Figure)>,
    mut effects: ResMut<Effects>,
) {
    let Some((client, scene, _)) = watching.view() else { return };
    let feet_of =
        |id| client.drawn_at(id, watching.share()).map_or(scene.body(id).feet, |at| at.translation);
    let (sketch, seconds) = (&mut effects.0, watching.seconds());
    for (piece, figure) in &figures {
        let Some((id, kind)) = piece.of.and_then(|id| Some((id, scene.npc_kind(id)?))) else {
            continue;
        };
        if !scene
            .level
            .room_at(figure.feet)
            .is_some_and(|room| sight.reaches(room, figure.feet, 3.0))
        {
            continue;
        }
        if let Some(threat) = Threat::of(&scene, id, watching.share()) {
            let coat = Coat::linear(threat.colour().to_linear().to_vec3()).glowing();
            // A glowing floor would be all that one sees of a dark room.
            let coat = if scene.level.torches { coat.shaded(0.2) } else { coat };
            match threat.yaw {
                Some(yaw) => arc(sketch, figure.feet.xz(), yaw, &kind.melee, threat, coat),
                None if threat.is_winding_up() => {
                    path(sketch, figure.feet.xz(), feet_of(threat.target).xz(), threat.wound, coat);
                    // A glow behind what is in the hand sets it off from any wall.
                    let held = figure.place(Bone::Hand(1.0)) * (Vec3::NEG_Z * 0.23);
                    sketch.speck(
                        &eye,
                        held + eye.forward() * 0.3,
                        0.35 + 0.35 * threat.wound,
                        Stamp::Puff,
                        coat,
                    );
                }
                None => {}
            }
        }
        let chest = figure.feet + Vec3::Y * 1.05 * figure.scale;
        let guards = Vec::from_iter(scene.guards(id).filter(|_| scene.is_standing(id)));
        if scene.is_standing(id) && scene.is_resting(id) {
            hoops(sketch, figure, 3, AT_REST, seconds);
        } else if !guards.is_empty() {
            hoops(sketch, figure, guards.len().min(4), SHIELD, seconds);
            for guard in guards {
                tether(sketch, &eye, feet_of(guard) + Vec3::Y * 0.9, chest, seconds);
            }
        }
        dust(sketch, &eye, &scene, id, chest, figure.struck.seconds);
    }
}

impl Sketch {
    /// Solid colour, seen from the side that `normal` points to.
    fn patch(&mut self, corners: [Vec3; 4], normal: Vec3, coat: Coat) {
        let corners = corners.map(|at| {
            let index = self.vertex(at, normal, Vec2::ZERO, coat);
            self.vertices[index as usize].uv = Stamp::Block.uv().center();
            index
        });
        self.quad(corners);
    }

    /// On the floor, between two radii and two yaws.
    fn sector(&mut self, middle: Vec2, [near, far]: [f32; 2], [from, to]: [f32; 2], coat: Coat) {
        let steps = ((to - from) / 0.16).ceil().max(1.0);
        let point = |step: f32, radius: f32| {
            (middle + Look::heading(from.lerp(to, step / steps)) * radius).extend(FLOOR).xzy()
        };
        for step in (0..steps as u8).map(f32::from) {
            let corners = [(step, near), (step, far), (step + 1.0, far), (step + 1.0, near)];
            self.patch(corners.map(|(step, radius)| point(step, radius)), Vec3::Y, coat);
        }
    }

    fn stripe(&mut self, from: Vec2, to: Vec2, width: f32, coat: Coat) {
        let aside = (to - from).normalize_or_zero().perp() * width / 2.0;
        let corners = [from - aside, from + aside, to + aside, to - aside];
        self.patch(corners.map(|at| at.extend(FLOOR).xzy()), Vec3::Y, coat);
    }
}

/// All the floor that a melee will fall on. It fills from the middle, and is full as the blow falls.
fn arc(sketch: &mut Sketch, feet: Vec2, yaw: f32, melee: &Melee, threat: Threat, coat: Coat) {
    let (range, half) = (*melee.range, melee.arc.min(360.0).to_radians() / 2.0);
    let (yaws, filled) = ([yaw - half, yaw + half], range * threat.wound);
    sketch.sector(feet, [filled, range], yaws, coat.faded(0.2));
    sketch.sector(feet, [0.0, filled], yaws, coat.faded(0.75));
    let rims = if threat.attack == Attack::FullMelee { 3 } else { 1 };
    for rim in (0..rims).map(|rim| range - rim as f32 * 2.5 * RIM) {
        sketch.sector(feet, [rim - RIM, rim], yaws, coat);
    }
    for edge in yaws {
        sketch.stripe(feet, feet + Look::heading(edge) * range, RIM, coat);
    }
}

/// Arrowheads that light one by one on the way to whoever is thrown at, and a ring round them.
fn path(sketch: &mut Sketch, from: Vec2, to: Vec2, wound: f32, coat: Coat) {
    let (way, metres) = (to - from).normalize_and_length();
    for along in (2..(metres / ARROWS) as u8).map(|arrow| f32::from(arrow) * ARROWS) {
        let (tip, coat) =
            (from + way * along, coat.faded(if along < metres * wound { 1.0 } else { 0.35 }));
        for side in [-0.28, 0.28] {
            sketch.stripe(tip - way * 0.26 + way.perp() * side, tip, 2.0 * RIM, coat);
        }
    }
    let radius = 1.1 - 0.6 * wound;
    sketch.sector(to, [radius - RIM, radius], [0.0, TAU], coat);
}

/// Broken rings that turn round a figure which is kept from harm.
fn hoops(sketch: &mut Sketch, figure: &Figure, count: usize, colour: Vec3, seconds: f32) {
    const PLATES: u8 = 18;
    let (coat, radius) = (Coat::linear(colour).glowing(), 0.62 * figure.scale);
    sketch.sector(figure.feet.xz(), [radius - RIM, radius], [0.0, TAU], coat);
    for (hoop, plate) in (0..count).flat_map(|hoop| (0..PLATES).map(move |plate| (hoop, plate))) {
        let turn = seconds * if hoop % 2 == 0 { 1.2 } else { -1.2 };
        let [from, to] = [0.0, 0.75].map(|edge| {
            Look::heading(turn + TAU * (f32::from(plate) + edge) / f32::from(PLATES))
                .extend(0.0)
                .xzy()
        });
        let middle = figure.feet + Vec3::Y * (1.0 - 0.22 * hoop as f32) * figure.scale;
        let corners = [(from, -0.04), (to, -0.04), (to, 0.04), (from, 0.04)]
            .map(|(out, up)| middle + out * radius + Vec3::Y * up);
        sketch.patch(corners, from, coat.faded(0.8));
        sketch.patch(corners, -from, coat.faded(0.35));
    }
}

/// Beads that run from a guard to the one whom it shields.
fn tether(sketch: &mut Sketch, eye: &Transform, from: Vec3, to: Vec3, seconds: f32) {
    let beads = (from.distance(to) * 4.0).clamp(3.0, 40.0) as u8;
    for bead in 0..beads {
        let along = (f32::from(bead) + (seconds * 3.0).fract()) / f32::from(beads);
        let at = from.lerp(to, along) + Vec3::Y * 1.2 * along * (1.0 - along);
        let opacity = (at.distance(eye.translation) - 0.8).clamp(0.0, 0.95);
        sketch.speck(eye, at, 0.04, Stamp::Disc, Coat::linear(SHIELD).glowing().faded(opacity));
    }
}

/// A cloud of chalk that bursts the way that the last blow went, with sparks if guards took some.
fn dust(sketch: &mut Sketch, eye: &Transform, scene: &Scene, id: Id, chest: Vec3, age: f32) {
    let Some(Struck(Some(blow))) = scene.get(id).filter(|_| age < DUST) else { return };
    let (gone, along) = (age / DUST, blow.along.normalize_or_zero().extend(0.0).xzy());
    let flown = 1.0 - (1.0 - gone).powi(4);
    for index in 0..26 {
        let draw = |axis: u32| scatter(blow.tick, index * 3 + axis) * 2.0 - 1.0;
        let way = vec3(draw(0), draw(1) + 0.3, draw(2));
        let at = chest - along * 0.35 + way * (0.15 + 0.6 * flown);
        let chalk =
            Coat::linear(Vec3::splat(if scene.level.torches { 0.2 } else { 1.0 })).glowing();
        if index < 9 {
            sketch.speck(
                eye,
                at,
                0.1 + 0.2 * flown,
                Stamp::Puff,
                chalk.faded(0.6 * (1.0 - gone).powi(2)),
            );
        } else {
            let coat = if blow.shielded { Coat::linear(SHIELD).glowing() } else { chalk };
            let at = at + way * 0.5 * flown - Vec3::Y * gone * gone;
            sketch.speck(eye, at, 0.018 * (1.0 - gone), Stamp::Disc, coat);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mark_on_the_floor_is_where_the_host_lands_the_blow() {
        let (melee, yaw, feet) = (Melee::default(), 2.0, vec3(3.0, 0.0, -4.0));
        let threat = Threat {
            attack: Attack::BasicMelee,
            target: Id(1),
            falls: 0,
            since_blow: -0.4,
            wound: 0.5,
            yaw: Some(yaw),
        };
        let mut sketch = Sketch::default();
        arc(&mut sketch, feet.xz(), yaw, &melee, threat, Coat::of([0; 3]));
        let within = feet + Look::heading(yaw).extend(0.0).xzy() * *melee.range * 0.7;
        let covered = |stretch: f32| {
            let mut points = sketch.vertices.iter().map(|vertex| within.lerp(vertex.at, stretch));
            points.all(|point| melee.covers(feet, yaw, point))
        };
        assert!(covered(0.9), "it marks floor that is safe");
        assert!(!covered(1.1), "it leaves out floor that is not");
    }
}
