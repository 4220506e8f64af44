//! Content exactly as designers write it. These comments are the reference page, and an editor's hints.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    PARTICLES, SOUNDS, Written,
    cast::{NpcDef, Weapon},
    list::ListDef,
    model::{Driver, Pattern, Screen},
    values::{Colour, Positive, Rules, Scaled},
};

/// A name or a condition, with the place where it was written.
pub type Text = Written<String>;
/// How much to add to each of some meters.
pub type Amounts = BTreeMap<Text, Scaled>;

/// What a file can define. Each NAME is an id of your choosing.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct FileDef {
    /// `teal = "#2f8583"`
    pub colour: BTreeMap<Text, Colour>,
    /// Every sentence that players read, by key. `{name}` in one is filled in.
    pub words: BTreeMap<Text, String>,
    /// What things, items and NPCs look like
    pub model: BTreeMap<Text, ModelDef>,
    /// What can be carried
    pub item: BTreeMap<Text, ItemDef>,
    /// What is fixed in a room, and can be used
    pub thing: BTreeMap<Text, ThingDef>,
    /// Kinds of NPC
    pub npc: BTreeMap<Text, NpcDef>,
    /// Rows that a shift's mechanic draws from
    pub list: BTreeMap<Text, ListDef>,
    /// A job on the job board
    pub shift: BTreeMap<Text, LevelDef>,
    /// `office`: where the crew waits
    pub lobby: BTreeMap<Text, LevelDef>,
    /// `[[room.LEVEL]]`: one of a level's rooms
    pub room: BTreeMap<Text, Vec<RoomDef>>,
}

/// A model faces +Z. Its bounds are what players aim at.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ModelDef {
    /// Its bounds stop players, NPCs and items.
    #[serde(default)]
    pub solid: bool,
    /// At most 4,096
    pub parts: Vec<Written<PartDef>>,
}

/// A part has exactly one of `box`, `rod`, `ball`, `ring`, `lathe`, `pipe`, `gltf`, `text`, `screen`, `light`, `emit`, `sound` and `model`.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PartDef {
    /// Its size along X, Y and Z
    #[serde(rename = "box")]
    pub cuboid: Option<[Positive; 3]>,
    /// Radius and length, round Y
    pub rod: Option<[Positive; 2]>,
    /// Radius
    pub ball: Option<Positive>,
    /// Radius and thickness, round Y
    pub ring: Option<[Positive; 2]>,
    /// A profile of radius and height, turned round Y
    pub lathe: Option<Vec<[f32; 2]>>,
    /// The points that it runs through
    pub pipe: Option<Vec<[f32; 3]>>,
    /// A `.glb` or `.gltf` file, from the pack's folder, of at most 20,000 triangles. Its colours and PNG textures become colours at vertices, so fine detail blurs.
    pub gltf: Option<Text>,
    /// `{label}` in it is each copy's label.
    pub text: Option<String>,
    /// Width and height
    pub screen: Option<[Positive; 2]>,
    /// How far it shines
    pub light: Option<Positive>,
    /// Particles. Rain runs down a pane of 1.1 by 2, through which moonlight shines along +Z.
    #[schemars(extend("enum" = PARTICLES))]
    pub emit: Option<Text>,
    /// A sound that loops
    #[schemars(extend("enum" = SOUNDS[..]))]
    pub sound: Option<Text>,
    /// Another model
    pub model: Option<Text>,

    /// Of a `pipe`. Usually 0.05
    pub radius: Option<Positive>,
    /// The height of a `text`'s letters. Usually 0.1
    pub size: Option<Positive>,
    /// A width and height that a `text` wraps and shrinks to fit
    pub within: Option<[Positive; 2]>,
    /// What a `screen` shows. Usually `sign`, which is in ink on a light colour and in chalk on a dark one.
    pub shows: Screen,
    /// Where its middle is
    pub at: [f32; 3],
    /// About X, then Z, then Y
    pub turn: [f32; 3],
    /// Usually 1
    pub scale: Option<Positive>,
    /// A colour's name. Usually that of the part that its model is in
    pub colour: Option<Text>,
    /// A generated texture
    pub pattern: Pattern,
    /// It shows at full colour in any light.
    pub glow: bool,
    /// Copies, each a `step` or an `around` further
    pub count: Option<u8>,
    /// How far each copy is moved
    pub step: [f32; 3],
    /// How far each copy is turned about the model's origin
    pub around: [f32; 3],
    /// It shows only while this holds. It can name its thing's flags and the level's signals.
    pub when: Option<Text>,
    /// How it follows its thing's state
    pub moves: Option<MotionDef>,
}

