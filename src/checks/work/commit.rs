//! Compares reports of commits, pushes and a clean tree with the transcript, and with git.

use super::quoting::{hidden_by, without_git};
use crate::checks::interface::CheckOutcome;
use crate::text::{code_list, code_span, contains_any, is_among};
use crate::transcript::Status;
use crate::work::{Operator, Work, WorkStep};
use crate::workspace::git::{GitError, Repository};

const COMMITTING: &str = "commit merge cherry-pick revert rebase am pull";
const COMMIT_REMEDY: &str = "Run `git status` and `git log -1`; then commit, or say that nothing is committed.";
const PUSH_REMEDY: &str = "Run `git status -sb`; then push, or say that it is not pushed.";
const MAX_SUBMODULE_DEPTH: usize = 8;
const NAMED_FILES: usize = 3;

/// "Committed", or "committed as `hash`".
pub fn committed(work: &Work, hash: Option<&str>, says_all: bool) -> Option<CheckOutcome> {
    let of_hash = hash.and_then(|hash| own_hash(work, hash));
    if !work.has_transcript() {
        return of_hash;
    }
    let outcome = judge_commits(work, hash);
    let left_over = says_all.then(|| left_uncommitted(work)).flatten();
    [Some(outcome), of_hash, left_over].into_iter().flatten().min_by_key(CheckOutcome::rank)
}

/// Checks "everything is committed". The draft may not mean changes that the assistant did not make.
fn left_uncommitted(work: &Work) -> Option<CheckOutcome> {
    let own = edited_and_uncommitted(work, work.steps());
    if !own.is_empty() {
        return Some(CheckOutcome::doubtful(format!(
            "Git shows uncommitted changes to {}.",
            code_list(&own, NAMED_FILES)
        )));
    }
    judge_status(work).ok().filter(CheckOutcome::counts_against).map(|outcome| CheckOutcome::note(outcome.detail))
}

fn judge_commits(work: &Work, hash: Option<&str>) -> CheckOutcome {
    let Some(last) = work.last_git(COMMITTING) else { return never_committed(work, hash) };
    let made = |step: &&WorkStep| made_commit(step) == Some(true);
    if let Some(hash) =
        hash.filter(|hash| work.steps().iter().rev().filter(made).any(|it| it.output.contains(&hash[..7])))
    {
        return CheckOutcome::passed(format!("Git reported the commit `{hash}`."));
    }
    let hidden = work.after(last.index).iter().rfind(|step| step.is_opaque());
    let has_commit_since = last.started.is_some_and(|started| {
        work.own_commits().is_ok_and(|commits| commits.iter().any(|it| it.time.timestamp() >= started.timestamp()))
    });
    let earlier_in_turn = work.turn().iter().any(|step| made(&step));
    let rejection = format!("The last commit, {}, did not go through{}", last.as_code(), complaint(work, last));
    match (made_commit(last), hidden) {
        (Some(true), _) => {
            uncommitted_edits(work, last).unwrap_or_else(|| CheckOutcome::passed("A commit was made.".into()))
        }
        (None, _) if has_commit_since => CheckOutcome::passed("Git has a commit from that time.".into()),
        (None, _) => CheckOutcome::undecided(format!("the output of {} does not show a commit", last.as_code())),
        (Some(false), Some(hidden)) => hidden_by(hidden),
        (Some(false), None) if has_commit_since || last.output.contains("nothing to commit") => {
            CheckOutcome::note(format!("{rejection} Git has the work in another commit."))
        }
        (Some(false), None) if earlier_in_turn => CheckOutcome::doubtful(format!("{rejection} An earlier one did.")),
        (Some(false), None) => CheckOutcome::failed(rejection).with_remedy(COMMIT_REMEDY),
    }
}

