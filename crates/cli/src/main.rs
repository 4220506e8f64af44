//! Oddshift without a window. It needs no display, graphics or sound library.

mod balance;
mod bench;
mod bots;
mod case;
mod catalogue;
mod check;
mod console;
mod drive;
mod fetching;
mod in_order;
mod map;
mod narration;
mod nearby;
mod new;
mod serve;
mod sim;
mod soak;
mod storm;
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

use clap::{CommandFactory, Parser, Subcommand};
use oddshift_game::{UnknownShift, load_content};
use oddshift_kit::content::{reference, schema};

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
    /// Play shifts through bad links, mashed keys, drops, resumes and hand-overs, checking every tick
    Storm(storm::Options),
    /// See that one host stays the same size through many shifts and many joins
    Soak(soak::Options),
    /// Print the mystery's generated cases
    Case(case::Options),
    /// Print the school's questions, with an answer key
    Worksheet(worksheet::Options),
    /// Measure traffic, smoothness and the host's time, over a simulated link
    Bench(bench::Options),
    /// Check content with the game's own loader
    Check {
        /// The pack to check [default: --content, or else the built-in content]
        #[arg(value_name = "DIR", conflicts_with = "content")]
        pack: Option<PathBuf>,
    },
    /// Write a small pack to start from
    New {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// The id of its shift, which also begins each of its names
        #[arg(long, default_value = new::STARTER, value_parser = new::valid_id)]
        id: String,
    },
    /// List the built-in colours, items, lists, models, NPCs and things, for a pack to borrow
    Catalogue {
        /// Print how this one is written
        name: Option<String>,
    },
    /// Draw a level's floor plan
    Map(map::Options),
    /// Print the JSON Schema of a content file, for an editor
    Schema {
        /// Print the reference page instead, as Markdown
        #[arg(long)]
        reference: bool,
    },
    /// Print a script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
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
        Command::Serve(options) => serve::run(load()?, content.as_deref(), &options).map(|()| true),
        Command::Bot(options) => bots::run(&load()?, &options).map(|()| true),
        Command::Drive(options) => drive::run(load()?, &options).map(|()| true),
        Command::Nearby(options) => nearby::run(&options).map(|()| true),
        Command::Sim(options) => sim::run(&load()?, &options),
        Command::Storm(options) => storm::run(&load()?, content.as_deref(), &options),
        Command::Soak(options) => soak::run(&load()?, &options),
        Command::Case(options) => case::run(&*load()?, &options).map(|()| true),
        Command::Worksheet(options) => worksheet::run(&*load()?, &options).map(|()| true),
        Command::Bench(options) => bench::run(&load()?, &options).map(|()| true),
        Command::Check { pack } => Ok(check::run(pack.or(content).as_deref())?),
        Command::New { folder, id } => new::run(&folder, &id).map(|()| true),
        Command::Catalogue { name: None } => print(catalogue::list(&*load_content(None)?)?),
        Command::Catalogue { name: Some(name) } => {
            print(catalogue::show(&*load_content(None)?, &name)?)
        }
        Command::Map(options) => map::run(&*load()?, &options).map(|()| true),
        Command::Schema { reference: false } => print(format!("{:#}\n", schema())),
        Command::Schema { reference: true } => print(reference()),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "oddshift-cli", &mut script);
            print(script)
        }
    }
}

fn print(text: impl AsRef<[u8]>) -> anyhow::Result<bool> {
    Ok(io::stdout().write_all(text.as_ref()).map(|()| true)?)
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
