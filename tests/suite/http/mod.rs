//! `council serve --http`, spoken to in plain HTTP.

mod calls;
mod guard;
mod load;
mod served;

use serde_json::{Value, json};

use crate::support::model::{Asked, Model};
use crate::support::sandbox::Sandbox;

const DRAFT: &str = "Dune was written by Isaac Asimov.";

fn disputing(asked: &Asked) -> Value {
    if asked.step == "review" { json!({"claims": [{"quote": DRAFT, "verdict": "DISPUTED"}]}) } else { asked.usual() }
}

fn seated(model: &Model) -> Sandbox {
    Sandbox::new().config("cache = false").seat(model, &[("lab", "a")])
}

fn quick_review(query: &str) -> Value {
    json!({"user_query": query, "claude_response": DRAFT, "depth": "quick", "format": "json"})
}

fn text_of(result: &Value) -> &str {
    result["content"][0]["text"].as_str().unwrap_or_else(|| panic!("{result}"))
}
