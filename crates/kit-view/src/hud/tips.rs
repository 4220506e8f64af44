//! The keys that are worth knowing just now.

use bevy::prelude::*;

use super::{
    Action,
    chat::Chat,
    panel::{Panel, Seen},
    photos,
    style::*,
};
use crate::input::Device;

/// How long after arriving in a shift its keys stay on screen.
const REMINDER_SECONDS: f32 = 20.0;

/// The key of `[words]` for what the menu holds that the player should be told of.
#[derive(Resource, Default)]
pub struct MenuTip(pub Option<&'static str>);

#[derive(PartialEq)]
pub struct Tips(Vec<(Vec<Action>, Words)>);

impl Panel for Tips {
    fn read(seen: &Seen) -> Option<Self> {
        let scene = seen.scene;
        let is_hunted = scene.npcs().any(|(_, npc)| npc.state.target() == Some(seen.me));
        let is_learning =
            scene.level.is_lobby || seen.since_arrival < REMINDER_SECONDS && !is_hunted;
        let has_begun = seen.guide.last_done.is_some() && seen.since_arrival > REMINDER_SECONDS;
        let is_by_pad = seen.device == Device::Gamepad;
        let mut tips = Vec::new();
        let mut tip = |actions: &[Action], does: Words| {
            tips.push((actions.to_vec(), does));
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
            tip(
                &[Action::Swing, Action::UseOrSwing][usize::from(is_by_pad)..],
                Action::Swing.label(),
            );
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
        tips.extend(photos::tips(seen).into_iter().map(|(action, does)| (vec![action], does)));
        // There is no room for both.
        let is_chatting = seen.talking.is_typing || Chat::read(seen).is_some();
        let is_at_work = seen.report.is_none() && scene.is_standing(seen.me);
        (is_at_work && !is_chatting && !tips.is_empty()).then_some(Self(tips))
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        ui.spawn(card(column(4.0))).with_children(|ui| {
            for (keys, does) in &self.0 {
                ui.spawn(key_tip(keys, does));
            }
        });
    }
}

/// The tips hide while they would lie over anything that [`Outranks`] them, as large text can make them.
#[derive(Component)]
pub struct GivesWay;

#[derive(Component)]
pub struct Outranks;

pub fn give_way(
    tips: Single<(&ComputedNode, &UiGlobalTransform, &mut Visibility), With<GivesWay>>,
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
