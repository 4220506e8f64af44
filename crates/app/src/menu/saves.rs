//! The saved games that the title offers to continue.

use std::{path::PathBuf, time::SystemTime};

use bevy::prelude::*;
use oddshift_game::{SavedGame, saves::Save};
use oddshift_kit::{Content, content::Loaded};
use oddshift_kit_view::hud::style::*;
use oddshift_net::Reach;

use super::{
    Aside, Choice,
    focus::Foremost,
    pane::{self, Pane},
    widgets::{ASIDE_WIDTH, beside, button, list},
};
use crate::{backdrop, options::Options, session::Screen, start::saved_games};

/// The best first.
#[derive(Resource, Default)]
pub struct Offers(pub Vec<Offer>);

#[derive(Clone, PartialEq)]
pub struct Offer {
    pub folder: PathBuf,
    /// The level, its difficulty and the time played.
    pub what: Words,
    /// How it was hosted and when, or why it cannot be opened.
    pub detail: Result<Words, Words>,
}

pub fn plugin(app: &mut App) {
    // The game that has just been left is offered only once its lobby has let go of the save.
    app.init_resource::<Offers>()
        .add_plugins(pane::plugin::<List>)
        .add_systems(OnEnter(Screen::Title), look.after(backdrop::open));
}

fn look(content: Res<Loaded>, options: Res<Options>, mut offers: ResMut<Offers>) {
    offers.0 = saved_games(&options).into_iter().map(|game| Offer::of(game, &content)).collect();
}

impl Offer {
    fn of(SavedGame { folder, save }: SavedGame, content: &Content) -> Self {
        let what = save.as_ref().map_or(say("saves_unopened"), |save| what(save, content));
        let saved = folder.metadata().and_then(|folder| folder.modified());
        let detail = save.map(|save| {
            let way = match save.listening.map(|listening| listening.reach) {
                None => say("saves_solo"),
                Some(Reach::Direct) => say("saves_hosted"),
                Some(Reach::Lan { .. }) => say("saves_hosted_nearby"),
                Some(Reach::Online { .. }) => say("saves_hosted_online"),
            };
            saved.map_or(way.clone(), |saved| {
                say("saves_when").with("way", way).with("ago", ago(saved))
            })
        });
        Self { folder, what, detail: detail.map_err(Words::of) }
    }
}

fn what(Save { game, .. }: &Save, content: &Content) -> Words {
    let level = content.level(&game.level).map_or(&game.level, |level| &content.levels[level].name);
    let time = format!("{}:{:02}", game.seconds as u32 / 60, game.seconds as u32 % 60);
    let what = say("saves_what").with("level", level).with("time", time);
    what.with("difficulty", say(game.difficulty.name()))
}

fn ago(then: SystemTime) -> Words {
    match then.elapsed().unwrap_or_default().as_secs() / 60 {
        0 => say("ago_now"),
        minutes @ ..120 => say("ago_minutes").with_number("count", minutes),
        minutes @ ..2880 => say("ago_hours").with_number("count", minutes / 60),
        minutes => say("ago_days").with_number("count", minutes / 1440),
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
        beside(ui, say("saves_heading"), |card| {
            list(card, "saves", |list| {
                for (index, Offer { folder, what, detail }) in self.0.iter().enumerate() {
                    list.spawn(button(
                        Choice::Continue(folder.clone()),
                        Icon::History,
                        what.clone(),
                    ))
                    .insert_if(Foremost, || index == 0);
                    let detail = match detail {
                        Ok(how) => text(how, 11.0, DIM),
                        Err(why) => text(why, 11.0, RED),
                    };
                    let under = Node {
                        flex_shrink: 0.0,
                        margin: UiRect::bottom(px(6)),
                        ..wrapped(ASIDE_WIDTH - 12.0)
                    };
                    list.spawn((detail, breakable(), under));
                }
            });
        });
    }
}
