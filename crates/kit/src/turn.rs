//! The one machine behind every toggle and hold: levers, doors, valves, repairs and revives.
//!
//! A turn is stored as a start and a rate, so it costs the network nothing while it runs.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::clock::{Tick, ticks};

/// What a use does to its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Deed {
    /// One of a thing's [`Action`](crate::level::Action)s.
    Action(u8),
    /// The item goes into the hand, and what was there into a pocket.
    Take,
    /// The item in hand goes on the thing's surface.
    Place,
    /// The downed player gets up.
    Revive,
}

/// How far a use of a thing has got. [`progress`](Self::progress) gives it as a number.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Turn {
    /// Off or on, as the thing's flags say.
    #[default]
    Resting,
    /// On its way to 1, where its deed takes effect.
    Turning(Run),
    /// Turned all the way, and staying there while its holder keeps it.
    Kept(Run),
    /// Cancelled or let go, and running back to 0 in as long as it took to get there.
    Rewinding(Run),
}

/// A stretch of steady motion.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// What it does on arriving, or would have done.
    pub deed: Deed,
    since: Tick,
    /// Progress at `since`.
    from: f32,
    /// Progress a tick.
    rate: f32,
    /// Ticks that it took to gain `from`, which is how long it takes to lose it.
    effort: f32,
}

/// What can happen to a turn.
#[derive(Clone, Copy, Debug)]
pub(crate) enum TurnInput {
    /// Starts a deed, resumes it from a rewind, or changes its pace.
    Turn {
        /// Any other deed's progress is lost.
        deed: Deed,
        /// How long the whole way from 0 to 1 would take.
        seconds: f32,
    },
    /// Starts a rewind.
    Cancel,
    /// It has [arrived](Turn::has_arrived) at either end.
    Arrive {
        /// At 1 it stays there, and does not come to rest.
        keep: bool,
    },
}

impl Turn {
    /// Every transition.
    #[must_use]
    pub(crate) fn after(self, input: TurnInput, now: Tick) -> Self {
        let (from, effort) = (self.progress(now), self.effort(now));
        let run = |deed, rate| Run { deed, since: now, from, rate, effort };
        match (self, input) {
            (Self::Kept(_), TurnInput::Turn { .. }) => self,
            (_, TurnInput::Turn { deed, seconds }) => {
                let rate = 1.0 / ticks(seconds).max(1) as f32;
                match self {
                    Self::Turning(old) if old.deed == deed && old.rate == rate => self,
                    _ if self.deed() == Some(deed) => Self::Turning(run(deed, rate)),
                    _ => Self::Turning(Run { from: 0.0, effort: 0.0, ..run(deed, rate) }),
                }
            }
            (Self::Turning(old) | Self::Kept(old), TurnInput::Cancel) => {
                Self::Rewinding(run(old.deed, -from / effort.max(1.0)))
            }
            (Self::Turning(old), TurnInput::Arrive { keep: true }) => {
                Self::Kept(Run { from: 1.0, ..run(old.deed, 0.0) })
            }
            (Self::Turning(_) | Self::Rewinding(_), TurnInput::Arrive { .. }) => Self::Resting,
            _ => self,
        }
    }

    /// What is being done or undone. None at rest.
    pub fn deed(self) -> Option<Deed> {
        self.run().map(|run| run.deed)
    }

    /// From 0 to 1.
    pub fn progress(self, now: Tick) -> f32 {
        self.run().map_or(0.0, |run| (run.from + run.rate * run.age(now)).clamp(0.0, 1.0))
    }

    /// Whether a turn has reached 1, or a rewind 0.
    pub(crate) fn has_arrived(self, now: Tick) -> bool {
        const ROUNDING: f32 = 1e-5;
        match self {
            Self::Turning(_) => self.progress(now) >= 1.0 - ROUNDING,
            Self::Rewinding(_) => self.progress(now) <= ROUNDING,
            Self::Resting | Self::Kept(_) => false,
        }
    }

    /// The state in words, for a thing that is `on` or not.
    pub fn state(self, on: bool) -> &'static str {
        match (self, on) {
            (Self::Resting, false) => "off",
            (Self::Turning(_), false) => "turning_on",
            (Self::Resting, true) | (Self::Kept(_), _) => "on",
            (Self::Turning(_), true) => "turning_off",
            (Self::Rewinding(_), _) => "rewinding",
        }
    }

    fn run(self) -> Option<Run> {
        match self {
            Self::Resting => None,
            Self::Turning(run) | Self::Kept(run) | Self::Rewinding(run) => Some(run),
        }
    }

    fn effort(self, now: Tick) -> f32 {
        match self {
            Self::Resting => 0.0,
            Self::Turning(run) => run.effort + run.age(now),
            Self::Kept(run) => run.effort,
            Self::Rewinding(run) => (run.effort - run.age(now)).max(0.0),
        }
    }
}

impl Run {
    fn age(self, now: Tick) -> f32 {
        now.saturating_sub(self.since) as f32
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn turn(seconds: f32) -> TurnInput {
        TurnInput::Turn { deed: Deed::Action(0), seconds }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_rewind_lasts_as_long_as_the_hold_at_any_mix_of_paces(slow in 1..100u32, fast in 1..60u32) {
            let held = slow + fast;
            let rewinding = Turn::Resting
                .after(turn(5.0), 0)
                .after(turn(2.0), slow)
                .after(TurnInput::Cancel, held);
            prop_assert!(!rewinding.has_arrived(2 * held - 1));
            prop_assert!(rewinding.has_arrived(2 * held));
        }

        #[test]
        fn grabbing_and_letting_go_never_snaps(gaps in prop::collection::vec(0..200u32, 1..20)) {
            let (mut state, mut now) = (Turn::Resting, 0);
            for (count, gap) in gaps.into_iter().enumerate() {
                now += gap;
                let next = state.after(if count % 2 == 0 { turn(4.0) } else { TurnInput::Cancel }, now);
                prop_assert_eq!(next.progress(now), state.progress(now));
                state = next;
            }
        }
    }

    #[test]
    fn another_deed_starts_from_nothing() {
        let rewinding = Turn::Resting.after(turn(4.0), 0).after(TurnInput::Cancel, 120);
        let other = TurnInput::Turn { deed: Deed::Action(1), seconds: 4.0 };
        assert_eq!(rewinding.after(other, 130).progress(130), 0.0);
    }
}
