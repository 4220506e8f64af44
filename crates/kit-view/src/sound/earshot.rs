//! Which telling sounds can be heard, and since when, so that the HUD can caption them.

use std::collections::BTreeMap;

use bevy::prelude::*;
use oddshift_kit::clock::Tick;

use super::cues::Reason;

/// The gains at which a sound comes into earshot and leaves it. The gap keeps a caption from
/// repeating for a player who stands at the edge.
const COMES_IN: f32 = 0.15;
const GOES_OUT: f32 = 0.04;

#[derive(Resource, Default)]
pub struct Earshot(BTreeMap<Reason, Heard>);

#[derive(Clone, Copy)]
pub struct Heard {
    /// A key of `[words]`.
    pub caption: &'static str,
    /// None for what is all round.
    pub at: Option<Vec3>,
    /// When it came into earshot.
    pub since: Tick,
}

impl Earshot {
    /// Takes each that sounds now, with its caption, its place and the gain that it arrives at.
    pub(super) fn hear(
        &mut self,
        sounds: impl Iterator<Item = (Reason, &'static str, Option<Vec3>, f32)>,
        now: Tick,
    ) {
        let heard = sounds.filter_map(|(reason, caption, at, gain)| {
            let known = self.0.get(&reason).map(|known| known.since);
            let is_heard = gain > if known.is_some() { GOES_OUT } else { COMES_IN };
            is_heard.then(|| (reason, Heard { caption, at, since: known.unwrap_or(now) }))
        });
        self.0 = heard.collect();
    }

    pub fn sounds(&self) -> impl Iterator<Item = Heard> {
        self.0.values().copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fault_is_new_again_only_after_it_has_been_out_of_earshot() {
        let mut earshot = Earshot::default();
        let since = (0..).zip([0.1, 0.2, 0.1, 0.2, 0.01, 0.2]).map(|(now, gain)| {
            earshot.hear([(Reason::Emitter(0), "hiss", None, gain)].into_iter(), now);
            earshot.sounds().next().map(|heard| heard.since)
        });
        assert_eq!(since.collect::<Vec<_>>(), [None, Some(1), Some(1), Some(1), None, Some(5)]);
    }
}
