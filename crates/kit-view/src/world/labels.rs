//! Keeps the `{label}` on a thing's model up to date, where the level gave the thing none.

use bevy::prelude::*;
use oddshift_kit::{content::Part, writing::Label};

use super::{Step, Watching, model::Livery, piece::Piece, sketch::Form};

pub fn plugin(app: &mut App) {
    app.add_systems(Update, letter.in_set(Step::Place));
}

#[derive(Component)]
pub struct Lettered {
    part: Part,
    /// None until it is first written.
    label: Option<String>,
}

impl Lettered {
    /// Stands in for the label while the piece is made and measured.
    pub const WIDEST: &str = "WWWWWWWWWWWWWWWW";

    pub fn new(part: &Part) -> Self {
        Self { part: Part { transform: Transform::IDENTITY, ..part.clone() }, label: None }
    }

    pub fn form(&self, label: &str) -> Form {
        let mut form = Form::default();
        form.part(&self.part, Transform::IDENTITY, Livery { label, crew: None });
        form
    }
}

fn letter(
    watching: Watching,
    mut lettered: Query<(&mut Lettered, &mut Piece)>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    let Some((_, scene, _)) = watching.view() else { return };
    for (mut lettered, mut piece) in &mut lettered {
        let label = piece.of.and_then(|id| scene.get::<Label>(id)).map_or("", |label| &label.0);
        if lettered.label.as_deref() != Some(label) {
            piece.mould.ink = lettered.form(label).ink.mesh().map(|mesh| meshes.add(mesh));
            lettered.label = Some(label.into());
        }
    }
}
