//! What `check` finds in packs that load and cannot be played as meant.

use oddshift_game::{load_content, load_with};
use oddshift_kit::content::Pack;

const VAULT: &str = r#"
[item.vault_key]
name = "Key"
model = "crowbar"
tags = ["vault_key"]

[model.vault_door]
parts = [{ box = [1.6, 2.3, 0.1], at = [0, 1.15, 0] }]

[thing.vault_door]
use = [{ when = "not on", needs = "vault_key", toggle = 1, then = "on", prompt = "Unlock" }]

[shift.vault]
name = "Vault"
entrance = "lobby"
win = "robbed"
signal = { robbed = "alarm_lever.on and not pipe.broken" }
doors = [{ between = ["lobby", "vault"], is = "vault_door" }]
items = [{ is = "vault_key", on = ["desk"] }, { is = "crowbar", on = ["shelf"] }]

[[room.vault]]
id = "lobby"
name = "Lobby"
at = [0, 0]
size = [6, 6]
things = [{ is = "table", id = "desk", north = 2 }, { is = "valve", at = [1, 5] }]

[[room.vault]]
id = "vault"
name = "Vault"
at = [6, 0]
size = [6, 6]
things = [
    { is = "table", id = "shelf", north = 3 },
    { is = "lever", id = "alarm_lever", east = 3 },
    { is = "pipe", id = "pipe", south = 3, start = "broken" },
]
"#;

fn spoilers(text: String) -> Vec<String> {
    let content = load_with(Some(Pack::of_one_file("vault.toml", text))).unwrap();
    content.spoilers.iter().map(ToString::to_string).collect()
}

#[test]
fn sound_content_has_none() {
    assert_eq!(load_content(None).unwrap().spoilers, []);
    assert_eq!(spoilers(VAULT.into()), [""; 0]);
}

#[test]
fn each_is_reported_once_where_it_starts_and_the_pack_still_loads() {
    for (right, wrong, at, cause) in [
        (
            r#"on = ["desk"]"#,
            r#"on = ["shelf"]"#,
            "doors =",
            "this door's key, `vault_key`, is behind a door that cannot be opened first, in room `vault`",
        ),
        (
            r#", { is = "crowbar", on = ["shelf"] }"#,
            "",
            r#"is = "pipe""#,
            "this needs a `crowbar`, which never appears",
        ),
        (r#"is = "vault_door""#, r#"is = "gate""#, "doors =", "nobody can reach room `vault`"),
        (
            "alarm_lever.on",
            "alarm_lever.held",
            "signal =",
            "`robbed` can never be true: nothing ever makes `alarm_lever` `held`",
        ),
        (
            "at = [1, 5]",
            "at = [1, 5.95]",
            r#"is = "valve""#,
            "the middle of `valve` is inside a wall",
        ),
        (r#"win = "robbed""#, r#"win = "desk.on""#, "win =", "the shift cannot be won"),
    ] {
        let text = VAULT.replacen(right, wrong, 1);
        let line = text.lines().position(|line| line.contains(at)).unwrap() + 1;
        let found = spoilers(text);
        assert!(
            found.len() == 1
                && found[0].starts_with(&format!("vault.toml:{line}:"))
                && found[0].contains(cause),
            "{wrong}: {found:?}"
        );
    }
}

#[test]
fn scenery_with_a_part_that_should_come_and_go_is_reported() {
    let lamp = "[model.lamp]\nparts = [{ ball = 0.1, at = [0, 1, 0], when = 'robbed' }]";
    let text = VAULT.replace("at = [1, 5] }", "at = [1, 5] }, { is = 'lamp', at = [4, 4] }") + lamp;
    assert!(spoilers(text.clone())[0].contains("scenery ignores; add `[thing.lamp]`"));
    assert_eq!(spoilers(text + "\n[thing.lamp]"), [""; 0]);
}

#[test]
fn a_model_stands_against_a_wall_wherever_its_origin_is() {
    let clock = "[model.clock]\nparts = [{ ball = 0.1, at = [0, 1, 3] }]";
    for wall in ["north", "south", "east", "west"] {
        let placed = format!("at = [1, 5] }}, {{ is = 'clock', {wall} = 4.5 }}");
        let text = VAULT.replace("at = [1, 5] }", &placed) + clock;
        assert_eq!(spoilers(text.clone()), [""; 0]);
        let beyond = Pack::of_one_file("vault.toml", text.replace("4.5", "7"));
        assert!(load_with(Some(beyond)).unwrap_err().to_string().contains("outside room `lobby`"));
    }
}

#[test]
fn what_looks_right_and_is_not_is_named() {
    for (right, wrong, cause) in [
        ("name = \"Key\"", "name = “Key”", "curly quotes"),
        ("name = \"Key\"", "name\u{a0}= \"Key\"", "no-break"),
        ("toggle = 1", "toggle = \"1\"", "expected a number"),
        ("id = \"lobby\"", "id = \"Lobby\"", "did you mean `Lobby`?"),
    ] {
        let pack = Pack::of_one_file("vault.toml", VAULT.replace(right, wrong));
        let shown = load_with(Some(pack)).unwrap_err().to_string();
        assert!(shown.contains(cause), "{shown}");
    }
}

#[test]
fn a_problem_shows_its_line_and_offers_the_key_that_was_meant() {
    let text = VAULT.replace("tags = [", "\ttgas = [");
    let shown = load_with(Some(Pack::of_one_file("vault.toml", text))).unwrap_err().to_string();
    let wanted = "vault.toml:5:2: unknown key `tgas`; did you mean `tags`?\n     tgas = [\"vault_key\"]\n     ^";
    assert!(shown.starts_with(wanted), "{shown}");
}
