//! The stop list. Every word is in lower case.

/// Whether the word is one of a list that is written with spaces.
pub fn is_among(word: &str, list: &str) -> bool {
    list.as_bytes().split(|byte| *byte == b' ').any(|entry| entry == word.as_bytes())
}

/// English words that say nothing of a subject. In other languages, ranking discounts a word for being common.
#[rustfmt::skip]
pub fn is_stop_word(word: &str) -> bool {
    is_function_word(word) || matches!(
        word,
        "about" | "all" | "also" | "as" | "but" | "can" | "do" | "does" | "from" | "he" | "her" | "his" | "if" | "into"
            | "not" | "or" | "she" | "so" | "than" | "their" | "then" | "there" | "these" | "they" | "this" | "we"
            | "when" | "who" | "will" | "you" | "your"
    )
}

/// The stop words that a paraphrase may add or drop. The others, such as "all" and "not", can change a claim.
#[rustfmt::skip]
pub fn is_function_word(word: &str) -> bool {
    matches!(
        word,
        "a" | "an" | "and" | "are" | "at" | "be" | "been" | "by" | "for" | "had" | "has" | "have" | "in" | "is" | "it"
            | "its" | "of" | "on" | "that" | "the" | "to" | "was" | "were" | "which" | "with"
    )
}
