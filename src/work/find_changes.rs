//! The files that the work changed. Git shows what scripts changed too, and the transcript tells whose a change is.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use chrono::TimeDelta;

use super::account::Work;
use super::base::Base;
use super::change::Change;
use super::step::WorkStep;
use crate::text;
use crate::transcript::{Action, ChangeKind};
use crate::workspace::git::{Commit, FileDiff, GitError};
use crate::workspace::read_file;

/// File systems and git keep coarser times than a transcript does.
const CLOCK_SLACK: TimeDelta = TimeDelta::seconds(2);
/// More new files than this are a build's output that git does not ignore. The rest are listed without their lines.
const MAX_READ_FILES: usize = 200;
/// After one of these, an edit may be missing from git's diff although it was kept.
const MOVES_HEAD: &str = "commit checkout switch merge rebase pull cherry-pick am";

impl Work {
    /// The text of a changed file as it is now. A link is not followed, since it may lead out of the project.
    pub fn current_text(&self, path: &str) -> Option<String> {
        let file = self.project()?.root()?.join(path);
        let bytes = file.symlink_metadata().ok()?.is_file().then(|| read_file(&file).ok())??;
        Some(text::decode(&bytes).ok()?.replace("\r\n", "\n"))
    }

    /// The files that this turn changed. With a base branch they are the branch's, and with neither that nor a transcript
    /// they are the files that are not committed.
    pub fn changes(&self) -> &[Change] {
        self.changes.get_or_init(|| match self.base() {
            Some(base) => changes_of_branch(self, base),
            None => changes_since(self, self.turn_start),
        })
    }

    /// The files that this turn or an earlier one changed, each with its whole diff since the conversation began.
    pub fn conversation_changes(&self) -> &[Change] {
        match self.turn_start {
            _ if self.base().is_some() => self.changes(),
            0 => self.changes(),
            _ => self.conversation_changes.get_or_init(|| changes_since(self, 0)),
        }
    }
}

/// An untracked file may be the output of the tests, so it is not confirmed. The description and the reports are left out.
fn changes_of_branch(work: &Work, base: &Base) -> Vec<Change> {
    let Some(project) = work.project() else { return Vec::new() };
    let reports: Vec<_> = work.test_reports().iter().flat_map(|report| report.path.canonicalize()).collect();
    let listed = project.files().paths.iter().filter(|path| !reports.contains(path));
    let listed: HashSet<String> = listed.map(|path| project.label(path)).collect();
    let (mut changes, mut untracked) = (Vec::new(), 0);
    for file in base.diffs.iter().filter(|file| file.hunks.is_some() || listed.contains(&file.path)) {
        untracked += usize::from(file.hunks.is_none());
        let change = from_git(work, file.clone(), None, untracked <= MAX_READ_FILES);
        changes.push(Change { is_confirmed: file.hunks.is_some(), ..change });
    }
    changes.sort_by(|a, b| a.path.cmp(&b.path));
    changes
}

/// What the steps from this index on changed, in the order of the paths.
fn changes_since(work: &Work, start: usize) -> Vec<Change> {
    let (earlier, steps) = work.steps().split_at(start);
    let mut edited = edited_files(work, steps);
    if work.has_transcript() && edited.is_empty() && !steps.iter().any(WorkStep::may_change_files) {
        return Vec::new();
    }
    let Ok(in_git) = diffs_in_git(work, steps) else { return edited.into_values().collect() };
    let mut changes = Vec::new();
    for file in in_git {
        let by_edits = edited.remove(&file.path);
        let by_command = steps.iter().rfind(|step| step.may_write_to(&file.path)).map(|step| step.index);
        match by_edits {
            // Git's diff would count the earlier turns' lines again.
            Some(change) if by_command.is_none() && has_uncommitted_edit(work, earlier, &file.path) => {
                changes.push(change);
            }
            _ => {
                let last_step = by_edits.map(|change| change.last_step).unwrap_or_default().max(by_command);
                let is_own = if last_step.is_some() { Some(true) } else { changed_meanwhile(work, steps, &file.path) };
                let is_earlier_edit = is_own.is_none() && has_uncommitted_edit(work, earlier, &file.path);
                if is_own != Some(false) && !is_earlier_edit {
                    let change = from_git(work, file, last_step, changes.len() < MAX_READ_FILES);
                    changes.push(Change { is_confirmed: is_own.is_some(), ..change });
                }
            }
        }
    }
    changes.extend(edited.into_values().filter(|change| may_be_committed(work, change)));
    changes.sort_by(|a, b| a.path.cmp(&b.path));
    changes
}

