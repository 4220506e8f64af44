//! The one condition language, shared by uses, signals, objectives and looks.
//!
//! ```text
//! broken and not stuck
//! crank.held or latch(pin.on)
//! within(1, red_key.held, blue_key.held) and heat < 100
//! ```

mod parse;

pub use parse::{Term, parse};

use serde::{Deserialize, Serialize};

use crate::{clock::Tick, stage::Flags};

/// A condition as parsed, with every name resolved. [`Scene::holds`](crate::Scene::holds) gives its
/// value.
#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    /// `true` or `false`, and what a condition that content leaves out stands for.
    Always(bool),
    /// True while the scene says so.
    Is(Fact),
    /// True while its part is false.
    Not(Box<Self>),
    /// `a and b`, or `all(a, b)`.
    All(Vec<Self>),
    /// `a or b`, or `any(a, b)`.
    Any(Vec<Self>),
    /// True from the first time that its part is.
    Latch(Box<Self>),
    /// True once its part has been true for this long without a break.
    Delay(Tick, Box<Self>),
    /// True while every part has *become* true within this long.
    Within(Tick, Vec<Self>),
}

/// Something that a [`Scene`](crate::Scene) can look up. Indices are into the level's lists.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fact {
    /// `valve.on`, or within the thing's own definition, `on`.
    Flag {
        /// Index into [`Level::things`](crate::level::Level::things).
        thing: usize,
        /// Exactly one bit.
        flag: Flags,
    },
    /// Index into [`Script::signals`](crate::level::Script::signals).
    Signal(usize),
    /// `heat >= 100`.
    Compare {
        /// The left side, which is always whole.
        number: Number,
        /// The sign between the two.
        relation: Relation,
        /// The figure on the right.
        to: f32,
    },
}

/// What a condition can compare with a figure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    /// How many players are in the level, bots and the downed too.
    Crew,
    /// The crew, less those who are [`Idle`](crate::player::Idle).
    Active,
    /// Since the stage began, rounded down.
    Seconds,
    /// Open faults.
    Faults,
    /// The meter at this index of [`Script::meters`](crate::level::Script::meters), rounded down.
    Meter(usize),
    /// Of this post, in percent.
    Health(usize),
}

/// The sign in a comparison.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Relation {
    /// `<`
    Below,
    /// `<=`
    AtMost,
    /// `=` or `==`
    Exactly,
    /// `>=`
    AtLeast,
    /// `>`
    Above,
}

impl Relation {
    /// Whether it is true with `left` written before the sign and `right` after.
    pub fn holds(self, left: f32, right: f32) -> bool {
        match self {
            Self::Below => left < right,
            Self::AtMost => left <= right,
            Self::Exactly => left == right,
            Self::AtLeast => left >= right,
            Self::Above => left > right,
        }
    }
}

/// What the `latch`, `delay` and `within` of one condition remember between ticks.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Memory(Vec<Cell>);

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Cell {
    value: bool,
    rose: Option<Tick>,
}

impl Condition {
    /// Its value with no memory: a timed part counts as the plain condition inside it.
    pub fn holds(&self, fact: &impl Fn(Fact) -> bool) -> bool {
        match self {
            Self::Always(value) => *value,
            Self::Is(atom) => fact(*atom),
            Self::Not(part) => !part.holds(fact),
            Self::All(parts) | Self::Within(_, parts) => parts.iter().all(|part| part.holds(fact)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(fact)),
            Self::Latch(part) | Self::Delay(_, part) => part.holds(fact),
        }
    }

    /// Its value on this tick. Call it on every tick, with the same memory.
    pub fn advance(&self, fact: &impl Fn(Fact) -> bool, now: Tick, memory: &mut Memory) -> bool {
        Advance { fact, now, cells: &mut memory.0, next: 0 }.value(self)
    }

