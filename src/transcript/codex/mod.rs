//! Reads Codex's transcript, which it calls a rollout. Rows of unknown kinds are skipped.

mod items;
mod rollout;

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use super::files::{MAX_BYTES, read_end};
use super::steps::{Action, Gap, Step, Transcript};
use crate::clients::Client;
use rollout::Rollout;

/// `turn` is the id of the turn that a hook was called for.
pub fn read(path: &Path, turn: Option<&str>) -> io::Result<Transcript> {
    let mut seen = HashSet::new();
    let mut main = Rollout::parse(&read_end(path, MAX_BYTES)?, &mut seen);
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
        steps.push(Step::new(Action::Gap(Gap::NoEnd)));
    }
    Ok(Transcript { client: Some(Client::Codex), steps })
}

/// Each sub-agent has a rollout of its own, and may start others.
fn sub_agents_steps(path: &Path, main: &Rollout, seen: &mut HashSet<String>) -> Vec<Step> {
    let mut agents = main.agents.clone();
    let files = if agents.is_empty() { Vec::new() } else { rollouts_beside(path) };
    let (mut steps, mut room) = (Vec::new(), MAX_BYTES);
    seen.insert(main.id.clone());
    while let Some((id, started)) = agents.pop() {
        if !seen.insert(id.clone()) {
            continue;
        }
        let file = files.iter().find(|file| file.to_string_lossy().ends_with(&format!("-{id}.jsonl")));
        let Some(content) = file.and_then(|file| read_end(file, room).ok()).filter(|content| !content.is_cut) else {
            steps.push(Step { started, ..Step::new(Action::Gap(Gap::NoSubAgent)) });
            continue;
        };
        room = room.saturating_sub(content.text.len() as u64);
        let agent = Rollout::parse(&content, seen);
        agents.extend(agent.agents);
        // What it inherited is in the main rollout.
        let own = agent
            .steps
            .into_iter()
            .filter(|it| !matches!(it.action, Action::Prompt | Action::Answer | Action::Gap(Gap::NoStart)));
        steps.extend(own.map(|step| Step { by_sub_agent: true, ..step }));
    }
    steps
}

/// Rollouts are kept as `sessions/YEAR/MONTH/DAY/rollout-TIME-ID.jsonl`.
fn rollouts_beside(path: &Path) -> Vec<PathBuf> {
    let sessions = path.ancestors().nth(4).filter(|folder| folder.ends_with("sessions"));
    let mut walker = ignore::WalkBuilder::new(sessions.or(path.parent()).unwrap_or(path));
    let entries = walker.standard_filters(false).max_depth(Some(if sessions.is_some() { 4 } else { 1 })).build();
    entries.flatten().map(ignore::DirEntry::into_path).collect()
}
