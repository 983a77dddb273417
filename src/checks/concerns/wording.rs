//! The pieces from which every kind of concern is written.

use crate::claims::{Basis, Concern, ConcernKind, Quotation, Severity};
use crate::draft::mask_secrets;
use crate::text;
use crate::work::WorkStep;

const QUOTED_LINES: usize = 12;
const QUOTED_LINE_CHARS: usize = 200;
const COMMAND_CHARS: usize = 100;
/// More files than this are counted, and not named.
pub const NAMED_FILES: usize = 3;

/// A concern that rests on a check. The caller adds its remedy and its evidence.
pub fn concern(kind: ConcernKind, severity: Severity, target: &str, text: String) -> Concern {
    Concern { kind, severity, text, basis: Basis::Check, target: mask_secrets(target).into(), ..Concern::default() }
}

pub fn serious_if(is_serious: bool) -> Severity {
    if is_serious { Severity::Serious } else { Severity::Minor }
}

/// The first of these lines as evidence. Secrets are masked before the cut, which could leave a part of one.
pub fn quotation<'a>(source: String, lines: impl IntoIterator<Item = &'a str>) -> Quotation {
    let shown = |line: &str| text::cut(&mask_secrets(&text::clean(line)), QUOTED_LINE_CHARS).into_owned();
    Quotation { source, quote: lines.into_iter().take(QUOTED_LINES).map(shown).collect::<Vec<_>>().join("\n") }
}

/// What the step printed, or nothing if that may not be sent.
pub fn output_of(step: &WorkStep) -> &str {
    step.listed().output.as_deref().unwrap_or_default()
}

pub fn step_source(step: &WorkStep) -> String {
    format!("transcript step {}", step.number())
}

/// A command, masked and cut to a length that fits in a sentence.
pub fn short_command(command: &str) -> String {
    text::cut(&text::one_line(&mask_secrets(command)), COMMAND_CHARS).into_owned()
}

pub fn command_span(command: &str) -> String {
    text::code_span(&short_command(command))
}

/// The lines of a diff that start with this mark, without it.
pub fn marked_lines(diff: &str, mark: char) -> impl Iterator<Item = &str> + Clone {
    diff.lines().filter_map(move |line| line.strip_prefix(mark))
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
