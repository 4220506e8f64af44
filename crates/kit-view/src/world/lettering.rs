//! Flat marks drawn from one atlas: text, and the blocks, discs and puffs that go with it.

use std::{collections::HashMap, sync::LazyLock};

use ab_glyph::{Font, FontRef, ScaleFont};
use bevy::prelude::*;

use super::sketch::{Coat, Sketch};

/// In texels.
pub const SIDE: usize = 2048;
/// The height of a line of text, in texels.
const LINE: f32 = 88.0;
/// Keeps neighbours apart in the smaller mipmaps.
const GAP: usize = 12;
/// The side of each stamp's square. They fill the start of the first row.
const STAMP: usize = 128;
const RANGES: [(char, char); 9] = [
    (' ', '~'),
    ('\u{a0}', 'ž'),
    ('Ά', 'ώ'),
    ('Ѐ', 'џ'),
    ('⅓', '⅞'),
    ('‐', '…'),
    ('⁰', '₎'),
    ('←', '↙'),
    ('▲', '◆'),
];
const SYMBOLS: &str = "€′″∠∆∑∴⇌⇒✂♪♫♠♣♦Ґґ−≈≠≤≥√∞●○■□★☆☎☕☠☢☣☺♥♻⚙⚠⚡✓✔✕✖✗✚❄➔⟲⟳↺↻\u{fffd}";

static ATLAS: LazyLock<Atlas> = LazyLock::new(Atlas::new);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stamp {
    Block,
    Disc,
    /// Fades to nothing at its edge.
    Puff,
}

struct Atlas {
    texels: Vec<u8>,
    glyphs: HashMap<char, Glyph>,
}

/// Lengths are in lines, from a pen that is level with the middle of a capital.
#[derive(Clone, Copy, Default)]
struct Glyph {
    advance: f32,
    shape: Rect,
    uv: Rect,
}

impl Atlas {
    fn new() -> Self {
        let font = FontRef::try_from_slice(dejavu::sans_condensed::bold()).expect("a sound font");
        let font = font.as_scaled(LINE);
        let outline = |letter| font.outline_glyph(font.scaled_glyph(letter));
        let middle = outline('H').map_or(0.0, |capital| capital.px_bounds().height() / 2.0);
        let mut atlas = Self { texels: vec![0; SIDE * SIDE], glyphs: default() };
        atlas.stamps();

        let (mut x, mut y, mut row) = (GAP, STAMP + GAP, 0);
        let letters = RANGES.into_iter().flat_map(|(from, to)| from..=to).chain(SYMBOLS.chars());
        let mut letters = Vec::from_iter(letters.filter(|letter| font.glyph_id(*letter).0 != 0));
        // Rows of one height waste the least room.
        letters
            .sort_by_cached_key(|letter| outline(*letter).map(|it| it.px_bounds().height() as u32));
        for letter in letters {
            let mut glyph =
                Glyph { advance: font.h_advance(font.glyph_id(letter)) / LINE, ..default() };
            if let Some(outline) = outline(letter) {
                let ab_glyph::Rect { min, max } = outline.px_bounds();
                let size = Vec2::new(max.x - min.x, max.y - min.y);
                if x + size.x as usize + GAP > SIDE {
                    (x, y, row) = (GAP, y + row + GAP, 0);
                }
                outline.draw(|across, down, cover| {
                    atlas.texels[(y + down as usize) * SIDE + x + across as usize] =
                        (cover * 255.0) as u8;
                });
                let (corner, rim) = (Vec2::new(x as f32, y as f32), GAP as f32 / 3.0);
                let shape = Rect::new(min.x, -min.y - middle, max.x, -max.y - middle);
                glyph.shape = scaled(shape.inflate(rim), 1.0 / LINE);
                glyph.uv = scaled(
                    Rect::from_corners(corner, corner + size).inflate(rim),
                    1.0 / SIDE as f32,
                );
                (x, row) = (x + size.x as usize + GAP, row.max(size.y as usize));
            }
            atlas.glyphs.insert(letter, glyph);
        }
        atlas
    }

    fn stamps(&mut self) {
        for (x, y) in (0..STAMP).flat_map(|x| (0..STAMP).map(move |y| (x, y))) {
            let out = (Vec2::new(x as f32, y as f32) / STAMP as f32 * 2.0 - 1.0).length() / 0.9;
            let covers = [1.0, (1.0 - out) * 50.0, (1.0 - out * out).max(0.0).powi(2)];
            for (stamp, cover) in covers.into_iter().enumerate() {
                self.texels[y * SIDE + 2 * stamp * STAMP + x] = (cover * 255.0) as u8;
            }
        }
    }

    fn glyph(&self, letter: char) -> Glyph {
        self.glyphs.get(&letter).or(self.glyphs.get(&'\u{fffd}')).copied().unwrap_or_default()
    }
}

fn scaled(rect: Rect, by: f32) -> Rect {
    Rect { min: rect.min * by, max: rect.max * by }
}

impl Stamp {
    pub fn uv(self) -> Rect {
        let middle = Vec2::new(2.0 * self as u8 as f32 + 0.5, 0.5);
        let side = if self == Self::Block { 0.0 } else { 0.94 };
        scaled(Rect::from_center_size(middle, Vec2::splat(side)), STAMP as f32 / SIDE as f32)
    }
}

