//! Search services, one file each.

mod brave;
mod engine;
mod perplexity;
mod searxng;
mod tavily;
mod wikipedia;

use std::collections::BTreeMap;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use secrecy::ExposeSecret;
use tokio::time::Instant;

use self::engine::{Connection, SearchEngine};
use self::wikipedia::Wikipedia;
use super::read;
use super::web::Api;
use crate::blocking::until;
use crate::claims::Passage;
use crate::config::{Config, KeyProblem, SearchService};
use crate::draft::{MASK, mask_secrets};
use crate::net::Net;
use crate::record::{Problem, WarningCode};
use crate::report::SearchHealth;
use crate::text;

/// A configured search service.
pub struct Searcher {
    engine: Box<dyn SearchEngine>,
    connection: Connection,
    /// The variable that holds its key.
    pub key_variable: Option<&'static str>,
    key_problem: Option<KeyProblem>,
}

impl Searcher {
    pub fn new(name: SearchService, config: &Config, net: &Net) -> Self {
        use SearchService::{Brave, Perplexity, Searxng, Tavily};
        let endpoints = &config.evidence.endpoints;
        let (engine, service, endpoint): (Box<dyn SearchEngine>, _, _) = match name {
            SearchService::Wikipedia => (Box::new(Wikipedia::new(config)), wikipedia::SERVICE, &endpoints.wikipedia),
            Tavily => (Box::new(tavily::Tavily), tavily::SERVICE, &endpoints.tavily),
            Brave => (Box::new(brave::Brave), brave::SERVICE, &endpoints.brave),
            Searxng => (Box::new(searxng::Searxng), searxng::SERVICE, &endpoints.searxng),
            Perplexity => (Box::new(perplexity::PerplexitySearch), perplexity::SERVICE, &endpoints.perplexity),
        };
        let key_variable = match name {
            Tavily => Some("TAVILY_API_KEY"),
            Brave => Some("BRAVE_API_KEY"),
            Perplexity => Some("PERPLEXITY_API_KEY"),
            SearchService::Wikipedia | Searxng => None,
        };
        let (key, key_problem) = match key_variable.map(|variable| config.env.key(variable)).transpose() {
            Ok(key) => (key, None),
            // Tavily also answers without a key.
            Err(problem) if name == Tavily && !matches!(problem, KeyProblem::Stray { .. }) => (None, None),
            Err(problem) => (None, Some(problem)),
        };
        let connection = Connection { api: Api::new(service, endpoint.as_deref(), net), key };
        Self { engine, connection, key_variable, key_problem }
    }

    /// Whether offline mode forbids the service.
    pub fn is_blocked_offline(&self) -> bool {
        self.connection.api.is_blocked_offline()
    }

    /// Stops at the first failure, since the other queries would fail in the same way.
    pub async fn search(
        &self,
        queries: &[String],
        language: &str,
        deadline: Instant,
    ) -> (Vec<Passage>, Option<Problem>) {
        let numbered = |(number, query)| async move {
            self.ready()?;
            let found = self.engine.search(&self.connection, query, language).await;
            found.map(|found| (number, found)).map_err(|error| self.redacted(&error))
        };
        let (admitted, over_limit) = self.engine.admit(queries.len());
        let mut pending: FuturesUnordered<_> =
            queries[..admitted].iter().map(String::as_str).enumerate().map(numbered).collect();
        let mut answers = BTreeMap::new();
        let failure = loop {
            match until(deadline, pending.next()).await {
                Some(Some(Ok((number, found)))) => drop(answers.insert(number, found)),
                Some(Some(Err(why))) => break Some(why),
                Some(None) => break over_limit,
                None => break Some("the time for searching ran out".into()),
            }
        };
        let problem = |why: String| {
            let (title, lost) = (self.connection.api.service.title, queries.len() - answers.len());
            let (all, why) = (text::count(queries.len(), "claim"), why.trim_end_matches('.'));
            Problem::new(WarningCode::SearchFailed, format!("The search of {title} failed for {lost} of {all}: {why}."))
        };
        (answers.values().flatten().flat_map(read::normalize).collect(), failure.map(problem))
    }

    pub async fn status(&self) -> SearchHealth {
        let result = match self.ready() {
            Err(problem) => Some(Err(problem)),
            Ok(()) if self.is_blocked_offline() => None,
            Ok(()) => self.engine.probe(&self.connection).await,
        };
        let url = self.connection.api.url(&[]).ok();
        SearchHealth {
            name: self.connection.api.service.key.into(),
            host: url.as_ref().and_then(|url| url.host_str()).unwrap_or_default().into(),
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
