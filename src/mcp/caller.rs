//! Finds the conversation that a tool call came from.

use std::sync::Arc;

use crate::blocking;
use crate::clients::Client;
use crate::config::Env;
use crate::transcript::{self, Transcript};

/// The field of a request's `_meta` in which Claude Code gives the id that the call has in its transcript.
pub const CALL_ID_FIELD: &str = "claudecode/toolUseId";

/// The steps before the call. `None` unless a transcript on this machine holds that very call.
pub async fn transcript_before(call_id: Option<String>, env: &Env) -> Option<Arc<Transcript>> {
    let (call_id, projects) = (call_id?, Client::Claude.folder(env).ok()?.join("projects"));
    let first_session = env.get("CLAUDE_CODE_SESSION_ID").map(String::from);
    let read = move || transcript::read_before_call(&projects, first_session.as_deref(), &call_id);
    blocking::run(read).await.map(Arc::new)
}
