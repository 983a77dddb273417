//! The record of a review: the single source for the file, the tool result, the terminal and the dashboard.

mod account;
mod ignored;
mod problem;
mod upgrade;
mod usage;

use chrono::{DateTime, FixedOffset};
use serde::{Deserialize, Deserializer, Serialize};

pub use crate::claims::Outcome;
pub use account::{ChangedFile, RecordedRun, RunResult, WorkAccount};
pub use ignored::Ignored;
pub use problem::{Problem, Problems, Warning, WarningCode};
pub use usage::{Call, CallOutcome, CostSource, Totals};

use crate::claims::{Check, Claim, Concern, Coverage, MissedResource};
use crate::config::Depth;
use crate::debate::Debate;
use crate::draft::MASK;

/// Everything that one review found. It is saved as JSON beside the Markdown file.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// The version of this format.
    pub format: u32,
    /// The stem of the file's name.
    pub id: String,
    /// When the review began.
    pub created: DateTime<FixedOffset>,
    /// The user's question.
    #[serde(default)]
    pub query: String,
    /// The draft that the spans refer to: line ends as `\n`, secrets masked.
    #[serde(default)]
    pub draft: String,
    /// How thorough the review was.
    #[serde(default, deserialize_with = "any_depth")]
    pub depth: Depth,
    /// Computed from the claims and the concerns.
    pub outcome: Outcome,
    /// A reviewer, a part of the draft or a step was lost; `warnings` say which.
    #[serde(default)]
    pub degraded: bool,
    /// The expected share of the claims that are true.
    #[serde(default)]
    pub confidence: Option<f64>,
    /// How long the review took.
    #[serde(default)]
    pub millis: u64,
    /// What its calls cost in US dollars; `None` if any of them has no known price.
    #[serde(default)]
    pub cost_usd: Option<f64>,
    /// Everyone who was asked.
    #[serde(default)]
    pub reviewers: Vec<ReviewerReport>,
    /// What was read as evidence.
    #[serde(default)]
    pub sources: Vec<SourceUse>,
    /// How many more were read. Nothing of those was sent.
    #[serde(default)]
    pub unlisted_sources: usize,
    /// What was changed and run. It is `None` where nothing shows the work.
    #[serde(default)]
    pub work: Option<WorkAccount>,
    /// What the draft leaves out, with the serious concerns first.
    #[serde(default)]
    pub concerns: Vec<Concern>,
    /// What the project's rules silenced.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ignored: Vec<Ignored>,
    /// In the draft's order.
    #[serde(default)]
    pub claims: Vec<Claim>,
    /// What nobody judged. Records of the first release have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub coverage: Option<Coverage>,
    /// Every check by code, whatever came of it.
    #[serde(default)]
    pub checks: Vec<Check>,
    /// The draft with the corrections of the disputed claims put in.
    #[serde(default)]
    pub corrected_draft: Option<String>,
    /// The ids of the DISPUTED claims that `corrected_draft` leaves as they were.
    #[serde(default)]
    pub uncorrected: Vec<usize>,
    /// What the reviewers say the draft should have pointed to.
    #[serde(default)]
    pub missed_resources: Vec<MissedResource>,
    /// The debate's synthesis, or else the reviewers' own assessments.
    #[serde(default)]
    pub assessment: String,
    /// The members' debate, where one was held.
    #[serde(default)]
    pub debate: Option<Debate>,
    /// What was lost, skipped or suspicious.
    #[serde(default)]
    pub warnings: Vec<Warning>,
}

impl Record {
    /// The warning that goes with a corrected draft in which a secret is masked.
    pub(crate) fn mask_note(&self) -> Option<String> {
        let has_mask = self.corrected_draft.as_ref().is_some_and(|corrected| corrected.contains(MASK));
        has_mask.then(|| {
            format!("The corrected draft has {MASK} in place of a secret. Put the real value back before you use it.")
        })
    }

    pub(crate) fn usage(&self) -> Totals {
        self.reviewers.iter().map(ReviewerReport::usage).fold(Totals::default(), |sum, usage| sum + usage)
    }

    pub(crate) fn warning(&self, code: WarningCode) -> Option<&Warning> {
        self.warnings.iter().find(|warning| warning.code == code.as_ref())
    }
}

/// A record from a later release may name a depth that this one lacks.
fn any_depth<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Depth, D::Error> {
    Ok(String::deserialize(deserializer)?.parse().unwrap_or_default())
}

/// How one reviewer did, and what it cost.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ReviewerReport {
    /// Its name on the panel.
    pub name: String,
    /// The model that was asked for.
    pub model: String,
    /// Reviewers of one family share one vote.
    pub family: String,
    /// It judges only against passages, and knows nothing by itself.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub evidence_only: bool,
    /// Whether it answered.
    pub status: ReviewerStatus,
    /// What went wrong, and what to change.
    pub error: Option<String>,
    /// The model that the provider says answered.
    pub answered_model: String,
    /// Its own overall view.
    pub assessment: String,
    /// Requests sent, retries included.
    pub calls: u32,
    /// Questions answered from the cache.
    pub cached_calls: u32,
    /// Time spent waiting for it.
    pub millis: u64,
    /// Tokens sent, where the provider counts them.
    pub input_tokens: u64,
    /// Tokens received, reasoning included.
    pub output_tokens: u64,
    /// What its calls cost in US dollars; `None` if any of them has no known price.
    pub cost_usd: Option<f64>,
    /// Each request and each reuse of a reply. Records of the first release have none.
    pub call_log: Vec<Call>,
}

impl ReviewerReport {
    /// How the `error` of a call that timed out begins.
    pub(crate) const NO_ANSWER_IN_TIME: &str = "no answer came within";

    /// What the `error` of a call says if the user's own budget stopped it.
    pub(crate) const DAILY_BUDGET: &str = "the daily budget";

    /// The model that is asked first. One that has no name goes by the reviewer's.
    pub(crate) fn primary_model(&self) -> &str {
        if self.model.is_empty() { &self.name } else { &self.model }
    }

    pub(crate) fn was_stopped_by_budget(&self) -> bool {
        self.error.as_ref().is_some_and(|error| error.contains(Self::DAILY_BUDGET))
    }

    /// Whether a call timed out, in the first round or in a later one.
    pub(crate) fn ran_out_of_time(&self) -> bool {
        self.status == ReviewerStatus::TimedOut
            || self.error.as_ref().is_some_and(|error| error.starts_with(Self::NO_ANSWER_IN_TIME))
    }
}

/// Whether a reviewer answered.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ReviewerStatus {
    /// It answered every question.
    Ok,
    /// It judged nothing.
    Failed,
    /// It judged nothing before the deadline.
    TimedOut,
    /// It judged claims, but a part of the draft or a later step was lost.
    #[default]
    #[serde(other)]
    Partial,
}

impl ReviewerStatus {
    pub(crate) fn answered(self) -> bool {
        matches!(self, Self::Ok | Self::Partial)
    }
}

/// A source that was read.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct SourceUse {
    /// A path, a URL, or `context`.
    pub source: String,
    /// Whether any of it went to a model.
    pub sent: bool,
}
