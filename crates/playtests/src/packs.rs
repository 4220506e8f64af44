//! A joiner gets the host's pack, and a pack that is saved again applies to the game under way.

use std::{fs, sync::Arc, time::Duration};

use oddshift_game::{
    Connection, Home, HostOptions, Lobby, PackWatch, Setup, load_content, load_with,
    saves::SaveFolder,
};
use oddshift_kit::{
    Client, Content,
    client::{Introduction, Status},
    content::Pack,
    link::{Ending, PeerKey},
    save::ResumeError,
    stage::Flags,
};

use crate::{crew::Crew, playtest::BAD_LINK};

const PAUSE: Duration = Duration::from_millis(10);
const SHED: &str = r#"
[shift.shed]
name = "Shed"
entrance = "shed"
win = "shut and seconds > 900"
objective = [{ id = "shut", text = "Shut the valve", done = "tap.on" }]

[[room.shed]]
id = "shed"
name = "Shed"
at = [0, 0]
size = [8, 6]
things = [{ is = "valve", id = "tap", north = 4 }]
"#;

fn with(text: &str) -> Arc<Content> {
    load_with(Some(Pack::of_one_file("shed.toml", text.to_owned()))).unwrap()
}

fn lobby_of(content: &Arc<Content>) -> Lobby {
    let setup = Setup { shift: content.level("shed"), players: 2, ..Setup::default() };
    Lobby::new(content.clone(), setup)
}

/// Ada hosts the shed. Bo, and whoever joins later, has no pack.
fn in_the_shed() -> Crew {
    let mut crew = Crew::default();
    crew.content = Some(with(SHED));
    crew.host("ada", lobby_of(&with(SHED)));
    crew.content = load_content(None).ok();
    assert_eq!(crew.join("bo", "ada"), Connection::Playing);
    crew.wait_until(30.0, |crew| is_shut(crew, "bo"));
    crew
}

fn is_shut(crew: &Crew, name: &str) -> bool {
    let scene = crew.seen_by(name);
    scene.level.thing("tap").is_some_and(|tap| scene.flags(scene.thing_id(tap)).has(Flags::ON))
}

fn room_name(crew: &Crew, name: &str) -> String {
    crew.seen_by(name).level.rooms[0].name.clone()
}

/// The share of the pack that had arrived on each tick, and the joiner's content or why they are not in.
fn fetch(mut lobby: Lobby, own: Arc<Content>) -> (Vec<f32>, Result<[u8; 8], Ending>) {
    let link = lobby.connect(PeerKey::named("cy"), BAD_LINK);
    let (mut client, mut shares) = (Client::new(own, link, Introduction::person("cy")), vec![]);
    while client.status() == Status::Joining {
        lobby.tick();
        client.tick();
        shares.extend(client.fetched().map(|got| got.arrived as f32 / got.size as f32));
    }
    match client.status() {
        Status::Ended(why) => (shares, Err(why)),
        _ => (shares, Ok(client.content().digest)),
    }
}

#[test]
fn a_large_pack_arrives_over_a_bad_link_and_shows_its_progress() {
    let content = with(&format!("{SHED}# {}", "x".repeat(3 << 20)));
    let (shares, cy) = fetch(lobby_of(&content), load_content(None).unwrap());
    assert_eq!(cy, Ok(content.digest));
    // It takes longer than a joiner is otherwise given to say hello.
    assert!(shares.len() > 600 && shares.is_sorted(), "{}", shares.len());
    assert!(shares[0] < 0.01 && shares[shares.len() - 1] > 0.98);
}

#[test]
fn a_joiner_with_a_pack_of_their_own_plays_the_hosts_content_and_one_with_the_same_is_sent_none() {
    let plain = load_content(None).unwrap();
    let (_, cy) = fetch(lobby_of(&plain), with(SHED));
    assert_eq!(cy, Ok(plain.digest));

    let long = with(&format!("{SHED}# {}", "x".repeat(50_000)));
    let (shares, cy) = fetch(lobby_of(&long), long.clone());
    assert_eq!((cy, shares), (Ok(long.digest), vec![]));
}

#[test]
fn someone_who_would_not_be_let_in_is_not_sent_the_pack() {
    let mut lobby = lobby_of(&with(&format!("{SHED}# {}", "x".repeat(50_000))));
    lobby.set_locked(true);
    let (shares, cy) = fetch(lobby, load_content(None).unwrap());
    assert_eq!((cy, shares), (Err(Ending::Locked), vec![]));
}

