//! A glTF file's texture, which becomes colours at vertices.

use bevy::prelude::*;

use super::import::Vertex;

pub(super) const MAX_SIDE: u32 = 2048;
/// The most pieces that a triangle's edge is cut into.
const MOST_STEPS: usize = 32;

pub(super) struct Texture {
    size: UVec2,
    /// sRGB, row by row.
    pub pixels: Vec<[u8; 3]>,
}

/// The corners of a triangle's `steps`² pieces, each as its shares of the three corners.
fn pieces(steps: usize) -> impl Iterator<Item = Vec3> {
    let cells = (0..steps).flat_map(move |b| (0..steps - b).map(move |c| (b, c)));
    let corners = cells.flat_map(move |(b, c)| {
        let both = [(b, c), (b + 1, c), (b, c + 1), (b + 1, c), (b + 1, c + 1), (b, c + 1)];
        both.into_iter().take(if b + c + 1 < steps { 6 } else { 3 })
    });
    corners.map(move |(b, c)| vec3((steps - b - c) as f32, b as f32, c as f32) / steps as f32)
}

impl Texture {
    pub(super) fn decode(bytes: &[u8]) -> Option<Self> {
        let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().ok()?;
        let size = Some(UVec2::from(reader.info().size()))
            .filter(|size| size.max_element() <= MAX_SIDE)?;
        let mut data = vec![0; reader.output_buffer_size()?];
        let samples = reader.next_frame(&mut data).ok()?.color_type.samples();
        let rgb =
            |pixel: &[u8]| if samples < 3 { [pixel[0]; 3] } else { [pixel[0], pixel[1], pixel[2]] };
        Some(Self { size, pixels: data.chunks_exact(samples).map(rgb).collect() })
    }

    /// Colours triangles, whose corners come with their places on it. If it has detail between their
    /// corners, all are cut alike into as many as there is `room` for.
    pub(super) fn paint(&self, corners: &[(Vertex, Vec2)], room: usize) -> Vec<Vertex> {
        let triangles = corners.as_chunks::<3>().0;
        let colour = |[a, b, c]: &[(Vertex, Vec2); 3], shares: Vec3| {
            self.at(a.1 * shares.x + b.1 * shares.y + c.1 * shares.z)
        };
        let has_detail = |triangle: &[(Vertex, Vec2); 3]| {
            let [a, b, c] = Vec3::AXES.map(|corner| colour(triangle, corner));
            pieces(5)
                .any(|at| !colour(triangle, at).abs_diff_eq(Mat3::from_cols(a, b, c) * at, 0.1))
        };
        let steps = (room / triangles.len().max(1)).isqrt().clamp(1, MOST_STEPS);
        let steps = if steps > 1 && triangles.iter().any(has_detail) { steps } else { 1 };
        let mut painted = Vec::new();
        for triangle @ [(a, _), (b, _), (c, _)] in triangles {
            painted.extend(pieces(steps).map(|shares| Vertex {
                at: Mat3::from_cols(a.at, b.at, c.at) * shares,
                normal: Mat3::from_cols(a.normal, b.normal, c.normal) * shares,
                colour: Mat3::from_cols(a.colour, b.colour, c.colour)
                    * shares
                    * colour(triangle, shares),
            }));
        }
        painted
    }

    /// Linear. Beyond its edges it repeats.
    fn at(&self, uv: Vec2) -> Vec3 {
        let within = Vec2::select(uv.cmpeq(Vec2::ONE), uv, uv.rem_euclid(Vec2::ONE));
        let pixel = (within * self.size.as_vec2()).as_uvec2().min(self.size - 1);
        let srgb = self.pixels[(pixel.y * self.size.x + pixel.x) as usize];
        LinearRgba::from(Srgba::from_u8_array_no_alpha(srgb)).to_vec3()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stripe_between_the_corners_shows_and_a_patch_of_one_colour_costs_nothing() {
        let striped = Texture { size: uvec2(3, 1), pixels: vec![[0; 3], [255; 3], [0; 3]] };
        let painted = |width: f32| {
            let corner = |at: Vec2| {
                (Vertex { at: at.extend(0.0), normal: Vec3::Z, colour: Vec3::ONE }, at * width)
            };
            striped.paint(&[Vec2::ZERO, Vec2::X, Vec2::Y].map(corner), 100)
        };
        assert_eq!([painted(0.3).len(), painted(0.99).len()], [3, 300]);
        let is_white = |corner: &Vertex| corner.colour.x > 0.9;
        assert!(painted(0.99).iter().all(|it| is_white(it) == (0.35..0.65).contains(&it.at.x)));
    }
}
