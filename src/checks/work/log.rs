//! What reviewers are shown of the work: the list of commands and edits, the patches that matter, and git's work.

use std::collections::HashSet;
use std::path::Path;

use super::quoting::brief;
use crate::claims::{Origin, Passage};
use crate::draft::mask_secrets;
use crate::evidence::Excerpt;
use crate::text::{self, Term, count};
use crate::transcript::{Action, Status};
use crate::work::{RunOutcome, Work, WorkStep};
use crate::workspace::git::Repository;

const LIST_CHARS: usize = 6_000;
const PATCHES_CHARS: usize = 6_000;
const PATCH_CHARS: usize = 1_500;
const SUMMARY_LINES: usize = 3;
const LISTED_FILES: usize = 25;
const LISTED_COMMITS: usize = 5;
/// Each costs a call to git.
const MAX_DIFFS: usize = 8;

pub fn excerpts(work: &Work, draft: &str) -> Vec<Excerpt> {
    let steps = work.has_transcript().then(|| passage("transcript", step_list(work)));
    let status = work.repository().ok().and_then(|repository| git_facts(work, repository));
    let patches = if work.has_transcript() { edits(work) } else { diffs(work, draft) };
    let about = (0..draft.len()).into();
    let lists = steps.into_iter().chain(status.map(|status| passage("git", status)));
    let patches = most_relevant(patches, draft).into_iter().map(|passage| Excerpt { passage, about, rank: 1 });
    lists.map(|passage| Excerpt { passage, about, rank: 0 }).chain(patches).collect()
}

fn passage(source: &str, text: String) -> Passage {
    Passage::new(source, text, Origin::Given)
}

fn step_list(work: &Work) -> String {
    let mut lines: Vec<(&WorkStep, String)> =
        work.steps().iter().filter_map(|step| Some((step, describe(work, step)?))).collect();
    let listed = lines.len();
    let fits =
        |lines: &[(&WorkStep, String)]| lines.iter().map(|(_, line)| line.len() + 1).sum::<usize>() <= LIST_CHARS;
    let mut extent = "This list is complete: the assistant ran no other command, and made no other edit.";
    if !fits(&lines) {
        lines.retain(|(step, _)| !only_looks(step));
        extent = "This list is complete, except for commands that only look at things, such as `ls` and `grep`.";
    }
    let mut room = LIST_CHARS;
    let kept = lines
        .iter()
        .rev()
        .take_while(|(_, line)| room.checked_sub(line.len() + 1).inspect(|left| room = *left).is_some())
        .count();
    let extent = match work.gap() {
        Some(gap) => format!("This list may be incomplete, because {gap}."),
        None if kept < lines.len() => {
            format!("This list is incomplete: it has only the last {kept} of {listed} steps.")
        }
        None => extent.into(),
    };
    let steps: Vec<&str> = lines[lines.len() - kept..].iter().map(|(_, line)| line.as_str()).collect();
    format!("The assistant's commands and edits in this conversation, oldest first. {extent}\n{}", steps.join("\n"))
}

fn only_looks(step: &WorkStep) -> bool {
    let acts =
        step.is_opaque() || step.writes() || !step.runs().is_empty() || step.git("add commit push status").is_some();
    matches!(step.action, Action::Command { .. }) && !acts
}

fn describe(work: &Work, step: &WorkStep) -> Option<String> {
    let actor = if step.by_sub_agent { "A sub-agent" } else { "The assistant" };
    let number = step.index + 1;
    Some(match &step.action {
        Action::Prompt => "The user wrote, and a new turn began.".into(),
        Action::Command { line, .. } => format!("{number}. {actor} ran `{}`: {}", brief(line), command_result(step)),
        Action::Edit { path, patch, .. } => {
            let file = work.label(path);
            let [added, removed] = ['+', '-'].map(|mark| patch.lines().filter(|line| line.starts_with(mark)).count());
            match step.status {
                Status::Succeeded => format!("{number}. {actor} edited {file} (+{added} -{removed})."),
                Status::Unfinished => format!("{number}. {actor} began an edit to {file}, with no result on record."),
                _ => format!("{number}. {actor} tried to edit {file}, and the edit FAILED: {}", brief(&step.output)),
            }
        }
        Action::Tool { name, subject, may_act: true, .. } => {
            format!("{number}. {actor} used {name} {}", brief(subject))
        }
        Action::Gap(gap) => format!("Steps may be missing here: {gap}."),
        Action::Tool { .. } | Action::Read { .. } | Action::Report | Action::Answer => return None,
    })
}

