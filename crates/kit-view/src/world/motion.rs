//! Shows, hides and moves the groups of placed models as their things change.

use bevy::prelude::*;
use oddshift_kit::{
    content::{Driver, Motion},
    level::{Action, Manner},
    stage::Flags,
};

use super::{Step, Watching, piece::Piece, sight::Sight};

/// How fast a group catches up with its thing, per second.
const EAGERNESS: f32 = 16.0;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, follow.in_set(Step::Place));
}

/// A piece that belongs to one of a model's groups.
#[derive(Component, Clone, Copy)]
pub struct Mounted {
    group: usize,
    motion: Option<Motion>,
    /// The group in the level, and the piece in the group.
    rest: Transform,
    offset: Transform,
    /// How far it has moved. None until its room comes into sight, so that it does not ease in.
    amount: Option<f32>,
}

impl Mounted {
    pub fn new(group: usize, motion: Option<Motion>, rest: Transform, offset: Transform) -> Self {
        Self { group, motion, rest, offset, amount: None }
    }
}

/// How much of its motion a group should have made. `turning` is the action under way, and its progress.
fn wanted(driver: Driver, flags: Flags, turning: Option<(&Action, f32)>) -> f32 {
    let flag = match driver {
        Driver::On => Flags::ON,
        Driver::Held => Flags::HELD,
        Driver::Broken => Flags::BROKEN,
        Driver::Progress | Driver::Time => return turning.map_or(0.0, |(_, progress)| progress),
    };
    let now = f32::from(flags.has(flag));
    match turning {
        Some((action, progress)) if flag == Flags::HELD && action.manner == Manner::Keep => {
            progress
        }
        Some((action, progress)) => {
            now.lerp(action.then.gives(flag).map_or(now, f32::from), progress)
        }
        None => now,
    }
}

fn moved(motion: Motion, amount: f32) -> Transform {
    let turn = motion.turn * amount;
    // What moves for ever slides its way again each second.
    let slid = if motion.with == Driver::Time { amount.fract() } else { amount };
    Transform::from_translation(motion.slide * slid).with_rotation(Quat::from_euler(
        EulerRot::YZX,
        turn.y,
        turn.z,
        turn.x,
    ))
}

fn follow(
    watching: Watching,
    sight: Res<Sight>,
    mut groups: Query<(&mut Mounted, &mut Piece, &mut Transform)>,
) {
    let Some((client, scene, _)) = watching.view() else { return };
    for (mut mounted, mut piece, mut at) in &mut groups {
        if piece.home.is_out_of(&sight) {
            (piece.shown, mounted.amount) = (false, None);
            continue;
        }
        let thing = piece.of.and_then(|id| scene.thing(id));
        piece.shown = thing.is_none_or(|thing| scene.holds(&thing.shown[mounted.group]));
        let Some(motion) = mounted.motion else { continue };
        let amount = match piece.of {
            _ if motion.with == Driver::Time => watching.seconds(),
            Some(id) => {
                let turn = client.turn(id);
                let action = turn.deed().and_then(|deed| scene.action(id, deed));
                let turning = action.map(|action| (action, turn.progress(scene.now)));
                let wanted = wanted(motion.with, scene.flags(id), turning);
                let amount = mounted.amount.get_or_insert(wanted);
                watching.ease(amount, wanted, EAGERNESS);
                *amount
            }
            None => 0.0,
        };
        at.set_if_neq(mounted.rest * moved(motion, amount) * mounted.offset);
    }
}

#[cfg(test)]
mod tests {
    use oddshift_kit::{condition::Condition, level::Change};

    use super::*;

    fn action(manner: Manner, then: Change) -> Action {
        Action {
            manner,
            then,
            when: Condition::Always(true),
            seconds: 1.0,
            quicker: None,
            requires: None,
            needs: None,
            drops: None,
            prompt: String::new(),
        }
    }

    #[test]
    fn a_wheel_follows_its_turn_in_both_directions() {
        let open = action(Manner::Hold, Change { set: Flags::ON, ..default() });
        let close = action(Manner::Hold, Change { clear: Flags::ON, ..default() });
        assert_eq!(wanted(Driver::On, Flags::default(), Some((&open, 0.25))), 0.25);
        assert_eq!(wanted(Driver::On, Flags::ON, Some((&close, 0.25))), 0.75);
        assert_eq!(wanted(Driver::On, Flags::ON, None), 1.0);
    }

    #[test]
    fn a_turn_moves_only_what_it_changes() {
        let keep = action(Manner::Keep, Change::default());
        assert_eq!(wanted(Driver::Held, Flags::default(), Some((&keep, 0.5))), 0.5);
        assert_eq!(wanted(Driver::Broken, Flags::BROKEN, Some((&keep, 0.5))), 1.0);
    }
}