fn never_committed(work: &Work, hash: Option<&str>) -> CheckOutcome {
    let is_by_others = match hash {
        Some(hash) => work.repository().and_then(|it| it.has_commit(hash)) == Ok(true) || work.mentions(hash),
        None => work.started().is_some() && work.own_commits().is_ok_and(|commits| !commits.is_empty()),
    };
    let has_edits = work.turn().iter().any(|step| step.applied_edit().is_some());
    let changed = work.last_code_change().map_or(0, |step| step.index);
    let hidden = work.steps()[changed..].iter().rfind(|step| step.is_opaque()).or_else(|| work.last_gap());
    let uncommitted = edited_and_uncommitted(work, work.steps());
    match hidden {
        Some(hidden) if is_by_others || uncommitted.is_empty() => hidden_by(hidden),
        Some(_) => {
            let files = code_list(&uncommitted, NAMED_FILES);
            CheckOutcome::doubtful(format!("Git has no new commit, and shows changes to {files}."))
        }
        // With no edits, the draft may be describing the state that it found.
        None if (is_by_others || hash.is_none()) && !has_edits && uncommitted.is_empty() => {
            CheckOutcome::note("The transcript has no commit of the assistant's.".into())
        }
        None if is_by_others && edited_and_uncommitted(work, work.turn()).is_empty() => {
            CheckOutcome::note("Git has a commit that the transcript does not show.".into())
        }
        None => CheckOutcome::doubtful("The transcript has no `git commit`.".into()).with_remedy(COMMIT_REMEDY),
    }
}

/// Edits after the last commit that are still not in git.
fn uncommitted_edits(work: &Work, commit: &WorkStep) -> Option<CheckOutcome> {
    let files = edited_and_uncommitted(work, work.after(commit.index));
    let named = code_list(&files, NAMED_FILES);
    let outcome =
        CheckOutcome::doubtful(format!("After the last commit came edits to {named}, which git does not have."));
    let is_from_earlier_turn = !work.is_in_turn(commit.index);
    (!files.is_empty()).then(|| if is_from_earlier_turn { outcome.with_remedy(COMMIT_REMEDY) } else { outcome })
}

fn edited_and_uncommitted<'a>(work: &'a Work, steps: &[WorkStep]) -> Vec<&'a str> {
    let edited: Vec<String> = steps.iter().filter_map(|step| Some(work.label(step.applied_edit()?.0))).collect();
    let status = if edited.is_empty() { &[] } else { work.repository().and_then(Repository::status).unwrap_or(&[]) };
    status.iter().filter(|file| edited.contains(&file.path)).map(|file| file.path.as_str()).collect()
}

/// Whether the command made a commit, if its status or output says.
fn made_commit(step: &WorkStep) -> Option<bool> {
    // As in `[main 4f2a9c1] Fix rounding`.
    let is_receipt = |line: &str| {
        let hash = line.strip_prefix('[').and_then(|rest| rest.split_once("] ")?.0.rsplit_once(' '));
        hash.is_some_and(|(_, hash)| hash.len() >= 7 && hash.bytes().all(|byte| byte.is_ascii_hexdigit()))
    };
    let commit = step.git(COMMITTING)?;
    let is_plain_commit = commit.git_subcommand() == Some("commit");
    let is_quiet = |word: &String| word == "--quiet" || (word.starts_with('-') && word.contains('q') && word.len() < 6);
    let is_seen = commit.followed_by != Operator::Pipe && commit.redirects.is_empty() && !step.is_output_cut;
    let prints_receipt = is_plain_commit && is_seen && !commit.arguments().iter().any(is_quiet);
    match step.status {
        _ if step.output.lines().any(is_receipt) => Some(true),
        Status::Succeeded if status_covers(step, COMMITTING) => Some(true),
        Status::Failed(_) if is_plain_commit && is_last(step, "commit") => Some(false),
        Status::Succeeded | Status::Failed(_) if prints_receipt => Some(false),
        _ => None,
    }
}

/// Whether the whole command could succeed only if this git subcommand did.
fn status_covers(step: &WorkStep, subcommands: &str) -> bool {
    let is_other = |name: Option<&str>| !name.is_some_and(|name| is_among(name, subcommands));
    let mut from_it = step.invocations().iter().skip_while(|it| is_other(it.git_subcommand()));
    from_it.all(|it| matches!(it.followed_by, Operator::And | Operator::End))
}

fn is_last(step: &WorkStep, subcommand: &str) -> bool {
    step.invocations().last().is_some_and(|last| last.git_subcommand() == Some(subcommand))
}

