//! What reviewers are sent in the first pass: each part of the draft, with its passages.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::json;

use crate::claims::{Passage, Review};
use crate::config::ConfigError;
use crate::draft::{self, InputError};
use crate::evidence::{Clearance, Corpus, prompt_chars_of};
use crate::pipeline::call::ReviewerRun;
use crate::pipeline::context::ReviewContext;
use crate::pipeline::prepare::ReviewInput;
use crate::pipeline::{prompt_size, web_search};
use crate::prompts::Material;
use crate::reviewers::{Question, ReviewRequest, Step};
use crate::text::{self, Span};

const PASSAGE_CHARS_PER_PART: usize = 6_000;
const EXCERPT_CHARS_PER_PART: usize = 14_000;
/// The room for the briefing on the work and the excerpts together, and the most of it that the briefing takes.
const CHARS_WITH_BRIEFING: usize = 38_000;
const BRIEFING_PERCENT: usize = 78;
/// A pasted log must not crowd the evidence out, so the query gets this fraction of a prompt.
const PROMPT_PER_QUERY: usize = 8;
const MIN_QUERY_CHARS: usize = 2_000;
const OPENING_CHARS: usize = 50;
const PASSAGES_PER_SENTENCE: usize = 8;

pub struct PartRequest {
    pub part: Span,
    pub request: ReviewRequest,
}

/// What makes one reviewer's prompt differ from another's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Abilities {
    max_prompt_chars: usize,
    searches_the_web: bool,
    clearance: Clearance,
}

impl Abilities {
    fn of(run: &ReviewerRun) -> Self {
        Self {
            max_prompt_chars: run.max_prompt_chars,
            searches_the_web: run.searches_the_web,
            clearance: run.clearance,
        }
    }
}

/// The requests for each part.
pub struct Requests(BTreeMap<Abilities, Vec<PartRequest>>);

impl Requests {
    pub fn of(&self, run: &ReviewerRun) -> &[PartRequest] {
        self.0.get(&Abilities::of(run)).map_or(&[], Vec::as_slice)
    }

    pub fn into_passages(self) -> Vec<Passage> {
        self.0.into_values().flatten().flat_map(|part| part.request.passages).collect()
    }
}

/// The error is a user's prompt that cannot be rendered.
pub async fn requests(
    context: &ReviewContext<'_>,
    input: &ReviewInput,
    corpus: &Corpus,
) -> Result<Requests, InputError> {
    let mut requests = Requests(context.reviewers.iter().map(|run| (Abilities::of(run), Vec::new())).collect());
    for (number, &part) in (1..).zip(input.draft.parts()) {
        let sentences = input.draft.sentences_in(part).iter();
        let sentences: Vec<_> = sentences.map(|it| (it.number, it.span.of(input.draft.text()).to_string())).collect();
        let queries = sentences.iter().map(|(_, sentence)| sentence.clone()).collect();
        let ranked = corpus.select(queries, PASSAGE_CHARS_PER_PART).await;
        for (abilities, parts) in &mut requests.0 {
            let limit = abilities.max_prompt_chars;
            let query = text::cut(&input.query, (limit / PROMPT_PER_QUERY).max(MIN_QUERY_CHARS));
            let most = if input.briefings.is_empty() { EXCERPT_CHARS_PER_PART } else { CHARS_WITH_BRIEFING };
            let fitted = prompt_size::fit(limit, most, |budget| {
                let briefing = input.briefing(abilities.clearance, budget * BRIEFING_PERCENT / 100);
                let left = budget.saturating_sub(prompt_chars_of(&briefing)).min(EXCERPT_CHARS_PER_PART);
                let excerpts = corpus.not_repeating(&briefing).add_excerpts(ranked.clone(), &[part], left);
                let passages = [briefing, excerpts].concat();
                let searches = abilities.searches_the_web && web_search::is_public(input, &passages);
                question(context, input, &query, number, &sentences, &passages, searches)
                    .map(|question| (question, passages))
            });
            let (question, passages) = fitted.map_err(|problem| InputError(problem.0))?;
            let request = ReviewRequest {
                query: input.query.clone(),
                draft: part.of(input.draft.text()).into(),
                today: context.created.date_naive(),
                deadline: question.deadline,
                meter: question.meter.clone(),
                sentences: sentences.clone(),
                passages,
                question,
            };
            parts.push(PartRequest { part, request });
        }
    }
    Ok(requests)
}

/// `number` is the part's, from 1.
fn question(
    context: &ReviewContext<'_>,
    input: &ReviewInput,
    query: &str,
    number: usize,
    sentences: &[(usize, String)],
    passages: &[Passage],
    searches: bool,
) -> Result<Question, ConfigError> {
    let parts = input.draft.parts();
    let material = Material::default().with_passages(passages).with("QUERY", query);
    let material = material.with("DRAFT", parts[number - 1].of(input.draft.text()));
    let has_passages = searches || !passages.is_empty();
    let question = context.question(
        Step::Review,
        json!({"part": number, "parts": parts.len(), "has_passages": has_passages, "searches": searches}),
        &material.with("SENTENCES", &numbered_openings(sentences)),
        Review::schema(has_passages),
        Arc::new(|exchange| Review::read(exchange).is_ok_and(|review| review.incomplete.is_none())),
    )?;
    Ok(Question { web_search: searches, ..question })
}

/// Enough of each sentence to recognise it, so that the draft is not sent twice.
fn numbered_openings(sentences: &[(usize, String)]) -> String {
    let line = |(number, sentence): &(usize, String)| {
        format!("{number}. {}", text::cut(&text::one_line(sentence), OPENING_CHARS))
    };
    sentences.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// The same requests with the best passages for every sentence, since no prompt has to hold them.
pub async fn evidence_only_requests(requests: &[PartRequest], corpus: &Corpus) -> Vec<PartRequest> {
    let mut widened = Vec::new();
    for PartRequest { part, request } in requests {
        let statements: Vec<String> = draft::statements(&request.draft).into_iter().map(|it| it.words).collect();
        let passages = if statements.is_empty() {
            request.passages.clone()
        } else {
            corpus.best_for_each(statements, PASSAGES_PER_SENTENCE).await
        };
        widened.push(PartRequest { part: *part, request: ReviewRequest { passages, ..request.clone() } });
    }
    widened
}
