//! What is said to the player: the briefing, notices, noises, and the crew's calls.

use std::{cmp::Reverse, collections::BTreeSet};

use bevy::prelude::*;
use oddshift_kit::{
    Client, Id,
    call::{Call, Calling},
    clock::Tick,
    input::Look,
    report::Report,
    stage::Notice,
};

use super::{
    Phase,
    fight::bearing,
    panel::{Panel, Seen},
    style::*,
};

const BRIEFING_SECONDS: f32 = 14.0;
const NOTICE_SECONDS: f32 = 8.0;
const NOISE_SECONDS: f32 = 4.0;
/// Metres within which a sound comes from no side.
const ON_THE_SPOT: f32 = 0.5;
const CALL_SECONDS: f32 = 6.0;
/// More would reach up to the prompt.
const MOST_CAPTIONS: usize = 3;
const MOST_NOISES: usize = 2;
/// What fits between the objectives and the crew.
pub const WIDTH: f32 = 360.0;

/// The stage that this player is on, and when they came to it.
#[derive(Resource, Default)]
pub struct Arrival(pub Option<(Id, Tick)>);

pub fn plugin(app: &mut App) {
    app.init_resource::<Arrival>().add_systems(PostUpdate, note_arrival.in_set(Phase::Note));
}

fn note_arrival(client: Option<Res<Client>>, mut arrival: ResMut<Arrival>) {
    let view = client.as_ref().filter(|client| !client.is_added()).and_then(|client| client.view());
    arrival.0 = view.map(|(scene, _)| {
        arrival
            .0
            .filter(|(stage, _)| *stage == scene.stage_id)
            .unwrap_or((scene.stage_id, scene.now))
    });
}

#[derive(PartialEq)]
pub struct Briefing {
    level: String,
    words: String,
}

impl Panel for Briefing {
    fn read(seen: &Seen) -> Option<Self> {
        let level = seen.scene.level;
        let is_new = seen.scene.get::<Report>(seen.scene.stage_id).is_none();
        (is_new && seen.since_arrival < BRIEFING_SECONDS)
            .then(|| Self { level: level.name.to_uppercase(), words: level.briefing.clone() })
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        ui.spawn((
            card(Node { align_items: AlignItems::Center, ..column(2.0) }),
            children![
                bold(&self.level, 19.0, YELLOW),
                (text(&self.words, 14.0, PAPER), centred(), wrapped(WIDTH))
            ],
        ));
    }
}

#[derive(PartialEq)]
pub struct Announcement(String);

impl Panel for Announcement {
    fn read(seen: &Seen) -> Option<Self> {
        let (words, when) = seen.scene.get::<Notice>(seen.scene.stage_id)?.0.as_ref()?;
        (seen.report.is_none() && seen.seconds_since(*when) < NOTICE_SECONDS)
            .then(|| Self(words.clone()))
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        let (node, _) = card(Node { width: px(WIDTH + 18.0), ..row(8.0) });
        let words = children![icon(Icon::Megaphone, 18.0, INK), bold(&self.0, 14.0, INK)];
        ui.spawn((node, BackgroundColor(YELLOW), words));
    }
}

/// The caption for the siren.
#[derive(PartialEq)]
pub struct Alarm;

impl Panel for Alarm {
    fn read(&Seen { scene, preferences, .. }: &Seen) -> Option<Self> {
        let sounds = scene.stage.ended.is_none() && scene.holds(&scene.level.script.alarm);
        (sounds && preferences.captions).then_some(Self)
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        ui.spawn((
            card(row(6.0)),
            children![icon(Icon::Siren, 15.0, RED), bold(say("heard_alarm"), 13.0, RED)],
        ));
    }
}

