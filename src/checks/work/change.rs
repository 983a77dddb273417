//! Holds "I changed this file" against the edits in the transcript, and against git.

use std::path::Path;

use super::quoting::{brief, code, hidden_by, output_of, without_git};
use crate::checks::interface::CheckOutcome;
use crate::transcript::Status;
use crate::work::{Work, WorkStep};
use crate::workspace::git::GitError;

/// `path` may be only the end of the file's path.
pub fn check(work: &Work, path: &str) -> Option<CheckOutcome> {
    let name = code(path);
    let in_git = is_changed_in_git(work, path);
    if !work.has_transcript() {
        return match in_git {
            Ok(Some(true)) => Some(CheckOutcome::passed(format!("Git shows a change to {name}."))),
            Ok(Some(false)) => {
                Some(CheckOutcome::doubtful(format!("Neither git's status nor its recent commits have {name}.")))
            }
            Ok(None) => None,
            Err(error) => without_git(error),
        };
    }
    let edits: Vec<&WorkStep> = work.steps().iter().filter(|step| is_edit_of(step, path)).collect();
    let this_turn = || edits.iter().filter(|step| work.is_in_turn(step.index));
    let failed = this_turn().next_back().filter(|_| this_turn().all(|step| has_failed(step)));
    let is_written = |steps: &[WorkStep]| steps.iter().any(|step| may_write(step, path));
    if edits.iter().any(|step| step.succeeded()) {
        return Some(match failed {
            Some(failed) if !is_written(work.turn()) => {
                CheckOutcome::doubtful(format!("This turn's only edit to {name} failed{}", reason(failed)))
            }
            _ => CheckOutcome::passed(format!("{name} was edited.")),
        });
    }
    let hidden = work.steps().iter().rfind(|step| step.is_opaque() || step.writes());
    match (in_git, failed, hidden) {
        (Ok(Some(true)), Some(failed), None) => Some(CheckOutcome::doubtful(format!(
            "The only edit to {name} failed{} What git shows was changed by someone else.",
            reason(failed)
        ))),
        (Ok(Some(true)), ..) => Some(CheckOutcome::passed(format!("Git shows a change to {name}."))),
        _ if is_written(work.steps()) || is_in_a_diff(work, path) => None,
        (Ok(None) | Err(_), _, Some(hidden)) => Some(hidden_by(hidden)),
        (_, Some(failed), _) => {
            let outcome = CheckOutcome::failed(format!(
                "The only edit to {name} failed{} The file is unchanged.",
                reason(failed)
            ));
            Some(outcome.with_remedy("Make the edit again, or say that it was not made."))
        }
        (Ok(Some(false)), None, _) => {
            Some(CheckOutcome::doubtful(format!("Neither the transcript nor git shows a change to {name}.")))
        }
        // A bare name may be of a file that the code reads or writes.
        (_, None, _) => {
            path.contains('/').then(|| CheckOutcome::doubtful(format!("The transcript has no edit to {name}.")))
        }
    }
}

/// `None` for a file that git would not show as changed, such as one that it ignores.
fn is_changed_in_git(work: &Work, path: &str) -> Result<Option<bool>, GitError> {
    let repository = work.repository()?;
    let relative = work.label(Path::new(path));
    if Path::new(&relative).is_absolute() || relative.contains("..") {
        return Ok(None);
    }
    let is_it = |file: &String| may_mean(&relative, file);
    if repository.status()?.iter().any(|file| is_it(&file.path))
        || work.own_commits()?.iter().any(|commit| commit.files.iter().any(is_it))
    {
        return Ok(Some(true));
    }
    // A bare name that is nowhere in the project may be of a file outside it.
    let is_missing =
        relative.contains('/') && work.project().is_some_and(|it| it.inside(Path::new(&relative)) == Ok(None));
    Ok((repository.tracks(&relative)? || is_missing).then_some(false))
}

/// Either may be the end of the other, since a draft may name a file from above the project's root.
fn may_mean(named: &str, file: &str) -> bool {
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
    let name = path.rsplit('/').next().unwrap_or(path);
    let names_it = step.label().contains(name) || step.output.contains(name);
    step.gap().is_some() || ((step.writes() || step.is_opaque()) && names_it)
}

/// A draft that sums up a branch or a pull request speaks of changes that the assistant only read.
fn is_in_a_diff(work: &Work, path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let shows_diff = |step: &&WorkStep| step.git("diff show log").is_some() || step.label().contains("gh pr ");
    work.steps().iter().filter(shows_diff).any(|step| step.output.contains(name))
}

fn reason(edit: &WorkStep) -> String {
    let first_line = output_of(edit).lines().next().unwrap_or_default();
    let message = first_line.replace("<tool_use_error>", "").replace("</tool_use_error>", "");
    if message.is_empty() { ".".into() } else { format!(": “{}”.", brief(&message).trim_end_matches('.')) }
}
