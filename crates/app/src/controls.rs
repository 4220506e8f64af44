//! Turns the player's actions into the client's controls.

use std::f32::consts::TAU;

use bevy::{
    prelude::*,
    window::{CursorGrabMode, CursorOptions, PrimaryWindow},
};
use oddshift_game::Session;
use oddshift_kit::{
    Client, Id, Scene,
    call::Call,
    clock::{Tick, ticks},
    input::{Look, Verb},
    level::Manner,
    offer::Refusal,
    player::Presence,
};
use oddshift_kit_view::input::{Action, Actions, Handling};

use crate::{pause, session::Autopilot};

/// Radians for each count of the mouse.
const MOUSE_RATE: f32 = 0.002;
/// Radians a second, across and up, with the stick leant all the way.
const STICK_RATE: Vec2 = vec2(3.2, 2.2);
/// Metres within which an NPC makes every click with a weapon a swing.
const AT_BAY: f32 = 6.0;
/// How long a grip waits for the host to grant it.
const GRIP_PATIENCE: Tick = ticks(1.5);

/// What the player's fingers have done since the last tick.
#[derive(Resource, Default)]
struct Fingers {
    /// Pressed since the last tick, though perhaps already let go.
    tapped: Vec<Action>,
    /// What the last click meant. It is settled at the press, so that a hold never becomes a swing.
    click_swings: bool,
    grip: Option<Grip>,
    /// The game has been paused, and the player has not yet got the controls back.
    is_frozen: bool,
}

/// A hold that goes on with no button down: one that a pause came in, or one that began with a
/// single press because the player has chosen so.
#[derive(Clone, Copy)]
struct Grip {
    on: Id,
    /// Ticks left for the host to grant it.
    patience: Tick,
}

pub fn plugin(app: &mut App) {
    let by_hand = || resource_exists::<Client>.and_then(not(resource_exists::<Autopilot>));
    app.init_resource::<Fingers>()
        .add_systems(
            RunFixedMainLoop,
            (feel, look)
                .run_if(by_hand())
                .after(pause::pause)
                .in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop),
        )
        .add_systems(FixedPreUpdate, steer.run_if(by_hand()))
        .add_systems(Update, grab_cursor);
}

fn feel(
    actions: Res<Actions>,
    time: Res<Time<Virtual>>,
    client: Res<Client>,
    mut fingers: ResMut<Fingers>,
) {
    if time.is_paused() && !fingers.is_frozen {
        let grip = client.view().and_then(|(scene, me)| Grip::of(&scene, me));
        let grip = grip.filter(|_| client.controls.using);
        *fingers = Fingers { grip, is_frozen: true, ..default() };
    } else if actions.in_game && !time.is_paused() {
        fingers.is_frozen = false;
        fingers.tapped.extend(actions.all_just_pressed());
    } else if !fingers.is_frozen {
        *fingers = default();
    }
}

fn look(
    actions: Res<Actions>,
    handling: Res<Handling>,
    time: Res<Time<Real>>,
    mut client: ResMut<Client>,
) {
    if !actions.in_game || actions.is_pointer_taken {
        return;
    }
    let upward = |inverted| vec2(1.0, if inverted { -1.0 } else { 1.0 });
    let by_mouse = actions.pointer * MOUSE_RATE * handling.mouse_sensitivity;
    // A small lean turns very slowly, which is what aiming at a dial needs.
    let lean = actions.stick() * actions.stick().length().min(1.0);
    let by_stick = lean * STICK_RATE * handling.stick_sensitivity * time.delta_secs().min(0.25);
    let turn = by_mouse * upward(!handling.invert_mouse) + by_stick * upward(handling.invert_stick);
    let look = &mut client.controls.look;
    look.yaw = (look.yaw - turn.x) % TAU;
    look.pitch = (look.pitch + turn.y).clamp(-Look::MAX_PITCH, Look::MAX_PITCH);
}

fn click_swings(scene: &Scene, me: Id, look: Look) -> bool {
    let is_armed = scene.hand(me).and_then(|item| scene.item_kind(item)?.weapon).is_some();
    let is_near = |id| {
        scene.can_be_harmed(id)
            && scene.body(id).feet.distance(scene.body(me).feet) < AT_BAY
            && scene.sees(me, id)
    };
    scene.aimed_at(me, look).is_none() || is_armed && scene.npcs().any(|(id, _)| is_near(id))
}

impl Grip {
    fn take(scene: &Scene, me: Id, look: Look) -> Option<Self> {
        let on = scene.aimed_at(me, look)?;
        let is_held = match scene.offer(me, on) {
            Ok(offer) => offer.manner != Manner::Toggle,
            Err(why) => why == Refusal::Wait,
        };
        is_held.then_some(Self { on, patience: GRIP_PATIENCE })
    }

