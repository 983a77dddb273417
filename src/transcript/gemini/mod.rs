//! Reads Gemini CLI's transcript. It writes a message again each time that it changes, and the last one counts. Older
//! versions write one JSON document, with a list of the messages.
//!
//! Rows that rewind or shorten the model's history are skipped: what was run has still been run.

mod tools;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::files::{MAX_BYTES, TranscriptFile, list, string, time};
use super::steps::{Action, FEEDBACK_MARK, Gap, Status, Step};
use crate::text::starts_with_any;

/// Gemini CLI writes these in the user's name.
const ADDED_TEXTS: [&str; 5] = ["<session_context>", "<state_snapshot>", "<hook_context>", "System: ", FEEDBACK_MARK];
const MAX_PATH_BYTES: u64 = 4096;

pub fn read(file: TranscriptFile, path: &Path) -> Vec<Step> {
    let session = GeminiSession::parse(file);
    let chats = path.parent().unwrap_or(path);
    let project = TranscriptFile::open(&chats.with_file_name(".project_root"), MAX_PATH_BYTES);
    let mut reader = GeminiReader {
        project: project.and_then(TranscriptFile::into_text).ok().map(|folder| folder.trim().into()),
        agents: is_plain_name(&session.id).then(|| chats.join(&session.id)),
        room: MAX_BYTES,
        calls: HashSet::new(),
    };
    let mut steps = reader.steps(&session);
    if session.messages.last().and_then(|last| answer(last.as_ref().ok()?)).is_none() {
        steps.push(Step::from(Gap::NoEnd));
    }
    steps
}

#[derive(Default)]
struct GeminiSession {
    id: String,
    messages: Vec<Result<Value, Gap>>,
    /// The places in `messages`, by the id of the message.
    places: HashMap<String, usize>,
}

impl GeminiSession {
    fn parse(file: TranscriptFile) -> Self {
        let mut session = Self::default();
        for row in file.values(&[]) {
            let Ok(mut row) = row.map_err(|gap| session.messages.push(Err(gap))) else { continue };
            if let Some(id) = row["sessionId"].as_str() {
                session.id = id.into();
            }
            match row.get_mut("messages").map(Value::take) {
                Some(Value::Array(messages)) => messages.into_iter().for_each(|message| session.add(message)),
                _ => session.add(row),
            }
        }
        session
    }

    fn add(&mut self, message: Value) {
        let Some(id) = message["id"].as_str().filter(|_| message["type"] == "user" || message["type"] == "gemini")
        else {
            return;
        };
        let place = *self.places.entry(id.to_owned()).or_insert(self.messages.len());
        match self.messages.get_mut(place) {
            Some(earlier) => *earlier = Ok(message),
            None => self.messages.push(Ok(message)),
        }
    }
}

struct GeminiReader {
    project: Option<PathBuf>,
    /// The folder of the sub-agents' transcripts.
    agents: Option<PathBuf>,
    /// How many more bytes of those may be read.
    room: u64,
    /// The ids of the calls and sub-agents that have been read.
    calls: HashSet<String>,
}

impl GeminiReader {
    fn steps(&mut self, session: &GeminiSession) -> Vec<Step> {
        let mut steps = Vec::new();
        for message in &session.messages {
            let Ok(message) = message.as_ref().map_err(|gap| steps.push(Step::from(*gap))) else { continue };
            let started = time(&message["timestamp"]);
            if let Some(words) = typed(message) {
                let folder = self.project.clone();
                steps.push(Step { output: words.into(), folder, started, ..Step::new(Action::Prompt) });
            }
            if let Some(output) = answer(message).filter(|words| !words.trim().is_empty()) {
                let (model, id) = (string(&message["model"]).into(), string(&message["id"]).into());
                steps.push(Step { output, started, model, id, ..Step::new(Action::Answer) });
            }
            for call in calls(message) {
                if !self.calls.insert(format!("{}/{}", session.id, call["id"])) {
                    continue;
                }
                let step = Step { started, ..tools::step(call, self.project.as_deref()) };
                let starts_agent =
                    call["agentId"].is_string() || (call["name"] == "invoke_agent" && step.status != Status::Refused);
                steps.push(step);
                if starts_agent {
                    steps.extend(self.sub_agent(string(&call["agentId"])).unwrap_or(vec![Gap::NoSubAgent.into()]));
                }
            }
        }
        steps
    }

    fn sub_agent(&mut self, id: &str) -> Option<Vec<Step>> {
        let file = self.agents.as_ref().filter(|_| is_plain_name(id))?.join(format!("{id}.jsonl"));
        let file = TranscriptFile::open_whole(&file, &mut self.room)?;
        // A sub-agent cannot start another.
        let agents = self.agents.take();
        let steps = self.steps(&GeminiSession::parse(file));
        self.agents = agents;
        Some(steps.into_iter().filter_map(Step::of_sub_agent).collect())
    }
}

/// Only the first text: those after it hold the files that the user named with `@`.
fn typed(message: &Value) -> Option<&str> {
    let has_result = list(&message["content"]).iter().any(|it| it.get("functionResponse").is_some());
    let first = texts(&message["content"]).next().filter(|_| message["type"] == "user" && !has_result)?;
    (!starts_with_any(first.trim_start(), &ADDED_TEXTS)).then_some(first)
}

/// The assistant stops after a message that calls no tool.
fn answer(message: &Value) -> Option<String> {
    (message["type"] == "gemini" && calls(message).is_empty()).then(|| texts(&message["content"]).collect())
}

fn texts(content: &Value) -> impl Iterator<Item = &str> {
    let parts = list(content).iter().filter(|part| part["thought"] != true);
    content.as_str().into_iter().chain(parts.filter_map(|part| part["text"].as_str()))
}

fn calls(message: &Value) -> &[Value] {
    list(&message["toolCalls"])
}

/// A transcript is data, so an id from it must not lead out of its folder.
fn is_plain_name(id: &str) -> bool {
    !id.is_empty() && id.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_')
}
