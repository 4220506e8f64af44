//! Which model goes on which bone, for a teammate or an NPC.

use bevy::prelude::*;
use oddshift_kit::{
    Content,
    content::{Model, NpcKind},
    player::Player,
};

use super::{
    model::{Livery, seat_colour},
    rig::Bone,
    sketch::{Detail, Form, linear},
};

/// When a part is shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Worn {
    Always,
    With(Eyes),
    Snarling,
    /// A mouth that is open this wide, from 1.
    Speaking(u8),
    /// It is about to throw this one of the things that it throws.
    Throwing(u8),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Eyes {
    #[default]
    Open,
    Shut,
    Dazed,
}

/// A thing about to be thrown is drawn at least this long, so that it shows from across a room.
const BRANDISHED: f32 = 0.46;

pub struct Outfit {
    /// Linear.
    colour: Vec3,
    detail: Detail,
    pub parts: Vec<(Form, Bone, Worn)>,
}

impl Outfit {
    pub fn of_player(content: &Content, player: &Player, has_torch: bool, detail: Detail) -> Self {
        let crew = |part: &str| content.models.get(&format!("crew_{part}")).map(|model| &**model);
        let mut outfit = Self::body(seat_colour(player), detail, crew);
        outfit.wear(crew(&format!("hat_{}", u16::from(player.seat) + 1)), Bone::Head, Worn::Always);
        for width in 1..=2 {
            outfit.wear(crew(&format!("mouth_{width}")), Bone::Head, Worn::Speaking(width));
        }
        outfit.wear(crew("torch").filter(|_| has_torch), Bone::Hand(1.0), Worn::Always);
        outfit
    }

    pub fn of_npc(content: &Content, kind: &NpcKind, detail: Detail) -> Self {
        let own = |part: &str| {
            let of_head =
                || content.models.get(&format!("{}_{part}", kind.look.parts.get("head")?.id));
            let crew = || content.models.get(&format!("crew_{part}"));
            kind.look.parts.get(part).or_else(of_head).or_else(crew).map(|model| &**model)
        };
        let mut outfit = Self::body(linear(kind.look.colour), detail, own);
        // Turned in the fist, so that a blade is not seen edge on by whoever it is raised against.
        let turned = Transform::from_rotation(Quat::from_rotation_z(-1.1));
        let held =
            own("holds").map(|model| Form::placed(model, turned, outfit.livery(), outfit.detail));
        outfit.parts.extend(held.map(|form| (form, Bone::Hand(-1.0), Worn::Always)));
        outfit.wear(own("snarl"), Bone::Head, Worn::Snarling);
        for side in [-1.0, 1.0] {
            outfit.wear(own("brow"), Bone::Brow(side), Worn::Always);
        }
        for (index, item) in (0..=u8::MAX).zip(kind.ranged.iter().flat_map(|ranged| &ranged.throws))
        {
            let model = &content.items[usize::from(*item)].model;
            let larger = (BRANDISHED / 2.0 / model.half_size.max_element()).max(1.0);
            let held =
                Transform::from_xyz(0.0, 0.0, -BRANDISHED / 2.0).with_scale(Vec3::splat(larger));
            let form = Form::placed(model, held, default(), outfit.detail);
            outfit.parts.push((form, Bone::Hand(1.0), Worn::Throwing(index)));
        }
        outfit
    }

    fn body<'a>(colour: Vec3, detail: Detail, model: impl Fn(&str) -> Option<&'a Model>) -> Self {
        let mut outfit = Self { colour, detail, parts: Vec::new() };
        // The torso carries the figure's state, so there is one even if content has no model for it.
        outfit.wear(Some(model("torso").unwrap_or(&Model::default())), Bone::Torso, Worn::Always);
        outfit.wear(model("head"), Bone::Head, Worn::Always);
        outfit.wear(model("pupils"), Bone::Pupils, Worn::With(Eyes::Open));
        outfit.wear(model("lids"), Bone::Head, Worn::With(Eyes::Shut));
        outfit.wear(model("dazed"), Bone::Head, Worn::With(Eyes::Dazed));
        for side in [-1.0, 1.0] {
            for (part, bone) in [
                ("arm", Bone::UpperArm(side)),
                ("arm", Bone::Forearm(side)),
                ("glove", Bone::Hand(side)),
                ("leg", Bone::Thigh(side)),
                ("leg", Bone::Shin(side)),
                ("boot", Bone::Foot(side)),
            ] {
                outfit.wear(model(part), bone, Worn::Always);
            }
        }
        outfit
    }

    fn livery(&self) -> Livery<'static> {
        Livery { label: "", crew: Some(self.colour) }
    }

    fn wear(&mut self, model: Option<&Model>, bone: Bone, worn: Worn) {
        let livery = self.livery();
        self.parts.extend(model.map(|model| (Form::of(model, livery, self.detail), bone, worn)));
    }
}
