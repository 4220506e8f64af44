//! Plans what the kit's planner cannot see from conditions: jobs that need timing, photos, and the
//! deduction. It runs on a client, and knows of the case only what the files and pinned photos say.

use oddshift_kit::{
    Id, Scene,
    bot::{Plan, Planner, Step},
    condition::Fact,
    item::Item,
    level::Objective,
    player::Player,
    stage::Sign,
};

use crate::{
    case::{Wording, suspects_left},
    evidence, house,
    hunt::LOUD,
};

struct Sleuth<'a, 'w> {
    scene: &'a Scene<'w>,
    who: Id,
}

/// Objectives are known by their ids, and those of a place are `do_PLACE` and `pin_PLACE`.
pub(crate) fn solve(scene: &Scene, who: Id, objective: &Objective) -> Option<Option<Plan>> {
    let (sleuth, id) = (Sleuth { scene, who }, &scene.level.script.signals[objective.signal].id);
    let is_loud = |job: &Id| scene.thing(*job).is_some_and(|thing| thing.has_tag(LOUD));
    Some(match id.split_once('_')? {
        ("do", "bells") => sleuth.relay(),
        ("do", place) => sleuth.loud(scene.thing_called(place).filter(is_loud)?),
        ("pin", place) => sleuth.pin(scene.thing_called(&format!("{place}_note"))?),
        ("cross", "out") => sleuth.cross_out(),
        ("name", "murderer") => sleuth.accuse(),
        ("net", "murderer") => sleuth.trap(),
        _ => return None,
    })
}

impl Sleuth<'_, '_> {
    fn thing(&self, id: &str) -> Option<Id> {
        self.scene.thing_called(id)
    }

    fn is(&self, thing: Id, flag: &str) -> bool {
        house::is(self.scene, thing, flag)
    }

    fn plan(&self, step: Step, help: impl IntoIterator<Item = Id>) -> Option<Plan> {
        let mut plan = Planner::new(self.scene, self.who).to_do(step)?;
        plan.help.extend(help);
        Some(plan)
    }

    /// Uses a thing at the right moment, and until then waits beside it.
    fn when(is_the_moment: bool, target: Id) -> Step {
        if is_the_moment { Step::Use { target, tool: None } } else { Step::Attend(target) }
    }

    /// Rings once someone is there to answer, and then makes for the last bell.
    fn relay(&self) -> Option<Plan> {
        let [first, second, third] =
            ["first_bell", "second_bell", "third_bell"].map(|id| self.thing(id));
        let (scene, second) = (self.scene, second?);
        if self.is(second, "on") {
            return self.plan(Self::when(true, third?), None);
        }
        let is_manned = scene.players().any(|(id, _)| {
            id != self.who && scene.can_reach(id, second, *scene.rules.reach).is_ok()
        });
        self.plan(Self::when(is_manned, first?), [second])
    }

    /// Begins only once the murderer has been drawn away.
    fn loud(&self, job: Id) -> Option<Plan> {
        if self.is(job, "on") {
            return Some(Plan::default());
        }
        let is_drawn = house::meter(self.scene, house::DISTRACTED) > 0;
        self.plan(Self::when(is_drawn, job), self.thing("phone"))
    }

    /// Pins a photo of a note: one that it has, or one that lies about, or a new one.
    fn pin(&self, note: Id) -> Option<Plan> {
        let (scene, on) = (self.scene, self.thing(house::BOARD)?);
        let photos = scene.photos().filter(|(_, photo)| evidence::shows(photo, note));
        let carriers: Vec<_> =
            photos.filter_map(|(id, _)| Some((id, scene.get::<Item>(id)?.state.owner()))).collect();
        let carried_by =
            |wanted| carriers.iter().find(|(_, by)| *by == wanted).map(|(photo, _)| *photo);
        match carried_by(Some(self.who)).or(carried_by(None)) {
            Some(photo) => self.plan(Step::Pin { photo, on }, None),
            None if carriers.iter().any(|(_, by)| by.is_some_and(|by| scene.is_standing(by))) => {
                None
            }
            None => self.plan(Step::Photograph(note), None),
        }
    }

    /// Whom the pinned photos leave. None for a person, whose hints must not give the answer.
    fn deduce(&self) -> Option<Vec<usize>> {
        let (scene, wording) = (self.scene, Wording::of(self.scene.content));
        scene.get::<Player>(self.who).filter(|player| player.bot)?;
        let files = house::files(scene).map(|file| wording.read_file(&scene.get::<Sign>(file)?.0));
        let suspects: Vec<_> = files.collect::<Option<_>>()?;
        let seen = evidence::pinned(scene).into_iter().flat_map(|photo| &photo.evidence);
        let clues: Vec<_> =
            seen.flat_map(|seen| wording.read_note(&seen.text, &suspects)).collect();
        Some(suspects_left(&suspects, &clues))
    }

    fn cross_out(&self) -> Option<Plan> {
        let left = self.deduce()?;
        let mut files = house::files(self.scene).enumerate();
        let (_, file) =
            files.find(|(suspect, file)| self.is(*file, "on") == left.contains(suspect))?;
        self.plan(Self::when(true, file), None)
    }

    /// Accuses once only one is left. Until then it replaces any photo that has left the board.
    fn accuse(&self) -> Option<Plan> {
        let (scene, sheet) = (self.scene, self.thing(house::CASE_SHEET)?);
        match self.deduce().as_deref() {
            Some(&[culprit]) => {
                self.plan(Self::when(true, house::warrants(scene).nth(culprit)?), None)
            }
            None if self.is(sheet, "on") => self.plan(Step::Attend(sheet), None),
            _ if scene.open_objectives().any(|(_, open)| self.is_about_a_note(open)) => None,
            _ => (house::tagged(scene, "clue"))
                .filter(|note| self.is(*note, "on") && !self.is(*note, "pinned"))
                .find_map(|note| self.pin(note)),
        }
    }

    fn is_about_a_note(&self, objective: &Objective) -> bool {
        let is_note = |fact| matches!(fact, Fact::Flag { thing, .. } if self.scene.level.things[thing].has_tag("clue"));
        objective.done.facts().any(is_note)
    }

    /// Waits at the lever until the murderer is under the net, and winds the net up after a miss.
    fn trap(&self) -> Option<Plan> {
        let (scene, lever) = (self.scene, self.thing("net_lever")?);
        let ropes = house::tagged(scene, "guy_rope").take(scene.crew().saturating_sub(2));
        let is_the_moment = self.is(lever, "on") || self.is(self.thing(house::NET)?, "on");
        self.plan(Self::when(is_the_moment, lever), ropes.chain(self.thing("gong")))
    }
}
