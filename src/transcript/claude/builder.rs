//! Turns Claude Code's rows into steps.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::Value;

use super::rows::{Row, blocks, tagged, texts};
use super::tools;
use crate::text::{is_among, starts_with_any};
use crate::transcript::calls;
use crate::transcript::files::{TranscriptFile, string};
use crate::transcript::steps::{Action, Gap, Status, Step};

/// Claude Code and editors add such blocks to what the user typed.
const ADDED_BLOCKS: [&str; 2] = ["<ide_", INTERRUPTION];
const INTERRUPTION: &str = "[Request interrupted";
/// Such blocks come in the user's name, but are the output of a sub-agent or a command.
const OUTPUT_BLOCKS: [&str; 4] = ["<task-notification", "<teammate-message", "<bash-", "<local-command-"];

#[derive(Default)]
pub struct ClaudeSession {
    /// The folder beside the transcript, which holds sub-agents' transcripts and saved output.
    pub session: PathBuf,
    pub steps: Vec<Step>,
    /// Places in `steps`, by the id of the call.
    pub calls: HashMap<String, usize>,
    /// The calls that have no result yet.
    pub awaited: HashSet<String>,
    /// The ids of the calls that started sub-agents, by the agent's id.
    pub agent_calls: HashMap<String, String>,
    /// The ids of the calls whose sub-agents went on in the background.
    pub background_agents: HashSet<String>,
    /// The ids of agents, and of the calls that started them, whose rows have been seen.
    pub agents_seen: HashSet<String>,
    pub last_prompt_id: Option<String>,
    /// The assistant's latest words, if nothing has happened since.
    pub last_words: String,
    /// The step that those words will be if they turn out to be an answer.
    last_message: Option<Step>,
    /// A hook has run since those words, so they were an answer even if the hook makes the assistant go on.
    has_stopped: bool,
    pub has_messages: bool,
}

impl ClaudeSession {
    pub fn read(file: TranscriptFile, session: PathBuf) -> Self {
        let mut builder = Self { session, ..Self::default() };
        for row in file.rows(Row::parse) {
            match row {
                Ok(row) => builder.add_row(row),
                Err(gap) => builder.add_gap(gap),
            }
        }
        builder
    }

    pub fn add_gap(&mut self, gap: Gap) {
        if self.steps.last().and_then(Step::gap) != Some(gap) {
            self.steps.push(gap.into());
        }
    }

    /// Records the assistant's latest words as an answer, since it did nothing after them.
    pub fn add_answer(&mut self) {
        let output = std::mem::take(&mut self.last_words);
        if let Some(message) = self.last_message.take().filter(|_| !output.trim().is_empty()) {
            self.steps.push(Step { output, ..message });
        }
    }

    fn add_row(&mut self, row: Row) {
        if row.is_sidechain {
            self.agents_seen.extend(row.agent_id.clone());
        }
        match row.kind.as_str() {
            "assistant" => self.add_assistant(&row),
            "user" => self.add_user(&row),
            // The assistant was cut off in the middle of its work, and its last words were no answer.
            "system" if row.compact_metadata["trigger"] == "auto" && !row.is_sidechain && !self.has_stopped => {
                self.last_words.clear();
            }
            "attachment" => self.add_attachment(&row),
            "progress" => {
                if let Some(inner) = row.data.message {
                    self.agents_seen.extend(row.parent_call);
                    self.add_row(Row { is_sidechain: true, cwd: row.cwd, ..*inner });
                }
            }
            _ => {}
        }
    }

    fn add_assistant(&mut self, row: &Row) {
        self.has_messages = true;
        if !row.is_sidechain {
            if std::mem::take(&mut self.has_stopped) {
                self.add_answer();
            }
            self.last_words = texts(&row.message.content).join("\n");
            self.last_message = row.as_answer();
            // Once it speaks again, a call that is still unanswered will stay so.
            if !self.last_words.is_empty() {
                self.awaited.clear();
            }
        }
        for call in blocks(&row.message.content, "tool_use") {
            let id = string(&call["id"]);
            // A resumed conversation repeats rows.
            if self.calls.contains_key(id) {
                continue;
            }
            self.calls.insert(id.into(), self.steps.len());
            if !row.is_sidechain {
                self.awaited.insert(id.into());
            }
            self.push(tools::action(string(&call["name"]), &call["input"]), row).status = Status::Unfinished;
        }
    }

    fn add_user(&mut self, row: &Row) {
        if row.is_compact_summary && !self.has_messages {
            self.add_gap(Gap::NoStart);
        }
        self.has_messages = true;
        blocks(&row.message.content, "tool_result").for_each(|result| self.add_result(result, row));
        if row.is_sidechain {
            return;
        }
        let is_interruption = texts(&row.message.content).iter().any(|text| text.starts_with(INTERRUPTION));
        let has_result = blocks(&row.message.content, "tool_result").next().is_some();
        if !is_interruption && !has_result {
            self.add_answer();
        }
        self.last_words.clear();
        self.last_prompt_id = row.prompt_id.clone().or(self.last_prompt_id.take());
        if row.is_compact_summary || has_result {
            return;
        }
        let (reports, typed) = reports_and_typed(row);
        reports.iter().for_each(|report| self.add_report(report, row));
        if !row.is_meta && !typed.is_empty() {
            self.awaited.clear();
            self.push(Action::Prompt, row).output = as_typed(&typed.join("\n"));
        }
    }

