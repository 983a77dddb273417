//! Calls, tokens and cost in words: the line of every result, and the table of `council usage`.

use std::collections::BTreeMap;
use std::fmt;

use chrono::NaiveDate;
use itertools::Itertools;
use serde::Serialize;

use super::Style;
use super::style::column_widths;
use crate::config::Budget;
use crate::record::{Call, Totals};
use crate::text::{count, thousands};

/// `$1.20`, or `$0.0031` where cents would hide it.
pub fn dollars(usd: f64) -> String {
    let has_whole_cents = ((usd * 100.0).round() - usd * 100.0).abs() < 1e-9;
    match usd {
        _ if has_whole_cents || usd >= 1.0 => format!("${usd:.2}"),
        ..0.0001 => format!("${usd:.6}"),
        _ => format!("${usd:.4}"),
    }
}

impl Totals {
    /// `Usage: 5 calls, 9,100 tokens in and 1,200 out, $0.0031 at list price.`
    pub fn line(&self) -> String {
        if self.calls == 0 {
            return "Usage: no calls to a model, and no cost.".into();
        }
        let mut parts = vec![count(self.calls as usize, "call")];
        if self.input_tokens > 0 || self.output_tokens > 0 {
            parts.push(format!("{} tokens in and {} out", thousands(self.input_tokens), thousands(self.output_tokens)));
        }
        if self.searches > 0 {
            let ending = if self.searches == 1 { "" } else { "es" };
            parts.push(format!("{} web search{ending}", thousands(self.searches)));
        }
        format!("Usage: {}, {}.", parts.join(", "), self.cost_in_words())
    }

    pub fn cost_in_words(&self) -> String {
        let amount = dollars(self.known_usd());
        let known = match (self.reported_usd > 0.0, self.list_price_usd > 0.0) {
            (false, false) => return if self.unpriced_calls > 0 { "cost unknown" } else { "no cost" }.into(),
            (true, false) => format!("{amount} as reported"),
            (false, true) => format!("{amount} at list price"),
            (true, true) => format!("{amount} partly at list price"),
        };
        match self.unpriced_calls {
            0 => known,
            unpriced => format!("{known} plus {} of unknown cost", count(unpriced as usize, "call")),
        }
    }
}

/// The daily budget, and how much of it today has used.
#[derive(Debug, Clone, Serialize)]
pub struct BudgetUse {
    #[serde(flatten)]
    pub budget: Budget,
    pub today: Totals,
}

impl fmt::Display for BudgetUse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Budget { daily_calls, daily_usd }, today) = (self.budget, self.today);
        let calls = daily_calls.map(|limit| format!("{} of {}", thousands(today.calls), count(limit as usize, "call")));
        let usd = daily_usd.map(|limit| format!("{} of {}", dollars(today.known_usd()), dollars(limit)));
        write!(f, "Daily budget: {} used today.", calls.into_iter().chain(usd).join(" and "))?;
        if daily_usd.is_some() && today.unpriced_calls > 0 {
            let unpriced = count(today.unpriced_calls as usize, "call");
            write!(f, " The dollars leave out {unpriced} of unknown cost; budget.daily_calls limits those.")?;
        }
        Ok(())
    }
}

/// What `council usage` prints.
#[derive(Debug, Serialize)]
pub struct UsageReport {
    since: NaiveDate,
    /// One for each day and model.
    rows: Vec<UsageRow>,
    total: PricedTotals,
    budget: Option<BudgetUse>,
}

#[derive(Debug, Serialize)]
struct UsageRow {
    day: NaiveDate,
    model: String,
    #[serde(flatten)]
    sum: PricedTotals,
}

#[derive(Debug, Serialize)]
struct PricedTotals {
    #[serde(flatten)]
    totals: Totals,
    cost_usd: Option<f64>,
}

impl PricedTotals {
    fn of<'a>(calls: impl IntoIterator<Item = &'a Call>) -> Self {
        let totals = Totals::of(calls);
        Self { totals, cost_usd: totals.cost_usd() }
    }

    fn cells(&self, day: &str, model: &str) -> [String; 8] {
        let it = &self.totals;
        let [calls, input, cached, output, reasoning] =
            [it.calls, it.input_tokens, it.cached_input_tokens, it.output_tokens, it.reasoning_tokens].map(thousands);
        [day.into(), Style::Terminal.inline(model), calls, input, cached, output, reasoning, it.cost_in_words()]
    }
}

impl UsageReport {
    pub fn new(since: NaiveDate, days: &BTreeMap<NaiveDate, Vec<Call>>, budget: Option<BudgetUse>) -> Self {
        let rows = days.iter().flat_map(|(&day, calls)| {
            let by_model = calls.iter().into_group_map_by(|call| &call.model).into_iter().sorted_by_key(|it| it.0);
            by_model.map(move |(model, calls)| UsageRow { day, model: model.clone(), sum: PricedTotals::of(calls) })
        });
        Self { since, rows: rows.collect(), total: PricedTotals::of(days.values().flatten()), budget }
    }

    pub fn show(&self) -> String {
        let mut blocks = vec![self.table()];
        if self.total.totals.list_price_usd > 0.0 {
            blocks.push("A list price is the vendor's published one. A free key or a plan may pay less.".into());
        }
        blocks.extend(self.budget.iter().map(BudgetUse::to_string));
        blocks.join("\n\n")
    }

    fn table(&self) -> String {
        if self.rows.is_empty() {
            return format!("No model has been called since {}.", self.since);
        }
        let header = ["Day", "Model", "Calls", "Tokens in", "(cached)", "Tokens out", "(reasoning)", "Cost"];
        let mut rows = vec![header.map(String::from)];
        rows.extend(self.rows.iter().map(|row| row.sum.cells(&row.day.to_string(), &row.model)));
        rows.push(self.total.cells("Total", ""));
        let widths = column_widths(&rows);
        let line = |row: &[String; 8]| {
            let mut padded = row.iter().zip(widths).enumerate().map(|(column, (cell, width))| match column {
                2..=6 => format!("{cell:>width$}"),
                _ => format!("{cell:width$}"),
            });
            padded.join("  ").trim_end().to_string()
        };
        rows.iter().map(line).join("\n")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cost_says_where_it_comes_from_and_what_it_leaves_out() {
        let cases = [
            (0.0, 0.0, 0, "no cost"),
            (0.0, 0.0, 2, "cost unknown"),
            (0.00312, 0.0, 0, "$0.0031 as reported"),
            (0.0, 0.000_042, 0, "$0.000042 at list price"),
            (1.0, 0.204, 0, "$1.20 partly at list price"),
            (0.0, 0.5, 1, "$0.50 at list price plus 1 call of unknown cost"),
        ];
        for (reported_usd, list_price_usd, unpriced_calls, words) in cases {
            let totals = Totals { reported_usd, list_price_usd, unpriced_calls, ..Totals::default() };
            assert_eq!(totals.cost_in_words(), words);
        }
    }
}
