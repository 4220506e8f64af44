//! Marks English by looking each word up.

use super::{Reader, each, words};
use crate::textbook::{Adjective, Gap, Meaning, Tense, Verb};

pub const READERS: &[(&str, Reader)] = &[
    ("adjectives", |givens, book| {
        let (given, mut known) = (givens.texts(["a", "b", "c", "d"])?, book.rows::<Adjective>());
        known.retain(|adjective| given.contains(&adjective.word));
        words(move |tiles: [&str; 4]| {
            let places =
                each(tiles, |tile| Some(known.iter().find(|own| own.word == tile)?.place))?;
            Some(places.is_sorted_by(|before, after| before < after))
        })
    }),
    // It turns the tiles back into the active sentence.
    ("passive", |givens, book| {
        let active = givens.texts(["doer", "past", "other", "tense"])?;
        let (verbs, tenses) = (book.rows::<Verb>(), book.rows::<Tense>());
        words(move |[subject, helper, participle, agent]| {
            let tense = tenses.iter().find(|tense| tense.helper == helper)?;
            let mut verbs = verbs.iter().filter(|verb| verb.participle == participle);
            Some(verbs.any(|verb| [agent, verb.past, subject, tense.name] == active))
        })
    }),
    ("analogy", |givens, book| {
        let ([word, model, partner], meanings) =
            (givens.texts(["word", "model", "partner"])?, book.rows::<Meaning>());
        let relation = move |word: &str, to: &str| {
            let meaning = meanings.iter().find(|meaning| meaning.word == word)?;
            [meaning.synonym, meaning.antonym].iter().position(|own| *own == to)
        };
        words(move |[tile]| Some(relation(word, tile)? == relation(model, partner)?))
    }),
    ("gaps", |givens, book| {
        let ([first, second], gaps) = (givens.texts(["first", "second"])?, book.rows::<Gap>());
        let fits = move |sentence, word: &str| {
            gaps.iter().any(|gap| gap.sentence == sentence && gap.right == word)
        };
        words(move |[a, b]| Some(fits(first, a) && fits(second, b)))
    }),
];
