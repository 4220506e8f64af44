//! The `oddshift` program: a window, its menus, and a player's hands on the controls.

mod backdrop;
mod bulletins;
mod cause;
mod controls;
#[cfg(target_os = "linux")]
mod layout;
mod loudspeaker;
mod menu;
mod options;
mod pad_typing;
mod pause;
mod photos;
mod reloading;
mod session;
mod settings;
mod start;
mod stopwatch;
mod talk;
#[cfg(test)]
mod tests;
mod window;

use std::{process::ExitCode, time::Instant};

use bevy::prelude::*;
use clap::Parser;
use oddshift_game::{PackWatch, load_content};
use oddshift_kit::content::Loaded;

use self::{options::Options, session::Screen, settings::Saved, stopwatch::Stopwatch};

fn main() -> ExitCode {
    let launched = Instant::now();
    match run(Options::parse(), launched) {
        Ok(AppExit::Success) => ExitCode::SUCCESS,
        Ok(AppExit::Error(_)) => ExitCode::FAILURE,
        Err(cause) => {
            eprintln!("{cause}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: Options, launched: Instant) -> anyhow::Result<AppExit> {
    let watch = options.content.as_deref().map(PackWatch::start);
    let content = load_content(options.content.as_deref())?;
    let saved = Saved::open(&options);
    // A session that cannot be had fails here, before a window opens and drivers start to chatter.
    let stay = match options.start(&content)? {
        Some(start) => {
            let mut stay = start.open(&content, &options, &options.name(&content))?;
            stay.await_entry()?;
            Some(stay)
        }
        None => None,
    };

    let mut app = window::open()?;
    if let Some(watch) = watch {
        app.insert_resource(reloading::Reloading::by(watch?));
    }
    if let Some(seconds) = options.seconds {
        app.insert_resource(Stopwatch::new(launched, seconds)).add_plugins(stopwatch::plugin);
    }
    app.insert_resource(Loaded(content))
        .insert_resource(options)
        .add_plugins((plugin, loudspeaker::plugin));
    #[cfg(target_os = "linux")]
    app.add_plugins(layout::plugin);
    if let Some(stay) = stay {
        session::begin(app.world_mut(), stay);
        app.insert_state(Screen::Connecting);
    }
    saved.load(app.world_mut());
    Ok(app.run())
}

/// The whole game. It needs the engine, the content and the options.
fn plugin(app: &mut App) {
    app.add_plugins((
        oddshift_kit_view::plugin,
        settings::plugin,
        session::plugin,
        backdrop::plugin,
        bulletins::plugin,
        controls::plugin,
        pad_typing::plugin,
        pause::plugin,
        talk::plugin,
        menu::plugin,
        photos::plugin,
        reloading::plugin,
    ));
}
