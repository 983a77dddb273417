//! An audit as one web page, in the dashboard's style.

use chrono::{Days, NaiveDate};
use minijinja::context;
use minijinja::value::Serde;
use serde::Serialize;

use super::fault::kind_in_words;
use super::summary::{Audit, AuditTally, Group, LocatedFault, day_in_words, first_groups};
use crate::dashboard::{self, PageError};

const CASES: usize = 6;
const GROUPS: usize = 8;
const WEEKS: usize = 53;
/// A longer list makes the page slow to open. The JSON has every fault.
const LISTED_FAULTS: usize = 1000;

#[derive(Serialize)]
struct Case<'a> {
    title: String,
    day: Option<String>,
    #[serde(flatten)]
    fault: &'a LocatedFault,
}

impl<'a> Case<'a> {
    fn of(fault: &'a LocatedFault) -> Self {
        Self { title: kind_in_words(&fault.fault.kind), day: fault.date.map(day_in_words), fault }
    }
}

pub fn html(audit: &Audit) -> Result<String, PageError> {
    let kinds = audit.by_kind.iter().map(|group| Group { name: kind_in_words(&group.name), ..*group });
    let values = context! {
        headline => audit.headline(),
        overview => audit.overview(),
        limits => Serde(audit.limits()),
        total => Serde(audit.total),
        worst => Serde(audit.worst_cases(CASES).into_iter().map(Case::of).collect::<Vec<_>>()),
        weeks => Serde(last_weeks(&audit.by_week)),
        kinds => Serde(kinds.collect::<Vec<_>>()),
        projects => Serde(first_groups(&audit.by_project, GROUPS, "project")),
        models => Serde(first_groups(&audit.by_model, GROUPS, "model")),
        faults => Serde(audit.faults.iter().take(LISTED_FAULTS).map(Case::of).collect::<Vec<_>>()),
        fault_count => audit.faults.len(),
        skipped => Serde(&audit.skipped),
        standalone => dashboard::inline_assets(),
    };
    dashboard::render("audit.html", values)
}

/// A year of weeks at most, oldest first, with those that have no turn among them.
fn last_weeks(weeks: &[Group]) -> Vec<Group> {
    let monday = |week: Option<&Group>| week?.name.parse::<NaiveDate>().ok();
    let (first, last) = (monday(weeks.first()), monday(weeks.last()));
    let mondays = std::iter::successors(last, |monday| monday.checked_sub_days(Days::new(7)));
    let shown = mondays.take_while(|monday| Some(*monday) >= first).take(WEEKS).map(|monday| {
        let week = weeks.iter().find(|week| week.name == monday.to_string());
        Group {
            name: monday.format("%-d %b").to_string(),
            tally: week.map_or(AuditTally::default(), |week| week.tally),
        }
    });
    let mut shown: Vec<Group> = shown.collect();
    shown.reverse();
    shown
}
