//! What is said to the player: the briefing, notices, and the crew's calls.

use bevy::prelude::*;
use oddshift_kit::{
    Client, Id,
    call::{Call, Calling},
    clock::Tick,
    report::Report,
    stage::Notice,
};

use super::{
    Phase,
    panel::{Panel, Seen},
    style::*,
};

const BRIEFING_SECONDS: f32 = 14.0;
const NOTICE_SECONDS: f32 = 8.0;
const CALL_SECONDS: f32 = 6.0;
/// What fits between the objectives and the crew.
const WIDTH: f32 = 360.0;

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
        let (node, _) = card(row(8.0));
        let words = children![
            icon(Icon::Megaphone, 18.0, INK),
            (bold(&self.0, 14.0, INK), wrapped(WIDTH - 26.0))
        ];
        ui.spawn((node, BackgroundColor(YELLOW), words));
    }
}

/// Each player's call while it is fresh. A fact stays for as long as it is true.
pub fn live_calls<'a>(seen: &'a Seen) -> impl Iterator<Item = (Id, Call)> + 'a {
    seen.scene.players().filter_map(|(id, _)| {
        let (call, when) = seen.scene.get::<Calling>(id)?.0?;
        let is_live = match call {
            Call::Fact(reading) => reading.is_current(&seen.scene),
            _ => seen.seconds_since(when) < CALL_SECONDS,
        };
        is_live.then_some((id, call))
    })
}

#[derive(PartialEq)]
pub struct Captions {
    alarm: bool,
    calls: Vec<Caption>,
}

#[derive(PartialEq)]
struct Caption {
    by: String,
    colour: Color,
    words: String,
    is_fact: bool,
}

impl Panel for Captions {
    fn read(seen: &Seen) -> Option<Self> {
        let scene = seen.scene;
        let calls = live_calls(seen).map(|(by, call)| Caption {
            by: scene.name(by).into(),
            colour: seen.colour_of(by),
            words: scene.call_words(call),
            is_fact: matches!(call, Call::Fact(_)),
        });
        let captions =
            Self { alarm: scene.holds(&scene.level.script.alarm), calls: calls.collect() };
        (seen.report.is_none() && (captions.alarm || !captions.calls.is_empty()))
            .then_some(captions)
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        ui.spawn(Node { align_items: AlignItems::Center, ..column(3.0) }).with_children(|ui| {
            if self.alarm {
                let words = children![icon(Icon::Siren, 15.0, RED), bold("Alarm", 13.0, RED)];
                ui.spawn((card(row(6.0)), words));
            }
            for call in &self.calls {
                let words = match call.is_fact {
                    true => bold(&call.words, 17.0, YELLOW),
                    false => text(&call.words, 14.0, PAPER),
                };
                ui.spawn((card(row(8.0)), children![bold(&call.by, 14.0, call.colour), words]));
            }
        });
    }
}
