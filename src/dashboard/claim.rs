//! The claims of a review as its page lists them, the faults first.

use minijinja::value::Serde;
use minijinja::{Value, context};
use pulldown_cmark::{Event, Tag};

use super::evidence::{claim_evidence, quotes};
use crate::claims::{Basis, Claim, Finding, Verdict};
use crate::record::Record;
use crate::text::{self, Span};

/// The claims go from the most to the least urgent verdict, and within each verdict they keep the draft's order.
pub fn claim_views(record: &Record) -> Value {
    let code = code_in(&record.draft);
    let claims = Verdict::ALL.into_iter().flat_map(|verdict| record.claims_with(verdict));
    claims.map(|claim| claim_view(record, claim, &code)).collect()
}

/// The claim's own fields, and what the page works out from them.
fn claim_view(record: &Record, claim: &Claim, code: &[Span]) -> Value {
    let standing = claim.final_findings();
    let finding_view = |finding: &Finding| {
        let is_in_evidence = claim.evidence.iter().any(|found| quotes(finding, found));
        // A finding stands unless it was discarded, or replaced by a later ruling.
        context! { stands => standing.contains(&finding), is_in_evidence, ..Serde(finding) }
    };
    let lead = lead_finding(claim, &standing);
    let correctors = standing.iter().filter(|it| it.correction.is_some() && it.correction == claim.correction);
    context! {
        words => claim.span.of(&record.draft),
        is_fault => claim.verdict.is_doubt(),
        // If the words are code, so is their correction.
        is_code => code.iter().any(|code| code.start <= claim.span.start && claim.span.end <= code.end),
        grounds => record.grounds(claim),
        whole_check => Serde(claim.check_among(&record.checks)),
        lead => lead.map(finding_view),
        correctors => correctors.map(|it| &it.reviewer).collect::<Value>(),
        evidence => claim.evidence.iter().map(|found| claim_evidence(found, &standing)).collect::<Value>(),
        other_findings => claim.findings.iter().filter(|it| lead != Some(*it)).map(finding_view).collect::<Value>(),
        ..Serde(claim)
    }
}

/// The finding that best explains the verdict. There is none if a check by code gave the verdict.
fn lead_finding<'a>(claim: &Claim, standing: &[&'a Finding]) -> Option<&'a Finding> {
    let explains = |it: &&Finding| it.verdict == claim.verdict || (it.verdict.is_doubt() && claim.verdict.is_doubt());
    let candidates = standing.iter().copied().filter(explains).filter(|_| claim.basis != Basis::Check);
    candidates.min_by_key(|it| (it.reason.is_empty(), it.verdict != claim.verdict, !it.is_proved()))
}

/// The content of each code span, and each code block.
fn code_in(draft: &str) -> Vec<Span> {
    let blocks = text::markdown::parse(draft).filter(|(event, _)| matches!(event, Event::Start(Tag::CodeBlock(_))));
    blocks.map(|(_, range)| range.into()).chain(text::code_spans(draft)).collect()
}
