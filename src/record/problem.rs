//! What went wrong in a review. Stages return [`Problem`]s, and the record keeps them as [`Warning`]s.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// Something that was lost, skipped or suspicious.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Warning {
    /// A stable name for the kind, such as `reviewer_failed`.
    pub code: String,
    /// The reviewer that it concerns.
    pub reviewer: Option<String>,
    /// What happened, and what to do about it.
    pub message: String,
}

/// The kinds of problem, in the order in which a report lists them. A record has their names in snake case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, strum::AsRefStr)]
#[strum(serialize_all = "snake_case")]
pub enum WarningCode {
    BudgetSpent,
    RulesUnusable,
    ReviewerFailed,
    ClaimsDropped,
    DoubtUnplaced,
    PartUnread,
    CrossExaminationFailed,
    QuoteNotFound,
    CrossExaminationLimited,
    NoDebate,
    MembersAbsent,
    VotesLost,
    DebateFailed,
    SourceSkipped,
    SearchFailed,
    SearchWithheld,
    ProjectSearchCut,
    CheckUnfinished,
    PackageUnread,
    AddressesReviewers,
    SecretsMasked,
    RulesUncommitted,
    UnknownCommand,
    NotSaved,
    SavedElsewhere,
}

impl WarningCode {
    /// Whether some of the review's work was lost.
    fn degrades_the_review(self) -> bool {
        match self {
            Self::BudgetSpent
            | Self::RulesUnusable
            | Self::ReviewerFailed
            | Self::PartUnread
            | Self::CrossExaminationFailed
            | Self::MembersAbsent
            | Self::VotesLost
            | Self::DebateFailed
            | Self::SourceSkipped
            | Self::SearchFailed
            | Self::ProjectSearchCut
            | Self::PackageUnread
            | Self::CheckUnfinished => true,
            Self::ClaimsDropped
            | Self::DoubtUnplaced
            | Self::QuoteNotFound
            | Self::CrossExaminationLimited
            | Self::NoDebate
            | Self::SearchWithheld
            | Self::AddressesReviewers
            | Self::SecretsMasked
            | Self::RulesUncommitted
            | Self::UnknownCommand
            | Self::NotSaved
            | Self::SavedElsewhere => false,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Problem {
    pub code: WarningCode,
    pub reviewer: Option<String>,
    pub message: String,
}

impl Problem {
    pub fn new(code: WarningCode, message: impl Into<String>) -> Self {
        Self { code, reviewer: None, message: message.into() }
    }

    /// A problem whose message begins with the reviewer's name.
    pub fn about(reviewer: &str, code: WarningCode, message: impl fmt::Display) -> Self {
        Self { code, reviewer: Some(reviewer.into()), message: format!("{reviewer}: {message}") }
    }
}

impl From<Problem> for Warning {
    fn from(Problem { code, reviewer, message }: Problem) -> Self {
        Self { code: code.as_ref().into(), reviewer, message }
    }
}

/// The problems of all the stages.
#[derive(Default)]
pub struct Problems(Vec<Problem>);

impl Problems {
    /// Keeps a stage's problems, and returns its result.
    pub fn keep<T>(&mut self, (result, problems): (T, Vec<Problem>)) -> T {
        self.extend(problems);
        result
    }

    pub fn extend(&mut self, problems: impl IntoIterator<Item = Problem>) {
        self.0.extend(problems);
    }

    pub fn degrade_the_review(&self) -> bool {
        self.0.iter().any(|problem| problem.code.degrades_the_review())
    }

    /// Each problem once, ordered by kind.
    pub fn into_warnings(mut self) -> Vec<Warning> {
        self.0.sort_by_key(|problem| problem.code);
        self.0.into_iter().unique().map(Warning::from).collect()
    }
}
