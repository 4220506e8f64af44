//! What befalls one player's in-memory links while they are in use.

use std::sync::{Arc, Mutex};

use crate::panics::lock;

/// What is wrong with a link, beyond its steady [`Conditions`](super::Conditions).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Trouble {
    /// Nothing reaches the host. As with QUIC, what is reliable waits, the rest and
    /// any goodbye are lost, and an end that has heard nothing for ten seconds gives up.
    pub cuts_off_host: bool,
    /// The same for the player.
    pub cuts_off_player: bool,
    /// Of unreliable messages, the share that arrives twice.
    pub duplicate_percent: f32,
    /// Of unreliable messages, the share that is up to a second late.
    pub straggle_percent: f32,
}

/// The [`Trouble`] of the moment. Every clone is the same weather.
#[derive(Clone, Default)]
pub struct Weather(Arc<Mutex<Trouble>>);

impl Weather {
    /// The trouble as it stands.
    pub fn now(&self) -> Trouble {
        *lock(&self.0)
    }

    /// Takes effect at once, on every link that has this weather.
    pub fn set(&self, trouble: Trouble) {
        *lock(&self.0) = trouble;
    }

    /// Sets which ends hear nothing, and leaves the rest as it is.
    pub fn cut_off(&self, host: bool, player: bool) {
        self.set(Trouble { cuts_off_host: host, cuts_off_player: player, ..self.now() });
    }

    /// Whether messages get through both ways.
    pub fn is_clear(&self) -> bool {
        let Trouble { cuts_off_host, cuts_off_player, .. } = self.now();
        !cuts_off_host && !cuts_off_player
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        clock::ticks,
        link::{Conditions, Ending, Lane, Link, PeerKey, memory_link_in},
    };

    fn link(trouble: Trouble) -> (Weather, [Box<dyn Link>; 2]) {
        let weather = Weather::default();
        weather.set(trouble);
        (weather.clone(), memory_link_in(weather, PeerKey::default(), Conditions::default(), 1))
    }

    fn heard_within(end: &mut Box<dyn Link>, seconds: f32) -> Vec<u8> {
        (0..ticks(seconds)).flat_map(|_| end.receive()).map(|message| message[0]).collect()
    }

    #[test]
    fn a_cut_in_one_direction_holds_what_is_reliable_loses_the_rest_and_spares_the_other() {
        let (weather, mut ends) = link(Trouble { cuts_off_player: true, ..Trouble::default() });
        for end in &mut ends {
            end.send(Lane::Reliable, vec![1].into());
            end.send(Lane::Unreliable, vec![2].into());
        }
        assert_eq!(ends.each_mut().map(|end| heard_within(end, 9.0)), [vec![1, 2], vec![]]);
        weather.cut_off(false, false);
        assert_eq!(heard_within(&mut ends[1], 9.0), [1]);
        assert_eq!(ends[1].ended(), None);
    }

    #[test]
    fn a_goodbye_that_is_lost_leaves_the_other_end_to_give_up_after_ten_seconds() {
        let (weather, [mut host, mut player]) =
            link(Trouble { cuts_off_host: true, ..Trouble::default() });
        player.close(Ending::Left);
        weather.cut_off(false, false);
        heard_within(&mut host, 9.9);
        assert_eq!(host.ended(), None);
        heard_within(&mut host, 0.2);
        assert_eq!([host.ended(), player.ended()], [Some(Ending::Lost), Some(Ending::Left)]);
    }

    #[test]
    fn only_unreliable_messages_come_twice_or_out_of_order() {
        let arrivals = |lane| {
            let trouble =
                Trouble { duplicate_percent: 20.0, straggle_percent: 20.0, ..Trouble::default() };
            let (_, [mut host, mut player]) = link(trouble);
            (0..200).for_each(|number| host.send(lane, vec![number].into()));
            heard_within(&mut player, 2.0)
        };
        let unreliable = arrivals(Lane::Unreliable);
        assert!((220..260).contains(&unreliable.len()) && !unreliable.is_sorted());
        assert!(arrivals(Lane::Reliable).into_iter().eq(0..200));
    }
}
