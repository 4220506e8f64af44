//! The solids that models are made of, each with as few triangles as its size allows.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;

use super::sketch::{Coat, Detail, Sketch, cuts};

/// Light is baked into vertices, so none may be much further than this from the next.
const FACET: f32 = 0.9;
/// A lathe's profile is smooth where the cosine of its bend is above this.
const CREASE: f32 = 0.7;

impl Sketch {
    /// A box with bevelled edges, unless it is too slight for them to show.
    pub fn cuboid(&mut self, middle: Vec3, size: Vec3, coat: Coat) {
        let slight =
            self.detail <= Detail::Far || size.min_element() < 0.045 || size.max_element() < 0.16;
        let bevel = if slight { 0.0 } else { (size.min_element() * 0.14).min(0.03) };
        let stops = (size / 2.0 - bevel).to_array().map(|half| cuts(&[-half, half], self.facet()));
        let count = |axis: usize| stops[axis % 3].len();

        // For each axis and each of its two sides, rows of vertices along the next axis.
        let faces: [[Vec<Vec<u32>>; 2]; 3] = std::array::from_fn(|axis| {
            let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
            [-1.0, 1.0].map(|side| {
                let normal = Vec3::AXES[axis] * side;
                let mut vertex = |a: f32, b: f32| {
                    let at = middle + normal * size / 2.0 + Vec3::AXES[u] * a + Vec3::AXES[v] * b;
                    self.vertex(at, normal, [at.zy(), at.xz(), at.xy()][axis], coat)
                };
                stops[v].iter().map(|b| stops[u].iter().map(|a| vertex(*a, *b)).collect()).collect()
            })
        });
        for rows in faces.iter().flatten().flat_map(|face| face.windows(2)) {
            self.strip(&rows[0], &rows[1]);
        }
        let end = |axis: usize, side: usize| side * (count(axis) - 1);
        for (axis, sides) in (0..3).flat_map(|axis| (0..4).map(move |sides| (axis, sides))) {
            let (next, own, other) = ((axis + 1) % 3, sides % 2, sides / 2);
            let column: Vec<_> = faces[axis][own].iter().map(|row| row[end(next, other)]).collect();
            self.strip(&column, &faces[next][other][end(axis, own)]);
        }
        for corner in 0..8 {
            let side = |axis: usize| corner >> (axis % 3) & 1;
            let last = |axis: usize| end(axis, side(axis));
            self.triangle(
                [0, 1, 2].map(|axis| faces[axis][side(axis)][last(axis + 2)][last(axis + 1)]),
            );
        }
    }

    pub fn rod(&mut self, radius: f32, length: f32, coat: Coat) {
        let half = length / 2.0;
        let bevel = (radius.min(half) * 0.2).min(0.03);
        let profile = if bevel < 0.012 || self.detail <= Detail::Far {
            vec![vec2(radius, -half), vec2(radius, half)]
        } else {
            let (inner, side) = (radius - bevel * 1.2, half - bevel);
            vec![vec2(inner, -half), vec2(radius, -side), vec2(radius, side), vec2(inner, half)]
        };
        self.lathe(&profile, coat);
    }

    pub fn ball(&mut self, radius: f32, coat: Coat) {
        let steps = self.sides(radius) / 2;
        let point = |step| Vec2::from_angle(PI * (step as f32 / steps as f32 - 0.5)) * radius;
        self.revolve(&Vec::from_iter((0..=steps).map(point)), -1.0, coat);
    }

    pub fn ring(&mut self, radius: f32, thickness: f32, coat: Coat) {
        let steps = self.sides(thickness).min(10) - 1;
        let point = |step| {
            Vec2::X * radius + Vec2::from_angle(PI + TAU * step as f32 / steps as f32) * thickness
        };
        self.revolve(&Vec::from_iter((0..=steps).map(point)), -1.0, coat);
    }

