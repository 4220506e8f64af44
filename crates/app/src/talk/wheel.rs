//! The wheel of calls: hold its key, lean the mouse or the stick toward one, and let go.

use std::f32::consts::TAU;

use bevy::prelude::*;
use oddshift_kit::{
    Client,
    call::{Call, Cry},
};
use oddshift_kit_view::{
    hud::style::*,
    input::{Action, Actions, Claim, TakesPointer},
};

/// Clockwise from the top. The one with no cry reads out what is aimed at.
const SPOKES: [(Option<Cry>, Icon); 8] = [
    (None, Icon::ScanText),
    (Some(Cry::Come), Icon::MapPin),
    (Some(Cry::Yes), Icon::ThumbsUp),
    (Some(Cry::CarryOn), Icon::Play),
    (Some(Cry::Help), Icon::LifeBuoy),
    (Some(Cry::Wait), Icon::Hand),
    (Some(Cry::No), Icon::ThumbsDown),
    (Some(Cry::Run), Icon::Footprints),
];
/// Counts of the mouse from the hub to the rim.
const MOUSE_REACH: f32 = 90.0;
/// A lean of less than this picks nothing.
const HUB: f32 = 0.4;
const RADIUS: f32 = 125.0;
const SPOKE: Vec2 = vec2(84.0, 54.0);

/// It holds the lean, with `y` upward and 1 at the rim.
#[derive(Component, Default)]
#[require(TakesPointer)]
struct Wheel(Vec2);

#[derive(Component)]
struct Spoke(usize);

#[derive(Component)]
struct Needle;

pub fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, work.in_set(Claim)).add_systems(Update, (open, paint).chain());
}

impl Wheel {
    /// A stick that springs back leaves its choice, so that it and the key need not be let go in order.
    fn lean(&mut self, mouse: Vec2, stick: Vec2) {
        let by_mouse = self.0 + mouse * vec2(1.0, -1.0) / MOUSE_REACH;
        self.0 = if stick.length() > HUB { stick } else { by_mouse }.clamp_length_max(1.0);
    }

    fn chosen(&self) -> Option<usize> {
        let turns = self.0.x.atan2(self.0.y) / TAU;
        let spoke = (turns * SPOKES.len() as f32).round().rem_euclid(SPOKES.len() as f32);
        (self.0.length() > HUB).then_some(spoke as usize)
    }
}

fn call(client: &Client, cry: Option<Cry>) -> Option<Call> {
    let (scene, me) = client.view()?;
    let screen = client.held_reading().map(|(screen, _)| Call::Describe(screen));
    cry.map(Call::Cry).or(screen).or_else(|| Some(scene.read_out(me, client.controls.look)))
}

fn work(
    wheel: Single<(Entity, &mut Wheel)>,
    mut actions: ResMut<Actions>,
    client: Option<ResMut<Client>>,
    mut commands: Commands,
) {
    let (entity, mut wheel) = wheel.into_inner();
    wheel.lean(actions.pointer, actions.stick());
    let is_called_off = !actions.in_game || actions.is_keyboard_taken || actions.take(Action::Menu);
    if is_called_off || !actions.is_down(Action::Wheel) {
        commands.entity(entity).despawn();
        if let Some((mut client, spoke)) = client.zip(wheel.chosen()).filter(|_| !is_called_off)
            && let Some(call) = call(&client, SPOKES[spoke].0)
        {
            client.call(call);
        }
    }
}

/// A node of this size, so far from the middle of its parent, with `y` upward.
fn at(offset: Vec2, size: Vec2) -> Node {
    Node {
        position_type: PositionType::Absolute,
        left: px(offset.x - size.x / 2.0),
        top: px(-offset.y - size.y / 2.0),
        width: px(size.x),
        height: px(size.y),
        align_items: AlignItems::Center,
        justify_content: JustifyContent::Center,
        border_radius: BorderRadius::all(px(10)),
        ..column(3.0)
    }
}

fn open(actions: Res<Actions>, wheels: Query<(), With<Wheel>>, mut commands: Commands) {
    if !actions.just_pressed(Action::Wheel) || !wheels.is_empty() {
        return;
    }
    let middle = Node {
        position_type: PositionType::Absolute,
        left: percent(50),
        top: percent(50),
        ..default()
    };
    commands.spawn((Wheel::default(), middle, GlobalZIndex(1))).with_children(|ui| {
        let disc = |across| Node {
            border_radius: BorderRadius::MAX,
            ..at(Vec2::ZERO, Vec2::splat(across))
        };
        ui.spawn((disc(2.0 * RADIUS + 110.0), BackgroundColor(INK.with_alpha(0.6))));
        for (index, (cry, picture)) in SPOKES.into_iter().enumerate() {
            let way = Vec2::from_angle(index as f32 * TAU / SPOKES.len() as f32).yx();
            let words = bold(say(cry.map_or("wheel_read_out", Cry::key)), 12.0, PAPER);
            let parts = children![icon(picture, 20.0, PAPER), (words, centred())];
            ui.spawn((Spoke(index), at(way * RADIUS, SPOKE), parts));
        }
        ui.spawn((Needle, disc(12.0), BackgroundColor(YELLOW)));
    });
}

fn paint(
    wheel: Single<&Wheel>,
    mut needle: Single<&mut UiTransform, With<Needle>>,
    mut spokes: Query<(&Spoke, &Children, &mut BackgroundColor)>,
    mut labels: Query<&mut TextColor>,
) {
    let tip = wheel.0 * (RADIUS - SPOKE.x * 0.7);
    needle.set_if_neq(UiTransform::from_xy(px(tip.x), px(-tip.y)));
    for (Spoke(index), children, mut background) in &mut spokes {
        let (fill, ink) =
            if wheel.chosen() == Some(*index) { (YELLOW, INK) } else { (SMOKE, PAPER) };
        if background.set_if_neq(BackgroundColor(fill)) {
            let mut labels = labels.iter_many_mut(children);
            while let Some(mut label) = labels.fetch_next() {
                label.0 = ink;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cry(wheel: &Wheel) -> Option<Option<Cry>> {
        wheel.chosen().map(|spoke| SPOKES[spoke].0)
    }

    #[test]
    fn the_mouse_picks_by_its_way_and_takes_it_back_at_the_hub() {
        let mut wheel = Wheel::default();
        wheel.lean(vec2(-900.0, 0.0), Vec2::ZERO);
        assert_eq!(cry(&wheel), Some(Some(Cry::No)));
        wheel.lean(vec2(MOUSE_REACH, 0.0), Vec2::ZERO);
        assert_eq!(cry(&wheel), None);
        wheel.lean(vec2(-3.0, -60.0), Vec2::ZERO);
        assert_eq!(cry(&wheel), Some(None));
    }

    #[test]
    fn a_stick_that_springs_back_keeps_its_choice() {
        let mut wheel = Wheel::default();
        for stick in [Vec2::NEG_Y, Vec2::NEG_Y * 0.3, Vec2::Y * 0.2, Vec2::ZERO] {
            wheel.lean(Vec2::ZERO, stick);
            assert_eq!(cry(&wheel), Some(Some(Cry::Help)));
        }
    }
}
