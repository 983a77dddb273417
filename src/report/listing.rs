//! A list of saved reviews.

use super::Style;
use crate::claims::Verdict;
use crate::text::{self, SearchText};

/// A line for a saved review, and one for each excerpt that a search matched. A review that has only Markdown has no `label`.
pub fn listed(
    id: &str,
    label: Option<&(String, Verdict)>,
    title: &str,
    matches: &[SearchText],
    style: Style,
) -> String {
    let label = label.map_or("Markdown only".into(), |(words, colour)| style.coloured(words, *colour));
    let line = format!("{}  {label}  {}", style.source(id), style.inline(&text::cut(title, 100)));
    let bullet = if style == Style::Markdown { "- " } else { "" };
    let mut lines = vec![format!("{bullet}{}", line.trim_end())];
    lines.extend(matches.iter().map(|it| format!("  {bullet}{}: {}", it.place, style.inline(&it.text))));
    lines.join("\n")
}
