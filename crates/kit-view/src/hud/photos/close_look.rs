//! A photo that fills the screen, with its caption and the clues that it is evidence of.

use bevy::prelude::*;
use oddshift_kit::photo::Photo;

use super::hints::Keys;
use crate::{
    hud::{
        panel::{Panel, Seen},
        style::*,
    },
    photo::{Photography, face::Face},
};

const PEN: Color = Color::srgb_u8(22, 36, 104);
const PENCIL: Color = Color::srgb_u8(92, 92, 98);
/// The most that the picture takes of the window's width and height, in percent.
const ROOM: Vec2 = vec2(69.0, 74.0);
const NOTES_WIDTH: f32 = 24.0;
/// So many bytes of clues can be written out beside a picture, and in place of one at full size.
const FULL_NOTES: usize = 330;
const FULL_CARD: f32 = 220.0;

#[derive(PartialEq)]
pub struct Sheet {
    face: Face,
    caption: String,
    taker: String,
    /// The name of each thing that could be read, and its writing.
    clues: Vec<(String, String)>,
    /// None while a caption is written, as the keys then type.
    keys: Option<Keys>,
    refusal: Option<String>,
    /// The window's width over its height.
    shape: f32,
}

/// The picture, and its size in pixels.
#[derive(Component)]
pub struct Magnifiable(Vec2);

impl Panel for Sheet {
    fn read(seen: &Seen) -> Option<Self> {
        let Seen { client, scene, photography, .. } = *seen;
        let close = photography.close_look?;
        let photo = scene.get::<Photo>(close.photo)?;
        let face = Face::of(close.photo, client, seen.gallery);
        let clues = photo.evidence.iter().map(|it| (scene.name(it.thing).into(), it.text.clone()));
        Some(Self {
            caption: face.caption(close.photo, client).into(),
            taker: photo.taker.clone(),
            clues: clues.collect(),
            keys: (!close.is_written_on).then(|| Keys::read(seen)),
            refusal: photography.refusal().map(|why| scene.refusal_words(why)),
            face,
            shape: seen.shape,
        })
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        // The foot of the window is left to the captions of sounds and speech.
        let backdrop = Node {
            width: vw(100),
            height: vh(100),
            padding: UiRect::bottom(px(44)),
            justify_content: JustifyContent::Center,
            ..row(0.0)
        };
        let side = Node {
            width: vw(NOTES_WIDTH),
            max_width: px(300),
            max_height: vh(ROOM.y + 12.0),
            justify_content: JustifyContent::SpaceBetween,
            ..column(8.0)
        };
        ui.spawn((backdrop, BackgroundColor(INK))).with_children(|ui| {
            ui.spawn(Node { align_items: AlignItems::Stretch, ..row(16.0) }).with_children(|ui| {
                self.print(ui);
                ui.spawn(side).with_children(|ui| {
                    self.notes(ui);
                    ui.spawn(Node { flex_shrink: 0.0, ..column(5.0) }).with_children(|ui| {
                        self.refusal.iter().for_each(|why| _ = ui.spawn(bold(why, 14.0, RED)));
                        self.keys.iter().for_each(|keys| keys.draw(ui));
                    });
                });
            });
        });
    }
}

