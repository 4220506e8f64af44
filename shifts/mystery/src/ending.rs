//! Judges accusations, and tells the chain of deduction on the closing screen.

use bevy::prelude::*;
use oddshift_kit::{
    Scene,
    host::{Completed, announce, report_mut, scene},
    journal::{Event, log},
    report::Line,
};

use crate::{
    case::{Case, Clue, Wording, ages, suspects_left},
    evidence::{Evidence, Lead},
    house,
    inquiry::Inquiry,
};

/// Content lets a warrant be used only while the case sheet says that the evidence is enough.
pub(crate) fn judge(used: On<Completed>, mut commands: Commands) {
    let (warrant, accuser) = (used.thing, used.by);
    commands.queue(move |world: &mut World| {
        let (scene, Some(case)) = (scene(world), world.get_resource::<Inquiry>()) else { return };
        let Some(accused) = house::warrants(&scene).position(|own| own == warrant) else { return };
        let is_right = accused == case.culprit;
        let (flag, key) =
            if is_right { ("right", "house_right") } else { ("wrong", "house_wrong") };
        let words =
            scene.content.say(key, &[("name", scene.name(warrant)), ("by", scene.name(accuser))]);
        let text = format!("{} ({flag})", scene.name(warrant));

        house::mark(world, warrant, flag, true);
        if !is_right {
            house::change_meter(world, house::WRONG, |wrong| wrong + 1.0);
        }
        log(world, Event::Mark { kind: "accusation", text });
        announce(world, words);
    });
}

pub(crate) fn tell(world: &mut World) {
    let (scene, case) = (scene(world), world.resource::<Inquiry>());
    let Some(culprit) = case.suspects.get(case.culprit) else { return };
    let key = match scene.holds(&scene.level.script.lose) {
        true if house::meter(&scene, house::NIGHT) == 0 => "house_dawn",
        true => "house_thrown_out",
        false if scene.holds(&scene.level.script.win) => "house_caught",
        false => "house_all_down",
    };
    let verdict = scene.content.say(key, &[("name", &culprit.name)]);
    let story = chain(&scene, case);
    let report = report_mut(world);
    (report.verdict, report.story) = (verdict, story);
}

/// A line for each clue that the crew pinned, with whom it cleared: the traits and alibis, then the
/// variables, and last the formula that they go into.
fn chain(scene: &Scene, case: &Case) -> Vec<Line> {
    let (wording, say) =
        (Wording::of(scene.content), |key, it: &str| scene.content.say(key, &[("it", it)]));
    let names = |suspects: &[usize]| {
        Vec::from_iter(suspects.iter().map(|suspect| case.suspects[*suspect].name.as_str()))
            .join(", ")
    };
    let mut leads = Evidence::on_the_board(scene, case).leads;
    leads.retain(|lead| lead.photo.is_some());
    leads.sort_by_key(|lead| {
        let gives = || case.given_by(lead.task);
        (gives().any(|clue| clue.formula().is_some()), gives().all(Clue::is_about_age))
    });

    let (mut known, mut left) = (Vec::<&Clue>::new(), Vec::from_iter(0..case.suspects.len()));
    let mut line = |Lead { task, photo, .. }| {
        known.extend(case.given_by(task));
        let before =
            std::mem::replace(&mut left, suspects_left(&case.suspects, known.iter().copied()));
        let cleared: Vec<_> =
            before.into_iter().filter(|suspect| !left.contains(suspect)).collect();
        let clues =
            case.given_by(task).map(|clue| wording.clue(case, task, clue).replace('\n', " "));
        let age = case
            .given_by(task)
            .find_map(Clue::formula)
            .and_then(|_| ages(&known))
            .filter(|ages| ages.len() == 1);
        let sentences = (clues.map(|clue| format!("{}.", clue.trim_end_matches('.'))))
            .chain(age.into_iter().flatten().map(|age| say("house_makes", &age.to_string())))
            .chain((!cleared.is_empty()).then(|| say("house_clears", &names(&cleared))));
        Line {
            label: wording.heading(task).into(),
            text: Vec::from_iter(sentences).join(" "),
            photo: photo.and_then(|photo| photo.hash()),
        }
    };
    let mut lines: Vec<_> = leads.into_iter().map(&mut line).collect();
    if !lines.is_empty() {
        lines.push(Line { label: say("house_left", ""), text: names(&left), photo: None });
    }
    lines
}