    /// The conditions directly inside it.
    pub fn parts(&self) -> &[Self] {
        match self {
            Self::Always(_) | Self::Is(_) => &[],
            Self::Not(part) | Self::Latch(part) | Self::Delay(_, part) => {
                std::slice::from_ref(part)
            }
            Self::All(parts) | Self::Any(parts) | Self::Within(_, parts) => parts,
        }
    }

    /// Itself and everything inside it.
    pub fn nodes(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.parts().iter().flat_map(Self::nodes)).collect()
    }

    /// Everything that it looks up, at any depth, with repeats.
    pub fn facts(&self) -> impl Iterator<Item = Fact> {
        self.nodes().into_iter().filter_map(|node| match node {
            Self::Is(fact) => Some(*fact),
            _ => None,
        })
    }

    /// The things whose flags it reads directly.
    pub fn things(&self) -> impl Iterator<Item = usize> {
        self.facts().filter_map(|fact| match fact {
            Fact::Flag { thing, .. } => Some(thing),
            _ => None,
        })
    }

    /// Whether it has a `latch`, a `delay` or a `within`, which only [`advance`](Self::advance)
    /// gets right.
    pub fn needs_memory(&self) -> bool {
        matches!(self, Self::Latch(_) | Self::Delay(..) | Self::Within(..))
            || self.parts().iter().any(Self::needs_memory)
    }
}

/// One walk over a condition. It visits every part, so each finds its own cell by counting.
struct Advance<'a, F> {
    fact: &'a F,
    now: Tick,
    cells: &'a mut Vec<Cell>,
    next: usize,
}

