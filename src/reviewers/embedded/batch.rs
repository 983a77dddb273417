//! Takes the statements of one draft from finding their evidence to the finished review. All of it is CPU-bound.

use itertools::Itertools;

use super::classifier::{Classifier, ModelError};
use super::judge::SentenceCheck;
use super::shortlist::shortlist;
use super::windows::windows;
use crate::claims::{Passage, Review};
use crate::draft::{MASK, Statement};
use crate::evidence::PassageIndex;
use crate::reviewers::Meter;
use crate::text;

pub const MORE_TIME: &str = "raise deadline_seconds, or send a shorter draft";
const PASSAGES_PER_STATEMENT: usize = 8;
/// Sentences are finished a few at a time, so that a deadline costs only the last ones.
const SENTENCES_AT_ONCE: usize = 10;
/// Language detection is too often wrong on a text of fewer bytes.
const MIN_LANGUAGE_SAMPLE: usize = 100;

/// The statements of one draft, each with its evidence.
pub struct StatementBatch {
    checks: Vec<SentenceCheck>,
    statement_count: usize,
    is_english: bool,
}

impl StatementBatch {
    /// Finds the windows for each statement among the passages, until `stop` returns true.
    pub fn prepare(statements: &[Statement], passages: &[Passage], stop: &dyn Fn() -> bool) -> Self {
        let mut index = PassageIndex::default();
        index.extend(passages.to_vec());
        let in_time = statements.iter().take_while(|_| !stop());
        Self {
            checks: in_time.map(|statement| prepare_check(statement, &index)).collect(),
            statement_count: statements.len(),
            is_english: is_english(statements),
        }
    }

    pub fn has_evidence(&self) -> bool {
        self.checks.iter().any(SentenceCheck::has_evidence)
    }

    /// Judges the statements in order, until `stop` returns true.
    pub fn judge(mut self, model: &Classifier, meter: &Meter, stop: &dyn Fn() -> bool) -> Result<Review, ModelError> {
        for group in self.checks.chunks_mut(SENTENCES_AT_ONCE) {
            while !stop() && group.iter().any(|check| !check.pending_pairs().is_empty()) {
                let scores =
                    model.score(&group.iter().flat_map(SentenceCheck::pending_pairs).collect::<Vec<_>>(), stop)?;
                meter.count_tokens(scores.iter().map(|scores| scores.tokens as u64).sum(), 0);
                let mut scores = scores.into_iter();
                group.iter_mut().for_each(|check| check.record_scores(&mut scores));
            }
        }
        let mut review = Review::default();
        for check in self.checks.iter().filter(|check| check.pending_pairs().is_empty()) {
            let (given, passage) = check.to_verdict(self.is_english);
            review.claims.push(given);
            review.passages.extend(passage.filter(|passage| !review.passages.contains(passage)).cloned());
        }
        let (judged, all) = (review.claims.len(), text::count(self.statement_count, "sentence"));
        review.incomplete =
            (judged < self.statement_count).then(|| format!("it judged {judged} of {all} in the time; {MORE_TIME}"));
        review.assessment = format!(
            "A small model compared {} with the passages that were read. It knows nothing beyond them, \
             and does not weigh advice or look for omissions.",
            text::count(judged, "sentence")
        );
        Ok(review)
    }
}

fn prepare_check(Statement { quote, words }: &Statement, index: &PassageIndex) -> SentenceCheck {
    let best = if quote.contains(MASK) { Vec::new() } else { index.best(words, PASSAGES_PER_STATEMENT) };
    let candidates = best.iter().flat_map(|passage| windows(passage).into_iter().map(move |window| (window, passage)));
    SentenceCheck::new(quote, words.clone(), shortlist(words, candidates.collect()))
}

fn is_english(statements: &[Statement]) -> bool {
    let prose = statements.iter().map(|statement| statement.words.as_str()).join(" ");
    prose.len() < MIN_LANGUAGE_SAMPLE || whichlang::detect_language(&prose) == whichlang::Lang::Eng
}
