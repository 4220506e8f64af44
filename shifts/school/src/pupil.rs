//! How a bot sits a test: it reads the board, listens to the lectern, and carries tiles.

use oddshift_kit::{
    Id, Scene,
    bot::{Plan, Planner, Step},
    item::Item,
    level::Objective,
    player::Player,
    stage::{Flags, Sign},
};

use crate::{
    classroom::{Classroom, Place, TILE},
    questions::MOST_TILES,
    solver::{Seen, note_on, solve},
};

/// Plans each objective whose id begins `answer_PLACE`.
pub fn plan(scene: &Scene, who: Id, objective: &Objective) -> Option<Option<Plan>> {
    let id = scene.level.script.signals[objective.signal].id.strip_prefix("answer_")?;
    let room = Classroom::find(scene, Place::all().find(|place| id.starts_with(place.id()))?)?;
    let is_person = |player: &Player| !player.bot;
    let step = if scene.get(who).is_some_and(is_person) {
        // Bots help a person with whatever they stand at.
        let metres = |thing: &Id| {
            scene.block(*thing).map_or(f32::MAX, |block| block.reach_from(scene.body(who).feet))
        };
        let furniture = room.stands.into_iter().chain([room.tray, room.bell]);
        furniture.min_by(|a, b| metres(a).total_cmp(&metres(b))).map(Step::Attend)
    } else if scene.players().any(|(_, player)| is_person(player)) {
        // The answer is the person's to give.
        None
    } else {
        Some(next_step(scene, who, &room).unwrap_or(Step::Attend(room.tray)))
    };
    let plan = step.map_or(Some(Plan::default()), |step| Planner::new(scene, who).to_do(step));
    Some(plan.map(|plan| Plan {
        help: Vec::from_iter((scene.crew() > 1).then_some(room.lectern)),
        ..plan
    }))
}

/// None while it can only wait.
fn next_step(scene: &Scene, who: Id, room: &Classroom) -> Option<Step> {
    if !scene.flags(room.board).has(Flags::ON) {
        return None;
    }
    let Some(lectern) = scene.quoted(room.lectern) else {
        return (scene.crew() == 1).then_some(Step::Keep(room.lectern));
    };
    let owner = |tile: Id| scene.get::<Item>(tile).and_then(|item| item.state.owner());
    let kind = scene.content.item(TILE)?;
    let tiles = scene.items().filter(|(id, item)| item.kind == kind && room.contains(scene, *id));
    // With room for some that were brought from another test.
    let tiles: Vec<_> = tiles.map(|(id, _)| id).take(MOST_TILES + 2).collect();
    let stands = room.stands_in_use(scene);
    let seen = Seen {
        board: &scene.get::<Sign>(room.board).filter(|_| room.contains(scene, who))?.0,
        note: note_on(scene.content, lectern)?,
        stands: stands.len(),
        tiles: tiles.iter().map(|tile| scene.name(*tile)).collect(),
    };
    let answer = solve(scene.content, &seen).pop_first()?;

    let placed =
        stands.iter().zip(answer).map(|(stand, wanted)| (*stand, scene.socketed(*stand), wanted));
    let (right, wrong): (Vec<_>, Vec<_>) =
        placed.partition(|(_, tile, wanted)| tile.is_some_and(|tile| scene.name(tile) == *wanted));
    let (stand, wanted) = match wrong.first() {
        None => return Some(Step::Use { target: room.bell, tool: None }),
        Some(&(_, Some(tile), _)) => return Some(Step::Use { target: tile, tool: None }),
        Some(&(stand, None, wanted)) => (stand, wanted),
    };
    let is_free = |tile: &Id| {
        owner(*tile).is_none_or(|owner| owner == who)
            && right.iter().all(|(_, own, _)| *own != Some(*tile))
    };
    let free = tiles.into_iter().filter(|tile| scene.name(*tile) == wanted).filter(is_free);
    let tile = free.min_by_key(|tile| owner(*tile).is_none())?;
    Some(match owner(tile) {
        Some(_) => Step::Use { target: stand, tool: Some(tile) },
        None => Step::Use { target: tile, tool: None },
    })
}
