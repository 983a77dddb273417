//! What a reviewer is sent in the second pass.

use std::sync::Arc;

use itertools::Itertools;
use serde_json::json;

use crate::claims::{CoverageGap, Finding, MergedClaim, MergedConcern, Passage, Quotation, Scope, SecondReply};
use crate::config::ConfigError;
use crate::draft::Draft;
use crate::evidence::prompt_chars_of;
use crate::pipeline::call::ReviewerRun;
use crate::pipeline::context::ReviewContext;
use crate::pipeline::first_pass::FirstPass;
use crate::pipeline::prepare::ReviewInput;
use crate::pipeline::retrieve::{EXCERPT_CHARS, RecheckBatch};
use crate::pipeline::{prompt_size, web_search};
use crate::prompts::PromptBlocks;
use crate::reviewers::{Question, QuestionKind};
use crate::text::{self, Span};

const QUERY_CHARS: usize = 2_000;
const SENTENCE_CHARS: usize = 1_500;
const PREVIOUS_SENTENCE_CHARS: usize = 300;
/// For the briefing on the work, what the reviewer has read, and the excerpts together.
const EVIDENCE_CHARS: usize = 64_000;
/// The draft gets at most this fraction of a prompt.
const PROMPT_PER_DRAFT: usize = 6;

/// What one reviewer is asked about in cross-examination.
pub struct Agenda<'a> {
    pub context: &'a ReviewContext<'a>,
    pub input: &'a ReviewInput,
    pub first: &'a FirstPass,
    pub run: &'a ReviewerRun,
    pub batch: &'a RecheckBatch,
    pub concerns: Vec<&'a MergedConcern>,
    /// The reviewers whose words this one may not be shown.
    pub withheld: Vec<&'a str>,
}

impl Agenda<'_> {
    /// The question, and the passages in it.
    pub fn question(&self) -> Result<(Question, Vec<Passage>), ConfigError> {
        let most = if self.input.shows_work() || !self.read().is_empty() { EVIDENCE_CHARS } else { EXCERPT_CHARS };
        prompt_size::fit(self.run.max_prompt_chars, most, |budget| {
            let passages = self.passages(budget);
            // The other reviewers' reasons may repeat what they were shown in the first pass.
            let searches = self.run.searches_the_web
                && self.batch.claims.iter().all(|claim| !claim.scope.is_private())
                && web_search::is_public(self.input, passages.iter().chain(&self.first.quotable));
            Ok((self.with_passages(&passages, searches)?, passages))
        })
    }

    fn read(&self) -> &[Passage] {
        self.first.answer_of(self.run).map_or(&[], |answer| &answer.read)
    }

    /// The reviewer keeps the briefing and what it asked to read. Whatever was quoted stays in view too.
    fn passages(&self, budget: usize) -> Vec<Passage> {
        let mut passages = self.input.briefing(self.run.clearance, budget / 2);
        for passage in self.read() {
            if prompt_chars_of(&passages) + passage.text.len() <= budget {
                passages.push(passage.clone());
            }
        }
        let left = budget.saturating_sub(prompt_chars_of(&passages));
        let most_excerpt_chars = if self.input.shows_work() { EXCERPT_CHARS / 2 } else { EXCERPT_CHARS };
        passages.extend(self.batch.passages(&passages, left.min(most_excerpt_chars)));
        let of_claims = self.batch.claims.iter().flat_map(|claim| claim.quotations_without(&self.withheld));
        for quotation in of_claims.chain(self.concerns.iter().flat_map(|it| &it.concern.evidence)) {
            if !passages.iter().any(|shown| shown.text.contains(&quotation.quote)) {
                passages.extend(self.passage_with(quotation));
            }
        }
        passages
    }

    /// Finds the quotation among the passages of the reviewers whose clearance is no higher than this one's.
    fn passage_with(&self, quotation: &Quotation) -> Option<Passage> {
        let answers = self.first.answers.iter().filter(|answer| !self.withheld.contains(&answer.reviewer.as_str()));
        let mut shown = answers.sorted_by_key(|it| &it.reviewer).flat_map(|it| it.sent.iter().chain(&it.retrieved));
        shown.find(|passage| passage.text.contains(&quotation.quote)).cloned()
    }

    fn with_passages(&self, passages: &[Passage], searches: bool) -> Result<Question, ConfigError> {
        let Self { context, input, run, batch, .. } = self;
        let mut material = PromptBlocks::default()
            .with_passages(passages)
            .with("QUERY", &text::cut(&input.query, QUERY_CHARS))
            .with("DRAFT", &text::cut(input.draft.text(), run.max_prompt_chars / PROMPT_PER_DRAFT));
        for claim in &batch.claims {
            material = material.with(format!("CLAIM {}", claim.id), &self.claim_block(claim));
        }
        for concern in &self.concerns {
            material = material.with(format!("CONCERN {}", concern.concern.id), &concern_block(concern));
        }
        for gap in &batch.gaps {
            material = material.with(format!("SENTENCE {}", gap.sentence.number), &gap_block(&input.draft, gap));
        }
        let (has_gaps, has_concerns) = (!batch.gaps.is_empty(), !self.concerns.is_empty());
        let has_passages = searches || !passages.is_empty();
        let variables = json!({
            "has_passages": has_passages,
            "has_claims": !batch.claims.is_empty(),
            "searches": searches,
            "has_gaps": has_gaps,
            "has_work": self.input.shows_work(),
            "has_concerns": has_concerns,
            "has_reasons": batch.claims.iter().flat_map(MergedClaim::findings).any(|it| it.reviewer != run.name),
        });
        let question = context.question(
            QuestionKind::Rulings,
            variables,
            &material,
            SecondReply::schema(has_gaps, has_concerns, has_passages),
            Arc::new(|exchange| {
                SecondReply::read(exchange).is_some_and(|reply| !reply.is_empty() && reply.unreadable == 0)
            }),
        )?;
        Ok(Question { web_search: searches, ..question })
    }

    fn claim_block(&self, claim: &MergedClaim) -> String {
        let draft = &self.input.draft;
        let (words, sentence) = (claim.span.of(draft.text()), draft.around(claim.span));
        let mut lines = vec![
            format!("Claim {}: {}", claim.id, if claim.has_finding_by(&self.withheld) { words } else { &claim.text }),
            format!("The draft's words: {words}"),
            format!("Their sentence: {}", text::cut(sentence.of(draft.text()), SENTENCE_CHARS)),
        ];
        lines.extend(previous_sentence(draft, sentence));
        let mut reasons = Vec::new();
        for finding in claim.findings() {
            if self.withheld.contains(&finding.reviewer.as_str()) {
                reasons.push(format!("A checker said {}.", finding.verdict));
            } else if finding.reviewer != self.run.name {
                reasons.push(reason("A checker", "It", finding));
            } else {
                // A reason from memory is left out, since the reviewer would only repeat it.
                lines.extend((claim.scope != Scope::World).then(|| reason("You", "You", finding)));
                let is_misquoted = finding.quote_located == Some(false);
                lines.extend(
                    is_misquoted.then(|| "The quotation that was given for it at first is in no passage.".into()),
                );
            }
        }
        // The panel's order would tell who said what.
        reasons.sort();
        [lines, reasons].concat().join("\n")
    }
}

