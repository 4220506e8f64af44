//! The teammates: who they are, how they are, and what they are doing.

use bevy::prelude::*;
use oddshift_kit::{call::Errand, player::Vitals};

use super::{
    panel::{Panel, Seen},
    style::*,
};

#[derive(PartialEq)]
pub struct Crew(Vec<Teammate>);

#[derive(PartialEq)]
struct Teammate {
    name: String,
    colour: Color,
    bot: bool,
    downed: bool,
    doing: String,
}

impl Panel for Crew {
    fn read(seen: &Seen) -> Option<Self> {
        let scene = seen.scene;
        let teammates = scene.players().filter(|(id, _)| *id != seen.me).map(|(id, player)| {
            let room = scene.room_name(id);
            let doing = match (scene.get(id), scene.get(id)) {
                (Some(Vitals::Downed { until }), _) => {
                    format!("Down: {room}, {} s", seen.seconds_until(*until))
                }
                (_, Some(Errand(Some(job)))) => scene.job_words(*job),
                _ => room.into(),
            };
            let (name, downed) = (player.name.clone(), !scene.is_standing(id));
            Teammate { name, colour: seen.colour_of(id), bot: player.bot, downed, doing }
        });
        Some(Self(teammates.collect())).filter(|crew| seen.report.is_none() && !crew.0.is_empty())
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        let node = Node { min_width: px(110), ..column(4.0) };
        ui.spawn(card(node)).with_children(|ui| {
            for teammate in &self.0 {
                let (picture, state) = match (teammate.downed, teammate.bot) {
                    (true, _) => (Icon::HeartPulse, RED),
                    (false, true) => (Icon::Bot, DIM),
                    (false, false) => (Icon::HardHat, DIM),
                };
                let lines = children![
                    bold(&teammate.name, 12.0, PAPER),
                    (text(&teammate.doing, 11.0, state), wrapped(220.0))
                ];
                ui.spawn((
                    row(7.0),
                    children![icon(picture, 18.0, teammate.colour), (column(0.0), lines)],
                ));
            }
        });
    }
}