#[test]
fn a_guest_takes_over_with_the_pack_that_they_were_sent_and_can_continue_that_game_without_it() {
    let (mut crew, home) = (in_the_shed(), tempfile::tempdir().unwrap());
    crew.leave("bo");
    crew.home = Some(Home(home.path().into()));
    crew.join("cy", "ada");
    crew.leave("ada");
    crew.wait_until(5.0, |crew| crew.members["cy"].session.lobby().is_some());
    crew.wait_until(5.0, |crew| crew.connection("cy") == Connection::Playing);
    assert!(is_shut(&crew, "cy"));
    drop(crew);

    let saved = Home(home.path().into()).saved_games().next().unwrap().folder;
    let (plain, folder) = (load_content(None).unwrap(), SaveFolder::open(&saved).ok());
    let opened = HostOptions::default().open(plain, Setup::default(), None, folder).unwrap();
    assert_eq!(opened.lobby.host.scene().level.id, "shed");
}

#[test]
fn a_pack_kept_beside_a_save_by_an_earlier_release_still_opens() {
    let kept = b"\x01\x04shed\x01\x06a.toml\x03# a\x01\x05b.bin\x02\x07\x09";
    let pack = Pack::from_bytes(kept).unwrap();
    assert_eq!((pack.name.as_deref(), &*pack.files[0].text), (Some("shed"), "# a"));
    assert_eq!((&pack.assets["b.bin"][..], &pack.to_bytes()[..]), (&[7, 9][..], &kept[..]));
}

#[test]
fn a_reloaded_pack_reaches_host_and_guest_and_the_shift_goes_on_where_it_was() {
    let mut crew = in_the_shed();
    let ids = |crew: &Crew| ["ada", "bo"].map(|name| crew.members[name].client.view().unwrap().1);
    let (before, seconds) = (ids(&crew), crew.seen_by("ada").seconds());
    let changed = SHED
        .replace("id = \"shed\"\nname = \"Shed\"", "id = \"shed\"\nname = \"Barn\"")
        .replace("things = [", "things = [{ is = \"table\", south = 4 }, ");
    crew.members["ada"].session.reload(&with(&changed)).unwrap();

    crew.wait_until(0.25, |crew| {
        assert_eq!(crew.connection("ada"), Connection::Playing);
        room_name(crew, "ada") == "Barn"
    });
    crew.wait_until(1.0, |crew| room_name(crew, "bo") == "Barn");
    assert!(ids(&crew) == before && is_shut(&crew, "ada") && is_shut(&crew, "bo"));
    assert!(crew.seen_by("bo").seconds() >= seconds);
}

#[test]
fn a_pack_that_has_lost_the_level_being_played_is_not_taken() {
    let mut crew = in_the_shed();
    let renamed = with(&SHED.replace(".shed]", ".barn]"));
    let refusal = crew.members["ada"].session.reload(&renamed);
    assert!(matches!(refusal, Err(ResumeError::MissingLevel(level)) if level == "shed"));
    crew.wait(1.0);
    assert!(crew.connection("bo") == Connection::Playing && is_shut(&crew, "bo"));
}

#[test]
fn saving_a_file_gives_the_new_content_or_its_mistakes_and_reading_it_gives_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("shed.toml");
    fs::write(&file, SHED).unwrap();
    let watch = PackWatch::start(folder.path()).unwrap();
    // As many editors save: beside the file, and then over it.
    let save = |text: String| {
        fs::write(folder.path().join(".unfinished"), text).unwrap();
        fs::rename(folder.path().join(".unfinished"), &file).unwrap();
    };
    let loadings = || (0..3000).filter_map(|_| (std::thread::sleep(PAUSE), watch.take()).1);

    save(SHED.replace("\"valve\"", "\"vlave\""));
    let problem = loadings().find_map(Result::err).unwrap().0.remove(0);
    assert!(problem.file.ends_with("shed.toml") && problem.position.unwrap().0 == 13, "{problem}");

    save(SHED.replace("name = \"Shed\"", "name = \"Barn\""));
    let content = loadings().find_map(Result::ok).unwrap();
    assert_eq!(content.levels[content.level("shed").unwrap()].name, "Barn");

    let quiet_second = || (0..100).all(|_| (std::thread::sleep(PAUSE), watch.take()).1.is_none());
    assert!((0..3).any(|_| quiet_second()));
}
