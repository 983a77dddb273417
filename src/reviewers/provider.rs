//! One attempt at a question, and the ways it can fail. Every kind of chat reviewer comes down to this.

use std::time::Duration;

use async_trait::async_trait;
use chrono::{DateTime, Utc};

use super::{Destination, Question, Reply};
use crate::claims::Passage;

/// The most that is read of a reply.
pub const MAX_REPLY_BYTES: usize = 8_000_000;
/// Reasoning spends the cap too, so a small one gives a reply with no text.
pub const DEFAULT_OUTPUT_TOKENS: u32 = 8192;

/// A route to models. It neither waits nor remembers replies: the reviewer around it does.
#[async_trait]
pub trait Provider: Send + Sync {
    /// Asks once, and counts the request in the question's meter.
    async fn attempt(&self, model: &str, question: &Question) -> Result<Answer, Failure>;

    /// Whether the model would answer, found out without spending quota.
    async fn check(&self, model: &str) -> Result<(), Failure>;

    fn destination(&self) -> Destination;

    /// A digest of the address and the key, under which limits and replies are remembered.
    /// `None` where the next question may reach another model.
    fn account(&self) -> Option<&str>;
}

/// What came back, before it is judged.
#[derive(Debug, Default)]
pub struct Answer {
    pub text: String,
    pub ending: Ending,
    /// The model that the provider says answered; empty if it does not say.
    pub model: String,
    pub input_tokens: u64,
    pub output_tokens: u64,
    pub passages: Vec<Passage>,
}

/// Why the model stopped.
#[derive(Debug, Default, PartialEq)]
pub enum Ending {
    #[default]
    Whole,
    /// At a limit on its length.
    Cut,
    /// By a filter or a refusal, with the provider's reason.
    Blocked(String),
    /// By a fault of the server's, which may pass.
    Interrupted(String),
    /// For a reason that is none of these.
    Other(String),
}

impl Ending {
    /// Reads a finish reason. Vendors' words differ, but no two use one word for different things.
    pub fn named(reason: &str) -> Self {
        match reason.to_lowercase().replace('_', "").as_str() {
            "" | "stop" | "endturn" | "stopsequence" | "eos" | "eostoken" | "completed" => Self::Whole,
            "length"
            | "maxtokens"
            | "maxoutputtokens"
            | "modellength"
            | "modelcontextwindowexceeded"
            | "continuation" => Self::Cut,
            "safety" | "recitation" | "blocklist" | "prohibitedcontent" | "spii" | "contentfilter" | "refusal" => {
                Self::Blocked(reason.into())
            }
            "error" | "aborted" | "insufficientsystemresource" => Self::Interrupted(reason.into()),
            _ => Self::Other(reason.into()),
        }
    }
}

impl Answer {
    /// Tells an empty, a blocked and a cut reply apart. A cut one is kept if it has any text.
    pub fn into_reply(self) -> Result<Reply, Failure> {
        let is_blank = self.text.trim().is_empty();
        let brief = |reason: &str| crate::text::one_line(&crate::text::cut(reason, 200));
        let message = match &self.ending {
            Ending::Whole if is_blank => "its reply was empty; try again, or choose another `model`".into(),
            Ending::Cut if is_blank => "its reply was cut off before any text; raise `max_output_tokens`".into(),
            Ending::Whole | Ending::Cut => {
                return Ok(Reply { cut: self.ending == Ending::Cut, text: self.text, passages: self.passages });
            }
            Ending::Blocked(reason) => format!("its reply was blocked ({}); try another reviewer", brief(reason)),
            Ending::Other(reason) => format!("it stopped without an answer ({}); try another `model`", brief(reason)),
            Ending::Interrupted(reason) => {
                let message = format!("the provider broke off its reply ({}); try again later", brief(reason));
                return Err(Failure::new(Cause::Passing(None), message));
            }
        };
        Err(Failure::lasting(message))
    }
}

/// An attempt that gave no answer.
#[derive(Debug, Clone)]
pub struct Failure {
    pub cause: Cause,
    /// The provider's reason and the fix, with no key in it.
    pub message: String,
}

/// What a failure means for the next attempt.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cause {
    /// The key is refused.
    Key,
    /// The model is unknown, retired, or not on this plan.
    Model,
    /// The server has no such path.
    Route,
    /// The server will not take the request in this form.
    Form,
    /// The prompt and the reply's cap do not fit.
    Size,
    /// A fault that may pass, with the wait that the provider asked for.
    Passing(Option<Duration>),
    /// Too many requests at once or in a minute.
    Limited { wait: Option<Duration>, per_minute: bool },
    /// The day's quota or the credit is gone, and asking before this time is pointless.
    Spent(DateTime<Utc>),
    /// Anything else that another attempt would not mend.
    Lasting,
}

impl Failure {
    pub fn new(cause: Cause, message: impl Into<String>) -> Self {
        Self { cause, message: message.into() }
    }

    pub fn lasting(message: impl Into<String>) -> Self {
        Self::new(Cause::Lasting, message)
    }
}
