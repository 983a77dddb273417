//! One attempt at a question, and the ways it can fail. Every kind of chat reviewer comes down to this.

use std::time::Duration;

use async_trait::async_trait;
use chrono::{DateTime, Utc};
use serde_json::Value;

use super::prices::PriceList;
use super::usage::Usage;
use super::{Destination, Question, Reply};
use crate::claims::Passage;
use crate::record::CallOutcome;

/// The most that is read of a reply.
pub const MAX_REPLY_BYTES: usize = 8_000_000;
/// Reasoning counts against this cap too, so a small cap gives a reply with no text.
pub const DEFAULT_OUTPUT_TOKENS: u32 = 8192;

/// A way to reach models. It neither retries nor caches: the reviewer around it does.
#[async_trait]
pub trait Provider: Send + Sync {
    /// Asks once. Each request goes through [`send_metered`].
    async fn attempt(&self, model: &str, question: &Question) -> Result<RawReply, ProviderError>;

    /// Whether the model would answer, found out without spending quota.
    async fn check(&self, model: &str) -> Result<(), ProviderError>;

    fn destination(&self) -> Destination;

    async fn runs_on_this_machine(&self) -> bool {
        false
    }
}

/// A provider and its model, built from a reviewer's settings.
pub struct ProviderSetup {
    pub provider: Box<dyn Provider>,
    /// This is empty if the provider chooses the model.
    pub model: String,
    /// The family of a model whose name says nothing.
    pub vendor: Option<&'static str>,
    /// A digest of the address and the key, under which limits and replies are remembered.
    /// It is `None` if the next question may reach another model.
    pub account: Option<String>,
}

/// Sends a request if the daily budget allows it, and logs what it used.
pub async fn send_metered<E: From<ProviderError>>(
    question: &Question,
    model: &str,
    prices: PriceList<'_>,
    request: impl Future<Output = Result<RawReply, E>>,
) -> Result<RawReply, E> {
    let call = question.meter.start_call(model).map_err(|spent| ProviderError::permanent(spent.to_string()))?;
    prices.preload();
    let result = request.await;
    match &result {
        Ok(reply) => question.meter.end_call(call, reply.outcome(), &reply.model, &reply.usage, prices),
        Err(_) => question.meter.end_call(call, CallOutcome::Failed, "", &Usage::default(), prices),
    }
    result
}

/// A provider's response, before its finish reason is checked.
#[derive(Debug, Default)]
pub struct RawReply {
    pub text: String,
    pub finish_reason: FinishReason,
    /// The model that answered. It is empty if the provider does not say.
    pub model: String,
    pub usage: Usage,
    pub passages: Vec<Passage>,
}

/// Why the model stopped.
#[derive(Debug, Default, PartialEq)]
pub enum FinishReason {
    #[default]
    Complete,
    /// The reply reached a limit on its length.
    Truncated,
    /// A filter or a refusal stopped it, for this reason.
    Blocked(String),
    /// A transient error of the server stopped it.
    Interrupted(String),
    /// It is in the middle of its searches. It goes on if it is sent these blocks of content back.
    Paused(Value),
    /// The program that asked it failed, after the tokens were spent.
    Failed(ProviderError),
    /// It stopped for some other reason.
    Other(String),
}

impl FinishReason {
    /// Reads a finish reason. Vendors' words differ, but no two use one word for different things.
    pub fn parse(reason: &str) -> Self {
        match reason.to_lowercase().replace('_', "").as_str() {
            "" | "stop" | "endturn" | "stopsequence" | "eos" | "eostoken" | "completed" => Self::Complete,
            "length"
            | "maxtokens"
            | "maxoutputtokens"
            | "modellength"
            | "modelcontextwindowexceeded"
            | "continuation" => Self::Truncated,
            "safety" | "recitation" | "blocklist" | "prohibitedcontent" | "spii" | "contentfilter" | "refusal" => {
                Self::Blocked(reason.into())
            }
            "error" | "aborted" | "insufficientsystemresource" => Self::Interrupted(reason.into()),
            _ => Self::Other(reason.into()),
        }
    }

