//! The crew: in the office how each is connected and who is ready, and in a shift what each is doing.

use bevy::prelude::*;
use oddshift_kit::{
    Id, Scene,
    call::Errand,
    link::{Path, Route},
    player::{Presence, Vitals},
    stage::Sign,
};

use super::{
    Action,
    panel::{Panel, Seen, seat_colour},
    style::*,
};

/// A player, as any list of the crew shows them.
#[derive(Clone, PartialEq)]
pub struct Member {
    pub id: Id,
    pub name: String,
    pub colour: Color,
    pub bot: bool,
    /// None where nobody waits for them: for a bot, and in a shift.
    pub ready: Option<bool>,
    /// None while they have no connection.
    pub path: Option<Path>,
}

impl Member {
    /// In order of seat.
    pub fn all(scene: &Scene) -> Vec<Self> {
        let mut players: Vec<_> = scene.players().collect();
        players.sort_by_key(|(_, player)| player.seat);
        let members = players.into_iter().map(|(id, player)| {
            let presence = scene.get::<Presence>(id).copied().unwrap_or_default();
            Self {
                id,
                name: player.name.clone(),
                colour: seat_colour(player),
                bot: player.bot,
                ready: (scene.level.is_lobby && !player.bot).then_some(presence.ready),
                path: presence.route.map(|route| route.path),
            }
        });
        members.collect()
    }

    pub fn badge(&self) -> impl Bundle + use<> {
        icon(if self.bot { Icon::Bot } else { Icon::HardHat }, 18.0, self.colour)
    }

    /// How they reach the host now, and the colour to say it in.
    pub fn connection(&self, scene: &Scene) -> (Words, Color) {
        let route = scene.get::<Presence>(self.id).and_then(|presence| presence.route);
        let Some(Route { path, round_trip_ms }) = route else {
            return (say("crew_reconnecting"), RED);
        };
        let words = match path {
            Path::Local if self.bot => say("crew_bot"),
            Path::Local => say("crew_host"),
            Path::Direct => say("crew_direct").with_number("ms", round_trip_ms),
            Path::Relayed => say("crew_relayed").with_number("ms", round_trip_ms),
        };
        (words, DIM)
    }
}

pub fn ready_mark(ready: bool) -> impl Bundle {
    let (picture, colour) = if ready { (Icon::CircleCheck, GREEN) } else { (Icon::Circle, DIM) };
    icon(picture, 15.0, colour)
}

#[derive(PartialEq)]
pub struct Crew {
    lines: Vec<Line>,
    /// In the office: what is on the job board, and whether this player is ready.
    next_shift: Option<(Words, bool)>,
}

#[derive(PartialEq)]
struct Line {
    member: Member,
    downed: bool,
    state: (Words, Color),
}

fn state(seen: &Seen, member: &Member) -> (Words, Color) {
    let (scene, id) = (seen.scene, member.id);
    if scene.level.is_lobby || member.path.is_none() {
        return member.connection(&scene);
    }
    let room = scene.room_name(id);
    match (scene.get(id), scene.get(id)) {
        (Some(Vitals::Downed { until }), _) => {
            let down = say("crew_down").with("room", room);
            (down.with_number("seconds", seen.seconds_until(*until)), RED)
        }
        (_, Some(Errand(Some(job)))) => (scene.job_words(*job).into(), DIM),
        _ => (room.into(), DIM),
    }
}

/// The job board's heading names it.
fn next_shift(scene: &Scene) -> Words {
    let board = scene.things().find(|(_, thing)| thing.has_tag("job_board"));
    let words = match board.and_then(|(id, _)| scene.get::<Sign>(id)?.0.lines().next()) {
        Some(name) => say("crew_next_job").with("name", name),
        None => say("crew_next_shift"),
    };
    words.with("difficulty", say(scene.stage.difficulty.name()))
}

impl Panel for Crew {
    fn read(seen: &Seen) -> Option<Self> {
        let (scene, in_office) = (seen.scene, seen.scene.level.is_lobby);
        let listed = Member::all(&scene).into_iter().filter(|one| in_office || one.id != seen.me);
        let lines = listed
            .map(|member| Line {
                state: state(seen, &member),
                downed: !scene.is_standing(member.id),
                member,
            })
            .collect();
        let next_shift = in_office.then(|| {
            let ready = scene.get::<Presence>(seen.me).is_some_and(|own| own.ready);
            (next_shift(&scene), ready)
        });
        Some(Self { lines, next_shift })
            .filter(|crew| seen.report.is_none() && !crew.lines.is_empty())
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        let node = Node { min_width: px(110), ..column(4.0) };
        ui.spawn(card(node)).with_children(|ui| {
            for Line { member, downed, state: (words, colour) } in &self.lines {
                let lines = children![
                    bold(&member.name, 12.0, PAPER),
                    (text(words, 11.0, *colour), wrapped(220.0))
                ];
                ui.spawn(row(7.0)).with_children(|ui| {
                    match downed {
                        true => ui.spawn(icon(Icon::HeartPulse, 18.0, member.colour)),
                        false => ui.spawn(member.badge()),
                    };
                    ui.spawn((Node { flex_grow: 1.0, ..column(0.0) }, lines));
                    if let Some(ready) = member.ready {
                        ui.spawn(ready_mark(ready));
                    }
                });
            }
            if let Some((job, ready)) = &self.next_shift {
                let does = if *ready { say("crew_unready") } else { say("crew_ready") };
                ui.spawn((bold(job, 12.0, YELLOW), wrapped(240.0)));
                ui.spawn(text(say("crew_starts"), 11.0, DIM));
                ui.spawn(key_tip(&[Action::Ready], does));
            }
        });
    }
}
