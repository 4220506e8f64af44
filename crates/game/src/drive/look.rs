//! The answer to `look`: all that this client knows.

use bevy::prelude::*;
use oddshift_kit::{
    Client, Id, Scene,
    call::{Call, Calling, Errand},
    client::Print,
    item::{Item, POCKETS},
    link::Path,
    npc::{Beat, Npc, NpcState},
    photo::Photo,
    player::{Presence, Vitals},
    readout::Shown,
    report::Report,
    stage::{Flags, Notice, Sign},
};
use serde_json::{Map, Value, json};

/// How far away a screen or a map can be read, in metres.
const LEGIBLE: f32 = 6.0;

fn rounded(value: f32) -> f64 {
    (f64::from(value) * 1e3).round() / 1e3
}

fn point(at: Vec3) -> [f64; 3] {
    at.to_array().map(rounded)
}

fn room_id<'w>(scene: &Scene<'w>, id: Id) -> Option<&'w str> {
    scene.room_of(id).map(|room| scene.level.rooms[room].id.as_str())
}

pub(super) fn look(client: &Client, session: &crate::Session, scene: &Scene, me: Id) -> Value {
    let held = client.controls.target.filter(|_| client.controls.using);
    let prompt = held
        .or(scene.aimed_at(me, client.controls.look))
        .map(|target| scene.prompt(me, target, "E"));
    let told = client.told().map(|why| scene.refusal_words(why));
    let mut own = player(scene, me);
    own["hand"] = json!(scene.hand(me));
    own["slots"] = (0..POCKETS).map(|pocket| json!(scene.pocket(me, pocket))).collect();
    own["hidden"] = scene.is_hidden(me).into();
    own["hazard"] = json!(scene.room_of(me).map(|room| scene.hazard(room)));
    let objectives: Vec<_> = (scene.open_objectives())
        .map(|(_, open)| json!({ "id": scene.level.script.signals[open.signal].id, "text": open.text, "hint": open.hint }))
        .collect();
    json!({
           "level": scene.level.id,
           "ticket": session.ticket(),
           "hosting": session.lobby().is_some(),
           "bot_offered": session.is_offered_a_bot(client),
           "seconds": rounded(scene.seconds()),
           "outcome": scene.stage.ended.map(|(outcome, _)| outcome.name()),
           "report": scene.get::<Report>(scene.stage_id),
           "notice": scene.get::<Notice>(scene.stage_id).and_then(|notice| Some(&notice.0.as_ref()?.0)),
           "objective": objectives.first().map(|first| &first["text"]),
           "objectives": objectives,
           "prompt": prompt.map(|prompt| prompt.unwrap_or_else(|why| why)).filter(|words| !words.is_empty()).or(told.clone()),
           "told": told,
           "text": text(client, scene, me),
           "chat": client.chat().map(|line| json!({ "by": line.by, "text": line.text })).collect::<Value>(),
           "me": own,
           "players": scene.players().filter(|(id, _)| *id != me).map(|(id, _)| player(scene, id)).collect::<Value>(),
           "npcs": scene.npcs().map(|(id, own)| npc(scene, me, id, own)).collect::<Value>(),
    "things": (scene.things().map(|(id, _)| id).chain(scene.items().map(|(id, _)| id)))
               .map(|id| thing(client, scene, id))
               .collect::<Value>(),
       })
}

fn player(scene: &Scene, id: Id) -> Value {
    let harm = scene.get::<Vitals>(id).map_or(0, |vitals| vitals.harm());
    let Presence { ready, route } = scene.get(id).copied().unwrap_or_default();
    let path = route.map(|route| match route.path {
        Path::Local => "local",
        Path::Direct => "direct",
        Path::Relayed => "relayed",
    });
    let call = scene.get::<Calling>(id).and_then(|calling| calling.0);
    let fresh =
        call.filter(|(call, _)| !matches!(call, Call::Fact(reading) if !reading.is_current(scene)));
    json!({
        "id": id,
        "name": scene.name(id),
        "pos": point(scene.body(id).feet),
        "room": room_id(scene, id),
        "ready": ready,
        "path": path,
        "ping_ms": route.map(|route| route.round_trip_ms),
        "health": 100 - harm.min(100),
        "downed": !scene.is_standing(id),
        "call": fresh.map(|(call, _)| scene.call_words(call)),
        "doing": scene.get::<Errand>(id).and_then(|errand| errand.0).map(|job| scene.job_words(job)),
    })
}

