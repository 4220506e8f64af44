//! Bytes and smoothness over a simulated link. These are the same on any machine, so tests guard them.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
};

use bevy::prelude::*;
use oddshift_kit::{
    Content, Id,
    clock::{SEND_EVERY, TICKS_PER_SECOND, ticks},
    dice::dice,
    host::{put_item, shove},
    link::Conditions,
};
use rand::RngExt;

use super::{
    Arena, Figure, figure,
    rig::{Players, Rig},
};

const HOME_LINK: Conditions = Conditions { round_trip_ms: 80.0, jitter_ms: 0.0, loss_percent: 0.0 };
const BAD_LINK: Conditions =
    Conditions { round_trip_ms: 150.0, jitter_ms: 20.0, loss_percent: 5.0 };
const BODIES: usize = 250;
/// In metres. Further than a walker goes in one tick, or a sprinter in two.
const JUMP: f32 = 0.25;

/// Bytes a second to each of eight bots, over the first `seconds` of a shift.
pub fn play_traffic(content: &Arc<Content>, shift: &str, seconds: f32) -> f32 {
    Rig::new(content, shift, Players::Bots, HOME_LINK).run(seconds, |_| {}).bytes_a_second
}

/// Bytes a second to each of eight players who stand among the things of so many rooms.
pub fn resting_traffic(arena: Arena) -> f32 {
    let content = Arena { npcs: 0, ..arena }.load();
    Rig::new(&content, Arena::LEVEL, Players::Still, HOME_LINK).run(3.0, |_| {}).bytes_a_second
}

/// Bytes a second to each client while 250 blocks tumble, each knocked anew once a second.
pub fn tumbling_traffic(seconds: f32) -> f32 {
    let content = Arena { rooms: [2, 2], npcs: 0 }.load();
    let mut rig = Rig::new(&content, Arena::LEVEL, Players::Still, HOME_LINK);
    let scene = rig.lobby.host.scene();
    let tables: Vec<_> =
        scene.things().filter(|(_, thing)| thing.surface.is_some()).map(|(id, _)| id).collect();
    let (kind, mut dice) = (content.item("arena_block"), dice(1, "knocks"));
    let (mut blocks, mut tick) = (Vec::<Id>::new(), 0);
    let mut knock = |rig: &mut Rig| {
        let world = rig.lobby.host.world_mut();
        let unmade = kind.filter(|_| blocks.len() < BODIES);
        blocks.extend(
            unmade.and_then(|kind| put_item(world, kind, tables[tick % tables.len()], Vec2::ZERO)),
        );
        let second = TICKS_PER_SECOND as usize;
        for block in blocks.iter().skip(tick % second).step_by(second) {
            let mut any = || Vec3::from(dice.random::<[f32; 3]>()) * 2.0 - 1.0;
            shove(world, *block, any() * vec3(3.0, 1.0, 3.0) + Vec3::Y * 3.5, any() * 6.0);
        }
        tick += 1;
    };
    rig.run(6.0, &mut knock);
    rig.run(seconds, &mut knock).bytes_a_second
}

pub(super) fn traffic_figures(content: &Arc<Content>) -> Vec<Figure> {
    let shifts = content.levels.iter().filter(|level| !level.is_lobby).map(|level| {
        let work = format!("Game's bytes to each of 8 bots, {}", level.id);
        figure(work, play_traffic(content, &level.id, 60.0), "B/s")
    });
    let tumbling = tumbling_traffic(10.0) / 1e3;
    let at_30 = tumbling * 30.0 * SEND_EVERY as f32 / TICKS_PER_SECOND as f32;
    let usual = resting_traffic(Arena::USUAL);
    let others = [
        figure("250 tumbling bodies, at the game's 20 snapshots a second", tumbling, "kB/s"),
        figure("The same, scaled to 30", at_30, "kB/s").at_most(50.0),
        figure("All at rest among 240 things", usual, "B/s"),
        figure("All at rest among 2,400 things", resting_traffic(Arena::TENFOLD), "B/s"),
    ];
    shifts.chain(others).collect()
}

/// Each is a share, from 0 to 1.
#[derive(Debug)]
pub struct Smoothness {
    /// Of a player's own ticks, those corrected by over 5 cm.
    pub corrected: f32,
    /// Of the ticks on which another player was drawn, those over 10 cm from where they had been.
    pub astray: f32,
    /// And those on which they jumped.
    pub jumped: f32,
}

/// Eight bots play the first `seconds` of a shift, at 150 ms and 5% loss.
pub fn smoothness(content: &Arc<Content>, shift: &str, seconds: f32) -> Smoothness {
    let mut rig = Rig::new(content, shift, Players::Bots, BAD_LINK);
    let mut paths = BTreeMap::<Id, VecDeque<Vec3>>::new();
    let mut last_drawn = BTreeMap::new();
    let [mut drawn, mut astray, mut jumped] = [0u32; 3];
    rig.run(seconds, |rig| {
        let scene = rig.lobby.host.scene();
        for (player, _) in scene.players() {
            let path = paths.entry(player).or_default();
            path.push_front(scene.body(player).feet);
            path.truncate(ticks(1.0) as usize);
            let steps = || path.iter().zip(path.iter().skip(1));
            // The host itself moves a player who returns at the entrance.
            let was_moved = steps().any(|(to, from)| to.distance(*from) > 1.0);
            for (seat, (client, _)) in rig.clients.iter().enumerate() {
                let is_other = client.view().is_some_and(|(_, me)| me != player);
                let Some(at) = client.drawn_at(player, 1.0).filter(|_| is_other) else { continue };
                let before = last_drawn.insert((seat, player), at.translation);
                if path.len() == ticks(1.0) as usize && !was_moved {
                    let near =
                        steps().any(|(to, from)| off_line(at.translation, *from, *to) <= 0.1);
                    drawn += 1;
                    astray += u32::from(!near);
                    jumped +=
                        u32::from(before.is_some_and(|it| it.distance(at.translation) > JUMP));
                }
            }
        }
    });
    let made = || rig.clients.iter().map(|(client, _)| client.corrections());
    let corrected = made().map(|it| it.over_5_cm).sum::<u32>() as f32;
    Smoothness {
        corrected: corrected / made().map(|it| it.ticks).sum::<u32>() as f32,
        astray: astray as f32 / drawn as f32,
        jumped: jumped as f32 / drawn as f32,
    }
}

fn off_line(point: Vec3, from: Vec3, to: Vec3) -> f32 {
    let along = (point - from).dot(to - from) / from.distance_squared(to).max(f32::EPSILON);
    point.distance(from.lerp(to, along.clamp(0.0, 1.0)))
}

pub(super) fn movement_figures(content: &Arc<Content>) -> Vec<Figure> {
    let shifts = content.levels.iter().filter(|level| !level.is_lobby);
    let figures = shifts.flat_map(|level| {
        let Smoothness { corrected, astray, jumped } = smoothness(content, &level.id, 60.0);
        let percent =
            |what, share: f32| figure(format!("{what}, {}", level.id), share * 100.0, "%");
        [
            percent("Own ticks corrected by over 5 cm", corrected).at_most(1.0),
            percent("Others drawn over 10 cm off their path", astray).at_most(1.0),
            percent("Others' steps of over 25 cm", jumped),
        ]
    });
    figures.collect()
}
