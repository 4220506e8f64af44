//! What is so of every case, and that the proof refuses each way of being unfair.

use std::{collections::BTreeSet, sync::LazyLock};

use oddshift_kit::dice::dice;

use super::*;

static CONTENT: LazyLock<Content> =
    LazyLock::new(|| Content::load(&[crate::content()], crate::MECHANICS).unwrap());

fn case(seed: u64, difficulty: Difficulty) -> Case {
    let level = &CONTENT.levels[CONTENT.level("mystery").unwrap()];
    Case::draw(&CONTENT, level, difficulty, &mut dice(seed, DICE))
        .unwrap_or_else(|flaw| panic!("seed {seed} on {difficulty}: {flaw}"))
}

fn some_cases() -> impl Iterator<Item = (Difficulty, Case)> {
    (0..300).flat_map(|seed| Difficulty::ALL.map(|difficulty| (difficulty, case(seed, difficulty))))
}

/// For each suspect, how much of their traits, of their age and of both they share with the rest.
fn typicality(suspects: &[Suspect]) -> [Vec<i32>; 3] {
    let score = |likeness: &dyn Fn(&Suspect, &Suspect) -> i32| -> Vec<i32> {
        suspects.iter().map(|one| suspects.iter().map(|other| likeness(one, other)).sum()).collect()
    };
    let traits = |a: &Suspect, b: &Suspect| {
        a.traits.iter().zip(&b.traits).filter(|(a, b)| a == b).count() as i32
    };
    let age = |a: &Suspect, b: &Suspect| -(a.age - b.age).abs();
    [score(&traits), score(&age), score(&|a, b| 4 * traits(a, b) + age(a, b))]
}

#[test]
fn ten_thousand_cases_are_sound_and_no_roster_points_at_its_culprit() {
    const SEEDS: u64 = 10_000;
    let (mut guessed, mut by_seat, mut by_rank) = ([[0; 2]; 3], [0; SUSPECTS], [0; 3]);
    for case in (1..=SEEDS).map(|seed| case(seed, Difficulty::Normal)) {
        for (scores, guessed) in typicality(&case.suspects).iter().zip(&mut guessed) {
            let (most, least) = (0..SUSPECTS, 0..SUSPECTS);
            let guesses = [most.max_by_key(|i| scores[*i]), least.min_by_key(|i| scores[*i])];
            for (guess, count) in guesses.into_iter().zip(guessed) {
                *count += u64::from(guess == Some(case.culprit));
            }
        }
        by_seat[case.culprit] += 1;
        let finalists =
            suspects_left(&case.suspects, case.clues.iter().filter(|clue| !clue.is_about_age()));
        let age = |suspect: usize| case.suspects[suspect].age;
        by_rank[finalists.iter().filter(|other| age(**other) < age(case.culprit)).count()] += 1;
    }
    println!("most and least typical by traits, age and both: {guessed:?}");
    assert!(guessed.as_flattened().iter().chain(&by_seat).all(|count| count * 100 <= SEEDS * 15));
    // Nor is the youngest, the middle or the oldest of the last three a better guess than another.
    assert!(by_rank.iter().all(|count| count * 100 <= SEEDS * 35), "{by_rank:?}");
}

#[test]
fn a_case_has_its_difficultys_variables_and_six_to_eight_tasks_most_of_them_for_two() {
    let mut kinds = BTreeSet::new();
    for (difficulty, case) in some_cases() {
        let variables = case.clues.iter().filter(|clue| matches!(clue, Clue::Variable { .. }));
        assert_eq!(variables.count(), [3, 4, 6][difficulty as usize]);
        assert!((6..=8).contains(&case.tasks.len()));
        assert!(case.tasks.iter().filter(|task| task.players == 2).count() * 2 > case.tasks.len());
        assert!(case.tasks.iter().filter(|task| task.after.is_empty()).count() >= 3);
        assert!(case.tasks.iter().all(|task| task.gives.len() <= 2));
        assert!(case.tasks.iter().all(|task| task.kind != "safe" || task.after.contains(&0)));
        kinds.extend(case.tasks.into_iter().map(|task| task.kind));
    }
    assert_eq!(kinds.len(), 12);
}

#[test]
fn files_and_notes_read_back_as_what_was_written() {
    let wording = Wording::of(&CONTENT);
    for (_, case) in some_cases() {
        for suspect in &case.suspects {
            assert_eq!(wording.read_file(&wording.file(suspect)).as_ref(), Some(suspect));
        }
        for task in &case.tasks {
            let read = wording.read_note(&wording.note(&case, task), &case.suspects);
            assert!(read.iter().eq(case.given_by(task)), "{read:?}");
        }
    }
}

#[test]
fn the_proof_refuses_each_kind_of_unfair_case() {
    fn add(case: &mut Case, clue: Clue) {
        case.tasks[1].gives.push(case.clues.len());
        case.clues.push(clue);
    }
    let sound = case(7, Difficulty::Normal);
    let finalists =
        suspects_left(&sound.suspects, sound.clues.iter().filter(|clue| !clue.is_about_age()));
    let decoy = *finalists.iter().find(|finalist| **finalist != sound.culprit).unwrap();
    let cleared = (0..SUSPECTS).find(|suspect| !finalists.contains(suspect)).unwrap();
    let spoilt = |spoil: &dyn Fn(&mut Case)| {
        let mut case = sound.clone();
        spoil(&mut case);
        proof::prove(&case).unwrap_err()
    };

    assert_eq!(spoilt(&|case| case.culprit = decoy), Flaw::Unsolvable);
    assert_eq!(spoilt(&|case| case.tasks[0].after = vec![0]), Flaw::Unsolvable);
    assert_eq!(spoilt(&|case| case.tasks[0].players = 1), Flaw::NoPlates);
    assert!(matches!(spoilt(&|case| case.tasks[2].gives.clear()), Flaw::Fruitless(_)));
    assert_eq!(spoilt(&|case| add(case, Clue::Alibi(decoy))), Flaw::AgeNotNeeded);
    assert!(matches!(spoilt(&|case| case.suspects[cleared].age = 500), Flaw::Telltale(_)));
    assert!(matches!(spoilt(&|case| case.suspects[decoy].age = 500), Flaw::VariableNotNeeded(_)));
    let all_in_a_drawer = |case: &mut Case| {
        let gives = (0..case.clues.len()).collect();
        case.tasks.push(Task { players: 1, after: Vec::new(), gives, ..case.tasks[1].clone() });
    };
    assert_eq!(spoilt(&all_in_a_drawer), Flaw::Alone);
}
