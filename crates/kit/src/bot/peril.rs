//! What a bot does about NPCs: whom it fights and with what, when it dodges, and where it runs.

use bevy::prelude::*;

use super::plan::{Step, route};
use crate::{
    Id, Scene,
    clock::{Tick, ticks},
    input::Look,
    item::ItemState,
    level::on_floor,
    npc::{Attack, Beat, Npc, NpcState},
};

/// It joins a fight that is within this many metres.
const JOINS_WITHIN: f32 = 16.0;
/// It goes this many metres out of its way for a weapon, if it has only its hands.
const ARMS_WITHIN: f32 = 14.0;
/// How long it takes to notice a wind-up, at the least and at the most. The slowest is too late for
/// a quick blow, so a bot gets hit about as a person does.
const REACTION: (Tick, Tick) = (ticks(0.25), ticks(0.85));
/// It keeps away from what is within this many metres of something that it cannot fight.
const DREAD: f32 = 6.0;

fn metres(scene: &Scene, a: Id, b: Id) -> f32 {
    scene.body(a).feet.distance(scene.body(b).feet)
}

/// Of the NPCs that are attacking the crew close by, the one to hit.
pub(super) fn assailant(scene: &Scene, me: Id) -> Option<Id> {
    let attacking = scene.npcs().filter(|(id, npc)| {
        npc.state.target().is_some()
            && scene.can_be_harmed(*id)
            && metres(scene, me, *id) < JOINS_WITHIN
    });
    let nearest = attacking
        .map(|(id, _)| id)
        .min_by(|a, b| metres(scene, me, *a).total_cmp(&metres(scene, me, *b)))?;
    Some(first_to_fell(scene, me, nearest))
}

/// An NPC's nearest guard, or with none left, the NPC.
pub(super) fn first_to_fell(scene: &Scene, me: Id, npc: Id) -> Id {
    let shielding = scene.guards(npc).filter(|guard| {
        scene.can_be_harmed(*guard) && scene.npc_kind(*guard).is_some_and(|kind| kind.shields > 0.0)
    });
    shielding.min_by(|a, b| metres(scene, me, *a).total_cmp(&metres(scene, me, *b))).unwrap_or(npc)
}

fn damage_a_second(scene: &Scene, item: Id) -> Option<f32> {
    let weapon = scene.item_kind(item)?.weapon?;
    let (own, bare) =
        (weapon.swing / *weapon.seconds, scene.rules.hands.swing / *scene.rules.hands.seconds);
    (own > bare).then_some(own)
}

/// The best weapon that this player carries.
pub(super) fn own_weapon(scene: &Scene, me: Id) -> Option<Id> {
    let carried = scene.items().filter(|(_, item)| item.state.owner() == Some(me));
    let rated = carried.filter_map(|(id, _)| Some((damage_a_second(scene, id)?, id)));
    rated.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id)
}

/// The step toward felling `npc`: first to a weapon, if there is one to be had in this room.
pub(super) fn to_fight(scene: &Scene, me: Id, npc: Id) -> Step {
    let (feet, room) = (scene.body(me).feet, scene.room_of(me));
    let lying = scene.items().filter(|(id, item)| {
        matches!(item.state, ItemState::OnSurface(_) | ItemState::World(_))
            && damage_a_second(scene, *id).is_some()
            && scene.room_of(*id) == room
    });
    let near = lying.filter_map(|(id, _)| Some((scene.position(id)?.distance(feet), id)));
    match near.filter(|(metres, _)| *metres < ARMS_WITHIN).min_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((_, target)) if own_weapon(scene, me).is_none() => Step::Use { target, tool: None },
        _ => Step::Fight(npc),
    }
}

