//! The kinds of NPC, and the weapons that are used on them.
//!
//! Lengths are metres, times are seconds and angles are degrees.

use std::{collections::BTreeMap, sync::Arc};

use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Content, Defined, Difficulty, Model, Notes, Positive, Scaled, defs::Text, values::positive,
};

/// An `[npc.ID]` table, with the usual values filled in.
#[derive(Debug)]
pub struct NpcKind {
    /// Its key in content, which a post's `is` names.
    pub id: String,
    /// What players read.
    pub name: String,
    /// Decides which attacks it draws from.
    pub role: Role,
    /// The models that a view dresses it in. Its size also decides how far blows knock it back.
    pub look: Figure,
    /// None if it cannot be harmed.
    pub health: Option<Scaled>,
    /// For each player beyond the first.
    pub health_per_player: f32,
    /// In m/s, on patrol.
    pub walk_speed: f32,
    /// In m/s, in an attack.
    pub chase_speed: f32,
    /// From 0 to 1: that it pauses on reaching a point of its patrol.
    pub idle_chance: f32,
    /// The longest that it idles.
    pub idle_seconds: f32,
    /// Seconds between its looks for a player, while one is in its room or the next.
    pub check_every: f32,
    /// How far a check reaches: along a path, or, with `senses`, in a line of sight.
    pub notice_range: f32,
    /// So many failed checks in a row end an attack.
    pub patience: u16,
    /// Only those that a bare hand opens. Otherwise a shut door is a wall to it.
    pub opens_doors: bool,
    /// Its blow at close range, which every role has.
    pub melee: Melee,
    /// For how long a boss backs off after a melee.
    pub retreat: f32,
    /// A boss's throw, with each item an index into [`Content::items`].
    pub ranged: Option<Ranged<u16>>,
    /// The share of damage that each of these keeps off the NPC that it guards.
    pub shields: f32,
    /// With none it is deaf, and finds players by the length of the path to them.
    pub senses: Option<Senses>,
    /// With none it chases for as long as its checks find someone.
    pub pacing: Option<Pacing>,
    /// A meter, and the share by which each point of it quickens this NPC.
    pub faster: Option<(String, f32)>,
}

/// How an NPC fights.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// Goes straight in, blow after blow.
    Minion,
    /// Draws between a throw and a blow with a retreat.
    Boss,
    /// Fights as a minion does, and has a name of its own in the log.
    Murderer,
}

/// What a view builds an NPC from. Where it has no part of its own, it has the crew's.
#[derive(Debug)]
pub struct Figure {
    /// By torso, head, arm, leg, boot, glove and holds.
    pub parts: BTreeMap<&'static str, Arc<Model>>,
    /// sRGB, for what has the colour `crew`.
    pub colour: [u8; 3],
    /// 1 is the size of a player.
    pub scale: f32,
}

/// A blow, which is aimed once, as its wind-up begins.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Melee {
    /// From its middle to the player's. Usually 1.7
    pub range: Positive,
    /// Its whole width. Usually 70
    pub arc: Positive,
    /// Usually 0.8
    pub wind_up: Positive,
    /// Usually 0.8
    pub recover: Positive,
    /// Usually 10
    pub damage: Scaled,
    /// In m/s. Usually 3
    pub knock_back: f32,
}

/// A throw of real items, which players can throw back.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Ranged<Item> {
    /// Kinds of item
    pub throws: Vec<Item>,
    /// Usually 9
    #[serde(default = "positive::<9>")]
    pub range: Positive,
    /// Usually 11
    #[serde(default = "positive::<11>")]
    pub speed: Positive,
    /// Usually 1
    #[serde(default = "positive::<1>")]
    pub wind_up: Positive,
    /// Usually 1
    #[serde(default = "positive::<1>")]
    pub recover: Positive,
    /// Of a hit
    pub damage: Scaled,
    /// In m/s. Usually 0
    #[serde(default)]
    pub knock_back: f32,
}

/// Sight. Hearing goes by how far each noise carries.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Senses {
    /// The whole width of what it sees. Usually 130
    #[serde(default = "positive::<130>")]
    pub field: Positive,
    /// How far it sees a player who crouches. Usually 5
    #[serde(default = "positive::<5>")]
    pub crouched: Positive,
}

/// The pace of a hunt.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Pacing {
    /// After this long with no chase, it makes for where a player is.
    pub calm: Positive,
    /// It gives up a chase after this long.
    pub terror: Positive,
    /// After giving up, or a catch, it withdraws and notices nobody for this long.
    pub respite: Positive,
}

/// A weapon.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Weapon {
    /// The damage of a swing. Usually 4
    pub swing: f32,
    /// The damage of a throw. Usually 4
    pub throw: f32,
    /// Usually 1.7
    pub reach: Positive,
    /// From one swing to the next. Usually 0.5
    pub seconds: Positive,
    /// In m/s. Usually 2
    pub knock_back: f32,
}

