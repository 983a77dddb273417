//! What the fact check tells the debate.

use crate::claims::{Basis, Claim, Concern, MergedConcern, Verdict, decide_concerns};
use crate::pipeline::context::ReviewContext;
use crate::pipeline::decide;
use crate::pipeline::first_pass::FirstPass;
use crate::pipeline::merge::Merged;
use crate::pipeline::prepare::ReviewInput;
use crate::text;

const MAX_FINDINGS: usize = 40;
const MAX_CONCERNS: usize = 10;
const FIELD_CHARS: usize = 300;

pub struct Briefing {
    /// The concerns and the verdicts as the members are shown them, the most urgent first.
    pub findings: String,
    pub failed_reviewers: Vec<String>,
    /// Whether any reviewer judged any of the draft.
    pub anyone_answered: bool,
}

impl Briefing {
    pub fn new(
        context: &ReviewContext<'_>,
        input: &ReviewInput,
        first: &FirstPass,
        merged: &Merged,
        failed_in_second_pass: &[String],
    ) -> Self {
        // What a check saw may be a line of the project or a command's output, so it is shown only if the project is.
        let shows_checks = context.config.evidence.project_files;
        // Any reviewer may speak for a member, so all get what the least trusted one may see.
        let lowest = context.reviewers.iter().filter(|run| run.can_chat()).map(|run| run.clearance).min();
        let withheld = context.cleared_above(lowest.unwrap_or_default());
        let by_reviewers: Vec<MergedConcern> =
            merged.concerns.iter().filter(|concern| !concern.has_words_of(&withheld)).cloned().collect();
        let by_code = if shows_checks { merged.concerns_by_code.as_slice() } else { &[] };
        let mut concerns = decide_concerns(by_code, &by_reviewers, &context.families());
        concerns.sort_by_key(|concern| concern.severity);
        let mut lines: Vec<String> = concerns.iter().take(MAX_CONCERNS).map(concern_line).collect();

        let mut claims = decide::claims(context, merged);
        claims.sort_by_key(|claim| Verdict::ALL.iter().position(|verdict| *verdict == claim.verdict));
        for claim in claims.iter().take(MAX_FINDINGS) {
            let is_withheld = claim.findings.iter().any(|finding| withheld.contains(&finding.reviewer.as_str()));
            let line = if is_withheld {
                verdict_line(claim, claim.span.of(input.draft.text()))
            } else {
                finding(claim, shows_checks)
            };
            lines.push(text::one_line(&line));
        }
        if claims.is_empty() {
            lines.push("No claim has been verified or disputed.".into());
        } else if claims.len() > MAX_FINDINGS {
            lines.push(format!("{} less urgent ones are left out.", claims.len() - MAX_FINDINGS));
        }
        let failed = context.reviewers.iter().filter(|run| first.assessment_by(run).is_none()).map(|run| &run.name);
        let failed_reviewers = failed.chain(failed_in_second_pass).cloned().collect();
        Self { findings: lines.join("\n"), failed_reviewers, anyone_answered: first.anyone_answered() }
    }
}

fn grounds(basis: Basis) -> &'static str {
    match basis {
        Basis::Check => "a check by code",
        Basis::Evidence => "a source",
        Basis::Memory => "memory",
    }
}

fn concern_line(concern: &Concern) -> String {
    let severity = if concern.is_serious() { "SERIOUS" } else { "MINOR" };
    let (kind, text) = (concern.kind.in_words(), text::cut(&concern.text, 2 * FIELD_CHARS));
    text::one_line(&format!("{severity} CONCERN, {kind} (from {}): {text}", grounds(concern.basis)))
}

fn verdict_line(claim: &Claim, words: &str) -> String {
    format!("{} (from {}): {}", claim.verdict, grounds(claim.basis), text::cut(words, FIELD_CHARS))
}

fn finding(claim: &Claim, shows_checks: bool) -> String {
    let mut line = verdict_line(claim, &claim.text);
    let reason = claim.final_findings().into_iter().find(|finding| finding.verdict == claim.verdict);
    let reason = claim.check.as_ref().filter(|_| shows_checks).or(reason.map(|finding| &finding.reason));
    for (label, words) in [("Reason", reason), ("Correction", claim.correction.as_ref())] {
        let words = words.filter(|it| !it.is_empty());
        line.extend(words.map(|words| format!(" {label}: {}", text::cut(words, FIELD_CHARS))));
    }
    line
}
