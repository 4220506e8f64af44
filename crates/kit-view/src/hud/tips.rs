//! The keys that are worth knowing just now.

use bevy::prelude::*;

use super::{
    Action,
    chat::Chat,
    panel::{Panel, Seen, Sources},
    photos,
    style::*,
};
use crate::input::Device;

/// How long after arriving in a shift its keys stay on screen.
const REMINDER_SECONDS: f32 = 20.0;
/// Of new lines. A photo in hand brings six, and to lay them all out at once makes a slow frame.
const MOST_A_FRAME: usize = 1;

/// The key of `[words]` for what the menu holds that the player should be told of.
#[derive(Resource, Default)]
pub struct MenuTip(pub Option<&'static str>);

/// Their card, which hides while it would lie over anything that [`Outranks`] it, as large text can make it.
#[derive(Component)]
pub struct Tips;

#[derive(Component)]
pub struct Outranks;

/// A line of the card: some keys, and what they do.
#[derive(Component, PartialEq)]
pub struct Tip(Vec<Action>, Words);

pub fn place() -> impl Bundle {
    (Tips, card(Node { display: Display::None, flex_shrink: 0.0, ..column(4.0) }))
}

/// Unlike a [`Panel`], the card keeps the lines that it has.
pub fn refresh(
    sources: Sources,
    tips: Single<(Entity, &mut Node, Option<&Children>), With<Tips>>,
    drawn: Query<(Entity, &Tip)>,
    mut commands: Commands,
) {
    let (card, mut node, old) = tips.into_inner();
    let (old, mut lines, mut added) = (old.map_or(&[][..], |old| &old[..]), Vec::new(), 0);
    for tip in sources.seen().map_or(Vec::new(), |seen| wanted(&seen)) {
        match drawn.iter().find(|(_, line)| **line == tip) {
            Some((line, _)) => lines.push(line),
            None if added < MOST_A_FRAME => {
                lines.push(commands.spawn((key_tip(&tip.0, &tip.1), tip)).id());
                added += 1;
            }
            None => {}
        }
    }
    if lines != old {
        node.display = if lines.is_empty() { Display::None } else { Display::Flex };
        let gone = old.iter().filter(|line| !lines.contains(line));
        gone.for_each(|line| commands.entity(*line).despawn());
        commands.entity(card).replace_children(&lines);
    }
}

fn wanted(seen: &Seen) -> Vec<Tip> {
    let scene = seen.scene;
    let is_hunted = scene.npcs().any(|(_, npc)| npc.state.target() == Some(seen.me));
    let is_learning = scene.level.is_lobby || seen.since_arrival < REMINDER_SECONDS && !is_hunted;
    let has_begun = seen.guide.last_done.is_some() && seen.since_arrival > REMINDER_SECONDS;
    let is_by_pad = seen.device == Device::Gamepad;
    let mut tips = Vec::new();
    let mut tip = |actions: &[Action], does: Words| {
        tips.push(Tip(actions.to_vec(), does));
    };
    if is_learning && !has_begun {
        if is_by_pad {
            tip(&[Action::Forward], say("tip_walk"));
            tip(&[Action::LookUp], say("tip_look"));
        } else {
            tip(&Action::WALK, say("tip_walk_and_look"));
        }
    }
    // The office has a checklist for these.
    if is_learning && !scene.level.is_lobby {
        tip(&[Action::Sprint], Action::Sprint.label());
        tip(&[Action::Ping], say("tip_ping"));
        tip(&[Action::Photo], say("photo_take"));
    }
    let is_armed = scene.hand(seen.me).and_then(|item| scene.item_kind(item)?.weapon).is_some();
    let is_set_upon = scene
        .npcs()
        .any(|(id, npc)| npc.state.target() == Some(seen.me) && scene.can_be_harmed(id));
    if is_armed || is_set_upon {
        tip(&[Action::Swing, Action::UseOrSwing][usize::from(is_by_pad)..], Action::Swing.label());
    }
    if scene.hand(seen.me).is_some() {
        tip(&[Action::Drop], Action::Drop.label());
        tip(&[Action::Throw], Action::Throw.label());
        tip(&Action::POCKETS, say("tip_pocket"));
    }
    if is_learning {
        tip(&[Action::Wheel], say("tip_wheel"));
        if scene.players().any(|(id, player)| id != seen.me && !player.bot) {
            tip(&[Action::Talk, Action::Chat], say("tip_talk"));
        }
        tip(&[Action::Menu], seen.menu_tip.map_or(say("tip_menu"), say));
    }
    tips.extend(photos::tips(seen).into_iter().map(|(action, does)| Tip(vec![action], does)));
    // There is no room for both.
    let is_chatting = seen.talking.is_typing || Chat::read(seen).is_some();
    let is_at_work = seen.report.is_none() && scene.is_standing(seen.me);
    if is_at_work && !is_chatting { tips } else { Vec::new() }
}

pub fn give_way(
    tips: Single<(&ComputedNode, &UiGlobalTransform, &mut Visibility), With<Tips>>,
    others: Query<(&ComputedNode, &UiGlobalTransform), With<Outranks>>,
) {
    let area = |node: &ComputedNode, at: &UiGlobalTransform| {
        Rect::from_center_size(at.translation, at.transform_vector2(node.size()))
    };
    let (node, at, mut visibility) = tips.into_inner();
    let own = area(node, at);
    let is_clear = others.iter().all(|(node, at)| area(node, at).intersect(own).is_empty());
    visibility.set_if_neq(if is_clear { Visibility::Inherited } else { Visibility::Hidden });
}
