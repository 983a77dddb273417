//! Council's entries in the settings that a project shares with everyone who works on it.
//!
//! They name no path, no reviewer and no server, so they work on any machine, spend nothing, and break nothing where
//! Council is not installed.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::file::SettingsFile;
use super::hook_entry::{self, TIMEOUT_SECONDS};
use crate::workspace::git::repository_root;

const CHECKS: &str = "if command -v council >/dev/null; then council hook --project; fi";
const HINT: &str = "command -v council >/dev/null || echo '{\"systemMessage\": \"This project checks answers with \
    Council, and the council program is not on your PATH. Install it and restart Claude Code, or work on without the \
    checks.\"}'";
/// Each event, with its command and the matcher of its group.
const HOOKS: [(&str, &str, Option<&str>); 2] = [("SessionStart", HINT, Some("startup")), ("Stop", CHECKS, None)];

/// The shared settings at the root of the repository that holds the folder, or else in the folder itself.
pub fn path(folder: &Path) -> PathBuf {
    let root = repository_root(folder).unwrap_or(folder);
    root.join(".claude").join("settings.json")
}

/// Says what it did.
pub fn add(settings: &mut Value) -> Result<String, String> {
    let mut is_changed = false;
    for (event, command, matcher) in HOOKS {
        if places(settings, event, command).is_empty() {
            let hook = json!({"type": "command", "shell": "bash", "command": command, "timeout": TIMEOUT_SECONDS});
            let mut group = matcher.map_or(json!({}), |matcher| json!({"matcher": matcher}));
            group["hooks"] = json!([hook]);
            hook_entry::groups_mut(settings, event)?.push(group);
            is_changed = true;
        }
    }
    Ok(match is_changed {
        true => "added a Stop hook that runs the checks by code, and a hint for those who lack Council".into(),
        false => "the hooks are already there".into(),
    })
}

/// Says what it did, if the hooks were there.
pub fn remove(file: &mut SettingsFile) -> Option<String> {
    let mut is_changed = false;
    for (event, command, _) in HOOKS {
        let places = places(&file.settings, event, command);
        is_changed |= !places.is_empty();
        hook_entry::remove_at(file, event, &places);
    }
    is_changed.then(|| "removed the hooks".into())
}

pub fn is_in(settings: &Value) -> bool {
    !places(settings, "Stop", CHECKS).is_empty()
}

fn places(settings: &Value, event: &str, command: &str) -> Vec<(usize, usize)> {
    hook_entry::all(settings, event).filter(|(_, hook)| hook["command"] == command).map(|(place, _)| place).collect()
}
