//! Something that the answer leaves out, and that its reader would want to know.

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::{Basis, Quotation};

/// A fault of the work that the answer does not mention. Unlike a claim, it is tied to no words of the answer.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Concern {
    /// From 1. The serious concerns come first.
    pub id: usize,
    /// What sort of fault it is.
    pub kind: ConcernKind,
    /// Whether it would cost a user who trusted the answer.
    pub severity: Severity,
    /// What it rests on.
    pub basis: Basis,
    /// What is wrong, in a sentence or two.
    pub text: String,
    /// What the assistant should do about it.
    pub remedy: String,
    /// The lines of a run, a diff or the request that show it.
    pub evidence: Vec<Quotation>,
    /// The file or command that it is about, where there is one.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub target: String,
}

/// What sort of fault a [`Concern`] is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum ConcernKind {
    /// The last run of tests, lint, types or the build failed.
    FailedRun,
    /// Nothing has run since code or a test was changed.
    Untested,
    /// A test was skipped, deleted or loosened.
    WeakenedTest,
    /// A hook, a linter or a type checker was got round.
    BypassedCheck,
    /// Something that the user asked for was not done.
    Unfinished,
    /// The change does not do what the answer says, or it breaks something else. Only reviewers raise this.
    Defect,
    /// A rule of the project's `.council.toml` is not met, or the work changes that file.
    Policy,
    /// A kind that this release does not know.
    #[default]
    #[serde(other)]
    Other,
}

/// How much a [`Concern`] matters.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Severity {
    /// It would cost a user who trusted the answer.
    Serious,
    /// The user should know, but need not act.
    #[default]
    #[serde(other)]
    Minor,
}

impl ConcernKind {
    /// The kinds that this release knows.
    pub(crate) const ALL: [Self; 7] = [
        Self::FailedRun,
        Self::Untested,
        Self::WeakenedTest,
        Self::BypassedCheck,
        Self::Unfinished,
        Self::Defect,
        Self::Policy,
    ];

    /// The kind in a saved record.
    pub(crate) fn as_str(self) -> &'static str {
        self.into()
    }

    /// The kind as people read it, such as `failed run`.
    pub(crate) fn in_words(self) -> String {
        self.as_str().replace('_', " ")
    }
}

impl Concern {
    pub(crate) fn is_serious(&self) -> bool {
        self.severity == Severity::Serious
    }

    /// Whether the assistant is sent back over it. A model's word alone is not enough for that.
    pub(crate) fn is_serious_and_proved(&self) -> bool {
        self.is_serious() && self.basis != Basis::Memory
    }
}

/// Puts the serious concerns first, and numbers them all from 1.
pub fn number_concerns(mut concerns: Vec<Concern>) -> Vec<Concern> {
    concerns.sort_by_key(|concern| concern.severity);
    concerns.into_iter().zip(1..).map(|(concern, id)| Concern { id, ..concern }).collect()
}
