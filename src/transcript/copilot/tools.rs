//! Copilot CLI's tools: what a call does, and what its result says.

use std::path::Path;

use serde_json::Value;

use crate::text::{is_among, starts_with_any};
use crate::transcript::calls::{command, edit, other_tool};
use crate::transcript::files::{in_folder, string};
use crate::transcript::patches::{edits_in_patch, hunks};
use crate::transcript::steps::{Action, Status, Step};

/// Whatever their names suggest, these run and change nothing. A sub-agent's own steps are listed apart.
const PASSIVE_TOOLS: &str =
    "read_bash stop_bash list_bash read_powershell stop_powershell list_powershell write_agent report_intent";

pub fn actions(name: &str, arguments: &Value, folder: Option<&Path>) -> Vec<Action> {
    // Older versions have one tool for all that is done to a file.
    let name = if name == "str_replace_editor" { string(&arguments["command"]) } else { name };
    let path = arguments["path"].as_str().map(|path| in_folder(folder, path));
    let action = match (name, path) {
        ("bash" | "powershell", _) => command(string(&arguments["command"])),
        ("apply_patch", _) => return edits_in_patch(arguments.as_str().unwrap_or(string(&arguments["input"])), folder),
        ("create", Some(path)) => edit(path, "", "", string(&arguments["file_text"]), true),
        ("edit" | "str_replace" | "insert", Some(path)) => {
            edit(path, "", string(&arguments["old_str"]), string(&arguments["new_str"]), false)
        }
        ("view", Some(path)) => Action::Read { path },
        _ => other_tool(name, arguments, is_among(name, PASSIVE_TOOLS)),
    };
    vec![action]
}

pub fn complete(step: &mut Step, result: &Value) {
    if result["success"] != true {
        let is_refused = is_among(string(&result["error"]["code"]), "denied rejected");
        step.output = string(&result["error"]["message"]).into();
        step.status = match step.action {
            _ if is_refused => Status::Refused,
            // A command that ran is a success, whatever its exit status.
            Action::Command { .. } => Status::Unfinished,
            _ => Status::Failed(None),
        };
        return;
    }
    let (output, details) = (string(&result["result"]["content"]), string(&result["result"]["detailedContent"]));
    match &mut step.action {
        Action::Command { task, .. } => {
            let (_, ending) = split_ending(output);
            *task = word_after(ending, "shellId: ").filter(|_| exit_code(ending).is_none()).map(Into::into);
            return continue_command(step, output);
        }
        // A patch of several files has one diff for all of them.
        Action::Edit { patch, .. } if details.matches("\ndiff --git ").count() == 1 => {
            *patch = hunks(details).map_or(std::mem::take(patch), Into::into);
        }
        _ => {}
    }
    (step.output, step.status) = (output.into(), Status::Succeeded);
}

/// Adds what a command has printed, whether its own call returned that or a later call that waited for it.
pub fn continue_command(command: &mut Step, output: &str) {
    let (printed, ending) = split_ending(output);
    let is_from_start = printed.starts_with(&command.output);
    if is_from_start {
        (command.output, command.is_output_cut) = (printed.into(), false);
    } else {
        command.output.extend(["\n", printed]);
    }
    command.is_output_cut |= printed.starts_with("Output too large");
    command.status = exit_code(ending).map_or(command.status, Status::of_exit_code);
}

/// Copilot CLI adds a last line such as `<shellId: 3 completed with exit code 1>`.
fn split_ending(output: &str) -> (&str, &str) {
    let (printed, last) = output.trim_end().rsplit_once('\n').unwrap_or(("", output.trim_end()));
    if starts_with_any(last, &["<shellId", "<command ", "<exited "]) { (printed, last) } else { (output, "") }
}

fn exit_code(ending: &str) -> Option<i64> {
    word_after(ending, "exit code ")?.parse().ok()
}

fn word_after<'a>(ending: &'a str, label: &str) -> Option<&'a str> {
    ending.split_once(label)?.1.split([' ', '>']).next()
}
