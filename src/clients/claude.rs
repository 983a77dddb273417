//! What Claude Code keeps about its running sessions.

use super::client::Client;
use super::file::SettingsFile;
use crate::config::Env;

/// The conversation that is open now in the Claude Code that started this hook.
pub fn current_claude_session(env: &Env) -> Option<String> {
    let process: u32 = env.get("CLAUDE_PID")?.parse().ok()?;
    let path = Client::Claude.folder(env).ok()?.join("sessions").join(format!("{process}.json"));
    SettingsFile::read(&path).ok()?.settings["sessionId"].as_str().map(String::from)
}
