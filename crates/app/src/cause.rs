//! Tells the player what has gone wrong, in their own words.

use std::io;

use bevy::prelude::*;
use oddshift_game::{OpenError, saves::SaveError};
use oddshift_kit::{link::Ending, phrase::Phrase};
use oddshift_kit_view::hud::style::Words;
use oddshift_net::BadTicket;

use crate::{bulletins::News, session::Screen};

/// What the menu has to tell: why the last choice failed, or the last stay ended.
#[derive(Resource, Default)]
pub struct Causes(pub Vec<Words>);

/// On the terminal, and in the menu or else on the HUD.
pub fn tell(world: &mut World, error: &anyhow::Error) {
    eprintln!("{error}");
    let screen = **world.resource::<State<Screen>>();
    match world.get_resource_mut::<News>().filter(|_| screen != Screen::Menu) {
        Some(mut news) => news.add_trouble(words(error)),
        None => world.resource_mut::<Causes>().0.push(words(error)),
    }
}

pub fn words(error: &anyhow::Error) -> Words {
    phrase_of(error).map_or_else(|| error.to_string().into(), Words::of)
}

fn phrase_of(error: &anyhow::Error) -> Option<Phrase> {
    let of_file = |error: &io::Error| error.get_ref()?.downcast_ref().cloned();
    let of_opening = |error: &OpenError| match error {
        OpenError::Save(error) => Some(error.phrase()),
        OpenError::Resume(phrase) => Some(phrase.clone()),
        OpenError::Listen(error) => Some(error.phrase()),
        OpenError::File(error) => of_file(error),
    };
    (error.downcast_ref().cloned())
        .or_else(|| error.downcast_ref().map(Ending::phrase))
        .or_else(|| error.downcast_ref().map(BadTicket::phrase))
        .or_else(|| error.downcast_ref().map(SaveError::phrase))
        .or_else(|| error.downcast_ref().and_then(of_opening))
        .or_else(|| error.downcast_ref().and_then(of_file))
}
