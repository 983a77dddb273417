//! Stage 8: applies the rulings, and computes each claim's verdict, the concerns, the coverage and the outcome.

use itertools::Itertools;

use super::context::ReviewContext;
use super::first_pass::FirstPass;
use super::merge::Merged;
use super::prepare::ReviewInput;
use super::second_pass::SecondPass;
use crate::claims::{
    Claim, CodeCheck, Concern, Coverage, Extent, Outcome, PackageUse, QuotationIndex, add_late_claims, decide_concerns,
    find_gaps, merge_concerns, number_concerns, versions_of,
};
use crate::config::Depth;
use crate::record::{Ignored, Problem, WarningCode};

pub struct Decision {
    pub claims: Vec<Claim>,
    pub concerns: Vec<Concern>,
    /// The reviewers' concerns that the project's rules silence.
    pub ignored: Vec<Ignored>,
    pub coverage: Coverage,
    pub outcome: Outcome,
}

pub fn run(
    context: &ReviewContext<'_>,
    input: &ReviewInput,
    first: &FirstPass,
    checks: &[CodeCheck],
    packages: &[PackageUse],
    merged: &mut Merged,
    second: &SecondPass,
) -> (Decision, Vec<Problem>) {
    let draft = &input.draft;
    let has_concerns = !second.concern_rulings.is_empty() || !second.concerns.is_empty();
    if !second.rulings.is_empty() || !second.verdicts.is_empty() || has_concerns {
        let passages = QuotationIndex::new(second.sent.iter().chain(&first.quotable).chain(&second.retrieved));
        for (reviewer, ruling) in &second.rulings {
            if let Some(claim) = merged.claims.iter_mut().find(|claim| claim.id == ruling.claim) {
                claim.add_ruling(draft.text(), reviewer, ruling.clone(), &passages);
            }
        }
        add_late_claims(&mut merged.claims, draft.text(), second.verdicts.clone(), checks, &passages);
        for (reviewer, ruling) in &second.concern_rulings {
            if let Some(concern) = merged.concerns.iter_mut().find(|it| it.concern.id == ruling.concern) {
                concern.add_ruling(draft.text(), reviewer, ruling, &passages);
            }
        }
        merge_concerns(&mut merged.concerns, draft.text(), &second.concerns, &passages);
    }
    let mut claims = claims(context, merged);
    for claim in &mut claims {
        claim.versions = versions_of(claim, packages);
    }

    let mut waivers = first.waivers(draft);
    waivers.rest.extend(&second.waived);
    let gaps = find_gaps(draft, first.verdicts().chain(&second.verdicts), checks, &waivers);
    let has_lost_doubts = first.has_lost_doubts() || second.has_lost_doubts;
    let extent = if input.depth == Depth::Checks {
        Extent::Part
    } else if !first.anyone_answered() {
        Extent::Nothing
    } else if first.incomplete_parts(draft).is_empty() && gaps.is_empty() && !has_lost_doubts {
        Extent::Whole
    } else {
        Extent::Part
    };

    let problems = context.reviewers.iter().filter_map(|run| misquotations(&run.name, &claims)).collect();
    let mut concerns = decide_concerns(&merged.concerns_by_code, &merged.concerns, &context.families());
    let ignored = input.work.rules().take_ignored_concerns(&mut concerns);
    let concerns = number_concerns(concerns);
    let outcome = Outcome::of(&claims, extent).with_concerns(&concerns);
    (Decision { outcome, coverage: Coverage::new(draft, &gaps), claims, concerns, ignored }, problems)
}

/// The verdicts on what is known so far.
pub fn claims(context: &ReviewContext<'_>, merged: &Merged) -> Vec<Claim> {
    let families = context.families();
    merged.claims.iter().map(|claim| claim.decide(&families)).collect()
}

fn misquotations(reviewer: &str, claims: &[Claim]) -> Option<Problem> {
    let is_affected = |claim: &&Claim| {
        claim.findings.iter().any(|it| it.reviewer == reviewer && (it.is_discarded() || it.verifies_on_misquotation()))
    };
    let ids = claims.iter().filter(is_affected).map(|claim| format!("#{}", claim.id)).join(", ");
    let message = format!("threw away its verdict on {ids}, as the words that it quoted are in no passage.");
    (!ids.is_empty()).then(|| Problem::about(reviewer, WarningCode::QuoteNotFound, message))
}