    /// The hold that the player has already.
    fn of(scene: &Scene, me: Id) -> Option<Self> {
        let mut usable = scene.things().map(|(id, _)| id).chain(scene.players().map(|(id, _)| id));
        usable.find(|id| scene.lease(*id).user() == Some(me)).map(|on| Self { on, patience: 0 })
    }

    /// It ends with the use that it began.
    fn keep(self, scene: &Scene, me: Id) -> Option<Self> {
        let is_granted = scene.lease(self.on).user() == Some(me);
        let patience = if is_granted { 0 } else { self.patience.checked_sub(1)? };
        Some(Self { patience, ..self })
    }
}

fn steer(
    (actions, handling): (Res<Actions>, Res<Handling>),
    mut fingers: ResMut<Fingers>,
    mut client: ResMut<Client>,
    session: Option<Res<Session>>,
) {
    let tapped = std::mem::take(&mut fingers.tapped);
    let was_tapped = |action| tapped.contains(&action);
    let is_on = |action| actions.is_down(action) || was_tapped(action);
    let (look, view) = (client.controls.look, client.view());
    if was_tapped(Action::UseOrSwing) {
        fingers.click_swings = view.is_some_and(|(scene, me)| click_swings(&scene, me, look));
    }
    let click_swings = fingers.click_swings;
    let click = |swings| (click_swings == swings).then_some(Action::UseOrSwing);
    let uses = || [Action::Use].into_iter().chain(click(false));
    let swings = || [Action::Swing].into_iter().chain(click(true));

    fingers.grip = view.and_then(|(scene, me)| match (fingers.grip, uses().any(was_tapped)) {
        (None, true) if handling.press_once_to_hold => Grip::take(&scene, me, look),
        (Some(grip), false) => grip.keep(&scene, me),
        _ => None,
    });
    let using = uses().any(is_on) || fingers.grip.is_some();
    let aimed_at = || view.filter(|_| using).and_then(|(scene, me)| scene.aimed_at(me, look));
    let target = fingers.grip.map(|grip| grip.on).or_else(aimed_at);
    // A press during a swing waits its turn. A button that is let go asks for no more.
    let swing = swings().any(was_tapped) || swings().any(is_on) && client.swing(0.0).is_none();
    let call = view.filter(|_| was_tapped(Action::Ping)).map(|(scene, me)| {
        let screen = client.held_reading().map(|(screen, _)| Call::Point(screen));
        screen.unwrap_or_else(|| scene.pinged(me, look))
    });
    let was_ready = view
        .filter(|(scene, _)| scene.level.is_lobby && was_tapped(Action::Ready))
        .and_then(|(scene, me)| Some(scene.get::<Presence>(me)?.ready));
    if let Some(call) = call {
        client.call(call);
    }
    if let Some(was_ready) = was_ready {
        client.set_ready(!was_ready);
    }
    if let Some(session) = session.filter(|_| was_tapped(Action::AskForBot))
        && session.is_offered_a_bot(&client)
    {
        session.ask_for_a_bot(&mut client);
    }

    let controls = &mut client.controls;
    let [forward, left, back, right] = Action::WALK.map(|way| f32::from(was_tapped(way)));
    controls.walk = match actions.walk() {
        Vec2::ZERO => vec2(right - left, forward - back),
        walk => walk,
    };
    controls.swing |= swing;
    controls.sprint = is_on(Action::Sprint);
    controls.crouch = is_on(Action::Crouch);
    controls.jump = is_on(Action::Jump);
    (controls.using, controls.target) = (using, target);
    controls.verbs.extend(tapped.iter().filter_map(|action| match action {
        Action::Drop => Some(Verb::Drop),
        Action::Throw => Some(Verb::Throw),
        Action::Pocket(pocket) => Some(Verb::Slot(*pocket)),
        _ => None,
    }));
}

fn grab_cursor(
    actions: Res<Actions>,
    autopilot: Option<Res<Autopilot>>,
    mut cursor: Single<&mut CursorOptions, With<PrimaryWindow>>,
) {
    let grabbed = actions.in_game && autopilot.is_none();
    let mode = if grabbed { CursorGrabMode::Locked } else { CursorGrabMode::None };
    // A grab that fails is undone by the engine, so this also tries again.
    if cursor.grab_mode != mode || cursor.visible == grabbed {
        (cursor.grab_mode, cursor.visible) = (mode, !grabbed);
    }
}
