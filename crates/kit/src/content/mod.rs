//! Content: packs of TOML files, checked and compiled into the items, models and levels of a game.
//!
//! Loading has two passes. `read` turns each file into definitions, and a later pack's definition
//! replaces an earlier one of the same name. Then every name is resolved and every level built.
//! Both passes go on after a mistake, so that one run reports them all.

mod cast;
pub(crate) mod defs;
mod import;
mod limits;
mod list;
mod model;
mod modelling;
mod pack;
mod problem;
mod read;
mod schema;
mod texture;
mod values;
mod written;

use std::{collections::BTreeMap, sync::Arc};

use bevy::prelude::*;

pub use self::{
    cast::{Figure, Melee, NpcKind, Pacing, Ranged, Role, Senses, Weapon},
    import::{Mesh, Vertex},
    list::ListForm,
    model::{Driver, Group, Model, Motion, PARTICLES, Part, Pattern, SOUNDS, Screen, Shape},
    pack::{File, MAX_PACK_BYTES, Pack},
    problem::{Problem, Problems},
    schema::{reference, schema},
    values::{Difficulty, Positive, Rules, Scaled},
};
pub(crate) use self::{
    limits::MAX_TEXT_BYTES,
    model::heft_of_box,
    pack::MAX_SENT_BYTES,
    problem::Notes,
    read::{Defined, Definitions},
    written::Written,
};
use crate::{
    bot::Solver,
    level::{self, Level},
};

/// All that a game's packs define, checked and compiled. It never changes, so a host and its
/// clients share one in an `Arc`.
#[derive(Debug)]
pub struct Content {
    /// In order of id. State names a kind by its index here.
    pub items: Vec<ItemKind>,
    /// In order of id. A [`Post`](level::Post) names a kind by its index here.
    pub npcs: Vec<NpcKind>,
    /// By id, with nested models expanded.
    pub models: BTreeMap<String, Arc<Model>>,
    /// The lobbies and then the shifts, each in order of id.
    pub levels: Vec<Level>,
    /// sRGB.
    pub colours: BTreeMap<String, [u8; 3]>,
    words: BTreeMap<String, String>,
    lists: BTreeMap<String, Vec<Vec<String>>>,
    /// Equal for equal files, whatever their line endings.
    pub digest: [u8; 8],
    /// The name of the pack that is laid over the built-in ones, if there is one.
    pub pack: Option<String>,
    /// That pack as another player needs it, with no more files than it uses and none of its host's paths.
    pub shared: Option<Pack>,
    /// What would spoil play. Content loads in spite of these.
    pub spoilers: Vec<Problem>,
    /// The packs that are part of the program, the kit's own first.
    pub built_in: Vec<Pack>,
    pub(crate) mechanics: Vec<Mechanic>,
}

/// An `[item.ID]` table, with the usual values filled in.
#[derive(Debug)]
pub struct ItemKind {
    /// Its key in content, and in checkpoints.
    pub id: String,
    /// What players read, unless the item has a [`Label`](crate::writing::Label).
    pub name: String,
    /// A sentence about it, or nothing.
    pub description: String,
    /// The name of a Lucide icon.
    pub icon: String,
    /// Its bounds are the item's collider, and what players aim at.
    pub model: Arc<Model>,
    /// In kilograms. Above 1 it is thrown more slowly.
    pub mass: f32,
    /// What a use's `needs` and a socket look for.
    pub tags: Vec<String>,
    /// If not, it falls when its carrier takes something else.
    pub fits_pocket: bool,
    /// The shift needs it, so it never leaves the level or the crew.
    pub essential: bool,
    /// How the model is turned in the hand.
    pub grip: Quat,
    /// With none it swings and lands as a bare hand does.
    pub weapon: Option<Weapon>,
    /// How many metres away it is heard to land from a throw.
    pub noise: f32,
}

impl ItemKind {
    /// Whether a use that needs `tag` accepts it.
    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags.iter().any(|own| own == tag)
    }
}

/// Rules written in Rust that a level can switch on with a `[shift.NAME.mechanic.ID]` table.
#[derive(Clone, Copy, Debug)]
pub struct Mechanic {
    /// The `ID` of that table, and what [`Level::has_mechanic`] is asked.
    pub id: &'static str,
    /// The numbers that the table must give.
    pub figures: &'static [&'static str],
    /// The meters that the level must have.
    pub meters: &'static [&'static str],
    /// The ids of the things, signals and posts that the level must have.
    pub ids: fn() -> Vec<String>,
    /// [Registers](crate::save::RegisterState) its state, on the host and on every client.
    pub state: fn(&mut App),
    /// The lists that it draws from.
    pub lists: &'static [ListForm],
    /// It sets things' flags or makes items, so its level cannot be checked for dead ends.
    pub sets_things: bool,
    /// Plans for bots what content alone does not explain.
    pub solver: Solver,
}

impl Mechanic {
    /// One that needs nothing and adds nothing, for the fields that another leaves out.
    pub const PLAIN: Self = Self {
        id: "",
        figures: &[],
        meters: &[],
        ids: Vec::new,
        state: |_| {},
        lists: &[],
        sets_things: true,
        solver: |_, _, _| None,
    };
}

/// The content, as a resource of the host's world and of each client's.
#[derive(Resource, Clone, Deref)]
pub struct Loaded(pub Arc<Content>);

