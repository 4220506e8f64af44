//! What a shift has to tell at its end, as a ruled card beside the report: grades, or a deduction.

use bevy::prelude::*;
use oddshift_kit::report::{Line, Report};

use super::{photos::Snapshot, style::*};

pub const WIDTH: f32 = 450.0;
const CARD: Color = Color::srgb_u8(250, 243, 218);
const RULED: Color = Color::srgb_u8(176, 200, 220);
const PEN: Color = Color::srgb_u8(30, 48, 104);
const RED_PEN: Color = Color::srgb_u8(200, 40, 36);
/// What the smallest window leaves for the lines, and about how wide their text may be.
const ROOM: Vec2 = vec2(294.0, 400.0);
/// The height that all the lines' photos share, and the most that one takes.
const SNAPSHOTS: (f32, f32) = (340.0, 84.0);

pub fn draw(ui: &mut ChildSpawnerCommands, report: &Report, snapshots: &[Option<Snapshot>]) {
    let is_graded = report.story.iter().any(|line| graded(&line.text).is_some());
    let title = if is_graded { say("story_graded") } else { say("story_told") };
    let size = size_for(&report.story);
    let sheet = Node {
        width: px(WIDTH),
        flex_shrink: 0.0,
        padding: UiRect::axes(px(18), px(14)),
        border: UiRect::top(px(8)),
        border_radius: BorderRadius::all(px(4)),
        ..column(0.0)
    };
    ui.spawn((sheet, BackgroundColor(CARD), BorderColor::all(PEN))).with_children(|ui| {
        let picture = if is_graded { Icon::GraduationCap } else { Icon::Search };
        ui.spawn((
            Node { padding: UiRect::bottom(px(6)), border: UiRect::bottom(px(2)), ..row(9.0) },
            BorderColor::all(RED_PEN),
            children![icon(picture, 24.0, PEN), bold(title, 20.0, PEN)],
        ));
        if snapshots.iter().all(Option::is_none) {
            return report.story.iter().for_each(|line| draw_line(ui, line, size));
        }
        // The photos take room from the words.
        let size = size - 1.0;
        let height = (SNAPSHOTS.0 / snapshots.len() as f32).min(SNAPSHOTS.1).round();
        for (index, (line, snapshot)) in report.story.iter().zip(snapshots).enumerate() {
            ui.spawn(ruled(size)).with_children(|ui| {
                let stuck = snapshot.as_ref().map(|it| ui.spawn(it.stuck(height, index)).id());
                let room = WIDTH - 36.0 - stuck.map_or(0.0, |_| height * Snapshot::ASPECT + 10.0);
                let words =
                    (TextSpan::new(format!("  {}", line.text)), font(size - 1.0), TextColor(PEN));
                let words = (bold(&line.label, size - 1.0, INK), wrapped(room), children![words]);
                ui.spawn((Node { width: px(room), ..default() }, children![words]));
            });
        }
    });
}

/// The largest type in which a story fits, taking a letter to be half as wide as it is high.
fn size_for(story: &[Line]) -> f32 {
    let height = |line: &Line, size: f32| {
        let rows = (line.text.chars().count() as f32 * size / 2.0 / ROOM.x).ceil().max(2.0);
        rows * 1.2 * (size - 1.0) + size / 2.0
    };
    let fits = |size: &f32| story.iter().map(|line| height(line, *size)).sum::<f32>() <= ROOM.y;
    (10..=15_u8).rev().map(f32::from).find(fits).unwrap_or(9.0)
}

fn ruled(size: f32) -> impl Bundle {
    let node = Node {
        flex_grow: 1.0,
        padding: UiRect::vertical(px(size / 4.0)),
        border: UiRect::bottom(px(1)),
        ..row(10.0)
    };
    (node, BorderColor::all(RULED))
}

fn draw_line(ui: &mut ChildSpawnerCommands, line: &Line, size: f32) {
    let (grade, words) =
        graded(&line.text).map_or((None, &*line.text), |(grade, rest)| (Some(grade), rest));
    ui.spawn(ruled(size)).with_children(|ui| {
        let column = |width: f32| Node { width: px(width), flex_shrink: 0.0, ..column(0.0) };
        let cell = |width, words| (column(width), children![words]);
        ui.spawn(cell(108.0, bold(&line.label, size - 1.0, INK)));
        ui.spawn(cell(if grade.is_some() { 242.0 } else { 294.0 }, text(words, size - 1.0, PEN)));
        if let Some(grade) = grade {
            let ring = Node {
                height: px(size * 2.4),
                border: UiRect::all(px(2)),
                border_radius: BorderRadius::MAX,
                justify_content: JustifyContent::Center,
                align_items: AlignItems::Center,
                ..column(size * 2.8)
            };
            let askew = UiTransform::from_rotation(Rot2::degrees(-8.0));
            ui.spawn((
                ring,
                askew,
                BorderColor::all(RED_PEN),
                children![bold(grade, size * 1.4, RED_PEN)],
            ));
        }
    });
}

/// The grade that a line opens with, as in "B+: tries hard", and the rest of it.
fn graded(text: &str) -> Option<(&str, &str)> {
    let (grade, rest) = text.split_once([':', '.', ',', '·']).unwrap_or((text, ""));
    let letter = grade.trim().trim_end_matches(['+', '-', '−', '*']);
    matches!(letter.as_bytes(), [b'A'..=b'F']).then(|| (grade.trim(), rest.trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grade_is_told_from_a_sentence_that_starts_with_a_letter() {
        assert_eq!(graded("B+: tries hard"), Some(("B+", "tries hard")));
        assert_eq!(graded("F"), Some(("F", "")));
        assert_eq!(graded("A glove, left in the study"), None);
    }
}
