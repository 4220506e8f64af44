//! One host that is kept going through shift after shift and join after join, to see whether it grows.

use std::{
    fs, io,
    net::Ipv4Addr,
    sync::Arc,
    time::{Duration, Instant},
};

use bevy::prelude::*;
use oddshift_kit::{
    Content,
    client::Introduction,
    clock::{Tick, ticks},
    link::Ending,
    player::MAX_PLAYERS,
};
use oddshift_net::{Dialler, Identity};

use crate::{
    Connection, HostOptions, Listening, Lobby, OpenError, Pace, Session, Setup, Temp,
    saves::SaveFolder,
};

const BOTS: usize = 3;
/// The most that can join at once.
pub const WAVE: usize = MAX_PLAYERS - BOTS;
const CUT_SHORT_AFTER: Tick = ticks(10.0);
/// iroh remembers each peer for a minute, so the joins are spread over several, or they would seem to leak.
const WAVE_EVERY: Duration = Duration::from_secs(1);
/// How long a wave may take to come or to go.
const PATIENCE: Duration = Duration::from_secs(60);
/// What an allocator may come to hold on to with no leak, in kilobytes.
const MEMORY_SLACK: usize = 2048;

/// The host's entities, and the whole process's memory and handles, where there is a `/proc` to tell.
#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    pub entities: usize,
    pub kilobytes: Option<usize>,
    pub handles: Option<usize>,
}

impl Footprint {
    /// What is larger all through the last quarter of a series than at any time in its first half.
    pub fn growth(series: &[Self]) -> Option<&'static str> {
        let (early, late) = (&series[..series.len() / 2], &series[series.len() * 3 / 4..]);
        let grew = |measure: fn(&Self) -> Option<usize>, slack: usize| {
            let sizes = late.iter().filter_map(measure).min();
            let sizes = sizes.zip(early.iter().filter_map(measure).max());
            sizes.is_some_and(|(late, early)| late > early + slack)
        };
        (grew(|size| Some(size.entities), 0).then_some("entities"))
            .or(grew(|size| size.handles, 0).then_some("file handles"))
            .or(grew(|size| size.kilobytes, MEMORY_SLACK).then_some("memory"))
    }
}

/// It listens on loopback, and saves to a temporary folder.
pub struct Soak {
    lobby: Lobby,
    shifts: usize,
    joins: usize,
    _saves: tempfile::TempDir,
}

impl Soak {
    pub fn open(content: Arc<Content>) -> Result<Self, OpenError> {
        let (setup, saves) = (Setup { bots: Some(BOTS), ..default() }, tempfile::tempdir()?);
        let listening = Listening { address: Some((Ipv4Addr::LOCALHOST, 0).into()), ..default() };
        let folder = SaveFolder::open(saves.path())?;
        let opened = HostOptions::default().open(content, setup, Some(listening), Some(folder))?;
        Ok(Self { lobby: opened.lobby, shifts: 0, joins: 0, _saves: saves })
    }

    /// The bots play the next shift for a little, and are brought back to the office.
    pub fn play_a_shift(&mut self) -> io::Result<Footprint> {
        let levels = self.lobby.content().levels.iter().enumerate();
        let shifts: Vec<_> = levels.filter(|(_, level)| !level.is_lobby).collect();
        self.lobby.take_job(shifts[self.shifts % shifts.len()].0);
        self.shifts += 1;
        self.tick_until("A shift did not start.", |lobby| !lobby.host.scene().level.is_lobby)?;
        (0..CUT_SHORT_AFTER).for_each(|_| self.tick());
        self.lobby.host.return_to_lobby();
        (0..ticks(1.0)).for_each(|_| self.tick());
        Ok(self.footprint())
    }

    /// So many strangers join, each from a socket of their own. Half then quit, and half drop out.
    pub fn let_in(&mut self, count: usize) -> io::Result<Footprint> {
        let (ticket, began) = (self.lobby.ticket().unwrap_or_default(), Instant::now());
        let join = |number| {
            let network = Arc::new(Dialler::new(Identity::throwaway()));
            let who = Introduction::bot(&format!("Temp {number}"));
            Session::join(
                Temp { content: self.lobby.content().clone(), who, network, home: None },
                &ticket,
            )
        };
        let wave = (self.joins..self.joins + count).map(join).collect::<Result<Vec<_>, _>>();
        let (mut wave, mut pace) = (wave.map_err(io::Error::other)?, Pace::start());
        self.joins += count;
        self.tick_until("Players could not join.", |_| {
            pace.wait();
            wave.iter_mut().fold(true, |are_in, (session, client)| {
                client.tick();
                session.tick(client);
                are_in && *session.connection() == Connection::Playing
            })
        })?;
        // Each waits for its goodbye to arrive, so they go side by side.
        std::thread::scope(|scope| {
            for ((session, mut client), why) in
                wave.into_iter().zip([Ending::Left, Ending::Lost].into_iter().cycle())
            {
                client.close(why);
                scope.spawn(move || drop((client, session)));
            }
        });
        self.tick_until("Players who left are still here.", |lobby| {
            lobby.host.scene().crew() == BOTS
        })?;
        std::thread::sleep(WAVE_EVERY.saturating_sub(began.elapsed()));
        Ok(self.footprint())
    }

    fn tick(&mut self) {
        self.lobby.tick();
        self.lobby.host.take_entries();
    }

    fn tick_until(
        &mut self,
        failure: &str,
        mut done: impl FnMut(&Lobby) -> bool,
    ) -> io::Result<()> {
        let began = Instant::now();
        while !done(&self.lobby) {
            if began.elapsed() > PATIENCE {
                return Err(io::Error::other(failure));
            }
            self.tick();
        }
        Ok(())
    }

    fn footprint(&self) -> Footprint {
        let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
        let resident = status.lines().find_map(|line| line.strip_prefix("VmRSS:"));
        Footprint {
            entities: self.lobby.host.world().entities().count_spawned() as usize,
            kilobytes: resident.and_then(|size| size.split_whitespace().next()?.parse().ok()),
            handles: fs::read_dir("/proc/self/fd").ok().map(Iterator::count),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_steady_climb_is_growth_and_warming_up_or_a_passing_peak_is_not() {
        let series = |size: fn(usize) -> [usize; 3]| {
            let sizes = (0..20).map(size).map(|[entities, kilobytes, handles]| Footprint {
                entities,
                kilobytes: Some(kilobytes),
                handles: Some(handles),
            });
            Footprint::growth(&sizes.collect::<Vec<_>>())
        };
        assert_eq!(series(|n| [n.min(5), 1000 * n.min(9), usize::from(n == 19)]), None);
        assert_eq!(series(|n| [n, 0, 0]), Some("entities"));
        assert_eq!(series(|n| [0, 500 * n, 0]), Some("memory"));
        assert_eq!(series(|n| [0, 0, n / 4]), Some("file handles"));
    }
}
