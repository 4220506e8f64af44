//! What screens show: a sign's text or a writing, a readout's cue or needle, and the map.

use std::time::Duration;

use bevy::{prelude::*, time::common_conditions::on_timer};
use oddshift_kit::{
    Client, Id, Scene,
    content::Screen,
    readout::{Reading, Shown},
    stage::Sign,
};

use super::{
    Step, Watching,
    lettering::Stamp,
    map,
    piece::Piece,
    sign,
    sketch::{Coat, Form, Sketch},
};

/// State arrives no more often than this.
const REFRESH: Duration = Duration::from_millis(50);

const GLASS: [u8; 3] = [7, 14, 14];

pub fn plugin(app: &mut App) {
    app.add_systems(Update, refresh.in_set(Step::Place).run_if(on_timer(REFRESH)));
}

#[derive(Component)]
pub struct Display {
    shows: Screen,
    area: Rect,
    coat: Coat,
    drawn: Sketch,
    /// What a sign was last laid out for.
    written: String,
}

impl Display {
    pub fn new(shows: Screen, size: Vec2, coat: Coat) -> Self {
        let (area, coat) =
            (Rect::from_center_size(Vec2::ZERO, size), Coat { pattern: default(), ..coat });
        Self { shows, area, coat, drawn: default(), written: default() }
    }

    /// With nothing on it yet.
    pub fn blank(&self) -> Form {
        let mut form = Form::default();
        let ground = if self.shows == Screen::Sign { self.coat } else { Coat::of(GLASS).glowing() };
        form.ink.stamp(Stamp::Block, self.area, ground);
        form
    }

    fn picture(&self, client: &Client, scene: &Scene, thing: Option<Id>, seconds: f32) -> Sketch {
        let (mut sketch, lit) = (self.blank().ink, self.coat.glowing());
        match (self.shows, thing) {
            (Screen::Map, _) => map::draw(&mut sketch, self.area, scene, seconds),
            (Screen::Sign, _) => sign::draw(&mut sketch, self.area, &self.written, self.coat),
            (Screen::Reading, Some(id)) => {
                let is_here = |reading: &&Reading| {
                    reading
                        .source(scene)
                        .is_some_and(|readout| scene.thing_id(readout.screen) == id)
                };
                sketch.frame(self.area.inflate(-0.02), 0.008, lit.faded(0.35));
                match client.readings().iter().find(is_here) {
                    Some(shown) => reading(&mut sketch, self.area, *shown, scene, lit),
                    None => {
                        let (area, name) = (share(self.area, [0.1, 0.2, 0.9, 0.8]), scene.name(id));
                        sketch.write_within(name, area, area.height() * 0.4, lit.faded(0.4));
                    }
                }
            }
            (_, None) => {}
        }
        sketch
    }
}

/// The part of `area` between these shares of it: left, bottom, right and top.
pub fn share(area: Rect, [left, bottom, right, top]: [f32; 4]) -> Rect {
    let point = |x, y| area.min + area.size() * vec2(x, y);
    Rect { min: point(left, bottom), max: point(right, top) }
}

fn reading(sketch: &mut Sketch, area: Rect, reading: Reading, scene: &Scene, lit: Coat) {
    let mut words = share(area, [0.07, 0.24, 0.93, 0.92]);
    if let Shown::Needle { at, low, high } = reading.shows {
        let scale = share(area, [0.08, 0.3, 0.92, 0.52]);
        let [at, low, high] = [at, low, high].map(|value| f32::from(value) / 100.0);
        sketch.stamp(Stamp::Block, scale, lit.faded(0.06));
        sketch.stamp(Stamp::Block, share(scale, [low, 0.0, high, 1.0]), lit.faded(0.7));
        sketch.frame(scale, 0.006, lit);
        let needle = share(scale, [at - 0.012, -0.25, at + 0.012, 1.25]);
        sketch.stamp(Stamp::Block, needle, Coat::linear(Vec3::ONE).glowing());
        words = share(area, [0.07, 0.6, 0.93, 0.92]);
    }
    sketch.write_within(&reading.words(scene), words, area.height() * 0.3, lit);

    let steps =
        reading.source(scene).map_or(0.0, |readout| readout.steps.on(scene.stage.difficulty));
    let (row, done) =
        (share(area, [0.08, 0.1, 0.92, 0.17]), scene.stepped(reading.readout.into()).done);
    for step in 0..steps as u8 {
        let [left, right] = [0.08, 0.92].map(|edge| (f32::from(step) + edge) / steps);
        let opacity = if step < done { 1.0 } else { 0.1 };
        sketch.stamp(Stamp::Block, share(row, [left, 0.0, right, 1.0]), lit.faded(opacity));
    }
}

fn refresh(
    watching: Watching,
    mut displays: Query<(&mut Display, &Piece)>,
    mut meshes: ResMut<Assets<Mesh>>,
) -> Result {
    let Some((client, scene, _)) = watching.view() else { return Ok(()) };
    for (mut display, piece) in displays.iter_mut().filter(|(_, piece)| piece.is_seen) {
        if display.shows == Screen::Sign {
            let text = piece
                .of
                .and_then(|id| scene.writing(id).or(scene.get::<Sign>(id).map(|sign| &*sign.0)));
            if text.unwrap_or_default() == display.written {
                continue;
            }
            display.written = text.unwrap_or_default().into();
        }
        let picture =
            display.picture(client, &scene, piece.of, watching.seconds() * watching.flashing());
        if picture != display.drawn
            && let Some((handle, mesh)) = piece.mould.ink.as_ref().zip(picture.mesh())
        {
            meshes.insert(handle, mesh)?;
            display.drawn = picture;
        }
    }
    Ok(())
}
