//! Stage 6: chooses what goes back to the reviewers, and finds passages for it.

use super::context::ReviewContext;
use super::first_pass::FirstPass;
use super::merge::Merged;
use super::prepare::ReviewInput;
use crate::claims::{CoverageGap, MergedClaim, Origin, Passage, Verdict};
use crate::config::Depth;
use crate::evidence::{Clearance, Corpus, SearchTopic};
use crate::record::{Problem, WarningCode};
use crate::text::count;

/// As many rulings and sentences as one reply has room for.
const MAX_CLAIMS: usize = 60;
const MAX_GAPS: usize = 30;
const PASSAGE_CHARS: usize = 12_000;
pub const EXCERPT_CHARS: usize = 20_000;

/// What goes back to the reviewers.
#[derive(Default)]
pub struct RecheckBatch {
    pub claims: Vec<MergedClaim>,
    pub gaps: Vec<CoverageGap>,
    /// Whether the first pass lacked one of the passages from the caller's sources, and one of those from the web.
    pub has_new_given: bool,
    pub has_new_from_web: bool,
    /// Whether there is any passage from the caller's sources or from the web.
    pub has_sources: bool,
    ranked: Vec<Passage>,
    /// It includes the search results.
    pub corpus: Corpus,
}

impl RecheckBatch {
    /// The ranked passages, and the excerpts that do not repeat what is `shown` beside them.
    pub fn passages(&self, shown: &[Passage], excerpt_chars: usize) -> Vec<Passage> {
        let spans = self.claims.iter().map(|claim| claim.span).chain(self.gaps.iter().map(|gap| gap.sentence.span));
        self.corpus.not_repeating(shown).add_excerpts(self.ranked.clone(), &Vec::from_iter(spans), excerpt_chars)
    }
}

pub async fn run(
    context: &ReviewContext<'_>,
    input: &ReviewInput,
    first: &FirstPass,
    merged: &Merged,
    corpus: Corpus,
) -> (RecheckBatch, Vec<Problem>) {
    if input.depth == Depth::Quick || !context.reviewers.iter().any(|run| first.can_be_cross_examined(run)) {
        return (RecheckBatch { corpus, ..RecheckBatch::default() }, Vec::new());
    }
    let is_contested = |claim: &MergedClaim| input.depth == Depth::Deep || claim.is_contested();
    let (mut claims, others): (Vec<_>, Vec<_>) =
        merged.claims.iter().filter(|claim| !claim.is_settled()).partition(|claim| is_contested(claim));
    claims.sort_by_key(|claim| Verdict::ALL.iter().position(|worst| claim.findings().any(|it| it.verdict == *worst)));
    claims.extend(covered_by_linked_pages(others, &corpus).await);
    let mut problems = Vec::new();
    if let left_out @ 1.. = claims.len().saturating_sub(MAX_CLAIMS) {
        let message = format!("Only the {MAX_CLAIMS} most urgent claims were cross-examined; {left_out} were not.");
        problems.push(Problem::new(WarningCode::CrossExaminationLimited, message));
        claims.truncate(MAX_CLAIMS);
    }
    let gaps: Vec<CoverageGap> = merged.gaps.iter().filter(|gap| !gap.was_waived).take(MAX_GAPS).cloned().collect();
    if claims.is_empty() && gaps.is_empty() {
        return (RecheckBatch { corpus, ..RecheckBatch::default() }, problems);
    }

    context.report_progress(&format!("Looking for evidence on {}", count(claims.len() + gaps.len(), "claim")));
    let unproven = claims.iter().filter(|claim| is_contested(claim) && !claim.is_proved() && !claim.scope.is_private());
    let topics = unproven.map(|claim| search_topic(context, input, claim)).collect();
    let deadline = context.schedule.search_deadline();
    let (found, search_problems) = context.services.search.find(topics, input.draft.text(), &corpus, deadline).await;
    problems.extend(search_problems);
    let corpus = corpus.with(found).await;

    let skipped = gaps.iter().map(|gap| gap.sentence.span.of(input.draft.text()).to_string());
    let queries = claims.iter().map(|claim| claim.text.clone()).chain(skipped).collect();
    let ranked = corpus.select(queries, PASSAGE_CHARS).await;
    // More of the project is no reason to ask again, since a reviewer that wanted it would have asked.
    let sources = || ranked.iter().filter(|passage| !passage.has_lines());
    let new = || sources().filter(|passage| !first.quotable.iter().any(|seen| seen.text.contains(&passage.text)));
    let batch = RecheckBatch {
        has_new_given: new().any(|passage| passage.origin == Origin::Given),
        has_new_from_web: new().any(|passage| passage.origin != Origin::Given),
        has_sources: sources().next().is_some(),
        claims: claims.into_iter().cloned().collect(),
        gaps,
        corpus,
        ranked,
    };
    (batch, problems)
}

/// A reviewer that was shown withheld output may have put some of it in its words, so they go to no search service.
fn search_topic(context: &ReviewContext<'_>, input: &ReviewInput, claim: &MergedClaim) -> SearchTopic {
    if claim.has_finding_by(&context.cleared_above(Clearance::Listed)) {
        return SearchTopic { claim: claim.span.of(input.draft.text()).into(), suggested_query: None };
    }
    SearchTopic { claim: claim.text.clone(), suggested_query: claim.search.clone() }
}

/// Linked pages arrive during the first round, so a claim that was verified from memory was judged without them.
async fn covered_by_linked_pages<'a>(mut claims: Vec<&'a MergedClaim>, corpus: &Corpus) -> Vec<&'a MergedClaim> {
    claims.retain(|claim| !claim.is_proved());
    let is_covered = corpus.has_linked_passage(claims.iter().map(|claim| claim.text.clone()).collect()).await;
    claims.into_iter().zip(is_covered).filter_map(|(claim, is_covered)| is_covered.then_some(claim)).collect()
}
