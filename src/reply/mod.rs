//! Finds the answer in what a model wrote, however it was wrapped. The fact check and the debate parse the rest.

mod backslashes;
mod entries;
mod json;

pub use entries::Entries;
pub use json::JsonNode;
use serde_json::{Value, json};

/// A model's reply, beside the prompt that it answers.
#[derive(Debug, Clone, Copy)]
pub struct Exchange<'a> {
    pub system: &'a str,
    pub user: &'a str,
    pub reply: &'a str,
    /// The provider said that the reply hit a limit.
    pub cut: bool,
}

impl Exchange<'_> {
    /// The reply without the model's thinking, and without the prompt where the model repeated it.
    pub fn prose(&self) -> String {
        let mut reply = without_thinking(self.reply.trim()).to_string();
        for prompt in [self.system.trim(), self.user.trim()] {
            if !prompt.is_empty() && reply.len() >= prompt.len() {
                reply = reply.replace(prompt, "");
            }
        }
        let reply = reply.trim();
        serde_json::from_str(reply).unwrap_or_else(|_| reply.to_string())
    }

    /// The last object in the reply that has the field `key`. A bare list of objects with the field `entry_key` stands
    /// for that field. Whatever the prompt holds too, such as our example, is never an answer.
    pub fn answer(&self, key: &str, entry_key: &str) -> Option<JsonNode> {
        let prose = self.prose();
        let wrap = |list: JsonNode| JsonNode::Object { fields: vec![(key.to_string(), list)], closed: true };
        let find = |value: JsonNode| match &value {
            JsonNode::List { items, .. } if items.iter().any(|item| item.get(entry_key).is_some()) => Some(wrap(value)),
            _ => object_with_field(value, key),
        };
        let bare = prose.trim_matches('`').trim_start_matches("json").split_whitespace().collect::<String>();
        if bare == "[]" {
            return Some(wrap(JsonNode::List { items: Vec::new(), closed: true }));
        }
        let in_prompt: Vec<JsonNode> = self.values_in_prompt().filter_map(find).collect();
        // A prompt may well spell out the empty answer, and a reply of nothing else is no echo.
        let is_empty_answer = bare == format!("{{\"{key}\":[]}}");
        self.values(&prose).into_iter().filter_map(find).rfind(|found| is_empty_answer || !in_prompt.contains(found))
    }

    /// Every entry that has the field `entry_key`, wherever in the reply it is, but none that the prompt holds too.
    /// Those of an earlier answer with the field `key` come apart, since the model may have thought better of them.
    pub fn all_entries(&self, key: &str, entry_key: &str) -> Entries {
        let in_prompt = Entries::collect(self.values_in_prompt(), entry_key).current;
        let mut values = self.values(&self.prose());
        let is_answer = |value: &JsonNode| object_with_field(value.clone(), key).is_some();
        let last_answer = values.iter().rposition(is_answer).unwrap_or(0);
        let earlier: Vec<JsonNode> = values.extract_if(..last_answer, |value| is_answer(value)).collect();
        let mut entries = Entries::collect(values, entry_key);
        entries.earlier = Entries::collect(earlier, entry_key).current;
        entries.current.retain(|entry| !in_prompt.contains(entry));
        entries.earlier.retain(|entry| !in_prompt.contains(entry));
        if self.user.contains(&format!("\"{entry_key}\"")) {
            // The reply may only be quoting the draft.
            entries.swallowed = 0;
        }
        entries
    }

    fn values_in_prompt(&self) -> impl Iterator<Item = JsonNode> {
        json::values(self.system).chain(json::values(self.user))
    }

    fn values(&self, prose: &str) -> Vec<JsonNode> {
        json::values(&backslashes::double_literal_backslashes(prose, self.user)).collect()
    }

    /// The whole entries of the list `key`, or the one entry that a model sent in its place.
    pub fn entries(&self, key: &str, entry_key: &str) -> Option<Vec<JsonNode>> {
        match self.answer(key, entry_key).and_then(|answer| answer.get(key).cloned()).map(JsonNode::decoded) {
            Some(list @ JsonNode::List { .. }) => Some(whole_items(list)),
            Some(entry @ JsonNode::Object { .. }) => Some(vec![entry]),
            _ => self.answer(entry_key, entry_key).map(|entry| vec![entry]),
        }
    }
}

/// The items of a list that the reply did not end in the middle of.
pub fn whole_items(list: JsonNode) -> Vec<JsonNode> {
    let JsonNode::List { items, .. } = list else { return Vec::new() };
    items.into_iter().map(JsonNode::decoded).filter(JsonNode::is_closed).collect()
}

/// The object with the field `key`, which may be wrapped in others.
fn object_with_field(value: JsonNode, key: &str) -> Option<JsonNode> {
    match value {
        _ if value.get(key).is_some() => Some(value),
        JsonNode::Object { fields, .. } => {
            fields.into_iter().rev().find_map(|(_, inner)| object_with_field(inner, key))
        }
        JsonNode::List { items, .. } => items.into_iter().rev().find_map(|inner| object_with_field(inner, key)),
        _ => None,
    }
}

fn without_thinking(reply: &str) -> &str {
    for (open, close) in [("<think>", "</think>"), ("<thinking>", "</thinking>")] {
        if reply.starts_with(open) {
            return reply.split_once(close).map_or("", |(_, answer)| answer);
        }
        // Some chat templates put the opening tag in the prompt.
        let is_in_json = |before: &str| {
            before.starts_with(['{', '[', '`', '"']) || (before.contains("{\"") && before.matches('"').count() % 2 == 1)
        };
        if let Some((_, answer)) = reply.split_once(close).filter(|(before, _)| !is_in_json(before)) {
            return answer;
        }
    }
    reply
}

/// An object schema that every provider takes: all fields required, and no others allowed.
pub fn object_schema(fields: impl IntoIterator<Item = (&'static str, Value)>) -> Value {
    let properties: serde_json::Map<_, _> = fields.into_iter().map(|(name, of)| (name.to_string(), of)).collect();
    let required: Vec<&String> = properties.keys().collect();
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

/// The schema of a list of objects.
pub fn list_schema(fields: impl IntoIterator<Item = (&'static str, Value)>) -> Value {
    json!({"type": "array", "items": object_schema(fields)})
}

pub fn text_schema() -> Value {
    json!({"type": "string"})
}

pub fn integer_schema() -> Value {
    json!({"type": "integer"})
}
