//! What a client says when its assistant has finished an answer.

use std::io::Read;
use std::path::PathBuf;

use serde::Deserialize;

use crate::clients::Client;
use crate::text;
use crate::transcript::gemini;

/// Past this, the answer is too long to be reviewed in any case.
const MAX_BYTES: u64 = 8_000_000;

#[derive(Deserialize)]
pub struct Event {
    hook_event_name: Option<String>,
    /// True on the stop that follows a hook's sending the assistant back.
    stop_hook_active: Option<bool>,
    last_assistant_message: Option<String>,
    /// From Gemini CLI: all that the assistant has said since the prompt.
    prompt_response: Option<String>,
    pub(super) transcript_path: Option<PathBuf>,
    pub(super) cwd: Option<PathBuf>,
    pub(super) session_id: Option<String>,
    prompt_id: Option<String>,
    /// From Codex.
    turn_id: Option<String>,
    background_tasks: Option<Vec<BackgroundTask>>,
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
    pub fn read(input: impl Read) -> Result<Self, String> {
        let unreadable = |why: String| format!("the input is not an event of Claude Code, Codex or Gemini CLI ({why})");
        let mut bytes = Vec::new();
        input.take(MAX_BYTES).read_to_end(&mut bytes).map_err(|error| unreadable(error.to_string()))?;
        let json = text::decode(&bytes).map_err(|error| unreadable(error.to_string()))?;
        let mut event: Self =
            serde_json::from_str(&text::repair_json(json.as_bytes())).map_err(|error| unreadable(error.to_string()))?;
        if let Some(all) = event.prompt_response.take() {
            // Its remarks along the way, and an answer that it has since corrected, are not the answer.
            let last = event.transcript_path.as_deref().and_then(gemini::last_words);
            let last = last.filter(|last| !last.trim().is_empty() && all.trim().ends_with(last.trim()));
            event.last_assistant_message = last.or(Some(all));
        }
        Ok(event)
    }

    pub fn client(&self) -> Client {
        match self.hook_event_name.as_deref() {
            Some(name) if name == Client::Gemini.event() => Client::Gemini,
            _ if self.turn_id.is_some() => Client::Codex,
            _ => Client::Claude,
        }
    }

    pub(super) fn turn_id(&self) -> Option<&str> {
        self.prompt_id.as_deref().or(self.turn_id.as_deref())
    }

    pub fn has_answer(&self) -> bool {
        self.hook_event_name.as_deref().is_none_or(|name| name == self.client().event())
            && !self.answer().trim().is_empty()
    }

    pub(super) fn is_first_stop(&self) -> bool {
        self.stop_hook_active != Some(true)
    }

    pub(super) fn running_tasks(&self) -> impl Iterator<Item = &BackgroundTask> {
        self.background_tasks.iter().flatten().filter(|task| task.status == "running")
    }

    pub(super) fn answer(&self) -> &str {
        self.last_assistant_message.as_deref().unwrap_or_default()
    }
}
