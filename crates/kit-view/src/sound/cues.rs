//! What there is to hear, read from the state of the game on each frame.

use std::collections::BTreeMap;

use bevy::prelude::*;
use oddshift_kit::{
    Client, Id, Scene,
    call::Calling,
    clock::Tick,
    content::{Role, Shape},
    item::ItemState,
    level::{Level, Placed},
    movement::Body,
    photo::Rewinding,
    stage::Flags,
    turn::Turn,
};

use super::{ambience, fights, landings::Landings, recipes::recipe, synth::Recipe, voice::Arrival};
use crate::Bus;

/// Metres beyond which nothing is heard.
const EARSHOT: f32 = 24.0;
/// How many of a level's own loops play at once.
const MOST_LOOPS: usize = 6;
/// How much further a broken thing carries.
const FAULT_GAIN: f32 = 2.0;
/// Metres from one footstep to the next, for a player and for an NPC of their size.
const STRIDE: f32 = 1.7;
const NPC_STRIDE: f32 = 0.9;
/// How much further a murderer's footsteps carry.
const HEAVY_GAIN: f32 = 2.6;

/// Why something sounds. A sound starts when its reason appears, and a loop stops when it goes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    Emitter(usize),
    Turning(Id),
    Step(Id, u32),
    /// An item, and whether it is carried, and whether it is in a hand.
    Item(Id, bool, bool),
    Call(Id, Tick),
    /// Whose camera, and when it is ready again.
    Shutter(Id, Tick),
    Objective(usize),
    Hazard,
    Alarm,
    Ended,
    /// An NPC has begun to attack.
    Roused(Id),
    Hunted,
    Lured(Id),
    /// Each with the tick of its blow.
    WindUp(Id, Tick),
    Swing(Id, Tick),
    Blow(Id, Tick),
    OwnSwing,
    Fallen(Id),
    /// A part of the ambience.
    Bed(&'static str),
}

impl Reason {
    pub fn bus(self) -> Bus {
        match self {
            Self::Emitter(_) => Bus::Machines,
            Self::Bed(_) => Bus::Ambience,
            Self::Alarm | Self::Hazard | Self::Hunted | Self::Roused(_) | Self::WindUp(..) => {
                Bus::Alarms
            }
            _ => Bus::Effects,
        }
    }
}

#[derive(Default)]
pub struct Cues(BTreeMap<Reason, Cue>);

impl Cues {
    pub fn add(&mut self, reason: Reason, cue: Option<Cue>) {
        self.0.extend(cue.map(|cue| (reason, cue)));
    }
}

#[derive(Clone, Copy)]
pub struct Cue {
    pub recipe: &'static Recipe,
    /// None for what is heard the same everywhere.
    pub at: Option<Vec3>,
    /// The thing that makes it. A door does not muffle itself.
    pub thing: Option<usize>,
    /// It comes from something broken, and so carries further.
    pub is_fault: bool,
    pub intensity: f32,
    pub volume: f32,
    /// It is all round, but beyond the walls.
    pub is_muffled: bool,
    pub is_captioned: bool,
}

impl Cue {
    pub fn new(name: &str, at: Option<Vec3>) -> Option<Self> {
        Some(Self {
            recipe: recipe(name)?,
            at,
            thing: None,
            is_fault: false,
            intensity: 1.0,
            volume: 1.0,
            is_muffled: false,
            is_captioned: true,
        })
    }

    /// The key of `[words]` for what the HUD says of it, if it tells the player something.
    pub fn caption(&self) -> Option<&'static str> {
        Some(match (self.recipe.name, self.is_fault) {
            _ if !self.is_captioned => return None,
            ("hiss", true) => "heard_hiss",
            ("crackle", true) => "heard_crackle",
            ("water", true) => "heard_water",
            (_, true) => "heard_fault",
            ("piano", _) => "heard_piano",
            ("phone", _) => "heard_phone",
            ("engine", _) => "heard_engine",
            ("bell", _) => "heard_bell",
            ("tread", _) => "heard_tread",
            ("heartbeat", _) => "heard_heartbeat",
            ("crash", _) => "heard_crash",
            ("stir", _) => "heard_stir",
            ("whistle", _) => "heard_whistle",
            ("swipe_coming", _) => "heard_swipe_coming",
            ("swing_coming", _) => "heard_swing_coming",
            ("throw_coming", _) => "heard_throw_coming",
            _ => return None,
        })
    }

    fn gain(&self) -> f32 {
        self.volume * if self.is_fault { FAULT_GAIN } else { 1.0 }
    }

    pub fn arrival(&self, scene: &Scene, eye: &Transform) -> Arrival {
        let mut arrival = self.at.map_or(Arrival::all_round(!self.is_muffled), |at| {
            Arrival::from(at, eye, scene.is_clear(eye.translation, at, self.thing))
        });
        let metres = self.at.map_or(0.0, |at| at.distance(eye.translation));
        let fade = (1.0 - metres / EARSHOT).max(0.0).sqrt();
        arrival.gain = (arrival.gain * self.gain() * fade).min(1.0);
        arrival
    }
}

