//! The numbers, names and pieces of code in a text: the words that a claim must not leave out, swap or add.

use std::collections::HashSet;

use crate::text::{self, Span, Word, is_among, is_stop_word, words};

/// Capitalised at the start of a sentence, and still no names.
const OPENERS: &str = "add additionally after although another any because before both call check currently each \
    every finally first generally here however instead just like make many most much next no note now once one only \
    other otherwise our over overall pass please run second see set several since some still such sure therefore third \
    those though thus today try typically unfortunately unlike use using usually what where while why yes yet";
/// "Similarly" and "Interestingly", but not "Italy" or "July".
const ADVERB_ENDINGS: [&str; 9] = ["ally", "ingly", "arly", "ately", "ously", "tly", "ively", "edly", "ably"];
/// Keywords and built-ins, whose calls say nothing about an API.
const COMMON_CALLS: &str = "assert assert_eq async await catch console elif err fn for format func function if in int \
    len log main match not ok print printf println range require return some str switch unwrap vec while with";
/// Without "one", which is seldom a count.
const NUMBER_WORDS: &str = "two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty \
    hundred thousand million billion 二 三 四 五 六 七 八 九 百 千 万 亿";
const DEFINING_WORDS: &str = "class def fn func function";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TermKind {
    Number,
    Name,
    /// A capitalised first word, which may or may not be a name.
    FirstWord,
    Code,
}

#[derive(Debug, Clone, Copy)]
pub struct KeyTerm {
    pub span: Span,
    pub kind: TermKind,
}

/// Capitalised words in a row are one name.
pub fn in_prose(sentence: &str) -> Vec<KeyTerm> {
    let code = text::code_spans(sentence);
    let mut terms: Vec<KeyTerm> = Vec::new();
    for (index, word) in words(sentence).iter().enumerate() {
        if code.iter().any(|span| span.overlaps(word.span)) {
            continue;
        }
        let before = sentence[..word.span.start].trim_end_matches([' ', '*', '_', '"', '“']);
        let is_first = index == 0 || before.ends_with([':', '|']);
        let Some(kind) = kind_of(word, is_first) else { continue };
        match terms.last_mut() {
            Some(last) if kind == TermKind::Name && last.kind != TermKind::Number && last.span.end == before.len() => {
                *last = KeyTerm { span: Span { start: last.span.start, end: word.span.end }, kind };
            }
            _ => terms.push(KeyTerm { span: word.span, kind }),
        }
    }
    terms.extend(code.into_iter().map(|span| KeyTerm { span, kind: TermKind::Code }));
    terms
}

fn kind_of(word: &Word, is_first: bool) -> Option<TermKind> {
    if word.is_number() {
        return Some(TermKind::Number);
    }
    let is_adverb =
        is_first && word.lowercase.len() > 6 && ADVERB_ENDINGS.iter().any(|end| word.lowercase.ends_with(end));
    let is_ordinary =
        is_adverb || word.lowercase == "i" || is_stop_word(&word.lowercase) || is_among(&word.lowercase, OPENERS);
    (word.capitalised && !is_ordinary).then_some(if is_first { TermKind::FirstWord } else { TermKind::Name })
}

/// Other words that show a fact: a number that is spelled out, and the "empties" of "and it empties into the sea".
pub fn signs_of_facts(sentence: &str) -> Vec<Span> {
    let all = words(sentence);
    let mut signs = Vec::new();
    for (index, word) in all.iter().enumerate() {
        let is_before_subject = all.get(index + 1).is_some_and(|next| is_among(&next.lowercase, "it he she they"));
        if is_among(&word.lowercase, NUMBER_WORDS) {
            signs.push(word.span);
        } else if is_before_subject && is_among(&word.lowercase, "and but") {
            let said = all[index + 2..].iter().find(|it| !it.is_function_word() && !is_stop_word(&it.lowercase));
            signs.extend(said.map(|it| it.span));
        }
    }
    signs
}

/// What a code block calls, and the keyword arguments and flags that it passes, apart from its own definitions.
pub fn in_code(code: &str) -> Vec<KeyTerm> {
    let names: Vec<&str> = text::compounds(code, |gap| gap == "_").collect();
    let defined: HashSet<&str> =
        names.windows(2).filter(|it| is_among(it[0], DEFINING_WORDS)).map(|it| it[1]).collect();
    let mut terms = Vec::new();
    for name in names.iter().filter(|name| !defined.contains(*name) && !is_among(&name.to_lowercase(), COMMON_CALLS)) {
        let span = Span::locate(name, code);
        let (before, after) = (&code[..span.start], &code[span.end..]);
        let is_argument = after.starts_with('=') && !after.starts_with("==") && before.trim_end().ends_with(['(', ',']);
        if after.starts_with('(') || is_argument || before.ends_with(" --") {
            terms.push(KeyTerm { span, kind: TermKind::Code });
        }
    }
    terms
}

/// The words of a text, as key terms are looked up in it: "8,849" is "8849", and "Egypt" is "Egyptian".
#[derive(Debug)]
pub struct Vocabulary(HashSet<String>);

impl Vocabulary {
    pub fn of(text: &str) -> Self {
        Self(words(text).iter().map(stem).collect())
    }

    pub fn has_all(&self, term: &str) -> bool {
        words(term).iter().all(|word| self.0.contains(&stem(word)))
    }

    /// One word of a name is enough, as "Asimov" is for "Isaac Asimov".
    pub fn mentions(&self, term: &str, kind: TermKind) -> bool {
        match kind {
            TermKind::Name => words(term).iter().any(|word| self.0.contains(&stem(word))),
            TermKind::Number | TermKind::FirstWord | TermKind::Code => self.has_all(term),
        }
    }
}

fn stem(word: &Word) -> String {
    if word.is_number() {
        let digits = word.lowercase.trim_matches(char::is_alphabetic);
        return digits.replace(',', "");
    }
    text::head(word.lowercase.trim_end_matches('s'), 5).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(text: &str, terms: Vec<KeyTerm>) -> Vec<&str> {
        terms.iter().map(|term| term.span.of(text)).collect()
    }

    #[test]
    fn prose_has_names_numbers_and_code() {
        let text = "However, I think Isaac Asimov ran `Go 2` in 1,965 towns, Paris too.";
        assert_eq!(texts(text, in_prose(text)), ["Isaac Asimov", "1,965", "Paris", "Go 2"]);
        assert_eq!(["Similarly, it is.", "Italy, it is."].map(|text| in_prose(text).len()), [0, 1]);
    }

    #[test]
    fn code_has_calls_arguments_and_flags() {
        let code = "def own(a):\n  x = httpx.Client(proxies=a, http_2=True)\n  print(own(x == 1))\ngit push --force";
        assert_eq!(texts(code, in_code(code)), ["Client", "proxies", "http_2", "force"]);
    }
}
