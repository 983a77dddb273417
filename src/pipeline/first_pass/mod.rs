//! Stage 4, the first pass: every reviewer judges every part of the draft, and reads more if it asks to.

mod answer;
mod reading;
mod requests;
mod result;

use futures::future::join_all;
use futures::join;

pub use requests::requests;
pub use result::FirstPass;

use self::answer::{FirstPassResult, ask};
use self::requests::{Requests, evidence_only_requests};
use super::anchoring;
use super::call::ReviewerRun;
use super::context::ReviewContext;
use super::prepare::ReviewInput;
use super::schedule::Round;
use super::web_search;
use crate::claims::Passage;
use crate::draft::Draft;
use crate::evidence::{self, Corpus, SearchTopic};
use crate::record::{Problem, WarningCode};
use crate::text::{Span, count};

/// No prompt has to hold it, since such a reviewer gets only the best passages for each sentence.
const EVIDENCE_ONLY_BRIEFING_CHARS: usize = 200_000;

/// `linked_pages` is awaited only for reviewers that can judge nothing without evidence.
pub async fn run(
    context: &ReviewContext<'_>,
    input: &ReviewInput,
    requests: Requests,
    corpus: &Corpus,
    linked_pages: impl Future<Output = Vec<Passage>>,
    round: &Round,
) -> (FirstPass, Vec<Problem>) {
    if context.reviewers.is_empty() {
        return Default::default();
    }
    context.report_progress(&format!("Asking {} about the draft", count(context.reviewers.len(), "reviewer")));
    let (evidence_only, models): (Vec<_>, Vec<_>) =
        context.reviewers.iter().partition(|run| run.reviewer.is_evidence_only());
    let ask_models = join_all(models.iter().map(|run| ask(context, run, input, requests.of(run), round)));
    let ask_evidence_only = async {
        let (ready, mut answers) = split_by_availability(context, evidence_only, round).await;
        if ready.is_empty() {
            return (answers, Vec::new(), Vec::new());
        }
        let clearance = ready.iter().map(|run| run.clearance).min().unwrap_or_default();
        let briefing = input.briefing(clearance, EVIDENCE_ONLY_BRIEFING_CHARS);
        let corpus = &corpus.clone().with(briefing.iter().flat_map(evidence::normalize).collect()).await;
        let ((searched, problems), linked) = join!(search_if_no_sources(context, &input.draft, corpus), linked_pages);
        let corpus = corpus.clone().with([linked, searched.clone()].concat()).await;
        let requests = evidence_only_requests(requests.of(ready[0]), &corpus).await;
        answers.extend(join_all(ready.iter().map(|run| ask(context, run, input, &requests, round))).await);
        (answers, searched, problems)
    };
    let (mut answers, (more_answers, searched, mut problems)) = join!(ask_models, ask_evidence_only);
    answers.extend(more_answers);
    answers.sort_by_key(|answer| context.reviewers.iter().position(|run| run.name == answer.reviewer));

    let incomplete_parts = incomplete_parts(&input.draft, &answers);
    problems.extend(answers.iter().flat_map(|answer| anchoring::dropped_claims(&answer.reviewer, &answer.dropped)));
    for run in &models {
        let has_read = answers.iter().any(|answer| answer.reviewer == run.name && !answer.read.is_empty());
        let always_searched = !has_read && requests.of(run).iter().all(|part| part.request.question.web_search);
        problems.extend(web_search::withheld(run, always_searched));
    }
    let shown = requests.into_passages();
    let first = FirstPass::new(&input.draft, answers, shown, searched, incomplete_parts.is_empty());
    if first.anyone_answered() {
        problems.extend(unread_parts(&input.draft, &incomplete_parts));
    }
    (first, problems)
}

/// Nothing is searched for a reviewer that could not use the results.
async fn split_by_availability<'a>(
    context: &ReviewContext<'_>,
    reviewers: Vec<&'a ReviewerRun>,
    round: &Round,
) -> (Vec<&'a ReviewerRun>, Vec<FirstPassResult>) {
    let (mut ready, mut unavailable) = (Vec::new(), Vec::new());
    for run in reviewers {
        match run.call(run.reviewer.is_available(), round).await {
            Ok(()) => ready.push(run),
            Err(error) => {
                context.report_progress(&format!("{} has failed", run.name));
                unavailable.push(FirstPassResult::failed(&run.name, error));
            }
        }
    }
    (ready, unavailable)
}

async fn search_if_no_sources(
    context: &ReviewContext<'_>,
    draft: &Draft,
    corpus: &Corpus,
) -> (Vec<Passage>, Vec<Problem>) {
    if !corpus.is_empty() || corpus.has_excerpts() {
        return Default::default();
    }
    let mut statements = crate::draft::statements(draft.text());
    statements.retain(|it| draft.work_reports().sentences.iter().all(|work| work.of(draft.text()) != it.quote));
    let topics = statements.into_iter().map(|it| SearchTopic { claim: it.words, suggested_query: None }).collect();
    context.services.search.find(topics, draft.text(), corpus, context.schedule.deadline()).await
}

/// The parts that no reviewer judged in full.
fn incomplete_parts(draft: &Draft, answers: &[FirstPassResult]) -> Vec<Span> {
    let is_complete = |part: &Span| answers.iter().any(|answer| answer.complete_parts.contains(part));
    draft.parts().iter().copied().filter(|part| !is_complete(part)).collect()
}

fn unread_parts(draft: &Draft, parts: &[Span]) -> Option<Problem> {
    let lines: Vec<String> =
        parts.iter().map(|part| draft.lines_of(*part)).map(|(a, b)| format!("{a} to {b}")).collect();
    let which = if draft.parts().len() == 1 { "the draft".into() } else { format!("lines {}", lines.join(", ")) };
    let message = format!("No reviewer judged all of {which}, so claims there may be missing from this review.");
    (!parts.is_empty()).then(|| Problem::new(WarningCode::PartUnread, message))
}
