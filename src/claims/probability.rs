//! Turns the votes on a claim into the probability that it is true.

use super::Votes;

/// `None` where nobody voted.
pub fn probability(votes: Votes) -> Option<f64> {
    // One imagined vote on each side, so that few voters mean little certainty.
    (votes.cast() > 0.0).then(|| (votes.verified + votes.neither / 2.0 + 1.0) / (votes.cast() + 2.0))
}
