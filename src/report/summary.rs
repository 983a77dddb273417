//! The short report: the tool result, and what the terminal shows.

use std::path::Path;

use super::account::account_table;
use super::{Style, claim, concern_item, debate};
use crate::claims::{CheckResult, Claim, Finding, LinkState, MAX_FIELD_CHARS, MissedResource, Verdict};
use crate::draft::version_numbers;
use crate::record::{Outcome, Record};
use crate::text::{self, cut};

/// Clients cap a tool result, and a long one crowds out the conversation.
pub const TOOL_RESULT_CHARS: usize = 24_000;

/// The report, ending with where it was saved. In Markdown it stays under [`TOOL_RESULT_CHARS`].
pub fn summary(record: &Record, path: Option<&Path>, style: Style) -> String {
    let warnings = record.warnings.iter().map(|warning| format!("- {}", style.inline(&cut(&warning.message, 600))));
    let doubted = Verdict::ALL.into_iter().filter(|verdict| *verdict != Verdict::Verified);
    let problems = doubted.flat_map(|verdict| record.claims_with(verdict)).map(|claim| problem(record, claim, style));
    let unchecked = record.unchecked().into_iter().map(|words| format!("- {}", style.inline(&cut(&words, 200))));
    let verified = record.claims_with(Verdict::Verified).map(|claim| format!("- {}", claim_line(record, claim, style)));
    let notes = record.checks.iter().filter(|check| check.result == CheckResult::Note);
    let checks = record.check_counts().into_iter().chain(notes.map(|check| check.detail.clone()));
    let resources = record.missed_resources.iter().map(|missed| format!("- {}", resource(missed, style)));

    let mut page = SummaryPage { blocks: vec![first_line(record, style)], style };
    if record.outcome == Outcome::NotReviewed {
        page.blocks.push("The draft has neither passed nor failed.".into());
    }
    page.blocks.extend(record.work.iter().map(|account| cut(&account_table(account, style), 2_500).into_owned()));
    // Each section may fill the page up to its limit, which leaves room for those after it.
    page.section("Warnings", warnings, 5_000);
    page.section("Concerns", record.concerns.iter().map(|concern| concern_item(concern, style)), 9_000);
    page.section("Problems", problems, 13_000);
    page.blocks.extend(record.uncorrected_note().map(|note| style.inline(&cut(&note, 400))));
    page.blocks.extend(record.mask_note().map(|note| style.inline(&note)));
    page.section("Not checked", unchecked, 14_500);
    page.section("True only for some versions", version_limits(record, style), 15_500);
    page.section("Verified", verified, 16_500);
    page.section("Checked by code", checks.map(|line| format!("- {}", style.inline(&cut(&line, 300)))), 17_000);
    let ignored = record.ignored.iter().map(|it| format!("- {}", style.inline(&cut(&it.in_words(), 300))));
    page.section("Ignored by the project's rules", ignored, 17_500);
    page.section("Missed resources", resources, 18_000);
    let assessment = Some(style.quoted(&cut(&record.assessment, 2_000))).filter(|quoted| !quoted.is_empty());
    let tally = record.debate.iter().map(|debate| format!("\n{}", style.inline(&debate::tally(debate))));
    let winners =
        record.debate.iter().flat_map(|debate| &debate.results).flat_map(|results| results.winners.iter().take(2));
    let points =
        winners.map(|it| format!("- {}: {}", style.inline(&it.member_name), style.inline(&cut(&it.opinion, 500))));
    page.section("Assessment", assessment.into_iter().chain(tally).chain(points), TOOL_RESULT_CHARS - 1_500);
    let reuse = record.reuse().map(|line| format!(" {}", style.inline(&cut(&line, 300))));
    page.blocks.push(record.usage().line() + &reuse.unwrap_or_default());
    page.blocks.extend(path.map(|path| format!("Full review: {}", style.source(&cut(&path.to_string_lossy(), 1_000)))));
    page.blocks.join("\n\n")
}

pub(super) fn first_line(record: &Record, style: Style) -> String {
    let (label, colour) = record.outcome_label();
    let outcome = style.coloured(&format!("{label}."), colour);
    format!("{outcome} {}", style.inline(&cut(&record.headline(), 800)))
}

struct SummaryPage {
    blocks: Vec<String>,
    style: Style,
}

