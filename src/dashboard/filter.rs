//! What a list or the charts are narrowed to. All of it is in the URL.

use chrono::NaiveDate;
use itertools::Itertools;
use minijinja::value::Serde;
use minijinja::{Value, context};
use serde::{Deserialize, Serialize};
use serde_json::{Map, json};
use url::form_urlencoded;

use super::index::IndexRow;
use super::models::Models;
use super::stats::{Measure, ReviewerStats};
use crate::claims::{ConcernKind, Severity};
use crate::record::Outcome;
use crate::text::Search;

pub const OUTCOMES: [Outcome; 5] =
    [Outcome::Disputed, Outcome::Doubtful, Outcome::Clean, Outcome::NoClaims, Outcome::NotReviewed];
/// Listed among the outcomes in the form, so that broken files can be found however old they are.
const UNREADABLE: &str = "unreadable";
/// Also listed among the outcomes. These reviews are `doubtful` in their records, but nothing in them is doubted.
const BY_CODE: &str = "by_code";
/// The values of `concern` that are not kinds.
const ANY_CONCERN: &str = "any";
const SERIOUS_CONCERN: &str = "serious";

/// The query string as it was sent. An empty field is not set.
#[derive(Debug, Default, Clone, Serialize, Deserialize)]
#[serde(default)]
struct FilterForm {
    q: String,
    outcome: String,
    concern: String,
    reviewer: String,
    model: String,
    did: String,
    from: String,
    to: String,
    #[serde(skip_serializing)]
    page: String,
}

impl FilterForm {
    /// Where a field is repeated, the words of a search add up, and any other field takes its last value.
    fn of_fields(fields: Vec<(String, String)>) -> Self {
        let q = fields.iter().filter(|(name, _)| name == "q").map(|(_, words)| words).join(" ");
        let last_values: Map<String, serde_json::Value> =
            fields.into_iter().map(|(name, value)| (name, json!(value))).collect();
        Self { q, ..serde_json::from_value(last_values.into()).unwrap_or_default() }
    }

    /// The fields that are set, but for the page.
    fn query(&self) -> String {
        let fields = json!(self);
        let values =
            fields.as_object().into_iter().flatten().filter_map(|(name, it)| Some((name, it.as_str()?.trim())));
        let set = values.filter(|(_, value)| !value.is_empty());
        form_urlencoded::Serializer::new(String::new()).extend_pairs(set).finish()
    }
}

/// A validated [`FilterForm`].
pub struct ReviewFilter {
    form: FilterForm,
    pub search: Search,
    outcome: Option<Outcome>,
    measure: Option<Measure>,
    from: NaiveDate,
    to: NaiveDate,
}

impl ReviewFilter {
    /// The error says which field has a wrong value, and what to write there.
    pub fn new(fields: Vec<(String, String)>) -> Result<Self, String> {
        let form = FilterForm::of_fields(fields);
        let outcome = OUTCOMES.into_iter().find(|outcome| json!(outcome) == form.outcome);
        if outcome.is_none() && !["", UNREADABLE, BY_CODE].contains(&form.outcome.as_str()) {
            return Err(format!("“{}” is not an outcome; choose one in the list's filter", form.outcome));
        }
        let concerns = [[ANY_CONCERN, SERIOUS_CONCERN].as_slice(), &ConcernKind::ALL.map(ConcernKind::as_str)].concat();
        if !form.concern.is_empty() && !concerns.contains(&form.concern.as_str()) {
            return Err(format!("“{}” is not a kind of concern; use one of {}", form.concern, concerns.join(", ")));
        }
        let measure = Measure::ALL.into_iter().find(|(name, _)| *name == form.did).map(|(_, measure)| measure);
        if measure.is_none() && !form.did.is_empty() {
            let known = Measure::ALL.map(|(name, _)| name).join(", ");
            return Err(format!("“{}” is not something that a reviewer did; use one of {known}", form.did));
        }
        let from = day("From", &form.from)?.unwrap_or(NaiveDate::MIN);
        let to = day("To", &form.to)?.unwrap_or(NaiveDate::MAX);
        Ok(Self { search: Search::new(&form.q), outcome, measure, from, to, form })
    }

