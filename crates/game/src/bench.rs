//! Benchmarks that need no window and no network. `docs/measurements.md` gives their figures.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use oddshift_kit::{
    Client,
    client::Introduction,
    clock::{Tick, ticks},
    content::{Pack, Problems},
    link::PeerKey,
};

use crate::{BOT_NAMES, Lobby, Setup, load_with};

const WARM_UP: Tick = ticks(15.0);
const MEASURED: Tick = ticks(30.0);

pub struct Hunt {
    /// The whole of the host's tick, sending included.
    pub tick: Duration,
    /// How many NPCs were attacking, on average.
    pub attacking: f32,
}

/// Nine furnished rooms, with `npcs` NPCs that do no harm. One in ten is a boss.
fn arena(npcs: usize) -> Pack {
    let room = |x: usize, z: usize| format!("\"r{x}{z}\"");
    let cells = || (0..3).flat_map(|x| (0..3).map(move |z| (x, z)));
    let doors = cells().flat_map(|(x, z)| {
        let onward = [(x + 1, z), (x, z + 1)].into_iter().filter(|(x, z)| *x < 3 && *z < 3);
        onward.map(move |to| format!("{{ between = [{}, {}] }},", room(x, z), room(to.0, to.1)))
    });
    let rooms = cells().map(|(x, z)| {
        let tables = [[2, 2], [2, 7], [7, 2], [7, 7]].map(|at| format!("{{ is = \"table\", at = {at:?} }},")).concat();
        format!("[[room.arena]]\nid = {}\nname = \"Room\"\nat = [{}, {}]\nsize = [9, 9]\nthings = [{tables}]\n", room(x, z), x * 9, z * 9)
    });
    let (doors, rooms): (String, String) = (doors.collect(), rooms.collect());
    let (bosses, minions) = (npcs / 10, npcs - npcs / 10);
    let text = format!(
        r#"
        [npc.arena_minion]
        name = "Minion"
        role = "minion"
        notice_range = 40
        melee = {{ damage = 0, knock_back = 0 }}
        [npc.arena_boss]
        name = "Boss"
        role = "boss"
        notice_range = 40
        melee = {{ damage = 0, knock_back = 0 }}
        ranged = {{ throws = ["crowbar"], damage = 0 }}
        [shift.arena]
        name = "Arena"
        entrance = "r11"
        win = "false"
        doors = [{doors}]
        npc = [
            {{ id = "minions", is = "arena_minion", rooms = ["r01", "r10", "r11", "r12", "r21"], count = {minions} }},
            {{ id = "bosses", is = "arena_boss", rooms = ["r11"], count = {bosses} }},
        ]
        {rooms}"#
    );
    Pack::of_one_file("arena.toml", text)
}

/// Eight players walk in circles, and `npcs` NPCs hunt them.
pub fn hunt(npcs: usize) -> Result<Hunt, Problems> {
    let content = load_with(Some(arena(npcs)))?;
    let setup = Setup {
        shift: content.level("arena"),
        players: BOT_NAMES.len(),
        bots: Some(0),
        ..default()
    };
    let mut lobby = Lobby::new(content.clone(), setup);
    let mut clients = BOT_NAMES.map(|name| {
        Client::new(
            content.clone(),
            lobby.connect(PeerKey::named(name), default()),
            Introduction::person(name),
        )
    });
    let (mut spent, mut attacking) = (Duration::ZERO, 0);
    for tick in 0..WARM_UP + MEASURED {
        for (client, seat) in clients.iter_mut().zip(1u8..) {
            client.controls.walk = Vec2::Y;
            client.controls.look.yaw += 0.004 * f32::from(seat);
            client.tick();
        }
        let began = Instant::now();
        lobby.tick();
        if tick >= WARM_UP {
            spent += began.elapsed();
            attacking +=
                lobby.host.scene().npcs().filter(|(_, npc)| npc.state.target().is_some()).count();
        }
        lobby.host.take_entries();
    }
    Ok(Hunt { tick: spent / MEASURED, attacking: attacking as f32 / MEASURED as f32 })
}
