//! The text under review, validated once.

use std::sync::OnceLock;

use super::input::{Field, InputError};
use super::key_terms::Vocabulary;
use super::parts::parts;
use super::references::References;
use super::sentence::{Sentence, numbered_sentences};
use super::work::{self, WorkReports};
use crate::text::Span;

/// A draft that is within its limits, cleaned and masked. Every span refers to its [`text`](Self::text).
#[derive(Debug)]
pub struct Draft {
    text: String,
    sentences: Vec<Sentence>,
    parts: Vec<Span>,
    references: References,
    work_reports: OnceLock<WorkReports>,
    vocabulary: OnceLock<Vocabulary>,
}

impl Draft {
    pub fn new(given: &str) -> Result<Self, InputError> {
        let text = Field::DRAFT.validate(given)?;
        let parts = parts(&text);
        let sentences = numbered_sentences(&text, &parts);
        Ok(Self {
            sentences,
            parts,
            references: References::find(&text),
            work_reports: OnceLock::new(),
            vocabulary: OnceLock::new(),
            text,
        })
    }

    pub fn text(&self) -> &str {
        &self.text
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
        &self.references
    }

    /// The whole lines that the span is on, without the last line break.
    pub fn line_around(&self, span: Span) -> Span {
        let start = self.text[..span.start].rfind('\n').map_or(0, |at| at + 1);
        let end = self.text[span.end..].find('\n').map_or(self.text.len(), |at| span.end + at);
        Span { start, end }
    }

    pub fn vocabulary(&self) -> &Vocabulary {
        self.vocabulary.get_or_init(|| Vocabulary::of(&self.text))
    }

    /// What it reports of its author's work.
    pub fn work_reports(&self) -> &WorkReports {
        self.work_reports.get_or_init(|| work::find(&self.text, &self.sentences, &self.references.paths))
    }

    /// The first and the last line of the span, from 1.
    pub fn lines_of(&self, span: Span) -> (usize, usize) {
        let first = Span { start: 0, end: span.start }.of(&self.text).matches('\n').count() + 1;
        (first, first + span.of(&self.text).trim_end().matches('\n').count())
    }
}
