//! Puts the window where the player has asked, or as near to that as their monitors allow.

use std::time::Duration;

use bevy::{
    ecs::system::NonSendMarker,
    prelude::*,
    window::{
        ExitSystems, Monitor, OnMonitor, PrimaryMonitor, PrimaryWindow, VideoModeSelection,
        WindowCloseRequested, WindowMode,
    },
    winit::WINIT_WINDOWS,
};
use oddshift_kit::phrase::{Phrase, phrase};
use winit::dpi::PhysicalSize;

use super::{Mode, Placement, Resolution};
use crate::{cause, options::Options};

/// Before scaling.
const USUAL_WINDOW: Vec2 = vec2(1280.0, 720.0);
/// Offered for a window where they fit, as some monitors list one mode only.
const WINDOW_SIZES: [UVec2; 5] =
    [uvec2(960, 540), uvec2(1280, 720), uvec2(1600, 900), uvec2(1920, 1080), uvec2(2560, 1440)];
/// The narrowest mode that is offered.
const LEAST_WIDTH: u32 = 640;
/// A window that leaves full screen is given its old size back, perhaps after it has asked for a
/// new one. So it goes on asking for this long, and for this many frames.
const INSIST: (Duration, u32) = (Duration::from_millis(1500), 10);

/// The main one first.
#[derive(Resource, Default)]
pub struct Monitors(Vec<(Entity, Monitor)>);

#[derive(Debug, PartialEq)]
struct Fit {
    mode: WindowMode,
    /// For a window that is not full screen.
    size: Option<UVec2>,
    monitor: Option<Entity>,
    /// What could not be had.
    missing: Vec<Phrase>,
}

#[derive(Resource)]
struct Resizing {
    to: UVec2,
    centred_on: Option<Entity>,
    until: Duration,
    frames: u32,
}

pub fn plugin(app: &mut App) {
    let place = place.run_if(|placement: Res<Placement>, monitors: Res<Monitors>| {
        placement.is_changed() || monitors.is_changed() && placement.mode != Mode::Windowed
    });
    let is_ending = on_message::<AppExit>.or_eager(on_message::<WindowCloseRequested>);
    app.init_resource::<Monitors>()
        .add_systems(PostUpdate, (survey, resize, place).chain())
        .add_systems(Last, give_the_screen_back.before(ExitSystems).run_if(is_ending))
        // The engine closes a window along with the monitor that it is on, if that is unplugged.
        .add_observer(|on: On<Add, OnMonitor>, mut commands: Commands| {
            commands.entity(on.entity).try_remove::<OnMonitor>();
        });
}

fn survey(all: Query<(Entity, &Monitor, Has<PrimaryMonitor>)>, mut monitors: ResMut<Monitors>) {
    let is_known = |entity| monitors.0.iter().any(|(known, _)| *known == entity);
    if all.count() != monitors.0.len() || !all.iter().all(|(entity, ..)| is_known(entity)) {
        let mut all = Vec::from_iter(&all);
        all.sort_by_key(|(_, monitor, is_main)| (!is_main, monitor.physical_position.x));
        monitors.0 = all.into_iter().map(|(entity, one, _)| (entity, one.clone())).collect();
    }
}

impl Monitors {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|(_, monitor)| monitor.name.as_deref())
    }

    /// What the chosen monitor can show in the chosen mode, the smallest first.
    pub(super) fn sizes(&self, placement: &Placement) -> Vec<UVec2> {
        let Some((_, monitor)) = self.chosen(placement) else { return Vec::new() };
        let mut sizes = Vec::from_iter(monitor.video_modes.iter().map(|mode| mode.physical_size));
        if placement.mode == Mode::Windowed {
            sizes.extend(WINDOW_SIZES);
            sizes.retain(|size| size.cmple(monitor.physical_size()).all());
        }
        sizes.retain(|size| size.x >= LEAST_WIDTH);
        sizes.sort_by_key(UVec2::to_array);
        sizes.dedup();
        sizes
    }

    fn named(&self, name: &str) -> Option<&(Entity, Monitor)> {
        self.0.iter().find(|(_, monitor)| monitor.name.as_deref() == Some(name))
    }

    fn chosen(&self, placement: &Placement) -> Option<&(Entity, Monitor)> {
        self.named(&placement.monitor).or(self.0.first())
    }

    /// A window of the `flagged` size is given even where it is too large.
    fn fit(&self, placement: &Placement, flagged: Option<UVec2>) -> Fit {
        let Placement { mode, resolution: Resolution(wanted), monitor: name } = placement;
        let mut fit =
            Fit { mode: WindowMode::Windowed, size: *wanted, monitor: None, missing: Vec::new() };
        let Some((entity, monitor)) = self.chosen(placement) else { return fit };
        let (on, desktop) = (MonitorSelection::Entity(*entity), monitor.physical_size());
        fit.monitor = Some(*entity);
        if !name.is_empty() && self.named(name).is_none() {
            fit.missing.push(phrase("settings_no_monitor").with("name", name));
        }
        let fastest = |size| {
            let modes = monitor.video_modes.iter().filter(|mode| mode.physical_size == size);
            modes.max_by_key(|mode| (mode.bit_depth, mode.refresh_rate_millihertz)).copied()
        };
        let possible = wanted.filter(|size| match mode {
            Mode::Windowed => size.cmple(desktop).all() || *wanted == flagged,
            Mode::Borderless => true,
            Mode::Exclusive => fastest(*size).is_some(),
        });
        if possible != *wanted {
            let size = String::from(placement.resolution);
            fit.missing.push(phrase("settings_no_mode").with("size", size));
        }
        let usual = (USUAL_WINDOW * monitor.scale_factor as f32).as_uvec2().min(desktop);
        (fit.mode, fit.size) = match (mode, fastest(possible.unwrap_or(desktop))) {
            (Mode::Windowed, _) => (WindowMode::Windowed, possible.or(Some(usual))),
            (Mode::Exclusive, Some(mode)) => {
                (WindowMode::Fullscreen(on, VideoModeSelection::Specific(mode)), None)
            }
            _ => (WindowMode::BorderlessFullscreen(on), None),
        };
        fit
    }
}

