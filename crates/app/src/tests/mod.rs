//! The whole game with no window or GPU, worked by the events that keys and gamepads send.

mod controls;
mod guidance;
mod layout;
mod lies;
mod menus;
mod photos;
mod ruler;
mod talk;
mod words;

use std::{
    fs,
    sync::{Arc, MutexGuard},
};

use bevy::{
    ecs::system::RunSystemOnce,
    input::{
        ButtonState,
        gamepad::{
            GamepadConnection, GamepadConnectionEvent, RawGamepadAxisChangedEvent,
            RawGamepadButtonChangedEvent, RawGamepadEvent,
        },
        keyboard::{Key, KeyboardInput},
    },
    log::LogPlugin,
    prelude::*,
    render::{RenderPlugin, settings::WgpuSettings, sync_world::SyncWorldPlugin},
    time::TimeUpdateStrategy,
    window::PrimaryWindow,
    winit::WinitPlugin,
};
use clap::Parser;
use oddshift_game::{Home, Hosting, Lobby, Network, Reception, Session, Setup, Temp, load_content};
use oddshift_kit::{
    Client, Id, Scene,
    client::Introduction,
    clock::{TICK, ticks},
    content::Loaded,
    host::Shift,
    link::{Ending, Link, PeerKey},
};
use oddshift_kit_view::hud::{Speller, style::Words};

use crate::{
    options::Options,
    session::{self, Screen},
    settings::Saved,
    start::Stay,
};

/// A lobby that ticks with its player's frames.
struct InStep;

impl Network for InStep {
    fn key(&self) -> PeerKey {
        default()
    }

    fn dial(&self, _: &str) -> Result<Box<dyn Link>, Ending> {
        Err(Ending::Unreachable)
    }

    fn listen_like(&self, _: &str, _: &str) -> Option<Box<dyn Reception>> {
        None
    }

    fn run(&self, lobby: Lobby) -> Hosting {
        Hosting::by_hand(lobby)
    }
}

/// Each frame is one tick long.
struct Desk {
    app: App,
    pad: Entity,
    home: tempfile::TempDir,
    /// The others in the lobby.
    crew: Vec<Client>,
}

impl Desk {
    fn at_the_title(settings: impl AsRef<[u8]>) -> Self {
        let home = tempfile::tempdir().unwrap();
        fs::write(home.path().join("settings.toml"), settings).unwrap();
        let mut options = Options::parse_from(["oddshift", "--name", "ada"]);
        options.home = Some(Home(home.path().into()));
        let render_creation = WgpuSettings { backends: None, ..default() }.into();
        let engine = DefaultPlugins.set(RenderPlugin { render_creation, ..default() });
        let (mut app, saved) = (App::new(), Saved::open(&options));
        app.add_plugins(engine.disable::<WinitPlugin>().disable::<LogPlugin>())
            // With no GPU the engine leaves it out, and then cannot despawn the camera that took a photo.
            .add_plugins(SyncWorldPlugin)
            .insert_resource(TimeUpdateStrategy::ManualDuration(TICK))
            .insert_resource(Loaded(load_content(None).unwrap()))
            .insert_resource(options)
            .add_plugins(crate::plugin);
        saved.load(app.world_mut());
        app.finish();
        app.cleanup();
        let pad = app.world_mut().spawn_empty().id();
        let plugged =
            GamepadConnection::Connected { name: "Pad".into(), vendor_id: None, product_id: None };
        app.world_mut().write_message(GamepadConnectionEvent::new(pad, plugged));
        let mut desk = Self { app, pad, home, crew: Vec::new() };
        desk.wait(0.1);
        desk
    }

    /// Alone in the office, with the valve straight ahead and out of reach.
    fn playing(settings: &str) -> Self {
        Self::hosting(settings, |_| {})
    }

