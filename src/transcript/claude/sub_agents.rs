//! Sub-agents' transcripts, which Claude Code keeps in files of their own.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use chrono::{DateTime, Utc};
use itertools::Itertools;

use super::builder::ClaudeSession;
use super::rows::tagged;
use crate::text::is_among;
use crate::transcript::files::TranscriptFile;
use crate::transcript::steps::{Action, Gap, Status, Step};

/// For all sub-agents together.
const MAX_BYTES: u64 = 64 << 20;
const MAX_META_BYTES: u64 = 64 << 10;

/// The assistant's steps with those of its sub-agents among them, and a gap for each that cannot be read.
pub fn merged(mut main: ClaudeSession) -> Vec<Step> {
    // Each with the place of the step that it follows.
    let mut others: Vec<(usize, Step)> = Vec::new();
    let mut room = MAX_BYTES;
    let times = main.steps.iter().enumerate().filter_map(|(index, step)| Some((step.started?, index)));
    let times: Vec<_> = times.sorted().collect();
    let files = files(&main.session);
    if files.is_empty() {
        // A teammate goes on working after the turn that started it, and each of its messages may report new work.
        others.extend(main.steps.iter().positions(is_from_teammate).map(|place| (place, Gap::NoSubAgent.into())));
    }
    for (id, file) in files {
        let Some(content) = TranscriptFile::open_whole(&file, &mut room) else { continue };
        let call = starting_call(&file).or_else(|| main.agent_calls.get(&id).cloned());
        let start = call.as_ref().and_then(|call| main.calls.get(call)).copied().unwrap_or(0);
        main.agents_seen.extend(call);
        others.extend(steps_of(content, &main).map(|step| (place(&step, start, &times), step)));
    }
    for (call, &place) in &main.calls {
        if starts_agent(&main.steps[place]) && !has_seen_agent(&main, call) {
            others.push((end_of_agent(&main, call, place), Step::from(Gap::NoSubAgent)));
        }
    }
    others.sort_by_key(|(place, step)| (*place, step.started));
    let all = main.steps.into_iter().enumerate().chain(others);
    all.sorted_by_key(|(place, _)| *place).map(|(_, step)| step).collect()
}

/// Each `agent-ID.jsonl` with its id.
fn files(session: &Path) -> Vec<(String, PathBuf)> {
    let mut walker = ignore::WalkBuilder::new(session.join("subagents"));
    let entries = walker.standard_filters(false).sort_by_file_name(Ord::cmp).build().flatten();
    let with_id = |path: PathBuf| {
        let id = path.file_name()?.to_str()?.strip_prefix("agent-")?.strip_suffix(".jsonl")?.to_owned();
        Some((id, path))
    };
    entries.map(ignore::DirEntry::into_path).filter_map(with_id).collect()
}

fn starting_call(file: &Path) -> Option<String> {
    let meta = TranscriptFile::open(&file.with_extension("meta.json"), MAX_META_BYTES).ok()?;
    meta.values(&[]).next()?.ok()?["toolUseId"].as_str().map(String::from)
}

/// The steps of one file that the main transcript does not hold as well.
fn steps_of(file: TranscriptFile, main: &ClaudeSession) -> impl Iterator<Item = Step> + use<> {
    let agent = ClaudeSession::read(file, main.session.clone());
    let repeated = agent.calls.iter().filter(|(id, _)| main.calls.contains_key(*id));
    let repeated: HashSet<usize> = repeated.map(|(_, place)| *place).collect();
    let own = agent.steps.into_iter().enumerate().filter(move |(place, _)| !repeated.contains(place));
    own.filter_map(|(_, step)| step.of_sub_agent())
}

/// An agent in the background works while the assistant goes on, so the clock gives the order where there is one.
/// `times` has the time and the index of each of the assistant's steps, in the order of their times.
fn place(step: &Step, start: usize, times: &[(DateTime<Utc>, usize)]) -> usize {
    let earlier = &times[..times.partition_point(|(time, _)| Some(*time) <= step.started)];
    earlier.last().map_or(0, |(_, index)| *index).max(start)
}

fn starts_agent(step: &Step) -> bool {
    step.calls("Agent Task") && step.status != Status::Refused
}

fn is_from_teammate(step: &Step) -> bool {
    step.action == Action::Report && step.output.trim_start().starts_with("<teammate-message")
}

fn has_seen_agent(main: &ClaudeSession, call: &str) -> bool {
    let mut agents = main.agent_calls.iter().filter(|(_, started_by)| *started_by == call);
    main.agents_seen.contains(call) || agents.any(|(agent, _)| main.agents_seen.contains(agent))
}

/// The index of the step by which the sub-agent had finished. One in the background works until it is reported to be
/// done. Without such a report, it is taken to have ended with the turn that started it.
fn end_of_agent(main: &ClaudeSession, call: &str, start: usize) -> usize {
    if main.steps[start].status != Status::Unfinished && !main.background_agents.contains(call) {
        return start;
    }
    let agent =
        main.agent_calls.iter().find(|(_, started_by)| *started_by == call).map_or(call, |(agent, _)| agent.as_str());
    let has_ended = |output: &str| tagged(output, "status").is_some_and(|status| !is_among(status, "running pending"));
    let later = &main.steps[start..];
    let reported = later.iter().position(|step| has_ended(&step.output) && step.output.contains(agent));
    let end_of_turn = || later.iter().position(|step| step.action == Action::Prompt).map(|prompt| prompt - 1);
    start + reported.or_else(end_of_turn).unwrap_or(later.len())
}