/// What is kept about one stage to tell its sounds.
pub struct Soundscape {
    pub stage: Id,
    /// The `sound` parts of every model, each with its group.
    emitters: Vec<(Cue, usize)>,
    /// Where each player and NPC last was, and the metres that they have walked.
    walked: BTreeMap<Id, (Vec3, f32)>,
    landings: Landings,
}

fn emitters(level: &Level) -> Vec<(Cue, usize)> {
    let things = level.things.iter().enumerate().map(|(index, thing)| (&thing.placed, Some(index)));
    let mut emitters = Vec::new();
    for (Placed { model, transform, .. }, thing) in
        things.chain(level.props.iter().map(|prop| (prop, None)))
    {
        for (index, group) in model.groups.iter().enumerate() {
            emitters.extend(group.parts.iter().filter_map(|part| {
                let Shape::Sound(name) = &part.shape else { return None };
                let at = *transform * (group.origin * part.transform.translation);
                Some((Cue { thing, ..Cue::new(name, Some(at))? }, index))
            }));
        }
    }
    emitters
}

impl Soundscape {
    pub fn new(scene: &Scene) -> Self {
        Self {
            stage: scene.stage_id,
            emitters: emitters(scene.level),
            walked: default(),
            landings: default(),
        }
    }

    pub fn cues(&mut self, client: &Client, eye: &Transform) -> BTreeMap<Reason, Cue> {
        let Some((scene, me)) = client.view() else { return default() };
        let mut cues = Cues(self.loudest_loops(&scene, eye).collect());
        self.footsteps(&mut cues, &scene);
        self.landings.add(&mut cues, &scene);
        fights::add(&mut cues, client, &scene, me);
        ambience::add(&mut cues, &scene, me);
        let mut add = |reason, cue| cues.add(reason, cue);

        for (id, thing) in scene.things() {
            if let (Some(name), Turn::Turning(_) | Turn::Rewinding(_)) =
                (&thing.sound, client.turn(id))
            {
                let cue = Cue::new(name, scene.position(id));
                add(
                    Reason::Turning(id),
                    cue.map(|cue| Cue { thing: scene.thing_index(id), ..cue }),
                );
            }
        }
        for (id, item) in scene.items() {
            let carried = item.state.owner().is_some();
            let reason = Reason::Item(id, carried, matches!(item.state, ItemState::Held { .. }));
            add(reason, Cue::new(if carried { "take" } else { "drop" }, scene.position(id)));
        }
        for (id, _) in scene.players() {
            if let Some(Calling(Some((_, when)))) = scene.get(id) {
                add(Reason::Call(id, *when), Cue::new("ping", None));
            }
            // The player's own does not wait for the host.
            let heard = || scene.get(id).map(|Rewinding(until)| *until);
            if let Some(until) = if id == me { client.winds_on_until() } else { heard() } {
                add(Reason::Shutter(id, until), Cue::new("shutter", Some(scene.body(id).eye())));
            }
        }

        let script = &scene.level.script;
        for objective in script.objectives.iter().filter(|objective| scene.signal(objective.signal))
        {
            add(Reason::Objective(objective.signal), Cue::new("done", None));
        }
        if let Some(hazard @ 1..) = scene.room_of(me).map(|room| scene.hazard(room)) {
            let intensity = f32::from(hazard) / 100.0;
            add(Reason::Hazard, Cue::new("geiger", None).map(|cue| Cue { intensity, ..cue }));
        }
        match scene.stage.ended {
            Some((outcome, _)) => add(Reason::Ended, Cue::new(outcome.name(), None)),
            None if scene.holds(&script.alarm) => add(Reason::Alarm, Cue::new("alarm", None)),
            None => {}
        }
        cues.0
    }

