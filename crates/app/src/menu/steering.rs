//! Works the menus by keyboard, mouse or gamepad.
//!
//! Presses wait in line and are taken one a frame, so each meets the menu that the last one left,
//! however slow the frames are.

use std::{collections::VecDeque, time::Duration};

use bevy::{input::keyboard::KeyboardInput, picking::PickingSystems, prelude::*};
use oddshift_kit_view::input::{self, Action, Actions, Bindings, Device, Lean, Switch, Switches};

use super::{
    Choice, choose,
    dialogs::Dialog,
    focus::{self, Focused},
    form::Field,
    pane::Redraw,
    screen,
    settings::{self, Tweak},
    show,
};
use crate::{pad_typing::InMenu, session::Screen};

/// A gamepad's direction that is held repeats after the first, and then at the second.
const REPEAT: (Duration, Duration) = (Duration::from_millis(450), Duration::from_millis(90));

/// What a press means in a menu. These are the same however the game's actions are bound.
#[derive(Clone, Copy, PartialEq)]
enum Nudge {
    Toward(Lean),
    Select,
    Back,
    Clear,
    Page(isize),
}

#[derive(Resource, Default)]
struct Presses {
    waiting: VecDeque<Switch>,
    /// The direction that is held on a gamepad, and when it next repeats.
    held: Option<(Switch, Duration)>,
}

pub fn plugin(app: &mut App) {
    // The click that asks for a new binding must be gathered before it does so.
    let gather = gather.after(input::Claim).before(PickingSystems::Hover);
    app.init_resource::<Presses>()
        .add_systems(PreUpdate, gather)
        .add_systems(Update, obey.before(Redraw).run_if(not(state_changed::<Screen>)))
        .add_observer(click);
}

fn nudge(switch: Switch) -> Option<Nudge> {
    use {GamepadButton as Button, KeyCode as Code, Switch::*};
    Some(match switch {
        LeftStick(lean) => Nudge::Toward(lean),
        Key(Code::ArrowUp) | Pad(Button::DPadUp) => Nudge::Toward(Lean::Up),
        Key(Code::ArrowLeft) | Pad(Button::DPadLeft) => Nudge::Toward(Lean::Left),
        Key(Code::ArrowDown) | Pad(Button::DPadDown) => Nudge::Toward(Lean::Down),
        Key(Code::ArrowRight) | Pad(Button::DPadRight) => Nudge::Toward(Lean::Right),
        Key(Code::Enter | Code::NumpadEnter | Code::Space) | Pad(Button::South) => Nudge::Select,
        Key(Code::Escape) | Pad(Button::East) => Nudge::Back,
        Key(Code::Delete | Code::Backspace) | Pad(Button::West) => Nudge::Clear,
        Key(Code::PageUp) | Pad(Button::LeftTrigger) => Nudge::Page(-1),
        Key(Code::PageDown) | Pad(Button::RightTrigger) => Nudge::Page(1),
        _ => return None,
    })
}

