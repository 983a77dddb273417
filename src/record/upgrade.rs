//! Brings a record that an earlier release saved up to date, so that no view has to know about its age.

use super::Record;
use crate::claims::{Claim, Verdict};

impl Record {
    /// Fills in the fields that earlier releases did not write. A record of this release stays as it is.
    pub(crate) fn upgraded(mut self) -> Self {
        for claim in self.claims.iter_mut().filter(|claim| claim.check_index.is_none()) {
            claim.check_index = self.checks.iter().position(|check| claim.check.as_ref() == Some(&check.detail));
        }
        // A record with no `coverage` is also older than `evidence_only` and `uncorrected`.
        if self.coverage.is_none() {
            for reviewer in &mut self.reviewers {
                reviewer.evidence_only |= reviewer.family == "embedded";
            }
            let disputed = self.claims.iter().filter(|claim| claim.verdict == Verdict::Disputed);
            self.uncorrected =
                disputed.filter(|claim| !self.shows_correction_of(claim)).map(|claim| claim.id).collect();
        }
        self
    }

    fn shows_correction_of(&self, claim: &Claim) -> bool {
        let (Some(corrected), Some(correction)) = (&self.corrected_draft, &claim.correction) else { return false };
        let words = claim.span.of(&self.draft);
        !corrected.contains(words) || (correction.contains(words) && corrected.contains(correction))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_older_record_gains_the_fields_that_it_lacks_and_a_current_one_is_unchanged() {
        let claim = |id: usize, start: usize, end: usize| json!({"id": id, "verdict": "DISPUTED", "span": {"start": start, "end": end}, "correction": "Blue."});
        let mut saved = json!({
            "format": 1, "id": "a", "created": "2026-01-01T10:00:00Z", "outcome": "disputed",
            "draft": "Red. Tall.", "corrected_draft": "Blue. Tall.",
            "reviewers": [{"family": "embedded"}, {"family": "google"}],
            "claims": [claim(1, 0, 4), claim(2, 5, 10)],
            "checks": [{"detail": "It exists."}, {"detail": "It is short."}],
        });
        saved["claims"][1]["check"] = json!("It is short.");
        let older: Record = serde_json::from_value(saved).unwrap();
        let record = older.upgraded();
        assert_eq!(record.uncorrected, [2]);
        assert_eq!([record.claims[0].check_index, record.claims[1].check_index], [None, Some(1)]);
        assert_eq!([record.reviewers[0].evidence_only, record.reviewers[1].evidence_only], [true, false]);

        let current = Record { coverage: Some(Default::default()), uncorrected: Vec::new(), ..record };
        assert_eq!(current.clone().upgraded(), current);
    }
}
