//! The passages of a briefing.

use std::borrow::Borrow;

use crate::claims::{Origin, Passage};
use crate::work::Work;

/// The source of words that the assistant wrote itself. They explain the work, and prove nothing about it.
pub const OWN_WORDS: &str = "plan";

pub fn passage(source: &str, heading: &str, text: String) -> Passage {
    Passage { heading: heading.into(), ..Passage::new(source, text, Origin::Given) }
}

/// The text with its paths written from the project's root, as a reviewer must ask for them.
pub fn with_short_paths(work: &Work, text: &str) -> String {
    let root = work.project().and_then(|project| project.root());
    root.map_or_else(|| text.into(), |root| text.replace(&format!("{}/", root.display()), ""))
}

/// Such as "a.rs, b.rs and 3 more", with at most `limit` of the files named.
pub fn some_of(files: &[impl Borrow<str>], limit: usize) -> String {
    match files.split_at_checked(limit).filter(|(_, rest)| !rest.is_empty()) {
        Some((first, rest)) => format!("{} and {} more", first.join(", "), rest.len()),
        None => files.join(", "),
    }
}
