//! Tells the headset, on each frame, what to send and where everyone stands.

use std::collections::BTreeMap;

use bevy::prelude::*;
use oddshift_kit::{Client, Id, Scene, player::Player};
use oddshift_kit_view::{
    Bus, Eye, Preferences, Talking,
    input::{Action, Actions},
    sound::Arrival,
};
use oddshift_voice::{Headset, Health, Placement, Report, SILENCE, Wishes};
use serde::{Deserialize, Serialize};

use crate::session::Screen;

/// Voices are louder than the game's other sounds at the same distance.
const PRESENCE: f32 = 1.8;
/// The gain of a radio whose speaker cannot be heard at all through the air.
const RADIO: f32 = 0.6;

/// The player's settings.
#[derive(Resource, Clone)]
pub struct Voice {
    pub mode: Mode,
    /// Its id. An empty one is the system's choice.
    pub microphone: String,
    pub gain: f32,
    /// The decibels above which [`Mode::Activation`] sends.
    pub activation: f32,
    /// While [`Tuning`], they hear themself, and nobody else hears them.
    pub is_tested: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    PushToTalk,
    Activation,
    Off,
}

/// Whether the page of these settings is open.
#[derive(Resource, Default, PartialEq)]
pub struct Tuning(pub bool);

/// By the player's name. One that is not here is 1.
#[derive(Resource, Default)]
pub struct Volumes(pub BTreeMap<String, f32>);

/// What the headset last said.
#[derive(Resource)]
pub struct Heard {
    pub report: Report,
    /// The player has chosen to be heard just now, whether or not they make a sound.
    pub is_chosen: bool,
    headset: Headset,
    /// The key for talking has been pressed in this stay.
    has_talked: bool,
}

impl Heard {
    pub fn is_live(&self) -> bool {
        self.report.is_sending || self.is_chosen && self.trouble().is_none()
    }

    /// The key in `[words]` for what is wrong with the microphone.
    pub fn trouble(&self) -> Option<&'static str> {
        match self.report.microphone {
            Health::Missing => Some("microphone_missing"),
            Health::Lost => Some("microphone_lost"),
            Health::Closed | Health::Working => None,
        }
    }
}

impl Volumes {
    pub fn of(&self, name: &str) -> f32 {
        self.0.get(name).copied().unwrap_or(1.0)
    }
}

pub fn plugin(app: &mut App) {
    let headset = Headset::default();
    let voice = Voice {
        mode: Mode::PushToTalk,
        microphone: String::new(),
        gain: 1.0,
        activation: -40.0,
        is_tested: false,
    };
    app.insert_resource(voice)
        .insert_resource(Heard {
            report: headset.report(),
            is_chosen: false,
            headset,
            has_talked: false,
        })
        .init_resource::<Tuning>()
        .init_resource::<Volumes>()
        .add_systems(Update, wish);
}

fn place(scene: &Scene, me: Id, speaker: Id, eye: &Transform, volume: f32) -> Placement {
    let air =
        scene.by_air(me, speaker).map_or(Arrival::NONE, |carry| Arrival::of_voice(carry, eye));
    // Close by, the radio would only blur the voice itself.
    let radio = f32::from(scene.by_radio(me, speaker)) * RADIO * (1.0 - 2.0 * air.gain).max(0.0);
    Placement {
        ears: air.ears().map(|gain| gain * PRESENCE * volume),
        hertz: air.hertz,
        radio: radio * volume,
    }
}

pub(super) fn wish(
    (voice, tuning, volumes): (Res<Voice>, Res<Tuning>, Res<Volumes>),
    (actions, preferences, screen): (Res<Actions>, Res<Preferences>, Res<State<Screen>>),
    client: Option<Res<Client>>,
    eye: Single<&Transform, With<Eye>>,
    mut heard: ResMut<Heard>,
    mut talking: ResMut<Talking>,
) {
    let client = client.filter(|_| matches!(**screen, Screen::Playing | Screen::Menu));
    let view = client.as_ref().and_then(|client| client.view());
    let company = || {
        view.into_iter().flat_map(|(scene, me)| {
            let is_company = move |(id, player): &(Id, &Player)| *id != me && !player.bot;
            scene.players().filter(is_company).map(move |(id, player)| (scene, me, id, player))
        })
    };
    let placements = company().filter(|(.., player)| !talking.muted.contains(&player.name));
    let placements = placements.map(|(scene, me, id, player)| {
        let volume = preferences.volume(Bus::Voices) * volumes.of(&player.name);
        (id, place(&scene, me, id, &eye, volume))
    });

    let (is_pressed, is_rehearsing) = (actions.is_down(Action::Talk), tuning.0 && voice.is_tested);
    heard.has_talked = client.is_some() && (heard.has_talked || is_pressed);
    let threshold = match voice.mode {
        Mode::Off => None,
        _ if is_pressed => Some(SILENCE),
        Mode::PushToTalk => is_rehearsing.then_some(SILENCE),
        Mode::Activation => (is_rehearsing || client.is_some()).then_some(voice.activation),
    };
    // Opening a device takes long enough to cut a word short, so in company it is kept open.
    let is_needed =
        threshold.is_some() || tuning.0 || heard.has_talked || company().next().is_some();
    heard.headset.wish(Wishes {
        microphone: (is_needed && voice.mode != Mode::Off).then(|| voice.microphone.clone()),
        gain: voice.gain,
        threshold,
        is_rehearsing,
        intercom: client.as_ref().map(|client| client.intercom()),
        placements: placements.collect(),
    });
    (heard.report, heard.is_chosen) = (heard.headset.report(), threshold.is_some());
    talking.voices.clone_from(&heard.report.voices);
}
