//! Runs jobs on every core, and prints what each has to say in the jobs' own order.

use std::{
    collections::BTreeMap,
    io::{self, Write},
    sync::mpsc,
};

use indicatif::ProgressBar;
use rayon::prelude::*;

/// `work` gives a result for `tally`, and the text to print.
pub fn run<J: Send, T: Send>(
    jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(J) -> io::Result<(T, String)> + Send + Sync,
    mut tally: impl FnMut(T),
) -> io::Result<()> {
    let count = jobs.size_hint().0 as u64;
    let progress = if count > 1 { ProgressBar::new(count) } else { ProgressBar::hidden() };
    let (sender, finished) = mpsc::channel();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let jobs = jobs.zip(0u64..).par_bridge();
            jobs.try_for_each(|(job, place)| sender.send((place, work(job))).ok())
        });
        let (mut early, mut next) = (BTreeMap::new(), 0);
        for (place, result) in finished {
            early.insert(place, result);
            while let Some(result) = early.remove(&next) {
                let (result, text) = result?;
                progress.suspend(|| io::stdout().write_all(text.as_bytes()))?;
                progress.inc(1);
                tally(result);
                next += 1;
            }
        }
        progress.finish_and_clear();
        Ok(())
    })
}
