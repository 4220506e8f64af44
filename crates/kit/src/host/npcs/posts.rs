//! Mans a level's posts: brings NPCs in, replaces the fallen, and clears them away.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    Id, Scene,
    clock::{Tick, ticks},
    fight::Struck,
    host::{despawn, items, scene, spawn, staged},
    id::ById,
    item::Item,
    journal::{Event, log},
    level::{Level, MAX_NPCS, Post, on_floor},
    movement::Body,
    npc::{Npc, NpcState},
    save::{Remap, Saved},
    stage::Signals,
};

/// How long a fallen NPC lies there.
const LIES_FOR: Tick = ticks(3.0);
/// The most things that one post's NPCs have thrown and that still lie about.
const MOST_MISSILES: usize = 6;

#[derive(Resource, Serialize, Deserialize)]
pub(crate) struct Manning {
    posts: Vec<Manned>,
    /// Those that have fallen, and when.
    fallen: Vec<(Id, Tick)>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Manned {
    has_arrived: bool,
    /// Since when it has been waiting for a replacement.
    short_since: Option<Tick>,
    /// Oldest first.
    missiles: Vec<Id>,
}

impl Saved for Manning {
    fn restore(self, fresh: Option<&Self>, remap: &Remap) -> Option<Self> {
        Some(Self { posts: remap.posts.carry(self.posts, &fresh?.posts), ..self })
    }
}

impl Manning {
    pub fn new(level: &Level) -> Self {
        Self { posts: vec![default(); level.posts.len()], fallen: Vec::new() }
    }
}

/// How many of a post's NPCs stand, and whether any of them is attacking.
#[derive(Clone, Copy, Default)]
struct Muster {
    standing: usize,
    attacking: bool,
}

pub(crate) fn man(world: &mut World) {
    let (content, level) = staged(world);
    let posts = &content.levels[level].posts;
    if posts.is_empty() {
        return;
    }
    world.resource_scope(|world, mut manning: Mut<Manning>| {
        let (now, crew, difficulty) =
            (scene(world).now, scene(world).crew(), scene(world).stage.difficulty);
        let musters = muster(&scene(world), &mut manning.fallen);
        for (id, _) in
            manning.fallen.extract_if(.., |(_, when)| now.saturating_sub(*when) >= LIES_FOR)
        {
            despawn(world, id);
        }
        for (index, (post, manned)) in posts.iter().zip(&mut manning.posts).enumerate() {
            if !scene(world).holds(&post.when) {
                manned.has_arrived &= scene(world).signal(post.signal);
                if musters[index].standing > 0 {
                    dismiss(world, index);
                }
                continue;
            }
            let wanted = (post.count.on(difficulty)
                + post.per_player * crew.saturating_sub(1) as f32)
                as usize;
            let comers =
                manned.comers(post, wanted.saturating_sub(musters[index].standing), &musters, now);
            (0..comers.min(MAX_NPCS)).for_each(|_| _ = summon(world, index));
            let (stage, has_fallen) =
                (scene(world).stage_id, wanted > 0 && musters[index].standing + comers == 0);
            if scene(world).signal(post.signal) != has_fallen
                && let Some(mut signals) = world.of_mut::<Signals>(stage)
            {
                signals.0[post.signal] = has_fallen;
            }
        }
    });
}

fn muster(scene: &Scene, fallen: &mut Vec<(Id, Tick)>) -> Vec<Muster> {
    let mut musters = vec![Muster::default(); scene.level.posts.len()];
    for (id, npc) in scene.npcs() {
        let muster = &mut musters[usize::from(npc.post)];
        if npc.is_standing() {
            muster.standing += 1;
            muster.attacking |= npc.state.target().is_some();
        } else if fallen.iter().all(|(known, _)| *known != id) {
            fallen.push((id, scene.now));
        }
    }
    musters
}

impl Manned {
    /// How many of those that it is `short` of come now. Guards are replaced only by one who is fighting.
    fn comers(&mut self, post: &Post, short: usize, musters: &[Muster], now: Tick) -> usize {
        if !std::mem::replace(&mut self.has_arrived, true) {
            return short;
        }
        let is_called = short > 0 && post.guards.is_none_or(|guarded| musters[guarded].attacking);
        let since = self.short_since.take().unwrap_or(now);
        let is_due = is_called
            && post.returns.is_some_and(|seconds| now.saturating_sub(since) >= ticks(seconds));
        self.short_since = (is_called && !is_due).then_some(since);
        is_due.into()
    }
}

fn dismiss(world: &mut World, post: usize) {
    let (scene, now) = (scene(world), scene(world).now);
    for (id, npc) in scene.posted(post).map(|(id, npc)| (id, *npc)).collect::<Vec<_>>() {
        world.set(id, Npc { health: 0.0, state: NpcState::Walking, ..npc });
        world.set(
            id,
            Struck(Some(crate::fight::Blow {
                by: id,
                tick: now,
                along: Vec2::ZERO,
                shielded: false,
            })),
        );
    }
}

/// Brings one more NPC to post number `post`, at whichever of its points is farthest from anyone.
/// None if the level has as many as it can have.
pub fn summon(world: &mut World, post: usize) -> Option<Id> {
    let scene = scene(world);
    let (own, bodies) = (
        scene.level.posts.get(post)?,
        Vec::from_iter(scene.loose::<Body>().map(|(_, body)| body.feet.xz())),
    );
    if bodies.len() >= MAX_NPCS + scene.crew() {
        return None;
    }
    let room = |point: &Vec2| {
        bodies.iter().map(|body| body.distance_squared(*point)).fold(f32::MAX, f32::min)
    };
    let (_, point) =
        own.points.iter().map(|point| (room(point), *point)).max_by(|a, b| a.0.total_cmp(&b.0))?;
    let (role, state) = (scene.content.npcs[own.kind].role.name(), NpcState::Walking);
    let npc = Npc { post: post as u16, health: 1.0, state, lured: false };
    let thing = spawn(world, (npc, Body { feet: on_floor(point), ..default() }));
    log(world, Event::Npc { thing, role, state: state.name() });
    Some(thing)
}

/// Clears away the oldest of what a post has thrown, unless a player has taken it.
pub(super) fn note_missile(world: &mut World, npc: Id, missile: Id) {
    let Some(post) = world.of::<Npc>(npc).map(|npc| usize::from(npc.post)) else { return };
    let missiles = &mut world.resource_mut::<Manning>().into_inner().posts[post].missiles;
    missiles.push(missile);
    let oldest = (missiles.len() > MOST_MISSILES).then(|| missiles.remove(0));
    if let Some(oldest) = oldest
        .filter(|item| world.of::<Item>(*item).is_some_and(|item| item.state.owner().is_none()))
    {
        items::remove_item(world, oldest);
    }
}
