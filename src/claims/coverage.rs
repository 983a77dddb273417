//! Which of the draft's words nobody judged. Silence about a sentence is not agreement with it.

use std::collections::{BTreeSet, HashSet};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::align::AnchoredVerdict;
use super::check::CodeCheck;
use super::fidelity::adds_terms;
use crate::draft::key_terms::{self, KeyTerm, TermKind, Vocabulary};
use crate::draft::{Draft, MASK, Sentence};
use crate::text::{BlockKind, Span, words};

/// How much of the draft was judged.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Coverage {
    /// How many sentences the draft has, counting headings, list items, table rows and code blocks.
    pub sentences: usize,
    /// The words that nobody judged or waived, in the draft's order.
    pub unchecked: Vec<Span>,
}

/// A sentence that is not fully accounted for.
#[derive(Debug, Clone)]
pub struct CoverageGap {
    pub sentence: Sentence,
    pub unchecked: Vec<Span>,
    /// A reviewer said that there is nothing to check, so asking again would be of no use.
    pub was_waived: bool,
}

/// The numbers of the sentences that reviewers said hold nothing to check.
#[derive(Debug, Clone, Default)]
pub struct Waivers {
    /// These were waived as a whole, which does not count once someone finds a claim in the sentence.
    pub whole: BTreeSet<usize>,
    /// In these, only the words that are in no claim were waived.
    pub rest: BTreeSet<usize>,
}

/// Words that someone judged, and their restatement of the claim if they gave one.
struct JudgedWords<'a> {
    span: Span,
    restated: &'a str,
}

impl Coverage {
    pub(crate) fn new(draft: &Draft, gaps: &[CoverageGap]) -> Self {
        let unchecked = gaps.iter().flat_map(|gap| gap.unchecked.iter().copied()).collect();
        Self { sentences: draft.sentences().len(), unchecked }
    }
}

pub fn find_gaps<'a>(
    draft: &Draft,
    verdicts: impl IntoIterator<Item = &'a AnchoredVerdict>,
    checks: &[CodeCheck],
    waivers: &Waivers,
) -> Vec<CoverageGap> {
    let by_reviewers = verdicts.into_iter().map(|it| JudgedWords { span: it.span, restated: &it.given.claim });
    let by_code =
        checks.iter().filter(|check| check.makes_a_claim()).map(|it| JudgedWords { span: it.span, restated: "" });
    let all: Vec<JudgedWords> = by_reviewers.chain(by_code).collect();
    let mut by_sentence: Vec<Vec<&JudgedWords>> = vec![Vec::new(); draft.sentences().len()];
    for judged in &all {
        for sentence in draft.sentences_in(judged.span) {
            by_sentence[sentence.number - 1].push(judged);
        }
    }
    let mut gaps = Vec::new();
    for (sentence, judged) in draft.sentences().iter().zip(by_sentence) {
        let mut unchecked = match judged[..] {
            _ if sentence.is_waived || is_scrap(draft, sentence) => continue,
            [] => vec![sentence.span],
            _ => left_over(draft.text(), sentence, &judged),
        };
        let was_waived =
            waivers.rest.contains(&sentence.number) || (judged.is_empty() && waivers.whole.contains(&sentence.number));
        if was_waived {
            let facts = signs_of_claims(draft, sentence);
            unchecked.retain(|span| facts.iter().any(|fact| fact.overlaps(*span)));
        }
        if !unchecked.is_empty() {
            gaps.push(CoverageGap { sentence: *sentence, unchecked, was_waived });
        }
    }
    gaps
}

/// Whether the sentence is only an item's number, such as "1.", or a short label, such as "Results:".
fn is_scrap(draft: &Draft, sentence: &Sentence) -> bool {
    const MAX_LABEL_WORDS: usize = 3;
    let text = sentence.span.of(draft.text()).trim_matches(['*', '_', ' ']);
    let has_more_on_its_line = draft.line_around(sentence.span).end > sentence.span.end;
    let number = text.strip_suffix(['.', ')']).filter(|number| number.len() <= 2 && number.parse::<u8>().is_ok());
    let has_figure_or_code = text.contains(|c: char| c.is_numeric() || c == '`');
    let is_label = text.ends_with([':', '：']) && words(text).len() <= MAX_LABEL_WORDS && !has_figure_or_code;
    let reports_work = draft.work_reports().claims.iter().any(|report| report.span.overlaps(sentence.span));
    sentence.kind != BlockKind::Code && ((number.is_some() && has_more_on_its_line) || (is_label && !reports_work))
}

