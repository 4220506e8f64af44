//! Knows whether a client has predicted its own body exactly, in which case it need not be sent it.
//!
//! The client sends a checksum of where its newest input led. From a match on, it is in step for as
//! long as nothing but its own input moves it.

use std::collections::BTreeMap;

use crate::{
    Id,
    movement::Body,
    wire::{Checksum, checksum},
};

/// As many as are sent in the time that input can wait.
const MOST_CLAIMS: usize = 64;

#[derive(Default)]
pub(super) struct InStep {
    /// By the number of the input.
    claims: BTreeMap<u32, Checksum>,
    /// The stage and the body that the client is known to have after the last input played.
    known: Option<(Id, Body)>,
}

impl InStep {
    pub fn claim(&mut self, input: u32, checksum: Checksum) {
        if self.claims.len() < MOST_CLAIMS {
            self.claims.insert(input, checksum);
        }
    }

    /// Follows one input, which took the body from `before` to `after`.
    pub fn follow(&mut self, input: u32, stage: Id, before: Body, after: Body) {
        let latest = self.claims.extract_if(..=input, |_, _| true).last();
        let agrees = match latest.filter(|(number, _)| *number == input) {
            Some((_, claimed)) => claimed == checksum(stage, after),
            None => self.knows(stage, before),
        };
        self.known = agrees.then_some((stage, after));
    }

    pub fn knows(&self, stage: Id, body: Body) -> bool {
        self.known == Some((stage, body))
    }
}
