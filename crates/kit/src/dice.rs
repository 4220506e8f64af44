//! Seeded randomness, one stream for each purpose, so that an extra draw in one rule does not
//! change what the others draw.

use rand::SeedableRng;

/// A generator that gives the same numbers on every platform, and can be saved. Draw from it with
/// [`rand`]'s traits.
pub type Dice = rand_chacha::ChaCha8Rng;

/// The same two arguments always give the same stream. On a host, use
/// [`Seed::dice`](crate::host::Seed::dice).
pub fn dice(seed: u64, purpose: &str) -> Dice {
    let mut hasher = blake3::Hasher::new();
    hasher.update(&seed.to_le_bytes()).update(purpose.as_bytes());
    Dice::from_seed(hasher.finalize().into())
}
