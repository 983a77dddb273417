//! Tavily, with a key or without.

use async_trait::async_trait;
use reqwest::{Method, RequestBuilder};
use serde_json::json;

use super::engine::{Advice, Connection, RESULTS, SearchEngine, results};
use crate::claims::Passage;
use crate::evidence::web::{Limits, Service};

const LIMITS: Limits = Limits::new(700, 8, 4).slow();
pub const SERVICE: Service =
    Service { key: "tavily", title: "Tavily", base_url: "https://api.tavily.com", limits: LIMITS };
const ADVICE: &[Advice] = &[(&[401, 432, 433], "check TAVILY_API_KEY and its plan")];

pub struct Tavily;

#[async_trait]
impl SearchEngine for Tavily {
    async fn search(&self, connection: &Connection, query: &str, _language: &str) -> Result<Vec<Passage>, String> {
        let body = json!({"query": query, "search_depth": "basic", "max_results": RESULTS});
        let complete = |request| identified(connection, request).json(&body);
        results(&connection.call(Method::POST, &["search"], ADVICE, complete).await?["results"], &["content"])
    }

    async fn probe(&self, connection: &Connection) -> Option<Result<(), String>> {
        connection.key.as_ref()?;
        Some(
            connection.call(Method::GET, &["usage"], ADVICE, |request| identified(connection, request)).await.map(drop),
        )
    }
}

fn identified(connection: &Connection, request: RequestBuilder) -> RequestBuilder {
    match connection.key {
        Some(_) => request.bearer_auth(connection.key()),
        None => request.header("X-Tavily-Access-Mode", "keyless"),
    }
}
