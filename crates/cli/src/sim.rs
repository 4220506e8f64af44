//! `sim`: bots play a shift for each seed.

use std::{
    io::{self, Write},
    ops::RangeInclusive,
    path::{Path, PathBuf},
    sync::Arc,
    time::Instant,
};

use oddshift_game::{
    EventLog, find_shift,
    sim::{Played, Sim, Trial},
};
use oddshift_kit::{Content, content::Difficulty, link::Conditions, player::MAX_PLAYERS};

use serde_json::json;

use crate::{balance::Balance, in_order, narration, not_negative};

#[derive(clap::Args)]
pub struct Options {
    shift: String,
    /// The seeds to play. Both ends count
    #[arg(long, value_name = "A..B", default_value = "1", value_parser = seeds)]
    seeds: RangeInclusive<u64>,
    /// Exactly this many bots
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u8).range(1..=MAX_PLAYERS as i64))]
    crew: u8,
    /// easy, normal or hard
    #[arg(long, default_value_t)]
    difficulty: Difficulty,
    /// The bots do nothing
    #[arg(long)]
    idle: bool,
    /// The round trip of each link
    #[arg(long, value_name = "MS", default_value_t = 0.0, value_parser = not_negative)]
    rtt: f32,
    /// The most that a packet is delayed beyond that
    #[arg(long, value_name = "MS", default_value_t = 0.0, value_parser = not_negative)]
    jitter: f32,
    /// The share of packets lost in each direction
    #[arg(long, value_name = "PCT", default_value_t = 0.0, value_parser = percent)]
    loss: f32,
    /// The bots drop out and join again
    #[arg(long)]
    churn: bool,
    /// Write each seed's event log here, as SEED.jsonl
    #[arg(long, value_name = "DIR")]
    log_dir: Option<PathBuf>,
    /// Print each shift's events and its report
    #[arg(long, conflicts_with = "json")]
    narrate: bool,
    /// Print a line of JSON for each seed
    #[arg(long)]
    json: bool,
}

pub fn seeds(text: &str) -> Result<RangeInclusive<u64>, &'static str> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let range = first.trim().parse().and_then(|first| Ok(first..=last.trim().parse()?));
    range
        .ok()
        .filter(|range| !range.is_empty())
        .ok_or("expected a seed, or a range like 1..10 with the lower one first")
}

fn percent(text: &str) -> Result<f32, &'static str> {
    not_negative(text)
        .ok()
        .filter(|percent| *percent <= 100.0)
        .ok_or("expected a number from 0 to 100")
}

/// Whether every shift ended, with no invariant broken.
pub fn run(content: &Arc<Content>, options: &Options) -> anyhow::Result<bool> {
    let level = find_shift(content, &options.shift)?;
    options.log_dir.as_deref().map_or(Ok(()), make_folder)?;
    let (mut balance, mut sound) = (Balance::default(), true);
    in_order::run(
        options.seeds.clone(),
        |seed| play(content, level, seed, options),
        |played| {
            balance.add(&played);
            sound &= played.report.is_some() && played.violations.is_empty();
        },
    )?;
    if !options.json && options.seeds.start() != options.seeds.end() {
        write!(io::stdout(), "{balance}")?;
    }
    Ok(sound)
}

pub fn make_folder(folder: &Path) -> anyhow::Result<()> {
    std::fs::create_dir_all(folder)
        .map_err(|error| anyhow::anyhow!("Cannot make {}: {}.", folder.display(), error.kind()))
}

/// To the millisecond, for JSON.
pub fn round(seconds: f32) -> f64 {
    (f64::from(seconds) * 1e3).round() / 1e3
}

/// Plays one seed, and gives what is to be printed about it.
fn play(
    content: &Arc<Content>,
    level: usize,
    seed: u64,
    options: &Options,
) -> io::Result<(Played, String)> {
    let Options { difficulty, idle, churn, .. } = *options;
    let conditions = Conditions {
        round_trip_ms: options.rtt,
        jitter_ms: options.jitter,
        loss_percent: options.loss,
    };
    let trial =
        Trial { level, difficulty, seed, crew: options.crew.into(), idle, churn, conditions };
    let path = options.log_dir.as_ref().map(|folder| folder.join(format!("{seed}.jsonl")));
    let mut log = path.as_deref().map(|path| EventLog::open(path, false)).transpose()?;
    let (started, alone, mut text) =
        (Instant::now(), options.seeds.start() == options.seeds.end(), String::new());
    let played = Sim::new(content.clone(), trial).play(|entries| {
        text.extend(
            entries
                .iter()
                .filter(|_| options.narrate)
                .filter_map(narration::headline)
                .map(|line| line + "\n"),
        );
        if alone && !text.is_empty() {
            io::stdout().write_all(std::mem::take(&mut text).as_bytes())?;
        }
        log.as_mut().map_or(Ok(()), |log| log.write(entries))
    })?;

    let Played { report, shift_seconds, violations, digest } = &played;
    let (outcome, wall) = (played.outcome(), started.elapsed().as_secs_f32());
    let peaks = report.as_ref().map(|report| report.peaks.clone()).unwrap_or_default();
    if options.json {
        let line = json!({
            "seed": seed, "outcome": outcome, "shift_seconds": round(*shift_seconds), "wall_seconds": round(wall),
            "violations": violations, "digest": digest, "peaks": peaks,
        });
        text += &format!("{line}\n");
    } else {
        text.extend(
            report
                .as_ref()
                .filter(|_| options.narrate)
                .map(|report| narration::report(report, content) + "\n"),
        );
        let peaks: String = peaks
            .iter()
            .map(|(name, peak)| format!(", peak {} {peak}", name.to_lowercase()))
            .collect();
        text += &format!(
            "Seed {seed}: {outcome} after {shift_seconds:.0} s{peaks}, at {:.0} times real time.\n",
            shift_seconds / wall
        );
        text.extend(violations.iter().map(|violation| format!("  Broken invariant {violation}\n")));
    }
    Ok((played, text))
}
