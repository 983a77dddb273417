//! The review file: all of the record, with what to act on first, as Markdown that also reads well as plain text.

use itertools::Itertools;

use super::account::account_table;
use super::concern::concern_section;
use super::escape::{cell, code, fenced, inline, lines, list, source};
use super::style::column_widths;
use super::wording::duration;
use super::{Style, claim, debate, summary};
use crate::claims::{CheckResult, Verdict};
use crate::record::Record;
use crate::text::{self, thousands};

pub fn review_file(record: &Record) -> String {
    let title = match text::one_line(&record.query) {
        query if query.is_empty() => "Council review".into(),
        query => format!("Council review: {}", text::cut(&query, 80)),
    };
    let mut blocks = vec![Style::Markdown.heading(1, &title), summary::first_line(record, Style::Markdown)];
    blocks.extend(record.work.iter().map(|account| account_table(account, Style::Markdown)));
    blocks.push(metadata_line(record));
    let mut section = |title: &str, body: String| {
        if !body.is_empty() {
            blocks.push(format!("## {title}\n\n{body}"));
        }
    };
    let faults = [Verdict::Disputed, Verdict::NeedsManualCheck].into_iter().flat_map(|it| record.claims_with(it));
    section("Concerns", paragraphs(record.concerns.iter().map(concern_section)));
    section("Problems", paragraphs(faults.map(|it| claim::fault(record, it))));
    section("Not checked", not_checked(record));
    section("Ignored by the project's rules", list(record.ignored.iter().map(|it| inline(&it.in_words()))));
    section("Warnings", list(record.warnings.iter().map(|warning| inline(&warning.message))));
    section("Assessment", lines(&record.assessment, "> "));
    let verified = record.claims_with(Verdict::Verified);
    section("Verified", list(verified.map(|it| summary::claim_line(record, it, Style::Markdown))));
    section("True only for some versions", summary::version_limits(record, Style::Markdown).join("\n"));
    section("Missed resources", list(record.missed_resources.iter().map(|it| summary::resource(it, Style::Markdown))));
    let corrected = record.corrected_draft.iter().map(|it| folded("The text to paste", fenced(it, "markdown")));
    let notes = record.uncorrected_note().into_iter().chain(record.mask_note()).map(|note| inline(&note));
    section("Corrected draft", paragraphs(notes.chain(corrected)));
    let reviewed = paragraphs([lines(&record.query, "> "), fenced(&record.draft, "markdown")]);
    section("Draft", folded("As it was reviewed", reviewed));
    section("Reasons", folded("What each reviewer said", reasons(record)));
    section("Checked by code", folded("Every check", checks(record)));
    if let Some(debate) = &record.debate {
        let whole = paragraphs(debate::opinions_and_votes(debate, 3, Style::Markdown));
        section("Debate", paragraphs([inline(&debate::tally(debate)), folded("Opinions and votes", whole)]));
    }
    section("Sources", folded("What was read and sent", sources(record)));
    section("Reviewers", reviewers(record));
    blocks.join("\n\n") + "\n"
}

/// A block that is folded where the Markdown is rendered. Council writes `label` itself, so it needs no escaping.
fn folded(label: &str, body: String) -> String {
    if body.is_empty() { body } else { format!("<details><summary>{label}</summary>\n\n{body}\n\n</details>") }
}

fn paragraphs(blocks: impl IntoIterator<Item = String>) -> String {
    blocks.into_iter().filter(|block| !block.is_empty()).join("\n\n")
}

/// The words that nobody judged, and the claims that nobody could verify.
fn not_checked(record: &Record) -> String {
    let skipped = record.unchecked().into_iter().map(|words| format!("Nobody judged “{}”", inline(&words)));
    let unverifiable =
        record.claims_with(Verdict::Unverifiable).map(|it| summary::claim_line(record, it, Style::Markdown));
    list(skipped.chain(unverifiable))
}

fn sources(record: &Record) -> String {
    let fate = |sent: bool| if sent { "passages were sent to the reviewers" } else { "read, and nothing was sent" };
    let listed = record.sources.iter().map(|used| format!("{}: {}", source(&used.source), fate(used.sent)));
    let unlisted = (record.unlisted_sources > 0).then(|| format!("{} more: {}", record.unlisted_sources, fate(false)));
    list(listed.chain(unlisted))
}

fn metadata_line(record: &Record) -> String {
    let created = record.created.format("%Y-%m-%d %H:%M:%S %:z");
    format!("{created} · {} depth · {} · {}", record.depth, duration(record.millis), record.usage().line())
}

fn checks(record: &Record) -> String {
    list(record.checks.iter().map(|check| {
        let result = match check.result {
            CheckResult::Passed => "Passed",
            CheckResult::Failed => "Failed",
            CheckResult::Doubtful => "Doubtful",
            CheckResult::Note => "Note",
            CheckResult::Undecided => "Not checked",
        };
        format!("**{result}**, {} {}: {}", inline(&check.kind), code(&check.target), inline(&check.detail))
    }))
}

/// Each claim's findings, and each reviewer's own view of the draft.
fn reasons(record: &Record) -> String {
    let judged = record.claims.iter().filter(|it| !it.findings.is_empty());
    let views = record.reviewers.iter().filter(|it| !record.assessment.contains(&it.assessment));
    let views =
        views.map(|it| format!("{} on the whole: {}", Style::Markdown.strong(&it.name), inline(&it.assessment)));
    paragraphs(judged.map(claim::reasons).chain(views))
}

fn reviewers(record: &Record) -> String {
    if record.reviewers.is_empty() {
        return String::new();
    }
    let header = ["Reviewer", "Model", "Family", "Status", "Calls", "Time", "Tokens in", "Tokens out", "Cost"];
    let mut rows = vec![header.map(String::from)];
    rows.extend(record.reviewers.iter().map(|reviewer| {
        let model = match reviewer.answered_model.as_str() {
            answered if answered.is_empty() || answered == reviewer.model => reviewer.model.clone(),
            answered if reviewer.model.is_empty() => answered.into(),
            answered => format!("{answered} (asked for {})", reviewer.model),
        };
        let calls = match reviewer.cached_calls {
            0 => reviewer.calls.to_string(),
            reused => format!("{} + {reused} reused", reviewer.calls),
        };
        let [name, model, family] = [&reviewer.name, &model, &reviewer.family].map(|text| cell(text));
        let [input, output] = [reviewer.input_tokens, reviewer.output_tokens].map(thousands);
        let (status, cost) = (reviewer.status.in_words().into(), reviewer.usage().cost_in_words());
        [name, model, family, status, calls, duration(reviewer.millis), input, output, cost]
    }));
    // The cells are padded, so that the columns line up in plain text too.
    let widths = column_widths(&rows);
    rows.insert(1, widths.map(|width| "-".repeat(width)));
    let line = |row: &[String; 9]| {
        row.iter().zip(widths).map(|(cell, width)| format!("| {cell:width$} ")).collect::<String>() + "|"
    };
    rows.iter().map(line).join("\n")
}
