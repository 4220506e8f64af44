//! Carries out the steps that take and pin photos.

use bevy::prelude::*;

use super::{Going, Pilot, Step, pilot::face};
use crate::{
    Id, Scene,
    input::{Controls, Verb},
    item::Item,
};

impl Pilot {
    /// Stands in front of a thing and, once its writing can be read and is in frame, shoots.
    pub(super) fn photograph(
        &mut self,
        scene: &Scene,
        me: Id,
        target: Id,
        act: bool,
        controls: &mut Controls,
    ) -> Going {
        let Some(thing) = scene.thing(target) else { return Going::NoWay };
        let (body, stand) = (scene.body(me), Vec3::new(thing.stand.x, 0.0, thing.stand.y));
        let (middle, front) = scene.nearest_face(me, target);
        let is_square =
            front.is_none_or(|front| front.dot((body.eye() - middle).normalize()) > 0.4);
        let near = thing.legible_within.min(*scene.rules.reach) * 0.9;
        if !(is_square && scene.can_reach(me, target, near).is_ok())
            && body.feet.distance(stand) > 0.4
        {
            let step = if thing.door.is_some() { Step::Attend(target) } else { Step::Stand(stand) };
            let going = self.follow(scene, me, step, false, controls);
            if going != Going::There {
                return going;
            }
        }
        self.rest(controls);
        if !face(controls, middle - body.eye()) {
            return Going::OnTheWay;
        }
        if act
            && scene.can_read(me, target)
            && scene.frames(me, target)
            && scene.may_shoot(me).is_ok()
        {
            self.verb(Verb::Photo(None), controls);
        }
        Going::There
    }

    /// Fetches a photo, or draws it from a pocket, and pins it in the next free place on a thing.
    pub(super) fn pin(
        &mut self,
        scene: &Scene,
        me: Id,
        (photo, on): (Id, Id),
        act: bool,
        controls: &mut Controls,
    ) -> Going {
        let is_up = scene.pin(photo).is_some_and(|pin| pin.on == Some(on));
        match scene.get::<Item>(photo).map(|item| item.state.owner()) {
            Some(None) if !is_up => {
                match self.follow(scene, me, Step::Use { target: photo, tool: None }, act, controls)
                {
                    Going::There => Going::OnTheWay,
                    going => going,
                }
            }
            Some(owner) if is_up || owner == Some(me) => {
                let going = self.follow(scene, me, Step::Attend(on), false, controls);
                if act && going == Going::There && scene.hand(me) == Some(photo) {
                    self.verb(Verb::Pin(Some(on)), controls);
                } else if act && going == Going::There {
                    self.draw(scene, photo, controls);
                }
                going
            }
            _ => {
                self.rest(controls);
                Going::NoWay
            }
        }
    }
}
