//! A client's chat, and its line for voice.

use super::Client;
use crate::{
    chat::{self, Line, Unsaid},
    link::Lane,
    voice::Intercom,
    wire::ToHost,
};

impl Client {
    /// Sends a line to the whole crew. It shows in [`chat`](Self::chat) once the host has passed it on.
    pub fn say(&mut self, text: &str) -> Result<(), Unsaid> {
        let text = self.lines_allowed.spend(text, self.age, chat::WINDOW)?;
        self.outbox.put(Lane::Reliable, &ToHost::Chat(text));
        // Parting words are not lost by leaving at once.
        self.outbox.flush(&mut *self.link);
        Ok(())
    }

    /// The latest lines, oldest first.
    pub fn chat(&self) -> impl DoubleEndedIterator<Item = &Line> {
        self.chat.0.iter()
    }

    /// A handle for speaking and listening, which an audio thread can keep. It lasts as long as
    /// this link.
    pub fn intercom(&self) -> Intercom {
        Intercom(self.link.hotline())
    }
}
