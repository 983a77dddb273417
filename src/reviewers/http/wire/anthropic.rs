//! Anthropic's Messages API.

use async_trait::async_trait;
use serde_json::{Value, json};

use super::{Format, Manner, Server, Trouble, Wire, number, string, text_of_blocks};
use crate::reviewers::Question;
use crate::reviewers::provider::{Answer, Cause, Ending};

pub struct Anthropic;

#[async_trait]
impl Wire for Anthropic {
    fn request(&self, model: &str, question: &Question, manner: Manner) -> (String, Value) {
        let mut body = json!({
            "model": model,
            "max_tokens": manner.cap,
            "system": question.system,
            "messages": [{"role": "user", "content": question.user}],
        });
        if manner.low_effort {
            body["output_config"]["effort"] = json!("low");
        }
        if manner.format == Format::Schema {
            body["output_config"]["format"] = json!({"type": "json_schema", "schema": question.schema});
        }
        ("messages".into(), body)
    }

    fn read(&self, reply: &Value) -> Result<Answer, Trouble> {
        Ok(Answer {
            text: text_of_blocks(&reply["content"], "text"),
            ending: match (Ending::named(string(&reply["stop_reason"])), reply["stop_details"]["explanation"].as_str())
            {
                (Ending::Blocked(reason), Some(explanation)) => Ending::Blocked(format!("{reason}: {explanation}")),
                (ending, _) => ending,
            },
            model: string(&reply["model"]).into(),
            input_tokens: number(&reply["usage"]["input_tokens"]),
            output_tokens: number(&reply["usage"]["output_tokens"]),
            passages: Vec::new(),
        })
    }

    async fn check(&self, server: &Server, model: &str) -> Result<(), Trouble> {
        // Retired models stay in the catalogue.
        if server.get(&format!("models/{model}")).await?["lifecycle"] == "retired" {
            return Err(Trouble::Found(Cause::Model, "it is retired".into()));
        }
        Ok(())
    }

    fn key_header(&self) -> Option<&'static str> {
        Some("x-api-key")
    }

    fn headers(&self) -> &'static [(&'static str, &'static str)] {
        &[("anthropic-version", "2026-10-21")]
    }

    fn has_json_mode(&self) -> bool {
        false
    }
}
