//! The menu stops a solo game: its host, its client, and all that moves in the picture.

use bevy::prelude::*;
use oddshift_game::Session;
use oddshift_kit::clock::{Tick, ticks};

use crate::session::Screen;

/// Long enough for a bot to come or go.
const ORDER_TAKES: Tick = ticks(0.25);

/// Ticks that a paused game still has to run.
#[derive(Resource, Default)]
pub struct Owed(Tick);

impl Owed {
    /// Lets an order from the menu take effect.
    pub const AN_ORDER: Self = Self(ORDER_TAKES);
    /// Lets the player back into a lobby that has taken new content.
    pub const A_RELOAD: Self = Self(2 * ORDER_TAKES);
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Owed>()
        .add_systems(FixedLast, |mut owed: ResMut<Owed>| owed.0 = owed.0.saturating_sub(1))
        .add_systems(RunFixedMainLoop, pause.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop));
}

pub fn pause(
    screen: Res<State<Screen>>,
    session: Option<Res<Session>>,
    owed: Res<Owed>,
    mut time: ResMut<Time<Virtual>>,
) {
    let wanted = *screen == Screen::Menu && owed.0 == 0;
    // A look at the lobby waits for its tick to end, so it is not taken in play.
    if wanted == time.is_paused() {
        return;
    }
    let lobby = session.as_ref().and_then(|session| session.lobby());
    if lobby.is_some_and(|mut lobby| lobby.pause(wanted)) {
        time.pause();
        // This frame's ticks would otherwise still run, with the controls let go.
        time.advance_by(default());
    } else {
        time.unpause();
    }
}
