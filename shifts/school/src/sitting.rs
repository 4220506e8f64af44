//! A crew sitting a test: a question goes up, the bell hands an answer in, and it is marked.

use bevy::prelude::*;
use oddshift_kit::{
    clock::{Tick, ticks},
    dice::Dice,
    host::{Seed, Tally, announce, report_mut, scene, summon},
    journal::{Event, log},
    stage::Flags,
};
use serde::{Deserialize, Serialize};

use crate::{
    classroom::{Classroom, Place},
    figure,
    marks::Marks,
    paper::Paper,
    questions::{Family, Question},
    tiles::Tile,
};

/// How long the verdict stays on the board before the next question.
const VERDICT_FOR: Tick = ticks(3.0);

#[derive(Serialize, Deserialize)]
pub struct Sitting {
    pub paper: Paper,
    pub step: Step,
    /// The working of the last question, if that was missed.
    pub working: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub enum Step {
    Asking { question: Box<Question>, tiles: Vec<Tile> },
    Marked { right: bool, answer: String, until: Tick },
}

/// Each draw has dice of its own, so a seed's questions do not depend on the order of the rooms.
fn dice(world: &World, place: Place, marks: &mut Marks) -> Dice {
    world.resource::<Seed>().dice(&format!("school {} {}", place.id(), marks.next_draw(place)))
}

impl Sitting {
    pub fn begin(world: &World, place: Place, marks: &mut Marks) -> Option<Self> {
        let (scene, mut dice) = (scene(world), dice(world, place, marks));
        let count = |name| figure(&scene, name).max(1.0) as usize;
        let mut paper = match place {
            Place::Lesson(subject) => {
                Paper::new(count("questions"), Vec::new(), subject.families().iter(), &mut dice)
            }
            Place::Exam => {
                let missed = marks.take_missed(count("most_resit_questions"));
                let others = Family::all().filter(|family| !marks.has_answered(family));
                Paper::new(count("resit_questions").max(missed.len()), missed, others, &mut dice)
            }
        };
        Some(Self {
            step: Step::asking(paper.ask(&mut dice, scene.content)?),
            paper,
            working: None,
        })
    }

    /// None once it is over.
    pub fn advance(
        mut self,
        world: &mut World,
        room: &Classroom,
        marks: &mut Marks,
    ) -> Option<Self> {
        let scene = scene(world);
        match &mut self.step {
            Step::Asking { question, tiles } => match room.answer(&scene) {
                Some(answer) if scene.flags(room.bell).has(Flags::ON) => {
                    let (right, until) = (answer == question.answer.tiles, scene.now + VERDICT_FOR);
                    tiles.iter().for_each(|tile| tile.remove(world));
                    self.paper.mark(right);
                    marks.mark(&question.family, right);
                    hand_back(world, room.place, question, right);
                    self.working = (!right).then(|| question.working.clone());
                    self.step = Step::Marked { right, answer: question.answer.text.clone(), until };
                }
                _ => tiles
                    .iter_mut()
                    .enumerate()
                    .for_each(|(index, tile)| tile.keep(world, room, index)),
            },
            Step::Marked { until, .. } if scene.now < *until => {}
            Step::Marked { .. } if self.paper.is_passed() => {
                let passed = scene.level.meter(&room.place.own("tests"))?;
                world.resource_mut::<Tally>().0[passed] += 1.0;
                return None;
            }
            Step::Marked { .. } => {
                self.step = Step::asking(
                    self.paper.ask(&mut dice(world, room.place, marks), scene.content)?,
                );
            }
        }
        Some(self)
    }

    /// Ends it unfinished.
    pub fn call_off(self, world: &mut World) {
        if let Step::Asking { tiles, .. } = self.step {
            tiles.iter().for_each(|tile| tile.remove(world));
        }
    }
}

impl Step {
    fn asking(question: Question) -> Self {
        Self::Asking {
            tiles: question.tiles.iter().cloned().map(Tile::new).collect(),
            question: question.into(),
        }
    }
}

/// Logs the mark. A wrong answer lets a monitor in.
fn hand_back(world: &mut World, place: Place, question: &Question, right: bool) {
    let scene = scene(world);
    let (post, notice) =
        (scene.level.post(&place.own("let_in")), scene.content.say("school_missed", &[]));
    let text = format!("{}: {}", question.family, question.text);
    log(world, Event::Mark { kind: if right { "right_answer" } else { "wrong_answer" }, text });
    if !right {
        report_mut(world).mistakes += 1;
        announce(world, notice);
        if let Some(post) = post {
            summon(world, post);
        }
    }
}
