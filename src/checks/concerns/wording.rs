//! The pieces from which every kind of concern is written.

use std::fmt::Display;

use itertools::Itertools;

use crate::claims::{Basis, Concern, ConcernKind, Quotation, Severity};
use crate::text;
use crate::work::{Work, WorkStep};

const QUOTED_LINES: usize = 12;
const QUOTED_LINE_CHARS: usize = 200;
/// More files than this are counted, and not named.
pub const NAMED_FILES: usize = 3;

/// A concern that rests on a check.
pub fn concern(kind: ConcernKind, severity: Severity, target: &str, text: String, remedy: &str) -> Concern {
    let (target, remedy) = (target.into(), remedy.into());
    Concern { kind, severity, basis: Basis::Check, text, remedy, target, ..Concern::default() }
}

pub fn serious_if(is_serious: bool) -> Severity {
    if is_serious { Severity::Serious } else { Severity::Minor }
}

impl Concern {
    /// Adds these lines as evidence. They are kept whole until the concern is [`masked`].
    pub(super) fn quoting(mut self, source: impl Into<String>, lines: impl IntoIterator<Item: Display>) -> Self {
        self.evidence.push(Quotation { source: source.into(), quote: lines.into_iter().join("\n") });
        self
    }
}

/// Masks the concern's secrets. Only then is its evidence shortened, since a cut could leave part of a secret.
pub fn masked(work: &Work, mut concern: Concern) -> Concern {
    for text in [&mut concern.text, &mut concern.remedy, &mut concern.target] {
        *text = work.masked(text);
    }
    for Quotation { source, quote, .. } in &mut concern.evidence {
        *source = work.masked(source);
        *quote = work.masked(quote).lines().take(QUOTED_LINES).map(|it| text::cut(it, QUOTED_LINE_CHARS)).join("\n");
    }
    concern.evidence.retain(|quotation| !quotation.quote.is_empty());
    concern
}

pub fn step_source(step: &WorkStep) -> String {
    format!("transcript step {}", step.number())
}
