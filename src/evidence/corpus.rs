//! All the passages that one review has read.

use std::collections::HashSet;
use std::sync::Arc;

use itertools::Itertools;

use super::excerpts::{Excerpt, select_excerpts};
use super::ranking::PassageIndex;
use crate::blocking;
use crate::claims::{Origin, Passage};
use crate::draft::KnownSecrets;
use crate::text::Span;

/// An immutable value that is cheap to clone. Its methods rank on a blocking thread.
#[derive(Clone, Default)]
pub struct Corpus {
    index: Arc<PassageIndex>,
    excerpts: Arc<Vec<Excerpt>>,
    /// They are masked in every passage that is added, wherever it comes from.
    secrets: Arc<KnownSecrets>,
}

impl Corpus {
    pub fn new(secrets: Arc<KnownSecrets>) -> Self {
        Self { secrets, ..Self::default() }
    }

    /// The corpus with these passages added. The index is copied only if a clone of the corpus is still alive.
    pub async fn with(mut self, mut passages: Vec<Passage>) -> Self {
        if passages.is_empty() {
            return self;
        }
        blocking::run(move || {
            passages.iter_mut().for_each(|passage| passage.mask(&self.secrets));
            Arc::make_mut(&mut self.index).extend(passages);
            self
        })
        .await
    }

    pub fn with_excerpts(mut self, mut excerpts: Vec<Excerpt>) -> Self {
        excerpts.iter_mut().for_each(|excerpt| excerpt.passage.mask(&self.secrets));
        Arc::make_mut(&mut self.excerpts).extend(excerpts);
        self
    }

    /// The corpus without the excerpts whose every line is already in this briefing, in a diff or a function.
    pub fn not_repeating(&self, briefing: &[Passage]) -> Self {
        let is_repeated = |excerpt: &&Excerpt| {
            let Passage { source, text, .. } = &excerpt.passage;
            let mut of_file = briefing.iter().filter(|passage| passage.source.trim_start_matches("diff ") == source);
            of_file.any(|shown| text.lines().all(|line| shown.text.contains(line)))
        };
        let excerpts = self.excerpts.iter().filter(|excerpt| !is_repeated(excerpt)).cloned().collect();
        Self { excerpts: Arc::new(excerpts), ..self.clone() }
    }

    pub fn has_excerpts(&self) -> bool {
        !self.excerpts.is_empty()
    }

    /// Whether there is nothing to rank. Excerpts do not count.
    pub fn is_empty(&self) -> bool {
        self.index.passages().is_empty()
    }

    /// The best passages for these claims that fit the budget, in the order of their sources.
    pub async fn select(&self, claims: Vec<String>, budget_chars: usize) -> Vec<Passage> {
        if self.is_empty() {
            return Vec::new();
        }
        self.query(move |index| index.select(&Vec::from_iter(claims.iter().map(String::as_str)), budget_chars)).await
    }

    /// The ranked passages that the excerpts about these spans do not repeat, and as many of those as fit the budget.
    pub fn add_excerpts(&self, mut ranked: Vec<Passage>, spans: &[Span], budget_chars: usize) -> Vec<Passage> {
        // For a file that the draft names, the excerpts are better chosen than the ranked passages.
        let has_excerpts =
            |passage: &Passage| self.excerpts.iter().any(|excerpt| excerpt.passage.source == passage.source);
        ranked.retain(|passage| passage.origin != Origin::Project || !has_excerpts(passage));
        let excerpts = select_excerpts(&self.excerpts, spans, budget_chars);
        ranked.retain(|passage| {
            !excerpts.iter().any(|it| it.source == passage.source && it.text.contains(&passage.text))
        });
        [ranked, excerpts].concat()
    }

    /// Up to `count` passages for each claim.
    pub async fn best_for_each(&self, claims: Vec<String>, count: usize) -> Vec<Passage> {
        self.query(move |index| index.best_for_each(&claims, count)).await
    }

    /// For each claim, whether a page that the draft links to bears on it.
    pub async fn has_linked_passage(&self, claims: Vec<String>) -> Vec<bool> {
        if self.index.passages().iter().all(|passage| passage.origin != Origin::Linked) {
            return vec![false; claims.len()];
        }
        self.query(move |index| claims.iter().map(|claim| index.ranks_any_from(Origin::Linked, claim)).collect()).await
    }

    pub(super) async fn query<T: Send + 'static>(&self, query: impl FnOnce(&PassageIndex) -> T + Send + 'static) -> T {
        let index = self.index.clone();
        blocking::run(move || query(&index)).await
    }

    pub fn source_names(&self) -> HashSet<String> {
        self.index.passages().iter().map(|passage| passage.source.clone()).collect()
    }

    /// The sources of the corpus and of these passages, the most trusted first.
    pub fn sources_with(&self, more: &[Passage]) -> Vec<String> {
        let passages = self.index.passages().iter().chain(self.excerpts.iter().map(|it| &it.passage)).chain(more);
        let by_origin = passages.map(|passage| (passage.origin, &passage.source)).dedup().sorted();
        by_origin.map(|(_, source)| source).unique().cloned().collect()
    }
}
