//! Messages both ways, from recordings of each level being played.

use std::sync::{Arc, LazyLock, Mutex};

use bevy::prelude::*;
use oddshift_game::{Lobby, Setup};
use oddshift_kit::{
    Bot, Client,
    call::{Call, Calling, Cry, Errand},
    client::{Introduction, Status},
    input::Verb,
    link::{Bytes, Lane, Link, PeerKey, memory_link},
    photo::Edit,
    report::Report,
    save::Checkpoint,
    voice::Frame,
};
use rand::RngExt;

use super::{
    Tried,
    damage::{self, pick},
    fuzz,
};
use crate::{
    camera::picture,
    forgery,
    playtest::{CONTENT, Playtest},
    tap::tapped,
};

/// Eve joins bots at work, plays beside them, and does one of everything.
pub struct Recording {
    /// At the end.
    pub checkpoint: Checkpoint,
    /// Her hello comes first.
    sent: Vec<Bytes>,
    received: Vec<Bytes>,
}

pub static RECORDINGS: LazyLock<[Recording; 5]> = LazyLock::new(|| {
    [("office", 0), ("reactor", 20), ("school", 25), ("mystery", 30), ("yard", 1)].map(record)
});

fn record((level, seconds): (&str, u8)) -> Recording {
    let mut game = Playtest::new(Setup { bots: Some(2), ..default() });
    game.wait(0.2);
    if level != "office" {
        game = game.starting(level, 1);
    }
    for post in ["thugs", "chiefs", "prowlers"].into_iter().filter(|_| level == "yard") {
        game.summon(post);
    }
    (0..60 * u32::from(seconds)).for_each(|_| game.lobby.tick());

    let [sent, received] = <[Arc<Mutex<Vec<Bytes>>>; 2]>::default();
    let (out, back) = (sent.clone(), received.clone());
    let link = tapped(
        game.lobby.connect(PeerKey::named("eve"), default()),
        move |_, message| Some(message).inspect(|it| out.lock().unwrap().push(it.clone())),
        move |message| back.lock().unwrap().push(message.clone()),
    );
    game.seat("eve", Client::new(CONTENT.clone(), link, Introduction::bot("eve")));
    let mut eve = game.player("eve");
    let photo = eve.takes(&picture(1, 2));
    eve.client().say("Over here").unwrap();
    eve.client().set_ready(false);
    eve.client().send_note("\"BotWanted\"".into());
    eve.edits(Edit::Caption(photo, "Look".into())).unwrap();
    for call in [Call::Cry(Cry::Yes), Call::Describe(photo), Call::Spot(Vec2::ONE)] {
        eve.client().call(call);
        eve.wait(0.1);
    }
    eve.does(Verb::Slot(0)).does(Verb::Slot(0)).does(Verb::Pin(None)).does(Verb::Throw);
    let mut bot = Bot::default();
    for _ in 0..90 {
        bot.play(game.player("eve").client());
        game.tick();
    }
    let [sent, received] = [sent, received].map(|all| all.lock().unwrap().clone());
    Recording { checkpoint: game.lobby.host.checkpoint(), sent, received }
}

#[test]
fn to_a_host() {
    let voice = Frame { number: 1, loudness: -5, is_last: false, sound: vec![7; 40].into() };
    let (recordings, voice) = (&*RECORDINGS, forgery::bytes(voice));
    fuzz("to_a_host", 6, |dice| {
        let (Recording { checkpoint, sent, .. }, mut tried) =
            (pick(dice, recordings), Tried::default());
        let mut game = Playtest::around(Lobby::resume(CONTENT.clone(), checkpoint).unwrap());
        game.join("ada");
        let mut link: Option<Box<dyn Link>> = None;
        for _ in 0..300 {
            let eve = link.get_or_insert_with(|| {
                let mut eve = game.lobby.connect(PeerKey::named("eve"), default());
                let hello = damage::bytes(dice, &sent[0], &sent[1]);
                eve.send(
                    Lane::Reliable,
                    if dice.random_ratio(1, 8) { hello.into() } else { sent[0].clone() },
                );
                eve
            });
            let [message, other] = [(); 2].map(|()| pick(dice, &sent[1..]));
            eve.send(Lane::Reliable, damage::bytes(dice, message, other).into());
            eve.hotline().send(damage::bytes(dice, &voice, other).into());
            game.tick();
            eve.receive();
            tried.add(Tried::one(link.take_if(|eve| eve.ended().is_some()).is_none()));
        }
        assert_eq!(game.client("ada").status(), Status::Playing);
        tried
    });
}

/// Asks all that a HUD does.
pub fn look_round(client: &Client) {
    let Some((scene, me)) = client.view() else { return };
    let look = client.controls.look;
    _ = (scene.aimed_at(me, look), scene.pinged(me, look), scene.pin_prompt(me, look, "E"));
    _ = (client.told().map(|why| scene.refusal_words(why)), scene.strings().count());
    _ = scene.get::<Report>(scene.stage_id).map(|report| report.figures(scene.content));
    client.readings().iter().for_each(|reading| _ = reading.words(&scene));
    let ids = scene.players().map(|(id, _)| id).chain(scene.items().map(|(id, _)| id));
    for id in ids.chain(scene.npcs().map(|(id, _)| id)) {
        _ = (
            client.drawn_at(id, 0.5),
            client.print(id),
            scene.prompt(me, id, "E"),
            scene.by_air(me, id),
        );
        _ = scene.get::<Calling>(id).and_then(|it| it.0).map(|(call, _)| scene.call_words(call));
        _ = scene.get::<Errand>(id).and_then(|it| it.0).map(|job| scene.job_words(job));
    }
    client.album().values().for_each(|jpeg| _ = jpeg.decode());
}

#[test]
fn to_a_client() {
    let recordings = &*RECORDINGS;
    fuzz("to_a_client", 150, |dice| {
        let (received, mut tried) = (&pick(dice, recordings).received, Tried::default());
        let [mut host, link] = memory_link(PeerKey::default(), default(), 0);
        let (mut client, mut bot) =
            (Client::new(CONTENT.clone(), link, Introduction::bot("eve")), Bot::default());
        for (number, message) in received.iter().enumerate() {
            // The first few hold the whole state.
            let is_damaged = dice.random_ratio(1, if number < 3 { 3 } else { 8 });
            let other = pick(dice, received);
            let damaged = is_damaged.then(|| damage::bytes(dice, message, other).into());
            host.send(Lane::Reliable, damaged.unwrap_or(message.clone()));
            client.tick();
            bot.play(&mut client);
            let is_on = !matches!(client.status(), Status::Ended(_));
            if is_damaged {
                look_round(&client);
                tried.add(Tried::one(is_on));
            }
            if !is_on {
                break;
            }
        }
        client.tick();
        tried
    });
}
