//! The scores as text.

use std::fmt;

use super::estimate::Estimate;
use super::score::{Scorecard, Scores};
use crate::text;

impl fmt::Display for Scorecard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (drafts, claims) = (text::count(self.drafts, "draft"), text::count(self.claims, "claim"));
        let other = self.claims - self.true_claims - self.false_claims;
        writeln!(f, "{drafts} with {claims}: {} true, {} false, {other} other.", self.true_claims, self.false_claims)?;
        if self.not_reviewed + self.degraded > 0 {
            let (lost, degraded) = (self.not_reviewed, self.degraded);
            writeln!(f, "Not reviewed: {lost}. Reviewed in part: {degraded}. What went unjudged counts as not found.")?;
        }
        if self.cached_calls > 0 {
            let replies = self.cached_calls;
            writeln!(f, "Replies from the cache: {replies}. Pass --no-cache for the true calls, tokens and time.")?;
        }
        writeln!(f, "Ranges are 95% intervals.")?;
        std::iter::once(&self.council).chain(&self.reviewers).try_for_each(|scores| write!(f, "\n{scores}"))
    }
}

impl fmt::Display for Scores {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let percent: fn(f64) -> String = |value| format!("{:.0}%", value * 100.0);
        let tenths: fn(f64) -> String = |value| format!("{value:.1}");
        let whole: fn(f64) -> String = |value| text::thousands(value.round() as u64);
        writeln!(f, "{}", text::one_line(&self.name))?;
        for (title, estimate, show) in [
            ("claims found", self.claims_found, percent),
            ("right verdicts", self.right, percent),
            ("wrongly VERIFIED or DISPUTED", self.wrong, percent),
            ("precision of disputes", self.precision, percent),
            ("recall of disputes", self.recall, percent),
            ("false alarms", self.false_alarms, percent),
            ("balanced accuracy", self.balanced_accuracy, percent),
            ("Brier score", self.brier, |value| format!("{value:.3}")),
            ("calls a draft", self.calls, tenths),
            ("tokens in, a draft", self.input_tokens, whole),
            ("tokens out, a draft", self.output_tokens, whole),
            ("seconds a draft", self.seconds, tenths),
        ] {
            let figures = estimate.map_or(format!("{:>7}", "-"), |estimate| figures(estimate, show));
            writeln!(f, "  {title:<29}{}", figures.trim_end())?;
        }
        Ok(())
    }
}

fn figures(Estimate { value, interval, counts }: Estimate, show: fn(f64) -> String) -> String {
    let interval = interval.map(|(low, high)| format!("{} to {}", show(low), show(high))).unwrap_or_default();
    let counts = counts.map(|(hits, all)| format!("{hits} of {all}")).unwrap_or_default();
    format!("{:>7}   {interval:<17} {counts}", show(value))
}
