//! The one line of text that a host gives its friends.

use std::{fmt, net::SocketAddr, str::FromStr};

use iroh::{EndpointAddr, EndpointId, RelayUrl, TransportAddr};
use iroh_tickets::{ParseError, Ticket as _};
use oddshift_kit::phrase::{Phrase, phrase};
use serde::{Deserialize, Serialize};

use crate::Reach;

/// A ticket's first byte. Every version keeps that byte, and the checksum at the end.
const VERSION: u8 = 1;

/// A ticket can come from a host, and each of its addresses is dialled.
const MAX_ADDRESSES: usize = 16;

/// Proves that a joiner was given the ticket, and does not merely know the address.
#[derive(Clone, Copy, Eq, Serialize, Deserialize)]
pub(crate) struct Secret(pub [u8; 16]);

impl Secret {
    pub fn fresh() -> Self {
        Self(rand::random())
    }
}

impl PartialEq for Secret {
    /// Hashes compare in constant time.
    fn eq(&self, other: &Self) -> bool {
        blake3::hash(&self.0) == blake3::hash(&other.0)
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret")
    }
}

/// A host's [`Reach`], as its joiners need to know it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Way {
    Direct,
    Lan,
    Relay(RelayUrl),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ticket {
    pub(crate) host: EndpointId,
    pub(crate) secret: Secret,
    pub(crate) way: Way,
    pub(crate) addresses: Vec<SocketAddr>,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", self.phrase())]
pub enum BadTicket {
    NotOne,
    Damaged,
    OtherVersion,
}

impl BadTicket {
    pub fn phrase(&self) -> Phrase {
        match self {
            Self::NotOne => phrase("ticket_not_one"),
            Self::Damaged => phrase("ticket_damaged"),
            Self::OtherVersion => phrase("ticket_other_version"),
        }
    }
}

/// With this, a slip of the hand is told at once, and is not taken for a host that does not answer.
fn checksum(bytes: &[u8]) -> [u8; 4] {
    std::array::from_fn(|index| blake3::hash(bytes).as_bytes()[index])
}

impl Ticket {
    /// How a player who takes over from this ticket's host should listen, to be reachable as that
    /// host was. `name` is for a lobby that is listed on its network.
    pub fn alike(&self, name: &str) -> (Option<SocketAddr>, Reach) {
        let loopback = self.addresses.first().filter(|_| self.is_private());
        let reach = match &self.way {
            Way::Direct => Reach::Direct,
            Way::Lan => Reach::Lan { name: name.into() },
            Way::Relay(relay) => Reach::Online { relay: Some(relay.clone()) },
        };
        (loopback.map(|address| SocketAddr::new(address.ip(), 0)), reach)
    }

    /// Whether a host that was reached by this ticket may send its players on to `next`. That must
    /// bring in no other relay, and no wider way of hosting, than the player chose.
    pub fn may_lead_to(&self, next: &Self) -> bool {
        self.way == next.way && (next.is_private() || !self.is_private() || self.relay().is_some())
    }

    fn is_private(&self) -> bool {
        self.addresses.iter().all(|address| address.ip().is_loopback())
    }

    fn is_sound(&self) -> bool {
        self.addresses.len() <= MAX_ADDRESSES
            && self.relay().is_none_or(|relay| ["http", "https"].contains(&relay.scheme()))
    }

    pub(crate) fn relay(&self) -> Option<&RelayUrl> {
        match &self.way {
            Way::Relay(relay) => Some(relay),
            Way::Direct | Way::Lan => None,
        }
    }

    pub(crate) fn endpoint(&self) -> EndpointAddr {
        let direct = self.addresses.iter().copied().map(TransportAddr::Ip);
        let relayed = self.relay().cloned().map(TransportAddr::Relay);
        EndpointAddr::from_parts(self.host, direct.chain(relayed))
    }
}

/// The checked bytes of a ticket of any version.
struct Envelope(Vec<u8>);

impl iroh_tickets::Ticket for Envelope {
    const KIND: &'static str = "oddshift";

    fn encode_bytes(&self) -> Vec<u8> {
        [&self.0[..], &checksum(&self.0)].concat()
    }

    fn decode_bytes(bytes: &[u8]) -> Result<Self, ParseError> {
        let (body, _) = (bytes.split_last_chunk().filter(|(body, sum)| checksum(body) == **sum))
            .ok_or_else(|| ParseError::verification_failed("wrong checksum"))?;
        Ok(Self(body.into()))
    }
}

impl fmt::Display for Ticket {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bytes = postcard::to_extend(self, vec![VERSION]).expect("a ticket is plain data");
        f.write_str(&Envelope(bytes).encode_string())
    }
}

