//! All that could ever come about in a level, from its start or from some moment of play, whatever the
//! seed and however the crew plays.
//!
//! It only ever adds to what is possible, and forgets nothing, so it never calls a sound level
//! spoilt. It can miss a fault that needs two things at once, such as one fuse for two sockets.

use std::collections::BTreeSet;

use super::{Action, Change, Level, Manner, Source};
use crate::{
    Content, Scene,
    condition::{Condition, Fact},
    stage::Flags,
};

/// Each round finds what one more step makes possible. A longer chain of steps is not followed.
const MAX_ROUNDS: usize = 300;

#[derive(Clone, PartialEq)]
pub(crate) struct Prospects {
    pub rooms: Vec<bool>,
    /// Kinds of item that a player can get.
    pub items: BTreeSet<u16>,
    /// For each thing, the flags that can be set, and those that can be clear.
    flags: Vec<Change>,
    /// For each signal, whether it can be false, and whether it can be true.
    signals: Vec<[bool; 2]>,
    /// Play is under way, so a latch or a timer may be true for a reason that has passed.
    has_a_past: bool,
}

impl Prospects {
    pub fn of(level: &Level, content: &Content) -> Option<Self> {
        let at_the_start = level.things.iter().map(|thing| {
            let first = thing.start.apply(Flags::default());
            let other = thing.maybe.map_or(first, |maybe| maybe.apply(first));
            Change { set: Flags(first.0 | other.0), clear: Flags(!(first.0 & other.0)) }
        });
        let start = Self {
            rooms: (0..level.rooms.len()).map(|room| room == level.entrance).collect(),
            items: BTreeSet::new(),
            flags: at_the_start.collect(),
            signals: vec![[false; 2]; level.script.signals.len()],
            has_a_past: false,
        };
        let stock = level.stock.iter().flat_map(|stock| stock.lying(level));
        start.follow(level, content, &Vec::from_iter(stock))
    }

    /// From the game as it stands. A mechanic that sets things is taken to make any item that is not
    /// about, and to set any flag, but of doors only those that it names.
    pub fn from_now(scene: &Scene) -> Option<Self> {
        let Scene { level, content, .. } = *scene;
        let named = level.setters(content).map(|mechanic| (mechanic.ids)());
        let named = named.reduce(|all, more| [all, more].concat());
        let flags = scene.things().map(|(id, thing)| match &named {
            Some(named) if thing.door.is_none() || named.contains(&thing.id) => {
                Change { set: Flags(!0), clear: Flags(!0) }
            }
            _ => Change { set: scene.flags(id), clear: Flags(!scene.flags(id).0) },
        });
        let mut rooms = vec![false; level.rooms.len()];
        let occupied = scene.players().filter_map(|(id, _)| scene.room_of(id));
        occupied.chain([level.entrance]).for_each(|room| rooms[room] = true);
        let signals =
            (0..level.script.signals.len()).map(|it| [!scene.signal(it), scene.signal(it)]);

        let about = scene.items().filter_map(|(id, item)| Some((item.kind, scene.room_of(id)?)));
        let to_come = level
            .stock
            .iter()
            .filter(|stock| stock.restock.is_some() || usize::from(stock.crew) > scene.crew());
        let items: Vec<_> = about.chain(to_come.flat_map(|stock| stock.lying(level))).collect();
        let is_made = |kind: &u16| named.is_some() && items.iter().all(|(other, _)| other != kind);
        let now = Self {
            rooms,
            items: (0..content.items.len() as u16).filter(is_made).collect(),
            flags: flags.collect(),
            signals: signals.collect(),
            has_a_past: true,
        };
        now.follow(level, content, &items)
    }

    /// `items` are the kinds that lie about, each with its room. None if the steps go on too long.
    fn follow(mut self, level: &Level, content: &Content, items: &[(u16, usize)]) -> Option<Self> {
        for _ in 0..MAX_ROUNDS {
            let before = self.clone();
            self.widen(level, content, items);
            if self == before {
                return Some(self);
            }
        }
        None
    }

