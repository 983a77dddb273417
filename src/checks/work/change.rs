//! Compares "I changed this file" with the edits in the transcript, and with git.

use std::path::Path;

use super::quoting::{hidden_by, without_git};
use crate::checks::interface::CheckOutcome;
use crate::text::file_name;
use crate::transcript::Status;
use crate::work::{Work, WorkStep};
use crate::workspace::git::GitError;

const EDIT_REMEDY: &str = "Make the edit again, or say that it was not made.";

/// What git shows of a file.
#[derive(Clone, Copy, PartialEq)]
enum InGit {
    Changed,
    /// A recent commit changed it, and nothing shows that the commit is part of this work.
    ChangedByAnyone,
    Unchanged,
    /// Git would not show a change, as for a file that it ignores.
    NotFollowed,
}

/// `path` may be only the end of the file's path. `says_created` is true if the draft says that the file is new.
pub fn check(work: &Work, path: &str, says_created: bool) -> Option<CheckOutcome> {
    let name = work.code(path);
    let this_turn = || work.turn().iter().filter(|step| is_edit_of(step, path));
    let failed = this_turn().next_back().filter(|_| this_turn().all(has_failed));
    if let Some(edit) = work.steps().iter().rfind(|step| step.succeeded() && is_edit_of(step, path)) {
        let is_overwritten = work.after(edit.index).iter().any(|step| step.may_write_to(path));
        return Some(match failed {
            Some(failed) if !work.turn().iter().any(|step| may_write(step, path)) => {
                CheckOutcome::doubtful(format!("This turn's only edit to {name} failed{}", reason(work, failed)))
            }
            _ if is_overwritten && in_git(work, path) == Ok(InGit::Unchanged) => {
                CheckOutcome::note(format!("{name} was edited, but git shows no change to it now."))
            }
            _ => CheckOutcome::passed(format!("{name} was edited.")),
        });
    }
    if let Some(outcome) = says_created.then(|| missing_file(work, path)).flatten() {
        return Some(outcome);
    }
    match in_git(work, path) {
        Ok(InGit::ChangedByAnyone) if failed.is_none() => {
            Some(CheckOutcome::note(format!("A recent commit changed {name}, but it may not be part of this work.")))
        }
        in_git if work.has_transcript() => without_edit(work, path, in_git, failed),
        Ok(InGit::Changed) => Some(CheckOutcome::passed(format!("Git shows a change to {name}."))),
        Ok(InGit::Unchanged) => {
            Some(CheckOutcome::doubtful(format!("Neither git's status nor its recent commits have {name}.")))
        }
        Ok(_) => None,
        Err(error) => without_git(error),
    }
}

/// The outcome where the transcript has no edit of the file that worked.
fn without_edit(
    work: &Work,
    path: &str,
    in_git: Result<InGit, GitError>,
    failed: Option<&WorkStep>,
) -> Option<CheckOutcome> {
    let name = work.code(path);
    let hidden = work.steps().iter().rfind(|step| step.may_write());
    if let Some(command) = attempt_by_command(work, path).filter(|_| in_git == Ok(InGit::Unchanged)) {
        let detail = format!("{} left {name} as it was: git shows no change to it.", command.as_code());
        return Some(CheckOutcome::failed(detail).with_remedy(EDIT_REMEDY));
    }
    let only_edit = |failed| format!("The only edit to {name} failed{}", reason(work, failed));
    let shown = format!("Git shows a change to {name}");
    Some(match (in_git, failed, hidden) {
        (Ok(InGit::Changed), Some(failed), None) => {
            CheckOutcome::doubtful(format!("{} What git shows was changed by someone else.", only_edit(failed)))
        }
        (Ok(InGit::Changed), ..) if is_own_change(work, path) => CheckOutcome::passed(format!("{shown}.")),
        (Ok(InGit::Changed), ..) => {
            CheckOutcome::note(format!("{shown}, and the transcript does not show who made it."))
        }
        _ if work.steps().iter().any(|step| may_write(step, path)) || is_in_a_diff(work, path) => return None,
        (Ok(InGit::NotFollowed) | Err(_), _, Some(hidden)) => hidden_by(hidden),
        (_, Some(failed), _) => {
            CheckOutcome::failed(format!("{} The file is unchanged.", only_edit(failed))).with_remedy(EDIT_REMEDY)
        }
        (Ok(InGit::Unchanged), None, _) => {
            CheckOutcome::doubtful(format!("Neither the transcript nor git shows a change to {name}."))
        }
        (_, None, _) if path.contains('/') => CheckOutcome::doubtful(format!("The transcript has no edit to {name}.")),
        // A bare name may be of a file that the code reads or writes.
        (_, None, _) => return None,
    })
}

