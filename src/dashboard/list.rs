//! The lists of reviews and of debates.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use minijinja::value::Serde;
use minijinja::{Value, context};
use serde::Serialize;

use super::debate::debate_view;
use super::filter::{OUTCOMES, ReviewFilter};
use super::index::{IndexRow, ReviewIndex};
use super::models::Models;
use super::pages::{self, Assets, PageError};
use crate::claims::ConcernKind;
use crate::debate::Debate;
use crate::store::{self, Store};
use crate::text::{self, Search, SearchText};

const PAGE_SIZE: usize = 25;
const TITLE_CHARS: usize = 160;

/// Which rows are shown, and the way to the others.
#[derive(Serialize)]
struct Pager {
    total: usize,
    page: usize,
    pages: usize,
    newer: Option<String>,
    older: Option<String>,
}

impl Pager {
    fn new(filter: &ReviewFilter, total: usize) -> Self {
        let pages = total.div_ceil(PAGE_SIZE).max(1);
        let page = filter.page().clamp(1, pages);
        let newer = (page > 1).then(|| filter.address_of_page(page - 1));
        Self { total, page, pages, newer, older: (page < pages).then(|| filter.address_of_page(page + 1)) }
    }

    fn shown(&self) -> Range<usize> {
        (self.page - 1) * PAGE_SIZE..self.total.min(self.page * PAGE_SIZE)
    }
}

pub fn reviews(store: &Store, index: &ReviewIndex, filter: &ReviewFilter) -> Result<String, PageError> {
    let mut unreadable = Vec::new();
    let folder = store.review_files(&mut unreadable);
    let (rows, pager) = if filter.is_set() {
        let rows = matching(&index.all_rows(&folder), filter);
        let pager = Pager::new(filter, rows.len());
        (rows[pager.shown()].to_vec(), pager)
    } else {
        let pager = Pager::new(filter, folder.len());
        // Thousands of reviews may have been made in the last hours, so only their times are read to put them in order.
        let newest = store::newest(&folder, pager.shown().end, |files| {
            Some((files.recorded_time().unwrap_or_else(|| index.row(files).created), files))
        });
        (newest[pager.shown()].iter().map(|files| index.row(files)).collect(), pager)
    };
    let row_view = |row: &Arc<IndexRow>| {
        let title = row.summary.as_ref().map_or("", |summary| &summary.title);
        context! { review => Serde(row.as_ref()), subject => subject(title, &row.searchable, &filter.search) }
    };
    let mut reviewers = index.reviewer_names();
    reviewers.extend(filter.reviewer());
    let values = context! {
        rows => rows.iter().map(row_view).collect::<Value>(),
        pager => Serde(pager),
        filter => filter.view(),
        outcomes => Serde(OUTCOMES.map(|outcome| (outcome, outcome.to_string()))),
        concern_kinds => Serde(ConcernKind::ALL.map(|kind| (kind, kind.in_words()))),
        reviewers => Serde(reviewers),
        unreadable => Serde(unreadable),
        empty_folder => folder.is_empty().then(|| store.reviews_dir().display().to_string()),
    };
    pages::render("reviews.html", Assets::Linked, values)
}

/// Newest first.
fn matching(rows: &[Arc<IndexRow>], filter: &ReviewFilter) -> Vec<Arc<IndexRow>> {
    let models = Models::in_rows(rows);
    let mut found: Vec<Arc<IndexRow>> = rows.iter().filter(|row| filter.matches(row, &models)).cloned().collect();
    found.sort_by_key(|row| Reverse(row.created));
    found
}

pub fn debates(store: &Store, filter: &ReviewFilter) -> Result<String, PageError> {
    let mut unreadable = Vec::new();
    let mut debates = store.all_debates(&mut unreadable);
    let empty_folder = debates.is_empty().then(|| store.debates_dir().display().to_string());
    debates.retain(|debate| filter.search.is_empty() || filter.search.matches(&debate.searchable()));
    unreadable.retain(|file| filter.search.matches(&[file.searchable()]));
    let pager = Pager::new(filter, debates.len());
    let row_view = |file: &Debate| {
        let subject = subject(&file.prompt, &file.searchable(), &filter.search);
        context! { file => Serde(file), debate => debate_view(file), subject }
    };
    let values = context! {
        rows => debates[pager.shown()].iter().map(row_view).collect::<Value>(),
        pager => Serde(pager),
        filter => filter.view(),
        unreadable => Serde(unreadable),
        empty_folder,
    };
    pages::render("debates.html", Assets::Linked, values)
}

/// A row's title, and the excerpts that show why a search found it. Each is [split](Search::split) at the words.
fn subject(question: &str, texts: &[SearchText], search: &Search) -> Value {
    let title = text::cut(&text::one_line(&question.replace('`', "")), TITLE_CHARS).into_owned();
    let excerpts = search.excerpts(texts);
    let beyond_title = excerpts.iter().filter(|excerpt| !title.contains(excerpt.text.trim_matches('…')));
    let excerpts = beyond_title.map(|it| context! { place => it.place, pieces => Serde(search.split(&it.text)) });
    context! { title => &title, pieces => Serde(search.split(&title)), excerpts => excerpts.collect::<Value>() }
}
