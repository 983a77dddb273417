//! The changes to each file, as much of them as there is room for.

use itertools::Itertools;

use super::passage::{passage, some_of};
use crate::claims::Passage;
use crate::evidence::room::{FRAME_CHARS, first_lines, shares};
use crate::text::{count, file_name};
use crate::transcript::ChangeKind;
use crate::work::{Change, Work};
use crate::workspace::Role;

/// A smaller part of a diff shows too little to judge it, so the file is only named.
const MIN_SHOWN_CHARS: usize = 1_200;
const MAX_NAMED_FILES: usize = 30;
/// Room for the note that says what was cut.
const NOTE_CHARS: usize = 100;

pub struct Diff {
    pub path: String,
    heading: String,
    /// It is `None` for a file that Council may not read.
    text: Option<String>,
    role: Role,
}

impl Diff {
    pub fn new(work: &Work, change: &Change) -> Self {
        let kind = match change.kind {
            ChangeKind::Created => "a new file",
            ChangeKind::Modified => "changed",
            ChangeKind::Deleted => "deleted",
        };
        let mut heading = format!("{kind}, +{} -{}", change.added, change.removed);
        heading.extend((!work.changes().contains(change)).then_some(", with the changes of earlier turns"));
        heading.extend((!change.is_confirmed).then_some(", perhaps not by the assistant"));
        Self { path: work.masked(&change.path), heading, text: work.diff_to_send(change), role: Role::of(&change.path) }
    }

    /// Code comes before tests and documents, and within each the files that the draft names come first.
    pub fn most_relevant_first(work: &Work, changes: &[Change], draft: &str) -> Vec<Self> {
        let diffs = changes.iter().map(|change| Self::new(work, change));
        diffs.sorted_by_key(|diff| (diff.role, !draft.contains(file_name(&diff.path)))).collect()
    }

    pub fn is_withheld(&self) -> bool {
        self.text.is_none()
    }

    fn frame(&self) -> usize {
        FRAME_CHARS + self.path.len() + self.heading.len()
    }

    fn size(&self) -> usize {
        self.frame() + self.text.as_ref().map_or(0, String::len)
    }

    fn passage(&self, max_chars: usize) -> Passage {
        let whole = self.text.as_deref().unwrap_or_default();
        let text = if self.size() <= max_chars {
            whole.trim_end().into()
        } else {
            let shown = first_lines(whole, max_chars.saturating_sub(self.frame() + NOTE_CHARS));
            let left_out = count(whole.lines().count() - shown.lines().count(), "more line");
            format!("{shown}\n[Cut here. Ask for this diff, or read the file, to see {left_out}.]")
        };
        passage(&format!("diff {}", self.path), &self.heading, text)
    }
}

/// A passage for each diff that gets a useful share of the room, and one that names the others.
pub fn diff_passages(diffs: &[Diff], max_chars: usize) -> Vec<Passage> {
    let (mut shown, mut left_out, mut needed) = (Vec::new(), Vec::new(), 0);
    for diff in diffs.iter().filter(|diff| !diff.is_withheld()) {
        let least = diff.size().min(MIN_SHOWN_CHARS);
        let is_worth_showing = diff.role != Role::Generated || diff.size() <= MIN_SHOWN_CHARS || diffs.len() == 1;
        if is_worth_showing && needed + least <= max_chars {
            needed += least;
            shown.push(diff);
        } else {
            left_out.push(diff);
        }
    }
    let withheld: Vec<&Diff> = diffs.iter().filter(|diff| diff.is_withheld()).collect();
    let notes = [
        note("There was no room for the diffs of these files. Ask for any that you need", &left_out),
        note("These files changed too. They are private, so their diffs are withheld", &withheld),
    ];
    let notes = notes.into_iter().flatten().join("\n");
    let room = max_chars.saturating_sub(needed + notes.len());
    let passages = shown.iter().zip(extra_shares(&shown, room)).map(|(it, extra)| it.passage(MIN_SHOWN_CHARS + extra));
    passages.chain((!notes.is_empty()).then(|| passage("account", "", notes))).collect()
}

/// What each diff gets beyond its least. Code is served first, since a defect is most often found there.
fn extra_shares(diffs: &[&Diff], room: usize) -> Vec<usize> {
    let wanted: Vec<usize> = diffs.iter().map(|diff| diff.size().saturating_sub(MIN_SHOWN_CHARS)).collect();
    let (code, rest) = wanted.split_at(diffs.partition_point(|diff| diff.role <= Role::Other));
    let kept_for_rest = rest.iter().sum::<usize>().min(room / 5);
    let mut extra = shares(code, room - kept_for_rest);
    extra.extend(shares(rest, room - extra.iter().sum::<usize>()));
    extra
}

fn note(words: &str, diffs: &[&Diff]) -> Option<String> {
    let paths: Vec<&str> = diffs.iter().map(|diff| diff.path.as_str()).collect();
    (!diffs.is_empty()).then(|| format!("{words}: {}.", some_of(&paths, MAX_NAMED_FILES)))
}
