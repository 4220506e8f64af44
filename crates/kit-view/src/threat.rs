//! An NPC's attack as a player is warned of it. The pose, the floor, the HUD and the sound all read this.

use bevy::prelude::*;
use oddshift_kit::{
    Id, Scene,
    clock::{DT, Tick},
    npc::{Attack, Beat, Npc, NpcState},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Threat {
    pub attack: Attack,
    pub target: Id,
    /// The tick at which the blow falls.
    pub falls: Tick,
    /// Negative until then.
    pub since_blow: f32,
    /// How much of the wind-up has gone, from 0 to 1.
    pub wound: f32,
    /// The way that a melee is committed to.
    pub yaw: Option<f32>,
}

impl Threat {
    /// `share` is how far this frame is to the next tick.
    ///
    /// A client's clock is that of its own input, so the blow is shown to fall at the last moment
    /// for a sidestep, and not when the host's word of it arrives.
    pub fn of(scene: &Scene, npc: Id, share: f32) -> Option<Self> {
        Self::at(scene.get::<Npc>(npc).filter(|npc| npc.is_standing())?.state, scene.now, share)
    }

    fn at(state: NpcState, now: Tick, share: f32) -> Option<Self> {
        let NpcState::Attacking { target, attack, beat } = state else { return None };
        let past = |tick: Tick| (i64::from(now) - i64::from(tick)) as f32 + share;
        let (falls, wound, yaw) = match beat {
            Beat::WindingUp { since, until, yaw } => {
                let wound = past(since) / until.saturating_sub(since).max(1) as f32;
                (until, wound.clamp(0.0, 1.0), Some(yaw))
            }
            Beat::Recovering { since, .. } => (since, 1.0, None),
            Beat::Closing | Beat::Retreating { .. } => return None,
        };
        let yaw = yaw.filter(|_| !matches!(attack, Attack::Ranged(_)));
        Some(Self { attack, target, falls, since_blow: past(falls) * DT, wound, yaw })
    }

    pub fn is_winding_up(&self) -> bool {
        self.wound < 1.0
    }

    pub fn colour(&self) -> Color {
        match self.attack {
            Attack::BasicMelee => Color::srgb_u8(255, 140, 20),
            Attack::FullMelee => Color::srgb_u8(255, 52, 52),
            Attack::Ranged(_) => Color::srgb_u8(190, 95, 255),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn threat(beat: Beat, now: Tick) -> Option<Threat> {
        Threat::at(NpcState::Attacking { target: Id(1), attack: Attack::FullMelee, beat }, now, 0.0)
    }

    #[test]
    fn a_blow_falls_on_time_however_late_the_host_says_so() {
        let winding = Beat::WindingUp { since: 100, until: 160, yaw: 0.0 };
        assert_eq!(threat(winding, 130).unwrap().wound, 0.5);
        let [unheard, heard] = [winding, Beat::Recovering { since: 160, until: 200 }]
            .map(|beat| threat(beat, 166).unwrap());
        assert!(!unheard.is_winding_up());
        assert_eq!((unheard.falls, unheard.since_blow), (heard.falls, heard.since_blow));
        assert_eq!(threat(Beat::Closing, 130), None);
    }
}