/// The captions for sounds that have just come into earshot, each with the eighth of a turn,
/// clockwise from ahead, that it comes from.
#[derive(PartialEq)]
pub struct Noises(BTreeSet<(&'static str, Option<u8>)>);

fn eighth(look: Look, way: Vec2) -> Option<u8> {
    (way.length() > ON_THE_SPOT).then(|| (bearing(look, way) / 45.0).round().rem_euclid(8.0) as u8)
}

impl Panel for Noises {
    fn read(seen: &Seen) -> Option<Self> {
        let (look, feet) = (seen.client.controls.look, seen.scene.body(seen.me).feet);
        let mut fresh = Vec::from_iter(seen.earshot.sounds());
        fresh.retain(|sound| seen.seconds_since(sound.since) < NOISE_SECONDS);
        fresh.sort_by_key(|sound| Reverse(sound.since));
        let mut newest = BTreeSet::new();
        for sound in fresh {
            if newest.len() < MOST_NOISES {
                newest.insert((
                    sound.caption,
                    sound.at.and_then(|at| eighth(look, (at - feet).xz())),
                ));
            }
        }
        let is_wanted = seen.preferences.captions && seen.report.is_none();
        (is_wanted && !newest.is_empty()).then_some(Self(newest))
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        ui.spawn(card(column(2.0))).with_children(|ui| {
            for &(caption, eighth) in &self.0 {
                let (picture, colour) =
                    eighth.map_or((Icon::Ear, DIM), |_| (Icon::ArrowUp, YELLOW));
                let turn = UiTransform::from_rotation(Rot2::degrees(
                    45.0 * f32::from(eighth.unwrap_or(0)),
                ));
                ui.spawn((
                    row(7.0),
                    children![(icon(picture, 16.0, colour), turn), text(say(caption), 13.0, PAPER)],
                ));
            }
        });
    }
}

/// Each player's call while it is fresh: facts first, and then the newest first. A fact stays
/// until its step is over, or until someone reads the same screen out again. Quotes have a
/// panel of their own.
pub fn live_calls(seen: &Seen) -> Vec<(Id, Call)> {
    let scene = seen.scene;
    let calls = scene.players().filter_map(|(id, _)| Some((id, scene.get::<Calling>(id)?.0?)));
    let mut calls: Vec<_> = calls.collect();
    calls.sort_by_key(|(_, (call, when))| Reverse((matches!(call, Call::Fact(_)), *when)));
    let mut screens = BTreeSet::new();
    calls.retain(|(_, (call, when))| match call {
        Call::Fact(reading) => reading.is_current(&scene) && screens.insert(reading.readout),
        Call::Quote(_) => false,
        _ => seen.seconds_since(*when) < CALL_SECONDS,
    });
    calls.into_iter().map(|(by, (call, _))| (by, call)).collect()
}

#[derive(PartialEq)]
pub struct Captions(Vec<Caption>);

#[derive(PartialEq)]
struct Caption {
    by: String,
    colour: Color,
    words: String,
    is_fact: bool,
}

impl Panel for Captions {
    fn read(seen: &Seen) -> Option<Self> {
        let calls = live_calls(seen).into_iter().take(MOST_CAPTIONS).map(|(by, call)| Caption {
            by: seen.scene.name(by).into(),
            colour: seen.colour_of(by),
            words: seen.scene.call_words(call),
            is_fact: matches!(call, Call::Fact(_)),
        });
        Some(Self(calls.collect())).filter(|calls| seen.report.is_none() && !calls.0.is_empty())
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        ui.spawn(Node { align_items: AlignItems::Center, ..column(3.0) }).with_children(|ui| {
            for call in self.0.iter().rev() {
                let words = match call.is_fact {
                    true => bold(&call.words, 17.0, YELLOW),
                    false => text(&call.words, 14.0, PAPER),
                };
                ui.spawn((
                    card(spoken(&call.by, &call.words, WIDTH)),
                    children![bold(&call.by, 14.0, call.colour), (words, wrapped(WIDTH))],
                ));
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_caption_points_to_its_sound_whichever_way_the_player_faces() {
        let look = Look { yaw: 2.0, pitch: 0.0 };
        let from = |way: Vec3| eighth(look, (look.rotation() * way * 3.0).xz());
        let ways = [Vec3::NEG_Z, Vec3::X, Vec3::Z, Vec3::NEG_X, vec3(-1.0, 0.0, -1.0), Vec3::Y];
        assert_eq!(ways.map(from), [Some(0), Some(2), Some(4), Some(6), Some(7), None]);
    }
}
