//! Perplexity's search API, which runs no model.

use std::time::Duration;

use async_trait::async_trait;
use reqwest::Method;
use serde_json::json;

use super::engine::{Connection, Engine, RESULTS, json_or_advice, results};
use crate::claims::Passage;
use crate::evidence::web::{Limits, Service};

const ADVICE: &str = "check PERPLEXITY_API_KEY and its credit";

pub struct PerplexitySearch;

#[async_trait]
impl Engine for PerplexitySearch {
    fn service(&self) -> Service {
        let limits = Limits { timeout: Duration::from_millis(3500), ..Limits::new(350, 3, 3) };
        Service { key: "perplexity", title: "Perplexity", base_url: "https://api.perplexity.ai", limits }
    }

    fn key_variable(&self) -> Option<&'static str> {
        Some("PERPLEXITY_API_KEY")
    }

    async fn search(&self, connection: &Connection, query: &str, _language: &str) -> Result<Vec<Passage>, String> {
        let body = json!({"query": query, "max_results": RESULTS, "max_tokens_per_page": 512});
        let url = connection.api.url(&["search"])?;
        let answer =
            connection.api.send(Method::POST, url, |request| request.bearer_auth(connection.key()).json(&body)).await?;
        results(&json_or_advice(&answer, &[401], ADVICE)?["results"], &["snippet"])
    }

    async fn probe(&self, connection: &Connection) -> Option<Result<(), String>> {
        let url = connection.api.url(&["v1", "models"]).ok()?;
        let answer = connection.api.send(Method::GET, url, |request| request.bearer_auth(connection.key())).await;
        Some(answer.and_then(|answer| json_or_advice(&answer, &[401], ADVICE)).map(drop))
    }
}
