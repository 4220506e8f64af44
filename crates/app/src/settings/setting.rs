//! One setting: its key in `settings.toml`, its row in the menu, and the field that it sets.

use std::ops::RangeInclusive;

use bevy::{ecs::component::Mutable, prelude::*};
use oddshift_kit_view::{
    hud::style::{Words, say},
    input::Action,
};
use serde::{Serialize, de::DeserializeOwned};
use toml::Value;

type Getter<T> = Box<dyn Fn(&World) -> T + Send + Sync>;

pub struct Setting {
    /// Its page in the menu, which is also its table in the file.
    pub page: &'static str,
    pub key: &'static str,
    pub form: Form,
    pub(super) needs_trial: bool,
    get: Getter<Value>,
    set: Box<dyn Fn(&mut World, Value) -> bool + Send + Sync>,
}

pub enum Form {
    Switch,
    /// `show` puts a value into words.
    Slider {
        range: RangeInclusive<f32>,
        step: f32,
        show: fn(f32) -> Words,
    },
    /// What can be chosen just now.
    Choice(Getter<Vec<(Value, Words)>>),
    Keys(Action),
}

/// A resource that holds settings.
pub trait Holder: Resource<Mutability = Mutable> + Clone {}

impl<R: Resource<Mutability = Mutable> + Clone> Holder for R {}

/// Reaches one field of a resource.
pub trait Field<R, T>: Fn(&mut R) -> &mut T + Copy + Send + Sync + 'static {}

impl<R, T, F: Fn(&mut R) -> &mut T + Copy + Send + Sync + 'static> Field<R, T> for F {}

/// A number is kept to three places, and as a whole one if it is whole, so `5` and `5.0` are one value.
fn plain(value: impl Serialize) -> Value {
    match Value::try_from(value).unwrap_or(Value::Array(Vec::new())) {
        Value::Float(number) => match (number * 1e3).round() / 1e3 {
            number if number.fract() == 0.0 => Value::Integer(number as i64),
            number => Value::Float(number),
        },
        other => other,
    }
}

impl Setting {
    pub fn switch<R: Holder>(
        page: &'static str,
        key: &'static str,
        field: impl Field<R, bool>,
    ) -> Self {
        Self::of_field(page, key, Form::Switch, field)
    }

    /// It is shown as a percentage, unless it is [`shown`](Self::shown) otherwise.
    pub fn slider<R: Holder>(
        page: &'static str,
        key: &'static str,
        range: RangeInclusive<f32>,
        step: f32,
        field: impl Field<R, f32>,
    ) -> Self {
        let show = |share: f32| say("unit_percent").with_number("number", (share * 100.0).round());
        Self::of_field(page, key, Form::Slider { range, step, show }, field)
    }

    pub fn choice<R: Holder, T: Serialize + DeserializeOwned + 'static>(
        page: &'static str,
        key: &'static str,
        options: fn(&World) -> Vec<(T, Words)>,
        field: impl Field<R, T>,
    ) -> Self {
        let options = move |world: &World| {
            options(world).into_iter().map(|(value, words)| (plain(value), words)).collect()
        };
        Self::of_field(page, key, Form::Choice(Box::new(options)), field)
    }

    fn of_field<R: Holder, T: Serialize + DeserializeOwned>(
        page: &'static str,
        key: &'static str,
        form: Form,
        field: impl Field<R, T>,
    ) -> Self {
        let get = move |holder: &R| plain(field(&mut holder.clone()));
        Self::new(page, key, form, get, move |holder, value| *field(holder) = value)
    }

    /// For a value that is not simply a field.
    pub fn new<R: Holder, T: DeserializeOwned>(
        page: &'static str,
        key: &'static str,
        form: Form,
        get: impl Fn(&R) -> Value + Send + Sync + 'static,
        set: impl Fn(&mut R, T) + Send + Sync + 'static,
    ) -> Self {
        let set = move |world: &mut World, value: Value| {
            value.try_into().map(|value| set(&mut world.resource_mut(), value)).is_ok()
        };
        let get = Box::new(move |world: &World| get(world.resource()));
        Self { page, key, form, needs_trial: false, get, set: Box::new(set) }
    }

    pub fn shown(mut self, by: fn(f32) -> Words) -> Self {
        if let Form::Slider { show, .. } = &mut self.form {
            *show = by;
        }
        self
    }

    /// A change to it is undone unless the player confirms it.
    pub fn on_trial(self) -> Self {
        Self { needs_trial: true, ..self }
    }

    pub fn label(&self) -> Words {
        match self.form {
            Form::Keys(action) => action.label(),
            _ => say(format!("setting_{}", self.key)),
        }
    }

    pub fn get(&self, world: &World) -> Value {
        (self.get)(world)
    }

    /// Whether it could be. A number that is out of range is brought into it.
    pub(super) fn set(&self, world: &mut World, value: &Value) -> bool {
        let value = match (&self.form, number(value)) {
            (Form::Slider { .. }, None) => return false,
            (Form::Slider { range, .. }, Some(at)) => plain(at.clamp(*range.start(), *range.end())),
            _ => plain(value),
        };
        (self.set)(world, value)
    }

    /// Every value that the menu offers, in order.
    pub fn options(&self, world: &World) -> Vec<(Value, Words)> {
        match &self.form {
            Form::Switch => vec![(false.into(), say("value_off")), (true.into(), say("value_on"))],
            Form::Slider { range, step, show } => {
                let steps = ((range.end() - range.start()) / step).round() as u16;
                let values = (0..=steps).map(|steps| range.start() + f32::from(steps) * step);
                values.map(|value| (plain(value), show(value))).collect()
            }
            Form::Choice(options) => options(world),
            Form::Keys(_) => Vec::new(),
        }
    }

    /// The value in words. The file may give one that the menu does not offer.
    pub fn shows(&self, world: &World) -> Words {
        let value = self.get(world);
        let offered = self.options(world).into_iter().find(|(option, _)| *option == value);
        match (offered, &self.form, number(&value)) {
            (Some((_, words)), ..) => words,
            (_, Form::Slider { show, .. }, Some(number)) => show(number),
            _ => value.as_str().map_or_else(|| value.to_string(), Into::into).into(),
        }
    }

    /// How far along its slider the value is, from 0 to 1.
    pub fn share(&self, world: &World) -> Option<f32> {
        let Form::Slider { range, .. } = &self.form else { return None };
        Some((number(&self.get(world))? - range.start()) / (range.end() - range.start()))
    }

    pub fn at_share(&self, world: &World, share: f32) -> Option<Value> {
        let options = self.options(world);
        let index = (share.clamp(0.0, 1.0) * options.len().saturating_sub(1) as f32).round();
        options.into_iter().nth(index as usize).map(|(value, _)| value)
    }

    /// The next value up or down. A slider stops at its ends, and the rest go round.
    pub fn stepped(&self, world: &World, by: isize) -> Option<Value> {
        let (options, value) = (self.options(world), self.get(world));
        if let Some(share) = self.share(world) {
            return self.at_share(world, share + by as f32 / (options.len() - 1).max(1) as f32);
        }
        let now = options.iter().position(|(option, _)| *option == value);
        let next = now.map_or(0, |now| now as isize + by);
        let next = next.checked_rem_euclid(options.len() as isize)?;
        options.into_iter().nth(next as usize).map(|(value, _)| value)
    }
}

fn number(value: &Value) -> Option<f32> {
    let number = value.as_float().or(value.as_integer().map(|whole| whole as f64))?;
    (!number.is_nan()).then_some(number as f32)
}
