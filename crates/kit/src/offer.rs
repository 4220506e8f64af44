//! The one answer to "what would *use* do here, or why not?".
//!
//! The host enforces it, the HUD shows it as the prompt, and bots plan with it.

use serde::{Deserialize, Serialize};

use crate::{
    Id, Scene,
    chat::Unsaid,
    item::Item,
    lease::{Holder, Lease},
    level::{Action, Manner},
    movement::Body,
    photo::Snag,
    player::Vitals,
    turn::{Deed, Turn},
};

/// What a press would start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Offer {
    /// [`Scene::deed_words`] says it to a player.
    pub deed: Deed,
    /// Whether one press is enough, or *use* must stay down.
    pub manner: Manner,
    /// Zero for what happens at once.
    pub seconds: f32,
}

/// Why a player cannot do something. [`Scene::refusal_words`] says it to them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Refusal {
    /// No use of this target applies now.
    Nothing(Id),
    /// The target no longer exists, or is leaving the level.
    Gone,
    /// The player is not on their feet.
    Downed,
    /// Beyond the level's `reach`, or for a hold under way, its `leash`.
    TooFar,
    /// A wall or a shut door lies between.
    OutOfSight,
    /// Another has its lease.
    InUse(Holder),
    /// Someone carries it.
    Carried(Id),
    /// It is in its lockout, or moving by itself.
    Wait,
    /// This action of this thing needs an item in hand.
    Needs(Id, u8),
    /// What this action of this thing requires is not so.
    Requires(Id, u8),
    /// The door would shut on someone.
    InTheWay,
    /// The hold was cancelled because the player's input stopped arriving.
    Silent,
    /// What is in hand fits no pocket.
    TooBig,
    /// The socket is full, or is not for what is in hand.
    DoesNotFit,
    /// A photo cannot be taken, pinned or marked.
    Photo(Snag),
    /// A line was not passed on.
    Chat(Unsaid),
}

impl<'w> Scene<'w> {
    /// What a fresh press by `player` on `target` would start.
    pub fn offer(&self, player: Id, target: Id) -> Result<Offer, Refusal> {
        self.can_reach(player, target, *self.rules.reach)?;
        let (me, lease) = (Holder::Player(player), self.lease(target));
        if let Some(other) = lease.locked_by().filter(|holder| *holder != me) {
            return Err(Refusal::InUse(other));
        }
        let offer = self.choose(player, target)?;
        let moving = matches!(self.turn(target), Turn::Turning(_) | Turn::Kept(_));
        if lease == Lease::Idle && !moving { Ok(offer) } else { Err(Refusal::Wait) }
    }

    /// Whether a deed that `player` has begun can go on, and at what pace.
    pub(crate) fn may_continue(
        &self,
        player: Id,
        target: Id,
        deed: Deed,
    ) -> Result<Offer, Refusal> {
        let offer = self.allows(player, target, deed)?;
        if offer.manner != Manner::Toggle {
            self.can_reach(player, target, *self.rules.leash)?;
        }
        Ok(offer)
    }

    /// Whether a standing player has `target` in sight and within `reach` metres, and nobody carries it.
    pub fn can_reach(&self, player: Id, target: Id, reach: f32) -> Result<(), Refusal> {
        if !self.is_standing(player) {
            return Err(Refusal::Downed);
        }
        if let Some(owner) = self.get::<Item>(target).and_then(|item| item.state.owner()) {
            return Err(if owner == player {
                Refusal::Nothing(target)
            } else {
                Refusal::Carried(owner)
            });
        }
        let block = self.block(target).ok_or(Refusal::Gone)?;
        if block.reach_from(self.body(player).feet) > reach {
            Err(Refusal::TooFar)
        } else if !self.sees(player, target) {
            Err(Refusal::OutOfSight)
        } else {
            Ok(())
        }
    }

    /// The first deed that is allowed, or else why the first one that applies is not.
    pub(crate) fn choose(&self, player: Id, target: Id) -> Result<Offer, Refusal> {
        let actions = self.thing(target).map_or(0, |thing| thing.actions.len() as u8);
        let mut refusal = Refusal::Nothing(target);
        for deed in (0..actions).map(Deed::Action).chain([Deed::Take, Deed::Place, Deed::Revive]) {
            match self.allows(player, target, deed) {
                Ok(offer) => return Ok(offer),
                Err(why) if refusal == Refusal::Nothing(target) => refusal = why,
                Err(_) => {}
            }
        }
        Err(refusal)
    }

    fn allows(&self, player: Id, target: Id, deed: Deed) -> Result<Offer, Refusal> {
        let nothing = Refusal::Nothing(target);
        let offer = |applies: bool, manner, seconds| {
            applies.then_some(Offer { deed, manner, seconds }).ok_or(nothing)
        };
        match deed {
            Deed::Take => offer(self.get::<Item>(target).is_some(), Manner::Toggle, 0.0),
            Deed::Place => {
                let thing =
                    self.thing(target).filter(|thing| thing.surface.is_some()).ok_or(nothing)?;
                let held =
                    self.hand(player).and_then(|item| self.item_kind(item)).ok_or(nothing)?;
                match &thing.socket {
                    Some(tag) if !held.has_tag(tag) || self.socketed(target).is_some() => {
                        Err(Refusal::DoesNotFit)
                    }
                    _ => offer(true, Manner::Toggle, 0.0),
                }
            }
            Deed::Revive => {
                let downed = matches!(self.get(target), Some(Vitals::Downed { .. }));
                offer(downed, Manner::Hold, *self.rules.revive_seconds)
            }
            Deed::Action(index) => {
                let action = (self.action(target, deed))
                    .filter(|action| action.manner != Manner::Rule && self.holds(&action.when))
                    .ok_or(nothing)?;
                if action.requires.as_ref().is_some_and(|(that, _)| !self.holds(that)) {
                    return Err(Refusal::Requires(target, index));
                }
                let in_hand = || self.hand(player).and_then(|item| self.item_kind(item));
                if action
                    .needs
                    .as_ref()
                    .is_some_and(|need| !in_hand().is_some_and(|kind| kind.has_tag(&need.tag)))
                {
                    return Err(Refusal::Needs(target, index));
                }
                if self.would_trap(target, action) {
                    return Err(Refusal::InTheWay);
                }
                let quicker = action.quicker.as_ref().filter(|(when, _)| self.holds(when));
                offer(true, action.manner, quicker.map_or(action.seconds, |(_, seconds)| *seconds))
            }
        }
    }

