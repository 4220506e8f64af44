//! How much of the world a photo takes in.
//!
//! A frame is given by its *reach*: how far right and up its corner is, one metre ahead.

use bevy::prelude::*;
use oddshift_kit::photo::{FIELD_OF_VIEW, MAX_HEIGHT, MAX_WIDTH};

const LARGEST: Vec2 = vec2(MAX_WIDTH as f32, MAX_HEIGHT as f32);
/// Pixels to the metre, one metre ahead. With fewer, a note at arm's length could not be read.
const LEAST_DETAIL: f32 = 340.0;

pub struct Frame {
    pub pixels: UVec2,
    /// From top to bottom, in radians.
    pub field_of_view: f32,
}

fn reach(field_of_view: f32, aspect: f32) -> Vec2 {
    vec2(aspect, 1.0) * (field_of_view / 2.0).tan()
}

/// What the host takes to be in every photo.
fn judged() -> Vec2 {
    reach(FIELD_OF_VIEW.to_radians(), LARGEST.x / LARGEST.y)
}

impl Frame {
    /// All that the host judges, and as much more of this view as leaves writing readable.
    pub fn of(field_of_view: f32, aspect: f32) -> Self {
        let reach = reach(field_of_view, aspect).min(LARGEST / 2.0 / LEAST_DETAIL).max(judged());
        let detail = (LARGEST / 2.0 / reach).min_element();
        let pixels = (reach * 2.0 * detail).ceil().min(LARGEST);
        Self { pixels: pixels.as_uvec2(), field_of_view: 2.0 * (pixels.y / 2.0 / detail).atan() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_window_is_photographed_whole() {
        let frame = Frame::of(70f32.to_radians(), 16.0 / 9.0);
        assert_eq!(frame.pixels.x, 960);
        assert!(frame.pixels.y.abs_diff(540) <= 1);
        assert!((frame.field_of_view.to_degrees() - 70.0).abs() < 0.2);
    }

    #[test]
    fn any_window_and_field_of_view_holds_what_the_host_judges_in_enough_detail() {
        for aspect in [0.0, 0.3, 9.0 / 16.0, 1.0, 4.0 / 3.0, 1.6, 21.0 / 9.0, 32.0 / 9.0, f32::NAN]
        {
            for degrees in 30..=130 {
                let Frame { pixels, field_of_view } =
                    Frame::of((degrees as f32).to_radians(), aspect);
                let size = pixels.as_vec2();
                let taken = reach(field_of_view, size.x / size.y);
                assert!(size.cmple(LARGEST).all(), "{aspect} at {degrees}°: {size}");
                assert!(taken.cmpge(judged() - 1e-4).all(), "{aspect} at {degrees}°: {taken}");
                assert!(size.y / 2.0 / taken.y > LEAST_DETAIL - 0.1, "{aspect} at {degrees}°");
            }
        }
    }
}
