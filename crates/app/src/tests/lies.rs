//! The window under a host whose state is fit to be let in, and makes no sense.

use bevy::prelude::*;
use oddshift_game::{Session, find_shift};
use oddshift_kit::{
    Id,
    call::{Calling, Errand},
    client::Status,
    dice::{Dice, dice},
    fight::{Struck, Swung},
    host::Shift,
    input::Verb,
    item::Item,
    lease::Lease,
    npc::Npc,
    photo::{Markings, Photo, Pinned},
    player::{Player, Presence, Told, Vitals},
    report::Report,
    stage::{Flags, Hazard, Meters, Notice, Sign, Signals, Stage, Steps},
    turn::Turn,
    writing::{Label, Quoted},
};
use rand::{RngExt, seq::IndexedRandom};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use super::Desk;

/// Values that a moment's play does not give, for the lies to start from.
fn rare(me: Id) -> Vec<Value> {
    let spot = json!({ "at": [4.0, 1.0, 4.0], "turned": [0.0, 0.0, 0.0, 1.0], "tick": 1 });
    let attack = json!({ "target": me, "attack": { "Ranged": 0 }, "beat": { "WindingUp": { "since": 1, "until": 900, "yaw": 0.0 } } });
    let fact = json!({ "readout": 0, "round": 0, "shows": { "Needle": { "at": 1, "low": 2, "high": 3 } } });
    let mut report = Report::default();
    (report.crew, report.story) = ([("ada".into(), default())].into(), vec![default()]);
    vec![
        json!({ "kind": 0, "state": { "OnSurface": spot } }),
        json!({ "kind": 0, "state": { "Inventory": { "by": me, "pocket": 0 } } }),
        json!({ "post": 0, "health": 1.0, "lured": false, "state": { "Attacking": attack } }),
        json!({ "Turning": { "deed": { "Action": 0 }, "since": 1, "from": 0.5, "rate": 0.001, "effort": 1.0 } }),
        json!({ "Owned": { "by": { "Player": me }, "since": 1, "let_go": false } }),
        json!({ "Downed": { "until": 900 } }),
        json!({ "by": me, "tick": 60, "along": [1.0, 0.0], "shielded": false }),
        json!({ "on": me, "group": 0, "layer": 0 }),
        json!({ "caption": "Look", "strings": [me] }),
        json!([{ "Fact": fact }, 60]),
        json!([{ "Spot": [1.0, 1.0] }, 60]),
        json!([{ "Needs": [me, 0] }, 60]),
        json!({ "Objective": 0 }),
        json!(["Words", 60]),
        json!("Words"),
        json!(report),
    ]
}

fn twist(value: &mut Value, dice: &mut Dice) {
    match value {
        Value::Array(all) if dice.random_ratio(1, 8) => all.clear(),
        Value::Array(all) => all.iter_mut().for_each(|it| twist(it, dice)),
        Value::Object(all) => all.values_mut().for_each(|it| twist(it, dice)),
        _ if dice.random() => {}
        Value::Number(own) if own.is_f64() => *value = json!([0.0, -1.0, 9e11, 1e-30].choose(dice)),
        Value::Number(_) => {
            *value = json!([0, 1, 9, 255, 255, 65_535, 4_000_000_000u32].choose(dice))
        }
        Value::String(own) if own.contains(char::is_whitespace) || own == "Words" => own.clear(),
        _ => {}
    }
}

/// Takes one kind of component off something, or twists it, or puts it where it does not belong.
fn lie<C: Component + Serialize + DeserializeOwned>(
    world: &mut World,
    rare: &[Value],
    dice: &mut Dice,
) {
    let owners =
        Vec::from_iter(world.query::<(Entity, &C)>().iter(world).map(|(it, own)| (it, json!(own))));
    let all = Vec::from_iter(world.query_filtered::<Entity, With<Id>>().iter(world));
    let (owner, own) = owners.choose(dice).cloned().unzip();
    let values = Vec::from_iter(rare.iter().chain(&own).filter(|it| C::deserialize(*it).is_ok()));
    let mut value = values.choose(dice).map_or(Value::Null, |it| (*it).clone());
    twist(&mut value, dice);
    let entity = owner.filter(|_| dice.random_ratio(3, 4)).unwrap_or(*all.choose(dice).unwrap());
    match C::deserialize(value) {
        Ok(component) if dice.random_ratio(7, 8) => _ = world.entity_mut(entity).insert(component),
        _ => _ = world.entity_mut(entity).remove::<C>(),
    }
}

#[test]
fn no_state_that_a_client_lets_in_brings_the_window_down() {
    let lies = [
        lie::<Item>,
        lie::<Npc>,
        lie::<Turn>,
        lie::<Lease>,
        lie::<Vitals>,
        lie::<Presence>,
        lie::<Struck>,
        lie::<Swung>,
        lie::<Calling>,
        lie::<Errand>,
        lie::<Told>,
        lie::<Photo>,
        lie::<Pinned>,
        lie::<Markings>,
        lie::<Flags>,
        lie::<Sign>,
        lie::<Label>,
        lie::<Quoted>,
        lie::<Signals>,
        lie::<Meters>,
        lie::<Hazard>,
        lie::<Steps>,
        lie::<Notice>,
        lie::<Report>,
    ];
    let first: u64 = std::env::var("FUZZ_CASE").map_or(0, |case| case.parse().unwrap());
    for (shift, seed) in ["reactor", "school", "mystery"].into_iter().zip(3 * first..) {
        let mut desk = Desk::hosting("", |lobby| {
            let level = find_shift(lobby.host.scene().content, shift).unwrap();
            lobby.host.start(Shift { level, difficulty: default(), seed });
            lobby.add_bot();
        });
        desk.app
            .world_mut()
            .resource_mut::<oddshift_kit::Client>()
            .controls
            .verbs
            .push_back(Verb::Photo(None));
        desk.wait(0.2);
        let (mut dice, me, stage) = (dice(seed, "lies"), desk.scene().1, desk.scene().0.stage_id);
        for _ in 0..80 {
            {
                let mut lobby = desk.app.world().resource::<Session>().lobby().unwrap();
                // Its own rules would trip over the lies.
                lobby.host.pause();
                let world = lobby.host.world_mut();
                (0..6).for_each(|_| lies.choose(&mut dice).unwrap()(world, &rare(me), &mut dice));
                let mut players = world.query::<&mut Player>();
                players.iter_mut(world).for_each(|mut player| player.seat = dice.random());
                let mut stage = oddshift_kit::id::ById::of_mut::<Stage>(world, stage).unwrap();
                stage.started = *[0, 4_000_000_000].choose(&mut dice).unwrap();
            }
            desk.wait(0.05);
        }
        assert_eq!(desk.client().status(), Status::Playing);
    }
}
