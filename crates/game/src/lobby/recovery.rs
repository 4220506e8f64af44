//! What a lobby does when its host panics: it goes back to its last checkpoint, and tells the crew.

use std::sync::Arc;

use oddshift_kit::{
    clock::{Tick, ticks},
    host::announce,
    link::Ending,
    panics::contained,
};

use super::{Closing, Lobby};
use crate::saves::Save;

/// After so many panics, each within this long of the last, the fault is taken to be in the checkpoint.
const GIVES_UP_AFTER: (u32, Tick) = (3, ticks(60.0));

pub(super) struct Fallback {
    pub save: Arc<Save>,
    /// How many panics there have been in a row, and the lobby's age at the last.
    panics: (u32, Tick),
}

impl Lobby {
    /// As [`tick`](Self::tick), but a panic in it costs only the seconds since the last checkpoint. A
    /// lobby that cannot go on closes with [`Ending::Crashed`], and leaves its save as it was.
    pub fn tick_or_recover(&mut self) {
        // A host that has panicked is only closed and dropped, so its half-done tick is never seen.
        let ticked = contained(|| {
            if self.fallback.is_none() {
                self.fallback = Some(Fallback { save: self.save().into(), panics: (0, 0) });
            }
            self.tick();
        });
        if ticked.is_err() && contained(|| self.recover()) != Ok(true) {
            self.host.close(&Ending::Crashed);
            self.closing = Closing::Closed(Ending::Crashed);
        }
    }

    fn recover(&mut self) -> bool {
        let Some(Fallback { save, panics: (count, last) }) = &mut self.fallback else {
            return false;
        };
        *count = if self.age - *last < GIVES_UP_AFTER.1 { *count + 1 } else { 1 };
        *last = self.age;
        let (is_hopeless, save) = (*count >= GIVES_UP_AFTER.0, save.clone());
        if is_hopeless || !self.is_open() || self.restart(self.content.clone(), &save.game).is_err()
        {
            return false;
        }
        self.host.add_pictures(&save.album);
        announce(self.host.world_mut(), self.content.say("host_recovered", &[]));
        true
    }
}
