//! Turns the keyboard and the mouse into the client's controls.

use std::f32::consts::TAU;

use bevy::{
    ecs::system::SystemParam,
    input::mouse::AccumulatedMouseMotion,
    platform::collections::HashSet,
    prelude::*,
    window::{CursorGrabMode, CursorOptions, PrimaryWindow},
};
use oddshift_game::Session;
use oddshift_kit::{
    Client, Id, Scene,
    call::Call,
    input::{Look, Verb},
    player::Presence,
};
use oddshift_kit_view::hud::{Action, BINDINGS, DismissReport, Switch};

use crate::session::{Autopilot, Screen};

/// Radians for each count of the mouse.
const SENSITIVITY: f32 = 0.002;
/// Metres within which an NPC makes every click with a weapon a swing.
const AT_BAY: f32 = 6.0;

/// The keys and the mouse buttons, as one.
#[derive(SystemParam)]
pub struct Switches<'w> {
    keys: Res<'w, ButtonInput<KeyCode>>,
    mouse: Res<'w, ButtonInput<MouseButton>>,
}

/// What the player's fingers have done since the game last had them.
#[derive(Resource, Default)]
struct Fingers {
    /// Whether the game has the keyboard and the mouse.
    in_game: bool,
    down: HashSet<Action>,
    /// Pressed since the last tick, though perhaps already let go.
    tapped: Vec<Action>,
    /// What the last click meant. It is settled at the press, so that a hold never becomes a swing.
    click_swings: bool,
}

pub fn plugin(app: &mut App) {
    let by_hand = || resource_exists::<Client>.and_then(not(resource_exists::<Autopilot>));
    app.init_resource::<Fingers>()
        .add_systems(
            RunFixedMainLoop,
            (feel, look.run_if(by_hand()))
                .chain()
                .in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop),
        )
        .add_systems(FixedPreUpdate, steer.run_if(by_hand()))
        .add_systems(Update, grab_cursor);
}

impl Switches<'_> {
    pub fn just_pressed(&self) -> impl Iterator<Item = Action> {
        let rows = BINDINGS.iter().filter(|(_, switch, _)| match *switch {
            Switch::Key(key) => self.keys.just_pressed(key),
            Switch::Mouse(button) => self.mouse.just_pressed(button),
        });
        rows.map(|(action, ..)| *action)
    }

    fn is_down(&self, wanted: Action) -> bool {
        BINDINGS.iter().filter(|(action, ..)| *action == wanted).any(|(_, switch, _)| match *switch
        {
            Switch::Key(key) => self.keys.pressed(key),
            Switch::Mouse(button) => self.mouse.pressed(button),
        })
    }
}

fn feel(
    switches: Switches,
    screen: Res<State<Screen>>,
    window: Single<&Window, With<PrimaryWindow>>,
    autopilot: Option<Res<Autopilot>>,
    mut fingers: ResMut<Fingers>,
    mut commands: Commands,
) {
    let in_game = *screen == Screen::Playing && window.focused;
    // The press that closes the menu, or that brings the window forward, is not for the game.
    if !(in_game && fingers.in_game) {
        *fingers = Fingers { in_game, ..default() };
        return;
    }
    for action in switches.just_pressed() {
        if action == Action::Dismiss {
            commands.trigger(DismissReport);
        } else if autopilot.is_none() {
            fingers.down.insert(action);
            fingers.tapped.push(action);
        }
    }
    fingers.down.retain(|action| switches.is_down(*action));
}

