//! Works out which objective is most at hand, and the next step toward it, with the bots' planner.

use bevy::prelude::*;
use oddshift_kit::{
    Client, Id, Scene,
    bot::{Planner, Step, route},
    clock::{Tick, ticks},
    content::{Difficulty, Screen, Shape},
    level::{DOOR_HEIGHT, Level, Objective, Route},
    report::Report,
};

use super::Phase;

const THINK_EVERY: Tick = ticks(0.3);
/// With no objective done for this long, the way is marked.
const STUCK_AFTER: Tick = ticks(90.0);
/// How many metres nearer an objective counts for being the one at hand, so that the hint stays put.
const LOYALTY: f32 = 8.0;
/// And for the player's carrying what it needs, or holding a part of it.
const EQUIPPED: f32 = 100.0;
/// And for their standing at its next step.
const THERE: f32 = 1.5 * EQUIPPED;

#[derive(Resource, Default)]
pub struct Guide {
    thought: Option<(Id, Tick)>,
    open: Vec<usize>,
    pub at_hand: Option<usize>,
    /// The objective that was done last, and when this player saw that.
    pub last_done: Option<(usize, Tick)>,
    /// When the last objective was done, or else when this player arrived.
    progressed: Tick,
    /// Only in a lobby, on easy, and for a crew that is stuck.
    pub waypoint: Option<Waypoint>,
    /// The room with the map of the level, if it has one.
    pub map_room: Option<usize>,
}

pub struct Waypoint {
    pub at: Vec3,
    pub target: Option<Id>,
    pub words: String,
    /// It marks the next doorway on the way, and not the step itself.
    pub is_doorway: bool,
}

struct Way {
    objective: usize,
    step: Step,
    route: Route,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Guide>().add_systems(PostUpdate, think.in_set(Phase::Note));
}

fn think(client: Option<Res<Client>>, mut guide: ResMut<Guide>) {
    let view = client.as_ref().filter(|client| !client.is_added()).and_then(|client| client.view());
    let Some((scene, me)) = view else { return *guide = default() };
    match guide.thought {
        Some((stage, _)) if stage != scene.stage_id => *guide = default(),
        Some((_, when)) if scene.now.abs_diff(when) < THINK_EVERY => return,
        _ => {}
    }
    let objectives = &scene.level.script.objectives;
    let done = guide.open.iter().find(|index| scene.signal(objectives[**index].signal));
    let open: Vec<_> = scene.open_objectives().map(|(index, _)| index).collect();
    let ways = open.iter().filter_map(|index| way(&scene, me, *index, &objectives[*index]));
    let cost = |way: &Way| cost(&scene, me, way, guide.at_hand);
    let best = ways.min_by(|a, b| cost(a).total_cmp(&cost(b)));
    let progressed =
        if done.is_some() || guide.thought.is_none() { scene.now } else { guide.progressed };
    let is_guided = scene.level.is_lobby
        || scene.stage.difficulty == Difficulty::Easy
        || scene.now.saturating_sub(progressed) >= STUCK_AFTER;
    *guide = Guide {
        thought: Some((scene.stage_id, scene.now)),
        progressed,
        at_hand: best.as_ref().map(|way| way.objective).or(open.first().copied()),
        last_done: done.map(|index| (*index, scene.now)).or(guide.last_done),
        waypoint: best.filter(|_| is_guided).and_then(|way| waypoint(&scene, &way)),
        map_room: if guide.thought.is_some() { guide.map_room } else { map_room(scene.level) },
        open,
    };
}

fn map_room(level: &Level) -> Option<usize> {
    let mut all = level.things.iter().map(|thing| &thing.placed).chain(&level.props);
    let map = all.find(|placed| {
        let mut parts = placed.model.groups.iter().flat_map(|group| &group.parts);
        parts.any(|part| matches!(part.shape, Shape::Screen { shows: Screen::Map, .. }))
    });
    map.map(|map| map.room)
}

fn way(scene: &Scene, me: Id, index: usize, objective: &Objective) -> Option<Way> {
    let plan = Planner::new(scene, me).to_finish(objective)?;
    let help_of = |user| plan.help.iter().find(|id| scene.lease(**id).user() == user).copied();
    let step =
        (help_of(Some(me)).map(Step::Keep)).or(plan.step).or(help_of(None).map(Step::Keep))?;
    Some(Way { objective: index, step, route: route(scene, me, step)? })
}

