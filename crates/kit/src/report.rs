//! The closing report, counted up from a shift's events.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    Content,
    clock::{Tick, seconds},
    journal::{DIRECTOR, Entry, Event},
};

/// Someone could join under one name after another.
const MAX_CREDITED: usize = 256;

/// Sits on the stage from the end of a shift until the next one starts.
#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// The shift's name.
    pub shift: String,
    /// False also while the shift is under way.
    pub won: bool,
    /// A sentence on how it ended.
    pub verdict: String,
    /// Of game time, from its start to its end.
    pub seconds: f32,
    /// How many the director made.
    pub faults: u32,
    /// How many of those were mended.
    pub repairs: u32,
    /// How often a readout's wrong cue was followed.
    pub mistakes: u32,
    /// How many were finished, of those that opened.
    pub objectives_done: u32,
    /// The highest that each named meter got.
    pub peaks: BTreeMap<String, i32>,
    /// By name: all who were there at the end, and any who did something and left.
    pub crew: BTreeMap<String, Record>,
    /// What the shift itself has to tell, such as grades.
    #[serde(default)]
    pub story: Vec<Line>,
    started: Tick,
}

/// One row of a shift's own story.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Line {
    /// The row's heading, such as a subject.
    pub label: String,
    /// What stands beside it, such as a grade.
    pub text: String,
    /// The hash of a photo that shows it.
    pub photo: Option<[u8; 32]>,
}

/// What one player did in a shift.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// The director's faults that they mended.
    pub repairs: u32,
    /// Toggles and holds finished.
    pub jobs: u32,
    /// Their pings and set calls. Chat is not counted.
    pub calls: u32,
    /// How many times they fell.
    pub downed: u32,
    /// NPCs felled.
    #[serde(default)]
    pub felled: u32,
}

impl Report {
    pub(crate) fn count(&mut self, entry: &Entry) {
        match &entry.event {
            Event::Shift { state: "started", .. } => {
                *self = Self { started: entry.tick, ..default() }
            }
            Event::Shift { state, .. } => {
                self.won = *state == "won";
                self.seconds = seconds(entry.tick.saturating_sub(self.started));
            }
            Event::Fault { state: "broken", .. } => self.faults += 1,
            Event::Fault { state: "repaired", by, .. } => {
                self.repairs += 1;
                self.credit(by, |record| record.repairs += 1);
            }
            Event::Hold { state: "completed", by, .. } => {
                self.credit(by, |record| record.jobs += 1)
            }
            Event::Player { state: "downed", by } => self.credit(by, |record| record.downed += 1),
            Event::NpcFell { by, .. } => self.credit(by, |record| record.felled += 1),
            Event::Call { by, .. } => self.credit(by, |record| record.calls += 1),
            Event::Objective { state: "done", .. } => self.objectives_done += 1,
            Event::Readout { state: "mistake", .. } => self.mistakes += 1,
            Event::Meter { name, value } => {
                let peak = self.peaks.entry(name.clone()).or_insert(*value);
                *peak = (*peak).max(*value);
            }
            _ => {}
        }
    }

    fn credit(&mut self, by: &str, change: impl FnOnce(&mut Record)) {
        if by != DIRECTOR && (self.crew.len() < MAX_CREDITED || self.crew.contains_key(by)) {
            change(self.crew.entry(by.into()).or_default());
        }
    }

    /// The figures for the whole crew, each with its label.
    pub fn figures(&self, content: &Content) -> Vec<(String, String)> {
        let (label, whole) = (|key| content.say(key, &[]), self.seconds as u32);
        let mut figures = vec![(label("report_time"), format!("{}:{:02}", whole / 60, whole % 60))];
        figures.extend(self.peaks.iter().map(|(name, peak)| {
            (content.say("report_peak", &[("name", &name.to_lowercase())]), peak.to_string())
        }));
        figures.push((label("report_objectives"), self.objectives_done.to_string()));
        if self.faults > 0 {
            let (done, all) = (self.repairs.to_string(), self.faults.to_string());
            let share = content.say("report_share", &[("done", &done), ("all", &all)]);
            figures.push((label("report_faults"), share));
        }
        figures.push((label("report_mistakes"), self.mistakes.to_string()));
        figures
    }
}
