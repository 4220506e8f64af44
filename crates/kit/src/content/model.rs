//! Models, built in content from primitives. The rules need only their size; a view draws them.
//!
//! A model's +Y is up and its front faces +Z.

use std::sync::Arc;

use bevy::prelude::*;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{defs::Text, import::Mesh};

/// So many corners of an imported mesh count as one part.
pub(super) const CORNERS_TO_A_PART: usize = 150;

/// The particles and the sounds that content can name, all of which a view provides.
pub const PARTICLES: [&str; 8] =
    ["steam", "sparks", "drip", "mist", "motes", "rain", "fire", "dust"];
/// The names that a part's or a thing's `sound` can have.
pub const SOUNDS: [&str; 27] = [
    "hiss", "crackle", "hum", "core", "turbine", "pump", "fan", "water", "buzz", "clunk", "squeak",
    "creak", "slide", "ratchet", "beep", "rain", "clock", "piano", "phone", "fire", "wind",
    "engine", "bell", "rustle", "hinge", "peal", "gong",
];

/// A `[model.ID]` table, flattened into groups of primitives.
#[derive(Debug, Default)]
pub struct Model {
    /// Its key in content, by which a view can cache what it builds.
    pub id: String,
    /// Whether its bounds stop players and items.
    pub solid: bool,
    /// The first group is always shown and never moves.
    pub groups: Vec<Group>,
    /// The middle of its bounds at rest, in metres from its origin.
    pub centre: Vec3,
    /// Of those bounds: at least a centimetre on each axis.
    pub half_size: Vec3,
    /// About how many small boxes would take as much to draw.
    pub(crate) heft: usize,
}

/// Parts that show, hide and move together.
#[derive(Clone, Debug, Default)]
pub struct Group {
    /// Where the group stands in the model. Its parts and its motion are relative to this.
    pub origin: Transform,
    /// None for a group that only shows and hides.
    pub motion: Option<Motion>,
    /// In the order written, with each copy of a `count` apart.
    pub parts: Vec<Part>,
    /// The file, and the condition that each placed copy resolves for itself.
    pub(crate) when: Option<(usize, Text)>,
}

/// One primitive of a model.
#[derive(Clone, Debug)]
pub struct Part {
    /// Its geometry in metres, before `transform` scales it.
    pub shape: Shape,
    /// From its group's origin.
    pub transform: Transform,
    /// sRGB.
    pub colour: [u8; 3],
    /// The colour's name in content, so that a view can swap `crew` for a player's own.
    pub colour_name: String,
    /// The texture that its colour is laid over.
    pub pattern: Pattern,
    /// Shows at full colour whatever the light.
    pub glow: bool,
}

/// Each is centred on its part's origin. Rods, rings and lathes go round Y; text and screens face +Z.
#[derive(Clone, Debug)]
pub enum Shape {
    /// A cuboid.
    Box {
        /// Its whole length along X, Y and Z.
        size: Vec3,
    },
    /// A cylinder.
    Rod {
        /// From the Y axis.
        radius: f32,
        /// From end to end, along Y.
        length: f32,
    },
    /// A sphere.
    Ball {
        /// From the part's origin.
        radius: f32,
    },
    /// A torus.
    Ring {
        /// From the Y axis to the middle of its tube.
        radius: f32,
        /// The radius of that tube.
        thickness: f32,
    },
    /// `(radius, height)` pairs from the bottom up.
    Lathe {
        /// At least two.
        profile: Vec<Vec2>,
    },
    /// A tube that bends.
    Pipe {
        /// The points of its middle line, in order: at least two.
        through: Vec<Vec3>,
        /// From that line.
        radius: f32,
    },
    /// From a glTF file.
    Mesh(Arc<Mesh>),
    /// `{label}` in it stands for the label of the placed copy.
    Text {
        /// As written, with `{label}` still in it.
        text: String,
        /// Of its letters.
        height: f32,
        /// It wraps and shrinks to fit this.
        within: Option<Vec2>,
    },
    /// A rectangle that a view fills from the state of play.
    Screen {
        /// Its width and height.
        size: Vec2,
        /// Where its picture or its text comes from.
        shows: Screen,
    },
    /// A point of light in the part's colour.
    Light {
        /// How many metres it shines.
        range: f32,
    },
    /// A source of the named particles.
    Emit(String),
    /// A source of the named looping sound.
    Sound(String),
}

/// What a screen shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Screen {
    /// The thing's [`Sign`](crate::stage::Sign).
    #[default]
    Sign,
    /// The thing's [`Reading`](crate::readout::Reading).
    Reading,
    /// The floor plan, with meters, faults and hazard.
    Map,
}

