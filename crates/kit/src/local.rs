//! Joins a client to a host in the same process: the host's own player, a bot, or a test's.

use crate::{
    Client, Host,
    client::Introduction,
    content::Loaded,
    link::{Conditions, PeerKey, memory_link},
};

impl Host {
    /// A new client of this host, over a [`memory_link`]. Its key and its link's luck follow from
    /// its name, so a run repeats exactly, and the same name gets the same character back.
    pub fn join(&mut self, who: Introduction, conditions: Conditions) -> Client {
        let key = PeerKey::named(&who.name);
        let seed = u64::from_le_bytes(std::array::from_fn(|byte| key.0[byte]));
        let [near, far] = memory_link(key, conditions, seed);
        self.admit(near);
        Client::new(self.world().resource::<Loaded>().0.clone(), far, who)
    }
}
