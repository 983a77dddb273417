//! The text under review, validated and read once.

use std::sync::OnceLock;

use super::input::{Field, InputError};
use super::key_terms::Vocabulary;
use super::parts::parts;
use super::phrase::Phrase;
use super::references::{Outline, References};
use super::secrets::KnownSecrets;
use super::sentence::{Sentence, numbered_sentences};
use super::work::WorkReports;
use crate::text::{BlockKind, Span, language_of};

self_cell::self_cell!(
    /// The text, and the outline that borrows from it.
    struct OutlinedText {
        owner: String,
        #[covariant]
        dependent: Outline,
    }

    impl {Debug}
);

/// A draft that is within its limits, cleaned and masked. Every span refers to its [`text`](Self::text).
#[derive(Debug)]
pub struct Draft {
    outlined: OutlinedText,
    line_end: &'static str,
    sentences: Vec<Sentence>,
    /// The tokens of each sentence.
    phrases: Vec<Phrase>,
    pub(super) is_english: bool,
    parts: Vec<Span>,
    references: OnceLock<References>,
    pub(super) work_reports: OnceLock<WorkReports>,
    vocabulary: OnceLock<Vocabulary>,
}

impl Draft {
    pub fn new(given: &str) -> Result<Self, InputError> {
        Self::masking(given, &KnownSecrets::default())
    }

    /// Reads the text with these values masked too.
    pub fn masking(given: &str, secrets: &KnownSecrets) -> Result<Self, InputError> {
        let outlined = OutlinedText::new(Field::DRAFT.validate(given, secrets)?, |text| Outline::of(text));
        let text = outlined.borrow_owner();
        let parts = parts(text);
        let sentences = numbered_sentences(text, &parts);
        let tokenize = |sentence: &Sentence| match sentence.kind {
            BlockKind::Code | BlockKind::Html => Phrase::default(),
            _ => Phrase::new(text, sentence.span),
        };
        let is_crlf = given.matches("\r\n").count() * 2 > given.matches('\n').count();
        Ok(Self {
            line_end: if is_crlf { "\r\n" } else { "\n" },
            phrases: sentences.iter().map(tokenize).collect(),
            is_english: sentences.iter().all(|it| it.kind == BlockKind::Code) || language_of(text) == "en",
            sentences,
            parts,
            references: OnceLock::new(),
            work_reports: OnceLock::new(),
            vocabulary: OnceLock::new(),
            outlined,
        })
    }

    pub fn text(&self) -> &str {
        self.outlined.borrow_owner()
    }

    pub fn outline(&self) -> &Outline<'_> {
        self.outlined.borrow_dependent()
    }

    /// The tokens of each sentence, in the order of [`sentences`](Self::sentences). A block of code has none.
    pub fn phrases(&self) -> &[Phrase] {
        &self.phrases
    }

    pub fn phrase(&self, sentence: &Sentence) -> &Phrase {
        &self.phrases[sentence.number - 1]
    }

    /// How most lines ended in the text that was handed in. In [`text`](Self::text) they all end in `\n`.
    pub fn line_end(&self) -> &'static str {
        self.line_end
    }

    pub fn sentences(&self) -> &[Sentence] {
        &self.sentences
    }

    /// The span, extended to whole sentences.
    pub fn around(&self, span: Span) -> Span {
        let widen =
            |all: Span, it: &Sentence| Span { start: all.start.min(it.span.start), end: all.end.max(it.span.end) };
        self.sentences_in(span).iter().fold(span, widen)
    }

    /// The sentences that overlap the span.
    pub fn sentences_in(&self, span: Span) -> &[Sentence] {
        let first = self.sentences.partition_point(|sentence| sentence.span.end <= span.start);
        let after_last = self.sentences.partition_point(|sentence| sentence.span.start < span.end);
        &self.sentences[first..after_last.max(first)]
    }

    /// The stretches that are reviewed side by side.
    pub fn parts(&self) -> &[Span] {
        &self.parts
    }

    pub fn references(&self) -> &References {
        self.references.get_or_init(|| References::find(self.outline()))
    }

    /// The whole lines that the span is on, without the last line break.
    pub fn line_around(&self, span: Span) -> Span {
        span.whole_lines(self.text())
    }

    pub fn vocabulary(&self) -> &Vocabulary {
        self.vocabulary.get_or_init(|| Vocabulary::of(self.text()))
    }

    /// The first and the last line of the span, from 1.
    pub fn lines_of(&self, span: Span) -> (usize, usize) {
        let first = Span { start: 0, end: span.start }.of(self.text()).matches('\n').count() + 1;
        (first, first + span.of(self.text()).trim_end().matches('\n').count())
    }
}
