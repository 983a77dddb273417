//! What a client says when its assistant has finished an answer.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::input::read_object;
use crate::clients::Client;
use crate::text::is_among;
use crate::transcript::{self, Action, Transcript};

/// The names of the event that ends a turn. Copilot CLI and Cursor also run hooks that were written for `Stop`.
const TURN_ENDS: &str = "Stop AfterAgent agentStop stop";
/// Copilot CLI writes its rows in batches, about ten times a second, and starts the hook before it has written the last.
const WAIT_FOR_ANSWER: Duration = Duration::from_secs(1);
const POLL: Duration = Duration::from_millis(10);

#[derive(Deserialize)]
pub struct Event {
    hook_event_name: Option<String>,
    /// True on the stop that follows a hook's sending the assistant back.
    stop_hook_active: Option<bool>,
    /// The answer. Where the client does not have this field, it is taken from the transcript.
    #[serde(default, deserialize_with = "null_as_empty")]
    last_assistant_message: Option<String>,
    #[serde(alias = "transcriptPath")]
    pub(super) transcript_path: Option<PathBuf>,
    pub(super) cwd: Option<PathBuf>,
    pub(super) session_id: Option<String>,
    prompt_id: Option<String>,
    background_tasks: Option<Vec<BackgroundTask>>,
    /// From Codex.
    turn_id: Option<String>,
    /// From Gemini CLI: all that the assistant has said since the prompt.
    prompt_response: Option<String>,
    /// From Copilot CLI.
    #[serde(alias = "stopReason")]
    stop_reason: Option<String>,
    /// From Copilot CLI, which runs the same hook when a sub-agent stops.
    #[serde(alias = "parentAgentId")]
    parent_agent_id: Option<String>,
    #[serde(default)]
    timestamp: Value,
    /// From Cursor.
    conversation_id: Option<String>,
    /// From Cursor: `completed`, `aborted` or `error`.
    status: Option<String>,
    /// From Cursor: how often a hook has made the assistant go on.
    loop_count: Option<u64>,
    /// From Cursor, which does not start a user's hook in the project.
    workspace_roots: Option<Vec<PathBuf>>,
    /// The client that wrote the transcript, once that has been read for the answer.
    #[serde(skip)]
    writer: Option<Client>,
    /// Why the answer could not be taken from the transcript.
    #[serde(skip)]
    no_answer: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct BackgroundTask {
    pub id: String,
    #[serde(rename = "type")]
    pub kind: String,
    status: String,
}

impl Event {
    /// It blocks, and may wait a moment for the transcript.
    pub fn read(input: impl Read) -> Result<Self, String> {
        let mut event: Self = read_object(input)
            .map_err(|why| format!("the input is not an event of a client that Council knows ({why})"))?;
        event.cwd = event.cwd.take().or_else(|| event.workspace_root().map(Into::into));
        if let Some(all) = event.prompt_response.take() {
            // Its remarks along the way, and an answer that it has since corrected, are not the answer.
            let transcript = event.transcript_path.as_deref().and_then(|path| transcript::read_last_steps(path).ok());
            let last = transcript.as_ref().and_then(Transcript::final_answer);
            let last = last.filter(|last| all.trim().ends_with(last.trim())).map(String::from);
            event.last_assistant_message = last.or(Some(all));
        }
        if event.ends_turn() && event.last_assistant_message.is_none() {
            event.no_answer = event.take_answer_from_transcript().err();
        }
        Ok(event)
    }

    fn take_answer_from_transcript(&mut self) -> Result<(), String> {
        let client = self.client().title();
        let path = self.transcript_path.as_deref().filter(|path| !path.as_os_str().is_empty());
        let path = path.ok_or_else(|| format!("{client} gave the hook neither the answer nor a transcript"))?;
        let since = transcript::time(&self.timestamp).map(SystemTime::from);
        let transcript = wait_for_answer(path, since)
            .map_err(|why| format!("{client} gave the hook no answer, and {} cannot be read: {why}", path.display()))?;
        self.writer = transcript.client;
        let answer = transcript.final_answer();
        let answer = answer.ok_or("the hook was given no answer, and the transcript does not end with one")?;
        self.last_assistant_message = Some(answer.into());
        // Cursor's count may be that of the whole conversation, so the turn must have an earlier answer too.
        let answers = transcript.last_turn().iter().filter(|step| step.action == Action::Answer).count();
        let is_counted = self.loop_count.is_none_or(|count| count > 0) && self.client() != Client::Claude;
        self.stop_hook_active.get_or_insert(is_counted && answers > 1);
        Ok(())
    }

    pub fn client(&self) -> Client {
        self.writer.unwrap_or(match self.hook_event_name.as_deref() {
            Some("AfterAgent") => Client::Gemini,
            Some("agentStop") => Client::Copilot,
            Some("stop") => Client::Cursor,
            _ if self.turn_id.is_some() => Client::Codex,
            _ if self.conversation_id.is_some() => Client::Cursor,
            _ if self.stop_reason.is_some() && self.last_assistant_message.is_none() => Client::Copilot,
            _ => Client::Claude,
        })
    }

    /// The project, where the client names it in the event.
    pub fn workspace_root(&self) -> Option<&Path> {
        self.workspace_roots.as_deref()?.first().map(PathBuf::as_path)
    }

    pub(super) fn turn_id(&self) -> Option<&str> {
        self.prompt_id.as_deref().or(self.turn_id.as_deref())
    }

    /// Whether the assistant itself has finished, as opposed to a sub-agent or an interrupted turn.
    fn ends_turn(&self) -> bool {
        self.hook_event_name.as_deref().is_none_or(|name| is_among(name, TURN_ENDS))
            && self.parent_agent_id.is_none()
            && !matches!(self.status.as_deref(), Some("aborted" | "error"))
    }

    /// The error says why a turn has ended without Council's learning its answer.
    pub fn has_answer(&self) -> Result<bool, &str> {
        match &self.no_answer {
            Some(why) => Err(why),
            None => Ok(self.ends_turn() && !self.answer().trim().is_empty()),
        }
    }

    pub(super) fn is_first_stop(&self) -> bool {
        self.stop_hook_active != Some(true)
    }

    /// Claude Code lists the tasks that are running, and those that are waiting to start.
    pub(super) fn unfinished_tasks(&self) -> impl Iterator<Item = &BackgroundTask> {
        self.background_tasks.iter().flatten().filter(|task| is_among(&task.status, "running pending"))
    }

    pub(super) fn answer(&self) -> &str {
        self.last_assistant_message.as_deref().unwrap_or_default()
    }
}

/// A client sends null where the assistant has said nothing.
fn null_as_empty<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    Ok(Some(Option::deserialize(deserializer)?.unwrap_or_default()))
}

/// The transcript's last steps, once they end with an answer and the file has been written `since` the event.
fn wait_for_answer(path: &Path, since: Option<SystemTime>) -> std::io::Result<Transcript> {
    let started = Instant::now();
    loop {
        let written = path.metadata().and_then(|metadata| metadata.modified()).ok();
        let is_late = started.elapsed() >= WAIT_FOR_ANSWER;
        if is_late || written >= since {
            let transcript = transcript::read_last_steps(path);
            if is_late || transcript.as_ref().is_ok_and(|it| it.final_answer().is_some()) {
                return transcript;
            }
        }
        std::thread::sleep(POLL);
    }
}
