//! How the host's time grows with what is in the level.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use jpeg_encoder::{ColorType, Encoder};
use oddshift_kit::{dice::dice, photo::Jpeg};
use rand::RngExt;

use super::{
    Arena, Figure, figure,
    rig::{Players, Rig},
};
use crate::{Lobby, saves::SaveFolder};

fn ms(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

/// The least of many tries.
fn timed<T>(mut work: impl FnMut() -> T) -> Duration {
    let once = |_| {
        let (began, made) = (Instant::now(), work());
        (began.elapsed(), drop(made)).0
    };
    (0..15).map(once).min().unwrap_or_default()
}

pub(super) fn npc_figures() -> Vec<Figure> {
    let figures = [0, 100, 1000].map(|npcs| {
        let content = Arena { rooms: [3, 3], npcs }.load();
        let mut rig = Rig::new(&content, Arena::LEVEL, Players::Circling, default());
        rig.run(12.0, |_| {});
        let tick = rig.run(20.0, |_| {}).host_tick;
        let scene = rig.lobby.host.scene();
        let attacking = scene.npcs().filter(|(_, npc)| npc.state.target().is_some()).count();
        figure(
            format!("Host tick, 8 players and {npcs} NPCs ({attacking} attacking)"),
            ms(tick),
            "ms",
        )
    });
    figures.into()
}

/// Noise of about 50 KiB.
fn picture(seed: u64) -> Jpeg {
    let (mut dice, mut bytes, side) = (dice(seed, "picture"), Vec::new(), 300);
    let pixels: Vec<u8> = (0..usize::from(side).pow(2)).map(|_| dice.random()).collect();
    let encoded = Encoder::new(&mut bytes, 75).encode(&pixels, side, side, ColorType::Luma);
    encoded.ok().and_then(|()| Jpeg::new(bytes).ok()).expect("noise makes a small enough picture")
}

fn costs(arena: Arena, photos: u64) -> [(&'static str, Duration); 5] {
    let content = arena.load();
    let mut rig = Rig::new(&content, Arena::LEVEL, Players::Circling, default());
    let mut unshot = 0..photos;
    while rig.lobby.host.album().len() < photos as usize {
        rig.run(1.0, |rig| {
            for (client, _) in &mut rig.clients {
                if let Some((shot, seed)) = (!unshot.is_empty())
                    .then(|| client.shoot().ok().and_then(|shot| Some((shot, unshot.next()?))))
                    .flatten()
                {
                    client.develop(shot, picture(seed));
                }
            }
        });
    }
    rig.run(3.0, |_| {});
    let tick = rig.run(10.0, |_| {}).host_tick;
    let checkpoint = rig.lobby.host.checkpoint();
    let saving = timed(|| {
        let folder = tempfile::tempdir()?;
        SaveFolder::open(folder.path())?.write(&crate::saves::Save::of(&rig.lobby.host))
    });
    [
        ("Loading it, with the built-in content", timed(|| arena.load())),
        ("A host tick", tick),
        ("Taking a checkpoint", timed(|| rig.lobby.host.checkpoint())),
        ("A first save, with every picture", saving),
        ("Resuming", timed(|| Lobby::resume(content.clone(), &checkpoint))),
    ]
}

pub(super) fn tenfold_figures() -> Vec<Figure> {
    let pairs = costs(Arena::USUAL, 9).into_iter().zip(costs(Arena::TENFOLD, 90));
    let figures = pairs.flat_map(|((work, usual), (_, tenfold))| {
        [
            figure(format!("{work}, at the usual size"), ms(usual), "ms"),
            figure(format!("{work}, at ten times that"), ms(tenfold), "ms")
                .at_most(10.0 * ms(usual)),
        ]
    });
    figures.collect()
}
