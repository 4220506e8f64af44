//! A generated shift of any size, which is never won.

use std::{fmt::Write, sync::Arc};

use oddshift_kit::{Content, content::Pack};

use crate::load_with;

/// A room's side, in metres.
const SIDE: usize = 9;

const KINDS: &str = r#"
[npc.arena_minion]
name = "Minion"
role = "minion"
notice_range = 40
melee = { damage = 0, knock_back = 0 }

[npc.arena_boss]
name = "Boss"
role = "boss"
notice_range = 40
melee = { damage = 0, knock_back = 0 }
ranged = { throws = ["crowbar"], damage = 0 }

[item.arena_block]
name = "Block"
model = "arena_block"

[model.arena_block]
parts = [{ box = [0.25, 0.25, 0.25], colour = "red" }]
"#;

/// A grid of rooms, each with 20 things, joined by arches. Its NPCs do no harm, and one in ten is a boss.
#[derive(Clone, Copy)]
pub struct Arena {
    pub rooms: [usize; 2],
    pub npcs: usize,
}

impl Arena {
    /// About the size of a built-in shift.
    pub const USUAL: Self = Self { rooms: [4, 3], npcs: 20 };
    pub const TENFOLD: Self = Self { rooms: [12, 10], npcs: 200 };
    pub const LEVEL: &str = "arena";

    /// The pack's one file.
    pub fn text(self) -> String {
        let [wide, deep] = self.rooms;
        let cells = || (0..wide).flat_map(|x| (0..deep).map(move |z| (x, z)));
        let id = |(x, z): (usize, usize)| format!("r{x}_{z}");
        let (all, bosses): (Vec<_>, _) = (cells().map(id).collect(), self.npcs / 10);
        let mut text = format!(
            "{KINDS}\n[shift.arena]\nname = \"Arena\"\nentrance = {:?}\nwin = \"false\"\nminutes = 0.5\n",
            id((wide / 2, deep / 2))
        );
        for (kind, count) in [("minion", self.npcs - bosses), ("boss", bosses)] {
            let post = format!("id = {kind:?}\nis = \"arena_{kind}\"\nrooms = {all:?}");
            _ = writeln!(text, "[[shift.arena.npc]]\n{post}\ncount = {count}");
        }
        for (x, z) in cells() {
            for to in [(x + 1, z), (x, z + 1)].into_iter().filter(|to| to.0 < wide && to.1 < deep) {
                _ = writeln!(text, "[[shift.arena.doors]]\nbetween = {:?}", [(x, z), to].map(id));
            }
            let room = id((x, z));
            _ = writeln!(text, "[[room.arena]]\nid = {room:?}\nname = \"Room\"");
            _ = writeln!(
                text,
                "at = {:?}\nsize = {:?}\nthings = [",
                [x * SIDE, z * SIDE],
                [SIDE; 2]
            );
            for (table, at) in [[2, 2], [2, 7], [7, 2], [7, 7]].iter().enumerate() {
                _ = writeln!(text, "{{ is = \"table\", id = \"{room}_{table}\", at = {at:?} }},");
            }
            for wall in ["north", "south", "east", "west"] {
                for (kind, along) in [("lever", 1), ("lever", 3), ("lever", 6), ("valve", 8)] {
                    _ = writeln!(text, "{{ is = {kind:?}, {wall} = {along} }},");
                }
            }
            text += "]\n";
        }
        text
    }

    pub(super) fn load(self) -> Arc<Content> {
        load_with(Some(Pack::of_one_file("arena.toml", self.text())))
            .unwrap_or_else(|problems| panic!("the arena does not load:\n{problems}"))
    }
}
