//! The result of a whole review, computed from its claims.

use serde::{Deserialize, Serialize};

use super::{Claim, Concern, Verdict};

/// The review in one word.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// A claim is disputed.
    Disputed,
    /// Every claim is verified, and every sentence is accounted for.
    Clean,
    /// Every sentence is accounted for, and none has a claim.
    #[strum(to_string = "No claims")]
    NoClaims,
    /// No reviewer answered, and no check failed.
    #[strum(to_string = "Not reviewed")]
    NotReviewed,
    /// No claim is disputed, but something is in doubt or was not judged.
    #[default]
    #[serde(other)]
    Doubtful,
}

/// How much of the draft the reviewers judged.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Nothing,
    Part,
    Whole,
}

impl Outcome {
    pub(crate) fn of(claims: &[Claim], judged: Extent) -> Self {
        match judged {
            _ if claims.iter().any(|claim| claim.verdict == Verdict::Disputed) => Self::Disputed,
            Extent::Nothing => Self::NotReviewed,
            Extent::Whole if claims.is_empty() => Self::NoClaims,
            Extent::Whole if claims.iter().all(|claim| claim.verdict == Verdict::Verified) => Self::Clean,
            Extent::Whole | Extent::Part => Self::Doubtful,
        }
    }

    /// A serious concern rules out `clean` and `no_claims`.
    pub(crate) fn with_concerns(self, concerns: &[Concern]) -> Self {
        match self {
            Self::Clean | Self::NoClaims if concerns.iter().any(Concern::is_serious) => Self::Doubtful,
            other => other,
        }
    }
}

/// The mean of the claims' probabilities, to three places.
pub fn expected_share_true(claims: &[Claim]) -> Option<f64> {
    // Nobody votes on a dead link that no reviewer listed, and yet it is known to be wrong.
    let probability = |claim: &Claim| claim.probability.or((claim.verdict == Verdict::Disputed).then_some(0.0));
    let known: Vec<f64> = claims.iter().filter_map(probability).collect();
    (!known.is_empty()).then(|| (known.iter().sum::<f64>() / known.len() as f64 * 1000.0).round() / 1000.0)
}
