//! Game time, counted in ticks. No rule reads the wall clock.

use std::time::Duration;

use bevy::prelude::*;

/// A moment or a span of game time.
pub type Tick = u32;

/// The rate of every rule, on the host and on each client. Give Bevy's fixed timestep the same.
pub const TICKS_PER_SECOND: Tick = 60;
/// Seconds in one tick.
pub const DT: f32 = 1.0 / TICKS_PER_SECOND as f32;
/// The real time that one tick stands for.
pub const TICK: Duration = Duration::from_nanos(1_000_000_000 / TICKS_PER_SECOND as u64);
/// State and input travel on every third tick.
pub const SEND_EVERY: Tick = 3;

/// On the host, the tick being run. On a client, the tick at which its newest input will be run.
#[derive(Resource, Default, Clone, Copy, Deref)]
pub struct Clock(pub Tick);

/// The nearest whole number of ticks. Negative seconds give 0.
pub const fn ticks(seconds: f32) -> Tick {
    (seconds * TICKS_PER_SECOND as f32 + 0.5) as Tick
}

/// A span of ticks as game time.
pub const fn seconds(ticks: Tick) -> f32 {
    ticks as f32 * DT
}
