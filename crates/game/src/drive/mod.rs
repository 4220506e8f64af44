//! One player steered by JSON lines, with a player's powers and knowledge and no more.

mod look;
mod photos;

use std::path::PathBuf;

use bevy::prelude::*;
use oddshift_kit::{
    Client, Id, Scene,
    bot::{Going, Pilot, Step},
    call::{Call, Cry},
    clock::{Tick, ticks},
    input::{Look, Verb},
    item::POCKETS,
    offer::Refusal,
    photo::Edit,
};
use serde::Deserialize;
use serde_json::{Value, json};

use self::photos::Shooting;
use crate::{Connection, Session};

/// How long a `goto` may stand at a locked door, and how long it may take in all.
const BARRED_FOR: Tick = ticks(4.0);
const GOTO_WITHIN: Tick = ticks(120.0);

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
enum Command {
    Look {},
    Goto { id: Option<Id>, at: Option<[f32; 3]> },
    Face { id: Option<Id>, at: Option<[f32; 3]> },
    Crouch { down: Option<bool> },
    Swing { id: Option<Id> },
    Press { id: Id },
    Release {},
    Drop {},
    Throw { id: Option<Id> },
    Slot { n: u8 },
    Ping { id: Option<Id>, at: Option<[f32; 3]> },
    Say { text: String },
    Call { what: Cry },
    ReadOut { id: Option<Id> },
    Wait { seconds: f32 },
    Ready { ready: Option<bool> },
    AskForBot {},
    Photo { file: Option<PathBuf> },
    Pin { id: Option<Id>, at: Option<[f32; 3]> },
    SavePhoto { id: Id, file: PathBuf },
    Caption { id: Id, text: String },
    Link { id: Id, to: Id },
    Unlink { id: Id, to: Id },
    Tear { id: Id },
    HidePhotos { by: String, hidden: Option<bool> },
}

pub struct Driver {
    pub client: Client,
    pub session: Session,
    pilot: Pilot,
    state: State,
}

enum State {
    Joining,
    Ready,
    Going {
        step: Step,
        stage: Id,
        spent: Tick,
        barred: Tick,
    },
    /// Answers after so many ticks.
    Waiting(Tick),
    Shooting(Shooting),
}

/// What a command has come to: more fields for its answer, or why it failed. None while it goes on.
type Outcome = Option<Result<Value, String>>;

fn done() -> Outcome {
    Some(Ok(json!({})))
}

fn refused(client: &Client, why: Refusal) -> String {
    client.view().map(|(scene, _)| scene.refusal_words(why)).unwrap_or_default()
}

fn answer(outcome: Result<Value, String>) -> Value {
    let ok = outcome.is_ok();
    let mut answer = outcome.unwrap_or_else(|why| json!({ "why": why }));
    answer["ok"] = ok.into();
    answer
}

impl Driver {
    pub fn new((session, client): (Session, Client)) -> Self {
        Self { client, session, pilot: default(), state: State::Joining }
    }

    /// Whether no command is under way.
    pub fn is_idle(&self) -> bool {
        matches!(self.state, State::Ready)
    }

    /// Whether it can take the next command.
    pub fn is_ready(&self) -> bool {
        self.is_idle()
            && self.client.view().is_some()
            && *self.session.connection() == Connection::Playing
    }

    /// Runs one tick, and gives the answer to the command under way if that has now ended.
    pub fn tick(&mut self) -> Option<Value> {
        let outcome = match (self.session.connection(), &mut self.state) {
            (Connection::Ended(why), _) => Some(Err(why.to_string())),
            (Connection::Playing, State::Joining | State::Waiting(0)) => done(),
            (Connection::Playing, State::Going { .. }) => self.go(),
            (Connection::Playing, State::Shooting(shooting)) => shooting.wait(&self.client),
            (_, State::Waiting(left)) => {
                *left = left.saturating_sub(1);
                None
            }
            _ => None,
        };
        self.client.tick();
        self.session.tick(&mut self.client);
        if outcome.is_some() {
            self.state = State::Ready;
        }
        outcome.map(answer)
    }

    /// Begins a command. One that takes time is answered by a later [`tick`](Self::tick).
    pub fn command(&mut self, line: &str) -> Option<Value> {
        let outcome = match serde_json::from_str(line.trim_start_matches('\u{feff}')) {
            Ok(command) => self.begin(command).transpose(),
            Err(error) => Some(Err(format!("Not a command: {error}"))),
        };
        outcome.map(answer)
    }

