//! `check`: loads content as the game does, and reports every problem and all that would spoil play.

use std::{
    io::{self, Write},
    path::Path,
};

use oddshift_game::load_content;
use oddshift_kit::content::Problems;

/// Whether there was nothing to report.
pub fn run(pack: Option<&Path>) -> io::Result<bool> {
    let problems = match load_content(pack) {
        Ok(content) if content.spoilers.is_empty() => {
            let (levels, items, models) =
                (content.levels.len(), content.items.len(), content.models.len());
            writeln!(
                io::stdout(),
                "No problems in {levels} levels, {items} items and {models} models."
            )?;
            return Ok(true);
        }
        Ok(content) => Problems(content.spoilers.clone()),
        Err(problems) => problems,
    };
    writeln!(io::stdout(), "{problems}").map(|()| false)
}
