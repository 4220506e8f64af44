//! A designer's commands, run as a designer runs them.

use std::{fs, path::Path, process::Command};

/// Its exit status, and all that it printed.
fn run(folder: &Path, line: &[&str]) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_oddshift-cli"));
    let output =
        command.args(line).current_dir(folder).env("ODDSHIFT_HOME", folder).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

#[test]
fn a_new_pack_passes_its_check_is_won_by_bots_and_maps_where_they_went() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &[&str]| run(folder.path(), line);
    assert_eq!(run(&["new", "café pack"]).0, 0);
    assert_eq!(run(&["check", "café pack"]).0, 0);

    let with_pack = |line: &str| {
        run(&["--content", "café pack"].into_iter().chain(line.split(' ')).collect::<Vec<_>>())
    };
    let (status, table) = with_pack("sim cellar --seeds 1..2 --crew 2 --log-dir logs");
    assert!(
        status == 0 && table.contains("     2   100%") && table.ends_with("Won 2 of 2.\n"),
        "{table}"
    );
    assert!(with_pack("sim cellar --seeds 1..2 --crew 1").1.contains("Lost: The landlord"));

    assert_eq!(with_pack("map cellar -o plan.svg --heat logs"), (0, String::new()));
    let plan = fs::read_to_string(folder.path().join("plan.svg")).unwrap();
    let count = |class: &str| plan.matches(&format!("class=\"{class}\"")).count();
    // Each kind of mark is also in the key.
    assert_eq!(
        [count("room"), count("door"), count("lock"), count("thing"), count("item")],
        [3, 2, 2, 6, 2]
    );
    assert!(count("heat") > 5 && plan.contains("Boiler Room"));
    assert!(
        with_pack("map reactor -o plan.svg --heat logs")
            .1
            .contains("has no log of the shift `reactor`")
    );
}

#[test]
fn the_tutorials_steps_make_a_shift_that_bots_win_and_that_one_player_cannot() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| run(folder.path(), &line.split(' ').collect::<Vec<_>>());
    let edit = |name: &str, change: &dyn Fn(String) -> String| {
        let path = folder.path().join(name);
        fs::write(&path, change(fs::read_to_string(&path).unwrap_or_default())).unwrap();
    };
    run("new .");
    let blocks = include_str!("../../../docs/tutorial.md").split("```toml\n# ").skip(1);
    for (heading, text) in blocks.filter_map(|block| block.split("```").next()?.split_once('\n')) {
        match heading.rsplit_once(' ').unwrap() {
            ("Add to the end of" | "In a new file,", name) => edit(name, &|old| old + "\n" + text),
            ("Change this line of", name) => edit(name, &|old| {
                let key = text.split(' ').next().unwrap();
                let line = old.lines().find(|line| line.starts_with(key)).unwrap();
                old.replacen(line, text.trim(), 1)
            }),
            _ => continue,
        }
        let (status, said) = run("check .");
        // New rooms get their doors in the next step.
        assert_eq!(status != 0, heading.ends_with("rooms.toml"), "after {text}{said}");
    }

    let (_, story) = run("--content . sim cellar --seeds 1 --crew 2 --narrate");
    assert!(story.contains("Drain the sump") && story.contains("won"), "{story}");
    assert!(run("--content . sim cellar --seeds 1..2 --crew 1").1.contains("Won 0 of 2."));
    assert!(run("--content . worksheet history --count 20").1.contains("Magna Carta"));
}

#[test]
fn bots_win_every_example_pack_and_one_alone_does_not() {
    let packs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../packs");
    let names = fs::read_dir(&packs).unwrap().map(|pack| pack.unwrap().file_name());
    let names: Vec<_> = names.map(|name| name.into_string().unwrap()).collect();
    assert!(names.contains(&"cuckoo".into()));
    for name in names {
        assert_eq!(run(&packs, &["check", &name]).0, 0);
        for (crew, seeds, won) in [
            ("2", "1..2", "Won 2 of 2."),
            ("4", "3..4", "Won 2 of 2."),
            ("1", "1..2", "Won 0 of 2."),
        ] {
            let (status, table) =
                run(&packs, &["--content", &name, "sim", &name, "--crew", crew, "--seeds", seeds]);
            assert!(status == 0 && table.contains(won), "{name}, {crew}: {table}");
        }
    }
}

#[test]
fn new_names_its_shift_as_it_is_told() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(run(folder.path(), &["new", ".", "--id", "night bus"]).0, 2);
    run(folder.path(), &["new", ".", "--id", "night_bus"]);
    assert_eq!(run(folder.path(), &["--content", ".", "sim", "night_bus", "--crew", "2"]).0, 0);
    assert!(!fs::read_to_string(folder.path().join("things.toml")).unwrap().contains("cellar"));
}

#[test]
fn new_never_writes_over_a_file() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("rooms.toml"), "# mine").unwrap();
    let (status, said) = run(folder.path(), &["new", "."]);
    assert!(status == 1 && said.contains("already has a rooms.toml"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    assert_eq!(fs::read_to_string(folder.path().join("rooms.toml")).unwrap(), "# mine");
}

#[test]
fn check_fails_on_what_would_spoil_play() {
    let folder = tempfile::tempdir().unwrap();
    run(folder.path(), &["new", "."]);
    let shift = folder.path().join("shift.toml");
    fs::write(
        &shift,
        fs::read_to_string(&shift).unwrap().replace("is = \"cellar_spanner\"", "is = \"crowbar\""),
    )
    .unwrap();
    let (status, said) = run(folder.path(), &["check", "."]);
    assert!(status == 1 && said.contains("this needs a `spanner`, which never appears"), "{said}");
}

#[test]
fn the_reference_page_is_the_one_that_the_loaders_types_give() {
    let (_, page) = run(Path::new(env!("CARGO_TARGET_TMPDIR")), &["schema", "--reference"]);
    assert!(
        page == include_str!("../../../docs/reference.md"),
        "run: oddshift-cli schema --reference > docs/reference.md"
    );
}

#[test]
fn the_catalogue_lists_what_is_built_in_and_prints_it_ready_to_copy() {
    let folder = tempfile::tempdir().unwrap();
    let (_, all) = run(folder.path(), &["catalogue"]);
    let line = |start: &str| all.lines().find(|line| line.starts_with(start)).unwrap();
    assert!(line("colour teal ").ends_with("#2f8583") && line("thing  gate ").ends_with("Gate"));
    assert!(line("model  table ").ends_with("deep, solid"));

    let (_, pipe) = run(folder.path(), &["catalogue", "pipe"]);
    assert!(pipe.contains("[model.pipe]") && pipe.contains("[[thing.pipe.use]]"), "{pipe}");
    fs::write(folder.path().join("copy.toml"), pipe).unwrap();
    assert_eq!(run(folder.path(), &["check", "."]).0, 0);
    assert_eq!(run(folder.path(), &["catalogue", "unicorn"]).0, 1);
}

#[test]
fn completions_know_the_commands() {
    let (status, script) = run(Path::new(env!("CARGO_TARGET_TMPDIR")), &["completions", "bash"]);
    assert!(status == 0 && script.contains("worksheet") && script.contains("--log-dir"));
}
