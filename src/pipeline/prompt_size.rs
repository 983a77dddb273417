//! Keeps a prompt within what its reviewer takes, by giving the excerpts less room.

use crate::reviewers::Question;

/// Without these few lines, no claim about the project could be settled at all.
const MIN_EXCERPT_CHARS: usize = 3_000;
/// For a provider that joins the two halves of a question.
const JOINT_CHARS: usize = 10;
const MIN_STEP_CHARS: usize = 500;

pub fn of(question: &Question) -> usize {
    question.system.chars().count() + question.user.chars().count() + JOINT_CHARS
}

/// Calls `build` with a budget for excerpts, from `most` down, until its question fits or the budget is the least.
pub fn fit<T, E>(
    limit: usize,
    most: usize,
    build: impl Fn(usize) -> Result<(Question, T), E>,
) -> Result<(Question, T), E> {
    let mut budget = most;
    loop {
        let (question, passages) = build(budget)?;
        let excess = of(&question).saturating_sub(limit);
        if excess == 0 || budget <= MIN_EXCERPT_CHARS {
            return Ok((question, passages));
        }
        budget = budget.saturating_sub(excess.max(MIN_STEP_CHARS)).max(MIN_EXCERPT_CHARS);
    }
}
