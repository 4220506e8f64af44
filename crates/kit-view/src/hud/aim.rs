//! The middle of the screen: the dot, the progress ring, and the prompt or the refusal.

use std::f32::consts::TAU;

use bevy::prelude::*;
use oddshift_kit::{
    Id, Scene,
    item::POCKETS,
    offer::Refusal,
    turn::{Deed, Turn},
};

use super::{
    Action,
    panel::{Panel, Seen, Sources},
    style::*,
};

/// Stands for the key in a prompt until it is drawn. No name can hold it.
const KEY: &str = "\0";

const WIDTH: f32 = 400.0;

#[derive(Component)]
pub struct Ring;

pub fn crosshair() -> impl Bundle {
    let circle = |size: f32, border: f32| Node {
        position_type: PositionType::Absolute,
        width: px(size),
        height: px(size),
        border: UiRect::all(px(border)),
        border_radius: BorderRadius::MAX,
        ..default()
    };
    let centre = Node {
        align_items: AlignItems::Center,
        justify_content: JustifyContent::Center,
        ..whole_window()
    };
    let dot = (circle(6.0, 1.0), BackgroundColor(PAPER), BorderColor::all(SMOKE));
    (centre, children![dot, (circle(46.0, 6.0), BorderGradient::default(), Ring)])
}

pub fn fill_ring(sources: Sources, mut ring: Single<&mut BorderGradient, With<Ring>>) {
    let gradient = sources.seen().and_then(|seen| {
        // Someone who is down watches their own revival.
        let target = if seen.scene.is_standing(seen.me) { seen.target()? } else { seen.me };
        let turn = seen.client.turn(target);
        let colour = match turn {
            Turn::Resting => return None,
            Turn::Turning(_) => YELLOW,
            Turn::Kept(_) => GREEN,
            Turn::Rewinding(_) => RED,
        };
        let angle = turn.progress(seen.scene.now) * TAU;
        let stops = [(colour, 0.0), (colour, angle), (SMOKE, angle), (SMOKE, TAU)];
        let stops = stops.map(|(colour, angle)| AngularColorStop::new(colour, angle));
        Some(ConicGradient::new(UiPosition::CENTER, stops.into()))
    });
    ring.set_if_neq(gradient.map(BorderGradient::from).unwrap_or_default());
}

#[derive(PartialEq, Default)]
pub struct Prompt {
    /// What a press would do.
    offer: Option<String>,
    /// Why a press would do nothing, or what an item is for.
    remark: String,
    /// Why the last press did nothing.
    refusal: String,
    /// The pocket that holds what the target needs.
    pocket: Option<u8>,
    /// The target has a writing on it.
    is_written: bool,
}

impl Panel for Prompt {
    fn read(seen: &Seen) -> Option<Self> {
        let Seen { scene, me, client, .. } = *seen;
        if client.held_reading().is_some() || !scene.is_standing(me) || seen.report.is_some() {
            return None;
        }
        // A pinned photo has hints of its own.
        let target = seen.target().filter(|id| scene.pin(*id).is_none());
        let refusal = seen.photography.refusal().or(client.told());
        let refusal = refusal.map(|why| scene.refusal_words(why)).unwrap_or_default();
        let (offer, remark) = match target.map(|id| (id, scene.prompt(me, id, KEY))) {
            Some((id, Ok(offer))) => {
                // "Hold" would be wrong for a player whose one press keeps hold.
                let from = offer.find(KEY).filter(|_| seen.handling.press_once_to_hold);
                (
                    Some(offer[from.unwrap_or(0)..].into()),
                    scene.item_kind(id).map(|kind| kind.description.clone()),
                )
            }
            Some((_, Err(why))) => (None, Some(why).filter(|why| *why != refusal)),
            None => (None, None),
        };
        let pocket = target.and_then(|target| pocket_with_tool(&scene, me, target));
        let is_written = target.is_some_and(|id| scene.writing(id).is_some());
        let prompt =
            Self { offer, remark: remark.unwrap_or_default(), refusal, pocket, is_written };
        (prompt != Self::default()).then_some(prompt)
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        let node = Node { align_items: AlignItems::Center, ..column(3.0) };
        ui.spawn(card(node)).with_children(|ui| {
            if let Some(offer) = &self.offer {
                let (before, deed) = offer.split_once(KEY).unwrap_or(("", offer));
                ui.spawn(row(6.0)).with_children(|ui| {
                    if !before.is_empty() {
                        ui.spawn(text(before.trim(), 15.0, PAPER));
                    }
                    ui.spawn(keycap(Action::Use));
                    ui.spawn(bold(deed.trim_start_matches([':', ' ']), 15.0, PAPER));
                });
            }
            if !self.remark.is_empty() {
                let size = if self.offer.is_some() { 12.0 } else { 15.0 };
                ui.spawn((text(&self.remark, size, DIM), centred(), wrapped(WIDTH)));
            }
            if !self.refusal.is_empty() {
                ui.spawn((bold(&self.refusal, 15.0, RED), centred(), wrapped(WIDTH)));
            }
            if self.is_written {
                ui.spawn(key_tip(&[Action::Ping], say("aim_read_out")));
                ui.spawn(key_tip(&[Action::Photo], say("photo_of_writing")));
            }
            if let Some(pocket) = self.pocket {
                ui.spawn(key_tip(&[Action::Pocket(pocket)], say("aim_from_pocket")));
            }
        });
    }
}

fn pocket_with_tool(scene: &Scene, me: Id, target: Id) -> Option<u8> {
    let Err(Refusal::Needs(_, action)) = scene.offer(me, target) else { return None };
    let need = scene.action(target, Deed::Action(action))?.needs.as_ref()?;
    (0..POCKETS).find(|pocket| {
        let kind = scene.pocket(me, *pocket).and_then(|item| scene.item_kind(item));
        kind.is_some_and(|kind| kind.has_tag(&need.tag))
    })
}
