//! The whole functions in which the work changed lines. A hunk alone seldom shows whether a change is right.

use std::time::{Duration, Instant};

use itertools::Itertools;

use crate::claims::{Origin, Passage};
use crate::transcript::ChangeKind;
use crate::work::{Change, Work, marked_lines};
use crate::workspace::{DefinitionKind, Role, SourceFile};

const MAX_FILES: usize = 12;
const MAX_LINES: usize = 120;
/// A shorter line, such as a closing bracket, stands in too many places to tell where a hunk is.
const MIN_ANCHOR_BYTES: usize = 12;
const PARSING_TIME: Duration = Duration::from_secs(2);

/// Those that the draft names come first, and then the shortest.
pub fn changed_functions(work: &Work, changes: &[Change], draft: &str) -> Vec<Passage> {
    let deadline = Instant::now() + PARSING_TIME;
    let is_modified_code = |it: &&Change| it.kind == ChangeKind::Modified && Role::of(&it.path) == Role::Source;
    let mut passages = Vec::new();
    for change in changes.iter().filter(is_modified_code).take(MAX_FILES) {
        let (Some(diff), Some(text)) = (work.diff_to_send(change), current_text(work, change)) else { continue };
        passages.extend(functions_in(&SourceFile::new(work.masked(&change.path), text, deadline), &diff));
    }
    let is_named = |passage: &Passage| passage.heading.rsplit('.').next().is_some_and(|name| draft.contains(name));
    passages.sort_by_key(|passage| (!is_named(passage), passage.text.len()));
    passages
}

fn current_text(work: &Work, change: &Change) -> Option<String> {
    let project = work.project()?;
    let path = project.inside(change.path.as_ref()).ok()??;
    Some(project.masked(&project.read_text(&path).ok()?))
}

/// The functions that have an added line, unless the diff shows all of them already.
fn functions_in(file: &SourceFile, diff: &str) -> Vec<Passage> {
    let anchors = marked_lines(diff, '+').filter(|line| line.trim().len() >= MIN_ANCHOR_BYTES);
    let mut functions: Vec<_> = anchors.filter_map(|line| file.enclosing(only_place(file, line)?)).collect();
    functions.retain(|it| it.kind == DefinitionKind::Function && it.lines.len() <= MAX_LINES);
    functions.sort_by_key(|it| (it.lines.start, std::cmp::Reverse(it.lines.end)));
    functions.dedup_by(|inner, outer| inner.lines.end <= outer.lines.end);
    functions.retain(|it| !file.lines(it.lines.clone()).lines().all(|line| diff.contains(line)));
    let passages = functions.into_iter().map(|function| Passage {
        line: Some(function.lines.start + 1),
        heading: file.qualified_name_at(function.name_line).unwrap_or_default(),
        ..Passage::new(&file.label, file.lines(function.lines.clone()), Origin::Project)
    });
    passages.collect()
}

/// The number of the line with this text, if there is exactly one. A transcript's patches have no reliable numbers.
fn only_place(file: &SourceFile, text: &str) -> Option<usize> {
    (0..file.line_count()).filter(|line| file.line(*line) == text).exactly_one().ok()
}
