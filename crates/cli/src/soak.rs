//! `soak`: prints the size of one host as it goes through many shifts, and then many joins.

use std::{
    io::{self, Write},
    sync::Arc,
};

use oddshift_game::soak::{Footprint, Soak, WAVE};
use oddshift_kit::Content;

#[derive(clap::Args)]
pub struct Options {
    /// How many shifts to start and cut short
    #[arg(long, value_name = "N", default_value_t = 200)]
    shifts: usize,
    /// How many players join over loopback and leave
    #[arg(long, value_name = "N", default_value_t = 1000)]
    joins: usize,
}

/// Whether the host stayed the same size.
pub fn run(content: &Arc<Content>, options: &Options) -> anyhow::Result<bool> {
    let mut soak = Soak::open(content.clone())?;
    let after_shifts = measure("Shifts", options.shifts, 1, |_| Ok(soak.play_a_shift()?))?;
    let after_joins = measure("Joins", options.joins, WAVE, |count| Ok(soak.let_in(count)?))?;
    Ok(after_shifts && after_joins)
}

/// Does `all` of something, `most` at a time, and says whether the host grew in the second half.
fn measure(
    what: &str,
    all: usize,
    most: usize,
    mut round: impl FnMut(usize) -> anyhow::Result<Footprint>,
) -> anyhow::Result<bool> {
    let (mut out, mut done, mut sizes) = (io::stdout(), 0, Vec::new());
    writeln!(out, "{what:>6}  Entities  Memory, kB  File handles")?;
    while done < all {
        let count = most.min(all - done);
        let size @ Footprint { entities, kilobytes, handles } = round(count)?;
        done += count;
        if done * 10 / all > (done - count) * 10 / all {
            let [kilobytes, handles] =
                [kilobytes, handles].map(|known| known.map_or("?".into(), |it| it.to_string()));
            writeln!(out, "{done:>6}  {entities:>8}  {kilobytes:>10}  {handles:>12}")?;
        }
        sizes.push(size);
    }
    let growth = Footprint::growth(&sizes);
    let verdict = growth.map_or("Flat.".into(), |what| format!("Not flat: {what} grew."));
    writeln!(out, "{verdict}\n")?;
    Ok(growth.is_none())
}
