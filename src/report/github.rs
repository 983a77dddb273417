//! A review as GitHub Actions' workflow commands, which become annotations on the pull request.
//!
//! Every line is one command of ours. Other people's text is only ever the escaped value of such a command.

use itertools::Itertools;

use crate::claims::{Claim, Concern, Verdict};
use crate::record::Record;
use crate::text;

const MESSAGE_CHARS: usize = 2_000;

/// GitHub shows only the first ten annotations of each level, so what is serious comes first.
pub fn annotations(record: &Record) -> String {
    let disputed = record.claims_with(Verdict::Disputed).map(|claim| of_claim(record, claim, "error", "disputed"));
    let concerns = record.concerns.iter().map(|concern| of_concern(record, concern));
    let doubted = record.claims_with(Verdict::NeedsManualCheck).map(|it| of_claim(record, it, "warning", "doubted"));
    let warnings = record.warnings.iter().map(|warning| command("warning", "Council", None, &[&warning.message]));
    let outcome = format!("{}. {}", record.outcome_label().0, record.headline());
    let lines = disputed.chain(concerns).chain(doubted).chain(warnings);
    lines.chain([command("notice", "Council", None, &[&outcome])]).join("\n")
}

fn of_claim(record: &Record, claim: &Claim, level: &str, verdict: &str) -> String {
    let findings = claim.final_findings();
    let reasons = findings.iter().filter(|it| it.verdict.is_doubt()).map(|it| it.reason.as_str());
    let words = format!("“{}”", claim.text);
    let lines: Vec<&str> = [words.as_str()].into_iter().chain(claim.check.as_deref()).chain(reasons).collect();
    let file = claim.check_among(&record.checks).and_then(|check| changed_file(record, &check.target));
    command(level, &format!("Council: a claim is {verdict}"), file, &lines)
}

fn of_concern(record: &Record, concern: &Concern) -> String {
    let level = if concern.is_serious() { "error" } else { "warning" };
    let sources = concern.evidence.iter().map(|quotation| quotation.source.trim_start_matches("diff "));
    let file = [concern.target.as_str()].into_iter().chain(sources).find_map(|path| changed_file(record, path));
    command(level, &format!("Council: {}", concern.label()), file, &[&concern.text, &concern.remedy])
}

fn changed_file<'a>(record: &Record, path: &'a str) -> Option<&'a str> {
    record.work.as_ref()?.files.iter().any(|file| file.path == path).then_some(path)
}

fn command(level: &str, title: &str, file: Option<&str>, lines: &[&str]) -> String {
    let file = file.map(|path| format!(",file={}", escape_property(path))).unwrap_or_default();
    let message = text::clean(&lines.join("\n"));
    format!("::{level} title={}{file}::{}", escape_property(title), escape(&text::cut(message.trim(), MESSAGE_CHARS)))
}

fn escape(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn escape_property(text: &str) -> String {
    escape(&text::clean(text)).replace(':', "%3A").replace(',', "%2C")
}
