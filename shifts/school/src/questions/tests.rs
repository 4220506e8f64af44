//! Every generated question is put to the solver, which shares none of the generator's working.

use std::{collections::BTreeSet, sync::LazyLock};

use oddshift_kit::{
    content::{Pack, Problems},
    dice::dice,
};

use super::*;
use crate::solver::{Seen, solve};

static CONTENT: LazyLock<Content> = LazyLock::new(|| with_pack("").unwrap());

fn with_pack(text: &str) -> Result<Content, Problems> {
    Content::load(
        &[crate::content(), Pack::of_one_file("own.toml", text.to_owned())],
        crate::MECHANICS,
    )
}

fn ask(content: &Content, family: &Family, seed: u64) -> Question {
    family
        .ask(&mut dice(seed, "test"), content)
        .unwrap_or_else(|| panic!("{} on seed {seed}", family.id))
}

fn seen(question: &Question) -> Seen<'_> {
    let tiles = question.tiles.iter().map(String::as_str).collect();
    Seen { board: &question.board, note: &question.note, stands: question.signs.len(), tiles }
}

fn assert_sound(content: &Content, question: &Question) {
    let right: Vec<_> = solve(content, &seen(question)).into_iter().collect();
    assert!(right.len() == 1 && right[0] == question.answer.tiles, "{right:?} for {question:#?}");

    let choices: Vec<_> = question.mistakes.iter().chain([&question.answer]).collect();
    let texts: BTreeSet<_> = choices.iter().map(|choice| &choice.text).collect();
    assert!(texts.len() == choices.len() && texts.len() >= 4, "{question:#?}");
    // So the solver has tried, and refused, each wrong choice.
    let on_the_tray =
        |choice: &&Arrangement| choice.tiles.iter().all(|tile| question.tiles.contains(tile));
    assert!(choices.iter().all(on_the_tray) && question.tiles.len() <= MOST_TILES, "{question:#?}");

    let shown = [&question.board, &question.note, &question.text, &question.working];
    for text in shown.into_iter().chain(&question.signs).chain(&question.tiles).chain(texts) {
        let typed_minus = text
            .split('-')
            .skip(1)
            .any(|after| after.starts_with(|next: char| !next.is_alphabetic()));
        let unfilled = text.is_empty() || text.contains('{') || text.contains("school_");
        assert!(!typed_minus && !unfilled && !text.contains("+ −"), "{text}");
    }
}

fn on_ten_thousand_seeds(subject: Subject) {
    for (seed, family) in (0..10_000).zip(subject.families().iter().cycle()) {
        assert_sound(&CONTENT, &ask(&CONTENT, family, seed));
    }
}

#[test]
fn maths_has_exactly_one_right_choice() {
    on_ten_thousand_seeds(Subject::Maths);
}

#[test]
fn science_has_exactly_one_right_choice() {
    on_ten_thousand_seeds(Subject::Science);
}

#[test]
fn english_has_exactly_one_right_choice() {
    on_ten_thousand_seeds(Subject::English);
}

#[test]
fn history_has_exactly_one_right_choice() {
    on_ten_thousand_seeds(Subject::History);
}

#[test]
fn the_answer_turns_on_both_halves() {
    for family in Family::all() {
        let questions: Vec<_> = (0..60).map(|seed| ask(&CONTENT, family, seed)).collect();
        let changes = |mix: for<'a> fn(&'a Question, &'a Question) -> Seen<'a>| {
            let stands = |pair: &&[Question]| {
                solve(&CONTENT, &mix(&pair[0], &pair[1]))
                    .iter()
                    .any(|right| *right == pair[0].answer.tiles)
            };
            questions.len() - 1 - questions.windows(2).filter(stands).count()
        };
        let with_another_board = changes(|own, other| Seen { board: &other.board, ..seen(own) });
        let with_another_note = changes(|own, other| Seen { note: &other.note, ..seen(own) });
        assert!(
            with_another_board.min(with_another_note) >= 15,
            "{}: {with_another_board}, {with_another_note}",
            family.id
        );
    }
}

#[test]
fn where_a_tile_lies_says_nothing_of_whether_it_is_right() {
    for family in Family::all() {
        let (mut found, mut by_chance) = ([0.0; MOST_TILES], [0.0f64; MOST_TILES]);
        for Question { tiles, answer, .. } in (0..500).map(|seed| ask(&CONTENT, family, seed)) {
            let share = tiles.iter().filter(|tile| **tile == answer.tiles[0]).count() as f64
                / tiles.len() as f64;
            for (place, tile) in tiles.iter().enumerate() {
                found[place] += f64::from(*tile == answer.tiles[0]);
                by_chance[place] += share;
            }
        }
        let is_chance =
            |(found, expected): (&f64, &f64)| (found - expected).abs() <= 4.0 * expected.sqrt();
        assert!(
            found.iter().zip(&by_chance).all(is_chance),
            "{}: {found:?}, not {by_chance:?}",
            family.id
        );
    }
}

