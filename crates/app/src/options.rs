//! The command line.

use std::{io, path::PathBuf, time::Duration};

use bevy::prelude::*;
use clap::{CommandFactory, Parser, ValueEnum, error::ErrorKind};
use oddshift_game::{Home, HostOptions, find_shift};
use oddshift_kit::{
    Content, VERSION,
    phrase::phrase,
    player::{MAX_PLAYERS, valid_name},
};
use serde::{Deserialize, Serialize};

use crate::start::{Start, Way, saved_games};

/// The sides of a window, in pixels, that it can be read at and that every GPU can draw.
const SIDES: std::ops::RangeInclusive<u32> = 160..=8192;

/// A first-person co-op game for one to eight temps. With no arguments, it opens the menu.
#[derive(Parser, Resource, Clone, Debug)]
#[command(version = VERSION)]
pub struct Options {
    /// Play SHIFT with no network; `office` waits in the office
    #[arg(long, value_name = "SHIFT", group = "start")]
    solo: Option<String>,
    /// Host SHIFT for friends, and print their ticket; with no SHIFT, wait in the office
    #[arg(long, value_name = "SHIFT", group = "start")]
    host: Option<Option<String>>,
    /// Join the friend who gave you this ticket
    #[arg(long, value_name = "TICKET", group = "start", conflicts_with = "HostOptions")]
    join: Option<String>,
    /// Go on with the saved game that the menu offers first, under its old ticket
    #[arg(long = "continue", group = "start")]
    #[arg(conflicts_with_all = ["name", "seed", "difficulty", "bots", "bind", "online", "relay", "lan"])]
    resume: bool,
    /// What the crew calls you [default: the name that you last played under]
    #[arg(long, value_parser = valid_name)]
    name: Option<String>,
    /// Open a window of this size in pixels, such as 1280x720, whatever the settings say
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<UVec2>,
    /// What the picture may cost [default: as in the settings]
    #[arg(long)]
    pub quality: Option<Preset>,
    /// Let a bot play your character
    #[arg(long)]
    pub autopilot: bool,
    /// Quit after S seconds of play, and print the frame rate as JSON
    #[arg(long, value_name = "S", value_parser = seconds)]
    pub seconds: Option<Duration>,
    /// A content pack to lay over the built-in content
    #[arg(long, value_name = "DIR")]
    pub content: Option<PathBuf>,
    #[command(flatten, next_help_heading = "Playing solo or hosting")]
    pub hosting: HostOptions,
    /// In place of the usual one.
    #[arg(skip)]
    pub home: Option<Home>,
}

#[derive(ValueEnum, Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Preset {
    /// Low on a software renderer, and otherwise medium
    Auto,
    Low,
    Medium,
    High,
}

impl Options {
    pub fn home(&self) -> io::Result<Home> {
        self.home.clone().map_or_else(Home::find, Ok)
    }

    /// What the flags start, if they skip the menu. Wrong usage ends the program, as it does in clap.
    pub fn start(&self, content: &Content) -> anyhow::Result<Option<Start>> {
        if self.hosting.bots.is_some_and(|bots| usize::from(bots) >= MAX_PLAYERS) {
            let most = MAX_PLAYERS - 1;
            misuse(format!("That many bots leave no seat for you. The most is --bots {most}."));
        }
        let shift = |name: &String| {
            let is_lobby = content.level(name).is_some_and(|level| content.levels[level].is_lobby);
            (!is_lobby).then(|| find_shift(content, name).unwrap_or_else(|cause| misuse(cause)))
        };
        Ok(match (&self.solo, &self.host, &self.join) {
            (Some(name), ..) => Some(Start::Solo { shift: shift(name) }),
            (_, Some(name), _) => Some(Start::Host {
                shift: name.as_ref().and_then(shift),
                bind: self.hosting.bind,
                way: Way::AsFlagged,
            }),
            (.., Some(ticket)) => Some(Start::Join(ticket.parse()?)),
            _ if self.resume => {
                let game = saved_games(self).into_iter().next();
                Some(Start::Continue(game.ok_or(phrase("save_none"))?.folder))
            }
            _ => None,
        })
    }

    /// With no flag and no earlier game, a new one is made up on each call.
    pub fn name(&self, content: &Content) -> String {
        let last = || self.home().ok()?.last_name();
        self.name.clone().or_else(last).unwrap_or_else(|| temp_name(content))
    }

    /// Whether a script, and not a person, is waiting on this run.
    pub fn is_unattended(&self) -> bool {
        let skips_menu =
            self.solo.is_some() || self.host.is_some() || self.join.is_some() || self.resume;
        skips_menu && (self.autopilot || self.seconds.is_some())
    }
}

fn misuse(cause: impl std::fmt::Display) -> ! {
    Options::command().error(ErrorKind::InvalidValue, cause).exit()
}

fn temp_name(content: &Content) -> String {
    content.say("title_temp", &[("number", &rand::random_range(10..100).to_string())])
}

pub fn size(text: &str) -> Result<UVec2, String> {
    let side = |text: &str| text.parse().ok().filter(|side| SIDES.contains(side));
    (text.split_once(['x', 'X']))
        .and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)))
        .ok_or(format!("write it like 1280x720, each side {} to {}", SIDES.start(), SIDES.end()))
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    (text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()))
        .filter(|span| !span.is_zero())
        .ok_or("give a number of seconds above 0")
}
