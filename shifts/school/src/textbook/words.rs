//! The rows of the lists for English.

use super::{GAP, Row, cells, integer, keys, tiles, word};

#[derive(Clone, Copy)]
pub struct Adjective<'a> {
    pub word: &'a str,
    /// Such as "size".
    pub kind: &'a str,
    /// A lower one stands further from the noun.
    pub place: i32,
}

impl<'a> Row<'a> for Adjective<'a> {
    const LIST: &'static str = "school_adjectives";

    fn read(row: &'a [String]) -> Result<Self, String> {
        let [adjective, kind, place] = cells(row, ["adjective", "kind", "place"])?;
        Ok(Self { word: word(adjective)?, kind, place: integer(place, "place", 1..=99)? })
    }

    fn keys(&self) -> Vec<String> {
        keys(&[self.word])
    }
}

/// Something that any of the adjectives could describe.
pub struct Noun<'a>(pub &'a str);

impl<'a> Row<'a> for Noun<'a> {
    const LIST: &'static str = "school_nouns";

    fn read(row: &'a [String]) -> Result<Self, String> {
        word(cells(row, ["noun"])?[0]).map(Self)
    }

    fn keys(&self) -> Vec<String> {
        keys(&[self.0])
    }
}

#[derive(Clone, Copy)]
pub struct Name<'a>(pub &'a str);

impl<'a> Row<'a> for Name<'a> {
    const LIST: &'static str = "school_names";

    fn read(row: &'a [String]) -> Result<Self, String> {
        word(cells(row, ["name"])?[0]).map(Self)
    }

    fn keys(&self) -> Vec<String> {
        keys(&[self.0])
    }
}

pub struct Verb<'a> {
    pub past: &'a str,
    pub participle: &'a str,
}

impl<'a> Row<'a> for Verb<'a> {
    const LIST: &'static str = "school_verbs";

    fn read(row: &'a [String]) -> Result<Self, String> {
        let [past, participle] = cells(row, ["simple past", "past participle"])?;
        Ok(Self { past: word(past)?, participle: word(participle)? })
    }

    fn keys(&self) -> Vec<String> {
        keys(&[self.past])
    }
}

pub struct Tense<'a> {
    pub name: &'a str,
    /// What stands before the participle in its passive.
    pub helper: &'a str,
}

impl<'a> Row<'a> for Tense<'a> {
    const LIST: &'static str = "school_tenses";

    fn read(row: &'a [String]) -> Result<Self, String> {
        let [name, helper] = cells(row, ["tense", "helping verb"])?;
        tiles(&[helper]).map(|()| Self { name, helper })
    }

    fn keys(&self) -> Vec<String> {
        keys(&[self.name, self.helper])
    }
}

#[derive(Clone, Copy)]
pub struct Meaning<'a> {
    pub word: &'a str,
    pub synonym: &'a str,
    pub antonym: &'a str,
}

impl<'a> Row<'a> for Meaning<'a> {
    const LIST: &'static str = "school_meanings";

    fn read(row: &'a [String]) -> Result<Self, String> {
        let words @ [first, synonym, antonym] = cells(row, ["word", "synonym", "antonym"])?;
        tiles(&words)?;
        Ok(Self { word: word(first)?, synonym: word(synonym)?, antonym: word(antonym)? })
    }

    fn keys(&self) -> Vec<String> {
        keys(&[self.word, self.synonym, self.antonym])
    }
}

/// A sentence with a word missing, and the word that is often written in its place.
#[derive(Clone, Copy)]
pub struct Gap<'a> {
    pub sentence: &'a str,
    pub right: &'a str,
    pub wrong: &'a str,
    /// Of the right word.
    pub meaning: &'a str,
}

impl<'a> Row<'a> for Gap<'a> {
    const LIST: &'static str = "school_gaps";

    fn read(row: &'a [String]) -> Result<Self, String> {
        let [sentence, right, wrong, meaning] =
            cells(row, ["sentence", "right word", "wrong word", "meaning"])?;
        if sentence.matches(GAP).count() != 1 {
            return Err(format!("the sentence needs one gap, written {GAP}"));
        }
        tiles(&[right, wrong]).map(|()| Self { sentence, right, wrong, meaning })
    }

    fn keys(&self) -> Vec<String> {
        keys(&[self.sentence])
    }
}
