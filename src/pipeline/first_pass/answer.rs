//! Asks one reviewer about every part of the draft, and ties its verdicts to the draft's words.

use futures::future::join_all;

use super::reading::Reading;
use super::requests::PartRequest;
use crate::claims::{AnchoredVerdict, ClaimVerdict, MAX_FIELD_CHARS, MissedResource, Passage, RaisedConcern, Review};
use crate::pipeline::anchoring::{self, MAX_CLAIMS_PER_REPLY};
use crate::pipeline::call::ReviewerRun;
use crate::pipeline::context::ReviewContext;
use crate::pipeline::failure::{CallError, safe_message};
use crate::pipeline::prepare::ReviewInput;
use crate::pipeline::schedule::Round;
use crate::reviewers::QuestionKind;
use crate::text::{self, Span, count};

/// One reviewer's answer in the first pass, on all parts of the draft.
#[derive(Default)]
pub struct ReviewerAnswer {
    pub reviewer: String,
    /// `None` if it judged no part at all.
    pub assessment: Option<String>,
    pub verdicts: Vec<AnchoredVerdict>,
    pub complete_parts: Vec<Span>,
    /// The parts for which it listed no claim at all.
    pub empty_parts: Vec<Span>,
    /// The numbers of the sentences that it says have no claim.
    pub waived: Vec<usize>,
    /// Each with the reviewer's name.
    pub concerns: Vec<(String, RaisedConcern)>,
    pub resources: Vec<MissedResource>,
    /// The passages that reached it.
    pub sent: Vec<Passage>,
    /// Those of them that it asked for.
    pub read: Vec<Passage>,
    /// The passages that it found by itself.
    pub retrieved: Vec<Passage>,
    /// Verdicts that could not be placed.
    pub dropped: Vec<ClaimVerdict>,
}

pub async fn ask(
    context: &ReviewContext<'_>,
    run: &ReviewerRun,
    input: &ReviewInput,
    requests: &[PartRequest],
    round: &Round,
) -> ReviewerAnswer {
    let replies = join_all(requests.iter().map(|part| run.review(&part.request, round))).await;
    if replies.iter().all(|reply| reply.as_ref().is_ok_and(|review| !review.requests.is_empty())) {
        round.mark_answered();
    }
    let mut readings = Vec::new();
    for (part, reply) in requests.iter().zip(replies) {
        readings.push(async move { Ok(Reading::run(context, input, run, part, reply?).await) });
    }
    let mut answer = ReviewerAnswer { reviewer: run.name.clone(), ..ReviewerAnswer::default() };
    let mut assessments = Vec::new();
    for reading in join_all(readings).await {
        match answer.add_part(reading).await {
            Ok(assessment) => assessments.push(assessment),
            Err(error) => run.record_failure(QuestionKind::Review, error),
        }
    }
    if !assessments.is_empty() || !run.meter.calls().is_empty() {
        answer.sent =
            requests.iter().flat_map(|part| part.request.passages.clone()).chain(answer.read.clone()).collect();
    }
    if assessments.is_empty() {
        context.report_progress(&format!("{} has failed", run.name));
        return answer;
    }
    if assessments.len() == requests.len() {
        round.mark_answered();
    }
    assessments.dedup();
    answer.assessment = Some(text::cut(assessments.join(" ").trim(), MAX_FIELD_CHARS).into_owned());
    context.report_progress(&format!("{} has judged {}", run.name, count(answer.verdicts.len(), "claim")));
    answer
}

impl ReviewerAnswer {
    /// Returns the reviewer's assessment of the part.
    async fn add_part(&mut self, reading: Result<Reading<'_>, CallError>) -> Result<String, CallError> {
        let Reading { context, input, run, part: &PartRequest { part, .. }, review, read, error, .. } = reading?;
        self.read.extend(read);
        if let Some(error) = error {
            run.record_failure(QuestionKind::Review, error);
        }
        let Review { mut claims, no_claim, missed_resources, assessment, mut incomplete, passages, concerns, requests } =
            review;
        let concerns = concerns.unwrap_or_default();
        if claims.is_empty() && no_claim.is_empty() && !requests.is_empty() {
            let why = "it asked to read more, and judged no claim";
            if concerns.is_empty() {
                return Err(CallError::Failed(why.into()));
            }
            incomplete = Some(why.into());
        }
        if claims.len() > MAX_CLAIMS_PER_REPLY {
            incomplete = Some(format!("only the first {MAX_CLAIMS_PER_REPLY} of its claims were read"));
            claims.truncate(MAX_CLAIMS_PER_REPLY);
        }
        // A reviewer that only compares passages cannot tell that a draft has no claim.
        if claims.is_empty() && incomplete.is_none() && !run.reviewer.is_evidence_only() {
            self.empty_parts.push(part);
        }
        let sentences = input.draft.sentences_in(part);
        let anchored = anchoring::anchor(&input.draft, sentences.to_vec(), &run.name, claims, context.schedule).await;
        let dropped = anchored.dropped.len();
        self.dropped.extend(anchored.dropped);
        // This is not a finding of "no claims": the reviewer was reading something else.
        if anchored.verdicts.is_empty() && dropped > 0 && concerns.is_empty() {
            let message =
                format!("dropped all it listed ({}), as it quoted no words of the draft", count(dropped, "claim"));
            return Err(CallError::Failed(message));
        }
        match incomplete {
            None if anchored.verdicts.is_empty() && dropped > 0 => {}
            Some(why) => run.record_failure(QuestionKind::Review, CallError::Failed(safe_message(&why))),
            None => self.complete_parts.push(part),
        }
        self.waived.extend(sentences.iter().map(|sentence| sentence.number).filter(|number| no_claim.contains(number)));
        self.waived.extend(anchored.masked);
        self.verdicts.extend(anchored.verdicts);
        self.concerns.extend(concerns.into_iter().map(|concern| (run.name.clone(), concern)));
        self.retrieved.extend(passages);
        self.resources.extend(missed_resources);
        Ok(text::one_line(&text::cut(&assessment, MAX_FIELD_CHARS)))
    }
}
