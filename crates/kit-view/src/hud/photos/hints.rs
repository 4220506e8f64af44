//! The keys that work on the photo that is aimed at or in hand.

use bevy::prelude::*;
use oddshift_kit::photo::{Edit, Photo};

use crate::hud::{
    Action,
    panel::{Panel, Seen},
    style::*,
};

/// Under the prompt.
#[derive(PartialEq)]
pub struct Hints {
    /// What a press would do with the photo or the string in hand.
    offer: Option<(Action, Words)>,
    keys: Keys,
}

#[derive(PartialEq, Default)]
pub struct Keys {
    tips: Vec<(Action, Words)>,
    /// From 0 to 1.
    tearing: Option<f32>,
}

impl Keys {
    pub fn read(seen: &Seen) -> Self {
        let Seen { client, scene, photography, .. } = *seen;
        let Some(photo) = photography.subject(client) else { return default() };
        let zoom = match photography.close_look {
            None => say("photo_zoom"),
            Some(close) if close.can_magnify(client) => say("photo_magnify"),
            Some(_) => say("photo_put_back"),
        };
        let mut tips = vec![(Action::Zoom, zoom), (Action::Caption, say("photo_caption"))];
        if scene.pin(photo).is_some() && photography.string.is_none() {
            tips.push((Action::Tie, say("photo_tie")));
        }
        tips.push((Action::Tear, say("photo_tear_held")));
        if photography.close_look.is_none() {
            tips.retain(|(action, _)| !seen.bindings.needs_a_close_look(*action, seen.device));
        }
        Self { tips, tearing: photography.tearing.map(|(_, torn)| torn) }
    }

    pub fn draw(&self, ui: &mut ChildSpawnerCommands) {
        if let Some(torn) = self.tearing {
            ui.spawn(bold(say("photo_tearing"), 14.0, RED));
            ui.spawn(bar(110.0, 7.0, torn, RED));
        } else {
            for (action, does) in &self.tips {
                ui.spawn(key_tip(&[*action], does.clone()));
            }
        }
    }
}

/// The keys for the corner of the screen, while a photo is in hand and none is aimed at.
pub fn tips(seen: &Seen) -> Vec<(Action, Words)> {
    if is_aimed_at_one(seen) { Vec::new() } else { Keys::read(seen).tips }
}

fn is_aimed_at_one(seen: &Seen) -> bool {
    seen.target().is_some_and(|id| seen.scene.get::<Photo>(id).is_some())
}

impl Panel for Hints {
    fn read(seen: &Seen) -> Option<Self> {
        let Seen { client, scene, me, photography, .. } = *seen;
        (seen.report.is_none() && photography.close_look.is_none()).then_some(())?;
        let tie = photography.string.map(|_| match photography.knot(client) {
            Some(Edit::Untie(..)) => say("photo_untie"),
            Some(_) => say("photo_tie_here"),
            None => say("photo_drop_string"),
        });
        let pin = scene.pin_spot(me, client.controls.look).ok().map(|(_, pin)| match pin.on {
            Some(thing) => say("pin_on").with("name", scene.name(thing)),
            None => say("pin"),
        });
        let offer = tie.map(|deed| (Action::Tie, deed)).or(pin.map(|deed| (Action::Pin, deed)));
        let has_keys = photography.tearing.is_some() || is_aimed_at_one(seen);
        let mut keys = if has_keys { Keys::read(seen) } else { default() };
        if seen.target().is_some_and(|id| scene.pin(id).is_some() && scene.offer(me, id).is_ok()) {
            keys.tips.insert(0, (Action::Use, say("photo_unpin")));
        }
        (offer.is_some() || !keys.tips.is_empty()).then_some(Self { offer, keys })
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        let node = Node { align_items: AlignItems::Center, ..column(6.0) };
        // They keep clear of the photo that they are about.
        let node = Node {
            margin: UiRect::top(vh(if self.keys.tips.is_empty() { 0 } else { 17 })),
            ..node
        };
        ui.spawn(card(node)).with_children(|ui| {
            if let Some((action, deed)) = &self.offer {
                ui.spawn((row(6.0), children![keycap(*action), bold(deed.clone(), 15.0, PAPER)]));
            }
            if !self.keys.tips.is_empty() {
                let rows = Node {
                    width: px(if self.keys.tearing.is_some() { 220 } else { 350 }),
                    flex_wrap: FlexWrap::Wrap,
                    justify_content: JustifyContent::Center,
                    row_gap: px(4),
                    ..row(12.0)
                };
                ui.spawn(rows).with_children(|ui| self.keys.draw(ui));
            }
        });
    }
}
