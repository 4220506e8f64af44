//! Draws teammates and NPCs: follows what each is doing, and puts their parts where the rig says.

use std::{
    collections::{BTreeMap, BTreeSet},
    f32::consts::{PI, TAU},
};

use bevy::prelude::*;
use oddshift_kit::{
    Client, Id, Scene,
    content::Role,
    fight::{Struck, Swung},
    input::Look,
    lease::Holder,
    level::DOOR_HEIGHT,
    movement::HEIGHT,
    npc::{Attack, Npc, NpcState},
    player::Player,
};

use super::{
    Latest, Step, Watching,
    gesture::Gesture,
    items::Grip,
    outfit::{Eyes, Outfit, Worn},
    patterns::scatter,
    piece::{Home, Piece, Pieces},
    rig::{Bone, Stance},
    sketch::Detail,
};
use crate::{Eye, Quality, Talking, threat::Threat};

/// Players walk through each other. One this near the eye is hidden, not seen from within.
const OVERLAP: f32 = 0.45;
/// And so is a head that leans this near.
const SKULL: f32 = 0.32;

/// Seconds from one blink to the next, and how long one lasts.
const BLINK: (f32, f32) = (4.0, 0.12);
/// Seconds that a flinch takes, and a blow from its top to its end.
const FLINCH: f32 = 0.4;
const BLOW: f32 = 0.13;
/// Seconds for which an arm stays where its blow ended.
const FOLLOW_THROUGH: f32 = 0.4;

/// The decibels of a voice that opens a mouth, and that opens it wide.
const MOUTH: [f32; 2] = [-46.0, -24.0];
/// By how many it seems to waver, so that a steady voice still moves the mouth.
const WAVER: f32 = 9.0;

pub fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (muster.in_set(Step::Cast), (follow, pose).chain().in_set(Step::Place)),
    );
}

/// Kept on the torso.
#[derive(Component, Clone, Copy, Default)]
pub struct Figure {
    pub feet: Vec3,
    /// The way that the body faces, which trails the look. None until it is first placed.
    yaw: Option<f32>,
    /// It shrinks to nothing when an NPC leaves.
    pub scale: f32,
    pub struck: Latest,
    swung: Latest,
    throwing: Option<u8>,
    /// How wide the mouth is open.
    mouth: u8,
    stance: Stance,
}

#[derive(Component, Clone, Copy)]
struct Limb {
    bone: Bone,
    worn: Worn,
}

fn muster(
    watching: Watching,
    drawn: Query<(Entity, &Piece, Option<&Figure>), With<Limb>>,
    quality: Res<Quality>,
    mut pieces: Pieces,
) {
    let Some((_, scene, me)) = watching.view() else { return };
    // Faces are seen from close by, where eyes would show their corners.
    let detail = if *quality == Quality::High { Detail::InHand } else { Detail::Near };
    let players = scene.players().map(|(id, _)| id).filter(|id| *id != me);
    let present: BTreeSet<_> = players.chain(scene.npcs().map(|(id, _)| id)).collect();
    let scales: BTreeMap<_, _> =
        drawn.iter().filter_map(|(_, piece, figure)| Some((piece.of?, figure?.scale))).collect();
    let is_gone = |id| !present.contains(&id) && scales.get(&id).is_none_or(|scale| *scale < 0.1);
    for (entity, ..) in drawn.iter().filter(|(_, piece, _)| piece.of.is_none_or(is_gone)) {
        pieces.commands.entity(entity).despawn();
    }
    // NPCs of one kind that arrive together share their meshes.
    let mut moulds = BTreeMap::<_, Vec<_>>::new();
    for &id in present.iter().filter(|id| !scales.contains_key(id)) {
        let kind = scene.npc_kind(id);
        let limbs = moulds.entry(kind.map(|kind| &kind.id).ok_or(id)).or_insert_with(|| {
            let outfit = match scene.get::<Player>(id) {
                Some(player) => {
                    Some(Outfit::of_player(scene.content, player, scene.level.torches, detail))
                }
                None => kind.map(|kind| Outfit::of_npc(scene.content, kind, detail)),
            };
            let parts = outfit.into_iter().flat_map(|outfit| outfit.parts);
            parts.map(|(form, bone, worn)| (pieces.mould(&form), bone, worn)).collect()
        });
        for &(ref mould, bone, worn) in &*limbs {
            let mut piece = pieces.cast(mould, Home::Roaming, Some(id));
            piece.insert(Limb { bone, worn });
            piece.insert_if(Figure::default(), || bone == Bone::Torso);
            piece.insert_if(Grip(id), || bone == Bone::Hand(-1.0));
        }
    }
}

/// The middle of the thing or the teammate that a player is working on.
fn work_of(scene: &Scene, player: Id) -> Option<Vec3> {
    let mut targets = scene.things().map(|(id, _)| id).chain(scene.players().map(|(id, _)| id));
    scene.position(targets.find(|id| scene.lease(*id).locked_by() == Some(Holder::Player(player)))?)
}

