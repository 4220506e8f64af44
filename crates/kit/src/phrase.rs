//! What has gone wrong, as a line of `[words]` that is not yet in any language.

use std::{collections::BTreeMap, fmt, sync::LazyLock};

use crate::{Content, content::fill_in};

/// Its `Display` is the built-in line, for where no content is loaded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Phrase {
    /// The line's name in `[words]`.
    pub key: &'static str,
    /// Each `{name}` in that line, and the text that replaces it.
    pub fill: Vec<(&'static str, String)>,
}

static BUILT_IN: LazyLock<BTreeMap<String, String>> = LazyLock::new(|| {
    let file: Result<BTreeMap<String, _>, _> =
        toml::from_str(include_str!("../content/trouble_words.toml"));
    file.ok().and_then(|mut file| file.remove("words")).unwrap_or_default()
});

/// `key` is one of `trouble_words.toml`.
pub fn phrase(key: &'static str) -> Phrase {
    Phrase { key, fill: Vec::new() }
}

impl Phrase {
    /// Fills `{name}`.
    pub fn with(mut self, name: &'static str, value: impl fmt::Display) -> Self {
        self.fill.push((name, value.to_string()));
        self
    }

    /// In the words of this content, which a pack may have replaced.
    pub fn said_by(&self, content: &Content) -> String {
        content.say(self.key, &self.pairs())
    }

    fn pairs(&self) -> Vec<(&str, &str)> {
        self.fill.iter().map(|(name, value)| (*name, value.as_str())).collect()
    }
}

impl fmt::Display for Phrase {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let template = BUILT_IN.get(self.key).map_or(self.key, String::as_str);
        out.write_str(&fill_in(template, &self.pairs()))
    }
}

impl std::error::Error for Phrase {}