/// The way to step, if a blow that this player has noticed is about to fall on them.
pub(super) fn dodge(scene: &Scene, me: Id) -> Option<Vec2> {
    let feet = scene.body(me).feet;
    scene.npcs().find_map(|(id, npc)| {
        let NpcState::Attacking {
            attack: Attack::BasicMelee | Attack::FullMelee,
            beat: Beat::WindingUp { since, until, yaw },
            ..
        } = npc.state
        else {
            return None;
        };
        let reaction = REACTION.0
            + since.wrapping_add(me.0).wrapping_mul(2_654_435_761) / 256
                % (REACTION.1 - REACTION.0);
        let (melee, from, heading) =
            (scene.npc_kind(id)?.melee, scene.body(id).feet, Look::heading(yaw));
        let aside = heading.perp() * heading.perp_dot((feet - from).xz()).signum();
        // It goes on until it is a step clear.
        let is_close =
            [feet, feet - on_floor(aside) * 0.3].iter().any(|at| melee.covers(from, yaw, *at));
        ((since + reaction..=until).contains(&scene.now) && is_close).then_some(aside)
    })
}

fn is_dreadful(scene: &Scene, id: Id, npc: &Npc) -> bool {
    npc.is_standing() && scene.npc_kind(id).is_some_and(|kind| kind.health.is_none())
}

/// What is chasing this player and cannot be fought.
pub(super) fn pursuer(scene: &Scene, me: Id) -> Option<Id> {
    scene
        .npcs()
        .find(|(id, npc)| npc.state.target() == Some(me) && is_dreadful(scene, *id, npc))
        .map(|(id, _)| id)
}

/// Whether to sprint a stretch of so many metres. Where something listens, it saves that for a chase.
pub(super) fn should_sprint(scene: &Scene, me: Id, stretch: f32) -> bool {
    let is_listened_for =
        scene.level.posts.iter().any(|post| scene.content.npcs[post.kind].senses.is_some());
    if is_listened_for { pursuer(scene, me).is_some() } else { stretch > 1.0 }
}

/// Whether something that cannot be fought stands over a player.
pub(super) fn is_stood_over(scene: &Scene, player: Id) -> bool {
    scene.npcs().any(|(id, npc)| {
        is_dreadful(scene, id, npc) && metres(scene, id, player) < DREAD && scene.sees(id, player)
    })
}

/// Where to run from `pursuer`: to a hiding place that it cannot see, or a room that it keeps out
/// of, or else as far as this player can get first.
pub(super) fn refuge(scene: &Scene, me: Id, pursuer: Id) -> Option<Step> {
    let (level, eye) = (scene.level, scene.body(pursuer).eye());
    if scene.is_hidden(me) && !scene.sees(pursuer, me) {
        return Some(Step::Stand(scene.body(me).feet));
    }
    let hides = level
        .things
        .iter()
        .filter(|thing| thing.hides && !scene.is_clear(eye, thing.block.centre, None));
    let safe = scene.post(pursuer).map_or(&[][..], |post| &post.keeps_out);
    let rooms = level
        .rooms
        .iter()
        .enumerate()
        .filter_map(|(index, room)| Some((*room.points.first()?, safe.contains(&index))));
    let worth = |(at, is_safe): (Vec2, bool)| {
        let step = Step::Stand(on_floor(at));
        let (mine, its) = (route(scene, me, step)?, route(scene, pursuer, step)?);
        let is_open = mine.doors.iter().all(|(door, _)| {
            scene.shut_by(&level.doors[*door]).is_none_or(|thing| scene.opens_by_hand(thing))
        });
        let stops = mine
            .doors
            .iter()
            .filter(|(door, _)| scene.shut_by(&level.doors[*door]).is_some())
            .count();
        let lead = (its.metres - mine.metres).min(DREAD);
        let reward = if is_safe { 12.0 - mine.metres * 0.4 } else { mine.metres.min(20.0) * 0.2 };
        is_open.then_some((lead * 4.0 + reward - stops as f32 * 3.0, step))
    };
    let places = hides.map(|thing| (thing.stand, true)).chain(rooms);
    places.filter_map(worth).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, step)| step)
}
