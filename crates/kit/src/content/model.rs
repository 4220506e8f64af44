//! Models, built in content from primitives. The rules need only their size; a view draws them.
//!
//! A model's +Y is up and its front faces +Z.

use std::{collections::BTreeMap, ops::Range, sync::Arc};

use bevy::prelude::*;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Definitions, Notes, Written,
    defs::{PartDef, Text},
    import::{self, Mesh},
    pack::Shelf,
};

const MAX_PARTS: usize = 4096;
/// So many corners of an imported mesh count as one part.
const CORNERS_TO_A_PART: usize = 150;
const MAX_NESTING: usize = 16;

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
    fn heft(&self) -> usize {
        let detail = match &self.shape {
            Shape::Lathe { profile } => profile.len() / 4,
            Shape::Pipe { through, .. } => through.len() / 4,
            Shape::Mesh(mesh) => mesh.corners.len() / CORNERS_TO_A_PART,
            Shape::Text { text, .. } => text.len() / 16,
            _ => 0,
        };
        // A view cuts what is large into facets, to light it.
        let (low, high) = self.shape.corners().unwrap_or_default();
        1 + detail + heft_of_box((high - low) * self.transform.scale)
    }
}

pub(crate) fn heft_of_box(size: Vec3) -> usize {
    let size = size.abs().min(Vec3::splat(1000.0));
    ((size.dot(size.yzx()) + size.element_sum()) / 20.0) as usize
}

pub(super) fn compile(
    definitions: &Definitions,
    colours: &BTreeMap<String, [u8; 3]>,
    shelf: &mut Shelf,
    notes: &mut Notes,
) -> BTreeMap<String, Arc<Model>> {
    let mut meshes = BTreeMap::new();
    for def in definitions.model.values() {
        for path in def.parts.iter().filter_map(|part| part.get_ref().gltf.as_ref()) {
            let read = || {
                if notes.is_overgrown() {
                    return Ok(default());
                }
                let (mesh, work) = import::read(&path.get_ref().replace('\\', "/"), &mut |path| {
                    shelf.fetch(path)
                })?;
                notes.afford(def.file, path.span(), work);
                Ok(Arc::new(mesh))
            };
            if let Err(cause) = meshes.entry(path.get_ref()).or_insert_with(read) {
                notes.add(def.file, path.span(), format!("`{path}` cannot be used: {cause}"));
            }
        }
    }
    let meshes = &meshes;
    let model = |(id, def): (&String, &super::read::Defined<super::defs::ModelDef>)| {
        let groups = vec![Group::default()];
        let mut builder =
            Builder { definitions, colours, meshes, notes, groups, within: vec![id], count: 0 };
        builder.parts(def.file, &def.parts, Place::default());
        let (low, high) = bounds(&builder.groups);
        let model = Model {
            id: id.clone(),
            solid: def.solid,
            heft: builder
                .groups
                .iter()
                .map(|group| 1 + group.parts.iter().map(Part::heft).sum::<usize>())
                .sum(),
            groups: builder.groups,
            centre: low.midpoint(high),
            half_size: ((high - low) / 2.0).max(Vec3::splat(0.01)),
        };
        (id.clone(), Arc::new(model))
    };
    definitions.model.iter().map(model).collect()
}

fn bounds(groups: &[Group]) -> (Vec3, Vec3) {
    let mut corners = Vec::new();
    for group in groups {
        for part in &group.parts {
            let Some((low, high)) = part.shape.corners() else { continue };
            corners.extend((0..8).map(|bits| {
                let corner =
                    Vec3::select(BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), low, high);
                group.origin * (part.transform * corner)
            }));
        }
    }
    let extreme = |pick| corners.iter().copied().reduce(pick).unwrap_or_default();
    (extreme(Vec3::min as fn(Vec3, Vec3) -> Vec3), extreme(Vec3::max))
}

/// What a part inherits from the parts that hold it.
#[derive(Clone, Default)]
struct Place {
    group: usize,
    transform: Transform,
    colour: Option<(String, [u8; 3])>,
}

struct Builder<'a, 'n, 'f> {
    definitions: &'a Definitions,
    colours: &'a BTreeMap<String, [u8; 3]>,
    meshes: &'a BTreeMap<&'a String, Result<Arc<Mesh>, String>>,
    notes: &'n mut Notes<'f>,
    groups: Vec<Group>,
    /// The models being expanded, outermost first.
    within: Vec<&'a String>,
    count: usize,
}

impl<'a> Builder<'a, '_, '_> {
    fn parts(&mut self, file: usize, parts: &'a [Written<PartDef>], place: Place) {
        for part in parts {
            for copy in 0..part.get_ref().count.unwrap_or(1) {
                self.count += 1;
                if self.count > MAX_PARTS {
                    let cause =
                        format!("model `{}` has more than {MAX_PARTS} parts", self.within[0]);
                    let outermost = &self.definitions.model[self.within[0]];
                    return self.notes.add(outermost.file, outermost.span.clone(), cause);
                }
                if !self.notes.afford(file, part.span(), bytes_of(part.get_ref(), &place)) {
                    return;
                }
                self.part(file, part.span(), part.get_ref(), f32::from(copy), place.clone());
            }
        }
    }

