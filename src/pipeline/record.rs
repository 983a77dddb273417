//! Stage 9: builds the [`Record`], from which every view is made, and saves it.

use std::collections::HashSet;

use chrono::SubsecRound;
use itertools::Itertools;

use super::call::ReviewerRun;
use super::context::ReviewContext;
use super::decide::Decision;
use super::failure::CallError;
use super::first_pass::FirstPass;
use super::prepare::ReviewInput;
use super::second_pass::SecondPass;
use super::submission::Reviewed;
use crate::claims::{self, Claim, CodeCheck, MissedResource};
use crate::debate::Debate;
use crate::evidence::{self, Corpus};
use crate::format::FORMAT;
use crate::record::{
    CallOutcome, Ignored, Problem, Problems, Record, ReviewerReport, ReviewerStatus, SourceUse, Totals, WarningCode,
    WorkAccount,
};
use crate::report;
use crate::store::Store;

/// What the stages of the fact check returned.
pub struct StageResults {
    pub account: Option<WorkAccount>,
    pub ignored: Vec<Ignored>,
    pub checks: Vec<CodeCheck>,
    pub corpus: Corpus,
    pub first: FirstPass,
    pub second: SecondPass,
    pub resources: Vec<MissedResource>,
    pub decision: Decision,
}

pub fn run(
    context: &ReviewContext<'_>,
    input: &ReviewInput,
    results: StageResults,
    debate: Option<Debate>,
    mut problems: Problems,
) -> Record {
    let StageResults { account, ignored, checks, corpus, first, second, resources, decision } = results;
    let mut sources = sources(&corpus, &first, &second);
    let unlisted_sources = drop_most_unsent(&mut sources);
    let refusal = context.reviewers.iter().find_map(|run| run.meter.refusal());
    problems.extend(refusal.map(|why| Problem::new(WarningCode::BudgetSpent, format!("Calls were left out: {why}."))));
    let mut reviewers = Vec::new();
    for run in &context.reviewers {
        let failures = run.distinct_failures();
        problems.extend(failures.iter().map(|failure| failure.to_problem(&run.name)));
        let assessment = first.assessment_by(run).map(|it| dated_assessment(it, &run.name, &decision.claims));
        reviewers.push(reviewer_report(run, assessment, failures.first().map(|failure| &failure.error)));
    }
    let results = debate.as_ref().and_then(|debate| debate.results.as_ref());
    let synthesis = results.map(|results| results.synthesis.clone()).filter(|synthesis| !synthesis.is_empty());
    let corrections = claims::apply_corrections(&input.draft, &decision.claims);
    let degraded = problems.degrade_the_review();
    let mut warnings = problems.into_warnings();
    let errors = reviewers.iter_mut().filter_map(|reviewer| reviewer.error.as_mut());
    for message in warnings.iter_mut().map(|warning| &mut warning.message).chain(errors) {
        input.project.secrets().mask_in_place(message);
    }
    Record {
        format: FORMAT,
        id: String::new(),
        created: context.created.fixed_offset().trunc_subsecs(0),
        query: input.query.clone(),
        draft: input.draft.text().into(),
        depth: input.depth,
        outcome: decision.outcome,
        work: account,
        concerns: decision.concerns,
        ignored: [ignored, decision.ignored].concat(),
        degraded,
        confidence: claims::expected_share_true(&decision.claims),
        millis: context.schedule.started.elapsed().as_millis() as u64,
        cost_usd: context.usage().cost_usd(),
        corrected_draft: corrections.draft,
        uncorrected: corrections.uncorrected,
        coverage: Some(decision.coverage),
        claims: decision.claims,
        checks: checks.into_iter().map(Into::into).collect(),
        missed_resources: resources,
        assessment: synthesis.unwrap_or_else(|| joined_assessments(&reviewers)),
        debate,
        warnings,
        reviewers,
        sources,
        unlisted_sources,
    }
}

/// A review that cannot be saved is still returned.
pub fn save(store: &Store, mut record: Record) -> Reviewed {
    let saved = store.save_review(&mut record, report::review_file);
    if let Err(error) = &saved {
        record.warnings.push(Problem::new(WarningCode::NotSaved, format!("The review is not saved: {error}.")).into());
    }
    Reviewed { record, path: saved.ok() }
}

fn sources(corpus: &Corpus, first: &FirstPass, second: &SecondPass) -> Vec<SourceUse> {
    let sent = first.answers.iter().flat_map(|answer| &answer.sent).chain(&second.sent);
    let more: Vec<_> = second.retrieved.iter().flat_map(evidence::normalize).chain(sent.clone().cloned()).collect();
    let sent: HashSet<&str> = sent.map(|passage| passage.source.as_str()).collect();
    let read = corpus.sources_with(&more).into_iter();
    read.map(|source| SourceUse { sent: sent.contains(source.as_str()), source }).collect()
}

/// A folder can hold tens of thousands of files, so only the first are listed. Returns how many were dropped.
fn drop_most_unsent(sources: &mut Vec<SourceUse>) -> usize {
    const MAX_UNSENT: usize = 100;
    let mut unsent: usize = 0;
    sources.retain(|source| {
        unsent += usize::from(!source.sent);
        source.sent || unsent <= MAX_UNSENT
    });
    unsent.saturating_sub(MAX_UNSENT)
}

fn reviewer_report(run: &ReviewerRun, assessment: Option<String>, error: Option<&CallError>) -> ReviewerReport {
    let call_log = run.meter.calls();
    let usage = Totals::of(&call_log);
    ReviewerReport {
        name: run.name.clone(),
        model: run.reviewer.model().into(),
        family: run.reviewer.family().into(),
        evidence_only: run.reviewer.is_evidence_only(),
        status: match (&assessment, error) {
            (Some(_), None) => ReviewerStatus::Ok,
            (Some(_), Some(_)) => ReviewerStatus::Partial,
            (None, Some(CallError::TimedOut(_) | CallError::NoTime)) => ReviewerStatus::TimedOut,
            (None, _) => ReviewerStatus::Failed,
        },
        error: error.map(CallError::to_string),
        answered_model: run.meter.answered_model(),
        assessment: assessment.unwrap_or_default(),
        calls: usage.calls as u32,
        cached_calls: call_log.iter().filter(|call| call.outcome == CallOutcome::Cached).count() as u32,
        millis: run.time_waited().as_millis() as u64,
        input_tokens: usage.input_tokens,
        output_tokens: usage.output_tokens,
        cost_usd: usage.cost_usd(),
        call_log,
    }
}

/// A reviewer writes its assessment in the first pass, so it may contradict the final verdicts.
fn dated_assessment(assessment: &str, reviewer: &str, claims: &[Claim]) -> String {
    if !assessment.is_empty() && claims.iter().any(|claim| claim.was_revised_by(reviewer)) {
        return format!("(Written before it changed a verdict in cross-examination.) {assessment}");
    }
    assessment.into()
}

fn joined_assessments(reviewers: &[ReviewerReport]) -> String {
    let assessed: Vec<_> = reviewers.iter().filter(|reviewer| !reviewer.assessment.is_empty()).collect();
    match assessed[..] {
        [only] => only.assessment.clone(),
        _ => assessed.iter().map(|it| format!("{}: {}", it.name, it.assessment)).join("\n\n"),
    }
}
