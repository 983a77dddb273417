//! Tests a key and a model with requests that cost nothing.

use serde_json::Value;

use super::error::RequestError;
use super::ollama_tags;
use super::server::ModelServer;
use super::wire::{Wire, gemini_model_path, items, string};
use crate::reviewers::provider::ErrorKind;
use crate::text;

pub async fn check(server: &ModelServer, model: &str) -> Result<(), RequestError> {
    match server.wire {
        // Retired models stay in the catalogue.
        Wire::Anthropic => match server.get(&format!("models/{model}")).await?["lifecycle"].as_str() {
            Some("retired") => Err(unavailable("it is retired")),
            _ => Ok(()),
        },
        Wire::Completions | Wire::XAi => check_model_list(server, model).await,
        Wire::Gemini => server.get(&gemini_model_path(model)).await.map(drop),
        Wire::Ollama => find_among(&ollama_tags::names(&server.get(ollama_tags::PATH).await?), model),
        Wire::OpenRouter => {
            // Its list of models needs no key, so the list proves nothing about ours.
            server.get("key").await?;
            match server.get(&format!("models/{model}/endpoints")).await {
                Err(RequestError::Api(error)) if error.status == 404 => Err(unavailable("OpenRouter does not list it")),
                outcome => outcome.map(drop),
            }
        }
        Wire::Perplexity => {
            check_model_list(server, model).await?;
            // Its list of models is documented as needing no key, so the key is tried on a response that does not exist.
            match server.get("responses/resp_00000000-0000-0000-0000-000000000000").await {
                Err(RequestError::Api(error)) if error.status == 401 => Err(RequestError::Api(error)),
                _ => Ok(()),
            }
        }
        Wire::Responses => match server.get(&format!("models/{model}")).await {
            // Other servers behind this API may have only the list.
            Err(RequestError::Api(error))
                if matches!(error.status, 404 | 405 | 501) && !error.mentions(&["model_not_found"]) =>
            {
                check_model_list(server, model).await
            }
            outcome => outcome.map(drop),
        },
    }
}

/// Looks the model up in the list that a Chat Completions server gives.
async fn check_model_list(server: &ModelServer, model: &str) -> Result<(), RequestError> {
    let list = server.get("models").await?;
    let entries: Vec<&Value> = items(list.get("data").unwrap_or(&list)).collect();
    let names: Vec<String> = entries.iter().map(|entry| string(&entry["id"]).into()).collect();
    // With one model loaded, llama.cpp answers to any name.
    let takes_any_name = matches!(entries[..], [only] if only["owned_by"] == "llamacpp");
    let listed = find_among(&names, model);
    // An alias is not listed, but it can be looked up.
    let is_alias = async { server.get(&format!("models/{model}")).await.is_ok_and(|entry| entry["id"].is_string()) };
    if listed.is_ok() || takes_any_name || is_alias.await { Ok(()) } else { listed }
}

/// The error says which models the server has instead.
fn find_among(names: &[String], model: &str) -> Result<(), RequestError> {
    // Ollama lists a tag that users leave out, and Google lists a prefix.
    let is_model = |name: &String| {
        name == model || name.trim_end_matches(":latest").trim_start_matches("models/").eq_ignore_ascii_case(model)
    };
    match names {
        [] => Err(unavailable("the server lists no models")),
        _ if names.iter().any(is_model) => Ok(()),
        _ => Err(unavailable(&format!("the server has {}", text::cut(&text::one_line(&names.join(", ")), 200)))),
    }
}

fn unavailable(detail: &str) -> RequestError {
    RequestError::BadReply(ErrorKind::ModelUnavailable, detail.into())
}
