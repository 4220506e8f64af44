//! The mark that shows whenever the microphone is live, over every menu too, or says why it is not.
//! News that there is no sound device takes the same corner.

use std::time::Duration;

use bevy::prelude::*;
use oddshift_kit_view::{
    hud::style::*,
    input::{Action, Actions},
};

use super::{Heard, Mode, Tuning, Voice};
use crate::loudspeaker::SilentSince;

/// How long trouble is told when it begins. After that it takes a press of the key.
const TOLD_FOR: Duration = Duration::from_secs(8);

#[derive(Component, Clone, Copy, PartialEq)]
enum Mark {
    /// Sound is going out, or would if there were any.
    Live {
        is_sending: bool,
    },
    /// With its key in `[words]`.
    Dead(&'static str),
    Silent,
}

pub fn plugin(app: &mut App) {
    app.add_systems(Update, show.after(super::voice::wish));
}

fn show(
    (heard, voice, tuning): (Res<Heard>, Res<Voice>, Res<Tuning>),
    (actions, time): (Res<Actions>, Res<Time<Real>>),
    silent: Option<Res<SilentSince>>,
    shown: Option<Single<(Entity, &Mark)>>,
    mut sound_until: Local<Duration>,
    mut commands: Commands,
) {
    let is_silent = silent.is_some_and(|since| time.elapsed() - since.0 < TOLD_FOR);
    if heard.trouble().is_none() || is_silent {
        *sound_until = time.elapsed();
    }
    let is_pressed = actions.is_down(Action::Talk);
    let is_news = time.elapsed() - *sound_until < TOLD_FOR && !tuning.0;
    let mark = match heard.trouble() {
        _ if heard.is_live() => Some(Mark::Live { is_sending: heard.report.is_sending }),
        Some(why) if is_pressed || is_news && !is_silent => Some(Mark::Dead(why)),
        _ if is_pressed && voice.mode == Mode::Off => Some(Mark::Dead("microphone_off")),
        _ => is_silent.then_some(Mark::Silent),
    };
    if mark == shown.as_ref().map(|shown| *shown.1) {
        return;
    }
    if let Some(shown) = shown {
        commands.entity(shown.0).despawn();
    }
    let Some(mark) = mark else { return };
    let (picture, colour, words) = match mark {
        Mark::Live { is_sending: true } => (Icon::Mic, GREEN, "microphone_sending"),
        Mark::Live { is_sending: false } => (Icon::Mic, YELLOW, "microphone_live"),
        Mark::Dead(why) => (Icon::MicOff, RED, why),
        Mark::Silent => (Icon::VolumeX, YELLOW, "no_sound"),
    };
    let place = Node {
        position_type: PositionType::Absolute,
        right: px(12),
        bottom: px(12),
        ..column(0.0)
    };
    let parts =
        children![flagged(icon(picture, 16.0, colour), bold(say(words), 12.0, colour), 218.0)];
    commands.spawn((mark, card(place), GlobalZIndex(i32::MAX), Pickable::IGNORE, parts));
}