/// The transcript's patches to files of the project, joined for each file.
fn edited_files(work: &Work, steps: &[WorkStep]) -> BTreeMap<String, Change> {
    let mut files: BTreeMap<String, (ChangeKind, String, usize)> = BTreeMap::new();
    for step in steps.iter().filter(|step| step.succeeded()) {
        let Action::Edit { path, patch, kind } = &step.action else { continue };
        let label = work.label(path);
        if Path::new(&label).is_absolute() {
            continue;
        }
        let (whole_kind, diff, last_step) = files.entry(label).or_insert((*kind, String::new(), step.index));
        if *kind == ChangeKind::Deleted || *whole_kind == ChangeKind::Deleted {
            *whole_kind = *kind;
        }
        diff.push_str(patch);
        *last_step = step.index;
    }
    let change = |(path, (kind, diff, step)): (String, _)| (path.clone(), Change::new(path, kind, diff, Some(step)));
    files.into_iter().map(change).collect()
}

/// The difference between the working tree and the commit before those that the steps made.
fn diffs_in_git(work: &Work, steps: &[WorkStep]) -> Result<Vec<FileDiff>, GitError> {
    let repository = work.repository()?;
    let has_committed = steps.iter().any(|step| step.git("commit").is_some());
    let commits = if has_committed { repository.recent_commits()? } else { &[] };
    let own_commits = commits.iter().take_while(|commit| was_made_in(steps, commit)).count();
    repository.diffs_from(commits.get(own_commits).filter(|_| own_commits > 0).map(|commit| commit.hash.as_str()))
}

/// A commit is the assistant's if `git commit` printed its hash, or was running when it was made.
pub(super) fn was_made_in(steps: &[WorkStep], commit: &Commit) -> bool {
    let mut committing = steps.iter().enumerate().filter(|(_, step)| step.git("commit").is_some());
    committing.any(|(position, step)| {
        let ended = steps[position + 1..].iter().find_map(|next| next.started);
        let has_started = step.started.is_some_and(|started| commit.time + CLOCK_SLACK >= started);
        let is_meanwhile = has_started && ended.is_none_or(|ended| commit.time <= ended + CLOCK_SLACK);
        is_meanwhile || step.output.contains(&format!(" {}", text::head(&commit.hash, 7)))
    })
}

fn has_uncommitted_edit(work: &Work, earlier: &[WorkStep], path: &str) -> bool {
    let edits_it = |step: &WorkStep| step.succeeded() && step.edit().is_some_and(|(file, _)| work.label(file) == path);
    let last_edit = earlier.iter().rposition(edits_it);
    last_edit.is_some_and(|edit| !earlier[edit..].iter().any(|step| step.git("commit").is_some()))
}

/// Whether the file was written while the steps' commands ran. It is `None` if the file's time does not tell.
fn changed_meanwhile(work: &Work, steps: &[WorkStep], path: &str) -> Option<bool> {
    if !work.has_transcript() {
        return Some(true);
    }
    let Some(first) = steps.iter().find(|step| step.may_change_files()) else { return Some(false) };
    let written = work.written_at(path)?;
    let answered = steps.last().filter(|step| step.action == Action::Answer).and_then(|step| step.started);
    match answered {
        Some(answered) if written > answered + CLOCK_SLACK => None,
        _ => Some(written + CLOCK_SLACK >= first.started?),
    }
}

fn from_git(work: &Work, file: FileDiff, last_step: Option<usize>, may_read: bool) -> Change {
    let kind = match (file.is_new, file.is_deleted) {
        (true, _) => ChangeKind::Created,
        (_, true) => ChangeKind::Deleted,
        _ => ChangeKind::Modified,
    };
    let diff = file.hunks.or_else(|| may_read.then(|| whole_file_as_diff(work, &file.path)).flatten());
    Change::new(file.path, kind, diff.unwrap_or_default(), last_step)
}

/// Git has no diff for a file that it does not track.
fn whole_file_as_diff(work: &Work, path: &str) -> Option<String> {
    let content = work.current_text(path)?;
    let header = format!("@@ -0,0 +1,{} @@\n", content.lines().count());
    Some(content.lines().fold(header, |diff, line| diff + "+" + line + "\n"))
}

/// An edit that git's diff lacks was undone or is of an ignored file, unless someone may have committed it since.
fn may_be_committed(work: &Work, change: &Change) -> bool {
    let Some(last_step) = change.last_step else { return false };
    let has_moved = work.after(last_step).iter().any(|step| step.git(MOVES_HEAD).is_some() || step.gap().is_some());
    let exists = work.project().and_then(|project| project.root()).is_some_and(|root| root.join(&change.path).exists());
    exists && (has_moved || !work.is_in_turn(last_step))
}
