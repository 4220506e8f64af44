//! Sketches a mesh that came from a file, with fewer triangles the further off it is to be seen.

use bevy::{platform::collections::HashMap, prelude::*};

use super::sketch::{Coat, Detail, Sketch};

impl Sketch {
    /// Each three `corners` are a triangle, and each is a place, a normal and a linear colour.
    pub fn imported(&mut self, corners: impl Iterator<Item = (Vec3, Vec3, Vec3)>, coat: Coat) {
        // Corners in one cell become one. It is in metres, and under two pixels wide on Low.
        let (cell, ways) = match self.detail {
            Detail::Distant => (0.05, 1.5),
            Detail::Far => (0.022, 2.0),
            _ => (0.0002, 64.0),
        };
        let cell = cell / self.place.scale.max_element();
        let (mut places, mut vertices) = (HashMap::new(), HashMap::new());
        let indices = Vec::from_iter(corners.map(|(at, normal, colour)| {
            let rounded = |value: Vec3| value.round().as_ivec3();
            let spot = rounded(at / cell);
            let at: Vec3 = *places.entry(spot).or_insert(at);
            let alike = (spot, rounded(normal * ways), rounded(colour.map(f32::sqrt) * 8.0 * ways));
            *vertices.entry(alike).or_insert_with(|| {
                let coat = Coat { colour: coat.colour * colour.extend(1.0), ..coat };
                let along = [at.zy(), at.xz(), at.xy()][normal.abs().max_position()];
                self.vertex(at, normal, along * self.place.scale.x, coat)
            })
        }));
        indices.as_chunks::<3>().0.iter().for_each(|triangle| self.triangle(*triangle));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fine_ball_keeps_its_triangles_near_by_and_only_its_size_from_afar() {
        let ball = Sphere::new(0.2).mesh().uv(96, 48).with_duplicated_vertices();
        let points = ball.attribute(Mesh::ATTRIBUTE_POSITION).unwrap().as_float3().unwrap();
        let [near, distant] = [Detail::Near, Detail::Distant].map(|detail| {
            let mut sketch = Sketch { detail, ..default() };
            let corner = |at: &[f32; 3]| (Vec3::from(*at), Vec3::from(*at) / 0.2, Vec3::ONE);
            sketch.imported(points.iter().map(corner), Coat::of([255; 3]));
            sketch
        });
        assert_eq!(near.triangles.len(), points.len() / 3);
        assert!(near.vertices.len() < points.len() / 5, "corners are shared");
        assert!(distant.triangles.len() < near.triangles.len() / 8);
        assert!(distant.bounds(0).unwrap().max.min_element() > 0.17);
    }
}
