//! The items that Codex records as completed: commands, changes to files, and other tools.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::text::{contains_any, is_among};
use crate::transcript::calls::{self, other_tool, patch_between};
use crate::transcript::files::{list, string, text_of};
use crate::transcript::steps::{Action, ChangeKind, Status, Step};

/// Items that are not something done. A sub-agent's own steps are listed apart.
const WORDS_ONLY: &str =
    "AgentMessage Reasoning Plan HookPrompt ContextCompaction SubAgentActivity CollabAgentToolCall";
const CUT_MARKS: [&str; 3] = ["output truncated for persistence", " bytes omitted ...", " truncated…"];

pub fn steps(item: &Value) -> Vec<Step> {
    match string(&item["type"]) {
        "CommandExecution" => vec![command(item)],
        "FileChange" => {
            item["changes"].as_object().into_iter().flatten().map(|(path, change)| edit(item, path, change)).collect()
        }
        kind if is_among(kind, WORDS_ONLY) => Vec::new(),
        kind => {
            let name = match (item["server"].as_str(), item["tool"].as_str()) {
                (Some(server), Some(tool)) => format!("mcp__{server}__{tool}"),
                (_, tool) => tool.unwrap_or(kind).into(),
            };
            let step = Step::new(other_tool(&name, item.get("arguments").unwrap_or(item), false));
            let output =
                item["error"]["message"].as_str().map_or_else(|| text_of(&item["result"]["content"]), Into::into);
            vec![Step { status: status(item), output, ..step }]
        }
    }
}

/// The item that says what an older rollout says with a `patch_apply_end` event.
pub fn of_applied_patch(event: &Value) -> Value {
    let status = event["status"].as_str().unwrap_or(if event["success"] == true { "completed" } else { "failed" });
    let (id, changes, stderr) = (&event["call_id"], &event["changes"], &event["stderr"]);
    json!({"type": "FileChange", "id": id, "changes": changes, "status": status, "stderr": stderr})
}

/// A command as it would be typed. Codex records it as a line, or as the words that start a shell with that line.
pub fn command_line(command: &Value) -> String {
    let words: Vec<&str> = list(command).iter().map(string).collect();
    match words[..] {
        [] => string(command).into(),
        [_, .., "-lc" | "-c" | "-Command" | "/c", line] => line.into(),
        _ => shlex::try_join(words).unwrap_or_default(),
    }
}

pub fn is_cut(output: &str) -> bool {
    contains_any(output, &CUT_MARKS)
}

/// Codex gives -1 for a command that it has stopped.
pub fn exit_status(code: i64) -> Status {
    if code == -1 { Status::Unfinished } else { Status::of_exit_code(code) }
}

fn status(item: &Value) -> Status {
    match item["status"].as_str() {
        None | Some("completed") => Status::Succeeded,
        Some("failed") => Status::Failed(None),
        Some("declined") => Status::Refused,
        Some(_) => Status::Unfinished,
    }
}

fn command(item: &Value) -> Step {
    let output = string(&item["aggregated_output"]);
    let status = match (status(item), item["exit_code"].as_i64()) {
        (Status::Refused, _) | (Status::Failed(_), None) => Status::Refused,
        (_, code) => code.map_or(Status::Unfinished, exit_status),
    };
    Step {
        status,
        output: output.into(),
        is_output_cut: is_cut(output),
        folder: item["cwd"].as_str().map(folder),
        ..Step::new(calls::command(command_line(&item["command"])))
    }
}

fn folder(path_or_url: &str) -> PathBuf {
    let from_url = url::Url::parse(path_or_url).ok().and_then(|url| url.to_file_path().ok());
    from_url.unwrap_or_else(|| path_or_url.into())
}

fn edit(item: &Value, path: &str, change: &Value) -> Step {
    let (kind, patch) = match string(&change["type"]) {
        "add" => (ChangeKind::Created, patch_between("", string(&change["content"]))),
        "delete" => (ChangeKind::Deleted, patch_between(string(&change["content"]), "")),
        _ => (ChangeKind::Modified, string(&change["unified_diff"]).into()),
    };
    let path = change["move_path"].as_str().unwrap_or(path).into();
    let output = string(&item["stderr"]).into();
    Step { status: status(item), output, ..Step::new(Action::Edit { path, patch, kind }) }
}
