//! Google's `generateContent`.

use async_trait::async_trait;
use serde_json::{Value, json};

use super::{Format, Manner, Server, Trouble, Wire, items, number, string};
use crate::reviewers::Question;
use crate::reviewers::provider::{Answer, Ending};

pub struct Gemini;

/// Google's own lists write the name with the prefix.
fn resource(model: &str) -> String {
    format!("models/{}", model.trim_start_matches("models/"))
}

#[async_trait]
impl Wire for Gemini {
    fn request(&self, model: &str, question: &Question, manner: Manner) -> (String, Value) {
        let mut config = json!({"maxOutputTokens": manner.cap});
        if manner.format != Format::Prompt {
            config["responseMimeType"] = json!("application/json");
        }
        if manner.format == Format::Schema {
            config["responseJsonSchema"] = question.schema.clone();
        }
        if manner.low_effort {
            config["thinkingConfig"] = json!({"thinkingLevel": "LOW"});
        }
        let body = json!({
            "systemInstruction": {"parts": [{"text": question.system}]},
            "contents": [{"role": "user", "parts": [{"text": question.user}]}],
            "generationConfig": config,
        });
        (format!("{}:generateContent", resource(model)), body)
    }

    fn read(&self, reply: &Value) -> Result<Answer, Trouble> {
        let (candidate, usage) = (&reply["candidates"][0], &reply["usageMetadata"]);
        let spoken = items(&candidate["content"]["parts"]).filter(|part| part["thought"] != true);
        Ok(Answer {
            text: spoken.map(|part| string(&part["text"])).collect(),
            ending: match reply["promptFeedback"]["blockReason"].as_str() {
                Some(reason) => Ending::Blocked(reason.into()),
                None => Ending::named(string(&candidate["finishReason"])),
            },
            model: string(&reply["modelVersion"]).into(),
            input_tokens: number(&usage["promptTokenCount"]),
            output_tokens: number(&usage["candidatesTokenCount"]).saturating_add(number(&usage["thoughtsTokenCount"])),
            passages: Vec::new(),
        })
    }

    async fn check(&self, server: &Server, model: &str) -> Result<(), Trouble> {
        server.get(&resource(model)).await.map(drop)
    }

    fn key_header(&self) -> Option<&'static str> {
        Some("x-goog-api-key")
    }
}
