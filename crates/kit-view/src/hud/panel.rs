//! A panel is a plain value read from the game. It is drawn again only when that value changes.

use bevy::{ecs::system::SystemParam, prelude::*, window::PrimaryWindow};
use oddshift_kit::{
    Client, Id, Scene,
    clock::{Tick, seconds},
    player::Player,
    report::Report,
};

use super::{
    Bulletins, MenuTip, captions::Arrival, guide::Guide, lessons::Tried, quotes::ReadOut,
    report::Dismissed, style::PAPER,
};
use crate::{
    Preferences, SEAT_COLOURS, Talking,
    input::{Bindings, Device, Handling, Legends},
    photo::{Photography, gallery::Gallery},
    sound::Earshot,
};

pub trait Panel: PartialEq + Sized + Send + Sync + 'static {
    /// None while it has nothing to show.
    fn read(seen: &Seen) -> Option<Self>;

    fn draw(&self, ui: &mut ChildSpawnerCommands);
}

/// All that the HUD may know.
pub struct Seen<'a> {
    pub client: &'a Client,
    pub scene: Scene<'a>,
    pub me: Id,
    pub guide: &'a Guide,
    pub tried: &'a Tried,
    pub menu_tip: Option<&'static str>,
    pub bulletins: &'a Bulletins,
    pub earshot: &'a Earshot,
    pub talking: &'a Talking,
    pub read_out: &'a ReadOut,
    pub preferences: &'a Preferences,
    pub handling: &'a Handling,
    pub bindings: &'a Bindings,
    /// The one last used.
    pub device: Device,
    pub photography: &'a Photography,
    pub gallery: &'a Gallery,
    /// The window's width over its height.
    pub shape: f32,
    /// Seconds since this player came to this stage.
    pub since_arrival: f32,
    /// The closing report, until it is put away.
    pub report: Option<&'a Report>,
}

#[derive(SystemParam)]
pub struct Sources<'w, 's> {
    window: Single<'w, 's, &'static Window, With<PrimaryWindow>>,
    client: Option<Res<'w, Client>>,
    guide: Res<'w, Guide>,
    tried: Res<'w, Tried>,
    menu_tip: Res<'w, MenuTip>,
    bulletins: Res<'w, Bulletins>,
    earshot: Res<'w, Earshot>,
    talking: Res<'w, Talking>,
    read_out: Res<'w, ReadOut>,
    pub preferences: Res<'w, Preferences>,
    handling: Res<'w, Handling>,
    bindings: Res<'w, Bindings>,
    legends: Res<'w, Legends>,
    photography: Res<'w, Photography>,
    gallery: Res<'w, Gallery>,
    arrival: Res<'w, Arrival>,
    dismissed: Res<'w, Dismissed>,
}

impl Sources<'_, '_> {
    pub fn seen(&self) -> Option<Seen<'_>> {
        let client = self.client.as_deref()?;
        let (scene, me) = client.view()?;
        Some(Seen {
            client,
            scene,
            me,
            guide: &self.guide,
            tried: &self.tried,
            menu_tip: self.menu_tip.0,
            bulletins: &self.bulletins,
            earshot: &self.earshot,
            talking: &self.talking,
            read_out: &self.read_out,
            preferences: &self.preferences,
            handling: &self.handling,
            bindings: &self.bindings,
            device: self.legends.device,
            photography: &self.photography,
            gallery: &self.gallery,
            shape: self.window.width() / self.window.height().max(1.0),
            since_arrival: seconds(scene.now.saturating_sub(self.arrival.0?.1)),
            report: scene
                .get(scene.stage_id)
                .filter(|report| self.dismissed.0.as_ref() != Some(report)),
        })
    }
}

impl Seen<'_> {
    pub fn seconds_since(&self, tick: Tick) -> f32 {
        seconds(self.scene.now.saturating_sub(tick))
    }

    /// Rounded up, as a countdown shows them.
    pub fn seconds_until(&self, tick: Tick) -> u32 {
        seconds(tick.saturating_sub(self.scene.now)).ceil() as u32
    }

    pub fn colour_of(&self, player: Id) -> Color {
        self.scene.get(player).map_or(PAPER, seat_colour)
    }

    /// The thing that the player is working, or the teammate whom they are reviving.
    pub fn in_use(&self) -> Option<Id> {
        let Self { scene, me, .. } = *self;
        let mut usable = scene.things().map(|(id, _)| id).chain(scene.players().map(|(id, _)| id));
        usable.find(|id| scene.lease(*id).user() == Some(me))
    }

    /// What the player is using, or else aiming at.
    pub fn target(&self) -> Option<Id> {
        self.in_use().or_else(|| self.scene.aimed_at(self.me, self.client.controls.look))
    }
}

pub fn seat_colour(player: &Player) -> Color {
    SEAT_COLOURS.get(usize::from(player.seat)).copied().unwrap_or(PAPER)
}

/// Where a panel stands, and what it last showed.
#[derive(Component)]
pub struct Slot<P: Panel>(Option<P>);

pub fn slot<P: Panel>() -> impl Bundle {
    (Slot::<P>(None), Node { display: Display::None, flex_shrink: 0.0, ..default() })
}

pub fn refresh<P: Panel>(
    sources: Sources,
    slot: Single<(Entity, &mut Slot<P>, &mut Node)>,
    mut commands: Commands,
) {
    let (entity, mut slot, mut node) = slot.into_inner();
    let panel = sources.seen().and_then(|seen| P::read(&seen));
    if panel == slot.0 {
        return;
    }
    node.display = if panel.is_some() { Display::Flex } else { Display::None };
    commands.entity(entity).despawn_children().with_children(|ui| {
        panel.iter().for_each(|panel| panel.draw(ui));
    });
    slot.0 = panel;
}