    fn hosting(settings: &str, prepare: impl FnOnce(&mut Lobby)) -> Self {
        let mut desk = Self::at_the_title(settings);
        let world = desk.app.world_mut();
        let (content, who) = (world.resource::<Loaded>().0.clone(), Introduction::person("ada"));
        let mut lobby = Lobby::new(content.clone(), Setup::default());
        prepare(&mut lobby);
        let temp = Temp { content, who, network: Arc::new(InStep), home: None };
        let (session, client) = Session::host(temp, lobby, None);
        session::begin(world, Stay { session, client, warning: None });
        world.resource_mut::<NextState<Screen>>().set(Screen::Connecting);
        desk.wait(0.5);
        assert_eq!(desk.screen(), Screen::Playing);
        desk
    }

    fn wait(&mut self, seconds: f32) {
        for _ in 0..ticks(seconds).max(1) {
            self.crew.iter_mut().for_each(Client::tick);
            self.app.update();
        }
    }

    fn lobby(&self) -> MutexGuard<'_, Lobby> {
        self.app.world().resource::<Session>().lobby().unwrap()
    }

    fn admit(&mut self, name: &str) {
        let link = self.lobby().connect(PeerKey::named(name), default());
        let content = self.app.world().resource::<Loaded>().0.clone();
        self.crew.push(Client::new(content, link, Introduction::person(name)));
        self.wait(0.1);
    }

    fn start(&mut self, shift: &str, seed: u64) {
        let level = self.scene().0.content.level(shift).unwrap();
        self.lobby().host.start(Shift { level, difficulty: default(), seed });
        self.wait(0.5);
    }

    fn window(&mut self) -> (Entity, Mut<'_, Window>) {
        let world = self.app.world_mut();
        let mut windows = world.query_filtered::<(Entity, &mut Window), With<PrimaryWindow>>();
        windows.single_mut(world).unwrap()
    }

    /// `letter` is what the layout has on that key, if anything.
    fn send_key(&mut self, key_code: KeyCode, letter: &str, state: ButtonState) {
        let (window, logical_key) = (self.window().0, Key::Character(letter.into()));
        let key = KeyboardInput { key_code, logical_key, state, text: None, repeat: false, window };
        self.app.world_mut().write_message(key);
    }

    fn hold_key(&mut self, key: KeyCode, is_down: bool) {
        self.send_key(key, "", if is_down { ButtonState::Pressed } else { ButtonState::Released });
    }

    fn tap_keys(&mut self, keys: &[KeyCode]) {
        for key in keys {
            self.hold_key(*key, true);
            self.hold_key(*key, false);
            self.wait(0.1);
        }
    }

    fn hold(&mut self, button: GamepadButton, is_down: bool) {
        let change = RawGamepadButtonChangedEvent::new(self.pad, button, f32::from(is_down));
        self.app.world_mut().write_message(RawGamepadEvent::Button(change));
    }

    fn tap(&mut self, buttons: &[GamepadButton]) {
        for button in buttons {
            for is_down in [true, false] {
                self.hold(*button, is_down);
                self.wait(0.05);
            }
        }
    }

    fn lean(&mut self, axis: GamepadAxis, value: f32) {
        let change = RawGamepadAxisChangedEvent::new(self.pad, axis, value);
        self.app.world_mut().write_message(RawGamepadEvent::Axis(change));
    }

    fn screen(&self) -> Screen {
        **self.app.world().resource::<State<Screen>>()
    }

    fn client(&self) -> &Client {
        self.app.world().resource()
    }

    fn scene(&self) -> (Scene<'_>, Id) {
        self.client().view().unwrap()
    }

    /// Whether the HUD or a menu has these words in it.
    fn shows(&mut self, words: &str) -> bool {
        let world = self.app.world_mut();
        let mut texts = world.query::<(&Text, Option<&ChildOf>)>();
        let is_hidden = |of: &ChildOf| world.get(of.parent()) == Some(&Visibility::Hidden);
        texts.iter(world).any(|(text, of)| text.contains(words) && !of.is_some_and(is_hidden))
    }

    fn spell(&mut self, words: Words) -> String {
        let spell = move |speller: Speller| speller.spell(&words);
        self.app.world_mut().run_system_once(spell).unwrap()
    }

    fn file(&mut self) -> String {
        self.wait(0.5);
        fs::read_to_string(self.home.path().join("settings.toml")).unwrap()
    }
}
