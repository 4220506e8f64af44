//! `worksheet`, run as a teacher would run it.

use std::{
    collections::BTreeSet,
    fs,
    process::{Command, Output},
};

use serde_json::Value;

fn worksheet(arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_oddshift-cli"))
        .arg("worksheet")
        .args(arguments)
        .output()
        .unwrap()
}

fn printed(arguments: &[&str]) -> String {
    let output = worksheet(arguments);
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn each_subject_prints_distinct_questions_with_the_answer_anywhere_among_four_choices() {
    for (subject, families) in [("maths", 6), ("science", 7), ("english", 4), ("history", 5)] {
        let sheet = printed(&[subject, "--seed", "3", "--count", "400", "--json"]);
        let lines: Vec<Value> =
            sheet.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let distinct = |field| {
            lines.iter().map(|line| line[field].as_str().unwrap()).collect::<BTreeSet<_>>().len()
        };
        assert_eq!((lines.len(), distinct("text"), distinct("family")), (400, 400, families));

        let mut places = [0; 4];
        for line in &lines {
            places[line["choices"]
                .as_array()
                .unwrap()
                .iter()
                .position(|choice| *choice == line["answer"])
                .unwrap()] += 1;
        }
        assert!(places.iter().all(|count| (70..130).contains(count)), "{places:?}");
    }
}

#[test]
fn a_seed_gives_the_same_sheet_and_its_key_names_the_right_letter() {
    let sheet = printed(&["maths", "--seed", "7", "--count", "5"]);
    assert_eq!(sheet, printed(&["maths", "--seed", "7", "--count", "5"]));
    assert_ne!(sheet, printed(&["maths", "--seed", "8", "--count", "5"]));

    let (questions, key) = sheet.split_once("\nAnswers\n").unwrap();
    for (number, line) in
        (1..).zip(printed(&["maths", "--seed", "7", "--count", "5", "--json"]).lines())
    {
        let exercise: Value = serde_json::from_str(line).unwrap();
        let mut choices = ('A'..).zip(exercise["choices"].as_array().unwrap());
        let (letter, answer) = choices.find(|(_, choice)| **choice == exercise["answer"]).unwrap();
        assert!(questions.contains(&format!("{number}. {}", exercise["text"].as_str().unwrap())));
        assert!(
            key.contains(&format!("{number}. {letter}) {}\n", answer.as_str().unwrap())),
            "{key}"
        );
    }
}

#[test]
fn a_teachers_own_list_is_used_and_a_bad_row_is_named() {
    let pack = tempfile::tempdir().unwrap();
    let arguments = ["science", "--count", "7", "--content", pack.path().to_str().unwrap()];
    let write = |row| {
        fs::write(
            pack.path().join("own.toml"),
            format!("[list.school_reactions]\nrows = [\n{row}]"),
        )
        .unwrap()
    };

    write(r#"["K + Br2", "KBr"]"#);
    assert!(printed(&arguments).contains("2K + Br₂ → 2KBr"));

    write(r#"["K + Br2", "KCl"]"#);
    let output = worksheet(&arguments);
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(1)
            && said.contains("own.toml:3:1")
            && said.contains("balanced"),
        "{said}"
    );
}

#[test]
fn an_unknown_subject_or_too_long_a_sheet_is_wrong_usage() {
    for (arguments, hint) in
        [(&["latin"][..], "history"), (&["maths", "--count", "10001"], "10000")]
    {
        let output = worksheet(arguments);
        assert!(
            output.status.code() == Some(2)
                && String::from_utf8_lossy(&output.stderr).contains(hint),
            "{output:?}"
        );
    }
}
