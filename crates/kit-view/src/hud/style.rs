//! The colours, fonts and small pieces that the HUD and the menus are made of.
//!
//! Sizes are in pixels of a 960 x 540 window, and grow with the window.

use bevy::{asset::uuid_handle, prelude::*, text::LineHeight, window::PrimaryWindow};
pub use lucide_icons::Icon;

pub use super::words::{Words, say};
use super::{Action, Phase};
use crate::Preferences;

pub const INK: Color = Color::srgb_u8(16, 21, 26);
/// What writing sits on, over the picture.
pub const SMOKE: Color = Color::srgba_u8(12, 17, 22, 248);
pub const SLATE: Color = Color::srgb_u8(42, 53, 62);
pub const PAPER: Color = Color::srgb_u8(240, 240, 230);
pub const DIM: Color = Color::srgb_u8(168, 180, 184);
pub const YELLOW: Color = Color::srgb_u8(245, 190, 50);
pub const GREEN: Color = Color::srgb_u8(115, 210, 125);
pub const RED: Color = Color::srgb_u8(255, 112, 95);

const REGULAR: Handle<Font> = uuid_handle!("6d1f0c52-7a43-4b0e-9d57-2c8e41a7b301");
const BOLD: Handle<Font> = uuid_handle!("6d1f0c52-7a43-4b0e-9d57-2c8e41a7b302");
const ICONS: Handle<Font> = uuid_handle!("6d1f0c52-7a43-4b0e-9d57-2c8e41a7b303");
const SLANTED: Handle<Font> = uuid_handle!("6d1f0c52-7a43-4b0e-9d57-2c8e41a7b304");

const SMALLEST_WINDOW: Vec2 = Vec2::new(960.0, 540.0);
/// Writing grows a little slower than the window, so a large one shows more of the picture.
const GROWTH: f32 = 0.75;

/// Writing up to the first size takes all of the player's text size, and from the second, none of it.
const ENLARGED: (f32, f32) = (12.0, 28.0);

/// About the width of a letter of chat, in the largest text.
const WIDE_LETTER: f32 = 9.0;

/// A text's size before the player's is applied.
#[derive(Component, Default)]
struct UsualSize(Option<f32>);

/// A node that is drawn smaller if it would not fit, as a full crew or large text can make it.
#[derive(Component)]
pub struct ShrinksToFit {
    /// The share of the window's width and height that it may take.
    pub room: Vec2,
    /// The point of it that stays put, from -1 to 1 across and down.
    pub toward: Vec2,
}

pub(super) fn plugin(app: &mut App) {
    let mut fonts = app.world_mut().resource_mut::<Assets<Font>>();
    for (handle, bytes) in [
        (REGULAR, dejavu::sans_condensed::regular()),
        (BOLD, dejavu::sans_condensed::bold()),
        (SLANTED, dejavu::serif_condensed::italic()),
        (ICONS, lucide_icons::LUCIDE_FONT_BYTES),
    ] {
        fonts.insert(&handle, Font::from_bytes(bytes.to_vec())).expect("a UUID is always free");
    }
    app.register_required_components::<TextFont, UsualSize>()
        .add_systems(Update, (fit_window, shrink))
        .add_systems(PostUpdate, enlarge.in_set(Phase::Spell));
}

fn fit_window(window: Single<&Window, With<PrimaryWindow>>, mut scale: ResMut<UiScale>) {
    let room = (window.size() / SMALLEST_WINDOW).min_element().max(0.25);
    // Each size needs its glyphs drawn anew, so dragging a window's edge goes in steps.
    let wanted = (room.min(1.0 + (room - 1.0) * GROWTH) * 8.0).floor() / 8.0;
    if scale.0 != wanted {
        scale.0 = wanted;
    }
}

fn shrink(
    window: Single<&Window, With<PrimaryWindow>>,
    mut nodes: Query<(&ComputedNode, &ShrinksToFit, &mut UiTransform)>,
) {
    for (node, fit, mut place) in &mut nodes {
        let room = window.physical_size().as_vec2() * fit.room / node.size().max(Vec2::ONE);
        let scale = room.min_element().min(1.0);
        let shift = fit.toward * (1.0 - scale) * 50.0;
        let shifted = UiTransform::from_xy(percent(shift.x), percent(shift.y));
        place.set_if_neq(UiTransform { scale: Vec2::splat(scale), ..shifted });
    }
}

fn enlarge(preferences: Res<Preferences>, mut texts: Query<(&mut TextFont, &mut UsualSize)>) {
    for (mut font, mut usual) in &mut texts {
        if let FontSize::Px(now) = font.font_size
            && (usual.0.is_none() || preferences.is_changed())
        {
            let usual = *usual.0.get_or_insert(now);
            let share = f32::inverse_lerp(ENLARGED.1, ENLARGED.0, usual).clamp(0.0, 1.0);
            let wanted = (usual * 1f32.lerp(preferences.text_size, share)).round();
            if wanted != now {
                font.font_size = FontSize::Px(wanted);
            }
        }
    }
}

