//! What the house knows of its murderer: that loud work calls them, that they have been drawn
//! away, and that they are under the net.

use bevy::prelude::*;
use oddshift_kit::{
    Id, Scene,
    clock::DT,
    host::{make_noise, scene},
    item::ItemState,
    level::on_floor,
    npc::Npc,
    turn::Turn,
};

use crate::house;

/// The tag of a job that is heard all over the house, and of a thing or an item that is a distraction.
pub const LOUD: &str = "loud";
const LURE: &str = "lure";
/// The murderer has come to a lure within this many metres of it.
const AT_A_LURE: f32 = 4.0;
/// A chase draws them away from loud work once it is this many metres from all of it.
const AWAY: f32 = 12.0;

pub(crate) fn advance(world: &mut World) {
    let scene = scene(world);
    let murderer = house::murderer(&scene);
    let din: Vec<_> = (house::tagged(&scene, LOUD))
        .filter(|job| matches!(scene.turn(*job), Turn::Turning(_)))
        .filter_map(|job| Some(on_floor(scene.thing(job)?.stand)))
        .collect();
    let (carries, lasts) =
        (house::figure(&scene, "loud_metres"), house::figure(&scene, "distraction"));
    let is_drawn = murderer.is_some_and(|murderer| is_drawn_away(&scene, murderer));
    let net = scene.thing_called(house::NET).map(|net| {
        let feet = murderer.map(|murderer| scene.body(murderer).feet);
        (net, scene.thing(net).zip(feet).is_some_and(|(net, feet)| net.is_under(feet)))
    });

    din.into_iter().for_each(|at| make_noise(world, at, carries));
    house::change_meter(world, house::DISTRACTED, |left| {
        if is_drawn { lasts } else { (left - DT).max(0.0) }
    });
    if let Some((net, is_under)) = net {
        house::mark(world, net, "on", is_under);
    }
}

fn is_drawn_away(scene: &Scene, murderer: Id) -> bool {
    let Some(npc) = scene.get::<Npc>(murderer) else { return false };
    let metres = |to: Id| {
        scene.position(to).map_or(f32::MAX, |at| at.xz().distance(scene.body(murderer).feet.xz()))
    };
    if npc.state.target().is_some() {
        return house::tagged(scene, LOUD).all(|job| metres(job) > AWAY);
    }
    let sounding = house::tagged(scene, LURE).filter(|lure| {
        let noise = scene.thing(*lure).and_then(|thing| thing.noise.as_ref());
        noise.is_some_and(|(when, _)| scene.holds(when))
    });
    let thrown = scene.items().filter(|(id, item)| {
        matches!(item.state, ItemState::World(_))
            && scene.item_kind(*id).is_some_and(|kind| kind.has_tag(LURE))
    });
    npc.lured && sounding.chain(thrown.map(|(id, _)| id)).any(|lure| metres(lure) < AT_A_LURE)
}
