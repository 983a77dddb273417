//! Turns the rows of one of Codex's rollouts into steps.
//!
//! A rollout can record the same action twice: as the model's call, and as an item that Codex completed. The item says
//! more, so the call counts only where there is no item.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;
use std::path::PathBuf;

use chrono::{DateTime, Utc};
use serde_json::Value;

use super::calls::{CallOutput, CodexCall, INPUT_TOOL, SCRIPT_TOOL};
use super::items;
use crate::transcript::files::{TranscriptFile, list, string, text_of, time};
use crate::transcript::steps::{Action, Gap, Status, Step};

type StartTime = Option<DateTime<Utc>>;

const UNNEEDED_ROWS: &[&str] = &[
    r#""payload":{"type":"token_count""#,
    r#""payload":{"type":"reasoning""#,
    r#""event_msg","payload":{"type":"agent_"#,
    r#""type":"compacted""#,
];

#[derive(Default)]
pub struct Rollout {
    pub id: String,
    pub steps: Vec<Step>,
    /// The id of the last turn.
    pub turn: String,
    /// The assistant has spoken since its last call.
    pub has_answer: bool,
    /// The ids of the sub-agents that it started, and when.
    pub agents: Vec<(String, StartTime)>,
    /// What the assistant said last, until a call follows or the turn ends.
    last_words: Option<Step>,
    /// The commands that have not ended, by the id of their session. Until they do, they have no item.
    running: BTreeMap<String, StartTime>,
    /// The model's calls, by their ids.
    calls: HashMap<String, RecordedCall>,
    /// The place in `steps` of each command that outlasted its call, by the id of its session.
    sessions: HashMap<String, usize>,
    /// The turns in which commands are recorded as items.
    turns_with_items: HashSet<String>,
    /// The places in `steps` of the calls for which an item has been seen.
    superseded: HashSet<usize>,
    /// The place in `steps` of the prompt that the assistant is working on.
    prompt: Option<usize>,
    folder: Option<PathBuf>,
    model: String,
    now: StartTime,
}

struct RecordedCall {
    call: CodexCall,
    turn: String,
    places: Range<usize>,
}

impl Rollout {
    /// `seen` has the ids of the calls and items that have been read, since a sub-agent's rollout may repeat its parent's.
    pub fn parse(file: TranscriptFile, seen: &mut HashSet<String>) -> Self {
        let mut rollout = Self::default();
        for row in file.values(UNNEEDED_ROWS) {
            match row {
                Ok(row) => rollout.add_row(&row, seen),
                Err(gap) => rollout.push(gap.into()),
            }
        }
        rollout.end_turn();
        rollout.remove_superseded_calls();
        for started in std::mem::take(&mut rollout.running).into_values() {
            let name = "a command that is still running".into();
            let step = Step::new(Action::Tool { name, arguments: Value::Null, may_act: true });
            rollout.push(Step { status: Status::Unfinished, started, ..step });
        }
        rollout
    }

    fn add_row(&mut self, row: &Value, seen: &mut HashSet<String>) {
        let payload = &row["payload"];
        self.now = time(&row["timestamp"]).or(self.now);
        match (string(&row["type"]), string(&payload["type"])) {
            ("session_meta", _) if self.id.is_empty() => self.start(payload),
            ("turn_context", _) => {
                self.folder = payload["cwd"].as_str().map(Into::into);
                self.model = string(&payload["model"]).into();
            }
            ("world_state", _) => self.note_running(&payload["state"]["command_sessions"]["sessions"]),
            ("event_msg", "task_started") => {
                self.end_turn();
                (self.turn, self.has_answer) = (string(&payload["turn_id"]).into(), false);
            }
            ("event_msg", "task_complete") => self.end_turn(),
            ("event_msg", "turn_aborted") => (self.last_words, self.prompt) = (None, None),
            ("event_msg", "user_message") => self.add_prompt(string(&payload["message"]).into()),
            ("event_msg", "item_completed") => self.add_item(&payload["item"], time(&payload["started_at_ms"]), seen),
            ("event_msg", "patch_apply_end") => self.add_item(&items::of_applied_patch(payload), None, seen),
            ("response_item", "function_call" | "custom_tool_call" | "local_shell_call") => {
                self.add_call(payload, seen)
            }
            ("response_item", "function_call_output" | "custom_tool_call_output") => self.add_output(payload),
            ("response_item", "message") if payload["role"] == "assistant" => self.add_words(payload),
            // This may be a hook's feedback, after which the assistant goes on in the same turn.
            ("response_item", "message") if payload["role"] == "user" => self.steps.extend(self.last_words.take()),
            ("response_item", "agent_message") => {
                self.push(Step { output: text_of(&payload["content"]), ..Step::new(Action::Report) });
            }
            _ => {}
        }
    }

