//! Turns the parts of a content model into triangles.

use bevy::prelude::*;
use oddshift_kit::{
    content::{Model, Part, Shape},
    player::Player,
};

use super::sketch::{Coat, Detail, Form, Shine, Sketch};
use crate::SEAT_COLOURS;

/// How far lettering floats off what it is written on, in metres.
pub const LIFT: f32 = 0.002;
/// The height of a line of text, for letters 1 high.
const LEADING: f32 = 1.2;
/// A part with a shorter diagonal than this is left out, by [`Detail::COARSE`].
const TRIFLES: [f32; 2] = [0.14, 0.26];

const LABEL: &str = "{label}";

/// What differs between copies of one model.
#[derive(Clone, Copy, Default)]
pub struct Livery<'a> {
    pub label: &'a str,
    /// Linear. It replaces the colour `crew`.
    pub crew: Option<Vec3>,
}

/// Linear.
pub fn seat_colour(player: &Player) -> Vec3 {
    SEAT_COLOURS[usize::from(player.seat) % SEAT_COLOURS.len()].to_linear().to_vec3()
}

pub fn shows_label(part: &Part) -> bool {
    matches!(&part.shape, Shape::Text { text, .. } if text.contains(LABEL))
}

impl Livery<'_> {
    pub fn of(player: &Player) -> Self {
        Self { label: "", crew: Some(seat_colour(player)) }
    }

    pub fn coat(&self, part: &Part) -> Coat {
        let own = self.crew.filter(|_| part.colour_name == "crew");
        Coat {
            pattern: part.pattern,
            shine: if part.glow { Shine::Glow } else { Shine::Lit },
            ..own.map_or(Coat::of(part.colour), Coat::linear)
        }
    }
}

impl Form {
    /// A whole model at rest, about its origin.
    pub fn of(model: &Model, livery: Livery, detail: Detail) -> Self {
        Self::placed(model, Transform::IDENTITY, livery, detail)
    }

    pub fn placed(model: &Model, at: Transform, livery: Livery, detail: Detail) -> Self {
        let mut form = Self::default();
        form.solid.detail = detail;
        for group in &model.groups {
            group.parts.iter().for_each(|part| form.part(part, at * group.origin, livery));
        }
        form
    }

    /// Screens, lights and effects leave no mark here.
    pub fn part(&mut self, part: &Part, origin: Transform, livery: Livery) {
        let coat = livery.coat(part);
        let Self { solid, coarse, ink } = self.at(origin * part.transform);
        if let Shape::Text { text, height, within } = &part.shape {
            let text = text.replace(LABEL, livery.label);
            ink.place.translation += ink.place.back() * LIFT;
            let coat = Coat { pattern: default(), ..coat };
            match within.map(|size| Rect::from_center_size(Vec2::ZERO, size)) {
                Some(area) => ink.write_within(&text, area, height * LEADING, coat),
                None => ink.write_centred(
                    &Vec::from_iter(text.lines()),
                    Vec2::ZERO,
                    height * LEADING,
                    coat,
                ),
            }
        }
        let first = solid.vertices.len();
        solid.shape(&part.shape, coat);
        let size = solid.bounds(first).map_or(0.0, |bounds| (bounds.max - bounds.min).length());
        for ((sketch, detail), trifle) in coarse.iter_mut().zip(Detail::COARSE).zip(TRIFLES) {
            if size > trifle || part.glow {
                sketch.detail = detail;
                sketch.shape(&part.shape, coat);
            }
        }
    }
}

impl Sketch {
    fn shape(&mut self, shape: &Shape, coat: Coat) {
        match shape {
            Shape::Box { size } => self.cuboid(Vec3::ZERO, *size, coat),
            Shape::Rod { radius, length } => self.rod(*radius, *length, coat),
            Shape::Ball { radius } => self.ball(*radius, coat),
            Shape::Ring { radius, thickness } => self.ring(*radius, *thickness, coat),
            Shape::Lathe { profile } => self.lathe(profile, coat),
            Shape::Pipe { through, radius } => self.pipe(through, *radius, coat),
            Shape::Mesh(mesh) => {
                let corners = mesh.corners.iter().map(|it| (it.at, it.normal, it.colour));
                self.imported(corners, coat);
            }
            _ => {}
        }
    }
}
