//! One player's side of the game: it sends intent, predicts its own movement and mirrors the rest.

mod album;
mod fetch;
mod prediction;
mod receive;
mod talk;
mod trail;

use std::{collections::VecDeque, sync::Arc};

use bevy::prelude::*;
use bevy_replicon::prelude::*;

use self::{album::Darkroom, fetch::Fetch, prediction::Prediction, trail::Trails};
pub use self::{album::Print, fetch::Fetched, prediction::Corrections};
use crate::{
    Content, Id, Scene, VERSION,
    call::{Call, Job},
    chat::{Allowance, History},
    clock::{Clock, SEND_EVERY, Tick, ticks},
    id::ById,
    input::{Controls, Input, Verb},
    level::Manner,
    link::{Bytes, Ending, Lane, Link},
    mirror,
    movement::Body,
    offer::Refusal,
    player::Told,
    pose::Sighting,
    readout::Reading,
    turn::{Turn, TurnInput},
    wire::{self, Hello, Outbox, ToHost},
};

/// How long a refusal stays on screen.
const TOLD_FOR: Tick = ticks(2.5);
/// How long a use is shown as begun with no word from the host.
const ANTICIPATE_FOR: Tick = ticks(0.6);

/// Who is joining.
#[derive(Clone, Debug)]
pub struct Introduction {
    /// The host refuses one that is not [valid](crate::player::valid_name), and numbers one that is
    /// taken.
    pub name: String,
    /// Bots leave the leading to people, so they need to know who is one.
    pub bot: bool,
    /// The host refuses any but its own [`VERSION`].
    pub version: String,
}

impl Introduction {
    /// For someone whom bots follow and help.
    pub fn person(name: &str) -> Self {
        Self { name: name.into(), bot: false, version: VERSION.into() }
    }

    /// For a client that a [`Bot`](crate::Bot) plays. The host sends it no voices.
    pub fn bot(name: &str) -> Self {
        Self { bot: true, ..Self::person(name) }
    }
}

/// How far a connection has got.
#[derive(Clone, Debug, PartialEq)]
pub enum Status {
    /// It is connected and has no [view](Client::view) yet, as also for a moment when the level changes.
    Joining,
    /// It has a view, and its controls take effect.
    Playing,
    /// The link has closed for good. To rejoin, make a new client with the same key and name.
    Ended(Ending),
}

/// A client keeps its own world, so leaving a lobby is dropping it.
#[derive(Resource)]
pub struct Client {
    /// What the player is doing. It is sampled on each [`tick`](Self::tick).
    pub controls: Controls,
    world: World,
    link: Box<dyn Link>,
    outbox: Outbox,
    who: Introduction,
    fetch: Fetch,
    me: Option<Id>,
    age: Tick,
    prediction: Prediction,
    sighting: Sighting,
    trails: Trails,
    readings: Vec<Reading>,
    /// The use that the present press should have begun, shown until the host answers.
    anticipated: Option<(Id, Turn, Tick)>,
    was_using: bool,
    /// The ages at which its last swing began and ends.
    swing: Option<(Tick, Tick)>,
    heard_at: Tick,
    bytes_received: u64,
    notes: VecDeque<Bytes>,
    darkroom: Darkroom,
    chat: History,
    lines_allowed: Allowance,
}

fn hello(who: &Introduction, content: &Content) -> Hello {
    let Introduction { name, bot, version } = who.clone();
    Hello { version, content: content.digest, name, bot }
}

impl Client {
    /// Says hello over `link` at once. A host with another pack than `content` has sends its own.
    pub fn new(content: Arc<Content>, mut link: Box<dyn Link>, who: Introduction) -> Self {
        link.send(Lane::Reliable, wire::encode(&hello(&who, &content)).into());
        Self {
            controls: default(),
            darkroom: Darkroom::new(link.route()),
            world: mirror::open(content),
            link,
            outbox: default(),
            who,
            fetch: default(),
            me: None,
            age: 0,
            prediction: default(),
            sighting: default(),
            trails: default(),
            readings: Vec::new(),
            anticipated: None,
            was_using: false,
            swing: None,
            heard_at: 0,
            bytes_received: 0,
            notes: VecDeque::new(),
            chat: default(),
            lines_allowed: default(),
        }
    }

