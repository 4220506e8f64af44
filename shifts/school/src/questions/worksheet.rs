//! Questions on paper: each with four choices.

use std::collections::{BTreeSet, VecDeque};

use oddshift_kit::{Content, dice::dice};
use rand::seq::SliceRandom;
use serde::Serialize;

use super::{Question, Subject};

const WRONG_CHOICES: usize = 3;
/// A family has run dry when this many of its questions in a row have been asked before.
const REPEATS: usize = 400;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Exercise {
    pub family: String,
    pub text: String,
    pub choices: Vec<String>,
    /// The text of the right choice.
    pub answer: String,
    pub working: String,
}

/// A subject's families in turn, without end. No question comes twice until every family has run
/// dry. It is empty if the subject's lists are too poor for any question.
pub fn worksheet(content: &Content, subject: Subject, seed: u64) -> impl Iterator<Item = Exercise> {
    let mut dice = dice(seed, subject.id());
    let (mut turns, mut asked) = (VecDeque::new(), BTreeSet::new());
    std::iter::from_fn(move || {
        loop {
            let Some(family) = turns.pop_front() else {
                let able = subject
                    .families()
                    .iter()
                    .filter(|family| family.ask(&mut dice, content).is_some());
                turns = able.collect();
                turns.make_contiguous().shuffle(&mut dice);
                asked.clear();
                turns.front()?;
                continue;
            };
            let mut questions = (0..REPEATS).map_while(|_| family.ask(&mut dice, content));
            if let Some(question) = questions.find(|question| asked.insert(question.text.clone())) {
                turns.push_back(family);
                let Question { family, text, answer, mistakes, working, .. } = question;
                let wrong = mistakes.into_iter().take(WRONG_CHOICES).map(|mistake| mistake.text);
                let mut choices: Vec<_> = wrong.chain([answer.text.clone()]).collect();
                choices.shuffle(&mut dice);
                return Some(Exercise { family, text, choices, answer: answer.text, working });
            }
        }
    })
}