    pub fn is_set(&self) -> bool {
        !self.form.query().is_empty()
    }

    pub fn matches<'a>(&self, row: &'a IndexRow, models: &Models<'a>) -> bool {
        self.has_outcome(row)
            && self.has_concern(row)
            && self.has_day(row)
            && self.has_reviewer(row, models)
            && self.search.matches(&row.searchable)
    }

    fn has_outcome(&self, row: &IndexRow) -> bool {
        let is_by_code = row.tally.as_ref().is_some_and(|tally| tally.code_found_nothing);
        match self.form.outcome.as_str() {
            "" => true,
            UNREADABLE => !row.unreadable.is_empty(),
            BY_CODE => is_by_code,
            _ => !is_by_code && row.summary.as_ref().is_some_and(|summary| summary.outcome == self.outcome),
        }
    }

    fn has_concern(&self, row: &IndexRow) -> bool {
        let mut concerns = row.tally.iter().flat_map(|tally| &tally.concerns);
        match self.form.concern.as_str() {
            "" => true,
            ANY_CONCERN => concerns.next().is_some(),
            SERIOUS_CONCERN => concerns.any(|concern| concern.severity == Severity::Serious),
            kind => concerns.any(|concern| concern.kind.as_str() == kind),
        }
    }

    pub fn has_day(&self, row: &IndexRow) -> bool {
        (self.from..=self.to).contains(&row.created.date_naive())
    }

    fn has_reviewer<'a>(&self, row: &'a IndexRow, models: &Models<'a>) -> bool {
        let FilterForm { reviewer, model, .. } = &self.form;
        let fits = |run: &'a ReviewerStats| {
            (reviewer.is_empty() || run.name == *reviewer)
                && (model.is_empty() || models.of(row, run) == model)
                && self.measure.is_none_or(|measure| run.rate(measure).times > 0)
        };
        (reviewer.is_empty() && model.is_empty() && self.measure.is_none()) || row.reviewers.iter().any(fits)
    }

    pub fn reviewer(&self) -> Option<String> {
        Some(self.form.reviewer.clone()).filter(|name| !name.is_empty())
    }

    pub fn page(&self) -> usize {
        self.form.page.parse().unwrap_or(1)
    }

    pub fn address_of_page(&self, page: usize) -> String {
        let mut query = form_urlencoded::Serializer::for_suffix(self.form.query(), 0);
        format!("?{}", query.append_pair("page", &page.to_string()).finish())
    }

    /// The list of a model's reviews on the same days.
    pub fn address_of_model(&self, model: &str) -> String {
        let (from, to) = (self.form.from.clone(), self.form.to.clone());
        format!("/?{}", FilterForm { model: model.into(), from, to, ..FilterForm::default() }.query())
    }

    /// What the templates need to show the form again.
    pub fn view(&self) -> Value {
        let swapped = FilterForm { from: self.form.to.clone(), to: self.form.from.clone(), ..self.form.clone() };
        context! {
            form => Serde(&self.form),
            is_set => self.is_set(),
            did => self.measure.map(Measure::in_words),
            swapped_days => (self.from > self.to).then(|| format!("?{}", swapped.query())),
        }
    }
}

fn day(field: &str, typed: &str) -> Result<Option<NaiveDate>, String> {
    let typed = typed.trim();
    let fault = match typed.parse() {
        _ if typed.is_empty() => return Ok(None),
        _ if typed.chars().take_while(char::is_ascii_digit).count() > 4 => "has a year of more than four digits",
        Ok(day) => return Ok(Some(day)),
        Err(_) => "is not a date",
    };
    Err(format!("“{typed}” in {field} {fault}; write it like 2026-04-30"))
}