    fn start(&mut self, session: &Value) {
        self.id = string(&session["id"]).into();
        self.folder = session["cwd"].as_str().map(Into::into);
        // An older fork has a copy of its parent's rows. A newer one only refers to them.
        let is_newer_fork = session["history_mode"] == "paginated" && !session["forked_from_id"].is_null();
        if is_newer_fork || !session["history_base"].is_null() {
            self.push(Step::from(Gap::NoStart));
        }
    }

    fn end_turn(&mut self) {
        self.steps.extend(self.last_words.take());
        self.prompt = None;
    }

    fn add_words(&mut self, message: &Value) {
        let output = text_of(&message["content"]);
        let is_answer = message["phase"] != "commentary" && !output.trim().is_empty();
        let (id, model) = (self.turn.clone(), self.model.clone());
        let (folder, started) = (self.folder.clone(), self.now);
        self.last_words = is_answer.then(|| Step { output, id, model, folder, started, ..Step::new(Action::Answer) });
        self.has_answer = true;
        if message["phase"] == "final_answer" {
            self.end_turn();
        }
    }

    fn note_running(&mut self, sessions: &Value) {
        for (id, _) in sessions.as_object().into_iter().flatten().filter(|(_, it)| it["status"] == "Running") {
            self.running.entry(id.clone()).or_insert(self.now);
            self.turns_with_items.insert(self.turn.clone());
        }
    }

    fn add_item(&mut self, item: &Value, started: StartTime, seen: &mut HashSet<String>) {
        if item["type"] == "UserMessage" {
            return self.add_prompt(text_of(&item["content"]));
        }
        if item["type"] == "CommandExecution" {
            self.turns_with_items.insert(self.turn.clone());
        }
        if item["id"].as_str().is_some_and(|id| !seen.insert(format!("item {id}"))) {
            return;
        }
        self.running.remove(string(&item["process_id"]));
        let agents = list(&item["receiver_thread_ids"]).iter().chain([&item["agent_thread_id"]]);
        let now = self.now;
        self.agents.extend(agents.filter_map(Value::as_str).map(|id| (id.into(), now)));
        let steps = items::steps(item);
        if let Some(recorded) = self.calls.get(string(&item["id"])).filter(|_| !steps.is_empty()) {
            self.superseded.extend(recorded.places.clone());
        }
        steps.into_iter().for_each(|step| self.push(Step { started, ..step }));
    }

    fn add_call(&mut self, row: &Value, seen: &mut HashSet<String>) {
        (self.has_answer, self.last_words) = (false, None);
        let id = string(&row["call_id"]);
        if !seen.insert(format!("call {id}")) {
            return;
        }
        let (call, first) = (CodexCall::of(row), self.steps.len());
        call.steps(self.folder.as_deref()).into_iter().for_each(|step| self.push(step));
        self.calls.insert(id.into(), RecordedCall { call, turn: self.turn.clone(), places: first..self.steps.len() });
    }

    fn add_output(&mut self, row: &Value) {
        let Some(RecordedCall { call, places, .. }) = self.calls.get(string(&row["call_id"])) else { return };
        let output = CallOutput::of(row);
        self.steps[places.clone()].iter_mut().for_each(|step| output.complete(step));
        if call.name == INPUT_TOOL {
            let session = call.arguments["session_id"].to_string();
            if let Some(place) = self.sessions.get(session.trim_matches('"')) {
                output.continue_command(&mut self.steps[*place]);
            }
        } else if call.name == "spawn_agent" {
            let result: Value = serde_json::from_str(&output.text).unwrap_or_default();
            self.agents.extend(result["agent_id"].as_str().map(|id| (id.into(), self.now)));
        } else if let Some(session) = output.session.filter(|_| !places.is_empty()) {
            self.sessions.insert(session, places.start);
        }
    }

    /// A script that no item accounts for stays as a step, because it may have run anything.
    fn remove_superseded_calls(&mut self) {
        for RecordedCall { call, turn, places } in self.calls.values() {
            let is_harmless_script = call.name == SCRIPT_TOOL && !string(&call.arguments).contains("_command");
            if is_harmless_script || (call.runs_commands() && self.turns_with_items.contains(turn)) {
                self.superseded.extend(places.clone());
            }
        }
        let steps = std::mem::take(&mut self.steps).into_iter().enumerate();
        self.steps = steps.filter(|(place, _)| !self.superseded.contains(place)).map(|(_, step)| step).collect();
    }

    /// What the user adds while the assistant works belongs to the same turn.
    fn add_prompt(&mut self, words: String) {
        // The oldest rollouts do not mark where a turn starts or ends.
        if self.turn.is_empty() {
            self.end_turn();
        }
        match self.prompt {
            Some(place) => self.steps[place].output.extend(["\n", &words]),
            None => {
                self.prompt = Some(self.steps.len());
                self.push(Step { output: words, ..Step::new(Action::Prompt) });
            }
        }
    }

    fn push(&mut self, mut step: Step) {
        step.folder = step.folder.or_else(|| self.folder.clone());
        step.started = step.started.or(self.now);
        self.steps.push(step);
    }
}