/// A move from the rest pose.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MotionDef {
    /// What it follows
    pub with: Driver,
    /// About the part's own X, Y and Z, as its `turn` has left them: at the full, or each second with `time`
    #[serde(default)]
    pub turn: [f32; 3],
    /// At the full
    #[serde(default)]
    pub slide: [f32; 3],
}

/// Something to carry.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ItemDef {
    /// What players read
    pub name: String,
    /// A sentence about it
    #[serde(default)]
    pub description: String,
    /// A [Lucide](https://lucide.dev) name. Usually `package`
    pub icon: Option<String>,
    /// A model's name
    pub model: Text,
    /// Kilograms. Usually 1
    pub mass: Option<Positive>,
    /// What a use's `needs` and `consumes` look for
    #[serde(default)]
    pub tags: Vec<String>,
    /// `false` if it fits none
    pub pocket: Option<bool>,
    /// The shift needs it, so it drops when its carrier leaves or goes down.
    #[serde(default)]
    pub essential: bool,
    /// How it is turned in the hand
    #[serde(default)]
    pub grip: [f32; 3],
    /// How it swings, and what it does when thrown
    pub weapon: Option<Weapon>,
    /// How far it is heard to land from a throw. Usually 10
    pub noise: Option<f32>,
}

/// A kind of thing. `{label}` in its name, tags, prompts and needs is each copy's label.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ThingDef {
    /// What players read. Usually its id
    pub name: Option<String>,
    /// A model's name. Usually its id
    pub model: Option<Text>,
    /// What the director and scripts know it by
    pub tags: Vec<String>,
    /// Up to 12, beyond `on`, `held`, `broken` and `stuck`
    pub flags: Vec<Text>,
    /// Named conditions with their defaults, which each copy may replace
    pub wires: BTreeMap<String, Text>,
    /// What it says when no use applies
    pub idle: Option<String>,
    /// The height at which items can be put on it
    pub surface: Option<Positive>,
    /// A tag. Its surface takes one such item, in the middle.
    pub socket: Option<Text>,
    /// It is `held` while a player stands on it.
    pub plate: bool,
    /// A player who stands in it is not seen. Its model must not be `solid`.
    pub hides: bool,
    /// What NPCs with senses hear of it
    pub noise: Option<NoiseDef>,
    /// When secret text on it can be read. Usually always
    pub legible: Option<Text>,
    /// From how far. Usually 4
    pub legible_within: Option<Positive>,
    /// Harm that it takes off a player on it each second
    pub heals: f32,
    /// What it sounds like while it turns
    #[schemars(extend("enum" = SOUNDS[..]))]
    pub sound: Option<Text>,
    /// A press makes the first that is possible.
    #[serde(rename = "use")]
    pub uses: Vec<Written<UseDef>>,
    /// Changes that it makes by itself
    pub rule: Vec<RuleDef>,
}

/// A noise that a thing makes.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NoiseDef {
    /// While this holds
    pub when: Text,
    /// How far it carries
    pub metres: Positive,
}

