//! The commands that run a dedicated host's lobby.

use oddshift_game::Lobby;

const HELP: &str = "The commands are: players, lock, unlock, remove NAME, renew, bot, and difficulty easy|normal|hard.";

/// Carries out one line, and says what came of it.
pub fn obey(lobby: &mut Lobby, line: &str) -> String {
    let (command, rest) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
    let scene = lobby.host.scene();
    let named = scene.players().find(|(_, player)| player.name == rest.trim()).map(|(id, _)| id);
    match (command, named, rest.trim().parse()) {
        ("players", ..) => {
            return scene
                .players()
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
        ("difficulty", _, Ok(difficulty)) => lobby.set_difficulty(difficulty),
        _ => return HELP.into(),
    }
    "Done.".into()
}
