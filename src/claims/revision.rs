//! Applies a reviewer's later reply to its earlier one, after it has read what it asked for.

use super::{ClaimVerdict, Review};
use crate::text;

impl Review {
    /// The later reply lists only the claims that changed, and all of the concerns that still stand.
    pub(crate) fn revise(&mut self, later: Self) {
        let mut is_revised = vec![false; self.claims.len()];
        for claim in later.claims {
            let open = self.claims.iter().zip(&is_revised).enumerate().filter(|(_, (_, is_revised))| !**is_revised);
            let alike = open.filter_map(|(index, (earlier, _))| Some((similarity(earlier, &claim)?, index)));
            match alike.min_by_key(|(similarity, _)| std::cmp::Reverse(*similarity)) {
                Some((_, index)) => (self.claims[index], is_revised[index]) = (claim, true),
                None => self.claims.push(claim),
            }
        }
        self.no_claim.extend(later.no_claim);
        self.missed_resources.extend(later.missed_resources);
        self.passages.extend(later.passages);
        if !later.assessment.is_empty() {
            self.assessment = later.assessment;
        }
        match later.concerns {
            // A reply that was cut off may not have reached all of its concerns.
            Some(concerns) if later.incomplete.is_some() => self.concerns.get_or_insert_default().extend(concerns),
            Some(concerns) => self.concerns = Some(concerns),
            None => {}
        }
        self.incomplete = later.incomplete.or(self.incomplete.take());
        self.requests = later.requests;
    }
}

/// How surely the later verdict is about the earlier one's claim. `None` if it is about another.
fn similarity(earlier: &ClaimVerdict, later: &ClaimVerdict) -> Option<(bool, usize)> {
    let [old, new] = [earlier, later].map(|it| text::one_line(&it.quote.replace(['`', '*'], "")));
    let [old, new] = [&old, &new].map(|quote| quote.trim_end_matches('.'));
    let is_elsewhere = earlier.sentence.zip(later.sentence).is_some_and(|(before, now)| before != now);
    if is_elsewhere || !(old.contains(new) || new.contains(old)) {
        return None;
    }
    let [old_terms, new_terms] = [earlier, later].map(|it| text::terms(&it.claim));
    let shared = text::shared_terms(&old_terms, &new_terms);
    // A verdict on another fact of the same sentence must not erase a doubt.
    let is_same_fact = shared * 2 > old_terms.len().min(new_terms.len()) || (old == new && old_terms.is_empty());
    (is_same_fact || !earlier.verdict.is_doubt() || later.verdict.is_doubt() || (old == new && new_terms.is_empty()))
        .then_some((old == new, shared))
}
