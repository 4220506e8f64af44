//! Oddshift without a window. It needs no display, graphics or sound library.

mod bench;
mod bots;
mod case;
mod console;
mod drive;
mod narration;
mod nearby;
mod serve;
mod sim;
mod worksheet;

use std::{
    io::{self, BufRead, Write},
    path::PathBuf,
    process::ExitCode,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
};

use clap::{Parser, Subcommand};
use oddshift_game::{UnknownShift, load_content};

#[derive(Parser)]
#[command(version, about)]
struct Arguments {
    /// A folder of TOML files to lay over the built-in content
    #[arg(long, global = true, value_name = "DIR")]
    content: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run a dedicated host, and print its ticket
    Serve(serve::Options),
    /// Join a host with bots
    Bot(bots::Options),
    /// Join a host as one player, steered by JSON lines
    Drive(drive::Options),
    /// List the lobbies on this network
    Nearby(nearby::Options),
    /// Have bots play whole shifts, faster than real time
    Sim(sim::Options),
    /// Print the mystery's generated cases
    Case(case::Options),
    /// Print the school's questions, with an answer key
    Worksheet(worksheet::Options),
    /// Time the host
    Bench(bench::Options),
    /// Check content with the game's own loader
    Check {
        /// The pack to check [default: --content, or else the built-in content]
        #[arg(value_name = "DIR", conflicts_with = "content")]
        pack: Option<PathBuf>,
    },
}

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        // Whoever was reading has seen enough.
        Err(error)
            if error
                .downcast_ref()
                .is_some_and(|error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("{error}");
            ExitCode::from(if error.is::<UnknownShift>() { 2 } else { 1 })
        }
    }
}

/// Whether the check or the run passed.
fn run(Arguments { content, command }: Arguments) -> anyhow::Result<bool> {
    let load = || load_content(content.as_deref());
    match command {
        Command::Serve(options) => serve::run(load()?, &options).map(|()| true),
        Command::Bot(options) => bots::run(&load()?, &options).map(|()| true),
        Command::Drive(options) => drive::run(load()?, &options).map(|()| true),
        Command::Nearby(options) => nearby::run(&options).map(|()| true),
        Command::Sim(options) => sim::run(&load()?, &options),
        Command::Case(options) => case::run(&*load()?, &options).map(|()| true),
        Command::Worksheet(options) => worksheet::run(&*load()?, &options).map(|()| true),
        Command::Bench(options) => bench::run(&options).map(|()| true),
        Command::Check { pack } => Ok(check(pack.or(content))?),
    }
}

fn check(pack: Option<PathBuf>) -> io::Result<bool> {
    let loaded = load_content(pack.as_deref());
    match &loaded {
        Ok(content) => {
            let (levels, items, models) =
                (content.levels.len(), content.items.len(), content.models.len());
            writeln!(
                io::stdout(),
                "No problems in {levels} levels, {items} items and {models} models."
            )?;
        }
        Err(problems) => writeln!(io::stdout(), "{problems}")?,
    }
    Ok(loaded.is_ok())
}

/// Says whether SIGINT or SIGTERM has come, so that a loop can end cleanly.
fn watch_for_stop() -> anyhow::Result<impl Fn() -> bool> {
    let asked = Arc::new(AtomicBool::new(false));
    let ask = asked.clone();
    ctrlc::set_handler(move || ask.store(true, Ordering::Relaxed))?;
    Ok(move || asked.load(Ordering::Relaxed))
}

/// The lines of standard input as they come, without waiting for them.
fn input_lines() -> mpsc::Receiver<String> {
    let (sender, lines) = mpsc::sync_channel(0);
    std::thread::spawn(move || {
        let mut raw = io::stdin().lock().split(b'\n').map_while(Result::ok);
        raw.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).into_owned()))
    });
    lines
}

/// A number of seconds, or of milliseconds, as a flag gives it.
fn not_negative(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|number| (0.0..=1e7).contains(number))
        .ok_or("expected a number from 0 to 10000000")
}
