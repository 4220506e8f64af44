//! Messages that wait between the game's end of a link and the network's, bounded in bytes.

use std::sync::Arc;

use oddshift_kit::link::{Bytes, MAX_MESSAGE_BYTES};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};

pub(super) const MAX_BYTES: usize = 2 * MAX_MESSAGE_BYTES;
/// A short message counts as this long, which also bounds how many wait.
const LEAST_BYTES: usize = 4096;
pub(super) const MAX_MESSAGES: usize = MAX_BYTES / LEAST_BYTES;

/// A message gives its room back as it is taken out.
type Waiting = (Bytes, OwnedSemaphorePermit);

pub(super) struct Sender {
    messages: mpsc::UnboundedSender<Waiting>,
    room: Arc<Semaphore>,
}

pub(super) struct Receiver(mpsc::UnboundedReceiver<Waiting>);

pub(super) fn queue() -> (Sender, Receiver) {
    let (messages, waiting) = mpsc::unbounded_channel();
    (Sender { messages, room: Semaphore::new(MAX_BYTES).into() }, Receiver(waiting))
}

fn room_for(message: &Bytes) -> u32 {
    message.len().clamp(LEAST_BYTES, MAX_BYTES) as u32
}

/// With no receiver left, a message is dropped.
impl Sender {
    /// Whether there was room.
    pub fn offer(&self, message: Bytes) -> bool {
        let room = self.room.clone().try_acquire_many_owned(room_for(&message));
        room.map(|room| _ = self.messages.send((message, room))).is_ok()
    }

    /// Waits for room.
    pub async fn put(&self, message: Bytes) {
        if let Ok(room) = self.room.clone().acquire_many_owned(room_for(&message)).await {
            _ = self.messages.send((message, room));
        }
    }
}

impl Receiver {
    pub fn take(&mut self) -> Option<Bytes> {
        Some(self.0.try_recv().ok()?.0)
    }

    pub async fn next(&mut self) -> Option<Bytes> {
        Some(self.0.recv().await?.0)
    }
}
