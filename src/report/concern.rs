//! One concern, as an item of the short report and as a section of the review file.

use itertools::Itertools;

use super::escape::inline;
use super::{Style, claim};
use crate::claims::{Basis, Concern, Verdict};
use crate::text::{self, cut};

impl Concern {
    /// What it rests on, in words.
    pub(crate) fn grounds(&self) -> &'static str {
        match self.basis {
            Basis::Check | Basis::Evidence => self.basis.in_words(),
            Basis::Memory => "a reviewer's view, with no proof that Council could find",
        }
    }

    /// Such as `Serious, failed run`.
    pub(crate) fn label(&self) -> String {
        format!("{}, {}", if self.is_serious() { "Serious" } else { "Minor" }, self.kind.in_words())
    }
}

/// The concern as an item of a list, with its proof and what to do.
pub fn concern_item(concern: &Concern, style: Style) -> String {
    let colour = if concern.is_serious() { Verdict::Disputed } else { Verdict::NeedsManualCheck };
    let label = style.coloured(&concern.label(), colour);
    let mut lines = vec![format!("- {label}: {} ({})", style.inline(&cut(&concern.text, 600)), concern.grounds())];
    for quotation in concern.evidence.iter().take(3) {
        let quote = cut(&quotation.quote, 500);
        let words = style.verbatim(&quote.lines().map(text::one_line).filter(|line| !line.is_empty()).join(" / "));
        lines.push(format!("{} shows: {words}", style.source(&cut(&quotation.source, 300))));
    }
    lines.extend((!concern.remedy.is_empty()).then(|| style.inline(&cut(&concern.remedy, 400))));
    lines.join("\n  - ")
}

pub(super) fn concern_section(concern: &Concern) -> String {
    let emoji = if concern.is_serious() { "❌" } else { "⚠️" };
    let mut blocks =
        vec![format!("### {emoji} {}", concern.label()), format!("{} ({})", inline(&concern.text), concern.grounds())];
    blocks.extend(concern.evidence.iter().map(claim::quotation));
    blocks.extend((!concern.remedy.is_empty()).then(|| format!("**What to do:** {}", inline(&concern.remedy))));
    blocks.join("\n\n")
}
