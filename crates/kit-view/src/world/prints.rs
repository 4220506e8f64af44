//! Puts on each photo's blank paper its picture or its clues, its caption, its taker and its pin.

use std::f32::consts::{FRAC_PI_2, PI};

use bevy::{ecs::system::SystemParam, prelude::*};
use oddshift_kit::{
    Content,
    client::Print,
    clock::{Tick, ticks},
    photo::{Photo, SIZE},
};

use super::{
    Step, Watching,
    items::DrawnItem,
    lettering::Stamp,
    paint::Kind,
    patterns::scatter,
    piece::{Extra, Piece},
    sign,
    sketch::{Coat, Sketch},
};
use crate::{
    Eye,
    photo::{
        face::Face,
        gallery::{Gallery, Size},
    },
};

/// On the paper, in metres right and up from its middle.
const PIN: Vec2 = vec2(0.0, SIZE.y / 2.0 - 0.009);
const BORDER: f32 = 0.011;
const LARGEST_PICTURE: Vec2 = vec2(SIZE.x - 2.0 * BORDER, 0.172);
const TAKER_HEIGHT: f32 = 0.015;
/// From the paper's middle out to its picture, to its ink, and to where string is wound on its pin.
const PICTURE_LIFT: f32 = 0.0008;
const INK_LIFT: f32 = 0.0011;
const STRING_LIFT: f32 = 0.012;

const PEN: [u8; 3] = [22, 36, 104];
const PENCIL: [u8; 3] = [92, 92, 98];
const RED: [u8; 3] = [205, 36, 32];

/// The light that a picture has of its own. Without it a dim room would dim it a second time.
const GLOSS: f32 = 0.2;

/// A picture that arrives this soon after it was taken is seen to develop, in so many steps.
const FRESH: Tick = ticks(6.0);
const DEVELOPING_SECONDS: f32 = 2.2;
const STEPS: f32 = 32.0;
/// So many of the photos within so many metres have their picture at full size.
const MOST_CLOSE: usize = 6;
const CLOSE: f32 = 1.5;
/// Bounds the work of one frame when a whole board arrives at once.
const MOST_A_FRAME: usize = 6;
/// Clues after the first are left off a card once it has this many bytes.
const FULL_CARD: usize = 200;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (want_pictures, print).chain().in_set(Step::Survey));
}

#[derive(PartialEq)]
struct Design {
    face: Face,
    caption: String,
    is_pinned: bool,
    /// Its clues stand in for its picture.
    lists_clues: bool,
    /// From 0 to 1.
    developed: f32,
}

#[derive(Component)]
struct Printed {
    design: Design,

    /// When its picture began to show, in seconds.
    began: Option<f32>,
}

#[derive(SystemParam)]
struct Press<'w, 's> {
    meshes: ResMut<'w, Assets<Mesh>>,

    /// All pins share a mesh.
    pin: Local<'s, Option<Handle<Mesh>>>,
}

/// Where a sketch in the XY plane lies on a photo's model, so far off its middle.
pub fn on_paper(lift: f32) -> Transform {
    Transform::from_xyz(0.0, lift, 0.0).with_rotation(Quat::from_rotation_x(-FRAC_PI_2))
}

/// Where string is tied, on a photo's model.
pub fn knot() -> Vec3 {
    on_paper(STRING_LIFT) * PIN.extend(0.0)
}

/// Where a photo is from the fist. The player's own faces them, and a teammate holds theirs out.
pub fn in_hand(is_own: bool) -> Transform {
    let upright = Quat::from_rotation_x(FRAC_PI_2);
    if is_own {
        let turned = Quat::from_rotation_z(0.05) * upright;
        Transform::from_xyz(-0.04, 0.17, -0.04).with_rotation(turned).with_scale(Vec3::splat(1.2))
    } else {
        Transform::from_xyz(0.0, 0.13, -0.05).with_rotation(Quat::from_rotation_y(PI) * upright)
    }
}