    /// Call this 60 times for each second of game time.
    pub fn tick(&mut self) {
        self.age += 1;
        self.trails.advance();
        self.world.resource_mut::<Clock>().0 += 1;
        self.receive();
        let mut is_due = self.age.is_multiple_of(SEND_EVERY);
        if let Some(me) = self.me.filter(|_| self.view().is_some()) {
            self.begin_swing(me);
            let input = Input::sample(&mut self.controls);
            self.prediction.predict(&mut self.world, me, input);
            self.trails.apply(&mut self.world, me);
            self.anticipate(me, input);
            is_due |= matches!(input.verb, Some(Verb::Pin(_)));
        }
        if is_due {
            self.send();
        }
        self.send_pictures();
    }

    /// Check it on each tick: a refusal by the host shows only here.
    pub fn status(&self) -> Status {
        match self.link.ended() {
            Some(ending) => Status::Ended(ending),
            None if self.view().is_some() => Status::Playing,
            None => Status::Joining,
        }
    }

    /// The game as this client knows it, and its own player. None until it is in step with the host.
    pub fn view(&self) -> Option<(Scene<'_>, Id)> {
        let (scene, me) = (Scene::new(&self.world)?, self.me?);
        (self.prediction.stage == Some(scene.stage_id) && scene.get::<Body>(me).is_some())
            .then_some((scene, me))
    }

    /// The screens that this player can read now.
    pub fn readings(&self) -> &[Reading] {
        &self.readings
    }

    /// The screen that this player is holding, and what it shows.
    pub fn held_reading(&self) -> Option<(Id, Reading)> {
        let (scene, me) = self.view()?;
        self.readings.iter().find_map(|reading| {
            let screen = scene.thing_id(reading.source(&scene)?.screen);
            (scene.lease(screen).user() == Some(me)).then_some((screen, *reading))
        })
    }

    /// A thing's turn. A use by this player shows at once, before the host has confirmed it.
    pub fn turn(&self, id: Id) -> Turn {
        match self.anticipated {
            Some((target, turn, _)) if target == id => turn,
            _ => self.world.of(id).copied().unwrap_or_default(),
        }
    }

    /// How far this player's swing has got, from 0 to 1, `share` of the way to the next tick.
    pub fn swing(&self, share: f32) -> Option<f32> {
        let (began, ends) = self.swing.filter(|(_, ends)| self.age < *ends)?;
        Some(((self.age - began) as f32 + share) / (ends - began) as f32)
    }

    /// Why the host has just refused or cancelled a use.
    pub fn told(&self) -> Option<Refusal> {
        let (refusal, when) = self.world.of::<Told>(self.me?)?.0?;
        (self.world.resource::<Clock>().saturating_sub(when) < TOLD_FOR).then_some(refusal)
    }

    /// Where to draw a player's feet or an item's middle, `share` of the way to the next tick.
    pub fn drawn_at(&self, id: Id, share: f32) -> Option<Transform> {
        if Some(id) == self.me {
            let feet = self.prediction.drawn_feet(self.world.of::<Body>(id)?.feet, share);
            return Some(
                Transform::from_translation(feet).with_rotation(self.controls.look.rotation()),
            );
        }
        self.trails.pose(&self.world, id, share)
    }

    /// Whether the host has confirmed every verb, press and picture so far, so that leaving now loses none.
    pub fn is_heard(&self) -> bool {
        self.controls.verbs.is_empty()
            && !self.controls.swing
            && self.prediction.is_steady()
            && self.darkroom.is_done()
    }

