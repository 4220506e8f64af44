//! The commands that need no lobby: `check`, `case` and `sim`.

use oddshift_mystery::case::Formula;

use super::*;

#[test]
fn check_names_the_file_line_and_column_and_fails() {
    let pack = tempfile::tempdir().unwrap();
    let file = pack.path().join("my items.toml");
    fs::write(&file, "[item.mop]\nname = \"Mop\"\nmodel = \"crowbar\"\nweight = 2\n").unwrap();
    let output = cli(&["check", &pack.path().display().to_string()]).output().unwrap();
    assert!(
        String::from_utf8_lossy(&output.stdout)
            .starts_with(&format!("{}:4:1: unknown key `weight`", file.display()))
    );
    assert_eq!(output.status.code(), Some(1));
    assert!(cli(&["check"]).output().unwrap().status.success());
}

#[test]
fn case_prints_a_line_for_each_seed_whose_clues_leave_just_the_culprit() {
    let output = cli(&["case", "--seeds", "7..9", "--json"]).output().unwrap();
    let cases: Vec<Value> =
        output.stdout.lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect();
    assert!(output.status.success());
    assert_eq!(cases.iter().map(|case| &case["seed"]).collect::<Vec<_>>(), [7, 8, 9]);

    for case in &cases {
        let list = |key: &str| case[key].as_array().unwrap().iter();
        let values = serde_json::from_value(case["variables"].clone()).unwrap();
        let ages = Formula::read(case["formula"].as_str().unwrap()).unwrap().ages(&values);
        let fits = |suspect: &Value, clue: &Value| match clue["trait"].as_str() {
            Some(name) if clue["is"].is_string() => suspect["traits"][name] == clue["is"],
            Some(name) => suspect["traits"][name] != clue["is_not"],
            None => clue["suspect"] != suspect["id"],
        };
        let left = list("suspects")
            .filter(|suspect| list("clues").all(|clue| fits(suspect, clue)))
            .filter(|suspect| ages.iter().any(|age| suspect["age"] == *age));
        assert_eq!(left.map(|suspect| &suspect["id"]).collect::<Vec<_>>(), [&case["culprit"]]);
        assert!(list("clues").all(|clue| {
            list("tasks").any(|task| task["gives"].as_array().unwrap().contains(&clue["id"]))
        }));
    }
    let text = cli(&["case", "--seeds", "7", "--difficulty", "hard"]).output().unwrap().stdout;
    let text = String::from_utf8(text).unwrap();
    assert!(text.starts_with("Seed 7: ") && text.contains("    f = "), "{text}");
}

#[test]
fn sim_prints_a_line_for_each_seed_in_order_and_writes_its_log() {
    let folder = tempfile::tempdir().unwrap();
    let logs = folder.path().join("logs");
    let arguments = [
        "sim",
        "reactor",
        "--seeds",
        "3..4",
        "--crew",
        "2",
        "--idle",
        "--json",
        "--log-dir",
        &logs.display().to_string(),
    ];
    let output = cli(&arguments).output().unwrap();
    let lines: Vec<Value> =
        output.stdout.lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect();

    assert!(output.status.success());
    assert_eq!(lines.iter().map(|line| &line["seed"]).collect::<Vec<_>>(), [3, 4]);
    assert!(lines.iter().all(|line| line["outcome"] == "lost" && line["violations"] == json!([])));
    assert!(
        fs::read_to_string(logs.join("4.jsonl"))
            .unwrap()
            .contains(r#""event":"shift","state":"lost""#)
    );
    assert_fails_in_one_line(&["sim", "moon"], 2, "no shift `moon`");
}
