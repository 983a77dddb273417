//! The passages of a briefing.

use crate::claims::{Origin, Passage};

/// The source of words that the assistant wrote itself. They explain the work, and prove nothing about it.
pub const OWN_WORDS: &str = "plan";

pub fn passage(source: &str, heading: &str, text: String) -> Passage {
    Passage { heading: heading.into(), ..Passage::new(source, text, Origin::Given) }
}
