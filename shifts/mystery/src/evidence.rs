//! What the photos on the board prove, and what they still lack.

use oddshift_kit::{Id, Scene, photo::Photo};

use crate::{
    case::{Case, Clue, Task, suspects_left},
    house,
};

pub struct Evidence<'a> {
    case: &'a Case,
    /// One for each of the case's tasks.
    pub leads: Vec<Lead<'a>>,
    /// How many suspects it rules out.
    cleared: usize,
}

/// A task, and how far the crew has got with its note.
pub struct Lead<'a> {
    pub task: &'a Task,
    pub note: Option<Id>,
    pub is_found: bool,
    /// One on the board in whose frame the host saw the note. A picture comes before an index card.
    pub photo: Option<&'a Photo>,
}

pub fn shows(photo: &Photo, note: Id) -> bool {
    photo.evidence.iter().any(|seen| seen.thing == note)
}

pub fn pinned<'w>(scene: &Scene<'w>) -> Vec<&'w Photo> {
    let board = scene.thing_called(house::BOARD);
    board.into_iter().flat_map(|board| scene.pinned_on(board)).map(|(_, photo)| photo).collect()
}

impl<'a> Evidence<'a> {
    pub fn on_the_board(scene: &Scene<'a>, case: &'a Case) -> Self {
        let pinned = pinned(scene);
        let lead = |task: &'a Task| {
            let note = scene.thing_called(&task.note());
            let photos = pinned.iter().filter(|photo| note.is_some_and(|note| shows(photo, note)));
            Lead {
                task,
                note,
                is_found: note.is_some_and(|note| house::is(scene, note, "on")),
                photo: photos.max_by_key(|photo| photo.hash().is_some()).copied(),
            }
        };
        let mut evidence = Self { case, leads: case.tasks.iter().map(lead).collect(), cleared: 0 };
        evidence.cleared =
            case.suspects.len() - suspects_left(&case.suspects, evidence.clues()).len();
        evidence
    }

    fn clues(&self) -> impl Iterator<Item = &Clue> {
        let pinned = self.leads.iter().filter(|lead| lead.photo.is_some());
        pinned.flat_map(|lead| self.case.given_by(lead.task))
    }

    pub fn is_enough(&self, scene: &Scene) -> bool {
        self.cleared as f32 >= house::figure(scene, "to_rule_out")
    }

    /// The case sheet. It counts and never names, so the deduction stays the crew's own.
    pub fn sheet(&self, scene: &Scene) -> String {
        let say = |key, count: &dyn ToString| scene.content.say(key, &[("it", &count.to_string())]);
        let listed = |key, all: Vec<String>| (!all.is_empty()).then(|| say(key, &all.join(", ")));
        let counted = |key, count: i32| (count > 0).then(|| say(key, &count));

        let needed = house::figure(scene, "to_rule_out").to_string();
        let standing =
            if self.is_enough(scene) { "house_sheet_enough" } else { "house_sheet_short" };
        let standing =
            scene.content.say(standing, &[("it", &self.cleared.to_string()), ("needed", &needed)]);
        let formula = self.clues().find_map(Clue::formula);
        let is_pinned = |wanted: &char| {
            self.clues().any(|clue| matches!(clue, Clue::Variable { name, .. } if name == wanted))
        };
        let unknown =
            formula.iter().flat_map(|formula| formula.variables()).filter(|name| !is_pinned(name));
        let unpinned = self.leads.iter().filter(|lead| lead.is_found && lead.photo.is_none());
        let rooms = unpinned.filter_map(|lead| Some(scene.room_name(lead.note?).to_owned()));
        let unfound = self.leads.iter().filter(|lead| !lead.is_found).count();
        let lines = [
            Some(say("house_sheet", &"")),
            Some(standing),
            formula.is_none().then(|| say("house_sheet_no_formula", &"")),
            listed("house_sheet_no_variables", unknown.map(String::from).collect()),
            listed("house_sheet_unpinned", rooms.collect()),
            counted("house_sheet_unfound", unfound as i32),
            counted("house_sheet_wrong", house::meter(scene, house::WRONG)),
            counted("house_sheet_night", house::meter(scene, house::NIGHT)),
        ];
        Vec::from_iter(lines.into_iter().flatten()).join("\n")
    }
}
