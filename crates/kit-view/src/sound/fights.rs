//! What is heard of NPCs and of blows.

use bevy::prelude::*;
use oddshift_kit::{
    Client, Id, Scene,
    content::Role,
    fight::{Struck, Swung},
    npc::Attack,
};

use super::cues::{Cue, Cues, Reason};
use crate::threat::Threat;

pub fn add(cues: &mut Cues, client: &Client, scene: &Scene, me: Id) {
    let chest = |id| Some(scene.body(id).feet + Vec3::Y * 1.2);
    for (id, npc) in scene.npcs() {
        let is_after_me = npc.state.target() == Some(me);
        let role = scene.npc_kind(id).map(|kind| kind.role);
        match role.filter(|_| npc.state.target().is_some()) {
            _ if !npc.is_standing() => cues.add(Reason::Fallen(id), Cue::new("fall", chest(id))),
            Some(Role::Murderer) if is_after_me => {
                cues.add(Reason::Hunted, Cue::new("sting", None))
            }
            None if npc.lured => cues.add(
                Reason::Lured(id),
                Cue::new("stir", chest(id)).map(|cue| Cue { volume: 6.0, ..cue }),
            ),
            Some(Role::Minion) => cues.add(Reason::Roused(id), Cue::new("whistle", chest(id))),
            Some(Role::Boss) => cues.add(Reason::Roused(id), Cue::new("growl", chest(id))),
            _ => {}
        }
        match Threat::of(scene, id, 0.0) {
            Some(threat) if threat.is_winding_up() => {
                let name = match threat.attack {
                    Attack::BasicMelee => "swipe_coming",
                    Attack::FullMelee => "swing_coming",
                    Attack::Ranged(_) => "throw_coming",
                };
                // One that is meant for this player stands out from the rest of the fight.
                let volume = if is_after_me { 3.0 } else { 0.6 };
                let cue = Cue::new(name, chest(id));
                let cue = cue.map(|cue| Cue {
                    intensity: threat.wound,
                    volume,
                    caption: cue.caption.filter(|_| is_after_me),
                    ..cue
                });
                cues.add(Reason::WindUp(id, threat.falls), cue);
            }
            Some(threat) => cues.add(Reason::Swing(id, threat.falls), Cue::new("swish", chest(id))),
            None => {}
        }
    }
    for id in scene.npcs().map(|(id, _)| id).chain(scene.players().map(|(id, _)| id)) {
        if let Some(Struck(Some(blow))) = scene.get(id) {
            let cue = match blow.shielded {
                _ if id == me => Cue::new("hurt", None),
                true => Cue::new("clang", chest(id)),
                false => Cue::new("hit", chest(id)),
            };
            cues.add(Reason::Blow(id, blow.tick), cue);
        }
        if let Some(Swung(Some(tick))) = scene.get(id).filter(|_| id != me) {
            cues.add(Reason::Swing(id, *tick), Cue::new("swish", chest(id)));
        }
    }
    if client.swing(0.0).is_some_and(|gone| gone < 0.5) {
        cues.add(Reason::OwnSwing, Cue::new("swish", None));
    }
}
