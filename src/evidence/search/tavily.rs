//! Tavily, with a key or without.

use std::time::Duration;

use async_trait::async_trait;
use reqwest::{Method, RequestBuilder};
use serde_json::json;

use super::{Engine, Line, RESULTS, json_or_advice, results};
use crate::claims::Passage;
use crate::evidence::web::{Limits, Service};

const ADVICE: &str = "check TAVILY_API_KEY and its plan";

pub struct Tavily;

#[async_trait]
impl Engine for Tavily {
    fn service(&self) -> Service {
        let limits = Limits { patience: Duration::from_millis(3500), ..Limits::new(700, 8, 4) };
        Service { key: "tavily", title: "Tavily", base_url: "https://api.tavily.com", limits }
    }

    fn key_variable(&self) -> Option<&'static str> {
        Some("TAVILY_API_KEY")
    }

    fn is_key_optional(&self) -> bool {
        true
    }

    async fn search(&self, line: &Line, query: &str, _language: &str) -> Result<Vec<Passage>, String> {
        let body = json!({"query": query, "search_depth": "basic", "max_results": RESULTS});
        let url = line.api.url(&["search"])?;
        let answer = line.api.send(Method::POST, url, |request| identified(line, request).json(&body)).await?;
        results(&json_or_advice(&answer, &[401, 432, 433], ADVICE)?["results"], &["content"])
    }

    async fn probe(&self, line: &Line) -> Option<Result<(), String>> {
        line.key.as_ref()?;
        let answer =
            line.api.send(Method::GET, line.api.url(&["usage"]).ok()?, |request| identified(line, request)).await;
        Some(answer.and_then(|answer| json_or_advice(&answer, &[401], ADVICE)).map(drop))
    }
}

fn identified(line: &Line, request: RequestBuilder) -> RequestBuilder {
    match line.key {
        Some(_) => request.bearer_auth(line.key()),
        None => request.header("X-Tavily-Access-Mode", "keyless"),
    }
}
