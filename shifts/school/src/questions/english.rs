//! English: two families of word order, and two of vocabulary.

use oddshift_kit::dice::Dice;
use rand::{
    RngExt,
    seq::{IndexedRandom, SliceRandom},
};

use super::{Draft, Family, MOST_STANDS, draft::draft};
use crate::textbook::{Adjective, Gap, Meaning, Name, Noun, Tense, Textbook, Verb};

pub const FAMILIES: &[Family] = &[
    Family { id: "adjective_order", draw: adjective_order },
    Family { id: "passive_voice", draw: passive_voice },
    Family { id: "analogies", draw: analogy },
    Family { id: "confused_words", draw: confused_words },
];

/// Four adjectives, no two with the same place, so that one order is right.
fn adjective_order(dice: &mut Dice, book: Textbook) -> Option<Draft> {
    let (mut adjectives, Noun(noun)) = (book.rows::<Adjective>(), book.any(dice)?);
    adjectives.shuffle(dice);
    let (mut given, mut spares) = (Vec::<Adjective>::new(), Vec::new());
    for adjective in adjectives {
        if given.len() < MOST_STANDS && given.iter().all(|other| other.place != adjective.place) {
            given.push(adjective);
        } else {
            spares.push(adjective.word);
        }
    }
    let mut ordered: [_; MOST_STANDS] = given.try_into().ok()?;
    let given @ [a, b, c, d] = ordered.map(|adjective| adjective.word);
    ordered.sort_by_key(|adjective| adjective.place);
    let answer @ [first, second, third, last] = ordered.map(|adjective| adjective.word);
    let mut mistakes = [
        given,
        [second, first, third, last],
        [first, third, second, last],
        [first, second, last, third],
        [last, third, second, first],
    ];
    mistakes.shuffle(dice);
    let kinds = ordered.map(|adjective| adjective.kind).join(", ");
    Some(
        draft!("adjectives", noun, a, b, c, d, kinds)
            .arranged(answer, mistakes)
            .with_spares(spares.into_iter().take(3)),
    )
}

/// Either person could do it to the other, so only the sentence says who comes first.
fn passive_voice(dice: &mut Dice, book: Textbook) -> Option<Draft> {
    let [Name(doer), Name(other)] = book.rows().sample_array(dice)?;
    let (verbs, mut tenses) = (book.rows::<Verb>(), book.rows::<Tense>());
    tenses.shuffle(dice);
    let (&Verb { past, participle }, [tense, wrong, rest @ ..]) =
        (verbs.choose(dice)?, &tenses[..])
    else {
        return None;
    };
    let mut mistakes = [
        [doer, tense.helper, participle, other],
        [other, tense.helper, past, doer],
        [other, wrong.helper, participle, doer],
        [other, wrong.helper, past, doer],
        [doer, wrong.helper, participle, other],
    ];
    mistakes.shuffle(dice);
    let draft = draft!("passive", doer, other, past, tense = tense.name);
    let spares = rest.iter().take(2).map(|tense| tense.helper);
    Some(draft.arranged([other, tense.helper, participle, doer], mistakes).with_spares(spares))
}

/// A second pair of words shows whether a synonym or an antonym is wanted.
fn analogy(dice: &mut Dice, book: Textbook) -> Option<Draft> {
    let [asked, model, decoy]: [Meaning; 3] = book.rows().sample_array(dice)?;
    let alike: bool = dice.random();
    let (answer, reversed, partner) = match alike {
        true => (asked.synonym, asked.antonym, model.synonym),
        false => (asked.antonym, asked.synonym, model.antonym),
    };
    let relation = book.0.say(if alike { "school_synonyms" } else { "school_antonyms" }, &[]);
    let draft = draft!("analogy", word = asked.word, model = model.word, partner, relation);
    Some(draft.chosen(answer, [reversed, decoy.synonym, decoy.antonym]))
}

fn confused_words(dice: &mut Dice, book: Textbook) -> Option<Draft> {
    let [a, b]: [Gap; 2] = book.rows().sample_array(dice)?;
    let overlap = [a.right, a.wrong].iter().any(|word| [b.right, b.wrong].contains(word));
    let draft = draft!(
        "gaps",
        first = a.sentence,
        second = b.sentence,
        first_means = a.meaning,
        second_means = b.meaning
    );
    let mistakes = [[a.wrong, b.right], [a.right, b.wrong], [a.wrong, b.wrong]];
    (!overlap).then(|| draft.arranged([a.right, b.right], mistakes))
}
