//! The pieces from which every kind of concern is written.

use itertools::Itertools;

use crate::claims::{Basis, Concern, ConcernKind, Quotation, Severity};

use crate::text;
use crate::work::{Work, WorkStep};

const QUOTED_LINES: usize = 12;
const QUOTED_LINE_CHARS: usize = 200;
/// More files than this are counted, and not named.
pub const NAMED_FILES: usize = 3;

/// A concern that rests on a check. The caller adds its remedy and its evidence.
pub fn concern(kind: ConcernKind, severity: Severity, target: &str, text: String) -> Concern {
    Concern { kind, severity, text, basis: Basis::Check, target: target.into(), ..Concern::default() }
}

pub fn serious_if(is_serious: bool) -> Severity {
    if is_serious { Severity::Serious } else { Severity::Minor }
}

/// These lines as evidence. They are kept whole until the concern is [`masked`].
pub fn quotation<'a>(source: String, lines: impl IntoIterator<Item = &'a str>) -> Quotation {
    Quotation { source, quote: lines.into_iter().join("\n") }
}

/// Masks the concern's secrets. Only then is its evidence shortened, since a cut could leave part of a secret.
pub fn masked(work: &Work, mut concern: Concern) -> Concern {
    for text in [&mut concern.text, &mut concern.remedy, &mut concern.target] {
        *text = work.masked(text);
    }
    for Quotation { quote, .. } in &mut concern.evidence {
        *quote = work.masked(quote).lines().take(QUOTED_LINES).map(|it| text::cut(it, QUOTED_LINE_CHARS)).join("\n");
    }
    concern.evidence.retain(|quotation| !quotation.quote.is_empty());
    concern
}

pub fn step_source(step: &WorkStep) -> String {
    format!("transcript step {}", step.number())
}

/// The lines of a diff that start with this mark, without it.
pub fn marked_lines(diff: &str, mark: char) -> impl Iterator<Item = &str> + Clone {
    diff.lines().filter_map(move |line| line.strip_prefix(mark))
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
