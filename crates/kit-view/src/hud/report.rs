//! The closing report, as the agency's paperwork.

use bevy::prelude::*;
use oddshift_kit::{
    Client, Content,
    report::{Record, Report},
};

use super::{
    Action,
    panel::{Panel, Seen},
    photos::Snapshot,
    story,
    style::*,
};
use crate::input::{self, Actions};

const FADED: Color = Color::srgb_u8(96, 102, 104);
const RULE: Color = Color::srgb_u8(205, 203, 190);
const WON: Color = Color::srgb_u8(32, 128, 66);
const LOST: Color = Color::srgb_u8(190, 45, 38);

/// Those who left are listed too, so the crew can outgrow the page.
const MOST_ROWS: usize = 12;

type Count = fn(&Record) -> u32;

/// Each column of the crew's table, and the title for whoever alone leads it. One in which nobody
/// has anything is left out, but for the last.
const COLUMNS: [(&str, &str, Count); 5] = [
    ("report_repairs", "report_most_repairs", |record| record.repairs),
    ("report_felled", "report_most_felled", |record| record.felled),
    ("report_jobs", "report_most_jobs", |record| record.jobs),
    ("report_calls", "report_most_calls", |record| record.calls),
    ("report_downed", "report_most_downed", |record| record.downed),
];

#[derive(Resource, Default)]
pub struct Dismissed(pub Option<Report>);

pub fn plugin(app: &mut App) {
    app.init_resource::<Dismissed>()
        .add_systems(PreUpdate, dismiss.after(input::Read).before(input::Claim));
}

fn dismiss(
    client: If<Res<Client>>,
    mut actions: ResMut<Actions>,
    mut dismissed: ResMut<Dismissed>,
) {
    let report = client.view().and_then(|(scene, _)| scene.get::<Report>(scene.stage_id));
    if report.is_some() && report != dismissed.0.as_ref() && actions.take(Action::Dismiss) {
        dismissed.0 = report.cloned();
    }
}

#[derive(PartialEq)]
pub struct Closing {
    report: Report,
    /// For each of its crew, in order. One who has left is grey.
    colours: Vec<Color>,
    /// For each line of its story.
    snapshots: Vec<Option<Snapshot>>,
    titles: Vec<String>,
    figures: Vec<(String, String)>,
}

impl Panel for Closing {
    fn read(seen: &Seen) -> Option<Self> {
        let report = seen.report?.clone();
        let colours = report.crew.keys().map(|name| {
            let player = seen.scene.players().find(|(_, player)| player.name == *name);
            player.map_or(RULE, |(id, _)| seen.colour_of(id))
        });
        let snapshots = report.story.iter().map(|line| Snapshot::of(line, seen)).collect();
        let content = seen.scene.content;
        let titles = report.crew.values().map(|record| titles(&report, record, content)).collect();
        Some(Self {
            colours: colours.collect(),
            snapshots,
            titles,
            figures: report.figures(content),
            report,
        })
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        let paper = Node {
            width: px(if self.report.story.is_empty() { 560.0 } else { 920.0 - story::WIDTH }),
            padding: UiRect::axes(px(26), px(18)),
            border: UiRect::top(px(8)),
            border_radius: BorderRadius::all(px(4)),
            ..column(12.0)
        };
        ui.spawn(Node { align_items: AlignItems::Center, ..column(6.0) }).with_children(|ui| {
            ui.spawn(Node { align_items: AlignItems::Stretch, ..row(10.0) }).with_children(|ui| {
                ui.spawn((paper, BackgroundColor(PAPER), BorderColor::all(YELLOW))).with_children(
                    |ui| {
                        self.heading(ui);
                        ui.spawn(text(&self.report.verdict, 15.0, INK));
                        self.figures(ui);
                        self.crew(ui);
                    },
                );
                if !self.report.story.is_empty() {
                    story::draw(ui, &self.report, &self.snapshots);
                }
            });
            ui.spawn((
                card(row(0.0)),
                children![key_tip(&[Action::Dismiss], say("report_dismiss"))],
            ));
        });
    }
}

impl Closing {
    fn heading(&self, ui: &mut ChildSpawnerCommands) {
        let (word, ink) =
            if self.report.won { (say("report_won"), WON) } else { (say("report_lost"), LOST) };
        let stamp = Node {
            padding: UiRect::axes(px(12), px(3)),
            border: UiRect::all(px(3)),
            border_radius: BorderRadius::all(px(6)),
            ..default()
        };
        let askew = UiTransform::from_rotation(Rot2::degrees(-5.0));
        let title = children![
            bold(say("report_heading"), 11.0, FADED),
            bold(&self.report.shift, 30.0, INK)
        ];
        ui.spawn((
            Node { justify_content: JustifyContent::SpaceBetween, ..row(12.0) },
            children![
                (column(0.0), title),
                (stamp, askew, BorderColor::all(ink), children![bold(word, 24.0, ink)]),
            ],
        ));
    }

    fn figures(&self, ui: &mut ChildSpawnerCommands) {
        let strip = Node {
            justify_content: JustifyContent::SpaceBetween,
            padding: UiRect::vertical(px(9)),
            border: UiRect::vertical(px(1)),
            ..row(12.0)
        };
        ui.spawn((strip, BorderColor::all(RULE))).with_children(|ui| {
            for (label, value) in &self.figures {
                ui.spawn((
                    column(0.0),
                    children![bold(value, 22.0, INK), text(label, 11.0, FADED)],
                ));
            }
        });
    }

    fn crew(&self, ui: &mut ChildSpawnerCommands) {
        let is_used = |(label, _, count): &(&str, _, Count)| {
            *label == "report_downed" || self.report.crew.values().any(|record| count(record) > 0)
        };
        let columns = Vec::from_iter(COLUMNS.into_iter().filter(is_used));
        let table = Node {
            display: Display::Grid,
            grid_template_columns: vec![
                GridTrack::flex(1.0),
                RepeatedGridTrack::px(columns.len() as u16, 60.0),
            ],
            row_gap: px(4),
            ..default()
        };
        let right = TextLayout::justify(Justify::Right);
        ui.spawn(table).with_children(|ui| {
            ui.spawn(text(say("report_crew"), 11.0, FADED));
            for &(label, ..) in &columns {
                ui.spawn((text(say(label), 11.0, FADED), right));
            }
            for (((name, record), colour), titles) in
                self.report.crew.iter().zip(&self.colours).zip(&self.titles).take(MOST_ROWS)
            {
                let badge = Node {
                    width: px(11),
                    height: px(11),
                    flex_shrink: 0.0,
                    border_radius: BorderRadius::MAX,
                    ..default()
                };
                let titles = text(titles, 11.0, FADED);
                ui.spawn((
                    Node { overflow: Overflow::clip(), ..row(7.0) },
                    children![(badge, BackgroundColor(*colour)), bold(name, 14.0, INK), titles],
                ));
                for (.., count) in &columns {
                    ui.spawn((text(count(record).to_string(), 14.0, INK), right));
                }
            }
        });
    }
}

fn titles(report: &Report, record: &Record, content: &Content) -> String {
    let leads = |count: Count| {
        let as_good = report.crew.values().filter(|other| count(other) >= count(record));
        count(record) > 0 && as_good.count() == 1
    };
    let led = COLUMNS.iter().filter(|(.., count)| leads(*count));
    Vec::from_iter(led.map(|(_, title, _)| content.say(title, &[]))).join(", ")
}
