//! A chat model as a reviewer: the cache, fallback models and retries, around any provider.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use async_trait::async_trait;

use super::cache::Cache;
use super::gate::Gate;
use super::provider::{Cause, Failure, Provider};
use super::quota::Quotas;
use super::{Chat, Destination, Question, Reply, ReviewRequest, Reviewer, ReviewerError, family};
use crate::claims::Review;
use crate::config::{Config, ReviewerConfig};
use crate::text;

const RETRIES_AFTER_A_FAULT: u32 = 2;
const RETRIES_AT_A_LIMIT: u32 = 4;
const FIRST_PAUSE: Duration = Duration::from_millis(250);
/// Doubled at each retry, this adds up to a minute.
const FIRST_PAUSE_AT_A_MINUTES_LIMIT: Duration = Duration::from_secs(4);

/// What outlives a request.
pub struct Memory {
    cache: Option<Cache>,
    quotas: Quotas,
    gates: Mutex<HashMap<String, Arc<Gate>>>,
}

impl Memory {
    pub fn new(config: &Config) -> Self {
        let folder = |name: &str| config.cache_dir.as_ref().map(|folder| folder.join(name));
        let cache = folder("replies").filter(|_| config.cache).map(Cache::new);
        Self { cache, quotas: Quotas::new(folder("quota")), gates: Mutex::default() }
    }

    fn gate(&self, account: &str) -> Arc<Gate> {
        self.gates.lock().unwrap_or_else(PoisonError::into_inner).entry(account.into()).or_default().clone()
    }
}

/// What a kind makes of a seat's settings.
pub struct Route {
    pub provider: Box<dyn Provider>,
    /// Empty where the provider chooses.
    pub model: String,
    /// The family of a model whose name says nothing.
    pub vendor: Option<&'static str>,
}

/// One seat, for one request.
pub struct ModelReviewer {
    name: String,
    /// The model that was asked for, then its fallbacks.
    models: Vec<String>,
    /// Set by the user or the model's name, else by the first reply.
    family: OnceLock<String>,
    expected_family: String,
    provider: Box<dyn Provider>,
    gate: Arc<Gate>,
    memory: Arc<Memory>,
    /// Models that the provider said it does not have.
    retired: Mutex<HashMap<String, Failure>>,
}

impl ModelReviewer {
    pub fn new(seat: &ReviewerConfig, route: Route, memory: Arc<Memory>) -> Self {
        let Route { provider, model, vendor } = route;
        let recognised = family::recognise(&model);
        // A fallback may be of another family.
        let certain = recognised.filter(|_| seat.fallback_models.is_empty()).map(str::to_string);
        let family = seat.family.as_deref().map(str::to_lowercase).or(certain);
        let unknown = || if model.is_empty() { seat.name() } else { family::bare_name(&model) };
        let expected_family = recognised.or(vendor).map_or_else(unknown, str::to_string);
        let fallbacks = seat.fallback_models.iter().map(|model| model.trim().to_string());
        Self {
            name: seat.name(),
            models: std::iter::once(model).chain(fallbacks.filter(|model| !model.is_empty())).collect(),
            family: family.map(OnceLock::from).unwrap_or_default(),
            expected_family,
            gate: provider.account().map(|account| memory.gate(account)).unwrap_or_default(),
            provider,
            memory,
            retired: Mutex::default(),
        }
    }

    /// Why the first model is passed over, while a fallback still stands in for it.
    pub fn on_fallback(&self) -> Option<String> {
        let spent = self.known_failure(self.model())?;
        let standing_in = self.models.iter().find(|model| self.known_failure(model).is_none())?;
        Some(format!("{} is using its fallback model {standing_in}: {}.", self.name, spent.message))
    }

    fn known_failure(&self, model: &str) -> Option<Failure> {
        let retired = self.retired.lock().unwrap_or_else(PoisonError::into_inner).get(model).cloned();
        retired.or_else(|| self.memory.quotas.recall(self.provider.account()?, model))
    }

