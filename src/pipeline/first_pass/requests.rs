//! What reviewers are sent in the first pass: each part of the draft, with its passages.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use serde_json::json;

use crate::claims::{Passage, Review, ReviewFields};
use crate::config::{ConfigError, Depth};
use crate::draft::{self, InputError};
use crate::evidence::{Clearance, Corpus, prompt_chars_of};
use crate::pipeline::call::ReviewerRun;
use crate::pipeline::context::ReviewContext;
use crate::pipeline::prepare::ReviewInput;
use crate::pipeline::{prompt_size, web_search};
use crate::prompts::PromptBlocks;
use crate::reviewers::{Question, QuestionKind, ReviewRequest};
use crate::text::{self, Span};

/// How many of a reviewer's requests are answered in one round.
pub const MAX_REQUESTS: usize = 8;
const PASSAGE_CHARS_PER_PART: usize = 6_000;
const EXCERPT_CHARS_PER_PART: usize = 14_000;
/// The room for the briefing on the work and the excerpts together, and the most of it that the briefing takes.
const CHARS_WITH_BRIEFING: usize = 38_000;
const BRIEFING_PERCENT: usize = 78;
/// A pasted log must not crowd the evidence out, so the query gets this fraction of a prompt.
const PROMPT_PER_QUERY: usize = 8;
const MIN_QUERY_CHARS: usize = 2_000;
const MAX_QUERY_CHARS: usize = 4_000;
const REPEATED_QUERY_CHARS: usize = 300;
const OTHER_PARTS_CHARS: usize = 18_000;
const OPENING_CHARS: usize = 50;
const PASSAGES_PER_SENTENCE: usize = 8;

#[derive(Clone)]
pub struct PartRequest {
    pub part: Span,
    pub request: ReviewRequest,
    pub fields: ReviewFields,
    /// The same question with no passage, for a reviewer that has no room for more.
    pub without_passages: Question,
}

/// What makes one reviewer's prompt differ from another's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Abilities {
    max_prompt_chars: usize,
    searches_the_web: bool,
    can_chat: bool,
    clearance: Clearance,
}

impl Abilities {
    fn of(run: &ReviewerRun) -> Self {
        Self {
            max_prompt_chars: run.max_prompt_chars,
            searches_the_web: run.searches_the_web,
            can_chat: run.can_chat(),
            clearance: run.clearance,
        }
    }
}

/// The requests for each part.
pub struct PartRequests(BTreeMap<Abilities, Vec<PartRequest>>);

impl PartRequests {
    pub fn of(&self, run: &ReviewerRun) -> &[PartRequest] {
        self.0.get(&Abilities::of(run)).map_or(&[], Vec::as_slice)
    }

    pub fn into_passages(self) -> Vec<Passage> {
        self.0.into_values().flatten().flat_map(|part| part.request.passages).collect()
    }
}

/// Fails if a prompt that the user has replaced cannot be rendered.
pub async fn requests(
    context: &ReviewContext<'_>,
    input: &ReviewInput,
    corpus: &Corpus,
) -> Result<PartRequests, InputError> {
    let mut requests = PartRequests(context.reviewers.iter().map(|run| (Abilities::of(run), Vec::new())).collect());
    let has_look_ups = matches!(input.depth, Depth::Standard | Depth::Deep) && context.config.look_up_rounds > 0;
    let has_files = has_look_ups && input.project.is_open() && (corpus.has_excerpts() || input.project.is_searchable());
    let has_more_to_read = has_files || (has_look_ups && input.shows_work());
    for (number, &part) in (1..).zip(input.draft.parts()) {
        let sentences = input.draft.sentences_in(part).iter();
        let sentences: Vec<_> = sentences.map(|it| (it.number, it.span.of(input.draft.text()).to_string())).collect();
        let queries = sentences.iter().map(|(_, sentence)| sentence.clone()).collect();
        let ranked = corpus.select(queries, PASSAGE_CHARS_PER_PART).await;
        for (&abilities, parts) in &mut requests.0 {
            let may_request = abilities.can_chat && has_more_to_read;
            let prompt = PartPrompt { context, input, abilities, number, sentences: &sentences, may_request };
            parts.push(prompt.request(corpus, &ranked).map_err(|problem| InputError(problem.0))?);
        }
    }
    Ok(requests)
}

/// What the question about one part is made of, apart from its passages.
struct PartPrompt<'a> {
    context: &'a ReviewContext<'a>,
    input: &'a ReviewInput,
    abilities: Abilities,
    /// The part's number, from 1.
    number: usize,
    sentences: &'a [(usize, String)],
    may_request: bool,
}

