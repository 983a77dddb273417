//! Whether the names in a draft exist in the project, and are where the draft says. The same search finds the lines
//! that reviewers are shown.

mod defined;
mod existence;
mod location;
mod platform;
mod similar;

use std::time::Duration;

use tokio::time::Instant;

use super::interface::{CheckInput, CheckOutput, LocalCheck};
use crate::evidence::code::{Picking, excerpts, search_terms, topics_of};
use crate::record::{Problem, WarningCode};
use crate::workspace::search::{Mode, search};

pub const CHECK: LocalCheck = LocalCheck { applies, run };

/// The shares of the check's time by which the search, and then the rest, must end. What is late is lost.
const SEARCH_SHARE: f64 = 0.6;
const TOTAL_SHARE: f64 = 0.9;
const MAX_TIME: Duration = Duration::from_secs(12);

fn applies(input: &CheckInput) -> bool {
    if !input.project.is_open() {
        return false;
    }
    let references = input.draft.references();
    let has_query = input.has_reviewers && !input.query.is_empty();
    has_query || !references.names.is_empty() || !references.paths.is_empty()
}

fn run(input: &CheckInput, deadline: Instant) -> (CheckOutput, Vec<Problem>) {
    if !input.project.is_searchable() {
        return Default::default();
    }
    let allowed = deadline.saturating_duration_since(Instant::now()).min(MAX_TIME);
    let [search_deadline, deadline] =
        [SEARCH_SHARE, TOTAL_SHARE].map(|share| std::time::Instant::now() + allowed.mul_f64(share));

    let topics = topics_of(&input.draft, &input.query);
    let matches = search(&input.project, &search_terms(&topics), Mode::Exact, search_deadline);
    let misplaced = location::check(input, &matches, deadline);
    let is_about_project = defined::is_about_project(input, &matches);
    let mut checks = defined::check(input, &matches, is_about_project);
    checks.extend(existence::check(input, &matches, is_about_project, deadline));
    checks.retain(|check| misplaced.iter().all(|other| other.span != check.span));
    checks.extend(misplaced);

    let picking = if input.work.has_transcript() { Picking::Definitions } else { Picking::NamesAndWords };
    let excerpts =
        if input.has_reviewers { excerpts(&input.project, &topics, &matches, picking, deadline) } else { Vec::new() };
    let cut_short = matches.gap.map(|gap| {
        let message = format!("Some of the project was not searched, so no name counts as missing: {gap}.");
        Problem::new(WarningCode::ProjectSearchCut, message)
    });
    (CheckOutput { checks, excerpts, ..CheckOutput::default() }, cut_short.into_iter().collect())
}