impl FromStr for Ticket {
    type Err = BadTicket;

    /// Chat programs wrap lines, add quotes and capitalise, so only letters and digits count.
    fn from_str(text: &str) -> Result<Self, BadTicket> {
        let word: String = text.chars().filter(char::is_ascii_alphanumeric).collect();
        match Envelope::decode_string(&word.to_ascii_lowercase()) {
            Ok(Envelope(bytes)) => match &bytes[..] {
                [VERSION, body @ ..] => {
                    postcard::from_bytes(body).ok().filter(Self::is_sound).ok_or(BadTicket::Damaged)
                }
                _ => Err(BadTicket::OtherVersion),
            },
            Err(ParseError::Kind { .. }) => Err(BadTicket::NotOne),
            Err(_) => Err(BadTicket::Damaged),
        }
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    pub fn ticket(way: Way, addresses: &[impl AsRef<str>]) -> Ticket {
        let host = iroh::SecretKey::from_bytes(&[7; 32]).public();
        let addresses = addresses.iter().map(|text| text.as_ref().parse().unwrap()).collect();
        Ticket { host, secret: Secret([9; 16]), way, addresses }
    }

    fn online() -> Ticket {
        ticket(Way::Relay("https://relay.example".parse().unwrap()), &["10.0.0.1:7777"])
    }

    #[test]
    fn a_ticket_of_another_version_is_told_from_a_damaged_one() {
        let text = Envelope(vec![VERSION + 1, 1, 2, 3]).encode_string();
        assert!(matches!(text.parse::<Ticket>(), Err(BadTicket::OtherVersion)));
    }

    #[test]
    fn a_new_host_listens_as_the_old_one_did() {
        let private = ticket(Way::Direct, &["127.0.0.1:7777"]);
        assert_eq!(private.alike("Bo"), ("127.0.0.1:0".parse().ok(), Reach::Direct));
        let listed = ticket(Way::Lan, &["127.0.0.1:7777", "192.168.0.2:7777"]);
        assert_eq!(listed.alike("Bo"), (None, Reach::Lan { name: "Bo".into() }));
        let hidden = Ticket { addresses: Vec::new(), ..online() };
        let relay = "https://relay.example".parse().ok();
        assert_eq!(hidden.alike("Bo"), (None, Reach::Online { relay }));
    }

    #[test]
    fn a_ticket_survives_being_pasted_through_a_chat() {
        let text = online().to_string();
        let pasted = format!("\u{feff} \"O{}\r\n{}\"\n", &text[1..40], &text[40..]);
        assert_eq!(pasted.parse::<Ticket>().unwrap(), online());
    }

    #[test]
    fn a_ticket_past_the_limit_of_addresses_or_with_a_relay_off_the_web_is_refused() {
        let crowded = ticket(Way::Direct, &["10.0.0.1:1"; MAX_ADDRESSES + 1]);
        for odd in [crowded, ticket(Way::Relay("file:///relay".parse().unwrap()), &["10.0.0.1:1"])]
        {
            assert!(matches!(odd.to_string().parse::<Ticket>(), Err(BadTicket::Damaged)));
        }
    }

    #[test]
    fn a_host_can_send_its_players_on_only_by_the_way_that_they_came() {
        let [private, direct, other] =
            ["127.0.0.1:1", "10.0.0.1:1", "10.0.0.2:1"].map(|at| ticket(Way::Direct, &[at]));
        let elsewhere =
            Ticket { way: Way::Relay("http://other.example".parse().unwrap()), ..online() };
        assert!(direct.may_lead_to(&other) && online().may_lead_to(&online()));
        assert!(!private.may_lead_to(&direct) && !direct.may_lead_to(&online()));
        assert!(
            !direct.may_lead_to(&Ticket { way: Way::Lan, ..other })
                && !online().may_lead_to(&elsewhere)
        );
    }

    #[test]
    fn any_one_slip_is_caught() {
        let text = online().to_string();
        for index in "oddshift".len()..text.len() {
            let other = if &text[index..=index] == "a" { "q" } else { "a" };
            let mistyped = format!("{}{other}{}", &text[..index], &text[index + 1..]);
            assert!(matches!(mistyped.parse::<Ticket>(), Err(BadTicket::Damaged)));
            assert!(matches!(text[..index].parse::<Ticket>(), Err(BadTicket::Damaged)));
        }
        assert!(matches!("127.0.0.1:7777".parse::<Ticket>(), Err(BadTicket::NotOne)));
    }
}