/// The figures, names and reports of work in the sentence. A reviewer cannot waive these, but must judge them.
fn signs_of_claims(draft: &Draft, sentence: &Sentence) -> Vec<Span> {
    let text = sentence.span.of(draft.text());
    let terms = key_terms_of(draft.text(), sentence).filter(|term| term.kind != TermKind::FirstWord);
    let work = draft.work_reports();
    let reports = work.sentences.iter().chain(&work.possible_sentences).copied();
    let signs = terms.map(|term| term.span).chain(reports);
    if !text.contains(MASK) {
        return signs.collect();
    }
    // Nobody can judge a masked value, so only the other clauses count. A code block has no clauses.
    let clauses = text.split("; ").flat_map(|part| part.split(" and ")).flat_map(|part| part.split(" but "));
    let unmasked: Vec<Span> = clauses
        .filter(|clause| sentence.kind != BlockKind::Code && !clause.contains(MASK))
        .map(|clause| Span::locate(clause, draft.text()))
        .collect();
    signs.filter(|sign| unmasked.iter().any(|clause| clause.overlaps(*sign))).collect()
}

/// The sentence's key terms, with their spans in the draft.
fn key_terms_of(draft: &str, sentence: &Sentence) -> impl Iterator<Item = KeyTerm> {
    let find = if sentence.kind == BlockKind::Code { key_terms::in_code } else { key_terms::in_prose };
    find(sentence.span.of(draft))
        .into_iter()
        .map(|term| KeyTerm { span: term.span.shifted(sentence.span.start), ..term })
}

/// The stretches of the sentence that hold a key term, or another sign of a fact, which is in no claim.
fn left_over(draft: &str, sentence: &Sentence, judged: &[&JudgedWords]) -> Vec<Span> {
    let text = sentence.span.of(draft);
    let restatements = judged.iter().map(|it| it.restated).join(" ");
    let restated = Vocabulary::of(&restatements);
    // A label is only a title where the claims stand alone without it, and name nothing in its place.
    let stand_alone = || !restatements.trim().is_empty() && !adds_terms(&restatements, &Vocabulary::of(text));
    let title = bold_label(text).filter(|_| stand_alone()).map_or(Span::default(), |it| Span::locate(it, draft));
    let is_title =
        |term: &KeyTerm| matches!(term.kind, TermKind::Name | TermKind::FirstWord) && title.overlaps(term.span);
    let terms = key_terms_of(draft, sentence).filter(|term| !is_title(term));
    let (covered, uncovered): (Vec<KeyTerm>, Vec<KeyTerm>) = terms.partition(|term| {
        restated.mentions(term.span.of(draft), term.kind) || judged.iter().any(|it| covers_by_quoting(it, term))
    });
    // Code repeats its calls, and one verdict on each is enough.
    let covered: HashSet<&str> =
        covered.iter().filter(|it| it.kind == TermKind::Code).map(|it| it.span.of(draft)).collect();
    let uncovered = uncovered.iter().filter(|term| !covered.contains(term.span.of(draft)));
    let signs = if sentence.kind == BlockKind::Code { Vec::new() } else { key_terms::signs_of_facts(text) };
    let signs = signs.into_iter().map(|sign| sign.shifted(sentence.span.start));
    let skipped =
        signs.filter(|sign| !restated.has_all(sign.of(draft)) && judged.iter().all(|it| !it.span.overlaps(*sign)));
    let left = uncovered.map(|term| term.span).chain(skipped);
    left.map(|span| stretch_around(span, draft, sentence.span, judged)).sorted().dedup().collect()
}

/// The "Speed" of "**Speed**: Rust is compiled." and of "**Speed** — it is compiled."
fn bold_label(sentence: &str) -> Option<&str> {
    let (label, rest) = sentence.strip_prefix("**")?.split_once("**")?;
    let has_colon = label.ends_with(':') || rest.starts_with(':');
    let is_before_sentence = rest.trim_start_matches([':', ' ']).starts_with(char::is_uppercase);
    ((has_colon && is_before_sentence) || rest.trim_start().starts_with(['—', '–'])).then_some(label)
}

/// A reviewer may quote a whole sentence and judge one fact of it, so a restatement must have the name or number too.
fn covers_by_quoting(judged: &JudgedWords, term: &KeyTerm) -> bool {
    let must_be_restated = !judged.restated.is_empty() && matches!(term.kind, TermKind::Name | TermKind::Number);
    judged.span.overlaps(term.span) && !must_be_restated
}

/// The words between the claim before the term and the claim after it. Inside a quote, it is the term alone.
fn stretch_around(term: Span, draft: &str, sentence: Span, judged: &[&JudgedWords]) -> Span {
    if judged.iter().any(|it| it.span.overlaps(term)) {
        return term;
    }
    let start = judged.iter().map(|it| it.span.end).filter(|end| *end <= term.start).fold(sentence.start, usize::max);
    let end = judged.iter().map(|it| it.span.start).filter(|start| *start >= term.end).fold(sentence.end, usize::min);
    Span::locate(draft[start..end].trim_matches([' ', '\n', ',', ';', '|']), draft)
}