impl<F: Fn(Fact) -> bool> Advance<'_, F> {
    fn value(&mut self, condition: &Condition) -> bool {
        let now = self.now;
        match condition {
            Condition::Always(value) => *value,
            Condition::Is(atom) => (self.fact)(*atom),
            Condition::Not(part) => !self.value(part),
            Condition::All(parts) => parts.iter().fold(true, |all, part| self.value(part) & all),
            Condition::Any(parts) => parts.iter().fold(false, |any, part| self.value(part) | any),
            Condition::Latch(part) => self.watch(part).rose.is_some(),
            Condition::Delay(wait, part) => {
                let cell = self.watch(part);
                cell.value && cell.rose.is_some_and(|rose| now.saturating_sub(rose) >= *wait)
            }
            Condition::Within(span, parts) => parts.iter().fold(true, |all, part| {
                self.watch(part).rose.is_some_and(|rose| now.saturating_sub(rose) <= *span) & all
            }),
        }
    }

    fn watch(&mut self, part: &Condition) -> Cell {
        let value = self.value(part);
        if self.next == self.cells.len() {
            self.cells.push(Cell::default());
        }
        let cell = &mut self.cells[self.next];
        self.next += 1;
        if value && !cell.value {
            cell.rose = Some(self.now);
        }
        cell.value = value;
        *cell
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn read(text: &str) -> Result<Condition, String> {
        parse(text, &mut |term| match term {
            Term::Name("a") => Ok(Condition::Is(Fact::Signal(0))),
            Term::Name("b") => Ok(Condition::Is(Fact::Signal(1))),
            Term::Compare(_, relation, to) => Ok(Condition::Always(relation.holds(5.0, to))),
            _ => Err("unknown".into()),
        })
    }

    /// Plays `a` and `b`, one character a second, and draws the result the same way.
    fn trace(text: &str, a: &str, b: &str) -> String {
        let (condition, mut memory) = (read(text).unwrap(), Memory::default());
        (0..a.len())
            .map(|second| {
                let fact =
                    |fact| [b, a][usize::from(fact == Fact::Signal(0))].as_bytes()[second] == b'#';
                if condition.advance(&fact, second as Tick * 60, &mut memory) { '#' } else { '.' }
            })
            .collect()
    }

    #[test]
    fn not_binds_tighter_than_and_which_binds_tighter_than_or() {
        assert_eq!(trace("not a and b or a and not b", ".#.#", "..##"), ".##.");
        assert_eq!(trace("not (a or b)", ".#.#", "..##"), "#...");
        assert_eq!(trace("all(a, any(b, false))", ".#.#", "..##"), "...#");
    }

    #[test]
    fn timed_parts_remember() {
        assert_eq!(trace("latch(a)", "..#..", "....."), "..###");
        assert_eq!(trace("delay(2, a)", "##.####.", "........"), ".....##.");
        assert_eq!(trace("within(1, a, b)", "#####.#..", "..#....#."), ".......#.");
    }

    #[test]
    fn a_timed_part_keeps_watching_while_its_neighbour_decides() {
        assert_eq!(trace("b and latch(a)", "#..", "..#"), "..#");
    }

    /// What a condition means, worked out from the whole history of two signals and with no memory.
    fn meaning(condition: &Condition, history: &[[bool; 2]]) -> Vec<bool> {
        let parts: Vec<_> = condition.parts().iter().map(|part| meaning(part, history)).collect();
        let rose = |part: &[bool], at: usize| part[at] && (at == 0 || !part[at - 1]);
        let value = |now: usize| match condition {
            Condition::Always(value) => *value,
            Condition::Is(fact) => history[now][usize::from(*fact == Fact::Signal(1))],
            Condition::Not(_) => !parts[0][now],
            Condition::All(_) => parts.iter().all(|part| part[now]),
            Condition::Any(_) => parts.iter().any(|part| part[now]),
            Condition::Latch(_) => parts[0][..=now].contains(&true),
            Condition::Delay(wait, _) => (now.checked_sub(*wait as usize))
                .is_some_and(|since| !parts[0][since..=now].contains(&false)),
            Condition::Within(span, _) => (parts.iter())
                .all(|part| (now.saturating_sub(*span as usize)..=now).any(|at| rose(part, at))),
        };
        (0..history.len()).map(value).collect()
    }

    fn any_condition() -> impl Strategy<Value = Condition> {
        let signal = (0..2usize).prop_map(|signal| Condition::Is(Fact::Signal(signal)));
        signal.prop_recursive(4, 16, 3, |part| {
            let parts = || prop::collection::vec(part.clone(), 1..4);
            let one = || part.clone().prop_map(Box::new);
            prop_oneof![
                one().prop_map(Condition::Not),
                one().prop_map(Condition::Latch),
                parts().prop_map(Condition::All),
                parts().prop_map(Condition::Any),
                (0..4u32, one()).prop_map(|(wait, part)| Condition::Delay(wait, part)),
                (0..4u32, parts()).prop_map(|(span, parts)| Condition::Within(span, parts)),
            ]
        })
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_signal_means_what_its_history_says_even_if_saved_and_resumed_on_every_tick(
            condition in any_condition(),
            history in prop::collection::vec(any::<[bool; 2]>(), 0..40),
        ) {
            let mut memory = Memory::default();
            let values = history.iter().zip(0..).map(|(signals, now)| {
                memory = serde_json::from_value(serde_json::json!(memory)).unwrap();
                let fact = |fact| signals[usize::from(fact == Fact::Signal(1))];
                condition.advance(&fact, now, &mut memory)
            });
            prop_assert_eq!(values.collect::<Vec<_>>(), meaning(&condition, &history));
        }
    }

    #[test]
    fn numbers_compare() {
        for (text, value) in [("n<5", false), ("n <= 5", true), ("n = 5.0", true), ("n > -1", true)]
        {
            assert_eq!(read(text), Ok(Condition::Always(value)), "{text}");
        }
    }

    #[test]
    fn mistakes_name_their_cause() {
        for (text, cause) in [
            ("", "ends too early"),
            ("a b", "before `b`"),
            ("(a", "expected `)`"),
            ("a && b", "write `and`"),
            ("delay(a)", "expected a number"),
            ("delay(-1, a)", "cannot be negative"),
            ("n > nan", "expected a number"),
            (&"(".repeat(10_000), "nested"),
        ] {
            let error = read(text).unwrap_err();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }
}
