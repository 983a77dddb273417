//! Stage 6: chooses what goes back to the reviewers, and finds passages for it.

use std::time::Duration;

use futures::join;
use tokio::time::Instant;

use super::context::ReviewContext;
use super::first_pass::FirstPass;
use super::merge::Merged;
use super::prepare::ReviewInput;
use super::schedule::SEARCH;
use crate::blocking::{detach, until};
use crate::checks;
use crate::claims::{Gap, MergedClaim, PackageUse, Passage, Verdict};
use crate::config::Depth;
use crate::evidence::code::{self, LookUp};
use crate::evidence::{Corpus, Excerpt, SearchTopic};
use crate::record::{Problem, WarningCode};
use crate::text::count;

/// As many rulings and sentences as one reply has room for.
const MAX_CLAIMS: usize = 60;
const MAX_GAPS: usize = 30;
const PASSAGE_CHARS: usize = 12_000;
const LOOK_UP_TIME: Duration = Duration::from_secs(10);
pub const EXCERPT_CHARS: usize = 20_000;

/// What goes back to the reviewers. The default is nothing.
#[derive(Default)]
pub struct RecheckBatch {
    pub claims: Vec<MergedClaim>,
    pub gaps: Vec<Gap>,
    /// Whether there is any passage to show, and whether the first round lacked one of them.
    pub has_passages: bool,
    pub has_new_passages: bool,
    ranked: Vec<Passage>,
    /// The passages that reviewers quoted in the first round, each with the quotation.
    quoted: Vec<(String, Passage)>,
    corpus: Corpus,
}

impl RecheckBatch {
    pub fn passages(&self, excerpt_chars: usize) -> Vec<Passage> {
        let spans = self.claims.iter().map(|claim| claim.span).chain(self.gaps.iter().map(|gap| gap.sentence.span));
        let mut passages = self.corpus.add_excerpts(self.ranked.clone(), &Vec::from_iter(spans), excerpt_chars);
        // What a reviewer quoted stays in view, however it ranks now.
        for (quotation, passage) in &self.quoted {
            if !passages.iter().any(|shown| shown.text.contains(quotation)) {
                passages.push(passage.clone());
            }
        }
        passages
    }
}

/// Also returns the corpus, with the search results added.
pub async fn run(
    context: &ReviewContext<'_>,
    input: &ReviewInput,
    first: &FirstPass,
    merged: &Merged,
    packages: &[PackageUse],
    corpus: Corpus,
) -> ((Corpus, RecheckBatch), Vec<Problem>) {
    if input.depth == Depth::Quick || !context.reviewers.iter().any(|run| first.can_be_cross_examined(run)) {
        return ((corpus, RecheckBatch::default()), Vec::new());
    }
    let is_contested = |claim: &MergedClaim| input.depth == Depth::Deep || claim.is_contested();
    let (mut claims, others): (Vec<_>, Vec<_>) =
        merged.claims.iter().filter(|claim| !claim.is_settled()).partition(|claim| is_contested(claim));
    claims.sort_by_key(|claim| Verdict::ALL.iter().position(|worst| claim.findings().any(|it| it.verdict == *worst)));
    claims.extend(covered_by_linked_pages(others, &corpus).await);
    let mut problems = Vec::from_iter(over_the_limit(claims.len()));
    claims.truncate(MAX_CLAIMS);
    let gaps: Vec<Gap> = merged.gaps.iter().filter(|gap| !gap.was_waived).take(MAX_GAPS).cloned().collect();
    if claims.is_empty() && gaps.is_empty() {
        return ((corpus, RecheckBatch::default()), problems);
    }

    context.report_progress(&format!("Looking for evidence on {}", count(claims.len() + gaps.len(), "claim")));
    let unproven = claims.iter().filter(|claim| is_contested(claim) && !claim.is_proved() && !claim.scope.is_private());
    let topics =
        unproven.map(|it| SearchTopic { claim: it.text.clone(), suggested_query: it.search.clone() }).collect();
    let deadline = context.schedule.at(SEARCH);
    let ((found, search_problems), looked_up) = join!(
        context.services.search.find(topics, input.draft.text(), &corpus, deadline),
        look_up(input, &claims, packages, deadline)
    );
    problems.extend(search_problems);
    let corpus = corpus.with(found).await.with_excerpts(looked_up);

    let skipped = gaps.iter().map(|gap| gap.sentence.span.of(input.draft.text()).to_string());
    let queries = claims.iter().map(|claim| claim.text.clone()).chain(skipped).collect();
    let mut batch = RecheckBatch {
        ranked: corpus.select(queries, PASSAGE_CHARS).await,
        quoted: quoted_passages(&claims, &first.quotable),
        claims: claims.into_iter().cloned().collect(),
        gaps,
        corpus: corpus.clone(),
        ..RecheckBatch::default()
    };
    let passages = batch.passages(EXCERPT_CHARS);
    batch.has_passages = !passages.is_empty();
    batch.has_new_passages = passages.iter().any(|it| !first.quotable.iter().any(|seen| seen.text.contains(&it.text)));
    ((corpus, batch), problems)
}

