//! The closing report, as the agency's paperwork.

use bevy::prelude::*;
use oddshift_kit::{
    Client,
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
const MARGIN: f32 = 26.0;

type Count = fn(&Record) -> u32;

/// Each column of the crew's table, and the award for whoever alone leads it. One in which nobody
/// has anything is left out, but for the last.
const COLUMNS: [(&str, (&str, Icon), Count); 5] = [
    ("report_repairs", ("report_most_repairs", Icon::Wrench), |record| record.repairs),
    ("report_felled", ("report_most_felled", Icon::Swords), |record| record.felled),
    ("report_jobs", ("report_most_jobs", Icon::Trophy), |record| record.jobs),
    ("report_calls", ("report_most_calls", Icon::Megaphone), |record| record.calls),
    ("report_downed", ("report_most_downed", Icon::Skull), |record| record.downed),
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

        Some(Self {
            colours: colours.collect(),
            snapshots,
            figures: report.figures(seen.scene.content),
            report,
        })
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        let width = if self.report.story.is_empty() { 600.0 } else { 914.0 - story::WIDTH };
        let paper = Node {
            min_width: px(width),
            flex_shrink: 0.0,
            padding: UiRect::axes(px(MARGIN), px(18)),
            border: UiRect::top(px(8)),
            border_radius: BorderRadius::all(px(4)),
            ..column(12.0)
        };
        ui.spawn(Node { align_items: AlignItems::Center, ..column(6.0) }).with_children(|ui| {
            let sheets = Node { align_items: AlignItems::Stretch, ..row(6.0) };
            ui.spawn(card(sheets)).with_children(|ui| {
                ui.spawn((paper, BackgroundColor(PAPER), BorderColor::all(YELLOW))).with_children(
                    |ui| {
                        self.heading(ui);
                        ui.spawn((
                            text(&self.report.verdict, 15.0, INK),
                            wrapped(width - 2.0 * MARGIN),
                        ));
                        self.figures(ui);
                        self.crew(ui);
                        self.awards(ui, width - 2.0 * MARGIN);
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
                GridTrack::fr(1.0),
                RepeatedGridTrack::max_content(columns.len() as u16),
            ],
            row_gap: px(4),
            column_gap: px(14),
            ..default()
        };
        let right = TextLayout::justify(Justify::Right);
        ui.spawn(table).with_children(|ui| {
            ui.spawn(text(say("report_crew"), 11.0, FADED));
            for &(label, ..) in &columns {
                ui.spawn((text(say(label), 11.0, FADED), right));
            }
            for ((name, record), colour) in
                self.report.crew.iter().zip(&self.colours).take(MOST_ROWS)
            {
                let name = (bold(name, 14.0, INK), TextLayout::no_wrap());
                ui.spawn((row(7.0), children![medal(Icon::HardHat, 11.0, *colour), name]));
                for (.., count) in &columns {
                    ui.spawn((text(count(record).to_string(), 14.0, INK), right));
                }
            }
        });
    }

    /// Stuck on like labels, each a little askew.
    fn awards(&self, ui: &mut ChildSpawnerCommands, width: f32) {
        let awards = COLUMNS.into_iter().filter_map(|(_, award, count)| {
            let most = self.report.crew.values().map(count).max().filter(|most| *most > 0)?;
            let crew = self.report.crew.iter().zip(&self.colours);
            let mut leaders = crew.filter(|((_, record), _)| count(record) == most);
            let ((name, _), colour) = leaders.next()?;
            leaders.next().is_none().then_some((award, name, *colour))
        });
        ui.spawn(Node { row_gap: px(6), ..flowing(width, 6.0) }).with_children(|ui| {
            for (((title, picture), name, colour), tilt) in awards.zip([-1.5, 1.0, -0.5, 1.5, -1.0])
            {
                let words = children![
                    bold(say(title).in_capitals(), 11.0, YELLOW),
                    (text(name, 12.0, PAPER), TextLayout::no_wrap())
                ];
                ui.spawn((
                    card(row(7.0)).0,
                    BackgroundColor(INK),
                    UiTransform::from_rotation(Rot2::degrees(tilt)),
                    children![medal(picture, 16.0, colour), (column(0.0), words)],
                ));
            }
        });
    }
}

fn medal(picture: Icon, size: f32, colour: Color) -> impl Bundle {
    let disc = Node {
        padding: UiRect::all(px(size / 4.0)),
        border_radius: BorderRadius::MAX,
        flex_shrink: 0.0,
        ..default()
    };
    (disc, BackgroundColor(colour), children![icon(picture, size, INK)])
}
