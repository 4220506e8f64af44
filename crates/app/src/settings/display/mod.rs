//! The window's mode and size, and what each frame may cost.

mod placing;

use std::time::{Duration, Instant};

use bevy::{
    prelude::*,
    render::renderer::RenderAdapterInfo,
    window::{PresentMode, PrimaryWindow, WindowMode},
};
use oddshift_kit_view::{
    Quality,
    hud::style::{Words, say},
    is_software,
};
use serde::{Deserialize, Serialize};

use self::placing::Monitors;
use super::{AddSettings, Setting};
use crate::options::{self, Options, Preset};

const FRAME_CAPS: [u16; 8] = [30, 60, 90, 120, 144, 165, 240, 360];
/// Under this the menu could hardly be worked to raise it again.
const LEAST_FRAME_CAP: u16 = 10;

#[derive(Resource, Clone, Debug, Default, PartialEq)]
struct Placement {
    mode: Mode,
    resolution: Resolution,
    /// Its name. Empty for the main one.
    monitor: String,
}

#[derive(Resource, Clone)]
struct Cost {
    vsync: bool,
    /// Frames a second. 0 is no cap.
    frame_cap: u16,
    quality: Preset,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Mode {
    #[default]
    Windowed,
    Borderless,
    Exclusive,
}

/// In real pixels. With none, the game chooses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
struct Resolution(Option<UVec2>);

impl TryFrom<String> for Resolution {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        (text != "auto").then(|| options::size(&text)).transpose().map(Self)
    }
}

impl From<Resolution> for String {
    fn from(Resolution(size): Resolution) -> Self {
        size.map_or("auto".into(), |size| format!("{}x{}", size.x, size.y))
    }
}

pub(super) fn plugin(app: &mut App) {
    type P = Placement;
    let modes = |_: &World| {
        vec![
            (Mode::Windowed, say("value_windowed")),
            (Mode::Borderless, say("value_borderless")),
            (Mode::Exclusive, say("value_exclusive")),
        ]
    };
    let presets = |_: &World| {
        vec![
            (Preset::Auto, say("value_auto")),
            (Preset::Low, say("value_low")),
            (Preset::Medium, say("value_medium")),
            (Preset::High, say("value_high")),
        ]
    };
    let caps = |_: &World| {
        let caps = FRAME_CAPS.map(|cap| (cap, say("unit_fps").with_number("number", cap)));
        [(0, say("value_no_cap"))].into_iter().chain(caps).collect()
    };
    app.init_resource::<Placement>()
        .insert_resource(Cost { vsync: true, frame_cap: 0, quality: Preset::Auto })
        .add_settings([
            Setting::choice("display", "mode", modes, |p: &mut P| &mut p.mode).on_trial(),
            Setting::choice("display", "resolution", resolutions, |p: &mut P| &mut p.resolution)
                .on_trial(),
            Setting::choice("display", "monitor", monitors, |p: &mut P| &mut p.monitor).on_trial(),
            Setting::switch("display", "vsync", |cost: &mut Cost| &mut cost.vsync),
            Setting::choice("display", "frame_cap", caps, |cost: &mut Cost| &mut cost.frame_cap),
            Setting::choice("display", "quality", presets, |cost: &mut Cost| &mut cost.quality),
        ])
        .add_plugins(placing::plugin)
        .add_systems(First, afford.run_if(resource_changed::<Cost>))
        .add_systems(Last, cap_frames);
}

/// Lets the command line win, and shapes the window as far as can be done before monitors are known.
pub(super) fn obey(world: &mut World, options: &Options) {
    if let Some(preset) = options.quality {
        world.resource_mut::<Cost>().quality = preset;
    }
    let mut placement = world.resource_mut::<Placement>();
    if options.size.is_some() {
        (placement.mode, placement.resolution) = (Mode::Windowed, Resolution(options.size));
    }
    let Placement { mode, resolution: Resolution(size), .. } = *placement;
    for mut window in world.query::<&mut Window>().iter_mut(world) {
        match mode {
            Mode::Windowed => window.resolution = size.map(Into::into).unwrap_or_default(),
            _ => window.mode = WindowMode::BorderlessFullscreen(MonitorSelection::Primary),
        }
    }
}

fn resolutions(world: &World) -> Vec<(Resolution, Words)> {
    let (monitors, placement) = (world.resource::<Monitors>(), world.resource::<Placement>());
    let sizes = monitors.sizes(placement).into_iter().map(|size| {
        let words = say("unit_size").with_number("width", size.x).with_number("height", size.y);
        (Resolution(Some(size)), words)
    });
    [(Resolution(None), say("value_auto"))].into_iter().chain(sizes).collect()
}

fn monitors(world: &World) -> Vec<(String, Words)> {
    let named = world.resource::<Monitors>().names().map(|name| (name.into(), name.into()));
    [(String::new(), say("value_main_monitor"))].into_iter().chain(named).collect()
}

fn afford(
    cost: Res<Cost>,
    adapter: If<Res<RenderAdapterInfo>>,
    mut quality: ResMut<Quality>,
    mut window: Single<&mut Window, With<PrimaryWindow>>,
) {
    quality.set_if_neq(match cost.quality {
        Preset::Auto if is_software(&adapter) => Quality::Low,
        Preset::Low => Quality::Low,
        Preset::Auto | Preset::Medium => Quality::Medium,
        Preset::High => Quality::High,
    });
    window.present_mode = if cost.vsync { PresentMode::Fifo } else { PresentMode::AutoNoVsync };
}

fn cap_frames(cost: Res<Cost>, mut due: Local<Option<Instant>>) {
    if cost.frame_cap > 0 {
        let frame = Duration::from_secs(1) / u32::from(cost.frame_cap.max(LEAST_FRAME_CAP));
        let now = Instant::now();
        let ends = due.map_or(now, |due| due.max(now));
        std::thread::sleep(ends - now);
        *due = Some(ends + frame);
    }
}
