//! Perplexity's search API, which runs no model.

use async_trait::async_trait;
use reqwest::{Method, RequestBuilder};
use serde_json::json;

use super::engine::{Advice, Connection, RESULTS, SearchEngine, results};
use crate::claims::Passage;
use crate::evidence::web::{Limits, Service};

const LIMITS: Limits = Limits::new(350, 3, 3).slow();
pub const SERVICE: Service =
    Service { key: "perplexity", title: "Perplexity", base_url: "https://api.perplexity.ai", limits: LIMITS };
const ADVICE: &[Advice] = &[(&[401], "check PERPLEXITY_API_KEY and its credit")];

pub struct PerplexitySearch;

#[async_trait]
impl SearchEngine for PerplexitySearch {
    async fn search(&self, connection: &Connection, query: &str, _language: &str) -> Result<Vec<Passage>, String> {
        let body = json!({"query": query, "max_results": RESULTS, "max_tokens_per_page": 512});
        let complete = |request: RequestBuilder| request.bearer_auth(connection.key()).json(&body);
        results(&connection.call(Method::POST, &["search"], ADVICE, complete).await?["results"], &["snippet"])
    }

    async fn probe(&self, connection: &Connection) -> Option<Result<(), String>> {
        let complete = |request: RequestBuilder| request.bearer_auth(connection.key());
        Some(connection.call(Method::GET, &["v1", "models"], ADVICE, complete).await.map(drop))
    }
}
