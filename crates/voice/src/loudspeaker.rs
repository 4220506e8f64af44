//! Plays the game's own sounds, on whatever output device there is from one moment to the next.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread,
};

use crate::{
    device::{self, Health},
    limiter::{self, Limiter},
};

/// Longer than a voice's, as nobody waits to answer these sounds, and they take more work.
const PERIOD_MS: u32 = 25;

/// Dropping it closes the device.
pub struct Loudspeaker {
    is_missing: Arc<AtomicBool>,
}

impl Loudspeaker {
    /// Given a device's rate, `source` makes what gives each sample for the two ears.
    pub fn open<S: FnMut() -> [f32; 2] + Send + 'static>(
        source: impl Fn(u32) -> S + Send + 'static,
    ) -> Self {
        let is_missing = Arc::<AtomicBool>::default();
        let told = Arc::downgrade(&is_missing);
        let limited = move |rate| {
            let (mut next, mut limiter) = (source(rate), Limiter::new(limiter::GAME, rate));
            Some(move || limiter.limit(next()))
        };
        thread::spawn(move || {
            let mut before = Health::Closed;
            device::keep(
                || told.upgrade().map(|_| Some(())),
                |(), heartbeat| device::play(PERIOD_MS, heartbeat, &limited),
                |health| {
                    // A stream that is lost and opens again at once was only held up.
                    let is_missing =
                        health == Health::Missing || [before, health] == [Health::Lost; 2];
                    told.upgrade().inspect(|told| told.store(is_missing, Ordering::Relaxed));
                    before = health;
                },
            );
        });
        Self { is_missing }
    }

    pub fn is_missing(&self) -> bool {
        self.is_missing.load(Ordering::Relaxed)
    }
}
