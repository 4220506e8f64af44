//! Gives the names in a level's conditions their meaning.

use std::{cell::Cell, collections::BTreeMap};

use super::{Amounts, Change};
use crate::{
    condition::{self, Condition, Fact, Number, Term},
    content::{
        MAX_TEXT_BYTES, Notes,
        defs::{self, Text},
    },
    stage::Flags,
};

/// In one condition, with those of the wires that it names.
const MAX_TERMS: usize = 16 * 1024;

const BUILT_IN_NUMBERS: [(&str, Number); 4] = [
    ("crew", Number::Crew),
    ("active", Number::Active),
    ("seconds", Number::Seconds),
    ("faults", Number::Faults),
];

/// Every name that one level defines.
pub(super) struct Wiring<'n, 'f> {
    pub notes: &'n mut Notes<'f>,
    pub things: BTreeMap<String, usize>,
    /// For each thing, the names of its flags.
    pub flags: Vec<Vec<String>>,
    pub signals: BTreeMap<String, usize>,
    pub meters: BTreeMap<String, usize>,
    pub posts: BTreeMap<String, usize>,
    /// A kind of thing is being checked outside any level, so the level's names cannot be known.
    pub unplaced: bool,
}

/// The names that one thing adds. They come before the level's.
pub(super) struct Own {
    /// The file that defines its kind.
    pub file: usize,
    pub thing: usize,
    pub label: String,
    pub flags: Vec<String>,
    pub wires: BTreeMap<String, Condition>,
    /// The bytes of text that have been made for it.
    pub filled: Cell<usize>,
}

impl Own {
    pub fn fill(&self, text: &str) -> String {
        let copies = MAX_TEXT_BYTES / self.label.len().max(1);
        let text = text.replacen("{label}", &self.label, copies);
        self.filled.update(|bytes| bytes + text.len());
        text
    }
}

fn bit(flags: &[String], name: &str) -> Option<Flags> {
    flags.iter().position(|flag| flag == name).map(|index| Flags(1 << index))
}

impl<'n, 'f> Wiring<'n, 'f> {
    pub fn new(notes: &'n mut Notes<'f>) -> Self {
        let (things, signals, meters, posts) = Default::default();
        Self { notes, things, flags: Vec::new(), signals, meters, posts, unplaced: false }
    }

    /// Any condition, as a signal can have.
    pub fn timed(&mut self, file: usize, text: &Text, own: Option<&Own>) -> Condition {
        if !self.notes.afford(file, text.span(), text.get_ref().len()) {
            return Condition::Always(false);
        }
        let mut terms = 0;
        let parsed = condition::parse(text.get_ref(), &mut |term| {
            let resolved = match self.resolve(term, own) {
                Err(_) if self.unplaced => Condition::Always(false),
                resolved => resolved?,
            };
            terms += resolved.nodes().len();
            (terms <= MAX_TERMS).then_some(resolved).ok_or_else(|| {
                format!("a condition can have {MAX_TERMS} terms, with those of its wires")
            })
        });
        let nodes = parsed.as_ref().map_or(0, |condition| condition.nodes().len());
        self.notes.afford(file, text.span(), nodes * size_of::<Condition>());
        parsed.unwrap_or_else(|cause| {
            self.notes.add(file, text.span(), cause);
            Condition::Always(false)
        })
    }

    /// A condition that a client can work out from what it sees now.
    pub fn plain(&mut self, file: usize, text: &Text, own: Option<&Own>) -> Condition {
        let condition = self.timed(file, text, own);
        if condition.needs_memory() {
            let cause = "latch, delay and within belong in a signal; name that signal here";
            self.notes.add(file, text.span(), cause);
        }
        condition
    }

    pub fn optional(
        &mut self,
        file: usize,
        text: Option<&Text>,
        own: Option<&Own>,
        usual: bool,
    ) -> Condition {
        text.map_or(Condition::Always(usual), |text| self.plain(file, text, own))
    }

