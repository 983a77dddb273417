//! The calls that were made to models, and what they add up to.

use std::ops::Add;

use serde::{Deserialize, Serialize};

/// One request to a model, or one reply that was reused in its place.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Call {
    /// `review`, `rulings`, `opinions`, `votes` or `synthesis`.
    pub step: String,
    /// The model that answered, or else the one that was asked.
    pub model: String,
    /// The model that was asked, as the settings name it: the reviewer's own, or one of its fallbacks.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub asked_model: String,
    /// How it ended.
    pub outcome: CallOutcome,
    /// How long after the reviewer's first call it began.
    #[serde(skip_serializing_if = "is_zero")]
    pub start_millis: u64,
    /// How long it took.
    pub millis: u64,
    /// Tokens sent, cached ones included.
    pub input_tokens: u64,
    /// Those that the provider read from its own cache.
    pub cached_input_tokens: u64,
    /// Tokens received, reasoning included.
    pub output_tokens: u64,
    /// Those that the model spent on reasoning.
    pub reasoning_tokens: u64,
    /// Web searches that the provider made.
    pub searches: u64,
    /// `None` where no price is known.
    pub cost_usd: Option<f64>,
    /// `None` where no price is known, or nothing was used.
    pub cost_source: Option<CostSource>,
}

impl Call {
    /// Whether it gave a reply, from the model or from the cache.
    pub(crate) fn has_reply(&self) -> bool {
        matches!(self.outcome, CallOutcome::Answered | CallOutcome::Cached)
    }
}

fn is_zero(number: &u64) -> bool {
    *number == 0
}

/// How a call ended.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CallOutcome {
    /// The model wrote a reply.
    Answered,
    /// It ended in an error or a refusal.
    Failed,
    /// No request was sent, since the reply was in the cache.
    Cached,
    /// It was still running at the deadline, or when the review was cancelled.
    #[default]
    #[serde(other)]
    Unfinished,
}

/// Where a cost comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CostSource {
    /// The provider's own figure for this call.
    Reported,
    /// The model runs on this machine.
    Local,
    /// The vendor's published price, whatever the key's plan.
    #[serde(other)]
    ListPrice,
}

/// What some calls add up to. Replies from the cache do not count.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Totals {
    pub calls: u64,
    pub input_tokens: u64,
    pub cached_input_tokens: u64,
    pub output_tokens: u64,
    pub reasoning_tokens: u64,
    pub searches: u64,
    pub reported_usd: f64,
    pub list_price_usd: f64,
    pub unpriced_calls: u64,
}

impl Totals {
    pub fn of<'a>(calls: impl IntoIterator<Item = &'a Call>) -> Self {
        let sent = calls.into_iter().filter(|call| call.outcome != CallOutcome::Cached);
        sent.map(Self::of_one).fold(Self::default(), Self::add)
    }

    fn of_one(call: &Call) -> Self {
        let usd_from = |source| call.cost_usd.filter(|_| call.cost_source == Some(source)).unwrap_or_default();
        Self {
            calls: 1,
            input_tokens: call.input_tokens,
            cached_input_tokens: call.cached_input_tokens,
            output_tokens: call.output_tokens,
            reasoning_tokens: call.reasoning_tokens,
            searches: call.searches,
            reported_usd: usd_from(CostSource::Reported),
            list_price_usd: usd_from(CostSource::ListPrice),
            unpriced_calls: call.cost_usd.is_none().into(),
        }
    }

    /// The cost of the calls that have a price.
    pub fn known_usd(&self) -> f64 {
        add_usd(self.reported_usd, self.list_price_usd)
    }

    /// `None` if any call has no price, so that a part of the cost is not taken for all of it.
    pub fn cost_usd(&self) -> Option<f64> {
        (self.unpriced_calls == 0).then(|| self.known_usd())
    }
}

impl Add for Totals {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            calls: self.calls.saturating_add(other.calls),
            input_tokens: self.input_tokens.saturating_add(other.input_tokens),
            cached_input_tokens: self.cached_input_tokens.saturating_add(other.cached_input_tokens),
            output_tokens: self.output_tokens.saturating_add(other.output_tokens),
            reasoning_tokens: self.reasoning_tokens.saturating_add(other.reasoning_tokens),
            searches: self.searches.saturating_add(other.searches),
            reported_usd: add_usd(self.reported_usd, other.reported_usd),
            list_price_usd: add_usd(self.list_price_usd, other.list_price_usd),
            unpriced_calls: self.unpriced_calls.saturating_add(other.unpriced_calls),
        }
    }
}

/// The sum is rounded, so that ten times 0.1 reaches a budget of 1.
fn add_usd(first: f64, second: f64) -> f64 {
    ((first + second) * 1e10).round() / 1e10
}
