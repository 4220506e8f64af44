//! `catalogue`: what the built-in content has for a pack to borrow, and how each is written.

use std::fmt::Write;

use anyhow::ensure;
use oddshift_kit::Content;
use toml_edit::{DocumentMut, Item, Table};

const KINDS: [&str; 6] = ["colour", "item", "list", "model", "npc", "thing"];

struct Definition {
    kind: &'static str,
    id: String,
    written: Item,
}

fn definitions(content: &Content) -> anyhow::Result<Vec<Definition>> {
    let mut all = Vec::new();
    for file in content.built_in.iter().flat_map(|pack| &pack.files) {
        let document: DocumentMut = file.text.parse()?;
        for kind in KINDS {
            let table = document.get(kind).and_then(Item::as_table_like);
            all.extend(
                table.iter().flat_map(|table| table.iter()).map(|(id, written)| Definition {
                    kind,
                    id: id.into(),
                    written: written.clone(),
                }),
            );
        }
    }
    all.sort_by(|a, b| (a.kind, &a.id).cmp(&(b.kind, &b.id)));
    Ok(all)
}

/// A line for each, which `grep` can pick from.
pub fn list(content: &Content) -> anyhow::Result<String> {
    let mut text = String::new();
    for Definition { kind, id, written } in definitions(content)? {
        let about = match content.models.get(&id).filter(|_| kind == "model") {
            Some(model) => {
                let [wide, high, deep] = (model.half_size * 2.0).to_array();
                let solid = if model.solid { ", solid" } else { "" };
                let hangs =
                    if model.centre.y < model.half_size.y - 0.1 { ", give it an `up`" } else { "" };
                format!("{wide:.1} wide, {high:.1} high, {deep:.1} deep{solid}{hangs}")
            }
            None => written.get("name").unwrap_or(&written).as_str().unwrap_or_default().into(),
        };
        writeln!(text, "{}", format!("{kind:<7}{id:<32} {about}").trim_end())?;
    }
    Ok(text)
}

/// Everything of that name, as TOML to copy into a pack.
pub fn show(content: &Content, name: &str) -> anyhow::Result<String> {
    let mut text = String::new();
    for Definition { kind, id, written } in definitions(content)? {
        if id == name {
            let mut table = Table::new();
            table.set_implicit(true);
            table.insert(&id, written);
            let mut document = DocumentMut::new();
            document.insert(kind, table.into());
            // Comments above a definition are often about its whole file.
            let written = document.to_string();
            let lines = written.lines().skip_while(|line| !line.starts_with('['));
            writeln!(text, "{}\n", lines.collect::<Vec<_>>().join("\n").trim())?;
        }
    }
    ensure!(!text.is_empty(), "Nothing built in is called `{name}`. With no name, this lists all.");
    Ok(text)
}
