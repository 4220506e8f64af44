//! One group of a placed model: its forms, its part in its room's light, and its pieces.

use std::collections::BTreeMap;

use bevy::{
    math::bounding::{Aabb3d, BoundingVolume},
    prelude::*,
};
use oddshift_kit::{
    Id, Scene,
    condition::Condition,
    content::{Part, Shape},
    level::{Placed, Thing},
};

use super::{
    bake::{Glow, RoomLight},
    labels::Lettered,
    model::{LIFT, Livery, shows_label},
    motion::Mounted,
    mould::Mould,
    particles::Emitter,
    piece::{Home, Pieces},
    screens::Display,
    sketch::{Form, linear},
    torches::Lamp,
};

/// A part casts a shadow if it is at least this large in two directions, in metres.
const BULKY: f32 = 0.24;
/// Only the largest few parts of a group cast shadows, which bounds the time that baking takes.
const MOST_BLOCKERS: usize = 4;
/// A model wider than this is drawn in stretches of it, in metres, each as fine as its own distance asks.
const STRETCH: f32 = 3.5;

#[derive(Clone, Copy)]
pub struct Fitting<'a> {
    placed: &'a Placed,
    thing: Option<(Id, &'a Thing)>,
    group: usize,
    home: Home,
}

impl<'a> Fitting<'a> {
    /// Those of every thing and prop, for each room.
    pub fn all(scene: &Scene<'a>) -> Vec<Vec<Self>> {
        let (level, mut rooms) = (scene.level, vec![Vec::new(); scene.level.rooms.len()]);
        let things = scene.things().map(|(id, thing)| (&thing.placed, Some((id, thing))));
        for (placed, thing) in things.chain(level.props.iter().map(|prop| (prop, None))) {
            for (group, parts) in placed.model.groups.iter().enumerate() {
                let home = match (thing.and_then(|(_, thing)| thing.door), parts.motion) {
                    (Some(door), _) => Home::Doorway(level.doors[door].rooms),
                    (None, Some(_)) => Home::Room(placed.room),
                    (None, None) => Home::Baked(placed.room),
                };
                rooms[placed.room].push(Self { placed, thing, group, home });
            }
        }
        rooms
    }

    pub fn is_baked(&self) -> bool {
        matches!(self.home, Home::Baked(_))
    }

