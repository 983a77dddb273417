//! Brave Search.

use async_trait::async_trait;
use itertools::Itertools;
use reqwest::header::{ACCEPT, HeaderValue};
use reqwest::{Method, RequestBuilder};

use super::engine::{Advice, Connection, RESULTS, SearchEngine, results};
use crate::claims::Passage;
use crate::evidence::web::{Limits, Service};
use crate::text::is_among;

/// The smallest plan takes one request a second.
pub const SERVICE: Service =
    Service { key: "brave", title: "Brave", base_url: "https://api.search.brave.com", limits: Limits::new(1050, 1, 1) };
const ADVICE: &[Advice] = &[(&[401, 422, 429], "check BRAVE_API_KEY and its plan")];
/// A longer query is refused.
const MAX_QUERY_WORDS: usize = 50;

pub struct Brave;

#[async_trait]
impl SearchEngine for Brave {
    async fn search(&self, connection: &Connection, query: &str, language: &str) -> Result<Vec<Passage>, String> {
        let count = RESULTS.to_string();
        let query = query.split(' ').take(MAX_QUERY_WORDS).join(" ");
        let parameters = [
            ("q", query.as_str()),
            ("search_lang", search_language(language)),
            ("count", &count),
            ("text_decorations", "false"),
            ("extra_snippets", "true"),
        ];
        let mut key = HeaderValue::from_str(connection.key()).unwrap_or(HeaderValue::from_static(""));
        // This keeps the key out of the logs.
        key.set_sensitive(true);
        let complete = |request: RequestBuilder| {
            request.query(&parameters).header("X-Subscription-Token", &key).header(ACCEPT, "application/json")
        };
        let web = &connection.call(Method::GET, &["res", "v1", "web", "search"], ADVICE, complete).await?["web"];
        if web.is_null() { Ok(Vec::new()) } else { results(&web["results"], &["description", "extra_snippets"]) }
    }
}

/// Brave has codes of its own for some languages, and refuses a code that it does not know.
fn search_language(language: &str) -> &str {
    match language {
        "ja" => "jp",
        "zh" => "zh-hans",
        "pt" => "pt-br",
        _ if is_among(language, "ar cs de es fr he hi hu it ko nl pl ru sv th tr uk vi") => language,
        _ => "en",
    }
}
