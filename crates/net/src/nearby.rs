//! Announces a lobby on the local network by mDNS, and lists those that others announce.

use std::{
    collections::HashSet,
    net::SocketAddr,
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

use mdns_sd::{ServiceDaemon, ServiceEvent, ServiceInfo, TxtProperties};
use oddshift_kit::{
    panics::lock,
    phrase::{Phrase, phrase},
};

use crate::{Ticket, ticket::Way};

const SERVICE: &str = "_oddshift._udp.local.";
/// The most characters of a lobby's name.
const NAME_LENGTH: usize = 40;
/// The most lobbies that are listed.
const LOBBIES: usize = 64;
/// A TXT entry holds 255 bytes with its key, so a ticket is split into pieces of this length.
const PIECE: usize = 240;
/// How long the mDNS thread may take to stop.
const PATIENCE: Duration = Duration::from_secs(1);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Nearby {
    pub name: String,
    pub ticket: Ticket,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", self.phrase())]
pub struct NoDiscovery(String);

impl NoDiscovery {
    pub fn phrase(&self) -> Phrase {
        phrase("listen_no_discovery").with("why", &self.0)
    }
}

impl From<mdns_sd::Error> for NoDiscovery {
    fn from(error: mdns_sd::Error) -> Self {
        Self(error.to_string())
    }
}

/// The mDNS thread. Dropping it withdraws all that it announced.
struct Daemon(ServiceDaemon);

impl Drop for Daemon {
    fn drop(&mut self) {
        _ = self.0.shutdown().map(|stopped| stopped.recv_timeout(PATIENCE));
    }
}

pub(crate) struct Announcer {
    daemon: Daemon,
    name: String,
    /// The full mDNS name of what it announces now.
    announced: Option<String>,
}

impl Announcer {
    pub fn start(name: &str, ticket: &Ticket) -> Result<Self, NoDiscovery> {
        let mut announcer =
            Self { daemon: Daemon(ServiceDaemon::new()?), name: tidy(name), announced: None };
        announcer.announce(ticket)?;
        Ok(announcer)
    }

    /// Withdraws the last ticket, and announces this one.
    pub fn announce(&mut self, ticket: &Ticket) -> Result<(), NoDiscovery> {
        let service = describe(&self.name, ticket)?;
        if let Some(last) = self.announced.replace(service.get_fullname().into()) {
            self.daemon.0.unregister(&last)?;
        }
        Ok(self.daemon.0.register(service)?)
    }
}

/// The lobbies on this network, for as long as it lives.
pub struct Browser {
    heard: Heard,
    _daemon: Daemon,
}

/// Lobbies with their full mDNS names, oldest first.
#[derive(Clone, Default)]
struct Heard(Arc<Mutex<Vec<(String, Nearby)>>>);

impl Browser {
    pub fn start() -> Result<Self, NoDiscovery> {
        let (daemon, heard) = (Daemon(ServiceDaemon::new()?), Heard::default());
        let (events, list) = (daemon.0.browse(SERVICE)?, heard.clone());
        // It ends with the daemon, which would stall if its events were left unread.
        std::thread::spawn(move || events.iter().for_each(|event| list.note(event)));
        Ok(Self { heard, _daemon: daemon })
    }

    /// In order of name.
    pub fn lobbies(&self) -> Vec<Nearby> {
        self.heard.list()
    }
}

impl Heard {
    fn lock(&self) -> MutexGuard<'_, Vec<(String, Nearby)>> {
        lock(&self.0)
    }

    fn note(&self, event: ServiceEvent) {
        let mut lobbies = self.lock();
        match event {
            ServiceEvent::ServiceResolved(service) => {
                lobbies.retain(|(name, _)| *name != service.fullname);
                if let Some(lobby) = read(service.get_properties())
                    && lobbies.len() < LOBBIES
                {
                    lobbies.push((service.fullname, lobby));
                }
            }
            ServiceEvent::ServiceRemoved(_, gone) => lobbies.retain(|(name, _)| *name != gone),
            _ => {}
        }
    }

    fn list(&self) -> Vec<Nearby> {
        let mut lobbies: Vec<_> =
            self.lock().iter().rev().map(|(_, lobby)| lobby.clone()).collect();
        // A withdrawn ticket stays in mDNS caches for a second after its successor has come.
        let mut hosts = HashSet::new();
        lobbies.retain(|lobby| hosts.insert(lobby.ticket.host));
        lobbies.sort_by_key(|lobby| (lobby.name.clone(), lobby.ticket.host));
        lobbies
    }
}

fn describe(name: &str, ticket: &Ticket) -> mdns_sd::Result<ServiceInfo> {
    let text = ticket.to_string();
    let pieces = text.as_bytes().chunks(PIECE).map(String::from_utf8_lossy).enumerate();
    let mut entries = vec![("name".to_owned(), name.to_owned())];
    entries.extend(pieces.map(|(index, piece)| (format!("ticket{index}"), piece.into_owned())));
    // Each ticket has a name of its own, so nothing clashes and no cache mixes old with new.
    let label = &blake3::hash(text.as_bytes()).to_hex()[..16];
    let addresses: Vec<_> = ticket.addresses.iter().map(SocketAddr::ip).collect();
    let (host, port) = (format!("{label}.local."), ticket.addresses.first().map(SocketAddr::port));
    let mut service =
        ServiceInfo::new(SERVICE, label, &host, &addresses[..], port.unwrap_or(0), &entries[..])?;
    service.set_requires_probe(false);
    // A host that is killed withdraws nothing, so its records must expire soon.
    service.set_host_ttl(ServiceInfo::MIN_TTL)?;
    service.set_other_ttl(ServiceInfo::MIN_TTL)?;
    Ok(service)
}

fn read(entries: &TxtProperties) -> Option<Nearby> {
    let pieces = (0..).map_while(|index| entries.get_property_val_str(&format!("ticket{index}")));
    let ticket: Ticket = pieces.collect::<String>().parse().ok()?;
    let name = tidy(entries.get_property_val_str("name")?);
    // Joining a neighbour must not lead to a relay of their choosing.
    (ticket.way == Way::Lan).then_some(Nearby { name, ticket })
}

/// A name that is safe to print: short, on one line, and never blank.
fn tidy(name: &str) -> String {
    let turns_text = |c| matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let shown = name.trim().chars().filter(|c| !c.is_control() && !turns_text(*c));
    match shown.take(NAME_LENGTH).collect::<String>().trim() {
        "" => "Unnamed lobby".into(),
        name => name.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ticket::{Secret, tests::ticket};

    fn announced(name: &str, ticket: &Ticket) -> ServiceEvent {
        let service = describe(name, ticket).unwrap();
        ServiceEvent::ServiceResolved(Box::new(service.as_resolved_service()))
    }

    #[test]
    fn a_lobby_with_a_long_ticket_is_listed_once_until_it_goes() {
        let addresses: Vec<_> = (0..13).map(|n| format!("[fd00::{n}]:7777")).collect();
        let (heard, ticket) = (Heard::default(), ticket(Way::Lan, &addresses));
        assert!(ticket.to_string().len() > 2 * PIECE);
        let old = Ticket { secret: Secret::fresh(), ..ticket.clone() };
        heard.note(announced("Ann's", &old));
        heard.note(announced("Ann's", &ticket));
        assert_eq!(heard.list(), [Nearby { name: "Ann's".into(), ticket: ticket.clone() }]);

        for gone in [old, ticket] {
            let name = describe("Ann's", &gone).unwrap().get_fullname().into();
            heard.note(ServiceEvent::ServiceRemoved(SERVICE.into(), name));
        }
        assert_eq!(heard.list(), []);
    }

    #[test]
    fn what_the_network_says_is_tidied_and_bounded() {
        let heard = Heard::default();
        let relay = Way::Relay("https://relay.example".parse().unwrap());
        heard.note(announced("Elsewhere", &ticket(relay, &["10.0.0.1:1"])));
        assert_eq!(heard.list(), []);

        let name = format!("\u{1b}A\r\n\u{202e}{}", "é".repeat(100));
        for _ in 0..LOBBIES + 5 {
            let host = iroh::SecretKey::generate().public();
            heard.note(announced(&name, &Ticket { host, ..ticket(Way::Lan, &["10.0.0.1:1"]) }));
        }
        assert_eq!(heard.list().len(), LOBBIES);
        assert_eq!(heard.list()[0].name, format!("A{}", "é".repeat(NAME_LENGTH - 1)));
        assert_eq!(tidy(" \u{7} "), "Unnamed lobby");
    }
}