    /// Any two that are not baked have the same [`shape`](Self::shape) if they have the same of this.
    pub fn likeness(&self) -> impl Ord + Send + use<'a> {
        let Placed { model, label, .. } = self.placed;
        (&model.id, self.group, label, self.thing.is_some())
    }

    /// Where the group stands in the level, at rest.
    fn rest(&self) -> Transform {
        self.placed.transform * self.placed.model.groups[self.group].origin
    }

    /// The part of [`rest`](Self::rest) that is in its vertices, and the part left to its entity.
    fn split(&self) -> (Transform, Transform) {
        match self.home {
            Home::Baked(_) => (self.rest(), Transform::IDENTITY),
            _ => (Transform::IDENTITY, self.rest()),
        }
    }

    fn livery(&self) -> Livery<'_> {
        Livery { label: &self.placed.label, crew: None }
    }

    /// Whether a part shows a label that is given in play.
    fn awaits_label(&self, part: &Part) -> bool {
        self.thing.is_some() && self.placed.label.is_empty() && shows_label(part)
    }

    fn is_lasting(&self) -> bool {
        self.thing
            .is_none_or(|(_, thing)| matches!(thing.shown[self.group], Condition::Always(true)))
    }

    fn stretch_of(&self, part: &Part) -> [i32; 3] {
        let model = &self.placed.model;
        let middle = match &part.shape {
            Shape::Pipe { through, .. } => through.iter().sum::<Vec3>() / through.len() as f32,
            _ => Vec3::ZERO,
        };
        let at = model.groups[self.group].origin * part.transform * middle - model.centre;
        // Lettering stays in one form, so that later marks still cover earlier ones.
        let is_parted = !matches!(part.shape, Shape::Text { .. })
            && model.half_size.max_element() > STRETCH / 2.0;
        if is_parted { (at / STRETCH + 0.5).floor().as_ivec3().into() } else { [0; 3] }
    }

    /// The parts that never change.
    fn fixed_parts(&self) -> impl Iterator<Item = &Part> {
        self.placed.model.groups[self.group].parts.iter().filter(|part| !self.awaits_label(part))
    }

    /// Adds its lights to the room's, if it is always there.
    pub fn light(&self, light: &mut RoomLight) {
        for part in self.fixed_parts().filter(|_| self.is_lasting()) {
            let at = self.rest() * part.transform;
            match &part.shape {
                &Shape::Light { range } => light.glows.push(Glow {
                    at: at.translation,
                    colour: linear(part.colour),
                    range,
                }),
                Shape::Emit(name) if name == "rain" => light.windows.push(at),
                _ => {}
            }
        }
    }

    /// A form for each stretch, and the boxes that cast its shadow. They are in the level's space if
    /// it is baked, and otherwise in the group's own.
    pub fn shape(&self) -> (Vec<Form>, Vec<Aabb3d>) {
        let (mut forms, mut blockers) = (BTreeMap::<_, Form>::new(), Vec::new());
        for part in self.fixed_parts() {
            let form = forms.entry(self.stretch_of(part)).or_default();
            let first = form.solid.vertices.len();
            form.part(part, self.split().0, self.livery());
            if self.is_lasting() && !matches!(part.shape, Shape::Ring { .. } | Shape::Pipe { .. }) {
                blockers.extend(form.solid.bounds(first));
            }
        }
        blockers.retain(|blocker| {
            let wide = (blocker.max - blocker.min).cmpgt(Vec3A::splat(BULKY));
            wide.bitmask().count_ones() >= 2 && blocker.max.y > 0.15
        });
        blockers.sort_by(|a, b| b.visible_area().total_cmp(&a.visible_area()));
        blockers.truncate(MOST_BLOCKERS);
        (forms.into_values().collect(), blockers)
    }

    pub fn spawn(&self, moulds: &[Mould], pieces: &mut Pieces) {
        let (group, id) = (&self.placed.model.groups[self.group], self.thing.map(|(id, _)| id));
        let at = self.split().1;
        let mounted = Mounted::new(self.group, group.motion, at, Transform::IDENTITY);
        for mould in moulds {
            pieces.cast(mould, self.home, id).insert(at).insert_if(mounted, || self.group > 0);
        }
        group.parts.iter().for_each(|part| self.spawn_live(part, pieces));
    }

    /// A screen, an emitter or a label that changes is a piece of its own, which follows its group.
    fn spawn_live(&self, part: &Part, pieces: &mut Pieces) {
        let home = if let Home::Baked(room) = self.home { Home::Room(room) } else { self.home };
        let (id, motion) =
            (self.thing.map(|(id, _)| id), self.placed.model.groups[self.group].motion);
        let offset = part.transform * Transform::from_translation(Vec3::Z * LIFT);
        let mount = (self.rest() * offset, Mounted::new(self.group, motion, self.rest(), offset));
        let emitter = match &part.shape {
            Shape::Emit(name) => Emitter::named(name),
            Shape::Light { range } if !self.is_lasting() => {
                Some(Emitter::halo(linear(part.colour), *range))
            }
            _ => None,
        };
        if let Some(emitter) = emitter {
            let mut piece = pieces.spawn(&default(), home, id);
            piece.insert((emitter, mount));
            if let Shape::Light { range } = part.shape {
                piece.insert(Lamp { colour: linear(part.colour), range });
            }
        } else if self.awaits_label(part) {
            let lettered = Lettered::new(part);
            pieces.spawn(&lettered.form(Lettered::WIDEST), home, id).insert((lettered, mount));
        } else if let Shape::Screen { size, shows } = part.shape {
            let display = Display::new(shows, size, self.livery().coat(part));
            pieces.spawn(&display.blank(), home, id).insert((display, mount));
        }
    }
}
