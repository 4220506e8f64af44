//! Labels pinned to places in the world: name tags, the downed, NPCs, calls, and the next step.

use bevy::prelude::*;
use oddshift_kit::{call::Call, content::Role, npc::Attack};

use super::{
    captions::live_calls,
    panel::{Seen, Sources},
    style::*,
};
use crate::{Eye, threat::Threat};

/// How far from the middle of the screen a marker may go, where 1 is its edge.
const BOUNDS: Vec2 = Vec2::new(0.75, 0.62);
/// Metres within which a teammate in sight wears a name tag.
const TAG_RANGE: f32 = 25.0;
/// Metres from the eye to above the hat.
const OVER_EYE: f32 = 0.6;
/// And from an NPC's feet, at the crew's size.
const OVER_NPC: f32 = 2.0;

#[derive(Component)]
pub struct Markers;

/// How a marker looks. One that looks the same from frame to frame is only moved.
#[derive(Component, PartialEq)]
pub struct Marker {
    words: Words,
    colour: Color,
    /// The character of its icon. One with none is a name tag, which does not keep to the screen.
    picture: Option<char>,
    /// A share, for a bar under the words.
    health: Option<f32>,
}

fn wanted(seen: &Seen, eye: Vec3, share: f32) -> Vec<(Marker, Vec3)> {
    let scene = seen.scene;
    let marker = |words: Words, colour, picture: Option<Icon>| Marker {
        words,
        colour,
        picture: picture.map(Icon::unicode),
        health: None,
    };
    let mut markers = Vec::new();
    for (id, player) in scene.players().filter(|(id, _)| *id != seen.me) {
        let body = scene.body(id);
        let feet = seen.client.drawn_at(id, share).map_or(body.feet, |drawn| drawn.translation);
        let head = feet + body.eye() - body.feet;
        if !scene.is_standing(id) {
            let words = say("marker_down").with("name", &player.name);
            markers.push((marker(words, RED, Some(Icon::HeartPulse)), feet + Vec3::Y * 0.6));
        } else if head.distance(eye) < TAG_RANGE && scene.is_clear(eye, head, None) {
            markers.push((
                marker(Words::from(&player.name), seen.colour_of(id), None),
                head + Vec3::Y * OVER_EYE,
            ));
        }
    }
    for (id, npc) in scene.npcs().filter(|(_, npc)| npc.is_standing()) {
        let Some(kind) = scene.npc_kind(id).filter(|kind| kind.role != Role::Murderer) else {
            continue;
        };
        let feet =
            seen.client.drawn_at(id, share).map_or(scene.body(id).feet, |drawn| drawn.translation);
        // From close by it comes down toward the chest, to stay on the screen.
        let highest = eye.y + 0.42 * feet.xz().distance(eye.xz());
        let over = feet.with_y(highest.min(feet.y + OVER_NPC * kind.look.scale));
        let threat =
            Threat::of(&scene, id, share).filter(|it| it.is_winding_up() && it.target == seen.me);
        if let Some(threat) = threat {
            let (words, picture) = match threat.attack {
                Attack::BasicMelee => (say("marker_swipe"), Icon::Sword),
                Attack::FullMelee => (say("marker_big_swing"), Icon::Swords),
                Attack::Ranged(_) => (say("marker_throw"), Icon::Crosshair),
            };
            markers.push((marker(words, threat.colour(), Some(picture)), over));
        } else if npc.health < 1.0
            && kind.role == Role::Minion
            && over.distance(eye) < TAG_RANGE
            && scene.is_clear(eye, feet + Vec3::Y, None)
        {
            markers.push((
                Marker { health: Some(npc.health), ..marker(scene.name(id).into(), PAPER, None) },
                over,
            ));
        }
    }
    for (by, call) in live_calls(seen) {
        // A cry, or a call to this player, is from the caller's place.
        let call = match call {
            Call::Cry(_) | Call::Describe(_) if by == seen.me => continue,
            Call::Cry(_) => Call::Point(by),
            _ if call == Call::Point(seen.me) => Call::Point(by),
            _ => call,
        };
        let look = marker(scene.name(by).into(), seen.colour_of(by), Some(Icon::MapPin));
        markers.extend(scene.call_position(call).map(|at| (look, at)));
    }
    if let Some(waypoint) = &seen.guide.waypoint
        && scene.is_standing(seen.me)
        && seen.in_use().is_none()
        && (waypoint.target.is_none() || waypoint.target != seen.target())
    {
        let picture = if waypoint.is_doorway { Icon::DoorOpen } else { Icon::Target };
        markers.push((marker(Words::from(&waypoint.words), YELLOW, Some(picture)), waypoint.at));
    }
    markers
}

