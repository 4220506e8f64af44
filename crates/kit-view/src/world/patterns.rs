//! The generated textures. Each is grey, and shades whatever colour it is laid on.

use std::f32::consts::TAU;

use bevy::prelude::*;
use oddshift_kit::content::Pattern;
use rayon::prelude::*;

/// In texels.
pub const SIDE: usize = 256;
/// A pattern repeats after this many metres.
pub const SPAN: f32 = 2.0;
/// In the order of their discriminants, which are their layers.
const ALL: [Pattern; 12] = {
    use Pattern::*;
    [Plain, Concrete, Tile, Checker, Brick, Panel, Grate, Tread, Boards, Carpet, Wallpaper, Hazard]
};

pub fn layers() -> Vec<Vec<u8>> {
    let texel = |pattern, index: usize| {
        let at = (Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) + 0.5) / SIDE as f32;
        (shade(pattern, at) * 0.8 * 255.0) as u8
    };
    let layer = |pattern: &Pattern| (0..SIDE * SIDE).map(|index| texel(*pattern, index)).collect();
    ALL.par_iter().map(layer).collect()
}

/// A number from 0 to 1 that depends only on its arguments.
pub fn scatter(first: u32, second: u32) -> f32 {
    let mut bits =
        first.wrapping_mul(0x9e37_79b1) ^ second.wrapping_add(7).wrapping_mul(0x85eb_ca6b);
    bits = (bits ^ bits >> 15).wrapping_mul(0x2c1b_3c6d);
    bits = (bits ^ bits >> 13).wrapping_mul(0x297a_2d39);
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// Smooth noise from -1 to 1, which repeats after so many cells across and down.
fn noise(at: Vec2, across: u32, down: u32) -> f32 {
    let scaled = at * Vec2::new(across as f32, down as f32);
    let (cell, blend) = (scaled.as_uvec2(), scaled.fract().map(|t| t * t * (3.0 - 2.0 * t)));
    let corner = |x, y| scatter((cell.x + x) % across, (cell.y + y) % down + 977 * across);
    let row = |y| corner(0, y).lerp(corner(1, y), blend.x);
    row(0).lerp(row(1), blend.y) * 2.0 - 1.0
}

/// One of the slabs that a pattern is laid in.
struct Slab {
    /// From -1 to 1, and the same all over it.
    tone: f32,
    /// Texels to its nearest edge, across and down.
    edge: Vec2,
    odd: bool,
}

impl Slab {
    /// Each row is moved along by `stagger` of a slab.
    fn at(at: Vec2, across: u32, down: u32, stagger: f32) -> Self {
        let count = Vec2::new(across as f32, down as f32);
        let scaled = at * count + Vec2::X * (at.y * count.y).floor() * stagger;
        let cell = scaled.as_uvec2();
        Self {
            tone: scatter(cell.x % across, cell.y) * 2.0 - 1.0,
            edge: (0.5 - (scaled.fract() - 0.5).abs()) * SIDE as f32 / count,
            odd: (cell.x + cell.y) % 2 == 1,
        }
    }

    /// A dark joint with a worn, lighter lip beside it.
    fn joint(&self, dark: f32) -> f32 {
        match self.edge.min_element() {
            ..1.0 => dark,
            ..2.0 => 1.08,
            _ => 1.0,
        }
    }
}

/// About 1, for a point from 0 to 1 in each direction.
fn shade(pattern: Pattern, at: Vec2) -> f32 {
    let stain = 0.6 * noise(at, 3, 3) + 0.4 * noise(at, 8, 8) + 0.3 * noise(at, 21, 21);
    let grit = noise(at, 128, 128);
    let slab = |across, down, stagger| Slab::at(at, across, down, stagger);
    match pattern {
        Pattern::Plain => 1.0,
        Pattern::Concrete => {
            let pit = if noise(at, 90, 90) > 0.92 { 0.78 } else { 1.0 };
            (1.0 + 0.14 * stain + 0.05 * grit) * pit * slab(1, 1, 0.0).joint(0.55)
        }
        Pattern::Tile => {
            let tile = slab(8, 8, 0.0);
            (1.0 + 0.07 * tile.tone + 0.07 * stain) * tile.joint(0.52)
        }
        Pattern::Checker => {
            let tile = slab(4, 4, 0.0);
            let tone = if tile.odd { 0.42 } else { 1.05 };
            tone * (1.0 + 0.05 * tile.tone + 0.09 * stain + 0.03 * grit) * tile.joint(0.7)
        }
        Pattern::Brick => {
            let brick = slab(5, 12, 0.5);
            (0.98 + 0.13 * brick.tone + 0.08 * stain + 0.05 * grit) * brick.joint(0.5)
        }
        Pattern::Panel => {
            let panel = slab(2, 1, 0.0);
            let rivet = Vec2::new(panel.edge.x - 7.0, panel.edge.y % 32.0 - 16.0).length();
            let streak = 0.04 * noise(at, 40, 2) + 0.06 * stain;
            let head = if rivet < 1.7 { 0.55 } else { 1.0 };
            (1.0 + 0.05 * panel.tone + streak) * panel.joint(0.38) * head
        }
        Pattern::Grate => {
            let (bar, frame) = (slab(32, 16, 0.0).edge, slab(2, 2, 0.0));
            let metal = bar.min_element() < 2.0 || frame.edge.min_element() < 5.0;
            (if metal { 1.05 } else { 0.22 }) * (1.0 + 0.1 * stain) * frame.joint(0.3)
        }
        Pattern::Tread => {
            let within = (at * 16.0).fract() - 0.5;
            let slant = if slab(16, 16, 0.0).odd { Vec2::ONE } else { Vec2::new(1.0, -1.0) };
            let lug =
                |at: Vec2| Vec2::new(at.dot(slant) / 0.62, at.perp_dot(slant) / 0.17).length();
            let relief = match (lug(within) < 1.0, lug(within - Vec2::Y * 0.1) < 1.0) {
                (true, _) => 1.2,
                (false, true) => 0.6,
                (false, false) => 0.9,
            };
            relief * (1.0 + 0.12 * stain) * slab(1, 1, 0.0).joint(0.45)
        }
        Pattern::Boards => {
            let board = slab(1, 12, 5.0 / 12.0);
            (0.98 + 0.14 * board.tone + 0.1 * noise(at, 5, 128)) * board.joint(0.45)
        }
        Pattern::Carpet => {
            let odd = slab(4, 4, 0.0).odd;
            let pile = if odd { noise(at, 128, 24) - 0.6 } else { noise(at, 24, 128) + 0.6 };
            1.0 + 0.08 * pile + 0.08 * grit + 0.07 * stain
        }
        Pattern::Wallpaper => {
            let wave = (at.x * TAU * 8.0).cos();
            let diamond = slab(8, 8, 0.0).edge.element_sum() > 27.0;
            (if wave > 0.5 || diamond { 0.82 } else { 1.02 }) + 0.05 * stain
        }
        Pattern::Hazard => {
            let stripe = (((at.x + at.y) * TAU * 8.0).sin() * 4.0 + 0.5).clamp(0.0, 1.0);
            0.035_f32.lerp(1.0, stripe) * (1.0 + 0.12 * stain)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_pattern_has_a_picture_of_its_own_in_its_own_layer() {
        let layers = layers();
        for (index, pattern) in ALL.into_iter().enumerate() {
            assert_eq!(pattern as usize, index);
            assert!(!layers[..index].contains(&layers[index]), "{pattern:?}");
        }
    }

    #[test]
    fn noise_meets_itself_at_the_seam() {
        let (left, right) = (noise(Vec2::new(0.0, 0.3), 8, 5), noise(Vec2::new(0.9999, 0.3), 8, 5));
        assert!((left - right).abs() < 0.01);
    }
}
