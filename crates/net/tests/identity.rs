//! Identities in a real folder.

use std::{fs, path::Path};

use oddshift_kit::link::PeerKey;
use oddshift_net::Identity;
use tempfile::tempdir;

/// As format 1 wrote it. Never change this: every later version must open it.
const FORMAT_1: &str = r#"format = 1
name = "Ann"
secret_key = "0707070707070707070707070707070707070707070707070707070707070707"
"#;

fn claim(home: &Path, name: &str) -> Identity {
    Identity::claim(home, name).unwrap()
}

#[test]
fn a_file_of_format_1_opens_and_keeps_its_key_under_a_new_name() {
    let home = tempdir().unwrap();
    fs::create_dir(home.path().join("identities")).unwrap();
    fs::write(home.path().join("identities/1.toml"), FORMAT_1).unwrap();
    let key = PeerKey(*iroh::SecretKey::from_bytes(&[7; 32]).public().as_bytes());
    assert_eq!(claim(home.path(), "Ann").key(), key);

    let renamed = claim(home.path(), "Bo \"\n");
    assert_eq!(renamed.key(), key);
    assert_ne!(claim(home.path(), "Bo \"\n").key(), key, "the rewritten file is still held");
    drop(renamed);
    assert_eq!(claim(home.path(), "Bo \"\n").key(), key);
}

#[test]
fn two_copies_are_two_players_and_each_is_itself_after_a_restart() {
    let home = tempdir().unwrap();
    let copies = ["Ann", "Bo"].map(|name| claim(home.path(), name));
    let [ann, bo] = copies.map(|copy| copy.key());
    assert_ne!(ann, bo);
    assert_eq!(claim(home.path(), "Bo").key(), bo);
    assert_eq!(claim(home.path(), "Ann").key(), ann);
}

#[test]
fn copies_that_start_together_share_no_key() {
    let home = tempdir().unwrap();
    let start = |name| {
        let copies: Vec<_> = std::thread::scope(|scope| {
            let copies = [(); 8].map(|()| scope.spawn(|| claim(home.path(), name)));
            copies.map(|copy| copy.join().unwrap()).into()
        });
        copies.iter().map(Identity::key).collect::<std::collections::BTreeSet<_>>()
    };
    let keys = start("Ann");
    assert_eq!(keys.len(), 8);
    assert_eq!(start("Bo"), keys);
}

#[test]
fn a_damaged_or_later_file_is_skipped_and_left_as_it_is() {
    let home = tempdir().unwrap();
    let folder = home.path().join("identities");
    fs::create_dir(&folder).unwrap();
    let (later, short) = (FORMAT_1.replace("= 1", "= 2"), FORMAT_1.replace("07\"", "\""));
    let files = [b"", &b"\xff\xfe"[..], later.as_bytes(), short.as_bytes()];
    let path = |index: usize| folder.join(format!("{}.toml", index + 1));
    (0..4).for_each(|index| fs::write(path(index), files[index]).unwrap());

    let key = claim(home.path(), "Ann").key();
    assert_eq!(claim(home.path(), "Ann").key(), key);
    (0..4).for_each(|index| assert_eq!(fs::read(path(index)).unwrap(), files[index]));
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(fs::metadata(path(4)).unwrap().permissions().mode() & 0o777, 0o600);
    }
}

#[test]
fn a_home_that_is_no_folder_is_named_in_one_line() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let line = Identity::claim(file.path(), "Ann").unwrap_err().to_string();
    assert!(line.contains(file.path().to_str().unwrap()) && !line.contains('\n'), "{line}");
}
