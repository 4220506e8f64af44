//! What a simulated run comes to: a hash of its event log, and the rules that it broke.

use oddshift_kit::journal::Entry;

/// A run keeps this many different violations. More would only repeat them.
const MAX_VIOLATIONS: usize = 20;

#[derive(Default)]
pub(crate) struct Findings {
    hasher: blake3::Hasher,
    /// Each with the second at which it was first seen.
    violations: Vec<(String, f32)>,
}

impl Findings {
    pub fn hash(&mut self, entries: &[Entry]) {
        for entry in entries {
            self.hasher.update(entry.json().as_bytes()).update(b"\n");
        }
    }

    pub fn add(&mut self, seconds: f32, violations: impl IntoIterator<Item = String>) {
        for violation in violations {
            if self.violations.len() < MAX_VIOLATIONS
                && self.violations.iter().all(|(known, _)| *known != violation)
            {
                self.violations.push((violation, seconds));
            }
        }
    }

    pub fn digest(&self) -> String {
        self.hasher.finalize().to_hex()[..16].into()
    }

    pub fn violations(&self) -> Vec<String> {
        self.violations.iter().map(|(what, when)| format!("at {when:.2} s: {what}")).collect()
    }
}
