//! Every sound, as a recipe of noise and oscillators.

mod danger;
mod deeds;
mod machines;

use super::synth::Recipe;

pub fn all() -> impl Iterator<Item = &'static Recipe> {
    [machines::RECIPES, danger::RECIPES, deeds::RECIPES].into_iter().flatten()
}

/// A name that no recipe has is silent.
pub fn recipe(name: &str) -> Option<&'static Recipe> {
    all().find(|recipe| recipe.name == name)
}

#[cfg(test)]
mod tests {
    use fundsp::prelude32::{DEFAULT_SR, shared};

    use super::*;

    fn render(recipe: &Recipe, intensity: f32) -> Vec<f32> {
        let mut unit = (recipe.make)(&shared(intensity));
        let samples = f64::from(recipe.seconds.unwrap_or(3.0)) * DEFAULT_SR;
        (0..samples as usize).map(|_| unit.get_mono()).collect()
    }

    fn peak(samples: &[f32]) -> f32 {
        samples.iter().map(|sample| sample.abs()).fold(0.0, f32::max)
    }

    fn loudness(name: &str, intensity: f32) -> f32 {
        let samples = render(recipe(name).unwrap(), intensity);
        (samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len() as f32).sqrt()
    }

    #[test]
    fn every_sound_is_heard_and_none_clips() {
        for recipe in all() {
            let (name, samples) = (recipe.name, render(recipe, 1.0));
            assert!(samples.iter().all(|sample| sample.is_finite()), "{name}");
            assert!(loudness(name, 1.0) > 0.01, "{name} is too quiet: {}", loudness(name, 1.0));
            assert!(peak(&samples) < 1.0, "{name} clips: {}", peak(&samples));
        }
    }

    #[test]
    fn a_sound_that_ends_has_died_away_by_then() {
        for recipe in all().filter(|recipe| recipe.seconds.is_some()) {
            let tail = peak(render(recipe, 1.0).last_chunk::<200>().unwrap());
            assert!(tail < 0.02, "{} is cut off at {tail}", recipe.name);
        }
    }

    #[test]
    fn every_wind_up_rises_in_pitch() {
        for name in ["swipe_coming", "swing_coming", "throw_coming"] {
            let crossings = |wound| {
                render(recipe(name).unwrap(), wound)
                    .windows(2)
                    .filter(|pair| pair[0] * pair[1] < 0.0)
                    .count()
            };
            assert!(crossings(1.0) > crossings(0.0) * 3 / 2, "{name}");
        }
    }

    #[test]
    fn every_sound_that_content_may_name_has_a_recipe() {
        assert!(oddshift_kit::content::SOUNDS.iter().all(|name| recipe(name).is_some()));
    }

    #[test]
    fn the_geiger_counter_clicks_more_as_the_hazard_rises() {
        assert!(loudness("geiger", 0.0) > 0.0);
        assert!(loudness("geiger", 1.0) > 2.0 * loudness("geiger", 0.05));
    }
}
