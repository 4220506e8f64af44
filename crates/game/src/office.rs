//! The office and its job board, where the crew picks a shift and a difficulty.

use bevy::prelude::*;
use oddshift_kit::{
    Content,
    content::Difficulty,
    host::{Completed, HostTick, Phase, scene},
    id::ById,
    save::{RegisterState, Remap, Saved},
    stage::{Sign, Stage},
};
use serde::{Deserialize, Serialize};

use crate::{BOT_NAMES, Setup};

pub(crate) const LEVEL: &str = "office";
/// What the job board offers a new crew.
const FIRST_SHIFT: &str = "reactor";

/// What the lobby has arranged. It is saved with the game, and goes with it to the next host.
#[derive(Resource, Clone, Serialize, Deserialize)]
pub struct Office {
    /// The level on the job board.
    pub shift: usize,
    pub difficulty: Difficulty,
    /// The crew has asked to go.
    pub(crate) taken: bool,
    /// The shift starts by itself once the crew is this large.
    pub(crate) starts_with: Option<usize>,
    /// For the next shift.
    pub(crate) seed: u64,
    /// The names of the lobby's own bots.
    pub(crate) bots: Vec<String>,
    /// A player who starts a shift alone gets a bot.
    pub(crate) gives_company: bool,
}

impl Office {
    pub(crate) fn new(content: &Content, setup: Setup) -> Self {
        let first = || content.level(FIRST_SHIFT).expect("the reactor is built in");
        Self {
            shift: setup.shift.unwrap_or_else(first),
            difficulty: setup.difficulty,
            taken: false,
            starts_with: setup.shift.map(|_| setup.players),
            seed: setup.seed,
            bots: BOT_NAMES.into_iter().take(setup.bots.unwrap_or(0)).map(String::from).collect(),
            gives_company: setup.bots.is_none(),
        }
    }
}

impl Saved for Office {
    fn restore(self, fresh: Option<&Self>, remap: &Remap) -> Option<Self> {
        // A host that hands over could name any number.
        let bots = self.bots.into_iter().take(BOT_NAMES.len()).collect();
        Some(Self { bots, shift: remap.levels.get(self.shift).unwrap_or(fresh?.shift), ..self })
    }
}

pub(crate) fn level(content: &Content) -> usize {
    content.level(LEVEL).expect("the office is built in")
}

pub(crate) fn plugin(app: &mut App) {
    app.saved_resource::<Office>("office")
        .add_systems(HostTick, write_board.in_set(Phase::Mechanics))
        .add_observer(|used: On<Completed>, mut commands: Commands| {
            let thing = used.thing;
            commands.queue(move |world: &mut World| work_board(world, thing));
        });
}

fn work_board(world: &mut World, used: oddshift_kit::Id) {
    let (scene, mut board) = (scene(world), world.resource::<Office>().clone());
    let Some(thing) = scene.thing(used).filter(|_| scene.level.is_lobby) else { return };
    let levels = &scene.content.levels;
    board.taken |= thing.has_tag("job_board");
    if thing.has_tag("difficulty") {
        board.difficulty = board.difficulty.next();
    }
    if thing.has_tag("next_job") {
        let mut onward = (1..=levels.len()).map(|step| (board.shift + step) % levels.len());
        board.shift = onward.find(|level| !levels[*level].is_lobby).unwrap_or(board.shift);
    }
    world.insert_resource(board);
}

fn write_board(world: &mut World) {
    let (scene, board) = (scene(world), world.resource::<Office>());
    if !scene.level.is_lobby {
        return;
    }
    let shift = &scene.content.levels[board.shift];
    let difficulty = scene.content.say(board.difficulty.name(), &[]);
    let minutes = shift.minutes.to_string();
    let fill = [
        ("name", &*shift.name),
        ("briefing", &shift.briefing),
        ("minutes", &minutes),
        ("difficulty", &difficulty),
    ];
    let text = scene.content.say("job_card", &fill);
    let boards: Vec<_> =
        scene.things().filter(|(_, thing)| thing.has_tag("job_board")).map(|(id, _)| id).collect();
    // The office has no difficulty of its own, so its stage tells the crew the board's.
    let (stage_id, stage) =
        (scene.stage_id, Stage { difficulty: board.difficulty, ..*scene.stage });
    world.set(stage_id, stage);
    boards.into_iter().for_each(|id| world.set(id, Sign(text.clone())));
}
