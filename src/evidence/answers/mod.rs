//! Answers a reviewer's requests for a file, a definition, a search, a diff or a step.
//!
//! An answer is whole if there is room for it, and otherwise says what was cut. Requests obey the same rules as the
//! rest of what is sent: no file that git ignores, no key file, and no step beyond the reviewer's clearance.

mod definition;
mod read;
mod search;

use std::ops::Range;
use std::time::Instant;

use super::Clearance;
use super::briefing::{Diff, StepText, diff_passages, passage};
use super::room::{cost, first_lines, shares};
use crate::claims::{EvidenceRequest, Origin, Passage};
use crate::draft::Draft;
use crate::text;
use crate::work::{Change, Work};
use crate::workspace::api::PackageReader;
use crate::workspace::{Project, Role, SourceFile};

/// With less room than this, an answer would be too short to settle anything.
const MIN_ANSWER_CHARS: usize = 500;
/// Room for a passage's frame and for the note that says what was cut.
const OVERHEAD_CHARS: usize = 250;
/// A longer line is minified code or data.
const MAX_LINE_CHARS: usize = 1_000;

/// The passages that answer a request, or the reason why it is refused.
pub type RequestAnswer = Result<Vec<Passage>, String>;

/// What one reviewer may read. Its methods block.
pub struct Answerer<'a> {
    pub project: &'a Project,
    pub packages: PackageReader<'a>,
    pub work: &'a Work,
    pub draft: &'a Draft,
    pub clearance: Clearance,
    pub deadline: Instant,
}

impl Answerer<'_> {
    /// One answer for each request. If they do not all fit, the longest are cut.
    pub fn answer_all(&self, requests: &[EvidenceRequest], max_chars: usize) -> Vec<RequestAnswer> {
        let mut answers: Vec<RequestAnswer> = requests.iter().map(|request| self.answer(request, max_chars)).collect();
        let sizes: Vec<usize> = answers.iter().map(|answer| answer.as_deref().map_or(0, cost)).collect();
        for (index, share) in shares(&sizes, max_chars).into_iter().enumerate() {
            if share < sizes[index] {
                answers[index] = self.answer(&requests[index], share);
            }
        }
        answers
    }

    fn answer(&self, request: &EvidenceRequest, max_chars: usize) -> RequestAnswer {
        if !self.project.is_open() {
            return Err("the project and the work may not be read in this review".into());
        }
        if max_chars < MIN_ANSWER_CHARS {
            return Err("there was no room left for it; ask for fewer things at once".into());
        }
        if Instant::now() >= self.deadline {
            return Err("the time for reading ran out".into());
        }
        let mut passages = match request {
            EvidenceRequest::Read { path, from, to } => self.read(plain(path), *from, *to, max_chars),
            EvidenceRequest::Definition(name) => self.definition(name, max_chars),
            EvidenceRequest::Search { text, within } => self.search(text, within.as_deref().map(plain), max_chars),
            EvidenceRequest::Diff(path) => self.diff(plain(path), max_chars),
            EvidenceRequest::Step(number) => self.step(*number, max_chars),
        }?;
        passages.iter_mut().for_each(|passage| passage.mask(self.project.secrets()));
        Ok(passages)
    }

    fn diff(&self, path: &str, max_chars: usize) -> RequestAnswer {
        let path = self.work.label(path.as_ref());
        let is_meant = |change: &&Change| is_at(&change.path, &path) || change.path.ends_with(&format!("/{path}"));
        let matching = |changes: &[Change]| changes.iter().filter(is_meant).cloned().collect::<Vec<_>>();
        let mut changes = matching(self.work.changes());
        if changes.is_empty() {
            changes = matching(self.work.conversation_changes());
        }
        let diffs = Diff::most_relevant_first(self.work, &changes, self.draft.text());
        match diffs.as_slice() {
            [] if self.work.repository().and_then(|it| it.status()).is_err() && !self.work.has_transcript() => {
                Err("neither git nor a transcript shows what was changed".into())
            }
            [] => {
                let place = if path.is_empty() { "any file".into() } else { format!("`{}`", text::one_line(&path)) };
                Ok(vec![passage("account", "", format!("The record of the work shows no change to {place}."))])
            }
            diffs if diffs.iter().all(Diff::is_withheld) => Err("the file is private, so its diff is withheld".into()),
            diffs => Ok(diff_passages(diffs, max_chars.saturating_sub(OVERHEAD_CHARS))),
        }
    }

    fn step(&self, number: usize, max_chars: usize) -> RequestAnswer {
        let steps = self.work.steps();
        let step = number.checked_sub(1).and_then(|index| steps.get(index)).ok_or_else(|| match steps.len() {
            0 => "this review has no transcript".to_owned(),
            last => format!("the steps are numbered from 1 to {last}"),
        })?;
        let text = StepText::new(self.work, step, self.clearance).ok_or(
            "its content is withheld, since only runs, git and files of the project may be sent to you; \
             it may show anything, so do not count it against the draft",
        )?;
        Ok(vec![text.in_full(max_chars.saturating_sub(OVERHEAD_CHARS))])
    }

    /// A hidden file often holds one person's settings, so it is shown only if the draft or the work brings it up.
    fn may_show(&self, label: &str) -> bool {
        Role::of(label) != Role::Hidden
            || self.draft.references().paths.iter().any(|path| path.may_mean(label))
            || self.work.changes().iter().any(|change| change.path == label)
    }

    fn source_file(&self, label: String, text: &str) -> SourceFile {
        SourceFile::new(self.project.masked(&label), self.project.masked(text), self.deadline)
    }
}

/// A path without the marks that models put around it.
fn plain(path: &str) -> &str {
    let path = path.trim().trim_matches(['`', '"', '\'']).trim_start_matches("./").trim_end_matches('/');
    if path == "." { "" } else { path }
}

/// Whether the file is the place, or is in the folder that the place names. The empty place is the whole project.
fn is_at(file: &str, place: &str) -> bool {
    place.is_empty() || file.strip_prefix(place).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// As many of these lines as fit, counted from 0, and a note on how to get the rest.
fn lines_of(file: &SourceFile, lines: Range<usize>, origin: Origin, max_chars: usize) -> Passage {
    let end = lines.end.min(file.line_count());
    // A prompt drops the blank lines at the start of a passage, and its citation must name the first line shown.
    let start = (lines.start..end).find(|line| !file.line(*line).trim().is_empty()).unwrap_or(lines.start);
    let shortened: Vec<_> = (start..end).map(|line| text::cut(file.line(line), MAX_LINE_CHARS)).collect();
    let whole = shortened.join("\n");
    let mut text = first_lines(&whole, max_chars.saturating_sub(OVERHEAD_CHARS)).to_owned();
    let last = start + text.split('\n').count();
    if text.len() < whole.len() {
        text.push_str(&format!("\n[Cut here. Ask for lines {} to {end} to see the rest.]", (last + 1).min(end)));
    }
    let heading = format!("lines {} to {last} of {}", start + 1, file.line_count());
    Passage { line: Some(start + 1), heading, ..Passage::new(&file.label, text, origin) }
}
