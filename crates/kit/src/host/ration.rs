//! How much one client may ask of its host.

use crate::link::{Ending, MAX_REQUEST_BYTES};

/// Of frames and of bytes. Sending pictures at full speed takes half as much, and play a fiftieth.
const EACH_TICK: [usize; 2] = [32, 32 * 1024];
/// What can be saved up, for the burst that follows a stall.
const MOST: [usize; 2] = [4096, 2 << 20];

pub(super) struct Ration([usize; 2]);

impl Default for Ration {
    fn default() -> Self {
        Self(MOST)
    }
}

impl Ration {
    pub fn tick(&mut self) {
        self.0 = [0, 1].map(|kind| (self.0[kind] + EACH_TICK[kind]).min(MOST[kind]));
    }

    /// A message counts as a frame too, so that empty ones are not free.
    pub fn spend_message(&mut self, message: &[u8]) -> Result<(), Ending> {
        let left = self.0[1].checked_sub(message.len());
        self.0[1] = left.filter(|_| message.len() <= MAX_REQUEST_BYTES).ok_or(Ending::TooMuch)?;
        self.spend_frame()
    }

    pub fn spend_frame(&mut self) -> Result<(), Ending> {
        self.0[0] = self.0[0].checked_sub(1).ok_or(Ending::TooMuch)?;
        Ok(())
    }
}