fn npc(scene: &Scene, me: Id, id: Id, npc: &Npc) -> Value {
    let (attack, beat) = match npc.state {
        NpcState::Attacking { attack, beat, .. } => (Some(attack.name()), Some(beat)),
        _ => (None, None),
    };
    json!({
        "id": id,
        "name": scene.name(id),
        "role": scene.npc_kind(id).map(|kind| kind.role.name()),
        "pos": point(scene.body(id).feet),
        "room": room_id(scene, id),
        "in_sight": scene.sees(me, id),
        "health": (npc.health * 100.0).ceil() as u8,
        "can_be_harmed": scene.can_be_harmed(id),
        "state": npc.state.name(),
        "target": npc.state.target().map(|target| scene.name(target)),
        "attack": attack,
        "winding_up": matches!(beat, Some(Beat::WindingUp { .. })),
    })
}

fn photo(client: &Client, scene: &Scene, id: Id, photo: &Photo) -> Value {
    let (picture, bytes) = match client.print(id) {
        Print::Picture(jpeg) => ("here", Some(jpeg.bytes().len())),
        Print::Coming => ("coming", None),
        Print::Card => ("card", None),
        Print::Hidden => return json!({ "by": photo.taker, "picture": "hidden" }),
    };
    let evidence = photo.evidence.iter().map(|seen| json!({ "id": seen.thing, "text": seen.text }));
    json!({
        "by": photo.taker,
        "picture": picture,
        "bytes": bytes,
        "pinned": scene.pin(id).is_some(),
        "on": scene.pin(id).and_then(|pin| pin.on),
        "normal": scene.hanging(id).map(|spot| point(spot.turned * Vec3::Y)),
        "caption": scene.caption(id),
        "links": scene.tied_to(id),
        "evidence": evidence.collect::<Value>(),
    })
}

fn thing(client: &Client, scene: &Scene, id: Id) -> Value {
    let (lease, turn) = (scene.lease(id), scene.turn(id));
    let mut value = json!({
        "id": id,
        "name": scene.name(id),
        "pos": scene.position(id).map(point),
        "room": room_id(scene, id),
        "lease": lease.state(),
        "locked_by": lease.locked_by().map(|holder| scene.holder_name(holder)),
        "progress": rounded(turn.progress(scene.now)),
    });
    if let Some(thing) = scene.thing(id) {
        let set =
            thing.flags.iter().zip(0..).filter(|(_, bit)| scene.flags(id).has(Flags(1 << bit)));
        value["tags"] = json!(thing.tags);
        value["flags"] = set.map(|(name, _)| json!(name)).collect();
        value["state"] = turn.state(scene.flags(id).has(Flags::ON)).into();
        if thing.socket.is_some() {
            value["socketed"] = json!(scene.socketed(id));
        }
    }
    if let Some((item, kind)) = scene.get::<Item>(id).zip(scene.item_kind(id)) {
        value["tags"] = json!(kind.tags);
        value["item"] = item.state.name().into();
        value["holder"] = json!(item.state.owner().map(|owner| scene.name(owner)));
    }
    if let Some(own) = scene.get(id) {
        value["photo"] = photo(client, scene, id, own);
    }
    value
}

/// What the screens and writings in sight say, and what has been read out.
fn text(client: &Client, scene: &Scene, me: Id) -> Vec<Value> {
    let mut texts = Vec::new();
    for reading in client.readings() {
        let screen = reading.source(scene).map(|readout| scene.thing_id(readout.screen));
        texts.push(json!({ "id": screen, "text": reading.words(scene) }));
        if let (Shown::Needle { at, low, high }, Some(text)) = (reading.shows, texts.last_mut()) {
            text["needle"] = json!({ "at": at, "low": low, "high": high });
        }
    }
    for (id, _) in scene.things() {
        if let Some(text) = scene.known(id) {
            texts.push(json!({ "id": id, "text": text, "heard": scene.writing(id).is_none() }));
        }
    }
    for (id, thing) in scene.things().filter(|(id, _)| scene.can_reach(me, *id, LEGIBLE).is_ok()) {
        if let Some(Sign(text)) = scene.get(id).filter(|sign: &&Sign| !sign.0.is_empty()) {
            texts.push(json!({ "id": id, "text": text }));
        }
        if thing.has_tag("map") {
            let named =
                scene.level.script.meters.iter().enumerate().filter_map(|(index, meter)| {
                    Some((meter.name.clone()?, json!(scene.meter(index))))
                });
            let hazard = scene
                .level
                .rooms
                .iter()
                .enumerate()
                .map(|(index, room)| (room.id.clone(), json!(scene.hazard(index))));
            texts.push(json!({ "id": id, "meters": named.collect::<Map<_, _>>(), "hazard": hazard.collect::<Map<_, _>>() }));
        }
    }
    texts
}