/// What a figure is easing toward, beyond how it walks.
#[derive(Default)]
struct Intent {
    gaze: Vec2,
    work: Option<Vec3>,
    crouches: bool,
    carries: bool,

    is_angry: bool,
    /// A gesture, and the seconds since its blow fell, which are negative until it does.
    gesture: Option<(Gesture, f32)>,
}

impl Figure {
    fn root(&self) -> Transform {
        Transform::from_translation(self.feet)
            .with_rotation(Quat::from_rotation_y(self.yaw.unwrap_or(0.0) + PI))
            .with_scale(Vec3::splat(self.scale.max(0.01)))
    }

    /// Where one of its bones is in the level.
    pub fn place(&self, bone: Bone) -> Transform {
        self.root() * self.stance.place(bone)
    }

    /// Puts it where it stands, and gives its look from the way that its body faces.
    fn stand(&mut self, watching: &Watching, client: &Client, scene: &Scene, id: Id) -> Vec2 {
        let (body, standing) = (scene.body(id), scene.is_standing(id));
        let drawn = client.drawn_at(id, watching.share());
        let mut look = drawn.map_or(body.look, |at| Look::along(*at.forward()));
        let committed = Threat::of(scene, id, watching.share()).and_then(|threat| threat.yaw);
        look.yaw = committed.unwrap_or(look.yaw);
        self.feet = drawn.map_or(body.feet, |at| at.translation);
        self.scale = scene.npc_kind(id).map_or(1.0, |kind| kind.look.scale);
        if self.yaw.is_none() {
            self.stance.down = f32::from(!standing);
        }
        let yaw = self.yaw.get_or_insert(look.yaw);
        let mut behind = (look.yaw - *yaw + PI).rem_euclid(TAU) - PI;
        if standing {
            watching.ease(&mut behind, 0.0, if committed.is_some() { 16.0 } else { 6.0 });
            *yaw = look.yaw - behind;
        }
        vec2(behind, look.pitch)
    }

    fn as_player(&mut self, watching: &Watching, scene: &Scene, id: Id, gaze: Vec2) -> Intent {
        let swung = self.swung.follow(watching, scene, scene.get::<Swung>(id).and_then(|it| it.0));
        let work = work_of(scene, id);
        self.stance.torch = f32::from(scene.level.torches);
        Intent {
            gaze,
            work,
            crouches: scene.body(id).crouched || work.is_some_and(|work| work.y < 0.6),
            carries: scene.hand(id).is_some(),

            gesture: Some((Gesture::Chop, swung - BLOW / 2.0)),
            ..default()
        }
    }

    fn as_npc(&mut self, watching: &Watching, scene: &Scene, id: Id, npc: &Npc) -> Intent {
        let Some(kind) = scene.npc_kind(id) else { return default() };
        let seconds = watching.seconds() + 9.0 * scatter(id.0, 0);
        let threat = Threat::of(scene, id, watching.share());
        let gaze = match npc.state {
            NpcState::Attacking { target, .. } => {
                let way = scene.body(target).eye() - self.place(Bone::Head).translation;
                let look = Look::along(Quat::from_rotation_y(-self.yaw.unwrap_or(0.0)) * way);
                vec2((look.yaw + PI).rem_euclid(TAU) - PI, look.pitch)
            }
            // It dwells on each side before it looks to the other.
            NpcState::Idle { .. } => Vec2::X * (2.5 * (seconds * 1.3).sin()).clamp(-1.1, 1.1),
            NpcState::Walking => Vec2::X * 0.35 * (seconds * 0.9).sin(),
        };
        let gesture = threat.map(|threat| (Gesture::of(threat.attack), threat.since_blow));
        self.throwing =
            threat.filter(Threat::is_winding_up).and_then(|threat| match threat.attack {
                Attack::Ranged(item) => Some(item),
                _ => None,
            });
        self.stance.stoop = f32::from(kind.role == Role::Murderer);
        let mut doors = scene.level.doors.iter();
        Intent {
            gaze,
            crouches: HEIGHT * self.scale > DOOR_HEIGHT
                && doors.any(|door| door.at.distance(self.feet.xz()) < 1.2),
            carries: kind.look.parts.contains_key("holds"),
            is_angry: npc.state.target().is_some(),
            gesture: gesture.or(scene.is_resting(id).then_some((Gesture::Rest, 0.0))),
            ..default()
        }
    }