    /// Turns `(radius, height)` pairs about Y, and closes any open end.
    pub fn lathe(&mut self, profile: &[Vec2], coat: Coat) {
        let (Some(&first), Some(&last)) = (profile.first(), profile.last()) else { return };
        let mut closed = profile.to_vec();
        if first != last {
            closed.insert(0, first.with_x(0.0));
            closed.push(last.with_x(0.0));
        }
        closed.dedup();
        // A profile written from the top down would otherwise be inside out.
        if closed.windows(2).map(|pair| pair[0].perp_dot(pair[1])).sum::<f32>() < 0.0 {
            closed.reverse();
        }
        self.revolve(&closed, CREASE, coat);
    }

    pub fn pipe(&mut self, through: &[Vec3], radius: f32, coat: Coat) {
        let path = self.rounded(through, radius * 2.0);
        let [first, second, ..] = path[..] else { return };
        let (sides, mut along) = (self.sides(radius), 0.0);
        let mut frame = Quat::from_rotation_arc(Vec3::Y, (second - first).normalize());
        let mut previous = Vec::new();
        for (index, &at) in path.iter().enumerate() {
            let (before, after) =
                (path[index.saturating_sub(1)], *path.get(index + 1).unwrap_or(&at));
            let heading = (at - before).normalize_or_zero() + (after - at).normalize_or_zero();
            let heading = heading.normalize_or(frame * Vec3::Y);
            frame = (Quat::from_rotation_arc(frame * Vec3::Y, heading) * frame).normalize();
            along += at.distance(before);
            let mut hoop = |radius: f32, normal: Vec2| {
                let row = around(sides).map(|(out, angle)| {
                    let normal = frame * (out * normal.x + Vec3::Y * normal.y);
                    self.vertex(
                        at + frame * out * radius,
                        normal,
                        vec2(angle * radius, along),
                        coat,
                    )
                });
                Vec::from_iter(row)
            };
            let row = hoop(radius, Vec2::X);
            if index == 0 || index == path.len() - 1 {
                let cap = hoop(radius, if index == 0 { Vec2::NEG_Y } else { Vec2::Y });
                cap[1..sides].windows(2).for_each(|pair| self.triangle([cap[0], pair[0], pair[1]]));
            }
            self.strip(&previous, &row);
            previous = row;
        }
    }

    fn revolve(&mut self, profile: &[Vec2], crease: f32, coat: Coat) {
        let widest = profile.iter().fold(0.0, |widest, point| point.x.max(widest));
        // A dial or a sign is seen face on, where corners show the most.
        let is_disc = profile.iter().all(|point| (point.y - profile[0].y).abs() < widest / 2.0);
        let sides =
            self.sides(if is_disc && self.detail <= Detail::Far { widest * 3.0 } else { widest });
        let normals: Vec<_> = profile
            .windows(2)
            .map(|pair| -(pair[1] - pair[0]).normalize_or_zero().perp())
            .collect();
        let mut previous = Vec::new();
        for (index, (pair, &own)) in profile.windows(2).zip(&normals).enumerate() {
            let smooth = |other: usize| normals.get(other).filter(|other| other.dot(own) > crease);
            let ends = [smooth(index.wrapping_sub(1)), smooth(index + 1)];
            // A long side stays straight, and leaves the bending to the short bevel next to it.
            let weighted =
                |other: usize| normals[other] * profile[other].distance(profile[other + 1]);
            let start =
                ends[0].map_or(own, |_| (weighted(index) + weighted(index - 1)).normalize_or(own));
            let end =
                ends[1].map_or(own, |_| (weighted(index) + weighted(index + 1)).normalize_or(own));
            let shares = cuts(&[0.0, 1.0], self.facet() / pair[0].distance(pair[1]));
            for (step, share) in shares.into_iter().enumerate().skip(usize::from(ends[0].is_some()))
            {
                let (point, normal) =
                    (pair[0].lerp(pair[1], share), start.lerp(end, share).normalize_or(own));
                let row = Vec::from_iter(around(sides).map(|(out, angle)| {
                    let at = out * point.x + Vec3::Y * point.y;
                    let along =
                        if own.x.abs() < 0.1 { at.xz() } else { vec2(angle * widest, at.y) };
                    self.vertex(at, out * normal.x + Vec3::Y * normal.y, along, coat)
                }));
                if step > 0 {
                    self.strip(&previous, &row);
                }
                previous = row;
            }
        }
    }

