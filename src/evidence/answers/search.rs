//! Answers a request for every place that has an exact text. The answer says whether the search was complete, so that
//! a search that finds nothing can be quoted as proof.

use std::path::PathBuf;
use std::time::Instant;

use globset::Glob;
use itertools::Itertools;

use super::{Answerer, OVERHEAD_CHARS, RequestAnswer, is_at};
use crate::claims::{Origin, Passage};
use crate::evidence::room::first_lines;
use crate::text::{self, count};
use crate::workspace::SourceFile;
use crate::workspace::search::{Mode, search_files};

const SOURCE: &str = "project search";
const MAX_TEXT_CHARS: usize = 300;
/// How much of a line is shown on each side of the text.
const CONTEXT_BYTES: usize = 120;
/// Few matches are each shown with the lines around them, which often saves the reviewer a round.
const FEW_MATCHES: usize = 6;
const CONTEXT_LINES: usize = 3;
/// A reviewer who writes these may have meant a regular expression.
const PATTERN_SIGNS: [&str; 5] = ["|", ".*", "\\", "^", ".+"];

/// What one search found.
struct SearchFindings {
    /// What was searched, in words.
    scope: String,
    origin: Origin,
    /// The files that have the text, with their secrets masked.
    files: Vec<SourceFile>,
    /// How many more files have it.
    unread_files: usize,
    /// Why some files were not searched.
    gap: Option<String>,
}

impl Answerer<'_> {
    pub(super) fn search(&self, wanted: &str, within: Option<&str>, max_chars: usize) -> RequestAnswer {
        if wanted.trim().is_empty() || wanted.contains(['\n', '\r']) || wanted.chars().count() > MAX_TEXT_CHARS {
            return Err(format!("a search takes a text of one line, with 1 to {MAX_TEXT_CHARS} characters"));
        }
        let place = self.work.label(within.unwrap_or_default().as_ref());
        let found = self.search_project(wanted, &place).or_else(|| self.search_package(wanted, &place));
        let found = found.ok_or("neither the project nor an installed package has files there that may be searched")?;
        let matches: Vec<(&SourceFile, usize)> =
            found.files.iter().flat_map(|file| lines_with(file, wanted).map(move |line| (file, line))).collect();
        let is_few = matches.len() <= FEW_MATCHES;
        let describe = |(file, line): &(&SourceFile, usize)| match found.origin {
            Origin::Project if !self.may_show(&file.label) => format!("{}:{}, a hidden file", file.label, line + 1),
            _ if is_few => with_context(file, *line, wanted),
            _ => format!("{}:{}: {}", file.label, line + 1, around(file.line(*line), wanted)),
        };
        let whole = matches.iter().map(describe).join("\n");
        let shown = first_lines(&whole, max_chars.saturating_sub(2 * OVERHEAD_CHARS));
        let summary = summary(wanted, &found, &matches, shown.len() < whole.len());
        Ok(vec![Passage::new(SOURCE, format!("{summary}\n{shown}").trim_end(), found.origin)])
    }

    /// Gives `None` if the project has no file at the place.
    fn search_project(&self, wanted: &str, place: &str) -> Option<SearchFindings> {
        let paths = self.project_files_at(place).filter(|paths| !paths.is_empty())?;
        let matches = search_files(self.project, &paths, &[wanted.to_owned()], Mode::Substring, self.deadline);
        let hits = matches.of(wanted).cloned().unwrap_or_default();
        let read = hits.files.iter().filter_map(|file| Some((&file.path, self.project.read_text(&file.path).ok()?)));
        let files: Vec<SourceFile> =
            read.map(|(path, text)| self.source_file(self.project.label(path), &text)).collect();
        let name = if place.is_empty() { "the project".into() } else { format!("`{}`", text::one_line(place)) };
        Some(SearchFindings {
            scope: format!("{name} ({}, without ignored files and installed packages)", count(paths.len(), "file")),
            origin: Origin::Project,
            unread_files: hits.file_count - files.len(),
            gap: self.project.files().gap.clone().or(matches.gap),
            files,
        })
    }

    /// The place is a file, a folder, the end of a file's path, or a pattern such as `*.ts`.
    fn project_files_at(&self, place: &str) -> Option<Vec<PathBuf>> {
        let all = self.project.is_searchable().then(|| &self.project.files().paths)?;
        let matching = |is_meant: &dyn Fn(&str) -> bool| -> Vec<PathBuf> {
            all.iter().filter(|path| is_meant(&self.project.label(path))).cloned().collect()
        };
        let exact = matching(&|label| is_at(label, place));
        if !exact.is_empty() {
            return Some(exact);
        }
        let pattern = Glob::new(&format!("**/{place}")).ok()?.compile_matcher();
        Some(matching(&|label| pattern.is_match(label)))
    }

    fn search_package(&self, wanted: &str, place: &str) -> Option<SearchFindings> {
        let (package, paths) = self.packages.files_at(place)?;
        let (mut files, mut gap) = (Vec::new(), None);
        for path in &paths {
            match self.packages.file(&package, path) {
                _ if Instant::now() >= self.deadline => {
                    gap = Some("the time for searching ran out".into());
                    break;
                }
                Some(file) if file.text.contains(wanted) => files.push(self.source_file(file.citation(), &file.text)),
                Some(_) => {}
                None => gap = Some("some of the files could not be read".into()),
            }
        }
        let scope =
            format!("`{}` ({} of {})", text::one_line(place), count(paths.len(), "source file"), package.title());
        Some(SearchFindings { scope, origin: Origin::Package, files, unread_files: 0, gap })
    }
}

