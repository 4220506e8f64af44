//! The commands that run a dedicated host's lobby.

use oddshift_game::{Lobby, find_shift};
use oddshift_kit::player::Presence;

const HELP: &str = "The commands are: players, away, lock, unlock, remove NAME, renew, bot, start SHIFT, and difficulty easy|normal|hard.";

/// Carries out one line, and says what came of it.
pub fn obey(lobby: &mut Lobby, line: &str) -> String {
    let (command, rest) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
    let scene = lobby.host.scene();
    let named = scene.players().find(|(_, player)| player.name == rest.trim()).map(|(id, _)| id);
    match (command, named, rest.trim().parse()) {
        ("players" | "away", ..) => {
            let is_away = |id| scene.get::<Presence>(id).is_some_and(|own| own.route.is_none());
            return scene
                .players()
                .filter(|(id, _)| command == "players" || is_away(*id))
                .map(|(_, player)| player.name.as_str())
                .collect::<Vec<_>>()
                .join(", ");
        }
        ("lock" | "unlock", ..) => lobby.set_locked(command == "lock"),
        ("remove", Some(player), _) => lobby.remove(player),
        ("remove", None, _) => return format!("Nobody here is called `{}`.", rest.trim()),
        ("renew", ..) => {
            lobby.renew_ticket();
            return lobby.ticket().unwrap_or_default();
        }
        ("bot", ..) => lobby.add_bot(),
        ("start", ..) if !scene.level.is_lobby => return "A shift is under way.".into(),
        ("start", ..) => match find_shift(scene.content, rest.trim()) {
            Ok(shift) => lobby.take_job(shift),
            Err(unknown) => return unknown.to_string(),
        },
        ("difficulty", _, Ok(difficulty)) => lobby.set_difficulty(difficulty),
        _ => return HELP.into(),
    }
    "Done.".into()
}
