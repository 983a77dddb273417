//! Finds a reply's entries wherever its broken brackets have left them, so that no verdict is lost in silence.

use super::json::JsonNode;

#[derive(Debug, Default)]
pub struct Entries {
    pub current: Vec<JsonNode>,
    /// From an answer that a later one follows.
    pub earlier: Vec<JsonNode>,
    /// How many could not be read, because a missing comma or quote made them part of a string.
    pub swallowed: usize,
}

impl Entries {
    /// The closed objects that have the field `key`, at any depth.
    pub(super) fn collect(values: impl IntoIterator<Item = JsonNode>, key: &str) -> Self {
        let mut entries = Self::default();
        values.into_iter().for_each(|value| entries.add(value, key));
        entries
    }

    fn add(&mut self, value: JsonNode, key: &str) {
        match value.decoded() {
            JsonNode::Null => {}
            JsonNode::Text(text) => self.count_swallowed(&text, key),
            JsonNode::List { items, .. } => items.into_iter().for_each(|item| self.add(item, key)),
            object @ JsonNode::Object { .. } if object.get(key).is_some() && !object.has_list_of_objects() => {
                self.add_entry(object, key);
            }
            JsonNode::Object { fields, .. } => fields.into_iter().for_each(|(_, inner)| self.add(inner, key)),
        }
    }

    /// Two entries that ran together are split where a field's name repeats.
    fn add_entry(&mut self, object: JsonNode, key: &str) {
        let JsonNode::Object { fields, closed } = object else { return };
        let mut entry: Vec<(String, JsonNode)> = Vec::new();
        for (name, value) in fields {
            if entry.iter().any(|(earlier, _)| *earlier == name) {
                self.current.push(JsonNode::Object { fields: std::mem::take(&mut entry), closed: true });
            }
            match &value {
                JsonNode::Text(text) => self.count_swallowed(text, key),
                nested => self.add(nested.clone(), key),
            }
            entry.push((name, value));
        }
        if closed {
            self.current.push(JsonNode::Object { fields: entry, closed });
        }
    }

    fn count_swallowed(&mut self, text: &str, key: &str) {
        self.swallowed += text.matches(&format!("\"{key}\":")).count();
    }
}
