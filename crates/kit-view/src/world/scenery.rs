//! Builds all that is fixed in a level when its stage opens, and clears the picture when it closes.

use std::collections::BTreeMap;

use bevy::prelude::*;
use oddshift_kit::{Id, level::Level};
use rayon::prelude::*;

use super::{
    Step, Watching,
    bake::{Receiver, RoomLight},
    fitting::Fitting,
    mood::Mood,
    mould::Meshed,
    piece::{Home, Piece, Pieces},
    shell,
    sight::has_gaps,
    sketch::{Detail, Form},
};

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

struct BuiltRoom<'a> {
    light: RoomLight,
    shell: Vec<Meshed>,
    baked: Vec<Batch<'a>>,
}

/// Fittings that look alike, and their meshes.
struct Batch<'a>(Vec<Fitting<'a>>, Vec<Meshed>);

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

    let (rooms, fittings) = (&scene.level.rooms, Fitting::all(&scene));
    let built = fittings.par_iter().enumerate().map(|(room, own)| build(scene.level, room, own));
    let (built, mut batches): (Vec<_>, _) = (built.collect(), moving(&fittings));
    let mut lights = Vec::new();
    for (room, BuiltRoom { light, shell, baked }) in built.into_iter().enumerate() {
        for form in shell {
            let mould = pieces.mould(form);
            pieces.cast(&mould, Home::Shell(room), None);
        }
        batches.extend(baked);
        lights.push(light);
    }
    for Batch(alike, forms) in batches {
        let moulds = Vec::from_iter(forms.into_iter().map(|form| pieces.mould(form)));
        alike.iter().for_each(|fitting| fitting.spawn(&moulds, &mut pieces));
    }
    let moods = rooms.iter().map(|room| Mood::new(scene.holds(&room.lit))).collect();
    let open_until = Vec::from_iter(scene.level.doors.iter().map(|door| {
        let model = door.thing.map(|thing| &scene.level.things[thing].placed.model);
        let shut = model.map(|model| Form::of(model, default(), Detail::Far));
        if shut.is_none_or(|shut| has_gaps(&shut.solid)) { f32::INFINITY } else { 0.0 }
    }));
    pieces.commands.insert_resource(Staged { key, lights, moods, open_until });
}

fn build<'a>(level: &Level, room: usize, fittings: &[Fitting<'a>]) -> BuiltRoom<'a> {
    let lamps = shell::lamps(level, room);
    let shell = shell::forms(level, room, &lamps);
    let mut light = RoomLight::new(level, &level.rooms[room], lamps);
    let mut shaped = Vec::new();
    for fitting in fittings {
        fitting.light(&mut light);
        if fitting.is_baked() {
            let (forms, blockers) = fitting.shape();
            light.blockers.extend(blockers);
            shaped.push((*fitting, forms));
        }
    }
    let bake = |mut form: Form, receiver| {
        light.bake(&mut form, receiver);
        Meshed::from(&form)
    };
    let shell = shell.into_par_iter().map(|form| bake(form, Receiver::Shell)).collect();
    let baked = shaped.into_par_iter().map(|(fitting, forms)| {
        Batch(vec![fitting], forms.into_iter().map(|form| bake(form, Receiver::Model)).collect())
    });
    BuiltRoom { baked: baked.collect(), shell, light }
}

/// What moves has no light baked into it, so its copies can share their meshes.
fn moving<'a>(fittings: &[Vec<Fitting<'a>>]) -> Vec<Batch<'a>> {
    let mut kinds = BTreeMap::<_, Vec<_>>::new();
    for fitting in fittings.iter().flatten().filter(|fitting| !fitting.is_baked()) {
        kinds.entry(fitting.likeness()).or_default().push(*fitting);
    }
    let batch = |(_, alike): (_, Vec<Fitting<'a>>)| {
        let forms = alike[0].shape().0.iter().map(Meshed::from).collect();
        Batch(alike, forms)
    };
    kinds.into_par_iter().map(batch).collect()
}
