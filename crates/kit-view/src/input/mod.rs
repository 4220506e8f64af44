//! The keyboard, the mouse and gamepads, read as actions that the player can rebind.

mod action;
mod actions;
mod bindings;
mod legends;
mod switch;
mod switches;

use bevy::{input::InputSystems, prelude::*};

pub use self::{
    action::Action,
    actions::{Actions, Handling, TakesKeyboard, TakesPointer},
    bindings::{Bindings, Slot},
    legends::Legends,
    switch::{Device, Lean, Switch},
    switches::Switches,
};

/// In `PreUpdate`: [`Switches`] and [`Actions`] are brought up to date.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Read;

/// Within [`Read`]: where to change the fresh [`Switches`] before they become actions.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Intercept;

/// In `PreUpdate`: where to [take](Actions::take) a press before the rest of the game sees it.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Claim;

pub fn plugin(app: &mut App) {
    app.init_resource::<Switches>()
        .init_resource::<Bindings>()
        .init_resource::<Handling>()
        .init_resource::<Actions>()
        .init_resource::<Legends>()
        .configure_sets(PreUpdate, (Read, Claim).chain().after(InputSystems))
        .configure_sets(PreUpdate, Intercept.after(switches::read).before(actions::read))
        .add_systems(
            PreUpdate,
            (switches::read, actions::read, legends::follow).chain().in_set(Read),
        );
}
