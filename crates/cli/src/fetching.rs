//! A progress bar for the host's pack, while a joiner is sent it.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use oddshift_kit::client::Fetched;

#[derive(Default)]
pub struct Meter(Option<ProgressBar>);

impl Meter {
    pub fn show(&mut self, fetched: Option<Fetched>) {
        match fetched {
            Some(Fetched { arrived, size }) => {
                self.0.get_or_insert_with(|| bar(size)).set_position(arrived as u64);
            }
            None => self.0 = None,
        }
    }
}

fn bar(size: usize) -> ProgressBar {
    eprintln!("Getting the host's pack.");
    let style = ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes}");
    ProgressBar::new(size as u64)
        .with_style(style.expect("the template is sound"))
        .with_finish(ProgressFinish::AndClear)
}
