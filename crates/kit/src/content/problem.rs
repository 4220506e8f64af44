//! Mistakes in content, each with its file, line and cause.

use std::{
    cell::{Cell, RefCell},
    collections::{BTreeMap, BTreeSet},
    fmt,
    ops::Range,
    path::Path,
};

use super::{File, defs::Text};

/// One mistake. It displays as `file:line:column: cause`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    /// The [`File::name`], or the path that could not be read.
    pub file: String,
    /// Line and column, both from 1. None when the whole file is at fault.
    pub position: Option<(usize, usize)>,
    /// What is wrong in a designer's words, with a suggestion for a misspelt name.
    pub cause: String,
    /// The line, and under it a mark at the column. Empty when the whole file is at fault.
    pub excerpt: String,
}

/// Every mistake that kept content from loading. It displays each with its excerpt.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", .0.iter().map(|problem| format!("{problem}{}", problem.excerpt)).collect::<Vec<_>>().join("\n"))]
pub struct Problems(pub Vec<Problem>);

impl Problem {
    pub(super) fn about(path: &Path, cause: String) -> Self {
        Self { file: path.display().to_string(), position: None, cause, excerpt: String::new() }
    }
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self(vec![problem])
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.position {
            Some((line, column)) => write!(f, "{}:{line}:{column}: {}", self.file, self.cause),
            None => write!(f, "{}: {}", self.file, self.cause),
        }
    }
}

/// A file, an offset in it, and a cause.
type Note = (usize, usize, String);

/// How many characters of a long line are shown on each side of a problem.
const CONTEXT: usize = 50;

/// Beyond so many, problems are counted and not told.
const MAX_PROBLEMS: usize = 1000;
/// A longer name gets no suggestion, whose cost is the square of its length.
const MAX_SUGGESTED_BYTES: usize = 64;
/// Pairs of names that are compared for suggestions, in one load.
const MAX_COMPARED: usize = 50_000;
/// A few lines can copy a model, a text or a condition many times over.
const MAX_BUILT_BYTES: usize = 256 << 20;

/// Collects problems while content loads. A file is known by its index.
#[derive(Default)]
pub(crate) struct Notes<'a> {
    pub files: Vec<&'a File>,
    /// Names whose definitions were too broken to read. A use of one is not a second mistake.
    pub unreadable: BTreeSet<String>,
    problems: BTreeSet<Note>,
    spoilers: BTreeSet<Note>,
    untold: usize,
    /// About how much has been built.
    built_bytes: usize,
    /// How many pairs of solid things crowd each other, in the levels built so far.
    pub crowded: usize,
    compared: Cell<usize>,
    /// For each file that has a problem, the offsets at which its lines begin.
    line_starts: RefCell<BTreeMap<usize, Vec<usize>>>,
}

