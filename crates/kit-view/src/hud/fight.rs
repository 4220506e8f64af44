//! What a fight puts on the HUD: a boss's health, hits given and taken, and being hidden.

use bevy::prelude::*;
use oddshift_kit::{
    Id,
    content::Role,
    fight::{Blow, Struck},
    input::Look,
};

use super::{
    captions::WIDTH,
    panel::{Panel, Seen},
    style::*,
};

/// Seconds for which a hit that was given shows, and one that was taken.
const GIVEN: f32 = 0.4;
const TAKEN: f32 = 1.2;
const CALM: Color = Color::srgb_u8(120, 200, 255);

fn last_blow(seen: &Seen, on: Id, within: f32) -> Option<Blow> {
    seen.scene.get::<Struck>(on)?.0.filter(|blow| seen.seconds_since(blow.tick) < within)
}

/// The boss in this player's room.
#[derive(PartialEq)]
pub struct Boss {
    name: String,
    health: f32,
    guards: usize,
    rests: bool,
}

impl Panel for Boss {
    fn read(seen: &Seen) -> Option<Self> {
        let Seen { scene, me, .. } = *seen;
        let (id, npc) = scene.npcs().find(|(id, npc)| {
            let is_here = scene.room_of(*id) == scene.room_of(me) || npc.state.target() == Some(me);
            is_here && scene.npc_kind(*id).is_some_and(|kind| kind.role == Role::Boss)
        })?;
        seen.report.is_none().then(|| Self {
            name: scene.name(id).to_uppercase(),
            health: npc.health,
            guards: scene.guards(id).filter(|_| npc.is_standing()).count(),
            rests: scene.is_resting(id),
        })
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        let (picture, state, colour) = match self.guards {
            _ if self.health <= 0.0 => (Icon::Check, say("boss_beaten"), GREEN),
            _ if self.rests => (Icon::Pause, say("boss_rests"), CALM),
            0 => (Icon::Swords, "".into(), RED),
            guards => (Icon::Shield, say("boss_shielded").with_number("count", guards), YELLOW),
        };
        let heading = children![
            (bold(&self.name, 14.0, PAPER), Node { flex_grow: 1.0, ..default() }),
            bold(state, 12.0, colour),
            icon(picture, 15.0, colour),
        ];
        ui.spawn((
            card(column(4.0)),
            children![(row(5.0), heading), bar(WIDTH, 9.0, self.health, colour)],
        ));
    }
}

/// Strokes round the dot when this player's blow lands.
#[derive(PartialEq)]
pub struct Hit {
    colour: Color,
    reach: f32,
}

impl Panel for Hit {
    fn read(seen: &Seen) -> Option<Self> {
        let hits =
            seen.scene.npcs().filter_map(|(id, npc)| Some((last_blow(seen, id, GIVEN)?, npc)));
        let (blow, npc) =
            hits.filter(|(blow, _)| blow.by == seen.me).max_by_key(|(blow, _)| blow.tick)?;
        Some(match blow.shielded {
            _ if !npc.is_standing() => Self { colour: RED, reach: 76.0 },
            true => Self { colour: YELLOW, reach: 36.0 },
            false => Self { colour: PAPER, reach: 54.0 },
        })
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        for degrees in [45.0, 135.0] {
            let stroke = || {
                let node =
                    Node { width: px(self.reach * 0.3), border: UiRect::all(px(1)), ..default() };
                (node, BackgroundColor(self.colour), BorderColor::all(INK))
            };
            let pair = Node {
                justify_content: JustifyContent::SpaceBetween,
                ..about_dot(self.reach, 6.0)
            };
            ui.spawn((
                pair,
                UiTransform::from_rotation(Rot2::degrees(degrees)),
                children![stroke(), stroke()],
            ));
        }
    }
}

/// An arc on the side that a blow came from.
#[derive(PartialEq)]
pub struct Hurt {
    /// Clockwise from straight ahead.
    degrees: f32,
    opacity: f32,
}

impl Panel for Hurt {
    fn read(seen: &Seen) -> Option<Self> {
        let blow = last_blow(seen, seen.me, TAKEN)?;
        let left = 1.0 - seen.seconds_since(blow.tick) / TAKEN;
        let degrees = bearing(seen.client.controls.look, -blow.along.try_normalize()?);
        Some(Self { degrees: degrees.round(), opacity: ((left * 8.0).ceil() / 4.0).min(1.0) })
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        let ring = Node {
            border: UiRect::top(px(20)),
            border_radius: BorderRadius::MAX,
            ..about_dot(230.0, 230.0)
        };
        let colour = BorderColor::all(Color::srgba(0.9, 0.08, 0.06, 0.9 * self.opacity));
        ui.spawn((ring, colour, UiTransform::from_rotation(Rot2::degrees(self.degrees))));
    }
}

/// Degrees clockwise from the way that `look` faces, to a way on the plan.
pub fn bearing(look: Look, way: Vec2) -> f32 {
    Look::heading(look.yaw).angle_to(way).to_degrees()
}

/// A box whose middle is on its parent, which is a point.
fn about_dot(width: f32, height: f32) -> Node {
    Node {
        position_type: PositionType::Absolute,
        left: px(-width / 2.0),
        top: px(-height / 2.0),
        width: px(width),
        height: px(height),
        ..default()
    }
}

#[derive(PartialEq)]
pub struct Hidden {
    /// Something saw the player go in.
    is_known: bool,
}

impl Panel for Hidden {
    fn read(&Seen { scene, me, report, .. }: &Seen) -> Option<Self> {
        (report.is_none() && scene.is_standing(me) && scene.is_hidden(me))
            .then(|| Self { is_known: scene.npcs().any(|(_, npc)| npc.state.target() == Some(me)) })
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        let (words, colour) =
            if self.is_known { (say("hidden_hunted"), RED) } else { (say("hidden_safe"), CALM) };
        ui.spawn((
            card(row(6.0)),
            children![icon(Icon::EyeOff, 16.0, colour), bold(words, 14.0, colour)],
        ));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_blow_from_the_right_shows_on_the_right() {
        let look = Look { yaw: 0.7, pitch: 0.0 };
        assert!((bearing(look, (look.rotation() * Vec3::X).xz()) - 90.0).abs() < 0.01);
    }
}
