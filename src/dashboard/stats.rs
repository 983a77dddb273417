//! What each model did for each reviewer in one review, read from the log of its calls.
//!
//! A reviewer has a primary model and may have fallbacks. Each is judged on the calls that were sent to it, so a
//! fallback's answer never hides the failure before it.

use itertools::Itertools;
use serde::Serialize;

use crate::claims::{Finding, Verdict};
use crate::config::Depth;
use crate::record::{Call, CallOutcome, Record, ReviewerReport, ReviewerStatus, Totals};

/// How often something happened, out of the chances that it had.
#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Rate {
    pub times: usize,
    pub chances: usize,
}

impl FromIterator<bool> for Rate {
    fn from_iter<I: IntoIterator<Item = bool>>(chances: I) -> Self {
        chances.into_iter().map(|happened| Self { times: happened.into(), chances: 1 }).sum()
    }
}

impl std::iter::Sum for Rate {
    fn sum<I: Iterator<Item = Self>>(rates: I) -> Self {
        rates.fold(Self::default(), |a, b| Self { times: a.times + b.times, chances: a.chances + b.chances })
    }
}

/// How a model's part in one review ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Participation {
    Asked(ReviewerStatus),
    /// The user's own budget kept it from being asked.
    OverBudget,
    /// Every reply came from the cache, which says nothing of whether the model would have answered.
    Cached,
}

impl Participation {
    /// As it stands in a table.
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Asked(status) => status.in_words(),
            Self::OverBudget => "not asked: over your budget",
            Self::Cached => "answered from the cache",
        }
    }
}

/// Something that the reviewers' page counts, and that the list can be narrowed to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Measure {
    Status(ReviewerStatus),
    OverBudget,
    Agreed,
    Alone,
    Invented,
}

impl Measure {
    /// Each with its name in addresses and templates.
    pub const ALL: [(&str, Self); 8] = [
        ("answered", Self::Status(ReviewerStatus::Ok)),
        ("partial", Self::Status(ReviewerStatus::Partial)),
        ("timed_out", Self::Status(ReviewerStatus::TimedOut)),
        ("failed", Self::Status(ReviewerStatus::Failed)),
        ("over_budget", Self::OverBudget),
        ("agreed", Self::Agreed),
        ("alone", Self::Alone),
        ("invented", Self::Invented),
    ];

    /// As it reads after a model's name.
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Status(ReviewerStatus::Ok) => "answered in full",
            Self::Status(status) => status.in_words(),
            Self::OverBudget => "was not asked, because your budget was spent",
            Self::Agreed => "agreed with the council",
            Self::Alone => "stood alone",
            Self::Invented => "invented a quotation",
        }
    }
}

/// How a reviewer's verdicts compare with the others', and how its quotations held up.
#[derive(Debug, Clone, Copy, Default, Serialize)]
struct FindingRates {
    agreed: Rate,
    alone: Rate,
    invented: Rate,
}

/// A claim's verdict, and the votes on it.
type ClaimVotes<'a> = (Verdict, Vec<&'a Finding>);

impl FindingRates {
    fn of(reviewer: &str, record: &Record, shared_claims: &[ClaimVotes]) -> Self {
        let own_votes = shared_claims.iter().filter_map(|(council, votes)| {
            let own = votes.iter().find(|vote| vote.reviewer == reviewer)?.verdict;
            Some((own == *council, votes.iter().filter(|vote| vote.verdict == own).count() == 1))
        });
        let findings = record.claims.iter().flat_map(|claim| &claim.findings);
        let quotations = findings.filter(|own| own.reviewer == reviewer).filter_map(|own| own.quote_located);
        Self {
            agreed: own_votes.clone().map(|(agreed, _)| agreed).collect(),
            alone: own_votes.map(|(_, alone)| alone).collect(),
            invented: quotations.map(|located| !located).collect(),
        }
    }
}

/// What one model did for one reviewer in one review.
#[derive(Debug, Serialize)]
pub struct ReviewerStats {
    pub name: String,
    pub asked_model: String,
    /// The provider's name for the model. It is empty if the model never answered.
    pub answered_model: String,
    pub depth: Depth,
    pub participation: Participation,
    findings: FindingRates,
    /// It did the whole review, with no reply from the cache. Only then do its time and cost say what a review takes.
    pub is_whole: bool,
    pub ran_out_of_time: bool,
    pub millis: u64,
    pub usage: Totals,
    /// Of the logged requests, those that ended in an error, whether or not a retry was answered.
    pub failed_calls: Rate,
    pub cached_calls: usize,
}