pub fn atlas() -> Vec<u8> {
    ATLAS.texels.clone()
}

/// How wide one line is when it is 1 high.
pub fn width(line: &str) -> f32 {
    line.chars().map(|letter| ATLAS.glyph(letter).advance).sum()
}

/// Breaks `text` into lines no wider than `room` line heights. A longer word keeps a line to itself.
pub fn wrap(text: &str, room: f32) -> Vec<String> {
    let mut lines = Vec::new();
    for paragraph in text.lines() {
        let mut line = String::new();
        for word in paragraph.split_ascii_whitespace() {
            if !line.is_empty() && width(&line) + width(" ") + width(word) > room {
                lines.push(std::mem::take(&mut line));
            }
            line.extend([if line.is_empty() { "" } else { " " }, word]);
        }
        lines.push(line);
    }
    lines
}

/// The lines and the line height, up to `tallest`, at which `text` best fills `size`.
pub fn fit(text: &str, size: Vec2, tallest: f32) -> (Vec<String>, f32) {
    let heights = std::iter::successors(Some(tallest), |height| Some(height * 0.94)).take(64);
    let mut attempts = heights.map(|height| (wrap(text, size.x / height), height));
    let fits = |(lines, height): &(Vec<String>, f32)| {
        lines.len() as f32 * height <= size.y
            && lines.iter().all(|line| width(line) * height <= size.x)
    };
    attempts.find(fits).unwrap_or_default()
}

/// Marks lie in the XY plane and face +Z. Later ones cover earlier ones.
impl Sketch {
    pub fn stamp(&mut self, stamp: Stamp, area: Rect, coat: Coat) {
        self.mark(area, stamp.uv(), coat);
    }

    /// One line, from the middle of its left end.
    pub fn write(&mut self, line: &str, mut pen: Vec2, height: f32, coat: Coat) {
        for glyph in line.chars().map(|letter| ATLAS.glyph(letter)) {
            if !glyph.shape.is_empty() {
                let Rect { min, max } = scaled(glyph.shape, height);
                self.mark(Rect { min: min + pen, max: max + pen }, glyph.uv, coat);
            }
            pen.x += glyph.advance * height;
        }
    }

    pub fn write_centred(
        &mut self,
        lines: &[impl AsRef<str>],
        middle: Vec2,
        height: f32,
        coat: Coat,
    ) {
        for (row, line) in lines.iter().map(AsRef::as_ref).enumerate() {
            let offset = Vec2::new(-width(line), (lines.len() - 1) as f32 - 2.0 * row as f32);
            self.write(line, middle + offset * height / 2.0, height, coat);
        }
    }

    /// Centred in `area`, and wrapped and shrunk to fit it.
    pub fn write_within(&mut self, text: &str, area: Rect, tallest: f32, coat: Coat) {
        let (lines, height) = fit(text, area.size(), tallest);
        self.write_centred(&lines, area.center(), height, coat);
    }

    /// One line, shrunk to fit `area`. `align` runs from 0 at its left to 1 at its right.
    pub fn write_line(&mut self, line: &str, area: Rect, align: f32, coat: Coat) {
        let height = area.height().min(area.width() / width(line));
        let left = area.min.x + (area.width() - width(line) * height) * align;
        self.write(line, vec2(left, area.center().y), height, coat);
    }

    /// A border just inside `area`.
    pub fn frame(&mut self, area: Rect, thickness: f32, coat: Coat) {
        let (Rect { min, max }, inner) = (area, area.inflate(-thickness));
        for edge in [
            Rect::new(min.x, min.y, max.x, inner.min.y),
            Rect::new(min.x, inner.max.y, max.x, max.y),
            Rect::new(min.x, inner.min.y, inner.min.x, inner.max.y),
            Rect::new(inner.max.x, inner.min.y, max.x, inner.max.y),
        ] {
            self.stamp(Stamp::Block, edge, coat);
        }
    }

    fn mark(&mut self, area: Rect, uv: Rect, coat: Coat) {
        let across = Vec3::X * area.half_size().x;
        self.card(area.center().extend(0.0), across, Vec3::Y * area.half_size().y, uv, coat);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn schoolwork_has_glyphs_in_three_alphabets() {
        for letter in "éÅłßñ→↑⇌₂₉²³⁴⁻ⁿ−×÷√°½πΩάЖяё☢".chars()
        {
            assert!(!ATLAS.glyphs[&letter].shape.is_empty(), "{letter}");
        }
    }

    #[test]
    fn an_unknown_letter_shows_as_a_replacement() {
        assert_eq!(width("語"), width("\u{fffd}"));
        assert!(width("語") > 0.0);
    }

    #[test]
    fn fitted_text_keeps_every_word_and_stays_inside() {
        let (text, size) = ("Purge the Waste Store before the heat climbs", Vec2::new(1.0, 0.5));
        let (lines, height) = fit(text, size, 0.4);
        assert_eq!(lines.join(" "), text);
        assert!(lines.len() > 1 && lines.len() as f32 * height <= size.y);
        assert!(lines.iter().all(|line| width(line) * height <= size.x));
    }
}
