//! Plays the view's mix on the sound device, and says once that there is none.

use std::time::Duration;

use bevy::prelude::*;
use oddshift_kit::content::Loaded;
use oddshift_kit_view::sound::Mix;
use oddshift_voice::Loudspeaker;

/// When the device was first found to be missing.
#[derive(Resource)]
pub struct SilentSince(pub Duration);

pub fn plugin(app: &mut App) {
    let mix = app.world().resource::<Mix>().clone();
    let loudspeaker = Loudspeaker::open(move |rate| mix.source(rate));
    let tell = move |content: Res<Loaded>, time: Res<Time<Real>>, mut commands: Commands| {
        if loudspeaker.is_missing() {
            eprintln!("{}", content.0.say("no_sound", &[]));
            commands.insert_resource(SilentSince(time.elapsed()));
        }
    };
    app.add_systems(Update, tell.run_if(not(resource_exists::<SilentSince>)));
}
