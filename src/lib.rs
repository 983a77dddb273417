//! Checks a coding assistant's answers against what it really did, with code and with other models.
//!
//! This is the library under the `council` program. Use it to run reviews from your own code, or to add a
//! [`Reviewer`] of your own.
//!
//! ```no_run
//! use council::{Config, Council, Submission, Verdict};
//!
//! # async fn example() -> Result<(), Box<dyn std::error::Error>> {
//! let council = Council::new(Config::load(None)?)?;
//! let reviewed = council.review(Submission::new("Isaac Asimov wrote Dune.").query("Who wrote Dune?")).await?;
//! for claim in reviewed.record.claims.iter().filter(|claim| claim.verdict == Verdict::Disputed) {
//!     println!("{} → {:?}", claim.text, claim.correction);
//! }
//! # Ok(())
//! # }
//! ```
//!
//! If drafts or sources come from strangers, call [`isolate_parsers`] first in `main`.

#![warn(missing_docs)]

mod audit;
mod blocking;
mod checks;
mod claims;
mod cli;
mod clients;
mod config;
mod dashboard;
mod debate;
mod draft;
mod eval;
mod evidence;
mod format;
mod hook;
mod mcp;
mod net;
mod pipeline;
mod prompts;
#[cfg(test)]
mod properties;
mod record;
mod reply;
mod report;
mod reviewers;
mod store;
mod text;
mod transcript;
mod work;
mod workspace;

pub use async_trait::async_trait;
pub use claims::{
    Basis, Check, CheckResult, Claim, ClaimVerdict, CommandRun, Concern, ConcernKind, Coverage, Finding, LinkState,
    MissedResource, Origin, Passage, Quotation, Review, Scope, Severity, Verdict,
};
#[doc(hidden)]
pub use cli::run_command_line;
pub use config::{Config, ConfigError, Depth};
pub use debate::{Debate, NamedVote, NonResponse, Opinion, Results, Vote};
pub use draft::InputError;
pub use evidence::isolate_parsers;
pub use pipeline::{Council, Reviewed, Submission};
pub use record::{
    Call, CallOutcome, ChangedFile, CostSource, Ignored, Outcome, Record, RecordedRun, ReviewerReport, ReviewerStatus,
    RunResult, SourceUse, Warning, WorkAccount,
};
pub use reviewers::{Chat, Destination, Meter, Question, Reply, ReviewRequest, Reviewer, ReviewerError};
pub use text::Span;
