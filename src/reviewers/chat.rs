//! A question for a language model, and its reply.

use std::sync::Arc;
use std::time::Instant;

use async_trait::async_trait;
use serde_json::Value;

use super::{Meter, ReviewerError};
use crate::claims::Passage;
use crate::reply::Exchange;

/// A model that answers free-form questions.
#[async_trait]
pub trait Chat: Send + Sync {
    /// Asks one question, retrying where that can help before the question's deadline.
    async fn ask(&self, question: &Question) -> Result<Reply, ReviewerError>;
}

/// Tells whether a reply is a whole, readable answer.
pub(crate) type ReplyValidator = Arc<dyn Fn(Exchange<'_>) -> bool + Send + Sync>;

/// One prompt. It describes the reply that it wants, so a model that takes no schema can answer too.
#[derive(Clone)]
#[non_exhaustive]
pub struct Question {
    /// The instructions.
    pub system: String,
    /// The material.
    pub user: String,
    /// The JSON schema of the reply, in the subset that every provider takes.
    pub schema: Value,
    /// When the council stops waiting.
    pub deadline: Instant,
    /// Where the reviewer counts its calls and tokens.
    pub meter: Meter,
    /// Whether the model may search the web. It is never set where the material is private.
    pub web_search: bool,
    pub(crate) step: QuestionKind,
    pub(crate) accepts: ReplyValidator,
}

/// The step of a review or a debate that a question belongs to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum QuestionKind {
    Review,
    Rulings,
    Opinions,
    Votes,
    Synthesis,
}

impl QuestionKind {
    /// The name of the step's prompt, and of its schema.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The last line of the question. Without one, small models go on copying the material, or judge the wrong block.
    pub fn closing_instruction(self) -> &'static str {
        match self {
            Self::Review => {
                "Now list and judge every claim of the DRAFT, as instructed, from its first sentence to its last. \
                 Account for every one of the SENTENCES."
            }
            Self::Rulings => {
                "Now judge each CLAIM or SENTENCE, as instructed. Where a PASSAGE supports or contradicts one, copy its \
                 sentence word for word."
            }
            _ => "Now give the reply that your instructions ask for.",
        }
    }

    /// When time or quota is short, the fact check comes before the debate.
    pub fn is_fact_check(self) -> bool {
        matches!(self, Self::Review | Self::Rulings)
    }
}

/// What a model wrote.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Reply {
    /// The text, as it came.
    pub text: String,
    /// The provider said that the text was cut off at a limit.
    pub cut: bool,
    /// What the provider's own search found.
    pub passages: Vec<Passage>,
}

impl Reply {
    /// A whole reply.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

impl Question {
    pub(crate) fn exchange<'a>(&'a self, reply: &'a Reply) -> Exchange<'a> {
        Exchange { system: &self.system, user: &self.user, reply: &reply.text, cut: reply.cut }
    }

    /// Whether the reply answers the question in full. Only such a reply may be cached.
    pub(crate) fn is_answered_by(&self, reply: &Reply) -> bool {
        !reply.cut && (self.accepts)(self.exchange(reply))
    }
}
