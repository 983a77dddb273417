//! When a provider may search the web by itself. Its model writes the queries, so it must be shown nothing private.

use super::call::ReviewerRun;
use super::prepare::ReviewInput;
use crate::claims::{Origin, Passage};
use crate::evidence::is_plainly_private;
use crate::record::{Problem, WarningCode};

/// Whether a question about the draft, with these passages, has nothing of the user's own in it.
pub fn is_public<'a>(input: &ReviewInput, passages: impl IntoIterator<Item = &'a Passage>) -> bool {
    let is_from_the_web = |passage: &Passage| match passage.origin {
        Origin::Search => true,
        Origin::Linked => !input.may_fetch_private_hosts,
        _ => false,
    };
    let reports_work =
        !input.draft.work_reports().sentences.is_empty() || !input.draft.work_reports().claims.is_empty();
    let has_private_words = is_plainly_private(input.draft.text()) || is_plainly_private(&input.query);
    passages.into_iter().all(is_from_the_web) && !reports_work && !has_private_words
}

/// Tells the user, who would otherwise take the reviewer's memory for a search.
pub fn withheld(run: &ReviewerRun, was_allowed: bool) -> Option<Problem> {
    let message = "it was not allowed to search the web where it was shown your project, work or sources.";
    let is_withheld = run.searches_the_web && !was_allowed;
    is_withheld.then(|| Problem::about(&run.name, WarningCode::SearchWithheld, message))
}