    /// Tries each model in turn, for as long as the failure is one that another model may not share.
    async fn first_to_work<'a, T, Attempt>(&'a self, attempt: impl Fn(&'a str) -> Attempt) -> Result<T, ReviewerError>
    where
        Attempt: Future<Output = Result<T, Failure>>,
    {
        let mut messages = Vec::new();
        for model in &self.models {
            let failure = match self.known_failure(model) {
                Some(failure) => failure,
                None => match attempt(model).await {
                    Ok(value) => return Ok(value),
                    Err(failure) => self.note(model, failure),
                },
            };
            let lead = if messages.is_empty() { String::new() } else { format!("Its fallback {model} failed too: ") };
            messages.push(lead + &failure.message);
            if !matches!(failure.cause, Cause::Spent(_) | Cause::Model) {
                break;
            }
        }
        Err(ReviewerError::new(messages.join(". ")))
    }

    fn note(&self, model: &str, failure: Failure) -> Failure {
        match (failure.cause, self.provider.account()) {
            (Cause::Spent(until), Some(account)) => self.memory.quotas.remember(account, model, until, failure.message),
            (Cause::Model, _) => {
                self.retired.lock().unwrap_or_else(PoisonError::into_inner).insert(model.into(), failure.clone());
                failure
            }
            _ => failure,
        }
    }

    fn cache_slot(&self, model: &str, question: &Question) -> Option<(&Cache, String)> {
        let (cache, account) = self.memory.cache.as_ref().zip(self.provider.account())?;
        Some((cache, text::digest([account, model, &question.system, &question.user, &question.schema.to_string()])))
    }

    fn recall(&self, model: &str, question: &Question) -> Option<Reply> {
        let (cache, digest) = self.cache_slot(model, question)?;
        let (reply, answered_by) = cache.get(&digest).filter(|(reply, _)| question.is_answered_by(reply))?;
        question.meter.count_cached_call();
        self.credit(model, &answered_by, question);
        Some(reply)
    }

    fn credit(&self, asked: &str, answered_by: &str, question: &Question) {
        question.meter.answered_by(if answered_by.is_empty() { asked } else { answered_by });
        if let Some(family) = family::recognise(asked).or_else(|| family::recognise(answered_by)) {
            self.family.get_or_init(|| family.into());
        }
    }

    async fn ask_model(&self, model: &str, question: &Question) -> Result<Reply, Failure> {
        if let Some(reply) = self.recall(model, question) {
            return Ok(reply);
        }
        let (reply, answered_by) = self.persist(model, question).await?;
        self.credit(model, &answered_by, question);
        if let Some((cache, digest)) = self.cache_slot(model, question).filter(|_| question.is_answered_by(&reply)) {
            cache.put(&digest, &reply, &answered_by).await;
        }
        Ok(reply)
    }

    /// Asks until there is a reply, or another attempt cannot help before the deadline.
    async fn persist(&self, model: &str, question: &Question) -> Result<(Reply, String), Failure> {
        let mut ticket = self.gate.ticket(question.step.is_facts());
        let (mut faults, mut refusals) = (0, 0);
        loop {
            ticket.enter().await;
            let outcome = self.attempt(model, question).await;
            let is_refused = matches!(&outcome, Err(Failure { cause: Cause::Limited { .. }, .. }));
            if is_refused {
                // One too many at once is our doing, and the narrower gate mends it, so it uses up no retry.
                refusals += u32::from(!ticket.leave_refused());
            } else {
                ticket.leave();
                faults += 1;
            }
            let failure = match outcome {
                Ok(answered) => return Ok(answered),
                Err(failure) => failure,
            };
            let pause = match failure.cause {
                Cause::Passing(wait) if faults <= RETRIES_AFTER_A_FAULT => pause(wait, FIRST_PAUSE, faults),
                Cause::Limited { wait, per_minute } if refusals <= RETRIES_AT_A_LIMIT => {
                    pause(wait, if per_minute { FIRST_PAUSE_AT_A_MINUTES_LIMIT } else { FIRST_PAUSE * 2 }, refusals)
                }
                _ => return Err(failure),
            };
            if Instant::now() + pause >= question.deadline {
                let late = format!("A wait of {:.0} s would pass the deadline", pause.as_secs_f64().ceil());
                return Err(Failure::new(failure.cause, format!("{}. {late}", failure.message)));
            }
            tracing::debug!("{}: {}; trying again in {pause:.1?}", self.name, failure.message);
            tokio::time::sleep(pause).await;
        }
    }

    async fn attempt(&self, model: &str, question: &Question) -> Result<(Reply, String), Failure> {
        let mut answer = self.provider.attempt(model, question).await?;
        question.meter.count_tokens(answer.input_tokens, answer.output_tokens);
        let answered_by = std::mem::take(&mut answer.model);
        Ok((answer.into_reply()?, answered_by))
    }
}

/// The provider's wait if it named one, else a doubling one; with jitter, so that retries do not arrive together.
fn pause(asked: Option<Duration>, first: Duration, failures: u32) -> Duration {
    asked.unwrap_or(first * (1 << failures.saturating_sub(1))) + FIRST_PAUSE.mul_f64(fastrand::f64() / 2.0)
}

#[async_trait]
impl Chat for ModelReviewer {
    async fn ask(&self, question: &Question) -> Result<Reply, ReviewerError> {
        // What a model said before its quota ran out is still good.
        let mut passed_over = self.models.iter().take_while(|model| self.known_failure(model).is_some());
        match passed_over.find_map(|model| self.recall(model, question)) {
            Some(reply) => Ok(reply),
            None => self.first_to_work(|model| self.ask_model(model, question)).await,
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

    async fn review(&self, request: &ReviewRequest) -> Result<Review, ReviewerError> {
        request.put_to(self).await
    }

    async fn is_available(&self) -> Result<(), ReviewerError> {
        self.first_to_work(|model| self.provider.check(model)).await
    }

    fn chat(&self) -> Option<&dyn Chat> {
        Some(self)
    }
}