    /// The use or rule of a thing that a deed stands for. None for taking, placing and reviving.
    pub fn action(&self, target: Id, deed: Deed) -> Option<&'w Action> {
        let Deed::Action(index) = deed else { return None };
        self.thing(target)?.actions.get(usize::from(index))
    }

    /// The use by which anyone who walks up to this shut door can open it, with nothing in hand.
    pub(crate) fn opening(&self, door: usize) -> Option<(Deed, f32)> {
        let opens = |(action, _): &(&Action, u8)| {
            action.manner != Manner::Rule
                && action.then.set.has(crate::stage::Flags::ON)
                && action.needs.is_none()
                && self.holds(&action.when)
                && action.requires.as_ref().is_none_or(|(that, _)| self.holds(that))
        };
        let (action, index) = self.level.things[door].actions.iter().zip(0..).find(opens)?;
        Some((Deed::Action(index), action.seconds))
    }

    pub(crate) fn opens_by_hand(&self, door: usize) -> bool {
        self.opening(door).is_some()
    }

    /// Whether an action would shut a door on someone.
    pub(crate) fn would_trap(&self, target: Id, action: &Action) -> bool {
        let shuts = action.then.gives(crate::stage::Flags::ON) == Some(false);
        let door = self.thing(target).and_then(|thing| thing.door).filter(|_| shuts);
        door.is_some_and(|door| self.loose::<Body>().any(|(id, _)| self.stands_in(id, door)))
    }

    /// Whether a player or an NPC is where doorway number `door` would shut.
    pub(crate) fn stands_in(&self, player: Id, door: usize) -> bool {
        self.level.doors[door].block().reach_from(self.body(player).feet)
            < crate::movement::RADIUS + 0.03
    }

    /// What a deed is called, such as "Close the valve".
    pub fn deed_words(&self, player: Id, target: Id, deed: Deed) -> String {
        let say = |key, id| self.content.say(key, &[("name", self.name(id))]);
        match deed {
            Deed::Action(_) => {
                let prompt = self.action(target, deed).map_or("", |action| &action.prompt);
                prompt.replace("{name}", self.name(target))
            }
            Deed::Take => say("take", target),
            Deed::Place => say("place", self.hand(player).unwrap_or(target)),
            Deed::Revive => say("revive", target),
        }
    }

    /// A refusal in words. Empty where there is nothing worth saying.
    pub fn refusal_words(&self, refusal: Refusal) -> String {
        let say = |key| self.content.say(key, &[]);
        let action = |target, index| self.action(target, Deed::Action(index));
        let own = |text: Option<&String>| text.cloned().unwrap_or_default();
        match refusal {
            Refusal::Nothing(target) => own(self.thing(target).map(|thing| &thing.idle)),
            Refusal::Needs(target, index) => {
                own(action(target, index).and_then(|action| Some(&action.needs.as_ref()?.refusal)))
            }
            Refusal::Requires(target, index) => {
                own(action(target, index).and_then(|action| Some(&action.requires.as_ref()?.1)))
            }
            Refusal::InUse(Holder::Player(other)) => {
                self.content.say("in_use", &[("name", self.name(other))])
            }
            Refusal::Carried(other) => self.content.say("carried", &[("name", self.name(other))]),
            Refusal::InUse(Holder::Director | Holder::Npc(_)) | Refusal::Wait => say("wait"),
            Refusal::Gone => say("gone"),
            Refusal::Downed => say("downed"),
            Refusal::TooFar => say("too_far"),
            Refusal::OutOfSight => say("out_of_sight"),
            Refusal::InTheWay => say("in_the_way"),
            Refusal::Silent => say("silent"),
            Refusal::TooBig => say("too_big"),
            Refusal::DoesNotFit => say("does_not_fit"),
            Refusal::Photo(snag) => snag.words(self.content),
            Refusal::Chat(why) => why.words(self.content),
        }
    }

    /// The prompt for `target`, naming the player's `key`: what a press would do, or why it would not.
    pub fn prompt(&self, player: Id, target: Id, key: &str) -> Result<String, String> {
        let begun = self.turn(target).deed().filter(|_| self.lease(target).user() == Some(player));
        let offer = match begun {
            Some(deed) => self.may_continue(player, target, deed),
            // A press that comes in the lockout waits for it, so the prompt need not flicker.
            None => self.offer(player, target).or_else(|why| match why {
                Refusal::Wait => self.choose(player, target),
                _ => Err(why),
            }),
        };
        let offer = offer.map_err(|why| self.refusal_words(why))?;
        let form = if offer.manner == Manner::Toggle { "press" } else { "hold" };
        Ok(self
            .content
            .say(form, &[("key", key), ("deed", &self.deed_words(player, target, offer.deed))]))
    }
}