    pub fn can(&self, condition: &Condition, want: bool) -> bool {
        match (condition, want) {
            (Condition::Always(value), _) => *value == want,
            (Condition::Is(Fact::Flag { thing, flag }), true) => self.flags[*thing].set.has(*flag),
            (Condition::Is(Fact::Flag { thing, flag }), false) => {
                self.flags[*thing].clear.has(*flag)
            }
            (Condition::Is(Fact::Signal(signal)), _) => self.signals[*signal][usize::from(want)],
            (Condition::Is(Fact::Compare { .. }), _)
            | (Condition::Delay(..) | Condition::Within(..), false) => true,
            (Condition::Latch(_) | Condition::Delay(..) | Condition::Within(..), true)
                if self.has_a_past =>
            {
                true
            }
            (Condition::Not(part), _) => self.can(part, !want),
            (Condition::Latch(part) | Condition::Delay(_, part), _) => self.can(part, want),
            (Condition::All(parts) | Condition::Within(_, parts), true)
            | (Condition::Any(parts), false) => parts.iter().all(|part| self.can(part, want)),
            (Condition::All(parts) | Condition::Any(parts), _) => {
                parts.iter().any(|part| self.can(part, want))
            }
        }
    }

    /// Whether a player can get to thing number `index`.
    pub fn reaches(&self, level: &Level, index: usize) -> bool {
        let thing = &level.things[index];
        thing.door.map_or(self.rooms[thing.placed.room], |door| {
            level.doors[door].rooms.iter().any(|room| self.rooms[*room])
        })
    }

    /// Whether an action can apply, whatever it needs in hand.
    pub fn applies(&self, action: &Action) -> bool {
        self.can(&action.when, true)
            && action.requires.as_ref().is_none_or(|(that, _)| self.can(that, true))
    }

    pub fn has(&self, content: &Content, tag: &str) -> bool {
        self.items.iter().any(|kind| content.items[usize::from(*kind)].has_tag(tag))
    }

    fn allow(&mut self, thing: usize, change: Change) {
        let known = &mut self.flags[thing];
        *known = Change {
            set: known.set.with(change.set, true),
            clear: known.clear.with(change.clear, true),
        };
    }

    fn widen(&mut self, level: &Level, content: &Content, items: &[(u16, usize)]) {
        for door in &level.doors {
            if door.rooms.iter().any(|room| self.rooms[*room])
                && door.thing.is_none_or(|thing| self.flags[thing].set.has(Flags::ON))
            {
                door.rooms.iter().for_each(|room| self.rooms[*room] = true);
            }
        }
        self.items.extend(items.iter().filter(|(_, room)| self.rooms[*room]).map(|(kind, _)| kind));
        for post in &level.posts {
            if self.can(&post.when, true) {
                self.items.extend(
                    content.npcs[post.kind].ranged.iter().flat_map(|ranged| &ranged.throws),
                );
            }
        }
        for (index, thing) in level.things.iter().enumerate() {
            let (is_reached, held) =
                (self.reaches(level, index), Change { set: Flags::HELD, clear: Flags::HELD });
            let faults = thing
                .fault
                .iter()
                .flat_map(|fault| [Some(fault.then), fault.sometimes.map(|(_, then)| then)]);
            faults
                .flatten()
                .chain((thing.plate && is_reached).then_some(held))
                .for_each(|change| self.allow(index, change));
            for action in &thing.actions {
                let is_equipped =
                    action.needs.as_ref().is_none_or(|need| self.has(content, &need.tag));
                if (is_reached || action.manner == Manner::Rule)
                    && is_equipped
                    && self.applies(action)
                {
                    self.allow(
                        index,
                        if action.manner == Manner::Keep { held } else { action.then },
                    );
                    self.items.extend(action.drops);
                }
            }
        }
        for &index in &level.script.signal_order {
            let more = match &level.script.signals[index].source {
                Source::Wired(condition) => [false, true].map(|want| self.can(condition, want)),
                Source::Drawn => [true; 2],
                Source::Readout(readout) => {
                    [true, self.flags[level.script.readouts[*readout].screen].set.has(Flags::HELD)]
                }
                Source::Fallen(post) => [
                    true,
                    level.posts.get(*post).is_none_or(|post| {
                        self.can(&post.when, true) && content.npcs[post.kind].health.is_some()
                    }),
                ],
            };
            self.signals[index] = [0, 1].map(|value| self.signals[index][value] || more[value]);
        }
    }
}
