//! Stage 7, cross-examination. Contested claims and serious concerns go back to the reviewers with evidence, and so do
//! the sentences that nobody judged.

mod question;

use futures::future::join_all;
use itertools::izip;

use super::anchoring::{self, MAX_CLAIMS_PER_REPLY};
use super::call::ReviewerRun;
use super::context::ReviewContext;
use super::failure::CallError;
use super::first_pass::FirstPass;
use super::merge::Merged;
use super::prepare::ReviewInput;
use super::retrieve::RecheckBatch;
use super::schedule::{Round, SECOND_ROUND};
use super::web_search;
use crate::claims::{
    AnchoredVerdict, ConcernRuling, CoverageGap, MergedClaim, Passage, RaisedConcern, Ruling, SecondReply,
};
use crate::config::Depth;
use crate::record::{Problem, WarningCode};
use crate::reviewers::{Question, QuestionKind};
use crate::text::count;
use question::Agenda;

#[derive(Default)]
pub struct SecondPass {
    /// Each with its reviewer's name.
    pub rulings: Vec<(String, Ruling)>,
    pub concern_rulings: Vec<(String, ConcernRuling)>,
    pub concerns: Vec<(String, RaisedConcern)>,
    /// On the sentences that the first pass skipped.
    pub verdicts: Vec<AnchoredVerdict>,
    /// The numbers of those that have nothing left to check.
    pub waived: Vec<usize>,
    /// A verdict that may have been a doubt could not be read or placed.
    pub has_lost_doubts: bool,
    /// The passages of the prompts.
    pub sent: Vec<Passage>,
    /// What the reviewers' own searches found.
    pub retrieved: Vec<Passage>,
    /// The reviewers that gave no reply at all.
    pub failed_reviewers: Vec<String>,
}

/// Asks every reviewer that has something new to see.
pub async fn run(
    context: &ReviewContext<'_>,
    input: &ReviewInput,
    first: &FirstPass,
    merged: &Merged,
    batch: &RecheckBatch,
) -> (SecondPass, Vec<Problem>) {
    let examined =
        context.reviewers.iter().filter(|run| input.depth != Depth::Quick && first.can_be_cross_examined(run));
    let mut agendas = Vec::new();
    for run in examined {
        let withheld = context.cleared_above(run.clearance);
        let concerns = merged.concerns.iter().filter(|it| it.needs_ruling_from(&run.name, &merged.concerns_by_code));
        let concerns = concerns.filter(|concern| !concern.has_words_of(&withheld)).collect();
        agendas.push(Agenda { context, input, first, run, batch, concerns, withheld });
    }
    agendas.retain(has_something_new);
    if agendas.is_empty() {
        return Default::default();
    }
    let (questions, sent): (Vec<Question>, Vec<Vec<Passage>>) = match agendas.iter().map(Agenda::question).collect() {
        Ok(questions) => questions,
        Err(why) => {
            return (SecondPass::default(), vec![Problem::new(WarningCode::CrossExaminationFailed, why.to_string())]);
        }
    };
    context.report_progress(&format!("Cross-examining {}", count(batch.claims.len() + batch.gaps.len(), "claim")));
    let round = context.schedule.round(SECOND_ROUND);
    let replies = join_all(agendas.iter().zip(&questions).map(|(it, question)| ask(it.run, question, &round))).await;

    let (mut second, mut problems) = (SecondPass { sent: sent.concat(), ..SecondPass::default() }, Vec::new());
    for (agenda, question, reply) in izip!(&agendas, questions, replies) {
        problems.extend(web_search::withheld(agenda.run, question.web_search));
        match reply {
            Ok((reply, retrieved)) => {
                second.retrieved.extend(retrieved);
                problems.extend(second.add(agenda, reply).await);
            }
            Err(error) => {
                agenda.run.record_failure(QuestionKind::Rulings, error);
                second.failed_reviewers.push(agenda.run.name.clone());
            }
        }
    }
    (second, problems)
}

fn has_something_new(agenda: &Agenda<'_>) -> bool {
    // A question about the work is long, so the words that are left over in a judged sentence are not worth one.
    let is_worth_asking = |gap: &CoverageGap| !agenda.input.shows_work() || gap.unchecked == [gap.sentence.span];
    !agenda.concerns.is_empty()
        || agenda.batch.gaps.iter().any(is_worth_asking)
        || agenda.batch.claims.iter().any(|claim| needs_recheck(claim, agenda))
}

