//! Search services, one file each.

mod brave;
mod engine;
mod perplexity;
mod searxng;
mod tavily;
mod wikipedia;

use secrecy::ExposeSecret;

use self::engine::{Connection, Engine};
use super::web::Api;
use crate::claims::Passage;
use crate::config::{Config, KeyProblem, SearchService};
use crate::draft::{MASK, mask_secrets};
use crate::net::Net;
use crate::report::SearchHealth;
use crate::text;

/// A configured search service.
pub struct Searcher {
    engine: Box<dyn Engine>,
    connection: Connection,
    key_problem: Option<KeyProblem>,
}

impl Searcher {
    pub fn configured(config: &Config, net: &Net) -> Vec<Self> {
        let (named, endpoints) = (&config.evidence.search, &config.evidence.endpoints);
        let distinct = named.iter().enumerate().filter(|(index, service)| !named[..*index].contains(service));
        let searcher = |(_, service): (usize, &SearchService)| {
            let (engine, endpoint): (Box<dyn Engine>, _) = match service {
                SearchService::Wikipedia => (Box::new(wikipedia::Wikipedia::new(config)), &endpoints.wikipedia),
                SearchService::Tavily => (Box::new(tavily::Tavily), &endpoints.tavily),
                SearchService::Brave => (Box::new(brave::Brave), &endpoints.brave),
                SearchService::Searxng => (Box::new(searxng::Searxng), &endpoints.searxng),
                SearchService::Perplexity => (Box::new(perplexity::PerplexitySearch), &endpoints.perplexity),
            };
            let (key, key_problem) = match engine.key_variable().map(|variable| config.env.key(variable)).transpose() {
                Ok(key) => (key, None),
                Err(problem) if engine.is_key_optional() && !matches!(problem, KeyProblem::Stray { .. }) => {
                    (None, None)
                }
                Err(problem) => (None, Some(problem)),
            };
            Self {
                connection: Connection { api: Api::new(engine.service(), endpoint.as_deref(), net), key },
                engine,
                key_problem,
            }
        };
        distinct.map(searcher).collect()
    }

    pub fn title(&self) -> &'static str {
        self.connection.api.service.title
    }

    pub fn key_variable(&self) -> Option<&'static str> {
        self.engine.key_variable()
    }

    /// Whether offline mode forbids the service.
    pub fn is_blocked_offline(&self) -> bool {
        self.connection.api.is_blocked_offline()
    }

    /// How many of these searches may be made now, and why the others may not.
    pub fn admit(&self, searches: usize) -> (usize, Option<String>) {
        self.engine.admit(searches)
    }

    pub async fn search(&self, query: &str, language: &str) -> Result<Vec<Passage>, String> {
        self.ready()?;
        self.engine.search(&self.connection, query, language).await.map_err(|error| self.redacted(&error))
    }

    pub async fn status(&self) -> SearchHealth {
        let result = match self.ready() {
            Err(problem) => Some(Err(problem)),
            Ok(()) if self.is_blocked_offline() => None,
            Ok(()) => self.engine.probe(&self.connection).await,
        };
        SearchHealth {
            name: self.connection.api.service.key.into(),
            host: self
                .connection
                .api
                .url(&[])
                .ok()
                .and_then(|url| url.host_str().map(String::from))
                .unwrap_or_default(),
            online: result.as_ref().map(Result::is_ok),
            error: result.and_then(Result::err).map(|error| self.redacted(&error)),
        }
    }

    fn ready(&self) -> Result<(), String> {
        self.connection.api.url(&[])?;
        self.key_problem.as_ref().map_or(Ok(()), |problem| Err(problem.to_string()))
    }

    /// A service may echo the key in its reason.
    fn redacted(&self, error: &str) -> String {
        let error = self.connection.key.as_ref().map_or(error.into(), |key| error.replace(key.expose_secret(), MASK));
        text::cut(&mask_secrets(&error), 400).into()
    }
}
