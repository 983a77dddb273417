//! Keeps the user's comments, which the editing libraries delete together with the entry beside them.

use std::sync::LazyLock;

use regex::{Match, Regex};
use similar::{Algorithm, DiffTag, TextDiff, capture_diff_slices};

/// Strings are matched too, so that a `//` or a `#` inside one is skipped.
static JSON_TOKEN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""(?:\\.|[^"\\])*"|//[^\r\n]*|/\*(?s:.*?)\*/"#).unwrap());
static TOML_TOKEN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?s:""".*?"""|'''.*?''')|"(?:\\.|[^"\\])*"|'[^']*'|#[^\r\n]*"#).unwrap());

pub fn find(text: &str, is_toml: bool) -> impl Iterator<Item = Match<'_>> {
    let tokens: &'static Regex = if is_toml { &TOML_TOKEN } else { &JSON_TOKEN };
    tokens.find_iter(text).filter(|token| token.as_str().starts_with(['/', '#']))
}

/// Returns `after`, with each comment that only `before` has on a line of its own, near where it was.
pub fn restore(before: &str, after: &str, is_toml: bool) -> String {
    let comments: Vec<Match<'_>> = find(before, is_toml).collect();
    let old: Vec<&str> = comments.iter().map(Match::as_str).collect();
    let new: Vec<&str> = find(after, is_toml).map(|comment| comment.as_str()).collect();
    let changes = capture_diff_slices(Algorithm::Myers, &old, &new);
    let lost = changes.iter().filter(|change| change.tag() != DiffTag::Equal).flat_map(|it| &comments[it.old_range()]);

    let line_changes = TextDiff::from_lines(before, after);
    let line_end = if before.contains("\r\n") { "\r\n" } else { "\n" };
    let mut lines: Vec<String> = after.split_inclusive('\n').map(String::from).collect();
    for comment in lost.rev() {
        let old_line = before[..comment.start()].matches('\n').count();
        let change = line_changes.ops().iter().find(|change| change.old_range().contains(&old_line));
        let place = change.map_or(lines.len(), |change| change.new_range().end.min(lines.len()));
        if let Some(previous) = lines[..place].last_mut().filter(|line| !line.ends_with('\n')) {
            previous.push_str(line_end);
        }
        lines.insert(place, format!("{}{line_end}", comment.as_str()));
    }
    lines.concat()
}