fn gather(
    mut keys: MessageReader<KeyboardInput>,
    (switches, actions): (Res<Switches>, Res<Actions>),
    (screen, next, dialog): (Res<State<Screen>>, Res<NextState<Screen>>, Res<Dialog>),
    (window, time): (Single<&Window>, Res<Time<Real>>),
    mut presses: ResMut<Presses>,
) {
    let is_direction = |switch| matches!(nudge(switch), Some(Nudge::Toward(_)));
    let is_binding = matches!(*dialog, Dialog::Binding { .. });
    let may_repeat = presses.waiting.is_empty() && !is_binding;
    // However many repeats a slow frame has gathered, one is taken, so that letting go stops them.
    let mut repeats = may_repeat;
    let keys = keys.read().filter(|key| key.state.is_pressed()).filter_map(|key| {
        let switch = Switch::Key(key.key_code);
        (!key.repeat || is_direction(switch) && std::mem::take(&mut repeats)).then_some(switch)
    });
    let others = switches.fresh.iter().copied().filter(|switch| match switch {
        Switch::Key(_) => false,
        Switch::Mouse(_) => is_binding || *screen == Screen::Playing,
        // Unlike keys, a gamepad's presses come to every window.
        _ => window.focused,
    });
    let mut fresh = Vec::from_iter(keys.chain(others));

    let now = time.elapsed();
    let leant =
        fresh.iter().copied().find(|one| one.device() == Device::Gamepad && is_direction(*one));
    presses.held = match (leant, presses.held.filter(|(held, _)| switches.is_down(*held))) {
        (Some(switch), _) => Some((switch, now + REPEAT.0)),
        (None, Some((held, due))) if due <= now && may_repeat => {
            fresh.push(held);
            Some((held, now + REPEAT.1))
        }
        (None, held) => held,
    };

    let opens_menu = actions.just_pressed(Action::Menu) && !actions.is_keyboard_taken;
    let is_opening = opens_menu || !matches!(*next, NextState::Unchanged);
    if *screen != Screen::Playing || is_opening || !presses.waiting.is_empty() {
        presses.waiting.extend(fresh);
    }
}

fn obey(world: &mut World) {
    let Some(switch) = world.resource_mut::<Presses>().waiting.pop_front() else { return };
    if Dialog::hear(world, switch) {
        return;
    }
    let is_menu_key = switch == Switch::Key(KeyCode::Escape)
        || world.resource::<Bindings>().of(Action::Menu).contains(&switch);
    match (screen(world), nudge(switch)) {
        (Screen::Playing, _) if is_menu_key => show(world, Screen::Menu),
        (Screen::Playing, _) => {}
        (Screen::Menu, None) if is_menu_key => show(world, Screen::Playing),
        (_, Some(Nudge::Back)) => choose(world, Choice::Back),
        (_, Some(nudge)) => {
            // A click on nothing may have taken the focus away since the last frame.
            focus::keep(world);
            if let Some(focused) = Focused::find(world) {
                act(world, focused, nudge, switch);
            }
        }
        (_, None) => {}
    }
}

fn act(world: &mut World, focused: Focused, nudge: Nudge, switch: Switch) {
    let is_typed = focused.is_field && switch.device() == Device::Keyboard;
    let tweak = if let Some(Choice::Tweak(tweak)) = &focused.choice { Some(tweak) } else { None };
    let choice = match nudge {
        Nudge::Toward(Lean::Left | Lean::Right) if is_typed => None,
        Nudge::Toward(lean) => {
            let stepped = tweak.and_then(|tweak| tweak.sideways(lean.direction().x as isize));
            if stepped.is_none() {
                focus::go(world, focused.entity, lean);
            }
            stepped.map(Choice::Tweak)
        }
        Nudge::Select if is_typed && switch == Switch::Key(KeyCode::Space) => None,
        // A ticket is too long to spell out, and is pasted.
        Nudge::Select
            if !is_typed
                && world
                    .get(focused.entity)
                    .is_some_and(|field: &Field| *field != Field::Ticket) =>
        {
            world.spawn(InMenu);
            None
        }
        Nudge::Select => focused.choice,
        Nudge::Clear => tweak.and_then(Tweak::clearing).map(Choice::Tweak),
        Nudge::Page(by) if settings::has_the_focus(world) => Some(Choice::Tweak(Tweak::Turn(by))),
        Nudge::Page(_) | Nudge::Back => None,
    };
    if let Some(choice) = choice {
        choose(world, choice);
    }
}

/// A button acts as it is pressed, as it may have been drawn anew before it is let go.
fn click(
    mut press: On<Pointer<Press>>,
    buttons: Query<&Choice, With<Button>>,
    mut commands: Commands,
) {
    if let Ok(choice) = buttons.get(press.entity).cloned()
        && press.button == PointerButton::Primary
    {
        press.propagate(false);
        let button = press.entity;
        commands.queue(move |world: &mut World| {
            focus::give(world, button);
            choose(world, choice);
        });
    }
}
