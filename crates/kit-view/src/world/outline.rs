//! Finds whatever *use* would go to, which is drawn with a line round it.

use bevy::prelude::*;
use oddshift_kit::Id;

use super::{Step, Watching};

pub fn plugin(app: &mut App) {
    app.init_resource::<Aimed>().add_systems(Update, aim.in_set(Step::Survey));
}

#[derive(Resource, Default)]
pub struct Aimed(pub Option<Id>);

fn aim(watching: Watching, mut aimed: ResMut<Aimed>) {
    let Some((client, scene, me)) = watching.view() else { return };
    // Seen from inside, an outline would fill the screen.
    let is_around_eye =
        |id| scene.block(id).is_some_and(|block| block.contains(scene.body(me).eye()));
    aimed.0 = (scene.aimed_at(me, client.controls.look))
        .filter(|id| scene.is_standing(me) && !is_around_eye(*id));
}
