//! What there is to hear, read from the state of the game on each frame.

use bevy::prelude::*;
use oddshift_kit::{
    Client, Id, Scene,
    content::Shape,
    level::{Level, Placed},
    stage::{Flags, Notice, Stepped},
    turn::Turn,
};

use super::{
    ambience,
    crew::{self, Footsteps},
    cues::{Cue, Cues, EARSHOT, Reason},
    fights,
    landings::Landings,
};
use crate::Talking;

/// How many of a level's own loops play at once.
const MOST_LOOPS: usize = 6;
/// Metres within which a player may be who moved a door.
const BY: f32 = 3.0;

/// What is kept about one stage to tell its sounds.
pub struct Soundscape {
    pub stage: Id,
    /// The `sound` parts of every model, each with its group.
    emitters: Vec<(Cue, usize)>,
    footsteps: Footsteps,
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
            footsteps: default(),
            landings: default(),
        }
    }

    pub fn cues(&mut self, client: &Client, eye: &Transform, talking: &Talking) -> Cues {
        let Some((scene, me)) = client.view() else { return default() };
        let mut cues = Cues(self.loudest_loops(&scene, eye).collect());
        self.footsteps.add(&mut cues, &scene);
        self.landings.add(&mut cues, &scene);
        things(&mut cues, client, &scene);
        crew::add(&mut cues, client, &scene, me);
        crew::talk(&mut cues, client, &scene, talking);
        fights::add(&mut cues, client, &scene, me);
        ambience::add(&mut cues, &scene, me);
        shift(&mut cues, &scene, me);
        cues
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

fn things(cues: &mut Cues, client: &Client, scene: &Scene) {
    for (id, thing) in scene.things() {
        let (at, flags) = (scene.position(id), scene.flags(id));
        let cue = |name| Cue::new(name, at).map(|cue| Cue { thing: scene.thing_index(id), ..cue });
        match &thing.sound {
            Some(name) if matches!(client.turn(id), Turn::Turning(_) | Turn::Rewinding(_)) => {
                let is_by =
                    |player| at.is_some_and(|at| scene.body(player).eye().distance(at) < BY);
                let is_eerie = thing.door.is_some() && !scene.players().any(|(id, _)| is_by(id));
                let cue = cue(name.as_str());
                let eerie = cue.map(|cue| Cue { caption: Some("heard_door"), ..cue });
                cues.add(Reason::Turning(id), if is_eerie { eerie } else { cue });
            }
            None if scene.lease(id).user().is_some() => cues.add(Reason::Turning(id), cue("take")),
            _ if thing.plate && flags.has(Flags::HELD) => {
                cues.add(Reason::Turning(id), cue("clunk"))
            }
            _ => {}
        }
        if thing.fault.is_some() {
            let is_broken = flags.has(Flags::BROKEN);
            cues.add(Reason::Fault(id, is_broken), cue(if is_broken { "burst" } else { "mended" }));
        }
    }
}

/// How the shift is going. These are heard the same everywhere.
fn shift(cues: &mut Cues, scene: &Scene, me: Id) {
    let mut add = |reason, name| cues.add(reason, Cue::new(name, None));
    let script = &scene.level.script;
    for objective in script.objectives.iter().filter(|objective| scene.signal(objective.signal)) {
        add(Reason::Objective(objective.signal), "done");
    }
    for readout in 0..script.readouts.len() {
        let Stepped { done, round } = scene.stepped(readout);
        if done > 0 {
            add(Reason::Right(readout, done), "right");
        }
        if let mistakes @ 1.. = round.saturating_sub(done.into()) {
            add(Reason::Wrong(readout, mistakes), "wrong");
        }
    }
    if let Some(Notice(Some((_, when)))) = scene.get(scene.stage_id) {
        add(Reason::Notice(*when), "tannoy");
    }
    match scene.stage.ended {
        Some((outcome, _)) => add(Reason::Ended, outcome.name()),
        None if scene.holds(&script.alarm) => add(Reason::Alarm, "alarm"),
        None => {}
    }
    if let Some(hazard @ 1..) = scene.room_of(me).map(|room| scene.hazard(room)) {
        let intensity = f32::from(hazard) / 100.0;
        cues.add(Reason::Hazard, Cue::new("geiger", None).map(|cue| Cue { intensity, ..cue }));
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use oddshift_game::{Lobby, Setup, load_content};
    use oddshift_kit::client::Introduction;

    use super::{super::recipes::recipe, *};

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
                let eye = Transform::from_xyz(middle.x, 1.6, middle.y);
                let Cues(cues) = soundscape.cues(&client, &eye, &default());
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
