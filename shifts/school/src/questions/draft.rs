//! The figures of a question, and how they are put into its words.

use oddshift_kit::{Content, dice::Dice};
use rand::seq::SliceRandom;

use super::{
    Arrangement, MOST_TILES, Question,
    notation::{Chalk, is_tidy},
};

const LEAST_MISTAKES: usize = 3;
/// The names by which words refer to the tiles on the stands.
const STANDS: [&str; super::MOST_STANDS] = ["1", "2", "3", "4"];

/// A [`Draft`] of a form, with the values that its words name: `draft!("slope", x, y = 2 * x)`.
macro_rules! draft {
    ($form:expr, $($name:ident $(= $value:expr)?),+ $(,)?) => {
        $crate::questions::Draft::new($form, vec![$((
            stringify!($name),
            $crate::questions::notation::Chalk::chalk(&draft!(@ $name $($value)?)),
        )),+])
    };
    (@ $name:ident) => { $name };
    (@ $name:ident $value:expr) => { $value };
}
pub(super) use draft;

pub struct Draft {
    /// Its words are `school_FORM_board`, `_note`, `_signs`, `_sheet`, `_answer` and `_working`.
    form: &'static str,
    values: Vec<(&'static str, String)>,
    answer: Vec<String>,
    mistakes: Vec<Vec<String>>,
    spares: Vec<String>,
}

fn chalked(tiles: impl IntoIterator<Item: Chalk>) -> Vec<String> {
    tiles.into_iter().map(|tile| tile.chalk()).collect()
}

impl Draft {
    pub fn new(form: &'static str, values: Vec<(&'static str, String)>) -> Self {
        Self { form, values, answer: Vec::new(), mistakes: Vec::new(), spares: Vec::new() }
    }

    /// The right tiles, and wrong ones, likeliest first. One that happens to be right is left out.
    pub fn arranged<A: IntoIterator<Item: Chalk>>(
        self,
        answer: A,
        mistakes: impl IntoIterator<Item = A>,
    ) -> Self {
        Self {
            answer: chalked(answer),
            mistakes: mistakes.into_iter().map(chalked).collect(),
            ..self
        }
    }

    /// The same, for a single stand.
    pub fn chosen<T: Chalk>(self, answer: T, mistakes: impl IntoIterator<Item = T>) -> Self {
        self.arranged([answer], mistakes.into_iter().map(|mistake| [mistake]))
    }

    /// The same, for a quantity. A mistake that would stand out by its sign or its decimals is left out.
    pub fn measured(self, answer: f64, mistakes: impl IntoIterator<Item = f64>) -> Self {
        self.chosen(
            answer,
            mistakes.into_iter().filter(|mistake| *mistake > 0.0 && is_tidy(*mistake)),
        )
    }

    /// Tiles that belong to no arrangement, so that the tray does not say which are needed.
    pub fn with_spares(self, spares: impl IntoIterator<Item: Chalk>) -> Self {
        Self { spares: chalked(spares), ..self }
    }

    /// None if too few of its mistakes are distinct and fit on the tray.
    pub fn finish(self, family: &str, dice: &mut Dice, content: &Content) -> Option<Question> {
        let (mut tiles, mut mistakes) = (self.answer.clone(), Vec::new());
        for mistake in self.mistakes.iter().filter(|mistake| **mistake != self.answer) {
            let more = with_enough_for(&tiles, mistake);
            if more.len() <= MOST_TILES && !mistakes.contains(&mistake) {
                tiles = more;
                mistakes.push(mistake);
            }
        }
        if mistakes.len() < LEAST_MISTAKES {
            return None;
        }
        tiles = with_enough_for(&tiles, &self.spares);
        tiles.truncate(MOST_TILES);
        tiles.shuffle(dice);

        let say = |part, tiles: &[String]| self.say(content, part, tiles);
        let written =
            |tiles: &Vec<String>| Arrangement { tiles: tiles.clone(), text: say("answer", tiles) };
        let signs = say("signs", &[]);
        let signs = signs.split('|').chain(std::iter::repeat("")).take(self.answer.len());
        Some(Question {
            family: family.into(),
            board: say("board", &[]),
            note: say("note", &[]),
            text: say("sheet", &[]),
            signs: signs.map(String::from).collect(),
            tiles,
            answer: written(&self.answer),
            mistakes: mistakes.into_iter().map(written).collect(),
            working: say("working", &self.answer),
        })
    }

    fn say(&self, content: &Content, part: &str, tiles: &[String]) -> String {
        let all = tiles.join(", ");
        let values = (self.values.iter().map(|(name, value)| (*name, value.as_str())))
            .chain(STANDS.into_iter().zip(tiles.iter().map(String::as_str)))
            .chain([("all", all.as_str())]);
        content.say(&format!("school_{}_{part}", self.form), &values.collect::<Vec<_>>())
    }
}

/// `tiles`, and those that they lack to make up `wanted`.
fn with_enough_for(tiles: &[String], wanted: &[String]) -> Vec<String> {
    let count = |among: &[String], tile| among.iter().filter(|other| *other == tile).count();
    let mut tiles = tiles.to_vec();
    for tile in wanted {
        if count(&tiles, tile) < count(wanted, tile) {
            tiles.push(tile.clone());
        }
    }
    tiles
}
