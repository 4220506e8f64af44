//! A network inside this process, on which whole sessions drop out, reconnect and take over as host
//! at the speed of a simulation.

use std::{
    collections::BTreeMap,
    sync::{
        Arc, Mutex, Weak,
        atomic::{AtomicU64, Ordering},
    },
};

use oddshift_kit::{
    link::{Conditions, Ending, Link, PeerKey, Weather, memory_link_in},
    panics::lock,
};

use crate::{Hosting, Listening, Lobby, Network, Reception};

/// The links that a lobby has yet to accept, the latest first.
type Waiting = Mutex<Vec<Box<dyn Link>>>;

#[derive(Clone, Default)]
pub struct Exchange(Arc<Mutex<BTreeMap<String, Weak<Waiting>>>>);

/// One player's line to an [`Exchange`]. A lobby that they take over has their name for a ticket.
pub struct Phone {
    pub weather: Weather,
    pub can_listen: bool,
    name: String,
    exchange: Exchange,
    conditions: Conditions,
    /// For the next link.
    seed: AtomicU64,
}

struct Desk {
    ticket: String,
    exchange: Exchange,
    waiting: Arc<Waiting>,
}

impl Exchange {
    pub fn phone(&self, name: &str, conditions: Conditions, seed: u64) -> Phone {
        Phone {
            weather: Weather::default(),
            can_listen: true,
            name: name.into(),
            exchange: self.clone(),
            conditions,
            seed: seed.into(),
        }
    }

    /// In place of any lobby that had this ticket.
    pub fn listen(&self, ticket: &str) -> Box<dyn Reception> {
        let waiting = Arc::<Waiting>::default();
        lock(&self.0).insert(ticket.into(), Arc::downgrade(&waiting));
        Box::new(Desk { ticket: ticket.into(), exchange: self.clone(), waiting })
    }
}

impl Reception for Desk {
    fn ticket(&self) -> String {
        self.ticket.clone()
    }

    fn accept(&mut self) -> Option<Box<dyn Link>> {
        lock(&self.waiting).pop()
    }

    fn renew(&mut self) {
        let mut desks = lock(&self.exchange.0);
        desks.remove(&self.ticket);
        self.ticket += " renewed";
        desks.insert(self.ticket.clone(), Arc::downgrade(&self.waiting));
    }

    fn listening(&self) -> Option<Listening> {
        None
    }
}

impl Network for Phone {
    fn key(&self) -> PeerKey {
        PeerKey::named(&self.name)
    }

    fn dial(&self, ticket: &str) -> Result<Box<dyn Link>, Ending> {
        let seed = self.seed.fetch_add(1, Ordering::Relaxed);
        let [near, mut far] =
            memory_link_in(self.weather.clone(), self.key(), self.conditions, seed);
        match lock(&self.exchange.0).get(ticket).ok_or(Ending::WrongTicket)?.upgrade() {
            Some(waiting) => lock(&waiting).insert(0, near),
            None => far.close(Ending::Unreachable),
        }
        Ok(far)
    }

    fn listen_like(&self, _: &str, name: &str) -> Option<Box<dyn Reception>> {
        self.can_listen.then(|| self.exchange.listen(name))
    }

    fn run(&self, lobby: Lobby) -> Hosting {
        Hosting::by_hand(lobby)
    }
}
