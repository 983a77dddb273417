//! A sentence or a claim, with what to search the project for on its behalf.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::draft::references::{Mention, Name, PathReference, names_in, paths_in};
use crate::draft::{Draft, cues};
use crate::text::{self, Span, is_among, is_compound};

/// More names than this slow the search down, and no prompt has room for them.
const MAX_TERMS: usize = 300;
const MAX_TOPICS: usize = 500;
const MAX_TOPIC_CHARS: usize = 1_000;

#[derive(Debug, Clone, Default)]
pub struct Topic {
    pub span: Span,
    pub text: String,
    pub names: Vec<Name>,
    pub paths: Vec<PathReference>,
    /// Whether it can be settled only by every use of its names.
    pub needs_every_use: bool,
    /// It is the user's question, which only hints at what the draft is about.
    pub is_query: bool,
}

/// Makes one topic for each sentence, one for each other line that has a name, and one for the query.
pub fn topics_of(draft: &Draft, query: &str) -> Vec<Topic> {
    let (text, references) = (draft.text(), draft.references());
    let whole = Span { start: 0, end: text.len() };
    let mut topics: BTreeMap<Span, Topic> =
        draft.sentences_in(whole).iter().map(|it| (it.span, Topic::default())).collect();
    let home = |span: Span| draft.sentences_in(span).first().map_or_else(|| draft.line_around(span), |it| it.span);
    for name in &references.names {
        topics.entry(home(name.span)).or_default().names.push(name.clone());
    }
    for path in &references.paths {
        topics.entry(home(path.span)).or_default().paths.push(path.clone());
    }
    let describe = |(span, topic): (Span, Topic)| {
        let text = text::head(span.of(text), MAX_TOPIC_CHARS);
        Topic { span, text: text.into(), needs_every_use: is_exhaustive(text), ..topic }
    };
    let mut topics: Vec<Topic> = topics.into_iter().map(describe).collect();
    if topics.len() > MAX_TOPICS {
        topics.sort_by_key(|topic| topic.names.iter().map(|name| name.mention).min().unwrap_or(Mention::Block));
        topics.truncate(MAX_TOPICS);
    }
    let query = text::head(query, MAX_TOPIC_CHARS);
    let (names, paths) = (names_in(query), paths_in(query));
    topics.push(Topic { span: whole, text: query.into(), names, paths, needs_every_use: false, is_query: true });
    topics
}

fn is_exhaustive(sentence: &str) -> bool {
    text::words(sentence).iter().any(|word| is_among(&word.lowercase, cues::ABOUT_EVERY_USE))
}

/// The distinct names, the most deliberate and most specific first.
pub fn search_terms(topics: &[Topic]) -> Vec<String> {
    let names = topics.iter().flat_map(|topic| &topic.names);
    let best_first = names.sorted_by_cached_key(|name| (name.mention, !is_compound(&name.text)));
    best_first.map(|name| &name.text).unique().take(MAX_TERMS).cloned().collect()
}
