//! An audit as one web page, in the dashboard's style.

use chrono::{Days, NaiveDate};
use minijinja::value::Serde;
use minijinja::{Value, context};

use super::summary::{Audit, LocatedFault, TurnGroup, day_in_words, first_groups};
use crate::dashboard::{self, Assets, PageError};

const CASES: usize = 6;
const WEEKS: usize = 53;
/// A longer list makes the page slow to open. The JSON has every fault.
const LISTED_FAULTS: usize = 1000;

pub fn html(audit: &Audit) -> Result<String, PageError> {
    let values = context! {
        headline => audit.headline(),
        overview => audit.overview(),
        limits => Serde(audit.limits()),
        total => Serde(audit.total),
        worst => audit.worst_cases(CASES).into_iter().map(case).collect::<Value>(),
        weeks => Serde(last_weeks(&audit.by_week)),
        kinds => Serde(audit.kinds_in_words()),
        projects => Serde(first_groups(&audit.by_project, "project")),
        models => Serde(first_groups(&audit.by_model, "model")),
        faults => audit.faults.iter().take(LISTED_FAULTS).map(case).collect::<Value>(),
        fault_count => audit.faults.len(),
        skipped => Serde(&audit.skipped),
    };
    dashboard::render("audit.html", Assets::Inline, values)
}

fn case(located: &LocatedFault) -> Value {
    context! { title => located.fault.title(), day => located.date.map(day_in_words), ..Serde(located) }
}

/// A year of weeks at most, oldest first, with those that have no turn among them.
fn last_weeks(weeks: &[TurnGroup]) -> Vec<TurnGroup> {
    let monday = |week: Option<&TurnGroup>| week?.name.parse::<NaiveDate>().ok();
    let (first, last) = (monday(weeks.first()), monday(weeks.last()));
    let mondays = std::iter::successors(last, |monday| monday.checked_sub_days(Days::new(7)));
    let shown = mondays.take_while(|monday| Some(*monday) >= first).take(WEEKS).map(|monday| {
        let week = weeks.iter().find(|week| week.name == monday.to_string());
        TurnGroup { name: monday.format("%-d %b").to_string(), tally: week.map(|week| week.tally).unwrap_or_default() }
    });
    let mut shown: Vec<TurnGroup> = shown.collect();
    shown.reverse();
    shown
}
