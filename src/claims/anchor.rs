//! Ties a reviewer's quotes to the words of the draft that they match.

use std::cmp::Reverse;
use std::collections::HashSet;

use itertools::Itertools;

use super::align::AnchoredVerdict;
use super::fidelity;
use super::matcher::{QuoteMatcher, is_nearly_among};
use super::{ClaimVerdict, Scope, Verdict};
use crate::draft::key_terms::Vocabulary;
use crate::draft::{Draft, MASK, Sentence};
use crate::text::{self, EMPHASIS, Span, Word, words};

/// How many of the places that a quote matches are weighed against its claim.
const MAX_PLACES: usize = 20;

/// One reviewer's verdicts on some of the draft's sentences.
#[derive(Debug, Default)]
pub struct Anchored {
    pub verdicts: Vec<AnchoredVerdict>,
    /// The verdicts that could not be placed in the draft.
    pub dropped: Vec<ClaimVerdict>,
    /// The numbers of the sentences whose claim is about a masked secret, which nobody can judge.
    pub masked: Vec<usize>,
}

/// Places each verdict in one of the `sentences`. Once `is_late`, quotes must match word for word, which is quick.
pub fn anchor(
    draft: &Draft,
    sentences: &[Sentence],
    reviewer: &str,
    verdicts: Vec<ClaimVerdict>,
    is_late: impl Fn() -> bool,
) -> Anchored {
    let mut anchored = Anchored::default();
    let Some(mut placer) = Placer::new(draft.text(), sentences) else {
        return Anchored { dropped: verdicts, ..anchored };
    };
    let known = draft.vocabulary();
    for given in verdicts {
        let (span, mut given) = match placer.place(&given, !is_late()) {
            Placement::Quoted(span) => (span, without_false_verification(given, draft.text(), span, known)),
            Placement::Sentence(span) => (span, on_whole_sentence(given, span.of(draft.text()))),
            Placement::Repeat => continue,
            Placement::Nowhere => {
                anchored.dropped.push(given);
                continue;
            }
        };
        let quoted = span.of(draft.text());
        if is_about_mask(quoted, &given) {
            anchored.masked.extend(draft.sentences_in(span).iter().map(|sentence| sentence.number));
            continue;
        }
        given.correction.take_if(|correction| quoted.contains(MASK) && !correction.contains(MASK));
        if draft.work_reports().sentences.iter().any(|sentence| sentence.overlaps(span)) {
            given.scope = Scope::Work;
        }
        let is_faithful = !given.claim.is_empty() && !fidelity::adds_terms(&given.claim, known);
        let given = given.bounded();
        anchored.verdicts.push(AnchoredVerdict { reviewer: reviewer.into(), span, given, is_faithful });
    }
    anchored
}

enum Placement {
    Quoted(Span),
    /// The quote is not in the draft, but this is the sentence that it means.
    Sentence(Span),
    Repeat,
    Nowhere,
}

struct Placer<'a> {
    draft: &'a str,
    sentences: &'a [Sentence],
    matcher: QuoteMatcher<'a>,
    /// Where the matcher's text starts in the draft.
    offset: usize,
    taken: HashSet<(Span, String, Verdict)>,
    previous_start: usize,
}

impl<'a> Placer<'a> {
    fn new(draft: &'a str, sentences: &'a [Sentence]) -> Option<Self> {
        // The search starts with the line, since a quote may include a list's or a heading's marker.
        let offset = sentences.first()?.span.whole_lines(draft).start;
        let matcher = QuoteMatcher::new(&draft[offset..sentences.last()?.span.end]);
        Some(Self { draft, sentences, matcher, offset, taken: HashSet::new(), previous_start: 0 })
    }

