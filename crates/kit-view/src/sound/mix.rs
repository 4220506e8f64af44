//! Adds up the voices that are playing, for whatever thread feeds a sound device.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard},
};

use bevy::prelude::*;
use oddshift_kit::panics::lock;

use super::voice::{Samples, Voice};

/// Samples mixed between two looks at which voices there are.
const BLOCK: usize = 256;

/// The game's sound. It costs nothing until a [`source`](Self::source) is drawn from.
#[derive(Resource, Clone, Default)]
pub struct Mix(Arc<Mutex<Vec<Voice>>>);

impl Mix {
    pub(super) fn voices(&self) -> MutexGuard<'_, Vec<Voice>> {
        lock(&self.0)
    }

    /// What gives each sample for the two ears, at `rate` a second. Their sum is not limited.
    pub fn source(&self, rate: u32) -> impl FnMut() -> [f32; 2] + Send + use<> {
        let (mix, mut running) = (self.clone(), BTreeMap::<u64, Samples>::new());
        let mut blocks = std::iter::repeat_with(move || {
            let (voices, mut block) = (mix.voices().clone(), [[0.0; 2]; BLOCK]);
            running.retain(|serial, _| voices.iter().any(|voice| voice.serial == *serial));
            for voice in voices {
                let samples = running.entry(voice.serial).or_insert_with(|| voice.samples(rate));
                for (sum, [left, right]) in block.iter_mut().zip(samples) {
                    *sum = [sum[0] + left, sum[1] + right];
                }
            }
            block
        })
        .flatten();
        move || blocks.next().unwrap_or_default()
    }
}
