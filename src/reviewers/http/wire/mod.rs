//! Wire formats: how a question is written and an answer read. Replies are read loosely, since they gain fields often.
//!
//! No format sends `temperature` or its like, which several vendors refuse.

mod anthropic;
mod completions;
mod gemini;
mod ollama;
mod responses;

use async_trait::async_trait;
use serde_json::{Value, json};

pub use super::manner::{Format, Manner};
use super::server::{Server, Trouble};
use crate::reviewers::Question;
use crate::reviewers::provider::{Answer, Cause};
use crate::text;
pub use anthropic::Anthropic;
pub use completions::{Completions, OpenRouter};
pub use gemini::Gemini;
pub use ollama::Ollama;
pub use responses::{Perplexity, Responses};

#[async_trait]
pub trait Wire: Send + Sync {
    /// The path below the base URL, and the body to post there.
    fn request(&self, model: &str, question: &Question, manner: Manner) -> (String, Value);

    /// Reads a reply that has a good status and no `error` field.
    fn read(&self, reply: &Value) -> Result<Answer, Trouble>;

    /// Proves the key and the model with calls that cost nothing.
    async fn check(&self, server: &Server, model: &str) -> Result<(), Trouble>;

    /// The header that holds the key, where it is not a bearer token.
    fn key_header(&self) -> Option<&'static str> {
        None
    }

    fn headers(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// Whether JSON can be asked for without a schema.
    fn has_json_mode(&self) -> bool {
        true
    }
}

fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn number(value: &Value) -> u64 {
    value.as_u64().unwrap_or_default()
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// The text of those blocks that are of this type.
fn text_of_blocks(blocks: &Value, of_type: &str) -> String {
    items(blocks).filter(|block| block["type"] == of_type).map(|block| string(&block["text"])).collect()
}

fn messages(question: &Question) -> Value {
    json!([{"role": "system", "content": question.system}, {"role": "user", "content": question.user}])
}

fn named_schema(question: &Question) -> Value {
    json!({"name": question.step.name(), "strict": true, "schema": question.schema})
}

/// Says which models there are, in place of the one that was asked for.
fn not_among(models: &[String]) -> Trouble {
    let said = match models {
        [] => "the server lists no models".into(),
        _ => format!("the server has {}", text::cut(&text::one_line(&models.join(", ")), 200)),
    };
    Trouble::Found(Cause::Model, said)
}

/// Whether a listed name is the model. Ollama lists a tag that users leave out, and Google a prefix.
fn is_listed_as(model: &str, listed: &str) -> bool {
    listed == model || listed.trim_end_matches(":latest").trim_start_matches("models/").eq_ignore_ascii_case(model)
}