    fn footsteps(&mut self, cues: &mut Cues, scene: &Scene) {
        self.walked.retain(|id, _| scene.get::<Body>(*id).is_some());
        for id in scene.players().map(|(id, _)| id).chain(scene.npcs().map(|(id, _)| id)) {
            let body = scene.body(id);
            let (last, metres) = self.walked.entry(id).or_insert((body.feet, 0.0));
            if !body.crouched && !body.airborne {
                *metres += last.xz().distance(body.feet.xz());
            }
            *last = body.feet;
            let (name, stride, volume) = match scene.npc_kind(id) {
                Some(kind) if kind.role == Role::Murderer => {
                    ("tread", NPC_STRIDE * kind.look.scale, HEAVY_GAIN)
                }
                Some(kind) => ("step", NPC_STRIDE * kind.look.scale, kind.look.scale),
                None => ("step", STRIDE, 1.0),
            };
            let cue =
                Cue::new(name, Some(body.feet + Vec3::Y * 0.2)).map(|cue| Cue { volume, ..cue });
            cues.add(Reason::Step(id, (*metres / stride) as u32), cue);
        }
    }

    fn loudest_loops(&self, scene: &Scene, eye: &Transform) -> impl Iterator<Item = (Reason, Cue)> {
        let sounding = self.emitters.iter().enumerate().filter_map(|(index, &(mut cue, group))| {
            cue.at.filter(|at| at.distance(eye.translation) < EARSHOT)?;
            if let Some(thing) = cue.thing {
                scene.holds(scene.level.things[thing].shown.get(group)?).then_some(())?;
                cue.is_fault = scene.flags(scene.thing_id(thing)).has(Flags::BROKEN);
            }
            Some((cue.arrival(scene, eye).gain * cue.gain(), Reason::Emitter(index), cue))
        });
        let mut sounding: Vec<_> = sounding.collect();
        sounding.sort_by(|a, b| b.0.total_cmp(&a.0));
        sounding.into_iter().take(MOST_LOOPS).map(|(_, reason, cue)| (reason, cue))
    }
}

#[cfg(test)]
mod tests {
    use oddshift_game::{Lobby, Setup, load_content};
    use oddshift_kit::client::Introduction;

    use super::*;

    #[test]
    fn every_sound_that_the_content_names_has_a_recipe() {
        let content = load_content(None).unwrap();
        let parts =
            content.models.values().flat_map(|model| &model.groups).flat_map(|group| &group.parts);
        for part in parts {
            if let Shape::Sound(name) = &part.shape {
                assert!(recipe(name).is_some_and(|recipe| recipe.seconds.is_none()), "{name}");
            }
        }
        let things = content.levels.iter().flat_map(|level| &level.things);
        for name in things.filter_map(|thing| thing.sound.as_ref()) {
            assert!(recipe(name).is_some(), "{name}");
        }
    }

    #[test]
    fn each_kind_of_fault_is_heard_across_its_room_and_only_while_it_is_broken() {
        let (content, mut kinds) = (load_content(None).unwrap(), BTreeMap::new());
        for seed in 0..8 {
            let setup = Setup {
                shift: content.level("reactor"),
                players: 8,
                bots: Some(7),
                seed,
                ..default()
            };
            let mut lobby = Lobby::new(content.clone(), setup);
            let link = lobby.connect(default(), default());
            let mut client = Client::new(content.clone(), link, Introduction::person("ada"));
            for _ in 0..120 {
                client.tick();
                lobby.tick();
            }
            let (scene, _) = client.view().unwrap();
            let mut soundscape = Soundscape::new(&scene);
            for (id, thing) in scene.things() {
                let Some(fault) = thing.fault else { continue };
                let middle = scene.level.rooms[thing.placed.room].area.center();
                let cues = soundscape.cues(&client, &Transform::from_xyz(middle.x, 1.6, middle.y));
                let broken = scene.flags(id).has(Flags::BROKEN);
                assert_eq!(
                    cues.values().any(|cue| cue.is_fault && cue.thing == scene.thing_index(id)),
                    broken,
                    "{}",
                    thing.name
                );
                *kinds.entry(fault.kind).or_insert(false) |= broken;
            }
        }
        assert_eq!(kinds.into_values().collect::<Vec<_>>(), [true; 3]);
    }
}
