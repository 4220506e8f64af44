//! What this player is in the middle of doing with photos. The host hears only of the outcome.

use bevy::prelude::*;
use oddshift_kit::{
    Client, Id,
    client::Print,
    clock::{Tick, ticks},
    fight::Struck,
    offer::Refusal,
    photo::{Edit, Photo, Shot, Snag},
};

const TEAR_SECONDS: f32 = 1.0;
const REFUSED_SECONDS: f32 = 2.5;
/// String slips from the hand at this many metres from its pin.
const LONGEST_STRING: f32 = 8.0;
/// A blow ends a close look, so that the player sees who dealt it.
const STARTLED_FOR: Tick = ticks(0.5);
const MAGNIFICATION: f32 = 2.5;

#[derive(Resource, Default)]
pub struct Photography {
    pub close_look: Option<CloseLook>,
    /// The pinned photo that the string in hand is tied to.
    pub string: Option<Id>,
    /// From 0 to 1.
    pub tearing: Option<(Id, f32)>,
    /// Taken, and not yet drawn.
    pub(crate) shot: Option<Shot>,
    /// With the seconds for which it is still shown.
    refusal: Option<(Refusal, f32)>,
}

/// A photo that fills the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CloseLook {
    pub photo: Id,
    /// The middle of the part that is magnified, from 0 to 1 across and down.
    pub magnified: Option<Vec2>,
    /// Its caption is being written.
    pub is_written_on: bool,
}

impl CloseLook {
    fn at(photo: Id) -> Self {
        Self { photo, magnified: None, is_written_on: false }
    }

    /// Moves the magnified part by a share of the picture, as far as its edge.
    pub fn pan(&mut self, by: Vec2) {
        let edge = Vec2::splat(0.5 / MAGNIFICATION);
        self.magnified = self.magnified.map(|middle| (middle + by).clamp(edge, 1.0 - edge));
    }

    pub fn can_magnify(&self, client: &Client) -> bool {
        self.magnified.is_none() && matches!(client.print(self.photo), Print::Picture(_))
    }

    /// The part of the picture that is seen, from 0 to 1.
    pub fn part(&self) -> Rect {
        self.magnified.map_or(Rect::new(0.0, 0.0, 1.0, 1.0), |middle| {
            Rect::from_center_size(middle, Vec2::splat(MAGNIFICATION.recip()))
        })
    }
}

impl Photography {
    /// The photo that is looked at closely, or else aimed at, or else in hand.
    pub fn subject(&self, client: &Client) -> Option<Id> {
        let (scene, me) = client.view().filter(|(scene, me)| scene.is_standing(*me))?;
        let close = self.close_look.map(|close| close.photo);
        let mut all =
            [close, scene.aimed_at(me, client.controls.look), scene.hand(me)].into_iter().flatten();
        all.find(|id| scene.get::<Photo>(*id).is_some())
    }

    /// Why the last thing that was tried did nothing.
    pub fn refusal(&self) -> Option<Refusal> {
        self.refusal.map(|(why, _)| why)
    }

    /// Call it just before a tick, so that the host and this frame agree on where the player looks.
    pub fn shoot(&mut self, client: &mut Client) {
        self.close_look = None;
        if let Some(shot) = self.unless_refused(client.shoot()) {
            self.shot = Some(shot);
        }
    }

    /// Brings the photo close, then magnifies its picture, and then puts it back.
    pub fn zoom(&mut self, client: &Client) {
        self.close_look = match self.close_look {
            None => self.subject(client).map(CloseLook::at),
            Some(close) if close.can_magnify(client) => {
                Some(CloseLook { magnified: Some(Vec2::splat(0.5)), ..close })
            }
            Some(_) => None,
        };
    }

    pub fn begin_caption(&mut self, client: &Client) {
        let Some(((scene, me), photo)) = client.view().zip(self.subject(client)) else { return };
        if self.unless_refused(scene.may_edit(me, &Edit::Caption(photo, default()))).is_some() {
            self.close_look = Some(CloseLook { is_written_on: true, ..CloseLook::at(photo) });
        }
    }

    pub fn finish_caption(&mut self, client: &mut Client, caption: String) {
        if let Some(close) = self.close_look.take() {
            self.unless_refused(client.edit(Edit::Caption(close.photo, caption)));
        }
    }

    /// What taking the string in hand to the aimed photo would do.
    pub fn knot(&self, client: &Client) -> Option<Edit> {
        let ((scene, _), from) = client.view().zip(self.string)?;
        let to = self.subject(client).filter(|to| *to != from && scene.pin(*to).is_some())?;
        let is_tied = scene.tied_to(from).contains(&to);
        Some(if is_tied { Edit::Untie(from, to) } else { Edit::Tie(from, to) })
    }

    /// Starts a string at one pinned photo, and ends it at another. Anywhere else, it lets go.
    pub fn work_string(&mut self, client: &mut Client) {
        if let Some(knot) = self.knot(client) {
            if self.unless_refused(client.edit(knot)).is_some() {
                self.string = None;
            }
        } else if self.string.take().is_none()
            && let Some(((scene, _), photo)) = client.view().zip(self.subject(client))
        {
            let pinned = scene.pin(photo).map(|_| photo).ok_or(Snag::NotPinned.into());
            self.string = self.unless_refused(pinned);
        }
        self.close_look = None;
    }

    pub fn begin_tearing(&mut self, client: &Client) {
        self.tearing = self.subject(client).map(|photo| (photo, 0.0));
    }

    /// Lets `seconds` pass, and gives up whatever can no longer be finished.
    pub fn advance(&mut self, client: &mut Client, seconds: f32) {
        self.refusal =
            self.refusal.map(|(why, left)| (why, left - seconds)).filter(|(_, left)| *left > 0.0);
        let Some((scene, me)) = client.view().filter(|(scene, me)| scene.is_standing(*me)) else {
            (self.close_look, self.string, self.tearing) = default();
            return;
        };
        let blow = scene.get::<Struck>(me).and_then(|struck| struck.0);
        let is_struck = blow.is_some_and(|blow| scene.now < blow.tick + STARTLED_FOR);
        self.close_look.take_if(|close| is_struck || scene.get::<Photo>(close.photo).is_none());
        let is_near = |at: Vec3| at.distance(scene.body(me).eye()) < LONGEST_STRING;
        self.string.take_if(|photo| !scene.hanging(*photo).is_some_and(|spot| is_near(spot.at)));

        self.tearing = (self.tearing.filter(|(photo, _)| self.subject(client) == Some(*photo)))
            .map(|(photo, torn)| (photo, torn + seconds / TEAR_SECONDS));
        if let Some((photo, _)) = self.tearing.take_if(|(_, torn)| *torn >= 1.0) {
            self.unless_refused(client.edit(Edit::Tear(photo)));
        }
    }

    fn unless_refused<T>(&mut self, outcome: Result<T, Refusal>) -> Option<T> {
        self.refusal = outcome.as_ref().err().map(|why| (*why, REFUSED_SECONDS));
        outcome.ok()
    }
}
