//! Who may change a thing.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    Id,
    clock::{Tick, ticks},
    content::Rules,
};

/// Whoever can claim a lease.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Holder {
    /// One who is using the thing, taking the item or reviving the player.
    Player(Id),
    /// The fault director, about to break the thing.
    Director,
    /// One that is opening a door.
    Npc(Id),
}

/// The right to change one thing, item or downed player. Of two who claim it on one tick, the seed
/// picks one.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Lease {
    /// Free. A use can begin only here.
    #[default]
    Idle,
    /// A claim is being granted.
    Acquiring {
        /// The winner, who owns it from the next tick.
        by: Holder,
    },
    /// Only `by` can change the thing. `let_go` waits for the minimum ownership to pass.
    Owned {
        /// Everyone else is refused with this holder's name.
        by: Holder,
        /// When it was granted, from which the minimum ownership counts.
        since: Tick,
        /// The holder has finished or cancelled.
        let_go: bool,
    },
    /// The lockout: nobody can claim it.
    Releasing {
        /// Who had it last.
        by: Holder,
        /// When the lockout began.
        since: Tick,
    },
}

/// What can happen to a lease.
#[derive(Clone, Copy, Debug)]
pub(crate) enum LeaseInput {
    /// It counts only while the lease is idle.
    Claim(Holder),
    /// It counts only from the owner.
    Release(Holder),
    /// Time has passed: a claim is granted, or a wait may be over.
    Tick,
}

impl Lease {
    /// Every transition. An input that does not apply changes nothing.
    #[must_use]
    pub(crate) fn after(self, input: LeaseInput, now: Tick, rules: &Rules) -> Self {
        use {Lease::*, LeaseInput::*};
        match (self, input) {
            (Idle, Claim(by)) => Acquiring { by },
            (Acquiring { by }, Tick) => Owned { by, since: now, let_go: false },
            (Owned { by, since, .. }, Release(who)) if who == by => {
                Owned { by, since, let_go: true }
            }
            (Owned { by, since, let_go: true }, Tick)
                if now.saturating_sub(since) >= ticks(*rules.minimum_ownership) =>
            {
                Releasing { by, since: now }
            }
            (Releasing { since, .. }, Tick)
                if now.saturating_sub(since) >= ticks(*rules.lockout) =>
            {
                Idle
            }
            _ => self,
        }
    }

    /// Who has it or is getting it.
    pub fn locked_by(self) -> Option<Holder> {
        match self {
            Self::Acquiring { by } | Self::Owned { by, .. } => Some(by),
            Self::Idle | Self::Releasing { .. } => None,
        }
    }

    /// The player who owns it and has not let go.
    pub fn user(self) -> Option<Id> {
        match self {
            Self::Owned { by: Holder::Player(player), let_go: false, .. } => Some(player),
            _ => None,
        }
    }

    /// As the log spells it.
    pub fn state(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Acquiring { .. } => "acquiring",
            Self::Owned { .. } => "owned",
            Self::Releasing { .. } => "releasing",
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_inputs_pass_through_all_four_states_in_order_and_on_time(
            inputs in prop::collection::vec((0..6u8, 0..3u32), 0..600),
        ) {
            let order = ["idle", "acquiring", "owned", "releasing", "idle"];
            let (mut lease, mut now, mut entered) = (Lease::Idle, 0, 0);
            for (kind, player) in inputs {
                let who = Holder::Player(Id(player));
                let input = match kind {
                    0 => LeaseInput::Claim(who),
                    1 => LeaseInput::Release(who),
                    _ => { now += 1; LeaseInput::Tick }
                };
                let next = lease.after(input, now, &Rules::default());
                if let (Some(before), Some(after)) = (lease.locked_by(), next.locked_by()) {
                    prop_assert_eq!(before, after);
                }
                if next.state() != lease.state() {
                    prop_assert!(order.windows(2).any(|pair| pair == [lease.state(), next.state()]));
                    match lease {
                        Lease::Owned { .. } => prop_assert!(now - entered >= 15),
                        Lease::Releasing { .. } => prop_assert_eq!(now - entered, 30),
                        _ => {}
                    }
                    entered = now;
                }
                lease = next;
            }
        }
    }

    #[test]
    fn only_the_owner_can_release() {
        let owned = Lease::Owned { by: Holder::Director, since: 0, let_go: false };
        let other = LeaseInput::Release(Holder::Player(Id(1)));
        assert_eq!(owned.after(other, 99, &Rules::default()), owned);
    }
}
