//! Content exactly as designers write it. `docs/content.md` explains each key.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use super::{
    cast::{NpcDef, Weapon},
    list::ListDef,
    model::{Driver, Pattern, Screen},
    values::{Colour, Positive, Rules, Scaled},
};

/// A name or a condition, with the place where it was written.
pub type Text = Spanned<String>;
/// How much to add to each of some meters.
pub type Amounts = BTreeMap<Text, Scaled>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FileDef {
    pub colour: BTreeMap<Text, Colour>,
    pub words: BTreeMap<Text, String>,
    pub model: BTreeMap<Text, ModelDef>,
    pub item: BTreeMap<Text, ItemDef>,
    pub thing: BTreeMap<Text, ThingDef>,
    pub npc: BTreeMap<Text, NpcDef>,
    pub list: BTreeMap<Text, ListDef>,
    pub shift: BTreeMap<Text, LevelDef>,
    pub lobby: BTreeMap<Text, LevelDef>,
    /// By the id of their level.
    pub room: BTreeMap<Text, Vec<RoomDef>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ModelDef {
    #[serde(default)]
    pub solid: bool,
    pub parts: Vec<Spanned<PartDef>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PartDef {
    #[serde(rename = "box")]
    pub cuboid: Option<[Positive; 3]>,
    pub rod: Option<[Positive; 2]>,
    pub ball: Option<Positive>,
    pub ring: Option<[Positive; 2]>,
    pub lathe: Option<Vec<[f32; 2]>>,
    pub pipe: Option<Vec<[f32; 3]>>,
    pub text: Option<String>,
    pub screen: Option<[Positive; 2]>,
    pub light: Option<Positive>,
    pub emit: Option<Text>,
    pub sound: Option<Text>,
    pub model: Option<Text>,

    pub radius: Option<Positive>,
    pub size: Option<Positive>,
    pub within: Option<[Positive; 2]>,
    pub shows: Screen,
    pub at: [f32; 3],
    pub turn: [f32; 3],
    pub scale: Option<Positive>,
    pub colour: Option<Text>,
    pub pattern: Pattern,
    pub glow: bool,
    pub count: Option<u8>,
    pub step: [f32; 3],
    pub around: [f32; 3],
    pub when: Option<Text>,
    pub moves: Option<MotionDef>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MotionDef {
    pub with: Driver,
    #[serde(default)]
    pub turn: [f32; 3],
    #[serde(default)]
    pub slide: [f32; 3],
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ItemDef {
    pub name: String,
    #[serde(default)]
    pub description: String,
    pub icon: Option<String>,
    pub model: Text,
    pub mass: Option<Positive>,
    #[serde(default)]
    pub tags: Vec<String>,
    pub pocket: Option<bool>,
    #[serde(default)]
    pub essential: bool,
    #[serde(default)]
    pub grip: [f32; 3],
    pub weapon: Option<Weapon>,
    pub noise: Option<f32>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ThingDef {
    pub name: Option<String>,
    pub model: Option<Text>,
    pub tags: Vec<String>,
    pub flags: Vec<Text>,
    pub wires: BTreeMap<String, Text>,
    pub idle: Option<String>,
    pub surface: Option<Positive>,
    pub socket: Option<Text>,
    pub plate: bool,
    pub hides: bool,
    pub noise: Option<NoiseDef>,
    pub legible: Option<Text>,
    pub legible_within: Option<Positive>,
    pub heals: f32,
    pub sound: Option<Text>,
    #[serde(rename = "use")]
    pub uses: Vec<Spanned<UseDef>>,
    pub rule: Vec<RuleDef>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NoiseDef {
    pub when: Text,
    pub metres: Positive,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct UseDef {
    pub prompt: String,
    pub when: Option<Text>,
    pub toggle: Option<Positive>,
    pub hold: Option<Positive>,
    pub keep: Option<Positive>,
    pub quicker: Option<QuickerDef>,
    pub requires: Option<RequiresDef>,
    pub needs: Option<Text>,
    pub consumes: Option<Text>,
    pub refusal: Option<String>,
    pub then: Option<Text>,
    pub drops: Option<Text>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct QuickerDef {
    pub when: Text,
    pub seconds: Positive,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RequiresDef {
    pub that: Text,
    pub refusal: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RuleDef {
    pub when: Text,
    #[serde(default)]
    pub takes: f32,
    pub then: Text,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LevelDef {
    pub name: String,
    #[serde(default)]
    pub briefing: String,
    #[serde(default)]
    pub daylight: bool,
    pub minutes: Option<Positive>,
    pub entrance: Text,
    pub win: Option<Text>,
    pub lose: Option<Text>,
    pub alarm: Option<Text>,
    pub harm: Option<String>,
    #[serde(default)]
    pub torches: bool,
    #[serde(default)]
    pub words: BTreeMap<String, String>,
    #[serde(default)]
    pub rules: Rules,
    #[serde(default)]
    pub return_cost: Amounts,
    #[serde(default)]
    pub mechanic: BTreeMap<Text, BTreeMap<Text, Scaled>>,
    #[serde(default)]
    pub meter: BTreeMap<Text, MeterDef>,
    #[serde(default)]
    pub signal: BTreeMap<Text, Text>,
    #[serde(default)]
    pub draw: Vec<DrawDef>,
    #[serde(default)]
    pub readout: BTreeMap<Text, ReadoutDef>,
    #[serde(default)]
    pub objective: Vec<ObjectiveDef>,
    #[serde(default)]
    pub trigger: Vec<TriggerDef>,
    pub director: Option<DirectorDef>,
    #[serde(default)]
    pub doors: Vec<Spanned<DoorDef>>,
    #[serde(default)]
    pub items: Vec<StockDef>,
    #[serde(default)]
    pub npc: Vec<PostDef>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PostDef {
    pub id: Text,
    pub is: Text,
    pub rooms: Spanned<Vec<Text>>,
    #[serde(default)]
    pub keeps_out: Vec<Text>,
    pub when: Option<Text>,
    pub count: Option<Scaled>,
    #[serde(default)]
    pub per_player: f32,
    pub returns: Option<Positive>,
    pub guards: Option<Text>,
    pub rests: Option<Text>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MeterDef {
    pub name: Option<String>,
    pub start: Scaled,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DrawDef {
    pub pick: u8,
    pub from: Vec<Text>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReadoutDef {
    pub screen: Text,
    pub steps: Scaled,
    #[serde(default)]
    pub dwell: f32,
    #[serde(default)]
    pub mistake: Amounts,
    #[serde(default)]
    pub cues: Vec<CueDef>,
    pub gauge: Option<GaugeDef>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CueDef {
    pub say: String,
    pub until: Text,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GaugeDef {
    pub control: Text,
    pub rise: Positive,
    pub fall: Positive,
    pub band: u8,
    pub more: String,
    pub less: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ObjectiveDef {
    pub id: Text,
    pub text: String,
    #[serde(default)]
    pub hint: String,
    pub when: Option<Text>,
    pub done: Text,
    #[serde(default)]
    pub urgent: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TriggerDef {
    pub when: Text,
    pub say: Option<String>,
    #[serde(default)]
    pub add: Amounts,
    #[serde(default)]
    pub breaks_per_player: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DirectorDef {
    pub interval: Scaled,
    pub patience: Positive,
    pub open_beyond_crew: u8,
    #[serde(default)]
    pub opening_per_player: f32,
    pub faults: Vec<FaultDef>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FaultDef {
    pub kind: String,
    pub tag: Text,
    pub then: Text,
    pub sometimes: Option<SometimesDef>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SometimesDef {
    pub chance: f32,
    pub then: Text,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RoomDef {
    pub id: Text,
    pub name: String,
    pub at: [f32; 2],
    pub size: [Positive; 2],
    pub height: Option<Positive>,
    #[serde(default)]
    pub outdoors: bool,
    pub floor: Option<FinishDef>,
    pub walls: Option<FinishDef>,
    pub trim: Option<Text>,
    pub light: Option<Text>,
    pub lit: Option<Text>,
    #[serde(default)]
    pub points: Vec<Spanned<[f32; 2]>>,
    #[serde(default)]
    pub things: Vec<Spanned<PlacedDef>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FinishDef {
    pub colour: Text,
    #[serde(default)]
    pub pattern: Pattern,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlacedDef {
    pub is: Text,
    pub id: Option<Text>,
    #[serde(default)]
    pub label: String,
    pub at: Option<[f32; 2]>,
    pub north: Option<f32>,
    pub south: Option<f32>,
    pub east: Option<f32>,
    pub west: Option<f32>,
    #[serde(default)]
    pub up: f32,
    #[serde(default)]
    pub turn: f32,
    #[serde(default)]
    pub wire: BTreeMap<Text, Text>,
    pub start: Option<Text>,
    pub maybe: Option<Text>,
    #[serde(default)]
    pub spared: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DoorDef {
    pub between: [Text; 2],
    pub along: Option<f32>,
    pub is: Option<Text>,
    pub id: Option<Text>,
    #[serde(default)]
    pub label: String,
    #[serde(default)]
    pub wire: BTreeMap<Text, Text>,
    pub start: Option<Text>,
    pub maybe: Option<Text>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StockDef {
    pub is: Text,
    pub on: Spanned<Vec<Text>>,
    #[serde(default)]
    pub offset: [f32; 2],
    #[serde(default)]
    pub crew: u8,
    pub restock: Option<Positive>,
}
