//! Saves and packs. What loads is then played for a moment.

use std::{fs, sync::Arc};

use bevy::prelude::*;
use oddshift_game::{
    Lobby, Setup, load_with,
    saves::{Save, SaveFolder},
};
use oddshift_kit::{
    Bot, Client, Content, Host,
    client::Introduction,
    content::{File, Pack},
    dice::Dice,
    host::Shift,
    link::{PeerKey, memory_link},
};
use rand::RngExt;
use serde_json::json;

use super::{
    Tried,
    damage::{self, Json, pick},
    fuzz,
    messages::{RECORDINGS, look_round},
};
use crate::{forgery, imports, playtest::CONTENT};

/// Eve's bot plays for so many ticks. `tick` is the host's, which is first given her link.
fn play<H>(
    host: &mut H,
    admit: fn(&mut H) -> &mut Host,
    tick: fn(&mut H),
    ticks: u32,
    content: Arc<Content>,
) {
    let [near, far] = memory_link(PeerKey::named("eve"), default(), 0);
    admit(host).admit(near);
    let (mut client, mut bot) =
        (Client::new(content, far, Introduction::bot("eve")), Bot::default());
    for _ in 0..ticks {
        bot.play(&mut client);
        client.tick();
        tick(host);
    }
    look_round(&client);
    admit(host).checkpoint();
}

fn play_in(mut lobby: Lobby, content: Arc<Content>) {
    play(&mut lobby, |lobby| &mut lobby.host, Lobby::tick, 20, content);
}

#[test]
fn saves() {
    let seeds = RECORDINGS.each_ref().map(|recording| {
        let lobby = Lobby::resume(CONTENT.clone(), &recording.checkpoint).unwrap();
        Json::new(json!(Save::of(&lobby.host)))
    });
    let path = tempfile::tempdir().unwrap();
    let mut folder = SaveFolder::open(path.path()).unwrap();
    fuzz("saves", 40, |dice| {
        let body = pick(dice, &seeds).damaged(dice).to_string();
        let heading =
            json!({ "format": 1, "blake3": blake3::hash(body.as_bytes()).to_hex().as_str() });
        let mut file = format!("{heading}\n{body}\n").into_bytes();
        if dice.random_ratio(1, 20) {
            file = damage::bytes(dice, &file[..200], body.as_bytes());
        }
        fs::write(path.path().join("checkpoint.json"), file).unwrap();
        let Ok(Some(found)) = folder.read() else { return Tried::one(false) };
        folder.read_pictures(&found.save);
        let lobby = Lobby::resume(CONTENT.clone(), &found.save.game);
        Tried::one(lobby.map(|lobby| play_in(lobby, CONTENT.clone())).is_ok())
    });
}

fn damage_a_file(dice: &mut Dice, pack: &mut Pack) {
    let other = pick(dice, &pack.files).text.clone();
    let file = dice.random_range(0..pack.files.len());
    pack.files[file].text = damage::text(dice, &pack.files[file].text, &other).into();
}

/// With only the kit's content under it, which loads many times as fast as the game's.
fn small_pack(dice: &mut Dice, gltf: &Json) -> Option<()> {
    let mut pack = oddshift_kit::pack!("tests": "proving_ground.toml", "yard.toml");
    pack.name = Some("damaged".into());
    match dice.random_range(0..8) {
        0 => {
            let text = "[model.sail]\nparts = [{ gltf = 'sail.gltf' }]".into();
            pack.files = vec![File { name: "sail.toml".into(), text }];
            pack.assets.insert("sail.gltf".into(), gltf.damaged(dice).to_string().into());
            pack.assets.insert(
                "the sail.bin".into(),
                forgery::bytes(Mat3::IDENTITY.to_cols_array()).into(),
            );
        }
        1 => pack = Pack::from_bytes(&damage::bytes(dice, &pack.to_bytes(), &[]))?,
        _ => damage_a_file(dice, &mut pack),
    }
    let content = Arc::new(Content::load(&[pack], &[]).ok()?);
    for level in 0..content.levels.len() {
        let mut host = Host::new(content.clone(), level, |_: &mut App| {});
        for post in 0..content.levels[level].posts.len() {
            oddshift_kit::host::summon(host.world_mut(), post);
        }
        play(&mut host, |host| host, Host::tick, 20, content.clone());
    }
    Some(())
}

/// One of the game's own shifts, laid over itself.
fn whole_shift(dice: &mut Dice) -> Option<()> {
    let shifts = [
        ("reactor", oddshift_reactor::content as fn() -> Pack),
        ("school", oddshift_school::content),
        ("mystery", oddshift_mystery::content),
    ];
    let (level, pack) = pick(dice, &shifts);
    let mut pack = pack();
    pack.files.retain(|file| !["props", "models"].iter().any(|art| file.name.contains(art)));
    damage_a_file(dice, &mut pack);
    let content = load_with(Some(pack)).ok()?;
    let mut lobby = Lobby::new(content.clone(), Setup::default());
    lobby.host.start(Shift { level: content.level(level)?, difficulty: default(), seed: 1 });
    play_in(lobby, content);
    Some(())
}

#[test]
fn packs() {
    let gltf = Json::new(imports::triangle());
    fuzz("packs", 40, |dice| {
        Tried::one(
            if dice.random_ratio(1, 25) { whole_shift(dice) } else { small_pack(dice, &gltf) }
                .is_some(),
        )
    });
}