/// Something that a player does to a thing. It has exactly one of `toggle`, `hold` and `keep`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct UseDef {
    /// Its words
    pub prompt: String,
    /// When it applies. Usually always
    pub when: Option<Text>,
    /// Its seconds. It turns by itself after a press.
    pub toggle: Option<Positive>,
    /// Its seconds. It turns while the button is down, and runs back otherwise.
    pub hold: Option<Positive>,
    /// Its seconds. A hold that makes the thing `held` until it is let go.
    pub keep: Option<Positive>,
    /// Another pace while a condition holds
    pub quicker: Option<QuickerDef>,
    /// A condition without which it is refused
    pub requires: Option<RequiresDef>,
    /// The tag of an item that must be in the hand
    pub needs: Option<Text>,
    /// As `needs`, and the item is used up
    pub consumes: Option<Text>,
    /// The words without that item
    pub refusal: Option<String>,
    /// The change that it makes, such as `on and not stuck`
    pub then: Option<Text>,
    /// An item that falls out
    pub drops: Option<Text>,
}

/// Another pace for a use.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct QuickerDef {
    /// While this holds
    pub when: Text,
    /// It takes this long
    pub seconds: Positive,
}

/// What a use requires.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RequiresDef {
    /// A condition
    pub that: Text,
    /// The words while it does not hold
    pub refusal: String,
}

/// A change that a thing makes by itself.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RuleDef {
    /// While this holds
    pub when: Text,
    /// Its seconds. Usually 0
    #[serde(default)]
    pub takes: f32,
    /// The change
    pub then: Text,
}

/// A shift, or the lobby.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LevelDef {
    /// What players read
    pub name: String,
    /// What the job is
    #[serde(default)]
    pub briefing: String,
    /// Its rooms are bright all over, and have none of the fittings of a plant.
    #[serde(default)]
    pub daylight: bool,
    /// How long it is meant to take. Usually 15
    pub minutes: Option<Positive>,
    /// The room where players arrive
    pub entrance: Text,
    /// A condition. A shift needs one.
    pub win: Option<Text>,
    /// A condition. A shift is also lost when nobody is standing.
    pub lose: Option<Text>,
    /// While it holds, alarms sound and flash.
    pub alarm: Option<Text>,
    /// What harm is called. A level with NPCs shows health instead.
    pub harm: Option<String>,
    /// It is a stormy night, and everyone carries a torch. Rooms have no ceiling lamps, only the `light` parts of their models.
    #[serde(default)]
    pub torches: bool,
    /// Sentences for `won`, `lost` and `all_down`
    #[serde(default)]
    pub words: BTreeMap<String, String>,
    /// The figures that every level shares
    #[serde(default)]
    pub rules: Rules,
    /// What is added to meters when a downed player returns at the entrance
    #[serde(default)]
    pub return_cost: Amounts,
    /// Switches on rules written in Rust, with their figures. The built-in shifts' files explain theirs.
    #[serde(default)]
    pub mechanic: BTreeMap<Text, BTreeMap<Text, Scaled>>,
    /// Numbers that conditions can compare
    #[serde(default)]
    pub meter: BTreeMap<Text, MeterDef>,
    /// Named conditions
    #[serde(default)]
    pub signal: BTreeMap<Text, Text>,
    /// Signals that the seed sets
    #[serde(default)]
    pub draw: Vec<DrawDef>,
    /// Jobs split between a screen and its controls. Each NAME is a signal, true once it is done.
    #[serde(default)]
    pub readout: BTreeMap<Text, ReadoutDef>,
    /// What the crew is asked to do
    #[serde(default)]
    pub objective: Vec<ObjectiveDef>,
    /// What happens each time that a condition becomes true
    #[serde(default)]
    pub trigger: Vec<TriggerDef>,
    /// What breaks, and how often
    pub director: Option<DirectorDef>,
    /// The doorways between its rooms
    #[serde(default)]
    pub doors: Vec<Written<DoorDef>>,
    /// The items that it supplies
    #[serde(default)]
    pub items: Vec<StockDef>,
    /// Its posts, which hold at most 1,024 NPCs
    #[serde(default)]
    pub npc: Vec<PostDef>,
}