fn concern_block(MergedConcern { concern, .. }: &MergedConcern) -> String {
    let mut lines = vec![format!("Concern {}, {}: {}", concern.id, concern.kind.as_str(), concern.text)];
    lines.extend(concern.evidence.iter().map(|it| text::one_line(&format!("It rests on “{}”.", it.quote))));
    lines.extend(concern.evidence.is_empty().then(|| "No quotation for it has been found in a passage.".into()));
    lines.join("\n")
}

fn reason(speaker: &str, pronoun: &str, finding: &Finding) -> String {
    let quoted = finding.quote.as_ref().filter(|_| finding.quote_located == Some(true));
    let quoted = quoted.map(|quote| format!(" {pronoun} quoted “{quote}”.")).unwrap_or_default();
    text::one_line(&format!("{speaker} said {}: {}{quoted}", finding.verdict, finding.reason))
}

fn gap_block(draft: &Draft, gap: &CoverageGap) -> String {
    let mut lines = vec![format!("Sentence {}: {}", gap.sentence.number, gap.sentence.span.of(draft.text()))];
    if gap.unchecked != [gap.sentence.span] {
        lines.extend(gap.unchecked.iter().map(|span| format!("Not judged yet: {}", span.of(draft.text()))));
    }
    lines.extend(previous_sentence(draft, gap.sentence.span));
    lines.join("\n")
}

/// The previous sentence tells the reviewer what "it" or a list's item refers to.
fn previous_sentence(draft: &Draft, sentence: Span) -> Option<String> {
    let previous = draft.sentences_in(Span { start: 0, end: sentence.start }).last()?;
    let words = text::one_line(previous.span.of(draft.text()));
    Some(format!("It follows: {}", text::cut(&words, PREVIOUS_SENTENCE_CHARS)))
}