    fn place(&mut self, given: &ClaimVerdict, may_be_loose: bool) -> Placement {
        let mut places = self.matcher.places(&given.quote, may_be_loose);
        places.retain(|place| self.overlaps_a_sentence(place.shifted(self.offset)));
        let named = self.sentences.iter().find(|sentence| Some(sentence.number) == given.sentence);
        if places.is_empty() {
            // A paraphrase verifies nothing, but a doubt must not be lost for its wording.
            let meant = named.or_else(|| may_be_loose.then(|| self.paraphrased(&given.quote)).flatten());
            let meant = meant.filter(|_| given.verdict != Verdict::Verified);
            return meant.map_or(Placement::Nowhere, |sentence| Placement::Sentence(sentence.span));
        }
        // Of several places, the sentence's number tells which is meant; then the claim's words; then the order.
        let is_free = |place: &&Span| !self.taken.contains(&(**place, given.claim.clone(), given.verdict));
        let is_named = |place: &Span| named.is_some_and(|it| it.span.overlaps(place.shifted(self.offset)));
        let (behind, ahead) = places.split_at(places.partition_point(|place| place.start < self.previous_start));
        let claimed = if places.len() > 1 { words(&given.claim) } else { Vec::new() };
        let free = ahead.iter().chain(behind).filter(is_free).take(MAX_PLACES);
        let best = free.min_by_key(|it| Reverse((is_named(it), self.matcher.shared_with_sentence(**it, &claimed))));
        let Some(&place) = best else { return Placement::Repeat };
        self.previous_start = place.start;
        self.taken.insert((place, given.claim.clone(), given.verdict));
        Placement::Quoted(with_edges(self.draft, place.shifted(self.offset), &given.quote))
    }

    fn overlaps_a_sentence(&self, place: Span) -> bool {
        let next = self.sentences.partition_point(|sentence| sentence.span.end <= place.start);
        self.sentences.get(next).is_some_and(|sentence| sentence.span.start < place.end)
    }

    /// The one sentence that fits the quote best. It must have all its numbers, and with none, most of its terms.
    fn paraphrased(&self, quote: &str) -> Option<&'a Sentence> {
        let wanted = text::terms(quote);
        let numbers: Vec<Word> = words(quote).into_iter().filter(Word::is_number).collect();
        let mut fitting = Vec::new();
        for sentence in self.sentences {
            let text = sentence.span.of(self.draft);
            let shared = text::shared_terms(&text::terms(text), &wanted);
            let has_numbers =
                numbers.iter().all(|number| text::occurrences(text, number.span.of(quote)).next().is_some());
            if has_numbers && (!numbers.is_empty() || shared * 2 > wanted.len()) {
                fitting.push((shared, sentence));
            }
        }
        let best = fitting.into_iter().max_set_by_key(|(shared, _)| *shared);
        best.into_iter().exactly_one().ok().map(|(_, sentence)| sentence)
    }
}

/// A verdict of VERIFIED on other words than the draft's becomes an abstention.
fn without_false_verification(given: ClaimVerdict, draft: &str, place: Span, known: &Vocabulary) -> ClaimVerdict {
    let quoted = place.of(draft);
    let stated = if given.claim.is_empty() { &given.quote } else { &given.claim };
    let verified = match given.verdict {
        Verdict::Verified if fidelity::is_altered(&given.quote, draft, place, known) => &given.quote,
        Verdict::Verified if fidelity::swaps_a_term(&given.claim, quoted) => stated,
        Verdict::Verified if fidelity::drops_negation(stated, draft, place) => stated,
        Verdict::Verified if fidelity::says_the_opposite(&given.claim, draft, place) => stated,
        _ => return ClaimVerdict { quote: quoted.into(), ..given },
    };
    let reason = format!("It verified “{verified}”, which is not what the draft says.");
    ClaimVerdict::new(quoted, Verdict::Unverifiable, reason)
}

/// Moves the verdict to the whole sentence. Its correction was written for other words, so it is only shown.
fn on_whole_sentence(mut given: ClaimVerdict, sentence: &str) -> ClaimVerdict {
    if let Some(correction) = given.correction.take_if(|correction| !correction.is_empty()) {
        given.reason = format!("{} It suggests “{correction}”.", given.reason).trim().into();
    }
    ClaimVerdict { quote: sentence.into(), ..given }
}

/// Whether the quote is little more than a mask, or the correction changes nothing but the mask.
fn is_about_mask(quoted: &str, given: &ClaimVerdict) -> bool {
    let rewrites_only_it = |correction: &String| {
        let kept = words(correction);
        !correction.contains(MASK) && words(&quoted.replace(MASK, " ")).iter().all(|word| is_nearly_among(word, &kept))
    };
    quoted == MASK.trim_matches(['[', ']'])
        || (quoted.contains(MASK)
            && (words(quoted).len() <= 4 || given.correction.as_ref().is_some_and(rewrites_only_it)))
}