    /// Reads `"on and not stuck"` as what to make true of a thing with these flags.
    pub fn change(&mut self, file: usize, text: &Text, flags: &[String]) -> Change {
        const FORM: &str = "expected the thing's own flags, like \"on and not broken\"";
        let parsed = condition::parse(text.get_ref(), &mut |term| match term {
            Term::Name(name) => match bit(flags, name) {
                Some(Flags::HELD) => {
                    Err("`held` is set by a `keep` or a plate, and by nothing else".into())
                }
                Some(flag) => Ok(Condition::Is(Fact::Flag { thing: 0, flag })),
                None => Err(self.notes.unknown("flag", name, flags)),
            },
            _ => Err(FORM.into()),
        });
        parsed.and_then(|parsed| change(&parsed, true).ok_or(FORM.into())).unwrap_or_else(|cause| {
            self.notes.add(file, text.span(), cause);
            Change::default()
        })
    }

    pub fn amounts(&mut self, file: usize, def: &defs::Amounts) -> Amounts {
        def.iter()
            .filter_map(|(name, amount)| {
                Some((*self.notes.find(file, name, "meter", &self.meters)?, *amount))
            })
            .collect()
    }

    pub fn thing(&mut self, file: usize, name: &Text) -> Option<usize> {
        self.notes.find(file, name, "thing with the id", &self.things).copied()
    }

    fn resolve(&self, term: Term, own: Option<&Own>) -> Result<Condition, String> {
        let fact = match term {
            Term::Name(name) => {
                if let Some(wire) = own.and_then(|own| own.wires.get(name)) {
                    return Ok(wire.clone());
                }
                let flag = own.and_then(|own| {
                    Some(Fact::Flag { thing: own.thing, flag: bit(&own.flags, name)? })
                });
                flag.or(self.signals.get(name).copied().map(Fact::Signal)).ok_or_else(|| {
                    let own = own.iter().flat_map(|own| own.flags.iter().chain(own.wires.keys()));
                    self.notes.unknown("flag or signal", name, own.chain(self.signals.keys()))
                })?
            }
            Term::Flag(name, flag) => {
                let unknown = || self.notes.unknown("thing with the id", name, self.things.keys());
                let thing = *self.things.get(name).ok_or_else(unknown)?;
                let flags = &self.flags[thing];
                Fact::Flag {
                    thing,
                    flag: bit(flags, flag)
                        .ok_or_else(|| self.notes.unknown("flag", flag, flags))?,
                }
            }
            Term::Compare(name, relation, to) => {
                let built_in = BUILT_IN_NUMBERS.iter().find(|(known, _)| *known == name);
                let meter = self.meters.get(name).copied().map(Number::Meter);
                let meter = meter.or(self.posts.get(name).copied().map(Number::Health));
                let number = meter.or(built_in.map(|(_, number)| *number)).ok_or_else(|| {
                    let known = self.meters.keys().chain(self.posts.keys()).map(String::as_str);
                    self.notes.unknown(
                        "meter",
                        name,
                        known.chain(BUILT_IN_NUMBERS.map(|(name, _)| name)),
                    )
                })?;
                Fact::Compare { number, relation, to }
            }
        };
        Ok(Condition::Is(fact))
    }
}

fn change(condition: &Condition, value: bool) -> Option<Change> {
    match (condition, value) {
        (Condition::Is(Fact::Flag { flag, .. }), true) => {
            Some(Change { set: *flag, clear: Flags(0) })
        }
        (Condition::Is(Fact::Flag { flag, .. }), false) => {
            Some(Change { set: Flags(0), clear: *flag })
        }
        (Condition::Not(part), _) => change(part, !value),
        (Condition::All(parts), true) => parts.iter().try_fold(Change::default(), |all, part| {
            let part = change(part, true)?;
            Some(Change {
                set: all.set.with(part.set, true),
                clear: all.clear.with(part.clear, true),
            })
        }),
        _ => None,
    }
}
