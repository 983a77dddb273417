//! Searches the project's files for many names in one pass, with no index.

use std::cmp::Reverse;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Instant;

use aho_corasick::AhoCorasick;
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::{BinaryDetection, Searcher, SearcherBuilder, Sink, SinkMatch};

use super::definitions::looks_like_definition;
use super::project::{MAX_SOURCE_BYTES, Project};
use super::role::Role;
use crate::text::{is_compound, is_identifier_char};

/// Only the best files are kept for each term, so memory does not grow with the project.
const FILES_PER_TERM: usize = 30;
const MAX_THREADS: usize = 8;
const FILES_PER_THREAD: usize = 200;
/// A longer line is minified, and defines nothing that a reader would mean.
const MAX_DEFINITION_LINE_BYTES: usize = 500;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// In the same case, and no part of a longer name.
    Exact,
    /// In the same case, and anywhere in a word.
    Substring,
    /// In any case, and anywhere in a word.
    Loose,
}

/// What one search found.
#[derive(Debug, Default)]
pub struct Matches {
    terms: Vec<String>,
    found: Vec<TermMatches>,
    pub files_searched: usize,
    /// Why some of the project was not searched. Such a search shows that a name is there, but never that it is not.
    pub gap: Option<String>,
}

#[derive(Debug, Clone, Default)]
pub struct TermMatches {
    pub line_count: usize,
    pub file_count: usize,
    /// The best first.
    pub files: Vec<FileMatch>,
}

#[derive(Debug, Clone)]
pub struct FileMatch {
    pub path: PathBuf,
    pub role: Role,
    pub line_count: usize,
    /// Whether a line looks like the term's definition.
    pub defines: bool,
    /// Grows with the number of terms in the file.
    relevance: usize,
}

impl Matches {
    /// `None` if the term was not searched for.
    pub fn of(&self, term: &str) -> Option<&TermMatches> {
        self.found.get(self.terms.iter().position(|searched| searched == term)?)
    }

    fn absorb(mut self, other: Self) -> Self {
        self.files_searched += other.files_searched;
        self.gap = self.gap.or(other.gap);
        for (mine, theirs) in self.found.iter_mut().zip(other.found) {
            mine.line_count += theirs.line_count;
            mine.file_count += theirs.file_count;
            mine.files.extend(theirs.files);
        }
        self
    }
}

impl TermMatches {
    /// Whether the project's own code or settings seem to define the term.
    pub fn is_defined(&self) -> bool {
        self.files.iter().any(|file| file.defines && file.role <= Role::Test)
    }

    fn keep_best(&mut self) {
        self.files.sort_by(|a, b| a.order().cmp(&b.order()));
        self.files.truncate(FILES_PER_TERM);
    }
}

impl FileMatch {
    /// A definition moves a file up by one role and a half.
    fn order(&self) -> impl Ord {
        let class = 2 * self.role as usize + if self.defines { 0 } else { 3 };
        (class, Reverse(self.relevance), self.path.as_os_str())
    }
}

/// Searches every file that the project lists. Blocks.
pub fn search(project: &Project, terms: &[String], mode: Mode, deadline: Instant) -> Matches {
    let listing = project.files();
    let mut matches = search_files(project, &listing.paths, terms, mode, deadline);
    matches.gap = listing.gap.clone().or(matches.gap);
    matches
}

pub fn search_files(project: &Project, paths: &[PathBuf], terms: &[String], mode: Mode, deadline: Instant) -> Matches {
    if terms.is_empty() {
        return Matches::default();
    }
    let Some(patterns) = Patterns::new(terms, mode) else {
        return Matches { gap: Some("the names are too many or too long to search for".into()), ..Matches::default() };
    };
    let job = ProjectSearch { project, paths, terms, patterns, next: AtomicUsize::new(0), deadline };
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let threads = cores.min(MAX_THREADS).min(paths.len().div_ceil(FILES_PER_THREAD));
    let mut matches = thread::scope(|scope| {
        // If a thread cannot start, the others take its share.
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, || job.work()).ok();
        let others: Vec<_> = (1..threads).filter_map(spawn).collect();
        let joined =
            others.into_iter().map(|other| other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        joined.fold(job.work(), Matches::absorb)
    });
    matches.found.iter_mut().for_each(TermMatches::keep_best);
    Matches { terms: terms.to_vec(), ..matches }
}

struct Patterns {
    /// Finds the lines that have any term.
    lines: RegexMatcher,
    /// Tells which terms a line has.
    terms: AhoCorasick,
    weights: Vec<usize>,
    mode: Mode,
}

impl Patterns {
    fn new(terms: &[String], mode: Mode) -> Option<Self> {
        let is_loose = mode == Mode::Loose;
        let mut lines = RegexMatcherBuilder::new();
        // ASCII word boundaries are faster, and let a name stand right against Chinese or Japanese text.
        lines
            .fixed_strings(true)
            .unicode(false)
            .word(mode == Mode::Exact)
            .case_insensitive(is_loose)
            .line_terminator(Some(b'\n'));
        Some(Self {
            lines: lines.build_many(terms).ok()?,
            terms: AhoCorasick::builder().ascii_case_insensitive(is_loose).build(terms).ok()?,
            weights: terms.iter().map(|term| if is_compound(term) { 3 } else { 1 }).collect(),
            mode,
        })
    }