fn want_pictures(
    watching: Watching,

    eye: Single<&Transform, With<Eye>>,
    papers: Query<(&Piece, &Transform), With<DrawnItem>>,

    mut gallery: ResMut<Gallery>,
) {
    let Some((client, ..)) = watching.view() else { return };
    let mut close = Vec::new();
    for (piece, at) in &papers {
        let Some(Print::Picture(jpeg)) = piece.of.map(|id| client.print(id)) else { continue };
        gallery.want(jpeg, Size::Small);
        let offset = at.translation - eye.translation;
        if piece.shown && offset.length() < CLOSE {
            close.push((offset.angle_between(*eye.forward()) * offset.length(), jpeg));
        }
    }
    close.sort_by(|a, b| a.0.total_cmp(&b.0));
    close.iter().take(MOST_CLOSE).for_each(|(_, jpeg)| gallery.want(jpeg, Size::Full));
}

fn print(
    watching: Watching,
    gallery: Res<Gallery>,
    mut papers: Query<(Entity, &mut Piece, Option<&Printed>), With<DrawnItem>>,
    mut press: Press,
    mut commands: Commands,
) {
    let Some((client, scene, _)) = watching.view() else { return };
    let changed = papers.iter_mut().filter_map(|(paper, piece, old)| {
        let id = piece.of?;
        let photo = scene.get::<Photo>(id)?;
        let face = Face::of(id, client, &gallery);
        let is_fresh = scene.now.saturating_sub(photo.taken) < FRESH;
        let arrived = if is_fresh { watching.seconds() } else { f32::NEG_INFINITY };
        let began = old.and_then(|old| old.began);
        let began = began.or(matches!(face, Face::Picture(_)).then_some(arrived));
        let share = began.map_or(0.0, |began| (watching.seconds() - began) / DEVELOPING_SECONDS);
        let design = Design {
            caption: face.caption(id, client).into(),
            is_pinned: scene.pin(id).is_some(),
            lists_clues: face != Face::Coming || !is_fresh,
            developed: (share.min(1.0) * STEPS).floor() / STEPS,
            face,
        };
        let is_changed = old.is_none_or(|old| old.design != design);
        is_changed.then_some((paper, piece, photo, design, began))
    });
    for (paper, mut piece, photo, design, began) in changed.take(MOST_A_FRAME) {
        piece.extras = press.run(&design, photo, scene.content);
        commands.entity(paper).insert(Printed { design, began });
    }
}

impl Press<'_, '_> {
    fn run(&mut self, design: &Design, photo: &Photo, content: &Content) -> Vec<Extra> {
        let extra = |mesh, kind| Extra { mesh, kind, photo: None, is_small_print: false };
        // A host's pack can leave it with no word of its taker.
        let Some(ink) = design.ink(photo, content).mesh() else { return Vec::new() };
        let ink = self.meshes.add(ink);
        let mut laid = vec![extra(ink, Kind::Ink)];
        if let Face::Picture(picture) = &design.face
            && let Some(mesh) = design.picture().mesh()
        {
            laid[0].is_small_print = true;
            let photo = Some(picture.image.clone());
            laid.push(Extra { photo, ..extra(self.meshes.add(mesh), Kind::Print) });
        }
        if design.is_pinned {
            let make = || self.meshes.add(pin().mesh().expect("a pin has sides"));
            laid.push(extra(self.pin.get_or_insert_with(make).clone(), Kind::Plain));
        }
        laid
    }
}

impl Design {
    /// Where the picture goes.
    fn window(&self) -> Rect {
        let shape =
            if let Face::Picture(picture) = &self.face { picture.pixels } else { LARGEST_PICTURE };
        let size = shape * (LARGEST_PICTURE / shape).min_element();
        Rect::from_center_size(vec2(0.0, (SIZE.y - size.y) / 2.0 - BORDER), size)
    }

    fn picture(&self) -> Sketch {
        let (window, mut sketch) = (self.window(), Sketch::default());
        // Blue comes up first, as on instant film.
        let tint = Vec3::from([3.2, 2.4, 1.7].map(|lag| self.developed.powf(lag)));
        let coat = Coat::linear(Coat::of(self.face.ground()).colour.xyz().max(tint));
        let (right, up) = (Vec3::X * window.half_size().x, Vec3::Y * window.half_size().y);
        sketch.place = on_paper(PICTURE_LIFT);
        sketch.card(window.center().extend(0.0), right, up, Rect::new(0.0, 0.0, 1.0, 1.0), coat);
        sketch.vertices.iter_mut().for_each(|vertex| vertex.baked = Vec3::splat(GLOSS).extend(0.0));
        sketch
    }