    fn begin(&mut self, command: Command) -> Result<Option<Value>, String> {
        let (scene, me) = self.client.view().ok_or("Not in the game yet")?;
        let known = |id: Id| scene.position(id).ok_or(format!("There is no thing {id}"));
        let in_sight = |id: Id| match known(id).map(|_| scene.sees(me, id))? {
            true => Ok(id),
            false => Err(scene.refusal_words(Refusal::OutOfSight)),
        };
        let in_hand = || scene.hand(me).ok_or("Nothing is in hand");
        let toward = |id: Option<Id>, at: Option<[f32; 3]>| {
            let point = match (id, at.map(Vec3::from)) {
                (Some(id), None) => known(id)?,
                (None, Some(at)) if at.is_finite() => at,
                _ => return Err("It needs either `id` or `at`".to_owned()),
            };
            Ok(Look::along(point - scene.body(me).eye()))
        };
        let mut controls = self.client.controls.clone();
        match command {
            Command::Look {} => {
                return Ok(Some(look::look(&self.client, &self.session, &scene, me)));
            }
            Command::Goto { id, at } => {
                toward(id, at)?;
                let step = match id {
                    Some(id) => goal(&scene, me, id)?,
                    None => Step::Stand(Vec3::from(at.unwrap_or_default()).with_y(0.0)),
                };
                self.state = State::Going { step, stage: scene.stage_id, spent: 0, barred: 0 };
                return Ok(None);
            }
            Command::Wait { seconds } => {
                self.state = State::Waiting(ticks(seconds.clamp(0.0, 3600.0)));
                return Ok(None);
            }
            Command::Press { id } => {
                controls.look = toward(Some(id), None)?;
                if controls.using {
                    // The button has to come up before it can go down again.
                    self.client.controls.using = false;
                    self.client.tick();
                }
                (controls.using, controls.target) = (true, Some(id));
            }
            Command::Ready { ready } => self.client.set_ready(ready.unwrap_or(true)),
            Command::AskForBot {} if self.session.is_offered_a_bot(&self.client) => {
                self.session.ask_for_a_bot(&mut self.client)
            }
            Command::AskForBot {} => {
                return Err("Only a player left alone in a shift is offered a bot".into());
            }
            Command::Release {} => controls.using = false,
            Command::Drop {} => controls.verbs.push_back(in_hand().map(|_| Verb::Drop)?),
            Command::Throw { id } => {
                controls.look = id.map_or(Ok(controls.look), |_| toward(id, None))?;
                controls.verbs.push_back(in_hand().map(|_| Verb::Throw)?);
            }
            Command::Swing { id } => {
                controls.look = id.map_or(Ok(controls.look), |_| toward(id, None))?;
                controls.swing = true;
            }
            Command::Face { id, at } => controls.look = toward(id, at)?,
            Command::Crouch { down } => controls.crouch = down.unwrap_or(true),
            Command::Slot { n: n @ 1..=POCKETS } => controls.verbs.push_back(Verb::Slot(n - 1)),
            Command::Slot { .. } => return Err(format!("The pockets are 1 to {POCKETS}")),
            Command::Ping { id: Some(id), at: None } => {
                let call = Call::Point(in_sight(id)?);
                self.client.call(call);
            }
            Command::Ping { id: None, at: Some(at) } => {
                let call = scene.pinged(me, Look::along(Vec3::from(at) - scene.body(me).eye()));
                self.client.call(call);
            }
            Command::Ping { .. } => return Err("A ping needs either `id` or `at`".into()),
            Command::Say { text } => {
                self.client.say(&text).map_err(|why| refused(&self.client, why.into()))?
            }
            Command::Call { what } => self.client.call(Call::Cry(what)),
            Command::ReadOut { id } => {
                let call = id.map_or(Ok(scene.read_out(me, controls.look)), |id| {
                    in_sight(id).map(Call::Describe)
                })?;
                self.client.call(call);
            }
            Command::Photo { file } => {
                self.state = State::Shooting(Shooting::begin(&mut self.client, file.as_deref())?);
                return Ok(None);
            }
            Command::Pin { id, at } => {
                controls.look = toward(id, at)?;
                (id.map_or_else(
                    || scene.pin_spot(me, controls.look),
                    |on| scene.free_spot(me, on),
                ))
                .map_err(|why| scene.refusal_words(why))?;
                controls.verbs.push_back(Verb::Pin(id));
            }
            Command::SavePhoto { id, file } => photos::save(&self.client, &scene, id, &file)?,
            Command::Caption { id, text } => self.edit(Edit::Caption(id, text))?,
            Command::Link { id, to } => self.edit(Edit::Tie(id, to))?,
            Command::Unlink { id, to } => self.edit(Edit::Untie(id, to))?,
            Command::Tear { id } => self.edit(Edit::Tear(id))?,
            Command::HidePhotos { by, hidden } => {
                self.client.hide_photos_of(&by, hidden.unwrap_or(true))
            }
        }
        self.client.controls = controls;
        Ok(Some(json!({})))
    }

    fn edit(&mut self, edit: Edit) -> Result<(), String> {
        self.client.edit(edit).map_err(|why| refused(&self.client, why))
    }

    fn go(&mut self) -> Outcome {
        let State::Going { step, stage, spent, barred } = &mut self.state else { return None };
        let mut controls = self.client.controls.clone();
        let (scene, me) = self.client.view()?;
        // Walking does not let go of the button: a hold is cancelled by distance, as a person's is.
        let held = controls.target.filter(|_| controls.using && self.pilot.is_idle());
        let going = self.pilot.follow(&scene, me, *step, false, &mut controls);
        if held.is_some() && !controls.using {
            (controls.using, controls.target) = (true, held);
        }
        *spent += 1;
        *barred = if going == Going::Barred { *barred + 1 } else { 0 };
        let outcome = match going {
            _ if scene.stage_id != *stage => {
                Some(Err("The crew has moved to another level".into()))
            }
            _ if !scene.is_standing(me) => Some(Err(scene.refusal_words(Refusal::Downed))),
            Going::There => done(),
            Going::NoWay => Some(Err("There is no way to it".into())),
            _ if *barred > BARRED_FOR => Some(Err("A locked door is in the way".into())),
            _ if *spent > GOTO_WITHIN => Some(Err("It could not be reached in time".into())),
            _ => None,
        };
        if outcome.is_some() {
            self.pilot.rest(&mut controls);
            (controls.using, controls.target) = (held.is_some(), held);
        }
        self.client.controls = controls;
        outcome
    }
}

/// Onto a plate, and within reach of anything else.
fn goal(scene: &Scene, me: Id, id: Id) -> Result<Step, String> {
    match (scene.thing(id), scene.can_reach(me, id, f32::MAX)) {
        (_, Err(why @ Refusal::Carried(_))) => Err(scene.refusal_words(why)),
        _ if id == me || scene.block(id).is_none() => Err("You have it with you".into()),
        (Some(thing), _) if thing.plate => Ok(Step::Keep(id)),
        _ => Ok(Step::Attend(id)),
    }
}
