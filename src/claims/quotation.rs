//! Looks a model's quotation up in the text that was really retrieved.

use itertools::Itertools;
use pulldown_cmark::Event;

use super::{Origin, Passage, Quotation};
use crate::draft::cues::{BARE_CONTRACTIONS, is_negation};
use crate::text::{self, Span, joins, occurrences, words};

/// A shorter quotation is in nearly every source, and proves nothing.
const MIN_WORDS: usize = 2;

/// A line that is quoted whole may have a single word, if it is at least this long.
const MIN_LINE_CHARS: usize = 4;

/// Passages, made ready for many look-ups.
pub struct QuotationIndex<'a>(Vec<(&'a Passage, Vec<Flattened>)>);

/// Where a quotation stands.
#[derive(Clone, Copy)]
pub(super) struct QuotePlace<'a> {
    pub passage: &'a Passage,
    pub span: Span,
}

impl QuotePlace<'_> {
    pub fn quotation(self) -> Quotation {
        let mut quote = self.span.of(&self.passage.text).to_owned();
        // Quotation marks are ignored in the search, so a string at the end has lost the one that closes it.
        let next = self.passage.text[self.span.end..].chars().next();
        let closes_string = |mark: &char| "\"'`".contains(*mark) && quote.matches(*mark).count() % 2 == 1;
        quote.extend(next.filter(closes_string));
        Quotation { source: self.passage.cite(self.span.start), quote }
    }

    /// The whole lines that it is on.
    pub fn lines(self) -> Span {
        self.span.whole_lines(&self.passage.text)
    }

    fn is_whole_line(self) -> bool {
        let line = self.lines().of(&self.passage.text);
        self.passage.has_lines() && words(without_margin(line)).len() == words(self.span.of(&self.passage.text)).len()
    }
}

impl<'a> QuotationIndex<'a> {
    pub fn new(passages: impl IntoIterator<Item = &'a Passage>) -> Self {
        let distinct = passages.into_iter().unique_by(|it| (&it.source, it.line, &it.text));
        // Words that are also in the code are cited from there, and not from what the assistant said about it.
        let plans_last = distinct.sorted_by_key(|passage| passage.is_from(&["plan"]));
        Self(plans_last.map(|passage| (passage, Flattened::forms_of(passage))).collect())
    }

    pub(super) fn passages(&self) -> impl Iterator<Item = &'a Passage> {
        self.0.iter().map(|(passage, _)| *passage)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether one of the project's files has a name of several words, such as `RETRY_LIMIT`, that is in the text.
    /// A name of one word counts if the text writes it as code and the project defines it.
    pub fn project_has_a_name_in(&self, text: &str) -> bool {
        let in_project = || self.0.iter().filter(|(it, _)| it.origin == Origin::Project && it.line.is_some());
        text::identifiers(text).any(|name| {
            if text::is_compound(name) {
                return in_project().any(|(passage, _)| text::find_name(&passage.text, name).next().is_some());
            }
            let is_code = text.contains(&format!("{name}`")) || text.contains(&format!("{name}("));
            // In `stripe.refund()`, the name is that of another owner.
            let has_owner = text.contains(&format!(".{name}"));
            is_code && !has_owner && in_project().any(|(passage, _)| defines(&passage.text, name))
        })
    }

    /// The source's own words for this quotation. Case, spacing and marks may differ; no word or number may.
    pub fn locate(&self, quote: &str) -> Option<Quotation> {
        self.find(quote, |_| true).map(QuotePlace::quotation)
    }