    fn ink(&self, photo: &Photo, content: &Content) -> Sketch {
        let (window, mut sketch) = (self.window(), Sketch::default());
        let ground = Coat::of(self.face.ground());
        if matches!(self.face, Face::Picture(_)) {
            let haze = (1.0 - 3.0 * self.developed).max(0.0);
            if haze > 0.0 {
                sketch.stamp(Stamp::Block, window, ground.faded(haze));
            }
        } else {
            sketch.stamp(Stamp::Block, window, ground);
            let mut clues = window.inflate(-0.004);
            clues.max.y -= 0.016;
            let head = Rect { min: window.min.with_y(clues.max.y), max: window.max };
            match self.face.excuse().map(|key| content.say(key, &[])) {
                Some(words) => {
                    sketch.write_line(&words, head.inflate(-0.003), 0.0, Coat::of([200; 3]));
                }
                None => {
                    let rule = Rect { max: head.max.with_y(head.min.y + 0.0015), ..head };
                    sketch.stamp(Stamp::Block, rule, Coat::of(RED));
                }
            }
            match listed(photo) {
                _ if !self.lists_clues => {}
                text if text.is_empty() => {
                    let words = content.say("photo_blank", &[]);
                    sketch.write_within(&words, clues, 0.03, Coat::of([140; 3]));
                }
                text => sign::draw(&mut sketch, clues, &text, ground),
            }
        }
        let low = -SIZE / 2.0 + vec2(BORDER, 0.005);
        let foot = Rect { min: low, max: vec2(-low.x, low.y + TAKER_HEIGHT) };
        let by = content.say("photo_by", &[("name", &photo.taker)]);
        sketch.write_line(&by, foot, 0.0, Coat::of(PENCIL));
        let (first, area) =
            (sketch.vertices.len(), Rect::new(low.x, foot.max.y, -low.x, window.min.y));
        sketch.write_within(&self.caption, area.inflate(-0.003), 0.036, Coat::of(PEN));
        scrawl(&mut sketch, first);
        let place = on_paper(INK_LIFT);
        for vertex in &mut sketch.vertices {
            (vertex.at, vertex.normal) = (place * vertex.at, place.rotation * vertex.normal);
        }
        sketch
    }
}

/// As many of its clues as can be read on a card.
fn listed(photo: &Photo) -> String {
    let mut text = String::new();
    for clue in &photo.evidence {
        if !text.is_empty() && text.len() + clue.text.len() > FULL_CARD {
            return text + "…";
        }
        text.extend([clue.text.trim(), "\n"]);
    }
    text
}

/// Makes the letters from vertex `first` on lean and wander, as if written by hand.
fn scrawl(sketch: &mut Sketch, first: usize) {
    for (index, letter) in (0..).zip(sketch.vertices[first..].chunks_mut(4)) {
        let (foot, height) = (letter[0].at, letter[3].at.y - letter[0].at.y);
        let (lean, rise) = (0.12 + 0.2 * scatter(index, 1), 0.16 * (scatter(index, 2) - 0.5));
        for corner in letter {
            let from_foot = corner.at - foot;
            corner.at.x += (from_foot.y - height / 2.0) * lean;
            corner.at.y += height * rise + 0.06 * from_foot.x + 0.015 * foot.x;
        }
    }
}

fn pin() -> Sketch {
    // It is turned at eight times its size, as a sketch gives small things few sides.
    let profile = [vec2(0.06, 0.0), vec2(0.024, 0.048), vec2(0.024, 0.112), vec2(0.052, 0.152)];
    let place = Transform::from_translation(knot().with_y(0.0));
    let mut sketch = Sketch::default();
    sketch.lathe(&profile, Coat::of(RED));
    sketch.vertices.iter_mut().for_each(|vertex| vertex.at = place * (vertex.at / 8.0));
    sketch
}
