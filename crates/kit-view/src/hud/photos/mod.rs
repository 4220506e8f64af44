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
    style::whole_window,
};
use crate::photo::gallery::{Gallery, Size};

pub fn plugin(app: &mut App) {
    let panels = (refresh::<Hints>, (refresh::<close_look::Sheet>, close_look::magnify).chain());
    app.add_systems(PostUpdate, panels.in_set(Phase::Draw))
        .add_systems(PostUpdate, want_pictures.in_set(Phase::Note));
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
