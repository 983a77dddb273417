//! Formats names, numbers and digests.

use std::collections::HashSet;
use std::fmt::Display;

use itertools::Itertools;
use sha2::{Digest, Sha256};

use super::clean::one_line;

/// The name on [`one_line`], with `-2`, `-3` and so on where it is taken. The result is added to `taken`.
pub fn unique_name(wanted: &str, taken: &mut HashSet<String>) -> String {
    let wanted = one_line(wanted);
    let mut names = std::iter::once(wanted.clone()).chain((2..).map(|number| format!("{wanted}-{number}")));
    names.find(|name| taken.insert(name.clone())).unwrap_or_default()
}

/// `1 claim`, `1,200 claims`. For nouns whose plural adds an `s`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", thousands(number as u64), if number == 1 { "" } else { "s" })
}

/// `200,000`.
pub fn thousands(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}

/// A SHA-256 over several texts, in hexadecimal. Moving text from one to its neighbour changes the result.
pub fn digest<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    let mut hasher = Sha256::new();
    for text in texts {
        hasher.update((text.len() as u64).to_le_bytes());
        hasher.update(text);
    }
    hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The text on one line between backticks, for use inside a sentence.
pub fn code_span(text: &str) -> String {
    format!("`{}`", one_line(text).replace('`', "'"))
}

/// Such as "`a.rs`, `b.rs` and 3 more", with at most `most` of the items named.
pub fn code_list(items: &[impl AsRef<str>], most: usize) -> String {
    let mut named: Vec<String> = items.iter().take(most).map(|item| code_span(item.as_ref())).collect();
    named.extend((items.len() > most).then(|| format!("{} more", items.len() - most)));
    and_list(&named)
}

/// Such as "a, b and c".
pub fn and_list(items: &[impl Display]) -> String {
    match items.split_last() {
        Some((last, [])) => last.to_string(),
        Some((last, others)) => format!("{} and {last}", others.iter().format(", ")),
        None => String::new(),
    }
}