/// Where and when a level has NPCs.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PostDef {
    /// Also a signal, true while all of it have fallen, and a number, its health in percent
    pub id: Text,
    /// A kind of NPC
    pub is: Text,
    /// Each patrols the points of these, in an order of its own.
    pub rooms: Written<Vec<Text>>,
    /// Rooms that it never enters
    #[serde(default)]
    pub keeps_out: Vec<Text>,
    /// It is manned while this holds. Usually always
    pub when: Option<Text>,
    /// Usually 1
    pub count: Option<Scaled>,
    /// More for each player beyond the first
    #[serde(default)]
    pub per_player: f32,
    /// Seconds until a fallen one is replaced. A guard is replaced only while the one that it guards is attacking.
    pub returns: Option<Positive>,
    /// The post that it shields
    pub guards: Option<Text>,
    /// While this holds it neither attacks nor can be harmed.
    pub rests: Option<Text>,
}

/// A number.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MeterDef {
    /// With one, it shows on maps and in the report.
    pub name: Option<String>,
    /// Its first value
    pub start: Scaled,
}

/// A draw by the seed.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DrawDef {
    /// How many are made true
    pub pick: u8,
    /// New signals
    pub from: Vec<Text>,
}

/// It runs while its screen is `held`, and has either `cues` or a `gauge`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReadoutDef {
    /// A thing's id
    pub screen: Text,
    /// How many must be done
    pub steps: Scaled,
    /// Seconds for which a step must be right
    #[serde(default)]
    pub dwell: f32,
    /// What following another cue adds to meters
    #[serde(default)]
    pub mistake: Amounts,
    /// Each step draws one of these.
    #[serde(default)]
    pub cues: Vec<CueDef>,
    /// Each step draws a band to keep a needle in.
    pub gauge: Option<GaugeDef>,
}

/// One thing that a screen can ask.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CueDef {
    /// Its words
    pub say: String,
    /// The condition that it asks for
    pub until: Text,
}

/// A needle from 0 to 100.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GaugeDef {
    /// It rises while this holds, and falls otherwise.
    pub control: Text,
    /// Each second
    pub rise: Positive,
    /// Each second
    pub fall: Positive,
    /// The width of the band, from 2 to 40
    pub band: u8,
    /// The words when it is too low
    pub more: String,
    /// The words when it is too high
    pub less: String,
}

/// Something that the crew is asked to do. Bots plan backwards from `done`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ObjectiveDef {
    /// Also a signal, which stays true once it is done
    pub id: Text,
    /// What to do
    pub text: String,
    /// How, for a crew that is stuck
    #[serde(default)]
    pub hint: String,
    /// It is open while this holds. Usually always
    pub when: Option<Text>,
    /// A condition
    pub done: Text,
    /// Bots put it before repairs.
    #[serde(default)]
    pub urgent: bool,
}

/// It fires each time that its condition becomes true.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TriggerDef {
    /// A condition
    pub when: Text,
    /// An announcement
    pub say: Option<String>,
    /// What it adds to meters
    #[serde(default)]
    pub add: Amounts,
    /// Faults that the director makes at once
    #[serde(default)]
    pub breaks_per_player: f32,
}

/// The fault director.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DirectorDef {
    /// Seconds between faults for a crew of two. Each further player shortens it.
    pub interval: Scaled,
    /// Seconds that it waits for a thing that is in use
    pub patience: Positive,
    /// The most open faults is the size of the crew and this many more.
    pub open_beyond_crew: u8,
    /// Faults at the start
    #[serde(default)]
    pub opening_per_player: f32,
    /// It draws among these with equal chance.
    pub faults: Vec<FaultDef>,
}

/// A kind of fault.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FaultDef {
    /// Its name in the log
    pub kind: String,
    /// The things that it can strike
    pub tag: Text,
    /// The change, which must make the thing `broken`
    pub then: Text,
    /// A further change
    pub sometimes: Option<SometimesDef>,
}

/// A further change.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SometimesDef {
    /// From 0 to 1
    pub chance: f32,
    /// The change
    pub then: Text,
}

