//! The real name that is most like a missing one.

use crate::text::{head, identifier_words, terms};

const MIN_SIMILARITY: f64 = 0.45;
const CLOSE_SIMILARITY: f64 = 0.75;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameMatch {
    Distant,
    /// The missing name looks like a misspelt or misremembered form of the real one.
    Close,
    /// The same words in another case, or behind the prefix of an environment variable.
    Respelled,
}

pub struct Nearest<'a> {
    pub name: &'a str,
    pub name_match: NameMatch,
    /// Another name is just as near, as `float16` and `float64` are to `float_`.
    pub is_tied: bool,
}

pub fn nearest<'a>(missing: &str, real_names: impl Iterator<Item = &'a String>) -> Option<Nearest<'a>> {
    let words = identifier_words(missing);
    let mut scored: Vec<_> = real_names.map(|name| (compare(missing, &words, name), name)).collect();
    scored.sort_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let (score @ (name_match, similarity), name) = scored.pop()?;
    let is_tied = scored.iter().any(|(other_score, other)| *other_score == score && *other != name);
    (name_match > NameMatch::Distant || similarity >= MIN_SIMILARITY).then_some(Nearest { name, name_match, is_tied })
}

fn compare(missing: &str, missing_words: &[String], real: &str) -> (NameMatch, f64) {
    let real_words = identifier_words(real);
    let (wanted, found) = (missing_words.concat(), real_words.concat());
    let similarity =
        strsim::normalized_damerau_levenshtein(&wanted, &found).max(strsim::sorensen_dice(&wanted, &found));
    let is_upper_case = |name: &str| !name.contains(char::is_lowercase);
    let is_prefixed = is_upper_case(missing) && !is_upper_case(real) && missing_words.ends_with(&real_words);
    let stems = shared_stems(missing, real);
    let name_match = if missing_words == real_words || is_prefixed {
        NameMatch::Respelled
    } else if similarity >= CLOSE_SIMILARITY || (similarity >= MIN_SIMILARITY && stems >= 2) {
        NameMatch::Close
    } else {
        NameMatch::Distant
    };
    // An abbreviation, such as `distr`, has no stem in common with the whole word.
    let is_related = stems > 0 || head(&wanted, 4) == head(&found, 4);
    (name_match, if name_match == NameMatch::Distant && !is_related { 0.0 } else { similarity })
}

fn shared_stems(a: &str, b: &str) -> usize {
    let others = terms(b);
    terms(a).iter().filter(|term| others.contains(term)).count()
}
