//! A chat model as a reviewer: the cache, fallback models and retries, around any provider.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use async_trait::async_trait;
use parking_lot::Mutex;

use super::cache::ReplyCache;
use super::kinds::{ProviderKind, ProviderSearch};
use super::limiter::Limiter;
use super::provider::{ErrorKind, Provider, ProviderError, ProviderSetup, RawReply};
use super::quota::Quotas;
use super::reviewer::DEFAULT_PROMPT_CHARS;
use super::{Chat, Destination, Question, Reply, ReviewRequest, Reviewer, ReviewerError, family};
use crate::claims::Review;
use crate::config::{Config, ReviewerConfig};
use crate::text;

const TRANSIENT_RETRIES: u32 = 2;
const RATE_LIMIT_RETRIES: u32 = 4;
/// An overloaded model is waited for, 15 s in all, unless a fallback can answer now.
const OVERLOAD_RETRIES: u32 = 4;
const OVERLOAD_RETRIES_BEFORE_FALLBACK: u32 = 1;
const INITIAL_BACKOFF_OVERLOADED: Duration = Duration::from_secs(1);
const INITIAL_BACKOFF: Duration = Duration::from_millis(250);
/// Doubled at each retry, this adds up to a minute.
const INITIAL_BACKOFF_PER_MINUTE: Duration = Duration::from_secs(4);

/// The state that requests share: the reply cache, exhausted quotas and concurrency limits.
pub struct SharedState {
    cache: Option<ReplyCache>,
    quotas: Quotas,
    limiters: Mutex<HashMap<String, Arc<Limiter>>>,
}

impl SharedState {
    pub fn new(config: &Config) -> Self {
        let folder = |name: &str| config.cache_dir.as_ref().map(|folder| folder.join(name));
        let cache = folder("replies").filter(|_| config.cache).map(ReplyCache::new);
        Self { cache, quotas: Quotas::new(folder("quota")), limiters: Mutex::default() }
    }
}

/// One configured reviewer, for one request.
pub struct ModelReviewer {
    name: String,
    /// The model that was asked for, then its fallbacks.
    models: Vec<String>,
    /// The user or the model's name sets it. Otherwise the first reply does.
    family: OnceLock<String>,
    expected_family: String,
    max_prompt_chars: usize,
    searches_the_web: bool,
    provider: Box<dyn Provider>,
    account: Option<String>,
    limiter: Arc<Limiter>,
    shared: Arc<SharedState>,
    /// Models that the provider does not have, or that were overloaded and have a fallback.
    skipped: Mutex<HashMap<String, ProviderError>>,
}

impl ModelReviewer {
    pub fn new(settings: &ReviewerConfig, setup: ProviderSetup, shared: Arc<SharedState>) -> Self {
        let ProviderSetup { provider, model, vendor, account } = setup;
        let recognised = family::recognise(&model);
        // A fallback may be of another family.
        let certain = recognised.filter(|_| settings.fallback_models.is_empty()).map(str::to_string);
        let family = settings.family.as_deref().map(str::to_lowercase).or(certain);
        let unknown = || if model.is_empty() { settings.name() } else { family::bare_name(&model) };
        let expected_family = recognised.or(vendor).map_or_else(unknown, str::to_string);
        let fallbacks = settings.fallback_models.iter().map(|model| model.trim().to_string());
        let kind = ProviderKind::named(&settings.kind);
        let usual_chars = kind.map_or(DEFAULT_PROMPT_CHARS, |kind| kind.max_prompt_chars);
        let searches_by_default = kind.is_some_and(|kind| kind.web_search == ProviderSearch::On);
        let limiter = account.clone().map(|account| shared.limiters.lock().entry(account).or_default().clone());
        Self {
            max_prompt_chars: settings.max_prompt_chars.map_or(usual_chars, |chars| chars.get() as usize),
            searches_the_web: settings.web_search.unwrap_or(searches_by_default),
            name: settings.name(),
            models: std::iter::once(model).chain(fallbacks.filter(|model| !model.is_empty())).collect(),
            family: family.map(OnceLock::from).unwrap_or_default(),
            expected_family,
            limiter: limiter.unwrap_or_default(),
            account,
            provider,
            shared,
            skipped: Mutex::default(),
        }
    }

