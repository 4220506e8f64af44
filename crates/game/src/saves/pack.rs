//! The pack of a game that was taken over from another host, kept so that the game can be continued.

use std::{fs, io, sync::Arc};

use oddshift_kit::{Content, content::Pack};

use super::{Save, SaveFolder};
use crate::event_log::cannot_write;

const FILE: &str = "pack.bin";

impl SaveFolder {
    /// Call this before the first checkpoint is written, so that no checkpoint is without it.
    pub(crate) fn keep_pack(&self, pack: &Pack) -> io::Result<()> {
        let path = self.path.join(FILE);
        let write = || {
            let mut file = fs::File::create(&path)?;
            io::Write::write_all(&mut file, &pack.to_bytes())?;
            file.sync_all()
        };
        write().map_err(|error| cannot_write(&path, &error))
    }

    /// `own`, unless `save` is of another pack, and that is kept here and loads.
    pub(crate) fn content_for(&self, save: &Save, own: Arc<Content>) -> Arc<Content> {
        let kept = || own.with_pack(&Pack::from_bytes(&fs::read(self.path.join(FILE)).ok()?)?).ok();
        (save.game.pack != own.pack).then(kept).flatten().map_or(own, Arc::new)
    }
}
