//! Opens the window.

use std::panic;

use anyhow::anyhow;
use bevy::{
    log::{Level, LogPlugin},
    prelude::*,
};
use bevy_gilrs::GilrsPlugin;
use oddshift_kit::panics::contained;

/// Their warnings are of nothing that a player can mend.
const QUIET: &str = "winit=error,wgpu=error,naga=error,bevy_render=error,iroh=off,gilrs=error";

/// An app with the engine in it, or one line on why this machine cannot show one.
pub fn open() -> anyhow::Result<App> {
    let window = Window { title: "Oddshift".into(), name: Some("oddshift".into()), ..default() };
    let engine = oddshift_kit_view::engine()
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(LogPlugin { level: Level::WARN, filter: QUIET.into(), ..default() });

    // Bevy's only way to say that there is no display or no GPU is to panic.
    let mut app = App::new();
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let built = contained(|| _ = app.add_plugins(engine));
    panic::set_hook(hook);
    built.map_err(|words| explain(&words))?;
    app.add_plugins(GilrsPlugin);
    Ok(app)
}

fn explain(panic: &str) -> anyhow::Error {
    if panic.contains("event loop") {
        anyhow!("There is no display to open a window on. Without one, use oddshift-cli.")
    } else {
        anyhow!("Cannot open a window: {}", panic.lines().next().unwrap_or_default())
    }
}