fn place(
    (placement, monitors, options): (Res<Placement>, Res<Monitors>, Res<Options>),
    time: Res<Time<Real>>,
    mut window: Single<&mut Window, With<PrimaryWindow>>,
    mut commands: Commands,
) {
    let Fit { mode, size, monitor, missing } = monitors.fit(&placement, options.size);
    window.mode = mode;
    commands.remove_resource::<Resizing>();
    if let Some(to) = size {
        // At launch the system has found the window a place, unless the player has named a monitor.
        let centred_on = monitor.filter(|_| !placement.is_added() || !placement.monitor.is_empty());
        let (until, frames) = (time.elapsed() + INSIST.0, INSIST.1);
        commands.insert_resource(Resizing { to, centred_on, until, frames });
    }
    for trouble in missing {
        commands.queue(move |world: &mut World| cause::tell(world, &trouble.into()));
    }
}

/// It asks the system and not the engine, which would take a size for granted even if it were refused.
fn resize(
    mut resizing: If<ResMut<Resizing>>,
    time: Res<Time<Real>>,
    window: Single<(Entity, &mut Window), With<PrimaryWindow>>,
    mut commands: Commands,
    _main_thread: NonSendMarker,
) {
    let (entity, mut window) = window.into_inner();
    let UVec2 { x, y } = resizing.to;
    if window.physical_size() != resizing.to {
        with_system_window(entity, |window| _ = window.request_inner_size(PhysicalSize::new(x, y)));
    } else if let Some(monitor) = resizing.centred_on.take() {
        window.position = WindowPosition::Centered(MonitorSelection::Entity(monitor));
    }
    resizing.frames = resizing.frames.saturating_sub(1);
    if resizing.frames == 0 && time.elapsed() > resizing.until {
        commands.remove_resource::<Resizing>();
    }
}

/// X keeps an exclusive mode after the program that set it has gone.
fn give_the_screen_back(_main_thread: NonSendMarker) {
    WINIT_WINDOWS.with_borrow(|all| all.windows.values().for_each(|one| one.set_fullscreen(None)));
}

fn with_system_window(entity: Entity, work: impl FnOnce(&winit::window::Window)) {
    WINIT_WINDOWS.with_borrow(|all| all.get_window(entity).map(|window| work(window)));
}

#[cfg(test)]
mod tests {
    use bevy::window::VideoMode;

    use super::*;

    const FULL: UVec2 = uvec2(1920, 1080);

    fn mode(physical_size: UVec2, hertz: u32) -> VideoMode {
        VideoMode { physical_size, bit_depth: 24, refresh_rate_millihertz: hertz * 1000 }
    }

    fn desk() -> Monitors {
        let monitor = |name: &str, size: UVec2| Monitor {
            name: Some(name.into()),
            physical_width: size.x,
            physical_height: size.y,
            physical_position: IVec2::ZERO,
            refresh_rate_millihertz: None,
            scale_factor: 2.0,
            video_modes: vec![mode(size, 60), mode(size, 144), mode(uvec2(800, 600), 60)],
        };
        let mut world = World::new();
        let both = [monitor("main", FULL), monitor("side", uvec2(1024, 768))];
        Monitors(both.map(|monitor| (world.spawn_empty().id(), monitor)).into())
    }

    fn asking(mode: Mode, size: Option<UVec2>, monitor: &str) -> Placement {
        Placement { mode, resolution: Resolution(size), monitor: monitor.into() }
    }

    #[test]
    fn a_monitor_or_a_mode_that_is_gone_is_done_without_and_told_of() {
        let desk = desk();
        let fit = desk.fit(&asking(Mode::Exclusive, Some(uvec2(1024, 768)), "unplugged"), None);
        let (main, fastest) = (desk.0[0].0, VideoModeSelection::Specific(mode(FULL, 144)));
        assert_eq!(fit.mode, WindowMode::Fullscreen(MonitorSelection::Entity(main), fastest));
        let told = Vec::from_iter(fit.missing.iter().map(|phrase| phrase.key));
        assert_eq!(told, ["settings_no_monitor", "settings_no_mode"]);
        let none = Monitors::default().fit(&asking(Mode::Exclusive, None, ""), None);
        assert_eq!(none.mode, WindowMode::Windowed);
    }

    #[test]
    fn a_window_fits_the_chosen_monitor_unless_a_flag_says_otherwise() {
        let (desk, large) = (desk(), asking(Mode::Windowed, Some(FULL), "side"));
        assert_eq!(desk.fit(&large, None).size, Some(uvec2(1024, 768)));
        assert_eq!(desk.fit(&large, None).monitor, Some(desk.0[1].0));
        assert_eq!(desk.fit(&large, Some(FULL)).size, Some(FULL));
        assert_eq!(desk.sizes(&large), [uvec2(800, 600), uvec2(960, 540), uvec2(1024, 768)]);
    }
}
