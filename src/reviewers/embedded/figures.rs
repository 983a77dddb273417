//! Compares numbers and versions in code, because the model reads 512 and 521 as much the same.

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Match, Regex};

use crate::draft::cues;
use crate::text::whole_words;

const NUMBER_WORDS: [&str; 13] =
    ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];

static FIGURE: LazyLock<Regex> = LazyLock::new(|| {
    let digits = r"[0-9]{1,3}(?:,[0-9]{3})+\b(?:\.[0-9]+)?|[0-9]+(?:\.[0-9]+)*";
    Regex::new(&format!(r"{digits}|(?i-u:\b(?:{})\b)", NUMBER_WORDS.join("|"))).expect("the pattern is valid")
});

static RANGE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[0-9] ?(?:to|through|until|[-–]|\.\.=?) ?v?[0-9]").expect("the pattern is valid"));

struct Figure<'a> {
    written: &'a str,
    range: Range<usize>,
    /// This is the same for `1,000` and `1000`, `1.80.0` and `1.80`, `two` and `2`.
    value: String,
    /// Whether it is part of a name such as `u32` or `sha256`, and so is no quantity.
    is_in_name: bool,
}

fn figures<'a>(text: &'a str) -> Vec<Figure<'a>> {
    let value = |written: &str| match NUMBER_WORDS.iter().position(|word| word.eq_ignore_ascii_case(written)) {
        Some(number) => number.to_string(),
        None => written.replace(',', "").trim_end_matches(".0").into(),
    };
    let figure = |found: Match<'a>| {
        let before = text[..found.start()].rsplit(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
        let is_in_name = !["", "v", "V"].contains(&before);
        Figure { written: found.as_str(), range: found.range(), value: value(found.as_str()), is_in_name }
    };
    FIGURE.find_iter(text).map(figure).collect()
}

/// The figures of `text` that `other` lacks. "One" and "zero" are more often words than figures, and are ignored.
fn missing_from<'a>(text: &'a str, other: &str) -> Vec<Figure<'a>> {
    let others = figures(other);
    let is_idiom = |figure: &Figure| NUMBER_WORDS[..2].iter().any(|word| word.eq_ignore_ascii_case(figure.written));
    let is_absent = |figure: &Figure| !others.iter().any(|other| other.value == figure.value);
    figures(text).into_iter().filter(|figure| !is_idiom(figure) && is_absent(figure)).collect()
}

pub fn has_any(text: &str) -> bool {
    !missing_from(text, "").is_empty()
}

/// The first figure of the claim that the evidence lacks.
pub fn unsupported<'a>(claim: &'a str, evidence: &str) -> Option<&'a str> {
    missing_from(claim, evidence).first().map(|figure| figure.written)
}

/// A claim's figure, and the one that the evidence has in its place.
#[derive(Debug, Clone, PartialEq)]
pub struct FigureSwap {
    pub claimed: String,
    pub found: String,
    value: String,
}

impl FigureSwap {
    /// Finds one only if the evidence lacks just one figure of the claim, and it is clear which figure replaces it.
    pub fn between(claim: &str, evidence: &str) -> Option<Self> {
        let [claimed] = &missing_from(claim, evidence)[..] else { return None };
        let mut candidates = missing_from(evidence, claim);
        candidates.retain(|candidate| candidate.is_in_name == claimed.is_in_name);
        if candidates.len() > 1 {
            let (before, after) = neighbours(claim, claimed);
            candidates.retain(|candidate| {
                let beside = neighbours(evidence, candidate);
                (before.is_some() && beside.0 == before) || (after.is_some() && beside.1 == after)
            });
        }
        let [found] = &candidates[..] else { return None };
        Some(Self { claimed: claimed.written.into(), found: found.written.into(), value: claimed.value.clone() })
    }

    /// Whether the evidence sets a lowest version or a range, and the claim only picks a version above its start.
    pub fn stays_within(&self, claim: &str, evidence: &str) -> bool {
        let parts =
            |figure: &str| figure.split('.').map(|part| part.replace(',', "").parse::<u64>().ok()).collect::<Vec<_>>();
        let is_open = has(evidence, cues::OPEN_ENDED)
            || evidence.contains(&format!("{}+", self.found))
            || RANGE.is_match(evidence);
        is_open && !sets_minimum(claim) && !RANGE.is_match(claim) && parts(&self.claimed) > parts(&self.found)
    }

    /// The text with the evidence's figure, if the claimed one occurs in it just once.
    pub fn apply(&self, text: &str) -> Option<String> {
        let places: Vec<_> = figures(text).into_iter().filter(|figure| figure.value == self.value).collect();
        let [place] = &places[..] else { return None };
        Some(format!("{}{}{}", &text[..place.range.start], self.found, &text[place.range.end..]))
    }
}

fn neighbours(text: &str, figure: &Figure) -> (Option<String>, Option<String>) {
    let (before, after) = (&text[..figure.range.start], &text[figure.range.end..]);
    (whole_words(before).last().map(str::to_lowercase), whole_words(after).next().map(str::to_lowercase))
}

/// Whether two different figures could both be right: "over 100" and "120", "3.9" and "3.8 to 3.12".
/// Where both texts set a lowest version, they cannot.
pub fn may_agree(claim: &str, evidence: &str) -> bool {
    let is_hedged = |text: &str| {
        has(text, cues::FIGURE_BOUNDS) || RANGE.is_match(text) || text.contains(['+', '~', '<', '>', '≤', '≥'])
    };
    (is_hedged(claim) || is_hedged(evidence)) && !(sets_minimum(claim) && sets_minimum(evidence))
}

fn sets_minimum(text: &str) -> bool {
    has(text, cues::OPEN_ENDED) || has(text, cues::REQUIRING)
}

fn has(text: &str, list: &str) -> bool {
    whole_words(text).any(|word| list.split(' ').any(|listed| word.eq_ignore_ascii_case(listed)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_figure_is_the_same_however_it_is_written() {
        for (claim, evidence, expected) in [
            ("It holds 1,000 rows", "The limit is 1000.", None),
            ("It needs Rust 1.80", "Requires v1.80.0", None),
            ("It has Two modes and one flag", "There are 2 modes", None),
            ("It holds 521 rows", "It holds 512 rows", Some("521")),
            ("It needs Python 3.10", "It needs Python 3.1", Some("3.10")),
            ("It waits 30 s", "It waits 300 s", Some("30")),
        ] {
            assert_eq!(unsupported(claim, evidence), expected, "{claim}");
        }
    }

    #[test]
    fn a_figure_is_replaced_only_where_the_replacement_is_clear() {
        for (claim, evidence, expected) in [
            ("Größe: **521** rows", "It holds 512 rows", Some("Größe: **512** rows")),
            ("It makes 5 attempts", "After 30 seconds or 3 attempts it stops", Some("It makes 3 attempts")),
            ("The limit is 5", "Choose 3, 4, or 6 here", None),
            ("It holds 5 rows of 7", "It holds 6 rows of 8", None),
        ] {
            assert_eq!(FigureSwap::between(claim, evidence).and_then(|swap| swap.apply(claim)).as_deref(), expected);
        }
    }
}
