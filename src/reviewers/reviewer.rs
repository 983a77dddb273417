//! What the council asks of a reviewer.

use std::time::Instant;

use async_trait::async_trait;
use chrono::NaiveDate;

use super::{Chat, Meter, Question, ReviewerError};
use crate::claims::{Passage, Review};

pub(crate) const DEFAULT_PROMPT_CHARS: usize = 120_000;

/// Anything that can judge the claims of a draft.
///
/// The council calls reviewers side by side, and drops a call's future at the deadline or when the user cancels.
#[async_trait]
pub trait Reviewer: Send + Sync {
    /// The name that reports show. It should be unique on the panel.
    fn name(&self) -> &str;

    /// Who trained the model, such as `google`. Reviewers of one family share one vote.
    fn family(&self) -> &str;

    /// The model that is asked, where there is one.
    fn model(&self) -> &str {
        ""
    }

    /// Where drafts are sent.
    fn destination(&self) -> Destination {
        Destination::Unknown
    }

    /// Whether its model runs on this machine. Only then is it sent every step of a transcript by default.
    async fn runs_on_this_machine(&self) -> bool {
        matches!(self.destination(), Destination::Local(_))
    }

    /// Extracts and judges the claims of a draft, or of one part of a long draft.
    async fn review(&self, request: &ReviewRequest) -> Result<Review, ReviewerError>;

    /// Whether a review would work, found out without spending quota. The error says what to fix.
    async fn is_available(&self) -> Result<(), ReviewerError>;

    /// Whether it judges only against passages, and knows nothing by itself.
    ///
    /// Such a reviewer is asked once the draft's links have been read, and its request has the best passages for every
    /// sentence. Where the review has no sources, the draft's sentences are searched for first.
    fn is_evidence_only(&self) -> bool {
        false
    }

    /// Whether its model can search the web. It may do so only for a [`Question`] that has `web_search` set.
    fn searches_the_web(&self) -> bool {
        false
    }

    /// The length that a prompt about a draft's claims should keep to. Passages are left out until it does.
    fn max_prompt_chars(&self) -> usize {
        DEFAULT_PROMPT_CHARS
    }

    /// The reviewer as a [`Chat`], if it can also be cross-examined and debate.
    fn chat(&self) -> Option<&dyn Chat> {
        None
    }
}

/// Where a reviewer sends the draft.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Destination {
    /// A server elsewhere, by its host name.
    Remote(String),
    /// A server or a model on this machine, described in a few words.
    Local(String),
    /// A program on this machine, by its name, which may pass the draft on.
    Program(String),
    /// The MCP client, which passes it to a model of its choice.
    Client,
    /// The reviewer does not say.
    Unknown,
}

/// A draft, or one part of a long draft, to be judged.
#[derive(Clone)]
#[non_exhaustive]
pub struct ReviewRequest {
    /// The user's question; may be empty.
    pub query: String,
    /// The text to judge, with its secrets masked.
    pub draft: String,
    /// Its sentences, each with its number. One that gets neither a claim nor a place in [`Review::no_claim`] is unchecked.
    pub sentences: Vec<(usize, String)>,
    /// The passages of the caller's sources that bear most on it.
    pub passages: Vec<Passage>,
    /// Today, in local time.
    pub today: NaiveDate,
    /// When the council stops waiting.
    pub deadline: Instant,
    /// Where the reviewer counts its calls and tokens.
    pub meter: Meter,
    pub(crate) question: Question,
}

impl ReviewRequest {
    /// Asks a chat model with the council's own prompt, and reads its reply.
    /// For a reviewer that implements [`Chat`], this is all that [`Reviewer::review`] has to do.
    pub async fn ask(&self, chat: &dyn Chat) -> Result<Review, ReviewerError> {
        let reply = chat.ask(&self.question).await?;
        let review = Review::read(self.question.exchange(&reply)).map_err(ReviewerError::new)?;
        Ok(Review { passages: reply.passages, ..review })
    }
}