impl Notes<'_> {
    pub fn add(&mut self, file: usize, span: Range<usize>, cause: impl Into<String>) {
        let cause = cause.into();
        match cause.is_empty() {
            true => {}
            false if self.is_full() => self.untold += 1,
            false => _ = self.problems.insert((file, span.start, cause)),
        }
    }

    pub fn is_full(&self) -> bool {
        self.problems.len() >= MAX_PROBLEMS
    }

    /// Counts `bytes` that are built from what stands at `span`, and says whether building can go on.
    pub fn afford(&mut self, file: usize, span: Range<usize>, bytes: usize) -> bool {
        let could = !self.is_overgrown();
        self.built_bytes = self.built_bytes.saturating_add(bytes);
        if could && self.is_overgrown() {
            let most = MAX_BUILT_BYTES >> 20;
            self.add(
                file,
                span,
                format!("with every copy made, the content grows past {most} MiB here"),
            );
        }
        !self.is_overgrown()
    }

    pub fn is_overgrown(&self) -> bool {
        self.built_bytes > MAX_BUILT_BYTES
    }

    /// Notes what would spoil play, and does not stop the content from loading.
    pub fn spoil(&mut self, file: usize, span: Range<usize>, cause: String) {
        if self.spoilers.len() < MAX_PROBLEMS {
            self.spoilers.insert((file, span.start, cause));
        }
    }

    pub fn spoiler_count(&self) -> usize {
        self.spoilers.len()
    }

    pub fn count(&self) -> usize {
        self.problems.len() + self.untold
    }

    /// Looks `name` up, and notes a problem if it is not there.
    pub fn find<'m, T>(
        &mut self,
        file: usize,
        name: &Text,
        kind: &str,
        among: &'m BTreeMap<String, T>,
    ) -> Option<&'m T> {
        let found = among.get(name.get_ref());
        if found.is_none() {
            self.add(file, name.span(), self.unknown(kind, name.get_ref(), among.keys()));
        }
        found
    }

    pub fn expect_among(&mut self, file: usize, name: Option<&Text>, kind: &str, known: &[&str]) {
        if let Some(name) = name.filter(|name| !known.contains(&name.get_ref().as_str())) {
            self.add(file, name.span(), self.unknown(kind, name.get_ref(), known));
        }
    }

    /// The cause for a name that means nothing. Empty, so not noted, if it is `unreadable`.
    pub fn unknown(
        &self,
        kind: &str,
        name: &str,
        known: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> String {
        if self.unreadable.contains(name) {
            return String::new();
        }
        let is_afforded = || self.compared.replace(self.compared.get() + 1) < MAX_COMPARED;
        let offer =
            if self.is_full() { String::new() } else { suggestion(name, known, is_afforded) };
        format!("there is no {kind} `{name}`{offer}")
    }

    /// The number of the line that `offset` is on, and what that holds before it and in all.
    fn line_at(&self, file: usize, offset: usize) -> (usize, &str, &str) {
        let (text, mut all) = (&self.files[file].text, self.line_starts.borrow_mut());
        let starts = all.entry(file).or_insert_with(|| {
            std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect()
        });
        let offset = text.floor_char_boundary(offset);
        let line = starts.partition_point(|start| *start <= offset);
        let [before, whole] = [offset, starts.get(line).copied().unwrap_or(text.len())]
            .map(|end| text[starts[line - 1]..end].trim_start_matches('\u{feff}'));
        (line, before, whole.trim_end_matches(['\r', '\n']))
    }

    pub fn line(&self, file: usize, offset: usize) -> usize {
        self.line_at(file, offset).0
    }

    fn locate(&self, (file, offset, cause): &Note) -> Problem {
        let (line, before, text) = self.line_at(*file, *offset);
        let column = before.chars().count() + 1;
        let skipped = (column - 1).saturating_sub(CONTEXT);
        let shown: String = text
            .chars()
            .skip(skipped)
            .take(2 * CONTEXT)
            .map(|c| if c.is_control() { ' ' } else { c })
            .collect();
        let excerpt = format!("\n    {shown}\n    {:>1$}", '^', column - skipped);
        Problem {
            file: self.files[*file].name.clone(),
            position: Some((line, column)),
            cause: cause.clone(),
            excerpt,
        }
    }

    /// The spoilers, or if there is any problem, both.
    pub fn finish(self) -> Result<Vec<Problem>, Problems> {
        let all = self.problems.union(&self.spoilers).map(|note| self.locate(note)).collect();
        if self.problems.is_empty() { Ok(all) } else { Err(Problems(all)) }
    }
}

/// The end of a sentence that offers the known name nearest to a wrong one. Empty if none is near.
/// It stops looking once a comparison is not afforded.
pub(super) fn suggestion(
    name: &str,
    known: impl IntoIterator<Item = impl AsRef<str>>,
    is_afforded: impl Fn() -> bool,
) -> String {
    // Two letters, of four bytes each, are the most that a near name is longer or shorter by.
    let is_alike = |length: usize| {
        length.abs_diff(name.len()) <= 8 && length.max(name.len()) <= MAX_SUGGESTED_BYTES
    };
    let nearest = (known.into_iter().filter(|known| is_alike(known.as_ref().len())))
        .take_while(|_| is_afforded())
        .map(|known| {
            (
                strsim::damerau_levenshtein(&name.to_lowercase(), &known.as_ref().to_lowercase()),
                known,
            )
        })
        .filter(|(distance, _)| *distance <= 2.min(name.len() / 2))
        .min_by_key(|(distance, _)| *distance);
    nearest.map(|(_, near)| format!("; did you mean `{}`?", near.as_ref())).unwrap_or_default()
}