    /// A path with each sharp corner cut into a curve that starts up to `reach` before it.
    fn rounded(&self, through: &[Vec3], reach: f32) -> Vec<Vec3> {
        let steps: &[f32] = if self.detail <= Detail::Far && reach < 0.3 {
            &[0.0, 1.0]
        } else {
            &[0.0, 0.33, 0.67, 1.0]
        };
        let mut through = through.to_vec();
        through.dedup();
        let mut path = Vec::from_iter(through.first().copied());
        for bend in through.windows(3) {
            let [from, to] = [bend[0], bend[2]]
                .map(|end| bend[1].move_towards(end, reach.min(bend[1].distance(end) * 0.48)));
            let curve = |t: &f32| from.lerp(bend[1], *t).lerp(bend[1].lerp(to, *t), *t);
            if (bend[1] - from).angle_between(to - bend[1]) < 0.5 {
                path.push(bend[1]);
            } else {
                path.extend(steps.iter().map(curve));
            }
        }
        path.extend(through.last());
        path.dedup_by(|a, b| a.distance(*b) < 1e-4);
        let straights = path.windows(2).flat_map(|pair| {
            let shares = cuts(&[0.0, 1.0], 2.0 * self.facet() / pair[0].distance(pair[1]));
            shares.into_iter().skip(1).map(|share| pair[0].lerp(pair[1], share))
        });
        path.first().copied().into_iter().chain(straights).collect()
    }

    fn facet(&self) -> f32 {
        match self.detail {
            Detail::Distant => 5.0 * FACET,
            Detail::Far => 2.5 * FACET,
            _ => FACET,
        }
    }

    fn sides(&self, radius: f32) -> usize {
        let (density, fewest) = match self.detail {
            Detail::Distant => (5.5, 2.0),
            Detail::Far => (7.5, 2.0),
            Detail::Near => (14.0, 3.0),
            Detail::Close => (21.0, 4.0),
            Detail::InHand => (32.0, 5.0),
        };
        ((radius * self.place.scale.x).sqrt() * density + 1.0).clamp(fewest, 16.0) as usize * 2
    }
}

/// Directions about Y with their angles, the first of them twice so that a pattern can wrap.
fn around(sides: usize) -> impl Iterator<Item = (Vec3, f32)> {
    (0..=sides).map(move |side| {
        let (sin, cos) = ((side % sides) as f32 / sides as f32 * TAU).sin_cos();
        (Vec3::new(-sin, 0.0, -cos), side as f32 / sides as f32 * TAU)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Comes out right only for a closed surface whose triangles all face outward.
    fn volume(draw: impl Fn(&mut Sketch, Coat)) -> f32 {
        let mut sketch = Sketch { place: Transform::from_xyz(3.0, 2.0, 1.0), ..default() };
        draw(&mut sketch, Coat::of([0; 3]));
        let corners =
            sketch.triangles.iter().map(|each| each.map(|i| sketch.vertices[i as usize].at));
        corners.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
    }

    #[test]
    fn every_solid_is_closed_and_faces_outward() {
        let bend = [Vec3::ZERO, Vec3::X * 3.0, Vec3::X * 3.0, vec3(3.0, 3.0, 0.0)];
        let top_down = [vec2(0.0, 3.0), vec2(1.0, 0.0)];
        let cases = [
            (volume(|s, coat| s.cuboid(Vec3::ONE, vec3(2.0, 0.5, 3.0), coat)), 3.0),
            (volume(|s, coat| s.cuboid(Vec3::ONE, vec3(2.0, 0.02, 1.0), coat)), 0.04),
            (volume(|s, coat| s.rod(0.5, 2.0, coat)), PI / 2.0),
            (volume(|s, coat| s.ball(1.0, coat)), PI * 4.0 / 3.0),
            (volume(|s, coat| s.ring(1.0, 0.2, coat)), TAU * PI * 0.04),
            (volume(|s, coat| s.lathe(&top_down, coat)), PI),
            (volume(|s, coat| s.pipe(&bend, 0.2, coat)), PI * 0.04 * 6.0),
        ];
        for (index, (found, exact)) in cases.into_iter().enumerate() {
            assert!((0.85..1.01).contains(&(found / exact)), "case {index}: {found} of {exact}");
        }
    }
}