impl Content {
    /// Lays `packs` over the kit's own, in order.
    pub fn load(packs: &[Pack], mechanics: &[Mechanic]) -> Result<Self, Problems> {
        let own = crate::pack!("kit": "colours.toml", "words.toml", "hud_words.toml", "key_words.toml", "trouble_words.toml", "things.toml", "fittings.toml", "furniture.toml", "signs.toml", "models.toml", "crew.toml", "photos.toml", "talk.toml");
        Self::compile(&std::iter::once(&own).chain(packs).collect::<Vec<_>>(), mechanics)
    }

    /// The same built-in content, with `pack` laid over it in place of any other.
    pub fn with_pack(&self, pack: &Pack) -> Result<Self, Problems> {
        Self::compile(&self.built_in.iter().chain([pack]).collect::<Vec<_>>(), &self.mechanics)
    }

    fn compile(packs: &[&Pack], mechanics: &[Mechanic]) -> Result<Self, Problems> {
        let mut notes = Notes::default();
        let mut definitions = read::packs(packs, &mut notes);

        let colours = definitions.colour.iter().map(|(id, def)| (id.clone(), def.0)).collect();
        let laid_over = packs.iter().rev().find(|pack| pack.name.is_some()).copied();
        let mut shelf = pack::Shelf::of(laid_over);
        let models = modelling::compile(&definitions, &colours, &mut shelf, &mut notes);
        // These are most of what was read, and the levels can have their memory.
        definitions.model.clear();
        let shared = shelf.into_shared();
        let mut content = Self {
            items: items(&definitions, &models, &mut notes),
            words: definitions
                .words
                .iter()
                .map(|(id, def)| (id.clone(), (**def).clone()))
                .collect(),
            lists: list::compile(&definitions, mechanics, &mut notes),
            npcs: Vec::new(),
            levels: Vec::new(),
            digest: pack::digest(packs, shared.as_ref()),
            pack: laid_over.and_then(|pack| pack.name.clone()),
            shared,
            spoilers: Vec::new(),
            mechanics: mechanics.into(),
            built_in: packs.iter().copied().filter(|pack| pack.name.is_none()).cloned().collect(),
            models,
            colours,
        };
        content.npcs = (definitions.npc.iter())
            .map(|(id, def)| cast::compile(id, def, &content, &mut notes))
            .collect();
        content.levels = level::compile(&definitions, &content, mechanics, &mut notes);
        notes.finish().map(|spoilers| Self { spoilers, ..content })
    }

    /// The index in [`levels`](Self::levels) of a lobby or a shift.
    pub fn level(&self, id: &str) -> Option<usize> {
        self.levels.iter().position(|level| level.id == id)
    }

    /// The index of a kind of item.
    pub fn item(&self, id: &str) -> Option<u16> {
        self.items.binary_search_by(|item| item.id.as_str().cmp(id)).ok().map(|kind| kind as u16)
    }

    pub(crate) fn find_item(
        &self,
        file: usize,
        name: &defs::Text,
        notes: &mut Notes,
    ) -> Option<u16> {
        let found = self.item(name.get_ref());
        if found.is_none() {
            let known = self.items.iter().map(|item| &item.id);
            notes.add(file, name.span(), notes.unknown("item", name.get_ref(), known));
        }
        found
    }

    /// The rows of a `[list.ID]`.
    pub fn list(&self, id: &str) -> &[Vec<String>] {
        self.lists.get(id).map_or(&[], Vec::as_slice)
    }

    /// Whether `[words]` defines `key`. If not, [`say`](Self::say) gives the key itself.
    pub fn has_words(&self, key: &str) -> bool {
        self.words.contains_key(key)
    }

    /// The text for `key` in `[words]`, with each `{name}` in it filled in.
    pub fn say(&self, key: &str, fill: &[(&str, &str)]) -> String {
        fill_in(self.words.get(key).map_or(key, String::as_str), fill)
    }
}

pub(crate) fn fill_in(template: &str, fill: &[(&str, &str)]) -> String {
    // One pass, so that braces in a player's name stay braces.
    let mut pieces = template.split('{');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let filled = piece.split_once('}').and_then(|(name, rest)| {
            fill.iter().find(|(key, _)| *key == name).map(|(_, value)| [*value, rest])
        });
        text.extend(filled.unwrap_or(["{", piece]));
    }
    text
}

fn items(
    definitions: &Definitions,
    models: &BTreeMap<String, Arc<Model>>,
    notes: &mut Notes,
) -> Vec<ItemKind> {
    let compile = |(id, def): (&String, &read::Defined<defs::ItemDef>)| ItemKind {
        id: id.clone(),
        name: def.name.clone(),
        description: def.description.clone(),
        icon: def.icon.clone().unwrap_or("package".into()),
        model: notes.find(def.file, &def.model, "model", models).cloned().unwrap_or_default(),
        mass: def.mass.map_or(1.0, |mass| *mass),
        tags: def.tags.clone(),
        fits_pocket: def.pocket.unwrap_or(true),
        essential: def.essential,
        grip: model::rotation(def.grip),
        weapon: def.weapon,
        noise: def.noise.unwrap_or(10.0),
    };
    definitions.item.iter().map(compile).collect()
}
