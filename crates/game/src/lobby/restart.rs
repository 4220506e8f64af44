//! Replaces a lobby's host with one that goes on from a checkpoint, under the same ticket.

use std::sync::Arc;

use oddshift_kit::{
    Content,
    link::Ending,
    save::{Checkpoint, ResumeError},
};

use super::{Lobby, resumed};

impl Lobby {
    /// What it plays.
    pub fn content(&self) -> &Arc<Content> {
        &self.content
    }

    /// Plays on with other content, and says whether it was other. Nothing changes if the game has no place in it.
    pub fn reload(&mut self, content: Arc<Content>) -> Result<bool, ResumeError> {
        let level = &self.host.scene().level.id;
        match content.level(level) {
            _ if content.digest == self.content.digest || !self.is_open() => Ok(false),
            None => Err(ResumeError::MissingLevel(level.clone())),
            Some(_) => self.restart(content, &self.host.checkpoint()).map(|()| true),
        }
    }

    /// Every player is cut off, and comes back as after a drop.
    pub(super) fn restart(
        &mut self,
        content: Arc<Content>,
        checkpoint: &Checkpoint,
    ) -> Result<(), ResumeError> {
        let mut host = resumed(&content, checkpoint)?;
        host.add_pictures(self.host.album());
        self.host.close(&Ending::Suspended);
        (self.host, self.content) = (host, content);
        self.connect_bots();
        Ok(())
    }
}