    /// `place` tells the line from the file's other lines, and is never 0.
    fn count(&self, place: u64, line: &str, tallies: &mut [TermCount]) {
        for found in self.terms.find_overlapping_iter(line) {
            let (before, after) = (&line[..found.start()], &line[found.end()..]);
            let is_whole = !before.ends_with(is_identifier_char) && !after.starts_with(is_identifier_char);
            let tally = &mut tallies[found.pattern()];
            if (is_whole || self.mode != Mode::Exact) && tally.last_line != place {
                (tally.last_line, tally.lines) = (place, tally.lines + 1);
                tally.defines = tally.defines || (line.len() <= MAX_DEFINITION_LINE_BYTES && defines(before, after));
            }
        }
    }
}

/// A loose match is widened to the name that it is part of.
fn defines(before: &str, after: &str) -> bool {
    looks_like_definition(before.trim_end_matches(is_identifier_char), after.trim_start_matches(is_identifier_char))
}

/// One term in one file.
#[derive(Clone, Copy, Default)]
struct TermCount {
    lines: usize,
    last_line: u64,
    defines: bool,
}

/// Counts the terms in each line that matches. The library's own sinks need line numbers, which take time to find.
struct LineCounter<'a> {
    patterns: &'a Patterns,
    tallies: &'a mut [TermCount],
}

impl Sink for LineCounter<'_> {
    type Error = io::Error;

    fn matched(&mut self, _: &Searcher, line: &SinkMatch<'_>) -> io::Result<bool> {
        self.patterns.count(line.absolute_byte_offset() + 1, &String::from_utf8_lossy(line.bytes()), self.tallies);
        Ok(true)
    }
}

struct ProjectSearch<'a> {
    project: &'a Project,
    paths: &'a [PathBuf],
    terms: &'a [String],
    patterns: Patterns,
    /// The index of the next path that no thread has taken.
    next: AtomicUsize,
    deadline: Instant,
}

impl ProjectSearch<'_> {
    fn work(&self) -> Matches {
        let mut matches = Matches { found: vec![TermMatches::default(); self.terms.len()], ..Matches::default() };
        let mut searcher = SearcherBuilder::new().line_number(false).binary_detection(BinaryDetection::quit(0)).build();
        // A clone has a cache of its own, so the threads do not wait for each other.
        let lines = self.patterns.lines.clone();
        let mut tallies = vec![TermCount::default(); self.terms.len()];
        while let Some(path) = self.paths.get(self.next.fetch_add(1, Ordering::Relaxed)) {
            if Instant::now() >= self.deadline {
                matches.gap = Some("the time for searching the project ran out".into());
                break;
            }
            tallies.fill(TermCount::default());
            if let Err(error) = self.search_file(&mut searcher, &lines, path, &mut tallies) {
                matches.gap = self.gap_left_by(path, &error).or(matches.gap);
            }
            matches.files_searched += 1;
            self.record(path, &tallies, &mut matches.found);
        }
        matches
    }

    fn search_file(
        &self,
        searcher: &mut Searcher,
        lines: &RegexMatcher,
        path: &Path,
        tallies: &mut [TermCount],
    ) -> io::Result<()> {
        let mut file = File::open(path)?.take(MAX_SOURCE_BYTES as u64);
        searcher.search_reader(lines, &mut file, LineCounter { patterns: &self.patterns, tallies })?;
        if file.limit() == 0 { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(()) }
    }

    /// The tail of a large data file does not count as code that was missed.
    fn gap_left_by(&self, path: &Path, error: &io::Error) -> Option<String> {
        let label = self.project.label(path);
        match error.kind() {
            io::ErrorKind::NotFound => None,
            io::ErrorKind::FileTooLarge if Role::of(&label) != Role::Source => None,
            kind => Some(format!("`{label}` could not be searched ({kind})")),
        }
    }

    fn record(&self, path: &Path, tallies: &[TermCount], found: &mut [TermMatches]) {
        let weighted = tallies.iter().zip(&self.patterns.weights);
        let relevance = weighted.filter(|(tally, _)| tally.lines > 0).map(|(_, weight)| weight).sum();
        if relevance == 0 {
            return;
        }
        let role = Role::of(&self.project.label(path));
        for (tally, term) in tallies.iter().zip(found).filter(|(tally, _)| tally.lines > 0) {
            term.line_count += tally.lines;
            term.file_count += 1;
            term.files.push(FileMatch {
                path: path.into(),
                role,
                line_count: tally.lines,
                defines: tally.defines,
                relevance,
            });
            if term.files.len() >= 4 * FILES_PER_TERM {
                term.keep_best();
            }
        }
    }
}
