//! Reads Gemini CLI's transcript. It writes a message again each time that it changes, and the last one counts.
//!
//! Rows that rewind or shorten the model's history are skipped: what was run has still been run.

mod tools;

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::files::{FileEnd, MAX_BYTES, read_end, rows, string, time};
use super::steps::{Action, Gap, Status, Step, Transcript};
use crate::clients::Client;

/// Gemini CLI records a hook's feedback as the user's words, so ours begins with this.
pub const FEEDBACK_MARK: &str = "[Council]";
/// Gemini CLI writes these in the user's name.
const ADDED_TEXTS: [&str; 5] = ["<session_context>", "<state_snapshot>", "<hook_context>", "System: ", FEEDBACK_MARK];
const MAX_ANSWER_BYTES: u64 = 2 << 20;
const MAX_PATH_BYTES: u64 = 4096;

pub fn read(path: &Path) -> io::Result<Transcript> {
    let content = read_end(path, MAX_BYTES)?;
    let session = Session::parse(&content);
    if session.messages.iter().all(Option::is_none) {
        return Err(io::Error::other("it has none of the messages of a Gemini CLI transcript"));
    }
    let chats = path.parent().unwrap_or(path);
    let project = read_end(&chats.with_file_name(".project_root"), MAX_PATH_BYTES).ok();
    let mut reader = Reader {
        project: project.map(|file| file.text.trim().into()),
        agents: is_plain_name(&session.id).then(|| chats.join(&session.id)),
        room: MAX_BYTES,
        calls: HashSet::new(),
    };
    let mut steps = Vec::from_iter(content.is_cut.then(|| Step::new(Action::Gap(Gap::NoStart))));
    steps.extend(reader.steps(&session));
    if session.last_words().is_none() {
        steps.push(Step::new(Action::Gap(Gap::NoEnd)));
    }
    Ok(Transcript { client: Some(Client::Gemini), steps })
}

/// The assistant's last message, if nothing has happened since.
pub fn last_words(path: &Path) -> Option<String> {
    Session::parse(&read_end(path, MAX_ANSWER_BYTES).ok()?).last_words()
}

#[derive(Default)]
struct Session {
    id: String,
    /// `None` for a damaged row.
    messages: Vec<Option<Value>>,
}

impl Session {
    fn parse(content: &FileEnd) -> Self {
        let (mut session, mut places) = (Self::default(), HashMap::new());
        for row in rows(&content.text) {
            let Some(row) = row else {
                session.messages.push(None);
                continue;
            };
            if let Some(id) = row["sessionId"].as_str() {
                session.id = id.into();
            }
            let Some(id) = row["id"].as_str().filter(|_| row["type"] == "user" || row["type"] == "gemini") else {
                continue;
            };
            let place = *places.entry(id.to_owned()).or_insert(session.messages.len());
            match session.messages.get_mut(place) {
                Some(earlier) => *earlier = Some(row),
                None => session.messages.push(Some(row)),
            }
        }
        session
    }

    fn last_words(&self) -> Option<String> {
        answer(self.messages.last()?.as_ref()?)
    }
}

struct Reader {
    project: Option<PathBuf>,
    /// The folder of the sub-agents' transcripts.
    agents: Option<PathBuf>,
    /// How many more bytes of those may be read.
    room: u64,
    /// The ids of the calls and sub-agents that have been read.
    calls: HashSet<String>,
}

impl Reader {
    fn steps(&mut self, session: &Session) -> Vec<Step> {
        let mut steps = Vec::new();
        for message in &session.messages {
            let Some(message) = message else {
                steps.push(Step::new(Action::Gap(Gap::Damaged)));
                continue;
            };
            let started = time(&message["timestamp"]);
            if let Some(words) = typed(message) {
                steps.push(Step {
                    output: words.into(),
                    folder: self.project.clone(),
                    started,
                    ..Step::new(Action::Prompt)
                });
            }
            if let Some(output) = answer(message).filter(|words| !words.trim().is_empty()) {
                steps.push(Step { output, started, ..Step::new(Action::Answer) });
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
                    let missing = || vec![Step::new(Action::Gap(Gap::NoSubAgent))];
                    steps.extend(self.sub_agent(string(&call["agentId"])).unwrap_or_else(missing));
                }
            }
        }
        steps
    }

    fn sub_agent(&mut self, id: &str) -> Option<Vec<Step>> {
        let file = self.agents.as_ref().filter(|_| is_plain_name(id))?.join(format!("{id}.jsonl"));
        let content = read_end(&file, self.room).ok().filter(|content| !content.is_cut)?;
        self.room = self.room.saturating_sub(content.text.len() as u64);
        // A sub-agent cannot start another.
        let agents = self.agents.take();
        let steps = self.steps(&Session::parse(&content));
        self.agents = agents;
        let own = steps.into_iter().filter(|step| !matches!(step.action, Action::Prompt | Action::Answer));
        Some(own.map(|step| Step { by_sub_agent: true, ..step }).collect())
    }
}

/// Only the first text: those after it hold the files that the user named with `@`.
fn typed(message: &Value) -> Option<&str> {
    let has_result = message["content"].as_array().into_iter().flatten().any(|it| it.get("functionResponse").is_some());
    let first = texts(&message["content"]).next().filter(|_| message["type"] == "user" && !has_result)?;
    (!ADDED_TEXTS.iter().any(|added| first.trim_start().starts_with(added))).then_some(first)
}

/// The assistant stops after a message that calls no tool.
fn answer(message: &Value) -> Option<String> {
    (message["type"] == "gemini" && calls(message).is_empty()).then(|| texts(&message["content"]).collect())
}

fn texts(content: &Value) -> impl Iterator<Item = &str> {
    let parts = content.as_array().into_iter().flatten().filter(|part| part["thought"] != true);
    content.as_str().into_iter().chain(parts.filter_map(|part| part["text"].as_str()))
}

fn calls(message: &Value) -> &[Value] {
    message["toolCalls"].as_array().map_or(&[], Vec::as_slice)
}

/// A transcript is data, so an id from it must not lead out of its folder.
fn is_plain_name(id: &str) -> bool {
    !id.is_empty() && id.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_')
}
