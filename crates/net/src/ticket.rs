//! The one line of text that a host gives its friends.

use std::{fmt, net::SocketAddr, str::FromStr};

use iroh::{EndpointAddr, EndpointId};
use iroh_tickets::{ParseError, Ticket as _};
use serde::{Deserialize, Serialize};

/// Proves that a joiner was given the ticket, and does not merely know the address.
pub(crate) type Secret = [u8; 16];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ticket {
    pub(crate) host: EndpointId,
    pub(crate) secret: Secret,
    pub(crate) addresses: Vec<SocketAddr>,
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum BadTicket {
    #[error("That is not a ticket. A ticket is one long word that starts with \"oddshift\".")]
    NotOne,
    #[error("That ticket is cut short or mistyped. Copy all of it from the host again.")]
    Damaged,
}

/// With this, a slip of the hand is told at once, and is not taken for a host that does not answer.
fn checksum(bytes: &[u8]) -> [u8; 4] {
    std::array::from_fn(|index| blake3::hash(bytes).as_bytes()[index])
}

impl Ticket {
    pub(crate) fn endpoint(&self) -> EndpointAddr {
        self.addresses
            .iter()
            .copied()
            .fold(EndpointAddr::new(self.host), EndpointAddr::with_ip_addr)
    }
}

impl iroh_tickets::Ticket for Ticket {
    const KIND: &'static str = "oddshift";

    fn encode_bytes(&self) -> Vec<u8> {
        let bytes = postcard::to_stdvec(self).expect("a ticket is plain data");
        [&bytes[..], &checksum(&bytes)].concat()
    }

    fn decode_bytes(bytes: &[u8]) -> Result<Self, ParseError> {
        let (body, _) = (bytes.split_last_chunk().filter(|(body, sum)| checksum(body) == **sum))
            .ok_or_else(|| ParseError::verification_failed("wrong checksum"))?;
        Ok(postcard::from_bytes(body)?)
    }
}

impl fmt::Display for Ticket {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.encode_string())
    }
}

impl FromStr for Ticket {
    type Err = BadTicket;

    /// Chat programs wrap lines, add quotes and capitalise, so only letters and digits count.
    fn from_str(text: &str) -> Result<Self, BadTicket> {
        let word: String = text.chars().filter(char::is_ascii_alphanumeric).collect();
        Self::decode_string(&word.to_ascii_lowercase()).map_err(|error| match error {
            ParseError::Kind { .. } => BadTicket::NotOne,
            _ => BadTicket::Damaged,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticket() -> Ticket {
        let host = iroh::SecretKey::from_bytes(&[7; 32]).public();
        Ticket { host, secret: [9; 16], addresses: vec!["127.0.0.1:7777".parse().unwrap()] }
    }

    #[test]
    fn a_ticket_survives_being_pasted_through_a_chat() {
        let text = ticket().to_string();
        let pasted = format!("\u{feff} \"O{}\r\n{}\"\n", &text[1..40], &text[40..]);
        assert_eq!(pasted.parse::<Ticket>().unwrap(), ticket());
    }

    #[test]
    fn any_one_slip_is_caught() {
        let text = ticket().to_string();
        for index in "oddshift".len()..text.len() {
            let other = if &text[index..=index] == "a" { "q" } else { "a" };
            let mistyped = format!("{}{other}{}", &text[..index], &text[index + 1..]);
            assert!(matches!(mistyped.parse::<Ticket>(), Err(BadTicket::Damaged)));
            assert!(matches!(text[..index].parse::<Ticket>(), Err(BadTicket::Damaged)));
        }
        assert!(matches!("127.0.0.1:7777".parse::<Ticket>(), Err(BadTicket::NotOne)));
    }
}
