//! Lets a listener's thread sleep when its host does, so that both wake once for each snapshot.
//!
//! Left to itself the thread wakes for every packet and every timer, with cold caches.
//! While it dozes, what arrives waits in the socket.

use std::{
    sync::{Arc, mpsc as blocking},
    time::{Duration, Instant},
};

use tokio::sync::{Notify, mpsc};

/// The longest that either thread waits for the other to take its turn.
const TURN: Duration = Duration::from_millis(4);

/// A handle to a [`Listener`](crate::Listener)'s thread.
#[derive(Clone)]
pub struct Dozer(mpsc::Sender<Nap>);

/// While this is kept, for a few milliseconds at most, the thread holds back what it is given to
/// send. It then sends it all at once, in as few packets as can be.
pub struct Turn {
    _kept: blocking::Sender<()>,
}

struct Nap {
    until: Instant,
    /// Dropped when all that came meanwhile has been delivered.
    awake: blocking::Sender<()>,
    turn: blocking::Receiver<()>,
}

impl Dozer {
    /// Sends what is waiting, sleeps, and returns once the links hold all that has arrived.
    pub fn doze(&self, until: Instant) -> Turn {
        let ((awake, woken), (kept, turn)) = (blocking::channel(), blocking::channel());
        _ = self.0.try_send(Nap { until, awake, turn });
        _ = woken.recv_timeout((until + TURN).saturating_duration_since(Instant::now()));
        // The thread may have stopped.
        std::thread::sleep(until.saturating_duration_since(Instant::now()));
        Turn { _kept: kept }
    }
}

/// The second is the task that the thread must run. `idle` is notified whenever that has no work.
pub(crate) fn dozer(idle: Arc<Notify>) -> (Dozer, impl Future<Output = ()>) {
    let (asking, mut naps) = mpsc::channel::<Nap>(1);
    let task = async move {
        while let Some(Nap { until, awake, turn }) = naps.recv().await {
            idle.notified().await;
            // Blocking every other task is the point.
            std::thread::sleep(until.saturating_duration_since(Instant::now()));
            // The runtime looks at its sockets and timers before it comes back from this.
            tokio::task::yield_now().await;
            idle.notified().await;
            drop(awake);
            _ = turn.recv_timeout(TURN);
        }
    };
    (Dozer(asking), task)
}
