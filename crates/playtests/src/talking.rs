//! Chat, the calls of the wheel, and who is sent whose voice.

use bevy::prelude::*;
use oddshift_game::Setup;
use oddshift_kit::{
    call::{Call, Calling, Cry},
    chat::{HISTORY, Unsaid},
    clock::ticks,
    input::{Look, Verb},
    journal::Event,
    voice::{Frame, MAX_FRAME_BYTES},
};

use crate::playtest::{BAD_LINK, CONTENT, Playtest, assert_near};

const MURMUR: i8 = -40;
const SHOUT: i8 = -10;

fn frame(loudness: i8, bytes: usize) -> Frame {
    Frame { number: 0, loudness, is_last: false, sound: vec![7; bytes].into() }
}

impl Playtest {
    fn says(&mut self, name: &str, text: &str) -> Result<(), Unsaid> {
        self.player(name).client().say(text)
    }

    fn chat_of(&self, name: &str) -> Vec<String> {
        self.client(name).chat().map(|line| format!("{}: {}", line.by, line.text)).collect()
    }

    fn speaks(&mut self, name: &str, loudness: i8) {
        self.client(name).intercom().speak(&frame(loudness, MAX_FRAME_BYTES));
        self.wait(0.1);
    }

    /// The speaker of each frame that this player has been sent since last asked.
    fn heard_by(&self, name: &str) -> Vec<&str> {
        let frames = self.client(name).intercom().listen();
        frames.into_iter().map(|(speaker, _)| self.scene().name(speaker)).collect()
    }

    fn bo_hears_ada(&mut self) -> bool {
        self.speaks("ada", MURMUR);
        self.heard_by("bo") == ["ada"]
    }

    fn cries(&mut self, name: &str, cry: Cry) {
        self.player(name).client().call(Call::Cry(cry));
        self.wait(0.5);
    }

    fn last_call(&self, by: &str, seen_by: &str) -> String {
        let scene = self.seen_by(seen_by);
        scene.call_words(scene.get::<Calling>(self.id(by)).unwrap().0.unwrap().0)
    }
}

#[test]
fn a_line_reaches_the_crew_and_the_log_as_plain_text_over_a_bad_link() {
    let mut game = Playtest::new(default()).over(BAD_LINK).with_players(&["ada", "bo"]);
    game.says("ada", " \x1b[31m熱が高い\u{202e}\n<b>{name}</b> ").unwrap();
    game.wait(2.0);
    let text = "[31m熱が高い <b>{name}</b>";
    assert!(["ada", "bo"].iter().all(|name| game.chat_of(name) == [format!("ada: {text}")]));
    let logged = Event::Chat { by: "ada".into(), text: text.into() };
    assert!(game.log.iter().any(|entry| entry.event == logged));
}

#[test]
fn a_line_holds_five_hundred_characters_and_five_go_in_five_seconds() {
    let mut game = Playtest::office();
    assert_eq!(game.says("ada", &"é".repeat(501)), Err(Unsaid::TooLong));
    assert_eq!(game.says("ada", " \x07 "), Err(Unsaid::Empty));
    for _ in 0..5 {
        game.says("ada", &"é".repeat(500)).unwrap();
    }
    game.wait(4.9);
    assert_eq!(game.says("ada", "a sixth"), Err(Unsaid::TooFast));
    game.says("bo", "my turn").unwrap();
    game.wait(0.1);
    game.says("ada", "a sixth").unwrap();
    game.wait(0.2);
    assert_eq!(game.chat_of("bo")[5..], ["bo: my turn", "ada: a sixth"]);
}

#[test]
fn a_late_joiner_gets_the_latest_lines_even_of_someone_who_has_left() {
    let mut game = Playtest::office();
    for number in 0..HISTORY + 2 {
        game.wait(1.0);
        game.says("ada", &number.to_string()).unwrap();
    }
    game.leave("ada");
    game.join("cy");
    game.wait(0.2);
    let lines: Vec<_> = (2..HISTORY + 2).map(|number| format!("ada: {number}")).collect();
    assert_eq!((game.chat_of("cy"), game.chat_of("bo")), (lines.clone(), lines));
}

