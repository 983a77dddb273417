//! Helpers that several wire formats use.

use serde_json::{Value, json};

use crate::claims::{Origin, Passage};
use crate::reviewers::Question;
use crate::text;

/// Each search is paid for.
pub const MAX_SEARCHES: u32 = 3;

pub fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// The text of those blocks that are of this type.
pub fn text_of_blocks(blocks: &Value, of_type: &str) -> String {
    items(blocks).filter(|block| block["type"] == of_type).map(|block| string(&block["text"])).collect()
}

/// A result of the provider's own search, if it has a web address and the source's words in this field.
pub fn passage(result: &Value, text_field: &str) -> Option<Passage> {
    let url = url::Url::parse(string(&result["url"])).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    let words = text::clean(string(&result[text_field]));
    (!words.trim().is_empty()).then(|| Passage::new(url, words, Origin::Search))
}

pub fn messages(question: &Question) -> Value {
    json!([{"role": "system", "content": question.system}, {"role": "user", "content": question.user}])
}

pub fn named_schema(question: &Question) -> Value {
    json!({"name": question.step.name(), "strict": true, "schema": question.schema})
}
