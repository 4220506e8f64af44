//! `--seconds`: times the frames of play, prints their figures and quits.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use oddshift_kit::Id;
use serde::Serialize;

use crate::session::Screen;

/// A stage is built in one frame, drawn beside the next, and waited for by the one after.
const OPENING: usize = 3;

#[derive(Resource)]
pub struct Stopwatch {
    launched: Instant,
    limit: Duration,
    /// When each frame of play ended, and the stage that it showed.
    frames: Vec<(Instant, Option<Id>)>,
}

#[derive(Debug, PartialEq, Serialize)]
struct Figures {
    frames: usize,
    fps_median: f64,
    frame_ms_p99: f64,
    /// Of those in which no stage was opening.
    frame_ms_max: f64,
    first_frame_seconds: f64,
    /// The longest that a stage took, from the last frame before it until it was in the window.
    opening_seconds: f64,
}

pub fn plugin(app: &mut App) {
    app.add_systems(
        PostUpdate,
        time.run_if(in_state(Screen::Playing).or_else(in_state(Screen::Menu))),
    );
}

fn time(
    mut stopwatch: ResMut<Stopwatch>,
    client: Res<oddshift_kit::Client>,
    mut exit: MessageWriter<AppExit>,
) {
    let stage = client.view().map(|(scene, _)| scene.stage_id);
    if let Some(figures) = stopwatch.lap(Instant::now(), stage) {
        println!("{}", serde_json::to_string(&figures).expect("the figures are numbers"));
        eprintln!("{}", client.corrections());
        exit.write(AppExit::Success);
    }
}

impl Stopwatch {
    pub fn new(launched: Instant, limit: Duration) -> Self {
        Self { launched, limit, frames: Vec::new() }
    }

    /// Notes the end of a frame. The one that passes the limit gets the figures.
    fn lap(&mut self, now: Instant, stage: Option<Id>) -> Option<Figures> {
        let was_over = self.is_over();
        self.frames.push((now, stage));
        if was_over || !self.is_over() {
            return None;
        }
        let (mut spans, mut openings, mut longest) = (Vec::new(), Vec::new(), Duration::ZERO);
        let mut still_opening = OPENING;
        for pair in self.frames.windows(2) {
            let span = pair[1].0 - pair[0].0;
            if pair[0].1 != pair[1].1 {
                still_opening = OPENING;
                openings.push(Duration::ZERO);
            }
            if still_opening > 0 {
                still_opening -= 1;
                openings.last_mut().into_iter().for_each(|opening| *opening += span);
            } else {
                longest = longest.max(span);
            }
            spans.push(span);
        }
        spans.sort();
        let percentile = |part: usize| spans[(spans.len() * part).div_ceil(100) - 1].as_secs_f64();
        let rounded = |figure: f64| (figure * 100.0).round() / 100.0;
        Some(Figures {
            frames: spans.len(),
            fps_median: rounded(1.0 / percentile(50)),
            frame_ms_p99: rounded(percentile(99) * 1e3),
            frame_ms_max: rounded(longest.as_secs_f64() * 1e3),
            first_frame_seconds: rounded((self.frames[0].0 - self.launched).as_secs_f64()),
            opening_seconds: rounded(openings.into_iter().max().unwrap_or_default().as_secs_f64()),
        })
    }

    fn is_over(&self) -> bool {
        matches!(self.frames[..], [(first, _), .., (last, _)] if last - first >= self.limit)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stalls_show_in_the_slowest_frames_and_not_in_the_median() {
        let mut now = Instant::now();
        let mut stopwatch = Stopwatch::new(now, Duration::from_millis(2160));
        let milliseconds = [1500, 100, 100].into_iter().chain([20; 105]);
        let printed: Vec<_> = milliseconds
            .filter_map(|span| {
                now += Duration::from_millis(span);
                stopwatch.lap(now, None)
            })
            .collect();
        let figures = Figures {
            frames: 100,
            fps_median: 50.0,
            frame_ms_p99: 100.0,
            frame_ms_max: 20.0,
            first_frame_seconds: 1.5,
            opening_seconds: 0.0,
        };
        assert_eq!(printed, [figures]);
    }

    #[test]
    fn the_opening_of_a_stage_is_timed_apart_from_the_frames_of_play() {
        let mut now = Instant::now();
        let mut stopwatch = Stopwatch::new(now, Duration::from_millis(670));
        let frames = [(0, 1), (20, 1), (400, 2), (50, 2), (150, 2), (30, 2), (20, 2)];
        let figures = frames.into_iter().find_map(|(span, stage)| {
            now += Duration::from_millis(span);
            stopwatch.lap(now, Some(Id(stage)))
        });
        assert_eq!(figures.map(|it| (it.opening_seconds, it.frame_ms_max)), Some((0.6, 30.0)));
    }
}
