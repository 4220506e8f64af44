//! Picks the givens out of a question's text, by the `[words]` that it was written with.

use oddshift_kit::Content;

use super::{arithmetic::number, each};

#[derive(Default)]
pub struct Givens<'a>(Vec<(String, &'a str)>);

impl<'a> Givens<'a> {
    /// None unless the two halves are of this form.
    pub fn of_question(
        content: &Content,
        form: &str,
        board: &'a str,
        note: &'a str,
    ) -> Option<Self> {
        let mut givens = Self::of(content, &format!("school_{form}_board"), board)?;
        givens.0.extend(Self::of(content, &format!("school_{form}_note"), note)?.0);
        Some(givens)
    }

    /// Undoes [`Content::say`].
    pub fn of(content: &Content, key: &str, text: &'a str) -> Option<Self> {
        Self::matching(&content.say(key, &[]), text)
    }

    fn matching(template: &str, text: &'a str) -> Option<Self> {
        let Some((before, rest)) = template.split_once('{') else {
            return (template == text).then(Self::default);
        };
        let (text, (name, rest)) = (text.strip_prefix(before)?, rest.split_once('}')?);
        let line = text.lines().next()?;
        line.char_indices().find_map(|(start, last)| {
            let (value, after) = text.split_at(start + last.len_utf8());
            let mut givens = Self::matching(rest, after)?;
            givens.0.push((name.into(), value));
            Some(givens)
        })
    }

    pub fn texts<const N: usize>(&self, names: [&str; N]) -> Option<[&'a str; N]> {
        each(names, |name| Some(self.0.iter().find(|(own, _)| own == name)?.1))
    }

    pub fn numbers<const N: usize>(&self, names: [&str; N]) -> Option<[f64; N]> {
        each(self.texts(names)?, number)
    }
}
