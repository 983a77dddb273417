//! What every search service implements, and the helpers that they share.

use async_trait::async_trait;
use reqwest::header::HeaderValue;
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;

use crate::claims::{Origin, Passage};
use crate::evidence::web::{Api, ApiResponse, Service};

pub const RESULTS: usize = 5;
/// As Perplexity, Tavily, SearXNG and Brave name it.
const DATE_FIELDS: [&str; 5] = ["last_updated", "date", "published_date", "publishedDate", "page_age"];

/// One service's wire format.
#[async_trait]
pub trait Engine: Send + Sync {
    fn service(&self) -> Service;

    /// The variable that holds its key.
    fn key_variable(&self) -> Option<&'static str> {
        None
    }

    /// Whether it also answers without the key.
    fn is_key_optional(&self) -> bool {
        false
    }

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

    /// The key as a header that is never logged.
    pub fn key_header(&self) -> HeaderValue {
        let mut value = HeaderValue::from_str(self.key()).unwrap_or(HeaderValue::from_static(""));
        value.set_sensitive(true);
        value
    }
}

/// The reply's JSON. An error with one of these statuses gets the advice added.
pub fn json_or_advice(answer: &ApiResponse, statuses: &[u16], advice: &str) -> Result<Value, String> {
    answer
        .json()
        .map_err(|error| if statuses.contains(&answer.status.as_u16()) { format!("{error}; {advice}") } else { error })
}

/// Reads a list of `{url, title, …}`, whose text is in the named fields, as strings or lists of them.
pub fn results(list: &Value, text_fields: &[&str]) -> Result<Vec<Passage>, String> {
    let result = |result: &Value| {
        let fields = text_fields.iter().map(|field| &result[field]);
        let texts = fields.flat_map(|field| field.as_array().map_or(std::slice::from_ref(field), Vec::as_slice));
        let text = texts.filter_map(Value::as_str).collect::<Vec<_>>().join("\n\n");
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
