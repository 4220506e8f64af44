//! Photos over the picture: the keys that work on one, the close look, and those of the closing story.

mod close_look;
mod hints;
mod snapshot;

use bevy::prelude::*;
use oddshift_kit::client::Print;

pub use self::{
    hints::{Hints, tips},
    snapshot::Snapshot,
};
use super::{
    Phase,
    panel::{Sources, refresh, slot},
    style::*,
};
use crate::photo::gallery::{Gallery, Size};

pub fn plugin(app: &mut App) {
    let panels = (refresh::<Hints>, (refresh::<close_look::Sheet>, close_look::magnify).chain());
    app.add_systems(Startup, rehearse)
        .add_systems(PostUpdate, panels.in_set(Phase::Draw))
        .add_systems(PostUpdate, want_pictures.in_set(Phase::Note));
}

/// A letter's first use at a size copies a megabyte of glyphs, which the first photo in hand must not cost.
fn rehearse(mut commands: Commands) {
    let words = || String::from_iter(' '..='~');
    let unseen = (Node { position_type: PositionType::Absolute, ..default() }, Visibility::Hidden);
    commands.spawn(unseen).with_children(|ui| {
        [11.0, 12.0, 13.0].into_iter().for_each(|size| _ = ui.spawn(text(words(), size, PAPER)));
        [11.0, 15.0].into_iter().for_each(|size| _ = ui.spawn(bold(words(), size, PAPER)));
        ui.spawn(icon(Icon::Image, 16.0, PAPER));
    });
}

/// It covers all of the HUD that is laid out before it.
pub fn close_look() -> impl Bundle {
    (whole_window(), children![slot::<close_look::Sheet>()])
}

fn want_pictures(mut both: ParamSet<(Sources, ResMut<Gallery>)>) {
    let mut wanted = Vec::new();
    if let Some(seen) = both.p0().seen() {
        if let Some(close) = seen.photography.close_look
            && let Print::Picture(jpeg) = seen.client.print(close.photo)
        {
            wanted.push(jpeg.clone());
        }
        let story = seen.report.iter().flat_map(|report| &report.story);
        wanted.extend(story.filter_map(|line| seen.client.picture(&line.photo?).cloned()));
    }
    wanted.iter().for_each(|jpeg| both.p1().want(jpeg, Size::Full));
}
