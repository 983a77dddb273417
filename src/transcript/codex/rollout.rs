//! Turns the rows of one of Codex's rollouts into steps.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use chrono::{DateTime, Utc};
use serde_json::Value;

use super::items;
use crate::transcript::files::{FileEnd, rows, string, time};
use crate::transcript::steps::{Action, Gap, Status, Step};

type Time = Option<DateTime<Utc>>;

#[derive(Default)]
pub struct Rollout {
    pub id: String,
    pub steps: Vec<Step>,
    /// The id of the last turn.
    pub turn: String,
    /// The assistant has spoken since its last call.
    pub has_answer: bool,
    /// What it said last, until a call follows or the turn ends.
    last_words: Option<Step>,
    /// The ids of the sub-agents that it started, and when.
    pub agents: Vec<(String, Time)>,
    /// The commands that have not ended, by the id of their session. Until they do, nothing else is recorded of them.
    running: BTreeMap<String, Time>,
    /// The place in `steps` of the last turn's prompt.
    prompt: Option<usize>,
    folder: Option<PathBuf>,
    now: Time,
}

impl Rollout {
    /// `seen` has the ids of the items that have been read, since a sub-agent's rollout may repeat its parent's.
    pub fn parse(content: &FileEnd, seen: &mut HashSet<String>) -> Self {
        let mut rollout = Self::default();
        if content.is_cut {
            rollout.push(Step::new(Action::Gap(Gap::NoStart)));
        }
        for row in rows(&content.text) {
            match row {
                Some(row) => rollout.add_row(&row, seen),
                None => rollout.push(Step::new(Action::Gap(Gap::Damaged))),
            }
        }
        rollout.steps.extend(rollout.last_words.take());
        for started in std::mem::take(&mut rollout.running).into_values() {
            let name = "a command that is still running".into();
            let step = Step::new(Action::Tool { name, subject: String::new(), arguments: Value::Null, may_act: true });
            rollout.push(Step { status: Status::Unfinished, started, ..step });
        }
        rollout
    }

    fn add_row(&mut self, row: &Value, seen: &mut HashSet<String>) {
        let payload = &row["payload"];
        self.now = time(&row["timestamp"]).or(self.now);
        match (string(&row["type"]), string(&payload["type"])) {
            ("session_meta", _) if self.id.is_empty() => self.start(payload),
            ("turn_context", _) => self.folder = payload["cwd"].as_str().map(Into::into),
            ("world_state", _) => self.note_running(&payload["state"]["command_sessions"]["sessions"]),
            ("event_msg", "task_started") => {
                self.steps.extend(self.last_words.take());
                (self.turn, self.prompt, self.has_answer) = (string(&payload["turn_id"]).into(), None, false);
            }
            ("event_msg", "user_message") => self.add_prompt(string(&payload["message"]).into()),
            ("event_msg", "item_completed")
                if payload["item"]["id"].as_str().is_none_or(|id| seen.insert(id.into())) =>
            {
                self.add_item(
                    &payload["item"],
                    payload["started_at_ms"].as_i64().and_then(DateTime::from_timestamp_millis),
                );
            }
            ("response_item", "function_call" | "custom_tool_call") => {
                (self.has_answer, self.last_words) = (false, None)
            }
            ("response_item", "message") if payload["role"] == "assistant" => {
                let output = items::text_of(&payload["content"]);
                self.last_words = Some(Step { output, started: self.now, ..Step::new(Action::Answer) });
                self.has_answer = true;
            }
            ("response_item", "agent_message") => {
                self.push(Step { output: items::text_of(&payload["content"]), ..Step::new(Action::Report) });
            }
            _ => {}
        }
    }

    fn start(&mut self, session: &Value) {
        self.id = string(&session["id"]).into();
        self.folder = session["cwd"].as_str().map(Into::into);
        // The older format does not record the commands that a script runs.
        if session["history_mode"] != "paginated" {
            self.push(Step::new(Action::Gap(Gap::Unreadable)));
        } else if !session["history_base"].is_null() || !session["forked_from_id"].is_null() {
            self.push(Step::new(Action::Gap(Gap::NoStart)));
        }
    }

    fn note_running(&mut self, sessions: &Value) {
        for (id, _) in sessions.as_object().into_iter().flatten().filter(|(_, it)| it["status"] == "Running") {
            self.running.entry(id.clone()).or_insert(self.now);
        }
    }

    fn add_item(&mut self, item: &Value, started: Time) {
        if item["type"] == "UserMessage" {
            return self.add_prompt(items::text_of(&item["content"]));
        }
        self.running.remove(string(&item["process_id"]));
        let agents = item["receiver_thread_ids"].as_array().into_iter().flatten().chain([&item["agent_thread_id"]]);
        let now = self.now;
        self.agents.extend(agents.filter_map(Value::as_str).map(|id| (id.into(), now)));
        for step in items::steps(item) {
            self.push(Step { started, ..step });
        }
    }

    /// What the user adds while the assistant works belongs to the same turn.
    fn add_prompt(&mut self, words: String) {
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
