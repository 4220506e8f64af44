//! Loads a pack again whenever one of its files is saved.

use std::{
    path::Path,
    sync::{Arc, Mutex, mpsc},
    time::Duration,
};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use oddshift_kit::{Content, content::Problems};

use crate::load_content;

/// An editor may empty a file before it writes it, and save several at once.
const SETTLE: Duration = Duration::from_millis(80);
/// What the game and its tools write, perhaps into the pack's folder. No pack is made of these.
const OUTPUTS: [&str; 5] = ["json", "jsonl", "svg", "next", "log"];

type Loading = Result<Arc<Content>, Problems>;

pub struct PackWatch {
    latest: Arc<Mutex<Option<Loading>>>,
    /// Dropping it ends the thread that loads.
    _watcher: RecommendedWatcher,
}

impl PackWatch {
    pub fn start(folder: &Path) -> notify::Result<Self> {
        let (changed, changes) = mpsc::sync_channel(1);
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            // An error may stand for changes that were missed.
            if event.as_ref().map_or(true, may_change_a_pack) {
                _ = changed.try_send(());
            }
        })?;
        watcher.watch(folder, RecursiveMode::Recursive)?;
        let (latest, folder) = (Arc::<Mutex<_>>::default(), folder.to_owned());
        let watch = Self { latest: latest.clone(), _watcher: watcher };
        std::thread::spawn(move || {
            while changes.recv().is_ok() {
                std::thread::sleep(SETTLE);
                _ = changes.try_recv();
                let loading = load_content(Some(&folder));
                if let Ok(mut latest) = latest.lock() {
                    *latest = Some(loading);
                }
            }
        });
        Ok(watch)
    }

    /// The content or its mistakes, if the pack has been saved since this was last asked.
    pub fn take(&self) -> Option<Loading> {
        self.latest.lock().ok()?.take()
    }
}

/// Loading opens every file, so that must not count.
fn may_change_a_pack(event: &Event) -> bool {
    let is_output = |path: &Path| {
        path.extension().is_some_and(|end| OUTPUTS.iter().any(|output| end == *output))
    };
    event.need_rescan() || !event.kind.is_access() && !event.paths.iter().all(|at| is_output(at))
}