fn command_result(step: &WorkStep) -> String {
    let mut result = match step.status {
        Status::Succeeded => "exit status 0.".to_owned(),
        Status::Failed(Some(code)) => format!("exit status {code}."),
        Status::Failed(None) => "it failed.".into(),
        Status::Refused => return "it was refused, and did not run.".into(),
        Status::Unfinished => "it did not finish.".into(),
    };
    for run in step.runs() {
        let outcome = match run.outcome {
            RunOutcome::Passed => "passed",
            RunOutcome::Failed => "FAILED",
            RunOutcome::Unknown => "has no clear result",
        };
        result.push_str(&format!(" The {} {outcome}.", run.kind.noun()));
    }
    let output = mask_secrets(&step.output);
    let mut shown: Vec<&str> = step.runs().iter().flat_map(|run| &run.summaries).map(|it| it.line.as_str()).collect();
    if shown.is_empty() && !only_looks(step) {
        shown = output.lines().filter(|line| !line.trim().is_empty()).collect();
    }
    if output.trim().is_empty() {
        result.push_str(" It printed nothing.");
    }
    let last_lines = &shown[shown.len().saturating_sub(SUMMARY_LINES)..];
    result.extend(last_lines.iter().map(|line| format!("\n   {}", brief(line))));
    result
}

struct Patch {
    source: String,
    file: String,
    text: String,
    is_of_last_turn: bool,
}

fn edits(work: &Work) -> Vec<Patch> {
    let mut patches = Vec::new();
    for step in work.steps().iter().filter(|step| step.succeeded()) {
        let Some((path, patch)) = step.edit() else { continue };
        let file = work.label(path);
        let source = format!("transcript, step {}: edit to {file}", step.index + 1);
        patches.push(Patch { source, file, text: patch.into(), is_of_last_turn: work.is_in_turn(step.index) });
    }
    patches
}

/// Those of the files that the draft names come first.
fn diffs(work: &Work, draft: &str) -> Vec<Patch> {
    let mut changes: Vec<_> = work.changes().iter().filter(|change| !change.diff.is_empty()).collect();
    changes.sort_by_key(|change| !draft.contains(file_name(&change.path)));
    let readable = changes.into_iter().take(MAX_DIFFS).filter(|change| may_be_read(work, &change.path));
    readable
        .map(|it| Patch {
            source: format!("git diff: {}", it.path),
            file: it.path.clone(),
            text: it.diff.clone(),
            is_of_last_turn: true,
        })
        .collect()
}

fn may_be_read(work: &Work, file: &str) -> bool {
    matches!(work.project().map(|it| it.inside(Path::new(file))), Some(Ok(Some(_))))
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The patches that share most with the draft and fit, in their order.
fn most_relevant(patches: Vec<Patch>, draft: &str) -> Vec<Passage> {
    let wanted: HashSet<Term> = text::terms(draft).into_iter().collect();
    let mut ranked: Vec<(usize, usize, Patch)> = patches
        .into_iter()
        .enumerate()
        .map(|(place, patch)| (relevance(&patch, draft, &wanted), place, patch))
        .collect();
    ranked.sort_by_key(|(score, place, _)| std::cmp::Reverse((*score, *place)));
    let mut room = PATCHES_CHARS;
    let mut chosen = Vec::new();
    for (_, place, patch) in ranked.into_iter().filter(|(score, ..)| *score > 0) {
        let text = text::cut(&mask_secrets(&text::clean(&patch.text)), PATCH_CHARS).into_owned();
        let Some(left) = room.checked_sub(text.len() + patch.source.len()) else { break };
        room = left;
        chosen.push((place, passage(&patch.source, text)));
    }
    chosen.sort_by_key(|(place, _)| *place);
    chosen.into_iter().map(|(_, passage)| passage).collect()
}

fn relevance(patch: &Patch, draft: &str, wanted: &HashSet<Term>) -> usize {
    let changed = text::head(&patch.text, PATCH_CHARS).lines().filter(|line| line.starts_with(['+', '-']));
    let shared: HashSet<Term> = changed.flat_map(text::terms).filter(|term| wanted.contains(term)).collect();
    shared.len() + 10 * usize::from(draft.contains(file_name(&patch.file))) + 5 * usize::from(patch.is_of_last_turn)
}

fn git_facts(work: &Work, repository: &Repository) -> Option<String> {
    let status = repository.status().ok()?;
    let mut lines = vec![match status.len() {
        0 => "Git's status now: the working tree is clean.".to_owned(),
        files => format!("Git's status now: {} not committed.", count(files, "file")),
    }];
    for file in status.iter().take(LISTED_FILES) {
        lines.push(format!("- {} ({})", brief(&file.path), if file.is_untracked { "untracked" } else { "changed" }));
    }
    let own = work.own_commits().ok()?.len();
    let commits = repository.recent_commits().ok()?;
    lines.push("The latest commits, newest first:".into());
    for commit in commits.iter().take(own.clamp(1, LISTED_COMMITS)) {
        let (hash, files) = (text::head(&commit.hash, 10), brief(&commit.files.join(", ")));
        lines.push(format!("- {hash} {} ({}: {files})", brief(&commit.subject), count(commit.files.len(), "file")));
    }
    Some(lines.join("\n"))
}
