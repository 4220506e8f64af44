//! What is written over the picture, and where each part of it stands.

mod aim;
mod belt;
mod bulletins;
mod captions;
mod chat;
mod console;
mod crew;
mod fight;
mod grain;
mod guide;
mod lessons;
mod markers;
mod objectives;
mod panel;
mod photos;
mod quotes;
mod report;
mod story;
pub mod style;
mod tips;
mod vitals;
mod words;

use bevy::{
    camera::visibility::VisibilitySystems, prelude::*, text::detect_text_needs_rerender,
    ui::UiSystems,
};
use oddshift_kit::Client;

pub use self::{
    bulletins::{Bulletin, Bulletins},
    chat::{CHAT_WIDTH, ChatDock},
    crew::{Member, ready_mark},
    tips::MenuTip,
    words::Speller,
};
use self::{
    panel::{refresh, slot},
    style::{ShrinksToFit, column, whole_window},
};
pub use crate::input::Action;

/// Whether a menu lies over the game. The HUD hides under one.
#[derive(Resource, Default, PartialEq)]
pub struct Covered(pub bool);

/// The share of the window's width that the panels down one side may take.
const SIDE: f32 = 0.285;

#[derive(Component)]
struct Hud;

/// The HUD notes what it must remember, draws, and then looks up the words that it has drawn.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
enum Phase {
    Note,
    Draw,
    Spell,
}

pub(crate) fn plugin(app: &mut App) {
    let panels = (
        refresh::<objectives::Objectives>,
        refresh::<crew::Crew>,
        refresh::<lessons::Lessons>,
        refresh::<Bulletins>,
        refresh::<captions::Noises>,
        refresh::<captions::Briefing>,
        refresh::<captions::Announcement>,
        refresh::<captions::Alarm>,
        refresh::<captions::Captions>,
        refresh::<quotes::Quotes>,
        refresh::<aim::Prompt>,
        refresh::<console::Console>,
        refresh::<vitals::Downed>,
        refresh::<vitals::Harm>,
        refresh::<vitals::Sprint>,
        refresh::<belt::Belt>,
        tips::refresh,
        refresh::<report::Closing>,
    );
    let fighting = (
        refresh::<fight::Boss>,
        refresh::<fight::Hit>,
        refresh::<fight::Hurt>,
        refresh::<fight::Hidden>,
    );
    let talking = (refresh::<chat::Chat>, refresh::<chat::Voices>);
    // A node spawned after any of these would be missing for a frame, or be laid out twice.
    let phases = ((Phase::Note, Phase::Draw, Phase::Spell).chain())
        .before(detect_text_needs_rerender)
        .before(UiSystems::Prepare)
        .before(UiSystems::Stack)
        .before(VisibilitySystems::VisibilityPropagate);
    app.init_resource::<Covered>()
        .init_resource::<crate::Talking>()
        .init_resource::<MenuTip>()
        .init_resource::<Bulletins>()
        .add_plugins((
            style::plugin,
            guide::plugin,
            lessons::plugin,
            captions::plugin,
            photos::plugin,
            quotes::plugin,
            report::plugin,
        ))
        .configure_sets(PostUpdate, phases)
        .add_systems(Startup, lay_out)
        .add_systems(Update, tips::give_way)
        .add_systems(PostUpdate, words::write.in_set(Phase::Spell))
        .add_systems(
            PostUpdate,
            (hide, panels, fighting, talking, aim::fill_ring, markers::place, grain::scatter)
                .in_set(Phase::Draw),
        );
}

fn lay_out(mut commands: Commands) {
    let edge = px(12);
    let floating =
        |align_items| Node { position_type: PositionType::Absolute, align_items, ..column(5.0) };
    let start = || floating(AlignItems::Start);
    let end = || floating(AlignItems::End);
    let middle = || Node { width: percent(100), ..floating(AlignItems::Center) };
    let within = |across, down, toward| ShrinksToFit { room: vec2(across, down), toward };
    // The bottom right is left to the hand.
    let parts = children![
        (whole_window(), grain::Grain),
        (
            Node { left: edge, top: edge, ..start() },
            within(SIDE, 0.68, Vec2::NEG_ONE),
            children![
                (slot::<objectives::Objectives>(), tips::Outranks),
                (slot::<quotes::Quotes>(), tips::Outranks)
            ]
        ),
        (
            Node { right: edge, top: edge, ..end() },
            within(SIDE, 0.86, vec2(1.0, -1.0)),
            children![slot::<crew::Crew>(), slot::<lessons::Lessons>()]
        ),
        (whole_window(), markers::Markers),
        (
            Node { top: edge, ..middle() },
            within(1.0, 0.46, Vec2::NEG_Y),
            children![
                slot::<fight::Boss>(),
                slot::<Bulletins>(),
                slot::<captions::Briefing>(),
                slot::<captions::Announcement>(),
                slot::<captions::Alarm>()
            ],
        ),
        aim::crosshair(),
        (
            Node {
                position_type: PositionType::Absolute,
                left: percent(50),
                top: percent(50),
                ..default()
            },
            children![slot::<fight::Hit>(), slot::<fight::Hurt>()]
        ),
        (
            Node { top: percent(50), margin: UiRect::top(px(34)), ..middle() },
            children![
                slot::<aim::Prompt>(),
                slot::<photos::Hints>(),
                slot::<console::Console>(),
                slot::<vitals::Downed>()
            ],
        ),
        (
            Node { left: edge, bottom: edge, ..start() },
            children![
                chat::place(),
                slot::<vitals::Sprint>(),
                tips::place(),
                slot::<vitals::Harm>()
            ],
        ),
        photos::close_look(),
        (
            Node { bottom: edge, ..middle() },
            children![
                slot::<fight::Hidden>(),
                (slot::<captions::Noises>(), tips::Outranks),
                (slot::<captions::Captions>(), tips::Outranks),
                (slot::<belt::Belt>(), tips::Outranks, within(0.48, 1.0, Vec2::Y))
            ],
        ),
        (
            Node { height: percent(100), justify_content: JustifyContent::Center, ..middle() },
            children![(slot::<report::Closing>(), within(0.98, 0.98, Vec2::ZERO))],
        ),
    ];
    commands.spawn((Hud, whole_window(), Visibility::Hidden, parts));
}

fn hide(
    client: Option<Res<Client>>,
    covered: Res<Covered>,
    mut hud: Single<&mut Visibility, With<Hud>>,
) {
    let shown = !covered.0 && client.is_some_and(|client| client.view().is_some());
    hud.set_if_neq(if shown { Visibility::Inherited } else { Visibility::Hidden });
}
