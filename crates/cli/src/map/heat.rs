//! Where players spent their time, and where they went down, from event logs.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
};

use anyhow::{Context, anyhow, ensure};
use serde::Deserialize;

#[derive(Default)]
pub struct Heat {
    /// How often someone stood in each square metre.
    pub cells: BTreeMap<[i32; 2], u32>,
    pub downs: Vec<[f32; 2]>,
}

#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
enum Line {
    Shift {
        shift: String,
    },
    Position {
        by: String,
        at: [f32; 2],
    },
    Player {
        by: String,
        state: String,
    },
    #[serde(other)]
    Other,
}

impl Heat {
    /// From what a log, or a folder of logs, has of this `shift`.
    pub fn read(path: &Path, shift: &str) -> anyhow::Result<Self> {
        let mut heat = Self::default();
        for log in logs(path)
            .map_err(|error| anyhow!("Cannot read {}: {}.", path.display(), error.kind()))?
        {
            heat.add(&log, shift)
                .map_err(|error| anyhow!("Cannot read {}: {error:#}.", log.display()))?;
        }
        ensure!(
            !heat.cells.is_empty(),
            "{} has no log of the shift `{shift}`. Make some with: sim {shift} --log-dir DIR",
            path.display()
        );
        Ok(heat)
    }

    fn add(&mut self, log: &Path, wanted: &str) -> anyhow::Result<()> {
        let (mut is_wanted, mut last) = (false, BTreeMap::new());
        for (line, number) in BufReader::new(File::open(log)?).lines().zip(1..) {
            let line = line?;
            let text = line.trim_start_matches('\u{feff}').trim();
            if text.is_empty() {
                continue;
            }
            match serde_json::from_str(text)
                .with_context(|| format!("line {number} is not an event"))?
            {
                Line::Shift { shift } => is_wanted = shift == wanted,
                Line::Position { by, at } if is_wanted => {
                    *self.cells.entry(at.map(|metres| metres.floor() as i32)).or_default() += 1;
                    last.insert(by, at);
                }
                Line::Player { by, state } if is_wanted && state == "downed" => {
                    self.downs.extend(last.get(&by))
                }
                _ => {}
            }
        }
        Ok(())
    }
}

fn logs(path: &Path) -> std::io::Result<Vec<PathBuf>> {
    if !path.metadata()?.is_dir() {
        return Ok(vec![path.into()]);
    }
    let mut all =
        fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    all.retain(|path| path.extension().is_some_and(|end| end == "jsonl"));
    all.sort();
    Ok(all)
}
