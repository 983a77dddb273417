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
    /// The call was given up after this many milliseconds.
    #[error("{} {}; raise deadline_seconds, or use a faster model", ReviewerReport::NO_ANSWER_IN_TIME, report::duration(*.0))]
    TimedOut(u64),
    #[error("no time was left to ask; raise deadline_seconds")]
    NoTime,
}

#[derive(Debug, Clone)]
pub struct CallFailure {
    pub step: QuestionKind,
    pub error: CallError,
}

impl CallFailure {
    pub fn to_problem(&self, reviewer: &str) -> Problem {
        let during = match self.step {
            QuestionKind::Review => "",
            QuestionKind::Rulings => "in cross-examination, ",
            QuestionKind::Opinions | QuestionKind::Votes | QuestionKind::Synthesis => "in the debate, ",
        };
        Problem::about(reviewer, WarningCode::ReviewerFailed, format!("{during}{}", self.error))
    }

    /// Whether it is of the same step as the earlier failure, or has the same cause.
    pub fn repeats(&self, earlier: &Self) -> bool {
        let both_timed_out = matches!((&self.error, &earlier.error), (CallError::TimedOut(_), CallError::TimedOut(_)));
        self.step == earlier.step || self.error == earlier.error || both_timed_out
    }
}

/// Masks the secrets in a reviewer's text, and cuts it to one line of limited length.
pub fn safe_message(message: &str) -> String {
    text::one_line(&text::cut(&mask_secrets(message), MESSAGE_CHARS))
}
