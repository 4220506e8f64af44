//! What the school remembers of a crew, and the report card that it makes of that.

use std::collections::{BTreeMap, BTreeSet};

use oddshift_kit::{Id, Scene, report::Line, stage::Outcome};
use serde::{Deserialize, Serialize};

use crate::{
    DEMERITS,
    classroom::{Classroom, Place},
    questions::{Family, Subject},
};

#[derive(Default, Serialize, Deserialize)]
pub struct Marks {
    subjects: BTreeMap<Subject, Record>,
    /// The families that the Principal has yet to ask again, oldest first.
    missed: Vec<String>,
    answered: BTreeSet<String>,
    /// Who was down at the last look.
    down: BTreeSet<Id>,
    /// How often each place has drawn.
    draws: BTreeMap<String, u32>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Record {
    right: usize,
    wrong: usize,
    /// How often someone went down in its room.
    falls: usize,
    /// Its pass has been given out.
    passed: bool,
}

impl Marks {
    pub fn next_draw(&mut self, place: Place) -> u32 {
        let draws = self.draws.entry(place.id().into()).or_default();
        *draws += 1;
        *draws
    }

    pub fn mark(&mut self, family: &str, right: bool) {
        let teaches = |subject: &Subject| subject.families().iter().any(|own| own.id == family);
        if let Some(subject) = Subject::ALL.into_iter().find(teaches) {
            let record = self.subjects.entry(subject).or_default();
            *(if right { &mut record.right } else { &mut record.wrong }) += 1;
        }
        if right {
            self.answered.insert(family.into());
        } else if !self.missed.iter().any(|missed| missed == family) {
            self.missed.push(family.into());
        }
    }

    pub fn has_answered(&self, family: &Family) -> bool {
        self.answered.contains(family.id)
    }

    pub fn take_missed(&mut self, most: usize) -> Vec<String> {
        self.missed.drain(..most.min(self.missed.len())).collect()
    }

    /// Notes a pass, and says whether it is news.
    pub fn pass(&mut self, subject: Subject) -> bool {
        !std::mem::replace(&mut self.subjects.entry(subject).or_default().passed, true)
    }

    pub fn count_falls(&mut self, scene: &Scene, rooms: &[Classroom]) {
        let down: BTreeSet<_> =
            scene.players().map(|(id, _)| id).filter(|id| !scene.is_standing(*id)).collect();
        for player in down.difference(&self.down) {
            let room = rooms.iter().find(|room| room.contains(scene, *player));
            if let Some(Place::Lesson(subject)) = room.map(|room| room.place) {
                self.subjects.entry(subject).or_default().falls += 1;
            }
        }
        self.down = down;
    }

    /// Each wrong answer and each fall costs its subject a grade. Each return at the entrance costs one for conduct.
    pub fn report_card(&self, scene: &Scene) -> Vec<Line> {
        let say = |key: &str| scene.content.say(key, &[]);
        let grades = say("school_grades");
        let grades: Vec<_> = grades.split(' ').collect();
        let lowest = grades.len() - 1;
        let graded = |key, lost: usize, counts: &[(&str, usize)]| {
            let counts: Vec<_> =
                counts.iter().map(|(name, count)| (*name, count.to_string())).collect();
            let values = counts.iter().map(|(name, count)| (*name, count.as_str()));
            scene
                .content
                .say(key, &values.chain([("grade", grades[lost.min(lowest)])]).collect::<Vec<_>>())
        };
        let (mut card, mut lost_in_all) = (Vec::new(), 0);
        for subject in Subject::ALL {
            let Record { right, wrong, falls, passed } =
                self.subjects.get(&subject).copied().unwrap_or_default();
            let key = match (passed, Place::Lesson(subject).signal(scene, "fight")) {
                (false, _) => "school_card_failed",
                (true, true) if right + wrong == 0 => "school_card_fight",
                (true, true) => "school_card_fight_and_resit",
                (true, false) => "school_card_test",
            };
            let counts = [("right", right), ("asked", right + wrong), ("falls", falls)];
            card.push((subject.name(scene.content), graded(key, wrong + falls, &counts)));
            lost_in_all += (wrong + falls).min(lowest);
        }
        let demerits =
            scene.level.meter(DEMERITS).map_or(0, |meter| scene.meter(meter).max(0) as usize);
        card.push((
            say("school_conduct"),
            graded("school_card_conduct", demerits, &[("demerits", demerits)]),
        ));
        let remark = match (scene.stage.ended, lost_in_all + demerits) {
            (Some((Outcome::Lost, _)), _) => "school_remark_lost",
            (_, 0) => "school_remark_perfect",
            (_, 1..=3) => "school_remark_good",
            (_, 4..=8) => "school_remark_fair",
            _ => "school_remark_poor",
        };
        card.push((say("school_remark"), say(remark)));
        card.into_iter().map(|(label, text)| Line { label, text, photo: None }).collect()
    }
}