impl PartPrompt<'_> {
    fn part(&self) -> Span {
        self.input.draft.parts()[self.number - 1]
    }

    /// Only the first part asks for concerns, since they are about the whole draft.
    fn fields(&self, has_passages: bool) -> ReviewFields {
        let evidence = has_passages || self.may_request;
        ReviewFields { evidence, concerns: self.input.shows_work() && self.number == 1, requests: self.may_request }
    }

    fn request(&self, corpus: &Corpus, ranked: &[Passage]) -> Result<PartRequest, ConfigError> {
        let most = if self.input.briefings.is_empty() { EXCERPT_CHARS_PER_PART } else { CHARS_WITH_BRIEFING };
        let (question, passages) = prompt_size::fit(self.abilities.max_prompt_chars, most, |budget| {
            let passages = self.passages(corpus, ranked, budget);
            let searches = self.abilities.searches_the_web && web_search::is_public(self.input, &passages);
            self.question(&passages, searches).map(|question| (question, passages))
        })?;
        let fields = self.fields(!passages.is_empty());
        let request = ReviewRequest {
            query: self.input.query.clone(),
            draft: self.part().of(self.input.draft.text()).into(),
            today: self.context.created.date_naive(),
            deadline: question.deadline,
            meter: question.meter.clone(),
            sentences: self.sentences.to_vec(),
            passages,
            question,
        };
        Ok(PartRequest { part: self.part(), request, fields, without_passages: self.question(&[], false)? })
    }

    fn passages(&self, corpus: &Corpus, ranked: &[Passage], budget: usize) -> Vec<Passage> {
        let briefing = self.input.briefing(self.abilities.clearance, budget * BRIEFING_PERCENT / 100);
        let left = budget.saturating_sub(prompt_chars_of(&briefing)).min(EXCERPT_CHARS_PER_PART);
        let excerpts = corpus.not_repeating(&briefing).add_excerpts(ranked.to_vec(), &[self.part()], left);
        [briefing, excerpts].concat()
    }

    fn question(&self, passages: &[Passage], searches: bool) -> Result<Question, ConfigError> {
        let (draft, limit) = (&self.input.draft, self.abilities.max_prompt_chars);
        let fields = self.fields(searches || !passages.is_empty());
        // The briefing has the whole request, so its start is enough to recall it.
        let is_in_briefing = passages.iter().any(|it| it.is_from(&["request"]))
            && self.input.work.request().words.contains(text::head(&self.input.query, OPENING_CHARS));
        let query_chars = (limit / PROMPT_PER_QUERY).clamp(MIN_QUERY_CHARS, MAX_QUERY_CHARS);
        let query = text::cut(&self.input.query, if is_in_briefing { REPEATED_QUERY_CHARS } else { query_chars });
        let mut material = PromptBlocks::default().with_passages(passages).with("QUERY", &query);
        if fields.concerns {
            let rest = text::cut(&draft.text()[self.part().end..], OTHER_PARTS_CHARS.min(limit / 4));
            material = material.with("LATER PARTS, ONLY TO SHOW WHAT THE DRAFT ADMITS", &rest);
        }
        let material =
            material.with("DRAFT", self.part().of(draft.text())).with("SENTENCES", &numbered_openings(self.sentences));
        let variables = json!({
            "part": self.number,
            "parts": draft.parts().len(),
            "has_passages": fields.evidence,
            "searches": searches,
            "has_work": self.input.shows_work(),
            "asks_concerns": fields.concerns,
            "may_request": fields.requests,
            "max_requests": MAX_REQUESTS,
        });
        let mut question = self.context.question(
            QuestionKind::Review,
            variables,
            &material,
            Review::schema(fields),
            Arc::new(|exchange| Review::read(exchange).is_ok_and(|review| review.incomplete.is_none())),
        )?;
        if fields.concerns {
            question.user.push_str(" Then compare the request with the work, and give your concerns.");
        }
        Ok(Question { web_search: searches, ..question })
    }
}

/// Enough of each sentence to recognise it, so that the draft is not sent twice.
fn numbered_openings(sentences: &[(usize, String)]) -> String {
    let line = |(number, sentence): &(usize, String)| {
        format!("{number}. {}", text::cut(&text::one_line(sentence), OPENING_CHARS))
    };
    sentences.iter().map(line).join("\n")
}

/// The same requests with the best passages for every sentence, since no prompt has to hold them.
pub async fn evidence_only_requests(requests: &[PartRequest], corpus: &Corpus) -> Vec<PartRequest> {
    let mut widened = requests.to_vec();
    for PartRequest { request, .. } in &mut widened {
        let statements: Vec<String> = draft::statements(&request.draft).into_iter().map(|it| it.words).collect();
        if !statements.is_empty() {
            request.passages = corpus.best_for_each(statements, PASSAGES_PER_SENTENCE).await;
        }
    }
    widened
}
