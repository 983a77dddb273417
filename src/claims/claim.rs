//! A claim as the record keeps it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Check, Scope, Verdict};
use crate::text::Span;

/// One factual claim of the draft, with the council's verdict on it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Claim {
    /// From 1, in the draft's order.
    pub id: usize,
    /// The claim as a sentence that stands alone.
    pub text: String,
    /// Where the draft makes it.
    pub span: Span,
    /// What it is about.
    pub scope: Scope,
    /// The merged verdict.
    pub verdict: Verdict,
    /// What the verdict rests on.
    pub basis: Basis,
    /// The probability that the claim is true. It is `None` if nobody voted.
    pub probability: Option<f64>,
    /// Text to put in the span's place; empty to delete it.
    pub correction: Option<String>,
    /// What each reviewer said, in both rounds.
    pub findings: Vec<Finding>,
    /// The quotations that code found in a source.
    pub evidence: Vec<Quotation>,
    /// What a check by code found, where the verdict rests on one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub check: Option<String>,
    /// The position of that check in the record's list of checks, from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub check_index: Option<usize>,
    /// The installed packages that it was judged for, such as `httpx 0.28.1`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub versions: Vec<String>,
}

/// What a verdict rests on.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Basis {
    /// A check by code.
    Check,
    /// A quotation that code found in a source.
    Evidence,
    /// What the models remember.
    #[default]
    #[serde(other)]
    Memory,
}

/// What one reviewer said of a claim in one round.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Finding {
    /// The reviewer's name.
    pub reviewer: String,
    /// 1 for the first pass, 2 for cross-examination.
    pub round: u8,
    /// Its verdict.
    pub verdict: Verdict,
    /// Its reason.
    pub reason: String,
    /// Text that it would put in the claim's span.
    pub correction: Option<String>,
    /// The words that it quoted from the passages. Between several quotations stands a line with only `…`.
    pub quote: Option<String>,
    /// Whether code found those words. A second-round finding with `false` was thrown away.
    pub quote_located: Option<bool>,
    /// For a located quotation, whether it settles the claim or at most bears on it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settles: Option<bool>,
}

/// Words that code found in a source.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Quotation {
    /// `path:line` where the words start, or a URL.
    pub source: String,
    /// The source's own words.
    pub quote: String,
}

impl Claim {
    /// The check that the verdict rests on. `checks` are those of the claim's record.
    pub(crate) fn check_among<'a>(&self, checks: &'a [Check]) -> Option<&'a Check> {
        checks.get(self.check_index?)
    }

    /// The finding that counts for each reviewer: its ruling unless that was discarded, else its first verdict.
    pub(crate) fn final_findings(&self) -> Vec<&Finding> {
        let counted = self.findings.iter().filter(|finding| !finding.is_discarded());
        let reviewers = counted.clone().map(|finding| &finding.reviewer).unique();
        let latest_of = |name| counted.clone().filter(|it| &it.reviewer == name).min_by_key(|it| Reverse(it.round));
        reviewers.filter_map(latest_of).collect()
    }

    /// Each reviewer's vote. It is that of its final finding, except that a misquotation never verifies and never hides
    /// a doubt.
    pub(crate) fn votes(&self) -> BTreeMap<&str, Verdict> {
        let mut votes = BTreeMap::new();
        for finding in self.final_findings() {
            let vote = if finding.verifies_on_misquotation() { Verdict::Unverifiable } else { finding.verdict };
            votes.insert(finding.reviewer.as_str(), self.unless_from_memory(vote));
        }
        for discarded in self.findings.iter().filter(|it| it.is_discarded() && it.verdict != Verdict::Verified) {
            let vote = votes.entry(&discarded.reviewer).or_insert(Verdict::Unverifiable);
            if !vote.is_doubt() {
                *vote = if discarded.verdict.is_doubt() { Verdict::NeedsManualCheck } else { Verdict::Unverifiable };
            }
        }
        votes
    }

    /// A vote on the project or the work counts for a side only if some reviewer has a quotation that proves that side.
    fn unless_from_memory(&self, vote: Verdict) -> Verdict {
        let is_proved = || self.final_findings().iter().any(|finding| finding.verdict == vote && finding.is_proved());
        match vote {
            _ if !self.scope.is_private() || is_proved() => vote,
            Verdict::Verified => Verdict::Unverifiable,
            Verdict::Disputed => Verdict::NeedsManualCheck,
            _ => vote,
        }
    }

    /// Whether the reviewer took back its first verdict in cross-examination.
    pub(crate) fn was_revised_by(&self, reviewer: &str) -> bool {
        let mut own = self.findings.iter().filter(|it| it.reviewer == reviewer && !it.is_discarded());
        own.next().is_some_and(|first| own.any(|later| later.round > first.round && later.verdict != first.verdict))
    }
}

impl Finding {
    pub(crate) const BETWEEN_QUOTATIONS: &str = "\n…\n";

    pub(crate) fn verifies_on_misquotation(&self) -> bool {
        self.verdict == Verdict::Verified && self.quote_located == Some(false)
    }

    pub(crate) fn is_proved(&self) -> bool {
        self.settles == Some(true)
    }

    pub(crate) fn is_discarded(&self) -> bool {
        self.round > 1 && self.quote_located == Some(false)
    }
}