/// The numbers of the lines that have the text, from 0.
fn lines_with<'a>(file: &'a SourceFile, wanted: &'a str) -> impl Iterator<Item = usize> + 'a {
    (0..file.line_count()).filter(move |line| file.line(*line).contains(wanted))
}

fn summary(wanted: &str, found: &SearchFindings, matches: &[(&SourceFile, usize)], is_cut: bool) -> String {
    let SearchFindings { scope, gap, unread_files, .. } = found;
    let files = matches.chunk_by(|(a, _), (b, _)| a.label == b.label).count();
    let extent = format!("`{wanted}` is on {} in {} of {scope}", count(matches.len(), "line"), count(files, "file"));
    match gap {
        Some(gap) if matches.is_empty() => format!("`{wanted}` was not found in {scope}, which proves nothing: {gap}."),
        Some(gap) => format!("{extent} at least. This search is incomplete: {gap}."),
        None if *unread_files > 0 => format!(
            "{extent}, and in {} besides. This list is incomplete; search in one folder to see the rest.",
            count(*unread_files, "file")
        ),
        None if is_cut => format!("{extent}. This list is incomplete; search in one folder to see the rest."),
        None if !matches.is_empty() => format!("{extent}, and nowhere else. This search is complete."),
        None if text::contains_any(wanted, &PATTERN_SIGNS) => format!(
            "No file of {scope} contains the characters `{wanted}`. This search is complete, but it took them literally and \
             not as a pattern."
        ),
        None => format!("No file of {scope} contains `{wanted}`. This search is complete."),
    }
}

fn with_context(file: &SourceFile, line: usize, wanted: &str) -> String {
    let first = line.saturating_sub(CONTEXT_LINES);
    let mut lines =
        (first..file.line_count().min(line + CONTEXT_LINES + 1)).map(|line| around(file.line(line), wanted));
    let enclosing = file.qualified_name_at(line).map(|name| format!(", in {name}")).unwrap_or_default();
    format!("\n{}:{}{enclosing}:\n{}", file.label, line + 1, lines.join("\n"))
}

/// The part of a line that is near the text.
fn around<'a>(line: &'a str, wanted: &str) -> &'a str {
    let start = line.find(wanted).unwrap_or(0);
    let end = line.floor_char_boundary(start + wanted.len() + CONTEXT_BYTES);
    &line[line.floor_char_boundary(start.saturating_sub(CONTEXT_BYTES))..end]
}
