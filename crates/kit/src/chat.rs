//! Text chat: what a line may hold, and how often one may be sent. Both ends apply these rules.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::{
    Content,
    clock::{Tick, seconds, ticks},
    offer::Refusal,
    player::Player,
};

/// The longest line, in Unicode characters, once it has been made [`plain`].
pub const MAX_CHARS: usize = 500;
/// A player may send so many lines within any [`WINDOW`].
pub const MOST_LINES: usize = 5;
/// The span over which a player's lines are counted.
pub const WINDOW: Tick = ticks(5.0);
/// The lines that are kept, and that a late joiner is sent.
pub const HISTORY: usize = 50;

/// Something typed to the whole crew, as the host passed it on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    /// The speaker's name and seat, which outlast their stay.
    pub by: String,
    /// The speaker's [`Player::seat`], which picks the colour of their name.
    pub seat: u8,
    /// It is [`plain`], and holds 1 to [`MAX_CHARS`] characters.
    pub text: String,
    /// When it reached the host, by the host's clock.
    pub said: Tick,
}

/// Why a line is not sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Unsaid {
    /// Nothing is left of it once it is [`plain`].
    Empty,
    /// It has more than [`MAX_CHARS`] characters.
    TooLong,
    /// Its speaker has already sent [`MOST_LINES`] within the [`WINDOW`].
    TooFast,
}

impl From<Unsaid> for Refusal {
    fn from(why: Unsaid) -> Self {
        Self::Chat(why)
    }
}

impl Unsaid {
    /// A sentence for the speaker, which gives the limit.
    pub fn words(self, content: &Content) -> String {
        let key = match self {
            Self::Empty => "chat_empty",
            Self::TooLong => "chat_too_long",
            Self::TooFast => "chat_too_fast",
        };
        let [chars, lines] = [MAX_CHARS, MOST_LINES].map(|most| most.to_string());
        let seconds = seconds(WINDOW).round().to_string();
        content.say(key, &[("characters", &chars), ("lines", &lines), ("seconds", &seconds)])
    }
}

/// `text` on one line, with nothing that steers a terminal or turns the direction of what follows.
/// The joiners that some scripts and emoji need are kept.
pub fn plain(text: &str) -> String {
    let steers = |c: char| {
        c.is_control()
            || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let breaks = |c| matches!(c, '\t' | '\n' | '\u{2028}' | '\u{2029}');
    let line: String = text.replace(breaks, " ").chars().filter(|c| !steers(*c)).collect();
    line.trim().into()
}

/// When a player's last few lines were sent.
#[derive(Default)]
pub(crate) struct Allowance(VecDeque<Tick>);

impl Allowance {
    /// What is said, if `text` may be. A refused line costs nothing.
    pub fn spend(&mut self, text: &str, now: Tick, window: Tick) -> Result<String, Unsaid> {
        let text = plain(text);
        self.0.retain(|sent| now - sent < window);
        match text.chars().count() {
            0 => Err(Unsaid::Empty),
            count if count > MAX_CHARS => Err(Unsaid::TooLong),
            _ if self.0.len() >= MOST_LINES => Err(Unsaid::TooFast),
            _ => {
                self.0.push_back(now);
                Ok(text)
            }
        }
    }
}

/// The latest lines, oldest first.
#[derive(Default)]
pub(crate) struct History(pub VecDeque<Line>);

impl History {
    pub fn add(&mut self, line: Line) {
        self.0.push_back(line);
        if self.0.len() > HISTORY {
            self.0.pop_front();
        }
    }
}

impl Line {
    pub(crate) fn new(player: &Player, text: String, said: Tick) -> Self {
        Self { by: plain(&player.name), seat: player.seat, text, said }
    }

    /// A client does not take its host's word that a line is plain.
    pub(crate) fn made_plain(self) -> Self {
        let cut = |text: &str| plain(text).chars().take(MAX_CHARS).collect();
        Self { by: cut(&self.by), text: cut(&self.text), ..self }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn writing_in_any_script_is_kept_and_what_steers_is_not() {
        for kept in
            ["熱が高い", "می\u{200c}روم", "שלום", "नमस्ते", "👩\u{200d}🔧", "<b>{name}</b> %s \\n"]
        {
            assert_eq!(plain(kept), kept);
        }
        assert_eq!(plain("\x1b[2Jup\r\nthere\u{202e}\u{9b}\x07\0"), "[2Jup there");
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn plain_text_has_no_control_character_and_stays_as_it_is(letters: Vec<char>) {
            let text = plain(&String::from_iter(letters));
            prop_assert!(!text.contains(char::is_control));
            prop_assert_eq!(plain(&text), text);
        }
    }
}
