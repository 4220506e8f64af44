//! Packs as designers write them, mistakes and all.

use oddshift_game::{
    load_with,
    sim::{Sim, Trial},
};
use oddshift_kit::content::Pack;

const PACK: &str = include_str!("../content/proving_ground.toml");

fn problems(text: impl Into<String>) -> Vec<String> {
    match load_with(Some(Pack::of_one_file("pack.toml", text.into()))) {
        Ok(_) => Vec::new(),
        Err(problems) => problems.0.iter().map(ToString::to_string).collect(),
    }
}

#[test]
fn each_mistake_gets_its_file_line_and_cause_and_nothing_else_is_blamed() {
    for (right, wrong, cause) in [
        ("essential = true", "esential = true", "unknown key `esential`"),
        ("essential = true", "essential = \"yes\"", "expected a boolean"),
        ("tags = [\"tap\"]", "tags = [\"tap\"]\nsound = \"sqeak\"", "did you mean `squeak`?"),
        ("surface = 0.8", "surface = -1", "must be above 0"),
        ("surface = 0.8", "surface = nan", "must lie within"),
        ("surface = 0.8", "surface = 0.8.1", ""),
        ("model = \"test_block\"", "model = \"test_blok\"", "did you mean `test_block`?"),
        ("consumes = \"plug\", hold", "consumes = \"plugg\", hold", "did you mean `plug`?"),
        (
            "hold = 0.5, then = \"not broken\"",
            "hold = 0.5, then = \"not borken\"",
            "there is no flag `borken`",
        ),
        ("when = \"broken\", hold", "when = \"latch(broken)\", hold", "belong in a signal"),
        ("{ keep = 0.2,", "{ keep = 0.2, hold = 1,", "exactly one of toggle, hold and keep"),
        ("when = \"breaker.on\"", "when = \"braker.on\"", "did you mean `breaker`?"),
        ("when = \"breaker.on\"", "when = \"breaker.on and\"", "ends too early"),
        ("win = \"false\"", "win = \"won\"", "there is no flag or signal `won`"),
        ("win = \"false\"", "win = \"a\"\nsignal = { a = \"not a\" }", "depends on itself"),
        ("entrance = \"front\"", "entrance = \"frunt\"", "there is no room `frunt`"),
        ("\"back\"], is", "\"back\"], along = 0.2, is", "does not fit"),
        ("id = \"lever\", north = 3.0", "id = \"lever\", north = 30", "outside room `front`"),
        (
            "\"lever\", id = \"lever\"",
            "\"lever\", id = \"valve\"",
            "already a thing with the id `valve`",
        ),
        ("is = \"pipe\"", "is = \"pype\"", "did you mean `pipe`?"),
        (
            "[model.test_cube]\nparts = [{ box = [0.1, 0.1, 0.1] }]",
            "[model.test_cube]\nparts = [{ model = \"test_cube\" }]",
            "holds itself",
        ),
    ] {
        let text = PACK.replacen(right, wrong, 1);
        let end = text.find(wrong).unwrap() + wrong.len();
        let line = text[..end].lines().count();
        let found = problems(text);
        let at_the_mistake = |problem: &String| {
            problem.starts_with(&format!("pack.toml:{line}:")) && problem.contains(cause)
        };
        assert!(found.iter().any(at_the_mistake), "{wrong}, line {line}: {found:?}");
        assert!(found.len() == 1 || wrong.starts_with("surface"), "{wrong}: {found:?}");
    }
}

#[test]
fn every_mistake_is_reported_in_one_run() {
    let text = "[item.a]\nname = \"A\"\nmodel = \"crowbar\"\nmas = 1\ncolour = 2\n\n[item.b]\nname = \"é\"\nmodel = \"nope\"\n\n[item.c]\nmodel = \"crowbar\"\n";
    let places: Vec<_> = problems(text)
        .iter()
        .map(|problem| problem.split(": ").next().unwrap().to_owned())
        .collect();
    assert_eq!(places, ["pack.toml:4:1", "pack.toml:5:1", "pack.toml:9:9", "pack.toml:11:1"]);
}

#[test]
fn what_would_spoil_play_is_found() {
    let blocked = PACK.replace("id = \"table\", west = 4.0", "id = \"table\", east = 4.0");
    assert!(
        problems(blocked)[0]
            .contains("the `test_table` in room `front` blocks the way to this door")
    );
    let cut_off = PACK.replace("doors = [{", "# doors = [{");
    assert!(problems(cut_off)[0].contains("no door leads from the entrance to room `back`"));
    let too_high = PACK.replace("id = \"lever\",", "id = \"lever\", up = 4,");
    assert!(problems(too_high)[0].contains("nobody can get within reach"));
}

#[test]
fn a_pack_saved_on_windows_is_the_same_pack() {
    let digest =
        |text: String| load_with(Some(Pack::of_one_file("pack.toml", text))).unwrap().digest;
    assert_eq!(digest(format!("\u{feff}{}", PACK.replace('\n', "\r\n"))), digest(PACK.into()));
    assert!(problems(PACK.replace("hold = 1.0", "hold = 1")).is_empty());
}

#[test]
fn a_pack_replaces_a_built_in_definition_of_the_same_name() {
    let text = "[item.crowbar]\nname = \"Pry bar\"\ntags = [\"crowbar\"]\nmodel = \"crowbar\"\nmass = 2.5\nessential = true\n";
    let content = load_with(Some(Pack::of_one_file("pack.toml", text))).unwrap();
    assert_eq!(content.items.iter().find(|item| item.id == "crowbar").unwrap().name, "Pry bar");
}

#[test]
fn a_pack_with_any_line_missing_or_any_number_absurd_never_panics() {
    let lines: Vec<_> = PACK.lines().collect();
    let mut refused = 0;
    for (index, line) in lines.iter().enumerate().filter(|(_, line)| !line.is_empty()) {
        let absurd = |with: &str| line.replace(|c: char| c.is_ascii_digit(), with);
        let changes = [String::new(), absurd("0"), absurd("99")];
        for changed in changes.iter().filter(|changed| changed != line) {
            let text =
                [&lines[..index], &[changed.as_str()], &lines[index + 1..]].concat().join("\n");
            refused += usize::from(!problems(text).is_empty());
        }
    }
    assert!(refused > 50, "{refused}");
}

#[test]
fn bots_win_the_shift_that_the_manual_gives_as_its_example() {
    let manual = include_str!("../../../docs/content.md");
    let example = manual.split("```").nth(1).unwrap().trim_start_matches("toml");
    let content = load_with(Some(Pack::of_one_file("example.toml", example))).unwrap();
    let level = content.level("cellar").unwrap();
    let trial = Trial {
        level,
        difficulty: Default::default(),
        seed: 1,
        crew: 2,
        idle: false,
        churn: false,
        conditions: Default::default(),
    };
    assert_eq!(Sim::new(content, trial).play(|_| Ok::<_, ()>(())).unwrap().outcome(), "won");
}
