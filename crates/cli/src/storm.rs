//! `storm`: plays each shift and seed through a storm, and then stretches from its checkpoints.

use std::{
    collections::BTreeMap,
    io::{self, Write},
    ops::RangeInclusive,
    path::{Path, PathBuf},
    sync::Arc,
    time::Instant,
};

use oddshift_game::{
    EventLog, find_shift,
    storm::{Storm, Weathered},
};
use oddshift_kit::Content;
use serde_json::json;

use crate::{in_order, sim};

#[derive(clap::Args)]
pub struct Options {
    /// [default: every shift]
    shift: Option<String>,
    /// The seeds to play. Both ends count
    #[arg(long, value_name = "A..B", default_value = "1", value_parser = sim::seeds)]
    seeds: RangeInclusive<u64>,
    /// After each whole shift, play two minutes from this many of its checkpoints
    #[arg(long, value_name = "N", default_value_t = 9)]
    stretches: u8,
    /// Play only this one of those stretches
    #[arg(long, value_name = "N", conflicts_with = "stretches", value_parser = clap::value_parser!(u8).range(1..))]
    stretch: Option<u8>,
    /// Write each run's event log here, as SHIFT-SEED-STRETCH.jsonl
    #[arg(long, value_name = "DIR")]
    log_dir: Option<PathBuf>,
    /// Print a line of JSON for each run
    #[arg(long)]
    json: bool,
}

/// One shift and seed, and all that was asked for it.
struct Job<'a> {
    content: &'a Arc<Content>,
    pack: Option<&'a Path>,
    options: &'a Options,
    level: usize,
    seed: u64,
}

/// Whether every run held.
pub fn run(content: &Arc<Content>, pack: Option<&Path>, options: &Options) -> anyhow::Result<bool> {
    let levels = match &options.shift {
        Some(name) => vec![find_shift(content, name)?],
        None => (0..content.levels.len()).filter(|at| !content.levels[*at].is_lobby).collect(),
    };
    options.log_dir.as_deref().map_or(Ok(()), sim::make_folder)?;
    let jobs = (options.seeds.clone()).flat_map(|seed| {
        levels.iter().map(move |&level| Job { content, pack, options, level, seed })
    });
    let (mut runs, mut failed, mut minutes, mut mishaps) = (0, 0, 0.0, BTreeMap::new());
    in_order::run(jobs, Job::play, |all| {
        for weathered in all {
            runs += 1;
            failed += u32::from(!weathered.held());
            minutes += weathered.seconds / 60.0;
            for (mishap, count) in weathered.mishaps {
                *mishaps.entry(mishap).or_insert(0) += count;
            }
        }
    })?;
    if !options.json {
        let mut out = io::stdout();
        writeln!(out)?;
        mishaps.iter().try_for_each(|(mishap, count)| writeln!(out, "{count:>7}  {mishap}"))?;
        writeln!(out, "\n{failed} of {runs} runs failed, in {minutes:.0} minutes of play.")?;
    }
    Ok(failed == 0)
}

impl Job<'_> {
    fn play(self) -> io::Result<(Vec<Weathered>, String)> {
        let Options { stretches, stretch, .. } = *self.options;
        let wanted = stretch.map_or(1..=stretches, |only| only..=only);
        let mut text = String::new();
        let storm = Storm::whole(self.content.clone(), self.level, self.seed, wanted);
        let mut whole = self.weather(storm, 0, &mut text)?;
        let starts = std::mem::take(&mut whole.starts);
        let mut all = vec![whole];
        for (number, start) in starts {
            let storm = Storm::stretch(self.content.clone(), self.level, self.seed, number, start);
            all.push(self.weather(storm, number, &mut text)?);
        }
        Ok((all, text))
    }

    /// Plays one run, and adds its lines to `text`. The whole shift is stretch 0.
    fn weather(&self, storm: Storm, stretch: u8, text: &mut String) -> io::Result<Weathered> {
        let (shift, seed) = (&self.content.levels[self.level].id, self.seed);
        let file = format!("{shift}-{seed}-{stretch}.jsonl");
        let path = self.options.log_dir.as_ref().map(|folder| folder.join(file));
        let mut log = path.map(|path| EventLog::open(&path, false)).transpose()?;
        let began = Instant::now();
        let weathered =
            storm.play(|entries| log.as_mut().map_or(Ok(()), |log| log.write(entries)))?;

        let Weathered { outcome, seconds, violations, digest, mishaps, .. } = &weathered;
        let replay = (!weathered.held()).then(|| self.replay(stretch));
        if self.options.json {
            let line = json!({
                "shift": shift, "seed": seed, "stretch": stretch, "outcome": outcome.name(),
                "seconds": sim::round(*seconds), "wall_seconds": sim::round(began.elapsed().as_secs_f32()),
                "violations": violations, "digest": digest, "mishaps": mishaps, "replay": replay,
            });
            *text += &format!("{line}\n");
        } else if stretch == 0 || replay.is_some() {
            let part = if stretch == 0 { String::new() } else { format!(", stretch {stretch}") };
            *text +=
                &format!("{shift}, seed {seed}{part}: {} after {seconds:.0} s.\n", outcome.name());
            text.extend(violations.iter().map(|violation| format!("  Failed {violation}\n")));
            text.extend(replay.map(|command| format!("  Replay it: {command}\n")));
        }
        Ok(weathered)
    }

    fn replay(&self, stretch: u8) -> String {
        let shift = quoted(&self.content.levels[self.level].id);
        let which = if stretch == 0 { "--stretches" } else { "--stretch" };
        let pack = self.pack.map(|pack| format!(" --content {}", quoted(&pack.to_string_lossy())));
        let (seed, pack) = (self.seed, pack.unwrap_or_default());
        format!("oddshift-cli storm {shift} --seeds {seed} {which} {stretch}{pack}")
    }
}

/// As one word for a shell.
fn quoted(text: &str) -> String {
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || "_-./".contains(c));
    if is_plain { text.into() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