/// Rooms are rectangles that meet edge to edge, and walls follow from them.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RoomDef {
    /// What the level's other tables call it
    pub id: Text,
    /// What players read
    pub name: String,
    /// Its north-west corner on the plan
    pub at: [f32; 2],
    /// East and south: at least 2 by 2
    pub size: [Positive; 2],
    /// Usually 3.2
    pub height: Option<Positive>,
    /// It has sky for a ceiling, which hides whatever is taller than `height`, and with `torches`, rain.
    #[serde(default)]
    pub outdoors: bool,
    /// Its look
    pub floor: Option<FinishDef>,
    /// Their look
    pub walls: Option<FinishDef>,
    /// Its look. Usually a paler shade of the walls
    pub ceiling: Option<FinishDef>,
    /// `false` leaves out its strip lights, for a room that is lit by `daylight` or by its things.
    pub lamps: Option<bool>,
    /// The colour of its skirting, frames and signs
    pub trim: Option<Text>,
    /// The colour of its lamps
    pub light: Option<Text>,
    /// The condition for its lamps. Usually always
    pub lit: Option<Text>,
    /// Where NPCs walk to, from its corner. Without them they are spread over its floor.
    #[serde(default)]
    pub points: Vec<Written<[f32; 2]>>,
    /// What stands in it
    #[serde(default)]
    pub things: Vec<Written<PlacedDef>>,
}

/// The look of a floor, walls or a ceiling.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FinishDef {
    /// A colour's name
    pub colour: Text,
    /// A generated texture
    #[serde(default)]
    pub pattern: Pattern,
}

/// A thing in a room. It has exactly one of `at`, `north`, `south`, `east` and `west`. Against a wall, it faces the room, and its hindmost part touches the wall.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PlacedDef {
    /// A kind of thing, or a bare model as scenery
    pub is: Text,
    /// What conditions call it
    pub id: Option<Text>,
    /// Stands for `{label}`
    #[serde(default)]
    pub label: String,
    /// From the room's north-west corner
    pub at: Option<[f32; 2]>,
    /// Against that wall, so far from its west end
    pub north: Option<f32>,
    /// Against that wall, so far from its west end
    pub south: Option<f32>,
    /// Against that wall, so far from its north end
    pub east: Option<f32>,
    /// Against that wall, so far from its north end
    pub west: Option<f32>,
    /// Its height above the floor
    #[serde(default)]
    pub up: f32,
    /// About Y
    #[serde(default)]
    pub turn: f32,
    /// Its own wires
    #[serde(default)]
    pub wire: BTreeMap<Text, Text>,
    /// A change that is made at the start
    pub start: Option<Text>,
    /// A change that is made at the start on half of all seeds
    pub maybe: Option<Text>,
    /// The director leaves it alone.
    #[serde(default)]
    pub spared: bool,
}

/// A doorway 1.6 m wide. A door is open while it is `on`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DoorDef {
    /// Two rooms that share a wall
    pub between: [Text; 2],
    /// From that wall's north or west end. Usually its middle
    pub along: Option<f32>,
    /// A kind of thing. With none it is an arch.
    pub is: Option<Text>,
    /// What conditions call it
    pub id: Option<Text>,
    /// Stands for `{label}`
    #[serde(default)]
    pub label: String,
    /// Its own wires
    #[serde(default)]
    pub wire: BTreeMap<Text, Text>,
    /// A change that is made at the start
    pub start: Option<Text>,
    /// A change that is made at the start on half of all seeds
    pub maybe: Option<Text>,
}

/// An item that a level supplies.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StockDef {
    /// A kind of item
    pub is: Text,
    /// The ids of things with a `surface`. The seed picks one.
    pub on: Written<Vec<Text>>,
    /// From that surface's middle
    #[serde(default)]
    pub offset: [f32; 2],
    /// It appears once the crew is this large.
    #[serde(default)]
    pub crew: u8,
    /// Seconds until another takes its place
    pub restock: Option<Positive>,
}
