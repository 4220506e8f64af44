//! Lists: rows of plain text, such as facts or names, which a shift's own rules draw from.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Definitions, Mechanic, Notes, Written};

/// What a [`Mechanic`] needs of one list.
#[derive(Clone, Copy, Debug)]
pub struct ListForm {
    /// The `ID` of the `[list.ID]` table.
    pub id: &'static str,
    /// The fewest rows that it can work with.
    pub least: usize,
    /// Says what is wrong with a row.
    pub check: fn(&[String]) -> Result<(), String>,
}

/// The [school](school.md) draws its facts and words from lists, and the [mystery](mystery.md) its suspects.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ListDef {
    /// Each list has columns of its own.
    rows: Vec<Written<Vec<Cell>>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected text in quotes, or a number")]
enum Cell {
    Text(String),
    Number(f64),
}

impl Cell {
    fn text(&self) -> String {
        match self {
            Self::Text(text) => text.trim().into(),
            Self::Number(number) => number.to_string(),
        }
    }
}

pub(super) fn compile(
    definitions: &Definitions,
    mechanics: &[Mechanic],
    notes: &mut Notes,
) -> BTreeMap<String, Vec<Vec<String>>> {
    let forms = || mechanics.iter().flat_map(|mechanic| mechanic.lists);
    let mut lists = BTreeMap::new();
    for (id, def) in &definitions.list {
        let rows: Vec<Vec<_>> =
            def.rows.iter().map(|row| row.get_ref().iter().map(Cell::text).collect()).collect();
        let Some(form) = forms().find(|form| form.id == id) else {
            let cause = notes.unknown("list", id, forms().map(|form| form.id));
            notes.add(def.file, def.span.clone(), cause);
            continue;
        };
        if rows.len() < form.least {
            let cause = format!("list `{id}` needs at least {} rows", form.least);
            notes.add(def.file, def.span.clone(), cause);
        }
        for (row, written) in rows.iter().zip(&def.rows) {
            notes.add(def.file, written.span(), (form.check)(row).err().unwrap_or_default());
        }
        lists.insert(id.clone(), rows);
    }
    lists
}
