//! A thing fixed in a level, with the uses and rules of its kind resolved for this one copy.

use bevy::prelude::*;

use super::{
    Block, Placed,
    wiring::{Own, Wiring},
};
use crate::{
    Content,
    condition::Condition,
    content::{
        Written,
        defs::{RuleDef, Text, UseDef},
    },
    stage::Flags,
};

/// One copy of a `[thing.ID]`. Its state in play is its [`Flags`], its
/// [`Lease`](crate::lease::Lease) and its [`Turn`](crate::turn::Turn).
#[derive(Debug)]
pub struct Thing {
    /// What the level calls it; empty if nothing refers to it.
    pub id: String,
    /// What a save knows it by: its id, or else its room and kind.
    pub(crate) key: String,
    /// What players read, with its label filled in.
    pub name: String,
    /// What the director and a game's own rules know it by.
    pub tags: Vec<String>,
    /// Its model, its room and its label.
    pub placed: Placed,
    /// Its model's bounds at rest.
    pub block: Block,
    /// Where to stand to use it.
    pub stand: Vec2,
    /// The doorway that it shuts.
    pub door: Option<usize>,
    /// The name of each bit of its [`Flags`].
    pub flags: Vec<String>,
    /// What is made of its flags, all clear, as the stage opens.
    pub start: Change,
    /// Made at the start on half of all seeds.
    pub maybe: Option<Change>,
    /// Its uses and then its rules. A press makes the first use that is possible.
    pub actions: Vec<Action>,
    /// What it says when no use applies.
    pub idle: String,
    /// The height above its origin at which items can be put on it.
    pub surface: Option<f32>,
    /// It takes one item with this tag, in the middle of its surface.
    pub socket: Option<String>,
    /// A player who stands in it is not seen.
    pub hides: bool,
    /// While the condition holds, it is heard so many metres away.
    pub noise: Option<(Condition, f32)>,
    /// When its [`Writing`](crate::writing::Writing) can be read, and from how many metres.
    pub legible: Condition,
    /// In metres.
    pub legible_within: f32,
    /// It is `held` while a player stands on it.
    pub plate: bool,
    /// Harm a second that it takes off a player who stands on it.
    pub heals: f32,
    /// The name of the sound that it makes while it turns.
    pub sound: Option<String>,
    /// When each of its model's groups is shown.
    pub shown: Vec<Condition>,
    /// How the director may break it.
    pub fault: Option<Fault>,
}

/// A use that a player makes of a thing, or a rule that it follows by itself.
#[derive(Debug)]
pub struct Action {
    /// What keeps it turning.
    pub manner: Manner,
    /// It applies only while this holds, and is cancelled if that ends.
    pub when: Condition,
    /// From start to finish, unless it is `quicker`.
    pub seconds: f32,
    /// While the condition holds, it takes this long instead.
    pub quicker: Option<(Condition, f32)>,
    /// Unless the condition holds, it is refused with these words.
    pub requires: Option<(Condition, String)>,
    /// With none, anything or nothing may be in the hand.
    pub needs: Option<Need>,
    /// What it does to the thing's flags on finishing.
    pub then: Change,
    /// The kind of item that falls out.
    pub drops: Option<u16>,
    /// Such as "Open the valve". Empty for a rule.
    pub prompt: String,
}

/// How an action is driven.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Manner {
    /// Turns by itself after a press.
    Toggle,
    /// Turns only while *use* is down.
    Hold,
    /// A hold that stays turned, and `held`, until it is let go.
    Keep,
    /// Turns whenever it applies, with no player.
    Rule,
}

/// An item that must be in the hand.
#[derive(Debug)]
pub struct Need {
    /// Any item with this tag will do.
    pub tag: String,
    /// The item is used up when the action finishes.
    pub consumed: bool,
    /// The words for a player who does not have it in hand.
    pub refusal: String,
}

/// Flags to set and flags to clear.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Change {
    /// The bits that become true.
    pub set: Flags,
    /// The bits that become false, even if they are also in `set`.
    pub clear: Flags,
}

/// What the director does to one thing.
#[derive(Clone, Copy, Debug)]
pub struct Fault {
    /// Index into [`Director::kinds`](super::Director::kinds).
    pub kind: usize,
    /// It always sets `broken`.
    pub then: Change,
    /// A chance, and a further change.
    pub sometimes: Option<(f32, Change)>,
}

impl Change {
    /// `flags` after the change. Those that it does not name stay as they are.
    pub fn apply(self, flags: Flags) -> Flags {
        flags.with(self.set, true).with(self.clear, false)
    }

