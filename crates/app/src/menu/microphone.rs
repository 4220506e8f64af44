//! The page of voice settings, the level meter beside it, and each teammate's volume.

use std::thread::JoinHandle;

use bevy::prelude::*;
use oddshift_kit_view::{
    Talking,
    hud::{Member, style::*},
};
use oddshift_voice::{Microphone, SILENCE, microphones};

use super::{
    pane::{self, Pane, Redraw},
    person::{PersonOption, PersonOptions},
    settings::page,
    widgets::panel,
};
use crate::{
    settings::{AddSettings, Setting},
    talk::{Heard, Mode, Tuning, Voice, Volumes},
};

const PAGE: &str = "voice";
/// A teammate's volume goes round these.
const VOLUMES: [f32; 6] = [1.0, 1.5, 2.0, 0.25, 0.5, 0.75];
const METER_STEPS: u8 = 30;
/// From here up a voice is about to be cut off at its peaks, in decibels.
const TOO_LOUD: f32 = -8.0;

/// Those found when the page was last opened, and the search for them.
#[derive(Resource, Default)]
struct Microphones(Vec<Microphone>, Option<JoinHandle<Vec<Microphone>>>);

pub fn plugin(app: &mut App) {
    let modes = |_: &World| {
        vec![
            (Mode::PushToTalk, say("value_push_to_talk")),
            (Mode::Activation, say("value_activation")),
            (Mode::Off, say("value_off")),
        ]
    };
    let devices = |world: &World| {
        let found = world.resource::<Microphones>().0.iter();
        let found = found.map(|device| (device.id.clone(), Words::from(&device.name)));
        [(String::new(), say("value_system_microphone"))].into_iter().chain(found).collect()
    };
    let decibels = |level| say("unit_decibels").with_number("number", level);
    app.init_resource::<Microphones>()
        .add_settings([
            Setting::choice(PAGE, "talk", modes, |v: &mut Voice| &mut v.mode),
            Setting::choice(PAGE, "microphone", devices, |v: &mut Voice| &mut v.microphone),
            Setting::slider(PAGE, "microphone_gain", 0.2..=4.0, 0.1, |v: &mut Voice| &mut v.gain),
            Setting::slider(PAGE, "activation_level", SILENCE..=-10.0, 2.0, |v: &mut Voice| {
                &mut v.activation
            })
            .shown(decibels),
            Setting::switch(PAGE, "microphone_test", |v: &mut Voice| &mut v.is_tested),
        ])
        .add_plugins(pane::plugin::<Meter>)
        .add_systems(Update, follow_page.before(Redraw));
    app.world_mut().get_resource_or_init::<PersonOptions>().0.extend([
        PersonOption { label: mute_label, choose: toggle_mute },
        PersonOption { label: volume_label, choose: step_volume },
    ]);
}

fn follow_page(world: &mut World) {
    let is_open = page(world) == Some(PAGE);
    let has_opened = world.resource_mut::<Tuning>().set_if_neq(Tuning(is_open)) && is_open;
    let Microphones(found, search) = world.resource_mut::<Microphones>().into_inner();
    if let Some(search) = search.take_if(|search| search.is_finished()) {
        *found = search.join().unwrap_or_default();
    }
    if has_opened {
        search.get_or_insert_with(|| std::thread::spawn(microphones));
    }
}

fn mute_label(world: &World, member: &Member) -> Option<(Icon, Words)> {
    let (picture, key) = match world.resource::<Talking>().muted.contains(&member.name) {
        true => (Icon::VolumeX, "crew_unmute"),
        false => (Icon::Mic, "crew_mute"),
    };
    (!member.bot).then(|| (picture, say(key)))
}

fn toggle_mute(world: &mut World, member: &Member) {
    let muted = &mut world.resource_mut::<Talking>().into_inner().muted;
    if !muted.remove(&member.name) {
        muted.insert(member.name.clone());
    }
}

fn volume_label(world: &World, member: &Member) -> Option<(Icon, Words)> {
    let percent = world.resource::<Volumes>().of(&member.name) * 100.0;
    (!member.bot).then(|| (Icon::Volume2, say("crew_volume").with_number("number", percent)))
}

fn step_volume(world: &mut World, member: &Member) {
    let mut volumes = world.resource_mut::<Volumes>();
    let now = VOLUMES.iter().position(|volume| *volume == volumes.of(&member.name)).unwrap_or(0);
    volumes.0.insert(member.name.clone(), VOLUMES[(now + 1) % VOLUMES.len()]);
}

#[derive(Component, PartialEq)]
struct Meter {
    lit: u8,
    /// The step from which voice activation sends, if it is on.
    sends_from: Option<u8>,
    /// A key of `[words]`.
    note: &'static str,
}

fn step(decibels: f32) -> u8 {
    ((1.0 - decibels / SILENCE) * f32::from(METER_STEPS)).round() as u8
}

impl Pane for Meter {
    fn read(world: &World) -> Option<Self> {
        let (heard, voice) = (world.resource::<Heard>(), world.resource::<Voice>());
        let note = match heard.trouble() {
            _ if voice.mode == Mode::Off => "microphone_off",
            Some(why) => why,
            None if voice.is_tested => "microphone_testing",
            None => "microphone_advice",
        };
        (page(world) == Some(PAGE)).then(|| Self {
            lit: step(heard.report.level),
            sends_from: (voice.mode == Mode::Activation).then(|| step(voice.activation)),
            note,
        })
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        let place = Node {
            position_type: PositionType::Absolute,
            right: px(14),
            bottom: px(70),
            width: px(228),
            ..default()
        };
        ui.spawn((panel(place), GlobalZIndex(1))).with_children(|card| {
            card.spawn(bold(say("microphone_level"), 14.0, PAPER));
            card.spawn(Node { height: px(26), ..row(2.0) }).with_children(|meter| {
                for at in 0..METER_STEPS {
                    let is_mark = self.sends_from == Some(at);
                    let colour = match at < self.lit {
                        _ if is_mark => PAPER,
                        false => SLATE,
                        true if at >= step(TOO_LOUD) => RED,
                        true if self.sends_from.is_some_and(|from| at < from) => DIM,
                        true => GREEN,
                    };
                    let height = px(if is_mark { 26 } else { 16 });
                    meter.spawn((
                        Node { flex_grow: 1.0, height, ..default() },
                        BackgroundColor(colour),
                    ));
                }
            });
            card.spawn((text(say(self.note), 12.0, DIM), wrapped(190.0)));
        });
    }
}
