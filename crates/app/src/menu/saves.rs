//! The saved games that the title offers to continue.

use std::{path::PathBuf, time::SystemTime};

use bevy::prelude::*;
use oddshift_game::{SavedGame, saves::Save};
use oddshift_kit::{Content, content::Loaded};
use oddshift_kit_view::hud::style::*;
use oddshift_net::Reach;

use super::{
    Aside, Choice,
    pane::{self, Pane},
    widgets::{beside, button},
};
use crate::start::saved_games;

/// The best first.
#[derive(Resource, Default)]
pub struct Offers(pub Vec<Offer>);

#[derive(Clone, PartialEq)]
pub struct Offer {
    pub folder: PathBuf,
    /// The level, its difficulty and the time played.
    pub what: String,
    /// How it was hosted and when, or why it cannot be opened.
    pub detail: Result<String, String>,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Offers>().add_plugins(pane::plugin::<List>);
}

pub fn look(content: Res<Loaded>, mut offers: ResMut<Offers>) {
    offers.0 = saved_games().into_iter().map(|game| Offer::of(game, &content)).collect();
}

impl Offer {
    fn of(SavedGame { folder, save }: SavedGame, content: &Content) -> Self {
        let what =
            save.as_ref().map_or("A save that cannot be opened".into(), |save| what(save, content));
        let saved = folder.metadata().and_then(|folder| folder.modified());
        let detail = save.map(|save| {
            let way = match save.listening.map(|listening| listening.reach) {
                None => "Solo",
                Some(Reach::Direct) => "Hosted",
                Some(Reach::Lan { .. }) => "Hosted on this network",
                Some(Reach::Online { .. }) => "Hosted online",
            };
            saved.map_or(way.into(), |saved| format!("{way}, {}", ago(saved)))
        });
        Self { folder, what, detail }
    }
}

fn what(Save { game, .. }: &Save, content: &Content) -> String {
    let level = content.level(&game.level).map_or(&game.level, |level| &content.levels[level].name);
    let (difficulty, seconds) = (content.say(game.difficulty.name(), &[]), game.seconds as u32);
    format!("{level}, {difficulty}, {}:{:02} played", seconds / 60, seconds % 60)
}

fn ago(then: SystemTime) -> String {
    match then.elapsed().unwrap_or_default().as_secs() / 60 {
        0 => "just now".into(),
        minutes @ ..120 => format!("{minutes} min ago"),
        minutes @ ..2880 => format!("{} hours ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1440),
    }
}

#[derive(Component, PartialEq)]
struct List(Vec<Offer>);

impl Pane for List {
    fn read(world: &World) -> Option<Self> {
        (*world.resource::<Aside>() == Aside::Saves)
            .then(|| Self(world.resource::<Offers>().0.clone()))
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        beside(ui, |card| {
            card.spawn(bold("SAVED GAMES", 11.0, DIM));
            for Offer { folder, what, detail } in &self.0 {
                card.spawn(button(Choice::Continue(folder.clone()), Icon::History, what));
                let detail = match detail {
                    Ok(how) => text(how, 11.0, DIM),
                    Err(why) => text(why, 11.0, RED),
                };
                card.spawn((detail, breakable(), wrapped(470.0)));
            }
        });
    }
}
