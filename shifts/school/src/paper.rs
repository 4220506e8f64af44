//! A test: which question is up, and what a right or a wrong answer leads to. It needs no engine.

use std::collections::VecDeque;

use oddshift_kit::{Content, dice::Dice};
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use crate::questions::{Family, Question};

#[derive(Debug, Serialize, Deserialize)]
pub struct Paper {
    /// How many right answers pass it.
    pub wanted: usize,
    pub right: usize,
    /// The families that it has left. The first is being asked.
    families: VecDeque<String>,
    /// That family has been missed once.
    second_try: bool,
}

impl Paper {
    /// It asks `first` in their order, and then `others` in any.
    pub fn new<'a>(
        wanted: usize,
        first: Vec<String>,
        others: impl Iterator<Item = &'a Family>,
        dice: &mut Dice,
    ) -> Self {
        let mut others: Vec<_> =
            others.map(|family| family.id.to_owned()).filter(|id| !first.contains(id)).collect();
        others.shuffle(dice);
        Self {
            wanted,
            right: 0,
            families: first.into_iter().chain(others).collect(),
            second_try: false,
        }
    }

    pub fn is_passed(&self) -> bool {
        self.right >= self.wanted
    }

    /// A family whose lists are too poor gives way to the next, and the last of them to any at all.
    pub fn ask(&mut self, dice: &mut Dice, content: &Content) -> Option<Question> {
        for _ in 0..self.families.len() {
            let family = Family::all().find(|family| self.families[0] == family.id);
            match family.and_then(|family| family.ask(dice, content)) {
                Some(question) => return Some(question),
                None => self.families.rotate_left(1),
            }
        }
        Family::all().find_map(|family| family.ask(dice, content))
    }

    /// A missed family is asked once more, while its working is on the slate. Then another is
    /// tried, so that no crew is held up by one thing that nobody in it can do.
    pub fn mark(&mut self, right: bool) {
        self.right += usize::from(right);
        self.second_try = !right && !self.second_try;
        if !self.second_try && !self.families.is_empty() {
            self.families.rotate_left(1);
        }
    }
}

#[cfg(test)]
mod tests {
    use oddshift_kit::dice::dice;

    use super::*;
    use crate::questions::Subject;

    #[test]
    fn a_family_gets_two_tries_and_each_right_answer_is_of_another() {
        let content = Content::load(&[crate::content()], crate::MECHANICS).unwrap();
        let mut dice = dice(1, "test");
        let mut paper =
            Paper::new(3, vec!["slopes".into()], Subject::Maths.families().iter(), &mut dice);
        let asked = [false, false, false, true, true, true].map(|right| {
            assert!(!paper.is_passed());
            let family = paper.ask(&mut dice, &content).unwrap().family;
            paper.mark(right);
            family
        });
        assert!(paper.is_passed());
        assert!(asked[0] == "slopes" && asked[1] == "slopes" && asked[2] == asked[3], "{asked:?}");
        assert_eq!(asked.iter().collect::<std::collections::BTreeSet<_>>().len(), 4, "{asked:?}");
    }
}