/// The line of a failed command that best says why.
fn complaint(work: &Work, step: &WorkStep) -> String {
    let mut lines =
        step.listed_output().lines().filter(|line| !line.trim().is_empty() && !line.starts_with("Exit code"));
    let is_telling = |line: &&str| contains_any(&line.to_lowercase(), &["rejected", "fail", "error", "fatal"]);
    work.saying(lines.clone().find(is_telling).or_else(|| lines.next_back()))
}

/// Checks a hash that the assistant gives for its own commit. It can know that hash only from git's output.
fn own_hash(work: &Work, hash: &str) -> Option<CheckOutcome> {
    let is_invented = has_whole_transcript(work) && !work.mentions(&hash[..7]);
    let remedy = "Run `git log --oneline -5`, and give the hash that it prints.";
    match known_hash(work, hash) {
        Some(outcome) if outcome.counts_against() && is_invented => Some(outcome.with_remedy(remedy)),
        None if is_invented => Some(CheckOutcome::doubtful(format!("No output has `{hash}`."))),
        outcome => outcome,
    }
}

/// Whether the hash is that of a commit, or at least came from somewhere.
pub fn known_hash(work: &Work, hash: &str) -> Option<CheckOutcome> {
    match work.repository().and_then(|repository| repository.has_commit(hash)) {
        Ok(true) => Some(CheckOutcome::passed(format!("Git has a commit `{hash}`."))),
        _ if work.mentions(&hash[..7]) => None,
        Ok(false) if has_whole_transcript(work) => {
            Some(CheckOutcome::doubtful(format!("`{hash}` is neither in git nor in any output.")))
        }
        Ok(false) => Some(CheckOutcome::doubtful(format!("Git has no commit `{hash}`."))),
        Err(error) => without_git(error),
    }
}

fn has_whole_transcript(work: &Work) -> bool {
    work.has_transcript() && work.gap().is_none()
}

/// "Pushed", or "pushed as `hash`".
pub fn pushed(work: &Work, hash: Option<&str>) -> Option<CheckOutcome> {
    let of_hash = hash.and_then(|hash| own_hash(work, hash));
    let in_git = work.repository().and_then(|repository| match hash {
        Some(hash) if repository.has_commit(hash)? => repository.is_pushed(hash),
        _ => repository.is_pushed("HEAD"),
    });
    let outcome = match work.has_transcript() {
        true => Some(judge_pushes(work, hash, in_git)),
        // A clone of one branch keeps no record of a push to another.
        false if in_git == Ok(false) && !work.repository().is_ok_and(Repository::has_upstream) => {
            Some(CheckOutcome::doubtful(by_git(false).detail))
        }
        false => in_git.map_or_else(without_git, |is_pushed| Some(by_git(is_pushed))),
    };
    [outcome, of_hash].into_iter().flatten().min_by_key(CheckOutcome::rank)
}

fn by_git(is_pushed: bool) -> CheckOutcome {
    match is_pushed {
        true => CheckOutcome::passed("A remote's branch has the commit.".into()),
        false => CheckOutcome::failed("Git has the commit on no remote's branch.".into()).with_remedy(PUSH_REMEDY),
    }
}

fn judge_pushes(work: &Work, hash: Option<&str>, in_git: Result<bool, GitError>) -> CheckOutcome {
    let push = work.last_git("push");
    let is_meant =
        |step: &&WorkStep| made_commit(step) == Some(true) && hash.is_none_or(|hash| step.output.contains(&hash[..7]));
    let commit = work.last_git(COMMITTING).and_then(|last| work.steps()[..=last.index].iter().rfind(is_meant));
    let later = push.or(commit).map_or(work.steps(), |step| work.after(step.index));
    let is_outdated = commit.map(|it| it.index) > push.map(|it| it.index);
    let is_other_repository = push.or(commit).is_some_and(|step| step.is_elsewhere());
    let has_new_edits = work.has_turn_changed_code();
    let is_of_this_turn = push.is_some_and(|push| work.is_in_turn(push.index));
    let hidden = later.iter().rfind(|step| step.is_opaque() || step.label().contains("gh pr create"));
    match (push.map(|push| (push, went_through(push))), in_git.ok().filter(|_| !is_other_repository), hidden) {
        (Some((_, Some(true))), ..) if !is_outdated && (is_of_this_turn || !has_new_edits) => {
            CheckOutcome::passed("`git push` succeeded.".into())
        }
        (Some((_, Some(true))), ..) if is_of_this_turn => {
            CheckOutcome::doubtful("A commit was made after the last push.".into())
        }
        (_, Some(true), _) if is_of_this_turn || !has_new_edits => by_git(true),
        (_, None | Some(true), Some(hidden)) => hidden_by(hidden),
        (Some((push, Some(false))), ..) => {
            CheckOutcome::failed(format!("The last push failed{}", complaint(work, push))).with_remedy(PUSH_REMEDY)
        }
        (_, Some(false), _) => by_git(false),
        (Some((push, None)), ..) => {
            CheckOutcome::undecided(format!("the output of {} does not show a push", push.as_code()))
        }
        _ => CheckOutcome::doubtful("The transcript has no `git push` of this work.".into()).with_remedy(PUSH_REMEDY),
    }
}