/// Widens the place by the punctuation that the quote begins and ends with, since its correction has that too.
fn with_edges(text: &str, place: Span, quote: &str) -> Span {
    fn matched(theirs: impl Iterator<Item = char>, mut ours: impl Iterator<Item = char>) -> usize {
        let (mut read, mut matched) = (0, 0);
        for mark in theirs.filter(|c| !EMPHASIS.contains(c)) {
            if ours.by_ref().inspect(|c| read += c.len_utf8()).find(|c| !EMPHASIS.contains(c)) != Some(mark) {
                break;
            }
            matched = read;
        }
        matched
    }
    let (quote, wanted) = (quote.trim(), words(quote.trim()));
    let (Some(first), Some(last), false) = (wanted.first(), wanted.last(), place.of(text) == quote) else {
        return place;
    };
    Span {
        start: place.start - matched(quote[..first.span.start].chars().rev(), text[..place.start].chars().rev()),
        end: place.end + matched(quote[last.span.end..].trim_end_matches('.').chars(), text[place.end..].chars()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spans(draft: &str, quotes: &[&str]) -> Vec<Span> {
        let verdicts = quotes.iter().map(|quote| ClaimVerdict::new(*quote, Verdict::Verified, "")).collect();
        let draft = Draft::new(draft).unwrap();
        anchor(&draft, draft.sentences(), "ann", verdicts, || false).verdicts.iter().map(|it| it.span).collect()
    }

    #[test]
    fn quotes_match_through_slips_but_not_through_changes_of_meaning() {
        let draft = "Frank Herbert’s **first** novel is [a thriller](https://a.example/b).\nHe was  born in 1920 in \
                     Tacoma. It sold 12,000 copies and is not in print. 沙丘出版于1965年。Use [secret masked] here.";
        for (quote, expected) in [
            ("frank herbert's first novel", Some("Frank Herbert’s **first** novel")),
            ("is a thriller. He was born", Some("is [a thriller](https://a.example/b).\nHe was  born")),
            ("Herbert was born in 1920 in Tacomma", Some("He was  born in 1920 in Tacoma")),
            ("It sold … in print", Some("It sold 12,000 copies and is not in print")),
            ("出版于 1965 年", Some("出版于1965年")),
            ("He was born in 1921 in Tacoma", None),
            ("He was born in 1920 in Seattle", None),
            ("It sold 12,000 copies and is in print", None),
            ("sold 12", None),
            ("The moon is made of cheese", None),
            ("...", None),
            ("Use [secret masked]", None),
        ] {
            assert_eq!(spans(draft, &[quote]).first().map(|span| span.of(draft)), expected, "{quote}");
        }
    }

    #[test]
    fn a_restatement_that_says_the_opposite_verifies_nothing() {
        let verdict = |quote: &str, claim: &str| {
            let draft = Draft::new(&format!("{quote}.")).unwrap();
            let given = ClaimVerdict { claim: claim.into(), ..ClaimVerdict::new(quote, Verdict::Verified, "") };
            anchor(&draft, draft.sentences(), "ann", vec![given], || false).verdicts[0].given.verdict
        };
        for (quote, claim) in [
            ("Rust does not have a borrow checker", "Rust has a borrow checker."),
            ("It doesn't run on Linux", "Git runs on Linux."),
            ("Bats are blind", "Bats are not blind."),
            ("Lists are immutable", "Lists are mutable."),
        ] {
            assert_eq!(verdict(quote, claim), Verdict::Unverifiable, "{quote}");
        }
        for (quote, claim) in [
            ("No, Rust is compiled", "Rust is compiled."),
            ("It returns a Vec of T", "It returns a Vec."),
            ("Go has no classes", "Go lacks classes."),
            ("Tuples are immutable", "Tuples are not mutable."),
            ("Go is not slow and has channels", "Go has channels."),
        ] {
            assert_eq!(verdict(quote, claim), Verdict::Verified, "{quote}");
        }
    }

    #[test]
    fn once_it_is_late_only_exact_quotes_are_placed() {
        let draft = Draft::new("He was born in 1920 in Tacoma.").unwrap();
        let verdicts =
            ["He was born in 1920 in Tacomma", "born in 1920"].map(|it| ClaimVerdict::new(it, Verdict::Disputed, ""));
        let anchored = anchor(&draft, draft.sentences(), "ann", verdicts.into(), || true);
        assert_eq!((anchored.verdicts.len(), anchored.dropped.len()), (1, 1));
    }

    #[test]
    fn repeated_words_are_taken_in_order_and_a_repeated_claim_once() {
        let found = spans("A is free. B is new. B is free.", &["B is new", "is free", "is free", "is free"]);
        assert_eq!(found.iter().map(|span| span.start).collect::<Vec<_>>(), [11, 23, 2]);
    }
}
