//! Which switches work each action, as the player has chosen.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::{Action, Device, Switch};

#[derive(Resource, Clone, Debug, PartialEq)]
pub struct Bindings(BTreeMap<Action, Vec<Switch>>);

/// A place for one of an action's switches: its device, and its rank among that device's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot(pub Device, pub usize);

impl Slot {
    pub const ALL: [Self; 3] =
        [Self(Device::Keyboard, 0), Self(Device::Keyboard, 1), Self(Device::Gamepad, 0)];
}

impl Default for Bindings {
    fn default() -> Self {
        Self(Action::all().map(|action| (action, action.default_switches().into())).collect())
    }
}

impl Bindings {
    pub fn of(&self, action: Action) -> &[Switch] {
        self.0.get(&action).map_or(&[], Vec::as_slice)
    }

    pub fn set(&mut self, action: Action, switches: Vec<Switch>) {
        self.0.insert(action, switches);
    }

    pub fn in_slot(&self, action: Action, slot: Slot) -> Option<Switch> {
        self.index(action, slot).map(|index| self.of(action)[index])
    }

    /// Puts a switch in the slot, or empties it.
    pub fn bind(&mut self, action: Action, slot: Slot, switch: Option<Switch>) {
        let mut switches = self.of(action).to_vec();
        let index = self.index(action, slot);
        let index = index.inspect(|index| _ = switches.remove(*index)).unwrap_or(switches.len());
        if let Some(switch) = switch.filter(|switch| !switches.contains(switch)) {
            switches.insert(index, switch);
        }
        self.set(action, switches);
    }

    pub fn worked_by(&self, switch: Switch) -> impl Iterator<Item = Action> {
        let bound = self.0.iter().filter(move |(_, switches)| switches.contains(&switch));
        bound.map(|(action, _)| *action)
    }

    /// The other actions that `switch` would set off along with this one.
    pub fn conflicts(&self, action: Action, switch: Switch) -> impl Iterator<Item = Action> {
        self.worked_by(switch)
            .filter(move |other| *other != action && !action.takes_turns_with(*other))
    }

    /// Whether it works on a photo only in a close look, because its switch has another job outside one.
    pub fn needs_a_close_look(&self, action: Action, device: Device) -> bool {
        let is_shared = |switch| self.worked_by(switch).any(|other| other != action);
        matches!(action, Action::Caption | Action::Tear)
            && self.foremost(action, device).is_some_and(is_shared)
    }

    /// The one that a prompt names: the first on `device`, or else the first of all.
    pub fn foremost(&self, action: Action, device: Device) -> Option<Switch> {
        self.in_slot(action, Slot(device, 0)).or(self.of(action).first().copied())
    }

    fn index(&self, action: Action, Slot(device, rank): Slot) -> Option<usize> {
        let switches = self.of(action);
        (0..switches.len()).filter(|index| switches[*index].device() == device).nth(rank)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_given_to_two_actions_is_a_conflict_unless_they_take_turns() {
        let (mut bindings, key) = (Bindings::default(), Switch::Key(KeyCode::KeyK));
        for action in [Action::Throw, Action::Pin, Action::Jump] {
            bindings.bind(action, Slot::ALL[0], Some(key));
        }
        let conflicts = |action| bindings.conflicts(action, key).collect::<Vec<_>>();
        assert_eq!(conflicts(Action::Pin), [Action::Jump]);
        assert_eq!(conflicts(Action::Jump), [Action::Throw, Action::Pin]);
    }

    #[test]
    fn binding_one_slot_leaves_the_others() {
        let mut bindings = Bindings::default();
        let [first, second, pad] = Slot::ALL.map(|slot| bindings.in_slot(Action::Jump, slot));
        let back = Some(Switch::Mouse(MouseButton::Back));
        assert_eq!(second, None);
        bindings.bind(Action::Jump, Slot::ALL[1], back);
        assert_eq!(Slot::ALL.map(|slot| bindings.in_slot(Action::Jump, slot)), [first, back, pad]);
        bindings.bind(Action::Jump, Slot::ALL[0], None);
        assert_eq!(Slot::ALL.map(|slot| bindings.in_slot(Action::Jump, slot)), [back, None, pad]);
    }
}
