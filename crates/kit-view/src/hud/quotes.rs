//! Writings that have been read out. Each stays on screen long enough to work from.

use bevy::prelude::*;
use oddshift_kit::{
    Client, Id,
    call::{Call, Calling},
    clock::Tick,
    stage::Flags,
};

use super::{
    Phase,
    panel::{Panel, Seen},
    style::*,
};

/// Unless the writing changes first. It stays for as long as its thing is held.
const SECONDS: f32 = 90.0;
/// The lines that fit under the objectives. The newest is shown whatever its length.
const MOST_LINES: usize = 9;
const LETTERS_A_LINE: usize = 34;
const WIDTH: f32 = 250.0;

/// Who last read each thing out and when, newest first. A player's next call does not clear it.
#[derive(Resource, Default)]
pub struct ReadOut(Vec<Reading>);

#[derive(Clone, Copy)]
struct Reading {
    thing: Id,
    by: Id,
    when: Tick,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<ReadOut>().add_systems(PostUpdate, listen.in_set(Phase::Note));
}

fn listen(client: Option<Res<Client>>, mut read_out: ResMut<ReadOut>) {
    let Some((scene, _)) = client.as_ref().and_then(|client| client.view()) else {
        return read_out.0.clear();
    };
    for (by, _) in scene.players() {
        if let Some(&Calling(Some((Call::Quote(thing), when)))) = scene.get(by)
            && read_out.0.iter().all(|old| old.thing != thing || old.when < when)
        {
            read_out.0.retain(|old| old.thing != thing);
            read_out.0.push(Reading { thing, by, when });
        }
    }
    read_out.0.retain(|reading| scene.quoted(reading.thing).is_some());
    read_out.0.sort_by_key(|reading| std::cmp::Reverse(reading.when));
}

#[derive(PartialEq)]
pub struct Quotes(Vec<Quote>);

#[derive(PartialEq)]
struct Quote {
    by: String,
    colour: Color,
    thing: String,
    words: String,
}

impl Panel for Quotes {
    fn read(seen: &Seen) -> Option<Self> {
        let (scene, mut lines, mut quotes) = (seen.scene, 0, Vec::new());
        for &Reading { thing, by, when } in &seen.read_out.0 {
            let words = scene.quoted(thing).unwrap_or_default();
            lines += 1 + words
                .lines()
                .map(|line| 1 + line.chars().count() / LETTERS_A_LINE)
                .sum::<usize>();
            let is_fresh =
                seen.seconds_since(when) < SECONDS || scene.flags(thing).has(Flags::HELD);
            if is_fresh && (quotes.is_empty() || lines <= MOST_LINES) {
                quotes.push(Quote {
                    by: scene.name(by).into(),
                    colour: seen.colour_of(by),
                    thing: scene.name(thing).into(),
                    words: words.into(),
                });
            }
        }
        (seen.report.is_none() && !quotes.is_empty()).then_some(Self(quotes))
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        ui.spawn(Node { align_items: AlignItems::Start, ..column(4.0) }).with_children(|ui| {
            for Quote { by, colour, thing, words } in &self.0 {
                let heading = children![
                    icon(Icon::MessageSquareQuote, 13.0, *colour),
                    bold(by, 11.0, *colour),
                    text(say("quote_heading").with("name", thing), 11.0, DIM),
                ];
                ui.spawn((
                    card(Node { border: UiRect::left(px(3)), ..column(2.0) }),
                    BorderColor::all(*colour),
                    children![(row(4.0), heading), (bold(words, 14.0, PAPER), wrapped(WIDTH))],
                ));
            }
        });
    }
}