pub fn font(size: f32) -> TextFont {
    TextFont::from_font_size(size).with_font(REGULAR)
}

pub type Writing = (Text, TextFont, TextColor, Words);

pub fn text(words: impl Into<Words>, size: f32, colour: Color) -> Writing {
    writing(words.into(), font(size), colour)
}

pub fn bold(words: impl Into<Words>, size: f32, colour: Color) -> Writing {
    writing(words.into(), font(size).with_font(BOLD), colour)
}

/// For what a player has written.
pub fn slanted(words: impl Into<Words>, size: f32, colour: Color) -> Writing {
    writing(words.into(), font(size).with_font(SLANTED), colour)
}

fn writing(words: Words, font: TextFont, colour: Color) -> Writing {
    (Text::default(), font, TextColor(colour), words)
}

pub fn icon(icon: Icon, size: f32, colour: Color) -> impl Bundle {
    let node = Node { flex_shrink: 0.0, ..default() };
    (
        Text::new(icon.unicode()),
        font(size).with_font(ICONS),
        TextColor(colour),
        LineHeight::RelativeToFont(1.0),
        node,
    )
}

pub fn centred() -> TextLayout {
    TextLayout::justify(Justify::Center)
}

/// For a text that may hold a word longer than its line, such as a path or a ticket.
pub fn breakable() -> TextLayout {
    TextLayout::linebreak(LineBreak::WordOrCharacter)
}

/// Wraps a text at this width. The same limit on its parent would not make the parent taller.
pub fn wrapped(width: f32) -> Node {
    Node { max_width: px(width), ..default() }
}

pub fn row(gap: f32) -> Node {
    Node { align_items: AlignItems::Center, column_gap: px(gap), ..default() }
}

pub fn column(gap: f32) -> Node {
    Node { flex_direction: FlexDirection::Column, row_gap: px(gap), ..default() }
}

/// `node` on a dark backing, which keeps its writing readable over a bright wall.
pub fn card(node: Node) -> (Node, BackgroundColor) {
    let (padding, border_radius) = (UiRect::axes(px(9), px(6)), BorderRadius::all(px(5)));
    (Node { padding, border_radius, ..node }, BackgroundColor(SMOKE))
}

/// A text that wraps at `width`, after an icon. In a plain row its later lines would get no room.
pub fn flagged(picture: impl Bundle, words: Writing, width: f32) -> impl Bundle {
    let corner = Node { position_type: PositionType::Absolute, left: px(0), ..default() };
    let node = Node { padding: UiRect::left(px(28)), ..column(0.0) };
    (node, children![(corner, children![picture]), (words, breakable(), wrapped(width - 28.0))])
}

/// For a name and what they said: on one line if that surely fits in `width`, or else one over the other.
pub fn spoken(by: &str, words: &str, width: f32) -> Node {
    let fits = (by.chars().count() + words.chars().count()) as f32 * WIDE_LETTER < width;
    Node { flex_shrink: 0.0, ..if fits { row(6.0) } else { column(0.0) } }
}

/// A row of at most this width, whose parts go on to a new line if they must. None of them may wrap.
pub fn flowing(width: f32, gap: f32) -> Node {
    Node { flex_wrap: FlexWrap::Wrap, max_width: px(width), ..row(gap) }
}

/// A node over the whole window.
pub fn whole_window() -> Node {
    Node {
        position_type: PositionType::Absolute,
        width: percent(100),
        height: percent(100),
        ..default()
    }
}

pub fn keycap(action: Action) -> impl Bundle {
    cap(Words::Key(action))
}

pub fn cap(name: Words) -> impl Bundle {
    let node = Node {
        min_width: px(17),
        min_height: px(17),
        padding: UiRect::horizontal(px(4)),
        justify_content: JustifyContent::Center,
        border_radius: BorderRadius::all(px(3)),
        flex_shrink: 0.0,
        ..row(0.0)
    };
    (node, BackgroundColor(PAPER), children![(bold(name, 11.0, INK), TextLayout::no_wrap())])
}

/// Some keys, and what they do.
pub fn key_tip<W: Into<Words>>(keys: &[Action], does: W) -> impl Bundle + use<W> {
    let caps: Vec<_> = keys.iter().copied().map(keycap).collect();
    let words = (text(does, 12.0, PAPER), Node { margin: UiRect::left(px(3)), ..default() });
    (row(3.0), Children::spawn((SpawnIter(caps.into_iter()), Spawn(words))))
}

/// A bar filled to `share`.
pub fn bar(width: f32, height: f32, share: f32, colour: Color) -> impl Bundle {
    let border_radius = BorderRadius::all(px(2));
    let fill = Node { width: percent(share * 100.0), border_radius, ..default() };
    let track = Node { width: px(width), height: px(height), border_radius, ..default() };
    (track, BackgroundColor(SLATE), children![(fill, BackgroundColor(colour))])
}