#[test]
fn a_voice_is_sent_to_those_in_earshot_and_to_nobody_else() {
    let mut game = Playtest::yard();
    game.player("ada").stand_at(34.0, 20.0);
    game.player("bo").stand_at(53.0, 20.0);
    assert!(game.bo_hears_ada());
    assert!(game.heard_by("ada").is_empty());
    game.player("bo").stand_at(55.0, 20.0);
    assert!(!game.bo_hears_ada());
}

#[test]
fn a_voice_comes_round_by_the_doorway_and_a_shut_door_muffles_and_shortens_it() {
    let mut game = Playtest::proving_ground();
    game.player("bo").stand_at(12.5, 7.0);
    game.player("ada").stand_at(8.0, 7.0);
    let carry = |game: &Playtest| game.scene().by_air(game.id("bo"), game.id("ada"));
    let open = carry(&game).unwrap();
    assert_eq!((open.from.xz(), open.is_muffled), (game.scene().level.doors[0].at, false));

    game.player("ada").tap("door").stand_at(8.0, 7.0);
    let shut = carry(&game).unwrap();
    assert!(shut.is_muffled && game.bo_hears_ada());
    assert_near!(shut.left, open.left - 0.3, 0.03);
    game.player("ada").stand_at(0.8, 7.0);
    game.player("bo").stand_at(13.4, 7.4);
    assert!(!game.bo_hears_ada());
}

#[test]
fn radios_carry_a_voice_anywhere_when_both_have_one() {
    let mut game = Playtest::office().starting("reactor", 1);
    let radios = |game: &Playtest| {
        let scene = game.scene();
        let radios = scene.items().filter(|(id, _)| scene.item_kind(*id).unwrap().id == "radio");
        radios
            .filter(|(_, item)| item.state.owner().is_none())
            .map(|(id, _)| id)
            .collect::<Vec<_>>()
    };
    for name in ["ada", "bo"] {
        let (me, target) = (game.id(name), radios(&game)[0]);
        let take = oddshift_kit::bot::Step::Use { target, tool: None };
        game.player(name).carries_out(take, |scene| scene.has_radio(me)).release();
    }
    let rooms = game.scene().level.rooms.iter().map(|room| room.area.center());
    let here = game.feet(game.id("bo")).xz();
    let far = rooms.max_by(|a, b| a.distance(here).total_cmp(&b.distance(here))).unwrap();
    game.carry(game.id("ada"), vec3(far.x, 0.0, far.y));
    game.player("bo").does(Verb::Slot(0));
    assert!(game.bo_hears_ada());
    game.player("bo").does(Verb::Slot(0)).does(Verb::Drop);
    assert!(!game.bo_hears_ada());
}

#[test]
fn the_office_and_every_shift_have_radios() {
    for id in ["office", "reactor", "school", "mystery"] {
        let level = &CONTENT.levels[CONTENT.level(id).unwrap()];
        let radios =
            level.stock.iter().filter(|it| CONTENT.items[usize::from(it.kind)].id == "radio");
        assert_eq!(radios.filter(|stock| stock.restock.is_some()).count(), 2, "{id}");
    }
}

#[test]
fn frames_that_are_too_large_or_too_many_are_dropped_and_none_is_logged_or_saved() {
    let mut game = Playtest::office();
    game.wait(1.0);
    let (intercom, logged) = (game.client("ada").intercom(), game.log.len());
    intercom.speak(&frame(SHOUT, MAX_FRAME_BYTES + 1));
    game.wait(0.1);
    assert!(game.heard_by("bo").is_empty());
    let mut heard = 0;
    for _ in 0..ticks(2.0) {
        (0..20).for_each(|_| intercom.speak(&frame(SHOUT, MAX_FRAME_BYTES)));
        game.tick();
        heard += game.heard_by("bo").len();
    }
    assert!((100..120).contains(&heard), "{heard}");
    assert_eq!(game.log.len(), logged);
    assert!(!serde_json::to_string(&game.lobby.host.checkpoint()).unwrap().contains("7,7,7"));
}

