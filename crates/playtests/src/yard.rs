//! The level in which NPCs are tested, and a player's verbs for fights.

use bevy::prelude::*;
use oddshift_kit::{
    Id,
    host::summon,
    id::ById,
    input::Look,
    movement::Body,
    npc::{Beat, Npc, NpcState},
    player::Vitals,
};

use crate::playtest::Playtest;

impl Playtest {
    /// Ada and Bo on the porch, with no NPC about.
    pub fn yard() -> Self {
        Self::office().starting("yard", 1)
    }

    pub fn summon(&mut self, post: &str) -> Id {
        let post = self.scene().level.post(post).unwrap();
        summon(self.lobby.host.world_mut(), post).unwrap()
    }

    /// One that stands here, and faces west, toward the porch.
    pub fn summon_at(&mut self, post: &str, x: f32, z: f32) -> Id {
        let npc = self.summon(post);
        let body = Body { feet: vec3(x, 0.0, z), look: Look::along(Vec3::NEG_X), ..default() };
        self.lobby.host.world_mut().set(npc, body);
        npc
    }

    /// Sets a player or an NPC down somewhere else.
    pub fn carry(&mut self, id: Id, feet: Vec3) {
        let body = Body { feet, ..self.scene().body(id) };
        self.lobby.host.world_mut().set(id, body);
    }

    pub fn weaken(&mut self, id: Id, health: f32) {
        let npc = Npc { health, ..self.npc(id) };
        self.lobby.host.world_mut().set(id, npc);
    }

    pub fn npc(&self, id: Id) -> Npc {
        *self.scene().get(id).unwrap()
    }

    pub fn is_after(&self, npc: Id, name: &str) -> bool {
        self.npc(npc).state.target() == Some(self.id(name))
    }

    pub fn sees_wind_up(&self, name: &str, npc: Id) -> bool {
        let state = self.seen_by(name).get::<Npc>(npc).map(|npc| npc.state);
        matches!(state, Some(NpcState::Attacking { beat: Beat::WindingUp { .. }, .. }))
    }

    pub fn harm(&self, name: &str) -> u8 {
        self.scene().get::<Vitals>(self.id(name)).unwrap().harm()
    }

    pub fn feet(&self, id: Id) -> Vec3 {
        self.scene().body(id).feet
    }

    /// Turns a player to where they see an NPC.
    pub fn face(&mut self, name: &str, npc: Id) {
        let (seen, me) = self.client(name).view().unwrap();
        let look = Look::along(seen.body(npc).feet + Vec3::Y * 1.4 - seen.body(me).eye());
        self.player(name).controls().look = look;
    }

    /// Waits until a player sees an NPC in reach, and swings once.
    pub fn swing_at(&mut self, name: &str, npc: Id) {
        for _ in 0..3600 {
            self.face(name, npc);
            let client = self.client(name);
            let (seen, me) = client.view().unwrap();
            if client.swing(0.0).is_none() && seen.swung_at(me, client.controls.look) == Some(npc) {
                self.player(name).controls().swing = true;
                return self.tick();
            }
            self.tick();
        }
        panic!("{npc} never came within {name}'s reach");
    }
}
