//! What every search service implements, and the helpers that they share.

use async_trait::async_trait;
use itertools::Itertools;
use reqwest::{Method, RequestBuilder};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;

use crate::claims::{Origin, Passage};
use crate::evidence::web::Api;

pub const RESULTS: usize = 5;
/// The names that Perplexity, Tavily, SearXNG and Brave give to a result's date.
const DATE_FIELDS: [&str; 5] = ["last_updated", "date", "published_date", "publishedDate", "page_age"];

/// Some statuses of HTTP, and what the user should do when the service answers with one of them.
pub type Advice = (&'static [u16], &'static str);

/// One service's wire format.
#[async_trait]
pub trait SearchEngine: Send + Sync {
    /// How many of these searches its rate limit allows now, and why the others must be left out.
    fn admit(&self, searches: usize) -> (usize, Option<String>) {
        (searches, None)
    }

    /// Each result is one passage of any length. `language` is an ISO 639-1 code.
    async fn search(&self, connection: &Connection, query: &str, language: &str) -> Result<Vec<Passage>, String>;

    /// Makes a call that costs nothing, if the service has one.
    async fn probe(&self, _connection: &Connection) -> Option<Result<(), String>> {
        None
    }
}

/// A service's client and key.
pub struct Connection {
    pub api: Api,
    pub key: Option<SecretString>,
}

impl Connection {
    pub fn key(&self) -> &str {
        self.key.as_ref().map_or("", ExposeSecret::expose_secret)
    }

    /// Sends a request to this path of the service, and returns the JSON of its reply.
    pub async fn call(
        &self,
        method: Method,
        path: &[&str],
        advice: &[Advice],
        complete: impl Fn(RequestBuilder) -> RequestBuilder,
    ) -> Result<Value, String> {
        let answer = self.api.send(method, self.api.url(path)?, complete).await?;
        match advice.iter().find(|(statuses, _)| statuses.contains(&answer.status.as_u16())) {
            Some((_, advice)) => answer.json().map_err(|error| format!("{error}; {advice}")),
            None => answer.json(),
        }
    }
}

/// Reads a list of `{url, title, …}`, whose text is in the named fields, as strings or lists of them.
pub fn results(list: &Value, text_fields: &[&str]) -> Result<Vec<Passage>, String> {
    let result = |result: &Value| {
        let fields = text_fields.iter().map(|field| &result[field]);
        let texts = fields.flat_map(|field| field.as_array().map_or(std::slice::from_ref(field), Vec::as_slice));
        let text = texts.filter_map(Value::as_str).join("\n\n");
        let url = result["url"].as_str().filter(|url| url.starts_with("http"))?;
        Some(Passage {
            heading: result["title"].as_str().unwrap_or_default().into(),
            title: result["title"].as_str().unwrap_or_default().into(),
            date: DATE_FIELDS.iter().find_map(|field| result[field].as_str()).unwrap_or_default().into(),
            ..Passage::new(url, text, Origin::Search)
        })
    };
    Ok(list.as_array().ok_or("its reply has no list of results")?.iter().filter_map(result).take(RESULTS).collect())
}