    /// Why the first model is skipped, if a fallback model is in use.
    pub fn fallback_notice(&self) -> Option<String> {
        let failure = self.known_failure(self.model())?;
        let fallback = self.models.iter().find(|model| self.known_failure(model).is_none())?;
        Some(format!("{} is using its fallback model {fallback}: {}.", self.name, failure.message))
    }

    fn known_failure(&self, model: &str) -> Option<ProviderError> {
        let skipped = self.skipped.lock().get(model).cloned();
        skipped.or_else(|| self.shared.quotas.get(self.account.as_deref()?, model))
    }

    fn has_fallback(&self, model: &str) -> bool {
        let mut later = self.models.iter().skip_while(|other| *other != model).skip(1);
        later.any(|other| self.known_failure(other).is_none())
    }

    /// Tries each model in turn, for as long as the failure is one that another model may not share.
    async fn try_models<'a, T, Attempt>(&'a self, attempt: impl Fn(&'a str) -> Attempt) -> Result<T, ReviewerError>
    where
        Attempt: Future<Output = Result<T, ProviderError>>,
    {
        let mut messages = Vec::new();
        for model in &self.models {
            let failure = match self.known_failure(model) {
                Some(failure) => failure,
                None => match attempt(model).await {
                    Ok(value) => return Ok(value),
                    Err(failure) => self.record_failure(model, failure),
                },
            };
            let lead = if messages.is_empty() { String::new() } else { format!("Its fallback {model} failed too: ") };
            messages.push(lead + &failure.message);
            if !failure.kind.calls_for_fallback() {
                break;
            }
        }
        Err(ReviewerError::new(messages.join(". ")))
    }

    fn record_failure(&self, model: &str, failure: ProviderError) -> ProviderError {
        if let (ErrorKind::QuotaExhausted(until), Some(account)) = (failure.kind, &self.account) {
            return self.shared.quotas.insert(account, model, until, failure.message);
        }
        let is_overloaded = matches!(failure.kind, ErrorKind::Overloaded(_));
        if failure.kind == ErrorKind::ModelUnavailable || (is_overloaded && self.has_fallback(model)) {
            self.skipped.lock().insert(model.into(), failure.clone());
        }
        failure
    }

    fn cache_key(&self, model: &str, question: &Question) -> Option<(&ReplyCache, String)> {
        let (cache, account) = self.shared.cache.as_ref().zip(self.account.as_deref())?;
        let (schema, tools) = (question.schema.to_string(), if question.web_search { "web_search" } else { "" });
        Some((cache, text::digest([account, model, &question.system, &question.user, &schema, tools])))
    }

    fn cached_reply(&self, model: &str, question: &Question) -> Option<Reply> {
        let (cache, digest) = self.cache_key(model, question)?;
        let (reply, answered_by) = cache.get(&digest).filter(|(reply, _)| question.is_answered_by(reply))?;
        question.meter.count_cached_call(model, &answered_by);
        self.record_model(model, &answered_by, question);
        Some(reply)
    }

    fn record_model(&self, asked: &str, answered_by: &str, question: &Question) {
        question.meter.answered_by(if answered_by.is_empty() { asked } else { answered_by });
        if let Some(family) = family::recognise(asked).or_else(|| family::recognise(answered_by)) {
            self.family.get_or_init(|| family.into());
        }
    }

    async fn ask_model(&self, model: &str, question: &Question) -> Result<Reply, ProviderError> {
        if let Some(reply) = self.cached_reply(model, question) {
            return Ok(reply);
        }
        let (reply, answered_by) = self.ask_with_retries(model, question).await?;
        self.record_model(model, &answered_by, question);
        if let Some((cache, digest)) = self.cache_key(model, question).filter(|_| question.is_answered_by(&reply)) {
            cache.put(&digest, &reply, &answered_by).await;
        }
        Ok(reply)
    }

    /// Asks until there is a reply, or another attempt cannot help before the deadline.
    async fn ask_with_retries(&self, model: &str, question: &Question) -> Result<(Reply, String), ProviderError> {
        let mut permit = self.limiter.permit(question.step.is_fact_check());
        let (mut errors, mut rate_limits) = (0, 0);
        let has_fallback = self.has_fallback(model);
        let overload_retries = if has_fallback { OVERLOAD_RETRIES_BEFORE_FALLBACK } else { OVERLOAD_RETRIES };
        loop {
            permit.acquire().await;
            let outcome = self.provider.attempt(model, question).await.and_then(RawReply::into_reply);
            let is_rate_limited = matches!(&outcome, Err(ProviderError { kind: ErrorKind::RateLimited { .. }, .. }));
            if is_rate_limited {
                // A concurrency 429 lowers the limit and does not count as a retry.
                rate_limits += u32::from(!permit.release_rate_limited());
            } else {
                permit.release();
                errors += 1;
            }
            let failure = match outcome {
                Ok(answered) => return Ok(answered),
                Err(failure) => failure,
            };
            let backoff = match failure.kind {
                ErrorKind::Transient(wait) if errors <= TRANSIENT_RETRIES => backoff(wait, INITIAL_BACKOFF, errors),
                // A long wait would leave the fallback no time.
                ErrorKind::Overloaded(Some(wait)) if has_fallback && wait > INITIAL_BACKOFF_OVERLOADED => {
                    return Err(failure);
                }
                ErrorKind::Overloaded(wait) if errors <= overload_retries => {
                    backoff(wait, INITIAL_BACKOFF_OVERLOADED, errors)
                }
                ErrorKind::RateLimited { wait, per_minute } if rate_limits <= RATE_LIMIT_RETRIES => {
                    let first = if per_minute { INITIAL_BACKOFF_PER_MINUTE } else { INITIAL_BACKOFF * 2 };
                    backoff(wait, first, rate_limits)
                }
                _ => return Err(failure),
            };
            if Instant::now() + backoff >= question.deadline {
                let late = format!("A wait of {:.0} s would pass the deadline", backoff.as_secs_f64().ceil());
                return Err(ProviderError::new(failure.kind, format!("{}. {late}", failure.message)));
            }
            tracing::debug!("{}: {}; trying again in {backoff:.1?}", self.name, failure.message);
            tokio::time::sleep(backoff).await;
        }
    }
}

/// Returns the wait that the provider asked for, or else one that doubles. Jitter keeps retries from arriving together.
fn backoff(asked: Option<Duration>, first: Duration, failures: u32) -> Duration {
    asked.unwrap_or(first * (1 << failures.saturating_sub(1))) + INITIAL_BACKOFF.mul_f64(fastrand::f64() / 2.0)
}

#[async_trait]
impl Chat for ModelReviewer {
    async fn ask(&self, question: &Question) -> Result<Reply, ReviewerError> {
        // A cached reply is still valid after its model's quota runs out.
        let mut skipped = self.models.iter().take_while(|model| self.known_failure(model).is_some());
        match skipped.find_map(|model| self.cached_reply(model, question)) {
            Some(reply) => Ok(reply),
            None => self.try_models(|model| self.ask_model(model, question)).await,
        }
    }
}

#[async_trait]
impl Reviewer for ModelReviewer {
    fn name(&self) -> &str {
        &self.name
    }

    fn family(&self) -> &str {
        self.family.get().unwrap_or(&self.expected_family)
    }

    fn model(&self) -> &str {
        &self.models[0]
    }

    fn destination(&self) -> Destination {
        self.provider.destination()
    }

    async fn runs_on_this_machine(&self) -> bool {
        self.provider.runs_on_this_machine().await
    }

    async fn review(&self, request: &ReviewRequest) -> Result<Review, ReviewerError> {
        request.ask(self).await
    }

    async fn is_available(&self) -> Result<(), ReviewerError> {
        self.try_models(|model| self.provider.check(model)).await
    }

    fn searches_the_web(&self) -> bool {
        self.searches_the_web
    }

    fn max_prompt_chars(&self) -> usize {
        self.max_prompt_chars
    }

    fn chat(&self) -> Option<&dyn Chat> {
        Some(self)
    }
}