    fn add_result(&mut self, result: &Value, row: &Row) {
        let id = string(&result["tool_use_id"]);
        self.awaited.remove(id);
        let Some(step) = self.calls.get(id).and_then(|place| self.steps.get_mut(*place)) else { return };
        tools::complete(step, result, &row.tool_use_result, &self.session);
        if let Some(agent) = row.tool_use_result["agentId"].as_str() {
            self.agent_calls.insert(agent.into(), id.into());
        }
        if matches!(row.tool_use_result["status"].as_str(), Some("async_launched" | "teammate_spawned")) {
            self.background_agents.insert(id.into());
        }
        match &step.action {
            Action::Tool { name, .. } if is_among(name, "TaskOutput BashOutput") => {
                let report = step.output.clone();
                self.complete_task(tagged(&report, "task_id"), &report);
            }
            Action::Read { path } if path.extension().is_some_and(|extension| extension == "output") => {
                let (path, numbered) = (path.clone(), step.output.clone());
                self.recover_task_output(&path, &numbered);
            }
            _ => {}
        }
    }

    fn add_report(&mut self, report: &str, row: &Row) {
        // The user can run a command too. Its output follows in the next row, and its status is not recorded.
        if let Some(line) = tagged(report, "bash-input") {
            self.push(calls::command(line), row).status = Status::Unfinished;
            return;
        }
        let command = self.steps.last_mut().filter(|step| matches!(step.action, Action::Command { .. }));
        if let Some((command, output)) = command.filter(|it| it.output.is_empty()).zip(tagged(report, "bash-stdout")) {
            command.output = format!("{output}\n{}", tagged(report, "bash-stderr").unwrap_or_default());
            return;
        }
        for notice in report.split("<task-notification>").skip(1) {
            self.complete_task(tagged(notice, "task-id"), notice);
        }
        self.push(Action::Report, row).output = report.into();
    }

    fn add_attachment(&mut self, row: &Row) {
        self.has_stopped |= row.attachment["hookEvent"] == "Stop";
        let queued = texts(&row.attachment["prompt"]).into_iter();
        queued.filter(|text| text.starts_with("<task-notification")).for_each(|report| self.add_report(report, row));
    }

    fn complete_task(&mut self, id: Option<&str>, report: &str) {
        if let Some((id, step)) = id.and_then(|id| Some((id, self.task(|task| task == id)?))) {
            tools::complete_task(step, id, report);
        }
    }

    /// The file of a task's output is soon deleted, but the assistant may have read it.
    fn recover_task_output(&mut self, path: &Path, numbered: &str) {
        if let Some(step) = self.task(|task| tools::is_output_of(task, path)).filter(|step| step.is_output_cut) {
            let mut lines = numbered.lines().map(|line| line.split_once(['\t', '→']).map_or(line, |(_, rest)| rest));
            step.output = lines.join("\n");
        }
    }

    fn task(&mut self, is_wanted: impl Fn(&str) -> bool) -> Option<&mut Step> {
        let mut steps = self.steps.iter_mut();
        steps.rfind(|step| matches!(&step.action, Action::Command { task: Some(task), .. } if is_wanted(task)))
    }

    fn push(&mut self, action: Action, row: &Row) -> &mut Step {
        let (folder, started) = (row.cwd.clone(), row.timestamp);
        self.steps.push_mut(Step { folder, started, by_sub_agent: row.is_sidechain, ..Step::new(action) })
    }
}

/// The blocks of a prompt that a program wrote, and those that the user did.
fn reports_and_typed(row: &Row) -> (Vec<&str>, Vec<&str>) {
    let is_from_program = row.origin["kind"].as_str().is_some_and(|kind| kind != "human");
    let blocks = texts(&row.message.content).into_iter();
    let (reports, typed): (Vec<_>, Vec<_>) =
        blocks.partition(|block| is_from_program || starts_with_any(block.trim_start(), &OUTPUT_BLOCKS));
    let typed = typed.into_iter().flat_map(around_reminders).filter(|block| !starts_with_any(block, &ADDED_BLOCKS));
    (reports, typed.collect())
}

/// A reminder may quote a file, and may share a block with the user's words.
fn around_reminders(block: &str) -> impl Iterator<Item = &str> {
    let mut pieces = block.split("<system-reminder>");
    let first = pieces.next();
    let rest = pieces.filter_map(|piece| Some(piece.rsplit_once("</system-reminder>")?.1));
    first.into_iter().chain(rest).map(str::trim).filter(|piece| !piece.is_empty())
}

/// A slash command is stored as tags.
fn as_typed(typed: &str) -> String {
    match tagged(typed, "command-name").filter(|_| typed.starts_with("<command-")) {
        Some(command) => format!("{command} {}", tagged(typed, "command-args").unwrap_or_default()),
        None => typed.into(),
    }
}
