//! A SearXNG instance of the user's choice.

use async_trait::async_trait;
use itertools::Itertools;
use reqwest::Method;

use super::engine::{Advice, Connection, SearchEngine, results};
use crate::claims::Passage;
use crate::evidence::web::{Limits, Service};

pub const SERVICE: Service =
    Service { key: "searxng", title: "SearXNG", base_url: "", limits: Limits::new(500, 8, 4).slow() };
const ADVICE: &[Advice] = &[
    (&[403], "add `json` to `search.formats` in its settings.yml"),
    (&[429], "its limiter blocks programs, so add this machine to `pass_ip` in its limiter.toml"),
];

pub struct Searxng;

#[async_trait]
impl SearchEngine for Searxng {
    async fn search(&self, connection: &Connection, query: &str, language: &str) -> Result<Vec<Passage>, String> {
        // A word that starts with one of these would pick an engine, a language or a redirect.
        let query = query.split(' ').map(|word| word.trim_start_matches(['!', ':', '<'])).join(" ");
        let parameters = [("q", query.as_str()), ("format", "json"), ("language", language)];
        let body = connection.call(Method::GET, &["search"], ADVICE, |request| request.query(&parameters)).await?;
        let found = results(&body["results"], &["content"])?;
        match body["unresponsive_engines"][0][0].as_str() {
            Some(engine) if found.is_empty() => Err(format!("its engines, such as {engine}, did not respond")),
            _ => Ok(found),
        }
    }
}
