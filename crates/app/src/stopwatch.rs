//! `--seconds`: times the frames of play, prints their figures and quits.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use cpu_time::ThreadTime;
use oddshift_kit::{Client, Id};
use serde::Serialize;

use crate::session::Screen;

/// A stage or a menu is built in one frame, drawn beside the next, and waited for by the one after.
const OPENING: usize = 3;
/// A photo is taken, drawn and shown within so long of the frame in which the host has made it.
const AROUND_A_PHOTO: Duration = Duration::from_millis(750);

#[derive(Resource)]
pub struct Stopwatch {
    launched: Instant,
    limit: Duration,
    /// When each of the title's first frames ended.
    title: Vec<Instant>,
    frames: Vec<Frame>,
}

/// The end of a frame of play.
#[derive(Clone, Copy)]
struct Frame {
    at: Instant,
    /// For how long the main thread has had a processor, in all.
    worked: Duration,
    stage: Option<Id>,
    photos: usize,
}

#[derive(Debug, Default, PartialEq, Serialize)]
struct Figures {
    frames: usize,
    fps_median: f64,
    frame_ms_p99: f64,
    /// Of those in which no stage was opening.
    frame_ms_max: f64,
    first_frame_seconds: f64,
    /// The longest that a stage took, from the last frame before it until it was in the window.
    opening_seconds: f64,
    /// From starting until the title was in the window, if it ever was.
    title_seconds: Option<f64>,
    main_thread_ms_median: f64,
    /// For each photo, the most that the main thread worked in a frame around it.
    photo_ms: Vec<f64>,
}

pub fn plugin(app: &mut App) {
    let is_in_play = in_state(Screen::Playing).or_else(in_state(Screen::Menu));
    app.add_systems(Last, (time_title.run_if(in_state(Screen::Title)), time.run_if(is_in_play)));
}

fn time_title(mut stopwatch: ResMut<Stopwatch>) {
    if stopwatch.title.len() < OPENING {
        stopwatch.title.push(Instant::now());
    }
}

/// It takes the whole world so that it runs on the main thread.
fn time(world: &mut World) {
    let Some(client) = world.get_resource::<Client>() else { return };
    let (scene, corrections) = (client.view().map(|(scene, _)| scene), client.corrections());
    let frame = Frame {
        at: Instant::now(),
        worked: ThreadTime::now().as_duration(),
        stage: scene.map(|scene| scene.stage_id),
        photos: scene.map_or(0, |scene| scene.photos().count()),
    };
    if let Some(figures) = world.resource_mut::<Stopwatch>().lap(frame) {
        println!("{}", serde_json::to_string(&figures).expect("the figures are numbers"));
        eprintln!("{corrections}");
        world.write_message(AppExit::Success);
    }
}

fn percentile(mut spans: Vec<Duration>, part: usize) -> Duration {
    spans.sort();
    spans[(spans.len() * part).div_ceil(100) - 1]
}

fn rounded(figure: f64) -> f64 {
    (figure * 100.0).round() / 100.0
}

fn seconds(span: Duration) -> f64 {
    rounded(span.as_secs_f64())
}

fn ms(span: Duration) -> f64 {
    seconds(span * 1000)
}

impl Stopwatch {
    pub fn new(launched: Instant, limit: Duration) -> Self {
        Self { launched, limit, title: Vec::new(), frames: Vec::new() }
    }

    /// Notes the end of a frame. The one that passes the limit gets the figures.
    fn lap(&mut self, frame: Frame) -> Option<Figures> {
        let was_over = self.is_over();
        self.frames.push(frame);
        (!was_over && self.is_over()).then(|| self.figures())
    }

    fn is_over(&self) -> bool {
        matches!(self.frames[..], [first, .., last] if last.at - first.at >= self.limit)
    }

    fn steps(&self) -> impl Iterator<Item = (&Frame, &Frame)> {
        self.frames.iter().zip(&self.frames[1..])
    }

    fn figures(&self) -> Figures {
        let (mut openings, mut longest, mut still_opening) = (Vec::new(), Duration::ZERO, OPENING);
        for (before, frame) in self.steps() {
            let span = frame.at - before.at;
            if before.stage != frame.stage {
                still_opening = OPENING;
                openings.push(Duration::ZERO);
            }
            if still_opening > 0 {
                still_opening -= 1;
                openings.last_mut().into_iter().for_each(|opening| *opening += span);
            } else {
                longest = longest.max(span);
            }
        }
        let spans = || self.steps().map(|(before, frame)| frame.at - before.at).collect();
        let work = || self.steps().map(|(before, frame)| (frame.at, frame.worked - before.worked));
        let around = |(_, made): (_, &Frame)| {
            let near =
                work().filter(|(at, _)| made.at.max(*at) - made.at.min(*at) < AROUND_A_PHOTO);
            ms(near.map(|(_, worked)| worked).max().unwrap_or_default())
        };
        let is_taken = |(before, frame): &(&Frame, &Frame)| {
            before.stage == frame.stage && before.photos < frame.photos
        };
        Figures {
            frames: self.steps().count(),
            fps_median: rounded(1.0 / percentile(spans(), 50).as_secs_f64()),
            frame_ms_p99: ms(percentile(spans(), 99)),
            frame_ms_max: ms(longest),
            first_frame_seconds: seconds(self.frames[0].at - self.launched),
            opening_seconds: seconds(openings.into_iter().max().unwrap_or_default()),
            title_seconds: self.title.last().map(|shown| seconds(*shown - self.launched)),
            main_thread_ms_median: ms(percentile(work().map(|(_, worked)| worked).collect(), 50)),
            photo_ms: self.steps().filter(is_taken).map(around).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each frame is its length in milliseconds, a fifth of which is work, its stage and its photos.
    fn timed(limit: u64, frames: impl IntoIterator<Item = (u64, u32, usize)>) -> Vec<Figures> {
        let launched = Instant::now();
        let (mut stopwatch, mut at) =
            (Stopwatch::new(launched, Duration::from_millis(limit)), launched);
        let printed = frames.into_iter().filter_map(|(span, stage, photos)| {
            at += Duration::from_millis(span);
            stopwatch.lap(Frame { at, worked: (at - launched) / 5, stage: Some(Id(stage)), photos })
        });
        printed.collect()
    }

    #[test]
    fn stalls_show_in_the_slowest_frames_and_not_in_the_median() {
        let frames = [1500, 100, 100].into_iter().chain([20; 105]).map(|span| (span, 1, 0));
        let figures = Figures {
            frames: 100,
            fps_median: 50.0,
            frame_ms_p99: 100.0,
            frame_ms_max: 20.0,
            first_frame_seconds: 1.5,
            main_thread_ms_median: 4.0,
            ..default()
        };
        assert_eq!(timed(2160, frames), [figures]);
    }

    #[test]
    fn the_opening_of_a_stage_is_timed_apart_from_the_frames_of_play() {
        let frames = [(0, 1), (20, 1), (400, 2), (50, 2), (150, 2), (30, 2), (20, 2)];
        let figures = &timed(670, frames.map(|(span, stage)| (span, stage, 0)))[0];
        assert_eq!((figures.opening_seconds, figures.frame_ms_max), (0.6, 30.0));
    }

    #[test]
    fn a_photo_is_charged_with_the_busiest_frame_near_it_and_no_other() {
        let calm = |photos| [(20, 1, photos); 50].into_iter();
        let frames = calm(0).chain([(500, 1, 0)]).chain(calm(0)).chain([(30, 1, 0)]).chain(calm(1));
        assert_eq!(timed(3400, frames)[0].photo_ms, [6.0]);
    }
}
