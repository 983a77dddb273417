//! Listing and searching reviews.

use std::path::Path;
use std::sync::LazyLock;

use chrono::{DateTime, FixedOffset, Local, NaiveDateTime};
use encoding_rs::UTF_8;
use regex::Regex;
use serde::Serialize;

use super::reviews::{TIME_FORMAT, read_listed_record};
use super::{ReviewFiles, SavedReview, Store, Unreadable, newest, read, searchable};
use crate::claims::Verdict;
use crate::record::{Outcome, Record};
use crate::report::Style;
use crate::text::{self, Search, SearchText};

/// How much of a draft stands in for a missing question.
const TITLE_CHARS: usize = 100;
/// Council writes a record's time within this many bytes of the start of its file.
const RECORD_HEAD_BYTES: u64 = 512;

/// Saved reviews, newest first, and the broken files that were met among them.
#[derive(Debug, Clone, Default)]
pub struct ReviewListing {
    pub reviews: Vec<ReviewSummary>,
    pub unreadable: Vec<Unreadable>,
}

/// One line of a listing.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ReviewSummary {
    pub id: String,
    pub created: DateTime<FixedOffset>,
    pub query: String,
    /// `None` for a review that has only Markdown.
    pub outcome: Option<Outcome>,
    /// The query, or the first words of the draft if there is none.
    #[serde(skip)]
    pub title: String,
    /// The outcome as people are told it, with the verdict whose colour it takes.
    #[serde(skip)]
    pub label: Option<(String, Verdict)>,
    /// Why a search found it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub matches: Vec<SearchText>,
}

/// A review read from one file: its record, or else its Markdown.
#[derive(Debug)]
pub struct LoadedReview {
    pub summary: ReviewSummary,
    pub record: Option<Record>,
    markdown: String,
}

impl Store {
    /// The newest `limit` reviews that have all the words of `search`. Reads little further than that.
    pub fn list_reviews(&self, search: Option<&str>, limit: Option<usize>) -> ReviewListing {
        let search = Search::new(search.unwrap_or_default());
        let mut unreadable = Vec::new();
        let folder = self.review_files(&mut unreadable);
        let reviews = newest(&folder, limit.unwrap_or(usize::MAX), |files| {
            let summary = files.load(&mut unreadable)?.summary_if_found(&search)?;
            Some((summary.created, summary))
        });
        ReviewListing { reviews, unreadable }
    }
}

impl ReviewFiles {
    /// When the review was made, as far as can be told without reading it.
    pub fn time(&self) -> DateTime<FixedOffset> {
        time_of(&self.id, &self.main_path())
    }

    /// The time at the start of the record, which is far cheaper to read than the whole of it.
    pub fn recorded_time(&self) -> Option<DateTime<FixedOffset>> {
        let head = read::first_bytes(&self.record_path()?, RECORD_HEAD_BYTES).ok()?;
        let head = text::to_unicode(&head, Some(UTF_8));
        let (_, rest) = head.split_once("\"created\":")?;
        DateTime::parse_from_rfc3339(rest.split('"').nth(1)?).ok()
    }

    /// Reads the review, and adds whichever of its files proves broken to `unreadable`.
    pub fn load(&self, unreadable: &mut Vec<Unreadable>) -> Option<LoadedReview> {
        match self.record_path().map(|path| read_listed_record(&path)) {
            Some(Ok(record)) => {
                let summary = ReviewSummary::of_record(&self.id, &record);
                return Some(LoadedReview { summary, record: Some(record), markdown: String::new() });
            }
            Some(Err(broken)) => unreadable.push(broken),
            None => {}
        }
        let path = self.markdown_path()?;
        let markdown = read::text(&path).map_err(|broken| unreadable.push(broken)).ok()?;
        let summary = ReviewSummary::of_markdown(&self.id, &markdown, &path);
        Some(LoadedReview { summary, record: None, markdown })
    }
}

