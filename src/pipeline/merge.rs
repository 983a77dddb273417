//! Stage 5: makes one claim of the verdicts and checks that are about the same thing, does the same for concerns,
//! and finds what nobody judged.

use super::first_pass::FirstPass;
use super::prepare::ReviewInput;
use crate::claims::{
    CodeCheck, Concern, CoverageGap, MergedClaim, MergedConcern, QuotationIndex, find_gaps, merge_claims,
    merge_concerns,
};

pub struct Merged {
    pub claims: Vec<MergedClaim>,
    pub gaps: Vec<CoverageGap>,
    pub concerns: Vec<MergedConcern>,
    pub concerns_by_code: Vec<Concern>,
}

pub fn run(input: &ReviewInput, first: &FirstPass, checks: &[CodeCheck], concerns_by_code: Vec<Concern>) -> Merged {
    let passages = QuotationIndex::new(&first.quotable);
    let raised: Vec<_> = first.answers.iter().flat_map(|answer| answer.concerns.clone()).collect();
    let mut concerns = Vec::new();
    merge_concerns(&mut concerns, input.draft.text(), &raised, &passages);
    Merged {
        concerns,
        concerns_by_code,
        claims: merge_claims(input.draft.text(), first.verdicts().cloned().collect(), checks, &passages),
        gaps: find_gaps(&input.draft, first.verdicts(), checks, &first.waivers(&input.draft)),
    }
}
