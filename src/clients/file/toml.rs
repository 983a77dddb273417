//! Changes TOML in place.

use serde::Serialize;
use serde_json::{Map, Value};
use toml_edit::ser::ValueSerializer;
use toml_edit::{DocumentMut, Item, Table};

type TomlObject = Map<String, Value>;

pub fn parse(text: &str) -> Result<TomlObject, String> {
    // The line is not quoted, since it may hold a key.
    toml::from_str(text).map_err(|error| {
        let before = text.bytes().take(error.span().map_or(0, |span| span.start));
        format!("line {}: {}", before.filter(|byte| *byte == b'\n').count() + 1, error.message().trim())
    })
}

pub fn update(text: &str, old: &TomlObject, new: &TomlObject) -> Option<String> {
    let mut document: DocumentMut = text.parse().ok()?;
    update_table(document.as_item_mut(), old, new)?;
    let after = document.to_string();
    // The library ends every line with a line feed alone.
    Some(if text.contains("\r\n") { after.replace("\r\n", "\n").replace('\n', "\r\n") } else { after })
}

fn update_table(node: &mut Item, old: &TomlObject, new: &TomlObject) -> Option<()> {
    let is_inline = node.is_inline_table();
    let table = node.as_table_like_mut()?;
    for (key, value) in new.iter().filter(|(key, value)| old.get(*key) != Some(*value)) {
        match (old.get(key), value) {
            (Some(Value::Object(old)), Value::Object(new)) => update_table(table.get_mut(key)?, old, new)?,
            (_, Value::Object(new)) if !is_inline => {
                let mut section = Table::new();
                section.set_implicit(true);
                let mut section = Item::Table(section);
                update_table(&mut section, &TomlObject::new(), new)?;
                table.insert(key, section);
            }
            (Some(_), _) => *table.get_mut(key)? = Item::Value(inline(value)?),
            (None, _) => drop(table.insert(key, Item::Value(inline(value)?))),
        }
    }
    for key in old.keys().filter(|key| !new.contains_key(*key)) {
        table.remove(key);
    }
    Some(())
}

fn inline(value: &Value) -> Option<toml_edit::Value> {
    value.serialize(ValueSerializer::new()).ok()
}