#[test]
fn eight_who_talk_at_once_all_hear_each_other_and_move_as_they_would_in_silence() {
    let names = ["ada", "bo", "cy", "di", "ed", "flo", "gus", "hal"];
    let walk = |is_talking: bool| {
        let mut game = Playtest::new(default()).over(BAD_LINK).with_players(&names);
        game.wait(1.0);
        game.player("ada").controls().walk = Vec2::Y;
        let (mut seen, mut heard) = (Vec::new(), 0);
        for tick in 0..ticks(2.0) {
            for name in names.iter().filter(|_| is_talking && tick % 6 != 0) {
                game.client(name).intercom().speak(&frame(SHOUT, MAX_FRAME_BYTES));
            }
            game.tick();
            heard += game.heard_by("bo").len();
            seen.push(game.seen_by("bo").body(game.id("ada")).feet);
        }
        (seen, heard)
    };
    let ((in_silence, _), (while_talking, heard)) = (walk(false), walk(true));
    assert_eq!(in_silence, while_talking);
    assert!((500..700).contains(&heard), "{heard}");
}

#[test]
fn the_murderer_hears_a_shout_and_a_typed_line_through_a_wall_and_not_a_murmur() {
    let talk: [(fn(&mut Playtest), _); 3] = [
        (|game| game.speaks("ada", MURMUR), false),
        (|game| game.speaks("ada", SHOUT), true),
        (|game| game.says("ada", "psst").unwrap(), true),
    ];
    for (talk, is_heard) in talk {
        let mut game = Playtest::yard();
        game.player("ada").stand_at(31.0, 0.8);
        let npc = game.summon_at("prowlers", 35.0, 1.0);
        talk(&mut game);
        game.wait(0.3);
        assert_eq!(game.npc(npc).lured, is_heard);
    }
}

#[test]
fn a_bot_waits_comes_and_carries_on_as_it_is_told() {
    let setup = Setup { bots: Some(1), ..default() };
    let mut game = Playtest::new(setup).with_players(&["ada"]).starting("proving_ground", 1);
    game.wait(20.0);
    let (ada, bot) = (game.id("ada"), game.id("Bolt"));
    let apart = |game: &Playtest| game.feet(ada).distance(game.feet(bot));
    // Called, it comes within reach. Left to itself, it follows at five metres.
    for (cry, (x, z), metres) in [(Cry::Come, (13.0, 7.0), 2.0), (Cry::CarryOn, (1.5, 1.5), 5.5)] {
        game.cries("ada", Cry::Wait);
        game.wait(1.0);
        let waits_at = game.feet(bot);
        game.player("ada").stand_at(x, z).wait(2.0);
        assert!(game.feet(bot).distance(waits_at) < 0.5 && apart(&game) > 6.0);
        game.cries("ada", cry);
        game.wait_until(10.0, |game| apart(game) < metres);
    }
}

#[test]
fn whatever_is_aimed_at_can_be_read_out() {
    let mut game = Playtest::office();
    for (target, words) in
        [("crowbar", "Crowbar, Office"), ("pipe", "broken"), ("job_board", "Difficulty: normal")]
    {
        let at = game.scene().position(game.id(target)).unwrap();
        game.player("ada").go_to(target);
        let (scene, me) = game.client("ada").view().unwrap();
        let call = scene.read_out(me, Look::along(at - scene.body(me).eye()));
        game.player("ada").client().call(call);
        game.wait(0.3);
        let heard = game.last_call("ada", "bo");
        assert!(heard.contains(words), "{heard}");
    }
}