impl Sheet {
    fn print(&self, ui: &mut ChildSpawnerCommands) {
        let pixels = if let Face::Picture(it) = &self.face { it.pixels } else { vec2(16.0, 10.0) };
        // A picture of any shape gets paper of an ordinary one.
        let aspect = (pixels.x / pixels.y).clamp(1.0, 2.1);
        let height = ROOM.y.min(ROOM.x * self.shape / aspect);
        let wide = Node { width: vh(height * aspect), ..default() };
        let window = Node { height: vh(height), overflow: Overflow::clip(), ..wide.clone() };
        let paper = Node {
            padding: UiRect::all(px(12)).with_bottom(px(4)),
            border_radius: BorderRadius::all(px(3)),
            ..column(2.0)
        };
        ui.spawn((paper, BackgroundColor(PAPER))).with_children(|ui| {
            if let Face::Picture(picture) = &self.face {
                let image = ImageNode::new(picture.image.clone()).with_mode(NodeImageMode::Stretch);
                ui.spawn((window, image, Magnifiable(pixels)));
            } else {
                self.card(ui, window);
            }
            let foot = Node {
                height: px(50),
                align_items: AlignItems::Center,
                column_gap: px(12),
                overflow: Overflow::clip(),
                ..wide
            };
            let size = if self.caption.chars().count() > 36 { 16.0 } else { 24.0 };
            let by = text(say("photo_by").with("name", &self.taker), 13.0, PENCIL);
            let caption = Node { min_width: px(0), flex_grow: 1.0, ..default() };
            ui.spawn((
                foot,
                children![
                    (slanted(&self.caption, size, PEN), breakable(), caption),
                    (by, TextLayout::no_wrap(), Node { flex_shrink: 0.0, ..default() }),
                ],
            ));
        });
    }

    /// The clues, where there is no picture to see.
    fn card(&self, ui: &mut ChildSpawnerCommands, window: Node) {
        let [red, green, blue] = self.face.ground();
        let (ink, faint) = if self.face == Face::Card { (INK, PENCIL) } else { (PAPER, DIM) };
        let bytes: usize = self.clues.iter().map(|(name, text)| name.len() + text.len() + 30).sum();
        let size = (24.0 * (FULL_CARD / bytes as f32).sqrt()).clamp(9.0, 24.0).round();
        let node = Node {
            padding: UiRect::all(px(14)),
            flex_wrap: FlexWrap::Wrap,
            align_content: AlignContent::Center,
            justify_content: JustifyContent::Center,
            column_gap: px(size * 1.5),
            row_gap: px(size * 0.6),
            ..window
        };
        ui.spawn((node, BackgroundColor(Color::srgb_u8(red, green, blue)))).with_children(|ui| {
            let line = || (centred(), Node { width: percent(100), ..default() });
            if let Some(excuse) = self.face.excuse() {
                ui.spawn((bold(say(excuse).in_capitals(), 14.0, faint), line()));
            }
            if self.clues.is_empty() {
                ui.spawn((text(say("photo_blank"), 20.0, faint), line()));
            }
            for (name, writing) in &self.clues {
                let name = bold(name.to_uppercase(), (size * 0.6).max(9.0).round(), faint);
                let writing = (text(writing, size, ink), wrapped(size * 22.0));
                ui.spawn((column(2.0), children![name, writing]));
            }
        });
    }

    /// What it is evidence of.
    fn notes(&self, ui: &mut ChildSpawnerCommands) {
        let node = Node { min_height: px(0), overflow: Overflow::clip(), ..column(5.0) };
        let is_picture = matches!(self.face, Face::Picture(_));
        ui.spawn(node).with_children(|ui| {
            ui.spawn(bold(say("photo_evidence").in_capitals(), 11.0, DIM));
            if self.clues.is_empty() {
                ui.spawn(text(say("photo_blank"), 13.0, PAPER));
            }
            let mut written = 0;
            for (name, writing) in &self.clues {
                ui.spawn(bold(name, 14.0, YELLOW));
                if is_picture && (written == 0 || written + writing.len() < FULL_NOTES) {
                    ui.spawn(text(writing, 13.0, PAPER));
                }
                written += writing.len();
            }
        });
    }
}

/// The pointer moves too often to draw the whole sheet again for.
pub fn magnify(photography: Res<Photography>, picture: Single<(&Magnifiable, &mut ImageNode)>) {
    let (Magnifiable(pixels), mut image) = picture.into_inner();
    let part = photography.close_look.map(|close| close.part());
    image.rect = part.map(|Rect { min, max }| Rect { min: min * pixels, max: max * pixels });
}
