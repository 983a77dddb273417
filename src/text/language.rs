//! The language that a draft is written in.

use whichlang::Lang;

use super::clean::head;
use super::word_lists::is_stop_word;

const SAMPLE_CHARS: usize = 4000;
const ALSO_FOREIGN: [&str; 12] = ["a", "also", "an", "as", "do", "he", "in", "is", "on", "so", "to", "was"];

/// Languages that the detector lacks, by letters that their neighbours do not use.
const BY_LETTERS: [(&str, &str); 8] = [
    ("el", "αεηιοτς"),
    ("he", "אהויםלת"),
    ("th", "กนรอาเ"),
    ("uk", "іїєґ"),
    ("fa", "پچژگکی"),
    ("pl", "łżęąśź"),
    ("cs", "řěů"),
    ("hu", "őű"),
];

/// The ISO 639-1 code of the draft's prose. Too little to tell is English.
pub fn language_of(draft: &str) -> &'static str {
    // Between backticks is code, fenced or not.
    let prose = draft.replace("```", "`").split('`').step_by(2).collect::<Vec<_>>().join(" ").to_lowercase();
    let words: Vec<&str> = head(&prose, SAMPLE_CHARS)
        .split_whitespace()
        .filter(|word| word.contains(char::is_alphabetic) && !word.contains("://"))
        .collect();
    let prose = words.join(" ");
    // The detector is led astray by foreign names in a short sentence.
    let english = words.iter().filter(|word| is_stop_word(word) && !ALSO_FOREIGN.contains(word));
    if (prose.is_ascii() && words.len() < 5) || english.count() * 8 >= words.len().max(1) {
        return "en";
    }
    let is_frequent =
        |letters: &str| prose.chars().filter(|c| letters.contains(*c)).count() * 60 > prose.chars().count();
    let by_letters = BY_LETTERS.iter().find(|(_, letters)| is_frequent(letters));
    by_letters.map_or_else(|| code(whichlang::detect_language(&prose)), |(code, _)| code)
}

fn code(language: Lang) -> &'static str {
    match language {
        Lang::Cmn => "zh",
        Lang::Jpn => "ja",
        Lang::Por => "pt",
        Lang::Spa => "es",
        Lang::Swe => "sv",
        Lang::Tur => "tr",
        other => &other.three_letter_code()[..2],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drafts_are_told_apart() {
        for (expected, draft) in [
            ("en", "Dune: 1965."),
            ("en", "Les Misérables was written by Victor Hugo."),
            ("en", "Rio de Janeiro is the capital of Brazil."),
            ("de", "Die Zugspitze ist der höchste Berg in Deutschland.\n```\nif the file is in the way then\n```"),
            ("fr", "La Loire est le plus long fleuve de France."),
            ("es", "El Ebro es el río más caudaloso de España."),
            ("ja", "富士山は日本で一番高い山です。"),
            ("zh", "长江是中国最长的河流。"),
            ("ru", "Волга впадает в Каспийское море."),
            ("uk", "Київ є столицею України."),
            ("pl", "Wisła jest najdłuższą rzeką w Polsce."),
        ] {
            assert_eq!(language_of(draft), expected, "{draft}");
        }
    }
}
