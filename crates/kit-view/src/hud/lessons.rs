//! The office's checklist of a player's verbs, each ticked off as it is tried.

use bevy::prelude::*;
use oddshift_kit::{Client, Id, Scene, report::Report};

use super::{
    Action,
    panel::{Panel, Seen},
    style::*,
};
use crate::input::{self, Actions, Slot};

struct Lesson {
    /// A key of `[words]`.
    words: &'static str,
    actions: &'static [Action],
    /// Whether a press of one of those does what it teaches.
    counts: fn(&Scene, Id) -> bool,
}

const fn lesson(words: &'static str, actions: &'static [Action]) -> Lesson {
    Lesson { words, actions, counts: |_, _| true }
}

const fn with_an_item(words: &'static str, actions: &'static [Action]) -> Lesson {
    Lesson { words, actions, counts: |scene, me| scene.hand(me).is_some() }
}

const LESSONS: [Lesson; 10] = [
    lesson("lesson_sprint", &[Action::Sprint]),
    lesson("lesson_crouch", &[Action::Crouch]),
    lesson("lesson_jump", &[Action::Jump]),
    lesson("lesson_ping", &[Action::Ping]),
    Lesson {
        words: "lesson_swing",
        actions: &[Action::Swing, Action::UseOrSwing],
        counts: |scene, me| scene.aimed_at(me, scene.body(me).look).is_none(),
    },
    with_an_item("lesson_pocket", &Action::POCKETS),
    with_an_item("lesson_drop", &[Action::Drop]),
    with_an_item("lesson_throw", &[Action::Throw]),
    lesson("lesson_photo", &[Action::Photo]),
    Lesson {
        words: "lesson_pin",
        actions: &[Action::Pin],
        counts: |scene, me| scene.pin_spot(me, scene.body(me).look).is_ok(),
    },
];

/// The lines shown at a time: the last that was ticked, and those to try next.
const SHOWN: usize = 5;

/// The lessons that have been tried since the game was started, in that order.
#[derive(Resource, Default)]
pub struct Tried(Vec<usize>);

pub fn plugin(app: &mut App) {
    app.init_resource::<Tried>()
        .add_systems(PreUpdate, note.after(input::Read).before(input::Claim));
}

fn note(client: Option<Res<Client>>, actions: Res<Actions>, mut tried: ResMut<Tried>) {
    let Some((scene, me)) = client.as_deref().and_then(Client::view) else { return };
    for (index, lesson) in LESSONS.iter().enumerate() {
        let is_pressed = lesson.actions.iter().any(|action| actions.just_pressed(*action));
        if is_pressed && !tried.0.contains(&index) && (lesson.counts)(&scene, me) {
            tried.0.push(index);
        }
    }
}

#[derive(PartialEq)]
pub struct Lessons {
    tried: usize,
    /// Each with its action on the player's device, unless it is ticked.
    lines: Vec<(&'static str, Option<Action>)>,
}

impl Panel for Lessons {
    fn read(seen: &Seen) -> Option<Self> {
        let (scene, Tried(tried)) = (seen.scene, seen.tried);
        let is_new = scene.level.is_lobby && scene.get::<Report>(scene.stage_id).is_none();
        (is_new && tried.len() < LESSONS.len()).then_some(())?;
        let is_at_hand =
            |action: &&Action| seen.bindings.in_slot(**action, Slot(seen.device, 0)).is_some();
        let ticked = tried.last().map(|last| (LESSONS[*last].words, None));
        let untried = LESSONS.iter().enumerate().filter(|(index, _)| !tried.contains(index));
        let untried = untried.map(|(_, Lesson { words, actions, .. })| {
            (*words, actions.iter().find(is_at_hand).or(actions.first()).copied())
        });
        Some(Self {
            tried: tried.len(),
            lines: ticked.into_iter().chain(untried).take(SHOWN).collect(),
        })
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        let heading =
            say("lessons").with_number("done", self.tried).with_number("all", LESSONS.len());
        ui.spawn(card(column(3.0))).with_children(|ui| {
            ui.spawn(bold(heading.in_capitals(), 12.0, PAPER));
            for &(words, action) in &self.lines {
                ui.spawn(row(6.0)).with_children(|ui| match action {
                    None => {
                        ui.spawn(icon(Icon::CircleCheck, 13.0, GREEN));
                        ui.spawn(text(say(words), 12.0, GREEN));
                    }
                    Some(action) => {
                        ui.spawn(icon(Icon::Circle, 13.0, DIM));
                        ui.spawn(key_tip(&[action], say(words)));
                    }
                });
            }
        });
    }
}
