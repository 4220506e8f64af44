//! Builds all that is fixed in a level when its stage opens, and clears the picture when it closes.

use std::collections::BTreeMap;

use bevy::{math::bounding::BoundingVolume, prelude::*};
use oddshift_kit::{
    Id, Scene,
    condition::Condition,
    content::{Part, Shape},
    level::{Placed, Thing},
};
use rayon::prelude::*;

use super::{
    Step, Watching,
    bake::{Glow, Receiver, RoomLight},
    labels::Lettered,
    model::{LIFT, Livery, shows_label},
    mood::Mood,
    motion::Mounted,
    particles::Emitter,
    piece::{Home, Piece, Pieces},
    screens::Display,
    shell,
    sight::has_gaps,
    sketch::{Detail, Form, linear},
    torches::Lamp,
};

/// A part casts a shadow if it is at least this large in two directions, in metres.
const BULKY: f32 = 0.24;
/// Only the largest few parts of a group cast shadows, which bounds the time that baking takes.
const MOST_BLOCKERS: usize = 4;

/// A model wider than this is drawn in stretches of it, in metres, each as fine as its own distance asks.
const STRETCH: f32 = 3.5;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, restage.in_set(Step::Stage));
}

/// What the picture keeps about the stage that it shows.
#[derive(Resource)]
pub struct Staged {
    /// The content, the stage, its level and who is watching.
    key: ([u8; 8], Id, u16, Id),
    pub lights: Vec<RoomLight>,
    pub moods: Vec<Mood>,
    /// For each door, the time until which one can see through it.
    pub open_until: Vec<f32>,
}

impl Staged {
    /// The light, as it burns now, on something loose.
    pub fn light_at(&self, room: usize, at: Vec3) -> Vec3 {
        let light = self.lights[room].around(at);
        light.xyz() + self.moods[room].tint * light.w
    }
}

/// One group of a placed model.
struct Fitting<'a> {
    placed: &'a Placed,
    thing: Option<(Id, &'a Thing)>,
    group: usize,
    home: Home,
    /// By stretch. They are in the level's space if it is baked, and otherwise in the group's own.
    forms: BTreeMap<[i32; 3], Form>,
}

struct BuiltRoom<'a> {
    light: RoomLight,
    shell: Vec<Form>,
    fittings: Vec<Fitting<'a>>,
}

fn restage(
    watching: Watching,
    staged: Option<Res<Staged>>,
    old: Query<Entity, With<Piece>>,
    mut pieces: Pieces,
) {
    let scene = watching.view().map(|(_, scene, _)| scene);
    let key = watching
        .view()
        .map(|(_, scene, me)| (scene.content.digest, scene.stage_id, scene.stage.level, me));
    if key == staged.map(|staged| staged.key) {
        return;
    }
    old.iter().for_each(|piece| pieces.commands.entity(piece).despawn());
    let Some((scene, key)) = scene.zip(key) else {
        return pieces.commands.remove_resource::<Staged>();
    };

    let rooms = &scene.level.rooms;

    let built: Vec<_> = (0..rooms.len()).into_par_iter().map(|room| build(&scene, room)).collect();
    let mut lights = Vec::new();
    for (room, BuiltRoom { light, shell, fittings }) in built.into_iter().enumerate() {
        shell.iter().for_each(|form| _ = pieces.spawn(form, Home::Shell(room), None));
        fittings.iter().for_each(|fitting| fitting.spawn(&mut pieces));
        lights.push(light);
    }
    let moods = rooms.iter().map(|room| Mood::new(scene.holds(&room.lit))).collect();
    let open_until = Vec::from_iter(scene.level.doors.iter().map(|door| {
        let model = door.thing.map(|thing| &scene.level.things[thing].placed.model);
        let shut = model.map(|model| Form::of(model, default(), Detail::Far));
        if shut.is_none_or(|shut| has_gaps(&shut.solid)) { f32::INFINITY } else { 0.0 }
    }));
    pieces.commands.insert_resource(Staged { key, lights, moods, open_until });
}

fn build<'a>(scene: &Scene<'a>, room: usize) -> BuiltRoom<'a> {
    let level = scene.level;
    let lamps = shell::lamps(level, room);
    let mut shell = shell::forms(level, room, &lamps);
    let mut light = RoomLight::new(level, &level.rooms[room], lamps);

    let things = scene.things().map(|(id, thing)| (&thing.placed, Some((id, thing))));
    let placed = things.chain(level.props.iter().map(|prop| (prop, None)));
    let mut fittings = Vec::new();
    for (placed, thing) in placed.filter(|(placed, _)| placed.room == room) {
        let door = thing.and_then(|(_, thing)| thing.door);
        for (group, parts) in placed.model.groups.iter().enumerate() {
            let home = match (door, parts.motion) {
                (Some(door), _) => Home::Doorway(level.doors[door].rooms),
                (None, Some(_)) => Home::Room(room),
                (None, None) => Home::Baked(room),
            };
            let mut fitting = Fitting { placed, thing, group, home, forms: default() };
            fitting.shape(&mut light);
            fittings.push(fitting);
        }
    }

    shell.par_iter_mut().for_each(|form| light.bake(form, Receiver::Shell));
    let baked = fittings.iter_mut().filter(|fitting| fitting.home == Home::Baked(room));
    baked.flat_map(|it| it.forms.values_mut()).for_each(|form| light.bake(form, Receiver::Model));
    BuiltRoom { light, shell, fittings }
}

impl Fitting<'_> {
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

    /// Makes its forms, and adds its lights and shadows to the room's if it is always there.
    fn shape(&mut self, light: &mut RoomLight) {
        let (mut forms, mut blockers) = (BTreeMap::<_, Form>::new(), Vec::new());
        for part in self.placed.model.groups[self.group]
            .parts
            .iter()
            .filter(|part| !self.awaits_label(part))
        {
            let form = forms.entry(self.stretch_of(part)).or_default();
            let first = form.solid.vertices.len();
            form.part(part, self.split().0, self.livery());
            match part.shape {
                _ if !self.is_lasting() => {}
                Shape::Light { range } => {
                    let at = self.rest() * part.transform.translation;
                    light.glows.push(Glow { at, colour: linear(part.colour), range });
                }
                Shape::Emit(ref name) if name == "rain" => {
                    light.windows.push(self.rest() * part.transform)
                }
                Shape::Ring { .. } | Shape::Pipe { .. } => {}
                _ if matches!(self.home, Home::Baked(_)) => {
                    blockers.extend(form.solid.bounds(first))
                }
                _ => {}
            }
        }
        blockers.retain(|blocker| {
            let wide = (blocker.max - blocker.min).cmpgt(Vec3A::splat(BULKY));
            wide.bitmask().count_ones() >= 2 && blocker.max.y > 0.15
        });
        blockers.sort_by(|a, b| b.visible_area().total_cmp(&a.visible_area()));
        light.blockers.extend(blockers.into_iter().take(MOST_BLOCKERS));
        self.forms = forms;
    }

    fn spawn(&self, pieces: &mut Pieces) {
        let (group, id) = (&self.placed.model.groups[self.group], self.thing.map(|(id, _)| id));
        let at = self.split().1;
        let mounted = Mounted::new(self.group, group.motion, at, Transform::IDENTITY);
        for form in self.forms.values() {
            pieces.spawn(form, self.home, id).insert(at).insert_if(mounted, || self.group > 0);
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