/// Searches the project and its packages for what the reviewers asked for.
async fn look_up(
    input: &ReviewInput,
    claims: &[&MergedClaim],
    packages: &[PackageUse],
    deadline: Instant,
) -> Vec<Excerpt> {
    let asking = claims.iter().filter(|claim| !claim.look_up.is_empty());
    let requests: Vec<LookUp> =
        asking.map(|it| LookUp { span: it.span, claim: it.text.clone(), terms: it.look_up.clone() }).collect();
    if requests.is_empty() || !input.project.is_open() {
        return Vec::new();
    }
    let allowed = deadline.saturating_duration_since(Instant::now()).min(LOOK_UP_TIME);
    // The searches stop early, so that what they found is returned in time.
    let stop = std::time::Instant::now() + allowed.mul_f64(0.8);
    let (project, for_project) = (input.project.clone(), requests.clone());
    let in_project = detach(move || code::look_up(&project, &for_project, stop));
    let (check_input, packages) = (input.check_input(), packages.to_vec());
    let in_packages = detach(move || checks::look_up_in_packages(&check_input, &packages, &requests, stop));
    let (in_project, in_packages) = join!(until(deadline, in_project), until(deadline, in_packages));
    [in_project, in_packages].into_iter().flatten().flatten().flatten().collect()
}

/// Linked pages arrive during the first round, so a claim that was verified from memory has not met them yet.
async fn covered_by_linked_pages<'a>(mut claims: Vec<&'a MergedClaim>, corpus: &Corpus) -> Vec<&'a MergedClaim> {
    claims.retain(|claim| !claim.is_proved());
    let is_covered = corpus.has_linked_passage(claims.iter().map(|claim| claim.text.clone()).collect()).await;
    claims.into_iter().zip(is_covered).filter_map(|(claim, is_covered)| is_covered.then_some(claim)).collect()
}

fn quoted_passages(claims: &[&MergedClaim], shown_first: &[Passage]) -> Vec<(String, Passage)> {
    let holder = |quote: &String| shown_first.iter().find(|passage| passage.text.contains(quote)).cloned();
    let quotations = claims.iter().flat_map(|claim| claim.quotations());
    quotations.filter_map(|it| Some((it.quote.clone(), holder(&it.quote)?))).collect()
}

fn over_the_limit(claims: usize) -> Option<Problem> {
    let left_out = claims.checked_sub(MAX_CLAIMS).filter(|left_out| *left_out > 0)?;
    let message = format!("Only the {MAX_CLAIMS} most urgent claims were cross-examined; {left_out} were not.");
    Some(Problem::new(WarningCode::CrossExaminationLimited, message))
}
