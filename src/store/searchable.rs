//! What a search looks through: the words that a reader sees, without Markdown's marks or the reviewers' names.

use itertools::Itertools;
use pulldown_cmark::{Event, Tag, TagEnd};

use super::Unreadable;
use crate::debate::{Debate, Member};
use crate::record::Record;
use crate::text::{self, SearchText};

pub fn of_record(record: &Record) -> Vec<SearchText> {
    let claims = || record.claims.iter();
    let findings = || claims().flat_map(|claim| &claim.findings);
    let concerns = || record.concerns.iter();
    let evidence = || claims().flat_map(|claim| &claim.evidence).chain(concerns().flat_map(|it| &it.evidence));
    let changed_files = record.work.iter().flat_map(|work| &work.files).map(|file| &file.path);
    let commands = record.work.iter().flat_map(|work| &work.runs).map(|run| &run.command);
    let corrections = claims().map(|it| &it.correction).chain(findings().map(|it| &it.correction));
    let quotations = evidence().map(|it| &it.quote).chain(findings().flat_map(|it| &it.quote));
    let checks = record.checks.iter().flat_map(|it| [&it.detail, &it.target]);
    let sources = evidence().map(|it| &it.source).chain(record.sources.iter().map(|it| &it.source));
    let mut texts = vec![
        markdown("Draft", [&record.draft]),
        plain("Concern", concerns().flat_map(|it| [&it.text, &it.remedy])),
        plain("Claim", claims().map(|it| &it.text)),
        plain("Correction", corrections.flatten()),
        plain("Quotation", quotations),
        markdown("Reason", findings().map(|it| &it.reason)),
        plain("Check", checks.chain(claims().flat_map(|it| &it.check))),
        plain("Command", record.checks.iter().flat_map(|it| &it.run).flat_map(|it| [&it.command, &it.output])),
        plain("Work", changed_files.chain(commands)),
        markdown("Assessment", assessments(record)),
        plain("Missed resource", record.missed_resources.iter().flat_map(|it| [&it.title, &it.why, &it.url])),
        plain("Source", sources),
        plain("Warning", record.warnings.iter().map(|it| &it.message)),
    ];
    texts.extend(record.debate.iter().flat_map(speeches));
    texts
}

impl Debate {
    pub(crate) fn searchable(&self) -> Vec<SearchText> {
        std::iter::once(plain("Question", [&self.prompt])).chain(speeches(self)).collect()
    }
}

impl Unreadable {
    pub fn searchable(&self) -> SearchText {
        file_name("File", [&self.name, &self.why])
    }
}

fn speeches(debate: &Debate) -> [SearchText; 4] {
    let winners = debate.results.iter().flat_map(|it| &it.winners).filter(|_| debate.has_quorum());
    let names: Vec<&str> = winners.filter_map(|it| Member::with_id(it.member_id)).map(|member| member.name).collect();
    [
        SearchText::new("Winner", names.join(", ")),
        markdown("Synthesis", debate.results.iter().map(|it| &it.synthesis)),
        markdown("Opinion", debate.opinions.values().map(|it| &it.opinion)),
        markdown("Vote", debate.votes.values().map(|it| &it.reasoning)),
    ]
}

/// The record's assessment repeats the synthesis, or else the reviewers' own with their names.
fn assessments(record: &Record) -> Vec<&String> {
    let own: Vec<&String> = record.reviewers.iter().map(|it| &it.assessment).filter(|it| !it.is_empty()).collect();
    if own.is_empty() && record.debate.is_none() { vec![&record.assessment] } else { own }
}

/// Text in which only backticks have a meaning.
pub fn plain<'a>(place: &'static str, texts: impl IntoIterator<Item = &'a String>) -> SearchText {
    SearchText::new(place, texts.into_iter().join("\n").replace('`', ""))
}

pub fn file_name<'a>(place: &'static str, texts: impl IntoIterator<Item = &'a String>) -> SearchText {
    SearchText { is_file_name: true, ..plain(place, texts) }
}

pub fn markdown<'a>(place: &'static str, texts: impl IntoIterator<Item = &'a String>) -> SearchText {
    let mut lines = texts.into_iter().map(|text| without_markup(text)).map(|(words, addresses)| words + &addresses);
    SearchText::new(place, lines.join("\n"))
}

/// The words with a line for each block, and the addresses of the links with a line for each.
pub fn without_markup(markdown: &str) -> (String, String) {
    // Most reasons have no markup, and parsing is the slow part of a first search.
    if !markdown.bytes().any(|byte| matches!(byte, b'*' | b'_' | b'`' | b'[' | b'&' | b'\\' | b'<' | b'#' | b'\n')) {
        return (markdown.into(), String::new());
    }
    let (mut words, mut addresses) = (String::with_capacity(markdown.len()), String::new());
    for (event, _) in text::markdown::parse(markdown) {
        match event {
            Event::Text(it) | Event::Code(it) | Event::Html(it) | Event::InlineHtml(it) => words.push_str(&it),
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link) => {}
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                addresses.extend([&*dest_url, "\n"])
            }
            Event::SoftBreak | Event::End(TagEnd::TableCell) => words.push(' '),
            Event::HardBreak | Event::End(_) | Event::Start(Tag::List(_)) => words.push('\n'),
            _ => {}
        }
    }
    (words, addresses)
}