/// The lowest is the most at hand.
fn cost(scene: &Scene, me: Id, way: &Way, at_hand: Option<usize>) -> f32 {
    let in_reach = |target| scene.can_reach(me, target, *scene.rules.reach).is_ok();
    if scene.level.is_lobby {
        // A checklist goes in order, and a crew that has done a shift needs only its last line.
        let order = way.objective as f32;
        return match scene.get::<Report>(scene.stage_id) {
            Some(_) => -order,
            None if way.step.target().is_some_and(in_reach) => way.route.metres - EQUIPPED,
            None if matches!(way.step, Step::Use { tool: Some(_), .. }) => -1.0,
            None => order,
        };
    }
    if scene.level.script.objectives[way.objective].urgent {
        return f32::MIN;
    }
    let loyalty = if at_hand == Some(way.objective) { LOYALTY } else { 0.0 };
    let equipped = match way.step {
        Step::Keep(held) if scene.lease(held).user() == Some(me) => 2.0 * THERE,
        step if step.target().is_some_and(in_reach) => THERE,
        Step::Use { tool: Some(_), .. } => EQUIPPED,
        _ => 0.0,
    };
    way.route.metres - loyalty - equipped
}

fn waypoint(scene: &Scene, way: &Way) -> Option<Waypoint> {
    let target = way.step.target();
    let at = match way.step {
        Step::Stand(at) => at,
        _ => scene.position(target?)?,
    };
    let name = target.map_or(scene.content.say("marker_here", &[]), |it| scene.name(it).into());
    Some(match way.route.doors.first().map(|(door, _)| &scene.level.doors[*door]) {
        Some(door) => {
            let room = target.map_or("", |target| scene.room_name(target));
            let at = Vec3::new(door.at.x, DOOR_HEIGHT * 0.75, door.at.y);
            let target = door.thing.map(|thing| scene.thing_id(thing));
            let words = scene.content.say("marker_beyond", &[("name", &name), ("room", room)]);
            Waypoint { at, target, words, is_doorway: true }
        }
        None => Waypoint { at, target, words: name, is_doorway: false },
    })
}

#[cfg(test)]
mod tests {
    use oddshift_game::{Lobby, Setup, load_content};
    use oddshift_kit::client::Introduction;

    use super::*;

    /// A client that has just arrived, alone.
    fn arrive(level: Option<&str>, difficulty: Difficulty) -> Client {
        let content = load_content(None).unwrap();
        let shift = level.and_then(|level| content.level(level));
        let setup = Setup { shift, difficulty, players: 1, bots: Some(0), ..default() };
        let mut lobby = Lobby::new(content.clone(), setup);
        let mut client =
            Client::new(content, lobby.connect(default(), default()), Introduction::person("ada"));
        for _ in 0..60 {
            client.tick();
            lobby.tick();
        }
        client
    }

    #[test]
    fn every_line_of_the_office_checklist_has_somewhere_to_point() {
        let client = arrive(None, Difficulty::Normal);
        let (scene, me) = client.view().unwrap();
        let marks = scene.open_objectives().map(|(index, objective)| {
            let way = way(&scene, me, index, objective).expect(&objective.text);
            waypoint(&scene, &way).unwrap().words
        });
        assert_eq!(marks.collect::<Vec<_>>(), ["Lever", "Valve", "Crowbar", "Job board"]);
    }

    #[test]
    fn a_shift_has_a_hint_at_hand_but_marks_the_way_only_on_easy_or_when_stuck() {
        for difficulty in Difficulty::ALL {
            let mut app = App::new();
            app.add_plugins(plugin).insert_resource(arrive(Some("reactor"), difficulty));
            app.update();
            app.update();
            let guide = app.world().resource::<Guide>();
            assert!(guide.at_hand.is_some() && guide.map_room.is_some());
            assert_eq!(guide.waypoint.is_some(), difficulty == Difficulty::Easy);

            (0..STUCK_AFTER).for_each(|_| app.world_mut().resource_mut::<Client>().tick());
            app.update();
            assert!(app.world().resource::<Guide>().waypoint.is_some());
        }
    }
}
