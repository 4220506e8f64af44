//! How the player is: their harm, their sprint, and the wait while they are down.

use bevy::prelude::*;
use oddshift_kit::player::Vitals;

use super::{
    panel::{Panel, Seen},
    style::*,
};

/// The harm from which the player is told where to get rid of it.
const WORRYING: u8 = 50;
const BAR: f32 = 120.0;
const SPRINT_STEPS: f32 = 40.0;

#[derive(PartialEq)]
pub struct Harm {
    name: String,
    harm: u8,
    /// The room is adding to it.
    exposed: bool,
    /// It comes from blows, and is shown as the health that is left.
    is_from_blows: bool,
    remedy: Option<Words>,
}

impl Panel for Harm {
    fn read(&Seen { scene, me, report, .. }: &Seen) -> Option<Self> {
        let harm =
            scene.get::<Vitals>(me).filter(|_| !scene.level.is_lobby && report.is_none())?.harm();
        let kinds = || scene.level.posts.iter().map(|post| &scene.content.npcs[post.kind]);
        let is_from_blows = kinds().next().is_some();
        if is_from_blows && harm == 0 && kinds().all(|kind| kind.health.is_none()) {
            return None;
        }
        let cure = if is_from_blows { say("vitals_patch_up") } else { say("vitals_get_rid") };
        let healer = scene.things().find(|(_, thing)| harm >= WORRYING && thing.heals > 0.0);
        Some(Self {
            name: scene.level.harm.clone(),
            harm,
            is_from_blows,
            exposed: scene.room_of(me).is_some_and(|room| scene.hazard(room) > 0),
            remedy: (healer.filter(|_| scene.is_standing(me)))
                .map(|(id, _)| cure.with("room", scene.room_name(id))),
        })
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        let colour = if self.harm >= WORRYING { RED } else { YELLOW };
        ui.spawn(card(column(3.0))).with_children(|ui| {
            if let Some(remedy) = &self.remedy {
                ui.spawn(bold(remedy, 12.0, RED));
            }
            if self.is_from_blows {
                let (left, colour) =
                    (100 - self.harm.min(100), if self.harm >= WORRYING { RED } else { GREEN });
                let health = children![
                    icon(Icon::Heart, 17.0, colour),
                    bar(BAR, 10.0, f32::from(left) / 100.0, colour),
                    bold(left.to_string(), 14.0, PAPER)
                ];
                ui.spawn((row(7.0), health));
                return;
            }
            ui.spawn((
                row(7.0),
                children![
                    if self.exposed {
                        icon(Icon::TriangleAlert, 15.0, colour)
                    } else {
                        icon(Icon::ShieldCheck, 15.0, DIM)
                    },
                    bold(&self.name, 12.0, PAPER),
                    bar(BAR, 8.0, f32::from(self.harm) / 100.0, colour),
                ],
            ));
        });
    }
}

#[derive(PartialEq)]
pub struct Sprint {
    left: f32,
    winded: bool,
}

impl Panel for Sprint {
    fn read(&Seen { scene, me, .. }: &Seen) -> Option<Self> {
        let body = scene.body(me);
        let left = 1.0 - body.fatigue / *scene.rules.sprint_seconds;
        let left = (left * SPRINT_STEPS).ceil() / SPRINT_STEPS;
        (left < 1.0).then_some(Self { left, winded: body.winded })
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        let (picture, colour) =
            if self.winded { (Icon::Hourglass, RED) } else { (Icon::Footprints, PAPER) };
        let parts = children![icon(picture, 15.0, colour), bar(BAR, 4.0, self.left, colour)];
        ui.spawn((card(row(7.0)), parts));
    }
}

#[derive(PartialEq)]
pub struct Downed {
    seconds: u32,
    rescuer: Option<String>,
}

impl Panel for Downed {
    fn read(seen: &Seen) -> Option<Self> {
        let Vitals::Downed { until } = *seen.scene.get(seen.me)? else { return None };
        let rescuer = seen.scene.lease(seen.me).user().map(|id| seen.scene.name(id).into());
        seen.report.is_none().then(|| Self { seconds: seen.seconds_until(until), rescuer })
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        let hope = match &self.rescuer {
            Some(name) => say("down_helped").with("name", name),
            None => say("down_hope"),
        };
        ui.spawn((
            card(Node { align_items: AlignItems::Center, ..column(2.0) }),
            children![
                bold(say("down_heading"), 24.0, RED),
                text(hope, 14.0, PAPER),
                text(say("down_wait").with_number("seconds", self.seconds), 14.0, DIM),
            ],
        ));
    }
}
