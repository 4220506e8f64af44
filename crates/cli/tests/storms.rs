//! `storm` and `soak`, as their users run them.

use std::process::Command;

use serde_json::Value;

/// Whether it succeeded, and what it printed.
fn cli(arguments: &[&str]) -> (bool, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_oddshift-cli")).args(arguments).output().unwrap();
    (output.status.success(), String::from_utf8(output.stdout).unwrap())
}

#[test]
fn a_storm_that_stalls_fails_and_prints_a_command_that_replays_it() {
    let pack = tempfile::tempdir().unwrap();
    let endless = r#"
        shift.endless = { name = "Endless", entrance = "cell", win = "false", minutes = 0.25 }
        room.endless = [{ id = "cell", name = "Cell", at = [0, 0], size = [8, 8] }]"#;
    std::fs::write(pack.path().join("endless.toml"), endless).unwrap();
    let pack = pack.path().to_str().unwrap();
    let storm = ["storm", "endless", "--seeds", "3", "--stretches", "1", "--content", pack];
    let first_run = |arguments: &[&str]| {
        let (held, lines) = cli(&[arguments, &["--json"]].concat());
        assert!(!held);
        serde_json::from_str::<Value>(lines.lines().next().unwrap()).unwrap()
    };

    let (failed, (_, told)) = (first_run(&storm), cli(&storm));
    let replay = failed["replay"].as_str().unwrap();
    assert!(failed["outcome"] == "stalled" && told.contains(replay), "{told}");
    let words: Vec<_> = replay.split(' ').skip(1).map(|word| word.trim_matches('\'')).collect();
    assert_eq!(first_run(&words)["digest"], failed["digest"]);
}

/// So few joins are over before the allocator has settled, so they tell nothing about memory.
#[test]
fn a_host_keeps_no_entity_and_no_file_handle_from_a_few_shifts_and_joins() {
    let (_, told) = cli(&["soak", "--shifts", "12", "--joins", "80"]);
    let verdicts: Vec<_> = told.lines().filter(|line| line.ends_with('.')).collect();
    assert!(matches!(verdicts[..], ["Flat.", "Flat." | "Not flat: memory grew."]), "{told}");
}
