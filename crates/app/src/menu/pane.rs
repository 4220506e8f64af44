//! A pane is a part of a menu that stays current: a plain value, drawn again when it changes.

use bevy::prelude::*;
use oddshift_kit_view::hud::style::whole_window;

pub trait Pane: Component + PartialEq + Sized {
    /// None while it is not shown.
    fn read(world: &World) -> Option<Self>;

    fn draw(&self, ui: &mut ChildSpawnerCommands);
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Redraw;

pub fn plugin<P: Pane>(app: &mut App) {
    app.add_systems(Update, refresh::<P>.in_set(Redraw));
}

fn refresh<P: Pane>(world: &World, drawn: Query<(Entity, &P)>, mut commands: Commands) {
    let (pane, drawn) = (P::read(world), drawn.single().ok());
    if pane.as_ref() == drawn.map(|(_, drawn)| drawn) {
        return;
    }
    if let Some((entity, _)) = drawn {
        commands.entity(entity).despawn();
    }
    if let Some(pane) = pane {
        let root = (whole_window(), Pickable::IGNORE);
        commands.spawn(root).with_children(|ui| pane.draw(ui)).insert(pane);
    }
}
