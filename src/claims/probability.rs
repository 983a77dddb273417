//! Turns the votes on a claim into the probability that it is true.
//!
//! The weights come from `scripts/fit_confidence.py`. `docs/accuracy.md` says what they rest on.

use super::{Verdict, Votes};

const WEIGHT_FOR: f64 = 3.955;
/// Small, because the recorded judges called many true claims false.
const WEIGHT_AGAINST: f64 = -0.909;

/// `None` where nobody voted.
pub fn probability(votes: Votes) -> Option<f64> {
    // One imagined voter takes neither side, so that fewer voters mean less certainty.
    let voters = votes.cast() + 1.0;
    let log_odds = (WEIGHT_FOR * votes.verified + WEIGHT_AGAINST * votes.disputed) / voters;
    // A claim is never shown as both disputed and probably true.
    let ceiling = if votes.verdict() == Verdict::Disputed { 0.5 } else { 1.0 };
    (votes.cast() > 0.0).then(|| (1.0 + (-log_odds).exp()).recip().min(ceiling))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(verified: u8, disputed: u8, neither: u8) -> f64 {
        probability(Votes { verified: verified.into(), disputed: disputed.into(), neither: neither.into() }).unwrap()
    }

    #[test]
    fn fewer_voters_mean_less_certainty() {
        let rising = [of(0, 5, 0), of(0, 2, 0), of(0, 1, 0), of(0, 0, 1), of(1, 0, 1), of(1, 0, 0), of(2, 0, 0)];
        assert!(rising.is_sorted_by(|lower, higher| lower < higher), "{rising:?}");
        assert_eq!(probability(Votes::default()), None);
    }

    #[test]
    fn a_disputed_claim_is_never_probably_true() {
        for verified in 0..9 {
            assert!(of(verified, verified + 1, 0) <= 0.5);
            assert!(of(verified + 1, verified, 0) > 0.5);
        }
    }
}
