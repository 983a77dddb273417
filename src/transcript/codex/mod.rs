//! Reads Codex's transcript, which it calls a rollout. Rows of unknown kinds are skipped.

mod calls;
mod items;
mod rollout;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::files::{MAX_BYTES, TranscriptFile};
use super::steps::{Action, Gap, Step};
use rollout::Rollout;

/// `turn` is the id of the turn that a hook was called for.
pub fn read(file: TranscriptFile, path: &Path, turn: Option<&str>) -> Vec<Step> {
    let mut seen = HashSet::new();
    let mut main = Rollout::parse(file, &mut seen);
    let mut steps = std::mem::take(&mut main.steps);
    steps.extend(sub_agents_steps(path, &main, &mut seen));
    // A command is recorded when it ends, and what matters is whether it began after an edit.
    steps.sort_by_key(|step| step.started);
    let lacks_turn = turn.is_some_and(|turn| turn != main.turn);
    if lacks_turn {
        // An empty prompt starts this turn, so that the previous turn is not checked by mistake.
        steps.push(Step::new(Action::Prompt));
    }
    if lacks_turn || !main.has_answer {
        steps.push(Step::from(Gap::NoEnd));
    }
    steps
}

/// Each sub-agent has a rollout of its own, and may start others.
fn sub_agents_steps(path: &Path, main: &Rollout, seen: &mut HashSet<String>) -> Vec<Step> {
    let mut agents = main.agents.clone();
    let (mut steps, mut room) = (Vec::new(), MAX_BYTES);
    seen.insert(main.id.clone());
    while let Some((id, started)) = agents.pop() {
        if !seen.insert(id.clone()) {
            continue;
        }
        let Some(file) = find_rollout(path, &id).and_then(|path| TranscriptFile::open_whole(&path, &mut room)) else {
            steps.push(Step { started, ..Step::from(Gap::NoSubAgent) });
            continue;
        };
        let agent = Rollout::parse(file, seen);
        agents.extend(agent.agents);
        // What it inherited is in the main rollout.
        let own = agent.steps.into_iter().filter(|step| step.gap() != Some(Gap::NoStart));
        steps.extend(own.filter_map(Step::of_sub_agent));
    }
    steps
}

/// Rollouts are kept as `sessions/YEAR/MONTH/DAY/rollout-TIME-ID.jsonl`. A sub-agent's is mostly from the same day.
fn find_rollout(beside: &Path, id: &str) -> Option<PathBuf> {
    let ending = format!("-{id}.jsonl");
    let find_in = |folder: &Path, depth| {
        let entries = ignore::WalkBuilder::new(folder).standard_filters(false).max_depth(Some(depth)).build();
        entries.flatten().map(ignore::DirEntry::into_path).find(|file| file.to_string_lossy().ends_with(&ending))
    };
    let sessions = beside.ancestors().nth(4).filter(|folder| folder.ends_with("sessions"));
    find_in(beside.parent()?, 1).or_else(|| find_in(sessions?, 4))
}
