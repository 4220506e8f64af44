//! Opens the window, and picks the quality that its GPU can afford.

use std::panic::{self, AssertUnwindSafe};

use anyhow::anyhow;
use bevy::{
    log::{Level, LogPlugin},
    prelude::*,
    window::WindowResolution,
};
use oddshift_kit_view::{Quality, is_software};

use crate::options::{Options, Preset};

/// Their warnings are of nothing that a player can mend.
const QUIET: &str = "winit=error,wgpu=error,naga=error,bevy_render=error,iroh=off";

/// An app with the engine in it, or one line on why this machine cannot show one.
pub fn open(options: &Options) -> anyhow::Result<App> {
    let resolution = options.size.map(WindowResolution::from).unwrap_or_default();
    let window = Window { title: "Oddshift".into(), resolution, ..default() };
    let engine = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(LogPlugin { level: Level::WARN, filter: QUIET.into(), ..default() });

    // Bevy's only way to say that there is no display or no GPU is to panic.
    let mut app = App::new();
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let built = panic::catch_unwind(AssertUnwindSafe(|| _ = app.add_plugins(engine)));
    panic::set_hook(hook);
    if let Err(panic) = built {
        let message = panic.downcast_ref::<String>().map(String::as_str);
        return Err(explain(message.or(panic.downcast_ref().copied()).unwrap_or_default()));
    }

    match options.quality {
        Some(Preset::Low) => app.insert_resource(Quality::Low),
        Some(Preset::Medium) => app.insert_resource(Quality::Medium),
        Some(Preset::High) => app.insert_resource(Quality::High),
        None => app.add_plugins(QualityByAdapter),
    };
    Ok(app)
}

fn explain(panic: &str) -> anyhow::Error {
    if panic.contains("event loop") {
        anyhow!("There is no display to open a window on. Without one, use oddshift-cli.")
    } else {
        anyhow!("Cannot open a window: {}", panic.lines().next().unwrap_or_default())
    }
}

struct QualityByAdapter;

impl Plugin for QualityByAdapter {
    fn build(&self, _: &mut App) {}

    /// The adapter is not known before this.
    fn finish(&self, app: &mut App) {
        let software = is_software(app.world().resource());
        app.insert_resource(if software { Quality::Low } else { Quality::Medium });
    }
}
