//! Lays text out on a sign of any size, from a note to a blackboard.

use bevy::prelude::*;

use super::{
    lettering::{Stamp, width, wrap},
    patterns::scatter,
    screens::share,
    sketch::{Coat, Sketch},
};

const INK: [u8; 3] = [18, 20, 28];
const CHALK: [u8; 3] = [250, 250, 240];
/// A ground with less linear brightness than this is written on in chalk.
const DARK: f32 = 0.16;
/// The height of a line of the heading, and of the gap under it, in lines of the body.
const HEADING: f32 = 1.2;
const GAP: f32 = 0.45;
/// Text shrinks to this share of its best size to keep its lines whole, as a sum should be.
const WHOLE: f32 = 0.72;

#[derive(Default)]
struct Layout {
    heading: Vec<String>,
    body: Vec<String>,
    /// Of a line of the body, in metres.
    height: f32,
}

impl Layout {
    /// The largest that fits.
    fn of(text: &str, size: Vec2) -> Self {
        let (heading, body) = text.split_once('\n').unwrap_or((text, ""));
        let tallest = size.y * if body.is_empty() { 0.7 } else { 0.22 };
        let heights = std::iter::successors(Some(tallest), |height| Some(height * 0.95)).take(90);
        let attempts = heights.map(|height| Self {
            heading: wrap(heading, size.x / height / HEADING),
            body: wrap(body, size.x / height),
            height,
        });
        let mut fitting = attempts.filter(|layout| layout.size().cmple(size).all());
        let Some(best) = fitting.next() else { return default() };
        let is_whole = |it: &Self| it.heading.len() + it.body.len() <= text.lines().count();
        if is_whole(&best) {
            return best;
        }
        fitting.take_while(|it| it.height >= best.height * WHOLE).find(is_whole).unwrap_or(best)
    }

    fn size(&self) -> Vec2 {
        let gap = if self.body.is_empty() { 0.0 } else { GAP };
        let lines = self.heading.len() as f32 * HEADING + gap + self.body.len() as f32;
        vec2(widest(&self.body).max(widest(&self.heading) * HEADING), lines) * self.height
    }
}

fn widest(lines: &[String]) -> f32 {
    lines.iter().map(|line| width(line)).fold(0.0, f32::max)
}

fn is_dark(ground: Coat) -> bool {
    LinearRgba::from_vec4(ground.colour).luminance() < DARK
}

/// The first line is a heading. If it is the only one, it fills the sign.
pub fn draw(sketch: &mut Sketch, area: Rect, text: &str, ground: Coat) {
    let pen = Coat { shine: ground.shine, ..Coat::of(if is_dark(ground) { CHALK } else { INK }) };
    let area = share(area, [0.05, 0.05, 0.95, 0.95]);
    let layout = Layout::of(text.trim(), area.size());
    let (size, first) = (layout.size(), sketch.vertices.len());
    let Layout { heading, body, height } = layout;

    let spare = (area.height() - size.y) * if body.is_empty() { 0.5 } else { 0.3 };
    let (top, tall) = (area.max.y - spare, heading.len() as f32 * height * HEADING);
    sketch.write_centred(&heading, vec2(area.center().x, top - tall / 2.0), height * HEADING, pen);
    if !body.is_empty() {
        let under = vec2(area.center().x, top - tall - height * GAP * 0.35);
        sketch.stamp(Stamp::Block, Rect::from_center_size(under, vec2(size.x, height * 0.05)), pen);
    }
    let left = area.center().x - widest(&body) * height / 2.0;
    for (row, line) in body.iter().enumerate() {
        sketch.write(line, vec2(left, top - tall - (GAP + row as f32 + 0.5) * height), height, pen);
    }
    if is_dark(ground) {
        roughen(sketch, first, height);
    }
}

/// Chalk is put on by hand: no two strokes are as white, or quite upright.
fn roughen(sketch: &mut Sketch, first: usize, height: f32) {
    for (index, vertex) in (0..).zip(&mut sketch.vertices[first..]) {
        vertex.at +=
            (vec2(scatter(index, 1), scatter(index / 4, 2)) - 0.5).extend(0.0) * height * 0.05;
        vertex.coat = vertex.coat.faded(0.6 + 0.4 * scatter(index, 3));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SUM: &str = "Balance it\n2 H₂ + O₂ → ? H₂O\nPut the number on the desk by the window";

    #[test]
    fn every_word_fits_on_a_note_and_on_a_blackboard() {
        for size in [vec2(0.21, 0.3), vec2(0.3, 0.1), vec2(4.0, 1.3)] {
            let layout = Layout::of(SUM, size);
            assert!(layout.size().cmple(size).all());
            assert!((layout.size() / size).max_element() > 0.7, "{size} is left half empty");
            assert_eq!([layout.heading, layout.body].concat().join(" "), SUM.replace('\n', " "));
        }
    }

    #[test]
    fn a_single_line_is_large_and_in_the_middle() {
        let (mut sketch, area) = (Sketch::default(), Rect::new(-1.0, -0.5, 1.0, 0.5));
        draw(&mut sketch, area, "1066", Coat::of([240; 3]));
        let bounds = sketch.bounds(0).unwrap();
        assert!((bounds.min + bounds.max).length() < 0.1 && bounds.max.y > 0.2);
    }

    #[test]
    fn a_dark_sign_is_chalked_and_a_light_one_is_inked() {
        for (ground, is_pale) in [([40, 70, 55], true), ([235, 225, 200], false)] {
            let mut sketch = Sketch::default();
            draw(&mut sketch, Rect::new(0.0, 0.0, 1.0, 1.0), SUM, Coat::of(ground));
            assert_eq!(sketch.vertices[0].coat.colour.x > 0.5, is_pale);
        }
    }
}