fn look(fingers: Res<Fingers>, mouse: Res<AccumulatedMouseMotion>, mut client: ResMut<Client>) {
    if fingers.in_game {
        let (look, turn) = (&mut client.controls.look, mouse.delta * SENSITIVITY);
        look.yaw = (look.yaw - turn.x) % TAU;
        look.pitch = (look.pitch - turn.y).clamp(-Look::MAX_PITCH, Look::MAX_PITCH);
    }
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

fn steer(mut fingers: ResMut<Fingers>, mut client: ResMut<Client>, session: Option<Res<Session>>) {
    let tapped = std::mem::take(&mut fingers.tapped);
    let look = client.controls.look;
    if tapped.contains(&Action::UseOrSwing) {
        fingers.click_swings =
            client.view().is_some_and(|(scene, me)| click_swings(&scene, me, look));
    }
    let is_on = |action| fingers.down.contains(&action) || tapped.contains(&action);
    let axis = |less, more| f32::from(is_on(more)) - f32::from(is_on(less));
    let using = is_on(Action::Use) || is_on(Action::UseOrSwing) && !fingers.click_swings;
    let swings =
        |action| action == Action::Swing || action == Action::UseOrSwing && fingers.click_swings;
    // A press during a swing waits its turn. A button that is let go asks for no more.
    let swing = tapped.iter().copied().any(swings)
        || fingers.down.iter().copied().any(swings) && client.swing(0.0).is_none();
    let view = client.view();
    let target = view.filter(|_| using).and_then(|(scene, me)| scene.aimed_at(me, look));
    let call = view.filter(|_| tapped.contains(&Action::Ping)).map(|(scene, me)| {
        let screen = client.held_reading().map(|(screen, _)| Call::Point(screen));
        screen.unwrap_or_else(|| scene.pinged(me, look))
    });
    let was_ready = view
        .filter(|(scene, _)| scene.level.is_lobby && tapped.contains(&Action::Ready))
        .and_then(|(scene, me)| Some(scene.get::<Presence>(me)?.ready));
    if let Some(call) = call {
        client.call(call);
    }
    if let Some(was_ready) = was_ready {
        client.set_ready(!was_ready);
    }
    if let Some(session) = session.filter(|_| tapped.contains(&Action::AskForBot))
        && session.is_offered_a_bot(&client)
    {
        session.ask_for_a_bot(&mut client);
    }

    let controls = &mut client.controls;
    controls.walk =
        Vec2::new(axis(Action::Left, Action::Right), axis(Action::Back, Action::Forward));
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
    fingers: Res<Fingers>,
    autopilot: Option<Res<Autopilot>>,
    mut cursor: Single<&mut CursorOptions, With<PrimaryWindow>>,
) {
    let grabbed = fingers.in_game && autopilot.is_none();
    let mode = if grabbed { CursorGrabMode::Locked } else { CursorGrabMode::None };
    // A grab that fails is undone by the engine, so this also tries again.
    if cursor.grab_mode != mode || cursor.visible == grabbed {
        (cursor.grab_mode, cursor.visible) = (mode, !grabbed);
    }
}

#[cfg(test)]
mod tests {
    use bevy::state::app::StatesPlugin;
    use oddshift_kit::{client::Introduction, input::Controls, link::memory_link};

    use super::*;

    /// The controls with no window behind them, and with frames and ticks run by hand.
    struct Desk(App);

    impl Desk {
        fn new() -> Self {
            let content = oddshift_game::load_content(None).unwrap();
            let [link, _] = memory_link(default(), default(), 0);
            let mut app = App::new();
            app.add_plugins((StatesPlugin, plugin))
                .insert_state(Screen::Playing)
                .init_resource::<ButtonInput<KeyCode>>()
                .init_resource::<ButtonInput<MouseButton>>()
                .init_resource::<AccumulatedMouseMotion>()
                .insert_resource(Client::new(content, link, Introduction::person("ada")));
            app.world_mut().spawn((Window::default(), PrimaryWindow));
            let mut desk = Self(app);
            desk.frame();
            desk
        }

        fn keys(&mut self) -> Mut<'_, ButtonInput<KeyCode>> {
            self.0.world_mut().resource_mut()
        }

        fn frame(&mut self) {
            self.0.update();
            self.keys().clear();
            self.0.world_mut().resource_mut::<ButtonInput<MouseButton>>().clear();
        }

        fn tick(&mut self) -> Controls {
            self.0.world_mut().run_schedule(FixedPreUpdate);
            self.0.world().resource::<Client>().controls.clone()
        }

        fn show(&mut self, screen: Screen) {
            self.0.world_mut().resource_mut::<NextState<Screen>>().set(screen);
        }

        fn window<C: Component<Mutability = bevy::ecs::component::Mutable>>(
            &mut self,
        ) -> Mut<'_, C> {
            let world = self.0.world_mut();
            world.query::<&mut C>().single_mut(world).unwrap()
        }

        /// Forward, sprint, crouch, jump and use.
        fn held(&mut self) -> [bool; 5] {
            self.frame();
            let controls = self.tick();
            [controls.walk.y > 0.0, controls.sprint, controls.crouch, controls.jump, controls.using]
        }

        fn lets_go_of_everything(leave: impl Fn(&mut Self), come_back: impl Fn(&mut Self)) {
            let mut desk = Self::new();
            for key in [KeyCode::KeyW, KeyCode::ShiftLeft, KeyCode::KeyC, KeyCode::Space] {
                desk.keys().press(key);
            }
            desk.0.world_mut().resource_mut::<ButtonInput<_>>().press(MouseButton::Left);
            assert_eq!(desk.held(), [true; 5]);
            assert_eq!(desk.window::<CursorOptions>().grab_mode, CursorGrabMode::Locked);

            leave(&mut desk);
            desk.0.insert_resource(AccumulatedMouseMotion { delta: Vec2::splat(50.0) });
            assert_eq!(desk.held(), [false; 5]);
            assert_eq!(desk.tick().look, Look::default());
            assert_eq!(desk.window::<CursorOptions>().grab_mode, CursorGrabMode::None);

            come_back(&mut desk);
            desk.keys().press(KeyCode::KeyE);
            assert_eq!(desk.held(), [false; 5]);
            assert_eq!(desk.held(), [false; 5], "a button must be pressed afresh");
        }
    }

    #[test]
    fn opening_the_menu_lets_go_of_everything() {
        Desk::lets_go_of_everything(
            |desk| desk.show(Screen::Menu),
            |desk| desk.show(Screen::Playing),
        );
    }

    #[test]
    fn losing_focus_lets_go_of_everything() {
        let focus = |focused| move |desk: &mut Desk| desk.window::<Window>().focused = focused;
        Desk::lets_go_of_everything(focus(false), focus(true));
    }

    #[test]
    fn a_tap_between_two_ticks_lasts_for_one() {
        let mut desk = Desk::new();
        for key in [KeyCode::KeyE, KeyCode::Digit2] {
            desk.keys().press(key);
            desk.keys().release(key);
        }
        desk.frame();
        desk.frame();
        assert!(desk.tick().using);
        let after = desk.tick();
        assert!(!after.using);
        assert_eq!(after.verbs, [Verb::Slot(1)]);
    }
}
