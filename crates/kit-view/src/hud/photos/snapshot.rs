//! A small print of the photo that bears out a line of the closing story.

use bevy::prelude::*;
use oddshift_kit::report::Line;

use crate::{hud::panel::Seen, photo::gallery::Decoded};

/// The share of a picture's height that is kept. What was aimed at is in its middle.
const CROP: f32 = 0.55;

#[derive(PartialEq)]
pub struct Snapshot(Decoded);

impl Snapshot {
    pub const ASPECT: f32 = 4.0 / 3.0;

    /// None if the line has no picture, or it has not come, or it is hidden.
    pub fn of(line: &Line, seen: &Seen) -> Option<Self> {
        seen.gallery.get(seen.client.picture(&line.photo?)?).cloned().map(Self)
    }

    /// Stuck on a little askew, and differently for each `line`.
    pub fn stuck(&self, height: f32, line: usize) -> impl Bundle + use<> {
        let (Decoded { image, pixels }, shape) = (self.0.clone(), vec2(Self::ASPECT, 1.0));
        let tall = (pixels.y * CROP).min(pixels.x / Self::ASPECT);
        let rect = Some(Rect::from_center_size(pixels / 2.0, shape * tall));
        let paper = Node {
            width: px(shape.x * height),
            height: px(height),
            padding: UiRect::all(px(2)),
            flex_shrink: 0.0,
            ..default()
        };
        let picture = (
            Node { width: percent(100), height: percent(100), ..default() },
            ImageNode { rect, ..ImageNode::new(image).with_mode(NodeImageMode::Stretch) },
        );
        (
            paper,
            BackgroundColor(Color::WHITE),
            Outline::new(px(1), px(0), Color::BLACK.with_alpha(0.3)),
            UiTransform::from_rotation(Rot2::degrees([-3.0, 2.0, -1.0, 3.0][line % 4])),
            children![picture],
        )
    }
}
