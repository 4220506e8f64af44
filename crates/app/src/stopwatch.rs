//! `--seconds`: times the frames of play, prints their figures and quits.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use serde::Serialize;

use crate::session::Screen;

#[derive(Resource)]
pub struct Stopwatch {
    launched: Instant,
    limit: Duration,
    /// When each frame of play ended.
    frames: Vec<Instant>,
}

#[derive(Debug, PartialEq, Serialize)]
struct Figures {
    frames: usize,
    fps_median: f64,
    frame_ms_p99: f64,
    first_frame_seconds: f64,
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
    if let Some(figures) = stopwatch.lap(Instant::now()) {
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
    fn lap(&mut self, now: Instant) -> Option<Figures> {
        let was_over = self.is_over();
        self.frames.push(now);
        if was_over || !self.is_over() {
            return None;
        }
        let mut spans: Vec<_> = self.frames.windows(2).map(|ends| ends[1] - ends[0]).collect();
        spans.sort();
        let percentile = |part: usize| spans[(spans.len() * part).div_ceil(100) - 1].as_secs_f64();
        let rounded = |figure: f64| (figure * 100.0).round() / 100.0;
        Some(Figures {
            frames: spans.len(),
            fps_median: rounded(1.0 / percentile(50)),
            frame_ms_p99: rounded(percentile(99) * 1e3),
            first_frame_seconds: rounded((self.frames[0] - self.launched).as_secs_f64()),
        })
    }

    fn is_over(&self) -> bool {
        matches!(self.frames[..], [first, .., last] if last - first >= self.limit)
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
                stopwatch.lap(now)
            })
            .collect();
        let figures = Figures {
            frames: 100,
            fps_median: 50.0,
            frame_ms_p99: 100.0,
            first_frame_seconds: 1.5,
        };
        assert_eq!(printed, [figures]);
    }
}
