//! What a lobby must remember for its ticket to work again after a restart.

use std::{
    fmt,
    net::{Ipv4Addr, Ipv6Addr, SocketAddr},
};

use iroh::{RelayUrl, SecretKey};
use serde::{Deserialize, Serialize};

use crate::ticket::Secret;

/// It goes into saves, so every later version must read these fields.
#[derive(Clone, Serialize, Deserialize)]
pub struct LobbyKey {
    key: [u8; 32],
    pub(crate) secret: Secret,
    port_v4: Option<u16>,
    port_v6: Option<u16>,
    pub(crate) relay: Option<RelayUrl>,
}

impl LobbyKey {
    pub(crate) fn fresh() -> Self {
        let (key, secret) = (SecretKey::generate().to_bytes(), Secret::fresh());
        Self { key, secret, port_v4: None, port_v6: None, relay: None }
    }

    pub(crate) fn secret_key(&self) -> SecretKey {
        SecretKey::from_bytes(&self.key)
    }

    /// The same key and secret, listening there.
    pub(crate) fn at(&self, sockets: &[SocketAddr], relay: Option<RelayUrl>) -> Self {
        let port = |v4| sockets.iter().find(|at| at.is_ipv4() == v4).map(SocketAddr::port);
        Self { port_v4: port(true), port_v6: port(false), relay, ..self.clone() }
    }

    /// Where to listen: at `address` or else everywhere, on the saved port unless it names one.
    pub(crate) fn sockets(&self, address: Option<SocketAddr>) -> Vec<SocketAddr> {
        let Some(mut address) = address else {
            let v4 = self.port_v4.map(|port| (Ipv4Addr::UNSPECIFIED, port).into());
            let v6 = self.port_v6.map(|port| (Ipv6Addr::UNSPECIFIED, port).into());
            return v4.into_iter().chain(v6).collect();
        };
        if address.port() == 0 {
            let saved = if address.is_ipv4() { self.port_v4 } else { self.port_v6 };
            address.set_port(saved.unwrap_or(0));
        }
        vec![address]
    }
}

impl fmt::Debug for LobbyKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LobbyKey")
            .field("port_v4", &self.port_v4)
            .field("port_v6", &self.port_v6)
            .field("relay", &self.relay)
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_first_saved_form_still_opens_and_shows_no_secret() {
        let saved = json!({
            "key": vec![171; 32], "secret": vec![205; 16],
            "port_v4": 7777, "port_v6": 7778, "relay": "https://relay.example/",
        });
        let key: LobbyKey = serde_json::from_value(saved).unwrap();
        assert_eq!((key.secret_key().to_bytes(), key.secret), ([171; 32], Secret([205; 16])));
        let shown = format!("{key:?}");
        assert!(
            shown.contains("relay.example") && !shown.contains("171") && !shown.contains("205")
        );

        let at = |text: &str| text.parse::<SocketAddr>().unwrap();
        assert_eq!(key.sockets(None), [at("0.0.0.0:7777"), at("[::]:7778")]);
        assert_eq!(key.sockets(Some(at("[::1]:0"))), [at("[::1]:7778")]);
        assert_eq!(key.sockets(Some(at("127.0.0.1:9"))), [at("127.0.0.1:9")]);
    }
}