impl SavedReview {
    pub fn summary(&self) -> ReviewSummary {
        match &self.record {
            Some(record) => ReviewSummary::of_record(&self.id, record),
            None => ReviewSummary::of_markdown(&self.id, &self.text(), &self.path),
        }
    }
}

impl ReviewSummary {
    fn of_record(id: &str, record: &Record) -> Self {
        let query = text::clean(&record.query);
        let title = if query.trim().is_empty() { first_words(&record.draft) } else { query.clone() };
        let (outcome, label) = (Some(record.outcome), Some(record.outcome_label()));
        Self { id: id.into(), created: record.created, query, outcome, title, label, matches: Vec::new() }
    }

    /// Takes the query from the text or else the name, and the time from the name or else the file.
    fn of_markdown(id: &str, markdown: &str, path: &Path) -> Self {
        /// A heading or a label such as `**User Query:**`, and the first words after it.
        static QUERY: LazyLock<Option<Regex>> = LazyLock::new(|| {
            let label = r"(?:(?:original|user|user's|the) )*(?:query|question)";
            Regex::new(&format!(r"(?im-u)^[#*_ -]*{label}[*_ ]*(?::[*_ ]*|$)[\s>]*(?:```[`a-z]*\s*)?(?u:(.+))")).ok()
        });
        let slug = NaiveDateTime::parse_and_remainder(id, TIME_FORMAT).map_or(id, |(_, slug)| slug);
        let stated = QUERY.as_ref().and_then(|query| query.captures(markdown)?.get(1));
        let query = match stated.map(|words| words.as_str()).filter(|words| !words.starts_with('#')) {
            Some(words) => text::one_line(words),
            None => text::one_line(&slug.replace(['-', '_'], " ")),
        };
        let (created, title) = (time_of(id, path), query.clone());
        Self { id: id.into(), created, query, outcome: None, title, label: None, matches: Vec::new() }
    }

    /// The review as a line of a printed list, followed by a line for each excerpt that a search matched.
    pub fn listed(&self, style: Style) -> String {
        let label = self.label.as_ref().map_or("Markdown only".into(), |(words, it)| style.coloured(words, *it));
        let line = format!("{}  {label}  {}", style.source(&self.id), style.inline(&text::cut(&self.title, 100)));
        let bullet = if style == Style::Markdown { "- " } else { "" };
        let excerpts = self.matches.iter().map(|it| format!("\n  {bullet}{}: {}", it.place, style.inline(&it.text)));
        format!("{bullet}{}{}", line.trim_end(), excerpts.collect::<String>())
    }
}

fn first_words(draft: &str) -> String {
    let (words, _) = searchable::without_markup(text::head(draft, 10 * TITLE_CHARS));
    text::cut(&text::one_line(&words), TITLE_CHARS).into_owned()
}

/// The time in the name, or else the file's.
fn time_of(id: &str, path: &Path) -> DateTime<FixedOffset> {
    let named = NaiveDateTime::parse_and_remainder(id, TIME_FORMAT).ok();
    let local = named.and_then(|(time, _)| time.and_local_timezone(Local).earliest());
    local.unwrap_or_else(|| read::modified(path)).fixed_offset()
}

impl LoadedReview {
    pub fn searchable(&self) -> Vec<SearchText> {
        let mut texts = vec![searchable::plain("Question", [&self.summary.query])];
        match &self.record {
            Some(record) => texts.extend(searchable::of_record(record)),
            None => texts.push(searchable::markdown("Text", [&self.markdown])),
        }
        texts.push(searchable::file_name("Id", [&self.summary.id]));
        texts
    }

    fn summary_if_found(self, search: &Search) -> Option<ReviewSummary> {
        let texts = if search.is_empty() { Vec::new() } else { self.searchable() };
        search.matches(&texts).then(|| ReviewSummary { matches: search.excerpts(&texts), ..self.summary })
    }
}