/// The command of this turn that was meant to edit the file, if nothing after it could hide its change from git.
fn attempt_by_command<'a>(work: &'a Work, path: &str) -> Option<&'a WorkStep> {
    let name = file_name(path);
    // The script may be one that the assistant wrote for this, with the file's name in it.
    let is_named_in_edit = work.turn().iter().any(|step| {
        let mut documents =
            step.invocations().iter().filter(|it| it.is_output_redirected).flat_map(|it| &it.here_documents);
        step.edit().is_some_and(|(_, patch)| patch.contains(name)) || documents.any(|text| text.contains(name))
    });
    let script = || work.turn().iter().rfind(|step| step.runs_unknown_script() && is_named_in_edit);
    let attempt = work.turn().iter().rfind(|step| step.may_write_to(path)).or_else(script)?;
    let may_hide = |step: &WorkStep| step.git("stash checkout switch restore reset").is_some() || step.is_elsewhere();
    let writes_count = work.steps().iter().filter(|step| step.may_write_to(path)).count();
    // A second write may have put back what the first one changed, and the answer may be about that.
    let is_plain = writes_count <= 1 && !work.turn().iter().any(may_hide) && attempt.status != Status::Unfinished;
    (is_plain && (writes_count == 1 || !is_in_a_diff(work, path))).then_some(attempt)
}

/// The outcome if a file that is said to be new is nowhere in the project or its history.
fn missing_file(work: &Work, path: &str) -> Option<CheckOutcome> {
    let (project, relative) = (work.project()?, work.label(Path::new(path)));
    let is_missing = project.inside(Path::new(&relative)) == Ok(None)
        && project.is_searchable()
        && project.files().gap.is_none()
        && !project.files().paths.iter().any(|file| may_mean(&relative, &project.label(file)));
    let is_in_other_checkout = || project.other_worktrees().iter().any(|folder| folder.join(&relative).exists());
    let was_written = || work.steps().iter().any(|step| step.may_write_to(path) && step.succeeded());
    let is_on_a_branch = || work.repository().and_then(|it| it.has_ever_had(&relative)) == Ok(true);
    if !is_missing || was_written() || is_in_other_checkout() || is_on_a_branch() {
        return None;
    }
    let detail = format!("The project has no file {}.", work.code(path));
    // A bare name may be of a file anywhere, and without a transcript the draft may be about another checkout.
    let is_certain = relative.contains('/') && work.has_transcript() && !work.turn().iter().any(WorkStep::is_elsewhere);
    match is_certain {
        true => Some(CheckOutcome::failed(detail).with_remedy("Create the file, or say that it was not created.")),
        false => relative.contains('/').then(|| CheckOutcome::doubtful(detail)),
    }
}

fn in_git(work: &Work, path: &str) -> Result<InGit, GitError> {
    let repository = work.repository()?;
    let relative = work.label(Path::new(path));
    if Path::new(&relative).is_absolute() || relative.contains("..") {
        return Ok(InGit::NotFollowed);
    }
    let is_it = |file: &String| may_mean(&relative, file);
    if repository.status()?.iter().any(|file| is_it(&file.path)) {
        return Ok(InGit::Changed);
    }
    let has_committed = work.last_git("commit").is_some();
    if work.own_commits()?.iter().any(|commit| (has_committed || !commit.is_first) && commit.files.iter().any(is_it)) {
        return Ok(if has_committed && is_own_change(work, path) { InGit::Changed } else { InGit::ChangedByAnyone });
    }
    // A bare name that is nowhere in the project may be of a file outside it.
    let is_missing =
        relative.contains('/') && work.project().is_some_and(|it| it.inside(Path::new(&relative)) == Ok(None));
    Ok(if repository.tracks(&relative)? || is_missing { InGit::Unchanged } else { InGit::NotFollowed })
}

fn is_own_change(work: &Work, path: &str) -> bool {
    let relative = work.label(Path::new(path));
    work.conversation_changes().iter().any(|change| may_mean(&relative, &change.path))
}

/// Either may be the end of the other, since a draft may name a file from above the project's root.
pub fn may_mean(named: &str, file: &str) -> bool {
    Path::new(file).ends_with(named) || (file.contains('/') && Path::new(named).ends_with(file))
}

fn is_edit_of(step: &WorkStep, path: &str) -> bool {
    let named = path.trim_start_matches("../");
    step.edit().is_some_and(|(file, _)| may_mean(named, &file.to_string_lossy().replace('\\', "/")))
}

fn has_failed(edit: &WorkStep) -> bool {
    matches!(edit.status, Status::Failed(_) | Status::Refused)
}

/// Whether a command or tool that can write names the file, or may have reached it without naming it.
fn may_write(step: &WorkStep, path: &str) -> bool {
    let names_it = || step.names_file(path) || step.output.contains(file_name(path));
    step.gap().is_some() || (step.may_write() && names_it())
}

/// A draft that sums up a branch or a pull request speaks of changes that the assistant only read.
fn is_in_a_diff(work: &Work, path: &str) -> bool {
    let shows_diff = |step: &&WorkStep| step.git("diff show log").is_some() || step.label().contains("gh pr ");
    work.steps().iter().filter(shows_diff).any(|step| step.output.contains(file_name(path)))
}

fn reason(work: &Work, edit: &WorkStep) -> String {
    let first_line = edit.listed_output().lines().next().unwrap_or_default();
    let message = first_line.replace("<tool_use_error>", "").replace("</tool_use_error>", "");
    work.saying((!message.is_empty()).then_some(&message))
}
