//! What the player is asking for in this frame.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use bevy::{input::mouse::AccumulatedMouseMotion, prelude::*, window::PrimaryWindow};

use super::{Action, Bindings, Switch, Switches};
use crate::hud::Covered;

/// A ping's key that is down for longer than this opens the wheel.
const LONG_PRESS: Duration = Duration::from_millis(300);

/// How the player likes their controls to answer.
#[derive(Resource, Clone, Debug, PartialEq)]
pub struct Handling {
    /// 1 is the usual.
    pub mouse_sensitivity: f32,
    pub stick_sensitivity: f32,
    pub invert_mouse: bool,
    pub invert_stick: bool,
    /// The actions that one press starts and the next ends.
    pub press_once: BTreeSet<Action>,
    /// One press keeps hold of a thing, until its use is over or the next press.
    pub press_once_to_hold: bool,
}

/// While an entity has this, no action comes but [`Action::Menu`], and that opens no menu.
#[derive(Component, Default)]
pub struct TakesKeyboard;

/// While an entity has this, the view does not turn, and clicks do nothing.
#[derive(Component, Default)]
pub struct TakesPointer;

/// Under a menu, or in a window without the focus, only [`Action::Menu`] comes.
#[derive(Resource, Default)]
pub struct Actions {
    /// How far the mouse moved, in its own counts, with `y` downward.
    pub pointer: Vec2,
    /// Whether the game, and no menu or other window, has the controls.
    pub in_game: bool,
    pub is_keyboard_taken: bool,
    pub is_pointer_taken: bool,
    pressed: Vec<(Action, Switch)>,
    down: Vec<(Action, Switch)>,
    latched: BTreeSet<Action>,
    released: BTreeSet<Action>,
    strengths: BTreeMap<Action, f32>,
    /// A press of the ping's key that may yet be a long one.
    undecided: Option<(Switch, Duration)>,
}

impl Default for Handling {
    fn default() -> Self {
        Self {
            mouse_sensitivity: 1.0,
            stick_sensitivity: 1.0,
            invert_mouse: false,
            invert_stick: false,
            press_once: default(),
            press_once_to_hold: false,
        }
    }
}

impl Actions {
    /// It may already have been let go.
    pub fn just_pressed(&self, action: Action) -> bool {
        self.all_just_pressed().any(|pressed| pressed == action)
    }

    pub fn all_just_pressed(&self) -> impl Iterator<Item = Action> {
        self.pressed.iter().map(|(action, _)| *action)
    }

    pub fn is_down(&self, action: Action) -> bool {
        self.latched.contains(&action) || self.down.iter().any(|(down, _)| *down == action)
    }

    pub fn just_released(&self, action: Action) -> bool {
        self.released.contains(&action)
    }

    /// Whether it was just pressed. If so, no action on the same switch sees that press.
    pub fn take(&mut self, action: Action) -> bool {
        let press = self.pressed.iter().find(|(pressed, _)| *pressed == action).copied();
        let Some((_, taken)) = press else { return false };
        for (other, _) in self.pressed.extract_if(.., |(_, switch)| *switch == taken) {
            self.latched.retain(|latched| *latched != other || other == action);
        }
        self.down.retain(|(down, switch)| *switch != taken || *down == action);
        true
    }

    /// The way to walk, with `y` forward.
    pub fn walk(&self) -> Vec2 {
        self.lean(Action::WALK)
    }

    /// The way to look, by a stick or by keys, with `y` upward.
    pub fn stick(&self) -> Vec2 {
        self.lean(Action::LOOK)
    }

    fn lean(&self, ways: [Action; 4]) -> Vec2 {
        let [up, left, down, right] =
            ways.map(|way| self.strengths.get(&way).copied().unwrap_or(0.0));
        Vec2::new(right - left, up - down)
    }

    fn press(&mut self, action: Action, switch: Switch, handling: &Handling) {
        if !handling.press_once.contains(&action) {
            self.down.push((action, switch));
        } else if !self.latched.insert(action) {
            self.latched.remove(&action);
            return;
        }
        self.pressed.push((action, switch));
    }

    fn decide(&mut self, switches: &Switches, now: Duration) {
        let Some((switch, since)) = self.undecided else { return };
        let action = match switches.is_down(switch) {
            true if now - since < LONG_PRESS => return,
            true => Action::Wheel,
            false => Action::Ping,
        };
        self.undecided = None;
        self.pressed.push((action, switch));
        self.down.push((action, switch));
    }

    fn feel(&mut self, bindings: &Bindings, switches: &Switches) {
        for action in Action::WALK.into_iter().chain(Action::LOOK) {
            let strength = |switch: &Switch| match switch {
                Switch::LeftStick(_) | Switch::RightStick(_) => switches.strength(*switch),
                _ => f32::from(self.is_down(action)),
            };
            let most = bindings.of(action).iter().map(strength).fold(0.0, f32::max);
            self.strengths.insert(action, most);
        }
    }
}

pub(super) fn read(
    (switches, bindings, handling): (Res<Switches>, Res<Bindings>, Res<Handling>),
    (motion, time): (Res<AccumulatedMouseMotion>, Res<Time<Real>>),
    covered: Res<Covered>,
    window: Single<&Window, With<PrimaryWindow>>,
    keyboard_takers: Query<(), With<TakesKeyboard>>,
    pointer_takers: Query<(), With<TakesPointer>>,
    mut actions: ResMut<Actions>,
) {
    let before = std::mem::take(&mut *actions);
    let were_down: Vec<_> = Action::all().filter(|action| before.is_down(*action)).collect();
    let actions = &mut *actions;
    actions.in_game = !covered.0 && window.focused;
    actions.is_keyboard_taken = !keyboard_takers.is_empty();
    actions.is_pointer_taken = !pointer_takers.is_empty();
    // The press that closes a menu, or that brings the window forward, is not for the game.
    let is_heard = actions.in_game && before.in_game && !actions.is_keyboard_taken;
    if is_heard {
        (actions.down, actions.latched) = (before.down, before.latched);
        (actions.undecided, actions.pointer) = (before.undecided, motion.delta);
    }
    for switch in switches.fresh.iter().copied().filter(|_| window.focused) {
        let is_heard =
            is_heard && !(actions.is_pointer_taken && matches!(switch, Switch::Mouse(_)));
        // However the keys are bound, there is a way back to the menu.
        let escape = (switch == Switch::Key(KeyCode::Escape)).then_some(Action::Menu);
        for action in bindings.worked_by(switch).chain(escape) {
            match action {
                Action::Menu => actions.pressed.push((action, switch)),
                _ if !is_heard => {}
                Action::Ping => actions.undecided = Some((switch, time.elapsed())),
                _ => actions.press(action, switch, &handling),
            }
        }
    }
    actions.decide(&switches, time.elapsed());
    actions.down.retain(|(_, switch)| switches.is_down(*switch));
    if is_heard {
        actions.feel(&bindings, &switches);
    }
    let touched = were_down.into_iter().chain(actions.all_just_pressed());
    actions.released = touched.filter(|action| !actions.is_down(*action)).collect();
}
