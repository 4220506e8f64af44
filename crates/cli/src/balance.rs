//! What many simulated shifts come to: wins, lengths, and what lost the rest.

use std::{collections::BTreeMap, fmt};

use oddshift_game::sim::Played;

#[derive(Default)]
pub struct Balance {
    /// Each way that a shift ended, the won ones first.
    endings: BTreeMap<(bool, String), Ending>,
}

#[derive(Default)]
struct Ending {
    seconds: Vec<f32>,
    downs: u32,
}

impl Balance {
    pub fn add(&mut self, played: &Played) {
        let how = match &played.report {
            Some(report) if report.won => (false, "Won".into()),
            Some(report) => (true, format!("Lost: {}", report.verdict)),
            None => (true, "Stalled: no end by twice its length".into()),
        };
        let ending = self.endings.entry(how).or_default();
        ending.seconds.insert(
            ending.seconds.partition_point(|seconds| *seconds < played.shift_seconds),
            played.shift_seconds,
        );
        ending.downs += played
            .report
            .iter()
            .flat_map(|report| report.crew.values())
            .map(|record| record.downed)
            .sum::<u32>();
    }
}

impl fmt::Display for Balance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = |won: bool| {
            self.endings
                .iter()
                .filter(|((lost, _), _)| *lost != won)
                .map(|(_, ending)| ending.seconds.len())
                .sum::<usize>()
        };
        let (won, all) = (count(true), count(true) + count(false));
        writeln!(f, "\nShifts  Share  Shortest  Median  Longest  Downs  Ending")?;
        for ((_, how), Ending { seconds, downs }) in &self.endings {
            let shifts = seconds.len();
            let [shortest, median, longest] = [0, shifts / 2, shifts - 1]
                .map(|at| format!("{}:{:02}", seconds[at] as u32 / 60, seconds[at] as u32 % 60));
            let (share, downs) =
                (100.0 * shifts as f32 / all as f32, *downs as f32 / shifts as f32);
            writeln!(
                f,
                "{shifts:>6} {share:>5.0}% {shortest:>9} {median:>7} {longest:>8} {downs:>6.1}  {how}"
            )?;
        }
        writeln!(f, "\nWon {won} of {all}.")
    }
}
