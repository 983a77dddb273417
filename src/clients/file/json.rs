//! Changes JSON in place. Gemini CLI's settings may have comments.

use std::sync::LazyLock;

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstObject, CstRootNode};
use regex::Regex;
use serde_json::{Map, Value};

type JsonObject = Map<String, Value>;

/// JavaScript may write half of a surrogate pair, which the parser refuses. This stands for its `\u` meanwhile.
const HIDDEN_ESCAPE: &str = "\\/\u{10fffd}";
static SURROGATE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\\u([dD][89a-fA-F][[:xdigit:]]{2})").unwrap());

fn tree(text: &str) -> Result<CstRootNode, String> {
    // What no client reads is an error here too.
    let options = ParseOptions {
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_trailing_commas: false,
        ..ParseOptions::default()
    };
    let text = SURROGATE.replace_all(text, format!("{HIDDEN_ESCAPE}$1"));
    CstRootNode::parse(&text, &options).map_err(|error| error.to_string())
}

pub fn parse(text: &str) -> Result<JsonObject, String> {
    match tree(text)?.to_serde_value() {
        None => Ok(JsonObject::new()),
        Some(Value::Object(object)) => Ok(object),
        Some(_) => Err("it holds no JSON object".into()),
    }
}

/// The text of the value at the end of these keys.
pub fn source_of(text: &str, keys: &[&str]) -> Option<String> {
    let (last, above) = keys.split_last()?;
    let root = tree(text).ok()?;
    let parent = above.iter().try_fold(root.object_value()?, |object, key| object.object_value(key))?;
    Some(parent.get(last)?.to_string())
}

pub fn update(text: &str, old: &JsonObject, new: &JsonObject) -> Option<String> {
    let root = tree(text).ok()?;
    update_object(&root.object_value_or_create()?, old, new)?;
    Some(root.to_string().replace(HIDDEN_ESCAPE, "\\u"))
}

fn update_object(node: &CstObject, old: &JsonObject, new: &JsonObject) -> Option<()> {
    for (key, value) in new.iter().filter(|(key, value)| old.get(*key) != Some(*value)) {
        match (old.get(key), value) {
            (None, _) => drop(node.append(key, input(value))),
            (Some(Value::Object(old)), Value::Object(new)) => update_object(&node.object_value(key)?, old, new)?,
            (Some(Value::Array(old)), Value::Array(new)) if old.iter().chain(new).all(Value::is_object) => {
                update_objects(&node.array_value(key)?, old, new)?;
            }
            _ => node.get(key)?.set_value(input(value)),
        }
    }
    for key in old.keys().filter(|key| !new.contains_key(*key)) {
        node.get(key)?.remove();
    }
    Some(())
}

fn update_objects(node: &CstArray, old: &[Value], new: &[Value]) -> Option<()> {
    let mut surplus = old.len().saturating_sub(new.len());
    let mut new = new.iter().peekable();
    for (element, old) in node.elements().into_iter().zip(old) {
        match new.next_if(|new| surplus == 0 || *new == old) {
            Some(new) => update_object(&element.as_object()?, old.as_object()?, new.as_object()?)?,
            None => {
                element.remove();
                surplus -= 1;
            }
        }
    }
    new.for_each(|value| drop(node.append(input(value))));
    Some(())
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(value) => CstInputValue::Bool(*value),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => {
            CstInputValue::Object(fields.iter().map(|(key, it)| (key.clone(), input(it))).collect())
        }
    }
}
