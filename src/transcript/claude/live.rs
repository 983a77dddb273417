//! Reads a conversation that is still going on: for a tool that it has just called, and for a review that ends late.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::ExpectedAnswer;
use super::rows::{Row, blocks, texts};
use crate::transcript::files::TranscriptFile;
use crate::transcript::read::read;
use crate::transcript::steps::{Action, Status, Step, Transcript};

/// Enough of a transcript's end to hold a call that has just been made, or an answer and what followed it.
const TAIL_BYTES: u64 = 8 << 20;
/// A call may have waited this long for the user's permission, while nothing was written.
const RECENT: Duration = Duration::from_secs(3600);
const WAIT_FOR_CALL: Duration = Duration::from_secs(1);
const MAX_CANDIDATES: usize = 20;
const POLL: Duration = Duration::from_millis(100);

/// The steps before a call of `council_review`, from the transcript under `projects` that holds that call.
///
/// The call's id is the only proof. The session that the server was started in is just the first place to look, since
/// the server outlives `/clear` and `/resume`.
pub fn read_before_call(projects: &Path, first_session: Option<&str>, call_id: &str) -> Option<Transcript> {
    let started = Instant::now();
    let holds_call = |path: &PathBuf| last_rows(path).iter().any(|row| makes_call(row, call_id));
    let path = loop {
        match candidates(projects, first_session).into_iter().find(holds_call) {
            Some(path) => break path,
            None if started.elapsed() < WAIT_FOR_CALL && projects.is_dir() => std::thread::sleep(POLL),
            None => return None,
        }
    };
    let mut transcript = read(&path).ok()?;
    let is_waiting = |step: &Step| step.status == Status::Unfinished && step.is_council_review();
    transcript.steps.truncate(transcript.steps.iter().rposition(is_waiting)?);
    Some(transcript)
}

impl Step {
    /// Clients put the server's name before the tool's.
    pub fn is_council_review(&self) -> bool {
        matches!(&self.action, Action::Tool { name, .. } if name.ends_with("council_review")) && !self.by_sub_agent
    }
}

fn last_rows(path: &Path) -> Vec<Row> {
    TranscriptFile::open(path, TAIL_BYTES).into_iter().flat_map(|file| file.rows(Row::parse)).flatten().collect()
}

/// The transcript of `first_session`, and then those that were written last.
fn candidates(projects: &Path, first_session: Option<&str>) -> Vec<PathBuf> {
    let folders = projects.read_dir().into_iter().flatten().flatten();
    let files = folders.flat_map(|folder| folder.path().read_dir().into_iter().flatten().flatten());
    let ranked = files.filter_map(|file| {
        let name = file.file_name();
        let is_other_session = Some(name.to_str()?.strip_suffix(".jsonl")?) != first_session;
        let age = file.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default();
        (age < RECENT || !is_other_session).then(|| (is_other_session, age, file.path()))
    });
    ranked.sorted().take(MAX_CANDIDATES).map(|(.., path)| path).collect()
}

fn makes_call(row: &Row, call_id: &str) -> bool {
    let mut calls = blocks(&row.message.content, "tool_use");
    row.kind == "assistant" && !row.is_sidechain && calls.any(|call| call["id"] == call_id)
}

/// Whether the user or the assistant has said anything since that answer.
pub fn continues_after(path: &Path, ending: &ExpectedAnswer<'_>) -> bool {
    let is_message = |row: &Row| matches!(row.kind.as_str(), "user" | "assistant") && !row.is_sidechain && !row.is_meta;
    let is_answer = |row: &Row| {
        let words = texts(&row.message.content).last().map(|words| words.trim()).filter(|words| !words.is_empty());
        row.kind == "assistant" && words.is_some_and(|words| ending.answer.trim().ends_with(words))
    };
    let messages: Vec<Row> = last_rows(path).into_iter().filter(is_message).collect();
    // Without this turn's first row, an earlier turn that ended in the same words could be taken for ours.
    let start = messages.iter().position(|row| row.prompt_id.is_some() && row.prompt_id.as_deref() == ending.prompt_id);
    let has_ids = ending.prompt_id.is_some() && messages.iter().any(|row| row.prompt_id.is_some());
    let Some(start) = start.or((!has_ids).then_some(0)) else { return false };
    let since = &messages[start..];
    let is_later_prompt = |row: &Row| row.prompt_id.is_some() && row.prompt_id.as_deref() != ending.prompt_id;
    (has_ids && since.iter().any(is_later_prompt))
        || since.iter().rposition(is_answer).is_some_and(|answer| answer + 1 < since.len())
}