    /// The value that it gives a flag, if it touches it.
    pub fn gives(self, flag: Flags) -> Option<bool> {
        (self.set.has(flag) || self.clear.has(flag)).then_some(self.set.has(flag))
    }
}

impl Thing {
    /// Whether its kind lists `tag`, with its label filled in.
    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags.iter().any(|own| own == tag)
    }

    /// Whether a player can ever do anything with it.
    pub fn is_usable(&self) -> bool {
        self.surface.is_some() || self.actions.iter().any(|action| action.manner != Manner::Rule)
    }

    /// Whether it has a `keep`, by which a player makes it `held`.
    pub fn can_be_kept(&self) -> bool {
        self.actions.iter().any(|action| action.manner == Manner::Keep)
    }

    /// Whether a player at `feet` stands on it, or in it.
    pub fn is_under(&self, feet: Vec3) -> bool {
        self.block.contains(feet.with_y(self.block.centre.y))
    }

    /// The point of its surface nearest to `wanted` on which something `margin` wide can lie.
    pub fn on_surface(&self, wanted: Vec3, margin: f32) -> Option<Vec3> {
        let room = (self.block.half_size - margin).max(Vec3::ZERO);
        let spot = Block { half_size: room, ..self.block }.nearest(wanted);
        Some(spot.with_y(self.placed.transform.translation.y + self.surface?))
    }
}

impl Action {
    pub(super) fn of_use(
        def: &Written<UseDef>,
        own: &Own,
        wiring: &mut Wiring,
        content: &Content,
    ) -> Self {
        let (span, def, file) = (def.span(), def.get_ref(), own.file);
        let manners =
            [(Manner::Toggle, def.toggle), (Manner::Hold, def.hold), (Manner::Keep, def.keep)];
        let timed: Vec<_> =
            manners.iter().filter_map(|(manner, time)| Some((*manner, *(*time)?))).collect();
        let (manner, seconds) = timed.first().copied().unwrap_or((Manner::Toggle, 1.0));
        if timed.len() != 1 {
            wiring.notes.add(
                file,
                span.clone(),
                "a use needs exactly one of toggle, hold and keep",
            );
        }
        if def.needs.is_some() && def.consumes.is_some() {
            wiring.notes.add(
                file,
                span.clone(),
                "a hand holds one item: give `needs` or `consumes`",
            );
        }
        if manner == Manner::Keep
            && (def.then.is_some() || def.consumes.is_some() || def.drops.is_some())
        {
            wiring.notes.add(
                file,
                span,
                "a `keep` only makes the thing `held`; it has no `then`, `consumes` or `drops`",
            );
        }

        let need = |text: &Text| {
            let (span, tag) = (text.span(), own.fill(text.get_ref()));
            let item = content.items.iter().find(|item| item.has_tag(&tag));
            // A tag made from a label can be checked only where the thing is placed.
            if item.is_none() && !(wiring.unplaced && text.get_ref().contains("{label}")) {
                let tags = content.items.iter().flat_map(|item| &item.tags);
                wiring.notes.add(file, span, wiring.notes.unknown("item with the tag", &tag, tags));
            }
            let usual = || content.say("needs", &[("item", item.map_or(&tag, |item| &item.name))]);
            let refusal = def.refusal.as_ref().map_or_else(usual, |text| own.fill(text));
            Need { tag, consumed: def.consumes.is_some(), refusal }
        };
        Self {
            manner,
            seconds,
            needs: def.needs.as_ref().or(def.consumes.as_ref()).map(need),
            when: wiring.optional(file, def.when.as_ref(), Some(own), true),
            quicker: (def.quicker.as_ref())
                .map(|quicker| (wiring.plain(file, &quicker.when, Some(own)), *quicker.seconds)),
            requires: (def.requires.as_ref())
                .map(|rule| (wiring.plain(file, &rule.that, Some(own)), own.fill(&rule.refusal))),
            then: def
                .then
                .as_ref()
                .map(|then| wiring.change(file, then, &own.flags))
                .unwrap_or_default(),
            drops: def.drops.as_ref().and_then(|name| content.find_item(file, name, wiring.notes)),
            prompt: own.fill(&def.prompt),
        }
    }

    pub(super) fn of_rule(def: &RuleDef, own: &Own, wiring: &mut Wiring) -> Self {
        Self {
            manner: Manner::Rule,
            when: wiring.plain(own.file, &def.when, Some(own)),
            seconds: def.takes,
            quicker: None,
            requires: None,
            needs: None,
            then: wiring.change(own.file, &def.then, &own.flags),
            drops: None,
            prompt: String::new(),
        }
    }
}
