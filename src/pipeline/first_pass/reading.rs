//! Lets a reviewer read what it asks for, and asks it again.
//!
//! Each round only adds to the end of the previous prompt, so that providers can cache its start.

use itertools::Itertools;
use serde_json::json;

use super::requests::{MAX_REQUESTS, PartRequest};
use crate::claims::{ClaimVerdict, EvidenceRequest, Passage, QuotationIndex, RaisedConcern, Review, Severity, Verdict};
use crate::evidence::RequestAnswer;
use crate::pipeline::call::ReviewerRun;
use crate::pipeline::context::ReviewContext;
use crate::pipeline::failure::CallError;
use crate::pipeline::prepare::ReviewInput;
use crate::pipeline::schedule::SECOND_ROUND;
use crate::pipeline::{answers, prompt_size};
use crate::prompts::PromptBlocks;
use crate::reviewers::{Question, ReviewRequest};
use crate::text;

const ANSWER_CHARS: usize = 24_000;
/// With less room than this, the passages that the reviewer has not quoted make way for the answers.
const MIN_ANSWER_CHARS: usize = 4_000;
/// For the instructions and the refusals that go with the answers.
const INSTRUCTION_CHARS: usize = 1_500;
const FIELD_CHARS: usize = 400;

/// One reviewer's review of one part, as it develops over the rounds.
pub struct Reading<'a> {
    pub context: &'a ReviewContext<'a>,
    pub input: &'a ReviewInput,
    pub run: &'a ReviewerRun,
    pub part: &'a PartRequest,
    /// The latest request that was sent.
    request: ReviewRequest,
    answered: Vec<EvidenceRequest>,
    pub review: Review,
    /// What the reviewer was sent in answer to its requests.
    pub read: Vec<Passage>,
    /// Why a later round was lost. The review is then the one from before that round.
    pub error: Option<CallError>,
}

impl<'a> Reading<'a> {
    /// Goes on from the reviewer's first `review` until it asks for nothing new, or the rounds are used up.
    pub async fn run(
        context: &'a ReviewContext<'a>,
        input: &'a ReviewInput,
        run: &'a ReviewerRun,
        part: &'a PartRequest,
        review: Review,
    ) -> Self {
        let (request, answered, read) = (part.request.clone(), Vec::new(), Vec::new());
        let mut reading = Self { context, input, run, part, request, answered, review, read, error: None };
        reading.error = reading.rounds().await.err();
        reading
    }

    async fn rounds(&mut self) -> Result<(), CallError> {
        let Self { context, input, run, part, .. } = *self;
        let rounds = if part.fields.requests { context.config.look_up_rounds } else { 0 };
        for number in 1..=rounds {
            let requests = self.take_new_requests();
            if requests.is_empty() {
                break;
            }
            // The reviewer has answered once, so this round must leave time for the rest of the review.
            let round = context.schedule.round(SECOND_ROUND);
            round.mark_answered();
            if round.is_over() {
                return Err(CallError::NoTime);
            }
            context.report_progress(&format!("{} is reading {}", run.name, text::count(requests.len(), "item")));
            let reply_so_far = self.reply_so_far();
            let room = self.make_room(reply_so_far.chars().count() + INSTRUCTION_CHARS);
            let results = answers::answer(input, &requests, run.clearance, room, round.due()).await;
            let has_refusal = results.iter().any(Result::is_err);
            let (passages, notes) = self.new_passages(&requests, results);
            if passages.is_empty() && !has_refusal && !self.review.claims.is_empty() {
                break;
            }

            let material = PromptBlocks::default().with("YOUR REPLY SO FAR", &reply_so_far).with_passages(&passages);
            let material = material.with("REQUESTS WITH NO NEW PASSAGE", &notes.join("\n"));
            let variables = json!({"is_last": number == rounds, "asks_concerns": part.fields.concerns});
            let instructions = context.render("reading", variables).map_err(|why| CallError::Failed(why.0))?;
            self.request.question.user.push_str(&format!("\n\n{}\n{instructions}", material.fenced()));
            // The prompt now has the user's own files in it.
            self.request.question.web_search = false;
            self.request.passages.extend(passages.iter().cloned());
            self.read.extend(passages);
            self.review.revise(run.review(&self.request, &round).await?);
        }
        Ok(())
    }

