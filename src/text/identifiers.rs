//! Identifiers, as programming languages write them.

use super::tokens::is_unspaced;

pub fn is_identifier_char(c: char) -> bool {
    c == '_' || (c.is_alphanumeric() && !is_unspaced(c))
}

/// The runs of letters, digits and underscores that do not start with a digit.
pub fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_identifier_char(c)).filter(|word| word.starts_with(|c: char| !c.is_numeric()))
}

/// The words of `max_retries`, `maxRetries` or `max-retries`, in lower case.
pub fn identifier_words(name: &str) -> Vec<String> {
    let characters: Vec<char> = name.chars().collect();
    let runs = characters.split(|c| !c.is_alphanumeric());
    let words = runs.flat_map(|run| run.chunk_by(|left, right| !(left.is_lowercase() && right.is_uppercase())));
    words.map(|word| word.iter().flat_map(|c| c.to_lowercase()).collect()).collect()
}

/// Whether the name has several words, so that it is no word of a natural language and few things share it.
pub fn is_compound(name: &str) -> bool {
    identifier_words(name).len() > 1
}

/// The offsets at which the name stands in the code, and is no part of a longer one.
pub fn find_name<'a>(code: &'a str, name: &'a str) -> impl Iterator<Item = usize> + 'a {
    let offsets = code.match_indices(name).map(|(offset, _)| offset);
    offsets.filter(|at| {
        !code[..*at].ends_with(is_identifier_char) && !code[at + name.len()..].starts_with(is_identifier_char)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_has_the_same_words() {
        for name in ["max_retries", "MAX_RETRIES", "maxRetries", "_MaxRetries", "--max-retries"] {
            assert_eq!(identifier_words(name), ["max", "retries"], "{name}");
        }
    }

    #[test]
    fn a_name_is_not_found_inside_another() {
        assert_eq!(find_name("load_all(x.load, reload)", "load").collect::<Vec<_>>(), [11]);
    }
}
