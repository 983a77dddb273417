//! Gemini CLI's tools: what a call does, and what its result says.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::Value;

use crate::text::is_among;
use crate::transcript::calls::{command, edit, other_tool};
use crate::transcript::files::{in_folder, list, string};
use crate::transcript::steps::{Action, Status, Step};

/// Their names suggest otherwise, but they run and change nothing of the project.
const PASSIVE_TOOLS: &str = "read_file read_many_files write_todos";

pub fn step(call: &Value, project: Option<&Path>) -> Step {
    let (name, arguments, shown) = (string(&call["name"]), &call["args"], &call["resultDisplay"]);
    let in_project = |path: &str| in_folder(project, path).components().collect::<PathBuf>();
    let action = match (name, arguments["file_path"].as_str().map(in_project)) {
        ("run_shell_command", _) => command(string(&arguments["command"])),
        ("replace" | "write_file", Some(path)) => {
            let new = arguments["new_string"].as_str().unwrap_or(string(&arguments["content"]));
            edit(path, string(&shown["fileDiff"]), string(&arguments["old_string"]), new, shown["isNewFile"] == true)
        }
        ("read_file", Some(path)) => Action::Read { path },
        _ => other_tool(name, arguments, is_among(name, PASSIVE_TOOLS)),
    };
    let output = output(call);
    let status = match string(&call["status"]) {
        "success" => Status::Succeeded,
        "cancelled" if output.contains("User denied") => Status::Refused,
        // A command that ran is a success, whatever its exit status.
        "error" if name == "run_shell_command" && !output.starts_with("Output") => Status::Refused,
        "error" => Status::Failed(None),
        _ => Status::Unfinished,
    };
    let folder = project.map(|_| in_project(string(&arguments["dir_path"])));
    let mut step = Step { status, output, folder, ..Step::new(action) };
    if name == "run_shell_command" && step.succeeded() {
        complete_command(&mut step, string(shown).trim());
    }
    step
}

fn output(call: &Value) -> String {
    let parts = list(&call["result"]).iter().map(|part| &part["functionResponse"]["response"]);
    let whole = parts.filter_map(|response| response["output"].as_str().or(response["error"].as_str())).join("\n");
    let whole = whole.trim_start_matches("<untrusted_context>\n").trim_end_matches("\n</untrusted_context>");
    without_command(whole, string(&call["args"]["command"])).unwrap_or(whole).into()
}

/// Older versions repeat a command and its folder before its output.
fn without_command<'a>(output: &'a str, command: &str) -> Option<&'a str> {
    let rest = output.strip_prefix("Command: ")?;
    let (_, from_folder) = rest.strip_prefix(command).unwrap_or(rest).split_once("\nDirectory: ")?;
    Some(from_folder.split_once('\n')?.1)
}

/// How a command ended is in the lines after its output. `shown` is the output alone, which may have such lines too.
fn complete_command(step: &mut Step, shown: &str) {
    // It went to the background or was stopped.
    if !step.output.starts_with("Output") {
        step.status = Status::Unfinished;
        return;
    }
    step.is_output_cut = step.output.starts_with("Output too large");
    let mut output = step.output.trim_start_matches("Output: ");
    let mut has_exit_code = false;
    while let Some((before, last)) = output.rsplit_once('\n').filter(|_| output.trim() != shown) {
        match last.split_once(": ") {
            Some(("Process Group PGID" | "Background PIDs", _)) => {}
            // Older versions write every line, even one that has nothing to say.
            Some(("Signal" | "Error", "0" | "(none)")) => {}
            Some(("Signal", _) | ("Exit Code", "(none)")) => step.status = Status::Unfinished,
            Some(("Exit Code", _)) if step.status == Status::Unfinished => {}
            Some(("Exit Code", code)) if !has_exit_code => {
                step.status = code.parse().map_or(Status::Failed(None), Status::of_exit_code);
                has_exit_code = true;
            }
            _ => break,
        }
        output = before;
    }
    step.output = if output == "(empty)" { String::new() } else { output.into() };
}
