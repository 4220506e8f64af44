//! The office's checklist of a player's verbs, each ticked off as it is tried.

use bevy::prelude::*;
use oddshift_kit::{Client, Id, Scene, report::Report};

use super::{
    Action,
    panel::{Panel, Seen},
    style::*,
};
use crate::input::Actions;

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
    lesson("lesson_swing", &[Action::Swing]),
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

/// Which have been tried since the game was started.
#[derive(Resource, Clone, Copy, Default, PartialEq)]
pub struct Lessons([bool; LESSONS.len()]);

pub fn plugin(app: &mut App) {
    app.init_resource::<Lessons>()
        .add_systems(PreUpdate, note.after(crate::input::Read).before(crate::input::Claim));
}

fn note(client: Option<Res<Client>>, actions: Res<Actions>, mut lessons: ResMut<Lessons>) {
    let Some((scene, me)) = client.as_deref().and_then(Client::view) else { return };
    for (lesson, tried) in LESSONS.iter().zip(&mut lessons.0) {
        *tried |= lesson.actions.iter().any(|action| actions.just_pressed(*action))
            && (lesson.counts)(&scene, me);
    }
}

impl Panel for Lessons {
    fn read(seen: &Seen) -> Option<Self> {
        let is_new =
            seen.scene.level.is_lobby && seen.scene.get::<Report>(seen.scene.stage_id).is_none();
        Some(*seen.lessons).filter(|lessons| is_new && lessons.0.contains(&false))
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        ui.spawn(card(column(2.0))).with_children(|ui| {
            ui.spawn(bold(say("lessons").in_capitals(), 12.0, PAPER));
            for (lesson, tried) in LESSONS.iter().zip(self.0) {
                ui.spawn(row(6.0)).with_children(|ui| match tried {
                    true => {
                        ui.spawn(icon(Icon::CircleCheck, 13.0, GREEN));
                        ui.spawn(text(say(lesson.words), 12.0, GREEN));
                    }
                    false => {
                        ui.spawn(icon(Icon::Circle, 13.0, DIM));
                        ui.spawn(key_tip(&lesson.actions[..1], say(lesson.words)));
                    }
                });
            }
        });
    }
}
