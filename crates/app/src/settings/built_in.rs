//! The settings of the picture, the controls, the sound and access.

use bevy::prelude::*;
use oddshift_kit_view::{
    Bus, Preferences,
    hud::style::say,
    input::{Action, Bindings, Handling, Switch},
    world::RenderScale,
};
use serde::Deserialize;
use toml::Value;

use super::{AddSettings, Form, Setting};

const BUSES: [(Bus, &str); 5] = [
    (Bus::Effects, "effects"),
    (Bus::Machines, "machines"),
    (Bus::Ambience, "ambience"),
    (Bus::Alarms, "alarms"),
    (Bus::Voices, "voices"),
];

const HELD: [(Action, &str); 4] = [
    (Action::Sprint, "press_once_to_sprint"),
    (Action::Crouch, "press_once_to_crouch"),
    (Action::Talk, "press_once_to_talk"),
    (Action::Wheel, "press_once_for_wheel"),
];

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Named(Switch);

impl TryFrom<String> for Named {
    type Error = serde::de::value::Error;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        name.parse().map(Self)
    }
}

pub(super) fn plugin(app: &mut App) {
    type P = Preferences;
    type H = Handling;
    let degrees = |angle| say("unit_degrees").with_number("number", angle);
    let scales = RenderScale::LEAST..=1.0;
    app.add_settings([
        Setting::slider("display", "render_scale", scales, 0.05, |it: &mut RenderScale| &mut it.0),
        Setting::slider("display", "field_of_view", 50.0..=100.0, 1.0, |p: &mut P| {
            &mut p.field_of_view
        })
        .shown(degrees),
        Setting::slider("display", "brightness", 0.5..=2.0, 0.05, |p: &mut P| &mut p.brightness),
        Setting::slider("controls", "mouse_sensitivity", 0.1..=4.0, 0.05, |h: &mut H| {
            &mut h.mouse_sensitivity
        }),
        Setting::switch("controls", "invert_mouse", |h: &mut H| &mut h.invert_mouse),
        Setting::slider("controls", "stick_sensitivity", 0.2..=3.0, 0.05, |h: &mut H| {
            &mut h.stick_sensitivity
        }),
        Setting::switch("controls", "invert_stick", |h: &mut H| &mut h.invert_stick),
    ])
    .add_settings(Action::all().map(keys))
    .add_settings([Setting::slider("sound", "master", 0.0..=1.0, 0.05, |p: &mut P| {
        &mut p.master_volume
    })])
    .add_settings(BUSES.map(|(bus, key)| {
        Setting::slider("sound", key, 0.0..=1.0, 0.05, move |p: &mut P| {
            &mut p.volumes[bus as usize]
        })
    }))
    .add_settings([
        Setting::slider("access", "text_size", 0.9..=1.4, 0.1, |p: &mut P| &mut p.text_size),
        Setting::switch("access", "captions", |p: &mut P| &mut p.captions),
        Setting::switch("access", "head_bob", |p: &mut P| &mut p.head_bob),
        Setting::switch("access", "flashing", |p: &mut P| &mut p.flashing),
        Setting::switch("access", "press_once_to_hold", |h: &mut H| &mut h.press_once_to_hold),
    ])
    .add_settings(HELD.map(press_once));
}

fn keys(action: Action) -> Setting {
    let get = move |bindings: &Bindings| Setting::keys_value(bindings, action);
    let set = move |bindings: &mut Bindings, names: Vec<Named>| {
        bindings.set(action, names.into_iter().map(|Named(switch)| switch).collect());
    };
    Setting::new("keys", action.name(), Form::Keys(action), get, set)
}

impl Setting {
    /// An action's switches, as the file gives them.
    pub fn keys_value(bindings: &Bindings, action: Action) -> Value {
        Vec::from_iter(bindings.of(action).iter().map(Switch::to_string)).into()
    }
}

fn press_once((action, key): (Action, &'static str)) -> Setting {
    let get = move |handling: &Handling| handling.press_once.contains(&action).into();
    let set = move |handling: &mut Handling, once: bool| {
        handling.press_once.retain(|other| *other != action);
        handling.press_once.extend(once.then_some(action));
    };
    Setting::new("access", key, Form::Switch, get, set)
}
