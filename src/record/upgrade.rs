//! Brings a record that an earlier release saved up to date, so that no view has to know about its age.

use super::{Record, ReviewerReport, Totals};
use crate::claims::{Claim, Verdict};

impl Record {
    /// Fills in the fields that earlier releases did not write. A record of this release stays as it is.
    pub(crate) fn upgraded(mut self) -> Self {
        for claim in self.claims.iter_mut().filter(|claim| claim.check_index.is_none()) {
            claim.check_index = self.checks.iter().position(|check| claim.check.as_ref() == Some(&check.detail));
        }
        self.reviewers.iter_mut().for_each(ReviewerReport::upgrade_call_log);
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

impl ReviewerReport {
    /// What its calls add up to. The first release kept no log of calls, and so no prices, but it did keep the sums.
    pub(crate) fn usage(&self) -> Totals {
        if !self.call_log.is_empty() {
            return Totals::of(&self.call_log);
        }
        let (calls, input_tokens, output_tokens) = (self.calls.into(), self.input_tokens, self.output_tokens);
        Totals { calls, input_tokens, output_tokens, unpriced_calls: calls, ..Totals::default() }
    }

    /// An older log does not say which model each call asked for, or when it began.
    fn upgrade_call_log(&mut self) {
        if self.call_log.iter().any(|call| !call.asked_model.is_empty()) {
            return;
        }
        let primary = self.primary_model().to_owned();
        let mut names: Vec<String> = self.call_log.iter().map(|call| call.model.clone()).collect();
        // A primary model that the log never names is an alias, which the provider answered under another name.
        let is_alias = !names.iter().any(|name| is_version_of(name, &primary));
        names.push(primary.clone());
        names.sort_by_key(String::len);
        let mut clock: u64 = 0;
        for call in &mut self.call_log {
            let named = names.iter().find(|name| !is_alias && is_version_of(&call.model, name));
            call.asked_model = named.unwrap_or(&primary).clone();
            call.start_millis = clock;
            clock = clock.saturating_add(call.millis);
        }
    }
}

/// Whether `name` is the model's own name, or that name with a date or a number after it.
fn is_version_of(name: &str, model: &str) -> bool {
    name.strip_prefix(model)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('-') && !rest.contains(char::is_alphabetic))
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
