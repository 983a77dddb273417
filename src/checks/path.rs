//! Whether paths and their lines exist in the project.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use tokio::time::Instant;

use super::interface::{CheckInput, CheckOutcome, CheckOutput, LocalCheck};
use super::limits::{MAX_LOCAL_CHECKS, OUT_OF_TIME};
use super::unasserted::downgrade_unasserted;
use crate::claims::{CheckKind, CheckResult, CodeCheck};
use crate::draft::references::PathReference;
use crate::record::Problem;
use crate::text::count;
use crate::workspace::git::Repository;
use crate::workspace::{Located, Project};

pub const CHECK: LocalCheck = LocalCheck { applies, run };

/// How many files with the same ending are opened to find a line.
const MAX_CANDIDATES: usize = 200;

fn applies(input: &CheckInput) -> bool {
    input.project.is_open() && input.draft.references().paths.iter().any(is_specific)
}

fn run(input: &CheckInput, deadline: Instant) -> (CheckOutput, Vec<Problem>) {
    let specific = input.draft.references().paths.iter().filter(|path| is_specific(path));
    let paths: Vec<_> = specific.unique_by(|path| (&path.path, path.line)).collect();
    // What is not returned by the deadline is lost.
    let stop = deadline - deadline.saturating_duration_since(Instant::now()) / 5;
    let mut checks = Vec::new();
    for (number, path) in paths.iter().enumerate() {
        if number == MAX_LOCAL_CHECKS || Instant::now() > stop {
            let limit = format!("a review checks only the first {MAX_LOCAL_CHECKS} paths");
            let why = if number == MAX_LOCAL_CHECKS { &limit } else { OUT_OF_TIME };
            let rest =
                format!("{} and {}", path.span.of(input.draft.text()), count(paths.len() - number - 1, "later path"));
            checks.push(CheckOutcome::undecided(why).about(CheckKind::Path, rest, path.span));
            break;
        }
        checks.extend(check_one(&input.project, path, stop));
    }
    let checks = downgrade_unasserted(checks, &input.draft);
    (CheckOutput { checks, ..CheckOutput::default() }, Vec::new())
}

/// A bare `config.toml` may be any project's.
fn is_specific(path: &PathReference) -> bool {
    path.line.is_some() || path.path.contains('/')
}

/// Gives `None` for a path that is outside the project, or that may not be read.
fn check_one(project: &Project, reference: &PathReference, deadline: Instant) -> Option<CodeCheck> {
    let outcome = match project.locate(reference) {
        Located::OutOfBounds => return None,
        Located::Unknown(why) => CheckOutcome::undecided(why),
        Located::Missing => CheckOutcome::note(format!("The project has no file `{}`.", reference.path)),
        Located::Exactly(file) => judge_line(project, reference, &file, CheckResult::Failed, deadline),
        Located::ByEnding(file) => judge_line(project, reference, &file, CheckResult::Doubtful, deadline),
    };
    let line = reference.line.map(|line| format!(":{line}")).unwrap_or_default();
    Some(outcome.about(CheckKind::Path, format!("{}{line}", reference.path), reference.span))
}

fn judge_line(
    project: &Project,
    reference: &PathReference,
    file: &Path,
    past_the_end: CheckResult,
    deadline: Instant,
) -> CheckOutcome {
    let name = project.label(file);
    let Some(line) = reference.line else { return CheckOutcome::passed(format!("`{name}` exists.")) };
    let lines = match project.read_text(file) {
        Ok(content) => content.lines().count(),
        Err(why) => return CheckOutcome::undecided(why),
    };
    if line <= lines {
        return CheckOutcome::passed(format!("`{name}` has a line {line}."));
    }
    let too_short = format!("`{name}` has only {}, so there is no line {line}.", count(lines, "line"));
    let had_line = |root| Repository::until(root, deadline.into_std()).had_line(&name, line);
    match other_file_with_line(project, reference, file, line) {
        Ok(Some(other)) => CheckOutcome::passed(format!("`{}` has a line {line}.", project.label(&other))),
        Err(why) => CheckOutcome::undecided(why),
        // The draft may mean the place at which a line is to be added.
        Ok(None) if line == lines + 1 => CheckOutcome::note(too_short),
        Ok(None) if project.root().is_some_and(had_line) => {
            CheckOutcome::note(format!("{too_short} It had one before the latest changes."))
        }
        Ok(None) => CheckOutcome::new(past_the_end, too_short),
    }
}

/// The path may be that of a workspace's member, or of another worktree.
fn other_file_with_line(
    project: &Project,
    reference: &PathReference,
    file: &Path,
    line: usize,
) -> Result<Option<PathBuf>, String> {
    let mut candidates = project.candidates(reference)?;
    let in_worktrees = project.possible_worktrees().into_iter().map(|root| root.join(project.label(file)));
    candidates.extend(in_worktrees.filter(|path| !path.is_symlink()));
    if candidates.len() > MAX_CANDIDATES {
        return Err(format!("{} end in `{}`", count(candidates.len(), "file"), reference.path));
    }
    Ok(candidates.into_iter().find(|path| project.read_text(path).is_ok_and(|content| content.lines().count() >= line)))
}