/// Whether another verdict contradicts the reviewer's, it misquoted, or there are passages that may change its mind.
/// Passages that it has seen already count only at `deep`, or if it doubts a claim from memory although sources exist.
fn needs_recheck(claim: &MergedClaim, agenda: &Agenda<'_>) -> bool {
    let Agenda { batch, input, run, .. } = agenda;
    let Some(own) = claim.findings().find(|finding| finding.reviewer == run.name) else { return true };
    let is_contradicted = claim.findings().any(|other| own.verdict != other.verdict);
    let doubts_from_memory = own.verdict.is_doubt() && own.quote.is_none();
    let has_passages_to_see = batch.has_new_given
        || (!claim.scope.is_private() && (batch.has_new_from_web || (doubts_from_memory && batch.has_sources)))
        || (input.depth == Depth::Deep && (batch.has_sources || !agenda.first.quotable.is_empty()));
    is_contradicted || own.quote_located == Some(false) || (!own.is_proved() && has_passages_to_see)
}

/// Returns what can be read of the reply, and the passages that the reviewer's own search found.
async fn ask(run: &ReviewerRun, question: &Question, round: &Round) -> Result<(SecondReply, Vec<Passage>), CallError> {
    let reply = run.ask(question, round).await?;
    let read = SecondReply::read(question.exchange(&reply));
    let fail = |why: &str| run.record_failure(QuestionKind::Rulings, CallError::Failed(why.into()));
    match &read {
        _ if reply.cut => fail("its reply was cut off"),
        None => fail("its reply has no readable ruling"),
        Some(SecondReply { unreadable: 0, .. }) => round.mark_answered(),
        Some(SecondReply { unreadable, .. }) => fail(&format!("{} could not be read", count(*unreadable, "ruling"))),
    }
    Ok((read.unwrap_or_default(), reply.passages))
}

impl SecondPass {
    /// Keeps what is about the claims and sentences that were asked about.
    async fn add(&mut self, agenda: &Agenda<'_>, reply: SecondReply) -> Vec<Problem> {
        let Agenda { context, input, batch, .. } = agenda;
        let reviewer = agenda.run.name.as_str();
        let SecondReply { mut rulings, mut claims, no_claim, mut concern_rulings, concerns, unreadable } = reply;
        concern_rulings.retain(|ruling| agenda.concerns.iter().any(|it| it.concern.id == ruling.concern));
        self.concern_rulings.extend(concern_rulings.into_iter().map(|ruling| (reviewer.to_string(), ruling)));
        self.concerns.extend(concerns.into_iter().map(|concern| (reviewer.to_string(), concern)));
        rulings.retain(|ruling| batch.claims.iter().any(|claim| claim.id == ruling.claim));
        self.rulings.extend(rulings.into_iter().map(|ruling| (reviewer.to_string(), ruling)));
        self.has_lost_doubts |= unreadable > 0;
        if batch.gaps.is_empty() {
            return Vec::new();
        }

        claims.truncate(MAX_CLAIMS_PER_REPLY);
        let sentences: Vec<_> = batch.gaps.iter().map(|gap| gap.sentence).collect();
        self.waived.extend(no_claim.into_iter().filter(|number| sentences.iter().any(|it| it.number == *number)));
        let mut anchored = anchoring::anchor(&input.draft, sentences, reviewer, claims, context.schedule).await;
        // A claim that the first pass has is not listed again, unless it is now doubted.
        let unchecked = || batch.gaps.iter().flat_map(|gap| &gap.unchecked);
        anchored.verdicts.retain(|it| it.given.verdict.is_doubt() || unchecked().any(|span| span.overlaps(it.span)));
        anchored.dropped.retain(|dropped| dropped.verdict.is_doubt());
        self.verdicts.extend(anchored.verdicts);
        self.waived.extend(anchored.masked);
        self.has_lost_doubts |= !anchored.dropped.is_empty();
        anchoring::dropped_claims(reviewer, &anchored.dropped)
    }
}
