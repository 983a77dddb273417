//! Runs the searches that reviewers asked for.

use std::time::Instant;

use super::picker::{Picking, excerpts};
use super::topic::{Topic, search_terms};
use crate::draft::references::{Name, PathReference, names_in_request, paths_in};
use crate::evidence::excerpts::Excerpt;
use crate::text::Span;
use crate::workspace::search::{Matches, Mode, search};
use crate::workspace::{Project, Role};

/// How many files are read for a term that is there only in another case, or inside longer names.
const FILES_PER_LOOSE_TERM: usize = 2;
const MIN_LOOSE_TERM_BYTES: usize = 4;

/// What the reviewers want searched for to settle one claim.
#[derive(Debug, Clone)]
pub struct LookUp {
    pub span: Span,
    pub claim: String,
    /// Names, paths and phrases.
    pub terms: Vec<String>,
}

/// Blocks.
pub fn look_up(project: &Project, requests: &[LookUp], deadline: Instant) -> Vec<Excerpt> {
    if !project.is_searchable() {
        return Vec::new();
    }
    // Half of the time is kept for reading what the searches find.
    let search_deadline = deadline - deadline.saturating_duration_since(Instant::now()) / 2;
    let mut topics: Vec<Topic> = requests.iter().map(topic_of).collect();
    let terms = search_terms(&topics);
    let exact = search(project, &terms, Mode::Exact, search_deadline);

    // A reviewer has to guess at names that it has not seen.
    let is_missing =
        |term: &String| exact.of(term).is_some_and(|found| found.files.iter().all(|it| it.role > Role::Other));
    let missing: Vec<String> =
        terms.into_iter().filter(|term| term.len() >= MIN_LOOSE_TERM_BYTES && is_missing(term)).collect();
    let loose = search(project, &missing, Mode::Loose, search_deadline);
    for topic in &mut topics {
        // A hidden file is shown only if the draft itself names it.
        topic.paths.retain(|path| Role::of(&path.path) != Role::Hidden);
        let files: Vec<_> = topic.names.iter().flat_map(|name| loose_files(project, &loose, name)).collect();
        topic.paths.extend(files);
    }
    excerpts(project, &topics, &exact, Picking::NamesAndWords, deadline)
}

fn topic_of(request: &LookUp) -> Topic {
    let terms = || request.terms.iter().map(|term| term.trim().trim_matches(['`', '"', '\'']));
    Topic {
        span: request.span,
        text: format!("{} {}", request.claim, request.terms.join(" ")),
        names: terms().flat_map(names_in_request).collect(),
        paths: terms().flat_map(paths_in).collect(),
        needs_every_use: true,
        is_query: false,
    }
}

fn loose_files(project: &Project, loose: &Matches, name: &Name) -> Vec<PathReference> {
    let files = loose.of(&name.text).into_iter().flat_map(|found| &found.files).filter(|file| file.role <= Role::Other);
    let reference = |path| PathReference { path: project.label(path), line: None, span: name.span };
    files.take(FILES_PER_LOOSE_TERM).map(|file| reference(&file.path)).collect()
}
