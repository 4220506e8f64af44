//! Which button has the focus: keeping it as the menus are drawn anew, and moving it.

use bevy::{
    input_focus::{
        FocusCause, InputFocus,
        tab_navigation::{TabGroup, TabIndex, TabNavigationPlugin},
    },
    prelude::*,
    ui_widgets::ScrollIntoView,
};
use oddshift_kit_view::input::Lean;

use super::{Choice, form::Field, pane::Redraw};
use crate::session::Screen;

/// The button that has the focus when its part of the menu opens.
#[derive(Component)]
pub struct Foremost;

/// The parts of a menu, each over the one before.
#[derive(Clone, Copy)]
pub enum Layer {
    Sheet,
    Aside,
    Dialog,
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Settle;

/// A button or a field that the focus can stop at.
#[derive(Clone, PartialEq)]
pub struct Focused {
    pub entity: Entity,
    pub choice: Option<Choice>,
    pub is_field: bool,
    layer: usize,
    is_foremost: bool,
    /// On the screen. It is empty until it has been laid out.
    area: Rect,
}

#[derive(Resource, Default)]
struct Memory {
    /// The button that last had the focus in each layer.
    chosen: [Option<Choice>; 3],
    layer: usize,
    /// The top layer, and its foremost button, on the last frame.
    top: Option<(usize, Option<Choice>)>,
    scrolled_to: Option<Choice>,
}

pub fn plugin(app: &mut App) {
    let keep = keep.in_set(Settle).after(Redraw).run_if(not(in_state(Screen::Playing)));
    let forget = |mut memory: ResMut<Memory>| *memory = default();
    app.init_resource::<Memory>()
        .add_plugins(TabNavigationPlugin)
        .add_systems(Update, (forget.run_if(state_changed::<Screen>), keep).chain());
}

impl Layer {
    pub fn group(self) -> TabGroup {
        TabGroup { order: self as i32, modal: matches!(self, Self::Dialog) }
    }
}

/// In reading order, layer by layer. A dialog hides the rest.
fn stops(world: &mut World) -> Vec<Focused> {
    let mut groups = world.query::<(Entity, &TabGroup)>();
    let mut groups = Vec::from_iter(groups.iter(world).map(|(root, group)| (root, *group)));
    let is_modal = groups.iter().any(|(_, group)| group.modal);
    groups.retain(|(_, group)| group.modal == is_modal);
    groups.sort_by_key(|(_, group)| group.order);

    let mut children = world.query::<&Children>();
    let children = children.query(world);
    let stop = |entity: Entity, layer: usize| {
        let node = world.entity(entity);
        let (size, at) = (node.get::<ComputedNode>()?.size(), node.get::<UiGlobalTransform>()?);
        node.contains::<TabIndex>().then(|| Focused {
            entity,
            choice: node.get().cloned(),
            is_field: node.contains::<Field>(),
            layer,
            is_foremost: node.contains::<Foremost>(),
            area: Rect::from_center_size(at.translation, size),
        })
    };
    let within = |(root, group): (Entity, TabGroup)| {
        let all = children.iter_descendants_depth_first(root);
        all.filter_map(move |entity| stop(entity, group.order as usize))
    };
    groups.into_iter().flat_map(within).collect()
}

impl Focused {
    pub fn find(world: &mut World) -> Option<Self> {
        let focus = world.resource::<InputFocus>().get()?;
        stops(world).into_iter().find(|stop| stop.entity == focus)
    }

    fn is_beside(&self, other: &Self) -> bool {
        let apart = (self.area.center().y - other.area.center().y).abs();
        self.layer == other.layer && apart < self.area.height() / 2.0
    }
}

pub fn give(world: &mut World, entity: Entity) {
    if let Some(stop) = stops(world).into_iter().find(|stop| stop.entity == entity) {
        give_to(world, &stop);
    }
}

fn give_to(world: &mut World, stop: &Focused) {
    if world.resource::<InputFocus>().get() != Some(stop.entity) {
        world.resource_mut::<InputFocus>().set(stop.entity, FocusCause::Navigated);
    }
    let mut memory = world.resource_mut::<Memory>();
    memory.layer = stop.layer;
    memory.chosen[stop.layer] = stop.choice.clone();
    if !stop.area.is_empty() && memory.scrolled_to != stop.choice {
        memory.scrolled_to = stop.choice.clone();
        world.trigger(ScrollIntoView { entity: stop.entity });
    }
}

/// Up and down go by lines, round the layer. Left and right go along a line, and then to the next layer.
pub fn go(world: &mut World, from: Entity, way: Lean) {
    let stops = stops(world);
    let Some(from) = stops.iter().find(|stop| stop.entity == from) else { return };
    let layer = Vec::from_iter(stops.iter().filter(|stop| stop.layer == from.layer));
    let lines = Vec::from_iter(layer.chunk_by(|one, next| one.is_beside(next)));
    let Some(line) = lines.iter().position(|line| line.contains(&from)) else { return };
    let across = |stop: &&Focused| (stop.area.min.x - from.area.min.x).abs() as u32;
    let nearest = |line: usize| lines[line % lines.len()].iter().copied().min_by_key(across);
    let beyond = |layer: Option<usize>| {
        let chosen = world.resource::<Memory>().chosen.get(layer?)?;
        let there = || stops.iter().filter(|stop| Some(stop.layer) == layer);
        there().find(|stop| stop.choice == *chosen).or(there().next())
    };
    let along = lines[line].iter().copied();
    let to = match way {
        Lean::Up => nearest(line + lines.len() - 1),
        Lean::Down => nearest(line + 1),
        Lean::Left => (along.take_while(|stop| *stop != from).last())
            .or_else(|| beyond(from.layer.checked_sub(1))),
        Lean::Right => {
            (along.skip_while(|stop| *stop != from).nth(1)).or_else(|| beyond(Some(from.layer + 1)))
        }
    };
    if let Some(to) = to {
        give_to(world, to);
    }
}

/// What opens takes the focus, what closes gives it back, and a button that is drawn anew keeps it.
pub fn keep(world: &mut World) {
    let (stops, focus) = (stops(world), world.resource::<InputFocus>().get());
    let Some(foremost) = stops.iter().rfind(|stop| stop.is_foremost) else { return };
    let mut memory = world.resource_mut::<Memory>();
    let top = (foremost.layer, foremost.choice.clone());
    let before = memory.top.replace(top.clone());
    let remembered = |layer: usize| {
        let is_same = |stop: &&Focused| stop.layer == layer && stop.choice == memory.chosen[layer];
        stops.iter().filter(|stop| !stop.is_field).find(is_same)
    };
    let stop = match before {
        Some(before) if before == top => {
            stops.iter().find(|stop| Some(stop.entity) == focus).or(remembered(memory.layer))
        }
        Some((layer, _)) if layer > top.0 => remembered(top.0),
        _ => None,
    };
    give_to(world, stop.unwrap_or(foremost));
}
