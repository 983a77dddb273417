//! Stage 4, the first pass: every reviewer judges every part of the draft, and reads more if it asks to.

mod answer;
mod reading;
mod requests;
mod result;

use futures::future::join_all;
use futures::join;
use itertools::Itertools;

pub use requests::requests;
pub use result::FirstPass;

use self::answer::ask;
use self::requests::{PartRequests, evidence_only_requests};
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
use crate::reviewers::QuestionKind;
use crate::text::count;

/// A reviewer that judges only by evidence gets the best passages for each sentence, so its briefing may be long.
const EVIDENCE_ONLY_BRIEFING_CHARS: usize = 200_000;

/// `linked_pages` is awaited only for reviewers that can judge nothing without evidence.
pub async fn run(
    context: &ReviewContext<'_>,
    input: &ReviewInput,
    requests: PartRequests,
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
        let ready = available(context, evidence_only, round).await;
        if ready.is_empty() {
            return Default::default();
        }
        let clearance = ready.iter().map(|run| run.clearance).min().unwrap_or_default();
        let briefing = input.briefing(clearance, EVIDENCE_ONLY_BRIEFING_CHARS);
        let corpus = &corpus.clone().with(briefing.iter().flat_map(evidence::normalize).collect()).await;
        let ((searched, problems), linked) = join!(search_if_no_sources(context, &input.draft, corpus), linked_pages);
        let corpus = corpus.clone().with([linked, searched.clone()].concat()).await;
        let requests = evidence_only_requests(requests.of(ready[0]), &corpus).await;
        let answers = join_all(ready.iter().map(|run| ask(context, run, input, &requests, round))).await;
        (answers, searched, problems)
    };
    let (mut answers, (more_answers, mut retrieved, mut problems)) = join!(ask_models, ask_evidence_only);
    answers.extend(more_answers);
    answers.sort_by_key(|answer| context.reviewers.iter().position(|run| run.name == answer.reviewer));

    let mut quotable = Vec::new();
    for answer in &answers {
        problems.extend(anchoring::dropped_claims(&answer.reviewer, &answer.dropped));
        retrieved.extend(answer.retrieved.iter().flat_map(evidence::normalize));
        quotable.extend(answer.retrieved.iter().chain(&answer.read).cloned());
    }
    let mut first = FirstPass { answers, quotable, retrieved };
    for run in models {
        let has_read = first.answer_of(run).is_some_and(|answer| !answer.read.is_empty());
        let always_searched = !has_read && requests.of(run).iter().all(|part| part.request.question.web_search);
        problems.extend(web_search::withheld(run, always_searched));
    }
    first.quotable.extend(requests.into_passages());
    problems.extend(unread_parts(&input.draft, &first));
    (first, problems)
}

/// The reviewers that can answer. This is asked first, so that no search is made for a reviewer that cannot use it.
async fn available<'a>(
    context: &ReviewContext<'_>,
    reviewers: Vec<&'a ReviewerRun>,
    round: &Round,
) -> Vec<&'a ReviewerRun> {
    let mut ready = Vec::new();
    for run in reviewers {
        match run.call(run.reviewer.is_available(), round).await {
            Ok(()) => ready.push(run),
            Err(error) => {
                context.report_progress(&format!("{} has failed", run.name));
                run.record_failure(QuestionKind::Review, error);
            }
        }
    }
    ready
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

fn unread_parts(draft: &Draft, first: &FirstPass) -> Option<Problem> {
    let parts = first.incomplete_parts(draft);
    let lines = parts.iter().map(|part| draft.lines_of(*part)).map(|(a, b)| format!("{a} to {b}")).join(", ");
    let which = if draft.parts().len() == 1 { "the draft".into() } else { format!("lines {lines}") };
    let message = format!("No reviewer judged all of {which}, so claims there may be missing from this review.");
    (first.anyone_answered() && !parts.is_empty()).then(|| Problem::new(WarningCode::PartUnread, message))
}
