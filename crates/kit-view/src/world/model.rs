//! Turns the parts of a content model into triangles.

use bevy::prelude::*;
use oddshift_kit::{
    content::{Model, Part, Shape},
    player::Player,
};

use super::sketch::{Coat, Form, Shine};
use crate::SEAT_COLOURS;

/// How far lettering floats off what it is written on, in metres.
pub const LIFT: f32 = 0.002;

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
    pub fn of(model: &Model, livery: Livery) -> Self {
        let mut form = Self::default();
        for group in &model.groups {
            group.parts.iter().for_each(|part| form.part(part, group.origin, livery));
        }
        form
    }

    /// Screens, lights and effects leave no mark here.
    pub fn part(&mut self, part: &Part, origin: Transform, livery: Livery) {
        let coat = livery.coat(part);
        let Self { solid, ink } = self.at(origin * part.transform);
        match &part.shape {
            Shape::Box { size } => solid.cuboid(Vec3::ZERO, *size, coat),
            Shape::Rod { radius, length } => solid.rod(*radius, *length, coat),
            Shape::Ball { radius } => solid.ball(*radius, coat),
            Shape::Ring { radius, thickness } => solid.ring(*radius, *thickness, coat),
            Shape::Lathe { profile } => solid.lathe(profile, coat),
            Shape::Pipe { through, radius } => solid.pipe(through, *radius, coat),
            Shape::Text { text, height } => {
                let text = text.replace("{label}", livery.label);
                ink.place.translation += ink.place.back() * LIFT;
                let coat = Coat { pattern: default(), ..coat };
                ink.write_centred(&Vec::from_iter(text.lines()), Vec2::ZERO, *height * 1.2, coat);
            }
            Shape::Screen { .. } | Shape::Light { .. } | Shape::Emit(_) | Shape::Sound(_) => {}
        }
    }
}
