//! Sound: keeps a voice playing for each cue. With no sound device, the voices are never run.

mod ambience;
mod cues;
mod earshot;
mod fights;
mod landings;
mod recipes;
mod synth;
mod voice;

use std::collections::BTreeSet;

use bevy::{audio::AddAudioSource, prelude::*};
use oddshift_kit::{Client, Scene};

pub(crate) use self::earshot::Earshot;
pub use self::voice::Arrival;
use self::{
    cues::{Cue, Reason, Soundscape},
    voice::Voice,
};
use crate::{Eye, Preferences};

/// Seconds that a loop is given to fade out.
const FADE: f32 = 0.2;
/// A short sound that arrives weaker than this is not played.
const FAINTEST: f32 = 0.02;
/// The share of its gain that a paused game keeps, which is enough to set the volumes by.
const WHILE_PAUSED: f32 = 0.3;

#[derive(Resource, Default)]
struct Listening {
    soundscape: Option<Soundscape>,
    /// The reasons of the last frame.
    heard: BTreeSet<Reason>,
}

#[derive(Component)]
struct Playing {
    voice: Voice,
    until: Until,
}

enum Until {
    Gone(Reason),
    Time(f64),
}

pub(crate) fn plugin(app: &mut App) {
    app.add_audio_source::<Voice>()
        .init_resource::<Listening>()
        .init_resource::<Earshot>()
        .add_systems(PostUpdate, play);
}

fn play(
    client: Option<Res<Client>>,
    eye: Single<&Transform, With<Eye>>,
    (time, game_time): (Res<Time<Real>>, Res<Time<Virtual>>),
    preferences: Res<Preferences>,
    (mut listening, mut earshot): (ResMut<Listening>, ResMut<Earshot>),
    mut playing: Query<(Entity, &mut Playing)>,
    mut voices: ResMut<Assets<Voice>>,
    mut commands: Commands,
) {
    let after = |seconds: f32| Until::Time(time.elapsed_secs_f64() + f64::from(seconds));
    let client = client.as_ref().filter(|client| !client.is_added());
    let scene = client.and_then(|client| Some(client.view()?.0));
    let Listening { soundscape, heard } = &mut *listening;
    let arriving = soundscape.as_ref().map(|old| old.stage) != scene.map(|scene| scene.stage_id);
    if arriving {
        *soundscape = scene.as_ref().map(Soundscape::new);
    }
    let cues = soundscape.as_mut().zip(client).map(|(now, client)| now.cues(client, &eye));
    let mut cues = cues.unwrap_or_default();
    let telling = cues.iter().filter_map(|(reason, cue)| {
        Some((*reason, cue.caption()?, cue.at, cue.arrival(&scene?, &eye).gain))
    });
    earshot.hear(telling.filter(|_| !arriving), scene.map_or(0, |scene| scene.now));
    let before = std::mem::replace(heard, cues.keys().copied().collect());

    let hush = if game_time.is_paused() { WHILE_PAUSED } else { 1.0 };
    let tune = |voice: &Voice, reason: Reason, cue: &Cue, scene: &Scene| {
        let mut arrival = cue.arrival(scene, &eye);
        arrival.gain *= preferences.volume(reason.bus()) * hush;
        voice.tune(arrival, cue.intensity);
    };
    for (entity, mut playing) in &mut playing {
        match playing.until {
            Until::Gone(reason) => match cues.remove(&reason).zip(scene).filter(|_| !arriving) {
                Some((cue, scene)) => tune(&playing.voice, reason, &cue, &scene),
                None => {
                    playing.voice.hush();
                    playing.until = after(FADE);
                }
            },
            Until::Time(end) if end < time.elapsed_secs_f64() => commands.entity(entity).despawn(),
            Until::Time(_) => {}
        }
    }

    // What had already happened when the player arrived makes no sound.
    let Some(scene) = scene.filter(|_| !arriving) else { return };
    for (reason, cue) in cues {
        let until = match cue.recipe.seconds {
            None => Until::Gone(reason),
            Some(_) if before.contains(&reason) || cue.arrival(&scene, &eye).gain < FAINTEST => {
                continue;
            }
            Some(seconds) => after(seconds + FADE),
        };
        let voice = Voice::new(cue.recipe);
        tune(&voice, reason, &cue, &scene);
        commands.spawn((AudioPlayer(voices.add(voice.clone())), Playing { voice, until }));
    }
}
