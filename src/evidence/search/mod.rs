//! Search services, one file each.

mod brave;
mod language;
mod perplexity;
mod searxng;
mod tavily;
mod wikipedia;

use async_trait::async_trait;
use reqwest::header::HeaderValue;
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;

use super::web::{Answer, Api, Service};
use crate::claims::{Origin, Passage};
use crate::config::{Config, KeyProblem, SearchService};
use crate::draft::{MASK, mask_secrets};
use crate::net::Net;
use crate::report::SearchHealth;
use crate::text;
pub use language::language_of;

const RESULTS: usize = 5;

/// One service's wire format.
#[async_trait]
trait Engine: Send + Sync {
    fn service(&self) -> Service;

    /// The variable that holds its key.
    fn key_variable(&self) -> Option<&'static str> {
        None
    }

    /// Whether it also answers without the key.
    fn is_key_optional(&self) -> bool {
        false
    }

    /// Each result is one passage of any length. `language` is an ISO 639-1 code.
    async fn search(&self, line: &Line, query: &str, language: &str) -> Result<Vec<Passage>, String>;

    /// Makes a call that costs nothing, if the service has one.
    async fn probe(&self, _line: &Line) -> Option<Result<(), String>> {
        None
    }
}

/// The way to a service.
struct Line {
    api: Api,
    key: Option<SecretString>,
}

/// A configured search service.
pub struct Searcher {
    engine: &'static dyn Engine,
    line: Line,
    key_problem: Option<KeyProblem>,
}

impl Searcher {
    pub fn configured(config: &Config, net: &Net) -> Vec<Self> {
        let (named, endpoints) = (&config.evidence.search, &config.evidence.endpoints);
        let distinct = named.iter().enumerate().filter(|(index, service)| !named[..*index].contains(service));
        let searcher = |(_, service): (usize, &SearchService)| {
            let (engine, endpoint): (&'static dyn Engine, _) = match service {
                SearchService::Wikipedia => (&wikipedia::Wikipedia, &endpoints.wikipedia),
                SearchService::Tavily => (&tavily::Tavily, &endpoints.tavily),
                SearchService::Brave => (&brave::Brave, &endpoints.brave),
                SearchService::Searxng => (&searxng::Searxng, &endpoints.searxng),
                SearchService::Perplexity => (&perplexity::Perplexity, &endpoints.perplexity),
            };
            let (key, key_problem) = match engine.key_variable().map(|variable| config.env.key(variable)).transpose() {
                Ok(key) => (key, None),
                Err(problem) if engine.is_key_optional() && !matches!(problem, KeyProblem::Stray { .. }) => {
                    (None, None)
                }
                Err(problem) => (None, Some(problem)),
            };
            Self { engine, line: Line { api: Api::new(engine.service(), endpoint.as_deref(), net), key }, key_problem }
        };
        distinct.map(searcher).collect()
    }

    pub fn title(&self) -> &'static str {
        self.line.api.service.title
    }

    /// Whether offline mode forbids the service.
    pub fn is_cut_off(&self) -> bool {
        self.line.api.is_cut_off()
    }

    pub async fn search(&self, query: &str, language: &str) -> Result<Vec<Passage>, String> {
        self.ready()?;
        self.engine.search(&self.line, query, language).await.map_err(|error| self.redacted(&error))
    }

    pub async fn status(&self) -> SearchHealth {
        let result = match self.ready() {
            Err(problem) => Some(Err(problem)),
            Ok(()) if self.is_cut_off() => None,
            Ok(()) => self.engine.probe(&self.line).await,
        };
        SearchHealth {
            name: self.line.api.service.key.into(),
            host: self.line.api.url(&[]).ok().and_then(|url| url.host_str().map(String::from)).unwrap_or_default(),
            online: result.as_ref().map(Result::is_ok),
            error: result.and_then(Result::err).map(|error| self.redacted(&error)),
        }
    }

    fn ready(&self) -> Result<(), String> {
        self.line.api.url(&[])?;
        self.key_problem.as_ref().map_or(Ok(()), |problem| Err(problem.to_string()))
    }

    /// A service may echo the key in its reason.
    fn redacted(&self, error: &str) -> String {
        let error = self.line.key.as_ref().map_or(error.into(), |key| error.replace(key.expose_secret(), MASK));
        text::cut(&mask_secrets(&error), 400).into()
    }
}

impl Line {
    fn key(&self) -> &str {
        self.key.as_ref().map_or("", ExposeSecret::expose_secret)
    }

    /// The key as a header that is never logged.
    fn key_header(&self) -> HeaderValue {
        let mut value = HeaderValue::from_str(self.key()).unwrap_or(HeaderValue::from_static(""));
        value.set_sensitive(true);
        value
    }
}

/// The reply's JSON. An error with one of these statuses gets the advice added.
fn json_or_advice(answer: &Answer, statuses: &[u16], advice: &str) -> Result<Value, String> {
    answer
        .json()
        .map_err(|error| if statuses.contains(&answer.status.as_u16()) { format!("{error}; {advice}") } else { error })
}

/// Reads a list of `{url, title, …}`, whose text is in the named fields, as strings or lists of them.
fn results(list: &Value, text_fields: &[&str]) -> Result<Vec<Passage>, String> {
    let result = |result: &Value| {
        let fields = text_fields.iter().map(|field| &result[field]);
        let texts = fields.flat_map(|field| field.as_array().map_or(std::slice::from_ref(field), Vec::as_slice));
        let text = texts.filter_map(Value::as_str).collect::<Vec<_>>().join("\n\n");
        let url = result["url"].as_str().filter(|url| url.starts_with("http"))?;
        Some(Passage {
            heading: result["title"].as_str().unwrap_or_default().into(),
            ..Passage::new(url, text, Origin::Search)
        })
    };
    Ok(list.as_array().ok_or("its reply has no list of results")?.iter().filter_map(result).take(RESULTS).collect())
}
