//! Builds each [`Model`] from its definition, with every copy and nested model laid out flat.

use std::{collections::BTreeMap, ops::Range, sync::Arc};

use bevy::prelude::*;

use super::{
    Defined, Definitions, Notes, Written,
    defs::{ModelDef, PartDef, Text},
    import::{self, Mesh},
    model::{CORNERS_TO_A_PART, Group, Model, Motion, PARTICLES, Part, SOUNDS, Shape, rotation},
    pack::Shelf,
};

const MAX_PARTS: usize = 4096;
const MAX_NESTING: usize = 16;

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
    let model = |(id, def): (&String, &Defined<ModelDef>)| {
        let groups = vec![Group::default()];
        let mut builder =
            Builder { definitions, colours, meshes, notes, groups, within: vec![id], count: 0 };
        builder.parts(def.file, &def.parts, Place::default());
        builder.groups.iter_mut().for_each(|group| group.parts.shrink_to_fit());
        builder.groups.shrink_to_fit();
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
