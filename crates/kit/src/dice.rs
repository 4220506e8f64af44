//! Seeded randomness, one stream for each purpose, so that an extra draw in one rule does not
//! change what the others draw.

use rand::SeedableRng;

pub type Dice = rand_chacha::ChaCha8Rng;

pub fn dice(seed: u64, purpose: &str) -> Dice {
    let mut hasher = blake3::Hasher::new();
    hasher.update(&seed.to_le_bytes()).update(purpose.as_bytes());
    Dice::from_seed(hasher.finalize().into())
}
