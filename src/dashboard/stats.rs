//! One reviewer's statistics in one review, for each model that answered for it.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::claims::{Finding, Verdict};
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

/// Something that the reviewers' page counts, and that the list can be narrowed to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Measure {
    Status(ReviewerStatus),
    Agreed,
    Alone,
    Invented,
}

impl Measure {
    /// Each with its name in addresses and templates.
    pub const ALL: [(&str, Self); 7] = [
        ("answered", Self::Status(ReviewerStatus::Ok)),
        ("partial", Self::Status(ReviewerStatus::Partial)),
        ("timed_out", Self::Status(ReviewerStatus::TimedOut)),
        ("failed", Self::Status(ReviewerStatus::Failed)),
        ("agreed", Self::Agreed),
        ("alone", Self::Alone),
        ("invented", Self::Invented),
    ];

    /// As it reads after a model's name.
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Status(ReviewerStatus::Ok) => "answered in full",
            Self::Status(status) => status.in_words(),
            Self::Agreed => "agreed with the council",
            Self::Alone => "stood alone",
            Self::Invented => "invented a quotation",
        }
    }
}

/// What one model did for one reviewer in one review.
#[derive(Debug, Default)]
pub struct ReviewerStats {
    pub name: String,
    pub asked_model: String,
    /// Empty if it never answered, or its provider does not say.
    pub answered_model: String,
    /// `None` for a model that only stood in for some of the calls.
    status: Option<ReviewerStatus>,
    agreed: Rate,
    alone: Rate,
    invented: Rate,
    /// It did the whole review, and none of it from the cache. Any other review is short and cheap for a bad reason.
    pub is_whole: bool,
    pub ran_out_of_time: bool,
    pub millis: u64,
    pub usage: Totals,
}

/// A claim's verdict, and the votes on it.
type ClaimVotes<'a> = (Verdict, Vec<&'a Finding>);

impl ReviewerStats {
    pub fn of_each(record: &Record) -> Vec<Self> {
        // A lone vote always matches the verdict, so only claims with several votes can show agreement.
        let ballots = record.claims.iter().map(|claim| {
            let mut votes = claim.final_findings();
            votes.retain(|finding| finding.verdict != Verdict::Unverifiable);
            (claim.verdict, votes)
        });
        let ballots: Vec<_> = ballots.filter(|(_, votes)| votes.len() > 1).collect();
        let of_reviewer = |reviewer| {
            let stand_ins = stand_ins(reviewer).into_iter().map(move |model| Self::of_stand_in(reviewer, model));
            std::iter::once(Self::of(reviewer, record, &ballots)).chain(stand_ins)
        };
        record.reviewers.iter().flat_map(of_reviewer).collect()
    }

    fn of(reviewer: &ReviewerReport, record: &Record, ballots: &[ClaimVotes]) -> Self {
        let own_votes = ballots.iter().filter_map(|(council, votes)| {
            let own = votes.iter().find(|vote| vote.reviewer == reviewer.name)?.verdict;
            Some((own == *council, votes.iter().filter(|vote| vote.verdict == own).count() == 1))
        });
        let findings = record.claims.iter().flat_map(|claim| &claim.findings);
        let quotations = findings.filter(|own| own.reviewer == reviewer.name).filter_map(|own| own.quote_located);
        let stand_ins = stand_ins(reviewer);
        let status = match reviewer.status {
            ReviewerStatus::Ok if !stand_ins.is_empty() => ReviewerStatus::Partial,
            status => status,
        };
        let own_calls = reviewer.call_log.iter().filter(|it| !(is_answer(it) && stand_ins.contains(it.model.as_str())));
        Self {
            name: reviewer.name.clone(),
            asked_model: reviewer.model.clone(),
            answered_model: first_model(reviewer).into(),
            status: Some(status),
            agreed: own_votes.clone().map(|(agreed, _)| agreed).collect(),
            alone: own_votes.map(|(_, alone)| alone).collect(),
            invented: quotations.map(|located| !located).collect(),
            is_whole: status == ReviewerStatus::Ok && reviewer.cached_calls == 0,
            ran_out_of_time: reviewer.ran_out_of_time(),
            millis: reviewer.millis,
            usage: if stand_ins.is_empty() { reviewer.usage() } else { Totals::of(own_calls) },
        }
    }

    fn of_stand_in(reviewer: &ReviewerReport, model: &str) -> Self {
        Self {
            name: reviewer.name.clone(),
            asked_model: reviewer.model.clone(),
            answered_model: model.into(),
            usage: Totals::of(reviewer.call_log.iter().filter(|call| is_answer(call) && call.model == model)),
            ..Self::default()
        }
    }

    pub fn rate(&self, measure: Measure) -> Rate {
        match measure {
            Measure::Status(status) => self.status.iter().map(|own| *own == status).collect(),
            Measure::Agreed => self.agreed,
            Measure::Alone => self.alone,
            Measure::Invented => self.invented,
        }
    }
}

fn is_answer(call: &Call) -> bool {
    matches!(call.outcome, CallOutcome::Answered | CallOutcome::Cached)
}

/// The model that first judged the draft. The reviewer's votes and status count for it.
fn first_model(reviewer: &ReviewerReport) -> &str {
    let answers = reviewer.call_log.iter().filter(|call| is_answer(call));
    answers.min_by_key(|call| call.step != "review").map_or(&reviewer.answered_model, |call| &call.model)
}

/// Every model that answered one of the reviewer's calls, beginning with the one that judged the draft.
pub fn models_of(reviewer: &ReviewerReport) -> Vec<&str> {
    let first = Some(first_model(reviewer)).filter(|model| !model.is_empty());
    std::iter::once(first.unwrap_or(&reviewer.model)).chain(stand_ins(reviewer)).collect()
}

/// The other models that answered, as a fallback does once a quota is spent.
fn stand_ins(reviewer: &ReviewerReport) -> BTreeSet<&str> {
    let first = first_model(reviewer);
    let models = reviewer.call_log.iter().filter(|call| is_answer(call)).map(|call| call.model.as_str());
    models.filter(|model| *model != first).collect()
}
