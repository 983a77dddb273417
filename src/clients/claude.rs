//! What Claude Code keeps about its running sessions.

use std::path::PathBuf;

use super::client::Client;
use super::file::SettingsFile;
use crate::config::Env;

/// The folder that holds its settings, transcripts and sessions.
pub fn claude_folder(env: &Env) -> Option<PathBuf> {
    Client::Claude.folder(env).ok()
}

/// The conversation that is open now in the Claude Code that started this hook.
pub fn current_claude_session(env: &Env) -> Option<String> {
    let process: u32 = env.get("CLAUDE_PID")?.parse().ok()?;
    let file = SettingsFile::read(&claude_folder(env)?.join("sessions").join(format!("{process}.json"))).ok()?;
    file.settings["sessionId"].as_str().map(String::from)
}
