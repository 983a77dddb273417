//! The fields that the replies of both rounds share.

use serde_json::{Value, json};

use crate::reply::{JsonNode, text_schema, whole_items};
use crate::text;

/// The most that is kept of a reason, a correction or an assessment.
pub const MAX_FIELD_CHARS: usize = 2_000;
/// For one verdict or one concern.
const MAX_QUOTATIONS: usize = 8;
/// The correction that asks for the claim's words to be removed.
const DELETE: &str = "[delete]";

pub fn bounded_field(field: String) -> String {
    text::cut(&field, MAX_FIELD_CHARS).into_owned()
}

/// A correction goes into the draft, so half of one is worse than none.
pub fn fits_whole(correction: &str) -> bool {
    correction.chars().count() <= MAX_FIELD_CHARS
}

/// A field that models fill with `None` or `N/A` when they have nothing to say.
pub fn optional(entry: &JsonNode, name: &str) -> Option<String> {
    Some(entry.text_of(&[name])).filter(|value| !means_nothing(value))
}

pub fn means_nothing(value: &str) -> bool {
    const NOTHING: [&str; 8] =
        ["", "[]", "none", "null", "n/a", "not applicable", "no correction needed", "none needed"];
    NOTHING.contains(&value.trim_matches(['.', '-', '"']).to_lowercase().as_str())
}

/// The quotations in a field that holds one text or a list of them.
pub fn quotations(entry: &JsonNode, name: &str) -> Vec<String> {
    let texts = match entry.get(name) {
        Some(JsonNode::List { items, .. }) => items.iter().map(JsonNode::text).collect(),
        _ => vec![entry.text_of(&[name])],
    };
    texts.into_iter().filter(|text| !means_nothing(text)).take(MAX_QUOTATIONS).map(bounded_field).collect()
}

pub fn quotations_schema() -> Value {
    json!({"type": "array", "items": text_schema()})
}

/// The whole entries of a field that holds a list of them, or a single one. `None` if the field is missing.
pub fn entries(answer: &JsonNode, name: &str) -> Option<Vec<JsonNode>> {
    match answer.get(name)?.clone().decoded() {
        JsonNode::Null => None,
        list @ JsonNode::List { .. } => Some(whole_items(list)),
        single => Some(Vec::from_iter(single.is_closed().then_some(single))),
    }
}

pub fn reason(entry: &JsonNode) -> String {
    entry.text_of(&["reason", "reasoning", "explanation"])
}

/// Empty for a deletion.
pub fn correction(entry: &JsonNode) -> Option<String> {
    optional(entry, "correction").map(|it| if it.eq_ignore_ascii_case(DELETE) { String::new() } else { it })
}

/// Whether the reviewer said that its quotation only bears on the claim.
pub fn is_indirect(entry: &JsonNode) -> bool {
    ["false", "no", "0"].contains(&entry.text_of(&["settles"]).to_lowercase().as_str())
}

pub fn waived_sentences(answer: &JsonNode) -> Vec<usize> {
    answer.get("no_claim").map(JsonNode::numbers).unwrap_or_default()
}
