//! Sound: keeps a voice in the [`Mix`] for each cue. The game hands that to a sound device.

mod ambience;
mod crew;
mod cues;
mod earshot;
mod fights;
mod landings;
mod mix;
mod recipes;
mod soundscape;
mod synth;
#[cfg(test)]
mod tests;
mod voice;

use std::collections::BTreeSet;

use bevy::prelude::*;
use oddshift_kit::Client;

pub(crate) use self::earshot::Earshot;
use self::{
    cues::{Cue, Cues, Reason},
    soundscape::Soundscape,
    voice::Voice,
};
pub use self::{mix::Mix, voice::Arrival};
use crate::{Eye, Preferences, Talking};

/// Seconds that a loop is given to fade out.
const FADE: f32 = 0.2;
/// Seconds for which a short sound is still in earshot, so that its caption can be read.
const ECHO: f32 = 3.0;
/// A short sound that arrives weaker than this is not played.
const FAINTEST: f32 = 0.02;
/// With so many playing, as in a crowd of NPCs, only a loop or a telling sound is added.
const MOST_AT_ONCE: usize = 32;
/// The share of its gain that a paused game keeps, which is enough to set the volumes by.
const WHILE_PAUSED: f32 = 0.3;

/// Write one when the player makes a choice in a menu.
#[derive(Message)]
pub struct Click;

#[derive(Resource, Default)]
struct Listening {
    soundscape: Option<Soundscape>,
    /// The reasons of the last frame.
    heard: BTreeSet<Reason>,
    playing: Vec<Playing>,
    /// How many voices there have been.
    started: u64,
}

struct Playing {
    reason: Reason,
    cue: Cue,
    voice: Voice,
    /// In seconds of real time. None for a loop whose reason still holds.
    until: Option<f64>,
}

pub(crate) fn plugin(app: &mut App) {
    app.add_message::<Click>()
        .init_resource::<Mix>()
        .init_resource::<Listening>()
        .init_resource::<Earshot>()
        .add_systems(PostUpdate, (listen, tune).chain());
}

/// Starts a voice for each new reason, and ends those that are over.
fn listen(
    client: Option<Res<Client>>,
    eye: Single<&Transform, With<Eye>>,
    (time, talking): (Res<Time<Real>>, Res<Talking>),
    mut clicks: MessageReader<Click>,
    mut listening: ResMut<Listening>,
) {
    let after = |seconds: f32| time.elapsed_secs_f64() + f64::from(seconds);
    let client = client.as_ref().filter(|client| !client.is_added());
    let scene = client.and_then(|client| Some(client.view()?.0));
    let Listening { soundscape, heard, playing, started } = &mut *listening;
    let arriving = soundscape.as_ref().map(|old| old.stage) != scene.map(|scene| scene.stage_id);
    if arriving {
        *soundscape = scene.as_ref().map(Soundscape::new);
    }
    let cues = soundscape.as_mut().zip(client).map(|(now, it)| now.cues(it, &eye, &talking));
    let Cues(mut cues) = cues.unwrap_or_default();
    let before = std::mem::replace(heard, cues.keys().copied().collect());
    // What had already happened when the player arrived makes no sound.
    if arriving {
        cues.clear();
    }
    cues.extend(clicks.read().last().and(Cue::new("click", None)).map(|cue| (Reason::Click, cue)));

    playing.retain(|sound| sound.until.is_none_or(|until| until > after(0.0)));
    for sound in playing.iter_mut().filter(|sound| sound.until.is_none()) {
        match cues.remove(&sound.reason) {
            Some(cue) => sound.cue = cue,
            None => sound.until = Some(after(FADE)),
        }
    }
    for (reason, cue) in cues {
        let is_telling = cue.caption().is_some();
        if cue.recipe.seconds.is_some() {
            let is_faint = || scene.is_some_and(|scene| cue.arrival(&scene, &eye).gain < FAINTEST);
            let is_crowded = playing.len() >= MOST_AT_ONCE && !is_telling;
            if before.contains(&reason) || is_crowded || is_faint() {
                continue;
            }
            // Its caption takes the place of the last footstep's.
            let same = playing.iter_mut().filter(|old| old.cue.recipe.name == cue.recipe.name);
            same.for_each(|old| old.cue.caption = None);
        }
        let least = if is_telling { ECHO } else { 0.0 };
        let until = cue.recipe.seconds.map(|seconds| after(least.max(seconds + FADE)));
        *started += 1;
        playing.push(Playing { reason, cue, voice: Voice::new(*started, cue.recipe), until });
    }
}

/// Places each voice for where the player now stands. Only what is played is captioned.
fn tune(
    client: Option<Res<Client>>,
    eye: Single<&Transform, With<Eye>>,
    (listening, preferences, time): (Res<Listening>, Res<Preferences>, Res<Time<Virtual>>),
    (mix, mut earshot): (Res<Mix>, ResMut<Earshot>),
) {
    let scene = client.as_ref().and_then(|client| Some(client.view()?.0));
    let hush = if time.is_paused() { WHILE_PAUSED } else { 1.0 };
    let (mut voices, mut telling) = (Vec::new(), Vec::new());
    for Playing { reason, cue, voice, until } in &listening.playing {
        let volume = preferences.volume(reason.bus()) * hush;
        let is_fading = until.is_some() && cue.recipe.seconds.is_none();
        match scene.filter(|_| !is_fading).map(|scene| cue.arrival(&scene, &eye)) {
            Some(mut arrival) => {
                telling.extend(cue.caption().map(|words| (*reason, words, cue.at, arrival.gain)));
                arrival.gain *= volume;
                voice.tune(arrival, cue.intensity);
            }
            None => voice.hush(),
        }
        voices.extend((volume > 0.0).then(|| voice.clone()));
    }
    *mix.voices() = voices;
    earshot.hear(telling.into_iter(), scene.map_or(0, |scene| scene.now));
}
