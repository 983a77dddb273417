//! One claim in the review file: as a fault to act on, and with all that the reviewers said.

use super::Style;
use super::escape::{fenced, inline, is_plain, list, source};
use crate::claims::{Claim, Finding, Quotation, Verdict};
use crate::record::Record;
use crate::text;

/// The claim, its fix and its proof. Only one of the reviewers who agree with the verdict is quoted.
pub fn fault(record: &Record, claim: &Claim) -> String {
    let emoji = if claim.verdict == Verdict::Disputed { "❌" } else { "⚠️" };
    let mut blocks = vec![
        format!("### {}. {emoji} {}", claim.id, inline(&claim.text)),
        format!("**{}** ({}).", claim.verdict, inline(&record.grounds(claim))),
    ];
    if let Some(correction) = &claim.correction {
        blocks.extend((claim.verdict != Verdict::Disputed).then(|| "One reviewer suggests:".into()));
        blocks.push(fenced(&diff(claim.span.of(&record.draft), correction), "diff"));
    }
    blocks.extend(claim.check.as_deref().map(inline));
    blocks.extend(claim.evidence.iter().map(quotation));
    let (agreeing, dissenting): (Vec<_>, Vec<_>) =
        claim.final_findings().into_iter().partition(|finding| finding.verdict == claim.verdict);
    let best = agreeing.into_iter().min_by_key(|it| (it.reason.is_empty(), !it.is_proved()));
    blocks.push(list(best.into_iter().chain(dissenting).map(|it| finding(it, claim))));
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n")
}

/// The findings of both rounds. A fault's quotations are left out, because [`fault`] shows them.
pub fn reasons(claim: &Claim) -> String {
    let chance = claim.probability.map(|chance| format!(" Chance that it is true: {:.0}%.", chance * 100.0));
    let mut blocks = vec![format!("**#{}** {}.{}", claim.id, claim.verdict, chance.unwrap_or_default())];
    blocks.extend(claim.evidence.iter().filter(|_| !claim.verdict.is_doubt()).map(quotation));
    blocks.push(list(claim.findings.iter().map(|it| finding(it, claim))));
    blocks.join("\n\n")
}

pub fn diff(old: &str, new: &str) -> String {
    let marked = |mark: char, text: &str| text.lines().map(|line| format!("{mark} {line}\n")).collect::<String>();
    marked('-', old) + &marked('+', new)
}

/// A quotation that is not plain prose goes in a fence, so that code keeps its lines and its symbols.
pub(super) fn quotation(Quotation { source: place, quote, .. }: &Quotation) -> String {
    if is_plain(quote) {
        format!("> {}\n>\n> — {}", inline(quote), source(place))
    } else {
        format!("{}:\n\n{}", source(place), fenced(quote, "text"))
    }
}

fn finding(finding: &Finding, claim: &Claim) -> String {
    let round = if finding.round > 1 { ", cross-examined" } else { "" };
    let reviewer = Style::Markdown.strong(&finding.reviewer);
    let mut line = format!("{reviewer}{round}: {}. {}", finding.verdict, inline(&finding.reason));
    if let Some(other) = finding.correction.as_ref().filter(|_| finding.correction != claim.correction) {
        let suggestion = if other.is_empty() { "deleting it".into() } else { Style::Markdown.verbatim(other) };
        line.push_str(&format!(" It suggests {suggestion}."));
    }
    if let (Some(quote), Some(false)) = (&finding.quote, finding.quote_located) {
        let effect = match finding {
            _ if finding.is_discarded() => "this ruling was thrown away",
            _ if finding.verifies_on_misquotation() => "this verdict does not count",
            _ => "it is not evidence",
        };
        let quote = inline(&text::cut(quote, 300));
        line.push_str(&format!(" Council could not find its quotation “{quote}”, so {effect}."));
    }
    if finding.settles == Some(false) {
        line.push_str(" Its quotation does not settle the claim.");
    }
    line.trim_end().into()
}
