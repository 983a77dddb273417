//! The passages of a briefing.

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
