//! Text that is looked up as it is drawn: a line of `[words]`, or the name of the player's key.

use std::{borrow::Cow, fmt};

use bevy::{ecs::system::SystemParam, prelude::*};
use oddshift_kit::{content::Loaded, phrase::Phrase};

use crate::input::{Action, Bindings, Legends, Switch};

/// Beside a `Text`, it keeps that text written.
#[derive(Component, Clone, Debug, PartialEq)]
pub enum Words {
    /// A name, a number, or what content has already said.
    Plain(String),
    /// A key of `[words]`, and what fills its braces.
    Said(Cow<'static, str>, Vec<(&'static str, Words)>),
    /// What works this action, on the device last used.
    Key(Action),
    Switch(Switch),
    Capitals(Box<Words>),
}

pub fn say(key: impl Into<Cow<'static, str>>) -> Words {
    Words::Said(key.into(), Vec::new())
}

impl Words {
    pub fn of(Phrase { key, fill }: Phrase) -> Self {
        fill.into_iter().fold(say(key), |words, (name, value)| words.with(name, value))
    }

    /// Fills `{name}`.
    pub fn with(mut self, name: &'static str, value: impl Into<Self>) -> Self {
        if let Self::Said(_, fill) = &mut self {
            fill.push((name, value.into()));
        }
        self
    }

    pub fn with_number(self, name: &'static str, value: impl fmt::Display) -> Self {
        self.with(name, value.to_string())
    }

    pub fn in_capitals(self) -> Self {
        Self::Capitals(Box::new(self))
    }
}

impl<T: Into<String>> From<T> for Words {
    fn from(text: T) -> Self {
        Self::Plain(text.into())
    }
}

impl From<&Words> for Words {
    fn from(words: &Words) -> Self {
        words.clone()
    }
}

/// All that is needed to spell [`Words`] out.
#[derive(SystemParam)]
pub struct Speller<'w> {
    content: Res<'w, Loaded>,
    bindings: Res<'w, Bindings>,
    legends: Res<'w, Legends>,
}

impl Speller<'_> {
    pub fn spell(&self, words: &Words) -> String {
        match words {
            Words::Plain(text) => text.clone(),
            Words::Said(key, fill) => {
                let values: Vec<_> = fill.iter().map(|(_, value)| self.spell(value)).collect();
                let fill = fill.iter().zip(&values).map(|((name, _), value)| (*name, &**value));
                self.content.say(key, &fill.collect::<Vec<_>>())
            }
            Words::Key(action) => match self.bindings.foremost(*action, self.legends.device) {
                Some(switch) => self.spell(&Words::Switch(switch)),
                None if *action == Action::Wheel => {
                    self.spell(&say("switch_held").with("key", Words::Key(Action::Ping)))
                }
                None => self.spell(&say("switch_none")),
            },
            Words::Switch(switch) => self.legends.name(*switch, &self.content),
            Words::Capitals(words) => self.spell(words).to_uppercase(),
        }
    }
}

pub(super) fn write(speller: Speller, mut texts: Query<(Ref<Words>, &mut Text)>) {
    let spelling_changed = speller.content.is_changed()
        || speller.bindings.is_changed()
        || speller.legends.is_changed();
    for (words, mut text) in &mut texts {
        if words.is_changed() || spelling_changed {
            text.set_if_neq(Text(speller.spell(&words)));
        }
    }
}