#[test]
fn each_subject_has_a_thousand_distinct_questions() {
    for subject in Subject::ALL {
        let texts: BTreeSet<_> =
            worksheet(&CONTENT, subject, 1).take(1000).map(|exercise| exercise.text).collect();
        assert_eq!(texts.len(), 1000, "{subject:?}");
    }
}

#[test]
fn every_built_in_row_is_used() {
    use crate::textbook::*;
    fn assert_kept<'a, R: Row<'a>>(book: Textbook<'a>) {
        assert_eq!(book.rows::<R>().len(), book.0.list(R::LIST).len(), "{}", R::LIST);
    }
    let book = Textbook(&CONTENT);
    [
        assert_kept::<Element>,
        assert_kept::<Adjective>,
        assert_kept::<Meaning>,
        assert_kept::<Gap>,
        assert_kept::<Event>,
        assert_kept::<Capital>,
    ]
    .iter()
    .for_each(|check| check(book));
}

#[test]
fn a_bad_row_is_reported_at_its_line() {
    for (list, good, bad, cause) in [
        ("reactions", r#"["H2 + O2", "H2O"]"#, r#"["Pb", "Au"]"#, "cannot be balanced"),
        ("reactions", r#"["H2 + O2", "H2O"]"#, r#"["H2 + o2", "H2O"]"#, "`o2` is not a formula"),
        (
            "events",
            r#"["A", 1], ["B", 2], ["C", 3], ["D", 4]"#,
            r#"["E", "soon"]"#,
            "`soon` is no year",
        ),
        ("events", r#"["A", 1], ["B", 2], ["C", 3], ["D", 4]"#, r#"["E"]"#, "[event, year]"),
        (
            "capitals",
            r#"["A", "B", "C"], ["D", "E", "F"]"#,
            r#"["G", "H", "h"]"#,
            "both right and wrong",
        ),
        (
            "gaps",
            r#"["___", "a", "b", "c"], ["___!", "d", "e", "f"]"#,
            r#"["None", "a", "b", "c"]"#,
            "one gap",
        ),
    ] {
        let problems = with_pack(&format!("[list.school_{list}]\nrows = [\n{good},\n{bad},\n]"))
            .unwrap_err()
            .to_string();
        assert!(problems.contains("own.toml:4:") && problems.contains(cause), "{problems}");
    }
}

#[test]
fn a_floor_plan_that_lacks_a_stand_is_reported() {
    let rooms = include_str!("../../content/rooms.toml").replace("english_stand_3", "spare");
    let problems = with_pack(&rooms).unwrap_err().to_string();
    assert!(problems.contains("needs the id `english_stand_3`"), "{problems}");
}

#[test]
fn a_teachers_lists_with_repeats_still_give_one_right_choice() {
    let content = with_pack(
        r#"
        list.school_events.rows = [["A", -3], ["a", 700], ["B", 4], ["Twin of B", 4], ["C", 150], ["D", 320], ["E", 1999]]
        list.school_capitals.rows = [["X", "P", "Q"], ["X", "Q", "R"], ["Y", "P", "S"], ["Z", "T", "U"]]
        list.school_meanings.rows = [["big", "large", "small"], ["huge", "large", "tiny"], ["wet", "damp", "dry"], ["hot", "warm", "cold"]]
        list.school_adjectives.rows = [["a", "k", 1], ["a", "l", 9], ["b", "k", 1], ["c", "m", 2], ["d", "n", 3], ["e", "o", 4]]
        list.school_gaps.rows = [["I ___.", "a", "b", "m"], ["I ___.", "b", "a", "m"], ["We ___.", "b", "c", "m"], ["Go ___.", "d", "e", "m"]]
        "#,
    )
    .unwrap();
    for family in [Subject::English, Subject::History].into_iter().flat_map(Subject::families) {
        (0..200).for_each(|seed| assert_sound(&content, &ask(&content, family, seed)));
    }
}

#[test]
fn a_worksheet_from_short_lists_repeats_only_once_it_has_asked_everything() {
    let content = with_pack(
        r#"
        list.school_adjectives.rows = [["a", "k", 1], ["b", "k", 1], ["c", "k", 1], ["d", "k", 1]]
        list.school_names.rows = [["Al"], ["Al"]]
        list.school_meanings.rows = [["a", "b", "c"], ["a", "b", "c"], ["a", "b", "c"]]
        list.school_gaps.rows = [["1 ___", "a", "b", "m"], ["2 ___", "c", "d", "m"], ["3 ___", "e", "f", "m"]]
        "#,
    )
    .unwrap();
    let texts: Vec<_> =
        worksheet(&content, Subject::English, 1).take(12).map(|exercise| exercise.text).collect();
    for round in [&texts[..6], &texts[6..]] {
        assert_eq!(round.iter().collect::<BTreeSet<_>>().len(), 6, "{texts:?}");
    }
}
