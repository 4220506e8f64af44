//! Tells a snapshot's poses as how they differ from what two earlier ones, which the client has
//! confirmed, would lead it to expect. Whatever stands still or keeps its course costs a few bits.
//!
//! A snapshot is one or more parts. Each fits a datagram and can be read without the others: its
//! number, the ages of the two snapshots, and then a [`Next`] before each pose and after the last.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::{
    History, Pose, Posture,
    golomb::{Reader, Usual, Writer},
};
use crate::{Id, clock::Tick, mirror::MAX_ENTITIES};

/// A part is ended once it is this long, and is never longer than the most.
const FULL_BYTES: usize = 950;
const MOST_BYTES: usize = 1050;

/// What follows in a part. The commonest has the shortest code.
#[derive(Clone, Copy, PartialEq)]
enum Next {
    /// The next id of the confirmed snapshot, in the same posture, and its changes.
    Changed,
    /// That one, exactly as expected.
    Expected,
    /// The end of the snapshot.
    End,
    /// How far on its id is, its posture, and its changes.
    Other,
    /// The end of a part that is not the last.
    More,
}

const NEXT: [Next; 5] = [Next::Changed, Next::Expected, Next::End, Next::Other, Next::More];
const POSTURES: [Posture; 3] = [Posture::Upright, Posture::Crouched, Posture::Loose];

/// The two confirmed snapshots, the later first, each with its age. One that is lacking is empty.
struct Grounds<'a>([(Tick, &'a [(Id, Pose)]); 2]);

impl Grounds<'_> {
    fn after(&self, id: Option<Id>) -> &[(Id, Pose)] {
        let poses = self.0[0].1;
        &poses[poses.partition_point(|(other, _)| Some(*other) <= id)..]
    }

    /// In whole numbers, so that both ends agree to the bit.
    fn expect(&self, id: Id, posture: Posture) -> Pose {
        let [last, before] = self.0.map(|(_, poses)| {
            poses.binary_search_by_key(&id, |(id, _)| *id).ok().map(|place| poses[place].1)
        });
        // An id is a body's or an item's for good, so anything else is expected afresh.
        let alike = |pose: &Pose| (pose.posture == Posture::Loose) == (posture == Posture::Loose);
        let (last, before) = (last.filter(alike), before.filter(alike));
        let before = before.filter(|_| last.is_some());
        let last = Pose { posture, ..last.unwrap_or_default() };
        let (age, span) = (self.0[0].0, self.0[1].0.saturating_sub(self.0[0].0));
        let Some(before) = before.filter(|_| span > 0) else { return last };
        let onward = |last: IVec3, before: IVec3| {
            let moved = last.wrapping_sub(before).as_i64vec3();
            last.wrapping_add((moved * i64::from(age) / i64::from(span)).as_ivec3())
        };
        // A head turns in jerks, and an item spins on.
        let spins = posture == Posture::Loose;
        let turn = if spins { onward(last.turn, before.turn) } else { last.turn };
        Pose { posture, at: onward(last.at, before.at), turn }
    }
}

/// The usual change in each number of a body's pose, and of an item's.
struct Habits([Usual; 6], [Usual; 6]);

impl Habits {
    fn new() -> Self {
        Self([3, 0, 3, 2, 0, 0].map(Usual::bits), [3, 3, 3, 6, 6, 6].map(Usual::bits))
    }

    fn of(&mut self, posture: Posture) -> &mut [Usual] {
        if posture == Posture::Loose { &mut self.1 } else { &mut self.0[..5] }
    }
}

fn numbers(pose: &mut Pose) -> impl Iterator<Item = &mut i32> {
    pose.at.as_mut().iter_mut().chain(pose.turn.as_mut())
}

fn place_of<T: PartialEq>(all: &[T], one: &T) -> u32 {
    all.iter().position(|other| other == one).unwrap_or_default() as u32
}

/// The parts of the snapshot at `tick`, for the client that plays `own` and has `confirmed` these, the later first.
pub(crate) fn tell(
    history: &History,
    tick: Tick,
    confirmed: [Option<Tick>; 2],
    own: Id,
) -> Vec<Vec<u8>> {
    let grounds = Grounds(confirmed.map(|then| {
        let known = || Some((tick.checked_sub(then?).filter(|age| *age > 0)?, history.at(then?)?));
        known().unwrap_or_default()
    }));
    let is_told = |(id, _): &&(Id, Pose)| *id != own;
    let mut poses = history.at(tick).unwrap_or_default().iter().filter(is_told).peekable();
    let mut parts = Vec::new();
    while parts.is_empty() || poses.peek().is_some() {
        let (mut out, mut habits, mut last) = (Writer::new(), Habits::new(), None::<Id>);
        for number in [parts.len() as u32, grounds.0[0].0, grounds.0[1].0] {
            out.count(number);
        }
        while let Some(&(id, mut pose)) = poses.next_if(|_| out.bytes() < FULL_BYTES) {
            let mut expected = grounds.expect(id, pose.posture);
            let due = grounds.after(last).iter().find(is_told);
            let next = match due.is_some_and(|due| (due.0, due.1.posture) == (id, pose.posture)) {
                true if pose == expected => Next::Expected,
                true => Next::Changed,
                false => Next::Other,
            };
            out.count(place_of(&NEXT, &next));
            if next == Next::Other {
                out.count(id.0 - last.map_or(0, |last| last.0 + 1));
                out.count(place_of(&POSTURES, &pose.posture));
            }
            if next != Next::Expected {
                let usual = habits.of(pose.posture).iter_mut();
                for (usual, (real, guess)) in
                    usual.zip(numbers(&mut pose).zip(numbers(&mut expected)))
                {
                    out.change(real.wrapping_sub(*guess), usual);
                }
            }
            last = Some(id);
        }
        out.count(place_of(&NEXT, if poses.peek().is_some() { &Next::More } else { &Next::End }));
        parts.push(out.finish());
    }
    parts
}