    fn part(
        &mut self,
        file: usize,
        span: Range<usize>,
        def: &'a PartDef,
        copy: f32,
        mut place: Place,
    ) {
        let own = Transform::from_translation(Vec3::from(def.at) + Vec3::from(def.step) * copy)
            .with_rotation(rotation(def.turn))
            .with_scale(Vec3::splat(def.scale.map_or(1.0, |scale| *scale)));
        let around = Transform::from_rotation(rotation(def.around.map(|angle| angle * copy)));
        place.transform = place.transform * around * own;
        if let Some(name) = &def.colour {
            let found = self.notes.find(file, name, "colour", self.colours);
            place.colour = found.map(|colour| (name.get_ref().clone(), *colour));
        }
        if def.when.is_some() || def.moves.is_some() {
            if place.group != 0 {
                self.notes.add(
                    file,
                    span.clone(),
                    "a part with `when` or `moves` cannot hold another",
                );
            }
            self.groups.push(Group {
                origin: std::mem::take(&mut place.transform),
                motion: def.moves.as_ref().map(|moves| Motion {
                    with: moves.with,
                    turn: moves.turn.map(f32::to_radians).into(),
                    slide: moves.slide.into(),
                }),
                parts: Vec::new(),
                when: def.when.clone().map(|when| (file, when)),
            });
            place.group = self.groups.len() - 1;
        }

        self.notes.expect_among(file, def.emit.as_ref(), "kind of particle", &PARTICLES);
        self.notes.expect_among(file, def.sound.as_ref(), "sound", &SOUNDS);
        let mut shapes = shapes(def);
        if let Some(path) = &def.gltf {
            let mesh = self.meshes[path.get_ref()].clone().unwrap_or_default();
            self.count += mesh.corners.len() / CORNERS_TO_A_PART;
            shapes.push(Shape::Mesh(mesh));
        }
        match (shapes.pop(), shapes.is_empty(), &def.model) {
            (Some(Shape::Lathe { profile }), ..) if profile.len() < 2 => {
                self.notes.add(file, span, "a lathe needs two points or more");
            }
            (Some(Shape::Pipe { through, .. }), ..) if through.len() < 2 => {
                self.notes.add(file, span, "a pipe needs two points or more");
            }
            (Some(shape), true, None) => {
                let (colour_name, colour) = place.colour.unwrap_or((String::new(), if def.gltf.is_some() { [255; 3] } else { [200; 3] }));
                let (transform, pattern, glow) = (place.transform, def.pattern, def.glow);
                let part = Part { shape, transform, colour, colour_name, pattern, glow };
                self.groups[place.group].parts.push(part);
            }
            (None, _, Some(name)) => self.nest(file, name, place),
            _ => self.notes.add(
                file,
                span,
                "a part needs exactly one of box, rod, ball, ring, lathe, pipe, gltf, text, screen, light, \
                 emit, sound and model",
            ),
        }
    }

    fn nest(&mut self, file: usize, name: &'a Text, place: Place) {
        let Some(inner) = self.notes.find(file, name, "model", &self.definitions.model) else {
            return;
        };
        if self.within.contains(&name.get_ref()) || self.within.len() > MAX_NESTING {
            let cause =
                format!("model `{name}` holds itself, or lies over {MAX_NESTING} models deep");
            return self.notes.add(file, name.span(), cause);
        }
        self.within.push(name.get_ref());
        self.parts(inner.file, &inner.parts, place);
        self.within.pop();
    }
}

/// About how much one copy of a part takes up.
fn bytes_of(def: &PartDef, place: &Place) -> usize {
    let points = def.lathe.as_ref().map_or(0, Vec::len) + def.pipe.as_ref().map_or(0, Vec::len);
    let named = [&def.when, &def.colour, &def.emit, &def.sound]
        .map(|text| text.as_ref().map(|text| text.get_ref()));
    let texts =
        named.into_iter().chain([def.text.as_ref(), place.colour.as_ref().map(|(name, _)| name)]);
    size_of::<Part>() + points * size_of::<Vec3>() + texts.flatten().map(String::len).sum::<usize>()
}

/// Every shape that the part names, of which there should be one.
fn shapes(def: &PartDef) -> Vec<Shape> {
    let or = |value: Option<super::Positive>, usual| value.map_or(usual, |value| *value);
    [
        def.cuboid.map(|size| Shape::Box { size: size.map(|side| *side).into() }),
        def.rod.map(|[radius, length]| Shape::Rod { radius: *radius, length: *length }),
        def.ball.map(|radius| Shape::Ball { radius: *radius }),
        def.ring.map(|[radius, thickness]| Shape::Ring { radius: *radius, thickness: *thickness }),
        def.lathe.as_ref().map(|points| Shape::Lathe {
            profile: points.iter().copied().map(Vec2::from).collect(),
        }),
        def.pipe.as_ref().map(|points| Shape::Pipe {
            through: points.iter().copied().map(Vec3::from).collect(),
            radius: or(def.radius, 0.05),
        }),
        def.text.clone().map(|text| Shape::Text {
            text,
            height: or(def.size, 0.1),
            within: def.within.map(|size| size.map(|side| *side).into()),
        }),
        def.screen
            .map(|size| Shape::Screen { size: size.map(|side| *side).into(), shows: def.shows }),
        def.light.map(|range| Shape::Light { range: *range }),
        def.emit.clone().map(Text::into_inner).map(Shape::Emit),
        def.sound.clone().map(Text::into_inner).map(Shape::Sound),
    ]
    .into_iter()
    .flatten()
    .collect()
}