    /// How often, and how far, the host has moved this player from where they were predicted to be.
    pub fn corrections(&self) -> Corrections {
        self.prediction.corrections
    }

    /// Pings or calls out to the crew. The host refuses a call about what this player cannot see.
    pub fn call(&mut self, call: Call) {
        self.outbox.put(Lane::Reliable, &ToHost::Call(call));
    }

    /// Tells the crew what this player is seeing to.
    pub fn announce(&mut self, job: Option<Job>) {
        self.outbox.put(Lane::Reliable, &ToHost::Errand(job));
    }

    /// Sets this player's [`Presence::ready`](crate::player::Presence::ready), which each new stage
    /// clears. The game decides what follows.
    pub fn set_ready(&mut self, ready: bool) {
        self.outbox.put(Lane::Reliable, &ToHost::Ready(ready));
    }

    /// Sends something of the game's own to the host, which the kit does not read.
    pub fn send_note(&mut self, note: Bytes) {
        self.outbox.put(Lane::Reliable, &ToHost::Note(note));
    }

    /// What the host has [sent](crate::Host::send_note) since this was last called, in order.
    pub fn take_notes(&mut self) -> Vec<Bytes> {
        std::mem::take(&mut self.notes).into()
    }

    /// For how many ticks nothing has come from the host.
    pub fn silence(&self) -> Tick {
        self.age - self.heard_at
    }

    /// Ends the connection. With any reason but [`Ending::Left`], the host expects this player back.
    pub fn close(&mut self, why: Ending) {
        self.link.close(why);
    }

    /// A swing lands on what this player sees, and the host checks that against the recent past.
    fn begin_swing(&mut self, me: Id) {
        if self.controls.swing
            && self.controls.verbs.is_empty()
            && self.swing(0.0).is_none()
            && let Some(scene) = Scene::new(&self.world)
        {
            self.controls.swing = false;
            if scene.is_standing(me) {
                self.controls.verbs.push_back(Verb::Swing(scene.swung_at(me, self.controls.look)));
                self.swing = Some((self.age, self.age + ticks(*scene.weapon(me).seconds)));
            }
        }
    }

    fn anticipate(&mut self, me: Id, input: Input) {
        let Some(scene) = Scene::new(&self.world) else { return };
        let using = input.is_down(Input::USE);
        let pressed = input.target.filter(|_| using && !self.was_using);
        self.was_using = using;
        if let Some(target) = pressed
            && let Ok(offer) = scene.offer(me, target)
            && offer.seconds > 0.0
        {
            // The host takes a tick to grant the lease.
            let turn = scene
                .turn(target)
                .after(TurnInput::Turn { deed: offer.deed, seconds: offer.seconds }, scene.now + 1);
            self.anticipated = Some((target, turn, scene.now));
        }
        self.anticipated = self.anticipated.filter(|(target, turn, since)| {
            let answered = matches!(scene.lease(*target), crate::lease::Lease::Owned { .. });
            let toggle = (turn.deed().and_then(|deed| scene.action(*target, deed)))
                .is_some_and(|action| action.manner == Manner::Toggle);
            !answered && (using || toggle) && scene.now.saturating_sub(*since) < ANTICIPATE_FOR
        });
    }

    fn send(&mut self) {
        let sent: Vec<_> = self.world.resource_mut::<ClientMessages>().drain_sent().collect();
        for (channel, bytes) in sent {
            // These are acknowledgements. A lost one only makes the host repeat itself, which costs
            // less than a second packet on every send.
            self.outbox.put(Lane::Unreliable, &ToHost::Replicon(channel as u8, bytes));
        }
        for frame in self.prediction.unconfirmed(self.sighting.confirmed()).iter().flatten() {
            self.outbox.put(Lane::Unreliable, frame);
        }
        self.outbox.flush(&mut *self.link);
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.link.close(Ending::Left);
    }
}
