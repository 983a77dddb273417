//! Claude Code's tools: what a call does, and what its result says.

use std::path::Path;

use serde_json::Value;

use super::rows::{tagged, texts};
use crate::text::{contains_any, is_among};
use crate::transcript::calls::{command, other_tool, patch_between};
use crate::transcript::files::{TranscriptFile, string};
use crate::transcript::steps::{Action, ChangeKind, Status, Step};

const MAX_OUTPUT_BYTES: u64 = 2 << 20;
/// Tools that run and change nothing of the project. A sub-agent's own steps are listed apart.
const PASSIVE_TOOLS: &str = "Grep Glob LS LSP WebFetch WebSearch TodoWrite TaskCreate TaskUpdate TaskList TaskGet \
    TaskStop TaskOutput BashOutput KillShell AskUserQuestion EnterPlanMode ExitPlanMode PushNotification ToolSearch Skill \
    Task Agent SendMessage";

pub fn action(name: &str, input: &Value) -> Action {
    let path = input["file_path"].as_str().or(input["notebook_path"].as_str()).map(Into::into);
    match (name, path) {
        ("Bash" | "PowerShell", _) => command(string(&input["command"])),
        ("Edit" | "MultiEdit" | "Write" | "NotebookEdit", Some(path)) => {
            Action::Edit { path, patch: asked_for(input), kind: ChangeKind::Modified }
        }
        ("Read", Some(path)) => Action::Read { path },
        _ => other_tool(name, input, is_among(name, PASSIVE_TOOLS)),
    }
}

/// The patch as the call describes it. Failed edits and sub-agents' edits have no other.
fn asked_for(input: &Value) -> String {
    let edits = input["edits"].as_array().map_or(std::slice::from_ref(input), Vec::as_slice);
    let mut patch = String::new();
    for edit in edits {
        let new = ["new_string", "content", "new_source"].iter().find_map(|name| edit[name].as_str());
        patch.push_str(&patch_between(string(&edit["old_string"]), new.unwrap_or_default()));
    }
    patch
}

/// Fills in a step from its `tool_result` block and the row's details. `session` is the folder of saved outputs.
pub fn complete(step: &mut Step, result: &Value, details: &Value, session: &Path) {
    step.output = texts(&result["content"]).join("\n");
    step.status = if result["is_error"] == true { failure(step) } else { Status::Succeeded };
    match &mut step.action {
        Action::Edit { patch, kind, .. } => {
            *patch = applied_patch(details).unwrap_or(std::mem::take(patch));
            if details["type"] == "create" || step.output.starts_with("File created") {
                *kind = ChangeKind::Created;
            }
        }
        Action::Command { task, .. } => {
            *task = background_task(&step.output, details);
            if task.is_some() || details["interrupted"] == true {
                step.status = Status::Unfinished;
            } else if details["returnCodeInterpretation"].is_string() {
                // Claude Code does not count it as an error when grep finds nothing.
                step.status = Status::Failed(Some(1));
            }
            step.is_output_cut = step.output.contains(" truncated] ...");
            if step.output.starts_with("<persisted-output>") {
                restore_saved_output(step, details, session);
            }
        }
        _ => {}
    }
}

fn failure(step: &Step) -> Status {
    let first_line = step.output.lines().next().unwrap_or_default();
    let code = first_line.trim_start_matches("Error: ").strip_prefix("Exit code ").and_then(|code| code.parse().ok());
    let is_refused = first_line.starts_with("The user doesn't want") || first_line.contains("ermission to use");
    // A command that ran has an exit code. Early versions of Claude Code give only its output, which is seldom so short.
    let names_a_rule =
        contains_any(&first_line.to_lowercase(), &["hook", "permission", "approval", "denied", "blocked"]);
    let never_ran = code.is_none() && (names_a_rule || step.output.lines().nth(2).is_none());
    let was_stopped = contains_any(&step.output, &["Command timed out", "[Request interrupted"]);
    match step.action {
        Action::Command { .. } if was_stopped => Status::Unfinished,
        Action::Command { .. } if never_ran || first_line.starts_with("<tool_use_error>") => Status::Refused,
        _ if is_refused && code.is_none() => Status::Refused,
        _ => Status::Failed(code),
    }
}

fn applied_patch(details: &Value) -> Option<String> {
    let hunks = details["structuredPatch"].as_array().filter(|hunks| !hunks.is_empty())?;
    let mut patch = String::new();
    for hunk in hunks {
        patch.push_str(&format!("@@ line {} @@\n", hunk["newStart"]));
        for line in hunk["lines"].as_array()? {
            patch.extend([string(line), "\n"]);
        }
    }
    Some(patch)
}

fn background_task(output: &str, details: &Value) -> Option<String> {
    let announced = output.strip_prefix("Command running in background with ID: ");
    let id = details["backgroundTaskId"].as_str().or_else(|| announced?.split(['.', ' ', '\n']).next());
    id.map(String::from)
}

/// Long output leaves a preview. A transcript is data, so the file that it names is read only from the session's folder.
fn restore_saved_output(step: &mut Step, details: &Value, session: &Path) {
    let announced = step.output.split_once("saved to: ").and_then(|(_, rest)| rest.lines().next());
    let named = details["persistedOutputPath"].as_str().or(announced);
    let saved = named.and_then(|path| Some(session.join("tool-results").join(Path::new(path).file_name()?)));
    if saved.is_some_and(|path| load_output(step, &path)) {
        return;
    }
    let recorded = format!("{}\n{}", string(&details["stdout"]), string(&details["stderr"]));
    // Older versions keep all of it in the row, and name no file there.
    step.is_output_cut = details["persistedOutputPath"].is_string() || recorded.len() < step.output.len();
    if recorded.len() > step.output.len() {
        step.output = recorded;
    }
}

/// Fills in a background command from the notice that it has ended, or from the result of asking for its output.
pub fn complete_task(step: &mut Step, id: &str, report: &str) {
    let in_summary = || tagged(report, "summary")?.rsplit_once("exit code ")?.1.split(')').next();
    let code = tagged(report, "exit_code").or_else(in_summary).and_then(|code| code.trim().parse().ok());
    step.status = match (tagged(report, "status"), code) {
        (Some("completed" | "failed"), Some(code)) if code != 0 => Status::Failed(Some(code)),
        (Some("completed"), _) => Status::Succeeded,
        (Some("failed"), _) => Status::Failed(None),
        _ => return,
    };
    let file = tagged(report, "output-file").map(Path::new).filter(|path| is_output_of(id, path));
    if let Some(output) = tagged(report, "output") {
        step.is_output_cut = output.contains("[Truncated");
        step.output = output.into();
    } else if !file.is_some_and(|path| load_output(step, path)) {
        step.is_output_cut = true;
    }
}

pub fn is_output_of(task: &str, path: &Path) -> bool {
    path.ends_with(format!("tasks/{task}.output"))
}

fn load_output(step: &mut Step, path: &Path) -> bool {
    let is_link = path.symlink_metadata().is_ok_and(|metadata| metadata.is_symlink());
    let Some(saved) = TranscriptFile::open(path, MAX_OUTPUT_BYTES).ok().filter(|_| !is_link) else { return false };
    let is_cut = saved.is_cut;
    let Ok(output) = saved.into_text() else { return false };
    (step.output, step.is_output_cut) = (output, is_cut);
    true
}