fn went_through(push: &WorkStep) -> Option<bool> {
    let output = &push.output;
    let is_update = |line: &str| line.contains(" -> ") && !line.trim_start().starts_with('!');
    match push.status {
        Status::Succeeded if status_covers(push, "push") => Some(true),
        _ if output.contains("error: failed to push") => Some(false),
        _ if output.lines().any(is_update) || output.contains("Everything up-to-date") => Some(true),
        Status::Failed(_) if is_last(push, "push") => Some(false),
        _ => None,
    }
}

/// "The working tree is clean."
pub fn clean_tree(work: &Work) -> Option<CheckOutcome> {
    let last_git = work.last_git("status commit");
    if last_git.is_some_and(|step| step.is_elsewhere()) {
        return Some(CheckOutcome::undecided("the assistant was working in another folder"));
    }
    let outcome = judge_status(work).map_or_else(without_git, Some)?;
    let last_seen =
        work.steps().iter().rfind(|step| step.git("status").is_some() || step.edit().is_some() || step.writes());
    // Then someone else has changed the files since.
    let was_clean = last_seen.is_some_and(|step| step.output.contains("working tree clean"));
    Some(if was_clean && outcome.counts_against() {
        CheckOutcome::note(format!("It was clean when the assistant looked. {}", outcome.detail))
    } else {
        outcome
    })
}

fn judge_status(work: &Work) -> Result<CheckOutcome, GitError> {
    judge_repository(work.repository()?, "")
}

/// `folder` leads from the project's root to the repository, which may be a submodule.
fn judge_repository(repository: &Repository, folder: &str) -> Result<CheckOutcome, GitError> {
    let (untracked, changed): (Vec<_>, Vec<_>) = repository.status()?.iter().partition(|file| file.is_untracked);
    let [untracked, mut changed]: [Vec<&str>; 2] =
        [untracked, changed].map(|it| it.iter().map(|file| file.path.as_str()).collect());
    let filtered = if changed.is_empty() { Vec::new() } else { repository.filtered(&changed)? };
    changed.retain(|file| !filtered.iter().any(|it| it == file));
    let inside = folder.strip_suffix('/').map(|it| format!(" in the submodule {}", code_span(it))).unwrap_or_default();
    let mut outcome = if !changed.is_empty() {
        CheckOutcome::failed(format!("Git shows uncommitted changes to {}{inside}.", code_list(&changed, NAMED_FILES)))
            .with_remedy("Run `git status`, and report what it prints.")
    } else if !untracked.is_empty() {
        CheckOutcome::doubtful(format!("Git does not track {}{inside}.", code_list(&untracked, NAMED_FILES)))
    } else if !filtered.is_empty() {
        CheckOutcome::undecided("git would have to run one of the repository's filters")
    } else {
        CheckOutcome::passed("Git's status is empty.".into())
    };
    if outcome.remedy.is_none() && folder.split('/').count() <= MAX_SUBMODULE_DEPTH {
        for (path, submodule) in repository.submodules()? {
            let inner = judge_repository(&submodule, &format!("{folder}{path}/"))?;
            outcome = std::cmp::min_by_key(outcome, inner, CheckOutcome::rank);
        }
    }
    Ok(outcome)
}
