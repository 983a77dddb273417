//! Counts the votes on a claim. Models of one family make the same mistakes, so they share one vote.

use std::collections::BTreeMap;

use super::Verdict;

/// Each reviewer's family, by its name.
pub type Families = BTreeMap<String, String>;

/// Votes in families. They add up to the number of families that voted.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Votes {
    pub verified: f64,
    pub disputed: f64,
    /// NEEDS_MANUAL_CHECK, which is cast but for neither side.
    pub neither: f64,
}

impl Votes {
    /// Takes each reviewer's name and verdict.
    pub fn by_family<'a>(verdicts: impl IntoIterator<Item = (&'a str, Verdict)>, families: &'a Families) -> Self {
        let family_of = |name: &'a str| families.get(name).map_or(name, String::as_str);
        Self::count(verdicts.into_iter().map(|(name, verdict)| (family_of(name), verdict)))
    }

    /// Takes each reviewer's family and verdict. UNVERIFIABLE is an abstention.
    pub fn count<'a>(verdicts: impl IntoIterator<Item = (&'a str, Verdict)>) -> Self {
        let mut families: BTreeMap<&str, Self> = BTreeMap::new();
        for (family, verdict) in verdicts {
            match verdict {
                Verdict::Verified => families.entry(family).or_default().verified += 1.0,
                Verdict::Disputed => families.entry(family).or_default().disputed += 1.0,
                Verdict::NeedsManualCheck => families.entry(family).or_default().neither += 1.0,
                Verdict::Unverifiable => {}
            }
        }
        families.into_values().fold(Self::default(), |sum, family| Self {
            verified: sum.verified + family.verified / family.cast(),
            disputed: sum.disputed + family.disputed / family.cast(),
            neither: sum.neither + family.neither / family.cast(),
        })
    }

    pub fn cast(self) -> f64 {
        self.verified + self.disputed + self.neither
    }

    /// A side wins with more than half of the votes cast.
    pub fn verdict(self) -> Verdict {
        // The margin keeps thirds that add up to a tie from winning by rounding.
        let half = self.cast() / 2.0 + 1e-9;
        match self {
            _ if self.cast() == 0.0 => Verdict::Unverifiable,
            Self { verified, .. } if verified > half => Verdict::Verified,
            Self { disputed, .. } if disputed > half => Verdict::Disputed,
            _ => Verdict::NeedsManualCheck,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Verdict::{Disputed, NeedsManualCheck, Unverifiable, Verified};

    #[test]
    fn a_side_needs_more_than_half_of_the_families() {
        let cases: [(&[(&str, Verdict)], Verdict); 7] = [
            (&[("a", Disputed), ("b", Verified), ("c", Verified)], Verified),
            (&[("a", Disputed), ("a", Disputed), ("a", Disputed), ("b", Verified)], NeedsManualCheck),
            (&[("a", Disputed), ("a", Verified), ("b", Disputed)], Disputed),
            (&[("a", Verified), ("b", Unverifiable), ("c", Unverifiable)], Verified),
            (&[("a", Verified), ("b", NeedsManualCheck)], NeedsManualCheck),
            (&[("a", Unverifiable)], Unverifiable),
            (&[], Unverifiable),
        ];
        for (verdicts, expected) in cases {
            assert_eq!(Votes::count(verdicts.iter().copied()).verdict(), expected, "{verdicts:?}");
        }
    }
}