    /// Whether Anthropic gave up on making the reply fit the schema. The text of such a reply is of no use.
    pub fn is_schema_failure(&self) -> bool {
        matches!(self, Self::Other(reason) if reason == "schema_enforcement_failed")
    }
}

impl RawReply {
    fn outcome(&self) -> CallOutcome {
        match self.finish_reason {
            FinishReason::Complete | FinishReason::Truncated if !self.text.trim().is_empty() => CallOutcome::Answered,
            FinishReason::Paused(_) => CallOutcome::Answered,
            _ => CallOutcome::Failed,
        }
    }

    /// Returns the reply and the model that wrote it. An empty or blocked reply is an error, and one that was cut off
    /// is kept if it has any text.
    pub fn into_reply(self) -> Result<(Reply, String), ProviderError> {
        let is_blank = self.text.trim().is_empty();
        let brief = |reason: &str| crate::text::one_line(&crate::text::cut(reason, 200));
        let message = match &self.finish_reason {
            FinishReason::Complete if is_blank => "its reply was empty; try again, or choose another `model`".into(),
            FinishReason::Truncated if is_blank => {
                "its reply was cut off before any text; raise `max_output_tokens`".into()
            }
            FinishReason::Complete | FinishReason::Truncated => {
                let cut = self.finish_reason == FinishReason::Truncated;
                return Ok((Reply { text: self.text, cut, passages: self.passages }, self.model));
            }
            FinishReason::Blocked(reason) => {
                let message = format!("its reply was blocked ({}); try another reviewer", brief(reason));
                return Err(ProviderError::new(ErrorKind::Refused, message));
            }
            FinishReason::Failed(error) => return Err(error.clone()),
            FinishReason::Paused(_) => "it was still searching after several turns; set `web_search = false`".into(),
            FinishReason::Other(reason) => {
                format!("it stopped without an answer ({}); try another `model`", brief(reason))
            }
            FinishReason::Interrupted(reason) => {
                let message = format!("the provider broke off its reply ({}); try again later", brief(reason));
                return Err(ProviderError::new(ErrorKind::Transient(None), message));
            }
        };
        Err(ProviderError::permanent(message))
    }
}

/// An attempt that gave no answer.
#[derive(Debug, Clone, PartialEq)]
pub struct ProviderError {
    pub kind: ErrorKind,
    /// The provider's reason and the fix, with no key in it.
    pub message: String,
}

/// What a failure means for the next attempt.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ErrorKind {
    /// The key is refused.
    BadKey,
    /// The model is unknown, retired, or not on this plan.
    ModelUnavailable,
    /// The server has no such path.
    BadEndpoint,
    /// The server will not take the request in this form.
    BadRequest,
    /// The prompt and the reply's cap do not fit.
    TooLarge,
    /// A temporary error, with the wait that the provider asked for.
    Transient(Option<Duration>),
    /// The model has no capacity just now, which tends to last for seconds.
    Overloaded(Option<Duration>),
    /// The model or a filter will not answer this question.
    Refused,
    /// There were too many requests at once or in a minute.
    RateLimited { wait: Option<Duration>, per_minute: bool },
    /// The day's quota or the credit is gone, and asking before this time is pointless.
    QuotaExhausted(DateTime<Utc>),
    /// Anything else that another attempt would not fix.
    Permanent,
}

impl ErrorKind {
    /// Whether another model of the same provider may well answer.
    pub fn calls_for_fallback(self) -> bool {
        matches!(
            self,
            Self::QuotaExhausted(_) | Self::ModelUnavailable | Self::Overloaded(_) | Self::Transient(_) | Self::Refused
        )
    }
}

impl ProviderError {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    pub fn permanent(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Permanent, message)
    }
}