    fn take_new_requests(&mut self) -> Vec<EvidenceRequest> {
        let before = self.answered.len();
        for request in &self.review.requests {
            if !self.answered.contains(request) && self.answered.len() < before + MAX_REQUESTS {
                self.answered.push(request.clone());
            }
        }
        self.answered[before..].to_vec()
    }

    /// Returns how many characters the answers may have, beside `reserved` for other text.
    fn make_room(&mut self, reserved: usize) -> usize {
        let room = |question: &Question| self.run.max_prompt_chars.saturating_sub(prompt_size::of(question) + reserved);
        if room(&self.request.question) < MIN_ANSWER_CHARS {
            let quotations = self.quotations();
            let is_quoted = |passage: &Passage| {
                let index = QuotationIndex::new([passage]);
                quotations.iter().any(|quote| index.locate(quote).is_some())
            };
            self.request.passages.retain(is_quoted);
            self.request.question = self.part.without_passages.clone();
            let kept = PromptBlocks::default().with_passages(&self.request.passages);
            self.request.question.user.push_str(&format!("\n\n{}", kept.fenced()));
        }
        room(&self.request.question).clamp(MIN_ANSWER_CHARS, ANSWER_CHARS)
    }

    fn quotations(&self) -> Vec<String> {
        let Review { claims, concerns, .. } = &self.review;
        let of_concerns = concerns.iter().flatten().flat_map(|concern| concern.quotations.clone());
        claims.iter().flat_map(ClaimVerdict::quotations).chain(of_concerns).collect()
    }

    /// The passages that the reviewer has not seen yet, and a note on each request that brought none.
    fn new_passages(&self, requests: &[EvidenceRequest], answers: Vec<RequestAnswer>) -> (Vec<Passage>, Vec<String>) {
        let (mut unseen, mut notes) = (Vec::new(), Vec::new());
        for (request, answer) in requests.iter().zip(answers) {
            match answer {
                Ok(mut passages) => {
                    let shown = || self.request.passages.iter().chain(&unseen);
                    passages.retain(|new| !shown().any(|old| old.source == new.source && old.text.contains(&new.text)));
                    notes.extend(passages.is_empty().then(|| format!("You have been shown {request} already.")));
                    unseen.extend(passages);
                }
                Err(why) => notes.push(text::one_line(&format!("Refused {request}: {why}"))),
            }
        }
        (unseen, notes)
    }

    /// The reviewer's verdicts and concerns as plain lines. JSON in a prompt would be taken for an echo in the reply.
    fn reply_so_far(&self) -> String {
        let index = QuotationIndex::new(self.request.passages.iter().chain(&self.review.passages));
        let remark = |quotations: &[String], needs_proof: bool| match quotations {
            [] if needs_proof => " It does not count without evidence.",
            [_, ..] if index.locate_all(quotations, self.input.draft.text()).is_none() => {
                " Your evidence does not count, as not all of it is in a passage. Copy it exactly."
            }
            _ => "",
        };
        let Review { claims, concerns, .. } = &self.review;
        let claims = claims.iter().map(|claim| claim_line(claim) + remark(&claim.quotations(), needs_proof(claim)));
        let concerns = concerns.iter().flatten().map(|it| concern_line(it) + remark(&it.quotations, true));
        claims.chain(concerns).map(|line| text::one_line(&line)).join("\n")
    }
}

/// A reviewer must quote evidence to confirm or dispute a claim about the project or the work.
fn needs_proof(claim: &ClaimVerdict) -> bool {
    claim.scope.is_private() && matches!(claim.verdict, Verdict::Verified | Verdict::Disputed)
}

fn claim_line(claim: &ClaimVerdict) -> String {
    let sentence = claim.sentence.map(|number| format!("Sentence {number}, ")).unwrap_or_default();
    let [quote, reason] = [&claim.quote, &claim.reason].map(|field| text::cut(field, FIELD_CHARS));
    let unsettled =
        if claim.evidence_is_indirect && needs_proof(claim) { ", which counts only once it is settled" } else { "" };
    format!("{sentence}“{quote}”: {}{unsettled}. {reason}", claim.verdict)
}

fn concern_line(concern: &RaisedConcern) -> String {
    let severity = if concern.severity == Severity::Serious { "serious" } else { "minor" };
    format!("Concern, {}, {severity}: {}", concern.kind.as_str(), text::cut(&concern.text, FIELD_CHARS))
}