/// Where a point in the eye's own space falls on the screen, from -1 to 1 with Y up. One that
/// falls outside the [`BOUNDS`] also gets the place on them that points its way.
fn project(point: Vec3, clip_from_view: Mat4) -> (Vec2, Option<Vec2>) {
    if point.z > -0.05 {
        return (Vec2::INFINITY, Some(Vec2::new(BOUNDS.x.copysign(point.x), 0.0)));
    }
    let at = clip_from_view.project_point3(point).xy();
    let excess = (at.abs() / BOUNDS).max_element();
    (at, (excess > 1.0).then(|| at / excess))
}

fn arrow(edge: Vec2) -> Icon {
    match (edge.x.abs() / BOUNDS.x >= edge.y.abs() / BOUNDS.y, edge.x > 0.0, edge.y > 0.0) {
        (true, true, _) => Icon::ArrowRight,
        (true, false, _) => Icon::ArrowLeft,
        (false, _, true) => Icon::ArrowUp,
        (false, _, false) => Icon::ArrowDown,
    }
}

pub fn place(
    sources: Sources,
    time: Res<Time<Fixed>>,
    eye: Single<(&Transform, &Projection), With<Eye>>,
    layer: Single<Entity, With<Markers>>,
    mut shown: Query<(Entity, &Marker, &mut UiTransform)>,
    mut commands: Commands,
) {
    let (eye, clip_from_view) = (eye.0, eye.1.get_clip_from_view());
    let wanted = sources
        .seen()
        .filter(|seen| seen.report.is_none())
        .map(|seen| wanted(&seen, eye.translation, time.overstep_fraction()));
    let mut spare: Vec<_> = shown.iter_mut().collect();
    for (mut marker, at) in wanted.into_iter().flatten() {
        let at = match project(eye.rotation.inverse() * (at - eye.translation), clip_from_view) {
            (_, Some(edge)) if marker.picture.is_some() => {
                marker.picture = Some(arrow(edge).unicode());
                edge
            }
            (at, _) if at.abs().max_element() <= 1.0 => at,
            _ => continue,
        };
        let place = UiTransform::from_xy(vw(50.0 + at.x * 50.0), vh(50.0 - at.y * 50.0));
        match spare.iter().position(|(_, shown, _)| **shown == marker) {
            Some(index) => _ = spare.swap_remove(index).2.set_if_neq(place),
            None => {
                let mut entity = commands.spawn((place, ChildOf(*layer)));
                entity.with_children(|ui| marker.draw(ui)).insert((anchor(), marker));
            }
        }
    }
    for (entity, ..) in spare {
        commands.entity(entity).despawn();
    }
}

/// A point that its children stand on.
fn anchor() -> Node {
    Node {
        position_type: PositionType::Absolute,
        width: px(0),
        height: px(0),
        align_items: AlignItems::Center,
        justify_content: JustifyContent::End,
        ..column(2.0)
    }
}

impl Marker {
    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        let (node, backing) = card(Node { align_items: AlignItems::Center, ..column(1.0) });
        let node = Node { padding: UiRect::axes(px(6), px(2)), flex_shrink: 0.0, ..node };
        let words = (bold(&self.words, 12.0, self.colour), TextLayout::no_wrap());
        ui.spawn((node, backing, children![words])).with_children(|ui| {
            if let Some(health) = self.health {
                ui.spawn(bar(64.0, 5.0, health, RED));
            }
        });
        if let Some(picture) = self.picture.and_then(|picture| Icon::try_from(picture).ok()) {
            let disc = Node {
                padding: UiRect::all(px(3)),
                margin: UiRect::bottom(px(-10)),
                border_radius: BorderRadius::MAX,
                flex_shrink: 0.0,
                ..default()
            };
            ui.spawn((disc, BackgroundColor(self.colour), children![icon(picture, 14.0, INK)]));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_marker_out_of_view_points_the_shorter_way_round() {
        let lens = Projection::default().get_clip_from_view();
        let pointing = |point| project(point, lens).1.map(|edge| arrow(edge).unicode());
        assert_eq!(pointing(Vec3::new(0.1, 0.1, -5.0)), None);
        assert_eq!(pointing(Vec3::new(9.0, 0.0, -1.0)), Some(Icon::ArrowRight.unicode()));
        assert_eq!(pointing(Vec3::new(-0.5, 0.0, 5.0)), Some(Icon::ArrowLeft.unicode()));
        assert_eq!(pointing(Vec3::new(0.0, -2.0, -1.0)), Some(Icon::ArrowDown.unicode()));
    }
}