/// A kind of NPC.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct NpcDef {
    /// What players read
    name: String,
    /// A minion and a murderer go straight in. A boss draws between a throw and a melee with a retreat.
    role: Role,
    /// Its models. Usually the crew's
    #[serde(default)]
    look: LookDef,
    /// Without it, it cannot be harmed.
    health: Option<Scaled>,
    /// More for each player beyond the first
    #[serde(default)]
    health_per_player: f32,
    /// Usually 1.3
    walk_speed: Option<Positive>,
    /// Usually 2.8
    chase_speed: Option<Positive>,
    /// At each point. Usually 0.1
    idle_chance: Option<f32>,
    /// The longest. Usually 10
    idle_seconds: Option<Positive>,
    /// With a player in its room or the next, it looks for one this often. Usually 5
    check_every: Option<Positive>,
    /// The length of path, or of sight, within which it finds one. Usually 12
    notice_range: Option<Positive>,
    /// So many failed checks in a row end an attack. Usually 2
    patience: Option<u16>,
    /// Those that a bare hand opens. Usually true
    opens_doors: Option<bool>,
    /// Its blow
    #[serde(default)]
    melee: Melee,
    /// A boss's seconds of backing off after a melee. Usually 1.2
    retreat: Option<Positive>,
    /// A boss's throw
    ranged: Option<Ranged<Text>>,
    /// The share of damage that each keeps off the post that it guards
    #[serde(default)]
    shields: f32,
    /// With these its check is by sight, and it goes to noises.
    senses: Option<Senses>,
    /// Cuts long calm and long terror short
    pacing: Option<Pacing>,
    /// A meter that quickens it
    pub faster: Option<FasterDef>,
}

/// Parts for the crew's rig, each a model's name.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct LookDef {
    /// From the hips
    torso: Option<Text>,
    /// From its middle
    head: Option<Text>,
    /// Half of one, hanging from its joint
    arm: Option<Text>,
    /// Half of one, hanging from its joint
    leg: Option<Text>,
    /// From the ankle
    boot: Option<Text>,
    /// From the wrist
    glove: Option<Text>,
    /// What it strikes with
    holds: Option<Text>,
    /// For parts that have the colour `crew`
    colour: Option<Text>,
    /// Usually 1
    scale: Option<Positive>,
}

/// What quickens an NPC.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct FasterDef {
    /// A meter's name
    pub meter: Text,
    /// The share by which each point does
    each: Positive,
}

impl Role {
    /// As content and the log spell it.
    pub fn name(self) -> &'static str {
        ["minion", "boss", "murderer"][self as usize]
    }
}

impl Default for Melee {
    fn default() -> Self {
        Self {
            range: Positive(1.7),
            arc: Positive(70.0),
            wind_up: Positive(0.8),
            recover: Positive(0.8),
            damage: Scaled::Same(10.0),
            knock_back: 3.0,
        }
    }
}

/// A bare hand, and whatever is no weapon.
impl Default for Weapon {
    fn default() -> Self {
        Self {
            swing: 4.0,
            throw: 4.0,
            reach: Positive(1.7),
            seconds: Positive(0.5),
            knock_back: 2.0,
        }
    }
}

impl NpcKind {
    /// None if it cannot be harmed.
    pub fn full_health(&self, difficulty: Difficulty, crew: usize) -> Option<f32> {
        let beyond_first = crew.saturating_sub(1) as f32;
        Some((self.health?.on(difficulty) + self.health_per_player * beyond_first).max(1.0))
    }
}

pub(super) fn compile(
    id: &str,
    def: &Defined<NpcDef>,
    content: &Content,
    notes: &mut Notes,
) -> NpcKind {
    let or = |value: Option<Positive>, usual| value.map_or(usual, |value| *value);
    let idle_chance = def.idle_chance.unwrap_or(0.1);
    let mistake = if !(0.0..=1.0).contains(&idle_chance) || !(0.0..=1.0).contains(&def.shields) {
        "`idle_chance` and `shields` are shares, from 0 to 1"
    } else if def.ranged.as_ref().is_some_and(|ranged| ranged.throws.is_empty()) {
        "name at least one item that it `throws`"
    } else if def.ranged.is_some() && def.role != Role::Boss {
        "only a boss has a `ranged` attack"
    } else {
        ""
    };
    notes.add(def.file, def.span.clone(), mistake);
    NpcKind {
        id: id.into(),
        name: def.name.clone(),
        role: def.role,
        look: figure(def.file, &def.look, content, notes),
        health: def.health,
        health_per_player: def.health_per_player,
        walk_speed: or(def.walk_speed, 1.3),
        chase_speed: or(def.chase_speed, 2.8),
        idle_chance,
        idle_seconds: or(def.idle_seconds, 10.0),
        check_every: or(def.check_every, 5.0),
        notice_range: or(def.notice_range, 12.0),
        patience: def.patience.unwrap_or(2),
        opens_doors: def.opens_doors.unwrap_or(true),
        melee: def.melee,
        retreat: or(def.retreat, 1.2),
        ranged: def.ranged.as_ref().map(|ranged| {
            let Ranged { range, speed, wind_up, recover, damage, knock_back, .. } = *ranged;
            let throws =
                ranged.throws.iter().filter_map(|name| content.find_item(def.file, name, notes));
            Ranged { throws: throws.collect(), range, speed, wind_up, recover, damage, knock_back }
        }),
        shields: def.shields,
        senses: def.senses,
        pacing: def.pacing,
        faster: def.faster.as_ref().map(|faster| (faster.meter.get_ref().clone(), *faster.each)),
    }
}

fn figure(file: usize, def: &LookDef, content: &Content, notes: &mut Notes) -> Figure {
    let LookDef { torso, head, arm, leg, boot, glove, holds, colour, scale } = def;
    let names = ["torso", "head", "arm", "leg", "boot", "glove", "holds"];
    let parts = names.into_iter().zip([torso, head, arm, leg, boot, glove, holds]).filter_map(
        |(part, model)| {
            Some((part, notes.find(file, model.as_ref()?, "model", &content.models)?.clone()))
        },
    );
    Figure {
        parts: parts.collect(),
        colour: (colour.as_ref())
            .and_then(|name| notes.find(file, name, "colour", &content.colours).copied())
            .unwrap_or([120; 3]),
        scale: scale.map_or(1.0, |scale| *scale),
    }
}