    /// The first place that has the quotation and that is `wanted`.
    pub(super) fn find(&self, quote: &str, is_wanted: impl Fn(QuotePlace<'a>) -> bool) -> Option<QuotePlace<'a>> {
        let flat = Flattened::new(quote).text;
        let quote = flat.trim_matches(['.', '…', ',', ';', ' ']);
        let word_count = words(quote).len();
        let is_short = word_count < MIN_WORDS;
        if word_count == 0 || (is_short && quote.len() < MIN_LINE_CHARS) {
            return None;
        }
        let mut forms = self.0.iter().flat_map(|(passage, forms)| forms.iter().map(move |flat| (*passage, flat)));
        forms.find_map(|(passage, flat)| {
            let found = occurrences(&flat.text, quote).filter(|found| !follows_negation(&flat.text[..found.start]));
            let in_source = |it: Span| Span { start: flat.origins[it.start].start, end: flat.origins[it.end - 1].end };
            let mut places = found.map(|it| QuotePlace { passage, span: in_source(it) });
            places.find(|place| (!is_short || place.is_whole_line()) && is_wanted(*place))
        })
    }
}

fn defines(code: &str, name: &str) -> bool {
    const KEYWORDS: &str = "def fn func fun function class struct enum trait interface type const static";
    text::find_name(code, name)
        .any(|at| code[..at].split_whitespace().next_back().is_some_and(|word| text::is_among(word, KEYWORDS)))
}

/// The line without what tools print before it: a line number, with or without a path, and a diff's `+` or `-`.
pub(super) fn without_margin(line: &str) -> &str {
    let line = line.trim_start();
    let after_path = line.split_once(':').filter(|(path, _)| path.contains('.') && !path.contains(' ')).map(|it| it.1);
    let line = after_line_number(line).or_else(|| after_line_number(after_path?)).unwrap_or(line);
    let code = line.strip_prefix(['+', '-']).filter(|code| !code.starts_with(|c: char| c.is_ascii_digit()));
    code.unwrap_or(line)
}

fn after_line_number(line: &str) -> Option<&str> {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    rest.trim_start_matches(' ').strip_prefix(['→', '\t', ':', '|', '│']).filter(|_| rest.len() < line.len())
}

/// Whether the quotation says anything about the claim. One in another script cannot be compared, so its length decides.
pub fn bears_on(quotation: &str, claim: &str) -> bool {
    let (theirs, ours) = (text::terms(quotation), text::terms(claim));
    let is_latin = |text: &str| text.chars().filter(|c| c.is_alphabetic()).all(|c| c < '\u{250}');
    let is_in_another_script = is_latin(quotation) != is_latin(claim) && theirs.len() > MIN_WORDS;
    theirs.len() >= MIN_WORDS && (is_in_another_script || text::shared_terms(&theirs, &ours) > 0)
}

/// Starting a quotation just after "not" would turn the source's meaning round.
fn follows_negation(before: &str) -> bool {
    let before = before.trim_end_matches([' ', '_']);
    let last = words(before).pop().filter(|word| word.span.end == before.len());
    before.ends_with("non-")
        || last.is_some_and(|word| is_negation(&word) || text::is_among(&word.lowercase, BARE_CONTRACTIONS))
}

/// A text without the case, spacing and marks in which a quotation may differ, and the source of each of its bytes.
struct Flattened {
    text: String,
    origins: Vec<Span>,
}

impl Flattened {
    fn new(source: &str) -> Self {
        Self::of(source.char_indices())
    }

    fn forms_of(passage: &Passage) -> Vec<Self> {
        let mut forms = vec![Self::new(&passage.text), Self::as_rendered(&passage.text)];
        forms.extend(passage.records_work().then(|| Self::as_code(&passage.text)));
        forms
    }

    /// Models quote the code in a diff or in a tool's output, without its margin, and with `\n` read as a line break.
    fn as_code(source: &str) -> Self {
        let mut characters = Vec::with_capacity(source.len());
        for line in source.split_inclusive('\n').flat_map(|line| line.split("\\n")) {
            let code = Span::locate(without_margin(line), source);
            characters.push((code.start, '\n'));
            let own = code.of(source).char_indices().map(|(at, c)| (code.start + at, c));
            characters.extend(own.filter(|(at, _)| !source[*at..].starts_with("\\\"")));
        }
        Self::of(characters.into_iter())
    }

    /// Models often quote Markdown as a reader sees it: a link is its label, and a table has no bars.
    fn as_rendered(source: &str) -> Self {
        let mut is_shown = vec![false; source.len()];
        for (event, part) in text::markdown::parse_fragment(source) {
            if matches!(event, Event::Text(_) | Event::Code(_) | Event::Html(_) | Event::InlineHtml(_)) {
                is_shown[part].fill(true);
            }
        }
        Self::of(source.char_indices().filter(|(at, c)| is_shown[*at] || c.is_whitespace()))
    }

    fn of(characters: impl Iterator<Item = (usize, char)>) -> Self {
        let mut flat = Self { text: String::new(), origins: Vec::new() };
        let (mut after_gap, mut at_line_start) = (false, true);
        for (start, c) in characters {
            // A sentence that wraps in a comment or a block quote has that mark in the middle.
            if c.is_whitespace() || (at_line_start && "/#>!".contains(c)) {
                after_gap = true;
                at_line_start |= c == '\n';
            } else if !"\"'`“”‘’«»„*".contains(c) {
                let origin = Span { start, end: start + c.len_utf8() };
                // Without the space, "status 0." and the "95." of the next line would read as one number.
                let needs_space = |last: char| joins(last, c) || (last == '.' && c.is_ascii_digit());
                if after_gap && flat.text.chars().next_back().is_some_and(needs_space) {
                    flat.push(' ', origin);
                }
                let c = if "‐‑–—−".contains(c) { '-' } else { c };
                c.to_lowercase().for_each(|c| flat.push(c, origin));
                (after_gap, at_line_start) = (false, false);
            }
        }
        flat
    }

    fn push(&mut self, c: char, origin: Span) {
        self.text.push(c);
        self.origins.resize(self.text.len(), origin);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::claims::Origin;

    #[test]
    fn spacing_and_marks_may_differ_and_meaning_may_not() {
        let text = "Limits\nThe “free” plan allows\n/// 1,000 calls.\nIt is not supported on Windows.";
        let passage = Passage { line: Some(10), ..Passage::new("docs/limits.md", text, Origin::Given) };
        let quotable = QuotationIndex::new([&passage]);
        let found = quotable.locate("the \"free\"  plan allows 1,000 calls.").unwrap();
        assert_eq!(found.source, "docs/limits.md:11");
        assert_eq!(found.quote, "The “free” plan allows\n/// 1,000 calls");
        for quote in [
            "plan allows 2,000 calls",
            "plan allows 1",
            "It is supported on Windows",
            "supported on Windows",
            "not supported on Linux",
            "plan",
            "",
        ] {
            assert_eq!(quotable.locate(quote), None, "{quote}");
        }
    }

    #[test]
    fn a_line_that_ends_in_a_number_may_stand_before_a_numbered_line() {
        let passage = Passage::new("transcript", "94. Ran `make`: exit status 0.\n95. Ran `ls`.", Origin::Given);
        assert!(QuotationIndex::new([&passage]).locate("94. Ran `make`: exit status 0.").is_some());
    }

    #[test]
    fn markdown_may_be_quoted_as_it_is_written_or_as_it_reads() {
        let text = "It uses [Wyrand](https://a.example/wy), which is _not_ safe for [`Key`] or [tokens][t].\n\n\
                    | Plan | Calls |\n|---|---|\n| Free | 10 |\n\nIt returns v[1] at once.";
        let passage = Passage { line: Some(1), ..Passage::new("README.md", text, Origin::Given) };
        let quotable = QuotationIndex::new([&passage]);
        let found = |quote| quotable.locate(quote).map(|found| (found.source, found.quote));
        for quote in
            ["It uses Wyrand, which is not safe", "It uses [Wyrand](https://a.example/wy), which is _not_ safe"]
        {
            let own_words = "It uses [Wyrand](https://a.example/wy), which is _not_ safe";
            assert_eq!(found(quote), Some(("README.md:1".into(), own_words.into())));
        }
        assert!(found("not safe for Key or tokens").is_some());
        assert_eq!(found("Free 10"), Some(("README.md:5".into(), "Free | 10".into())));
        for quote in ["uses [Wyrand](https://b.example/wy)", "which is safe", "safe for Key", "It returns v1"] {
            assert_eq!(found(quote), None, "{quote}");
        }
    }

    #[test]
    fn no_quotation_starts_just_after_a_negation() {
        let cases = [
            ("It isn't safe to share.", "safe to share"),
            ("It is _not_ safe to share.", "safe to share"),
            ("It uses non-blocking sockets.", "blocking sockets"),
            ("Es ist nicht sehr sicher.", "sehr sicher"),
            ("它不支持视窗", "支持视窗"),
        ];
        for (text, quote) in cases {
            let passage = Passage::new("a.md", text, Origin::Given);
            let quotable = QuotationIndex::new([&passage]);
            assert!(quotable.locate(text).is_some() && quotable.locate(quote).is_none(), "{text}");
        }
    }
}
