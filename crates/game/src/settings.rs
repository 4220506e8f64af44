//! `settings.toml`, in the player's home.

use std::{fs, io};

use oddshift_net::RelayUrl;
use serde::Deserialize;

use crate::Home;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// The relay for hosting online. With none, iroh's public ones.
    pub relay: Option<RelayUrl>,
}

impl Settings {
    /// A mistake is an error, and is not passed over: a misspelt `relay` would mean a public one.
    pub fn read(home: &Home) -> io::Result<Self> {
        let path = home.0.join("settings.toml");
        let fail = |cause: &str| io::Error::other(format!("{}: {cause}.", path.display()));
        match fs::read_to_string(&path) {
            Ok(text) => toml::from_str(&text).map_err(|error| fail(error.message())),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Self::default()),
            Err(error) => Err(fail(&error.to_string())),
        }
    }
}
