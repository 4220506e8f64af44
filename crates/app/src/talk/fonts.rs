//! Borrows a font from the system for any letter on screen that the game's own font lacks.

use std::{
    collections::BTreeSet,
    sync::{
        Mutex,
        mpsc::{self, Receiver, Sender},
    },
};

use ab_glyph::{Font as _, FontRef};
use bevy::{
    prelude::*,
    text::{EditableText, FontCx},
};
use fontdb::{Database, FaceInfo, Style, Weight};
use fontique::{Blob, Script};

/// The layout engine tries this script's fallbacks for text in every script.
const LAST_RESORT: Script = Script::from_bytes(*b"Hani");
/// So that a chat of every script there is cannot fill the memory.
const MOST_BORROWED: usize = 24;

#[derive(Resource)]
struct Search {
    /// The letters beyond ASCII that have been asked about.
    asked: BTreeSet<char>,
    ask: Sender<char>,
    found: Mutex<Receiver<Vec<u8>>>,
}

pub fn plugin(app: &mut App) {
    let ((ask, letters), (fonts, found)) = (mpsc::channel(), mpsc::channel());
    std::thread::spawn(move || search(&letters, &fonts));
    app.insert_resource(Search { asked: default(), ask, found: found.into() })
        .add_systems(Update, (ask_about_letters, borrow));
}

fn has(font: &[u8], index: u32, letter: char) -> bool {
    FontRef::try_from_slice_and_index(font, index).is_ok_and(|font| {
        let glyph = font.glyph_id(letter);
        glyph.0 != 0 && (letter.is_whitespace() || font.outline(glyph).is_some())
    })
}

/// The system's fonts are not listed until a letter is missing.
fn search(letters: &Receiver<char>, fonts: &Sender<Vec<u8>>) {
    let (mut system, mut borrowed) = (None::<Database>, Vec::new());
    let own = dejavu::sans_condensed::regular();
    let is_icon = |letter: &char| matches!(letter, '\u{e000}'..='\u{f8ff}');
    for letter in letters.iter().filter(|letter| !is_icon(letter) && !has(own, 0, *letter)) {
        let system = &*system.get_or_insert_with(|| {
            let mut system = Database::new();
            system.load_system_fonts();
            system
        });
        let has_it = |id: &_| {
            system.with_face_data(*id, |font, index| has(font, index, letter)) == Some(true)
        };
        if borrowed.len() == MOST_BORROWED || borrowed.iter().any(has_it) {
            continue;
        }
        let mut faces: Vec<&FaceInfo> = system.faces().collect();
        faces.sort_by_key(|face| {
            let is_sans = face.post_script_name.contains("Sans");
            (face.style != Style::Normal, face.weight.0.abs_diff(Weight::NORMAL.0), !is_sans)
        });
        if let Some(id) = faces.iter().map(|face| face.id).find(has_it) {
            borrowed.push(id);
            system.with_face_data(id, |font, _| _ = fonts.send(font.to_vec()));
        }
    }
}

fn ask_about_letters(
    texts: Query<&Text, Changed<Text>>,
    fields: Query<&EditableText, Changed<EditableText>>,
    mut search: ResMut<Search>,
) {
    let typed = fields.iter().flat_map(|field| field.editor().raw_text().chars());
    for letter in texts.iter().flat_map(|text| text.chars()).chain(typed) {
        if !letter.is_ascii() && search.asked.insert(letter) {
            _ = search.ask.send(letter);
        }
    }
}

fn borrow(search: Res<Search>, mut context: ResMut<FontCx>, mut texts: Query<&mut TextFont>) {
    let Some(font) = search.found.lock().ok().and_then(|found| found.try_recv().ok()) else {
        return;
    };
    let families = context.collection.register_fonts(Blob::from(font), None);
    context.collection.append_fallbacks(LAST_RESORT, families.into_iter().map(|(id, _)| id));
    texts.iter_mut().for_each(|mut font| font.set_changed());
}