impl SummaryPage {
    fn section(&mut self, title: &str, entries: impl Iterator<Item = String>, limit: usize) {
        let mut length: usize = self.blocks.iter().map(|block| block.chars().count() + 2).sum();
        let (mut shown, mut left_out) = (Vec::new(), 0);
        for entry in entries {
            length += entry.chars().count() + 1;
            if length < limit || self.style == Style::Terminal {
                shown.push(entry);
            } else {
                left_out += 1;
            }
        }
        shown.extend((left_out > 0).then(|| format!("- … and {left_out} more in the full review.")));
        if !shown.is_empty() {
            self.blocks.push(format!("{}\n{}", self.style.heading(2, title), shown.join("\n")));
        }
    }
}

/// A claim as an item of a list, with its correction and all that its verdict rests on.
pub fn problem(record: &Record, claim: &Claim, style: Style) -> String {
    let show = |text: &str| style.inline(&cut(text, 500));
    let verdict = style.coloured(&claim.verdict.to_string(), claim.verdict);
    let mut lines = vec![format!("- {verdict} #{}: {} ({})", claim.id, show(&claim.text), record.grounds(claim))];
    lines.extend(claim.check.as_deref().map(show));
    if let Some(correction) = &claim.correction {
        let label = if claim.verdict == Verdict::Disputed { "Correction" } else { "Suggested" };
        let words = claim.span.of(&record.draft);
        lines.push(if words.contains('\n') || correction.contains('\n') {
            format!("{label}:{}", style.nested_diff(&claim::diff(&cut(words, MAX_FIELD_CHARS), correction)))
        } else if correction.is_empty() {
            format!("{label}: delete {}", style.verbatim(&cut(words, 500)))
        } else {
            format!("{label}: {} → {}", style.verbatim(&cut(words, 500)), style.verbatim(correction))
        });
    }
    for quotation in claim.evidence.iter().take(2) {
        let words = style.verbatim(&text::one_line(&cut(&quotation.quote, 500)));
        lines.push(format!("{} says: {words}", style.source(&cut(&quotation.source, 300))));
    }
    for finding in claim.final_findings() {
        let dissent = if finding.verdict == claim.verdict { String::new() } else { format!(" ({})", finding.verdict) };
        if !finding.reason.is_empty() || !dissent.is_empty() {
            lines.push(format!("{}{dissent}: {}", show(&finding.reviewer), show(&finding.reason)));
        }
    }
    lines.join("\n  - ")
}

/// A claim that is no fault, in one line.
pub(super) fn claim_line(record: &Record, claim: &Claim, style: Style) -> String {
    let mut grounds = style.inline(&record.grounds(claim));
    if let Some(quotation) = claim.evidence.first() {
        grounds.push_str(&format!(": {}", style.source(&cut(&quotation.source, 300))));
    }
    let doubts = |finding: &&Finding| finding.verdict.is_doubt();
    for outvoted in claim.final_findings().into_iter().filter(doubts) {
        let dissent = format!("{} was outvoted: {}", outvoted.reviewer, cut(&outvoted.reason, 200));
        grounds.push_str(&format!("; {}", style.inline(&dissent)));
    }
    format!("#{}: {} ({grounds})", claim.id, style.inline(&cut(&claim.text, 200)))
}

/// What reviewers said of the versions for which a verified claim holds. Its other reasons are left to the file.
pub(super) fn version_limits(record: &Record, style: Style) -> impl Iterator<Item = String> {
    record.claims_with(Verdict::Verified).filter_map(move |claim| {
        let mut limits: Vec<&str> =
            claim.findings.iter().flat_map(|it| version_numbers::limits_in(&it.reason)).collect();
        limits.dedup();
        (!limits.is_empty()).then(|| format!("- #{}: {}", claim.id, style.inline(&cut(&limits.join(" "), 400))))
    })
}

pub(super) fn resource(missed: &MissedResource, style: Style) -> String {
    let link = match missed.link {
        _ if missed.url.is_empty() => String::new(),
        LinkState::Live => style.source(&missed.url),
        LinkState::Unchecked => format!("{} (link not checked)", style.source(&missed.url)),
        LinkState::Dead => "(the suggested link is dead)".into(),
    };
    let title =
        if missed.title.trim().is_empty() { String::new() } else { style.strong(&text::cut(&missed.title, 200)) };
    let name = format!("{title} {link}");
    match style.inline(&cut(&missed.why, 400)) {
        why if why.is_empty() => name.trim().into(),
        why => format!("{}: {why}", name.trim()),
    }
}