    fn act(&mut self, watching: &Watching, scene: &Scene, id: Id, intent: Intent) {
        let (body, standing) = (scene.body(id), scene.is_standing(id));
        let to_own = self.root().compute_affine().inverse();
        let velocity = to_own.transform_vector3(body.velocity).xz().clamp_length_max(6.0);
        let seconds = watching.seconds() + 9.0 * scatter(id.0, 0);
        let blow = scene.get::<Struck>(id).and_then(|struck| struck.0);
        let struck = self.struck.follow(watching, scene, blow.map(|blow| blow.tick));
        let gesture = intent.gesture.filter(|(_, since)| standing && *since < FOLLOW_THROUGH);

        let stance = &mut self.stance;
        if let Some(work) = intent.work {
            stance.target =
                to_own.transform_point3(work) + Vec2::from_angle(seconds * 7.0).extend(0.0) * 0.08;
        }
        if let Some((gesture, since)) = gesture {
            (stance.gesture, stance.through) = (gesture, (since / BLOW + 0.3).clamp(0.0, 1.0));
        }
        stance.gaze = intent.gaze.clamp(Vec2::splat(-1.2), Vec2::splat(1.2));
        stance.breath = (seconds * 2.0).sin();
        stance.flinch = (1.0 - struck / FLINCH).max(0.0);
        stance.walk(watching.time.delta_secs());
        for (value, wanted, rate) in [
            (&mut stance.velocity.x, velocity.x, 10.0),
            (&mut stance.velocity.y, velocity.y, 10.0),
            (&mut stance.head.x, stance.gaze.x * 0.6, 12.0),
            (&mut stance.head.y, stance.gaze.y * 0.6, 12.0),
            (&mut stance.crouch, f32::from(standing && intent.crouches), 10.0),
            (&mut stance.down, f32::from(!standing), 6.0),
            (&mut stance.airborne, f32::from(body.velocity.y.abs() > 0.5), 9.0),
            (&mut stance.carrying, f32::from(standing && intent.carries), 10.0),
            (&mut stance.reaching, f32::from(intent.work.is_some()), 12.0),
            (&mut stance.anger, f32::from(standing && intent.is_angry), 10.0),
            (&mut stance.gesturing, f32::from(gesture.is_some()), 14.0),
        ] {
            watching.ease(value, wanted, rate);
        }
    }

    fn wears(&self, worn: Worn, since_blink: f32) -> bool {
        let Stance { down, flinch, anger, gesturing, .. } = self.stance;
        let eyes = match since_blink {
            _ if down > 0.5 => Eyes::Dazed,
            _ if flinch > 0.4 => Eyes::Shut,
            since if since < BLINK.1 && anger < 0.5 => Eyes::Shut,
            _ => Eyes::Open,
        };
        match worn {
            Worn::Always => true,
            Worn::With(own) => own == eyes,
            Worn::Snarling => anger * gesturing > 0.5 || flinch > 0.2,
            Worn::Speaking(width) => self.mouth == width,
            Worn::Throwing(item) => self.throwing == Some(item),
        }
    }
}

fn follow(
    watching: Watching,
    talking: Option<Res<Talking>>,
    mut figures: Query<(&Piece, &mut Figure)>,
) {
    let Some((client, scene, _)) = watching.view() else { return };
    for (piece, mut figure) in &mut figures {
        let Some(id) = piece.of else { continue };
        let npc = scene.get::<Npc>(id);
        if npc.is_none() && scene.get::<Player>(id).is_none() {
            watching.ease(&mut figure.scale, 0.0, 12.0);
            continue;
        }
        let gaze = figure.stand(&watching, client, &scene, id);
        let intent = match npc {
            Some(npc) => figure.as_npc(&watching, &scene, id, npc),
            None => figure.as_player(&watching, &scene, id, gaze),
        };
        figure.act(&watching, &scene, id, intent);
        let voice = talking.as_ref().and_then(|talking| talking.voices.get(&id));
        let level =
            voice.map_or(f32::MIN, |level| level + WAVER * (watching.seconds() * 23.0).sin());
        figure.mouth = MOUTH.iter().filter(|opens| level > **opens).count() as u8;
    }
}

fn pose(
    watching: Watching,
    eye: Single<&Transform, (With<Eye>, Without<Limb>)>,
    mut limbs: Query<(&Limb, &mut Piece, &mut Transform, Option<&Figure>)>,
) {
    let figures: BTreeMap<_, _> =
        limbs.iter().filter_map(|(_, piece, _, figure)| Some((piece.of?, *figure?))).collect();
    for (limb, mut piece, mut at, _) in &mut limbs {
        let Some((id, figure)) = piece.of.and_then(|id| figures.get_key_value(&id)) else {
            continue;
        };
        let since_blink = (watching.seconds() + BLINK.0 * scatter(id.0, 1)) % BLINK.0;
        let is_head = matches!(limb.bone, Bone::Head | Bone::Pupils | Bone::Brow(_));
        let in_the_way = figure.stance.down < 0.5
            && figure.feet.xz().distance(eye.translation.xz()) < OVERLAP
            || is_head
                && figure.place(Bone::Head).translation.distance(eye.translation)
                    < SKULL * figure.scale;
        piece.shown = !in_the_way && figure.wears(limb.worn, since_blink);
        piece.flash = figure.stance.flinch.powi(2);
        *at = figure.place(limb.bone);
    }
}
