//! Calls that failed, and how they are reported.

use crate::draft::mask_secrets;
use crate::record::{Problem, ReviewerReport, WarningCode};
use crate::reviewers::QuestionKind;
use crate::{report, text};

const MESSAGE_CHARS: usize = 1_000;

/// Why a call has no answer, or only part of one.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum CallError {
    #[error("{0}")]
    Failed(String),
    /// After this many milliseconds.
    #[error("{} {}; raise deadline_seconds, or use a faster model", ReviewerReport::NO_ANSWER_IN_TIME, report::duration(*.0))]
    TimedOut(u64),
    #[error("no time was left to ask; raise deadline_seconds")]
    NoTime,
}

#[derive(Debug, Clone)]
pub struct CallFailure {
    pub reviewer: String,
    pub step: QuestionKind,
    pub error: CallError,
}

impl CallFailure {
    pub fn new(reviewer: &str, step: QuestionKind, error: CallError) -> Self {
        Self { reviewer: reviewer.into(), step, error }
    }

    pub fn to_problem(&self) -> Problem {
        let during = match self.step {
            QuestionKind::Review => "",
            QuestionKind::Rulings => "in cross-examination, ",
            QuestionKind::Opinions | QuestionKind::Votes | QuestionKind::Synthesis => "in the debate, ",
        };
        Problem::about(&self.reviewer, WarningCode::ReviewerFailed, format!("{during}{}", self.error))
    }

    fn repeats(&self, earlier: &Self) -> bool {
        let both_timed_out = matches!((&self.error, &earlier.error), (CallError::TimedOut(_), CallError::TimedOut(_)));
        self.step == earlier.step || self.error == earlier.error || both_timed_out
    }
}

/// The reviewer's failures that are worth reporting: one for each step, and no cause twice.
pub fn distinct_failures<'a>(reviewer: &str, failures: &'a [CallFailure]) -> Vec<&'a CallFailure> {
    let mut distinct: Vec<&CallFailure> = Vec::new();
    for failure in failures.iter().filter(|failure| failure.reviewer == reviewer) {
        if !distinct.iter().any(|earlier| failure.repeats(earlier)) {
            distinct.push(failure);
        }
    }
    distinct
}

/// A reviewer's text as one bounded line without secrets.
pub fn safe_message(message: &str) -> String {
    text::one_line(&text::cut(&mask_secrets(message), MESSAGE_CHARS))
}