impl ReviewerStats {
    /// For each reviewer, its primary model and then each fallback that was asked.
    pub fn of_each(record: &Record) -> Vec<Self> {
        // A lone vote always matches the verdict, so only claims with several votes can show agreement.
        let claims = record.claims.iter().map(|claim| {
            let mut votes = claim.final_findings();
            votes.retain(|finding| finding.verdict != Verdict::Unverifiable);
            (claim.verdict, votes)
        });
        let shared_claims: Vec<ClaimVotes> = claims.filter(|(_, votes)| votes.len() > 1).collect();
        let mut stats = Vec::new();
        for reviewer in &record.reviewers {
            let findings = FindingRates::of(&reviewer.name, record, &shared_claims);
            let models = asked_models(reviewer);
            stats.extend(models.iter().map(|model| Self::of(reviewer, model, &models, findings, record.depth)));
        }
        stats
    }

    fn of(reviewer: &ReviewerReport, model: &str, models: &[&str], findings: FindingRates, depth: Depth) -> Self {
        let log = &reviewer.call_log;
        let calls: Vec<&Call> = log.iter().filter(|call| call.asked_model == model).collect();
        let (is_last, is_only_model) = (models.last() == Some(&model), models.len() == 1);
        // The reviewer's verdicts count for the model that first judged the draft.
        let first_reply = log.iter().filter(|call| call.has_reply()).min_by_key(|call| call.step != "review");
        let has_judged = first_reply.map_or(is_last, |call| call.asked_model == model);
        let wrote_every_reply = log.iter().all(|call| !call.has_reply() || call.asked_model == model);
        let answered_model = match calls.iter().find(|call| call.has_reply()) {
            Some(call) => call.model.clone(),
            None if is_only_model => reviewer.answered_model.clone(),
            None => String::new(),
        };
        let sent = calls.iter().filter(|call| call.outcome != CallOutcome::Cached);
        Self {
            name: reviewer.name.clone(),
            asked_model: model.into(),
            answered_model,
            depth,
            participation: participation(reviewer, &calls, is_last),
            findings: if has_judged { findings } else { FindingRates::default() },
            is_whole: is_last
                && reviewer.status == ReviewerStatus::Ok
                && reviewer.cached_calls == 0
                && wrote_every_reply,
            ran_out_of_time: is_last && reviewer.ran_out_of_time(),
            millis: if is_only_model { reviewer.millis } else { time_in(&calls).min(reviewer.millis) },
            usage: if is_only_model { reviewer.usage() } else { Totals::of(calls.iter().copied()) },
            failed_calls: sent.map(|call| call.outcome == CallOutcome::Failed).collect(),
            cached_calls: calls.iter().filter(|call| call.outcome == CallOutcome::Cached).count(),
        }
    }

    pub fn rate(&self, measure: Measure) -> Rate {
        match (measure, self.participation) {
            (Measure::Status(status), Participation::Asked(own)) => Rate::from_iter([own == status]),
            (Measure::Status(_), _) => Rate::default(),
            (Measure::OverBudget, own) => Rate::from_iter([own == Participation::OverBudget]),
            (Measure::Agreed, _) => self.findings.agreed,
            (Measure::Alone, _) => self.findings.alone,
            (Measure::Invented, _) => self.findings.invented,
        }
    }
}

/// The models in the order in which they were tried. The primary one has no call if its quota was known to be spent.
fn asked_models(reviewer: &ReviewerReport) -> Vec<&str> {
    let logged = reviewer.call_log.iter().map(|call| call.asked_model.as_str());
    std::iter::once(reviewer.primary_model()).chain(logged).unique().collect()
}

/// `is_last` says that no fallback took over from the model, so that the reviewer's status is the model's own.
fn participation(reviewer: &ReviewerReport, calls: &[&Call], is_last: bool) -> Participation {
    let has_replied = calls.iter().any(|call| call.has_reply());
    let is_unfinished = calls.iter().any(|call| call.outcome == CallOutcome::Unfinished);
    let is_over_budget = is_last && reviewer.was_stopped_by_budget() && !is_unfinished;
    if has_replied && calls.iter().all(|call| call.outcome == CallOutcome::Cached) {
        return Participation::Cached;
    }
    if is_over_budget && calls.is_empty() {
        return Participation::OverBudget;
    }
    Participation::Asked(match (has_replied, is_last) {
        (true, true) if is_over_budget => ReviewerStatus::Ok,
        (true, true) => reviewer.status,
        (true, false) => ReviewerStatus::Partial,
        (false, true) if calls.is_empty() || reviewer.call_log.len() == calls.len() => reviewer.status,
        (false, _) if is_unfinished => ReviewerStatus::TimedOut,
        (false, _) => ReviewerStatus::Failed,
    })
}

/// The time in which any of the calls was running. They are in the order in which they began.
fn time_in(calls: &[&Call]) -> u64 {
    let (mut total, mut counted_until) = (0_u64, 0_u64);
    for call in calls {
        let end = call.start_millis.saturating_add(call.millis).max(counted_until);
        total += end - call.start_millis.max(counted_until);
        counted_until = end;
    }
    total
}