/// A generated texture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Pattern {
    /// One flat colour.
    #[default]
    Plain,
    /// Mottled, as poured.
    Concrete,
    /// Squares with grout between.
    Tile,
    /// Light and dark squares.
    Checker,
    /// Staggered courses.
    Brick,
    /// Sheets with seams.
    Panel,
    /// Bars with gaps.
    Grate,
    /// Metal with a raised grip.
    Tread,
    /// Wooden planks.
    Boards,
    /// A fine weave.
    Carpet,
    /// A repeating print.
    Wallpaper,
    /// Diagonal warning stripes.
    Hazard,
}

/// A move from the rest pose, made in full when the driver is at 1.
#[derive(Clone, Copy, Debug)]
pub struct Motion {
    /// The state of its thing that moves it.
    pub with: Driver,
    /// Radians about X, Y and Z.
    pub turn: Vec3,
    /// In metres.
    pub slide: Vec3,
}

/// What a moving part follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Driver {
    /// 1 while this flag is set. A turn that changes the flag moves it there gradually.
    On,
    /// 1 while the thing is `held`.
    Held,
    /// 1 while the thing is `broken`.
    Broken,
    /// The progress of whatever turn is under way.
    Progress,
    /// Grows by 1 each second.
    Time,
}

/// From degrees: about X, then Z, then Y.
pub(super) fn rotation(degrees: [f32; 3]) -> Quat {
    let [x, y, z] = degrees.map(f32::to_radians);
    Quat::from_euler(EulerRot::YZX, y, z, x)
}

impl Shape {
    /// Opposite corners of the box around it. Marks, lights and effects take up no room.
    pub(crate) fn corners(&self) -> Option<(Vec3, Vec3)> {
        let both = |half: Vec3| Some((-half, half));
        let widest = |a: (Vec3, Vec3), b: (Vec3, Vec3)| (a.0.min(b.0), a.1.max(b.1));
        match self {
            Self::Box { size } => both(*size / 2.0),
            Self::Rod { radius, length } => both(Vec3::new(*radius, length / 2.0, *radius)),
            Self::Ball { radius } => both(Vec3::splat(*radius)),
            Self::Ring { radius, thickness } => both(Vec3::new(*radius, 0.0, *radius) + *thickness),
            Self::Lathe { profile } => profile
                .iter()
                .map(|at| (Vec3::new(-at.x, at.y, -at.x), Vec3::new(at.x, at.y, at.x)))
                .reduce(widest),
            Self::Pipe { through, radius } => {
                through.iter().map(|at| (*at - *radius, *at + *radius)).reduce(widest)
            }
            Self::Mesh(mesh) => {
                mesh.corners.iter().map(|corner| (corner.at, corner.at)).reduce(widest)
            }
            Self::Screen { size, .. } => both(size.extend(0.0) / 2.0),
            Self::Text { .. } | Self::Light { .. } | Self::Emit(_) | Self::Sound(_) => None,
        }
    }
}

impl Part {
    pub(super) fn heft(&self) -> usize {
        let detail = match &self.shape {
            Shape::Lathe { profile } => profile.len() / 4,
            Shape::Pipe { through, .. } => through.len() / 4,
            Shape::Mesh(mesh) => mesh.corners.len() / CORNERS_TO_A_PART,
            Shape::Text { text, .. } => text.len() / 16,
            _ => 0,
        };
        // A view gives what is round more sides the wider it is, and a ball has them both ways.
        let (radius, ways) = match &self.shape {
            Shape::Ball { radius } => (*radius, 3.0),
            Shape::Rod { radius, .. } | Shape::Ring { radius, .. } | Shape::Pipe { radius, .. } => {
                (*radius, 1.0)
            }
            Shape::Lathe { profile } => (profile.iter().fold(0.0, |r, at| at.x.max(r)), 1.0),
            _ => (0.0, 0.0),
        };
        let sides = ((radius * self.transform.scale.x).min(1.2) * 2.0 * ways) as usize;
        // It cuts what is large into facets, to light it.
        let (low, high) = self.shape.corners().unwrap_or_default();
        (1 + detail) * (1 + sides) + heft_of_box((high - low) * self.transform.scale)
    }
}

pub(crate) fn heft_of_box(size: Vec3) -> usize {
    let size = size.abs().min(Vec3::splat(1000.0));
    ((size.dot(size.yzx()) + size.element_sum()) / 20.0) as usize
}
