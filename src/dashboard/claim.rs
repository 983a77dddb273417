//! The claims of a review as its page lists them, the faults first.

use pulldown_cmark::{Event, Tag};
use serde::Serialize;

use super::evidence::{self, EvidenceView};
use crate::claims::{Basis, Check, Claim, Finding, Verdict};
use crate::record::Record;
use crate::text::{self, Span};

#[derive(Serialize)]
pub struct ClaimView<'a> {
    claim: &'a Claim,
    /// The draft's own words.
    words: &'a str,
    is_fault: bool,
    /// The words are code, and so is their correction.
    is_code: bool,
    grounds: String,
    check: Option<&'a Check>,
    /// The finding that best explains the verdict.
    lead: Option<FindingView<'a>>,
    /// The reviewers who gave the claim's correction.
    correctors: Vec<&'a str>,
    evidence: Vec<EvidenceView<'a>>,
    other_findings: Vec<FindingView<'a>>,
}

#[derive(Serialize)]
struct FindingView<'a> {
    finding: &'a Finding,
    /// Neither discarded nor replaced by a later ruling.
    stands: bool,
    /// Its quotation is shown as the claim's evidence.
    is_in_evidence: bool,
}

impl<'a> ClaimView<'a> {
    /// From the most to the least urgent verdict, and within each in the draft's order.
    pub fn all(record: &'a Record) -> Vec<Self> {
        let code = code_in(&record.draft);
        let claims = Verdict::ALL.into_iter().flat_map(|verdict| record.claims_with(verdict));
        claims.map(|claim| Self::of(record, claim, &code)).collect()
    }

    fn of(record: &'a Record, claim: &'a Claim, code: &[Span]) -> Self {
        let standing = claim.final_findings();
        let view = |finding: &'a Finding| FindingView {
            finding,
            stands: standing.contains(&finding),
            is_in_evidence: claim.evidence.iter().any(|found| evidence::quotes(finding, found)),
        };
        let lead = lead_finding(claim, &standing);
        let correctors = standing.iter().filter(|it| it.correction.is_some() && it.correction == claim.correction);
        Self {
            claim,
            words: claim.span.of(&record.draft),
            is_fault: claim.verdict.is_doubt(),
            is_code: code.iter().any(|code| code.start <= claim.span.start && claim.span.end <= code.end),
            grounds: record.grounds(claim),
            check: claim.check_among(&record.checks),
            lead: lead.map(view),
            correctors: correctors.map(|it| it.reviewer.as_str()).collect(),
            evidence: claim.evidence.iter().map(|found| EvidenceView::of(found, &standing)).collect(),
            other_findings: claim.findings.iter().filter(|finding| lead != Some(*finding)).map(view).collect(),
        }
    }
}

/// None where a check by code gave the verdict, since that is then the reason.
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
