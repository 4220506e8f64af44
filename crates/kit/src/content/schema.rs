//! The JSON Schema of a content file, and the reference page, both made from the loader's own types.

use std::fmt::Write;

use schemars::generate::SchemaSettings;
use serde_json::Value;

use super::defs::FileDef;

/// For an editor's completion.
pub fn schema() -> Value {
    SchemaSettings::draft07().into_generator().into_root_schema_for::<FileDef>().into()
}

/// Markdown: a table for each kind of table in content, in the order in which they are first named.
pub fn reference() -> String {
    let schema = schema();
    let mut page =
        Page { definitions: &schema["definitions"], named: Vec::new(), text: String::new() };
    page.text += "# Content reference\n\nEvery key of a [pack](content.md). `oddshift-cli schema --reference` writes this page. \
        A key in bold is required.\nA number marked † may also be `{ easy = 1, normal = 2, hard = 3 }`.\n";
    page.table("File", &schema);
    let mut next = 0;
    while let Some(&name) = page.named.get(next) {
        page.table(title(name), &page.definitions[name]);
        next += 1;
    }
    page.text
}

struct Page<'s> {
    definitions: &'s Value,
    named: Vec<&'s str>,
    text: String,
}

fn title(name: &str) -> &str {
    name.trim_end_matches("Def")
}

fn description(schema: &Value) -> String {
    schema["description"].as_str().unwrap_or_default().replace('\n', " ")
}

impl<'s> Page<'s> {
    fn table(&mut self, title: &str, schema: &'s Value) {
        _ = write!(
            self.text,
            "\n## {title}\n\n{}\n\n| Key | Takes | Meaning |\n| --- | --- | --- |\n",
            description(schema)
        );
        for (key, property) in schema["properties"].as_object().into_iter().flatten() {
            let is_required = schema["required"]
                .as_array()
                .is_some_and(|keys| keys.contains(&key.as_str().into()));
            let (bold, takes) = (if is_required { "**" } else { "" }, self.takes(property));
            _ = writeln!(
                self.text,
                "| {bold}`{key}`{bold} | {takes} | {} |",
                description(property)
            );
        }
    }

    /// What a key takes, in words.
    fn takes(&mut self, schema: &'s Value) -> String {
        if let Some((_, name)) = schema["$ref"].as_str().and_then(|path| path.rsplit_once('/')) {
            return self.named(name);
        }
        let ways =
            ["allOf", "anyOf", "oneOf", "enum"].into_iter().find_map(|key| schema[key].as_array());
        if let Some(ways) = ways {
            let ways = ways.iter().filter(|way| way["type"] != "null");
            return ways.map(|way| self.takes(way)).collect::<Vec<_>>().join(", ");
        }
        let kind = schema["type"].as_str().or(schema["type"][0].as_str());
        match (schema.as_str().or(schema["const"].as_str()), kind, schema["maxItems"].as_u64()) {
            (Some(word), ..) => word.into(),
            (_, Some("array"), Some(count)) => {
                format!("{count} × {}", self.takes(&schema["items"]))
            }
            (_, Some("array"), None) => format!("[{}, …]", self.takes(&schema["items"])),
            (_, Some("object"), _) => {
                format!("NAME = {}", self.takes(&schema["additionalProperties"]))
            }
            (_, Some("string"), _) => "text".into(),
            (_, Some("boolean"), _) => "true, false".into(),
            (_, Some("integer"), _) => "whole number".into(),
            _ => "number".into(),
        }
    }

    fn named(&mut self, name: &'s str) -> String {
        let definition = &self.definitions[name];
        if name == "Scaled" {
            return "number†".into();
        }
        if definition["properties"].is_null() {
            return self.takes(definition);
        }
        if !self.named.contains(&name) {
            self.named.push(name);
        }
        format!("[{}](#{})", title(name), title(name).to_lowercase())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_is_explained() {
        let schema = schema();
        for (name, table) in
            schema["definitions"].as_object().unwrap().iter().chain([(&"File".into(), &schema)])
        {
            for (key, property) in table["properties"].as_object().into_iter().flatten() {
                assert!(!description(property).is_empty(), "{name}.{key}");
            }
        }
    }
}
