//! The four verdicts.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// What a reviewer, or the council, makes of a claim.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
#[non_exhaustive]
pub enum Verdict {
    /// The claim is true.
    Verified,
    /// The claim is false.
    Disputed,
    /// Nobody could tell. From a reviewer, an abstention.
    Unverifiable,
    /// There is reason for doubt. From a reviewer, a vote for neither side.
    #[default]
    #[serde(other)]
    NeedsManualCheck,
}

impl Verdict {
    /// From the most to the least urgent.
    pub(crate) const ALL: [Self; 4] = [Self::Disputed, Self::NeedsManualCheck, Self::Unverifiable, Self::Verified];

    pub(crate) fn is_doubt(self) -> bool {
        matches!(self, Self::Disputed | Self::NeedsManualCheck)
    }

    /// Reads a reply's `verdict` field as a whole. Words inside a longer text decide nothing.
    pub(crate) fn read(field: &str) -> Option<Self> {
        let letters: String = field.chars().filter(|c| c.is_alphabetic()).collect();
        Some(match letters.to_lowercase().as_str() {
            "" => return None,
            "verified" | "true" | "correct" | "accurate" | "supported" => Self::Verified,
            "disputed" | "false" | "incorrect" | "inaccurate" | "refuted" => Self::Disputed,
            "unverifiable" | "unverified" | "unknown" => Self::Unverifiable,
            _ => Self::NeedsManualCheck,
        })
    }

    pub(crate) fn schema() -> Value {
        json!({"type": "string", "enum": [Self::Verified, Self::Disputed, Self::Unverifiable, Self::NeedsManualCheck]})
    }
}
