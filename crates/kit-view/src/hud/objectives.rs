//! The room's name, the open objectives, and the hint for the one most at hand.

use bevy::prelude::*;

use super::{
    panel::{Panel, Seen},
    style::*,
};

/// How long an objective stays in a shift's list once it is done.
const TICKED_SECONDS: f32 = 5.0;

#[derive(PartialEq)]
pub struct Objectives {
    room: String,
    lines: Vec<(String, Standing)>,
    /// The duty that is never done, in a level where things break.
    upkeep: Option<Words>,
}

#[derive(PartialEq)]
enum Standing {
    Open,
    AtHand { hint: String },
    Done,
}

impl Panel for Objectives {
    fn read(seen: &Seen) -> Option<Self> {
        let Seen { scene, guide, .. } = *seen;
        let just_done =
            guide.last_done.filter(|(_, when)| seen.seconds_since(*when) < TICKED_SECONDS);
        let lines =
            scene.level.script.objectives.iter().enumerate().filter_map(|(index, objective)| {
                let standing = if scene.signal(objective.signal) {
                    let is_fresh = just_done.is_some_and(|(done, _)| done == index);
                    (scene.level.is_lobby || is_fresh).then_some(Standing::Done)?
                } else if guide.at_hand == Some(index) {
                    Standing::AtHand { hint: objective.hint.clone() }
                } else {
                    scene.holds(&objective.when).then_some(Standing::Open)?
                };
                Some((objective.text.clone(), standing))
            });
        let upkeep = scene.level.script.director.as_ref().map(|_| match guide.map_room {
            Some(room) => say("upkeep_with_map").with("room", &scene.level.rooms[room].name),
            None => say("upkeep"),
        });
        (seen.report.is_none()).then(|| Self {
            room: scene.room_name(seen.me).to_uppercase(),
            lines: lines.collect(),
            upkeep,
        })
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        let line = || Node { align_items: AlignItems::Start, ..row(6.0) };
        ui.spawn(card(Node { width: px(262), ..column(4.0) })).with_children(|ui| {
            ui.spawn((
                row(6.0),
                children![icon(Icon::MapPin, 13.0, DIM), bold(&self.room, 12.0, PAPER)],
            ));
            for (words, standing) in &self.lines {
                let (picture, words) = match standing {
                    Standing::Open => (icon(Icon::Circle, 13.0, DIM), text(words, 12.0, DIM)),
                    Standing::AtHand { .. } => {
                        (icon(Icon::Target, 13.0, YELLOW), bold(words, 12.0, YELLOW))
                    }
                    Standing::Done => {
                        (icon(Icon::CircleCheck, 13.0, GREEN), text(words, 12.0, GREEN))
                    }
                };
                ui.spawn((line(), children![picture, words]));
                if let Standing::AtHand { hint } = standing
                    && !hint.is_empty()
                {
                    let indent =
                        Node { margin: UiRect::new(px(19), px(0), px(-2), px(2)), ..default() };
                    ui.spawn((text(hint, 12.0, PAPER), indent));
                }
            }
            if let Some(upkeep) = &self.upkeep {
                ui.spawn((
                    line(),
                    children![icon(Icon::Wrench, 13.0, DIM), text(upkeep, 12.0, DIM)],
                ));
            }
        });
    }
}
