//! Feeds each decoder damaged copies of what the game itself writes. A case follows from its number.
//!
//! As tests these run their first few cases. `scripts/fuzz.sh` sets `FUZZ_SECONDS` to run on for so
//! long, and `FUZZ_CASE` runs one case alone.

mod damage;
mod files;
mod messages;
mod texts;

use std::{
    collections::BTreeMap,
    sync::Mutex,
    time::{Duration, Instant},
};

use oddshift_kit::{
    dice::{Dice, dice},
    panics::contained,
};

/// Where the latest panic of a long run was.
static PANICKED: Mutex<String> = Mutex::new(String::new());

/// What one case did with its damaged inputs.
#[derive(Clone, Copy, Default)]
struct Tried {
    inputs: u64,
    /// Those that got past the decoder, and so were used.
    taken: u64,
}

impl Tried {
    fn one(is_taken: bool) -> Self {
        Self { inputs: 1, taken: is_taken.into() }
    }

    fn add(&mut self, other: Self) {
        *self = Self { inputs: self.inputs + other.inputs, taken: self.taken + other.taken };
    }
}

fn fuzz(name: &str, few: u64, mut run: impl FnMut(&mut Dice) -> Tried) {
    let setting = |name| std::env::var(name).ok().map(|text| text.parse::<u64>().expect(name));
    if let Some(case) = setting("FUZZ_CASE") {
        run(&mut dice(case, name));
        return;
    }
    let (start, span) = (Instant::now(), setting("FUZZ_SECONDS").map(Duration::from_secs));
    if span.is_some() {
        // A long run has the process to itself, and would print thousands of panics that are contained.
        std::panic::set_hook(Box::new(|panic| *PANICKED.lock().unwrap() = panic.to_string()));
    }
    let (mut all, mut slowest, mut faults) =
        (Tried::default(), (Duration::ZERO, 0), BTreeMap::new());
    let cases = (0..).take_while(|case| span.map_or(*case < few, |span| start.elapsed() < span));
    for case in cases {
        let began = Instant::now();
        match contained(|| run(&mut dice(case, name))) {
            Ok(tried) => all.add(tried),
            Err(_) => {
                let panic = PANICKED.lock().unwrap().clone();
                let place = panic.lines().next().unwrap_or_default().to_owned();
                faults.entry(place).or_insert_with(|| println!("FUZZ_CASE={case} {panic:.400}"));
            }
        }
        slowest = slowest.max((began.elapsed(), case));
    }
    _ = span.map(|_| std::panic::take_hook());
    let (Tried { inputs, taken }, (took, case), spent) = (all, slowest, start.elapsed());
    println!(
        "{name}: {inputs} inputs in {spent:.0?}, {taken} taken; case {case} was the slowest, at {took:.1?}"
    );
    assert!(faults.is_empty(), "{name} panicked");
    assert!(0 < taken && taken < inputs, "the damage is too slight or too great to test much");
}