/// A client's side: it reads parts, and confirms each snapshot of which it has had them all.
#[derive(Default)]
pub(crate) struct Sighting {
    whole: History,
    /// The latest snapshot's tick, the parts of it that have come, and how many it has.
    tick: Tick,
    parts: BTreeMap<u32, Vec<(Id, Pose)>>,
    count: Option<u32>,
}

impl Sighting {
    pub fn confirmed(&self) -> Option<Tick> {
        self.whole.latest()
    }

    /// The poses in one part. None if it makes no sense, or rests on a snapshot that is forgotten here.
    pub fn read(&mut self, tick: Tick, part: &[u8]) -> Option<Vec<(Id, Pose)>> {
        let mut bits = Reader::new(&part[..part.len().min(MOST_BYTES)]);
        let number = bits.count()?;
        let mut ground = || match bits.count()? {
            0 => Some(default()),
            age => Some((age, self.whole.at(tick.checked_sub(age)?)?)),
        };
        let (grounds, mut habits) = (Grounds([ground()?, ground()?]), Habits::new());
        let mut poses = Vec::<(Id, Pose)>::new();
        let is_last = loop {
            let last = poses.last().map(|(id, _)| *id);
            let next = *NEXT.get(bits.count()? as usize)?;
            let (id, posture) = match next {
                Next::End | Next::More => break next == Next::End,
                Next::Other => {
                    let first = last.map_or(Some(0), |last| last.0.checked_add(1))?;
                    (Id(first.checked_add(bits.count()?)?), *POSTURES.get(bits.count()? as usize)?)
                }
                _ => grounds.after(last).first().map(|(id, pose)| (*id, pose.posture))?,
            };
            let mut pose = grounds.expect(id, posture);
            if next != Next::Expected {
                for (usual, number) in habits.of(posture).iter_mut().zip(numbers(&mut pose)) {
                    *number = number.wrapping_add(bits.change(usual)?);
                }
            }
            poses.push((id, pose));
        };
        self.keep(tick, number, is_last, &poses);
        Some(poses)
    }

    fn keep(&mut self, tick: Tick, number: u32, is_last: bool, poses: &[(Id, Pose)]) {
        if tick > self.tick {
            (self.tick, self.parts, self.count) = (tick, default(), None);
        }
        let kept: usize = self.parts.values().map(|part| part.len() + 1).sum();
        if tick < self.tick || kept > MAX_ENTITIES {
            return;
        }
        self.parts.insert(number, poses.into());
        self.count = self.count.or(is_last.then(|| number.saturating_add(1)));
        if self.count.is_some_and(|count| self.parts.keys().copied().eq(0..count)) {
            self.whole.add(tick, || self.parts.values().flatten().copied().collect());
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rand::RngExt;

    use super::*;
    use crate::dice::dice;

    proptest! {
        #![proptest_config(proptest::test_runner::Config { cases: 24, ..crate::seeded() })]

        #[test]
        fn whatever_is_lost_each_part_that_arrives_is_read_exactly(
            seed: u64,
            count in 0..900u32,
            loss in 0.0..0.6f64,
            pace in prop::sample::select(vec![0, 3, 500, i32::MAX]),
        ) {
            let (mut dice, own) = (dice(seed, "poses"), Id(7));
            let (mut host, mut client) = (History::default(), Sighting::default());
            let (mut all, mut confirmed) = (vec![Pose::default(); count as usize], [None; 2]);
            for tick in (1..40).map(|snapshot| snapshot * 3) {
                for pose in all.iter_mut() {
                    if dice.random_bool(0.02) {
                        *pose = Pose { posture: POSTURES[dice.random_range(0..3)], at: pose.at, ..default() };
                    }
                    let moving = if pose.posture == Posture::Loose { 6 } else { 5 };
                    numbers(pose).take(moving).for_each(|number| {
                        *number = number.wrapping_add(dice.random_range(-pace..=pace));
                    });
                }
                let ids = (0..).step_by(7).map(Id);
                host.add(tick, || ids.zip(all.clone()).filter(|_| dice.random_bool(0.95)).collect());
                let mut truth = host.at(tick).unwrap().to_vec();
                truth.retain(|(id, _)| *id != own);

                let mut is_whole = true;
                for part in tell(&host, tick, confirmed, own) {
                    prop_assert!(part.len() <= MOST_BYTES);
                    if dice.random_bool(loss) {
                        is_whole = false;
                        continue;
                    }
                    let read = client.read(tick, &part).unwrap();
                    let from = read.first().map_or(0, |first| truth.partition_point(|(id, _)| *id < first.0));
                    prop_assert_eq!(&read[..], &truth[from..from + read.len()]);
                }
                prop_assert_eq!(client.whole.at(tick), is_whole.then_some(&truth[..]));
                if client.confirmed() > confirmed[0] && !dice.random_bool(loss) {
                    confirmed = [client.confirmed(), confirmed[0]];
                }
            }
        }

        #[test]
        fn any_bytes_are_read_or_refused_and_give_only_real_places(
            parts in prop::collection::vec((0..20u32, prop::collection::vec(any::<u8>(), 0..60)), 200),
        ) {
            let mut client = Sighting::default();
            for (_, pose) in parts.iter().filter_map(|(tick, part)| client.read(*tick, part)).flatten() {
                prop_assert!(pose.position().is_finite() && pose.rotation().is_normalized());
            }
        }
    }
}
